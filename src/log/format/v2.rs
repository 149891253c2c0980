//! Format 2, which is written. It can hold any event of format 1.

use serde::{Deserialize, Serialize};

use super::mirror::{Restore, Store, is_default, stored};
use super::{missions, parts};
use crate::session::{self, Automation};
use crate::{mission, pilot, plan, supervise, vehicle, world};

parts::events!([]
    Began { mission: missions::Mission, pilot: parts::PilotKind, tree: String, clone: Option<String>, hops: bool }
        [Flight(F::Began { mission, automation: Automation { pilot, tree, clone }, hops })],
    Resumed { taken_over_by: Option<String>, clone: Option<String>, hops: bool }
        [Flight(F::Resumed { taken_over_by, clone, hops })],
    MissionReplaced { mission: missions::Mission, reached: Vec<usize> }
        [Flight(F::MissionReplaced { mission, reached })],
    Proposed(it: Box<parts::Proposal<Decision, Appraisal>>) [Aircraft(A::Proposed(it))],
    Order(it: Box<Given>) [Aircraft(A::Given(it))],
    Offered(it: (Vec<missions::Pass>, Option<Merit>)) [Aircraft(A::Offered(it))],
    Selected {} [Aircraft(A::Selected)],
    Delayed { until_s: f64 } [Aircraft(A::Delayed(until_s))],
    Finished { outcome: parts::Outcome } [Aircraft(A::Finished(outcome))],
    Linked(it: Box<Link>) [Aircraft(A::Linked(it))],
    Sensed(it: missions::Action) [Script(S::Sensed(it))],
    Excused(it: String) [Aircraft(A::Excused(it))],
    Observed(it: Vec<Segment>) [Aircraft(A::Observed(world::Trajectory(it)))]
);

stored! {
    struct Decision for pilot::Decision {
        turn "turn_deg": f64, source: Source, explanation: parts::Explanation,
        forecast: parts::Forecast, way_source: WaySource;
        overruled: Option<Overruled>, blocked: Option<Blocked>, via: Vec<missions::Place>,
        waypoint: String, passing: Option<Passing>, ways: Vec<Way>, origin: Option<Origin>,
        yielding: Option<Yielding>
    }
    struct Yielding for plan::Yielding { name: String, quarter: parts::Quarter, gives_way: bool, is_clear: bool, legs: usize }
    enum Source for pilot::Source { Rules, Planner, Guard, Lookahead, Milp }
    struct Passing for pilot::Passing {
        choice: Choice, names: Vec<String>; more: usize, rules: Option<(Choice, parts::Explanation)>,
        others: Vec<Choice>
    }
    enum Choice for pilot::Choice { Left, Through, Right }
    enum WaySource for pilot::WaySource { Rules, Planner, Milp, Operator, Offered }
    struct Origin for plan::Origin { time_s: f64, pose: missions::Pose, waypoints: usize }
    enum Overruled for pilot::Overruled { Because { rules "rules_deg": f64, reason: Reason }, Quoted(it: String) }
    enum Reason for pilot::Reason {
        Crosses(it: String), TooClose(it: String), ClosedSide(it: String), Misses(it: String),
        Riskier(it: String), Longer { seconds: f64, lining_up: Option<String> }, Weaves, Separation(it: String),
        Guard(it: String), Orbits, SurerAfter(it: f64), MilpPlans(it: f64)
    }
    enum Blocked for pilot::Blocked {
        NoWayRound { zone: String, waypoint: String, place "position_km": missions::Place },
        Cornered(it: String), Bound(it: String), Quoted(it: String)
    }
    enum Concern for supervise::Concern {
        Breach(it: String), Traffic(it: String), Blocked(it: Blocked), ZoneAhead(it: String), Intrusion(it: String),
        ThreatAhead(it: String), Guard(it: String), LinkLost, Endurance(it: Shortage), Graze(it: String), Close(it: String), News(it: News)
    }
    enum Shortage for supervise::Shortage { Both, Arrival, ReturnSoon, Return }
    enum News for supervise::News {
        Appeared(it: String), Vanished(it: String), Moving(it: String), Resized(it: String), NewTarget, NewWind,
        Mode(it: missions::Mode), WindowS(it: f64), LinkRestored, TimedOut, TurnedFrom(it: String),
        MissionReloaded { changes: Changes, next: Option<String> }, TreeReloaded,
        NotReloaded(it: String), Unwatched(it: String), LogRestored(it: String), Vehicle(it: String), Quoted(it: String)
    }
    struct Link for vehicle::Link {
        control: Control, mode: String, pace: f64, is_advised "advised": bool;
        stale_s: Option<f64>, hindrance: Option<String>, is_recorded "recorded": bool
    }
    enum Control for vehicle::Control { Watching, Taking, Held }
    struct Changes for mission::Changes { ; removed: Vec<String>, added: Vec<String>, changed: Vec<String> }
    struct Given for supervise::Given { order: Order; waypoint: String, path: Option<Box<Path>>, merit: Option<Merit> }
    enum Order for supervise::Order {
        Pass(it: Vec<missions::Pass>), Direct(it: usize), Skip(it: usize), Add(it: missions::Waypoint), Orbit,
        Resume, Home, AgreeRoute(it: bool), Correct(it: Correction), HandOver
    }
    enum Correction for supervise::Correction { Confirm(it: String), Mark(it: missions::Threat), Dismiss(it: String), Wind }
    struct Path for supervise::Path {
        from_leg: f64, heading "heading_deg": f64, turns "turns_deg": Vec<f64>,
        passes: Vec<missions::Pass>, purpose: parts::Purpose
    }
    enum Merit for supervise::Merit { Right, Harmless, Asked, Wrong(it: Cost) }
    struct Cost for world::Cost { steps: f64; crossings: u32 }
    struct Segment for world::Segment { from_s: f64, to_s: f64, curve: Curve }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Way {
    passes: Vec<missions::Pass>,
    cost: f64,
    risk: f64,
    time_s: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    forecast: Option<parts::Forecast>,
}

stored!(@convert [] Way, plan::Way, |it| {
    let forecast = (!it.forecast.turns.is_empty()).then(|| Store::store(&it.forecast));
    Self { passes: Store::store(&it.passes), cost: it.cost, risk: it.risk, time_s: it.time_s, forecast }
}, |it| {
    let forecast = it.forecast.map(Restore::restore).unwrap_or_default();
    plan::Way { passes: it.passes.restore(), cost: it.cost, risk: it.risk, time_s: it.time_s, forecast }
});

/// Its start, its turn and its length in km.
type Curve = (missions::Pose, f64, f64);

stored!(@convert [] Curve, world::Curve,
    |it| (Store::store(&it.start()), it.turn().degrees(), it.length_km()),
    |it| world::Curve::new(it.0.restore(), it.1.restore(), it.2));

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Appraisal {
    cost: f64,
    best_turn_deg: f64,
    best_cost: f64,
    /// The turn's zone crossings, and the best turn's.
    #[serde(default, skip_serializing_if = "is_default")]
    crossings: [u32; 2],
}

stored!(@convert [] Appraisal, pilot::Appraisal, |it| {
    let (best_turn_deg, crossings) = (it.best_turn.degrees(), [it.cost.crossings, it.best_cost.crossings]);
    Self { cost: it.cost.steps, best_turn_deg, best_cost: it.best_cost.steps, crossings }
}, |it| pilot::Appraisal {
    cost: world::Cost { crossings: it.crossings[0], steps: it.cost },
    best_turn: it.best_turn_deg.restore(),
    best_cost: world::Cost { crossings: it.crossings[1], steps: it.best_cost },
});

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    level: parts::Level,
    concern: Concern,
    #[serde(skip_serializing_if = "Option::is_none")]
    due_s: Option<f64>,
}

stored!(@convert [] Alert, supervise::Alert,
    |it| Self { level: Store::store(&it.level), concern: Store::store(&it.concern), due_s: it.due_s },
    |it| supervise::Alert::new(it.level.restore(), it.concern.restore(), it.due_s));
