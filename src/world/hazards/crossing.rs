//! Whether any two edges cross, by Shamos and Hoey's sweep: until two do, the edges that a line
//! meets keep their order along it, and the first two to cross are neighbours there beforehand.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use crate::world::geometry::Point;

/// An edge from its west end to its east, ordered from south to north among those that overlap it.
#[derive(Clone, Copy)]
struct Edge {
    from: Point,
    to: Point,
    place: usize,
}

fn west_to_east(a: Point, b: Point) -> Ordering {
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y))
}

impl Edge {
    /// Positive to the north of it.
    fn side_of(&self, point: Point) -> f64 {
        (self.to - self.from).perp_dot(point - self.from)
    }

    fn crosses(&self, other: &Self) -> bool {
        let parts = |a: &Self, b: &Self| a.side_of(b.from) * a.side_of(b.to) < 0.0;
        parts(self, other) && parts(other, self)
    }
}

impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_place = self.place.cmp(&other.place);
        if west_to_east(self.from, other.from).then(by_place).is_lt() {
            return other.cmp(self).reverse();
        }
        let side = |point| other.side_of(point).partial_cmp(&0.0).unwrap_or(Ordering::Equal);
        side(self.from).then(side(self.to)).then(by_place)
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Edge {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Edge {}

/// Edges that only touch, or run along each other, do not cross.
pub(super) fn any_cross(edges: impl Iterator<Item = (Point, Point)>) -> bool {
    let edges = edges.filter(|(a, b)| a != b).enumerate().map(|(place, (a, b))| {
        let (from, to) = if west_to_east(a, b).is_lt() { (a, b) } else { (b, a) };
        Edge { from, to, place }
    });
    let mut ends: Vec<_> = edges.flat_map(|it| [(it.from, true, it), (it.to, false, it)]).collect();
    ends.sort_unstable_by(|a, b| west_to_east(a.0, b.0).then(a.1.cmp(&b.1)));
    let mut met = BTreeSet::new();
    ends.into_iter().any(|(_, begins, edge)| {
        let south = met.range(..edge).next_back().copied();
        let north = met.range((Excluded(edge), Unbounded)).next().copied();
        if begins {
            met.insert(edge);
            south.iter().chain(&north).any(|other| edge.crosses(other))
        } else {
            met.remove(&edge);
            south.zip(north).is_some_and(|(south, north)| south.crosses(&north))
        }
    })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::world::Shape;

    /// Corners on a small grid give upright edges, shared corners and edges that run along others.
    #[test]
    fn the_sweep_finds_what_trying_every_pair_finds() {
        let (mut random, mut crossed) = (rand_chacha::ChaCha8Rng::seed_from_u64(1), 0);
        for case in 0..20_000 {
            let mut grid = || f64::from(random.random_range(0..4 + case % 9));
            let shape =
                Shape::Polygon((0..4 + case % 4).map(|_| Point::new(grid(), grid())).collect());
            let edges = || shape.edges().map(|(from, to)| Edge { from, to, place: 0 });
            let by_pairs = edges().any(|a| edges().any(|b| a.crosses(&b)));
            assert_eq!(any_cross(shape.edges()), by_pairs, "{shape:?}");
            crossed += usize::from(by_pairs);
        }
        assert!((2000..18_000).contains(&crossed), "{crossed}");
    }
}
