//! The tables that put things on the map: `[uav]`, `[[waypoint]]`, `[[threat]]` and `[[zone]]`.

use super::measure::{Pair, Ruler, Unit, at_most_one, length, placed};
use crate::input::{Flaw, Within, check_range};
use crate::mission::draft::{first_heading, polygon};
use crate::mission::{Airframe, Member, Mode, Traffic, limits};
use crate::world::{
    Aircraft, Keep, Lift, MPS_PER_KNOT, Pose, Shape, Threat, Turn, Waypoint, Wind, Zone,
};

placed! {
    /// `[uav]`, or `[[aircraft]]`, which alone has the first four keys.
    struct RawUav {
        name: Option<String>,
        start_s: Option<f64>,
        mode: Option<Mode>,
        waypoint: Option<Vec<RawWaypoint>>,
        heading_deg: Option<f64>,
        speed_mps: Option<f64>,
        speed_kt: Option<f64>,
        step_s: Option<f64>,
        max_turn_deg: Option<f64>,
        airframe: Option<Airframe>,
        kind: Option<RawKind>,
        max_bank_deg: Option<f64>,
        endurance_s: Option<f64>,
        endurance_min: Option<f64>,
    }
}

placed! {
    /// `[[traffic]]`.
    struct RawTraffic {
        name: Option<String>,
        speed_mps: Option<f64>,
        speed_kt: Option<f64>,
        start_s: Option<f64>,
        waypoint: Option<Vec<RawPlace>>,
    }
}

placed! {
    /// `[[traffic.waypoint]]`.
    struct RawPlace {}
}

placed! {
    /// `[[waypoint]]`, or an event's new target.
    struct RawWaypoint {
        name: Option<String>,
        speed_mps: Option<f64>,
        speed_kt: Option<f64>,
        radius_km: Option<f64>,
        radius_m: Option<f64>,
        radius_nm: Option<f64>,
    }
}

placed! {
    /// `[[threat]]`, or one that an event brings.
    struct RawThreat {
        name: Option<String>,
        radius_km: Option<f64>,
        radius_m: Option<f64>,
        radius_nm: Option<f64>,
        risk: Option<f64>,
    }
}

placed! {
    /// `[[zone]]`: a circle or a polygon.
    struct RawZone {
        name: Option<String>,
        keep: Option<Keep>,
        radius_km: Option<f64>,
        radius_m: Option<f64>,
        radius_nm: Option<f64>,
        corners_km: Option<Vec<Pair>>,
        corners_m: Option<Vec<Pair>>,
        corners_nm: Option<Vec<Pair>>,
        corners_lat_lon: Option<Vec<Pair>>,
    }
}

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum RawKind {
    #[serde(alias = "fixed_wing")]
    FixedWing,
    Multirotor,
}

/// `[wind]`, or one that an event brings.
#[derive(Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawWind {
    from_deg: f64,
    speed_mps: Option<f64>,
    speed_kt: Option<f64>,
}

impl RawWind {
    pub fn resolve(self) -> Result<Wind, Flaw> {
        let given = at_most_one([
            ("speed_mps", 1.0, self.speed_mps),
            ("speed_kt", MPS_PER_KNOT, self.speed_kt),
        ])?;
        let (key, unit, speed) = given
            .ok_or_else(|| Flaw::new("the wind has no speed", "add `speed_mps` or `speed_kt`"))?;
        Ok(Wind {
            from: check_range("from_deg", self.from_deg, 0.0..=360.0)?.into(),
            speed_mps: check_range(key, speed, 0.0..=*limits::SPEED_MPS.end())? * unit,
        })
    }
}

/// A speed in metres a second, if one is given in either unit.
fn speed(mps: Option<f64>, knots: Option<f64>) -> Result<Option<f64>, Flaw> {
    let given = at_most_one([("speed_mps", 1.0, mps), ("speed_kt", MPS_PER_KNOT, knots)])?;
    given
        .map(|(key, unit, speed)| Ok(check_range(key, speed, limits::SPEED_MPS)? * unit))
        .transpose()
}

impl RawTraffic {
    pub fn resolve(self, ruler: &Ruler) -> Result<Traffic, Flaw> {
        let waypoints = self
            .waypoint
            .iter()
            .flatten()
            .enumerate()
            .map(|(i, it)| ruler.position(it.position()).item(i).key("waypoint"));
        let lacking = || Flaw::new("the traffic has no speed", "add `speed_mps` or `speed_kt`");
        Ok(Traffic {
            places: [ruler.position(self.position())]
                .into_iter()
                .chain(waypoints)
                .collect::<Result<_, _>>()?,
            speed_mps: speed(self.speed_mps, self.speed_kt)?.ok_or_else(lacking)?,
            start_s: self.start_s.unwrap_or_default(),
            name: self.name.unwrap_or_default(),
        })
    }
}

impl RawUav {
    /// As one of a fleet.
    pub fn member(mut self, ruler: &Ruler) -> Result<Member, Flaw> {
        let aircraft = self.aircraft()?;
        let waypoints = self.waypoint.take().into_iter().flatten().enumerate();
        let route = waypoints.map(|(i, raw)| raw.resolve(ruler, aircraft).item(i).key("waypoint"));
        self.flying(ruler, route.collect::<Result<_, _>>()?)
    }

    /// As the only one, whose route is the file's own.
    pub fn only(self, ruler: &Ruler, route: Vec<Waypoint>) -> Result<Member, Flaw> {
        let given = [
            ("name", self.name.is_some()),
            ("start_s", self.start_s.is_some()),
            ("mode", self.mode.is_some()),
            ("waypoint", self.waypoint.is_some()),
        ];
        match given.into_iter().find(|it| it.1) {
            Some((key, _)) => {
                let remedy = if key == "waypoint" {
                    "write [[waypoint]]"
                } else {
                    "for the whole mission, move it above the first table; for a fleet, write [[aircraft]]"
                };
                Err(Flaw::new(format!("[uav] has no `{key}`"), remedy).key(key))
            }
            None => self.flying(ruler, route),
        }
    }

    fn flying(self, ruler: &Ruler, route: Vec<Waypoint>) -> Result<Member, Flaw> {
        Ok(Member {
            aircraft: self.aircraft()?,
            airframe: self.airframe.unwrap_or_default(),
            start: self.start(ruler, &route)?,
            endurance_s: self.endurance_s()?,
            route,
            start_s: self.start_s.unwrap_or_default(),
            mode: self.mode,
            callsign: self.name.unwrap_or_default(),
        })
    }

    pub fn aircraft(&self) -> Result<Aircraft, Flaw> {
        let usual = Aircraft::default();
        let lift = match (self.kind, self.max_bank_deg) {
            (None, None) => None,
            (Some(RawKind::Multirotor), bank) => {
                Some(Lift::Rotors(bank.unwrap_or(Lift::USUAL_ROTORS.bank_deg())))
            }
            (_, bank) => Some(Lift::Wings(bank.unwrap_or(Lift::USUAL_WINGS.bank_deg()))),
        };
        Ok(Aircraft {
            speed_mps: speed(self.speed_mps, self.speed_kt)?.unwrap_or(usual.speed_mps),
            step_s: self.step_s.unwrap_or(usual.step_s),
            max_turn: self.max_turn_deg.map_or(usual.max_turn, Turn::from_degrees),
            lift,
        })
    }

    fn endurance_s(&self) -> Result<Option<f64>, Flaw> {
        let given = at_most_one([
            ("endurance_s", 1.0, self.endurance_s),
            ("endurance_min", 60.0, self.endurance_min),
        ])?;
        given
            .map(|(key, unit, time)| Ok(check_range(key, time, limits::DURATION_S)? * unit))
            .transpose()
    }

    /// By default, at the origin and pointing at the first waypoint.
    fn start(&self, ruler: &Ruler, route: &[Waypoint]) -> Result<Pose, Flaw> {
        let position = ruler.optional_position(self.position())?.unwrap_or_default();
        let heading = match self.heading_deg {
            Some(degrees) => check_range("heading_deg", degrees, -360.0..=360.0)?.into(),
            None => first_heading(position, route),
        };
        Ok(Pose { position, heading })
    }
}

impl RawWaypoint {
    pub fn resolve(self, ruler: &Ruler, aircraft: Aircraft) -> Result<Waypoint, Flaw> {
        // The paper's jet arrives within 10 km on steps of 27 km; others keep that proportion.
        let usual_km = aircraft.step_km() * 10.0 / Aircraft::default().step_km();
        let usual_km = usual_km.clamp(*limits::RADIUS_KM.start(), *limits::RADIUS_KM.end());
        let radius_km = ruler.optional_length(length!(self, radius_km, radius_m, radius_nm))?;
        Ok(Waypoint {
            position: ruler.position(self.position())?,
            radius_km: radius_km.unwrap_or(usual_km),
            name: self.name.unwrap_or_default(),
            speed_mps: speed(self.speed_mps, self.speed_kt)?
                .filter(|&mps| mps != aircraft.speed_mps),
        })
    }
}

impl RawThreat {
    pub fn resolve(self, ruler: &Ruler) -> Result<Threat, Flaw> {
        Ok(Threat {
            centre: ruler.position(self.position())?,
            radius_km: ruler.length(length!(self, radius_km, radius_m, radius_nm))?,
            risk: self.risk.unwrap_or(Threat::DEFAULT_RISK),
            name: self.name.unwrap_or_default(),
        })
    }
}

impl RawZone {
    pub fn resolve(self, ruler: &Ruler) -> Result<Zone, Flaw> {
        let remedy = "add `keep = \"out\"`, or `keep = \"in\"` for a boundary";
        let keep = self
            .keep
            .ok_or_else(|| Flaw::new("the zone does not say which side to keep to", remedy))?;
        let corners = at_most_one([
            ("corners_km", Unit::Kilometres, self.corners_km.as_ref()),
            ("corners_m", Unit::Metres, self.corners_m.as_ref()),
            ("corners_nm", Unit::NauticalMiles, self.corners_nm.as_ref()),
            ("corners_lat_lon", Unit::Degrees, self.corners_lat_lon.as_ref()),
        ])?;
        let centre = ruler.optional_position(self.position())?;
        let radius_km = ruler.optional_length(length!(self, radius_km, radius_m, radius_nm))?;
        let shape = match (corners, centre, radius_km) {
            (None, Some(centre), Some(radius_km)) => Shape::Circle { centre, radius_km },
            (Some((key, unit, pairs)), None, None) => {
                let points =
                    pairs.iter().enumerate().map(|(i, pair)| ruler.point(pair, unit).item(i));
                polygon(points.collect::<Result<_, _>>().key(key)?)
            }
            _ => {
                let remedy = "give either a position and a radius, or corners such as `corners_km`";
                return Err(Flaw::new("the zone is neither a circle nor a polygon", remedy));
            }
        };
        Ok(Zone { name: self.name.unwrap_or_default(), keep, shape })
    }
}

/// Prose that was wrapped in an editor, with each paragraph or `- ` item on one line.
pub fn unwrapped(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut in_paragraph = false;
    for line in text.trim().lines().map(str::trim) {
        let continues = in_paragraph && !line.is_empty() && !line.starts_with("- ");
        if !joined.is_empty() {
            joined.push(if continues { ' ' } else { '\n' });
        }
        joined.push_str(line);
        in_paragraph = !line.is_empty();
    }
    joined
}
