//! What a user may say on the command line in place of what the files say.

use std::path::PathBuf;

use super::{Draft, VehicleKind};
use crate::input::Flaw;
use crate::world::{Turn, Wind};

/// Values that take the place of a file's own, or of those chosen to suit it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// The speed to every waypoint.
    pub speed_mps: Option<f64>,
    pub step_s: Option<f64>,
    pub max_turn: Option<Turn>,
    pub radius_m: Option<f64>,
    pub wind: Option<Wind>,
    pub endurance_s: Option<f64>,
    /// What flies an imported route.
    pub vehicle: Option<VehicleKind>,
    /// The flight's height above the ground, which decides the airspace that counts.
    pub height_m: Option<f64>,
    /// The ground's height above the sea.
    pub elevation_m: Option<f64>,
    /// The names of published zones that may be entered, besides the mission's own list.
    pub authorised: Vec<String>,
    /// Files whose polygons are to be kept in rather than out of.
    pub fences: Vec<PathBuf>,
}

impl Overrides {
    pub(super) fn apply(&self, draft: &mut Draft) -> Result<(), Flaw> {
        draft.elevation_m = self.elevation_m.unwrap_or(draft.elevation_m);
        draft.wind = self.wind.unwrap_or(draft.wind);
        draft.each_aircraft(|draft| {
            self.apply_to_aircraft(draft);
            Ok(())
        })
    }

    fn apply_to_aircraft(&self, draft: &mut Draft) {
        let aircraft = &mut draft.aircraft;
        aircraft.speed_mps = self.speed_mps.unwrap_or(aircraft.speed_mps);
        aircraft.step_s = self.step_s.unwrap_or(aircraft.step_s);
        aircraft.max_turn = self.max_turn.unwrap_or(aircraft.max_turn);
        draft.endurance_s = self.endurance_s.or(draft.endurance_s);
        if self.speed_mps.is_some() {
            draft.route.iter_mut().for_each(|waypoint| waypoint.speed_mps = None);
        }
        if let Some(metres) = self.radius_m {
            draft.route.iter_mut().for_each(|waypoint| waypoint.radius_km = metres / 1000.0);
        }
    }
}
