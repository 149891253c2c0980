//! Chooses a step and an arrival radius that suit a route, as ground stations give neither.
//!
//! The aircraft keeps the paper's proportions: 65 degrees a step, which is a turning circle 1.8
//! steps across, and an arrival radius of 0.4 steps. So one length, the step, decides everything.

use crate::mission::limits;
use crate::world::{Curve, Heading, Point, Pose, Shape, Turn, Zone, rounded};

const RADIUS_STEPS: f64 = 0.4;
/// Where legs are short, a waypoint is passed within this.
const SHORT_LEG_RADIUS_KM: f64 = 0.025;
const SHORT_LEG_KM: f64 = 2.0;
/// Steps in a leg of mean length, where nothing asks for more.
const STEPS_A_LEG: f64 = 8.0;
/// How many times finer the step may get for close waypoints or tight zones. Beyond that, a few
/// awkward places would make the whole flight tedious.
const FINER: f64 = 8.0;
/// What the default stand-off takes from the room to turn at a waypoint, on the smallest scales.
const LEAST_STANDOFF_KM: f64 = 0.005;
/// Comparisons of a point with an edge, at most, in looking for tight places.
const COMPARISONS: usize = 2_000_000;

/// The length of a step for a route through these points, the first being the start.
pub(super) fn step_km(points: &[Point], zones: &[Zone]) -> f64 {
    let legs = points.windows(2).map(|pair| pair[0].distance(pair[1]));
    let mut legs: Vec<_> = legs.filter(|&km| km > 1e-5).collect();
    legs.sort_by(f64::total_cmp);
    let total_km: f64 = legs.iter().sum();
    let quartile =
        |n: usize| legs.get(legs.len().saturating_sub(1) * n / 4).copied().unwrap_or(0.0);
    let mut roomy = total_km / legs.len().max(1) as f64 / STEPS_A_LEG;
    if quartile(2) <= SHORT_LEG_KM {
        roomy = roomy.min(SHORT_LEG_RADIUS_KM / RADIUS_STEPS);
    }
    // A country's airspace is mostly far from any one route.
    let (low, high) = Shape::Polygon(points.to_vec()).bounds();
    let is_near = |zone: &&Zone| {
        let (from, to) = zone.shape.bounds();
        from.cmple(high + 2.5 * roomy).all() && to.cmpge(low - 2.5 * roomy).all()
    };
    let zones = &zones.iter().filter(is_near).cloned().collect::<Vec<_>>();
    let edges: usize = zones.iter().map(|zone| zone.shape.edges().count().max(1)).sum();
    let samples = (COMPARISONS / edges.max(1)).max(1);
    let (start, waypoints) = points.split_at(1.min(points.len()));
    let tight = [
        quartile(1),
        // The start may face the outline. A waypoint can be passed along it, so it matters less.
        least_clearance(start, zones, 1) / 1.2,
        (least_clearance(waypoints, zones, samples) - LEAST_STANDOFF_KM).max(roomy / 3.0),
        // A U-turn needs a passage of two steps, and some to spare.
        narrowest_passage(zones, samples, 2.5 * roomy) / 2.5,
    ];
    let step = tight.into_iter().fold(roomy, f64::min).max(roomy / FINER);
    step.max(1.5 * total_km / limits::ROUTE_STEPS as f64).max(1e-4)
}

/// The heading nearest to `direct` that leaves room to turn. A ground station gives no heading, and
/// one that faces an outline from within a turning radius would force a crossing.
pub(super) fn start_heading(direct: Heading, turn_radius_km: f64, zones: &[Zone]) -> Heading {
    // No heading helps with a zone that the start is already on the wrong side of.
    let is_near =
        |zone: &&Zone| (0.0..4.0 * turn_radius_km).contains(&zone.clearance_km(Point::ZERO));
    let zones: Vec<_> = zones.iter().filter(is_near).collect();
    let is_clear = |heading, radii: f64| {
        let run =
            Curve::new(Pose { position: Point::ZERO, heading }, Turn::NONE, radii * turn_radius_km);
        zones.iter().all(|zone| zone.breaches(&run).is_empty())
    };
    if is_clear(direct, 1.3) {
        return direct;
    }
    let swings = (1..=36).flat_map(|n| [5 * n, -5 * n]);
    let headings = swings.map(|swing| Heading::from_degrees(direct.degrees() + f64::from(swing)));
    let clear_for = |radii| headings.clone().find(|&heading| is_clear(heading, radii));
    [4.0, 2.0, 1.3].into_iter().find_map(clear_for).unwrap_or(direct)
}

/// How close the start or a waypoint is to a zone's outline.
fn least_clearance(points: &[Point], zones: &[Zone], samples: usize) -> f64 {
    let points = points.iter().step_by(points.len() / samples + 1);
    let clearances =
        points.flat_map(|&point| zones.iter().map(move |zone| zone.clearance_km(point)));
    clearances.filter(|&km| km > 0.0).fold(f64::INFINITY, f64::min)
}

/// The least distance, up to `reach_km`, straight out from one outline to the next.
fn narrowest_passage(zones: &[Zone], samples: usize, reach_km: f64) -> f64 {
    let rays: Vec<_> = zones.iter().flat_map(|zone| normals(&zone.shape)).collect();
    let width = |&(foot, outwards): &(Point, Point)| {
        let start =
            Pose { position: foot + outwards * reach_km * 1e-3, heading: Heading::of(outwards) };
        let ray = Curve::new(start, Turn::NONE, reach_km);
        let first = zones
            .iter()
            .filter_map(|zone| Some(zone.breaches(&ray).first()?.from))
            .reduce(f64::min)?;
        // A ray that starts on the wrong side crosses no passage, and nor does one across a corner,
        // whose middle is much nearer to an outline than to its own ends.
        let (width_km, middle) = (first * reach_km, ray.point_at(first / 2.0));
        let across =
            first > 0.0 && zones.iter().all(|zone| zone.clearance_km(middle) > 0.45 * width_km);
        across.then_some(width_km)
    };
    rays.iter().step_by(rays.len() / samples + 1).filter_map(width).fold(f64::INFINITY, f64::min)
}

/// Points round an outline, each with the two directions that are square to it.
fn normals(shape: &Shape) -> Vec<(Point, Point)> {
    let feet: Vec<_> = match *shape {
        Shape::Circle { centre, radius_km } => {
            let round = (0..24).map(|i| Heading::from_degrees(f64::from(i) * 15.0).direction());
            round.map(|out| (centre + out * radius_km, out)).collect()
        }
        Shape::Polygon(_) => shape
            .edges()
            .map(|(a, b)| (a.midpoint(b), (b - a).perp().normalize_or(Point::Y)))
            .collect(),
    };
    feet.into_iter().flat_map(|(foot, out)| [(foot, out), (foot, -out)]).collect()
}

/// The radius of a waypoint that has none, given the step that suits the route and the least that
/// the vehicle's turn allows.
pub(super) fn arrival_radius_m(suited_m: f64, least_m: f64) -> f64 {
    let needed_m = (least_m * RADIUS_STEPS).min(SHORT_LEG_RADIUS_KM * 1000.0);
    two_figures(needed_m.max(suited_m * RADIUS_STEPS), f64::floor)
}

/// A positive number rounded down or up to two significant figures, so that it reads well in a file.
pub(super) fn two_figures(value: f64, round: fn(f64) -> f64) -> f64 {
    let decimals = 1 - value.log10().floor() as i32;
    // The first rounding keeps 25 from becoming 24 through rounding error.
    let figures = round(rounded(value * 10_f64.powi(decimals), 9));
    if decimals > 0 { figures / 10_f64.powi(decimals) } else { figures * 10_f64.powi(-decimals) }
}
