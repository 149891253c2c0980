//! Polylines, and the pursuit that turns one into a list of turns.

use itertools::Itertools;

use crate::world::{Aircraft, Curve, Point, Pose, Turn, Waypoint, nearest_on_edge};

/// A circle to reach.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub centre: Point,
    pub radius_km: f64,
}

impl From<&Waypoint> for Goal {
    fn from(waypoint: &Waypoint) -> Self {
        Self { centre: waypoint.position, radius_km: waypoint.radius_km }
    }
}

/// A polyline's stretches as legs.
pub fn legs(line: &[Point]) -> impl Iterator<Item = Curve> {
    line.iter().tuple_windows().filter(|(a, b)| a != b).map(|(&a, &b)| Curve::straight(a, b))
}

pub fn length_km(line: &[Point]) -> f64 {
    line.iter().tuple_windows().map(|(a, &b)| a.distance(b)).sum()
}

/// The point so far along a polyline, or its end, and the number of corners before that point.
pub fn point_along(line: &[Point], mut km: f64) -> (Point, usize) {
    for (passed, (a, &b)) in line.iter().tuple_windows().enumerate() {
        let length_km = a.distance(b);
        if km < length_km {
            return (a.lerp(b, km / length_km), passed + 1);
        }
        km -= length_km;
    }
    (line.last().copied().unwrap_or_default(), line.len().saturating_sub(1))
}

/// A polyline cut in two. The point of the cut ends the first part and begins the second.
pub fn split(line: &[Point], km: f64) -> (Vec<Point>, Vec<Point>) {
    let (cut, before) = point_along(line, km);
    let (head, tail) = line.split_at(before);
    ([head, &[cut]].concat(), [&[cut], tail].concat())
}

/// Flies the `opening` turns, then follows a polyline that ends at the goal until it gets there.
pub fn pursuit(
    aircraft: Aircraft,
    start: Pose,
    opening: &[Turn],
    line: &[Point],
    goal: Goal,
) -> impl Iterator<Item = Turn> {
    /// Bounds the work for an aircraft that can hardly turn.
    const MOST_LEGS: usize = 2000;
    // At a step and a half, an error dies away in two steps without overshoot.
    let lead_km = 1.5 * aircraft.step_km().max(aircraft.turn_radius_km());
    let (mut flying, mut done_km) = (Some(start), 0.0);
    (0..MOST_LEGS).map_while(move |step| {
        let pose = flying?;
        done_km = progress_km(line, pose.position, done_km, 2.0 * lead_km);
        let (aim, _) = point_along(line, done_km + lead_km);
        let turn = match opening.get(step) {
            Some(&turn) => turn,
            None if aim == goal.centre && inside_turning_circle(aircraft, pose, goal) => Turn::NONE,
            None => toward(aircraft, pose, aim, lead_km),
        };
        let leg = aircraft.curve(pose, turn);
        flying = leg.spans_within(goal.centre, goal.radius_km).is_empty().then(|| leg.end());
        Some(leg.turn())
    })
}

/// How far along a polyline the aircraft has come, looking only a little past where it last was.
fn progress_km(line: &[Point], position: Point, done_km: f64, window_km: f64) -> f64 {
    let (ahead, _) = split(&split(line, done_km).1, window_km);
    let (mut along_km, mut nearest) = (done_km, (f64::INFINITY, done_km));
    for (&a, &b) in ahead.iter().tuple_windows() {
        let foot = nearest_on_edge(position, a, b);
        if foot.distance(position) < nearest.0 {
            nearest = (foot.distance(position), along_km + a.distance(foot));
        }
        along_km += a.distance(b);
    }
    nearest.1
}

fn toward(aircraft: Aircraft, pose: Pose, aim: Point, lead_km: f64) -> Turn {
    let bearing = pose.bearing_to(aim);
    if bearing.abs().degrees() > 90.0 {
        return bearing;
    }
    let near_aim = pose.position + (aim - pose.position).clamp_length_max(lead_km);
    aircraft.curve(pose, Turn::NONE).turn_through(near_aim)
}

/// Whether the hardest turn toward the goal would circle it for ever.
fn inside_turning_circle(aircraft: Aircraft, pose: Pose, goal: Goal) -> bool {
    let abeam = Turn::from_degrees(90f64.copysign(pose.bearing_to(goal.centre).degrees()));
    let centre = pose.position + (pose.heading + abeam).direction() * aircraft.turn_radius_km();
    centre.distance(goal.centre) + 0.9 * goal.radius_km < aircraft.turn_radius_km()
}
