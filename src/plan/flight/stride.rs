//! What one stride costs, and how that changes as it is moved. Costs here are in kilometres.

use std::ops::ControlFlow;

use glam::{DMat4, DVec4};

use super::passage::{Passage, State};
use crate::world::{Contact, HazardId, Point, Site, Sweep, right};

/// The weight on the square of a stride's turn. Time alone is least when each turn overshoots and the
/// next corrects it: this is just enough to end that weaving.
const EFFORT: f64 = 1.0 / 14.0;
/// Beyond the room that must be kept, a zone repels for this many turn radii, and this strongly.
const REPULSION_RADII: f64 = 0.3;
const REPULSION: f64 = 0.008;
/// The share of that reach below which the repulsion stops growing without bound.
const SOFT_SHARE: f64 = 0.008;
/// What a stride pays for each kilometre of the stand-off that it gives up, where it may.
const GIVEN_UP: f64 = 8.0;
/// What a kilometre on the wrong side of a zone costs, for each stride that ends there.
const WRONG_SIDE: f64 = 8.0;
/// A plan aims within this share of a waypoint's radius.
const AIM: f64 = 0.8;
/// A stride's risk is summed over this many chords.
const CHORDS: usize = 3;
/// Risk sets in smoothly over this share of a stride, so that a plan can settle on a threat's edge.
const ONSET_SHARE: f64 = 0.01;
/// A threat within this share of a stride stiffens it by this much, over the distance.
const NEAR: f64 = 0.15;
const STIFFENING: f64 = 0.03;

/// A steady turn flown from a state.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub from: State,
    pub to: State,
    /// In radians, for its whole length even if it arrives sooner.
    pub turn: f64,
    pub sweep: Sweep,
    /// Its risk, as the planner weighs it, and the threat that adds most.
    pub risk_km: f64,
    pub riskiest: Option<HazardId>,
    /// Length, risk and effort; and the same with what only shapes a plan.
    pub cost_km: f64,
    pub merit_km: f64,
    pub fault: Option<Fault>,
    /// The merit's slope and curvature in the start's position and heading, and in the turn.
    pub slope: DVec4,
    pub curvature: DMat4,
    /// The length that the turn is for.
    whole_km: f64,
}

/// Why a stride must not be flown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    TooClose(HazardId),
    Crosses(HazardId),
    ClosedSide(HazardId),
}

impl Stride {
    /// How far a point of it moves for a radian of heading, and for a radian of turn.
    pub fn levers(&self, point: Point) -> (Point, Point) {
        let chord = point - self.sweep.from;
        let share = chord.length() / self.whole_km * (1.0 + self.turn * self.turn / 24.0);
        let from_middle = chord / 2.0 + right(chord) * (self.turn * share / 12.0);
        (right(chord), right(from_middle) * share)
    }

    /// Adds a cost that rises by `force` a kilometre as a point moves in a direction.
    fn press(&mut self, point: Point, direction: Point, force: f64, stiffness: f64) {
        let (heading, turn) = self.levers(point);
        let moves =
            DVec4::new(direction.x, direction.y, direction.dot(heading), direction.dot(turn));
        self.slope += moves * force;
        let row = moves * stiffness;
        self.curvature +=
            DMat4::from_cols(row * moves.x, row * moves.y, row * moves.z, row * moves.w);
    }
}

impl Passage<'_> {
    pub fn stride(&self, from: &State, turn: f64) -> Stride {
        self.part_stride(from, turn, 1.0)
    }

    /// What the wind and the speed add to the cost of a stride. A line is drawn, and a flight along it shaped,
    /// by distance alone: in an even wind, the shortest flight that takes a way is also the quickest. It is
    /// ways that are compared with this.
    pub fn delay_km(&self, stride: &Stride) -> f64 {
        (stride.sweep.length_km + stride.risk_km)
            * (self.slowness(&stride.from, &stride.sweep) - 1.0)
    }

    /// A share of a stride, such as one leg.
    pub fn part_stride(&self, from: &State, turn: f64, share: f64) -> Stride {
        let whole_km = share * self.terrain.scale.stride_km;
        let (sweep, to) = self.fly(from, turn, whole_km);
        let effort = EFFORT * sweep.length_km / (share * share);
        let mut stride = Stride {
            from: *from,
            to,
            turn,
            sweep,
            risk_km: 0.0,
            riskiest: None,
            cost_km: sweep.length_km + effort * turn * turn,
            merit_km: 0.0,
            fault: self.closed_side(from, &sweep).map(Fault::ClosedSide),
            slope: DVec4::W * 2.0 * effort * turn,
            curvature: DMat4::from_diagonal(DVec4::W * 2.0 * effort),
            whole_km,
        };
        self.weigh_zones(&mut stride);
        self.weigh_threats(&mut stride);
        self.weigh_waypoints(&mut stride);
        stride.cost_km += stride.risk_km;
        stride.merit_km += stride.cost_km;
        stride
    }

    /// The nearest zone on each side repels it, by a logarithmic barrier.
    fn weigh_zones(&self, stride: &mut Stride) {
        let (terrain, sweep) = (self.terrain, stride.sweep);
        let reach_km = REPULSION_RADII * terrain.scale.radius_km;
        let mut nearest: [Option<(f64, Contact)>; 2] = [None; 2];
        let crossed = terrain.contacts(&sweep, terrain.scale.keep_km + reach_km, |contact| {
            let spare_km = contact.km - terrain.keep_km(&contact, self.reliefs(stride.from.place));
            let side =
                &mut nearest[usize::from(contact.away.dot(sweep.offset(contact.at).1) > 0.0)];
            *side = side.filter(|(km, _)| *km <= spare_km).or(Some((spare_km, contact)));
            if contact.km > 0.0 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(contact.zone)
            }
        });
        for (spare_km, contact) in nearest.into_iter().flatten() {
            let (weight, share) =
                (REPULSION * terrain.scale.radius_km, (spare_km / reach_km).clamp(SOFT_SHARE, 1.0));
            let (force, stiffness) = (1.0 - 1.0 / share, 1.0 / (share * share));
            let under = (spare_km / reach_km - share).min(0.0);
            stride.merit_km +=
                weight * (share - 1.0 - share.ln() + under * (force + stiffness * under / 2.0));
            let force = weight * (force + stiffness * under) / reach_km;
            stride.press(
                contact.at,
                contact.away,
                force,
                weight * stiffness / (reach_km * reach_km),
            );
            if contact.km < terrain.scale.keep_km {
                stride.cost_km += GIVEN_UP * (terrain.scale.keep_km - contact.km) * stride.whole_km
                    / terrain.scale.stride_km;
                stride.press(contact.at, contact.away, -GIVEN_UP, 0.0);
            }
            if spare_km < 0.0 {
                stride.fault = Some(Fault::TooClose(HazardId::Zone(contact.zone)));
            }
        }
        stride.fault = crossed.map(|zone| Fault::Crosses(HazardId::Zone(zone))).or(stride.fault);
        for &zone in terrain.leaving.iter().filter(|&&it| terrain.hazards.forbids(it, sweep.to)) {
            let inward =
                sweep.to - terrain.hazards.zones()[zone].shape.nearest_on_outline(sweep.to);
            stride.cost_km +=
                WRONG_SIDE * inward.length() * stride.whole_km / terrain.scale.stride_km;
            stride.press(sweep.to, inward.normalize_or_zero(), WRONG_SIDE, 0.0);
        }
    }

    fn weigh_threats(&self, stride: &mut Stride) {
        let (sweep, scale) = (stride.sweep, &self.terrain.scale);
        let onset_km = ONSET_SHARE * scale.stride_km;
        let margin_km = scale.standoff_km + 0.3 * onset_km;
        let (mut corners, mut most_km) = (None, 0.0);
        self.terrain.hazards.sites_along(
            &sweep,
            margin_km + NEAR * scale.stride_km,
            |place, site| {
                let (from_s, to_s) = (stride.from.time_s, stride.to.time_s);
                let (centre, radius_km) =
                    (site.centre_at(from_s), site.threat.radius_km + margin_km);
                let drift_km = site.velocity.abs().element_sum() * (to_s - from_s);
                let at = sweep.nearest(centre);
                let gap_km = at.distance(centre) - radius_km;
                if gap_km >= drift_km {
                    // It costs nothing yet, but a step that knows nothing of it would run into it.
                    if gap_km < NEAR * scale.stride_km {
                        stride.press(
                            at,
                            (at - centre).normalize_or_zero(),
                            0.0,
                            STIFFENING / (gap_km + onset_km),
                        );
                    }
                    return;
                }
                let corners = corners.get_or_insert_with(|| chords(&sweep));
                let cones = scale
                    .cones(site.threat.radius_km)
                    .map(|(km, share)| (km + 0.3 * onset_km, share));
                let km: f64 =
                    cones.map(|cone| weigh_threat(stride, corners, site, cone, onset_km)).sum();
                stride.risk_km += km;
                if km > most_km {
                    (most_km, stride.riskiest) = (km, Some(HazardId::Threat(place)));
                }
            },
        );
    }

    fn weigh_waypoints(&self, stride: &mut Stride) {
        let sweep = stride.sweep;
        for waypoint in &self.route[stride.from.place.stage..stride.to.place.stage] {
            let (off_km, normal) = sweep.offset(waypoint.position);
            let (at, radius_km) = (waypoint.position - normal * off_km, waypoint.radius_km);
            let over_km = (off_km.abs() - AIM * radius_km).max(0.0);
            let stiffness = if over_km > 0.0 { 60.0 } else { 0.5 } / radius_km;
            stride.merit_km += stiffness * over_km * over_km / 2.0;
            stride.press(at, normal * -off_km.signum(), stiffness * over_km, stiffness);
        }
        if let Some(last) = self.route.last().filter(|_| self.is_done(&stride.to)) {
            let outward = (sweep.to - last.position).normalize_or(-sweep.onward);
            let rate = 1.0 + self.risk_at(&stride.to);
            let force = rate / (-outward.dot(sweep.onward)).max(0.3);
            stride.press(sweep.to, outward, force, 0.0);
            stride.press(sweep.to, outward.perp(), 0.0, force / last.radius_km);
        }
    }

    fn risk_at(&self, state: &State) -> f64 {
        let standoff_km = self.terrain.scale.standoff_km;
        let near = self.terrain.hazards.at(state.time_s).threats_near(state.position, standoff_km);
        near.map(|it| {
            it.risk
                * (1.0 - it.centre.distance(state.position) / (it.radius_km + standoff_km / 2.0))
                    .max(0.0)
        })
        .sum()
    }
}

/// The corners of the chords that stand for a sweep, moved out so that they straddle it.
fn chords(sweep: &Sweep) -> [Point; CHORDS + 1] {
    let first = sweep.until(1.0 / CHORDS as f64);
    let turning = Point::new(first.ahead.dot(first.onward), first.ahead.perp_dot(first.onward));
    let (mut corner, mut chord) = (first.from, first.to - first.from);
    let mut outward = first.ahead.perp() * (first.length_km * first.turn / 12.0);
    std::array::from_fn(|_| {
        let moved = corner + outward;
        (corner, chord, outward) = (corner + chord, turning.rotate(chord), turning.rotate(outward));
        moved
    })
}

/// Two-point Gauss quadrature on each side of where each chord comes nearest to the threat's centre.
fn weigh_threat(
    stride: &mut Stride,
    corners: &[Point; CHORDS + 1],
    site: &Site,
    (radius_km, share): (f64, f64),
    onset_km: f64,
) -> f64 {
    let (from_s, seconds) = (stride.from.time_s, stride.to.time_s - stride.from.time_s);
    let seen = |corner: usize| {
        corners[corner] - site.centre_at(from_s + seconds * corner as f64 / CHORDS as f64)
    };
    let (slope, chord_km, mut sum) =
        (share * site.threat.risk / radius_km, stride.sweep.length_km / CHORDS as f64, 0.0);
    for chord in 0..CHORDS {
        let (start, along) = (seen(chord), seen(chord + 1) - seen(chord));
        let square = along.length_squared().max(f64::MIN_POSITIVE);
        let nearest = -start.dot(along) / square;
        let half = ((radius_km.powi(2) - (start + along * nearest).length_squared()) / square)
            .max(0.0)
            .sqrt();
        let [from, middle, to] =
            [nearest - half, nearest, nearest + half].map(|it| it.clamp(0.0, 1.0));
        for (from, to) in [(from, middle), (middle, to)].into_iter().filter(|(from, to)| from < to)
        {
            for node in [0.211_324_865, 0.788_675_135] {
                let (share, weight) =
                    (from + (to - from) * node, slope * chord_km * (to - from) / 2.0);
                let (outward, range_km) = (start + along * share).normalize_and_length();
                let depth_km = (radius_km - range_km).max(0.0);
                let set_in = (depth_km / onset_km).min(1.0);
                sum += weight * set_in * (depth_km - set_in * onset_km / 2.0);
                let point = corners[chord].lerp(corners[chord + 1], share);
                stride.press(point, outward, -weight * set_in, weight / depth_km.max(onset_km));
            }
        }
    }
    sum
}
