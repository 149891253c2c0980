//! A mission as logs store it. It is checked again as it is read.

use serde::{Deserialize, Serialize};

use super::mirror::{Restore, Store, is_default, stored};
use crate::input::Flaw;
use crate::mission::{self, LatLon};
use crate::world;

/// Kilometres east and north.
pub type Place = [f64; 2];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Draft", into = "Draft")]
pub struct Mission(std::sync::Arc<mission::Mission>);

impl TryFrom<Draft> for Mission {
    type Error = Flaw;

    fn try_from(draft: Draft) -> Result<Self, Flaw> {
        Ok(Self(mission::Mission::new(draft.restore())?.into()))
    }
}

impl From<Mission> for Draft {
    fn from(mission: Mission) -> Self {
        Self::store(&mission.0)
    }
}

stored!(@convert [] Mission, std::sync::Arc<mission::Mission>, |it| Self(it.clone()), |it| it.0);
stored!(@convert [] LatLon, LatLon, |it| *it, |it| it);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Wind {
    from_deg: f64,
    speed_mps: f64,
}

stored!(@convert [] Wind, world::Wind, |it| Self { from_deg: it.from.degrees(), speed_mps: it.speed_mps },
    |it| world::Wind { from: it.from_deg.restore(), speed_mps: it.speed_mps });

stored! {
    struct Draft for mission::Draft {
        name: String, summary: String, briefing: String, origin: Option<LatLon>, units: Units,
        aircraft: Aircraft, airframe: Airframe, start: Pose, route: Vec<Waypoint>,
        threats: Vec<Threat>, zones: Vec<Zone>, mode: Mode, tolerance "tolerance_deg": f64,
        window_s: f64, transparency: Transparency, milp_locked: bool, margin_steps: f64, seed: u64,
        reliability: f64, fault_kinds: Vec<FaultKind>, script: Vec<Cue>,
        questionnaires: Vec<Questionnaire>;
        standoff_km: Option<f64>, unguarded: bool, passes: Vec<Pass>, on_lost_link: Option<Procedure>,
        elevation_m: f64, endurance_s: Option<f64>, wind: Wind,
        fleet: Vec<Member>, traffic: Vec<Traffic>, separation_km: Option<f64>
    }
    struct Member for mission::Member {
        callsign: String, aircraft: Aircraft, airframe: Airframe, start: Pose, route: Vec<Waypoint>;
        endurance_s: Option<f64>, start_s: f64, mode: Option<Mode>
    }
    struct Traffic for mission::Traffic { name: String, speed_mps: f64, start_s: f64, places "positions_km": Vec<Place> }
    struct Call for mission::Call { callsign: String, request: Request, within_s: f64 }
    enum Request for mission::Request { Return, Orbit, Resume, Direct(it: String), Mark(it: Threat), Take, Release }
    enum Lift for world::Lift { Wings(it: f64), Rotors(it: f64) }
    struct Pass for world::Pass { name: String, side: Side }
    enum Side for world::Side { Left, Right }
    enum Procedure for mission::Procedure { Orbit, Continue, Return }
    enum Units for world::Units { Metric, Nautical }
    struct Aircraft for world::Aircraft { speed_mps: f64, step_s: f64, max_turn "max_turn_deg": f64; lift: Option<Lift> }
    enum Airframe for mission::Airframe { Ideal, F16 }
    struct Pose for world::Pose { position "position_km": Place, heading "heading_deg": f64 }
    struct Waypoint for world::Waypoint { name: String, position "position_km": Place, radius_km: f64; speed_mps: Option<f64> }
    struct Threat for world::Threat { name: String, centre "position_km": Place, radius_km: f64, risk: f64 }
    struct Zone for world::Zone { name: String, keep: Keep, shape: Shape }
    enum Keep for world::Keep { In, Out }
    enum Shape for world::Shape { Circle { centre "position_km": Place, radius_km: f64 }, Polygon(it: Vec<Place>) }
    enum Mode for mission::Mode { Consent, Exception, Manual, Auto }
    enum Transparency for mission::Transparency { Proposal, Rules, Full }
    enum FaultKind for mission::FaultKind { Missed, Phantom, Misplaced }
    struct Cue for mission::Cue { when: Trigger, action: Action }
    enum Trigger for mission::Trigger { TimeS(it: f64), Waypoint(it: usize) }
    enum Until for mission::Until { End, ElapsedS(it: f64), At(it: Trigger) }
    enum Action for mission::Action {
        Appear(it: Threat), Vanish(it: String), Resize { threat: String, radius_km: f64 },
        Move { threat: String, to "position_km": Place, over_s: f64 }, Target(it: Waypoint), Wind(it: Wind),
        Mode(it: Mode), WindowS(it: f64), Message(it: String), LostLink(it: Until),
        Noise { sigma_km: f64, until: Until }, Freeze(it: Vec<Probe>), Fault { fault: Fault, until: Until },
        Call(it: Call), For { callsign: String, action: Box<Action> }
    }
    enum Fault for mission::Fault {
        Missed(it: String), Phantom(it: Threat), Wind(it: Wind), Misplaced { threat: String, at "position_km": Place }
    }
    enum Probe for mission::Probe {
        Heading, Mode, NearestThreat, ThreatBearing, ThreatDistance, TargetBearing, TimeToTarget,
        HoldEntersThreat, NextTurn
    }
    enum Questionnaire for mission::Questionnaire { NasaTlx, Trust, TrustScale, Scale(it: Scale) }
    struct Scale for mission::Scale { name: String, question: String, low: String, high: String, points: u32 }
}
