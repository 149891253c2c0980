//! A group that bars the way, as the side rules see it.

use itertools::Itertools;

use super::edge::Edge;
use super::group::{Group, Reach, Scene};
use crate::plan::{depth_along_km, turning_km};
use crate::world::{HazardId, Point, Side, Sweep, radians_between};

/// What stands for a way that is closed, in km: past the last peak of any partition.
const CLOSED_KM: f64 = 1e6;

/// What may be done about a barrier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[derive(strum::Display, strum::EnumString, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Choice {
    #[default]
    Left,
    /// Between its members at the thinnest place or, if it is one threat, straight across.
    Through,
    Right,
}

impl From<Side> for Choice {
    fn from(side: Side) -> Self {
        if side == Side::Left { Self::Left } else { Self::Right }
    }
}

#[derive(Clone, Debug)]
pub struct Barrier {
    /// From left to right, each with its reach and the side that it is passed on in going through.
    pub members: Vec<(HazardId, Reach, Option<Side>)>,
    /// The members that reach furthest to the left and to the right.
    pub ends: [HazardId; 2],
    /// How much longer the way round its right end is than that round its left, with the turn on to it and
    /// the dodging of other hazards.
    pub lean_km: f64,
    /// How much further the member that is met first reaches to the right of the line than to the left.
    pub offset_km: f64,
    /// How much more the other hazards stick into the right way round than into the left.
    pub crowding_km: f64,
    /// The risk of going through, and how much further than that the shorter way round is.
    pub thinnest_km: f64,
    pub round_km: f64,
    /// It goes all the way round the aircraft or the place, so that there is no way but through.
    pub is_ring: bool,
}

/// The edge of whichever of some members reaches furthest to one side.
pub fn outermost<'a>(
    reaches: impl Iterator<Item = &'a Reach>,
    side: Side,
) -> Option<(usize, Edge)> {
    let ends = reaches.map(|reach| reach[usize::from(side == Side::Right)]).enumerate();
    let (place, (_, edge)) =
        ends.max_by(|a, b| (a.1.0 * side.sign()).total_cmp(&(b.1.0 * side.sign())))?;
    Some((place, edge))
}

impl Barrier {
    /// A group that the straight line to a place meets at `met`.
    pub fn new(
        scene: &Scene,
        group: &Group,
        nose: Point,
        (met, to): (Point, Point),
    ) -> Option<Self> {
        let (here, radius_km) = (scene.here, scene.terrain.scale.radius_km);
        let (near, far) = (group.reaches(here, met, to - here), group.reaches(to, met, here - to));
        let hazards = group.0.iter().map(|member| member.hazard).collect_vec();
        let before = (0..hazards.len()).filter(|&it| !group.0[it].is_beyond).collect_vec();
        let length_km = |places: &[Point]| {
            let pieces = places.iter().tuple_windows().map(|(a, b)| a.distance(*b));
            pieces.sum::<f64>() + turning_km(radians_between(nose, places[1] - here), radius_km)
        };
        let round = |side: Side| {
            let (place, first) = outermost(before.iter().map(|&it| &near[it]), side)?;
            let place = before[place];
            let (_, last) = outermost(far.iter(), Side::of(-side.sign()))?;
            let [a, b] = [first.point(here), last.point(to)];
            // What the far end sees outermost may be a part that the aircraft has left behind.
            let b = if (b - a).dot(to - here) < 0.0 { a } else { b };
            // The bulge of the rim between the two, which a straight line would cut.
            let bend = radians_between(first.direction, -last.direction).abs() / 2.0;
            let bulge_km = a.distance(b) * (bend / bend.sin().max(1e-9) - 1.0).clamp(0.0, 0.6);
            let places = [here, here + first.direction * first.km.max(1e-9), b, to];
            let is_closed = [a, b].iter().any(|&end| {
                scene.terrain.forbidding(end).is_some_and(|it| !scene.terrain.leaving.contains(&it))
            });
            let km = if is_closed { CLOSED_KM } else { length_km(&places) + bulge_km };
            let crowding_km = in_the_way_km(scene, &places, &hazards);
            Some((place, km + crowding_km, crowding_km))
        };
        let (left, right) = (round(Side::Left)?, round(Side::Right)?);
        let neck = group.neck(left.0, right.0);
        let (through_km, thinnest_km) = match (&neck, hazards[0]) {
            (_, HazardId::Zone(_)) => (here.distance(to), CLOSED_KM),
            (Some((link, other, _)), _) => {
                let places = [here, link.at, to];
                (
                    length_km(&places),
                    link.cost_km + in_the_way_km(scene, &places, &[link.to, *other]),
                )
            }
            (None, _) => {
                let (straight, circles) =
                    (Sweep::straight(here, to), group.0.iter().flat_map(|it| &it.circles));
                (
                    length_km(&[here, to]),
                    circles
                        .map(|it| it.risk * depth_along_km(&straight, it.centre, it.radius_km))
                        .sum(),
                )
            }
        };
        let side = |place: usize| {
            neck.as_ref().map(|neck| if neck.2[place] { Side::Right } else { Side::Left })
        };
        let members = hazards
            .iter()
            .zip(near.iter().copied())
            .enumerate()
            .filter(|it| !group.0[it.0].is_beyond)
            .map(|(place, (&hazard, reach))| (hazard, reach, side(place)));
        Some(Self {
            members: members
                .sorted_by(|a, b| (a.1[0].0 + a.1[1].0).total_cmp(&(b.1[0].0 + b.1[1].0)))
                .collect(),
            ends: [hazards[left.0], hazards[right.0]],
            lean_km: right.1 - left.1,
            offset_km: (near[0][0].0 + near[0][1].0) * here.distance(met),
            crowding_km: right.2 - left.2,
            thinnest_km,
            is_ring: !hazards[0].is_zone() && group.winds_round(&far) != group.winds_round(&near),
            round_km: left.1.min(right.1) - through_km,
        })
    }

    /// What a way does about it, given the side on which it passes each hazard and its risk in km.
    pub fn choice_of(
        &self,
        side: impl Fn(HazardId) -> Side,
        risk_km: impl Fn(HazardId) -> f64,
    ) -> Choice {
        let is_crossed =
            || self.members.iter().map(|it| risk_km(it.0)).sum::<f64>() > 0.7 * self.thinnest_km;
        match self.ends.map(side) {
            _ if self.ends[0] == self.ends[1] && is_crossed() => Choice::Through,
            [Side::Left, _] => Choice::Left,
            [_, Side::Right] => Choice::Right,
            _ => Choice::Through,
        }
    }
}

/// About what it would add to dodge the hazards, but for some, that stick into the lines between places.
fn in_the_way_km(scene: &Scene, places: &[Point], but: &[HazardId]) -> f64 {
    let mut all = Vec::new();
    for sweep in places.iter().tuple_windows().map(|(&a, &b)| Sweep::straight(a, b)) {
        scene.threats(&sweep, 0.0, |it| {
            let depth_km = (it.radius_km - sweep.nearest(it.centre).distance(it.centre)).max(0.0);
            let risk_km = it.risk * depth_along_km(&sweep, it.centre, it.radius_km);
            all.push((it.hazard, (1.5 * depth_km * (depth_km / it.radius_km).sqrt()).min(risk_km)));
        });
        scene.terrain.contacts::<()>(&sweep, scene.terrain.scale.least_km, |contact| {
            all.push((HazardId::Zone(contact.zone), scene.terrain.scale.stride_km));
            std::ops::ControlFlow::Continue(())
        });
    }
    all.retain(|(hazard, km)| *km > 0.0 && !but.contains(hazard));
    all.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    all.dedup_by_key(|it| it.0);
    all.iter().map(|it| it.1).sum()
}
