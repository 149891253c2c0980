//! What a trajectory costs, in an order: zone crossings first, then steps.

use std::cmp::Ordering;
use std::ops::Add;

/// A cost, or the loss by which one exceeds another. No number of steps makes up for a crossing.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Cost {
    /// The stays on the wrong side of a zone.
    pub crossings: u32,
    /// Time plus risk: the paper's equation 29, made continuous.
    pub steps: f64,
}

impl Cost {
    pub const fn of_steps(steps: f64) -> Self {
        Self { crossings: 0, steps }
    }

    /// Its steps, unless a crossing makes them beside the point.
    pub fn only_steps(self) -> Option<f64> {
        (self.crossings == 0).then_some(self.steps)
    }

    /// What it loses beside another cost: nothing, if that is no lower.
    pub fn over(self, other: Self) -> Self {
        match self > other {
            true => Self {
                crossings: self.crossings - other.crossings,
                steps: self.steps - other.steps,
            },
            false => Self::default(),
        }
    }

    pub fn total_cmp(&self, other: &Self) -> Ordering {
        self.crossings.cmp(&other.crossings).then(self.steps.total_cmp(&other.steps))
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let crossings = self.crossings.saturating_add(other.crossings);
        Self { crossings, steps: self.steps + other.steps }
    }
}
