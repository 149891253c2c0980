//! Reports from a simulator, at whatever rate it runs, and the ticks that they become.

use serde::Deserialize;

use super::{Controls, Instruments, Manoeuvre, TICK_S};
use crate::input::{Flaw, check_range};

/// The columns that every trace needs, with the largest size that each value may have.
pub(super) const NUMBERS: [(&str, f64); 9] = [
    ("time_s", 1e11),
    ("bank_deg", 180.0),
    ("goal_bank_deg", 90.0),
    ("pitch_deg", 90.0),
    ("altitude_ft", 1e6),
    ("goal_altitude_ft", 1e6),
    ("climb_fpm", 1e6),
    ("aileron", 1.0),
    ("elevator", 1.0),
];

/// A longer gap between rows, or any step back in time, starts a new flight.
const LONGEST_GAP_S: f64 = 1.0;

/// Times this close are the same tick.
const SAME_S: f64 = 1e-3;

/// A row of a trace, or a line sent to a clone that is being driven, at any rate.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(super) struct Report {
    time_s: f64,
    stage: Option<Manoeuvre>,
    bank_deg: f64,
    goal_bank_deg: f64,
    pitch_deg: f64,
    altitude_ft: f64,
    goal_altitude_ft: f64,
    climb_fpm: f64,
    #[serde(default)]
    aileron: f64,
    #[serde(default)]
    elevator: f64,
}

impl Report {
    pub fn from_numbers(numbers: [f64; 9], stage: Option<Manoeuvre>) -> Self {
        let [
            time_s,
            bank_deg,
            goal_bank_deg,
            pitch_deg,
            altitude_ft,
            goal_altitude_ft,
            climb_fpm,
            aileron,
            elevator,
        ] = numbers;
        Self {
            time_s,
            stage,
            bank_deg,
            goal_bank_deg,
            pitch_deg,
            altitude_ft,
            goal_altitude_ft,
            climb_fpm,
            aileron,
            elevator,
        }
    }

    fn numbers(&self) -> [f64; 9] {
        [
            self.time_s,
            self.bank_deg,
            self.goal_bank_deg,
            self.pitch_deg,
            self.altitude_ft,
            self.goal_altitude_ft,
            self.climb_fpm,
            self.aileron,
            self.elevator,
        ]
    }

    /// Says which value is out of range, if one is.
    pub fn check(&self) -> Result<(), Flaw> {
        (NUMBERS.iter().zip(self.numbers()))
            .try_for_each(|(&(name, most), value)| check_range(name, value, -most..=most).map(drop))
    }

    pub fn controls(&self) -> Controls {
        [self.aileron, self.elevator]
    }

    fn instruments(&self) -> Instruments {
        let Self {
            bank_deg,
            goal_bank_deg,
            pitch_deg,
            altitude_ft,
            goal_altitude_ft,
            climb_fpm,
            ..
        } = *self;
        let stage = self.stage.unwrap_or(Manoeuvre::of_bank(goal_bank_deg));
        Instruments {
            stage,
            bank_deg,
            goal_bank_deg,
            pitch_deg,
            altitude_ft,
            goal_altitude_ft,
            climb_fpm,
        }
    }
}

/// Turns reports at any rate into ticks: instruments are interpolated, and controls held.
#[derive(Clone, Debug, Default)]
pub(super) struct Resampler {
    last: Option<Report>,
    start_s: f64,
    ticks: usize,
}

impl Resampler {
    /// Whether this report would begin a new flight.
    pub fn breaks(&self, report: &Report) -> bool {
        let follows =
            |last: Report| (0.0..=LONGEST_GAP_S + SAME_S).contains(&(report.time_s - last.time_s));
        !self.last.is_some_and(follows)
    }

    /// Whether this report is the first, or earlier than the last.
    pub fn restarts(&self, report: &Report) -> bool {
        self.last.is_none_or(|last| report.time_s < last.time_s)
    }

    /// Passes on the ticks that fall due up to this report.
    pub fn push(&mut self, report: Report, mut each: impl FnMut(Instruments, Controls)) {
        if self.breaks(&report) {
            *self = Self { last: None, start_s: report.time_s, ticks: 0 };
        }
        let last = self.last.replace(report).unwrap_or(report);
        loop {
            let early_s = report.time_s - (self.start_s + self.ticks as f64 * TICK_S);
            if early_s < -SAME_S {
                return;
            }
            self.ticks += 1;
            if early_s <= SAME_S {
                each(report.instruments(), report.controls());
                continue;
            }
            let (from, to) = (last.numbers(), report.numbers());
            let share = 1.0 - early_s / (report.time_s - last.time_s);
            let between = std::array::from_fn(|i| from[i] + (to[i] - from[i]) * share);
            each(Report::from_numbers(between, last.stage).instruments(), last.controls());
        }
    }
}
