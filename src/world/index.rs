//! A spatial index over the items of a list.

use itertools::Either;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::Point;

/// Bounding boxes by their place in a list.
#[derive(Clone, Debug, Default)]
pub struct Index(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl Index {
    /// Up to this many, looking at every item is quicker than walking the tree.
    const FEW: usize = 24;

    /// Indexes boxes, each given by two opposite corners.
    pub fn new(boxes: impl Iterator<Item = (Point, Point)>) -> Self {
        let item = |(i, (a, b)): (usize, (Point, Point))| {
            GeomWithData::new(Rectangle::from_corners(a.to_array(), b.to_array()), i)
        };
        Self(RTree::bulk_load(boxes.enumerate().map(item).collect()))
    }

    /// At least the items that meet a box; all of them, if they are few.
    pub fn meeting(&self, a: Point, b: Point) -> impl Iterator<Item = usize> + use<'_> {
        if self.0.size() <= Self::FEW {
            return Either::Left(0..self.0.size());
        }
        let around = AABB::from_corners(a.to_array(), b.to_array());
        Either::Right(self.0.locate_in_envelope_intersecting(around).map(|item| item.data))
    }

    /// At least the items within `reach_km` of a point.
    pub fn near(&self, point: Point, reach_km: f64) -> impl Iterator<Item = usize> {
        self.meeting(point - reach_km, point + reach_km)
    }

    /// An item whose box is nearest to a point.
    pub fn any_close_to(&self, point: Point) -> Option<usize> {
        self.0.nearest_neighbor(point.to_array()).map(|item| item.data)
    }
}
