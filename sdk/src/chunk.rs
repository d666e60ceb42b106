//! Plays a range of worlds, one context at a time, and hands the finished columns to the host.

use playout_contract::{Story, Task, TaskOptions, Width};

use crate::catalogue::{Blueprint, Origin};
use crate::event::Events;
use crate::output::Output;
use crate::recipe::Recipe;
use crate::sheet::{LANES, Lane, Sheet};
use crate::{Context, Event, Outcome, OutcomeKind, Random, Stream, Wanted, World};

/// How many worlds' events are emitted at once. More would push the model's own tables out of the cache.
const EVENT_BATCH_WORLDS: usize = 16;

/// Where finished columns go: the host's imports, or memory in a native run.
pub(crate) trait Sink {
    /// Takes a context's wanted outcome columns, one after another.
    fn outcomes(&mut self, context: u32, columns: &[u8]);
    /// Takes the event columns of the next few worlds. `counts` says how many events each world has.
    fn events(&mut self, context: u32, counts: &[u16], columns: &[u8]);
    /// Takes the story of a replay.
    fn story(&mut self, _: Story) {}
}

/// What has really happened in a context, from which each of its worlds goes on.
#[derive(Debug)]
pub struct Past<E> {
    cells: Lane,
    events: Vec<E>,
}

impl<E> Default for Past<E> {
    fn default() -> Self {
        Self { cells: Lane::default(), events: Vec::new() }
    }
}

/// A range of worlds, simulated context by context.
pub struct Chunk<'a, E> {
    blueprint: &'a Blueprint,
    task: &'a Task,
    options: &'a TaskOptions,
    sink: &'a mut dyn Sink,
    sheet: Sheet,
    /// The shape of `columns`, once a context has been filled.
    output: Option<Output<'a>>,
    columns: Vec<u8>,
    events: Events<E>,
    event_columns: Vec<u8>,
    /// In a replay, the context that has been played, and its events.
    pub(crate) replayed: Option<(Context, Vec<E>)>,
}

impl<'a, E: Event> Chunk<'a, E> {
    pub(crate) fn new(
        blueprint: &'a Blueprint,
        task: &'a Task,
        options: &'a TaskOptions,
        sink: &'a mut dyn Sink,
    ) -> Self {
        Self {
            blueprint,
            task,
            options,
            sink,
            sheet: Sheet::default(),
            output: None,
            columns: Vec::new(),
            events: Events::new(),
            event_columns: Vec::new(),
            replayed: None,
        }
    }

    /// How many worlds the chunk holds.
    pub fn worlds(&self) -> usize {
        self.task.worlds as usize
    }

    /// Whether the host wants this context. If not, play it only when another context depends on it.
    pub fn wants(&self, context: Context) -> bool {
        self.task.contexts.binary_search(&context.0).is_ok()
    }

    /// What the host wants of this context, which may be a few of its outcomes, or nothing.
    pub fn wanted(&self, context: Context) -> Wanted<'a> {
        Wanted::new(self.recipe(context), &self.wanted_places(context), self.event_worlds(context) > 0)
    }

    /// The stream that [`World::random`] reads in this context.
    pub fn stream(&self, context: Context) -> Stream {
        self.blueprint.contexts[context.0 as usize].stream
    }

    /// A stream in the world at `index`, from its start.
    #[inline]
    pub fn random(&self, stream: Stream, index: usize) -> Random {
        stream.at(self.task.seed, self.task.first_world + index as u32)
    }

    /// Calls `play` for each world in order, and emits the context if it is [wanted](Self::wants).
    #[inline]
    pub fn fill(&mut self, context: Context, play: impl FnMut(&mut World<E>)) -> Columns<'_> {
        self.fill_keeping(context, &self.all_places(context), play)
    }

    /// As [`fill`](Self::fill), but the columns that it returns are only the wanted ones and those of the outcomes
    /// at these [places](Outcome::place). That spares the sums that nothing reads.
    #[inline]
    pub fn fill_keeping(
        &mut self,
        context: Context,
        places: &[u32],
        play: impl FnMut(&mut World<E>),
    ) -> Columns<'_> {
        self.fill_after(&Past::default(), context, places, play)
    }

    /// Calls `score` once, to write what has really happened in a context. It must draw no random numbers.
    pub fn past(&mut self, context: Context, score: impl FnOnce(&mut World<E>)) -> Past<E> {
        let recipe = self.recipe(context);
        let mut events = Events::new();
        self.sheet.clear(recipe);
        score(&mut World {
            index: 0,
            number: 0,
            seed: 0,
            stream: self.stream(context),
            origin: self.origin(context),
            events: (self.event_worlds(context) > 0).then_some(&mut events),
            cells: &mut self.sheet.cells,
            floats: &mut self.sheet.floats,
        });
        Past { cells: self.sheet.first_lane(recipe), events: events.to_vec() }
    }

    /// As [`fill_keeping`](Self::fill_keeping), but each world starts with the values and events of `past`.
    #[inline]
    pub fn fill_after(
        &mut self,
        past: &Past<E>,
        context: Context,
        places: &[u32],
        mut play: impl FnMut(&mut World<E>),
    ) -> Columns<'_> {
        let stream = self.stream(context);
        let origin = self.origin(context);
        let recipe = self.recipe(context);
        let output = Output::new(recipe, &self.wanted_places(context), places);
        let worlds = self.worlds();
        let event_worlds = self.event_worlds(context).min(worlds);
        self.columns.resize(output.world_bytes * worlds, 0);
        let mut event_counts = Vec::with_capacity(EVENT_BATCH_WORLDS);

        // The sheet holds `LANES` worlds at a time.
        for first in (0..worlds).step_by(LANES) {
            let lanes = LANES.min(worlds - first);
            self.sheet.clear(recipe);
            self.sheet.start_from(&past.cells);
            for (lane, index) in (first..first + lanes).enumerate() {
                let events_before = self.events.len();
                if index < event_worlds {
                    past.events.iter().for_each(|&event| self.events.push(event));
                }
                play(&mut World {
                    index,
                    number: self.task.first_world + index as u32,
                    seed: self.task.seed,
                    stream,
                    origin,
                    cells: self.sheet.cells.get_mut(lane..).unwrap_or_default(),
                    floats: self.sheet.floats.get_mut(lane..).unwrap_or_default(),
                    events: (index < event_worlds).then_some(&mut self.events),
                });
                if index < event_worlds {
                    let count = u16::try_from(self.events.len() - events_before);
                    event_counts.push(count.expect("a context has at most 65,535 events in a world"));
                    if event_counts.len() == EVENT_BATCH_WORLDS || index + 1 == event_worlds {
                        self.emit_events(context, &event_counts);
                        event_counts.clear();
                    }
                }
            }
            self.sheet.flush(&output, &mut self.columns, worlds, first, lanes);
        }

        if self.wants(context) {
            self.sink.outcomes(context.0, &self.columns[..output.emitted_bytes * worlds]);
        }
        let output = self.output.insert(output);
        Columns { output, bytes: &self.columns, worlds, origin }
    }

    fn origin(&self, context: Context) -> Origin {
        self.blueprint.contexts[context.0 as usize].origin
    }

    fn recipe(&self, context: Context) -> &'a Recipe {
        &self.blueprint.recipes[self.blueprint.contexts[context.0 as usize].recipe as usize]
    }

    fn all_places(&self, context: Context) -> Vec<u32> {
        let vacancies = &self.blueprint.contexts[context.0 as usize].vacancies;
        let is_vacant = |subject| vacancies.binary_search(&subject).is_ok();
        let columns = self.recipe(context).columns.iter().zip(0..);
        columns.filter(|(column, _)| !column.subject.is_some_and(is_vacant)).map(|(_, place)| place).collect()
    }

    /// The places of the outcomes to emit.
    fn wanted_places(&self, context: Context) -> Vec<u32> {
        match self.options.outcomes.get(&context.0) {
            _ if !self.wants(context) => Vec::new(),
            Some(places) => places.clone(),
            None => self.all_places(context),
        }
    }

    /// How many worlds of a context, from the first, emit events.
    fn event_worlds(&self, context: Context) -> usize {
        let blueprint = &self.blueprint.contexts[context.0 as usize];
        let has_events = if self.options.replay { blueprint.has_events } else { blueprint.stores_events };
        if has_events && self.wants(context) { self.task.event_worlds as usize } else { 0 }
    }

    fn emit_events(&mut self, context: Context, counts: &[u16]) {
        if self.options.replay {
            self.replayed = Some((context, self.events.to_vec()));
        }
        self.events.drain(&mut self.event_columns);
        self.sink.events(context.0, counts, &self.event_columns);
    }
}

/// The finished columns of one context, sums included.
#[derive(Debug, Clone, Copy)]
pub struct Columns<'a> {
    output: &'a Output<'a>,
    bytes: &'a [u8],
    worlds: usize,
    origin: Origin,
}

impl Columns<'_> {
    /// Adds each world's value to that world's total: the quick way from games to a season.
    /// A decimal is added in units of its last digit, and a column that was not kept adds nothing.
    #[track_caller]
    pub fn add_to<K: OutcomeKind>(&self, outcome: Outcome<K>, totals: &mut [i32]) {
        self.origin.check(outcome.origin);
        let Some(column) = self.output.column_at(outcome.place) else { return };
        let bytes = &self.bytes[column.span(self.worlds, 0, self.worlds)];
        match column.width {
            Width::Int8 => {
                add_column(bytes, totals, |total, bytes| total + i32::from(i8::from_le_bytes(bytes)))
            }
            Width::Int16 => {
                add_column(bytes, totals, |total, bytes| total + i32::from(i16::from_le_bytes(bytes)))
            }
            Width::Int32 => {
                add_column(bytes, totals, |total, bytes| total.saturating_add(i32::from_le_bytes(bytes)))
            }
            Width::Float64 => panic!("the outcome belongs to another context"),
        }
    }
}

/// Adds a column of `N`-byte values to `totals`. `sum` decodes one value and adds it.
#[inline]
fn add_column<const N: usize>(bytes: &[u8], totals: &mut [i32], sum: impl Fn(i32, [u8; N]) -> i32) {
    let (values, _) = bytes.as_chunks();
    for (total, &value) in totals.iter_mut().zip(values) {
        *total = sum(*total, value);
    }
}
