//! Zones and routes from maps and airspace files: KML, GPX, GeoJSON, ED-269, ED-318 and OpenAir.
//!
//! Each format is read into the areas and lines of an [`Airspace`], on the Earth. The areas that
//! count for a flight are then chosen, and laid on its map as zones.

mod area;
mod choice;
mod ed269;
mod features;
mod geozone;
mod gpx;
mod heights;
mod kml;
mod laying;
mod open_air;

pub(super) use area::{Airspace, Line};
pub(super) use choice::Flight;
pub(super) use heights::{Heights, Level};
pub(super) use laying::fence_parts;

use crate::input::{Kind, Problem, SourceText};

impl<'a> Airspace<'a> {
    pub fn read(source: &'a SourceText) -> Result<Self, Problem> {
        let mut airspace = Self::empty(source);
        match source.kind() {
            Kind::Kml => kml::read(&mut airspace)?,
            Kind::Gpx => gpx::read(&mut airspace)?,
            Kind::GeoJson => features::read(&mut airspace)?,
            Kind::Ed269 => ed269::read(&mut airspace)?,
            Kind::OpenAir => open_air::read(&mut airspace)?,
            _ => return Err(source.wrong_kind("an airspace file")),
        }
        if airspace.areas.is_empty() && airspace.lines.is_empty() {
            let cause = format!("there is no zone and no line in it: {}", airspace.contents());
            let remedy =
                "draw a zone as a polygon and a route as a line, and save them in the file";
            return Err(source.whole_problem(cause, remedy));
        }
        Ok(airspace)
    }
}

/// What an airspace file is good for by itself.
pub struct Summary {
    /// Such as `KML with 3 zones (12 corners), 1 line`.
    pub contents: String,
    pub has_zones: bool,
    /// Whether it has just one line, which can then be flown.
    pub has_route: bool,
}

/// Checks an airspace file by itself.
pub fn summarise(source: &SourceText) -> Result<Summary, Problem> {
    let airspace = Airspace::read(source)?;
    let (has_zones, has_route) = (!airspace.areas.is_empty(), airspace.lines.len() == 1);
    Ok(Summary { contents: airspace.contents(), has_zones, has_route })
}
