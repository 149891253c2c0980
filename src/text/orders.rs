//! Orders and manoeuvres in words.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use crate::mission::{Call, Mission, Request};
use crate::plan::Quarter;
use crate::supervise::{Correction, Given, Order, Proposal, Purpose};
use crate::world::{Heading, Pass, Side, Turn, rounded};

/// `left of SAM 1, right of SAM 2`.
pub fn pass_words(passes: &[Pass]) -> String {
    passes.iter().map(|pass| format!("{} of {}", pass.side, pass.name)).join(", ")
}

/// An order as it would be spoken, given the name of the waypoint that it goes by the place of.
pub fn order_words(order: &Order, waypoint: &str) -> String {
    match order {
        Order::Pass(passes) if passes.is_empty() => "take the automation's own way".into(),
        Order::Pass(passes) => format!("pass {}", pass_words(passes)),
        Order::Direct(_) => format!("go direct to {waypoint}"),
        Order::Skip(_) => format!("skip {waypoint}"),
        Order::Add(added) => format!("add {}", added.name),
        Order::HandOver => "accept the hand-over".into(),
        Order::Orbit => "orbit here".into(),
        Order::Resume => "resume".into(),
        Order::Home => "return home".into(),
        Order::AgreeRoute(true) => "fly the route's own turns unasked".into(),
        Order::AgreeRoute(false) => "ask for each turn again".into(),
        Order::Correct(Correction::Confirm(name)) => format!("mark {name} as the map has it"),
        Order::Correct(Correction::Mark(threat)) => format!("mark a threat as {}", threat.name),
        Order::Correct(Correction::Wind) => "plan on the measured wind".into(),
        Order::Correct(Correction::Dismiss(name)) => format!("dismiss {name}"),
    }
}

impl Display for Given {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&order_words(&self.order, &self.waypoint))
    }
}

/// To follow a turn: `, round SAM 1`.
impl Display for Purpose {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Unstated => Ok(()),
            Self::For(waypoint) => write!(f, ", for {waypoint}"),
            Self::Round(hazard) => write!(f, ", round {hazard}"),
            Self::Between((a, b)) => write!(f, ", between {a} and {b}"),
            Self::Through(threat) => write!(f, ", through {threat}"),
            Self::Past((other, Quarter::Behind)) => write!(f, ", behind {other}"),
            Self::Past((other, Quarter::Ahead)) => write!(f, ", ahead of {other}"),
            Self::Past((other, _)) => write!(f, ", clear of {other}"),
            Self::Waiting => f.write_str(", to orbit"),
        }
    }
}

/// `left to 335`, or `straight on, 012`.
pub fn turn_words(from: Heading, turn: Turn) -> String {
    match turn.degrees().round() {
        0.0 => format!("straight on, {}", from + turn),
        degrees => format!("{} to {}", Side::of(degrees), from + turn),
    }
}

/// What a proposal asks for: `left to 335, round SAM 1`.
pub fn manoeuvre_words(proposal: &Proposal) -> String {
    format!(
        "{}{}",
        turn_words(proposal.start().heading, proposal.whole_turn()),
        proposal.manoeuvre.purpose
    )
}

/// A call as it is heard. With its mission, it gives a threat's place as that can be typed.
pub fn call_words(Call { callsign, request, .. }: &Call, mission: Option<&Mission>) -> String {
    let asked = match (request, mission) {
        (Request::Take, _) => return format!("{callsign} is being handed to you"),
        (Request::Release, _) => return format!("{callsign} is to be handed to another operator"),
        (Request::Return, _) => "return home".into(),
        (Request::Orbit, _) => "orbit where you are".into(),
        (Request::Resume, _) => "resume your route".into(),
        (Request::Direct(waypoint), _) => format!("go direct to {waypoint}"),
        (Request::Mark(threat), None) => format!("mark {}", threat.name),
        (Request::Mark(threat), Some(mission)) => {
            let [a, b] = match mission.origin.map(|it| it.to_earth(threat.centre)) {
                Some(it) => [it.latitude(), it.longitude()].map(|it| rounded(it, 5)),
                None => threat.centre.to_array().map(|km| rounded(km, 3)),
            };
            format!(
                "mark {} at {a}, {b}, radius {}",
                threat.name,
                mission.units.distance_words(threat.radius_km)
            )
        }
    };
    format!("{callsign}, {asked}")
}
