//! The parts of `./dev bench` that need the model and the host as libraries. Each command prints one JSON object.
//!
//! - `floor simulate WORLDS`: the CPU time of one chunk, natively and in the sandbox.
//! - `floor halves WORLDS`: the wall time of a run's two halves, natively, on one thread and on two.
//! - `floor ingest WORLDS all|none CLICKHOUSE_URL`: the native CPU time of a run, and its blocks sent to ClickHouse
//!   with nothing else: no summaries, rollups, queue or commit.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use playout_american_football::Football;
use playout_clickhouse::{Block, ClickHouse, EventBlock, Origin, OutcomeBlock, SummaryBlock, Tables};
use playout_contract::Task;
use playout_core::chunk::{self, DEFAULT_CHUNK_WORLDS, Placement};
use playout_core::emission::{EventBatch, OutcomeBatch};
use playout_core::id::{AttemptId, RunId};
use playout_core::manifest::Manifest;
use playout_sandbox::{DEFAULT_PATIENCE, Discard, Error, Plan, Receiver, Sandbox, cpu};
use playout_sdk::native;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

/// Football is the first, by its name.
const BUNDLED_PLUGINS: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));
const SEED: u64 = 7;
/// The two builds take turns, and each keeps its least: a shared machine only ever adds time.
const ROUNDS: usize = 3;

fn main() -> Result<()> {
    let plugin = Sandbox::new(DEFAULT_PATIENCE).compile(BUNDLED_PLUGINS[0])?;
    let manifest = Arc::new(Manifest::parse(&plugin.describe()?)?);
    let sandboxed = plugin.plan(manifest, &Default::default(), &Default::default())?.plan;
    let native = native::Plan::<Football>::new("{}", &[])?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let figures = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["simulate", worlds] => simulate(&native, &sandboxed, worlds.parse()?)?,
        ["halves", worlds] => halves(&native, worlds.parse()?),
        ["ingest", worlds, events @ ("all" | "none"), url] => {
            ingest(&native, sandboxed, worlds.parse()?, events == "all", url)?
        }
        _ => bail!("usage: floor simulate|halves WORLDS, or floor ingest WORLDS all|none CLICKHOUSE_URL"),
    };
    println!("{figures}");
    Ok(())
}

fn seconds<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let (result, micros) = cpu::measured(work);
    (result, micros as f64 / 1e6)
}

fn simulate(native: &native::Plan<Football>, sandboxed: &Plan, worlds: u32) -> Result<Value> {
    let mut figures = json!({});
    for (name, event_worlds) in [("seconds", 0), ("events_seconds", worlds)] {
        let task = Task { event_worlds, ..native.task(SEED, 0..worlds) };
        let (mut plays, mut own, mut inside) = (0, f64::MAX, f64::MAX);
        for _ in 0..ROUNDS {
            let (played, natively) = seconds(|| native.discard(&task));
            let (simulated, sandboxed) = seconds(|| sandboxed.simulate(&task, Discard, Arc::default()));
            simulated?;
            (plays, own, inside) = (played, own.min(natively), inside.min(sandboxed));
        }
        for (name, figure) in [
            ("plays".into(), json!(plays)),
            (format!("native_{name}"), json!(own)),
            (format!("sandbox_{name}"), json!(inside)),
        ] {
            figures[name] = figure;
        }
    }
    Ok(figures)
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

fn ingest(
    native: &native::Plan<Football>,
    plan: Plan,
    worlds: u32,
    with_events: bool,
    url: &str,
) -> Result<Value> {
    let (runtime, clickhouse) = (Runtime::new()?, ClickHouse::new(url)?);
    runtime.block_on(clickhouse.migrate())?;
    runtime.block_on(clickhouse.prepare_events(&plan.manifest))?;
    let origin = Origin {
        run: RunId::generate(),
        attempt: AttemptId(0),
        tables: Tables::of(&plan.manifest, Placement::Large),
    };
    let mut sender = Sender {
        runtime,
        clickhouse,
        plan: plan.clone(),
        origin,
        outcomes: OutcomeBlock::default(),
        events: EventBlock::default(),
    };
    let (mut native_seconds, mut events) = (0.0, 0);
    for chunk in chunk::divide(worlds, DEFAULT_CHUNK_WORLDS) {
        let task = Task {
            event_worlds: if with_events { chunk.len() as u32 } else { 0 },
            ..native.task(SEED, chunk)
        };
        let (plays, own) = seconds(|| native.discard(&task));
        (native_seconds, events) = (native_seconds + own, events + plays);
        sender.origin.attempt.0 += 1;
        sender = plan.simulate(&task, sender, Arc::default())?.receiver;
        sender.send_full(true)?;
    }
    let values: usize =
        plan.catalogue.contexts().map(|context| context.stored().len() * worlds as usize).sum();
    Ok(json!({"native_seconds": native_seconds, "values": values, "events": events}))
}

struct Sender {
    runtime: Runtime,
    clickhouse: ClickHouse,
    plan: Plan,
    origin: Origin,
    outcomes: OutcomeBlock,
    events: EventBlock,
}

impl Sender {
    fn send_full(&mut self, or_not: bool) -> Result<(), Error> {
        let outcomes = (or_not || self.outcomes.is_full()).then(|| self.outcomes.take(&self.origin));
        let events = (or_not || self.events.is_full())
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
        self.send_full(false)
    }

    fn events(&mut self, batch: &EventBatch) -> Result<(), Error> {
        self.events.push(batch);
        self.send_full(false)
    }
}
