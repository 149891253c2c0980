//! What the operator has agreed to: a path, and after it the heading that it ends on.

use std::sync::Arc;

use super::flying::Authority;
use super::manoeuvre::{Manoeuvre, Purpose};
use crate::pilot::Decision;
use crate::world::{Heading, Pass, Turn};

/// The path of one manoeuvre, as it was drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// How many legs had been flown where it begins. Unlike times, these do not depend on the wind.
    pub from_leg: f64,
    pub heading: Heading,
    pub turns: Vec<Turn>,
    /// The way that it takes.
    pub passes: Vec<Pass>,
    pub purpose: Purpose,
}

impl Path {
    pub fn of(decision: &Decision, manoeuvre: &Manoeuvre, from_leg: f64) -> Self {
        let later = decision.forecast.turns.iter().take(manoeuvre.legs).skip(1);
        Self {
            from_leg,
            heading: decision.forecast.start.heading,
            turns: [&decision.turn].into_iter().chain(later).copied().collect(),
            passes: decision.ways.first().map(|way| way.passes.clone()).unwrap_or_default(),
            purpose: manoeuvre.purpose.clone(),
        }
    }

    fn heading_at(&self, flown: f64) -> Heading {
        let legs = flown - self.from_leg;
        let turned = self
            .turns
            .iter()
            .enumerate()
            .map(|(leg, &turn)| turn * (legs - leg as f64).clamp(0.0, 1.0));
        turned.fold(self.heading, |heading, turn| heading + turn)
    }
}

/// What the tolerance is measured from.
#[derive(Clone, Debug, PartialEq)]
pub enum Agreed {
    Heading(Heading),
    /// With the authority on which its legs are flown.
    Path(Arc<Path>, Authority),
}

impl Agreed {
    pub fn heading_at(&self, flown: f64) -> Heading {
        match self {
            Self::Heading(heading) => *heading,
            Self::Path(path, _) => path.heading_at(flown),
        }
    }

    /// Its path, if a leg that begins when so many have been flown is on it.
    pub fn path_at(&self, flown: f64) -> Option<(&Path, Authority)> {
        let Self::Path(path, authority) = self else { return None };
        (self.legs_from(flown) > 0).then_some((path, *authority))
    }

    /// How many legs of its path are left when so many have been flown.
    pub fn legs_from(&self, flown: f64) -> usize {
        let Self::Path(path, _) = self else { return 0 };
        path.turns.len().saturating_sub((flown + 1e-6 - path.from_leg) as usize)
    }

    /// Whether advice for a turn point passes some hazard on the other side than was agreed.
    pub fn is_another_way(&self, decision: &Decision, flown: f64) -> bool {
        let Some(((path, _), way)) = self.path_at(flown).zip(decision.ways.first()) else {
            return false;
        };
        // Only the barrier at hand counts: a later one has its own prompt, and a passed one has no side.
        let is_at_hand =
            |pass: &&Pass| decision.passing.iter().any(|it| it.names.contains(&pass.name));
        let mut passes = way.passes.iter().filter(is_at_hand);
        passes.any(|new| path.passes.iter().any(|old| old.name == new.name && old.side != new.side))
    }
}
