//! Making a run's winning attempts visible.

use std::ops::Range;

use playout_core::id::{AttemptId, RunId};

use crate::native::{self, Writer};
use crate::{Block, ClickHouse, Error, Result, Tables, within};

/// A winning attempt.
#[derive(Debug, Clone, Copy)]
pub struct Commit {
    pub attempt: AttemptId,
    pub first_world: u32,
    pub worlds: u32,
}

impl Commit {
    pub fn range(&self) -> Range<u32> {
        self.first_world..self.first_world + self.worlds
    }
}

/// A run's commits, which cover every world. Every read filters on them.
#[derive(Debug, Clone)]
pub struct Committed {
    pub(crate) run: RunId,
    pub(crate) tables: Tables,
    /// In world order.
    pub chunks: Vec<Commit>,
}

impl Committed {
    pub(crate) fn all(&self) -> String {
        self.holding(0..u32::MAX)
    }

    /// A condition on the rows of the chunks that hold any of these worlds.
    pub(crate) fn holding(&self, worlds: Range<u32>) -> String {
        let overlaps = |chunk: &&Commit| chunk.first_world < worlds.end && worlds.start < chunk.range().end;
        written_by(self.run, self.chunks.iter().filter(overlaps).map(|chunk| chunk.attempt))
    }
}

/// A condition on the rows of these attempts.
pub(crate) fn written_by(run: RunId, attempts: impl Iterator<Item = AttemptId>) -> String {
    let attempts: Vec<String> = attempts.map(|attempt| attempt.0.to_string()).collect();
    format!("run_id = '{run}' AND attempt IN ({})", attempts.join(", "))
}

impl ClickHouse {
    /// Fails unless the commits cover every world, which a lagging replica's may not.
    pub async fn committed(&self, run: RunId, tables: Tables, worlds: u32) -> Result<Committed> {
        let sql = format!(
            "SELECT DISTINCT toInt64(attempt), first_world, worlds FROM commits WHERE run_id = '{run}' ORDER BY first_world"
        );
        let rows: Vec<(i64, u32, u32)> = within(self.client.query(&sql).fetch_all()).await?;
        if rows.iter().try_fold(0, |covered, row| (row.1 == covered).then_some(covered + row.2))
            != Some(worlds)
        {
            return Err(Error::Incomplete(format!("the commits of run {run} do not cover its worlds")));
        }
        let chunks = rows.into_iter().map(|(attempt, first_world, worlds)| Commit {
            attempt: AttemptId(attempt),
            first_world,
            worlds,
        });
        Ok(Committed { run, tables, chunks: chunks.collect() })
    }

    /// Makes a run visible, in one step. Doing it twice changes nothing.
    pub async fn commit(&self, run: RunId, winners: &[Commit]) -> Result<()> {
        let mut writer = Writer::new(winners.len());
        writer.constant("run_id", "UUID", &native::uuid(run));
        writer.column(
            "attempt",
            "UInt64",
            [winners.iter().flat_map(|w| w.attempt.0.to_le_bytes()).collect()],
        );
        writer.column(
            "first_world",
            "UInt32",
            [winners.iter().flat_map(|w| w.first_world.to_le_bytes()).collect()],
        );
        writer.column("worlds", "UInt32", [winners.iter().flat_map(|w| w.worlds.to_le_bytes()).collect()]);
        self.insert(Block { table: "commits".into(), pieces: writer.finish() }).await
    }
}
