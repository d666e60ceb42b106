//! Outcomes and events in ClickHouse, over its HTTP interface: embedded, self-hosted or Cloud alike.

mod block;
mod commit;
mod event_block;
mod event_schema;
mod migrate;
mod native;
mod outcome_block;
mod query;
mod read;
mod rollup;
mod rollup_block;
mod stored;
mod summary_block;
mod sweep;
mod tables;

use std::time::Duration;

pub use block::{Block, Origin};
use clickhouse::{Client, Compression};
pub use commit::{Commit, Committed};
pub use event_block::EventBlock;
pub use outcome_block::OutcomeBlock;
use percent_encoding::percent_decode_str;
pub use query::Route;
pub use rollup_block::RollupBlock;
pub use stored::Stored;
pub use summary_block::SummaryBlock;
pub use tables::Tables;

use url::{Host, Url};

const DEFAULT_DATABASE: &str = "playout";
/// The client has no timeouts of its own.
const PATIENCE: Duration = Duration::from_secs(100);

/// Bound values and lists of attempts are part of a query's text.
const MAX_QUERY_BYTES: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the ClickHouse URL must look like https://user:password@host:8443/database: {0}")]
    Url(String),
    #[error("ClickHouse: {}", chain(.0))]
    Client(#[from] clickhouse::error::Error),
    #[error("ClickHouse's schema is from a newer Playout (migration {0}); upgrade this one")]
    NewerSchema(u32),
    /// A reply that lacks some of a finished run, as a lagging replica's may.
    #[error("ClickHouse returned an incomplete answer: {0}")]
    Incomplete(String),
}

/// What an [`Error`] means for its caller.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The server cannot be reached, is too busy, or has yet to catch up.
    Outage,
    DiskFull,
    /// The query passed its limit of time or memory.
    Limit,
    Other,
}

impl Error {
    pub fn cause(&self) -> Cause {
        use clickhouse::error::Error::{BadResponse, Network, TimedOut};
        match self {
            Self::Client(Network(_) | TimedOut) | Self::Incomplete(_) => Cause::Outage,
            // The client gives the server's numbered code only as the start of its text. A proxy gives none.
            Self::Client(BadResponse(text)) => match text
                .split_once("Code: ")
                .and_then(|(_, rest)| rest.split('.').next()?.parse().ok())
            {
                None | Some(202 | 209 | 210 | 236 | 242 | 252 | 285 | 286 | 289 | 319 | 999) => Cause::Outage,
                Some(243) => Cause::DiskFull,
                Some(_) if text.contains("errno: 28,") => Cause::DiskFull,
                Some(158..=160 | 241 | 396) => Cause::Limit,
                Some(_) => Cause::Other,
            },
            _ => Cause::Other,
        }
    }
}

/// The client's own message for a network error leaves out the cause.
fn chain(error: &clickhouse::error::Error) -> String {
    let root = std::iter::successors(std::error::Error::source(error), |error| error.source()).skip(1).last();
    root.map_or_else(|| error.to_string(), |root| format!("{error}: {root}"))
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone)]
pub struct ClickHouse {
    client: Client,
    database: String,
    /// On loopback, compressing costs more than it saves.
    remote: bool,
}

impl ClickHouse {
    /// Reads `http[s]://user:password@host:port/database?setting=value`. It does not connect.
    pub fn new(url: &str) -> Result<Self> {
        let url = Url::parse(url).map_err(|error| Error::Url(error.to_string()))?;
        let remote = match (url.scheme(), url.host()) {
            ("http" | "https", Some(Host::Domain(name))) => name != "localhost",
            ("http" | "https", Some(Host::Ipv4(address))) => !address.is_loopback(),
            ("http" | "https", Some(Host::Ipv6(address))) => !address.is_loopback(),
            _ => return Err(Error::Url("Playout uses the HTTP interface".into())),
        };
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let mut database = decode(url.path().trim_matches('/'));
        let mut client = Client::default()
            .with_url(url.origin().ascii_serialization())
            .with_compression(if remote { Compression::Lz4 } else { Compression::None })
            // An attempt is never resent, so there is nothing to deduplicate, and deduplication can lose rows.
            .with_setting("insert_deduplicate", "0")
            .with_setting("async_insert", "0")
            .with_setting("max_query_size", MAX_QUERY_BYTES.to_string());
        if !url.username().is_empty() {
            client = client.with_user(decode(url.username()));
        }
        if let Some(password) = url.password() {
            client = client.with_password(decode(password));
        }
        for (name, value) in url.query_pairs() {
            match &*name {
                "database" => database = value.into(),
                "user" => client = client.with_user(value),
                "password" => client = client.with_password(value),
                _ => client = client.with_setting(name, value),
            }
        }
        if database.is_empty() {
            database = DEFAULT_DATABASE.into();
        }
        Ok(Self { client: client.with_database(&database), database, remote })
    }

    pub async fn ping(&self) -> Result<()> {
        within(self.client.query("SELECT 1").execute()).await
    }

    /// On the fullest of its disks.
    pub async fn free_bytes(&self) -> Result<u64> {
        within(self.client.query("SELECT min(unreserved_space) FROM system.disks").fetch_one()).await
    }

    /// Runs SQL that holds only checked names and numbers.
    async fn execute(&self, sql: &str) -> Result<()> {
        within(self.client.query_raw(sql).execute()).await
    }
}

async fn within<T>(request: impl Future<Output = clickhouse::error::Result<T>>) -> Result<T> {
    Ok(tokio::time::timeout(PATIENCE, request).await.unwrap_or(Err(clickhouse::error::Error::TimedOut))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_url() {
        let parts =
            |url| ClickHouse::new(url).map(|c| (c.database, c.remote)).map_err(|error| error.to_string());
        assert_eq!(parts("http://127.0.0.1:8123"), Ok(("playout".into(), false)));
        assert_eq!(parts("https://u:p%40@db.example:8443/odds/"), Ok(("odds".into(), true)));
        assert_eq!(parts("http://localhost/?database=odds"), Ok(("odds".into(), false)));
        let refusal = parts("tcp://u:secret@db.example:9000").unwrap_err();
        assert!(refusal.contains("HTTP interface") && !refusal.contains("secret"), "{refusal}");
    }
}
