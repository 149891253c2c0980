//! KML 2.2, for Google Earth: everything lies on the ground, and has its times for the slider.

use std::io::{self, Write};
use std::time::Duration;

use chrono::{SecondsFormat, TimeDelta};
use itertools::Itertools;
use quick_xml::Writer;
use quick_xml::escape::escape;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};
use serde_json::Value;

use super::earth::Position;
use super::features::{Geometry, Map};
use crate::input::plain;
use crate::log::Header;

/// Each style's line and fill, as opacity, blue, green and red, and the scale of its pin and label.
const STYLES: [(&str, &str, &str, &str, &str); 6] = [
    ("track", "ffffff00", "00000000", "1", "1"),
    ("threat", "ff0000ff", "400000ff", "1", "1"),
    ("out", "ff00a5ff", "4000a5ff", "1", "1"),
    ("in", "ff00ff00", "00000000", "1", "1"),
    ("waypoint", "ffffffff", "00000000", "1", "1"),
    ("moment", "ffffffff", "00000000", "0.5", "0"),
];

pub struct Kml<'a> {
    header: Header,
    xml: Writer<&'a mut dyn Write>,
}

impl<'a> Kml<'a> {
    pub fn new(header: Header, out: &'a mut dyn Write) -> Self {
        Self { header, xml: Writer::new_with_indent(out, ' ', 1) }
    }

    fn open(&mut self, path: &[&str]) -> io::Result<()> {
        path.iter().try_for_each(|&name| self.xml.write_event(Event::Start(BytesStart::new(name))))
    }

    fn close(&mut self, path: &[&str]) -> io::Result<()> {
        path.iter()
            .rev()
            .try_for_each(|&name| self.xml.write_event(Event::End(BytesEnd::new(name))))
    }

    /// Text within some elements, without the two characters that no XML may hold.
    fn text(&mut self, path: &[&str], text: &str) -> io::Result<()> {
        let text = plain(text).replace(['\u{fffe}', '\u{ffff}'], " ");
        self.open(path)?;
        self.xml.write_event(Event::Text(BytesText::new(&text)))?;
        self.close(path)
    }

    /// A mission time as a date, if the calendar reaches it.
    fn date(&self, time_s: &Value) -> Option<String> {
        let since =
            TimeDelta::from_std(Duration::try_from_secs_f64(time_s.as_f64()?).ok()?).ok()?;
        let date = self.header.started.to_utc().checked_add_signed(since)?;
        Some(date.to_rfc3339_opts(SecondsFormat::Millis, true))
    }

    fn geometry(&mut self, geometry: Geometry) -> io::Result<()> {
        let (path, parts): (&[_], Vec<Vec<Position>>) = match geometry {
            Geometry::Point(position) => (&["Point"], vec![vec![position]]),
            Geometry::Line(parts) => (&["LineString"], parts),
            Geometry::Area(rings) => (&["Polygon", "outerBoundaryIs", "LinearRing"], rings),
        };
        let multi: &[_] = if parts.len() == 1 { &[] } else { &["MultiGeometry"] };
        self.open(multi)?;
        for part in parts {
            self.open(path)?;
            if part.len() > 1 {
                self.text(&["tessellate"], "1")?;
            }
            let mut pairs = part.iter().map(|[east, north]| format!("{east},{north}"));
            self.text(&["coordinates"], &pairs.join(" "))?;
            self.close(path)?;
        }
        self.close(multi)
    }
}

impl Map for Kml<'_> {
    fn begin(&mut self) -> io::Result<()> {
        self.xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let kml =
            BytesStart::new("kml").with_attributes([("xmlns", "http://www.opengis.net/kml/2.2")]);
        self.xml.write_event(Event::Start(kml))?;
        self.open(&["Document"])?;
        self.text(&["name"], &self.header.mission.clone())?;
        for (id, line, fill, pin, label) in STYLES {
            self.xml.write_event(Event::Start(
                BytesStart::new("Style").with_attributes([("id", id)]),
            ))?;
            self.text(&["IconStyle", "scale"], pin)?;
            self.text(&["LabelStyle", "scale"], label)?;
            self.open(&["LineStyle"])?;
            self.text(&["color"], line)?;
            self.text(&["width"], "2")?;
            self.close(&["LineStyle"])?;
            self.text(&["PolyStyle", "color"], fill)?;
            // A balloon is a web page, and by default shows the name as markup.
            self.text(&["BalloonStyle", "text"], "$[description]")?;
            self.close(&["Style"])?;
        }
        Ok(())
    }

    fn feature(&mut self, geometry: Geometry, properties: Value) -> io::Result<()> {
        let word = |key: &str| properties[key].as_str();
        let line = |(key, value): (&String, &Value)| {
            let value = value.as_str().map_or_else(|| value.to_string(), String::from);
            // Google Earth would also fill in any `$[name]`.
            format!("{key}: {}", escape(value).replace('$', "&#36;"))
        };
        let description = properties.as_object().into_iter().flatten().map(line).join("<br>");
        let style =
            word("keep").or(word("kind")).filter(|&it| STYLES.iter().any(|style| style.0 == it));
        self.open(&["Placemark"])?;
        self.text(&["name"], word("name").or(word("text")).unwrap_or_default())?;
        self.text(&["description"], &description)?;
        match ["from_s", "to_s", "time_s"].map(|key| self.date(&properties[key])) {
            [Some(begin), Some(end), _] => {
                self.open(&["TimeSpan"])?;
                self.text(&["begin"], &begin)?;
                self.text(&["end"], &end)?;
                self.close(&["TimeSpan"])?;
            }
            [_, _, Some(when)] if style.is_none() => self.text(&["TimeStamp", "when"], &when)?,
            _ => {}
        }
        self.text(&["styleUrl"], &format!("#{}", style.unwrap_or("moment")))?;
        self.geometry(geometry)?;
        self.close(&["Placemark"])
    }

    fn end(&mut self) -> io::Result<()> {
        self.close(&["kml", "Document"])?;
        writeln!(self.xml.get_mut())
    }
}
