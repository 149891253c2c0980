//! Format 1, which is only read. Its reasons are prose, and a zone crossing is a large cost.

use serde::{Deserialize, Serialize};

use super::mirror::{Restore, stored};
use super::{missions, parts};
use crate::pilot::{self, Blocked, Overruled};
use crate::session::{self, Automation};
use crate::supervise::{self, News};
use crate::world::{Cost, GRAZE_STEPS};

/// What each zone crossing adds to an appraisal's cost.
const CROSSING_STEPS: f64 = 1e7;

parts::events!([old]
    Began { mission: missions::Mission, pilot: parts::PilotKind, tree: String }
        [Flight(F::Began { mission, automation: Automation { pilot, tree, clone: None }, hops: true })],
    Resumed { taken_over_by: Option<String> } [Flight(F::Resumed { taken_over_by, clone: None, hops: true })],
    MissionReplaced { mission: missions::Mission } [Flight(F::MissionReplaced { mission, reached: Vec::new() })],
    Proposed(it: Proposal) [Aircraft(A::Proposed(it))]
);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Proposal(Box<parts::Proposal<Decision, Appraisal>>);

stored!(@restore Proposal, supervise::Appraised, |it| {
    let Proposal(mut it) = it;
    for path in [&mut it.decision.outlook, &mut it.hold] {
        path.unflown = (path.turns.len() as f64 - path.steps).clamp(0.0, 1.0);
        path.grazes = path.intrusion.is_some() && path.cost - path.steps < GRAZE_STEPS;
    }
    it.restore()
});

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    turn_deg: f64,
    source: Source,
    explanation: parts::Explanation,
    overruled: Option<String>,
    no_way_round: Option<String>,
    outlook: parts::Forecast,
    #[serde(default)]
    via: Vec<missions::Place>,
}

stored!(@variants [old] Source pilot Source {
    Rules [pilot::Source::Rules], Projection [pilot::Source::Planner],
    Lookahead [pilot::Source::Lookahead], Milp [pilot::Source::Milp]
});

stored!(@restore Decision, pilot::Decision, |it| pilot::Decision {
    turn: it.turn_deg.restore(),
    source: it.source.restore(),
    explanation: it.explanation.restore(),
    overruled: it.overruled.map(Overruled::Quoted),
    blocked: it.no_way_round.map(Blocked::Quoted),
    forecast: it.outlook.restore(),
    via: it.via.restore(),
    way_source: pilot::WaySource::Planner,
    ..Default::default()
});

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Appraisal {
    cost: f64,
    best_turn_deg: f64,
    best_cost: f64,
}

stored!(@restore Appraisal, pilot::Appraisal, |it| {
    let cost = |sum: f64| Cost { crossings: (sum / CROSSING_STEPS) as u32, steps: sum % CROSSING_STEPS };
    let best_turn = it.best_turn_deg.restore();
    pilot::Appraisal { cost: cost(it.cost), best_turn, best_cost: cost(it.best_cost) }
});

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    level: parts::Level,
    #[serde(flatten)]
    concern: Concern,
    due_s: Option<f64>,
}

stored!(@restore Alert, supervise::Alert, |it| {
    supervise::Alert::new(it.level.restore(), it.concern.restore(), it.due_s)
});

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "concern", content = "subject", rename_all = "snake_case")]
pub enum Concern {
    Breach(String),
    NoWayRound(String),
    ZoneAhead(String),
    Intrusion(String),
    ThreatAhead(String),
    LinkLost(String),
    Graze(String),
    News(String),
}

stored!(@restore Concern, supervise::Concern, |it| match it {
    Concern::Breach(zone) => supervise::Concern::Breach(zone),
    Concern::NoWayRound(words) => supervise::Concern::Blocked(Blocked::Quoted(words)),
    Concern::ZoneAhead(zone) => supervise::Concern::ZoneAhead(zone),
    Concern::Intrusion(threat) => supervise::Concern::Intrusion(threat),
    Concern::ThreatAhead(threat) => supervise::Concern::ThreatAhead(threat),
    Concern::LinkLost(_) => supervise::Concern::LinkLost,
    Concern::Graze(threat) => supervise::Concern::Graze(threat),
    Concern::News(words) => supervise::Concern::News(News::Quoted(words)),
});
