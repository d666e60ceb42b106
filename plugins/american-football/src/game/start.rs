//! Takes a game up from any moment.

use serde::{Deserialize, Serialize};

use super::play::Scorer;
use super::rules::{KICKOFF_YARDLINE, QUARTER_SECONDS, QUARTERS, REGULATION, TIMEOUTS_PER_HALF};
use super::{Game, Next, State};

/// What the offence does next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    Snap,
    /// It kicks off, from the state's yard line.
    Kickoff,
    Try,
}

/// A moment of a game, with all that the rules need to go on from it. Each pair is indexed by side.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub state: State,
    pub step: Step,
    pub timeouts: [i32; 2],
    /// The side that kicked off to start the game, and so receives after half-time.
    pub kicked_first: usize,
    /// Possessions that have ended in overtime.
    pub overtime_possessions: u32,
    pub touchdowns: [u8; 2],
}

impl Start {
    /// The opening kickoff.
    #[inline(always)]
    pub fn opening(kicker: usize) -> Self {
        Self {
            state: State {
                offense: kicker,
                yardline: KICKOFF_YARDLINE,
                quarter: 1,
                clock: REGULATION,
                ..State::default()
            },
            step: Step::Kickoff,
            timeouts: [TIMEOUTS_PER_HALF; 2],
            kicked_first: kicker,
            overtime_possessions: 0,
            touchdowns: [0; 2],
        }
    }

    /// How many quarters, counting each period of overtime as one, are over.
    pub fn finished_quarters(&self) -> i32 {
        let has_run_out = self.state.quarter_clock() == 0 && self.step != Step::Try;
        self.state.quarter - 1 + i32::from(has_run_out)
    }

    /// How many quarters have had a play.
    pub fn begun_quarters(&self) -> i32 {
        let State { quarter, .. } = self.state;
        let is_fresh =
            quarter <= QUARTERS && self.state.quarter_clock() == QUARTER_SECONDS && self.step != Step::Try;
        quarter - i32::from(is_fresh)
    }
}

impl<S: Scorer> Game<'_, S> {
    /// Plays from `start` to the end of its half, or of overtime.
    #[inline(always)]
    pub(super) fn take_up(&mut self, start: &Start) {
        self.state = start.state;
        self.timeouts = start.timeouts;
        self.touchdowns = start.touchdowns;
        self.overtime_possessions = start.overtime_possessions;
        self.held_since = start.state.clock;

        let offense = start.state.offense();
        let next = match start.step {
            Step::Snap => Next::Snap,
            Step::Kickoff => {
                self.kickoff_yardline = start.state.yardline;
                Next::kickoff(offense)
            }
            Step::Try => self.take_up_try(),
        };
        // A quarter whose time has run out gives way to the next.
        self.stop_clock(0);
        self.play_half(next);
    }
}
