//! What each world draws for a whole season: teams' strengths, and players' absences and roles.
//!
//! Each is drawn when a game first needs it, from a stream of its own, so it is the same whichever games are played.

use std::cell::OnceCell;
use std::f32::consts::FRAC_1_SQRT_2;
use std::rc::Rc;

use playout_sdk::{Chunk, Stream};

use crate::game::{AWAY, HOME, Matchup};
use crate::league::{TEAMS, Team};
use crate::outcomes::event::PlayEvent;
use crate::plan::turnout::{Doubt, Turnout};
use crate::plan::{Contest, Football};
use crate::players::SLOTS;
use crate::players::health::Course;
use crate::players::usage::Attendance;

const STRENGTH: Stream = Stream::named("strength");

/// How much better than its rating a team is in one world, in sds.
#[derive(Clone, Copy)]
struct Strength {
    offense: f32,
    defense: f32,
}

/// Who meets in one world's game, and how it is priced.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub teams: [Team; 2],
    pub contest: Contest,
}

/// The seasons that bear on one turnout, each by world.
struct Seasons {
    /// Those that decide whether a player plays, each with his slot.
    at_risk: Vec<(u8, Rc<[Course]>)>,
    /// Each worker's, unless roles have had no time to drift.
    drifting: Vec<Rc<[Course]>>,
}

pub struct Luck<'a> {
    plan: &'a Football,
    /// By team and then world.
    strengths: [OnceCell<Vec<Strength>>; TEAMS],
    /// By a player's number and then world.
    courses: Vec<OnceCell<Rc<[Course]>>>,
    /// By turnout.
    seasons: Vec<OnceCell<Seasons>>,
}

impl<'a> Luck<'a> {
    pub fn new(plan: &'a Football) -> Self {
        Self {
            plan,
            strengths: Default::default(),
            courses: vec![OnceCell::new(); plan.prognosis.frailties.len()],
            seasons: plan.turnouts.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    /// The priced matchup, moved by how strong the two teams are in one world, and by who is missing.
    pub fn matchup(
        &self,
        chunk: &Chunk<PlayEvent>,
        world: usize,
        Pairing { teams, contest }: Pairing,
    ) -> Matchup {
        let mut matchup = contest.matchup;
        if contest.noise > 0.0 {
            let [home, away] = teams.map(|team| self.strengths(chunk, team)[world]);
            let scale = contest.noise * FRAC_1_SQRT_2;
            matchup.offenses[HOME].edge += scale * (home.offense - away.defense);
            matchup.offenses[AWAY].edge += scale * (away.offense - home.defense);
        }
        for side in [HOME, AWAY] {
            let turnout = &self.plan.turnouts[usize::from(contest.turnouts[side])];
            let slots = turnout.stakes.iter().map(|stake| stake.slot);
            let absent = slots.map(|slot| self.absence(chunk, world, teams[side], turnout, slot)).sum();
            matchup.offenses[side].edge += turnout.edge(absent);
        }
        matchup
    }

    #[inline]
    pub fn attendance(&self, chunk: &Chunk<PlayEvent>, world: usize, team: Team, turnout: u16) -> Attendance {
        let index = usize::from(turnout);
        let turnout = &self.plan.turnouts[index];
        let seasons = self.seasons[index].get_or_init(|| self.seasons_of(chunk, team, turnout));

        let mut attendance = Attendance::default();
        for (slot, courses) in &seasons.at_risk {
            attendance.absent |= u32::from(courses[world].misses(turnout.week)) << slot;
        }
        for doubt in &turnout.doubts {
            attendance.absent |= u32::from(sits_out(doubt, chunk, world)) << doubt.slot;
        }
        for (drift, courses) in attendance.drifts.iter_mut().zip(&seasons.drifting) {
            *drift = courses[world].drift;
        }
        attendance
    }

    fn seasons_of(&self, chunk: &Chunk<PlayEvent>, team: Team, turnout: &Turnout) -> Seasons {
        let courses = |slot| self.courses(chunk, team, slot).clone();
        let at_risk = (0..SLOTS as u8).filter(|slot| turnout.at_risk >> slot & 1 == 1);
        let workers = &self.plan.lineups[usize::from(turnout.lineup)].workers;
        let drifting = workers.iter().filter(|_| turnout.weeks_ahead > 0);
        Seasons {
            at_risk: at_risk.map(|slot| (slot, courses(slot))).collect(),
            drifting: drifting.map(|worker| courses(worker.slot)).collect(),
        }
    }

    /// The bit of a player's slot if he is absent, and else 0.
    #[inline(always)]
    fn absence(
        &self,
        chunk: &Chunk<PlayEvent>,
        world: usize,
        team: Team,
        turnout: &Turnout,
        slot: u8,
    ) -> u32 {
        if turnout.at_risk >> slot & 1 == 1 {
            return u32::from(self.courses(chunk, team, slot)[world].misses(turnout.week)) << slot;
        }
        let doubt = turnout.doubts.iter().find(|doubt| doubt.slot == slot);
        u32::from(doubt.is_some_and(|doubt| sits_out(doubt, chunk, world))) << slot
    }

    #[inline(always)]
    fn courses(&self, chunk: &Chunk<PlayEvent>, team: Team, slot: u8) -> &Rc<[Course]> {
        let number =
            usize::from(self.plan.numbers[team.index()][usize::from(slot)].expect("a slot of a lineup"));
        self.courses[number].get_or_init(|| {
            let prognosis = &self.plan.prognosis;
            let frailty = prognosis.frailties[number];
            let draw = |world| prognosis.hazards.course(frailty, chunk.random(frailty.stream, world));
            (0..chunk.worlds()).map(draw).collect()
        })
    }

    fn strengths(&self, chunk: &Chunk<PlayEvent>, team: Team) -> &[Strength] {
        self.strengths[team.index()].get_or_init(|| {
            let stream = STRENGTH.child(team.current_code());
            let draw = |world| {
                let mut random = chunk.random(stream, world);
                Strength { offense: random.normal() as f32, defense: random.normal() as f32 }
            };
            (0..chunk.worlds()).map(draw).collect()
        })
    }
}

/// Whether a doubtful player misses his game in one world.
#[inline(always)]
fn sits_out(doubt: &Doubt, chunk: &Chunk<PlayEvent>, world: usize) -> bool {
    chunk.random(doubt.stream, world).happens(doubt.absent)
}
