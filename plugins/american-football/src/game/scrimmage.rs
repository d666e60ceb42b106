//! Runs and drop-backs.

use std::hint::select_unpredictable;

use super::clock::{Time, whole_seconds};
use super::gains::Gain;
use super::grid::Situation;
use super::habits::SCORING_RANGE;
use super::play::{Down, Kind, Play, PlayResult, Scorer};
use super::playbook::{Edges, Phase};
use super::rules::{FIELD, FIRST_DOWN_YARDS, TOUCHBACK};
use super::tables::HUDDLES;
use super::{EDGE_ONE, Game, Next, State};

/// Past this an edge would stop favouring better plays in order.
const MAX_EDGE: i32 = EDGE_ONE - 1;
const MIDDLE_RANK: i32 = 1 << 15;

/// A drive's calls follow the clock as it will stand about half-way through, unless time is short.
const HALF_A_DRIVE: i32 = 60;

/// Past this lead or deficit, an offence chases the game no harder.
const MOST_CHASED_POINTS: i32 = 14;

/// What stays the same from one ordinary down to the next.
struct Script<'a> {
    phase: &'a Phase,
    pass_bias: i32,
    /// Outside scoring range and then within it: for a run, and for a drop-back.
    edges: [[i32; 2]; 2],
    caution: i32,
    /// What the times between plays are multiplied by, in 256ths.
    pace: i32,
}

/// Why a string of ordinary downs ended.
enum Break {
    /// A penalty cancels the snap.
    Flag,
    /// A turnover, a touchdown or a safety.
    BigPlay(Gain),
    /// A penalty follows a play that stands.
    LateFlag(Gain),
    /// The next down needs a decision. This one is recorded, and its time has not run yet.
    Tackled { kind: Kind, between: Time },
}

/// What a play does to the count of downs, unless it earns a first down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DownCount {
    Advances,
    Replayed,
}

impl<'a, S: Scorer> Game<'a, S> {
    /// Plays on from the line of scrimmage until something needs a decision or a rule.
    #[inline(always)]
    pub(super) fn snap(&mut self) -> Next {
        if self.state.clock <= self.watch_from
            && self.may_play_for_the_clock()
            && let Some(next) = self.play_for_the_clock()
        {
            return next;
        }
        if self.state.down == 4
            && let Some(next) = self.fourth_down_kick()
        {
            return next;
        }
        match self.ordinary_downs() {
            Break::Flag => self.wiped_out(),
            Break::BigPlay(gain) => self.big_play(gain),
            Break::LateFlag(gain) => {
                self.flagged_play(Play::new(gain.kind(), PlayResult::Plain, gain.yards().into()))
            }
            Break::Tackled { kind, between } => self.end_down(Play::new(kind, PlayResult::Plain, 0), between),
        }
    }

    #[inline(always)]
    fn script(&self) -> Script<'a> {
        let now = self.state.clock;
        let mid_drive = (now - HALF_A_DRIVE).max(self.watch_from.saturating_add(1));
        let at = Situation::of(&State { clock: now.min(mid_drive), ..self.state });

        let phase = self.tables.playbook.phases.at(at);
        let form = &self.forms[self.state.offense()];
        let lead = self.state.lead().clamp(-MOST_CHASED_POINTS, MOST_CHASED_POINTS);
        let pass_bias = form.pass_bias - self.chasing * lead;
        let most_edge = Edges::splat(MAX_EDGE - form.caution.abs() - 1);
        Script {
            phase,
            // As an edge that moves an even call by the bias. A lower rank is a drop-back.
            pass_bias: (-pass_bias >> 2).clamp(-MAX_EDGE, MAX_EDGE),
            edges: bytemuck::cast((form.edges + phase.edges).max(-most_edge).min(most_edge)),
            caution: form.caution,
            pace: form.huddle,
        }
    }

    /// The hot loop. A down takes one draw, and branches only to leave.
    #[inline(always)]
    fn ordinary_downs(&mut self) -> Break {
        let tables = self.tables;
        let script = self.script();
        let watch_from = self.watch_from;
        let offense = self.state.offense as u8;
        let quarter = self.state.quarter as u8;

        // The loop changes copies, which can stay in registers.
        let mut random = self.random.clone();
        let mut at = Situation::of(&self.state);
        let mut clock = self.state.clock;
        let end = loop {
            // The fields overlap only in low bits, which a look-up hardly reads.
            let bits = random.bits();
            let flag = (bits >> 48) as u16;
            let call = (bits >> 34) as u16;
            let rank = (bits >> 20) as u16;
            let rounding = (bits >> 12) as u8;
            let huddle_index = (bits >> 8) as usize % HUDDLES;
            let luck = bits as u8;

            let here = tables.playbook.spots.at(at);
            if here.flag.covers(flag) {
                break Break::Flag;
            }
            let drops_back = script.phase.pass(here).covers(nudge(call, script.pass_bias));
            let [run_edge, dropback_edge] = script.edges[usize::from(at.yardline <= SCORING_RANGE)];
            let caution = (script.caution * (MIDDLE_RANK - i32::from(rank))) >> MIDDLE_RANK.ilog2();
            let run = here.gains.run.at(nudge(rank, run_edge));
            let dropback = here.gains.dropback.at(nudge(rank, dropback_edge + caution));
            let gain = select_unpredictable(drops_back, dropback, run);
            let yards = i32::from(gain.yards());
            let kind = gain.kind();
            let spot = at.yardline - yards;
            if gain.is_turnover() | !(1..FIELD).contains(&spot) {
                break Break::BigPlay(gain);
            }
            if tables.chances.late_flag.covers(!flag) {
                break Break::LateFlag(gain);
            }

            let first_down = yards >= at.distance;
            self.scorer.down(Down {
                offense,
                quarter,
                clock: clock as i16,
                down: at.down as u8,
                distance: at.distance as u8,
                yardline: at.yardline as u8,
                kind,
                yards: gain.yards(),
                first_down,
                luck,
            });
            at.distance = select_unpredictable(first_down, spot.min(FIRST_DOWN_YARDS), at.distance - yards);
            at.down = select_unpredictable(first_down, 1, at.down + 1);
            at.yardline = spot;

            let huddle = i32::from(script.phase.huddles[huddle_index]) * script.pace;
            let between = select_unpredictable(kind == Kind::Incomplete, 0, huddle);
            let duration = tables.times.scrimmage[kind.scrimmage_index()];
            let next = clock - whole_seconds(duration + between, rounding);
            if (at.down >= 4) | (next <= watch_from) {
                break Break::Tackled { kind, between };
            }
            clock = next;
        };
        self.random = random;
        self.state =
            State { down: at.down, distance: at.distance, yardline: at.yardline, clock, ..self.state };
        end
    }

    /// A down that is not ordinary but leaves the ball in the field.
    #[inline(always)]
    pub(super) fn advance(&mut self, mut play: Play, count: DownCount) -> Next {
        let moved = play.yards + play.penalty;
        play.converted |= play.yards + play.penalty.min(0) >= self.state.distance;
        play.first_down |= moved >= self.state.distance;
        self.record(play);

        let state = &mut self.state;
        state.yardline -= moved;
        let first_and_ten = (1, state.yardline.min(FIRST_DOWN_YARDS));
        let otherwise = (state.down + i32::from(count == DownCount::Advances), state.distance - moved);
        (state.down, state.distance) = select_unpredictable(play.first_down, first_and_ten, otherwise);

        let between = self.time_after(play);
        self.end_down(play, between)
    }

    /// `between` is the time to the next snap on a clock that no one manages.
    #[inline(always)]
    fn end_down(&mut self, play: Play, between: Time) -> Next {
        if self.state.down > 4 {
            self.spend(self.tables.times.turnover);
            return self.change_possession(self.state.yardline);
        }
        self.run_clock(play, between);
        Next::Snap
    }

    /// A turnover, a touchdown or a safety.
    #[inline(never)]
    fn big_play(&mut self, gain: Gain) -> Next {
        let yardline = self.state.yardline;
        let yards = i32::from(gain.yards()).clamp(yardline - FIELD, yardline);
        let kind = gain.kind();
        let spot = yardline - yards;

        if gain.is_interception() {
            if self.random.happens(self.dropped_interceptions) {
                return self.advance(Play::new(kind, PlayResult::Plain, 0), DownCount::Advances);
            }
            let returned = self.tables.interception_return.sample(&mut self.random);
            return self.turnover(Play::new(kind, PlayResult::Interception, 0), spot, returned.into());
        }
        if gain.is_turnover() {
            // A runner who had crossed the line could not have fumbled.
            let yards = yards.min(yardline - 1);
            let returned = self.tables.fumble_return.sample(&mut self.random);
            return self.turnover(
                Play::new(kind, PlayResult::FumbleLost, yards),
                yardline - yards,
                returned.into(),
            );
        }
        let time = self.tables.times.scrimmage[kind.scrimmage_index()];
        if spot == 0 {
            let play =
                Play { converted: true, first_down: true, ..Play::new(kind, PlayResult::Plain, yards) };
            self.touchdown(play, self.state.offense, time)
        } else {
            self.safety(Play::new(kind, PlayResult::Safety, yards), time)
        }
    }

    /// The defence has the ball `spot` yards from its own goal line.
    fn turnover(&mut self, play: Play, spot: i32, returned: i32) -> Next {
        let time = self.tables.times.turnover;
        let is_touchback = spot <= 0;
        if !is_touchback && spot + returned >= FIELD {
            return self.touchdown(Play { returned: FIELD - spot, ..play }, self.state.defense(), time);
        }

        let end = if is_touchback { TOUCHBACK } else { (spot + returned).max(1) };
        let returned = if is_touchback { 0 } else { end - spot };
        self.record(Play { returned, ..play });
        self.spend(time);
        self.change_possession(end)
    }
}

/// Moves a uniform rank up by `edge·u·(1 − u)`: most in the middle, and not at all at the ends.
#[inline(always)]
pub(super) fn nudge(rank: u16, edge: i32) -> u16 {
    let room = (u32::from(rank) * u32::from(!rank)) >> 16;
    (i32::from(rank) + ((room as i32 * edge) >> EDGE_ONE.ilog2())) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nudge_never_wraps() {
        for rank in 0..=u16::MAX {
            assert!(nudge(rank, MAX_EDGE) >= rank && nudge(rank, -MAX_EDGE) <= rank, "{rank}");
        }
    }
}
