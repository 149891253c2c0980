//! Distances, durations and bearings as people say them.

use serde::{Deserialize, Serialize};

use super::{Turn, Wind};

/// The international nautical mile.
pub const KM_PER_NAUTICAL_MILE: f64 = 1.852;

/// The units in which a mission's distances are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Units {
    /// Kilometres, or metres below one.
    #[default]
    Metric,
    Nautical,
}

pub const MPS_PER_KNOT: f64 = KM_PER_NAUTICAL_MILE / 3.6;

impl Units {
    /// `18 m/s` or `35 kt`.
    pub fn speed_words(self, mps: f64) -> String {
        let (value, unit) =
            if self == Self::Nautical { (mps / MPS_PER_KNOT, "kt") } else { (mps, "m/s") };
        format!("{} {unit}", rounded(value, i32::from(value < 10.0)))
    }

    /// `270/8 m/s`: where it is from, and its speed.
    pub fn wind_words(self, wind: Wind) -> String {
        if wind.is_still() {
            "calm".into()
        } else {
            format!("{}/{}", wind.from, self.speed_words(wind.speed_mps))
        }
    }

    /// `65 km`, `2.4 km`, `350 m` or `12 NM`.
    pub fn distance_words(self, km: f64) -> String {
        let (value, unit) = match self {
            Self::Metric if km.abs() < 0.9995 => (km * 1000.0, "m"),
            Self::Metric => (km, "km"),
            Self::Nautical => (km / KM_PER_NAUTICAL_MILE, "NM"),
        };
        let places = match value.abs() {
            ..0.1 => 3,
            ..1.0 => 2,
            ..10.0 => 1,
            _ => 0,
        };
        format!("{} {unit}", rounded(value, places))
    }
}

/// A value to so many decimal places, and never a negative zero.
pub fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10.0_f64.powi(places);
    (value * scale).round() / scale + 0.0
}

/// `1.5 s`, `45 s`, `2 min 15 s` or `1 h 20 min`.
pub fn duration_words(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, 0, ..10) => format!("{} s", rounded(seconds.abs(), 1)),
        (0, 0, s) => format!("{s} s"),
        (0, min, 0) => format!("{min} min"),
        (0, min, s) => format!("{min} min {s} s"),
        (h, 0, _) => format!("{h} h"),
        (h, min, _) => format!("{h} h {min} min"),
    }
}

/// Mission time as a clock shows it: `04:30`, or `1:04:30` past the hour.
pub fn clock_words(seconds: f64) -> String {
    // The slack keeps a sum of steps that falls a hair short from showing the second before.
    let whole = (seconds + 1e-6) as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, min, s) => format!("{min:02}:{s:02}"),
        (h, min, s) => format!("{h}:{min:02}:{s:02}"),
    }
}

impl Turn {
    /// This bearing as the nearest hour on a clock face, from 1 to 12.
    pub fn clock_hour(self) -> u8 {
        ((self.degrees() / 30.0).round() - 1.0).rem_euclid(12.0) as u8 + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_read_as_spoken() {
        let distances = [0.35, 2.44, 65.2, 0.9999].map(|km| Units::Metric.distance_words(km));
        assert_eq!(distances, ["350 m", "2.4 km", "65 km", "1 km"]);
        assert_eq!(Units::Nautical.distance_words(18.52), "10 NM");
        assert_eq!(
            [1.5, 59.7, 135.0, 4800.0].map(duration_words),
            ["1.5 s", "1 min", "2 min 15 s", "1 h 20 min"]
        );
        assert_eq!([270.0, 3870.0].map(clock_words), ["04:30", "1:04:30"]);
        assert_eq!(
            [0.0, -29.0, 100.0, 180.0].map(|d| Turn::from_degrees(d).clock_hour()),
            [12, 11, 3, 6]
        );
    }
}
