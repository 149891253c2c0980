//! Between the WGS 84 ellipsoid and the mission's flat map.
//!
//! The map is the azimuthal equidistant projection about the origin: every place keeps its true
//! distance and bearing from there, so neither the date line nor a pole is a special case.

use std::sync::LazyLock;

use geographiclib_rs::{DirectGeodesic, Geodesic, InverseGeodesic};
use serde::{Deserialize, Serialize};

use crate::input::Flaw;
use crate::world::{Heading, Point, rounded};

static WGS84: LazyLock<Geodesic> = LazyLock::new(Geodesic::wgs84);

/// A place on the Earth, stored as `[latitude, longitude]`. The default is 0, 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f64; 2]", into = "[f64; 2]")]
pub struct LatLon {
    latitude: f64,
    longitude: f64,
}

impl LatLon {
    /// Degrees north and east. Longitudes may also be counted from 0 to 360.
    pub fn new(latitude: f64, longitude: f64) -> Result<Self, Flaw> {
        if !(-90.0..=90.0).contains(&latitude) {
            let remedy = "give a latitude from -90 to 90 degrees, before the longitude";
            return Err(Flaw::new(format!("the latitude {latitude:?} is out of range"), remedy));
        }
        if !(-180.0..=360.0).contains(&longitude) {
            let remedy = "give a longitude from -180 to 180 degrees, west negative";
            return Err(Flaw::new(format!("the longitude {longitude:?} is out of range"), remedy));
        }
        Ok(Self { latitude, longitude })
    }

    pub fn latitude(self) -> f64 {
        self.latitude
    }

    pub fn longitude(self) -> f64 {
        self.longitude
    }

    /// To eight decimals, which is about a millimetre.
    pub fn rounded(self) -> Self {
        Self { latitude: rounded(self.latitude, 8), longitude: rounded(self.longitude, 8) }
    }

    /// Where a place lies on the map that has this origin.
    pub fn to_map(self, place: Self) -> Point {
        let (metres, azimuth, _, _): (f64, f64, f64, f64) =
            WGS84.inverse(self.latitude, self.longitude, place.latitude, place.longitude);
        // Adding zero turns the -0 of a place at the origin into 0.
        Heading::from_degrees(azimuth).direction() * (metres / 1000.0) + 0.0
    }

    /// The nearest point of that map that a mission file can hold exactly.
    pub(super) fn snapped(self, point: Point) -> Point {
        self.to_map(self.to_earth(point).rounded())
    }

    /// The place at a point of the map that has this origin. Its longitude is from -180 to 180.
    pub fn to_earth(self, point: Point) -> Self {
        let (azimuth, metres) = (Heading::of(point).degrees(), point.length() * 1000.0);
        let (latitude, longitude) = WGS84.direct(self.latitude, self.longitude, azimuth, metres);
        Self { latitude, longitude }
    }
}

impl TryFrom<[f64; 2]> for LatLon {
    type Error = Flaw;
    fn try_from([latitude, longitude]: [f64; 2]) -> Result<Self, Flaw> {
        Self::new(latitude, longitude)
    }
}

impl From<LatLon> for [f64; 2] {
    fn from(place: LatLon) -> Self {
        [place.latitude, place.longitude]
    }
}
