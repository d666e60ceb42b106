//! The game clock: how long plays take, and where it stops.
//!
//! Durations are kept in 256ths of a second, and rounded to the clock's whole seconds at random.

use std::hint::select_unpredictable;

use super::Game;
use super::grid::Situation;
use super::play::{Kind, Play, PlayResult, Scorer};
use super::rules::{HALF_TIME, QUARTER_SECONDS};
use super::tables::{ByCall, HUDDLES};

/// The share of a game's clock that runs between plays, which is the part that pace can change.
pub(super) const SHARE_BETWEEN_PLAYS: f64 = 0.75;

pub(super) const TWO_MINUTES: i32 = 120;
/// From here on in the second half, going out of bounds stops the clock, and teams spend timeouts.
const FIVE_MINUTES: i32 = 300;
/// What can be run off between two snaps.
pub(super) const PLAY_CLOCK: i32 = 39;
pub(super) const KNEEL_SECONDS: i32 = 2;
const SPIKE_SECONDS: i32 = 1;
pub(super) const FLAG_SECONDS: i32 = 3;

/// A duration in 256ths of a second.
pub type Time = i32;
pub(super) const SECOND: Time = 256;

/// Rounds to seconds. A uniform `rounding` keeps the mean.
#[inline(always)]
pub(super) fn whole_seconds(time: Time, rounding: u8) -> i32 {
    (time + i32::from(rounding)) >> 8
}

impl<S: Scorer> Game<'_, S> {
    /// The time that an unmanaged clock runs after a play.
    #[inline(always)]
    pub(super) fn time_after(&mut self, play: Play) -> Time {
        match (play.kind, play.result) {
            (Kind::Penalty, _) => self.time_after_flag(),
            (Kind::Incomplete, _) => 0,
            (_, PlayResult::Kneel) => PLAY_CLOCK * SECOND,
            _ => {
                let huddles = &self.tables.playbook.phases.at(Situation::of(&self.state)).huddles;
                let huddle = huddles[self.random.bits() as usize % HUDDLES];
                i32::from(huddle) * self.forms[self.state.offense()].huddle
            }
        }
    }

    /// A flag on a running clock costs the rest of the huddle; most cost next to nothing.
    #[inline(always)]
    fn time_after_flag(&mut self) -> Time {
        let keeps_running = !self.random.happens(self.tables.chances.flag_stops_clock) & !self.is_closing();
        select_unpredictable(keeps_running, self.tables.times.rest_of_huddle, 0)
    }

    /// Runs the clock through a play that kept the ball, and on to the next snap.
    #[inline(always)]
    pub(super) fn run_clock(&mut self, play: Play, between: Time) {
        let bits = self.random.bits();
        let duration = match (play.kind, play.result) {
            (Kind::Penalty, _) => FLAG_SECONDS,
            (_, PlayResult::Kneel) => KNEEL_SECONDS,
            (_, PlayResult::Spike) => SPIKE_SECONDS,
            (kind, _) => whole_seconds(self.tables.times.scrimmage[kind.scrimmage_index()], bits as u8),
        };
        let between = whole_seconds(between, (bits >> 8) as u8);
        if self.state.clock - duration - between > self.watch_from {
            self.state.clock -= duration + between;
        } else {
            self.run_watched_clock(play, duration, between);
        }
    }

    #[inline(never)]
    fn run_watched_clock(&mut self, play: Play, duration: i32, mut between: i32) {
        let at = Situation::of(&self.state);
        if self.tick(duration) || between == 0 {
            return;
        }
        if self.is_closing() {
            let ByCall { run, dropback } = &self.tables.out_of_bounds;
            let table = select_unpredictable(play.kind == Kind::Catch, dropback, run);
            let out_of_bounds = self.random.happens(*table.at(at)) & (play.result != PlayResult::Kneel);
            let stopped = (play.penalty != 0) | out_of_bounds;
            between = if stopped { 0 } else { self.manage_clock(between) };
        }
        self.tick(between.min(self.state.clock - self.next_stop));
    }

    /// Runs the clock through a play after which it stops.
    #[inline(always)]
    pub(super) fn spend(&mut self, time: Time) {
        let whole = whole_seconds(time, self.random.bits() as u8);
        self.tick(whole);
    }

    /// Runs the clock, and says whether it reached a two-minute warning or the end of a quarter.
    #[inline(always)]
    fn tick(&mut self, seconds: i32) -> bool {
        let stops = self.state.clock - seconds <= self.next_stop;
        if stops {
            self.stop_clock(seconds)
        } else {
            self.state.clock -= seconds
        }
        stops
    }

    #[cold]
    pub(super) fn stop_clock(&mut self, seconds: i32) {
        let quarter_end = self.state.clock - self.state.quarter_clock();
        self.state.clock = (self.state.clock - seconds).max(quarter_end);
        if self.state.clock == quarter_end {
            match self.state.quarter {
                1 | 3 => self.state.quarter += 1,
                5.. if self.playoff => {
                    self.book_possession();
                    self.state.quarter += 1;
                    self.state.clock = QUARTER_SECONDS;
                    self.held_since = QUARTER_SECONDS;
                }
                _ => {}
            }
        }
        self.set_next_stop();
    }

    /// Works out the three readings of the clock that matter in the rest of this quarter.
    pub(super) fn set_next_stop(&mut self) {
        let left = self.state.quarter_clock();
        let has_warning = !matches!(self.state.quarter, 1 | 3) && left > TWO_MINUTES;
        self.next_stop = self.state.clock - left + if has_warning { TWO_MINUTES } else { 0 };
        self.watch_from = match self.state.quarter {
            1 | 3 => self.next_stop,
            2 => HALF_TIME + TWO_MINUTES,
            4 => FIVE_MINUTES,
            _ => i32::MAX,
        };
        self.closing_from = match self.state.quarter {
            2 | 4 => self.watch_from,
            5.. if !self.playoff => FIVE_MINUTES,
            _ => -1,
        };
    }

    /// Whether the half is near enough to its end for the clock to shape decisions.
    pub(super) fn is_closing(&self) -> bool {
        self.state.clock <= self.closing_from
    }
}
