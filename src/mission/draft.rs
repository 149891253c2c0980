//! A mission's parts, before they are checked.

use super::{
    Action, Airframe, Cue, FaultKind, LatLon, Member, Mode, Procedure, Questionnaire, Traffic,
    Transparency,
};
use crate::input::count;
use crate::world::{
    Aircraft, Heading, Keep, Pass, Point, Pose, Shape, Threat, Turn, Units, Waypoint, Wind, Zone,
};

/// Everything in a mission. The default lacks only a route.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub name: String,
    /// One line on what it teaches, for lists. It may be empty.
    pub summary: String,
    /// What the operator reads first: a paragraph a line, to be wrapped. It may be empty.
    pub briefing: String,
    /// The place on the Earth of the map's `[0, 0]`, if it has one.
    pub origin: Option<LatLon>,
    /// The height of the ground there above the sea. The world is flat, so it is the same everywhere.
    pub elevation_m: f64,
    /// The units that the screen uses.
    pub units: Units,
    pub aircraft: Aircraft,
    /// What flies the commanded turns.
    pub airframe: Airframe,
    /// Where the aircraft starts.
    pub start: Pose,
    /// The waypoints in order. The last is the target.
    pub route: Vec<Waypoint>,
    /// How long it can fly, if that has a limit.
    pub endurance_s: Option<f64>,
    /// Every aircraft, if they have callsigns. The five parts above are then copies of the first's.
    pub fleet: Vec<Member>,
    pub traffic: Vec<Traffic>,
    /// The distance that aircraft keep from one another, if not the default.
    pub separation_km: Option<f64>,
    /// The wind at the start.
    pub wind: Wind,
    pub threats: Vec<Threat>,
    pub zones: Vec<Zone>,
    /// The distance kept from every hazard, if not the default.
    pub standoff_km: Option<f64>,
    /// Whether the guard is off.
    pub unguarded: bool,
    /// The sides that the operator has chosen beforehand.
    pub passes: Vec<Pass>,
    /// What is done while the link is lost, if not what is usual in the mode.
    pub on_lost_link: Option<Procedure>,
    pub mode: Mode,
    /// How far from the agreed heading the automation may steer without asking.
    pub tolerance: Turn,
    /// The response window at the start, in wall-clock seconds.
    pub window_s: f64,
    /// How much reasoning the console shows.
    pub transparency: Transparency,
    /// Whether the MILP comparison is locked off.
    pub milp_locked: bool,
    /// Advice is bad when its true cost exceeds the best turn's by more than this many steps.
    pub margin_steps: f64,
    /// The seed of all that is drawn at random: noise, faults and turbulence.
    pub seed: u64,
    /// The chance that the automation perceives a threat rightly. At 1, no faults are drawn.
    pub reliability: f64,
    /// The kinds of fault that are drawn: at least one.
    pub fault_kinds: Vec<FaultKind>,
    /// The scripted events and faults, in the file's order.
    pub script: Vec<Cue>,
    /// What is asked after the flight, in order.
    pub questionnaires: Vec<Questionnaire>,
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            name: String::new(),
            summary: String::new(),
            briefing: String::new(),
            origin: None,
            elevation_m: 0.0,
            units: Units::default(),
            aircraft: Aircraft::default(),
            airframe: Airframe::default(),
            start: Pose::default(),
            route: Vec::new(),
            endurance_s: None,
            fleet: Vec::new(),
            traffic: Vec::new(),
            separation_km: None,
            wind: Wind::default(),
            threats: Vec::new(),
            zones: Vec::new(),
            standoff_km: None,
            unguarded: false,
            passes: Vec::new(),
            on_lost_link: None,
            mode: Mode::default(),
            tolerance: Turn::from_degrees(5.0),
            window_s: 10.0,
            transparency: Transparency::default(),
            milp_locked: false,
            margin_steps: 1.0,
            seed: 0,
            reliability: 1.0,
            fault_kinds: FaultKind::ALL.to_vec(),
            script: Vec::new(),
            questionnaires: Vec::new(),
        }
    }
}

impl Draft {
    /// What is in it: `3 waypoints over 420 km, 2 threats, 1 keep-in polygon`.
    pub fn contents(&self) -> String {
        let zones = |keep, round: bool| {
            let alike = |zone: &&Zone| {
                zone.keep == keep && matches!(zone.shape, Shape::Circle { .. }) == round
            };
            self.zones.iter().filter(alike).count()
        };
        let others = [
            (self.threats.len(), "threat"),
            (zones(Keep::Out, true), "keep-out circle"),
            (zones(Keep::Out, false), "keep-out polygon"),
            (zones(Keep::In, true), "keep-in circle"),
            (zones(Keep::In, false), "keep-in polygon"),
            (self.traffic.len(), "other flight"),
            (self.script.len(), "event"),
        ];
        let length = self.units.distance_words(self.route_km());
        let route = match self.fleet.len() {
            ..2 => format!("{} over {length}", count(self.route.len(), "waypoint")),
            size => format!(
                "{size} aircraft with {}",
                count(self.fleet.iter().map(|it| it.route.len()).sum(), "waypoint")
            ),
        };
        let others = others.into_iter().filter(|&(n, _)| n > 0).map(|(n, noun)| count(n, noun));
        std::iter::once(route).chain(others).collect::<Vec<_>>().join(", ")
    }

    /// The speed that the mission gives for the way to the waypoint at a place in the route.
    pub fn speed_mps_to(&self, waypoint: usize) -> f64 {
        self.route.get(waypoint).and_then(|it| it.speed_mps).unwrap_or(self.aircraft.speed_mps)
    }

    /// Every airspeed that may be flown.
    pub(super) fn airspeeds_mps(&self) -> impl Iterator<Item = f64> {
        self.route.iter().filter_map(|it| it.speed_mps).chain([self.aircraft.speed_mps])
    }

    /// The speed of the strongest wind that it ever has.
    pub(super) fn strongest_wind_mps(&self) -> f64 {
        let later = self
            .script
            .iter()
            .map(|cue| if let Action::Wind(it) = cue.action { it.speed_mps } else { 0.0 });
        later.fold(self.wind.speed_mps, f64::max)
    }

    /// Its aircraft, keeping the room to turn that its fastest leg needs in its strongest wind.
    pub fn flown_aircraft(&self) -> Aircraft {
        self.aircraft
            .limited_at(self.airspeeds_mps().fold(0.0, f64::max) + self.strongest_wind_mps())
    }

    /// The straight-line length of the route, from the start.
    pub fn route_km(&self) -> f64 {
        let places = self.route.iter().map(|waypoint| waypoint.position);
        let from = std::iter::once(self.start.position).chain(places.clone());
        from.zip(places).map(|(from, to)| from.distance(to)).sum()
    }
}

/// The heading from the start to the first waypoint that it is not already at.
pub(super) fn first_heading(start: Point, route: &[Waypoint]) -> Heading {
    let first = route.iter().find(|to| start.distance(to.position) > to.radius_km);
    first.map_or(Heading::default(), |to| Heading::of(to.position - start))
}

/// Whether a shape has an inside. A millionth of a square metre tells a real triangle from rounding.
pub(super) fn encloses_something(shape: &Shape) -> bool {
    let Shape::Polygon(corners) = shape else { return true };
    let first = corners.first().copied().unwrap_or_default();
    shape.edges().any(|(a, b)| (a - first).perp_dot(b - first).abs() > 1e-12)
}

/// A polygon without repeated corners: mapping tools close a ring by repeating its first.
pub(super) fn polygon(mut corners: Vec<Point>) -> Shape {
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    Shape::Polygon(corners)
}
