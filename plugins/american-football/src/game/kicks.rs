//! Kickoffs, punts and field goals.

use super::clock::{SECOND, Time};
use super::grid::Situation;
use super::play::{Kind, Play, PlayResult, Scorer};
use super::rules::{END_ZONE, FIELD, FIELD_GOAL_POINTS, HOLD, KICKOFF_YARDLINE, TOUCHBACK};
use super::scrimmage::nudge;
use super::tables::{Kick, KickKind};
use super::{Game, Next, State};

const ONSIDE_YARDS: i32 = 11;
const ONSIDE_TIME: Time = SECOND;

impl<S: Scorer> Game<'_, S> {
    #[inline(never)]
    pub(super) fn kickoff(&mut self, kicker: usize) -> Next {
        self.book_possession();
        let yardline = std::mem::replace(&mut self.kickoff_yardline, KICKOFF_YARDLINE);
        self.state = State { offense: kicker, down: 0, distance: 0, yardline, ..self.state };
        if !self.state.is_overtime() {
            let onside = *self.tables.onside.at(Situation::of(&self.state));
            if self.random.happens(onside) {
                return self.onside_kick(kicker);
            }
        }

        let receiver = self.state.defense();
        let kick = match yardline {
            KICKOFF_YARDLINE => self.tables.kickoff.sample(&mut self.random),
            _ => self.kick_from_deep(yardline - KICKOFF_YARDLINE),
        };
        let spot = i32::from(kick.yards);
        let returned = i32::from(kick.returned);
        let is_touchback = kick.kind == KickKind::Touchback;
        let caught_at = if is_touchback { 0 } else { spot - returned };
        let length = yardline - caught_at;
        let play = Play { returned, ..Play::new(Kind::Kickoff, kick.kind.result(), length) };
        let time = if is_touchback { 0 } else { self.tables.times.kickoff_return };
        match kick.kind {
            KickKind::Touchdown => self.touchdown(play, receiver, time),
            KickKind::Fumble => self.kick_recovered(play, spot, time),
            _ => {
                let spot = self.end_kick(play, spot, time);
                self.start_drive(receiver, FIELD - spot)
            }
        }
    }

    /// A kickoff from `extra_yards` further back. It flies as far as usual, so it is never a touchback.
    #[cold]
    fn kick_from_deep(&mut self, extra_yards: i32) -> Kick {
        let mut kick = self.tables.kickoff.sample(&mut self.random);
        while kick.kind == KickKind::Touchback {
            kick = self.tables.kickoff.sample(&mut self.random);
        }

        let caught_at = i32::from(kick.yards) - i32::from(kick.returned) + extra_yards;
        let spot = match kick.kind {
            KickKind::Touchdown => FIELD,
            _ => (i32::from(kick.yards) + extra_yards).min(FIELD - 1),
        };
        Kick { kind: kick.kind, yards: spot as i8, returned: (spot - caught_at) as i8 }
    }

    fn onside_kick(&mut self, kicker: usize) -> Next {
        let recovered = self.random.happens(self.tables.chances.onside_recovery);
        let result = if recovered { PlayResult::OnsideRecovered } else { PlayResult::OnsideLost };
        self.record(Play::new(Kind::Kickoff, result, ONSIDE_YARDS));
        self.spend(ONSIDE_TIME);

        let spot = self.state.yardline - ONSIDE_YARDS;
        if recovered {
            self.start_drive(kicker, spot)
        } else {
            self.start_drive(self.state.defense(), FIELD - spot)
        }
    }

    pub(super) fn punt(&mut self, at: Situation) -> Next {
        let kick = self.tables.punt.at(at).sample(&mut self.random);
        let yardline = self.state.yardline;
        let time = self.tables.times.punt;
        let (length, returned) = match kick.kind {
            KickKind::Touchback => (yardline, 0),
            _ => (i32::from(kick.yards).min(yardline - 1), kick.returned.into()),
        };
        let landed = yardline - length;
        let spot = match kick.kind {
            KickKind::Touchback => TOUCHBACK,
            KickKind::Touchdown => FIELD,
            KickKind::Blocked => (yardline + HOLD).min(FIELD - 1),
            _ => (landed + returned).clamp(1, FIELD - 1),
        };
        let returned = if kick.kind.result() == PlayResult::Returned { spot - landed } else { 0 };
        let play = Play { returned, ..Play::new(Kind::Punt, kick.kind.result(), length) };
        match kick.kind {
            KickKind::Touchdown => self.touchdown(play, self.state.defense(), time),
            KickKind::Fumble => self.kick_recovered(play, spot, time),
            _ => {
                let spot = self.end_kick(play, spot, time);
                self.change_possession(spot)
            }
        }
    }

    /// Returns where the receiving team starts, in yards from its own goal line.
    #[inline(always)]
    fn end_kick(&mut self, play: Play, spot: i32, time: Time) -> i32 {
        let awarded = self.return_penalty(spot);
        self.record(Play { penalty: -awarded, ..play });
        self.spend(time);
        spot + awarded
    }

    /// The receiving team has fumbled. In overtime that was its chance to possess the ball.
    fn kick_recovered(&mut self, play: Play, spot: i32, time: Time) -> Next {
        self.record(play);
        self.spend(time);
        if self.possession_ends_game() { Next::GameOver } else { self.start_drive(self.state.offense, spot) }
    }

    pub(super) fn field_goal(&mut self) -> Next {
        let spot_of_kick = self.state.yardline + HOLD;
        let length = spot_of_kick + END_ZONE;
        let chance = *self.tables.field_goal_made.at(Situation::of(&self.state));
        // A lower rank is a better kick.
        let rank = nudge(self.random.bits() as u16, -self.forms[self.state.offense()].kicking);

        if chance.covers(rank) {
            let play = Play::new(Kind::FieldGoal, PlayResult::Good, length);
            self.score(play, self.state.offense, FIELD_GOAL_POINTS);
            self.spend(self.tables.times.field_goal);
            self.after_score(self.state.offense)
        } else {
            self.record(Play::new(Kind::FieldGoal, PlayResult::NoGood, length));
            self.spend(self.tables.times.field_goal);
            self.change_possession(spot_of_kick.max(TOUCHBACK))
        }
    }
}
