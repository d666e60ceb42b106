//! The `playout` command.

mod answers;
mod arguments;
mod client;
mod commands;
mod node;
mod options;
mod project;
mod result_settings;
mod show;
mod trim;

use std::io::IsTerminal;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Monte Carlo runs of any sport.
#[derive(Debug, Parser)]
#[command(name = "playout", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How much to log: error, warn, info or debug [default: info for a server, else warn]
    #[arg(long, global = true, env = "PLAYOUT_LOG", value_name = "LEVEL")]
    log: Option<Level>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Serve the API and the UI, with a worker
    Serve(commands::serve::Serve),
    /// Run a worker alone
    Worker(commands::worker::Worker),
    /// Start a run, follow it, and print its forecast
    Run(commands::run::Run),
    /// Run a run again with changes. Each --param is merged into the parent's, and null removes one
    Rerun(commands::run::Rerun),
    /// List recent runs
    Runs(commands::runs::Runs),
    /// Search a run's outcomes
    Outcomes(commands::outcomes::Outcomes),
    /// Price a condition, or describe a number
    Ask(commands::ask::Ask),
    /// Find a game or a bet by its everyday name
    Search(commands::search::Search),
    /// Price every market of a context
    Board(commands::board::Board),
    /// Work out what a CSV of bets wins or loses, or settle it
    Exposure(commands::exposure::Exposure),
    /// Set a forecast beside what happened
    Grade(commands::grade::Grade),
    /// Add up the grades that have been kept
    Grades(commands::grade::Grades),
    /// Tell one world of one context
    Replay(commands::replay::Replay),
    /// Step through a real game's plays, and print the chances after each
    Follow(commands::follow::Follow),
    /// Save a run's values or events as a file
    Export(commands::export::Export),
    /// List, create and revoke API keys
    Keys(commands::keys::Keys),
    /// Make, build, check and publish a plugin
    #[command(subcommand)]
    Plugin(commands::plugin::Plugin),
    /// Print a server's URL and key for another program, and serve if need be until standard input ends
    Attach(commands::attach::Attach),
    /// Fetch what the embedded databases need
    Install,
    /// Print the OpenAPI document
    Openapi,
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if show::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    // The program also starts itself as a child: to run the databases, and to check a plugin.
    let mut arguments = std::env::args_os().skip(1);
    match arguments.next().unwrap_or_default().to_str() {
        Some(playout_embedded::CHILD_ARGUMENT) => return playout_embedded::run_child(arguments),
        Some(playout_embedded::DAEMON_ARGUMENT) => return playout_embedded::run_daemon(arguments),
        Some(playout_conformance::CHILD_ARGUMENT) => return Ok(playout_conformance::run_child(arguments)?),
        _ => {}
    }

    let cli = Cli::parse();
    let is_server = matches!(cli.command, Command::Serve(_) | Command::Worker(_));
    let default_level = if is_server { Level::INFO } else { Level::WARN };
    let logs_json = is_server && !std::io::stderr().is_terminal();
    start_logging(
        cli.log.unwrap_or(default_level),
        if logs_json { LogFormat::Json } else { LogFormat::Text },
    );

    #[expect(
        deprecated,
        reason = "the other provider needs minutes of C compilation, and both database clients use this one"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();

    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(cli.command.run());
    runtime.shutdown_background();
    result
}

impl Command {
    async fn run(self) -> Result<()> {
        match self {
            Self::Serve(serve) => serve.run().await,
            Self::Worker(worker) => worker.run().await,
            Self::Run(run) => run.run().await,
            Self::Rerun(rerun) => rerun.run().await,
            Self::Outcomes(outcomes) => outcomes.run().await,
            Self::Runs(runs) => runs.run().await,
            Self::Ask(ask) => ask.run().await,
            Self::Search(search) => search.run().await,
            Self::Board(board) => board.run().await,
            Self::Exposure(exposure) => exposure.run().await,
            Self::Grade(grade) => grade.run().await,
            Self::Grades(grades) => grades.run().await,
            Self::Replay(replay) => replay.run().await,
            Self::Follow(follow) => follow.run().await,
            Self::Export(export) => export.run().await,
            Self::Keys(keys) => keys.run().await,
            Self::Plugin(plugin) => plugin.run().await,
            Self::Attach(attach) => attach.run().await,
            Self::Install => tokio::task::spawn_blocking(playout_embedded::install).await?,
            Self::Openapi => show::print(&playout_api::openapi().to_pretty_json()?),
        }
    }
}

enum LogFormat {
    Json,
    Text,
}

/// Logs to standard error: Playout and its plugins at `level`, and of libraries only the errors.
fn start_logging(level: Level, format: LogFormat) {
    let targets =
        Targets::new().with_target("playout", level).with_target("plugin", level).with_default(Level::ERROR);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let lines = match format {
        LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
        LogFormat::Text => lines.boxed(),
    };
    tracing_subscriber::registry().with(lines).with(targets).init();
}
