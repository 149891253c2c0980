//! From the waypoint to the edge: whatever bars the straight line gives way to an edge of its own,
//! and so does whatever bars the line to that.

use std::f64::consts::PI;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::barrier::{Barrier, Choice, outermost};
use super::edge::{Circle, Edge};
use super::group::{Reach, Scene, ZoneLinks};
use crate::plan::depth_along_km;
use crate::world::{
    Contact, HazardId, Keep, Point, Shape, Side, Situation, Sweep, nearest_on_edge, radians_between,
};

/// A threat bars a line that takes this many strides of risk in it, beyond so many times what going
/// straight in or out would, where the line ends inside.
const BARRING: (f64, f64) = (0.01, 1.5);

/// Looks at situations. It remembers only which zones touch.
#[derive(Clone, Debug, Default)]
pub struct Eye {
    /// With the environment and the stand-off that they are for.
    zone_links: ((u64, f64), ZoneLinks),
}

#[derive(Clone, Debug)]
pub struct Look {
    pub edge: Edge,
    /// What bars the way to the waypoint, then what bars the way round that, and so on. Each is with
    /// what was chosen, and whether that was for the chooser to say.
    pub barriers: Vec<(Barrier, Choice, bool)>,
    /// The side that this gives to each of their members.
    sides: Vec<(HazardId, Side)>,
}

impl Eye {
    /// None once the aircraft has arrived.
    pub fn look(
        &mut self,
        now: &Situation,
        mut choose: impl FnMut(&Situation, &Barrier) -> Choice,
    ) -> Option<Look> {
        let mut look = self.glance(now, &mut choose)?;
        let (there, passed) = (look.edge.beyond(now), look.edge.passed);
        let kept = |there: &Situation, barrier: &Barrier| {
            // What is seen from beyond the edge keeps to the sides that led there.
            let side = |hazard| look.sides.iter().find(|it| it.0 == hazard).map(|it| it.1);
            let sides = barrier.members.iter().filter_map(|it| side(it.0));
            passed.and(choice_for(sides)).unwrap_or_else(|| choose(there, barrier))
        };
        let next = self.glance(&there, kept);
        look.edge = look.edge.bending_to(next.map(|next| next.edge));
        Some(look)
    }

    /// The same, but for the bend.
    pub fn glance(
        &mut self,
        now: &Situation,
        mut choose: impl FnMut(&Situation, &Barrier) -> Choice,
    ) -> Option<Look> {
        let (scene, waypoint, nose) =
            (Scene::of(now), now.route.first()?.position, now.pose.heading.direction());
        let key = (now.hazards.stamp(), scene.terrain.scale.keep_km);
        if std::mem::replace(&mut self.zone_links.0, key) != key {
            self.zone_links.1.clear();
        }
        let mut look = Look {
            edge: Edge::between(scene.here, waypoint),
            barriers: Vec::new(),
            sides: Vec::new(),
        };
        // Those whose edge has been considered, and those whose side is settled but whose edge has not.
        let (mut dealt, mut settled) = (Vec::new(), Vec::<(HazardId, Reach, Side)>::new());
        while let Some((hazard, met)) = first_barring(&scene, &look.edge, &dealt) {
            let to = look.edge.point(scene.here);
            let edge = if let Some(edge) = fence_edge(&scene, hazard, (met, to)) {
                dealt.push(hazard);
                edge
            } else {
                if settled.iter().all(|it| it.0 != hazard) {
                    let barrier = Barrier::new(
                        &scene,
                        &scene.group(hazard, to, &mut self.zone_links.1),
                        nose,
                        (met, to),
                    )?;
                    let given = bound(now, &barrier)
                        .or_else(|| beside(&look.edge, &barrier))
                        .or(barrier.is_ring.then_some(Choice::Through));
                    let choice = given.unwrap_or_else(|| choose(now, &barrier));
                    let known = settled.len();
                    for &(hazard, reach, through) in &barrier.members {
                        match choice {
                            Choice::Through if through.is_none() && !hazard.is_zone() => {
                                dealt.push(hazard)
                            }
                            Choice::Through => settled.push((
                                hazard,
                                reach,
                                through.unwrap_or(Side::of(-barrier.lean_km)),
                            )),
                            side => settled.push((
                                hazard,
                                reach,
                                Side::of(f64::from(side == Choice::Right)),
                            )),
                        }
                    }
                    look.sides.extend(settled[known..].iter().map(|it| (it.0, it.2)));
                    look.barriers.push((barrier, choice, given.is_none()));
                }
                let side = settled.iter().find(|it| it.0 == hazard).map(|it| it.2);
                let part = settled.extract_if(.., |it| Some(it.2) == side).collect_vec();
                dealt.extend(part.iter().map(|it| it.0).chain([hazard]));
                side.and_then(|side| outermost(part.iter().map(|it| &it.1), side)).map(|it| it.1)
            };
            // Of two edges, the nearer is the one to steer by.
            look.edge = edge
                .filter(|it| look.edge.passed.is_none() || it.km < look.edge.km)
                .unwrap_or(look.edge);
        }
        Some(Look { edge: look.edge.threaded(now), ..look })
    }
}

/// The first hazard, but for some, that bars the line to an edge, and where the line meets it.
fn first_barring(scene: &Scene, edge: &Edge, but: &[HazardId]) -> Option<(HazardId, Point)> {
    let (line, scale, mut met) =
        (Sweep::new(scene.here, edge.direction, 0.0, edge.km), &scene.terrain.scale, Vec::new());
    scene.threats(&line, 0.0, |Circle { hazard, centre, radius_km, risk }| {
        let radial_km =
            |end: Point| (radius_km - end.distance(centre)).max(0.0).powi(2) / (2.0 * radius_km);
        let needless_km = depth_along_km(&line, centre, radius_km)
            - BARRING.1 * (radial_km(line.from) + radial_km(line.to));
        if risk * needless_km > BARRING.0 * scale.stride_km {
            let at = line.nearest(centre);
            met.push((
                at.distance(line.from) - (radius_km.powi(2) - at.distance_squared(centre)).sqrt(),
                hazard,
                at,
            ));
        }
    });
    scene.terrain.contacts::<()>(&line, 0.9 * scale.keep_km, |Contact { zone, km, at, away }| {
        let is_between = km == 0.0 || at != line.from && at != line.to;
        met.extend(
            is_between.then(|| (at.distance(line.from), HazardId::Zone(zone), at - away * km)),
        );
        ControlFlow::Continue(())
    });
    let first =
        met.into_iter().filter(|it| !but.contains(&it.1)).min_by(|a, b| a.0.total_cmp(&b.0));
    first.map(|(_, hazard, at)| (hazard, at))
}

/// What the operator has chosen for a barrier, by choosing a side of one of its members.
fn bound(now: &Situation, barrier: &Barrier) -> Option<Choice> {
    let bindings = now
        .restrictions
        .bindings
        .iter()
        .filter(|it| now.route.first().is_some_and(|next| next.position == it.to));
    let is_member = |name: &str| barrier.members.iter().any(|it| now.hazards.name(it.0) == name);
    choice_for(bindings.filter(|it| is_member(&it.pass.name)).map(|it| it.pass.side))
}

/// The choice that passes a barrier's members on these sides, if there are any.
fn choice_for(mut sides: impl Iterator<Item = Side>) -> Option<Choice> {
    let first = sides.next()?;
    Some(if sides.all(|side| side == first) { first.into() } else { Choice::Through })
}

/// A threat that touches the one being gone round makes a gap with it, and so has its side given.
fn beside(edge: &Edge, barrier: &Barrier) -> Option<Choice> {
    let (passed, side) = edge.passed.filter(|it| !it.0.hazard.is_zone())?;
    let mut circles = barrier.members.iter().filter_map(|it| Some(it.1[0].1.passed?.0));
    let touches =
        circles.any(|it| it.centre.distance(passed.centre) < it.radius_km + passed.radius_km);
    touches.then(|| Side::of(-side.sign()).into())
}

/// A boundary has no sides to choose from. If a hazard is one, this is the edge of the part of it that
/// juts across the line to a place, if any part does.
fn fence_edge(scene: &Scene, hazard: HazardId, (met, to): (Point, Point)) -> Option<Option<Edge>> {
    let (HazardId::Zone(place), here) = (hazard, scene.here) else { return None };
    let zone = scene.terrain.hazards.zones().get(place).filter(|zone| zone.keep == Keep::In)?;
    let Shape::Polygon(corners) = &zone.shape else { return Some(None) };
    let bearing = |point: Point| radians_between(point - here, to - here);
    if bearing(met).abs() > 1e-9 {
        return Some(Some(scene.corner(place, met, 0.0).edge(Side::of(-bearing(met)), here)));
    }
    let gaps = zone.shape.edges().map(|(a, b)| nearest_on_edge(met, a, b).distance_squared(met));
    let (first, count) = (gaps.position_min_by(f64::total_cmp)?, corners.len());
    // The outline is followed each way until it comes back to the line, short of the line's end.
    let jut = |step: usize| {
        let (mut last, mut angle, mut widest) = (met, 0.0, (0.0, met));
        for corner in
            (0..count).map(|it| corners[(first + usize::from(step == 1) + it * step) % count])
        {
            let next = angle + radians_between(corner - here, last - here);
            if next * angle < 0.0 {
                return (last.lerp(corner, angle / (angle - next)).distance(here)
                    < to.distance(here))
                .then_some(widest);
            } else if next.abs() > 1.5 * PI {
                return None;
            }
            (last, angle) = (corner, next);
            widest = if angle.abs() > f64::abs(widest.0) { (angle, corner) } else { widest };
        }
        None
    };
    let (angle, corner) = jut(1)
        .into_iter()
        .chain(jut(count - 1))
        .min_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))
        .unzip();
    Some(
        angle
            .zip(corner)
            .map(|(angle, corner)| scene.corner(place, corner, 0.0).edge(Side::of(angle), here)),
    )
}
