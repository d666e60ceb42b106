//! Accepted penalties.

use std::hint::select_unpredictable;

use super::play::{Kind, Play, PlayResult, Scorer};
use super::rules::FIELD;
use super::scrimmage::DownCount;
use super::{Game, Next};

/// The one foul on a play that stands after which the down is replayed.
const HOLDING: i8 = -10;

impl<S: Scorer> Game<'_, S> {
    /// A penalty that cancels the snap, so that the down is replayed.
    #[inline(never)]
    pub(super) fn wiped_out(&mut self) -> Next {
        let flag = self.tables.flags.sample(&mut self.random);
        let at_the_spot = i32::from(flag.yards).min(self.state.yardline - 1);
        let marked_off = enforced(flag.yards.into(), self.state.yardline);
        let penalty = select_unpredictable(flag.is_spot_foul, at_the_spot, marked_off);
        let play = Play::new(Kind::Penalty, PlayResult::Plain, 0);
        // On the 1 there is no room to mark one off, and the snap is simply taken.
        if penalty == 0 {
            return Next::Snap;
        }
        self.advance(Play { penalty, first_down: flag.automatic_first_down, ..play }, DownCount::Replayed)
    }

    /// A penalty marked off from the end of a play that stands.
    #[inline(never)]
    pub(super) fn flagged_play(&mut self, play: Play) -> Next {
        let flag = self.tables.late_flags.sample(&mut self.random);
        let penalty = enforced(flag.yards.into(), self.state.yardline - play.yards);
        let first_down = flag.automatic_first_down && penalty > 0;
        let is_holding = flag.yards == HOLDING && penalty < 0;
        let count = if is_holding { DownCount::Replayed } else { DownCount::Advances };
        self.advance(Play { penalty, first_down, ..play }, count)
    }

    /// Yards for the receiving team, which has the ball `spot` yards from its own goal line.
    pub(super) fn return_penalty(&mut self, spot: i32) -> i32 {
        if !self.random.happens(self.tables.chances.return_flag) {
            return 0;
        }
        let yards = self.tables.return_flags.sample(&mut self.random);
        enforced(yards.into(), FIELD - spot)
    }
}

/// No penalty moves the ball more than half the distance to the goal.
fn enforced(yards: i32, yardline: i32) -> i32 {
    yards.max(-((FIELD - yardline) >> 1)).min(yardline >> 1)
}
