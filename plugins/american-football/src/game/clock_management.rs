//! How teams manage the clock at the end of a half: timeouts, spikes, kneels and last-second kicks.

use super::clock::{KNEEL_SECONDS, PLAY_CLOCK, TWO_MINUTES};
use super::fourth_down::KICKING_RANGE;
use super::grid::Situation;
use super::play::{Kind, Play, PlayResult, Scorer};
use super::rules::{FIELD, FIELD_GOAL_POINTS};
use super::scrimmage::DownCount;
use super::{Game, Next, State};

/// The most that one touchdown and its try can make up.
const ONE_SCORE: i32 = 8;
const TWO_SCORES: i32 = 2 * ONE_SCORE;

/// From this yard line a team that needs only a field goal stops trying to get closer.
const CHIP_SHOT: i32 = 20;
/// The yard line of the longest last-second kick: about 63 yards.
const LONGEST_KICK: i32 = 45;
/// From further back than this yard line, a team that need not score lets the half end.
const WORTH_A_DRIVE: i32 = 65;

/// The least time in which a team can get to the line with the clock running.
const RUSH_SECONDS: i32 = 11;
const NO_HUDDLE_SECONDS: i32 = 22;
/// What a team leaves on the clock for a last kick.
const LAST_KICK_SECONDS: i32 = 3;
/// With less than this there is no time for a play and then a kick. Without a timeout it takes twice as long.
const ONE_MORE_PLAY_SECONDS: i32 = 8;

/// The seconds left from which an offence does each thing.
mod offense_from {
    pub const HURRY_WHEN_IT_MUST_SCORE: i32 = 75;
    pub const HURRY_WHEN_IT_MAY_SCORE: i32 = 60;
    pub const SPEND_SAVED_TIMEOUTS: i32 = 45;
    pub const RUSH_TO_THE_LINE: i32 = 35;
}

/// The seconds left at which a defence spends its timeouts.
mod defense_timeouts {
    pub const FROM_TWO_SCORES_DOWN: i32 = 240;
    pub const FROM_ONE_SCORE_DOWN: i32 = 190;
    pub const FROM_IN_FIRST_HALF: i32 = 99;
    /// With less, getting the ball back from a punt is of no use.
    pub const UNTIL_BEFORE_A_PUNT: i32 = 25;
    /// With less, there is no answer to a go-ahead field goal.
    pub const UNTIL_BEFORE_A_FIELD_GOAL: i32 = 21;
}

/// The closing minutes of a half, as the offence sees them.
struct Endgame {
    seconds_left: i32,
    lead: i32,
    down: i32,
    yardline: i32,
    first_half: bool,
    /// A field goal is in range, and would take the lead inside the last two minutes.
    kick_wins: bool,
    /// Level in regulation, a team can settle for overtime. Level in overtime, neither settles for a tie.
    avoids_tie: bool,
}

impl Endgame {
    #[inline(always)]
    fn of(state: &State) -> Self {
        let State { down, yardline, .. } = *state;
        let seconds_left = state.quarter_clock();
        let lead = state.lead();
        let first_half = state.quarter == 2;
        let kick_wins = !first_half
            && state.field_goal_takes_lead()
            && yardline <= KICKING_RANGE
            && seconds_left <= TWO_MINUTES;
        let avoids_tie = state.is_overtime() && lead == 0 && !kick_wins;
        Self { seconds_left, lead, down, yardline, first_half, kick_wins, avoids_tie }
    }

    #[inline(always)]
    fn defense_wants_timeout(&self) -> bool {
        use defense_timeouts::*;

        let left = self.seconds_left;
        if self.avoids_tie {
            self.down == 4 && (UNTIL_BEFORE_A_PUNT..=TWO_MINUTES).contains(&left)
        } else if self.first_half {
            self.down == 4 && (UNTIL_BEFORE_A_PUNT..=FROM_IN_FIRST_HALF).contains(&left)
        } else if self.lead > ONE_SCORE {
            self.lead <= TWO_SCORES && left <= FROM_TWO_SCORES_DOWN
        } else if self.lead > 0 {
            left <= FROM_ONE_SCORE_DOWN
        } else {
            self.kick_wins && left >= UNTIL_BEFORE_A_FIELD_GOAL
        }
    }

    #[inline(always)]
    fn drives_to_break_tie(&self) -> bool {
        self.avoids_tie && self.down < 4
    }

    #[inline(always)]
    fn offense_hurries(&self) -> bool {
        let left = self.seconds_left;
        if self.drives_to_break_tie() {
            left <= offense_from::HURRY_WHEN_IT_MUST_SCORE
        } else if self.first_half || self.lead == 0 {
            let will_punt = self.down >= 4 && self.yardline > LONGEST_KICK;
            self.yardline <= WORTH_A_DRIVE && left <= offense_from::HURRY_WHEN_IT_MAY_SCORE && !will_punt
        } else {
            (-TWO_SCORES..0).contains(&self.lead) && left <= offense_from::HURRY_WHEN_IT_MUST_SCORE
        }
    }

    /// The seconds that an offence runs off when its field goal should be the last play.
    #[inline(always)]
    fn wait_for_last_kick(&self) -> i32 {
        PLAY_CLOCK.min(self.seconds_left - LAST_KICK_SECONDS).max(0)
    }
}

impl<S: Scorer> Game<'_, S> {
    /// The seconds that the teams let run before the next snap, where `between` would run unmanaged.
    pub(super) fn manage_clock(&mut self, between: i32) -> i32 {
        let endgame = Endgame::of(&self.state);
        let Endgame { seconds_left, down, yardline, first_half, kick_wins, .. } = endgame;
        let offense = self.state.offense;

        if endgame.defense_wants_timeout() && self.call_timeout(self.state.defense()) {
            return 0;
        }
        if kick_wins && (yardline <= CHIP_SHOT || down == 4) {
            return endgame.wait_for_last_kick();
        }
        if !endgame.offense_hurries() {
            return if endgame.drives_to_break_tie() { between.min(NO_HUDDLE_SECONDS) } else { between };
        }
        if down == 4 && yardline <= KICKING_RANGE && first_half && self.timeouts[offense] > 0 {
            return endgame.wait_for_last_kick();
        }

        let saves_timeouts = (first_half || kick_wins) && seconds_left > offense_from::SPEND_SAVED_TIMEOUTS;
        if !saves_timeouts && self.call_timeout(offense) {
            return 0;
        }

        let rushes = seconds_left <= offense_from::RUSH_TO_THE_LINE;
        self.spiking = rushes && down < 3;
        if rushes { between.min(RUSH_SECONDS) } else { between }
    }

    /// Spends one of a side's timeouts, and says whether it had one.
    fn call_timeout(&mut self, side: usize) -> bool {
        let has_one = self.timeouts[side] > 0;
        self.timeouts[side] -= i32::from(has_one);
        has_one
    }

    /// In the fourth quarter, no snap is for the clock until the two-minute warning. This only spares a call to
    /// [`Self::play_for_the_clock`], so it must hold whenever that would make a play.
    #[inline(always)]
    pub(super) fn may_play_for_the_clock(&self) -> bool {
        self.spiking | (self.state.quarter != 4) | (self.state.clock <= TWO_MINUTES)
    }

    /// A snap whose only purpose is the clock, if the situation calls for one.
    #[inline(never)]
    pub(super) fn play_for_the_clock(&mut self) -> Option<Next> {
        let spiking = std::mem::take(&mut self.spiking);
        if self.is_sudden_death() && self.has_chip_shot_for_lead() {
            return Some(self.field_goal());
        }
        if !self.is_closing() {
            return None;
        }
        if self.kicks_as_time_expires() {
            return Some(self.field_goal());
        }
        if spiking {
            let spike = Play::new(Kind::Incomplete, PlayResult::Spike, 0);
            return Some(self.advance(spike, DownCount::Advances));
        }

        // A kneel loses a yard and a down, so it must not give up a safety or the ball.
        if self.wants_to_kneel() && self.state.down < 4 && self.state.yardline < FIELD - 1 {
            let kneel = Play::new(Kind::Run, PlayResult::Kneel, -1);
            return Some(self.advance(kneel, DownCount::Advances));
        }
        None
    }

    #[inline(always)]
    fn has_chip_shot_for_lead(&self) -> bool {
        self.state.field_goal_takes_lead() & (self.state.yardline <= CHIP_SHOT)
    }

    #[inline(always)]
    fn kicks_as_time_expires(&self) -> bool {
        let state = &self.state;
        let has_timeout = self.timeouts[state.offense] > 0;
        let last_chance = if state.yardline <= KICKING_RANGE && !has_timeout {
            2 * ONE_MORE_PLAY_SECONDS
        } else {
            ONE_MORE_PLAY_SECONDS
        };
        let kick_helps = state.quarter == 2 || (-FIELD_GOAL_POINTS..=0).contains(&state.lead());
        (state.quarter_clock() <= last_chance) & (state.yardline <= LONGEST_KICK) & kick_helps
    }

    /// Before half-time this is a coach's choice. At the end of a game it is arithmetic.
    #[inline(always)]
    fn wants_to_kneel(&mut self) -> bool {
        let state = &self.state;
        if state.quarter == 2 {
            return self.random.happens(*self.tables.half_kneel.at(Situation::of(state)));
        }

        let kneels = 4 - state.down;
        let defense_stops = if state.lead() > TWO_SCORES { 0 } else { self.timeouts[state.defense()] };
        let can_run_off = kneels * KNEEL_SECONDS + (kneels - defense_stops).max(0) * PLAY_CLOCK;
        let left = state.quarter_clock();
        let can_win = (state.lead() > 0) | self.has_chip_shot_for_lead();
        can_win & (left <= TWO_MINUTES.min(can_run_off + LAST_KICK_SECONDS))
    }
}
