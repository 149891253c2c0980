//! Fences that are alternatives: the aircraft may be in any one, where zones must all hold at once.

use geo::{BooleanOps, LineString, MultiPolygon, Polygon, unary_union};
use itertools::Itertools;

use super::LatLon;
use super::draft::{encloses_something, polygon};
use crate::input::count;
use crate::world::{Heading, Keep, Point, Shape, Zone};

/// A circle that is joined to another shape becomes a polygon within it, by 0.015% of its radius.
const CIRCLE_CORNERS: u32 = 180;

/// A connected area.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub outer: Shape,
    pub holes: Vec<Shape>,
}

impl Part {
    /// A keep-in zone, and a keep-out for each hole.
    fn zones(self, name: &str) -> Vec<Zone> {
        let hole_name = format!("a hole in {}", if name.is_empty() { "the fence" } else { name });
        let hole = |shape| Zone { name: hole_name.clone(), keep: Keep::Out, shape };
        let outer = Zone { name: name.into(), keep: Keep::In, shape: self.outer };
        [outer].into_iter().chain(self.holes.into_iter().map(hole)).collect()
    }

    fn polygons(&self) -> MultiPolygon {
        let ring = |shape: &Shape| -> LineString {
            match *shape {
                Shape::Circle { centre, radius_km } => (0..CIRCLE_CORNERS)
                    .map(|i| Heading::from_degrees(f64::from(i * 360) / f64::from(CIRCLE_CORNERS)))
                    .map(|spoke| (centre + spoke.direction() * radius_km).to_array())
                    .collect(),
                Shape::Polygon(_) => shape.edges().map(|(corner, _)| corner.to_array()).collect(),
            }
        };
        let whole = Polygon::new(ring(&self.outer), self.holes.iter().map(ring).collect());
        // This gives its rings the winding that a union of many relies on.
        whole.union(&MultiPolygon::empty())
    }
}

/// The zones that keep an aircraft inside all the parts of any one group. Of areas that do not
/// touch, it can stay in only one: that which is nearest to the start. `notes` is told of the rest.
pub(super) fn any_group(
    mut groups: Vec<Vec<(String, Part)>>,
    (origin, start): (LatLon, Point),
    notes: &mut Vec<String>,
) -> Vec<Zone> {
    let as_they_are = |parts: Vec<(String, Part)>| {
        parts.into_iter().flat_map(|(name, part)| part.zones(&name)).collect()
    };
    if groups.len() <= 1 {
        return as_they_are(groups.pop().unwrap_or_default());
    }
    let common = |group: &Vec<(String, Part)>| {
        group.iter().map(|(_, part)| part.polygons()).reduce(|a, b| a.intersection(&b))
    };
    let shape = |ring: &LineString| {
        let corners = ring.coords().map(|corner| origin.snapped(Point::new(corner.x, corner.y)));
        Some(polygon(corners.collect())).filter(encloses_something)
    };
    let part = |whole: &Polygon| {
        let holes = whole.interiors().iter().filter_map(shape).collect();
        Some(Part { outer: shape(whole.exterior())?, holes })
    };
    let union = unary_union(&groups.iter().filter_map(common).collect_vec());
    let areas = union.iter().filter_map(part).map(|part| part.zones("")).collect_vec();
    let (fences, others) = (count(groups.len(), "fence"), areas.len().saturating_sub(1));
    let room_km =
        |zones: &[Zone]| zones.iter().map(|it| it.clearance_km(start)).fold(f64::MAX, f64::min);
    let Some(nearest) = areas.into_iter().max_by(|a, b| room_km(a).total_cmp(&room_km(b))) else {
        // No place is inside any group, which is as true of the parts taken all at once.
        return as_they_are(groups.concat());
    };
    notes.push(format!("The aircraft may be in any of {fences}, so they are joined into one."));
    if others > 0 {
        let others = count(others, "area");
        notes.push(format!("Left out of it: {others} that cannot be reached without leaving it."));
    }
    nearest
}
