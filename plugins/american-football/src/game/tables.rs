//! What real teams do and what comes of it, from `data/tables.json`, in the form that a play reads.

use std::sync::LazyLock;

use playout_sdk::{Chance, Quantiles};
use serde::Deserialize;

use super::EDGE_ONE;
use super::clock::{FLAG_SECONDS, SECOND, Time};
use super::gains::{Gain, Gains};
use super::grid::{CLOCK, DISTANCE, DOWN, Fitted, Grid, LEAD, YARDLINE};
use super::play::{Kind, PlayResult};
use super::playbook::{Playbook, Sources};
use super::rules::FIXED_PENALTY_YARDS;

pub static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    Tables::new(serde_json::from_str(include_str!("../../data/tables.json")).expect("the bundled tables"))
});

/// How many equally likely times between plays each situation has.
pub const HUDDLES: usize = 16;

/// A distribution that is sampled with one load.
pub type Draw<T> = Quantiles<T, 1024>;
pub type ByScore<T> = Grid<T, { LEAD | CLOCK }>;
pub type ByField<T> = Grid<T, { DOWN | DISTANCE | YARDLINE }>;
/// The chance of calling a drop-back.
pub type PassGrid = Grid<Chance, { DOWN | DISTANCE | YARDLINE | LEAD | CLOCK }>;

/// One value for each play call.
#[derive(Debug, Clone, Copy)]
pub struct ByCall<T> {
    pub run: T,
    pub dropback: T,
}

impl<T> ByCall<T> {
    #[inline(always)]
    pub fn map<U>(self, change: impl Fn(T) -> U) -> ByCall<U> {
        ByCall { run: change(self.run), dropback: change(self.dropback) }
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum FittedGain {
    Gain,
    Fumble,
    Incomplete,
    Interception,
    Sack,
    StripSack,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KickKind {
    Touchback,
    Dead,
    Return,
    Touchdown,
    Fumble,
    Blocked,
}

impl KickKind {
    pub fn result(self) -> PlayResult {
        match self {
            Self::Touchback => PlayResult::Touchback,
            Self::Dead => PlayResult::Downed,
            Self::Return | Self::Touchdown => PlayResult::Returned,
            Self::Fumble => PlayResult::FumbleLost,
            Self::Blocked => PlayResult::Blocked,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Kick {
    pub kind: KickKind,
    /// A punt's length, or the receiving team's own yard line at the end of a kickoff.
    pub yards: i8,
    pub returned: i8,
}

#[derive(Debug, Clone, Copy)]
pub struct Flag {
    /// Positive against the defence.
    pub yards: i8,
    pub automatic_first_down: bool,
    /// Whether it is marked where it happened, as pass interference is, and not at a fixed distance.
    pub is_spot_foul: bool,
}

/// Chances that do not depend on the situation.
#[derive(Debug, Deserialize)]
pub struct Chances<T> {
    pub extra_point: T,
    pub two_point: T,
    pub two_point_pass: T,
    pub onside_recovery: T,
    pub late_flag: T,
    pub return_flag: T,
    pub flag_stops_clock: T,
    pub quarterback_replaced: T,
}

/// Mean seconds from snap to whistle.
#[derive(Debug, Deserialize)]
struct Seconds {
    run: f32,
    catch: f32,
    incomplete: f32,
    sack: f32,
    turnover: f32,
    punt: f32,
    field_goal: f32,
    kickoff_return: f32,
    /// To the next snap.
    flag: f32,
}

/// Mean times from snap to whistle.
#[derive(Debug)]
pub struct Times {
    /// By [kind of play](super::play::SCRIMMAGE_KINDS).
    pub scrimmage: [Time; 4],
    pub turnover: Time,
    pub punt: Time,
    pub field_goal: Time,
    pub kickoff_return: Time,
    /// What follows a flag that does not stop the clock.
    pub rest_of_huddle: Time,
}

impl Times {
    fn new(seconds: &Seconds, flag_stops_clock: Chance) -> Self {
        let time = |seconds: f32| (seconds * SECOND as f32) as Time;
        let after_flag = f64::from(seconds.flag) - f64::from(FLAG_SECONDS);
        let rest_of_huddle = after_flag / (1.0 - flag_stops_clock.probability());
        Self {
            scrimmage: [seconds.run, seconds.catch, seconds.incomplete, seconds.sack].map(time),
            turnover: time(seconds.turnover),
            punt: time(seconds.punt),
            field_goal: time(seconds.field_goal),
            kickoff_return: time(seconds.kickoff_return),
            rest_of_huddle: (rest_of_huddle * f64::from(SECOND)) as Time,
        }
    }
}

#[derive(Debug)]
pub struct Tables {
    pub playbook: Playbook,
    /// The chance of going for it on fourth down.
    pub go: Grid<Chance, { DISTANCE | YARDLINE | LEAD | CLOCK }>,
    /// The chance that a fourth-down kick is a field goal and not a punt.
    pub field_goal: Grid<Chance, { YARDLINE | LEAD | CLOCK }>,
    pub field_goal_made: Grid<Chance, YARDLINE>,
    /// The chance of going for two after a touchdown.
    pub two_point: ByScore<Chance>,
    pub onside: ByScore<Chance>,
    /// The chance of kneeling to end the first half.
    pub half_kneel: Grid<Chance, { YARDLINE | CLOCK }>,
    /// The chance that a run or a catch stops the clock.
    pub out_of_bounds: ByCall<ByScore<Chance>>,
    /// The chance that the backup quarterback is in, because the game is decided.
    pub relief: ByScore<Chance>,
    /// Penalties that cancel the snap.
    pub flags: Draw<Flag>,
    /// Penalties after a play that stands.
    pub late_flags: Draw<Flag>,
    /// Penalties on a kick, in yards for the receiving team.
    pub return_flags: Draw<i8>,
    pub kickoff: Draw<Kick>,
    pub punt: Grid<Draw<Kick>, YARDLINE>,
    /// Yards returned. 100 is a touchdown from anywhere.
    pub interception_return: Draw<i8>,
    pub fumble_return: Draw<i8>,
    pub chances: Chances<Chance>,
    pub times: Times,
}

/// Rows of kind, yards, yards returned and count.
type Kicks = Vec<(KickKind, i8, i8, f64)>;

#[derive(Deserialize)]
struct FittedGains {
    #[serde(flatten)]
    grid: Fitted<u8>,
    results: Vec<Vec<(FittedGain, i8, f64)>>,
}

/// The layout of `data/tables.json`. Chances in grids are in thousandths, and each list's rows end
/// in a count.
#[derive(Deserialize)]
struct File {
    pass: Fitted<u16>,
    go: Fitted<u16>,
    field_goal: Fitted<u16>,
    field_goal_made: Fitted<u16>,
    two_point: Fitted<u16>,
    onside: Fitted<u16>,
    half_kneel: Fitted<u16>,
    run_stops: Fitted<u16>,
    catch_stops: Fitted<u16>,
    flag: Fitted<u16>,
    relief: Fitted<u16>,
    runoff: Fitted<[u8; HUDDLES]>,
    run: FittedGains,
    dropback: FittedGains,
    run_edge: Fitted<f64>,
    dropback_edge: Fitted<f64>,
    flags: Vec<(i8, u8, f64)>,
    late_flags: Vec<(i8, u8, f64)>,
    return_flags: Vec<(i8, f64)>,
    kickoff: Kicks,
    punt: Fitted<Kicks>,
    interception_return: Vec<(i8, f64)>,
    fumble_return: Vec<(i8, f64)>,
    chances: Chances<f64>,
    seconds: Seconds,
}

impl Tables {
    fn new(file: File) -> Self {
        let chance = |thousandths: u16| Chance::new(f64::from(thousandths) / 1000.0);
        let edge = |edge: f64| (edge * f64::from(EDGE_ONE)).round() as i32;
        let runs = gain_tables(file.run.results, Kind::Run);
        let dropbacks = gain_tables(file.dropback.results, Kind::Catch);
        let gains = Grid::new(file.run.grid.paired(file.dropback.grid), |table| ByCall {
            run: &runs[usize::from(table.run)],
            dropback: &dropbacks[usize::from(table.dropback)],
        });
        let out_of_bounds = ByCall { run: file.run_stops, dropback: file.catch_stops };
        let flag_stops_clock = Chance::new(file.chances.flag_stops_clock);

        Self {
            playbook: Playbook::new(Sources {
                pass: &Grid::new(file.pass, chance),
                gains: &gains,
                flag: &Grid::new(file.flag, chance),
                edge: &Grid::new(file.run_edge.paired(file.dropback_edge), |edges| edges.map(edge)),
                runoff: &Grid::new(file.runoff, |seconds| seconds),
            }),
            go: Grid::new(file.go, chance).by_clock(),
            field_goal: Grid::new(file.field_goal, chance),
            field_goal_made: Grid::new(file.field_goal_made, chance),
            two_point: Grid::new(file.two_point, chance),
            onside: Grid::new(file.onside, chance),
            half_kneel: Grid::new(file.half_kneel, chance),
            out_of_bounds: out_of_bounds.map(|fitted| Grid::new(fitted, chance)),
            relief: Grid::new(file.relief, chance),
            flags: flags(file.flags),
            late_flags: flags(file.late_flags),
            return_flags: draw(file.return_flags, |entry| entry),
            kickoff: kicks(file.kickoff),
            punt: Grid::new(file.punt, kicks),
            interception_return: draw(file.interception_return, |entry| entry),
            fumble_return: draw(file.fumble_return, |entry| entry),
            chances: Chances {
                extra_point: Chance::new(file.chances.extra_point),
                two_point: Chance::new(file.chances.two_point),
                two_point_pass: Chance::new(file.chances.two_point_pass),
                onside_recovery: Chance::new(file.chances.onside_recovery),
                late_flag: Chance::new(file.chances.late_flag),
                return_flag: Chance::new(file.chances.return_flag),
                flag_stops_clock,
                quarterback_replaced: Chance::new(file.chances.quarterback_replaced),
            },
            times: Times::new(&file.seconds, flag_stops_clock),
        }
    }
}

fn kicks(list: Kicks) -> Draw<Kick> {
    draw(list, |(kind, yards, returned, count)| (Kick { kind, yards, returned }, count))
}

fn flags(list: Vec<(i8, u8, f64)>) -> Draw<Flag> {
    draw(list, |(yards, first_down, count)| {
        let automatic_first_down = first_down > 0;
        let is_spot_foul = automatic_first_down && !FIXED_PENALTY_YARDS.contains(&yards);
        (Flag { yards, automatic_first_down, is_spot_foul }, count)
    })
}

/// They are made once, and last as long as the program. `gained` is the kind of a play that gains.
fn gain_tables(lists: Vec<Vec<(FittedGain, i8, f64)>>, gained: Kind) -> &'static [Gains] {
    let entry = |(fitted, yards, count)| {
        let (kind, is_turnover) = match fitted {
            FittedGain::Gain => (gained, false),
            FittedGain::Fumble => (gained, true),
            FittedGain::Incomplete => (Kind::Incomplete, false),
            FittedGain::Interception => (Kind::Incomplete, true),
            FittedGain::Sack => (Kind::Sack, false),
            FittedGain::StripSack => (Kind::Sack, true),
        };
        (Gain::new(kind, yards, is_turnover), count)
    };
    Vec::leak(lists.into_iter().map(|list| Gains::new(&draw(list, entry))).collect())
}

fn draw<F, T: Copy>(list: Vec<F>, entry: impl Fn(F) -> (T, f64)) -> Draw<T> {
    Quantiles::new(&list.into_iter().map(entry).collect::<Vec<_>>()).expect("a fitted list has counts")
}
