//! Measures what one world of a run costs, by simulating and compressing a few.

use std::sync::Arc;

use playout_clickhouse::{EventBlock, OutcomeBlock, RollupBlock, SummaryBlock};
use playout_core::emission::{Call, EventBatch, OutcomeBatch};
use playout_core::estimate::{Probe, WorldCost};
use playout_core::manifest::Manifest;
use playout_sandbox::{Receiver, cpu};

use crate::Result;
use crate::plans::Accepted;

/// The CPU time that a probe's worlds should take together.
const PROBE_MICROS: f64 = 500_000.0;
/// The most that a probe's worlds should emit together.
const PROBE_BYTES: usize = 48 << 20;
/// The worlds that are timed to decide a probe's size. A probe has at least as many, if a chunk does.
const PILOT_WORLDS: usize = 8;
/// ClickHouse compresses about this much at a time.
const STORED_BLOCK_BYTES: usize = 64 << 10;
/// The level at which ClickHouse compresses events.
const STORED_ZSTD_LEVEL: i32 = 1;
/// A packed row's header and padding, compressed. A probe's rows are short, so they would count for too much.
const PACKED_ROW_BYTES: usize = 6;
/// What LZ4 makes of packed rows, over what ZSTD does. A probe uses ZSTD, which all but removes its rows' headers.
const LZ4_GROWTH: f64 = 1.11;
const YARDSTICK_TRIES: usize = 16;

/// Measures a run's costs for each chunk and each world. It blocks while the plugin simulates.
pub(super) fn measure(run: &Accepted) -> Result<Probe> {
    let one_world_micros = faster_of_two(run, 1, 0)?.micros;
    let worlds = probe_worlds(run, one_world_micros)?;
    let trial = faster_of_two(run, worlds, 0)?;

    // Both trials pay a chunk's fixed cost once, so they differ by the cost of the extra worlds.
    let extra_worlds = (worlds - 1).max(1);
    let world_micros = (trial.micros - one_world_micros).max(0.0) / f64::from(extra_worlds);
    let chunk_micros = (one_world_micros - world_micros).max(0.0);

    let outcomes = WorldCost {
        micros: world_micros,
        count: per_world(trial.sample.value_count, worlds),
        bytes: per_world(packed_bytes(&trial.sample, worlds), worlds),
    };
    let yardstick_micros = yardstick_micros();
    let events =
        if run.event_worlds() > 0 { event_cost(run, worlds, trial.micros)? } else { WorldCost::default() };
    Ok(Probe { chunk_micros, outcomes, events, yardstick_micros })
}

/// How many worlds fit in a probe's time and memory, and in one chunk.
fn probe_worlds(run: &Accepted, one_world_micros: f64) -> Result<u32> {
    let chunk_worlds = (run.tasks.worlds / run.tasks.count) as usize;
    let pilot_worlds = chunk_worlds.min(PILOT_WORLDS);
    let pilot_micros = simulate(run, pilot_worlds as u32, 0)?.micros;

    let world_micros = ((pilot_micros - one_world_micros) / pilot_worlds as f64).max(1.0);
    let by_time = (PROBE_MICROS / world_micros) as usize;
    let world_bytes = run.stored.world_bytes(&run.plan.catalogue);
    let by_size = PROBE_BYTES / world_bytes;
    Ok(by_time.min(by_size).clamp(pilot_worlds, chunk_worlds) as u32)
}

/// What storing its events adds to the cost of a world.
fn event_cost(run: &Accepted, worlds: u32, micros_without_events: f64) -> Result<WorldCost> {
    let event_worlds = worlds.div_ceil(2);
    let trial = faster_of_two(run, worlds, event_worlds)?;
    Ok(WorldCost {
        micros: (trial.micros - micros_without_events).max(0.0) / f64::from(event_worlds),
        count: per_world(trial.sample.event_count, event_worlds),
        bytes: per_world(trial.sample.events.iter().map(event_bytes).sum(), event_worlds),
    })
}

fn per_world(total: usize, worlds: u32) -> f64 {
    total as f64 / f64::from(worlds)
}

/// What one simulation emitted, and the CPU time that it took.
struct Trial {
    sample: Sample,
    micros: f64,
}

/// Simulates twice, as a first try also pays for building the catalogue's ids and touching new memory.
fn faster_of_two(run: &Accepted, worlds: u32, event_worlds: u32) -> Result<Trial> {
    let first_micros = simulate(run, worlds, event_worlds)?.micros;
    let second = simulate(run, worlds, event_worlds)?;
    Ok(Trial { sample: second.sample, micros: first_micros.min(second.micros) })
}

fn simulate(run: &Accepted, worlds: u32, event_worlds: u32) -> Result<Trial> {
    let call = Call { event_worlds, ..Call::new(0, 0..worlds, run.stored.clone()) };
    let (simulated, micros) = cpu::measured(|| run.plan.simulate(&call, Sample::new(&run.plan.manifest)));
    Ok(Trial { sample: simulated?.receiver, micros: micros as f64 })
}

/// Gauges this machine's speed: the least time, of several tries, to compress a block of small counts.
fn yardstick_micros() -> f64 {
    let block: Vec<u8> = (0..STORED_BLOCK_BYTES as u32).map(small_count).collect();
    let mut least = f64::MAX;
    for _ in 0..YARDSTICK_TRIES {
        let (_, micros) = cpu::measured(|| compressed_len(&block));
        least = least.min(micros as f64);
    }
    least
}

/// A scrambled count that is 0 half the time, 1 a quarter of the time and so on, much as outcomes are.
fn small_count(index: u32) -> u8 {
    const GOLDEN_RATIO: u32 = 0x9E37_79B9;
    let scrambled = index.wrapping_mul(index).wrapping_mul(GOLDEN_RATIO) >> 16;
    scrambled.trailing_zeros() as u8
}

/// About what ClickHouse would store for the values of a sample's outcomes, without what each row has besides.
fn packed_bytes(sample: &Sample, worlds: u32) -> usize {
    let all: usize = sample.outcomes.values().map(compressed_len).sum();
    let rows = sample.value_count / worlds as usize;
    (all.saturating_sub(rows * PACKED_ROW_BYTES) as f64 * LZ4_GROWTH) as usize
}

/// About what ClickHouse would store for the values of these events.
fn event_bytes(events: &EventBlock) -> usize {
    events.values().map(|contexts| compressed_len(&contexts.collect::<Vec<_>>().concat())).sum()
}

fn compressed_len(bytes: &[u8]) -> usize {
    bytes
        .chunks(STORED_BLOCK_BYTES)
        .map(|block| zstd::bulk::compress(block, STORED_ZSTD_LEVEL).expect("compressing in memory").len())
        .sum()
}

/// Does a worker's work on what is emitted, and keeps the result.
struct Sample {
    manifest: Arc<Manifest>,
    outcomes: OutcomeBlock,
    value_count: usize,
    events: Vec<EventBlock>,
    event_count: usize,
    rollups: Vec<RollupBlock>,
}

impl Sample {
    fn new(manifest: &Arc<Manifest>) -> Self {
        Self {
            manifest: manifest.clone(),
            outcomes: OutcomeBlock::default(),
            value_count: 0,
            events: Vec::new(),
            event_count: 0,
            rollups: RollupBlock::all(manifest),
        }
    }
}

impl Receiver for Sample {
    fn outcomes(&mut self, batch: &OutcomeBatch) -> std::result::Result<(), playout_sandbox::Error> {
        self.outcomes.push(batch, &mut SummaryBlock::default())?;
        self.value_count += batch.stored_count() * batch.worlds as usize;
        Ok(())
    }

    fn events(&mut self, batch: &EventBatch) -> std::result::Result<(), playout_sandbox::Error> {
        if self.events.last().is_none_or(EventBlock::is_full) {
            self.events.push(EventBlock::default());
        }
        self.events.last_mut().expect("a block has room").push(&self.manifest, batch)?;
        self.event_count += batch.rows;
        for rollup in &mut self.rollups {
            rollup.push(batch);
        }
        Ok(())
    }
}
