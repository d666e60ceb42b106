//! Works out where a game's last known play leaves it. A row gives the situation only at its own snap.

use super::RealPlay;
use super::row::PlayRow;
use crate::game::State;
use crate::game::grid::Situation;
use crate::game::play::{Kind, Play, PlayResult};
use crate::game::rules::{
    FIELD, FIRST_DOWN_YARDS, HOLD, KICKOFF_YARDLINE, QUARTERS, SAFETY_KICK_YARDLINE, TOUCHBACK,
};
use crate::game::start::Step;
use crate::game::tables::{HUDDLES, TABLES};

/// What stands in for a figure that the columns lack, in yards: the league's medians.
const NET_PUNT: i32 = 42;
const INTERCEPTED_AT: i32 = 14;
const KICKOFF_OUT_OF_PLAY: i32 = 40;
/// About how long a play lasts.
const PLAY_SECONDS: i32 = 5;
const TWO_MINUTES: i32 = 120;

pub struct Aftermath {
    pub state: State,
    pub step: Step,
    /// Whether the columns do not say who has the ball, or where.
    pub is_guess: bool,
}

/// `stopped_at` is the clock of a timeout or a marker after the play, if there is one.
pub fn of(season: i32, plays: &[RealPlay], row: &PlayRow, stopped_at: Option<i32>) -> Aftermath {
    let last = plays.last().expect("there is a play");
    let mut after = Aftermath {
        state: State { points: last.points_after(), ..last.state },
        step: Step::Snap,
        is_guess: false,
    };
    let Play { kind, result, points, .. } = last.play;
    let (offense, defense) = (last.state.offense(), last.state.defense());
    match kind {
        _ if last.is_touchdown() => after.no_down(Step::Try, last.scoring_side(), 0),
        _ if kind.is_try() || (kind == Kind::FieldGoal && points > 0) => {
            after.no_down(Step::Kickoff, offense, KICKOFF_YARDLINE)
        }
        _ if result == PlayResult::Safety => {
            after.no_down(Step::Kickoff, 1 - last.scoring_side(), SAFETY_KICK_YARDLINE)
        }
        Kind::Penalty if last.state.down == 0 => {
            match plays.iter().rfind(|real| real.play.kind != Kind::Penalty) {
                Some(score) if score.is_touchdown() => after.no_down(Step::Try, score.scoring_side(), 0),
                Some(score) => after.no_down(Step::Kickoff, score.state.offense(), KICKOFF_YARDLINE),
                None => after.no_down(Step::Kickoff, defense, KICKOFF_YARDLINE),
            }
        }
        Kind::FieldGoal => after.first_down(defense, FIELD - (last.state.yardline + HOLD).max(TOUCHBACK)),
        Kind::Punt | Kind::Kickoff => after.kick(season, last, row),
        _ if result == PlayResult::Interception || last.fumble.is_some() => after.turnover(last, row),
        _ => after.down(last, row),
    }
    after.is_guess |= after.step == Step::Snap && row.is_fumble && row.is_fumble_lost.is_none();
    after.is_guess |= after.step == Step::Snap && row.penalty_yards.is_some() && row.offender.is_none();
    after.run_clock(last, row, stopped_at);
    after
}

impl Aftermath {
    fn no_down(&mut self, step: Step, offense: usize, yardline: i32) {
        self.step = step;
        self.state = State { offense, down: 0, distance: 0, yardline, ..self.state };
    }

    fn first_down(&mut self, offense: usize, yardline: i32) {
        let yardline = yardline.clamp(1, FIELD - 1);
        self.state =
            State { offense, down: 1, distance: yardline.min(FIRST_DOWN_YARDS), yardline, ..self.state };
    }

    /// Gives the ball to a side, at a spot in yards from the goal that the play's offence attacked.
    fn take_over(&mut self, last: &RealPlay, side: usize, spot: i32) {
        let spot = spot - last.play.penalty;
        self.first_down(side, if side == last.state.offense() { spot } else { FIELD - spot });
    }

    fn kick(&mut self, season: i32, last: &RealPlay, row: &PlayRow) {
        let Play { kind, result, yards, returned, .. } = last.play;
        let kickoff_touchback = match season {
            ..2024 => 25,
            2024 => 30,
            _ => 35,
        };
        let is_told =
            row.return_yards.is_some() && (row.kick_distance.is_some() || result == PlayResult::Touchback);
        self.is_guess = !is_told || result == PlayResult::Blocked;
        let spot = match (kind, result) {
            (Kind::Kickoff, _) if !is_told || result == PlayResult::Touchback => kickoff_touchback,
            (Kind::Kickoff, PlayResult::Downed) if row.penalty_yards.is_some() => {
                KICKOFF_OUT_OF_PLAY + last.play.penalty
            }
            (Kind::Punt, _) if !is_told => (last.state.yardline - NET_PUNT).max(TOUCHBACK / 2),
            (_, PlayResult::Touchback) => TOUCHBACK,
            _ => last.state.yardline - yards + returned,
        };
        let is_kept = matches!(result, PlayResult::FumbleLost | PlayResult::OnsideRecovered);
        self.take_over(last, if is_kept { last.state.offense() } else { last.state.defense() }, spot);
    }

    fn turnover(&mut self, last: &RealPlay, row: &PlayRow) {
        let is_intercepted = last.play.result == PlayResult::Interception;
        // No column says how far a fumble rolled.
        self.is_guess = !is_intercepted || row.air_yards.is_none() || row.return_yards.is_none();
        let travelled =
            if is_intercepted { row.air_yards.unwrap_or(INTERCEPTED_AT) } else { last.play.yards };
        let spot = last.state.yardline - travelled + last.play.returned;
        let is_touchback = spot <= 0 || row.is_touchback == Some(true);
        self.take_over(last, last.state.defense(), if is_touchback { TOUCHBACK } else { spot });
    }

    fn down(&mut self, last: &RealPlay, row: &PlayRow) {
        let State { down, distance, yardline, .. } = last.state;
        let Play { kind, penalty, first_down, .. } = last.play;
        let moved = if kind == Kind::Penalty { penalty } else { row.yards + penalty };
        let spot = (yardline - moved).clamp(1, FIELD - 1);
        // Of the fouls on a play that stands, only holding replays the down.
        let is_replayed = kind == Kind::Penalty || (penalty == -FIRST_DOWN_YARDS && kind != Kind::Incomplete);
        let is_automatic = row.first_down_by_penalty.is_none() && penalty > FIRST_DOWN_YARDS / 2;
        let offense = last.state.offense();
        if moved >= distance
            || is_automatic
            || (first_down && !is_replayed)
            || row.first_down_by_penalty == Some(true)
        {
            self.first_down(offense, spot);
        } else if down == 4 && !is_replayed {
            self.first_down(1 - offense, FIELD - spot);
        } else {
            let down = down + i32::from(!is_replayed);
            self.state = State { down, distance: (distance - moved).min(spot), yardline: spot, ..self.state };
        }
    }

    /// Moves the clock to the next snap: by the play's usual length, and by the usual huddle if it keeps running.
    fn run_clock(&mut self, last: &RealPlay, row: &PlayRow, stopped_at: Option<i32>) {
        let Play { kind, result, .. } = last.play;
        let left = last.state.quarter_clock();
        let quarter_end = last.state.clock - left;
        if let Some(clock) = stopped_at {
            self.state.clock = clock.clamp(quarter_end, last.state.clock);
            return;
        }

        let is_untimed = kind.is_try()
            || kind == Kind::Penalty
            || (kind == Kind::Kickoff && result == PlayResult::Touchback);
        let is_late = last.state.quarter >= QUARTERS || last.state.quarter == 2;
        let keeps_running = matches!(kind, Kind::Run | Kind::Catch | Kind::Sack)
            && self.step == Step::Snap
            && self.state.offense == last.state.offense
            && !(is_late && left <= TWO_MINUTES)
            && !(is_late && row.is_out_of_bounds);
        let huddles = &TABLES.playbook.phases.at(Situation::of(&last.state)).huddles;
        let huddle = huddles.iter().map(|&seconds| i32::from(seconds)).sum::<i32>() / HUDDLES as i32;
        let snap_at = left - if is_untimed { 0 } else { PLAY_SECONDS };
        let mut left = snap_at - if keeps_running { huddle } else { 0 };
        if is_late && snap_at > TWO_MINUTES {
            left = left.max(TWO_MINUTES);
        }
        // Only a marker, or a snap with no time left, says that a half has ended.
        let least = i32::from(is_late && last.state.quarter_clock() > 0);
        self.state.clock = quarter_end + left.max(least);
    }
}
