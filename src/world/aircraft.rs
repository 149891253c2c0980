//! The aircraft's performance.

use super::{Curve, Point, Pose, Turn, Wind};

pub const GRAVITY_MPS2: f64 = 9.806_65;

/// What the aircraft can do. The default is the paper's jet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aircraft {
    /// Its usual airspeed.
    pub speed_mps: f64,
    /// The time between turn points at that speed in still air. A leg is as long over the ground whatever
    /// the wind and the speed, which change only the time that it takes.
    pub step_s: f64,
    /// The hardest turn in one step: above 0 and at most 180 degrees.
    pub max_turn: Turn,
    pub lift: Option<Lift>,
}

/// What holds an aircraft up, with its steepest bank in degrees. With none, it is the paper's point mass,
/// which turns no harder than its hardest turn at its usual speed does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lift {
    /// It keeps its speed, so the bank limits the turn.
    Wings(f64),
    /// It slows for a turn that would need more bank.
    Rotors(f64),
}

impl Lift {
    /// A wing keeps some of an autopilot's usual 45 degrees in hand.
    pub const USUAL_WINGS: Self = Self::Wings(35.0);
    pub const USUAL_ROTORS: Self = Self::Rotors(30.0);

    pub fn bank_deg(self) -> f64 {
        let (Self::Wings(degrees) | Self::Rotors(degrees)) = self;
        degrees
    }

    /// The acceleration of a level turn at that bank.
    fn sideways_mps2(self) -> f64 {
        GRAVITY_MPS2 * self.bank_deg().to_radians().tan()
    }

    /// The radius of such a turn.
    pub fn turn_radius_m(self, speed_mps: f64) -> f64 {
        speed_mps * speed_mps / self.sideways_mps2()
    }
}

impl Default for Aircraft {
    fn default() -> Self {
        Self { speed_mps: 300.0, step_s: 90.0, max_turn: Turn::from_degrees(65.0), lift: None }
    }
}

impl Aircraft {
    /// The length of one leg.
    pub fn step_km(&self) -> f64 {
        self.speed_mps * self.step_s / 1000.0
    }

    /// The radius of the hardest turn.
    pub fn turn_radius_km(&self) -> f64 {
        self.step_km() / self.max_turn.radians()
    }

    /// The same aircraft, with no turn that it could not fly at a ground speed. A course is hardest to bend
    /// downwind, and that turn is the limit on every heading, so that any way on can be flown round a circle.
    pub fn limited_at(self, ground_speed_mps: f64) -> Self {
        let max_turn = match self.lift {
            Some(Lift::Rotors(_)) => self.max_turn,
            Some(wings) => {
                Turn::from_radians(1000.0 * self.step_km() / wings.turn_radius_m(ground_speed_mps))
            }
            None => self.max_turn * (self.speed_mps / ground_speed_mps).powi(2),
        };
        Self { max_turn: self.max_turn.limited(max_turn), ..self }
    }

    /// How many times longer than at its usual speed in still air it takes over an arc that sets off in
    /// a direction, and turns so many radians in so many kilometres. It may have an airspeed of its own.
    pub fn slowness(
        &self,
        wind: Wind,
        airspeed_mps: Option<f64>,
        (nose, radians, km): (Point, f64, f64),
    ) -> f64 {
        let most_mps = match self.lift {
            Some(rotors @ Lift::Rotors(_)) if radians != 0.0 && km > 0.0 => {
                (rotors.sideways_mps2() * 1000.0 * km / radians.abs()).sqrt()
            }
            _ => f64::INFINITY,
        };
        let airspeed_mps = airspeed_mps.unwrap_or(self.speed_mps);
        if wind.is_still() {
            return self.speed_mps / airspeed_mps.min(most_mps);
        }
        // Boole's rule, which is exact on a straight leg.
        let at = |share: f64| {
            let direction = Point::from_angle(-radians * share).rotate(nose);
            self.speed_mps / wind.ground_speed_mps(direction, airspeed_mps).min(most_mps)
        };
        (7.0 * (at(0.0) + at(1.0)) + 32.0 * (at(0.25) + at(0.75)) + 12.0 * at(0.5)) / 90.0
    }

    /// The time taken to fly a distance at its usual speed in still air.
    pub fn seconds_for(&self, km: f64) -> f64 {
        km * 1000.0 / self.speed_mps
    }

    /// The curve of one whole leg from `start`, its turn cut down to the limit.
    pub fn curve(&self, start: Pose, turn: Turn) -> Curve {
        Curve::new(start, turn.limited(self.max_turn), self.step_km())
    }

    /// The curves of some legs, end to end from `start`.
    pub fn curves(
        self,
        start: Pose,
        turns: impl IntoIterator<Item = Turn>,
    ) -> impl Iterator<Item = Curve> {
        turns.into_iter().scan(start, move |pose, turn| {
            let curve = self.curve(*pose, turn);
            *pose = curve.end();
            Some(curve)
        })
    }
}
