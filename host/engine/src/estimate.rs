//! Predicts a run by simulating and compressing a few of its worlds.

use std::sync::Arc;

use playout_clickhouse::{RollupBlock, SummaryBlock};
use playout_contract::Task;
use playout_core::cost::RateCard;
use playout_core::emission::{EventBatch, OutcomeBatch};
use playout_core::estimate::{Estimate, Probe, WorldCost};
use playout_core::narrow::Narrowed;
use playout_core::request::RunRequest;
use playout_core::run::PluginRef;
use playout_sandbox::{Receiver, cpu};

use crate::submit::Accepted;
use crate::{Engine, PING_PATIENCE, Result, in_turn};

/// A probe is as many worlds as fit in about this much CPU time and this many emitted bytes.
const PROBE_MICROS: f64 = 500_000.0;
const PROBE_BYTES: usize = 48 << 20;
/// ClickHouse compresses about this much at a time.
const STORED_BLOCK: usize = 64 << 10;
const YARDSTICK_TRIES: usize = 16;

type Received = std::result::Result<(), playout_sandbox::Error>;

#[derive(Debug, Clone)]
pub struct Estimated {
    pub plugin: PluginRef,
    pub estimate: Estimate,
    pub threads: u32,
    pub rate_card: RateCard,
    pub warnings: Vec<String>,
    /// The contexts that the run would store.
    pub contexts: Vec<playout_contract::Context>,
}

impl Engine {
    pub async fn estimate(&self, request: RunRequest) -> Result<Estimated> {
        let accepted = self.accept(request).await?;
        let (estimate, threads) =
            (self.predict(&accepted).await?, self.postgres.worker_threads().await? as u32);
        let rate_card = self.settings.rate_card.clone();
        let mut warnings = accepted.plan.catalogue.warnings().to_vec();
        warnings.extend(self.room().await.and_then(|room| shortage(estimate.usage.bytes_stored, room)));
        if accepted.request.terms.max_cost.is_some_and(|most| rate_card.total(estimate.usage) > most) {
            warnings.push("the run is likely to pass its `max_cost`, and be stopped".into());
        }
        if threads == 0 {
            warnings.push("no worker is running; the time is for one thread".into());
        }
        let contexts = accepted.contexts().map(|context| context.declared.clone()).collect();
        Ok(Estimated {
            plugin: accepted.build.plugin.clone(),
            estimate,
            threads,
            rate_card,
            warnings,
            contexts,
        })
    }

    pub(crate) async fn predict(&self, accepted: &Arc<Accepted>) -> Result<Estimate> {
        let run = accepted.clone();
        let probe = in_turn(&self.planners, move || probe(&run)).await?;
        let (threads, history) = (
            self.postgres.worker_threads().await?,
            self.postgres.recent_loads(accepted.build.plugin.digest).await?,
        );
        let mut estimate = probe.scale(
            accepted.worlds(),
            accepted.event_worlds(),
            accepted.chunks.len(),
            threads as u32,
            &history,
        );
        estimate.usage.worker_micros += accepted.planning_micros;
        Ok(estimate)
    }

    /// The bytes that runs may still store, if ClickHouse says.
    pub(crate) async fn room(&self) -> Option<u64> {
        let free = tokio::time::timeout(PING_PATIENCE, self.clickhouse.free_bytes()).await.ok()?.ok()?;
        Some(free.saturating_sub(self.settings.disk_reserve_bytes))
    }
}

pub(crate) fn shortage(bytes: i64, room: u64) -> Option<String> {
    (bytes as u64 > room).then(|| {
        format!(
            "the run needs about {} MB of disk, and {} MB is free; ask for fewer worlds, contexts or events, or delete runs",
            (bytes as u64).div_ceil(1_000_000),
            room / 1_000_000
        )
    })
}

fn probe(run: &Accepted) -> Result<Probe> {
    let once = |worlds: u32, event_worlds: u32| -> Result<(Sample, f64)> {
        let task = Task { seed: 0, first_world: 0, worlds, contexts: run.stored.clone(), event_worlds };
        let (simulated, micros) = cpu::measured(|| {
            run.plan.simulate(
                &task,
                Sample { rollups: RollupBlock::all(&run.plan.manifest), ..Sample::default() },
                Arc::default(),
            )
        });
        Ok((simulated?.receiver, micros as f64))
    };
    // A first try also pays for what a run pays once: building the catalogue's ids, and touching new memory.
    let sample = |worlds: u32, event_worlds: u32| -> Result<(Sample, f64)> {
        let first = once(worlds, event_worlds)?.1;
        once(worlds, event_worlds).map(|(sample, second)| (sample, first.min(second)))
    };
    let (one, few) = (sample(1, 0)?.1, run.chunks[0].len().min(8) as u32);
    let by_time = PROBE_MICROS / ((once(few, 0)?.1 - one) / f64::from(few)).max(1.0);
    let by_size = PROBE_BYTES / run.contexts().map(|context| context.world_bytes()).sum::<usize>();
    let worlds = (by_time as usize).min(by_size).max(few as usize).min(run.chunks[0].len()) as u32;
    let (outcomes, micros) = sample(worlds, 0)?;
    let world_micros = (micros - one).max(0.0) / f64::from((worlds - 1).max(1));
    let cost = |micros, count: usize, bytes: usize, worlds: u32| WorldCost {
        micros,
        count: count as f64 / f64::from(worlds),
        bytes: bytes as f64 / f64::from(worlds),
    };
    let bytes = outcomes.values.0.iter().map(|values| compressed(values)).sum();
    let mut probe = Probe {
        chunk_micros: (one - world_micros).max(0.0),
        outcomes: cost(world_micros, outcomes.value_count, bytes, worlds),
        events: WorldCost::default(),
        yardstick_micros: yardstick_micros(),
    };
    if run.event_worlds() > 0 {
        let event_worlds = worlds.div_ceil(2);
        let (events, with_events) = sample(worlds, event_worlds)?;
        let bytes = events.event_columns.iter().map(|column| compressed(column)).sum();
        probe.events = cost(
            (with_events - micros).max(0.0) / f64::from(event_worlds),
            events.event_count,
            bytes,
            event_worlds,
        );
    }
    Ok(probe)
}

/// The least of several tries at a block of small counts, such as outcomes are.
fn yardstick_micros() -> f64 {
    let count = |n: u32| (n.wrapping_mul(n).wrapping_mul(0x9E37_79B9) >> 16).trailing_zeros() as u8;
    let block: Vec<u8> = (0..STORED_BLOCK as u32).map(count).collect();
    (0..YARDSTICK_TRIES).map(|_| cpu::measured(|| compressed(&block)).1 as f64).fold(f64::MAX, f64::min)
}

fn compressed(bytes: &[u8]) -> usize {
    bytes
        .chunks(STORED_BLOCK)
        .map(|block| zstd::bulk::compress(block, 1).expect("compressing in memory").len())
        .sum()
}

/// Does a worker's work on what is emitted, and keeps the result.
#[derive(Default)]
struct Sample {
    values: Narrowed,
    value_count: usize,
    event_columns: Vec<Vec<u8>>,
    event_count: usize,
    rollups: Vec<RollupBlock>,
}

impl Receiver for Sample {
    fn outcomes(&mut self, batch: &OutcomeBatch) -> Received {
        let mut summaries = SummaryBlock::default();
        for (id, outcome) in batch.context.outcomes_by_id() {
            summaries.push(batch, id, outcome, &mut self.values)?;
        }
        self.value_count += batch.context.stored().len() * batch.worlds as usize;
        Ok(())
    }

    fn events(&mut self, batch: &EventBatch) -> Received {
        self.event_columns.resize_with(batch.columns.len(), Vec::new);
        self.event_columns
            .iter_mut()
            .zip(&batch.columns)
            .for_each(|(column, values)| column.extend_from_slice(values));
        self.event_count += batch.rows;
        self.rollups.iter_mut().for_each(|rollup| rollup.push(batch));
        Ok(())
    }
}
