//! From a followed route to a mission: the aircraft that flies it, and its waypoints.

use itertools::Itertools;

use super::item::Stop;
use super::scale;
use super::station::{Evidence, Station};
use super::vehicle::Borne;
use crate::mission::check::default_name;
use crate::mission::draft::first_heading;
use crate::mission::{Draft, Overrides, limits};
use crate::world::{Aircraft, Heading, Point, Pose, Turn, Units, Waypoint, Zone};

/// Among zones a step lasts no longer than this, however long the route, so that the aircraft is
/// not made too clumsy for the gaps between them.
const STEP_AMONG_ZONES_S: f64 = 30.0;

impl Station<'_> {
    /// The mission that flies this file's route among these zones. `notes` gains what was decided.
    pub fn draft(&self, zones: Vec<Zone>, overrides: &Overrides, notes: &mut Vec<String>) -> Draft {
        let (origin, stops) = (self.origin(), &self.route.stops);
        let places = stops.iter().map(|stop| origin.to_map(stop.place));
        let points = std::iter::once(Point::ZERO).chain(places).collect_vec();
        let lengths_km = points.windows(2).map(|pair| pair[0].distance(pair[1])).collect_vec();
        let flown = || stops.iter().zip(&lengths_km).filter(|(_, km)| **km > 0.0).map(|it| it.0);
        let lift =
            if flown().any(|it| it.lift == Borne::Wings) { Borne::Wings } else { Borne::Rotors };

        let usual_turn = Aircraft::default().max_turn;
        let mut suited_m = scale::step_km(&points, &zones) * 1000.0;
        let assumed_mps =
            move |stop: &Stop| stop.lift.assumed_mps(suited_m, suited_m / usual_turn.radians());
        let speed_to =
            |stop: &Stop| overrides.speed_mps.or(stop.speed_mps).unwrap_or(assumed_mps(stop));
        let speeds_mps = stops.iter().map(speed_to).collect_vec();
        let speed_mps = prevailing(&speeds_mps, &lengths_km);
        let unstated = flown().filter(|it| it.speed_mps.is_none() && overrides.speed_mps.is_none());
        let assumed = unstated.map(|it| format!("{} m/s", assumed_mps(it))).unique().join(" or ");
        if !zones.is_empty() {
            suited_m = suited_m.min(speed_mps * STEP_AMONG_ZONES_S);
        }
        // Wings need the room for their fastest leg, downwind.
        let wind_mps =
            overrides.wind.filter(|_| lift == Borne::Wings).map_or(0.0, |it| it.speed_mps);
        let fastest_mps = if lift == Borne::Wings {
            speeds_mps.iter().copied().fold(0.0, f64::max)
        } else {
            speed_mps
        };
        let least_m = lift.turn_radius_m(fastest_mps + wind_mps);
        let aircraft = Aircraft {
            lift: Some(lift.lift()),
            ..aircraft(speed_mps, suited_m, least_m, overrides)
        };

        notes.push(self.vehicle_note(&aircraft, lift));
        if !assumed.is_empty() {
            notes.push(format!("Where the file gives no speed, {assumed} is assumed."));
        }
        let [radius_km, suited_km] =
            [aircraft.turn_radius_km(), suited_m / 1e3 / usual_turn.radians()];
        if !zones.is_empty() && radius_km > 1.2 * suited_km {
            let [given, suited] = [radius_km, suited_km].map(|km| Units::Metric.distance_words(km));
            notes.push(format!(
                "The turning radius is {given} where {suited} suits the file, so the aircraft may be \
                 unable to keep to its zones."
            ));
        }
        let usual_m = scale::arrival_radius_m(suited_m, least_m * usual_turn.radians());
        if overrides.radius_m.is_none() && stops.iter().any(|stop| stop.radius_m.is_none()) {
            let within = Units::Metric.distance_words(usual_m / 1000.0);
            notes.push(format!("A waypoint with no acceptance radius is reached within {within}."));
        }
        let waypoint = |(stop, &position): (&Stop, _)| {
            let radius_km = overrides.radius_m.or(stop.radius_m).unwrap_or(usual_m) / 1000.0;
            Waypoint {
                name: stop.name.into(),
                position,
                radius_km,
                speed_mps: Some(speed_to(stop)).filter(|&mps| mps != speed_mps),
            }
        };
        let route = stops.iter().zip(&points[1..]).map(waypoint).collect_vec();

        let direct = Heading::from_degrees(first_heading(Point::ZERO, &route).degrees().round());
        Draft {
            name: default_name(self.source),
            origin: Some(origin),
            elevation_m: overrides.elevation_m.or(self.elevation_m).unwrap_or_default(),
            aircraft,
            start: Pose {
                position: Point::ZERO,
                heading: scale::start_heading(direct, radius_km, &zones),
            },
            route,
            endurance_s: overrides.endurance_s,
            wind: overrides.wind.unwrap_or_default(),
            zones,
            ..Draft::default()
        }
    }

    /// What is flying, on what evidence, and how hard it turns.
    fn vehicle_note(&self, aircraft: &Aircraft, lift: Borne) -> String {
        let (kind, evidence) = self.kind;
        let why = match evidence {
            Evidence::Stated => "",
            Evidence::Commands => ", to judge by its commands (--vehicle says otherwise)",
            Evidence::None => ", as the file does not say (--vehicle does)",
        };
        let radius =
            Units::Metric.distance_words(aircraft.limited_at(aircraft.speed_mps).turn_radius_km());
        let how = if lift == Borne::Wings { "within" } else { "slowing as needed to keep within" };
        format!(
            "It is flown as {}{why}, at {} m/s. It turns in a radius of {radius}, {how} an assumed bank limit of {} degrees.",
            kind.words(),
            aircraft.speed_mps,
            lift.lift().bank_deg(),
        )
    }
}

/// The speed that covers most of the route.
fn prevailing(speeds_mps: &[f64], lengths_km: &[f64]) -> f64 {
    let legs = speeds_mps.iter().copied().zip(lengths_km.iter().copied());
    let totals = legs
        .sorted_by(|a, b| a.0.total_cmp(&b.0))
        .coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
    totals.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(1.0, |it| it.0)
}

/// An aircraft that turns as tightly as suits the route, but in no less than `least_radius_m`
/// unless the user has given both its step and its turn.
fn aircraft(speed_mps: f64, suited_m: f64, least_radius_m: f64, overrides: &Overrides) -> Aircraft {
    let usual_turn = Aircraft::default().max_turn;
    let max_turn = overrides.max_turn.unwrap_or_else(|| {
        let most_deg = |step_s: f64| (speed_mps * step_s / least_radius_m).to_degrees();
        let most_deg = overrides.step_s.map(|it| scale::two_figures(most_deg(it), f64::floor));
        let degrees = most_deg.unwrap_or(f64::MAX);
        Turn::from_degrees(degrees.clamp(*limits::MAX_TURN_DEG.start(), usual_turn.degrees()))
    });
    let step_s = overrides.step_s.unwrap_or_else(|| {
        // A gentler turn needs a shorter step to keep the same turning circle.
        let agility = (max_turn.degrees() / usual_turn.degrees()).min(1.0);
        let suited_s = scale::two_figures(suited_m * agility / speed_mps, f64::floor);
        let least_s =
            scale::two_figures(least_radius_m * max_turn.radians() / speed_mps, f64::ceil);
        suited_s.max(least_s).clamp(*limits::STEP_S.start(), *limits::STEP_S.end())
    });
    Aircraft { speed_mps, step_s, max_turn, lift: None }
}
