//! One way to the waypoint, and the places along it.

use std::f64::consts::TAU;

use super::disc::{Obstacle, straight};
use super::search::{Straight, Ways};
use crate::world::{Leg, Point};

/// The taut line from one place to the waypoint.
#[derive(Clone, Copy, Debug)]
pub struct Way<'a> {
    ways: &'a Ways,
    first: Straight,
}

/// The arc between two straight pieces.
struct Bend {
    centre: Point,
    /// From the centre to where the arc begins.
    spoke: Point,
    /// Radians, anticlockwise positive.
    sweep: f64,
}

impl Bend {
    fn at(&self, share: f64) -> Point {
        self.centre + Point::from_angle(self.sweep * share).rotate(self.spoke)
    }
}

impl<'a> Way<'a> {
    pub(super) fn new(ways: &'a Ways, first: Straight) -> Self {
        Self { ways, first }
    }

    /// Its length plus its risk, in km.
    pub fn cost_km(&self) -> f64 {
        self.first.cost
    }

    /// Whether even the cheapest way crosses a zone, to judge by a cost far above any detour's.
    pub fn crosses_zone(&self) -> bool {
        self.first.cost > 200.0 * self.first.from.distance(self.goal())
    }

    /// The first obstacle that it bends round, unless it runs straight to the waypoint.
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.first.onto.map(|(ring, _)| self.ways.disc(ring).obstacle)
    }

    /// The centre and radius of the first thing that it bends round.
    pub fn circle(&self) -> Option<(Point, f64)> {
        self.first.onto.map(|(ring, _)| (self.ways.disc(ring).centre, self.ways.disc(ring).radius))
    }

    /// The waypoint that it leads to.
    pub fn goal(&self) -> Point {
        self.ways.goal()
    }

    /// Where it first bends, or else the waypoint.
    pub fn edge(&self) -> Point {
        if self.first.onto.is_some() { self.first.end() } else { self.ways.goal() }
    }

    /// The place so far along it, or the waypoint if that comes first.
    pub fn point_after(&self, mut km: f64) -> Point {
        for piece in self.straights() {
            if km <= piece.length {
                return piece.from + piece.direction * km;
            }
            km -= piece.length;
            if let Some(bend) = self.bend_after(&piece) {
                let length = bend.sweep.abs() * bend.spoke.length();
                if km < length {
                    return bend.at(km / length);
                }
                km -= length;
            }
        }
        self.ways.goal()
    }

    /// The middle of each bend, nearest first.
    pub fn bends(&self) -> impl Iterator<Item = Point> {
        self.straights().filter_map(|piece| self.bend_after(&piece)).map(|bend| bend.at(0.5))
    }

    /// Points that follow it closely, from its first bend to its last.
    pub fn outline(&self) -> impl Iterator<Item = Point> {
        self.straights().filter_map(|piece| self.bend_after(&piece)).flat_map(|bend| {
            let parts = (bend.sweep.abs() / (TAU / 24.0)).ceil().max(1.0);
            (0..=parts as usize).map(move |part| bend.at(part as f64 / parts))
        })
    }

    /// The whole way as straight legs.
    pub(super) fn chords(&self) -> impl Iterator<Item = Leg> {
        self.outline().chain([self.ways.goal()]).scan(self.first.from, |from, to| {
            let (direction, length) = (to - *from).normalize_and_length();
            Some(straight(std::mem::replace(from, to), direction, length))
        })
    }

    fn straights(&self) -> impl Iterator<Item = Straight> {
        std::iter::successors(Some(self.first), |piece| {
            piece.onto.map(|onto| self.ways.leaving(onto))
        })
    }

    fn bend_after(&self, piece: &Straight) -> Option<Bend> {
        let onto = piece.onto?;
        let (centre, sense) = (self.ways.disc(onto.0).centre, onto.0.sense());
        let (spoke, last) = (piece.end() - centre, self.ways.leaving(onto).from - centre);
        let angle = sense * spoke.perp_dot(last).atan2(spoke.dot(last));
        Some(Bend { centre, spoke, sweep: sense * if angle < -1e-9 { angle + TAU } else { angle } })
    }
}
