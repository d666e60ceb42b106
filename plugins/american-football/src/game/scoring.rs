//! Touchdowns, tries and safeties.

use playout_sdk::Chance;

use super::clock::{SECOND, Time};
use super::grid::Situation;
use super::play::{Kind, Play, PlayResult, Scorer};
use super::rules::{
    EXTRA_POINT_POINTS, EXTRA_POINT_YARDS, QUARTERS, SAFETY_KICK_YARDLINE, SAFETY_POINTS, TOUCHDOWN_POINTS,
    TWO_POINT_TRY_POINTS,
};
use super::{Game, Next, State};

const EXTRA_POINT_YARDLINE: i32 = 15;
const TWO_POINT_YARDLINE: i32 = 2;

impl<S: Scorer> Game<'_, S> {
    #[inline(always)]
    pub(super) fn score(&mut self, play: Play, side: usize, points: i32) {
        let for_offense = if side == self.state.offense { points } else { -points };
        self.record(Play { points: for_offense, ..play });
        self.state.points[side] += points;
    }

    /// A touchdown and its try, which belongs to the same quarter even if the clock has run out.
    #[inline(never)]
    pub(super) fn touchdown(&mut self, play: Play, side: usize, time: Time) -> Next {
        let quarter = self.state.quarter;
        let by_defense = side != self.state.offense && play.kind != Kind::Kickoff;
        let is_final = self.state.is_overtime() && (self.is_sudden_death() || by_defense);
        self.score(play, side, TOUCHDOWN_POINTS);
        self.touchdowns[side] += 1;

        let quarter_end = self.state.clock - self.state.quarter_clock();
        let clock = (self.state.clock - time / SECOND).max(quarter_end);
        self.spend(time);
        self.book_possession();
        let after = State { offense: side, down: 0, distance: 0, ..self.state };
        self.state = after;

        // A try that cannot change who wins is not taken once the game is over.
        let is_over = is_final || (quarter >= QUARTERS && after.clock == 0);
        if !is_over || self.try_matters() {
            self.state = State { quarter, clock, ..after };
            self.try_after();
            self.state = State { points: self.state.points, ..after };
        }
        if is_final && self.state.lead() != 0 { Next::GameOver } else { self.after_score(side) }
    }

    /// The try of a touchdown that was scored before the game was taken up.
    #[cold]
    pub(super) fn take_up_try(&mut self) -> Next {
        let has_run_out = self.state.quarter >= QUARTERS && self.state.clock == 0;
        if !(has_run_out || self.is_sudden_death()) || self.try_matters() {
            self.try_after();
        }
        self.after_score(self.state.offense)
    }

    fn try_matters(&self) -> bool {
        (-TWO_POINT_TRY_POINTS..=0).contains(&self.state.lead())
    }

    fn try_after(&mut self) {
        let is_last_chance = self.state.is_overtime() || self.state.clock == 0;
        let must_have_two = self.state.lead() == -TWO_POINT_TRY_POINTS && is_last_chance;
        let goes_for_two =
            must_have_two || self.random.happens(*self.tables.two_point.at(Situation::of(&self.state)));

        let chances = &self.tables.chances;
        if goes_for_two {
            let passes = self.random.happens(chances.two_point_pass);
            let kind = if passes { Kind::TwoPointPass } else { Kind::TwoPointRun };
            self.state.yardline = TWO_POINT_YARDLINE;
            self.attempt_try(kind, 0, chances.two_point, TWO_POINT_TRY_POINTS);
        } else {
            self.state.yardline = EXTRA_POINT_YARDLINE;
            self.attempt_try(Kind::ExtraPoint, EXTRA_POINT_YARDS, chances.extra_point, EXTRA_POINT_POINTS);
        }
    }

    #[inline(always)]
    fn attempt_try(&mut self, kind: Kind, yards: i32, chance: Chance, points: i32) {
        if self.random.happens(chance) {
            self.score(Play::new(kind, PlayResult::Good, yards), self.state.offense, points);
        } else {
            self.record(Play::new(kind, PlayResult::NoGood, yards));
        }
    }

    pub(super) fn safety(&mut self, play: Play, time: Time) -> Next {
        self.score(play, self.state.defense(), SAFETY_POINTS);
        self.spend(time);
        self.kickoff_yardline = SAFETY_KICK_YARDLINE;
        if self.state.is_overtime() && self.state.lead() != 0 {
            Next::GameOver
        } else {
            self.after_score(self.state.offense)
        }
    }

    pub(super) fn after_score(&mut self, kicker: usize) -> Next {
        if self.possession_ends_game() { Next::GameOver } else { Next::kickoff(kicker) }
    }
}
