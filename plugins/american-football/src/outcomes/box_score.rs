//! The scorer that gives each play to players, and writes outcomes and events from the same facts.

use std::hint::select_unpredictable;

use playout_sdk::{Label, Random, World};

use super::cells::{ByPeriod, Cells, PERIODS, Personal, Tally, Work};
use super::event::{self, PlayEvent};
use super::game::{Detail, ORDINALS, Sheet};
use crate::game::grid::Situation;
use crate::game::play::{Down, KINDS, Kind, Play, Result, Scorer};
use crate::game::tables::Tables;
use crate::game::{Final, State};
use crate::league::Team;
use crate::players::NOBODY;
use crate::players::lineup::Lineup;
use crate::players::usage::{self, DAYS, Day, PASSER};

/// A team and its tables for this week.
#[derive(Debug, Clone, Copy)]
pub struct Squad<'a> {
    pub team: Team,
    pub lineup: &'a Lineup,
    pub days: &'a [Day],
}

struct Side<'a> {
    squad: Squad<'a>,
    day: &'a Day,
    cells: Cells,
    passer: usize,
    /// The clock at which the starter will be hurt, or 0.
    hurt_at: i32,
    /// Uniform: how lopsided a game must be for this coach to rest him.
    patience: u16,
}

pub struct BoxScore<'a, 'w> {
    world: &'a mut World<'w, PlayEvent>,
    sheet: &'a Sheet,
    tables: &'a Tables,
    random: Random,
    sides: [Side<'a>; 2],
    touchdowns: usize,
    has_score: bool,
    /// Those not scored yet.
    downs: &'a mut Vec<Down>,
    /// As of the last event.
    points: [i32; 2],
}

/// The slots of those in a play.
#[derive(Debug, Clone, Copy)]
struct Cast {
    passer: usize,
    carrier: usize,
}

impl<'a, 'w> BoxScore<'a, 'w> {
    /// `random` is apart from the game's, so that nothing here can change a score.
    pub fn new(
        world: &'a mut World<'w, PlayEvent>,
        sheet: &'a Sheet,
        tables: &'a Tables,
        squads: [Squad<'a>; 2],
        mut random: Random,
        downs: &'a mut Vec<Down>,
    ) -> Self {
        let sides = [0, 1].map(|side| {
            let (squad, bits) = (squads[side], random.bits());
            let is_hurt = tables.chances.quarterback_replaced.covers(bits as u16);
            let day = &squad.days[(bits >> 16) as usize % DAYS];
            usage::warm(day);
            Side {
                squad,
                day,
                cells: sheet.cells[side],
                passer: squad.lineup.starter.into(),
                hurt_at: if is_hurt { (((bits >> 32) & 0xffff) as i32 * 3600) >> 16 } else { 0 },
                patience: (bits >> 48) as u16,
            }
        });
        Self { world, sheet, tables, random, sides, touchdowns: 0, has_score: false, downs, points: [0; 2] }
    }

    pub fn finish(mut self, result: Final) {
        self.settle();
        self.world.set(self.sheet.overtime, result.overtime);
        for (at, side) in self.sides.iter().enumerate() {
            self.world.set(self.sheet.won[at], result.points[at] > result.points[1 - at]);
            match &self.sheet.detail {
                Detail::Teams(teams) => self.world.set(teams[at], side.squad.team.index()),
                Detail::Players(players) => {
                    let playing = side.squad.lineup.playing | 1 << side.passer;
                    for (slot, &flag) in players.played[at].iter().enumerate() {
                        flag.into_iter().for_each(|flag| self.world.set(flag, playing >> slot & 1 == 1));
                    }
                }
            }
        }
    }

    /// Decides who had the ball, and whether a gain on a drop-back was a catch or a scramble.
    #[inline(always)]
    fn cast(&self, side: usize, play: &mut Play, luck: u8) -> Cast {
        let Side { day, passer, .. } = self.sides[side];
        let is_run = matches!(play.kind, Kind::Run | Kind::TwoPointRun);
        let class = match play.points > 0 || play.kind > Kind::Sack {
            true => usage::scoring_class(is_run),
            false => usage::class(play.kind, play.yards),
        };
        let mut drawn = usize::from(day[class].at(u16::from(luck) << 8));
        // A pass caught for a loss draws from the incompletions' table, and was no throwaway.
        if (play.kind == Kind::Catch) & (drawn == NOBODY) {
            std::hint::cold_path();
            drawn = day[1].at(0).into();
        }
        let keeps =
            (drawn == usize::from(PASSER)) | (play.kind == Kind::Sack) | (play.result == Result::Kneel);
        let scrambles = keeps & (play.kind == Kind::Catch);
        play.kind = select_unpredictable(scrambles, Kind::Run, play.kind);
        play.result =
            select_unpredictable(scrambles & (play.result == Result::Plain), Result::Scramble, play.result);
        if play.kind == Kind::TwoPointPass && keeps {
            play.kind = Kind::TwoPointRun;
        }
        Cast {
            passer: select_unpredictable(
                (play.kind == Kind::Run) | (play.kind == Kind::TwoPointRun),
                NOBODY,
                passer,
            ),
            carrier: if play.result == Result::Spike {
                NOBODY
            } else {
                select_unpredictable(keeps, passer, drawn)
            },
        }
    }

    /// Scores the ordinary downs that have built up. One long loop is far quicker than a detour from each.
    #[inline(never)]
    fn catch_up<const EVENTS: bool>(&mut self) {
        let mut downs = std::mem::take(self.downs);
        for down in downs.drain(..) {
            let state = State {
                offense: usize::from(down.offense) & 1,
                down: down.down.into(),
                distance: down.distance.into(),
                yardline: down.yardline.into(),
                quarter: down.quarter.into(),
                clock: down.clock.into(),
                points: self.points,
            };
            let play = Play::new(KINDS[down.kind as usize & 3], Result::Plain, down.yards.into());
            let mut play = Play { converted: down.first_down, first_down: down.first_down, ..play };
            let cast = self.cast(state.offense, &mut play, down.luck);
            self.scrimmage(&state, play, cast, period(&state));
            if EVENTS {
                self.event(&state, play, cast);
            }
        }
        *self.downs = downs;
    }

    fn settle(&mut self) {
        if self.world.records_events() { self.catch_up::<true>() } else { self.catch_up::<false>() }
    }

    #[inline(never)]
    fn event_in_order(&mut self, state: &State, play: Play, cast: Cast) {
        self.catch_up::<true>();
        self.event(state, play, cast);
        self.points[if play.points > 0 { state.offense & 1 } else { state.defense() }] += play.points.abs();
    }

    #[inline(always)]
    fn scrimmage(&mut self, state: &State, play: Play, cast: Cast, period: usize) {
        let (world, cells) = (&mut *self.world, self.sides[state.offense & 1].cells);
        world.add(cells.plays(play.kind, period), 1);
        world.add(cells.yards(play.kind, period), play.yards as i16);
        world.add(cells.downs(state.down as usize, play.converted), 1);
        world.add(cells.by_period(ByPeriod::FirstDowns, period), play.first_down.into());
        // A sack's yards are the team's loss and no player's.
        let yards = select_unpredictable(play.kind == Kind::Sack, 0, play.yards);
        for work in [Work::carrying(cast.carrier, play.kind == Kind::Run), Work::passing(cast.passer)] {
            world.add(cells.work_plays(work, play.kind), 1);
            world.add(cells.work_yards(work, period), yards as i16);
            let longest = world.cell(cells.personal(work, Personal::Longest));
            *longest = yards.max(*longest);
        }
    }

    /// Whatever a play did besides moving the ball.
    #[inline(always)]
    fn incident(&mut self, state: &State, play: Play, cast: Cast, period: usize) {
        let [own, other] = [state.offense & 1, state.defense()].map(|side| self.sides[side].cells);
        let carrying = Work::carrying(cast.carrier, matches!(play.kind, Kind::Run | Kind::TwoPointRun));
        let personal =
            |tally| [own.personal(carrying, tally), own.personal(Work::passing(cast.passer), tally)];
        let (world, good) = (&mut *self.world, i16::from(play.result == Result::Good));
        match play.kind {
            Kind::Punt => {
                world.add(own.tally(Tally::Punts), 1);
                world.add(own.tally(Tally::PuntYards), play.yards as i16);
                world.add(other.tally(Tally::PuntReturnYards), play.returned as i16);
            }
            Kind::Kickoff => world.add(other.tally(Tally::KickReturnYards), play.returned as i16),
            Kind::FieldGoal => {
                world.add(own.tally(Tally::FieldGoalAttempts), 1);
                world.add(own.by_period(ByPeriod::FieldGoals, period), good);
                world.add(own.tally(Tally::KickingFantasy), good * (play.yards as i16 / 10).clamp(3, 5));
                let longest = world.cell(own.tally(Tally::LongestFieldGoal));
                *longest = (play.yards * i32::from(good)).max(*longest);
            }
            Kind::ExtraPoint => {
                world.add(own.tally(Tally::ExtraPointAttempts), 1);
                world.add(own.tally(Tally::ExtraPoints), good);
            }
            Kind::TwoPointRun | Kind::TwoPointPass => {
                world.add(own.tally(Tally::TwoPointAttempts), 1);
                world.add(own.tally(Tally::TwoPointConversions), good);
                personal(Personal::TwoPointers).into_iter().for_each(|cell| world.add(cell, good));
            }
            _ => {}
        }
        match play.result {
            Result::Interception => {
                world.add(own.tally(Tally::Interceptions), 1);
                world.add(personal(Personal::Turnovers)[1], 1);
            }
            Result::FumbleLost if play.kind > Kind::Sack => world.add(other.tally(Tally::FumblesLost), 1),
            Result::FumbleLost => {
                world.add(own.tally(Tally::FumblesLost), 1);
                world.add(personal(Personal::Turnovers)[0], 1);
            }
            Result::Safety => world.add(other.tally(Tally::Safeties), 1),
            _ => {}
        }
        if play.penalty != 0 {
            let offender = if play.penalty > 0 { other } else { own };
            world.add(offender.tally(Tally::Penalties), 1);
            world.add(offender.tally(Tally::PenaltyYards), play.penalty.abs() as i16);
        }
        if play.points == 6 {
            let tally =
                if play.kind == Kind::Run { Tally::RushingTouchdowns } else { Tally::PassingTouchdowns };
            personal(Personal::Touchdowns)
                .into_iter()
                .chain([own.tally(tally)])
                .for_each(|cell| world.add(cell, 1));
        } else if play.points == -6 {
            world.add(
                other.tally(if play.kind > Kind::Sack {
                    Tally::ReturnTouchdowns
                } else {
                    Tally::DefensiveTouchdowns
                }),
                1,
            );
        }
        if play.points != 0 {
            let (side, slot) =
                if play.points > 0 { (state.offense & 1, cast.carrier) } else { (state.defense(), NOBODY) };
            self.score(side, slot, play.points.abs(), period);
        }
    }

    #[inline(never)]
    fn score(&mut self, side: usize, slot: usize, points: i32, period: usize) {
        let cells = self.sides[side].cells;
        self.world.add(cells.by_period(ByPeriod::Points, period), points as i16);
        let already = usize::from(std::mem::replace(&mut self.has_score, true));
        self.sheet.scoring_teams[already..].iter().for_each(|&outcome| self.world.set(outcome, side + 1));
        if points != 6 {
            return;
        }
        self.world.add(cells.by_period(ByPeriod::Touchdowns, period), 1);
        if let Detail::Players(players) = &self.sheet.detail {
            for ordinal in [self.touchdowns.min(ORDINALS), ORDINALS] {
                self.world.set(players.scorers[ordinal], players.scorer_labels[side][slot].into());
            }
        }
        self.touchdowns += 1;
    }

    #[inline(always)]
    fn event(&mut self, state: &State, play: Play, cast: Cast) {
        let Squad { team, lineup, .. } = self.sides[state.offense & 1].squad;
        let label = |applies: bool, slot: usize| lineup.labels[select_unpredictable(applies, slot, NOBODY)];
        let mut points = state.points;
        points[if play.points > 0 { state.offense & 1 } else { state.defense() }] += play.points.abs();
        let plain =
            [Result::Plain, Result::Complete, Result::Incomplete, Result::Plain][(play.kind as usize).min(3)];
        let result = select_unpredictable(play.result == Result::Plain, plain, play.result);
        let event = PlayEvent {
            quarter: state.quarter as i8,
            clock: state.quarter_clock() as i16,
            offense: Label::at(team.index() as u16),
            down: state.down as i8,
            distance: state.distance as i8,
            yardline: state.yardline as i8,
            play_type: event::play_type(play.kind),
            result: event::result(result),
            yards: play.yards as i8,
            return_yards: play.returned as i8,
            penalty_yards: play.penalty as i8,
            first_down: play.first_down,
            touchdown: play.points.abs() == 6,
            passer: label(true, cast.passer),
            rusher: label(matches!(play.kind, Kind::Run | Kind::TwoPointRun), cast.carrier),
            receiver: label(
                matches!(play.kind, Kind::Catch | Kind::Incomplete | Kind::TwoPointPass),
                cast.carrier,
            ),
            kicker: label(
                matches!(play.kind, Kind::FieldGoal | Kind::ExtraPoint | Kind::Kickoff),
                lineup.kicker.into(),
            ),
            home_score: points[0] as i16,
            away_score: points[1] as i16,
        };
        self.world.event(|| event);
    }
}

fn period(state: &State) -> usize {
    (state.quarter as usize).min(PERIODS) - 1
}

impl Scorer for BoxScore<'_, '_> {
    #[inline(always)]
    fn down(&mut self, down: Down) {
        self.downs.push(down);
    }

    /// Inlined, so that each caller keeps only the part for its own kind of play.
    #[inline(always)]
    fn play(&mut self, state: &State, mut play: Play) {
        let (side, period) = (state.offense & 1, period(state));
        let mut cast = Cast { passer: NOBODY, carrier: NOBODY };
        if play.kind <= Kind::Sack || matches!(play.kind, Kind::TwoPointRun | Kind::TwoPointPass) {
            let luck = self.random.bits() as u8;
            cast = self.cast(side, &mut play, luck);
        }
        match play.kind {
            Kind::Penalty => self
                .world
                .add(self.sides[side].cells.by_period(ByPeriod::FirstDowns, period), play.first_down.into()),
            kind if kind <= Kind::Sack => self.scrimmage(state, play, cast, period),
            _ => {}
        }
        self.incident(state, play, cast, period);
        if self.world.records_events() {
            self.event_in_order(state, play, cast);
        }
    }

    #[inline(always)]
    fn drive(&mut self, state: &State) {
        let side = &self.sides[state.offense & 1];
        let rests = self.tables.relief.at(Situation::of(state)).covers(side.patience);
        let backup = usize::from(side.squad.lineup.backup);
        if (rests | (state.clock < side.hurt_at)) && state.quarter <= 4 && backup != NOBODY {
            self.settle();
            self.sides[state.offense & 1].passer = backup;
        }
    }

    fn possession(&mut self, side: usize, seconds: i32) {
        self.world.add(self.sides[side & 1].cells.tally(Tally::Possession), seconds as i16);
    }
}
