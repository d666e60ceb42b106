//! Holds a plugin to its task: every context once, whole, and in range.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use playout_contract::{EventColumn, EventType, Story, Width};
use serde_json::{Map, Value};

use crate::catalogue::{Catalogue, Context, Outcome};
use crate::column::Column;
use crate::formula::Formula;
use crate::manifest::Manifest;
use crate::narrow::{Emitted, Narrowed};
use crate::selection::Selection;
use crate::summary::Summary;
use crate::{Breach, require};

const MAX_STORY_BYTES: usize = 2 << 20;

/// What the host asks of one call of a plugin's `simulate`.
#[derive(Debug, Clone)]
pub struct Call {
    pub seed: u64,
    pub worlds: Range<u32>,
    /// How many of the worlds, from the first, also emit events.
    pub event_worlds: u32,
    pub selection: Arc<Selection>,
    /// Whether it is one world of one context, for a person to read.
    pub is_replay: bool,
}

impl Call {
    /// A call without events.
    pub fn new(seed: u64, worlds: Range<u32>, selection: Arc<Selection>) -> Self {
        Self { seed, worlds, event_worlds: 0, selection, is_replay: false }
    }

    /// A call for the events of one context in one world, and none of its outcomes.
    pub fn replay(seed: u64, world: u32, context: Context) -> Self {
        let mut selection = Selection::default();
        selection.add_context(context);
        Self { seed, worlds: world..world + 1, event_worlds: 1, selection: selection.into(), is_replay: true }
    }

    /// How many worlds of a context emit events.
    fn event_worlds_of(&self, context: Context) -> u32 {
        let declared = context.declared;
        let has_events = if self.is_replay { declared.has_events } else { declared.stores_events() };
        if has_events { self.event_worlds } else { 0 }
    }
}

/// Which of a context's columns a plugin emits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Emits {
    /// The first ABI cannot be told of a selection.
    Everything,
    Selection,
}

/// What a call has emitted so far.
#[derive(Debug)]
pub struct Emission {
    call: Call,
    emits: Emits,
    /// By the place of each of the call's contexts.
    progress: BTreeMap<u32, Progress>,
    pub story: Option<Story>,
}

/// How much of one context a task has emitted.
#[derive(Debug, Clone, Copy, Default)]
struct Progress {
    has_outcomes: bool,
    /// The number of worlds whose events have come.
    event_worlds: u32,
}

/// One context's selected outcomes, of the right size. Values are checked as they are narrowed.
#[derive(Debug)]
pub struct OutcomeBatch<'a> {
    pub context: Context<'a>,
    pub first_world: u32,
    pub worlds: u32,
    selection: Arc<Selection>,
    /// By place. A column that was not emitted is empty.
    columns: Vec<&'a [u8]>,
}

/// Checked events of one context in consecutive worlds.
#[derive(Debug)]
pub struct EventBatch<'a> {
    pub context: Context<'a>,
    pub first_world: u32,
    /// The number of events in each world.
    pub counts: &'a [u16],
    /// How many more worlds of this context the call has events for.
    pub worlds_to_come: u32,
    pub rows: usize,
    /// The values of each event column of the manifest.
    pub columns: Vec<&'a [u8]>,
}

impl Emission {
    pub fn new(call: Call, emits: Emits) -> Self {
        let progress = call.selection.contexts().map(|place| (place, Progress::default())).collect();
        Self { call, emits, progress, story: None }
    }

    /// Accepts a context's outcomes, and splits them into columns.
    pub fn outcomes<'a>(
        &mut self,
        catalogue: &'a Catalogue,
        context: u32,
        mut bytes: &'a [u8],
    ) -> Result<OutcomeBatch<'a>, Breach> {
        let first_world = self.call.worlds.start;
        let worlds = self.call.worlds.len() as u32;
        let progress = self.progress_of(context)?;
        let context = catalogue.context_at(context);
        require!(!progress.has_outcomes, "the outcomes of `{}` were emitted twice", context.id());
        progress.has_outcomes = true;

        let selection = self.call.selection.clone();
        let emitted = match self.emits {
            Emits::Everything => context.stored().collect(),
            Emits::Selection => selection.emitted(context),
        };
        let size = |outcome: &Outcome| outcome.kind().width().bytes() * worlds as usize;
        let expected: usize = emitted.iter().map(size).sum();
        require!(
            bytes.len() == expected,
            "`{}` needs {expected} bytes of outcomes for {worlds} worlds, and {} were emitted",
            context.id(),
            bytes.len()
        );

        let mut columns = vec![&[][..]; context.stored_places()];
        for outcome in &emitted {
            (columns[outcome.place as usize], bytes) = bytes.split_at(size(outcome));
        }
        Ok(OutcomeBatch { context, first_world, worlds, selection, columns })
    }

    /// Accepts a context's events for its next worlds, splits them into columns, and checks their values.
    pub fn events<'a>(
        &mut self,
        manifest: &Manifest,
        catalogue: &'a Catalogue,
        context: u32,
        counts: &'a [u16],
        mut bytes: &'a [u8],
    ) -> Result<EventBatch<'a>, Breach> {
        let first_world = self.call.worlds.start;
        self.progress_of(context)?;
        let context = catalogue.context_at(context);
        let wanted = self.call.event_worlds_of(context);
        let progress = self.progress_of(context.place)?;
        require!(
            counts.len() <= (wanted - progress.event_worlds) as usize,
            "`{}` emitted events for more than the {wanted} worlds asked for",
            context.id()
        );
        // Each emission earns the plugin more time, so each must make progress.
        require!(!counts.is_empty(), "`{}` emitted events for no world", context.id());
        let first_world = first_world + progress.event_worlds;
        progress.event_worlds += counts.len() as u32;
        let worlds_to_come = wanted - progress.event_worlds;

        let rows: usize = counts.iter().map(|&count| usize::from(count)).sum();
        let size = |column: &EventColumn| column.value_type.bytes() * rows;
        let expected: usize = manifest.events.iter().map(size).sum();
        require!(
            bytes.len() == expected,
            "`{}` needs {expected} bytes for {rows} events, and {} were emitted",
            context.id(),
            bytes.len()
        );

        let columns: Vec<_> =
            manifest.events.iter().filter_map(|column| bytes.split_off(..size(column))).collect();
        for (column, values) in manifest.events.iter().zip(&columns) {
            require!(
                in_range(column.value_type, values, catalogue.event_labels(&column.name).len()),
                "an event of `{}` has a `{}` that its type or labels do not allow",
                context.id(),
                column.name
            );
        }
        Ok(EventBatch { context, first_world, counts, worlds_to_come, rows, columns })
    }

    /// Accepts the story of a replay.
    pub fn tell(&mut self, json: &str) -> Result<(), Breach> {
        require!(
            self.call.is_replay && self.story.is_none(),
            "a story is emitted only in a replay, and once"
        );
        require!(json.len() <= MAX_STORY_BYTES, "a story has at most {} MiB", MAX_STORY_BYTES >> 20);
        let story = serde_json::from_str(json)
            .map_err(|error| Breach(format!("the story cannot be read: {error}")))?;
        self.story = Some(story);
        Ok(())
    }

    /// Checks that nothing is missing.
    pub fn finish(&self, catalogue: &Catalogue) -> Result<(), Breach> {
        for (&place, progress) in &self.progress {
            let Progress { has_outcomes, event_worlds } = *progress;
            let context = catalogue.context_at(place);
            require!(has_outcomes, "the outcomes of `{}` were never emitted", context.id());
            require!(
                event_worlds == self.call.event_worlds_of(context),
                "`{}` emitted events for {event_worlds} of {} worlds",
                context.id(),
                self.call.event_worlds
            );
        }
        Ok(())
    }

    fn progress_of(&mut self, place: u32) -> Result<&mut Progress, Breach> {
        let unasked = || Breach(format!("context {place} was emitted, and the task did not ask for it"));
        self.progress.get_mut(&place).ok_or_else(unasked)
    }
}

impl<'a> OutcomeBatch<'a> {
    /// The selected outcomes, stored and derived, in the catalogue's order. No other may be read.
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome<'a>> {
        self.context.outcomes().filter(|outcome| self.selection.contains(outcome.reference()))
    }

    /// The selected outcomes with their ids, sorted by id, which is the order that they are stored in.
    pub fn outcomes_by_id(&self) -> impl Iterator<Item = (&'a str, Outcome<'a>)> {
        self.context.outcomes_by_id().filter(|(_, outcome)| self.selection.contains(outcome.reference()))
    }

    /// How many of the selected outcomes are not derived.
    pub fn stored_count(&self) -> usize {
        self.selection.emitted(self.context).len()
    }

    /// Checks a stored outcome's values, and returns them as stored, in `out`.
    pub fn narrow<'o>(&self, outcome: Outcome, out: &'o mut Narrowed) -> Result<(Width, &'o [u8]), Breach> {
        let nowhere = outcome.is_marked_unknown().then(|| vec![0; self.worlds as usize]);
        let flags = outcome.present_if().map(|flag| self.columns[flag.place as usize]);
        let column = Emitted {
            bytes: self.columns[outcome.place as usize],
            width: outcome.kind().width(),
            range: outcome.range(),
            present: nowhere.as_deref().or(flags),
        };
        out.fill(column).map_err(|stray| {
            let world = self.first_world as usize + stray.index;
            outcome.out_of_range(stray.value, world)
        })
    }

    /// The summary of a selected outcome's checked values.
    pub fn summary(&self, outcome: Outcome) -> Result<Summary, Breach> {
        let column = self.column(outcome)?;
        let (width, bytes) = column.stored();
        Ok(Summary::of(width, bytes))
    }

    /// A selected outcome's checked values, stored or derived.
    pub fn column(&self, outcome: Outcome) -> Result<Column, Breach> {
        let Some(formula) = Formula::of(outcome).transpose()? else {
            let mut buffers = Narrowed::default();
            let chunk = self.narrow(outcome, &mut buffers)?;
            return Ok(Column::from_chunks(outcome.kind().scale(), &[chunk]));
        };

        let mut inputs = Vec::with_capacity(formula.inputs.len());
        for input in &formula.inputs {
            inputs.push(self.column(self.context.outcome_at(input.place))?);
        }
        let inputs: Vec<&Column> = inputs.iter().collect();
        formula.column(outcome, &inputs, self.first_world, self.worlds as usize)
    }
}

impl EventBatch<'_> {
    /// Each event as an object, as the API gives it.
    pub fn objects(&self, manifest: &Manifest, catalogue: &Catalogue) -> Vec<Map<String, Value>> {
        let mut objects = Vec::with_capacity(self.rows);
        for (&count, world) in self.counts.iter().zip(self.first_world..) {
            for play in 1..=count {
                let row = objects.len();
                let mut object = Map::new();
                object.insert("context".into(), self.context.id().into());
                object.insert("world".into(), world.into());
                object.insert("play".into(), play.into());
                for (column, bytes) in manifest.events.iter().zip(&self.columns) {
                    object.insert(column.name.clone(), event_value(column, bytes, row, catalogue));
                }
                objects.push(object);
            }
        }
        objects
    }
}

/// One row of a checked event column, as JSON.
fn event_value(column: &EventColumn, bytes: &[u8], row: usize, catalogue: &Catalogue) -> Value {
    match column.value_type {
        EventType::Flag | EventType::Int8 => (bytes[row] as i8).into(),
        EventType::Int16 => i16::from_le_bytes(bytes.as_chunks().0[row]).into(),
        EventType::Int32 => i32::from_le_bytes(bytes.as_chunks().0[row]).into(),
        EventType::Float64 => f64::from_le_bytes(bytes.as_chunks().0[row]).into(),
        // Labels are numbered from 1, and 0 is null.
        EventType::Label => match usize::from(u16::from_le_bytes(bytes.as_chunks().0[row])) {
            0 => Value::Null,
            number => catalogue.event_labels(&column.name)[number - 1].as_str().into(),
        },
    }
}

/// Whether every value of an event column is one that its type, or its number of labels, allows.
fn in_range(value_type: EventType, bytes: &[u8], label_count: usize) -> bool {
    // Flags and labels are folded with no early exit, so that the loops vectorise.
    match value_type {
        EventType::Int8 | EventType::Int16 | EventType::Int32 => true,
        EventType::Flag => bytes.iter().fold(0, |all, byte| all | byte) <= 1,
        EventType::Float64 => bytes.as_chunks().0.iter().all(|&value| f64::from_le_bytes(value).is_finite()),
        EventType::Label => {
            let numbers = bytes.as_chunks().0.iter().map(|&value| u16::from_le_bytes(value));
            let greatest = numbers.fold(0, u16::max);
            usize::from(greatest) <= label_count
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::tests::{example, manifest};

    /// Two worlds of `THREW`, `PIPS` (absent in the second) and `WINNER`.
    const GOOD: [u8; 10] = [1, 0, 7, 0, 0, 0, 1, 0, 0, 0];

    struct Plugin {
        emission: Emission,
        manifest: Manifest,
        catalogue: Catalogue,
    }

    fn check(expected: &str, emit: impl Fn(&mut Plugin) -> Result<(), Breach>) {
        let catalogue = Catalogue::parse(&example().to_string(), &manifest()).unwrap();
        let call = Call { event_worlds: 1, ..Call::new(0, 10..12, Selection::whole([0]).into()) };
        let mut plugin =
            Plugin { emission: Emission::new(call, Emits::Selection), manifest: manifest(), catalogue };
        let result = emit(&mut plugin).and_then(|()| plugin.emission.finish(&plugin.catalogue));
        let message = result.map_or_else(|breach| breach.0, |()| "fine".into());
        assert!(message.contains(expected), "{message}");
    }

    fn outcomes(plugin: &mut Plugin, context: u32, bytes: &[u8]) -> Result<(), Breach> {
        let batch = plugin.emission.outcomes(&plugin.catalogue, context, bytes)?;
        batch.context.outcomes().try_for_each(|outcome| batch.column(outcome).map(drop))
    }

    fn events(plugin: &mut Plugin, counts: &[u16], bytes: &[u8]) -> Result<(), Breach> {
        plugin.emission.events(&plugin.manifest, &plugin.catalogue, 0, counts, bytes).map(drop)
    }

    #[test]
    fn a_selected_column_is_found_among_all_or_alone() {
        let catalogue = Catalogue::parse(&example().to_string(), &manifest()).unwrap();
        let winner = catalogue.context_at(0).outcome_at(2);
        let call = Call::new(0, 10..12, Selection::of([winner]).unwrap().into());
        let read = |emits, bytes: &[u8]| {
            let batch = Emission::new(call.clone(), emits).outcomes(&catalogue, 0, bytes)?;
            assert_eq!(batch.outcomes().count(), 1);
            Ok::<Vec<_>, Breach>(batch.column(winner)?.iter().flatten().collect())
        };
        assert_eq!(read(Emits::Everything, &GOOD), Ok(vec![1.0, 0.0]));
        assert_eq!(read(Emits::Selection, &GOOD[6..]), Ok(vec![1.0, 0.0]));
        assert!(read(Emits::Selection, &GOOD).unwrap_err().0.contains("needs 4 bytes"));
    }

    #[test]
    fn only_a_whole_task_passes() {
        check("fine", |e| outcomes(e, 0, &GOOD).and(events(e, &[1], &[1, 0, 1])));
        check("never emitted", |_| Ok(()));
        check("twice", |e| outcomes(e, 0, &GOOD).and(outcomes(e, 0, &GOOD)));
        check("did not ask", |e| outcomes(e, 1, &GOOD));
        check("needs 10 bytes", |e| outcomes(e, 0, &GOOD[1..]));
        check("`WINNER` in `g1` is 2 in world 11", |e| outcomes(e, 0, &[1, 0, 7, 0, 0, 0, 1, 0, 2, 0]));
        check("`HALF` in `g1` is 50 in world 10", |e| outcomes(e, 0, &[1, 0, 100, 0, 0, 0, 1, 0, 0, 0]));
        check("events for 0 of 1 worlds", |e| outcomes(e, 0, &GOOD));
        check("more than the 1 worlds", |e| events(e, &[0, 0], &[]));
        check("for no world", |e| events(e, &[], &[]));
        check("needs 3 bytes", |e| events(e, &[1], &[1, 0]));
        check("`thrower`", |e| events(e, &[1], &[2, 0, 1]));
        check("`double`", |e| events(e, &[1], &[1, 0, 2]));
    }
}
