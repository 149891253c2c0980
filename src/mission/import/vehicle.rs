//! The kind of vehicle that a ground-station file is for, and the limits assumed for each kind.

use std::ops::RangeInclusive;

use crate::world::Lift;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum VehicleKind {
    FixedWing,
    /// Or a helicopter.
    Multirotor,
    Vtol,
}

/// What holds a vehicle up on some part of its route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Borne {
    Wings,
    Rotors,
}

impl VehicleKind {
    /// The kind of one of MAVLink's `MAV_TYPE`s, if it is a kind that flies a route.
    pub(crate) fn of_type(number: f64) -> Option<Self> {
        match number as u32 {
            1 | 16 | 28 => Some(Self::FixedWing),
            2..=4 | 13..=15 | 29 | 35 | 43 => Some(Self::Multirotor),
            19..=25 | 47 => Some(Self::Vtol),
            _ => None,
        }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::FixedWing => "a fixed wing",
            Self::Multirotor => "a multirotor",
            Self::Vtol => "a VTOL",
        }
    }
}

impl Borne {
    /// With an ordinary bank limit.
    pub fn lift(self) -> Lift {
        if self == Self::Wings { Lift::USUAL_WINGS } else { Lift::USUAL_ROTORS }
    }

    /// The tightest turn that it is planned with. Rotors may slow to a third of their speed for it.
    pub fn turn_radius_m(self, speed_mps: f64) -> f64 {
        self.lift().turn_radius_m(if self == Self::Wings { speed_mps } else { speed_mps / 3.0 })
    }

    /// For a file that gives no speed: the fastest ordinary one that can turn in this radius and
    /// leaves two seconds for a step.
    pub fn assumed_mps(self, step_m: f64, turn_radius_m: f64) -> f64 {
        let ordinary: RangeInclusive<f64> =
            if self == Self::Wings { 12.0..=20.0 } else { 1.0..=10.0 };
        let turning_mps = (turn_radius_m / self.turn_radius_m(1.0)).sqrt();
        turning_mps.min(step_m / 2.0).floor().clamp(*ordinary.start(), *ordinary.end())
    }
}
