//! The rule book's numbers: points, yards and seconds.

pub const TOUCHDOWN_POINTS: i32 = 6;
pub const FIELD_GOAL_POINTS: i32 = 3;
pub const SAFETY_POINTS: i32 = 2;
pub const TWO_POINT_TRY_POINTS: i32 = 2;
pub const EXTRA_POINT_POINTS: i32 = 1;

/// Yards from goal line to goal line.
pub const FIELD: i32 = 100;
pub const END_ZONE: i32 = 10;
/// From the line of scrimmage back to the hold, and to the punter.
pub const HOLD: i32 = 8;
pub const EXTRA_POINT_YARDS: i32 = 33;
/// Yards to go on a first down.
pub const FIRST_DOWN_YARDS: i32 = 10;
/// The yard line that a touchback on a punt or a turnover comes out to.
pub const TOUCHBACK: i32 = 20;
/// The distances that a penalty is marked off by, unless it is a spot foul.
pub const FIXED_PENALTY_YARDS: [i8; 3] = [5, 10, 15];
/// Yards to the far goal line from the kicking team's 35, where it kicks off.
pub const KICKOFF_YARDLINE: i32 = 65;
/// Yards to the far goal line from the kicking team's 20, where it kicks after giving up a safety.
pub const SAFETY_KICK_YARDLINE: i32 = 80;

pub const QUARTERS: i32 = 4;
pub const QUARTER_SECONDS: i32 = 900;
/// The clock at the opening kickoff. It counts down through all four quarters.
pub const REGULATION: i32 = QUARTERS * QUARTER_SECONDS;
/// The clock at half-time.
pub const HALF_TIME: i32 = REGULATION / 2;
pub const TIMEOUTS_PER_HALF: i32 = 3;

pub const fn overtime_seconds(playoff: bool) -> i32 {
    if playoff { QUARTER_SECONDS } else { 600 }
}

pub const fn overtime_timeouts(playoff: bool) -> i32 {
    if playoff { TIMEOUTS_PER_HALF } else { 2 }
}
