//! Whether to go for it, kick or punt.

use super::grid::Situation;
use super::play::Scorer;
use super::rules::FIELD_GOAL_POINTS;
use super::{Game, Next};

/// The longest kick that a team with a choice counts on: about 55 yards.
pub(super) const KICKING_RANGE: i32 = 37;

impl<S: Scorer> Game<'_, S> {
    /// Punts or tries a field goal, or returns `None` if the offence goes for it.
    #[inline(never)]
    pub(super) fn fourth_down_kick(&mut self) -> Option<Next> {
        let at = Situation::of(&self.state);
        let in_range = self.state.yardline <= KICKING_RANGE;
        let lead = self.state.lead();
        if self.is_sudden_death() && self.state.field_goal_takes_lead() && in_range {
            return Some(self.field_goal());
        }

        let goes = self.random.happens(*self.tables.go.at(at));
        let tries_field_goal = self.random.happens(*self.tables.field_goal.at(at));
        // Behind in overtime, a punt loses, and so does a field goal that leaves the team behind.
        let kick_loses =
            self.state.is_overtime() && lead < 0 && (!tries_field_goal || lead < -FIELD_GOAL_POINTS);
        if goes || kick_loses {
            return None;
        }
        if self.random.happens(self.tables.playbook.spots.at(at).flag) {
            return Some(self.wiped_out());
        }
        Some(if tries_field_goal { self.field_goal() } else { self.punt(at) })
    }
}
