//! Positions and lengths as a file gives them: in kilometres, metres, nautical miles or degrees.

use std::cell::Cell;

use crate::input::{Flaw, Within, check_range, choices};
use crate::mission::{LatLon, limits};
use crate::world::{KM_PER_NAUTICAL_MILE, Point, Units};

/// The unit that a key's ending names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::mission) enum Unit {
    Kilometres,
    Metres,
    NauticalMiles,
    /// Latitude and longitude.
    Degrees,
}

/// Two numbers. A list, since an array of two would let a third pass unnoticed.
pub(super) type Pair = Vec<f64>;

/// The keys that could give one quantity, each with its value if the file has it.
pub(super) type Keys<'a, T, const N: usize> = [(&'static str, Unit, Option<&'a T>); N];

/// Declares a table of the file that has a position, in any unit, beside its own keys.
macro_rules! placed {
    ($(#[$doc:meta])* struct $name:ident { $($field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Default, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            $(pub $field: $type,)*
            pub position_km: Option<$crate::mission::file::measure::Pair>,
            pub position_m: Option<$crate::mission::file::measure::Pair>,
            pub position_nm: Option<$crate::mission::file::measure::Pair>,
            pub lat_lon: Option<$crate::mission::file::measure::Pair>,
        }

        impl $name {
            fn position(&self) -> $crate::mission::file::measure::Keys<'_, Vec<f64>, 4> {
                use $crate::mission::file::measure::Unit;
                [
                    ("position_km", Unit::Kilometres, self.position_km.as_ref()),
                    ("position_m", Unit::Metres, self.position_m.as_ref()),
                    ("position_nm", Unit::NauticalMiles, self.position_nm.as_ref()),
                    ("lat_lon", Unit::Degrees, self.lat_lon.as_ref()),
                ]
            }
        }
    };
}

/// The [`Keys`] of a length, from a table's fields for kilometres, metres and nautical miles.
macro_rules! length {
    ($table:expr, $km:ident, $m:ident, $nm:ident) => {{
        use $crate::mission::file::measure::Unit;
        [
            (stringify!($km), Unit::Kilometres, $table.$km.as_ref()),
            (stringify!($m), Unit::Metres, $table.$m.as_ref()),
            (stringify!($nm), Unit::NauticalMiles, $table.$nm.as_ref()),
        ]
    }};
}

pub(super) use {length, placed};

/// Turns what a file says into kilometres on the map.
#[derive(Debug)]
pub(in crate::mission) struct Ruler {
    origin: Option<LatLon>,
    used_nautical: Cell<bool>,
    used_metric: Cell<bool>,
}

impl Ruler {
    pub fn new(origin: Option<LatLon>) -> Self {
        Self { origin, used_nautical: Cell::new(false), used_metric: Cell::new(false) }
    }

    /// Nautical miles for a file that has used no other length.
    pub fn units(&self) -> Units {
        match self.used_nautical.get() && !self.used_metric.get() {
            true => Units::Nautical,
            false => Units::Metric,
        }
    }

    /// A length in kilometres, if one is given.
    pub fn optional_length(&self, keys: Keys<f64, 3>) -> Result<Option<f64>, Flaw> {
        at_most_one(keys)?.map(|(key, unit, &value)| self.km_of(key, value, unit)).transpose()
    }

    /// The same, but it may be nothing.
    pub fn optional_distance(&self, keys: Keys<f64, 3>) -> Result<Option<f64>, Flaw> {
        let km =
            |(key, unit, &value)| if value == 0.0 { Ok(0.0) } else { self.km_of(key, value, unit) };
        at_most_one(keys)?.map(km).transpose()
    }

    /// The length under a key, in kilometres. A flaw speaks in the file's own unit.
    pub fn km_of(&self, key: &str, value: f64, unit: Unit) -> Result<f64, Flaw> {
        let range = match unit {
            Unit::Metres => limits::RADIUS_M,
            Unit::NauticalMiles => 1e-6..=5e4,
            Unit::Kilometres | Unit::Degrees => limits::RADIUS_KM,
        };
        Ok(self.km(check_range(key, value, range)?, unit))
    }

    /// A length in kilometres.
    pub fn length(&self, keys: Keys<f64, 3>) -> Result<f64, Flaw> {
        self.optional_length(keys)?.ok_or_else(|| missing("size", keys))
    }

    /// A point of the map, if one is given.
    pub fn optional_position(&self, keys: Keys<Pair, 4>) -> Result<Option<Point>, Flaw> {
        at_most_one(keys)?.map(|(key, unit, pair)| self.point(pair, unit).key(key)).transpose()
    }

    /// A point of the map.
    pub fn position(&self, keys: Keys<Pair, 4>) -> Result<Point, Flaw> {
        self.optional_position(keys)?.ok_or_else(|| missing("position", keys))
    }

    /// The point that two numbers in a unit stand for.
    pub fn point(&self, pair: &[f64], unit: Unit) -> Result<Point, Flaw> {
        if unit == Unit::Degrees {
            let remedy = "give the [uav] a `lat_lon` too, or set `origin = [latitude, longitude]`";
            let unplaced = || Flaw::new("the map has no place on the Earth", remedy);
            return Ok(self.origin.ok_or_else(unplaced)?.to_map(lat_lon(pair)?));
        }
        match *pair {
            [east, north] if east.is_finite() && north.is_finite() => {
                Ok(Point::new(self.km(east, unit), self.km(north, unit)))
            }
            [_, _] => {
                Err(Flaw::new("the position is NaN or infinite", "give two ordinary numbers"))
            }
            _ => Err(not_a_pair("[east, north]")),
        }
    }

    fn km(&self, value: f64, unit: Unit) -> f64 {
        let (used, km) = match unit {
            Unit::NauticalMiles => (&self.used_nautical, value * KM_PER_NAUTICAL_MILE),
            Unit::Metres => (&self.used_metric, value / 1000.0),
            Unit::Kilometres | Unit::Degrees => (&self.used_metric, value),
        };
        used.set(true);
        km
    }
}

/// The place that two numbers in degrees stand for.
pub(super) fn lat_lon(pair: &[f64]) -> Result<LatLon, Flaw> {
    match *pair {
        [latitude, longitude] => LatLon::new(latitude, longitude),
        _ => Err(not_a_pair("[latitude, longitude]")),
    }
}

/// The only one of these keys that the file has, if any.
pub(super) fn at_most_one<T, U, const N: usize>(
    keys: [(&'static str, U, Option<T>); N],
) -> Result<Option<(&'static str, U, T)>, Flaw> {
    let mut given = keys.into_iter().filter_map(|(key, unit, value)| Some((key, unit, value?)));
    match (given.next(), given.next()) {
        (Some((first, ..)), Some((second, ..))) => {
            let cause = format!("both `{first}` and `{second}` are given");
            Err(Flaw::new(cause, "keep one of them").key(second))
        }
        (only, _) => Ok(only),
    }
}

fn missing<T, const N: usize>(what: &str, keys: Keys<T, N>) -> Flaw {
    Flaw::new(format!("no {what} is given here"), format!("add {}", choices(keys.map(|key| key.0))))
}

fn not_a_pair(form: &str) -> Flaw {
    Flaw::new(
        "a position is exactly two numbers",
        format!("write {form}, with a point for decimals"),
    )
}
