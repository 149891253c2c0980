//! What the automation must keep to, beyond the hazards themselves.

use super::{Aircraft, Point};

/// The side of a hazard that the aircraft goes to. On the left of it, the hazard passes on the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[derive(strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// 1 for the right and -1 for the left, as with turns.
    pub fn sign(self) -> f64 {
        if self == Self::Right { 1.0 } else { -1.0 }
    }

    pub fn of(sign: f64) -> Self {
        if sign > 0.0 { Self::Right } else { Self::Left }
    }
}

/// A hazard, by name, and the side on which a way passes it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Pass {
    pub name: String,
    pub side: Side,
}

/// A pass that the operator has chosen, for the stage between two places.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub pass: Pass,
    pub from: Point,
    /// The stage's waypoint.
    pub to: Point,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Restrictions {
    /// The distance kept from every hazard, if not the default.
    pub standoff_km: Option<f64>,
    /// How far the vehicle may stray from a commanded leg. It adds to the room kept from zones.
    pub tracking_km: f64,
    pub guard: bool,
    pub bindings: Vec<Binding>,
}

impl Restrictions {
    pub const DEFAULT: &'static Self =
        &Self { standoff_km: None, tracking_km: 0.0, guard: true, bindings: Vec::new() };

    /// The stand-off: by default a fifth of the turn radius, and at least 5 m.
    pub fn standoff_km(&self, aircraft: &Aircraft) -> f64 {
        self.standoff_km.unwrap_or_else(|| (aircraft.turn_radius_km() / 5.0).max(0.005))
    }
}
