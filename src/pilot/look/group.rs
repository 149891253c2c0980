//! Groups: threats that overlap too deeply to pass between for nothing, or zones with no room between.

use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::f64::consts::TAU;
use std::ops::ControlFlow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::edge::{Circle, Edge};
use crate::plan::{Terrain, depth_along_km};
use crate::world::{
    HazardId, Keep, Point, Shape, Side, Situation, Sweep, nearest_on_edge, radians_between,
};

/// Two threats are of one group if flying between them costs this many strides.
const LINK_STRIDES: f64 = 0.4;
/// A gap this many strides behind has just been come through.
const PASSED_STRIDES: f64 = 3.0;
/// A group is followed no further than would add this many strides to the way.
const SIGHT_STRIDES: f64 = 40.0;

/// Where a member of a group meets another, and what passing between them costs, in km.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub to: HazardId,
    pub at: Point,
    pub cost_km: f64,
}

/// The links of each zone that has been looked at.
pub type ZoneLinks = FxHashMap<usize, Vec<Link>>;

/// The hazards of a situation as circles.
pub struct Scene<'a> {
    pub terrain: Terrain<'a>,
    pub here: Point,
    time_s: f64,
}

/// In the order that they are met from the first. Each but that has the member that led to it.
#[derive(Clone, Debug, Default)]
pub struct Group(pub Vec<Member>);

#[derive(Clone, Debug)]
pub struct Member {
    pub hazard: HazardId,
    pub circles: Vec<Circle>,
    /// To other members, by their places.
    pub links: Vec<(usize, Link)>,
    parent: (usize, Point),
    /// It lies wholly beyond the place that the aircraft is bound for.
    pub is_beyond: bool,
}

/// How far a member reaches to the left and to the right, in radians from a line of sight.
pub type Reach = [(f64, Edge); 2];

impl<'a> Scene<'a> {
    pub fn of(now: &Situation<'a>) -> Self {
        Self { terrain: Terrain::new(now), here: now.pose.position, time_s: now.hazards.time_s }
    }

    /// Visits at least the threats that a sweep comes within a distance of.
    pub fn threats(&self, sweep: &Sweep, km: f64, mut each: impl FnMut(Circle)) {
        let within_km = km + self.terrain.scale.standoff_km;
        self.terrain.hazards.sites_along(sweep, within_km, |place, _| {
            self.threat(place).into_iter().for_each(&mut each)
        });
    }

    fn threat(&self, place: usize) -> Option<Circle> {
        let (site, scale) = (self.terrain.hazards.site(place)?, &self.terrain.scale);
        let (centre, risk) =
            (site.met_from(self.here, self.time_s, scale.speed_kms), site.threat.risk);
        Some(Circle {
            hazard: HazardId::Threat(place),
            centre,
            radius_km: site.threat.radius_km + scale.standoff_km,
            risk,
        })
    }

    pub fn corner(&self, zone: usize, centre: Point, radius_km: f64) -> Circle {
        let radius_km = radius_km + self.terrain.scale.keep_km + self.terrain.scale.spare_km();
        Circle { hazard: HazardId::Zone(zone), centre, radius_km, risk: 0.0 }
    }

    fn circles(&self, hazard: HazardId) -> Vec<Circle> {
        match hazard {
            HazardId::Threat(place) => Vec::from_iter(self.threat(place)),
            HazardId::Zone(zone) => match &self.terrain.hazards.zones()[zone].shape {
                &Shape::Circle { centre, radius_km } => vec![self.corner(zone, centre, radius_km)],
                Shape::Polygon(corners) => {
                    corners.iter().map(|&it| self.corner(zone, it, 0.0)).collect()
                }
            },
        }
    }

    /// The group of a hazard that bars the way to a place.
    pub fn group(&self, first: HazardId, to: Point, zone_links: &mut ZoneLinks) -> Group {
        let member = |hazard: HazardId, parent| {
            let (circles, range_km) = (self.circles(hazard), self.here.distance(to));
            let is_beyond = !hazard.is_zone()
                && circles.iter().all(|it| it.centre.distance(self.here) - it.radius_km > range_km);
            Member { hazard, circles, links: Vec::new(), parent, is_beyond }
        };
        let (mut members, mut places) =
            (vec![member(first, (0, to))], FxHashMap::from_iter([(first, 0)]));
        let mut place = 0;
        while let Some(Member { hazard, circles, .. }) = members.get(place) {
            let links = match (*hazard, &circles[..]) {
                (HazardId::Zone(zone), _) => {
                    zone_links.entry(zone).or_insert_with(|| self.zone_links(zone)).clone()
                }
                (_, [circle]) => self.threat_links(circle, to),
                _ => Vec::new(),
            };
            for link in links {
                if let Entry::Vacant(entry) = places.entry(link.to) {
                    entry.insert(members.len());
                    members.push(member(link.to, (place, link.at)));
                }
                members[place].links.push((places[&link.to], link));
            }
            place += 1;
        }
        Group(members)
    }

    fn threat_links(&self, own: &Circle, to: Point) -> Vec<Link> {
        let (stride_km, range_km, mut links) =
            (self.terrain.scale.stride_km, self.here.distance(to), Vec::new());
        self.threats(&Sweep::straight(own.centre, own.centre), own.radius_km, |other| {
            let (toward, apart_km) = (other.centre - own.centre).normalize_and_length();
            let near_km = other.centre.distance(self.here) - other.radius_km;
            let is_in_sight = near_km + other.centre.distance(to) - other.radius_km
                < range_km + SIGHT_STRIDES * stride_km;
            if other.hazard != own.hazard
                && apart_km < own.radius_km + other.radius_km
                && is_in_sight
            {
                let at = own.centre
                    + toward
                        * (apart_km + own.radius_km - other.radius_km).clamp(0.0, 2.0 * apart_km)
                        / 2.0;
                let across = toward.perp() * (own.radius_km + other.radius_km);
                let between = Sweep::straight(at - across, at + across);
                let cost_km = [own, &other]
                    .map(|it| it.risk * depth_along_km(&between, it.centre, it.radius_km))
                    .iter()
                    .sum();
                // A gap that the aircraft is in, or has just come through, is no longer in its way.
                let ahead_km =
                    (at - self.here).dot(toward.perp()) * (to - at).dot(toward.perp()).signum();
                let is_in_both =
                    [own, &other].iter().all(|it| it.centre.distance(self.here) < it.radius_km);
                let is_passed = is_in_both
                    || ahead_km < 0.0
                        && at.distance(self.here) < PASSED_STRIDES * stride_km
                        && (at - self.here).dot(to - self.here) < 0.0;
                links.extend((cost_km >= LINK_STRIDES * stride_km && !is_passed).then_some(Link {
                    to: other.hazard,
                    at,
                    cost_km,
                }));
            }
        });
        links
    }

    fn zone_links(&self, zone: usize) -> Vec<Link> {
        let (hazards, gap_km, mut links) =
            (self.terrain.hazards, 2.0 * self.terrain.scale.keep_km, Vec::new());
        let outline = match &hazards.zones()[zone].shape {
            &Shape::Circle { centre, radius_km } => vec![(centre, centre, radius_km)],
            polygon => polygon.edges().map(|(a, b)| (a, b, 0.0)).collect(),
        };
        for (a, b, km) in outline {
            let _ = hazards.contacts::<()>(&Sweep::straight(a, b), km + gap_km, |contact| {
                let (to, at) =
                    (HazardId::Zone(contact.zone), contact.at - contact.away * contact.km.min(km));
                let is_other =
                    contact.zone != zone && hazards.zones()[contact.zone].keep == Keep::Out;
                links.extend(is_other.then_some(Link { to, at, cost_km: f64::INFINITY }));
                ControlFlow::Continue(())
            });
        }
        links.into_iter().unique_by(|link| link.to).collect()
    }
}

impl Group {
    /// Each member's reach as seen from a place, looking at where the line of sight meets the first.
    /// Angles run on past the back of the eye, so that the inside of a cup is seen as such.
    pub fn reaches(&self, eye: Point, met: Point, toward: Point) -> Vec<Reach> {
        let unwound = |point: Point, near: f64| {
            let radians = radians_between(point - eye, toward);
            radians + TAU * ((near - radians) / TAU).round()
        };
        let nearest = |circles: &[Circle], point: Point| {
            let ends = circles.iter().zip(circles.iter().cycle().skip(1));
            let gaps = ends
                .map(|(a, b)| nearest_on_edge(point, a.centre, b.centre).distance_squared(point));
            gaps.position_min_by(f64::total_cmp).unwrap_or(0)
        };
        let mut angles: Vec<Vec<f64>> = Vec::new();
        for Member { circles, parent: (parent, at), .. } in &self.0 {
            let known =
                angles.get(*parent).map(|theirs| theirs[nearest(&self.0[*parent].circles, *at)]);
            let (mut angle, at) = known.map_or((0.0, met), |angle| (unwound(*at, angle), *at));
            let (mut own, first) = (vec![0.0; circles.len()], nearest(circles, at));
            for place in (first..circles.len()).chain(0..first) {
                angle = unwound(circles[place].centre, angle);
                own[place] = angle;
            }
            angles.push(own);
        }
        let reach = |(member, angles): (&Member, Vec<f64>)| {
            [Side::Left, Side::Right].map(|side| {
                let outer = |(&circle, &angle): (&Circle, &f64)| {
                    let edge = circle.edge(side, eye);
                    let wider = radians_between(edge.direction, circle.centre - eye).abs();
                    (angle + wider * side.sign(), edge)
                };
                let edges = member.circles.iter().zip(&angles).map(outer);
                let widest =
                    edges.max_by(|a, b| (a.0 * side.sign()).total_cmp(&(b.0 * side.sign())));
                widest.unwrap_or((0.0, Edge::between(eye, met)))
            })
        };
        self.0.iter().zip(angles).map(reach).collect()
    }

    /// Whether it closes round the place that some reaches were seen from: two members that touch are
    /// then a whole turn apart.
    pub fn winds_round(&self, reaches: &[Reach]) -> bool {
        let middle = |place: usize| reaches[place][0].0.midpoint(reaches[place][1].0);
        let mut links = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(place, it)| it.links.iter().map(move |link| (place, link.0)));
        links.any(|(a, b)| (middle(a) - middle(b)).abs() > TAU / 2.0)
    }

    /// The cheapest place to get between two members: its link, and for each member whether it is then
    /// on the first one's side. That is the weakest link of the strongest chain from one to the other.
    pub fn neck(&self, first: usize, second: usize) -> Option<(Link, HazardId, Vec<bool>)> {
        let mut open = BinaryHeap::from([(u64::MAX, first, first, 0)]);
        let (mut parents, mut order) = (vec![None; self.0.len()], Vec::new());
        while let Some((_, place, parent, link)) = open.pop() {
            if parents[place].is_none() && !self.0[place].is_beyond {
                parents[place] = Some((parent, link));
                order.push(place);
                let links = self.0[place].links.iter().enumerate();
                open.extend(
                    links.map(|(number, (to, link))| (link.cost_km.to_bits(), *to, place, number)),
                );
            }
        }
        let chain = std::iter::successors(Some(second), |&place| Some(parents[place]?.0))
            .take_while(|&it| it != first);
        let links = chain.filter_map(|place| {
            parents[place].map(|(parent, link)| (place, parent, self.0[parent].links[link].1))
        });
        let (cut, parent, link) = links.min_by(|a, b| a.2.cost_km.total_cmp(&b.2.cost_km))?;
        let mut is_with_first = vec![true; self.0.len()];
        for place in order {
            is_with_first[place] = place != cut && is_with_first[parents[place]?.0];
        }
        link.cost_km.is_finite().then_some((link, self.0[parent].hazard, is_with_first))
    }
}
