//! OpenAir, versions 1 and 2: the format in which national airspace is published for pilots.
//!
//! The `openair` crate is handed one airspace at a time, and only the records that bear on where
//! it is. So a fault has a line, and a frequency or a second activation time cannot be one.

use std::io::Cursor;

use openair::{Altitude, Coord, Direction, Geometry, PolygonSegment};

use super::area::{
    Airspace, Area, Edges, Outline, Terms, check_corners, checked_radius_m, lon_lat,
};
use super::heights::{Layer, Level, METRES_PER_FOOT};
use crate::input::{Flaw, Problem, SourceText};
use crate::mission::LatLon;
use crate::world::{Heading, KM_PER_NAUTICAL_MILE};

/// The records that say what an airspace is.
const HEADERS: [&str; 5] = ["AC", "AY", "AN", "AL", "AH"];
/// The chords of an arc stray from it by a metre, or by this share of a radius of over 50 km.
const ARC_WITHIN_KM: f64 = 0.001;
const ARC_WITHIN: f64 = 2e-5;

/// A line of the file, without its comment.
#[derive(Clone, Copy)]
struct Record<'a> {
    at: usize,
    key: &'a str,
    value: &'a str,
}

impl Record<'_> {
    fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    fn is_header(&self) -> bool {
        HEADERS.iter().any(|key| self.is(key))
    }

    /// Labels, radio, times, pens, terrain, and the zoom at which to draw.
    fn is_beside_the_point(&self) -> bool {
        let is_zoom = self.is("V") && self.value.starts_with(['Z', 'z']);
        let is_extra = self.key.len() == 2 && self.key.starts_with(['A', 'a']) && !self.is_header();
        is_zoom || is_extra || self.is("SP") || self.is("SB")
    }
}

pub(super) fn read(airspace: &mut Airspace) -> Result<(), Problem> {
    let source = airspace.source;
    let (mut block, mut has_class) = (Vec::<Record>::new(), false);
    let mut is_terrain = false;
    for record in records(source) {
        // A name may come before its class.
        let follows_outline = || block.last().is_some_and(|it| it.key.starts_with(['D', 'd']));
        let is_renamed = record.is("AN") && follows_outline() && block.iter().any(|it| it.is("AN"));
        let opens_terrain = record.is("TO") || record.is("TC");
        if has_class && (record.is("AC") || is_renamed || opens_terrain) {
            add(airspace, &block)?;
            block.clear();
            has_class = false;
        }
        airspace.pass_over("terrain outline", usize::from(opens_terrain));
        is_terrain = opens_terrain || (is_terrain && !record.is_header());
        has_class |= record.is("AC");
        block.extend((!is_terrain).then_some(record));
    }
    if block.is_empty() { Ok(()) } else { add(airspace, &block) }
}

fn records(source: &SourceText) -> impl Iterator<Item = Record<'_>> {
    source.lines().filter_map(|(at, line)| {
        // A DOS end-of-file mark ends older files, and a byte-order mark is left where two were joined.
        let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\x1a' || c == '\u{feff}');
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let is_name = key.eq_ignore_ascii_case("AN");
        let value = value.split_once('*').filter(|_| !is_name).map_or(value, |it| it.0).trim();
        (!key.is_empty() && !key.starts_with(['*', '#'])).then_some(Record { at, key, value })
    })
}

fn add(airspace: &mut Airspace, block: &[Record]) -> Result<(), Problem> {
    let source = airspace.source;
    let raw = parse(source, block)?;
    let kind = raw.type_.as_ref().map(|kind| kind.as_str());
    let terms = Terms {
        unrestricted: unrestricted(raw.class.as_str(), kind),
        name: raw.name.unwrap_or_default(),
        is_scheduled: block.iter().any(|it| it.is("AA") && it.value != "NONE"),
    };
    let layer = Layer { floor: level(&raw.lower_bound), ceiling: level(&raw.upper_bound) };
    outline(&raw.geom)
        .and_then(|outline| airspace.add(Area { terms, layer, outline }))
        .map_err(|flaw| source.problem_near(block.first().map(|first| first.at), flaw))
}

fn parse(source: &SourceText, block: &[Record]) -> Result<openair::Airspace, Problem> {
    let first = block.first().map_or(0, |first| first.at);
    // A height that is not given is one that is not understood.
    let unstated = ["AL", "AH"].into_iter().filter(|key| !block.iter().any(|it| it.is(key)));
    let unstated = unstated.map(|key| Record { at: first, key, value: "?" });
    let headers = block.iter().copied().filter(Record::is_header).chain(unstated);
    let outline = block.iter().copied().filter(|it| !it.is_header() && !it.is_beside_the_point());
    let (mut text, mut starts) = (String::new(), Vec::new());
    for record in headers.chain(outline) {
        let start = text.len();
        starts.push((start, record.at));
        text.extend([record.key, " "]);
        match record.key {
            "V" | "v" => text.extend(record.value.split_whitespace()),
            _ if record.value.is_ascii() => text.push_str(record.value),
            _ => text.push_str(&record.value.replace(char::is_whitespace, " ")),
        }
        let name_from = if record.is("AN") { start + record.key.len() } else { text.len() };
        text[start..name_from].make_ascii_uppercase();
        text.push('\n');
    }
    // What is missing is found only after this blank line, and is a fault of the whole airspace.
    starts.push((text.len(), first));
    text.push('\n');
    let mut reader = Cursor::new(&text);
    let parsed = openair::parse(&mut reader).next();
    parsed.unwrap_or_else(|| Err("it has no `AC` record".into())).map_err(|why| {
        let read = starts.iter().rfind(|(start, _)| (*start as u64) < reader.position());
        let remedy =
            "correct this record, or put * before each line of the airspace to leave it out";
        source.problem(
            read.map_or(first, |it| it.1),
            format!("this is not valid OpenAir: {why}"),
            remedy,
        )
    })
}

/// Version 1 has only a class, which may be a type. All that is not named here restricts flight.
fn unrestricted(class: &str, kind: Option<&str>) -> Option<&'static str> {
    match kind.filter(|&kind| kind != "NONE").unwrap_or(class) {
        "F" | "G" => Some("uncontrolled airspace"),
        "FIR" | "UIR" | "FIS" | "ACCSEC" => Some("flight information sectors"),
        "W" | "GSEC" => Some("gliding sectors"),
        "VFRR" | "VFRSEC" | "TRZ" => Some("advisory sectors"),
        _ => None,
    }
}

fn level(altitude: &Altitude) -> Option<Level> {
    let metres = |feet: i32| f64::from(feet) * METRES_PER_FOOT;
    match *altitude {
        Altitude::Gnd => Some(Level::Ground(0.0)),
        Altitude::FeetAgl(feet) => Some(Level::Ground(metres(feet))),
        Altitude::FeetAmsl(feet) => Some(Level::Sea(metres(feet))),
        Altitude::FlightLevel(level) => Some(Level::Pressure(metres(i32::from(level) * 100))),
        Altitude::Unlimited | Altitude::Other(_) => None,
    }
}

fn place(coord: &Coord) -> Result<LatLon, Flaw> {
    lon_lat(&[coord.lng, coord.lat])
}

fn radius_km(nautical_miles: f32) -> Result<f64, Flaw> {
    Ok(checked_radius_m(f64::from(nautical_miles) * KM_PER_NAUTICAL_MILE * 1000.0)? / 1000.0)
}

fn outline(geometry: &Geometry) -> Result<Outline, Flaw> {
    let segments = match geometry {
        Geometry::Circle { centerpoint, radius } => {
            return Outline::circle(place(centerpoint)?, radius_km(*radius)? * 1000.0);
        }
        Geometry::Polygon { segments } => segments,
    };
    let mut ring = Vec::new();
    for segment in segments {
        match segment {
            PolygonSegment::Point(corner) => ring.push(place(corner)?),
            PolygonSegment::Arc(it) => {
                let (centre, ends) =
                    (place(&it.centerpoint)?, [place(&it.start)?, place(&it.end)?]);
                let spokes = ends.map(|end| centre.to_map(end));
                let spokes = spokes.map(|spoke| (Heading::of(spoke).degrees(), spoke.length()));
                ring.extend(arc(centre, spokes, it.direction));
            }
            PolygonSegment::ArcSegment(it) => {
                let km = radius_km(it.radius)?;
                let spokes = [it.angle_start, it.angle_end].map(|degrees| (degrees.into(), km));
                ring.extend(arc(place(&it.centerpoint)?, spokes, it.direction));
            }
        }
        check_corners(ring.len())?;
    }
    Ok(Outline::Polygon(vec![ring], Edges::Geodesic))
}

/// The corners of an arc between two spokes, each a bearing and a length. Published ends are
/// rounded, so the radius passes evenly from the one to the other. Ends that meet make a circle.
fn arc(
    centre: LatLon,
    spokes: [(f64, f64); 2],
    direction: Direction,
) -> impl Iterator<Item = LatLon> {
    let [(from_deg, from_km), (to_deg, to_km)] = spokes;
    let sign = if direction == Direction::Cw { 1.0 } else { -1.0 };
    let sweep_deg = 360.0 - (sign * (from_deg - to_deg)).rem_euclid(360.0);
    let share = (ARC_WITHIN_KM / from_km.max(to_km)).clamp(ARC_WITHIN, 0.01);
    let chords = (sweep_deg.to_radians() / (8.0 * share).sqrt()).ceil().max(1.0);
    (0..=chords as u32).map(move |chord| {
        let along = f64::from(chord) / chords;
        let bearing = Heading::from_degrees(from_deg + sign * sweep_deg * along);
        centre.to_earth(bearing.direction() * (from_km + (to_km - from_km) * along)).rounded()
    })
}
