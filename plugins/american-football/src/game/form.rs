//! How each offence plays on the day.

use playout_sdk::Random;

use super::habits::Habit;
use super::playbook::Edges;
use super::tables::ByCall;
use super::{EDGE_ONE, Matchup, Offense, clock};
use crate::tuning::Tuning;

/// A chance of 1 in the engine's fixed point.
pub(super) const CHANCE_ONE: f64 = 65_536.0;

/// An offence on the day, in the engine's fixed point.
#[derive(Debug, Clone, Copy)]
pub(super) struct Form {
    pub edges: Edges,
    pub caution: i32,
    pub pass_bias: i32,
    /// The time between plays, in 256ths of the league's.
    pub huddle: i32,
    /// An edge on field goals.
    pub kicking: i32,
}

/// What both offences share in one game.
#[derive(Clone, Copy)]
struct Conditions {
    edge: f64,
    /// A lean to the run, in the sds of an offence's own.
    tilt: f64,
}

impl Form {
    /// Draws both offences' forms for the first half.
    #[inline(always)]
    pub fn draw(matchup: &Matchup, tuning: &Tuning, random: &mut Random) -> [Self; 2] {
        let edge = tuning.conditions_sd * random.normal() - tuning.second_half_edge / 2.0;
        let conditions = Conditions { edge, tilt: tuning.shared_tilt * random.normal() };
        matchup.offenses.map(|offense| Self::new(offense, tuning, conditions, random))
    }

    #[inline(always)]
    fn new(offense: Offense, tuning: &Tuning, conditions: Conditions, random: &mut Random) -> Self {
        let habit = |habit| offense.habits.get(habit);
        let tilt = conditions.tilt + random.normal();
        let finishing = tuning.finishing_sd * random.normal();

        let edge = f64::from(offense.edge) + conditions.edge;
        let edge = ByCall {
            run: edge + habit(Habit::RunLean) + tuning.run_tilt_sd * tilt,
            dropback: edge - habit(Habit::RunLean) / 2.0 - tuning.pass_tilt_sd * tilt,
        };
        let finishing = ByCall {
            run: finishing + habit(Habit::RunFinishing),
            dropback: finishing + habit(Habit::PassFinishing),
        };
        let ByCall { run, dropback } = edge.map(fixed_edge);
        let finishing = finishing.map(fixed_edge);
        Self {
            edges: Edges::from_array([run, dropback, run + finishing.run, dropback + finishing.dropback]),
            caution: fixed_edge(habit(Habit::Caution)),
            pass_bias: ((habit(Habit::PassBias) - tuning.call_tilt_sd * tilt) * CHANCE_ONE) as i32,
            huddle: (256.5 - 256.0 * habit(Habit::Pace) / clock::SHARE_BETWEEN_PLAYS) as i32,
            kicking: fixed_edge(habit(Habit::Kicking)),
        }
    }

    pub fn start_second_half(&mut self, tuning: &Tuning) {
        self.edges += Edges::splat(fixed_edge(tuning.second_half_edge));
    }
}

fn fixed_edge(edge: f64) -> i32 {
    (edge * f64::from(EDGE_ONE)) as i32
}
