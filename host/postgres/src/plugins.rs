use chrono::{DateTime, Utc};
use playout_core::id::Digest;
use playout_core::run::PluginRef;
use sqlx::FromRow;

use crate::{Blob, Postgres, Result, blobs};

#[derive(Debug, Clone)]
pub struct PluginRecord {
    pub plugin: PluginRef,
    /// As the plugin gave it.
    pub manifest: String,
    pub is_draft: bool,
    pub created_at: DateTime<Utc>,
    pub withdrawn_at: Option<DateTime<Utc>>,
}

#[derive(FromRow)]
struct Row {
    digest: [u8; 32],
    name: String,
    version: String,
    manifest: String,
    draft: bool,
    created_at: DateTime<Utc>,
    withdrawn_at: Option<DateTime<Utc>>,
}

impl From<Row> for PluginRecord {
    fn from(Row { digest, name, version, manifest, draft, created_at, withdrawn_at }: Row) -> Self {
        Self {
            plugin: PluginRef { name, version, digest: Digest(digest) },
            manifest,
            is_draft: draft,
            created_at,
            withdrawn_at,
        }
    }
}

impl Postgres {
    /// Adds a build, or makes a draft of the same bytes into this version.
    pub async fn insert_plugin(
        &self,
        name: &str,
        version: &str,
        manifest: &str,
        is_draft: bool,
        wasm: &Blob,
    ) -> Result<()> {
        let mut transaction = self.0.begin().await?;
        blobs::insert(&mut transaction, vec![wasm]).await?;
        sqlx::query(
            "INSERT INTO plugins (digest, name, version, manifest, draft) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (digest) DO UPDATE SET version = $3, draft = $5, created_at = now() WHERE plugins.draft",
        )
        .bind(wasm.digest.0)
        .bind(name)
        .bind(version)
        .bind(manifest)
        .bind(is_draft)
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    pub async fn set_withdrawn(&self, plugin: Digest, is_withdrawn: bool) -> Result<()> {
        let query = sqlx::query(
            "UPDATE plugins SET withdrawn_at = CASE WHEN $2 THEN coalesce(withdrawn_at, now()) END WHERE digest = $1",
        );
        query.bind(plugin.0).bind(is_withdrawn).execute(&self.0).await?;
        Ok(())
    }

    /// Compressed.
    pub async fn machine_code(&self, plugin: Digest, compiler: i64) -> Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT zstd FROM machine_code WHERE plugin = $1 AND compiler = $2");
        Ok(query.bind(plugin.0).bind(compiler).fetch_optional(&self.0).await?)
    }

    pub async fn keep_machine_code(&self, plugin: Digest, compiler: i64, zstd: &[u8]) -> Result<()> {
        let query = sqlx::query("INSERT INTO machine_code VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        query.bind(plugin.0).bind(compiler).bind(zstd).execute(&self.0).await?;
        Ok(())
    }

    pub async fn plugin(&self, digest: Digest) -> Result<Option<PluginRecord>> {
        let query = sqlx::query_as::<_, Row>("SELECT * FROM plugins WHERE digest = $1").bind(digest.0);
        Ok(query.fetch_optional(&self.0).await?.map(Into::into))
    }

    /// Every build of one plugin, in the order that they were registered.
    pub async fn plugin_versions(&self, name: &str) -> Result<Vec<PluginRecord>> {
        let query = sqlx::query_as::<_, Row>("SELECT * FROM plugins WHERE name = $1 ORDER BY created_at");
        Ok(query.bind(name).fetch_all(&self.0).await?.into_iter().map(Into::into).collect())
    }

    pub async fn plugin_names(&self, with_drafts: bool) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            r#"SELECT name FROM plugins WHERE $1 OR NOT draft GROUP BY name ORDER BY name COLLATE "C""#,
        );
        Ok(query.bind(with_drafts).fetch_all(&self.0).await?)
    }
}
