//! A real Postgres and a real ClickHouse, as supervised children with their data in one directory.

mod access;
mod ballast;
mod chdb;
mod clickhouse;
mod daemon;
mod data_dir;
mod databases;
mod fetch;
mod owner;
mod port;
mod postgres;
mod supervisor;

use std::path::PathBuf;

pub use access::{Access, Found};
use anyhow::{Context, Result};
pub use chdb::{CHILD_ARGUMENT, run_child};
use clickhouse::ClickHouse;
pub use daemon::{DAEMON_ARGUMENT, run_daemon};
pub use data_dir::{DataDir, Lock, LockFile};
pub use databases::Embedded;
use etcetera::BaseStrategy;
use postgres::Postgres;

/// Where a user's data goes unless they say otherwise.
pub fn default_data_dir() -> Result<PathBuf> {
    Ok(home()?.data_dir().join("playout"))
}

/// Where files that can be fetched or made again are kept.
fn cache_dir() -> Result<PathBuf> {
    Ok(home()?.cache_dir().join("playout"))
}

/// The folder for plugins' machine code, unless there is no cache that this user should write to.
pub fn machine_code_dir() -> Option<PathBuf> {
    let folder = cache_dir().ok()?.join("machine-code");
    owner::refuse_root_unless_owner(&folder).ok()?;
    Some(folder)
}

fn home() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().context("there is no home directory; set HOME")
}

/// Fetches ClickHouse if need be, and checks that Postgres is installed.
pub fn install() -> Result<()> {
    fetch::library()?;
    postgres::find_programs(None)?;
    Ok(())
}
