//! The charts for a route, and the lines that they give.

use std::f64::consts::TAU;
use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::chart::{Chart, Enquiry};
use super::line::{Line, Stage, turning_km};
use super::terrain::{Relief, Terrain};
use crate::world::{Point, Shape, Situation, Sweep, Waypoint, nearest_on_edge, radians_between};

/// A line has stages for at least this many waypoints, and then until it is longer than is asked.
const STAGES: usize = 16;
/// The pieces that may be drawn at one turn point in seeking other lines than the best.
const PATIENCE: usize = 60_000;

/// A waypoint that no line reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct Closure {
    /// Its place in the route ahead.
    pub stage: usize,
    /// Zones without which there would be a line, and where the straight line meets the first.
    pub zones: Vec<usize>,
    pub place: Point,
}

/// What is remembered of one terrain's lines.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    /// For each waypoint still ahead, as far as they have been asked for.
    pages: Vec<Page>,
    /// The straight distance to the last waypoint from each, last first; and the same as the distance that
    /// would usually take as long.
    straight_km: Vec<(f64, f64)>,
}

#[derive(Clone, Debug)]
struct Page {
    waypoint: Waypoint,
    /// The place to make for within it, and its room from zones.
    aim: Point,
    room_km: f64,
    chart: Chart,
    /// The line to it from the waypoint before, once that has been sought.
    stage: Option<Option<Arc<Stage>>>,
    closure: Option<Closure>,
}

/// The lines from one situation, cheapest first. They differ in their first stage.
pub struct Lines {
    pub best: Line,
    /// Why they end before the route does.
    pub closure: Option<Closure>,
    enquiry: Option<Enquiry>,
}

impl Atlas {
    pub fn of(terrain: &Terrain, route: &[Waypoint]) -> Self {
        let gaps = route.iter().rev().tuple_windows().map(|(to, from): (&Waypoint, &Waypoint)| {
            let (direction, km) = (to.position - from.position).normalize_and_length();
            (km, km * terrain.slowness(Some(to), (direction, 0.0, km)))
        });
        let sums = [(0.0, 0.0)].into_iter().chain(gaps).scan((0.0, 0.0), |sum, gap| {
            *sum = (sum.0 + gap.0, sum.1 + gap.1);
            Some(*sum)
        });
        Self { pages: Vec::new(), straight_km: sums.take(route.len()).collect() }
    }

    /// Forgets the waypoints that have been reached. Says whether it is still of this route.
    pub fn keep_to(&mut self, route: &[Waypoint]) -> bool {
        let Some(reached) = self.straight_km.len().checked_sub(route.len()) else { return false };
        self.straight_km.truncate(route.len());
        self.pages.drain(..reached.min(self.pages.len()));
        let is_same = |(page, waypoint): (&Page, &Waypoint)| {
            (page.waypoint.position, page.waypoint.radius_km)
                == (waypoint.position, waypoint.radius_km)
        };
        !self.pages.is_empty() && self.pages.iter().zip(route).all(is_same)
    }

    fn line(&self, stages: Vec<Arc<Stage>>) -> Line {
        let beyond = self.straight_km.len().checked_sub(stages.len());
        Line::new(
            stages,
            beyond.and_then(|it| self.straight_km.get(it)).copied().unwrap_or_default(),
        )
    }

    /// The best line from a situation, for at least a distance if the route is that long.
    pub fn lines(&mut self, terrain: &Terrain, now: &Situation, km: f64) -> Result<Lines, Closure> {
        let (here, speed_kms) = (now.pose.position, terrain.scale.speed_kms);
        let (mut stages, mut length_km, mut enquiry) = (Vec::new(), 0.0, None);
        for (place, waypoint) in now.route.iter().enumerate() {
            if place >= STAGES && length_km > km {
                break;
            }
            let from = place
                .checked_sub(1)
                .map_or((here, 0.0), |it| (self.pages[it].aim, self.pages[it].room_km));
            if self.pages.len() == place {
                let outset = (from.0, now.hazards.time_s + length_km / speed_kms);
                self.pages.push(Page::new(terrain, waypoint, place + 1 == now.route.len(), outset));
            }
            let page = &mut self.pages[place];
            let stage = match (place, page.stage.clone()) {
                (0, _) => page.first_stage(terrain, now, &mut enquiry).map(Arc::new),
                (_, Some(known)) => known,
                (_, None) => {
                    let stage =
                        page.line(terrain, from, &mut Enquiry::from(from.0, None)).map(Arc::new);
                    page.stage.insert(stage).clone()
                }
            };
            let Some(stage) = stage else {
                let closure = page.closure.clone().unwrap_or_else(|| page.closure(terrain, from.0));
                let closure = Closure { stage: place, ..page.closure.insert(closure).clone() };
                let best = self.line(stages);
                return if place == 0 {
                    Err(closure)
                } else {
                    Ok(Lines { best, closure: Some(closure), enquiry })
                };
            };
            length_km += stage.length_km;
            stages.push(stage);
        }
        Ok(Lines { best: self.line(stages), closure: None, enquiry })
    }

    /// The next line's first stage, unless it costs so much more than the best or gives up more of the stand-off.
    pub fn next(
        &mut self,
        terrain: &Terrain,
        lines: &mut Lines,
        more_km: f64,
    ) -> Option<Arc<Stage>> {
        let (best, page) = (lines.best.stages.first()?, self.pages.first_mut()?);
        let (terrain, enquiry) = (page.terrain(terrain), lines.enquiry.as_mut()?);
        enquiry.patience = enquiry.patience.min(PATIENCE);
        let mut stage = page.chart.next_line(&terrain, enquiry, best.rank_km + more_km)?;
        stage.reliefs.extend(page.relief(&terrain));
        (stage.squeezes <= best.squeezes).then(|| stage.into())
    }
}

impl Page {
    fn new(terrain: &Terrain, waypoint: &Waypoint, is_last: bool, outset: (Point, f64)) -> Self {
        let (scale, &Waypoint { position, radius_km, .. }) = (&terrain.scale, waypoint);
        let ample_km = scale.keep_km + 0.1 * scale.radius_km;
        let room = |place| {
            (
                place,
                if terrain.forbidding(place).is_some() {
                    0.0
                } else {
                    terrain.room_km(place, ample_km)
                },
            )
        };
        let around = iproduct!([0.25, 0.5, 0.75, 0.95], 0..24).map(|(share, hour)| {
            position + Point::from_angle(TAU * f64::from(hour) / 24.0) * share * radius_km
        });
        let mut best = room(position);
        for place in around {
            if best.1 >= ample_km || best.1 > 0.0 && place.distance(position) > 0.8 * radius_km {
                break;
            }
            best = Some(room(place)).filter(|next| next.1 > best.1).unwrap_or(best);
        }
        let (aim, room_km) = best;
        let chart = Chart::new(waypoint, aim, is_last, outset);
        Self { waypoint: waypoint.clone(), aim, room_km, chart, stage: None, closure: None }
    }

    fn relief(&self, terrain: &Terrain) -> Option<Relief> {
        let is_cramped = self.room_km < terrain.scale.keep_km + terrain.scale.spare_km();
        is_cramped.then(|| terrain.relief(self.aim, self.waypoint.radius_km, 0.7 * self.room_km))
    }

    /// The terrain that its chart is drawn on.
    fn terrain<'a>(&self, terrain: &Terrain<'a>) -> Terrain<'a> {
        let mut terrain = Terrain { leaving: Vec::new(), ..terrain.clone() };
        terrain.reliefs.extend(self.relief(&terrain));
        terrain
    }

    /// The best line from a place, which has so much room. It keeps the stand-off if any line does.
    fn line(
        &mut self,
        terrain: &Terrain,
        (from, room_km): (Point, f64),
        enquiry: &mut Enquiry,
    ) -> Option<Stage> {
        let mut terrain = self.terrain(terrain);
        if 0.0 < room_km && room_km < terrain.scale.keep_km {
            terrain.reliefs.push(terrain.relief(from, 0.0, 0.7 * room_km));
        }
        if self.room_km <= 0.0 || terrain.is_banned(from) || terrain.is_banned(self.aim) {
            return None;
        }
        let mut stage = self.chart.next_line(&terrain, enquiry, f64::INFINITY).or_else(|| {
            (self.chart, *enquiry) = (self.chart.tight()?, enquiry.again());
            self.chart.next_line(&terrain, enquiry, f64::INFINITY)
        })?;
        stage.reliefs.extend(self.relief(&terrain));
        Some(stage)
    }

    /// The line from the aircraft itself. From the wrong side of a zone it takes the nearest way out.
    fn first_stage(
        &mut self,
        terrain: &Terrain,
        now: &Situation,
        enquiry: &mut Option<Enquiry>,
    ) -> Option<Stage> {
        let (here, nose) = (now.pose.position, now.pose.heading.direction());
        if terrain.leaving.is_empty() {
            return self.line(
                terrain,
                (here, 0.0),
                enquiry.insert(Enquiry::from(here, Some(nose))),
            );
        }
        let inside =
            Terrain { waived: [&terrain.waived[..], &terrain.leaving].concat(), ..terrain.clone() };
        ways_out(terrain, here, nose).find_map(|gate| {
            let waypoint =
                Waypoint { name: String::new(), position: gate, radius_km: 0.0, speed_mps: None };
            let mut page = Page::new(&inside, &waypoint, false, (here, now.hazards.time_s));
            let out = page.line(&inside, (here, 0.0), &mut Enquiry::from(here, Some(nose)))?;
            let room_km = terrain.room_km(gate, terrain.scale.keep_km);
            let mut on = self.line(terrain, (gate, room_km), &mut Enquiry::from(gate, None))?;
            let reach_km = gate.distance(here) + 3.0 * terrain.scale.radius_km;
            let relief = |&zone| Relief { zone: Some(zone), ..terrain.relief(gate, reach_km, 0.0) };
            on.reliefs.extend(terrain.leaving.iter().map(relief));
            Some(out.then(here, &on))
        })
    }

    /// Waives every zone on the straight line, then takes back each that a line can do without.
    fn closure(&self, terrain: &Terrain, from: Point) -> Closure {
        let straight = Sweep::straight(from, self.waypoint.position);
        let mut terrain = Terrain {
            bans: Vec::new(),
            curtains: Vec::new(),
            leaving: Vec::new(),
            ..terrain.clone()
        };
        let mut met =
            Vec::from_iter(terrain.forbidding(straight.to).map(|zone| (zone, straight.to)));
        terrain.contacts::<()>(&straight, 4.0 * terrain.scale.least_km, |contact| {
            met.push((contact.zone, contact.at));
            std::ops::ControlFlow::Continue(())
        });
        met.sort_by(|a, b| a.1.distance(from).total_cmp(&b.1.distance(from)));
        let (mut met, waived) =
            (met.into_iter().unique_by(|it| it.0).collect_vec(), terrain.waived.clone());
        for (zone, _) in met.clone() {
            terrain.waived = waived
                .iter()
                .copied()
                .chain(met.iter().map(|it| it.0).filter(|&it| it != zone))
                .collect();
            let mut page = Page::new(&terrain, &self.waypoint, false, (from, 0.0));
            let is_free = terrain.forbidding(from) != Some(zone);
            if is_free
                && page
                    .line(
                        &terrain,
                        (from, terrain.room_km(from, terrain.scale.keep_km)),
                        &mut Enquiry::from(from, None),
                    )
                    .is_some()
            {
                met.retain(|it| it.0 != zone);
            }
        }
        let place = met.first().map_or(straight.to, |first| first.1);
        Closure { stage: 0, zones: met.into_iter().map(|it| it.0).collect(), place }
    }
}

/// The allowed places just beyond the outlines of the zones being left, soonest reached first.
fn ways_out<'a>(
    terrain: &'a Terrain,
    here: Point,
    nose: Point,
) -> impl Iterator<Item = Point> + 'a {
    let (scale, mut places) = (&terrain.scale, Vec::new());
    for &zone in &terrain.leaving {
        match &terrain.hazards.zones()[zone].shape {
            shape @ Shape::Polygon(_) => {
                places.extend(shape.edges().map(|(a, b)| nearest_on_edge(here, a, b)))
            }
            &Shape::Circle { centre, radius_km } => {
                let spoke = (here - centre).normalize_or(nose) * radius_km;
                places.extend((0..24).map(|hour| {
                    centre + Point::from_angle(TAU * f64::from(hour) / 24.0).rotate(spoke)
                }))
            }
        }
    }
    let km = |to: &Point| {
        to.distance(here) + turning_km(radians_between(nose, to - here), scale.radius_km)
    };
    places.sort_by(|a, b| km(a).total_cmp(&km(b)));
    let beyond = move |place: Point| {
        place + (place - here).normalize_or(nose) * (scale.keep_km + 0.1 * scale.radius_km)
    };
    places.into_iter().map(beyond).filter(|&place| terrain.forbidding(place).is_none()).take(8)
}
