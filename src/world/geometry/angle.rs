//! Headings and turns: two types, so that one cannot be mistaken for the other.

use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

use super::Point;

/// A direction in degrees clockwise from north, in `0..360`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "f64")]
pub struct Heading(f64);

/// A change of heading, or a bearing from the nose, in degrees. Right is positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Turn(f64);

impl Heading {
    /// Any number of degrees, wrapped onto the compass.
    pub fn from_degrees(degrees: f64) -> Self {
        if (0.0..360.0).contains(&degrees) {
            return Self(degrees);
        }
        // A tiny negative angle rounds up to 360 itself.
        Self(degrees.rem_euclid(360.0) % 360.0)
    }

    /// The direction of a displacement.
    pub fn of(displacement: Point) -> Self {
        Self::from_degrees(displacement.x.atan2(displacement.y).to_degrees())
    }

    pub fn degrees(self) -> f64 {
        self.0
    }

    /// The unit vector along this heading.
    pub fn direction(self) -> Point {
        self.0.to_radians().sin_cos().into()
    }
}

impl From<f64> for Heading {
    fn from(degrees: f64) -> Self {
        Self::from_degrees(degrees)
    }
}

impl Turn {
    pub const NONE: Self = Self(0.0);
    /// Two turns that differ by no more than this count as the same.
    pub const SAME: Self = Self(1.0);

    /// A turn of so many degrees, right positive.
    pub const fn from_degrees(degrees: f64) -> Self {
        Self(degrees)
    }

    /// A turn of so many radians, right positive.
    pub fn from_radians(radians: f64) -> Self {
        Self(radians.to_degrees())
    }

    /// Degrees, right positive.
    pub fn degrees(self) -> f64 {
        self.0
    }

    /// Radians, right positive.
    pub fn radians(self) -> f64 {
        self.0.to_radians()
    }

    /// The size of the turn, whichever its side.
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// This turn, cut down to at most `limit` on either side.
    pub fn limited(self, limit: Self) -> Self {
        Self(self.0.max(-limit.0).min(limit.0))
    }
}

impl Add<Turn> for Heading {
    type Output = Self;
    fn add(self, turn: Turn) -> Self {
        Self::from_degrees(self.0 + turn.0)
    }
}

/// The shorter turn from `from` to this heading.
impl Sub for Heading {
    type Output = Turn;
    fn sub(self, from: Self) -> Turn {
        Turn(match self.0 - from.0 {
            degrees if degrees > 180.0 => degrees - 360.0,
            degrees if degrees <= -180.0 => degrees + 360.0,
            degrees => degrees,
        })
    }
}

impl Add for Turn {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Turn {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<f64> for Turn {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor)
    }
}

impl Neg for Turn {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// Three digits, as spoken: `012`.
impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:03}", self.0.round() as u32 % 360)
    }
}

/// `left 17`, `right 4` or `straight ahead`.
impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.round() as i64 {
            0 => f.write_str("straight ahead"),
            degrees if degrees < 0 => write!(f, "left {}", degrees.unsigned_abs()),
            degrees => write!(f, "right {degrees}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_turn_between_headings_is_the_shorter_one() {
        let (before, after) = (Heading::from_degrees(12.0), Heading::from_degrees(-5.0));
        assert_eq!((after - before).to_string(), "left 17");
        assert_eq!((before - after).to_string(), "right 17");
        assert_eq!(after.to_string(), "355");
    }

    #[test]
    fn north_is_always_zero() {
        assert_eq!(Heading::from_degrees(-1e-20).degrees(), 0.0);
        assert_eq!(Heading::from_degrees(359.7).to_string(), "000");
    }
}
