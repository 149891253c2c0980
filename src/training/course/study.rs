//! A study's conditions, and the order in which each participant meets them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Settings;
use crate::log::Levels;
use crate::mission::Mission;

/// Every combination of some factors' levels: at least two.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition {
    pub levels: Levels,
    pub settings: Settings,
    /// What is flown, if that is a factor.
    pub mission: Option<Arc<Mission>>,
}

/// A participant's place in a study, as their record stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enrolment {
    /// From 1.
    pub participant: usize,
    /// Their row of the square, from 1.
    pub sequence: usize,
    /// Their conditions, in the order that they meet them.
    pub conditions: Vec<Levels>,
}

impl Study {
    /// How many participants make up one balanced set.
    pub fn sequences(&self) -> usize {
        let size = self.conditions.len();
        if size.is_multiple_of(2) { size } else { 2 * size }
    }

    /// A participant's row of a Williams square. Over one set, each condition comes equally often
    /// in each place, and equally often straight after each other condition.
    pub fn enrolment(&self, participant: usize) -> Enrolment {
        let (size, row) = (self.conditions.len(), participant.saturating_sub(1) % self.sequences());
        // The first row is 0, 1, n-1, 2, n-2 and so on, and each row adds one to the last.
        let first =
            |place: usize| if place % 2 == 1 { place.div_ceil(2) } else { size - place / 2 };
        let levels = |place| self.conditions[(first(place) + row) % size].levels.clone();
        let mut conditions: Vec<_> = (0..size).map(levels).collect();
        // An odd number of conditions is balanced only by the square's mirror image.
        if row >= size {
            conditions.reverse();
        }
        Enrolment { participant, sequence: row + 1, conditions }
    }

    pub fn condition(&self, levels: &Levels) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.levels == *levels)
    }
}
