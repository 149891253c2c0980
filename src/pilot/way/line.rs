//! One way to the waypoint, and the places along it.

use std::f64::consts::TAU;

use super::disc::Disc;
use super::search::{Ring, Straight, Ways};
use crate::world::{Curve, HazardId, Point};

/// The taut line from one place to the waypoint.
#[derive(Clone, Copy, Debug)]
pub struct Way<'a> {
    ways: &'a Ways,
    first: Straight,
}

/// An obstacle that a way goes round.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub obstacle: HazardId,
    /// The centre of the threat, or of the zone's corner or circle.
    pub centre: Point,
    /// The radius, with a zone's margin.
    pub radius_km: f64,
    /// Whether it is passed by the edge that is on the left as the aircraft sees it.
    pub by_left_edge: bool,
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
    /// Its length plus its risk, in km.
    pub fn cost_km(&self) -> f64 {
        self.first.cost
    }

    /// Whether even the cheapest way crosses a zone.
    pub fn crosses_zone(&self) -> bool {
        self.ways.crosses_zone(&self.first)
    }

    /// The first obstacle that it bends round.
    pub fn passed(&self) -> Option<Pass> {
        let (ring, disc) = self.first_bend().filter(|(_, disc)| disc.radius > 0.0)?;
        Some(Pass {
            obstacle: disc.obstacle,
            centre: disc.centre,
            radius_km: disc.radius,
            by_left_edge: ring.sense() < 0.0,
        })
    }

    /// The obstacle over the waypoint, if it heads first for the best place to enter that.
    pub fn entered(&self) -> Option<HazardId> {
        self.first_bend().filter(|(_, disc)| disc.radius == 0.0).map(|(_, disc)| disc.obstacle)
    }

    /// Whether it runs straight to the waypoint and meets nothing.
    pub fn is_clear(&self) -> bool {
        self.first.onto.is_none() && self.first.cost <= self.first.length
    }

    /// The waypoint that it leads to.
    pub fn goal(&self) -> Point {
        self.ways.goal()
    }

    /// Where it first bends, or else the waypoint.
    pub fn edge(&self) -> Point {
        match self.first.onto {
            // From on the rim itself, the edge still lies in the direction that the way sets off.
            Some(_) => self.first.from + self.first.direction * self.first.length.max(1e-6),
            None => self.ways.goal(),
        }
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
    pub(super) fn chords(&self) -> impl Iterator<Item = Curve> {
        self.outline().chain([self.ways.goal()]).scan(self.first.from, |from, to| {
            Some(Curve::straight(std::mem::replace(from, to), to))
        })
    }

    fn first_bend(&self) -> Option<(Ring, &Disc)> {
        self.first.onto.map(|(ring, _)| (ring, self.ways.disc(ring)))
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

impl Ways {
    /// The cheapest way from a place and a direction.
    pub fn from(&self, here: Point, nose: Point, turn_radius_km: f64) -> Way<'_> {
        Way { ways: self, first: self.first_straight(here, nose, turn_radius_km) }
    }
}
