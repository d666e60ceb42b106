//! Gathering outcomes' values for an insert.

use std::collections::BTreeMap;
use std::mem::take;

use bytes::Bytes;
use playout_contract::Width;
use playout_core::Breach;
use playout_core::emission::OutcomeBatch;
use playout_core::narrow::Narrowed;
use playout_core::summary::Summary;

use crate::block::BLOCK_BYTES;
use crate::native::put_string;
use crate::packed::pack;
use crate::{Block, Origin, SummaryBlock};

/// Gathers contexts' outcomes into the columns of one insert.
///
/// One call's rows go in the table's order, whatever order they came in, which spares ClickHouse a sort and a copy.
#[derive(Debug, Default)]
pub struct OutcomeBlock {
    /// By context and first world.
    contexts: BTreeMap<(String, u32), Rows>,
    bytes: usize,
    /// One outcome's values, on their way to being packed.
    narrowed: Narrowed,
}

/// One context's rows, one for each stored outcome, as columns in the Native format.
#[derive(Debug, Default)]
struct Rows {
    context: Vec<u8>,
    context_kind: Vec<u8>,
    outcome: Vec<u8>,
    first_world: Vec<u8>,
    scale: Vec<u8>,
    packed: Arrays,
    /// The bits of doubles.
    float64: Arrays,
}

/// A column of arrays whose elements have eight bytes.
#[derive(Debug, Default)]
struct Arrays {
    /// Where each row's elements end.
    ends: Vec<usize>,
    elements: Vec<u64>,
}

impl Arrays {
    fn end_row(&mut self) {
        self.ends.push(self.elements.len());
    }

    fn bytes(&self) -> usize {
        size_of_val(self.ends.as_slice()) + size_of_val(self.elements.as_slice())
    }
}

impl Rows {
    fn count(&self) -> usize {
        self.scale.len()
    }

    fn bytes(&self) -> usize {
        let names = self.context.len() + self.context_kind.len() + self.outcome.len();
        names + self.packed.bytes() + self.float64.bytes()
    }
}

/// Lets words be sent from where they were built.
struct Words(Vec<u64>);

impl AsRef<[u8]> for Words {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl OutcomeBlock {
    /// Checks and adds a batch's stored outcomes. Its derived ones too are added to `summaries`.
    pub fn push(&mut self, batch: &OutcomeBatch, summaries: &mut SummaryBlock) -> Result<(), Breach> {
        let mut rows = Rows::default();
        rows.packed.elements.reserve(self.likely_words());
        for (id, outcome) in batch.outcomes_by_id() {
            if outcome.formula().is_some() {
                summaries.push(batch, id, outcome, batch.summary(outcome)?);
                continue;
            }

            let (width, values) = batch.narrow(outcome, &mut self.narrowed)?;
            let summary = Summary::of(width, values);
            summaries.push(batch, id, outcome, summary);
            if width == Width::Float64 {
                rows.float64
                    .elements
                    .extend(values.as_chunks().0.iter().map(|&bits| u64::from_le_bytes(bits)));
            } else {
                pack(width, values, &summary, &mut rows.packed.elements);
            }
            rows.packed.end_row();
            rows.float64.end_row();
            put_string(&mut rows.context, batch.context.id());
            put_string(&mut rows.context_kind, &batch.context.declared.kind);
            put_string(&mut rows.outcome, id);
            rows.first_world.extend(batch.first_world.to_le_bytes());
            rows.scale.push(outcome.kind().scale());
        }

        if rows.count() > 0 {
            // A small context that follows a large one gives back the room that it did not need.
            rows.packed.elements.shrink_to(2 * rows.packed.elements.len());
            self.bytes += rows.bytes();
            self.contexts.insert((batch.context.id().into(), batch.first_world), rows);
        }
        Ok(())
    }

    /// The values, as they are sent.
    pub fn values(&self) -> impl Iterator<Item = &[u8]> {
        let arrays = self.contexts.values().flat_map(|rows| [&rows.packed, &rows.float64]);
        arrays.map(|arrays| bytemuck::cast_slice(&arrays.elements))
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= BLOCK_BYTES
    }

    /// Empties it into a block, unless it is empty.
    pub fn take(&mut self, origin: &Origin) -> Option<Block> {
        let contexts = take(self).contexts;
        if contexts.is_empty() {
            return None;
        }
        let mut contexts: Vec<Rows> = contexts.into_values().collect();

        let row_count = contexts.iter().map(Rows::count).sum();
        let mut writer = origin.writer(row_count);
        writer.column("context", "String", [concatenate(&contexts, |rows| &rows.context)]);
        writer.column("context_kind", "String", [concatenate(&contexts, |rows| &rows.context_kind)]);
        writer.column("outcome", "String", [concatenate(&contexts, |rows| &rows.outcome)]);
        writer.column("first_world", "UInt32", [concatenate(&contexts, |rows| &rows.first_world)]);
        writer.column("scale", "UInt8", [concatenate(&contexts, |rows| &rows.scale)]);

        writer.column(
            "packed",
            "Array(UInt64)",
            join(contexts.iter_mut().map(|rows| take(&mut rows.packed))),
        );
        writer.column(
            "float64",
            "Array(Float64)",
            join(contexts.iter_mut().map(|rows| take(&mut rows.float64))),
        );
        Some(Block { table: origin.tables.outcomes.clone(), pieces: writer.finish() })
    }

    /// Contexts are much alike, so a buffer a quarter bigger than the last one's seldom has to grow.
    fn likely_words(&self) -> usize {
        self.contexts.values().next_back().map_or(0, |last| last.packed.elements.len() * 5 / 4)
    }
}

/// The pieces of one column of every context's arrays. The elements are nearly all of a block, so they are not copied.
fn join(contexts: impl Iterator<Item = Arrays>) -> impl Iterator<Item = Bytes> {
    let mut all_ends = Vec::new();
    let mut pieces = Vec::new();
    let mut earlier = 0;
    for Arrays { ends, elements } in contexts {
        all_ends.extend(ends.into_iter().map(|end| (earlier + end) as u64));
        earlier += elements.len();
        pieces.push(elements);
    }
    [all_ends].into_iter().chain(pieces).map(|words| Bytes::from_owner(Words(words)))
}

/// Joins one column of every context.
fn concatenate(contexts: &[Rows], column: impl Fn(&Rows) -> &[u8]) -> Vec<u8> {
    let parts: Vec<&[u8]> = contexts.iter().map(column).collect();
    parts.concat()
}
