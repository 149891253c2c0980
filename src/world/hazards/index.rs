//! A spatial index over the items of a list.

use std::ops::ControlFlow;

use itertools::Either;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};

use crate::world::geometry::{Point, Strip};

/// Bounding boxes by their place in a list.
#[derive(Clone, Debug, Default)]
pub struct Index {
    tree: RTree<Item>,
    /// One more than the last place that it has held.
    places: usize,
}

type Item = GeomWithData<Rectangle<[f64; 2]>, usize>;

fn item((place, (a, b)): (usize, (Point, Point))) -> Item {
    Item::new(Rectangle::from_corners(a.to_array(), b.to_array()), place)
}

impl Index {
    /// Up to this many, looking at every item is quicker than walking the tree.
    const FEW: usize = 24;

    /// Indexes boxes, each given by two opposite corners.
    pub fn new(boxes: impl Iterator<Item = (Point, Point)>) -> Self {
        Self::of(boxes.enumerate())
    }

    /// The same, each with its place, in rising order.
    pub fn of(boxes: impl Iterator<Item = (usize, (Point, Point))>) -> Self {
        let items: Vec<_> = boxes.map(item).collect();
        Self { places: items.last().map_or(0, |last| last.data + 1), tree: RTree::bulk_load(items) }
    }

    /// Changes, adds or removes the boxes of one place.
    pub fn replace(
        &mut self,
        place: usize,
        old: impl Iterator<Item = (Point, Point)>,
        new: impl Iterator<Item = (Point, Point)>,
    ) {
        for old in old {
            self.tree.remove(&item((place, old)));
        }
        new.for_each(|new| self.tree.insert(item((place, new))));
        self.places = self.places.max(place + 1);
    }

    /// At least the items that meet a box; all of them, if they are few.
    pub fn meeting(&self, a: Point, b: Point) -> impl Iterator<Item = usize> + use<'_> {
        if self.places <= Self::FEW {
            return Either::Left(0..self.places);
        }
        let around = AABB::from_corners(a.to_array(), b.to_array());
        Either::Right(self.tree.locate_in_envelope_intersecting(around).map(|item| item.data))
    }

    /// At least the items within `reach_km` of a point.
    pub fn near(&self, point: Point, reach_km: f64) -> impl Iterator<Item = usize> {
        self.meeting(point - reach_km, point + reach_km)
    }

    /// Visits the items whose boxes meet a strip, until the visitor breaks.
    pub fn along<B>(
        &self,
        strip: &Strip,
        each: &mut impl FnMut(usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        visit(self.tree.root(), strip, each)
    }

    /// An item whose box is nearest to a point.
    pub fn any_close_to(&self, point: Point) -> Option<usize> {
        self.tree.nearest_neighbor(point.to_array()).map(|item| item.data)
    }
}

fn visit<B>(
    node: &ParentNode<Item>,
    strip: &Strip,
    each: &mut impl FnMut(usize) -> ControlFlow<B>,
) -> ControlFlow<B> {
    for child in node.children() {
        let bounds = child.envelope();
        if strip.meets(bounds.lower().into(), bounds.upper().into()) {
            match child {
                RTreeNode::Leaf(item) => each(item.data)?,
                RTreeNode::Parent(parent) => visit(parent, strip, each)?,
            }
        }
    }
    ControlFlow::Continue(())
}
