//! The absences that nobody knows of yet, and the drift of each player's role.
//!
//! A player's whole season comes from a stream of his own, so a game played alone finds him as a full run would.

use playout_sdk::{Chance, Random, Stream};
use serde::{Deserialize, Serialize};

use super::Position;
use super::fitted::FITTED;
use super::roster::Player;
use crate::params::LAST_WEEK;

/// An absence of this many games, or more, goes on at one rate.
const LONGEST: usize = 16;

/// By position and then by the games that he has just missed, a player's chance of missing the next.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hazards([[Chance; LONGEST + 1]; Position::ALL.len()]);

/// Where one player's season starts from.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Frailty {
    pub stream: Stream,
    position: Position,
    /// The first week that he may be drawn to miss. It is past the last if he never is.
    from_week: u8,
    /// The games that he has missed just before it.
    missed: u8,
}

/// One player's season in one world.
#[derive(Debug, Clone, Copy)]
pub struct Course {
    /// One bit for each week that he misses.
    pub absences: u32,
    /// Uniform bits that say how his role moves.
    pub drift: u16,
}

impl Course {
    #[inline(always)]
    pub fn misses(self, week: u8) -> bool {
        self.absences >> week & 1 == 1
    }
}

impl Hazards {
    /// `scale` multiplies the chance of starting an absence.
    pub fn fitted(scale: f64) -> Self {
        Self(Position::ALL.map(|position| {
            let Some(absences) = FITTED.availability.absences.get(&position) else {
                return Default::default();
            };
            let lasts_past = |games: usize| games.checked_sub(1).map_or(1.0, |at| absences.longer_than[at]);
            std::array::from_fn(|missed| match missed {
                0 => Chance::new(scale * absences.hazard),
                _ => Chance::new(lasts_past(missed) / lasts_past(missed - 1).max(f64::MIN_POSITIVE)),
            })
        }))
    }

    pub fn course(&self, frailty: Frailty, mut random: Random) -> Course {
        let hazards = &self.0[frailty.position as usize];
        let mut course = Course { absences: 0, drift: random.bits() as u16 };
        let mut missed = usize::from(frailty.missed);
        for week in frailty.from_week..=LAST_WEEK as u8 {
            let is_absent = random.happens(hazards[missed.min(LONGEST)]);
            course.absences |= u32::from(is_absent) << week;
            missed = usize::from(is_absent) * (missed + 1);
        }
        course
    }

    /// The chance that a player's [`course`](Self::course) has him absent in a week.
    pub fn chance_absent(&self, frailty: Frailty, week: i32) -> f64 {
        let hazards = &self.0[frailty.position as usize];
        // The chance of each count of games missed.
        let mut states = [0.0; LONGEST + 1];
        states[usize::from(frailty.missed).min(LONGEST)] = 1.0;
        for _ in i32::from(frailty.from_week)..=week {
            let mut next = [0.0; LONGEST + 1];
            for (missed, (state, hazard)) in states.into_iter().zip(hazards).enumerate() {
                next[(missed + 1).min(LONGEST)] += state * hazard.probability();
                next[0] += state * (1.0 - hazard.probability());
            }
            states = next;
        }
        1.0 - states[0]
    }
}

impl Frailty {
    /// A fit player is sure to play in the next week. A kicker and a fit backup quarterback are never absent.
    pub fn of(player: &Player, next_week: i32) -> Self {
        let position = player.person.position;
        let missed = player.news.missed;
        let is_frail = position.is_worker() || missed > 0 || (position == Position::QB && player.depth == 0);
        let from_week = if !is_frail {
            LAST_WEEK + 1
        } else if missed > 0 && player.news.chance(next_week).is_none() {
            next_week
        } else {
            next_week + 1
        };
        Self {
            stream: Stream::named("health").child(&player.slug),
            position,
            from_week: from_week as u8,
            missed,
        }
    }

    pub fn covers(self, week: i32) -> bool {
        week >= self.from_week.into()
    }
}
