//! Gathering events for an insert.

use std::collections::BTreeMap;
use std::mem::take;

use playout_contract::EventType;
use playout_core::Breach;
use playout_core::catalogue::Catalogue;
use playout_core::emission::EventBatch;
use playout_core::manifest::Manifest;

use crate::block::BLOCK_BYTES;
use crate::event_schema::stored_type;
use crate::joint::{Combinations, JOINT, lone_columns};
use crate::native::Lengths;
use crate::{Block, Origin};

/// The size of the run, attempt, context, world and count of a row.
const KEY_BYTES: usize = 16 + 8 + 2 + 4 + 2;

/// Gathers events into the columns of one insert, in the table's order.
#[derive(Debug, Default)]
pub struct EventBlock {
    contexts: BTreeMap<String, Rows>,
    combinations: Combinations,
    bytes: usize,
}

/// One context's rows, of which there is one for each world.
#[derive(Debug, Default)]
struct Rows {
    worlds: Vec<u32>,
    /// The number of events in each world.
    counts: Vec<u16>,
    /// The values of all the worlds: in each column that is stored alone, and then in the joint one if there is one.
    columns: Vec<Vec<u8>>,
}

impl EventBlock {
    pub fn push(&mut self, manifest: &Manifest, batch: &EventBatch) -> Result<(), Breach> {
        let mut stored: Vec<&[u8]> = lone_columns(manifest).map(|(index, _)| batch.columns[index]).collect();
        let joint;
        if !manifest.joint_columns.is_empty() {
            joint = self.combinations.number(manifest, batch.rows, &batch.columns)?;
            stored.push(bytemuck::cast_slice(&joint));
        }

        let rows = self.contexts.entry(batch.context.id().into()).or_default();
        rows.worlds.extend((batch.first_world..).take(batch.counts.len()));
        rows.counts.extend(batch.counts);

        rows.columns.resize_with(stored.len(), Vec::new);
        for (column, values) in rows.columns.iter_mut().zip(&stored) {
            // Growing would copy it, so it starts with room for the worlds to come, and a tenth more.
            if column.is_empty() {
                let likely = values.len() * batch.worlds_to_come as usize / batch.counts.len();
                column.reserve((values.len() + likely + likely / 10).min(BLOCK_BYTES / stored.len()));
            }
            column.extend_from_slice(values);
            self.bytes += values.len();
        }

        let array_end_bytes = stored.len() * size_of::<u64>();
        self.bytes += batch.counts.len() * (KEY_BYTES + array_end_bytes);
        Ok(())
    }

    /// The values of each column in each context, as they are sent.
    pub fn values(&self) -> impl Iterator<Item = impl Iterator<Item = &[u8]>> {
        let columns = self.contexts.values().next().map_or(0, |rows| rows.columns.len());
        (0..columns).map(|index| self.contexts.values().map(move |rows| rows.columns[index].as_slice()))
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= BLOCK_BYTES || self.combinations.is_full()
    }

    /// Empties it into a block, unless it is empty.
    pub fn take(&mut self, origin: &Origin, manifest: &Manifest, catalogue: &Catalogue) -> Option<Block> {
        let Self { contexts, combinations, .. } = take(self);
        let (ids, mut contexts): (Vec<String>, Vec<Rows>) = contexts.into_iter().unzip();
        let counts: Vec<u16> = contexts.iter().flat_map(|rows| &rows.counts).copied().collect();
        if counts.is_empty() {
            return None;
        }

        let mut writer = origin.writer(counts.len());
        let context_keys =
            contexts.iter().zip(1_u16..).map(|(rows, key)| key.to_le_bytes().repeat(rows.counts.len()));
        writer.labels("context", &ids, context_keys);
        let worlds = contexts.iter().flat_map(|rows| &rows.worlds);
        writer.numbers("world", "UInt32", worlds.map(|world| world.to_le_bytes()));
        writer.numbers("_events", "UInt16", counts.iter().map(|count| count.to_le_bytes()));

        let lengths = Lengths::new(&counts);
        for (index, (_, column)) in lone_columns(manifest).enumerate() {
            let values = contexts.iter_mut().map(|rows| take(&mut rows.columns[index]));
            match column.value_type {
                EventType::Label => {
                    writer.label_arrays(&column.name, catalogue.event_labels(&column.name), &lengths, values)
                }
                other => writer.arrays(&column.name, stored_type(other), &lengths, values),
            }
        }
        if !manifest.joint_columns.is_empty() {
            let values = contexts.iter_mut().map(|rows| rows.columns.pop().expect("the joint column"));
            writer.label_arrays(JOINT, &combinations.labels(manifest, catalogue), &lengths, values);
        }
        Some(Block { table: origin.tables.events.clone()?, pieces: writer.finish() })
    }
}
