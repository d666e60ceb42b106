//! Gives the system the memory that this process has freed.
//!
//! glibc keeps a heap for each few threads, and shrinks one only from its end. The caches' entries outlive the buffers
//! around them, so without trimming each heap stays as large as it has ever been.

use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

const INTERVAL: Duration = Duration::from_secs(20);

/// Trims the heaps at intervals, until `stop` is cancelled.
pub async fn keep_trimming(stop: CancellationToken) {
    while stop.run_until_cancelled(sleep(INTERVAL)).await.is_some() {
        spawn_blocking(trim);
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "the standard library has no way to trim the heap")]
fn trim() {
    // SAFETY: it takes no pointer, and locks each heap while it works there.
    unsafe { nix::libc::malloc_trim(0) };
}

/// Other systems' allocators have no such call.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn trim() {}
