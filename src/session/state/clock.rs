//! Mission time, the wall clock, and the pace between them.

use crate::supervise::Now;

/// The time accelerations on offer.
pub const ACCELERATIONS: [f64; 10] = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0];
/// The wall-clock seconds that a leg takes at the default pace, as near as may be.
const LEG_WALL_S: f64 = 9.0;
/// The same for a fleet, whose prompts have a leg at most.
const FLEET_LEG_WALL_S: f64 = 18.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    pub time_s: f64,
    /// Wall-clock seconds since the flight was opened.
    pub wall_s: f64,
    /// Whether the operator has it running, and whether it has ever left the briefing.
    pub running: bool,
    pub started: bool,
    /// Whether the instructor has frozen it.
    pub frozen: bool,
    pub acceleration: f64,
    /// The clocks at the last event. They are worked out from here, never summed frame by frame, so
    /// a replay reads exactly what the live flight did.
    pub(crate) last: Now,
}

impl Clock {
    pub fn new(step_s: f64, is_fleet: bool) -> Self {
        let leg_s = if is_fleet { FLEET_LEG_WALL_S } else { LEG_WALL_S };
        let misfit = |pace: &f64| (pace * leg_s / step_s).ln().abs();
        let pace = ACCELERATIONS.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        Self { acceleration: pace.unwrap_or(1.0), ..Self::default() }
    }
}
