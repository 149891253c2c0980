//! A taut line through the route, and where it leads from any place near it.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use super::tangent::tangent_from;
use super::terrain::Relief;
use crate::world::{HazardId, Point, Side, radians_between};

/// A bend of a line round a disc, or a place that it goes through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    pub hazard: Option<HazardId>,
    pub centre: Point,
    /// Positive for anticlockwise, which is to pass on the disc's right.
    pub radius_km: f64,
    pub risk: f64,
    /// Where the bend ends, and the direction there. A waypoint has none: it is passed when reached.
    pub exit: Point,
    pub onward: Point,
    /// From the exit to the stage's end: the length, and the length with the risk.
    pub rest_km: f64,
    pub toll_km: f64,
}

impl Mark {
    pub fn waypoint(aim: Point, unflown_km: f64) -> Self {
        Self {
            centre: aim,
            exit: aim,
            rest_km: -unflown_km,
            toll_km: -unflown_km,
            ..Self::default()
        }
    }

    fn is_waypoint(&self) -> bool {
        self.onward == Point::ZERO
    }
}

/// The line to one waypoint, which is its last mark.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub marks: Vec<Mark>,
    /// Its length, the same with its risk, and that with the turn on to it.
    pub length_km: f64,
    pub toll_km: f64,
    pub rank_km: f64,
    /// How often it gives up the stand-off, and where less room is kept for that or any other reason.
    pub squeezes: u32,
    pub reliefs: Vec<Relief>,
    /// The threats that its straight pieces pass through.
    pub entered: Vec<HazardId>,
}

impl Stage {
    /// Adds a mark that lies a distance on from the last.
    pub fn add(&mut self, mark: Mark, km: f64) {
        self.length_km += km;
        let rest_km = if mark.is_waypoint() { mark.rest_km } else { -self.length_km };
        self.marks.push(Mark { rest_km, ..mark });
    }

    pub fn finished(mut self, toll_km: f64) -> Self {
        let bends = self.marks.iter_mut().filter(|mark| !mark.is_waypoint());
        bends.for_each(|mark| mark.rest_km += self.length_km);
        Self { toll_km, ..self }
    }

    /// This line as far as its end, which becomes a place on the way, and then another.
    pub fn then(mut self, from: Point, next: &Self) -> Self {
        let before = self.marks.iter().rev().nth(1).map_or(from, |mark| mark.exit);
        if let Some(gate) = self.marks.last_mut() {
            gate.onward = (gate.exit - before).normalize_or(Point::Y);
        }
        for mark in &mut self.marks {
            (mark.rest_km, mark.toll_km) =
                (mark.rest_km + next.length_km, mark.toll_km + next.toll_km);
        }
        self.marks.extend(&next.marks);
        self.reliefs.extend(&next.reliefs);
        self.entered.extend(&next.entered);
        let (length_km, toll_km) = (self.length_km + next.length_km, self.toll_km + next.toll_km);
        Self { length_km, toll_km, rank_km: self.rank_km + next.toll_km, ..self }
    }
}

/// The stages to each of the next waypoints.
#[derive(Clone, Debug)]
pub struct Line {
    pub stages: Vec<Arc<Stage>>,
    /// For each stage, the length and the toll of all that follows it.
    after_km: Vec<(f64, f64)>,
    /// What remains after the last, as the distance that would usually take as long.
    beyond_slowed_km: f64,
}

/// How far along a line an aircraft is: the stage, and the first mark that it has not passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub stage: usize,
    pub mark: usize,
}

/// Where a line leads from a position.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    /// The first mark that is in the way, and the straight line on to it.
    pub mark: Mark,
    pub direction: Point,
    pub km: f64,
    /// From the position to the end of the line: the length, and the same with later risk.
    pub rest_km: f64,
    pub toll_km: f64,
}

impl Line {
    /// Some stages, after which so much remains of the route.
    pub fn new(stages: Vec<Arc<Stage>>, (beyond_km, beyond_slowed_km): (f64, f64)) -> Self {
        let sums = stages.iter().rev().scan((beyond_km, beyond_km), |sum, stage| {
            Some(std::mem::replace(sum, (sum.0 + stage.length_km, sum.1 + stage.toll_km)))
        });
        let mut after_km: Vec<_> = sums.collect();
        after_km.reverse();
        Self { stages, after_km, beyond_slowed_km }
    }

    /// The same from a stage on, with another line for that stage.
    pub fn with(&self, stage: usize, other: Arc<Stage>) -> Self {
        let later = self.stages.iter().skip(stage + 1).cloned();
        Self::new(
            [other].into_iter().chain(later).collect(),
            (self.beyond_km(), self.beyond_slowed_km),
        )
    }

    /// What remains of the route after the last stage.
    pub fn beyond_km(&self) -> f64 {
        self.after_km.last().map_or(0.0, |after| after.0)
    }

    pub fn beyond_slowed_km(&self) -> f64 {
        self.beyond_slowed_km
    }

    /// The length of all that follows a place's stage.
    pub fn after_km(&self, place: Place) -> f64 {
        self.after_km.get(place.stage).map_or(0.0, |after| after.0)
    }

    pub fn is_done(&self, place: Place) -> bool {
        place.stage >= self.stages.len()
    }

    /// The place of an aircraft that has since reached some waypoints, and come to a position.
    pub fn advanced(&self, place: Place, reached: usize, position: Point) -> Place {
        let (stage, mark) = (place.stage + reached, if reached > 0 { 0 } else { place.mark });
        let is_passed = |mark: &&Mark| (position - mark.exit).dot(mark.onward) > 0.0;
        let passed = self.marks_from(Place { stage, mark }).iter().take_while(is_passed).count();
        Place { stage, mark: mark + passed }
    }

    /// The marks of a place's stage that are still ahead.
    pub fn marks_from(&self, place: Place) -> &[Mark] {
        self.stages.get(place.stage).map_or(&[], |stage| &stage.marks[place.mark..])
    }

    /// None at the end of the line.
    pub fn lead(&self, place: Place, position: Point) -> Option<Lead> {
        let &(rest_km, toll_km) = self.after_km.get(place.stage)?;
        self.marks_from(place).iter().find_map(|&mark| {
            let (direction, km) = tangent_from(position, mark.centre, mark.radius_km, mark.risk);
            let radians = match mark.radius_km {
                0.0 => 0.0,
                radius_km => radians_between(direction, mark.onward) * radius_km.signum(),
            };
            // A tangent that touches beyond the exit shows that the disc is not in the way.
            let radians = if radians < -0.75 * PI { radians + TAU } else { radians };
            let own_km = km + radians * mark.radius_km.abs();
            let (rest_km, toll_km) =
                (rest_km + mark.rest_km + own_km, toll_km + mark.toll_km + own_km);
            (radians >= 0.0).then_some(Lead { mark, direction, km, rest_km, toll_km })
        })
    }
}

/// A line, from a place on it.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub(super) line: &'a Line,
    pub(super) place: Place,
}

impl Ahead<'_> {
    pub fn lead(&self, position: Point) -> Option<Lead> {
        self.line.lead(self.place, position)
    }

    /// Where it leads from a position at, or just past, the mark that it led to.
    pub fn after(&self, lead: &Lead, position: Point) -> Option<Lead> {
        let before =
            self.line.marks_from(self.place).iter().take_while(|mark| mark.exit != lead.mark.exit);
        let place = Place { mark: self.place.mark + before.count(), ..self.place };
        self.line.lead(self.line.advanced(place, lead.is_waypoint().into(), position), position)
    }
}

impl Lead {
    pub fn is_waypoint(&self) -> bool {
        self.mark.is_waypoint()
    }

    /// The hazard that it goes round, and on which side.
    pub fn pass(&self) -> Option<(HazardId, Side)> {
        Some((self.mark.hazard?, Side::of(self.mark.radius_km)))
    }
}

/// The distance lost in turning through some radians toward a distant place.
pub fn turning_km(radians: f64, radius_km: f64) -> f64 {
    radius_km * (radians.abs() - radians.abs().sin())
}
