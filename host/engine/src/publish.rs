//! Adding plugins to the registry, in which a name and version never change their bytes.

use std::process::Stdio;

use bytes::Bytes;
use playout_clickhouse::Tables;
use playout_conformance::{CHILD_ARGUMENT, Report};
use playout_contract::EventType;
use playout_core::chunk::Placement;
use playout_core::id::Digest;
use playout_core::manifest::Manifest;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use crate::{Engine, Error, PluginVersion, Reason, Result, blob, blocking};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Origin {
    Upload,
    Draft,
    /// Another compiler makes other bytes of the same source. Such a build goes beside the first, as `version+digest`.
    Bundled,
}

impl Engine {
    /// Registers a plugin that ships inside this program.
    pub async fn register_bundled(&self, wasm: &'static [u8]) -> Result<()> {
        if self.postgres.plugin(Digest::of(wasm)).await?.is_some_and(|known| !known.is_draft) {
            return Ok(());
        }
        let sandbox = self.sandbox.clone();
        let compile =
            move || sandbox.compile(wasm).and_then(|plugin| Ok((plugin.describe()?, plugin.code())));
        let (manifest, code) = blocking(move || Ok(compile()?)).await?;
        self.register(wasm.into(), &manifest, code, Origin::Bundled).await.map(drop)
    }

    /// Makes the event tables and views of every registered build, which a ClickHouse that was replaced lacks.
    pub async fn restore_event_tables(&self) -> Result<()> {
        let _lock = self.postgres.lock_schema().await?;
        for name in self.postgres.plugin_names(true).await? {
            let (mut builds, mut made) = (self.builds(&name).await?, Vec::new());
            for build in &builds {
                let tables = Tables::of(&build.manifest, Placement::Small);
                if !made.contains(&tables) {
                    self.clickhouse.prepare_events(&build.manifest).await?;
                    made.push(tables);
                }
            }
            builds.retain(|build| !build.is_draft);
            self.clickhouse.publish_events(&oldest_first(builds)).await?;
        }
        Ok(())
    }

    /// Checks an upload and registers it. Returns its `name@version`, and whether it is new.
    pub async fn publish(&self, wasm: Bytes, is_draft: bool) -> Result<(String, bool)> {
        if let Some(known) =
            self.postgres.plugin(Digest::of(&wasm)).await?.filter(|known| is_draft || !known.is_draft)
        {
            return Ok((format!("{}@{}", known.plugin.name, known.plugin.version), false));
        }
        let turn = self.uploads.acquire().await;
        let (Report { manifest, failure, .. }, code) = inspect(&wasm).await?;
        drop(turn);
        failure.map_or(Ok(()), Err)?;
        let origin = if is_draft { Origin::Draft } else { Origin::Upload };
        Ok((self.register(wasm, &manifest.unwrap_or_default(), code, origin).await?, true))
    }

    async fn register(&self, wasm: Bytes, json: &str, code: Vec<u8>, origin: Origin) -> Result<String> {
        let (manifest, wasm) = (Manifest::parse(json)?, blocking(move || Ok(blob::pack(&wasm))).await?);
        let name = &manifest.name;
        let _lock = self.postgres.lock_schema().await?;
        let mut published = self.builds(name).await?;
        published.retain(|build| !build.is_draft && build.plugin.digest != wasm.digest);
        let version = match (origin, published.iter().any(|build| build.plugin.version == manifest.version)) {
            (Origin::Upload, true) => {
                let why = format!(
                    "{name}@{} is already published with other bytes, and a version never changes; raise the version",
                    manifest.version
                );
                return Err(Reason::VersionTaken.because(why));
            }
            (Origin::Draft, _) | (Origin::Bundled, true) => PluginVersion::exact(&manifest, wasm.digest),
            (_, false) => manifest.version.clone(),
        };
        if origin != Origin::Draft {
            published.iter().try_for_each(|earlier| check_events(&manifest, earlier))?;
        }
        self.clickhouse.prepare_events(&manifest).await?;
        if origin != Origin::Draft {
            let mut versions = oldest_first(published);
            versions.push(manifest.clone());
            self.clickhouse.publish_events(&versions).await?;
        }
        self.postgres.insert_plugin(name, &version, json, origin == Origin::Draft, &wasm).await?;
        self.keep_code(wasm.digest, code).await?;
        Ok(format!("{name}@{version}"))
    }
}

/// The order in which a view gains its columns.
fn oldest_first(mut builds: Vec<PluginVersion>) -> Vec<Manifest> {
    builds.sort_by_key(|build| build.created_at);
    builds.iter().map(|build| Manifest::clone(&build.manifest)).collect()
}

/// One view covers every version, and a column of it cannot be both text and a number.
fn check_events(manifest: &Manifest, earlier: &PluginVersion) -> Result<()> {
    let is_text = |value_type| value_type == EventType::Label;
    let changed = manifest.events.iter().find(|column| {
        earlier
            .manifest
            .event_type(&column.name)
            .is_some_and(|was| is_text(was) != is_text(column.value_type))
    });
    changed.map_or(Ok(()), |column| {
        Err(Reason::EventsIncompatible.because(format!(
            "the event column `{}` has changed between text and a number since version {}; give it a new name",
            column.name, earlier.plugin.version
        )))
    })
}

/// Runs the conformance checks in a child process, and returns its report with the machine code.
async fn inspect(wasm: &[u8]) -> Result<(Report, Vec<u8>)> {
    let run = async {
        // Through `/proc`, the child is this very program even after an upgrade has replaced its file.
        let mut command = Command::new("/proc/self/exe");
        command.arg0("playout").arg(CHILD_ARGUMENT).env_clear().kill_on_drop(true);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        child.stdin.take().expect("it is piped").write_all(wasm).await?;
        child.wait_with_output().await
    };
    let output =
        run.await.map_err(|error| Error::Internal(format!("the process that checks an upload: {error}")))?;
    let (report, code) = playout_conformance::read_child(output.status.success(), &output.stdout)
        .map_err(|why| Reason::PluginRejected.because(why))?;
    Ok((report, code.into()))
}
