//! Whether a review is moving, and how fast.

/// The speeds of playing, as multiples of the pace that the operator saw.
pub const SPEEDS: [f64; 10] = [0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 200.0, 1000.0];

pub const OPERATORS_PACE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Paused,
    Playing,
    /// Staying at the end of a log as it grows.
    Following,
}

impl Motion {
    /// What it is after the process has been stopped. A flight in progress did not wait.
    pub fn stopped(self) -> Self {
        if self == Self::Playing { Self::Paused } else { self }
    }
}
