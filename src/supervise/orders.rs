//! The operator's orders.

use std::sync::Arc;

use super::agreement::Path;
use crate::mission::Fault;
use crate::world::{Cost, Pass, Restrictions, Threat, Waypoint};

/// Waypoints go by their places in the route in force, and threats by name.
#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    /// Take this way to the next waypoint or, with no passes, whichever the automation chooses.
    Pass(Vec<Pass>),
    /// Those before it are skipped. One that was reached already is flown to again.
    Direct(usize),
    Skip(usize),
    /// Fly to this before the mission's next waypoint.
    Add(Waypoint),
    Orbit,
    /// Go on with the route, after an orbit, an own heading or an order home.
    Resume,
    Home,
    /// Agree to the turns between the route's own legs together, or be asked for each again.
    AgreeRoute(bool),
    Correct(Correction),
    /// Accept the hand-over that is waiting.
    HandOver,
}

/// Something that the operator tells the automation about what it believes.
#[derive(Clone, Debug, PartialEq)]
pub enum Correction {
    /// This one is as the map shows it.
    Confirm(String),
    /// There is one here that the map does not show.
    Mark(Threat),
    /// This one is not there.
    Dismiss(String),
    /// The wind is as the aircraft measures it.
    Wind,
}

impl Correction {
    pub fn name(&self) -> &str {
        match self {
            Self::Confirm(name) | Self::Dismiss(name) | Self::Mark(Threat { name, .. }) => name,
            Self::Wind => Fault::WIND,
        }
    }
}

/// An order as it was given.
#[derive(Clone, Debug, PartialEq)]
pub struct Given {
    pub order: Order,
    /// The name of the waypoint that it is about, if it goes by a place.
    pub waypoint: String,
    /// The manoeuvre that was previewed with it, and so agreed to.
    pub path: Option<Arc<Path>>,
    pub merit: Option<Merit>,
}

/// What an order is truly worth, which only a grader may know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Merit {
    /// It puts right something that the automation had wrong.
    Right,
    /// It costs no more than the mission's margin.
    Harmless,
    /// A call asked for it.
    Asked,
    /// With what it loses, where that can be counted.
    Wrong(Cost),
}

impl Order {
    /// Whether giving it agrees to the manoeuvre that it begins. What the automation makes of a
    /// correction is asked for like any advice.
    pub fn agrees_to_path(&self) -> bool {
        !matches!(self, Self::Orbit | Self::AgreeRoute(_) | Self::Correct(_) | Self::HandOver)
    }

    /// Whether it leaves the advice as it is, and so says nothing against it.
    pub fn is_neutral(&self) -> bool {
        matches!(self, Self::AgreeRoute(_) | Self::HandOver)
    }
}

/// A way that is advised because a better one was rejected. Accepting it makes it binding.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub before: Arc<Restrictions>,
    /// Those not yet offered.
    pub others: Vec<Vec<Pass>>,
}
