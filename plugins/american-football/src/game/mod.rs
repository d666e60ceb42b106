//! One game, play by play.
//!
//! The engine knows teams and no players. Who ran or caught is the [`Scorer`]'s business, drawn from
//! another stream, so a change of roster never changes a score and a line can be met by table look-up.

mod clock;
mod clock_management;
mod form;
mod fourth_down;
pub mod gains;
pub mod grid;
pub mod habits;
mod kicks;
mod overtime;
mod penalties;
pub mod play;
pub mod playbook;
pub(crate) mod rules;
mod scoring;
mod scrimmage;
pub mod start;
pub mod tables;
pub mod volume;

use playout_sdk::{Chance, Random};
use serde::{Deserialize, Serialize};

use self::form::{CHANCE_ONE, Form};
use self::habits::Habits;
use self::play::{Play, Scorer};
use self::rules::{
    FIELD, FIELD_GOAL_POINTS, FIRST_DOWN_YARDS, HALF_TIME, KICKOFF_YARDLINE, QUARTER_SECONDS, QUARTERS,
    TIMEOUTS_PER_HALF,
};
use self::start::Start;
use self::tables::Tables;
use crate::tuning::Tuning;

/// The home side's index in any pair that has one value for each side.
pub const HOME: usize = 0;
/// The away side's index in any such pair.
pub const AWAY: usize = 1;
/// An edge of 1 in the engine's fixed point.
const EDGE_ONE: i32 = 4096;

/// How one team's offence plays in one game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Offense {
    /// A play's rank `u` among real plays, worst to best, becomes `u + edge·u·(1 − u)`.
    pub edge: f32,
    pub habits: Habits,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Matchup {
    /// The home side's offence, then the away side's.
    pub offenses: [Offense; 2],
    /// A playoff game cannot end tied.
    pub playoff: bool,
}

/// How a game ended. Each pair is indexed by side.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Final {
    pub points: [i16; 2],
    pub touchdowns: [u8; 2],
    pub overtime: bool,
}

/// The situation before a play.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The side with the ball: [`HOME`] or [`AWAY`].
    pub offense: usize,
    /// 0 on a kickoff or a try.
    pub down: i32,
    pub distance: i32,
    /// Yards to the goal line that the offence attacks.
    pub yardline: i32,
    /// From 1. Each overtime period is one more.
    pub quarter: i32,
    /// Seconds left in regulation, or in the overtime period.
    pub clock: i32,
    pub points: [i32; 2],
}

impl State {
    /// The side with the ball. The mask spares a bounds check wherever it indexes a pair.
    #[inline(always)]
    pub fn offense(&self) -> usize {
        self.offense & 1
    }

    /// The side without the ball.
    #[inline(always)]
    pub fn defense(&self) -> usize {
        !self.offense & 1
    }

    /// The offence's lead, which is negative when it trails.
    #[inline(always)]
    pub fn lead(&self) -> i32 {
        self.points[self.offense()] - self.points[self.defense()]
    }

    #[inline(always)]
    pub fn is_overtime(&self) -> bool {
        self.quarter > QUARTERS
    }

    /// Seconds left in the quarter, or in the overtime period.
    pub fn quarter_clock(&self) -> i32 {
        self.clock - QUARTER_SECONDS * (QUARTERS - self.quarter).max(0)
    }

    /// Whether the offence is level or behind, and three points would put it ahead.
    #[inline(always)]
    fn field_goal_takes_lead(&self) -> bool {
        (1 - FIELD_GOAL_POINTS..=0).contains(&self.lead())
    }
}

/// What comes after a play. No variant holds a side, so that the game's loop passes and matches one byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Next {
    Snap,
    HomeKickoff,
    AwayKickoff,
    GameOver,
}

impl Next {
    #[inline(always)]
    fn kickoff(kicker: usize) -> Self {
        if kicker == HOME { Self::HomeKickoff } else { Self::AwayKickoff }
    }
}

/// A game in progress. Each sibling module adds one chapter of the rules to it.
struct Game<'a, S> {
    state: State,
    random: Random,
    tables: &'a Tables,
    scorer: &'a mut S,
    forms: [Form; 2],
    dropped_interceptions: Chance,
    /// [`Tuning::chasing`], in the engine's fixed point.
    chasing: i32,
    playoff: bool,
    timeouts: [i32; 2],
    touchdowns: [u8; 2],
    /// The clock at the next stop that no team calls: a two-minute warning or the end of a quarter.
    next_stop: i32,
    /// While the clock is above this, time runs with no rule or decision to bend it.
    watch_from: i32,
    /// Once the clock is down to this, it shapes decisions.
    closing_from: i32,
    /// The clock when the offence got the ball.
    held_since: i32,
    /// Possessions that have ended in overtime.
    overtime_possessions: u32,
    /// Whether the offence has lined up to spike the ball.
    spiking: bool,
    /// Where the next kickoff is from.
    kickoff_yardline: i32,
}

/// Plays a game from its opening kickoff to its end.
#[inline]
pub fn play(
    tables: &Tables,
    tuning: &Tuning,
    matchup: &Matchup,
    random: Random,
    scorer: &mut impl Scorer,
) -> Final {
    play_from(None, tables, tuning, matchup, random, scorer)
}

/// Plays a game to its end, from `start` if it has begun.
#[inline]
pub fn play_from(
    start: Option<&Start>,
    tables: &Tables,
    tuning: &Tuning,
    matchup: &Matchup,
    mut random: Random,
    scorer: &mut impl Scorer,
) -> Final {
    let forms = Form::draw(matchup, tuning, &mut random);
    let opening = Start::opening((random.bits() & 1) as usize);
    let start = start.unwrap_or(&opening);
    let mut game = Game {
        state: State::default(),
        random,
        tables,
        scorer,
        forms,
        dropped_interceptions: Chance::new(tuning.dropped_interceptions),
        chasing: (tuning.chasing * CHANCE_ONE) as i32,
        playoff: matchup.playoff,
        timeouts: [0; 2],
        touchdowns: [0; 2],
        next_stop: 0,
        watch_from: 0,
        closing_from: 0,
        held_since: 0,
        overtime_possessions: 0,
        spiking: false,
        kickoff_yardline: KICKOFF_YARDLINE,
    };
    let is_first_half = start.state.quarter <= 2;
    if is_first_half {
        game.take_up(start);
    }
    for form in &mut game.forms {
        form.start_second_half(tuning);
    }
    if is_first_half {
        game.half(3, HALF_TIME, TIMEOUTS_PER_HALF, start.kicked_first ^ 1);
    } else {
        game.take_up(start);
    }
    if !game.state.is_overtime() && game.state.lead() == 0 {
        game.overtime();
    }
    let overtime = game.state.is_overtime();
    Final { points: game.state.points.map(|points| points as i16), touchdowns: game.touchdowns, overtime }
}

impl<S: Scorer> Game<'_, S> {
    /// Plays a half, or overtime, from its opening kickoff.
    fn half(&mut self, quarter: i32, clock: i32, timeouts: i32, kicker: usize) {
        self.state = State { quarter, clock, ..self.state };
        self.timeouts = [timeouts; 2];
        self.held_since = clock;
        self.spiking = false;
        self.kickoff_yardline = KICKOFF_YARDLINE;
        self.set_next_stop();
        self.play_half(Next::kickoff(kicker));
    }

    /// Plays what is left of a half, or of overtime.
    #[inline(never)]
    fn play_half(&mut self, mut next: Next) {
        let end = if self.state.quarter <= 2 { HALF_TIME } else { 0 };
        while self.state.clock > end && next != Next::GameOver {
            next = match next {
                Next::Snap => self.snap(),
                _ => self.kickoff(usize::from(next == Next::AwayKickoff)),
            };
        }
        self.book_possession();
    }

    #[inline(always)]
    fn record(&mut self, play: Play) {
        self.scorer.play(&self.state, play);
    }

    /// Credits the offence with the time since it got the ball.
    fn book_possession(&mut self) {
        let seconds = self.held_since - self.state.clock;
        self.held_since = self.state.clock;
        self.scorer.possession(self.state.offense, seconds);
    }

    /// Gives `side` a first down, `yardline` yards from the goal.
    fn start_drive(&mut self, side: usize, yardline: i32) -> Next {
        self.book_possession();
        let yardline = yardline.clamp(1, FIELD - 1);
        let distance = yardline.min(FIRST_DOWN_YARDS);
        self.state = State { offense: side, down: 1, distance, yardline, ..self.state };
        self.scorer.drive(&self.state);
        Next::Snap
    }

    /// The defence takes the ball at a spot, given as yards from the goal that it was defending.
    fn change_possession(&mut self, spot: i32) -> Next {
        if self.possession_ends_game() {
            Next::GameOver
        } else {
            self.start_drive(self.state.defense(), FIELD - spot)
        }
    }
}
