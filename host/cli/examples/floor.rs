//! The parts of `./dev bench` that need the model and the host as libraries. Each command prints one JSON object.
//!
//! - `floor simulate WORLDS`: the CPU time of one chunk, natively and in the sandbox.
//! - `floor sandbox WORLDS`: the CPU time of that chunk in the sandbox, once, for taking turns with another program.
//! - `floor halves WORLDS`: the wall time of a run's two halves, natively, on one thread and on two.
//! - `floor ingest WORLDS all|none CLICKHOUSE_URL`: the native CPU time of a run, and its blocks sent to ClickHouse
//!   with nothing else: no summaries, rollups, queue or commit.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use playout_american_football::Football;
use playout_clickhouse::{
    Block, ClickHouse, EventBlock, EventTables, Origin, OutcomeBlock, PluginSchema, SummaryBlock, Tables,
};
use playout_contract::Task;
use playout_core::chunk::{self, DEFAULT_CHUNK_WORLDS, Placement};
use playout_core::emission::{Call, EventBatch, OutcomeBatch};
use playout_core::id::{AttemptId, RunId};
use playout_core::manifest::Manifest;
use playout_core::selection::Selection;
use playout_sandbox::{DEFAULT_CPU_LIMIT, Discard, Error, Memos, Plan, Receiver, Sandbox, cpu};
use playout_sdk::native;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

static BUNDLED_PLUGINS: Dir<'static> = include_dir!("$PLAYOUT_BUILT_PLUGINS");
const SEED: u64 = 7;
/// The two builds take turns, and each keeps its least: a shared machine only ever adds time.
const ROUNDS: usize = 3;

fn main() -> Result<()> {
    let plugin = Sandbox::new(DEFAULT_CPU_LIMIT).compile(football_wasm()?)?;
    let manifest = Arc::new(Manifest::parse(&plugin.describe()?)?);
    let empty = playout_contract::Example::default();
    let sandboxed = plugin.plan(manifest, &empty.params, &empty.inputs, &Memos::new())?.plan;
    let native = native::Plan::<Football>::new("{}", &[])?;

    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let figures = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["simulate", worlds] => simulate(&native, &sandboxed, worlds.parse()?)?,
        ["sandbox", worlds] => sandbox_once(&native, &sandboxed, worlds.parse()?)?,
        ["halves", worlds] => halves(&native, worlds.parse()?),
        ["ingest", worlds, "all", url] => ingest(&native, sandboxed, worlds.parse()?, Events::All, url)?,
        ["ingest", worlds, "none", url] => ingest(&native, sandboxed, worlds.parse()?, Events::None, url)?,
        _ => bail!(
            "usage: floor simulate|sandbox|halves WORLDS, or floor ingest WORLDS all|none CLICKHOUSE_URL"
        ),
    };
    println!("{figures}");
    Ok(())
}

fn football_wasm() -> Result<&'static [u8]> {
    let file = BUNDLED_PLUGINS.files().find(|file| file.path().to_string_lossy().contains("american"));
    Ok(file.context("American football is not bundled")?.contents())
}

/// Does the work, and returns its result and the CPU seconds that it took.
fn cpu_timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let (result, micros) = cpu::measured(work);
    (result, micros as f64 / 1e6)
}

fn simulate(native: &native::Plan<Football>, sandboxed: &Plan, worlds: u32) -> Result<Value> {
    let task = native.task(SEED, 0..worlds);
    let without_events = time_both_builds(native, sandboxed, &task)?;
    let with_events = time_both_builds(native, sandboxed, &Task { event_worlds: worlds, ..task })?;
    Ok(json!({
        "plays": with_events.plays,
        "native_seconds": without_events.native_seconds,
        "sandbox_seconds": without_events.sandbox_seconds,
        "native_events_seconds": with_events.native_seconds,
        "sandbox_events_seconds": with_events.sandbox_seconds,
    }))
}

fn sandbox_once(native: &native::Plan<Football>, sandboxed: &Plan, worlds: u32) -> Result<Value> {
    Ok(json!({"seconds": sandbox_seconds(sandboxed, &native.task(SEED, 0..worlds))?}))
}

fn sandbox_seconds(sandboxed: &Plan, task: &Task) -> Result<f64> {
    let (simulated, seconds) = cpu_timed(|| sandboxed.simulate(&call_of(task), Discard));
    simulated?;
    Ok(seconds)
}

/// The sandbox's call for a native task.
fn call_of(task: &Task) -> Call {
    let worlds = task.first_world..task.first_world + task.worlds;
    let selection = Selection::whole(task.contexts.iter().copied());
    Call { event_worlds: task.event_worlds, ..Call::new(task.seed, worlds, selection.into()) }
}

/// The least CPU time that each build took over one task.
struct Timing {
    plays: u64,
    native_seconds: f64,
    sandbox_seconds: f64,
}

fn time_both_builds(native: &native::Plan<Football>, sandboxed: &Plan, task: &Task) -> Result<Timing> {
    let mut least = Timing { plays: 0, native_seconds: f64::MAX, sandbox_seconds: f64::MAX };
    for _ in 0..ROUNDS {
        let (plays, seconds) = cpu_timed(|| native.discard(task));
        least.plays = plays;
        least.native_seconds = least.native_seconds.min(seconds);
        least.sandbox_seconds = least.sandbox_seconds.min(sandbox_seconds(sandboxed, task)?);
    }
    Ok(least)
}

fn halves(native: &native::Plan<Football>, worlds: u32) -> Value {
    let tasks = [0..worlds / 2, worlds / 2..worlds].map(|half| native.task(SEED, half));
    let on_threads = |threads: usize| {
        let start = Instant::now();
        std::thread::scope(|scope| {
            for share in tasks.chunks(tasks.len() / threads) {
                scope.spawn(move || share.iter().map(|task| native.discard(task)).collect::<Vec<_>>());
            }
        });
        start.elapsed().as_secs_f64()
    };
    json!({"one": on_threads(1), "two": on_threads(2)})
}

/// Which worlds' events a run stores.
#[derive(Clone, Copy)]
enum Events {
    All,
    None,
}

fn ingest(
    native: &native::Plan<Football>,
    plan: Plan,
    worlds: u32,
    stored_events: Events,
    url: &str,
) -> Result<Value> {
    let runtime = Runtime::new()?;
    let clickhouse = ClickHouse::new(url)?;
    runtime.block_on(clickhouse.migrate())?;
    let schema =
        PluginSchema { manifest: plan.manifest.clone(), tables: EventTables::named_for(&plan.manifest) };
    runtime.block_on(clickhouse.prepare_events(&schema))?;
    let origin = Origin {
        run: RunId::generate(),
        attempt: AttemptId(0),
        tables: Tables::of(&schema, Placement::Large),
    };
    let mut sender = Sender {
        runtime,
        clickhouse,
        plan: plan.clone(),
        origin,
        outcomes: OutcomeBlock::default(),
        events: EventBlock::default(),
    };

    let mut native_seconds = 0.0;
    let mut events = 0;
    for chunk in chunk::TaskGrid::new(worlds, DEFAULT_CHUNK_WORLDS).chunks(1) {
        let event_worlds = match stored_events {
            Events::All => chunk.len() as u32,
            Events::None => 0,
        };
        let task = Task { event_worlds, ..native.task(SEED, chunk) };
        let (plays, seconds) = cpu_timed(|| native.discard(&task));
        native_seconds += seconds;
        events += plays;

        sender.origin.attempt.0 += 1;
        sender = plan.simulate(&call_of(&task), sender)?.receiver;
        sender.send(Blocks::All)?;
    }
    let values: usize =
        plan.catalogue.contexts().map(|context| context.stored().count() * worlds as usize).sum();
    Ok(json!({"native_seconds": native_seconds, "values": values, "events": events}))
}

/// Gathers what a plugin emits into blocks, and inserts each one as it fills.
struct Sender {
    runtime: Runtime,
    clickhouse: ClickHouse,
    plan: Plan,
    origin: Origin,
    outcomes: OutcomeBlock,
    events: EventBlock,
}

/// Which blocks to send: those that are full, or at the end of a chunk, all.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Blocks {
    Full,
    All,
}

impl Sender {
    fn send(&mut self, blocks: Blocks) -> Result<(), Error> {
        let sends_all = blocks == Blocks::All;
        let outcomes = (sends_all || self.outcomes.is_full()).then(|| self.outcomes.take(&self.origin));
        let events = (sends_all || self.events.is_full())
            .then(|| self.events.take(&self.origin, &self.plan.manifest, &self.plan.catalogue));
        let insert = |block: Block| {
            self.runtime
                .block_on(self.clickhouse.insert(block))
                .map_err(|error| Error::Failed(error.to_string()))
        };
        [outcomes, events].into_iter().flatten().flatten().try_for_each(insert)
    }
}

impl Receiver for Sender {
    fn outcomes(&mut self, batch: &OutcomeBatch) -> Result<(), Error> {
        self.outcomes.push(batch, &mut SummaryBlock::default())?;
        self.send(Blocks::Full)
    }

    fn events(&mut self, batch: &EventBatch) -> Result<(), Error> {
        self.events.push(&self.plan.manifest, batch)?;
        self.send(Blocks::Full)
    }
}
