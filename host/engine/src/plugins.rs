//! Finding registered plugins, and their compiled code.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use playout_contract::Unknown;
use playout_core::id::Digest;
use playout_core::manifest::Manifest;
use playout_core::run::PluginRef;
use playout_sandbox::Plugin;

use crate::{Engine, Error, Reason, Result, blob, blocking};

/// One registered build.
#[derive(Debug, Clone)]
pub struct PluginVersion {
    pub plugin: PluginRef,
    pub manifest: Arc<Manifest>,
    pub is_draft: bool,
    pub created_at: DateTime<Utc>,
    pub withdrawn_at: Option<DateTime<Utc>>,
}

impl PluginVersion {
    /// The version that names these very bytes, whatever else does.
    pub(crate) fn exact(manifest: &Manifest, digest: Digest) -> String {
        format!("{}+{}", manifest.version, digest.short())
    }
}

impl Engine {
    /// Of the plugins that have been published.
    pub async fn plugin_names(&self) -> Result<Vec<String>> {
        Ok(self.postgres.plugin_names(false).await?)
    }

    /// A plugin's builds, drafts too, newest first.
    pub(crate) async fn builds(&self, name: &str) -> Result<Vec<PluginVersion>> {
        let mut builds = Vec::new();
        for record in self.postgres.plugin_versions(&name.replace('\0', " ")).await? {
            let (manifest, is_draft) = (self.manifest(record.plugin.digest).await?, record.is_draft);
            builds.push(PluginVersion {
                plugin: record.plugin,
                manifest,
                is_draft,
                created_at: record.created_at,
                withdrawn_at: record.withdrawn_at,
            });
        }
        // The manifest's version has no `+digest`, so builds of one version stay in the order registered.
        builds.sort_by_cached_key(|build| semver::Version::parse(&build.manifest.version).ok());
        builds.reverse();
        Ok(builds)
    }

    /// Finds `name@version`, or for `name` the newest version that is not withdrawn, if any is not.
    /// Returns it with all the plugin's published versions, newest first.
    pub async fn plugin(&self, wanted: &str) -> Result<(PluginVersion, Vec<PluginVersion>)> {
        let (name, version) =
            wanted.split_once('@').map_or((wanted, None), |(name, version)| (name, Some(version)));
        let builds = self.builds(name).await?;
        let published: Vec<_> = builds.iter().filter(|build| !build.is_draft).cloned().collect();
        let found = match version {
            Some(version) => builds.iter().find(|build| {
                build.plugin.version == version
                    || PluginVersion::exact(&build.manifest, build.plugin.digest) == version
            }),
            None => published.iter().find(|build| build.withdrawn_at.is_none()).or(published.first()),
        };
        match found.cloned() {
            Some(found) => Ok((found, published)),
            None if published.is_empty() => {
                Err(Unknown::among("plugin", name, self.plugin_names().await?).into())
            }
            None => Err(Unknown::among(
                "plugin",
                wanted,
                published.iter().map(|build| format!("{name}@{}", build.plugin.version)),
            )
            .into()),
        }
    }

    /// The build that a new run would use.
    pub(crate) async fn runnable(&self, wanted: &str) -> Result<PluginVersion> {
        let build = self.plugin(wanted).await.map_err(|error| error.in_field("plugin"))?.0;
        let PluginRef { name, version, .. } = &build.plugin;
        match build.withdrawn_at {
            Some(_) => Err(Reason::PluginWithdrawn.because(format!(
                "{name}@{version} has been withdrawn and starts no new runs; name another version"
            ))),
            None => Ok(build),
        }
    }

    pub async fn set_withdrawn(&self, name: &str, version: &str, is_withdrawn: bool) -> Result<()> {
        let build = self.plugin(&format!("{name}@{version}")).await?.0;
        Ok(self.postgres.set_withdrawn(build.plugin.digest, is_withdrawn).await?)
    }

    pub(crate) async fn manifest(&self, plugin: Digest) -> Result<Arc<Manifest>> {
        let load = async {
            let record = self.postgres.plugin(plugin).await?;
            let record =
                record.ok_or_else(|| Error::Internal(format!("plugin {plugin} is not registered")))?;
            Ok::<_, Error>(Arc::new(Manifest::parse(&record.manifest)?))
        };
        Ok(self.manifests.try_get_with(plugin, load).await?)
    }

    #[allow(unsafe_code, reason = "loading cached machine code saves each process seconds for each plugin")]
    pub(crate) async fn compiled(&self, plugin: Digest) -> Result<Plugin> {
        let compile = async {
            let sandbox = self.sandbox.clone();
            if let Some(code) = self.postgres.machine_code(plugin, sandbox.compiler()).await? {
                // SAFETY: only `keep_code` writes that table, with what a sandbox compiled.
                let load = move |code: Vec<u8>| unsafe { sandbox.load(&code) }.ok();
                if let Some(loaded) =
                    blocking(move || Ok(zstd::decode_all(&code[..]).ok().and_then(load))).await?
                {
                    return Ok(loaded);
                }
            }
            // It compiled within the limits when it was uploaded, so no child process is needed.
            let (wasm, sandbox) = (self.blob(plugin).await?, self.sandbox.clone());
            let compiled = blocking(move || Ok(sandbox.compile(&wasm)?)).await?;
            self.keep_code(plugin, compiled.code()).await?;
            Ok::<_, Error>(compiled)
        };
        Ok(self.compiled.try_get_with(plugin, compile).await?)
    }

    pub(crate) async fn keep_code(&self, plugin: Digest, code: Vec<u8>) -> Result<()> {
        let code = blocking(move || Ok(blob::pack(&code))).await?;
        Ok(self.postgres.keep_machine_code(plugin, self.sandbox.compiler(), &code.zstd).await?)
    }
}
