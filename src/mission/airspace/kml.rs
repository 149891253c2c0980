//! KML: the polygons and lines of its placemarks.
//!
//! It is read as plain XML. The `kml` crate gives no line for a fault, and never returns from a
//! file that is cut short among its coordinates.

use std::borrow::Cow;
use std::mem::take;

use arrayvec::ArrayVec;
use itertools::Itertools;

use super::area::{Airspace, Area, Edges, Line, Outline, Terms, lon_lat};
use super::heights::{Layer, Level};
use crate::input::{Element, Flaw, Problem, quoted};
use crate::mission::LatLon;
use crate::mission::check::fitted_name;

/// What has been read of the geometry that is open.
#[derive(Default)]
struct Geometry {
    outer: Vec<LatLon>,
    holes: Vec<Vec<LatLon>>,
    highest_m: f64,
    is_extruded: bool,
    /// What its heights are from, unless it lies on the ground.
    level: Option<fn(f64) -> Level>,
}

/// What has been read of the placemark that is open. Its name may come last.
#[derive(Default)]
struct Placemark {
    terms: Terms,
    polygons: Vec<Geometry>,
    lines: Vec<Vec<LatLon>>,
}

pub(super) fn read(airspace: &mut Airspace) -> Result<(), Problem> {
    let (mut geometry, mut placemark) = (Geometry::default(), Placemark::default());
    let (mut documents, mut near_links) = (0, 0);
    airspace.source.read_xml(|element, around| {
        let within = |name| around.iter().rev().any(|outer| outer.name() == name);
        let parent = around.last().map_or("", Element::name);
        documents += usize::from(around.is_empty());
        match element.name() {
            "name" if parent == "Placemark" => {
                placemark.terms.name = fitted_name(element.text(), String::new)
            }
            "TimeSpan" | "TimeStamp" if parent == "Placemark" => {
                placemark.terms.is_scheduled = true
            }
            "extrude" => geometry.is_extruded = matches!(element.text(), "1" | "true"),
            "altitudeMode" if matches!(parent, "Polygon" | "LinearRing") => {
                geometry.level = match element.text() {
                    "relativeToGround" => Some(Level::Ground),
                    "absolute" => Some(Level::Sea),
                    _ => None,
                };
            }
            "coordinates" if within("innerBoundaryIs") => {
                geometry.holes.push(coordinates(element.text())?.0);
            }
            "coordinates" if matches!(parent, "LinearRing" | "LineString") => {
                (geometry.outer, geometry.highest_m) = coordinates(element.text())?;
            }
            "LinearRing" if within("Polygon") => {}
            "Polygon" | "LinearRing" => placemark.polygons.push(take(&mut geometry)),
            "LineString" => placemark.lines.push(take(&mut geometry).outer),
            "coord" if parent == "Track" => {
                geometry
                    .outer
                    .push(lon_lat(&position(element.text(), element.text().split_whitespace())?)?);
            }
            "Track" => placemark.lines.push(take(&mut geometry).outer),
            "Point" => {
                geometry = Geometry::default();
                airspace.pass_over("point", 1);
            }
            "Model" => airspace.pass_over("model", 1),
            "GroundOverlay" => airspace.pass_over("overlay", 1),
            "href" if within("NetworkLink") && element.text().contains("://") => {
                airspace.pass_over("unfollowed link", 1);
            }
            "href" if within("NetworkLink") => near_links += 1,
            _ => {}
        }
        if element.name() == "Placemark" || around.is_empty() {
            take(&mut placemark).add_to(airspace)?;
        }
        Ok(())
    })?;
    // The documents of a KMZ link to one another, and all of them have been read.
    airspace.pass_over("unfollowed link", near_links - near_links.min(documents.max(1) - 1));
    Ok(())
}

impl Placemark {
    fn add_to(self, airspace: &mut Airspace) -> Result<(), Flaw> {
        if !self.lines.is_empty() {
            let name = self.terms.name.clone();
            airspace.lines.push(Line { name, places: self.lines.concat() });
        }
        self.polygons.into_iter().try_for_each(|it| airspace.add(it.area(self.terms.clone())))
    }
}

impl Geometry {
    /// Only a polygon that is extruded down to the ground is a volume, and so has a ceiling.
    fn area(self, terms: Terms) -> Area {
        let is_volume = self.is_extruded && self.highest_m > 0.0;
        let ceiling = self.level.filter(|_| is_volume).map(|level| level(self.highest_m));
        let edges = if self.level.is_some() { Edges::Geodesic } else { Edges::Graticule };
        let rings = [self.outer].into_iter().chain(self.holes).collect();
        Area {
            terms,
            layer: Layer { floor: None, ceiling },
            outline: Outline::Polygon(rings, edges),
        }
    }
}

/// The places of a list of `longitude,latitude[,height]`, and the greatest height.
fn coordinates(text: &str) -> Result<(Vec<LatLon>, f64), Flaw> {
    // Google Earth allows space beside a comma, so hand-written files have it.
    let is_gap = |c: char| c.is_ascii_whitespace();
    let is_loose = |(at, _)| text[..at].ends_with(is_gap) || text[at + 1..].starts_with(is_gap);
    let text = match text.match_indices(',').any(is_loose) || !text.is_ascii() {
        true => Cow::Owned(text.split(',').map(|it| it.split_whitespace().join(" ")).join(",")),
        false => Cow::Borrowed(text),
    };
    let (mut places, mut highest_m) = (Vec::new(), 0.0_f64);
    for tuple in text.split_ascii_whitespace() {
        let numbers = position(tuple, tuple.split_terminator(','))?;
        places.push(lon_lat(&numbers)?);
        highest_m = highest_m.max(numbers.get(2).copied().unwrap_or(0.0));
    }
    Ok((places, highest_m))
}

/// The numbers of one position, which `words` are the parts of.
fn position<'a>(
    whole: &str,
    words: impl Iterator<Item = &'a str>,
) -> Result<ArrayVec<f64, 3>, Flaw> {
    let mut numbers = ArrayVec::new();
    for word in words {
        let number =
            word.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
                let cause = format!("the coordinate {} is not a number", quoted(word));
                Flaw::new(cause, "write each position as longitude,latitude in decimal degrees")
            })?;
        numbers.try_push(number).map_err(|_| {
            let cause = format!("the position {} has more than three numbers", quoted(whole));
            Flaw::new(cause, "write decimals with a point, and part positions by spaces")
        })?;
    }
    Ok(numbers)
}
