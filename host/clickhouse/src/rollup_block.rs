//! Rolls events up as they are emitted, while they are in the cache. A `GROUP BY` in ClickHouse costs half as
//! much as the insert.

use playout_contract::EventType;
use playout_core::catalogue::Catalogue;
use playout_core::emission::EventBatch;
use playout_core::manifest::Manifest;

use crate::block::BLOCK_BYTES;
use crate::event_schema::stored_type;
use crate::groups::{Groups, Keys};
use crate::native::Writer;
use crate::{Block, Origin};

/// What a group takes in the map, besides its measures.
const GROUP_BYTES: usize = 80;

/// A partial of one of a plugin's rollups.
#[derive(Debug)]
pub struct RollupBlock {
    /// The rollup's index in the manifest.
    rollup_index: usize,
    by: Vec<Source>,
    measures: Vec<Source>,
    groups: Groups,
    /// By group.
    event_counts: Vec<u64>,
    /// By measure, and then by group.
    figures: Vec<Vec<Figures>>,
}

/// A column that a rollup reads.
#[derive(Debug, Clone, Copy)]
struct Source {
    /// Its index among the manifest's event columns, or `None` for `context`.
    index: Option<usize>,
    value_type: EventType,
}

impl Source {
    fn named(name: &str, manifest: &Manifest) -> Self {
        Self {
            index: manifest.events.iter().position(|column| column.name == name),
            value_type: manifest.event_type(name).expect("the manifest was checked"),
        }
    }
}

/// One measure's figures in one group.
#[derive(Debug, Clone, Copy)]
struct Figures {
    sum: i64,
    least: i32,
    greatest: i32,
}

impl Figures {
    const EMPTY: Self = Self { sum: 0, least: i32::MAX, greatest: i32::MIN };
}

impl RollupBlock {
    /// Makes an empty block for each of the manifest's rollups.
    pub fn all(manifest: &Manifest) -> Vec<Self> {
        let sources = |names: &[String]| names.iter().map(|name| Source::named(name, manifest)).collect();
        let mut blocks = Vec::new();
        for (rollup_index, rollup) in manifest.rollups.iter().enumerate() {
            blocks.push(Self {
                rollup_index,
                by: sources(&rollup.by),
                measures: sources(&rollup.measures),
                groups: Groups::default(),
                event_counts: Vec::new(),
                figures: Vec::new(),
            });
        }
        blocks
    }

    /// Adds a batch's events. Each step is a pass over one column, which keeps its loop free of type tests.
    pub fn push(&mut self, batch: &EventBatch) {
        let event_groups = self.groups.find(batch.rows, &self.keys(batch));

        let group_count = self.groups.keys.len();
        self.event_counts.resize(group_count, 0);
        for &group in &event_groups {
            self.event_counts[group as usize] += 1;
        }
        self.figures.resize_with(self.measures.len(), Vec::new);
        for (figures, source) in self.figures.iter_mut().zip(&self.measures) {
            figures.resize(group_count, Figures::EMPTY);
            let bytes = batch.columns[source.index.expect("`context` is no measure")];
            match source.value_type.bytes() {
                _ if source.value_type == EventType::Flag => count_set(figures, &event_groups, bytes),
                1 => measure(figures, &event_groups, bytes, |value| i8::from_le_bytes(value).into()),
                2 => measure(figures, &event_groups, bytes, |value| i16::from_le_bytes(value).into()),
                _ => measure(figures, &event_groups, bytes, i32::from_le_bytes),
            }
        }
    }

    pub fn is_full(&self) -> bool {
        let bytes_per_group = GROUP_BYTES + self.measures.len() * size_of::<Figures>();
        self.groups.keys.len() * bytes_per_group >= BLOCK_BYTES / 2
    }

    /// Empties it into a block, unless it is empty.
    pub fn take(&mut self, origin: &Origin, catalogue: &Catalogue) -> Option<Block> {
        let keys = std::mem::take(&mut self.groups).keys;
        let event_counts = std::mem::take(&mut self.event_counts);
        let mut figures = std::mem::take(&mut self.figures);
        if keys.is_empty() {
            return None;
        }
        let table = origin.tables.rollups.get(self.rollup_index)?;

        let mut writer = origin.writer(keys.len());
        self.write_keys(&mut writer, &table.declared.by, &keys, catalogue);
        writer.numbers("_events", "UInt64", event_counts.iter().map(|count| count.to_le_bytes()));
        for (index, name) in table.declared.measures.iter().enumerate() {
            let value_type = self.measures[index].value_type;
            if value_type == EventType::Flag {
                fill_in_extremes(&mut figures[index], &event_counts);
            }
            write_measure(&mut writer, name, value_type, &figures[index]);
        }
        Some(Block { table: table.name.clone(), pieces: writer.finish() })
    }

    /// A manifest's check makes sure that the columns fit in a key.
    fn keys<'a>(&self, batch: &EventBatch<'a>) -> Keys<'a> {
        let mut keys = Keys::default();
        for source in &self.by {
            match source.index {
                Some(index) => keys.push(source.value_type.bytes(), batch.columns[index]),
                // The context is written as a label, and labels count from 1.
                None => keys.push_shared(batch.context.place as u16 + 1),
            }
        }
        keys
    }

    /// Unpacks the groups' keys into the `by` columns, which have these names.
    fn write_keys(&self, writer: &mut Writer, names: &[String], keys: &[u128], catalogue: &Catalogue) {
        let mut offset = 0;
        for (name, source) in names.iter().zip(&self.by) {
            let size = source.value_type.bytes();
            let unpack = |key: &u128| key.to_le_bytes().into_iter().skip(offset).take(size);
            let values: Vec<u8> = keys.iter().flat_map(unpack).collect();

            if source.index.is_none() {
                let context_ids: Vec<_> = catalogue.contexts().map(|context| context.id()).collect();
                writer.labels(name, &context_ids, [values]);
            } else if source.value_type == EventType::Label {
                writer.labels(name, catalogue.event_labels(name), [values]);
            } else {
                writer.column(name, stored_type(source.value_type), [values]);
            }
            offset += size;
        }
    }
}

/// Writes the columns of one measure's sum, least and greatest.
fn write_measure(writer: &mut Writer, name: &str, value_type: EventType, figures: &[Figures]) {
    writer.numbers(&format!("_sum_{name}"), "Int64", figures.iter().map(|group| group.sum.to_le_bytes()));

    // The least and the greatest are values of the column, so their low bytes hold all of them.
    let narrow = |value: i32| value.to_le_bytes().into_iter().take(value_type.bytes());
    let least: Vec<u8> = figures.iter().flat_map(|group| narrow(group.least)).collect();
    let greatest: Vec<u8> = figures.iter().flat_map(|group| narrow(group.greatest)).collect();
    writer.column(&format!("_min_{name}"), stored_type(value_type), [least]);
    writer.column(&format!("_max_{name}"), stored_type(value_type), [greatest]);
}

/// Adds each event's value in one column to the figures of its group.
fn measure<const N: usize>(
    figures: &mut [Figures],
    event_groups: &[u32],
    bytes: &[u8],
    read: impl Fn([u8; N]) -> i32,
) {
    let (values, _) = bytes.as_chunks();
    for (&group, &value) in event_groups.iter().zip(values) {
        let group = &mut figures[group as usize];
        let value = read(value);
        *group = Figures {
            sum: group.sum + i64::from(value),
            least: group.least.min(value),
            greatest: group.greatest.max(value),
        };
    }
}

/// Adds a flag to the sums alone, from which [`fill_in_extremes`] tells the other figures.
fn count_set(figures: &mut [Figures], event_groups: &[u32], flags: &[u8]) {
    for (&group, &flag) in event_groups.iter().zip(flags) {
        figures[group as usize].sum += i64::from(flag);
    }
}

fn fill_in_extremes(flag_figures: &mut [Figures], event_counts: &[u64]) {
    for (group, &events) in flag_figures.iter_mut().zip(event_counts) {
        group.least = (group.sum as u64 == events).into();
        group.greatest = (group.sum > 0).into();
    }
}
