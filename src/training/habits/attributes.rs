//! What an operator can see when a proposal comes, as numbers and in words.
//!
//! Distances are in steps, so that habits carry over between a jet's missions and a drone's.

use crate::learn::correction::{Test, number_words};
use crate::session::Flight;
use crate::supervise::Proposal;
use crate::world::{Forecast, rounded};

/// The attributes' names in a habits file. Of two that explain as much, the earlier is used.
pub(super) const NAMES: [&str; 13] = [
    "tell",
    "offered",
    "turn_size_deg",
    "turn_deg",
    "advice_enters",
    "holding_enters",
    "overruled",
    "confidence_percent",
    "threat_steps",
    "threat_bearing_deg",
    "target_bearing_deg",
    "clearance_steps",
    "map_mismatch_steps",
];

/// A value for each of [`NAMES`].
pub(super) type Attributes = [f64; NAMES.len()];

/// Anything further than this is simply far.
const FAR_STEPS: f64 = 10.0;

pub(super) fn attributes(flight: &Flight, proposal: &Proposal) -> Attributes {
    let (decision, start) = (&proposal.decision, proposal.start());
    // The map shows the truth, whatever the automation believes.
    let own = flight.selected();
    let on_map = own.situation_at(proposal, &flight.truth);
    let steps = |km: Option<f64>| {
        km.map_or(FAR_STEPS, |km| (km / on_map.aircraft.step_km()).clamp(-FAR_STEPS, FAR_STEPS))
    };
    let clearance =
        |forecast: &Forecast| steps(forecast.closest.as_ref().map(|closest| closest.km));
    let enters =
        |forecast: &Forecast| f64::from(forecast.intrusion.is_some() || forecast.breach.is_some());
    let threat = on_map.hazards.nearest_threat(start.position);
    let mismatch = if **flight.perception() == Default::default() {
        0.0
    } else {
        let turns = decision.forecast.turns.iter().copied();
        (clearance(&decision.forecast) - clearance(&Forecast::of(&on_map, turns))).abs()
    };
    [
        f64::from(!flight.tells(own).is_empty()),
        f64::from(own.ledger.offer.is_some()),
        proposal.turn().degrees().abs(),
        proposal.turn().degrees(),
        enters(&decision.forecast),
        enters(&proposal.hold),
        f64::from(decision.overruled.is_some()),
        100.0 * decision.explanation.confidence,
        steps(threat.map(|threat| threat.clearance_km(start.position))),
        threat.map_or(0.0, |threat| start.bearing_to(threat.centre).degrees()),
        on_map.route.first().map_or(0.0, |next| start.bearing_to(next.position).degrees()),
        clearance(&decision.forecast),
        mismatch,
    ]
    .map(|value| rounded(value, 2))
}

/// `the turn is over 30 degrees`.
pub(super) fn test_words(test: &Test) -> String {
    let &[(index, 1.0)] = test.sum.0.as_slice() else { return test.text(&NAMES) };
    let pick = |above: &str, below: &str| if test.above { above } else { below }.to_owned();
    let amount = format!("{} {}", pick("over", "at most"), number_words(test.threshold));
    let bearing = || match (test.threshold, pick("right", "left")) {
        (0.0, side) => format!("to the {side}"),
        (..0.0, side) => format!("further {side} than {} degrees left", -test.threshold),
        (degrees, side) => format!("further {side} than {degrees} degrees right"),
    };
    match NAMES[index] {
        "tell" => pick("the advice and the map disagree", "the advice and the map agree"),
        "offered" => pick("the way is offered after a rejection", "the way is the first advised"),
        "turn_size_deg" => format!("the turn is {amount} degrees"),
        "turn_deg" => format!("the turn is {}", bearing()),
        "advice_enters" => pick("the advice enters a threat or zone", "the advice stays clear"),
        "holding_enters" => pick("holding enters a threat or zone", "holding stays clear"),
        "overruled" => pick("the projection overruled the rules", "the rules' answer stood"),
        "confidence_percent" => format!("the confidence is {amount}%"),
        "threat_steps" => format!("the nearest threat is {amount} steps away"),
        "threat_bearing_deg" => format!("the nearest threat is {}", bearing()),
        "target_bearing_deg" => format!("the next waypoint is {}", bearing()),
        "clearance_steps" => format!("the advice clears the threats by {amount} steps"),
        _ => format!("the map and the advice differ on its clearance by {amount} steps"),
    }
}
