//! The tables of an ordinary down, merged so that it makes one look-up, and a drive one more.

use playout_sdk::Chance;
use wide::i32x4;

use super::gains::Gains;
use super::grid::{Grid, Situation};
use super::tables::{ByCall, ByField, ByScore, HUDDLES, PassGrid};

/// The most cells that the table of play calls may have for one score and clock.
const CALLS: usize = 128;

/// An edge for a run and for a drop-back, and then for each within scoring range.
pub type Edges = i32x4;

/// What follows from the down, the distance and the yard line.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    pub gains: ByCall<&'static Gains>,
    /// The chance of a penalty that cancels the snap.
    pub flag: Chance,
    /// Its place among a phase's calls.
    call: u8,
}

/// What follows from the score and the clock.
#[derive(Debug)]
pub struct Phase {
    /// What is added to an offence's own.
    pub edges: Edges,
    /// Equally likely seconds between plays, on a running clock.
    pub huddles: [u8; HUDDLES],
    calls: [Chance; CALLS],
}

impl Phase {
    /// The chance of calling a drop-back.
    #[inline(always)]
    pub fn pass(&self, spot: &Spot) -> Chance {
        self.calls[usize::from(spot.call) % CALLS]
    }
}

/// The tables as they are fitted, each with buckets of its own.
pub struct Sources<'a> {
    pub pass: &'a PassGrid,
    pub gains: &'a ByField<ByCall<&'static Gains>>,
    pub flag: &'a ByField<Chance>,
    pub edge: &'a ByScore<ByCall<i32>>,
    pub runoff: &'a ByScore<[u8; HUDDLES]>,
}

#[derive(Debug)]
pub struct Playbook {
    pub spots: ByField<Spot>,
    pub phases: ByScore<Phase>,
}

impl Playbook {
    pub fn new(Sources { pass, gains, flag, edge, runoff }: Sources) -> Self {
        // One situation for each of a phase's calls.
        let mut call_spots: Vec<Situation> = Vec::new();
        let calls: ByField<u8> = Grid::merging(&[pass.axes()], |at| {
            call_spots.push(at);
            (call_spots.len() - 1) as u8
        });
        assert!(call_spots.len() <= CALLS, "the table of play calls is too fine");

        let spot = |at: Situation| Spot { gains: *gains.at(at), flag: *flag.at(at), call: *calls.at(at) };
        let phase = |at: Situation| {
            let ByCall { run, dropback } = *edge.at(at);
            let mut calls = [Chance::default(); CALLS];
            for (call, &spot) in calls.iter_mut().zip(&call_spots) {
                *call = *pass.at(at.at_spot_of(spot));
            }
            Phase { edges: Edges::from_array([run, dropback, run, dropback]), huddles: *runoff.at(at), calls }
        };
        Self {
            spots: Grid::merging(&[gains.axes(), flag.axes(), calls.axes()], spot),
            phases: Grid::merging(&[pass.axes(), edge.axes(), runoff.axes()], phase),
        }
    }
}
