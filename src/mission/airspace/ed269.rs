//! EUROCAE ED-269: the geographical zones that European states publish for drones, in JSON.

use serde::Deserialize;
use serde_json::Value;

use super::area::{Airspace, Area, Edges, Outline, Terms, lon_lat};
use super::geozone::{level, metres_in, name, number, unrestricted};
use super::heights::Layer;
use crate::input::{Flaw, Problem, Within, check_each, quoted};

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawFile {
    features: Vec<RawZone>,
    #[serde(rename = "UASZoneList")]
    list: Vec<RawZone>,
}

#[derive(Deserialize)]
struct RawZone {
    #[serde(default)]
    name: Value,
    #[serde(default)]
    identifier: Value,
    #[serde(default)]
    restriction: Value,
    applicability: Option<Vec<Value>>,
    geometry: Vec<RawVolume>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawVolume {
    uom_dimensions: Value,
    lower_limit: Value,
    lower_vertical_reference: Value,
    upper_limit: Value,
    upper_vertical_reference: Value,
    horizontal_projection: RawProjection,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawProjection {
    r#type: String,
    coordinates: Option<Vec<Vec<Vec<f64>>>>,
    center: Option<Vec<f64>>,
    radius: Value,
}

pub(super) fn read(airspace: &mut Airspace) -> Result<(), Problem> {
    let source = airspace.source;
    let mut add_all = |zones: &[RawZone]| {
        zones.iter().enumerate().try_for_each(|(place, zone)| add(airspace, zone).item(place))
    };
    let added = if source.text().trim_start().starts_with('[') {
        add_all(&source.parse_json::<Vec<_>>()?)
    } else {
        let RawFile { features, list } = source.parse_json()?;
        add_all(&features).key("features").and_then(|()| add_all(&list).key("UASZoneList"))
    };
    added.map_err(|flaw| source.locate_json(flaw))
}

fn add(airspace: &mut Airspace, zone: &RawZone) -> Result<(), Flaw> {
    let terms = Terms {
        name: name([&zone.name, &zone.identifier]),
        unrestricted: unrestricted(&zone.restriction),
        is_scheduled: zone.applicability.iter().flatten().any(|it| it["permanent"] != "YES"),
    };
    airspace.pass_over("shapeless zone", usize::from(zone.geometry.is_empty()));
    for (place, volume) in zone.geometry.iter().enumerate() {
        let unit = metres_in(&volume.uom_dimensions);
        let layer = Layer {
            floor: level(&volume.lower_limit, unit, &volume.lower_vertical_reference),
            ceiling: level(&volume.upper_limit, unit, &volume.upper_vertical_reference),
        };
        let outline = outline(&volume.horizontal_projection, unit).key("horizontalProjection");
        let area = outline.map(|outline| Area { terms: terms.clone(), layer, outline });
        area.and_then(|area| airspace.add(area)).item(place).key("geometry")?;
    }
    Ok(())
}

/// A radius is in the volume's unit, as its heights are.
fn outline(raw: &RawProjection, metres_in_unit: Option<f64>) -> Result<Outline, Flaw> {
    match (raw.r#type.as_str(), &raw.coordinates, &raw.center, number(&raw.radius)) {
        ("Polygon", Some(rings), ..) => {
            let rings = check_each(rings, |ring| check_each(ring, |pair| lon_lat(pair)));
            Ok(Outline::Polygon(rings.key("coordinates")?, Edges::Graticule))
        }
        ("Circle", _, Some(centre), Some(radius)) => {
            let remedy = "give the volume `\"uomDimensions\": \"M\"` or `\"FT\"`";
            let unit = metres_in_unit.ok_or_else(|| Flaw::new("the radius has no unit", remedy))?;
            Outline::circle(lon_lat(centre).key("center")?, radius * unit).key("radius")
        }
        (kind, ..) => Err(Flaw::new(
            format!("the outline, of type {}, is no whole polygon or circle", quoted(kind)),
            "give a `Polygon` with `coordinates`, or a `Circle` with `center` and `radius`",
        )),
    }
}
