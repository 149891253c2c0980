//! A leg in the F-16 as logs store it.

use super::mirror::{Restore, Store, is_default, stored};
use crate::{autopilot, vehicle};

stored! {
    struct Cockpit for vehicle::Cockpit { jet: Jet, leg "track": JetLeg }
    struct JetLeg for vehicle::JetLeg {
        speed_mps: f64, seconds_each: f64, moments: Vec<(f64, Reading)>; crash: Option<Crash>
    }
    struct Jet for vehicle::Jet { step_s: f64, airframe: FlightModel, director: Director, hands: Hands }
    struct FlightModel for autopilot::FlightModel {
        speed_mps: f64, altitude_ft: f64, bank_deg: f64, turned_deg: f64, roll_rate_dps: f64, path_rad: f64,
        load_g: f64, load_rate_gps: f64, surfaces: [f64; 2], gusts: [f64; 2], weather: u64
    }
    struct Director for autopilot::Director { banks_deg: [f64; 3], elapsed_s: f64, rolling_out: bool }
    struct Hands for autopilot::Hands { perception: Senses, controls: [f64; 2], latest: [Option<Correction>; 2] }
    struct Senses for autopilot::Senses { last: Option<Instruments>, recent: Vec<Percept> }
    struct Instruments for autopilot::Instruments {
        stage: StageKind, bank_deg: f64, goal_bank_deg: f64, pitch_deg: f64, altitude_ft: f64,
        goal_altitude_ft: f64, climb_fpm: f64
    }
    struct Percept for autopilot::Percept { values: [f64; 12], goal_bank_deg: f64, goal_rate_dps: f64 }
    struct Correction for autopilot::Correction { stage: StageKind, rule: usize, seen: Percept, change: f64, age: usize }
    enum StageKind for autopilot::StageKind { Left, Level, Right }
    enum Crash for autopilot::Crash { Ground, Stall, Departure }
}

/// A log holds dozens of readings a leg, so they go without their keys.
type Reading = (StageKind, f64, f64, f64, f64, String, String);

stored!(@convert [] Reading, vehicle::Reading, |it| {
    let (stage, aileron, elevator) = (Store::store(&it.stage), it.aileron.clone(), it.elevator.clone());
    (stage, it.bank_deg, it.goal_bank_deg, it.altitude_error_ft, it.climb_fpm, aileron, elevator)
}, |it| {
    let (stage, bank_deg, goal_bank_deg, altitude_error_ft, climb_fpm, aileron, elevator) = it;
    let stage = stage.restore();
    vehicle::Reading { stage, bank_deg, goal_bank_deg, altitude_error_ft, climb_fpm, aileron, elevator }
});
