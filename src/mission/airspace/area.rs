//! What an airspace file holds, whichever its format.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::heights::Layer;
use crate::input::{Flaw, SourceText, count};
use crate::mission::{LatLon, limits};

#[derive(Debug)]
pub(in crate::mission) struct Airspace<'a> {
    pub source: &'a SourceText,
    pub(super) areas: Vec<Area>,
    pub lines: Vec<Line>,
    /// How many there are of each thing that is neither an area nor a line.
    others: BTreeMap<&'static str, usize>,
    corners: usize,
}

/// One part of a published zone. Most zones have only one.
#[derive(Clone, Debug)]
pub(super) struct Area {
    pub terms: Terms,
    pub layer: Layer,
    pub outline: Outline,
}

/// What all the parts of a published zone share.
#[derive(Clone, Debug, Default)]
pub(super) struct Terms {
    pub name: String,
    /// What it is, if that does not restrict flight: `flight information sectors`.
    pub unrestricted: Option<&'static str>,
    /// Whether it applies only at some times.
    pub is_scheduled: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Outline {
    Circle {
        centre: LatLon,
        radius_m: f64,
    },
    /// The outer ring, then any holes.
    Polygon(Vec<Vec<LatLon>>, Edges),
}

/// How a format joins one corner to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edges {
    Geodesic,
    /// Latitude and longitude both change steadily, so an edge can follow a parallel.
    Graticule,
}

/// A path that could be flown.
#[derive(Clone, Debug)]
pub(in crate::mission) struct Line {
    pub name: String,
    pub places: Vec<LatLon>,
}

impl Outline {
    pub fn circle(centre: LatLon, radius_m: f64) -> Result<Self, Flaw> {
        Ok(Self::Circle { centre, radius_m: checked_radius_m(radius_m)? })
    }

    fn rings(&self) -> &[Vec<LatLon>] {
        match self {
            Self::Circle { .. } => &[],
            Self::Polygon(rings, _) => rings,
        }
    }
}

impl<'a> Airspace<'a> {
    pub(super) fn empty(source: &'a SourceText) -> Self {
        let (areas, lines, others) = Default::default();
        Self { source, areas, lines, others, corners: 0 }
    }

    pub(super) fn add(&mut self, area: Area) -> Result<(), Flaw> {
        let rings = area.outline.rings();
        if rings.len() > limits::HOLES + 1 {
            let cause =
                format!("the polygon is over the limit of {}", count(limits::HOLES, "hole"));
            return Err(Flaw::new(cause, "split it into several"));
        }
        self.corners += rings.iter().map(Vec::len).sum::<usize>();
        check_corners(self.corners.max(self.areas.len()))?;
        self.areas.push(area);
        Ok(())
    }

    pub(super) fn pass_over(&mut self, noun: &'static str, number: usize) {
        if number > 0 {
            *self.others.entry(noun).or_default() += number;
        }
    }

    pub fn has_zones(&self) -> bool {
        !self.areas.is_empty()
    }

    /// All that is in it, as the file's own tools would count.
    pub(super) fn contents(&self) -> String {
        let rings = || self.areas.iter().map(|area| area.outline.rings().len());
        let circles = rings().filter(|&rings| rings == 0).count();
        let shapes = [
            (self.areas.len() - circles, "polygon"),
            (self.corners, "corner"),
            (rings().map(|rings| rings.saturating_sub(1)).sum(), "hole"),
            (circles, "circle"),
        ];
        let shapes = shapes.into_iter().filter(|it| it.0 > 0).map(|(n, noun)| count(n, noun));
        let zones = format!("{} ({})", count(self.areas.len(), "zone"), { shapes }.join(", "));
        let mut things = self.has_zones().then_some(zones).into_iter().chain(self.unused());
        match things.join(", ") {
            things if things.is_empty() => {
                format!("{} with nothing on the map", self.source.kind())
            }
            things => format!("{} with {things}", self.source.kind()),
        }
    }

    /// What it has besides zones, each with its count.
    pub fn unused(&self) -> impl Iterator<Item = String> {
        let lines = (!self.lines.is_empty()).then(|| count(self.lines.len(), "line"));
        lines.into_iter().chain(self.others.iter().map(|(noun, &n)| count(n, noun)))
    }
}

/// A place from a format that puts the longitude first, rounded as a mission file holds it.
pub(super) fn lon_lat(numbers: &[f64]) -> Result<LatLon, Flaw> {
    let remedy = "give the longitude and then the latitude, in degrees on WGS 84 (EPSG:4326)";
    let &[longitude, latitude, ..] = numbers else {
        return Err(Flaw::new("a position has fewer than two numbers", remedy));
    };
    let place = LatLon::new(latitude, longitude).map_err(|flaw| Flaw::new(flaw.cause, remedy))?;
    Ok(place.rounded())
}

pub(super) fn checked_radius_m(metres: f64) -> Result<f64, Flaw> {
    if limits::AIRSPACE_RADIUS_M.contains(&metres) {
        return Ok(metres);
    }
    let most_km = limits::AIRSPACE_RADIUS_M.end() / 1000.0;
    let remedy = format!("give a radius above zero and up to {most_km} km, in the format's unit");
    Err(Flaw::new(format!("a radius of {metres:.1} m is out of range"), remedy))
}

pub(super) fn check_corners(corners: usize) -> Result<(), Flaw> {
    if corners <= limits::CORNERS {
        return Ok(());
    }
    let cause = format!("the zones are over the limit of {}", count(limits::CORNERS, "corner"));
    Err(Flaw::new(cause, "save only the region that you fly in"))
}
