//! GeoJSON (RFC 7946), a feature a line.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::features::{Geometry, Map};

pub struct GeoJson<'a> {
    out: &'a mut dyn Write,
    /// What goes before the next feature.
    lead: &'static str,
}

impl<'a> GeoJson<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, lead: "" }
    }

    fn geometry(&mut self, kind: &str, parts: &[impl Serialize]) -> io::Result<()> {
        let multi = if parts.len() == 1 { "" } else { "Multi" };
        write!(self.out, r#"{{"type":"{multi}{kind}","coordinates":"#)?;
        match parts {
            [only] => serde_json::to_writer(&mut self.out, only)?,
            _ => serde_json::to_writer(&mut self.out, parts)?,
        }
        write!(self.out, "}}")
    }
}

impl Map for GeoJson<'_> {
    fn begin(&mut self) -> io::Result<()> {
        write!(self.out, r#"{{"type":"FeatureCollection","features":["#)
    }

    fn feature(&mut self, geometry: Geometry, properties: Value) -> io::Result<()> {
        writeln!(self.out, "{}", std::mem::replace(&mut self.lead, ","))?;
        write!(self.out, r#"{{"type":"Feature","properties":{properties},"geometry":"#)?;
        match geometry {
            Geometry::Point(position) => self.geometry("Point", &[position]),
            Geometry::Line(parts) => self.geometry("LineString", &parts),
            Geometry::Area(rings) => {
                self.geometry("Polygon", &rings.iter().map(|it| [it]).collect_vec())
            }
        }?;
        write!(self.out, "}}")
    }

    fn end(&mut self) -> io::Result<()> {
        writeln!(self.out, "\n]}}")
    }
}
