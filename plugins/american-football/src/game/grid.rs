//! A table of anything by situation, read with one load for each axis.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::State;
use super::tables::ByCall;

// The axes, as bits of a grid's `AXES`.
pub const DOWN: u8 = 1;
pub const DISTANCE: u8 = 2;
pub const YARDLINE: u8 = 4;
pub const LEAD: u8 = 8;
pub const CLOCK: u8 = 16;

/// In the order of a merged grid's cells. Most of a game is in a few of the clock's buckets, so those lie together.
const NAMES: [(u8, &str); 5] =
    [(CLOCK, "clock"), (LEAD, "lead"), (DOWN, "down"), (DISTANCE, "distance"), (YARDLINE, "yardline")];

/// Clock buckets start on a multiple of this, plus one.
const CLOCK_STEP: i32 = 5;

/// A grid as the fitting tool writes it: `cells` is row-major over the buckets of the axes.
#[derive(Debug, Deserialize)]
pub struct Fitted<T> {
    axes: Vec<Axis>,
    cells: Vec<T>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Axis {
    name: String,
    /// The least value of each bucket.
    from: Vec<i32>,
}

/// A state as an index on each axis.
#[derive(Debug, Clone, Copy, Default)]
pub struct Situation {
    pub down: i32,
    pub distance: i32,
    pub yardline: i32,
    lead: i32,
    clock: i32,
}

impl Situation {
    #[inline(always)]
    pub fn of(state: &State) -> Self {
        let State { down, distance, yardline, clock, .. } = *state;
        Self { down, distance, yardline, lead: state.lead().clamp(-128, 127), clock: clock_index(clock) }
    }

    /// The same score and clock, at another's down, distance and yard line.
    pub fn at_spot_of(self, other: Self) -> Self {
        Self { lead: self.lead, clock: self.clock, ..other }
    }

    /// The same, but for the value on one axis.
    fn with(self, axis: u8, value: i32) -> Self {
        match axis {
            DOWN => Self { down: value, ..self },
            DISTANCE => Self { distance: value, ..self },
            YARDLINE => Self { yardline: value, ..self },
            LEAD => Self { lead: value, ..self },
            _ => Self { clock: clock_index(value), ..self },
        }
    }
}

/// The steps that cover these seconds. Dividing without a sign is quicker.
#[inline(always)]
fn clock_index(seconds: i32) -> i32 {
    ((seconds + CLOCK_STEP - 1) as u32 / CLOCK_STEP as u32) as i32
}

/// A table by situation. `AXES` are the axes that it may have: a look-up pays for no others.
///
/// Each array gives, for an index on its axis, that axis's part of the offset into `cells`.
#[derive(Debug)]
pub struct Grid<T, const AXES: u8> {
    down: [u16; 8],
    distance: [u16; 128],
    yardline: [u16; 128],
    lead: [u16; 256],
    clock: [u16; 1024],
    cells: Vec<T>,
    axes: Vec<Axis>,
}

impl<T, const AXES: u8> Grid<T, AXES> {
    pub fn new<F>(fitted: Fitted<F>, cell: impl FnMut(F) -> T) -> Self {
        let cells = fitted.cells.into_iter().map(cell).collect();
        let axes = fitted.axes.clone();
        let mut grid = Self {
            down: [0; _],
            distance: [0; _],
            yardline: [0; _],
            lead: [0; _],
            clock: [0; _],
            cells,
            axes,
        };
        let mut stride = grid.cells.len();
        for Axis { name, from } in &fitted.axes {
            stride /= from.len();
            let (axis, offsets, value): (u8, &mut [u16], fn(i32) -> i32) = match name.as_str() {
                "down" => (DOWN, &mut grid.down, |index| index),
                "distance" => (DISTANCE, &mut grid.distance, |index| index),
                "yardline" => (YARDLINE, &mut grid.yardline, |index| index),
                "lead" => (LEAD, &mut grid.lead, |index| (index as i8).into()),
                "clock" => (CLOCK, &mut grid.clock, |index| index * CLOCK_STEP),
                other => panic!("a grid has the unknown axis `{other}`"),
            };
            assert!(AXES & axis != 0, "a grid has the axis `{name}`, which the engine does not read");
            assert!(
                axis != CLOCK || from.iter().all(|start| start % CLOCK_STEP == 1),
                "a clock bucket is too fine"
            );
            for (offset, index) in offsets.iter_mut().zip(0..) {
                let bucket = from.partition_point(|&start| start <= value(index)).saturating_sub(1);
                *offset = (bucket * stride).try_into().expect("a grid has at most 65,536 cells");
            }
        }
        grid
    }

    /// A grid that is as fine as all of `others` on its own axes. `cell` is given one situation of each cell.
    pub fn merging(others: &[&[Axis]], cell: impl FnMut(Situation) -> T) -> Self {
        let mut merged = Fitted { axes: Vec::new(), cells: vec![Situation::default()] };
        for (axis, name) in NAMES.into_iter().filter(|(axis, _)| AXES & axis != 0) {
            let alike = others.iter().copied().flatten().filter(|other| other.name == name);
            let starts: BTreeSet<i32> = alike.flat_map(|other| other.from.iter().copied()).collect();
            let split = |at: Situation| starts.iter().map(move |&start| at.with(axis, start));
            merged.cells = merged.cells.into_iter().flat_map(split).collect();
            merged.axes.push(Axis { name: name.into(), from: starts.into_iter().collect() });
        }
        Self::new(merged, cell)
    }

    /// The same grid, in an order that takes less of the cache.
    pub fn by_clock(&self) -> Self
    where
        T: Copy,
    {
        Self::merging(&[self.axes()], |at| *self.at(at))
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    #[inline(always)]
    pub fn at(&self, at: Situation) -> &T {
        &self.cells[Self::offset(LEAD, &self.lead, at.lead)
            + Self::offset(CLOCK, &self.clock, at.clock)
            + Self::offset(DOWN, &self.down, at.down)
            + Self::offset(DISTANCE, &self.distance, at.distance)
            + Self::offset(YARDLINE, &self.yardline, at.yardline)]
    }

    #[inline(always)]
    fn offset<const N: usize>(axis: u8, offsets: &[u16; N], index: i32) -> usize {
        if AXES & axis == 0 { 0 } else { offsets[index as usize % N].into() }
    }
}

impl<T> Fitted<T> {
    /// Joins a grid for runs to one for drop-backs, so that one look-up reads both.
    pub fn paired(self, dropback: Self) -> Fitted<ByCall<T>> {
        assert!(self.axes == dropback.axes, "paired grids have the same buckets");
        let pairs = self.cells.into_iter().zip(dropback.cells);
        let cells = pairs.map(|(run, dropback)| ByCall { run, dropback }).collect();
        Fitted { axes: self.axes, cells }
    }
}
