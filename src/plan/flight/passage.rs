//! Moving along a line a stride at a time.

use std::f64::consts::TAU;

use crate::plan::line::{Lead, Line, Place, turning_km};
use crate::plan::terrain::{Relief, Terrain};
use crate::world::{HazardId, Point, Situation, Sweep, Waypoint, arrivals, radians_between, right};

/// A line to be flown, and all that it is flown among.
pub struct Passage<'a> {
    pub terrain: &'a Terrain<'a>,
    pub line: &'a Line,
    /// One for each stage of the line.
    pub route: &'a [Waypoint],
}

/// An aircraft on its way.
#[derive(Clone, Copy, Debug)]
pub struct State {
    pub position: Point,
    pub nose: Point,
    pub time_s: f64,
    pub place: Place,
}

impl State {
    pub fn of(situation: &Situation, place: Place) -> Self {
        let (pose, time_s) = (situation.pose, situation.hazards.time_s);
        Self { position: pose.position, nose: pose.heading.direction(), time_s, place }
    }

    /// The radians, right positive, from its nose to a direction.
    pub fn bearing(&self, direction: Point) -> f64 {
        radians_between(direction, self.nose)
    }
}

/// A sweep, cut short if it ends a route, and how many of the waypoints it reaches.
pub fn reach(route: &[Waypoint], sweep: Sweep) -> (Sweep, usize) {
    let is_near =
        |next: &Waypoint| sweep.nearest(next.position).distance(next.position) <= next.radius_km;
    if !route.first().is_some_and(is_near) {
        return (sweep, 0);
    }
    let (reached, share) = arrivals(route, sweep.curve()).fold((0, 1.0), |all, at| (all.0 + 1, at));
    (if reached == route.len() { sweep.until(share) } else { sweep }, reached)
}

impl Passage<'_> {
    pub fn is_done(&self, state: &State) -> bool {
        self.line.is_done(state.place)
    }

    pub fn lead(&self, state: &State) -> Option<Lead> {
        self.line.lead(state.place, state.position)
    }

    /// Flies a steady turn, in radians, for a distance or until the last waypoint.
    pub fn fly(&self, from: &State, turn: f64, length_km: f64) -> (Sweep, State) {
        let whole = Sweep::new(from.position, from.nose, turn, length_km);
        let (sweep, reached) = reach(&self.route[from.place.stage..], whole);
        let time_s = from.time_s
            + sweep.length_km / self.terrain.scale.speed_kms * self.slowness(from, &whole);
        let place = self.line.advanced(from.place, reached, sweep.to);
        (sweep, State { position: sweep.to, nose: sweep.onward, time_s, place })
    }

    /// How many times longer than usual a sweep from a state takes.
    pub fn slowness(&self, from: &State, sweep: &Sweep) -> f64 {
        self.terrain
            .slowness(self.route.get(from.place.stage), (sweep.ahead, sweep.turn, sweep.length_km))
    }

    /// The same for all that is left of the line and the route.
    pub fn slowness_ahead(&self, state: &State) -> f64 {
        let (mut from, mut km, mut slowed_km) =
            (state.position, self.line.beyond_km(), self.line.beyond_slowed_km());
        for stage in state.place.stage..self.line.stages.len() {
            let mark = if stage == state.place.stage { state.place.mark } else { 0 };
            for mark in self.line.marks_from(Place { stage, mark }) {
                let (direction, length_km) = (mark.exit - from).normalize_and_length();
                km += length_km;
                slowed_km += length_km
                    * self.terrain.slowness(self.route.get(stage), (direction, 0.0, length_km));
                from = mark.exit;
            }
        }
        if km > 0.0 { slowed_km / km } else { 1.0 }
    }

    /// The reliefs of a place's stage, and of those on either side.
    pub fn reliefs(&self, place: Place) -> impl Iterator<Item = &Relief> {
        let stages = self.line.stages.iter().skip(place.stage.saturating_sub(1)).take(3);
        stages.flat_map(|stage| &stage.reliefs)
    }

    /// The hazard that a sweep from a state passes on a closed side.
    pub fn closed_side(&self, from: &State, sweep: &Sweep) -> Option<HazardId> {
        self.terrain.closed_side(sweep, self.route.get(from.place.stage)?.position)
    }

    /// Whether a sweep from a state keeps its room from every zone, and to the sides that are open.
    pub fn is_clear(&self, from: &State, sweep: &Sweep) -> bool {
        let too_near = self.terrain.contacts(sweep, self.terrain.scale.keep_km, |contact| {
            match contact.km < self.terrain.keep_km(&contact, self.reliefs(from.place)) {
                true => std::ops::ControlFlow::Break(()),
                false => std::ops::ControlFlow::Continue(()),
            }
        });
        too_near.is_none() && self.closed_side(from, sweep).is_none()
    }

    /// The distance still to fly from a state, with what turning on to the line would add.
    pub fn to_go_km(&self, state: &State) -> f64 {
        self.lead(state)
            .map_or(self.line.beyond_km(), |lead| lead.rest_km + self.approach(state, &lead).1)
    }

    /// The same with the risk that is still to be taken.
    pub fn toll_km(&self, state: &State) -> f64 {
        let Some(lead) = self.lead(state) else { return self.line.beyond_km() };
        let (lined_up, share) =
            (State { nose: lead.direction, ..*state }, lead.km / self.terrain.scale.stride_km);
        let risk_km =
            if share > 0.0 { self.part_stride(&lined_up, 0.0, share).risk_km } else { 0.0 };
        lead.toll_km + risk_km + self.approach(state, &lead).1
    }

    /// The most to turn at first, right positive, and the distance that turning loses.
    fn approach(&self, state: &State, lead: &Lead) -> (f64, f64) {
        let (radius_km, bearing) = (self.terrain.scale.radius_km, state.bearing(lead.direction));
        let side = 1f64.copysign(bearing);
        if !lead.is_waypoint() || lead.km > 6.0 * radius_km {
            return (side * TAU, turning_km(bearing, radius_km));
        }
        // The waypoint's range from the centre of a hard turn, and the turn after which it is abeam.
        let about = |side: f64| {
            let spoke = right(state.nose) * -side * radius_km;
            let waypoint = lead.mark.centre - (state.position - spoke);
            (waypoint.length(), radians_between(waypoint, spoke) * side)
        };
        let reach_km = self.route[state.place.stage].radius_km;
        let (range_km, radians) = about(side);
        let (turn, km) = if range_km > radius_km - reach_km {
            // A hard turn and then a straight line.
            let straight_km = (range_km.powi(2) - radius_km.powi(2)).max(0.0).sqrt();
            let radians = radians - straight_km.atan2(radius_km);
            let radians = if radians < -1e-6 { radians + TAU } else { radians };
            (side * TAU, radians * radius_km + straight_km)
        } else {
            // It is inside the circle: turn away until a hard turn back will reach it.
            let ((range_km, radians), apart_km) = (about(-side), 2.0 * radius_km);
            let inner_km = (radius_km - 0.9 * reach_km).max(f64::EPSILON);
            let angle = |a: f64, b: f64, opposite: f64| {
                ((a * a + b * b - opposite * opposite) / (2.0 * a * b)).clamp(-1.0, 1.0).acos()
            };
            let away = (radians + angle(apart_km, range_km, inner_km)).max(0.0);
            (-side * away, (away + TAU - angle(apart_km, inner_km, range_km)) * radius_km)
        };
        (turn, (km - lead.km).max(0.0))
    }

    /// The turn for a stride that ends pointing along the line, as nearly as the limit allows.
    pub fn steer(&self, state: &State) -> f64 {
        let scale = &self.terrain.scale;
        let Some(lead) = self.lead(state) else { return 0.0 };
        let limited = |turn: f64| turn.clamp(-scale.max_turn, scale.max_turn);
        let bearing = state.bearing(lead.direction);
        if lead.is_waypoint() {
            let first = self.approach(state, &lead).0;
            if first.abs() < TAU || bearing.abs() > TAU / 4.0 {
                return limited(first);
            } else if lead.km < 1.5 * scale.stride_km {
                return limited(2.0 * scale.stride_km * bearing.sin() / lead.km.max(1e-12));
            }
        }
        let mut turn = limited(bearing);
        for _ in 0..if bearing.abs() < scale.max_turn { 2 } else { 0 } {
            let end = self.fly(state, turn, scale.stride_km).1;
            let Some(lead) = self.lead(&end).filter(|_| end.place.stage == state.place.stage)
            else {
                break;
            };
            // Turning further also moves the end, and so the direction from there.
            let gain = 1.0 / (1.0 + scale.stride_km / (2.0 * lead.km + scale.stride_km));
            let more = end.bearing(lead.direction) * gain;
            turn = limited(turn + more);
            if more.abs() < 0.01 {
                break;
            }
        }
        turn
    }
}
