//! What makes a draft a mission. A flaw's path uses the keys of the mission file.

mod fleet;
mod names;
mod script;
mod warnings;
mod wind;

use super::draft::encloses_something;
use super::{Draft, Questionnaire, limits};
use crate::input::{Flaw, Within, check_range, count};
use crate::world::{Point, Shape, Threat, Waypoint, Zone};

pub(super) use names::{default_name, fitted_name, number_namesakes, waypoint_name};
pub(super) use script::Cast;

impl Draft {
    /// Names what has no name, makes all text safe to show, and checks everything.
    pub(super) fn validate(&mut self) -> Result<(), Flaw> {
        self.check_sizes()?;
        self.tidy_names();
        check_name(&self.name)?;
        self.check_settings()?;
        check_each(&self.threats, check_threat).key("threat")?;
        check_each(&self.zones, check_zone).key("zone")?;
        self.each_aircraft(Self::validate_aircraft)?;
        self.validate_fleet()?;
        self.validate_script()?;
        self.each_aircraft(|draft| draft.check_winds())?;
        let scales = self.questionnaires.iter_mut().filter_map(|asked| match asked {
            Questionnaire::Scale(scale) => Some(scale),
            _ => None,
        });
        scales.enumerate().try_for_each(|(i, scale)| scale.validate().item(i)).key("scale")
    }

    /// The parts that each aircraft has for itself.
    fn validate_aircraft(&mut self) -> Result<(), Flaw> {
        let is_alone = self.fleet.is_empty();
        if self.route.is_empty() {
            let (who, table) =
                if is_alone { ("mission", "waypoint") } else { ("aircraft", "aircraft.waypoint") };
            let remedy =
                format!("add a [[{table}]] with a `position_km`: the last one is the target");
            return Err(Flaw::new(
                format!("the {who} has no waypoint, so nothing to fly to"),
                remedy,
            ));
        }
        self.name_waypoints();
        self.check_aircraft().map_err(|flaw| self.of_aircraft(flaw))?;
        check_each(&self.route, check_waypoint).key("waypoint")?;
        self.check_length()
    }

    /// Places a flaw in `[uav]`. One of a fleet's aircraft is placed by its caller.
    fn of_aircraft(&self, flaw: Flaw) -> Flaw {
        if self.fleet.is_empty() { flaw.key("uav") } else { flaw }
    }

    fn check_sizes(&self) -> Result<(), Flaw> {
        let corners = self.zones.iter().map(|zone| zone.shape.edges().count()).sum();
        let routes = self
            .fleet
            .iter()
            .map(|it| it.route.len())
            .chain(self.traffic.iter().map(|it| it.places.len()));
        check_count("waypoint", self.route.len().max(routes.sum()), limits::WAYPOINTS)?;
        check_count("flight", self.fleet.len() + self.traffic.len(), limits::AIRCRAFT)?;
        check_count("threat", self.threats.len(), limits::THREATS)?;
        check_count("zone", self.zones.len(), limits::ZONES)?;
        check_count("zone corner", corners, limits::CORNERS)?;
        check_count("scripted action", self.script.len(), limits::CUES)
    }

    fn check_aircraft(&self) -> Result<(), Flaw> {
        check_position(self.start.position)?;
        check_range("speed_mps", self.aircraft.speed_mps, limits::SPEED_MPS)?;
        check_range("step_s", self.aircraft.step_s, limits::STEP_S)?;
        check_range("max_turn_deg", self.aircraft.max_turn.degrees(), limits::MAX_TURN_DEG)?;
        if let Some(lift) = self.aircraft.lift {
            check_range("max_bank_deg", lift.bank_deg(), limits::BANK_DEG)?;
        }
        self.endurance_s
            .map(|it| check_range("endurance_s", it, limits::DURATION_S))
            .transpose()?;
        check_range("heading_deg", self.start.heading.degrees(), 0.0..=360.0).map(drop)
    }

    fn check_settings(&self) -> Result<(), Flaw> {
        check_range("tolerance_deg", self.tolerance.degrees(), 0.0..=180.0)?;
        check_range(
            "standoff_km",
            self.standoff_km.unwrap_or(0.0),
            0.0..=*limits::RADIUS_KM.end(),
        )?;
        check_range("elevation_m", self.elevation_m, limits::ELEVATION_M)?;
        check_range("window_s", self.window_s, limits::WINDOW_S)?;
        check_range("margin_steps", self.margin_steps, 0.001..=1000.0)?;
        check_range("reliability", self.reliability, 0.0..=1.0)?;
        if self.fault_kinds.is_empty() {
            let remedy = "list a kind, or remove the key to draw all three";
            return Err(Flaw::new("`fault_kinds` is empty", remedy).key("fault_kinds"));
        }
        Ok(())
    }

    fn check_length(&self) -> Result<(), Flaw> {
        let steps = (self.route_km() / self.aircraft.step_km()).ceil() as usize;
        if steps <= limits::ROUTE_STEPS {
            return Ok(());
        }
        let (steps, limit) = (count(steps, "step"), count(limits::ROUTE_STEPS, "step"));
        let cause = format!("the route is {steps} long, over the limit of {limit}");
        let remedy = "check the positions and their units, or raise `step_s` or the speed";
        Err(self.of_aircraft(Flaw::new(cause, remedy).key("step_s")))
    }
}

/// Refuses more of something than its limit.
pub(super) fn check_count(noun: &str, found: usize, limit: usize) -> Result<(), Flaw> {
    if found <= limit {
        return Ok(());
    }
    let cause = format!("the mission is over the limit of {}", count(limit, noun));
    Err(Flaw::new(cause, "split it into smaller missions"))
}

fn check_each<T>(items: &[T], check: fn(&T) -> Result<(), Flaw>) -> Result<(), Flaw> {
    items.iter().enumerate().try_for_each(|(i, item)| check(item).item(i))
}

fn check_name(name: &str) -> Result<(), Flaw> {
    if name.chars().nth(limits::NAME_CHARS).is_none() {
        return Ok(());
    }
    let cause = format!("the name is over the limit of {}", count(limits::NAME_CHARS, "character"));
    Err(Flaw::new(cause, "shorten it").key("name"))
}

fn check_position(point: Point) -> Result<(), Flaw> {
    check_range("position_km", point.x, limits::COORDINATE_KM)?;
    check_range("position_km", point.y, limits::COORDINATE_KM).map(drop)
}

fn check_circle(centre: Point, radius_km: f64) -> Result<(), Flaw> {
    check_position(centre)?;
    check_range("radius_km", radius_km, limits::RADIUS_KM).map(drop)
}

fn check_waypoint(waypoint: &Waypoint) -> Result<(), Flaw> {
    check_name(&waypoint.name)?;
    waypoint.speed_mps.map(|it| check_range("speed_mps", it, limits::SPEED_MPS)).transpose()?;
    check_circle(waypoint.position, waypoint.radius_km)
}

/// Checks a threat by itself.
pub(super) fn check_threat(threat: &Threat) -> Result<(), Flaw> {
    check_name(&threat.name)?;
    check_circle(threat.centre, threat.radius_km)?;
    check_range("risk", threat.risk, limits::RISK).map(drop)
}

/// Checks a zone by itself.
pub(super) fn check_zone(zone: &Zone) -> Result<(), Flaw> {
    check_name(&zone.name)?;
    match &zone.shape {
        Shape::Circle { centre, radius_km } => check_circle(*centre, *radius_km),
        Shape::Polygon(corners) => {
            check_each(corners, |&corner| check_position(corner)).key("corners")?;
            if encloses_something(&zone.shape) {
                return Ok(());
            }
            let remedy = "give at least three corners that are not in one line";
            Err(Flaw::new("the polygon encloses nothing", remedy).key("corners"))
        }
    }
}
