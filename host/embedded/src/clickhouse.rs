//! ClickHouse on a loopback port, with generated passwords.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use nix::sys::signal::Signal;
use sha2::{Digest, Sha256};

use crate::data_dir::create_private;
use crate::port::ReservedPort;
use crate::supervisor::{Supervisor, is_stopped_within};
use crate::{CHILD_ARGUMENT, DataDir, fetch};

/// Opens the HTTP interface, and then keeps the process alive.
const LISTEN: &str = "SYSTEM START LISTEN HTTP;
    SELECT sleepEachRow(1) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null";

/// Each insert fills tens of megabytes of buffers, and fresh pages for them would be a third of ClickHouse's work. So
/// there is one pool, which keeps what is freed. With any finite decay, nearly every insert's pages are given back.
const ALLOCATOR_SETTINGS: &str =
    "thp:always,oversize_threshold:0,dirty_decay_ms:-1,percpu_arena:disabled,narenas:1";
/// How often the pool gives the system what it is not using.
const PURGE_INTERVAL: Duration = Duration::from_secs(60);
const REPLY_TIMEOUT: Duration = Duration::from_secs(2);

/// The embedded ClickHouse. If this process started it, dropping this stops it.
#[derive(Debug)]
pub struct ClickHouse {
    _supervisor: Option<Supervisor>,
    /// Nothing is ever sent: dropping it ends the purges.
    _purging: Option<Sender<()>>,
    _port: Option<ReservedPort>,
    url: String,
}

impl ClickHouse {
    /// Starts ClickHouse in the data directory, and blocks until it answers.
    pub fn start(data: &DataDir) -> Result<Self> {
        let library = fetch::library()?;
        create_private(&data.path("clickhouse"))?;
        let reserved = reserve_port(data)?;
        let port = reserved.number();
        let url = write_configuration(data, port)?;

        let command = child_command(data, &library, port);
        // Every acknowledged insert is synced, so there is nothing that a gentler signal would save.
        let supervisor =
            Supervisor::start("ClickHouse", command, Signal::SIGKILL, data.path("clickhouse.log"))?;
        supervisor.wait_until(|| request(port, "GET /ping").is_ok_and(|reply| reply.ends_with("Ok.\n")))?;
        Ok(Self {
            _supervisor: Some(supervisor),
            _purging: Some(keep_purging(port)),
            _port: Some(reserved),
            url,
        })
    }

    /// Reaches the ClickHouse that another process started in this directory.
    pub fn attach(data: &DataDir) -> Result<Self> {
        let url = data.read("clickhouse.url")?.context("the data directory has no embedded ClickHouse")?;
        Ok(Self { _supervisor: None, _purging: None, _port: None, url })
    }

    pub fn url(&self) -> String {
        self.url.clone()
    }
}

/// Writes ClickHouse's settings and users, and the files that hold each user's URL. Returns Playout's URL.
fn write_configuration(data: &DataDir, port: u16) -> Result<String> {
    let password = data.secret("clickhouse/password")?;
    let analyst_password = data.secret("clickhouse/analyst-password")?;
    let users = include_str!("clickhouse-users.xml")
        .replace("{playout}", &hex::encode(Sha256::digest(&password)))
        .replace("{analyst}", &hex::encode(Sha256::digest(&analyst_password)));
    data.write("clickhouse/users.xml", &users)?;
    data.write("clickhouse/config.xml", include_str!("clickhouse-config.xml"))?;

    let url = format!("http://playout:{password}@127.0.0.1:{port}/playout");
    let analyst_url = format!("http://analyst:{analyst_password}@127.0.0.1:{port}/?database=playout");
    data.write("clickhouse.url", &url)?;
    data.write("analyst.url", &analyst_url)?;
    Ok(url)
}

/// The command that runs this program again, as ClickHouse.
fn child_command(data: &DataDir, library: &Path, port: u16) -> Command {
    // Through `/proc`, a restart finds this very program even after an upgrade has replaced its file.
    let mut command = Command::new("/proc/self/exe");
    command.arg0("playout").arg(CHILD_ARGUMENT).arg(library);
    command.current_dir(data.path("clickhouse"));
    command.env("JE_MALLOC_CONF", ALLOCATOR_SETTINGS);
    command.arg("--path").arg(data.path("clickhouse/data"));
    command.arg("--config-file").arg(data.path("clickhouse/config.xml"));
    command.arg("--logger.level").arg("warning");
    command.arg("--listen_host").arg("127.0.0.1");
    command.arg("--http_port").arg(port.to_string());
    command.arg("--query").arg(LISTEN);
    command
}

/// The port of the last start if it is free, so that analysts' connections go on working.
fn reserve_port(data: &DataDir) -> Result<ReservedPort> {
    let last = data.read("clickhouse/port")?.and_then(|port| port.parse().ok());
    let port = ReservedPort::new(last).context("there is no free loopback port")?;
    data.write("clickhouse/port", &port.number().to_string())?;
    Ok(port)
}

/// Purges ClickHouse's pool of memory at intervals, until the result is dropped.
fn keep_purging(port: u16) -> Sender<()> {
    let (stop, stop_receiver) = mpsc::channel();
    thread::spawn(move || {
        while !is_stopped_within(&stop_receiver, PURGE_INTERVAL) {
            // It fails only while ClickHouse is busy or starting again, and then the next one will do.
            let _ = request(port, "POST /?query=SYSTEM+JEMALLOC+PURGE");
        }
    });
    stop
}

/// Sends a method and a path, as the user with no password, and gives the whole reply.
fn request(port: u16, line: &str) -> std::io::Result<String> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.set_read_timeout(Some(REPLY_TIMEOUT))?;
    stream.write_all(format!("{line} HTTP/1.0\r\nContent-Length: 0\r\n\r\n").as_bytes())?;
    let mut reply = String::new();
    stream.read_to_string(&mut reply)?;
    Ok(reply)
}
