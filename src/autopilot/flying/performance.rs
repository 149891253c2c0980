//! The measures of section 4.2: robustness, smoothness and the security envelope.

use std::fmt;

use serde::Serialize;

use super::{Controls, Instruments, TICK_S};

/// A value for each of the three homeostatic goals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Deviation {
    pub altitude_ft: f64,
    pub climb_fpm: f64,
    pub bank_deg: f64,
}

/// The security envelope: the greatest acceptable deviations.
pub const ENVELOPE: Deviation = Deviation { altitude_ft: 100.0, climb_fpm: 1000.0, bank_deg: 3.0 };

impl Deviation {
    /// The size of each deviation as a share of another's: altitude, climb, bank.
    pub fn shares_of(self, other: Self) -> [f64; 3] {
        [
            (self.altitude_ft / other.altitude_ft).abs(),
            (self.climb_fpm / other.climb_fpm).abs(),
            (self.bank_deg / other.bank_deg).abs(),
        ]
    }

    /// Whether all three are within the [`ENVELOPE`].
    pub fn inside_envelope(self) -> bool {
        self.shares_of(ENVELOPE).iter().all(|&share| share <= 1.0)
    }
}

impl Instruments {
    /// How far each goal is missed: positive when high, climbing or too far right.
    pub fn deviation(&self) -> Deviation {
        Deviation {
            altitude_ft: self.altitude_ft - self.goal_altitude_ft,
            climb_fpm: self.climb_fpm,
            bank_deg: self.bank_deg - self.goal_bank_deg,
        }
    }
}

/// Totals over one or more missions. Every tick counts, the rolls in and out too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Performance {
    pub missions: usize,
    /// Missions flown to their end.
    pub completed: usize,
    ticks: usize,
    inside: usize,
    pub corrections: usize,
    total: [f64; 3],
    last: Option<Controls>,
}

impl Performance {
    /// One mission, just begun.
    pub fn begin() -> Self {
        Self { missions: 1, ..Self::default() }
    }

    pub fn add(&mut self, instruments: &Instruments, controls: Controls) {
        let deviation @ Deviation { altitude_ft, climb_fpm, bank_deg } = instruments.deviation();
        for (total, value) in self.total.iter_mut().zip([altitude_ft, climb_fpm, bank_deg]) {
            *total += value.abs();
        }
        let last = self.last.replace(controls).unwrap_or(controls);
        self.corrections += last.iter().zip(&controls).filter(|(last, now)| last != now).count();
        self.inside += usize::from(deviation.inside_envelope());
        self.ticks += 1;
    }

    /// The mean absolute deviations, weighted with flight time as in Table 1.
    pub fn deviation(&self) -> Deviation {
        let [altitude_ft, climb_fpm, bank_deg] = self.total.map(|total| self.per_tick(total));
        Deviation { altitude_ft, climb_fpm, bank_deg }
    }

    /// The share of the time spent inside the envelope.
    pub fn inside_envelope(&self) -> f64 {
        self.per_tick(self.inside as f64)
    }

    /// How busy the pilot was, on both controls together.
    pub fn corrections_per_minute(&self) -> f64 {
        self.per_tick(self.corrections as f64) * 60.0 / TICK_S
    }

    pub fn seconds(&self) -> f64 {
        self.ticks as f64 * TICK_S
    }

    fn per_tick(&self, total: f64) -> f64 {
        total / self.ticks.max(1) as f64
    }
}

/// `off by 20.4 ft, 191 ft/min and 0.72 degrees on average, 99.8% inside the envelope`.
impl fmt::Display for Performance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Deviation { altitude_ft, climb_fpm, bank_deg } = self.deviation();
        write!(
            f,
            "off by {altitude_ft:.1} ft, {climb_fpm:.0} ft/min and {bank_deg:.2} degrees on \
             average, {:.1}% inside the envelope",
            100.0 * self.inside_envelope()
        )
    }
}

impl std::iter::Sum for Performance {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |all, part| Self {
            missions: all.missions + part.missions,
            completed: all.completed + part.completed,
            ticks: all.ticks + part.ticks,
            inside: all.inside + part.inside,
            corrections: all.corrections + part.corrections,
            total: std::array::from_fn(|goal| all.total[goal] + part.total[goal]),
            last: None,
        })
    }
}
