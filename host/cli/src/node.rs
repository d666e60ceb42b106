//! One process's share of Playout: its databases, its worker and its API.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use playout_api::{Limits, Ui};
use playout_embedded::Access;
use playout_engine::Engine;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::{JoinSet, block_in_place};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::options::NodeOptions;
use crate::{result_settings, trim};

/// The `.wasm` file of each bundled plugin, from the build script.
static BUNDLED_PLUGINS: Dir<'static> = include_dir!("$PLAYOUT_BUILT_PLUGINS");
/// The web UI, from the build script.
static UI_FILES: Dir<'static> = include_dir!("$PLAYOUT_BUILT_UI");
/// How long requests and attempts get to end once the process is told to stop.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(5);
const WORKER_NEEDS_DATABASES: &str = "a worker needs PLAYOUT_POSTGRES_URL and PLAYOUT_CLICKHOUSE_URL, \
                                      or `playout serve` running in its data directory";

/// A running engine, with its background tasks and its access to any embedded databases.
pub struct Node {
    engine: Engine,
    stop: CancellationToken,
    tasks: TaskTracker,
    access: Option<Access>,
}

impl Node {
    /// Starts whichever databases have no URL, as the data directory's server, and a worker.
    pub async fn start(options: &NodeOptions) -> Result<Self> {
        let mut access = None;
        if let Some(embedded) = options.embedded() {
            let data = options.data_dir()?;
            access = Some(block_in_place(|| Access::for_server(&data, embedded))?);
        }
        let node = Self::open(options, access).await?;
        node.start_work(options);
        Ok(node)
    }

    /// Starts a worker on databases that are running already.
    pub async fn join(options: &NodeOptions) -> Result<Self> {
        let mut access = None;
        if let Some(embedded) = options.embedded() {
            let data = options.existing_data_dir().context(WORKER_NEEDS_DATABASES)?;
            let found = block_in_place(|| Access::for_worker(&data, embedded))?;
            access = Some(found.context(WORKER_NEEDS_DATABASES)?);
        }
        let node = Self::open(options, access).await?;
        node.start_work(options);
        Ok(node)
    }

    /// Connects to the databases, and starts no task.
    pub async fn open(options: &NodeOptions, access: Option<Access>) -> Result<Self> {
        let postgres_url = access.as_ref().and_then(Access::postgres_url).or(options.postgres_url.clone());
        let postgres_url = postgres_url.expect("Postgres is embedded or has a URL");
        let clickhouse_url =
            access.as_ref().and_then(Access::clickhouse_url).or(options.clickhouse_url.clone());
        let clickhouse_url = clickhouse_url.expect("ClickHouse is embedded or has a URL");

        let engine = Engine::open(&postgres_url, &clickhouse_url, options.settings()).await?;
        Ok(Self { engine, stop: CancellationToken::new(), tasks: TaskTracker::new(), access })
    }

    /// Starts the background jobs, and a worker unless the options ask for none.
    pub fn start_work(&self, options: &NodeOptions) {
        self.spawn_maintenance();
        self.tasks.spawn(trim::keep_trimming(self.stop.clone()));
        if let Some(threads) = options.threads() {
            self.spawn_worker(threads);
        }
    }

    fn spawn_maintenance(&self) {
        let engine = self.engine.clone();
        let stop = self.stop.clone();
        self.tasks.spawn(async move { engine.run_maintenance(stop).await });
    }

    fn spawn_worker(&self, threads: NonZeroUsize) {
        let engine = self.engine.clone();
        let stop = self.stop.clone();
        self.tasks.spawn(async move { engine.work(threads, stop).await });
    }

    /// Serves the API, and returns its address.
    pub async fn serve(&self, listener: TcpListener, options: &NodeOptions) -> Result<String> {
        self.engine.ensure_admin_key(&options.admin_key()?).await?;
        self.engine.plugins().restore_event_tables().await?;
        // Parts of compiling a plugin use one core, so the plugins are compiled side by side.
        let mut registering = JoinSet::new();
        for wasm in BUNDLED_PLUGINS.files() {
            let engine = self.engine.clone();
            registering.spawn(async move { engine.plugins().register_bundled(wasm.contents()).await });
        }
        for registered in registering.join_all().await {
            registered?;
        }

        let url = format!("http://{}", listener.local_addr()?);
        let ui = options.ui_dir.clone().map_or(Ui::Embedded(&UI_FILES), Ui::Folder);
        let router = playout_api::router(self.engine.clone(), ui, options.server_limits());
        self.spawn_server(listener, router, options.server_limits());

        if let Some(access) = self.server_access() {
            result_settings::publish(access.data_dir(), options)?;
            access.publish_address(&url)?;
        }
        Ok(url)
    }

    /// Serves only the probes, for a worker.
    pub fn serve_probes(&self, listener: TcpListener, options: &NodeOptions) {
        self.spawn_server(listener, playout_api::probes(self.engine.clone()), options.server_limits());
    }

    fn spawn_server(&self, listener: TcpListener, router: axum::Router, limits: Limits) {
        let router = self.name_full_disk(router);
        self.tasks.spawn(playout_api::serve(listener, router, limits, self.stop.clone()));
    }

    fn name_full_disk(&self, router: axum::Router) -> axum::Router {
        let Some(access) = &self.access else { return router };
        let data = access.data_dir().clone();
        playout_api::name_full_disk(router, move || data.is_disk_full())
    }

    /// The access to the embedded databases, if this process is their directory's server.
    fn server_access(&self) -> Option<&Access> {
        self.access.as_ref().filter(|access| access.is_server())
    }

    /// Hands back the work in hand, and then stops any databases that run for this process alone.
    pub async fn stop(self) {
        if let Some(access) = self.server_access()
            && let Err(error) = access.withdraw_address()
        {
            tracing::warn!(%error, "commands may still try this server");
        }
        self.stop.cancel();
        self.tasks.close();
        let finished = async {
            self.tasks.wait().await;
            self.engine.close().await;
        };
        if tokio::time::timeout(SHUTDOWN_TIMEOUT, finished).await.is_err() {
            tracing::warn!("stopping with work unfinished");
        }
        block_in_place(|| drop(self.access));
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
