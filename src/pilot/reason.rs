//! Why the rules' answer did not stand, and why a waypoint cannot be reached. The words are in `text`.

use crate::plan::{NoWay, Objection};
use crate::world::{Point, Situation, Turn};

/// Why the turn proposed is not the rules' own.
#[derive(Clone, Debug, PartialEq)]
pub enum Overruled {
    /// What the rules said, and what was wrong with it.
    Because { rules: Turn, reason: Reason },
    /// As a log of format 1 has it.
    Quoted(String),
}

/// What is wrong with the rules' turn, beside the one chosen. Hazards and waypoints go by name.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Crosses(String),
    TooClose(String),
    /// It passes on the side that the operator has closed.
    ClosedSide(String),
    Misses(String),
    Riskier(String),
    /// It is so many seconds longer, perhaps for not lining up for a waypoint.
    Longer {
        seconds: f64,
        lining_up: Option<String>,
    },
    Weaves,
    /// It comes too close to this aircraft.
    Separation(String),
    /// It leaves no clear way on, so the guard turns away from this zone.
    Guard(String),
    /// There is no way on, so the aircraft waits.
    Orbits,
    /// The lookahead's turn, after which the rules are surer.
    SurerAfter(Turn),
    MilpPlans(Turn),
}

/// Why the advice does not lead clear to the end of the route.
#[derive(Clone, Debug, PartialEq)]
pub enum Blocked {
    /// A zone closes the way to a waypoint, at a place.
    NoWayRound { zone: String, waypoint: String, place: Point },
    /// Whatever it does, the aircraft will cross this zone.
    Cornered(String),
    /// No way passes this hazard on the side that was chosen.
    Bound(String),
    /// As a log of format 1 has it.
    Quoted(String),
}

impl Reason {
    pub fn of(objection: Objection, now: &Situation) -> Self {
        let name = |hazard| now.hazards.name(hazard).to_owned();
        let waypoint = |ahead: usize| now.route.get(ahead).map(|it| it.name.clone());
        match objection {
            Objection::Crosses(zone) => Self::Crosses(name(zone)),
            Objection::TooClose(zone) => Self::TooClose(name(zone)),
            Objection::ClosedSide(hazard) => Self::ClosedSide(name(hazard)),
            Objection::Misses(ahead) => Self::Misses(waypoint(ahead).unwrap_or_default()),
            Objection::Riskier(threat) => Self::Riskier(name(threat)),
            Objection::Longer(seconds, ahead) => {
                Self::Longer { seconds, lining_up: ahead.and_then(waypoint) }
            }
            Objection::Weaves => Self::Weaves,
        }
    }
}

impl Blocked {
    pub fn of(no_way: &NoWay, now: &Situation) -> Self {
        let name = |hazard| now.hazards.name(hazard).to_owned();
        match *no_way {
            NoWay::Closed { waypoint, zone, place } => {
                let waypoint =
                    now.route.get(waypoint).map(|it| it.name.clone()).unwrap_or_default();
                Self::NoWayRound { zone: name(zone), waypoint, place }
            }
            NoWay::Cornered(zone) => Self::Cornered(name(zone)),
            NoWay::Bound(hazard) => Self::Bound(name(hazard)),
        }
    }
}
