//! Counting and weighing what attempts wrote.

use std::collections::HashMap;

use playout_core::chunk::Placement;
use playout_core::id::{AttemptId, RunId};
use playout_core::run::Written;

use crate::commit::written_by;
use crate::{ClickHouse, Result, Tables, within};

const PARTS: &str = "SELECT name, partition_id, rows, bytes_on_disk FROM system.parts
    WHERE database = currentDatabase() AND table = ?";
/// The size of a row of outcomes, in bytes of values. Its ids take about as much disk as 32 of those.
const OUTCOME_WEIGHT: &str =
    "32 + length(int8) + 2 * length(int16) + 4 * length(int32) + 8 * length(float64)";

/// What ClickHouse holds of one attempt.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stored {
    rows: Written,
    /// The events that its rollups count between them.
    rolled_up: i64,
    pub bytes: i64,
}

impl Stored {
    /// Whether it is all that the attempt wrote, and no more.
    pub fn is(&self, written: Written, tables: &Tables) -> bool {
        self.rows == written && self.rolled_up == written.event_rows * tables.rollups.len() as i64
    }
}

impl ClickHouse {
    /// An attempt with no rows is left out.
    pub async fn stored(
        &self,
        run: RunId,
        tables: &Tables,
        attempts: &[AttemptId],
    ) -> Result<HashMap<AttemptId, Stored>> {
        let own = written_by(run, attempts.iter().copied());
        let mut stored = HashMap::<AttemptId, Stored>::new();
        for (table, placement) in tables.all() {
            let is_rollup = tables.rollups.iter().any(|rollup| rollup.1 == table);
            let sql = match placement {
                _ if is_rollup || tables.events.as_deref() == Some(table) => {
                    shares(table, &own, "sum(_events)", None)
                }
                Placement::Large => format!(
                    "SELECT toInt64(partition_id), toInt64(sum(rows)), toInt64(sum(bytes_on_disk))
                     FROM ({PARTS} AND active) GROUP BY partition_id"
                ),
                Placement::Small => {
                    shares(table, &own, "count()", (table == tables.outcomes).then_some(OUTCOME_WEIGHT))
                }
            };
            for (attempt, count, bytes) in
                within(self.client.query(&sql).bind(table).fetch_all::<(i64, i64, i64)>()).await?
            {
                let entry = stored.entry(AttemptId(attempt)).or_default();
                entry.bytes += bytes;
                match table {
                    _ if is_rollup => entry.rolled_up += count,
                    _ if table == tables.outcomes => entry.rows.outcome_rows = count,
                    _ if table == tables.summaries => entry.rows.summary_rows = count,
                    _ => entry.rows.event_rows = count,
                }
            }
        }
        Ok(attempts.iter().filter_map(|attempt| stored.remove_entry(attempt)).collect())
    }
}

/// A query for each attempt's count, and for its share of the bytes of the parts that it is in.
///
/// A part may have been merged with other runs' already. Its bytes are divided by rows, or by their `weight` where
/// one run's rows can be a thousand times the size of another's.
fn shares(table: &str, own: &str, counted: &str, weight: Option<&str>) -> String {
    let (share, whole, wholes) = match weight {
        None => ("count()".into(), "rows", String::new()),
        Some(weight) => (
            format!("sum({weight})"),
            "_whole",
            format!(
                "LEFT JOIN (SELECT _part AS _name, sum({weight}) AS _whole FROM {table}
                            WHERE _part IN (SELECT _part FROM {table} WHERE {own}) GROUP BY ALL) AS w
                 ON w._name = o._name"
            ),
        ),
    };
    format!(
        "SELECT toInt64(attempt), toInt64(sum(_counted)), toInt64(sum(bytes_on_disk * (_share / greatest({whole}, _share))))
         FROM (SELECT attempt, _part AS _name, {share} AS _share, {counted} AS _counted
               FROM {table} WHERE {own} GROUP BY ALL) AS o
         LEFT JOIN ({PARTS}) AS p ON p.name = o._name {wholes} GROUP BY attempt"
    )
}
