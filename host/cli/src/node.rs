//! One process's share of Playout: its databases, its worker and its API.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::serve::ListenerExt;
use playout_api::Ui;
use playout_embedded::{ClickHouse, DataDir, Lock, Postgres};
use playout_engine::Engine;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::options::NodeOptions;

const BUNDLED_PLUGINS: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));
const UI_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/ui.rs"));
/// How long requests and attempts get to end once the process is told to stop.
const GRACE: Duration = Duration::from_secs(5);
/// Where a server leaves its address for `playout run`.
pub const ADDRESS_FILE: &str = "server.url";

pub struct Node {
    engine: Engine,
    stop: CancellationToken,
    tasks: TaskTracker,
    embedded: Embedded,
}

/// Fields drop in order, so the lock outlasts the databases.
#[derive(Default)]
struct Embedded {
    postgres: Option<Postgres>,
    clickhouse: Option<ClickHouse>,
    owned: Option<(DataDir, Lock)>,
}

impl Node {
    /// Starts whichever databases have no URL, and a worker.
    pub async fn start(options: &NodeOptions) -> Result<Self> {
        let wanted = options.clone();
        let embedded = tokio::task::spawn_blocking(move || {
            if wanted.postgres_url.is_some() && wanted.clickhouse_url.is_some() {
                return anyhow::Ok(Embedded::default());
            }
            let data = wanted.data_dir()?;
            let lock = data.lock()?;
            data.write(ADDRESS_FILE, "")?;
            let postgres = wanted.postgres_url.is_none().then(|| Postgres::start(&data)).transpose()?;
            let clickhouse = wanted.clickhouse_url.is_none().then(|| ClickHouse::start(&data)).transpose()?;
            Ok(Embedded { postgres, clickhouse, owned: Some((data, lock)) })
        });
        Self::open(options, embedded.await??).await
    }

    /// Starts a worker on databases that are running already.
    pub async fn join(options: &NodeOptions) -> Result<Self> {
        let mut embedded = Embedded::default();
        if options.postgres_url.is_none() || options.clickhouse_url.is_none() {
            let data = options.data_dir()?;
            ensure!(
                data.try_lock()?.is_none(),
                "a worker needs PLAYOUT_POSTGRES_URL and PLAYOUT_CLICKHOUSE_URL, or `playout serve` running in its data directory"
            );
            embedded.postgres =
                options.postgres_url.is_none().then(|| Postgres::attach(&data)).transpose()?;
            embedded.clickhouse =
                options.clickhouse_url.is_none().then(|| ClickHouse::attach(&data)).transpose()?;
        }
        Self::open(options, embedded).await
    }

    async fn open(options: &NodeOptions, embedded: Embedded) -> Result<Self> {
        let postgres = embedded.postgres.as_ref().map(Postgres::url).or(options.postgres_url.clone());
        let clickhouse = embedded.clickhouse.as_ref().map(ClickHouse::url).or(options.clickhouse_url.clone());
        let (postgres, clickhouse) = postgres.zip(clickhouse).expect("each is embedded or has a URL");
        let engine = Engine::open(&postgres, &clickhouse, options.settings()).await?;
        let node = Self { engine, stop: CancellationToken::new(), tasks: TaskTracker::new(), embedded };

        let (engine, stop) = (node.engine.clone(), node.stop.clone());
        node.tasks.spawn(async move { engine.tend(stop).await });
        if let Some(threads) = options.threads() {
            let (engine, stop) = (node.engine.clone(), node.stop.clone());
            node.tasks.spawn(async move { engine.work(threads, stop).await });
        }
        Ok(node)
    }

    /// Serves the API, and returns its address.
    pub async fn serve(&self, listener: TcpListener, options: &NodeOptions) -> Result<String> {
        self.engine.ensure_admin_key(&options.admin_key()?).await?;
        self.engine.restore_event_tables().await?;
        for wasm in BUNDLED_PLUGINS {
            self.engine.register_bundled(wasm).await?;
        }
        let url = format!("http://{}", listener.local_addr()?);
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let ui = options.ui_dir.clone().map_or(Ui::Embedded(UI_FILES), Ui::Folder);
        let router = playout_api::router(self.engine.clone(), ui, options.rate_limit);
        // Given a bare router, axum would rebuild its routes for every connection.
        let server = axum::serve(listener, router.into_make_service());
        self.tasks.spawn(server.with_graceful_shutdown(self.stop.clone().cancelled_owned()).into_future());
        if let Some((data, _)) = &self.embedded.owned {
            data.write(ADDRESS_FILE, &url)?;
        }
        Ok(url)
    }

    /// Hands back the work in hand, and then stops the databases that this process started.
    pub async fn stop(self) {
        self.stop.cancel();
        self.tasks.close();
        let finished = async {
            self.tasks.wait().await;
            self.engine.close().await;
        };
        if tokio::time::timeout(GRACE, finished).await.is_err() {
            tracing::warn!("stopping with work unfinished");
        }
        tokio::task::block_in_place(|| drop(self.embedded));
    }
}

pub async fn listen(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; choose another with --listen"))
}

/// Resolves on Ctrl-C or SIGTERM. They are caught from this call on.
pub fn interruption() -> Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
