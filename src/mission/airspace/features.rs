//! GeoJSON (RFC 7946), and EUROCAE ED-318, which adds heights, circles and restrictions to it.

use geojson::{Feature, GeoJson, Geometry, GeometryValue, JsonObject, Position};
use serde_json::Value;

use super::area::{Airspace, Area, Edges, Line, Outline, Terms, lon_lat};
use super::geozone::{level, metres_in, name, number, unrestricted};
use super::heights::Layer;
use crate::input::{Flaw, Problem, Within, check_each};
use crate::mission::LatLon;

/// The properties that may name a feature, best first.
const NAMES: [&str; 6] = ["name", "Name", "NAME", "title", "identifier", "id"];

pub(super) fn read(airspace: &mut Airspace) -> Result<(), Problem> {
    let source = airspace.source;
    let added = match source.parse_json()? {
        GeoJson::Geometry(geometry) => {
            add(airspace, &geometry, &Terms::default(), Layer::default())
        }
        GeoJson::Feature(feature) => add_feature(airspace, &feature),
        GeoJson::FeatureCollection(all) => (all.features.iter().enumerate())
            .try_for_each(|(place, feature)| add_feature(airspace, feature).item(place))
            .key("features"),
    };
    added.map_err(|flaw| source.locate_json(flaw))
}

fn member<'a>(object: &'a Option<JsonObject>, key: &str) -> &'a Value {
    object.as_ref().and_then(|object| object.get(key)).unwrap_or(&Value::Null)
}

fn add_feature(airspace: &mut Airspace, feature: &Feature) -> Result<(), Flaw> {
    let property = |key| member(&feature.properties, key);
    let terms = Terms {
        name: name(NAMES.map(property)),
        unrestricted: unrestricted(property("type")).or(unrestricted(property("restriction"))),
        is_scheduled: !property("limitedApplicability")[0].is_null(),
    };
    airspace.pass_over("shapeless feature", usize::from(feature.geometry.is_none()));
    (feature.geometry.iter())
        .try_for_each(|geometry| add(airspace, geometry, &terms, Layer::default()))
        .key("geometry")
}

/// A geometry with no layer of its own has that of the collection that it is in.
fn add(
    airspace: &mut Airspace,
    geometry: &Geometry,
    terms: &Terms,
    around: Layer,
) -> Result<(), Flaw> {
    let layer = layer(member(&geometry.foreign_members, "layer")).unwrap_or(around);
    let extent = member(&geometry.foreign_members, "extent");
    let area = |outline| Area { terms: terms.clone(), layer, outline };
    let line = |places| Line { name: terms.name.clone(), places };
    let polygon = |rings: &Vec<Vec<Position>>| {
        Ok(Outline::Polygon(check_each(rings, |ring| places(ring))?, Edges::Graticule))
    };
    match &geometry.value {
        GeometryValue::Point { .. } if extent.is_null() => airspace.pass_over("point", 1),
        GeometryValue::Point { coordinates } => {
            let no_radius = || Flaw::new("the circle has no radius", "give `radius`, in metres");
            let radius_m = number(&extent["radius"]).ok_or_else(no_radius).key("extent")?;
            let centre = lon_lat(coordinates.as_slice()).key("coordinates")?;
            airspace.add(area(Outline::circle(centre, radius_m).key("extent")?))?;
        }
        GeometryValue::MultiPoint { coordinates } => airspace.pass_over("point", coordinates.len()),
        GeometryValue::LineString { coordinates } => {
            airspace.lines.push(line(places(coordinates).key("coordinates")?));
        }
        GeometryValue::MultiLineString { coordinates } => {
            let parts = check_each(coordinates, |part| places(part)).key("coordinates")?;
            airspace.lines.push(line(parts.concat()));
        }
        GeometryValue::Polygon { coordinates } => {
            airspace.add(area(polygon(coordinates).key("coordinates")?))?;
        }
        GeometryValue::MultiPolygon { coordinates } => {
            let parts = check_each(coordinates, polygon).key("coordinates")?;
            parts.into_iter().try_for_each(|part| airspace.add(area(part)))?;
        }
        GeometryValue::GeometryCollection { geometries } => {
            for (place, part) in geometries.iter().enumerate() {
                add(airspace, part, terms, layer).item(place).key("geometries")?;
            }
        }
    }
    Ok(())
}

fn places(positions: &[Position]) -> Result<Vec<LatLon>, Flaw> {
    check_each(positions, |position| lon_lat(position.as_slice()))
}

/// ED-318's heights are in metres unless they say otherwise.
fn layer(raw: &Value) -> Option<Layer> {
    let unit = if raw["uom"].is_null() { Some(1.0) } else { metres_in(&raw["uom"]) };
    raw.is_object().then(|| Layer {
        floor: level(&raw["lower"], unit, &raw["lowerReference"]),
        ceiling: level(&raw["upper"], unit, &raw["upperReference"]),
    })
}
