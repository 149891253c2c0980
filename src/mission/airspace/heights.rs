//! Whether a zone's heights include the flight's.
//!
//! A height is held as the band in which it must lie, so that what is in doubt widens the band and
//! makes the zone count. The ground is taken to be level, as everywhere in Wilco.

/// Where any ground is, above the sea: from the Dead Sea's shore to Everest.
const ANY_GROUND: Band = Band { low_m: -430.0, high_m: 8849.0 };
/// How far a flight level moves with the weather: about 36 hPa.
const PRESSURE_M: f64 = 300.0;
/// How far the sea is from the WGS 84 ellipsoid, at most.
const GEOID_M: f64 = 110.0;

pub(super) const METRES_PER_FOOT: f64 = 0.3048;

/// A height in metres, and what it is measured from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::mission) enum Level {
    Ground(f64),
    Sea(f64),
    Ellipsoid(f64),
    /// Standard pressure, as a flight level is.
    Pressure(f64),
}

/// A zone's floor and ceiling. One that is absent or cannot be understood sets no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Layer {
    pub floor: Option<Level>,
    pub ceiling: Option<Level>,
}

#[derive(Clone, Copy, Debug)]
struct Band {
    low_m: f64,
    high_m: f64,
}

/// All the heights of a flight.
#[derive(Clone, Copy, Debug)]
pub(in crate::mission) struct Heights {
    above_ground: Band,
    above_sea: Band,
}

/// Where a zone is, seen from the flight's heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lie {
    Above,
    Below,
    Across,
    /// Any of these, depending on the height of the ground.
    InDoubt,
}

impl Band {
    fn around(metres: f64, slack_m: f64) -> Self {
        Self { low_m: metres - slack_m, high_m: metres + slack_m }
    }

    fn with(self, other: Self) -> Self {
        Self { low_m: self.low_m.min(other.low_m), high_m: self.high_m.max(other.high_m) }
    }

    fn words(self) -> String {
        match [self.low_m, self.high_m].map(|metres| metres.round() + 0.0) {
            [low, high] if low == high => format!("{low} m"),
            [low, high] => format!("{low} to {high} m"),
        }
    }
}

impl Level {
    /// Its band, and whether that is above the ground rather than the sea.
    fn band(self) -> (Band, bool) {
        match self {
            Self::Ground(metres) => (Band::around(metres, 0.0), true),
            Self::Sea(metres) => (Band::around(metres, 0.0), false),
            Self::Ellipsoid(metres) => (Band::around(metres, GEOID_M), false),
            Self::Pressure(metres) => (Band::around(metres, PRESSURE_M), false),
        }
    }
}

impl Heights {
    /// The heights that span some levels, over ground that is so far above the sea.
    pub fn spanning(levels: impl Iterator<Item = Level>, ground_m: Option<f64>) -> Option<Self> {
        let ground = ground_m.map_or(ANY_GROUND, |metres| Band::around(metres, 0.0));
        let each =
            levels.map(Level::band).map(|(band @ Band { low_m, high_m }, is_above_ground)| {
                if is_above_ground {
                    (band, Band { low_m: low_m + ground.low_m, high_m: high_m + ground.high_m })
                } else {
                    (Band { low_m: low_m - ground.high_m, high_m: high_m - ground.low_m }, band)
                }
            });
        let (band, above_sea) = each.reduce(|a, b| (a.0.with(b.0), a.1.with(b.1)))?;
        // Nothing flies under the ground, and so under a zone that starts there.
        let above_ground = Band { low_m: band.low_m.max(0.0), high_m: band.high_m.max(0.0) };
        Some(Self { above_ground, above_sea })
    }

    pub(super) fn lie_of(&self, layer: Layer, is_ground_known: bool) -> Lie {
        let beside = |level: Option<Level>| {
            let (limit, is_above_ground) = level?.band();
            let is_sure = is_ground_known || is_above_ground == self.is_from_ground();
            Some((limit, if is_above_ground { self.above_ground } else { self.above_sea }, is_sure))
        };
        let (floor, ceiling) = (beside(layer.floor), beside(layer.ceiling));
        if floor.is_some_and(|(floor, flight, _)| floor.low_m > flight.high_m) {
            Lie::Above
        } else if ceiling.is_some_and(|(ceiling, flight, _)| ceiling.high_m < flight.low_m) {
            Lie::Below
        } else if floor.is_some_and(|(floor, flight, sure)| !sure && floor.low_m > flight.low_m)
            || ceiling
                .is_some_and(|(ceiling, flight, sure)| !sure && ceiling.high_m < flight.high_m)
        {
            Lie::InDoubt
        } else {
            Lie::Across
        }
    }

    /// Whether it is known at least as well above the ground as above the sea.
    fn is_from_ground(&self) -> bool {
        let width_m = |band: Band| (band.high_m - band.low_m).round();
        width_m(self.above_ground) <= width_m(self.above_sea)
    }

    /// `120 m`, which is above the ground, or `600 m above the sea`.
    pub(super) fn words(&self) -> String {
        match self.is_from_ground() {
            true => self.above_ground.words(),
            false => format!("{} above the sea", self.above_sea.words()),
        }
    }
}
