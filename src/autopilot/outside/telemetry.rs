//! Reports from a simulator, at whatever rate it runs, and the ticks that they become.

use serde_json::{Map, Value};

use crate::autopilot::flying::{Controls, Instruments, StageKind, TICK_S};
use crate::input::{Flaw, check_range, quoted, suggest};

/// The columns that every trace needs, with the largest size that each value may have.
pub const NUMBERS: [(&str, f64); 9] = [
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Telemetry {
    /// In the order of [`NUMBERS`].
    numbers: [f64; 9],
    stage: Option<StageKind>,
}

impl Telemetry {
    /// A report, unless a value is out of range.
    pub fn new(numbers: [f64; 9], stage: Option<&str>) -> Result<Self, Flaw> {
        for ((name, most), value) in NUMBERS.into_iter().zip(numbers) {
            check_range(name, value, -most..=most)?;
        }
        Ok(Self { numbers, stage: stage.map(read_stage).transpose()? })
    }

    /// Reads a JSON object, which may leave out the controls.
    pub fn from_json(line: &str) -> Result<Self, Flaw> {
        let flaw = |cause| Flaw::new(cause, "see `wilco autopilot drive --help`");
        let object: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
            flaw(format!("this is not a JSON object, at column {}", error.column()))
        })?;
        let mut numbers = [0.0; 9];
        for (number, (name, _)) in numbers.iter_mut().zip(NUMBERS) {
            *number = match object.get(name) {
                None if matches!(name, "aileron" | "elevator") => 0.0,
                value => value
                    .and_then(Value::as_f64)
                    .ok_or_else(|| flaw(format!("`{name}` needs a number")))?,
            };
        }
        Self::new(numbers, object.get("stage").map(|stage| stage.as_str().unwrap_or_default()))
    }

    fn time_s(&self) -> f64 {
        self.numbers[0]
    }

    pub fn controls(&self) -> Controls {
        let [.., aileron, elevator] = self.numbers;
        [aileron, elevator]
    }

    fn instruments(&self) -> Instruments {
        let [_, bank_deg, goal_bank_deg, pitch_deg, altitude_ft, goal_altitude_ft, climb_fpm, ..] =
            self.numbers;
        let stage = self.stage.unwrap_or(StageKind::of_bank(goal_bank_deg));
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

fn read_stage(text: &str) -> Result<StageKind, Flaw> {
    let known = StageKind::ALL.into_iter().find(|stage| stage.key().eq_ignore_ascii_case(text));
    known.ok_or_else(|| {
        let remedy = suggest(text, StageKind::ALL.map(StageKind::key));
        Flaw::new(format!("{} is not a stage", quoted(text)), remedy)
    })
}

/// Turns reports at any rate into ticks: instruments are interpolated, and controls held.
#[derive(Clone, Debug, Default)]
pub struct Resampler {
    last: Option<Telemetry>,
    start_s: f64,
    ticks: usize,
}

impl Resampler {
    /// Whether this report would begin a new flight.
    pub fn breaks(&self, report: &Telemetry) -> bool {
        let follows = |last: Telemetry| {
            (0.0..=LONGEST_GAP_S + SAME_S).contains(&(report.time_s() - last.time_s()))
        };
        !self.last.is_some_and(follows)
    }

    /// Whether this report is the first, or earlier than the last.
    pub fn restarts(&self, report: &Telemetry) -> bool {
        self.last.is_none_or(|last| report.time_s() < last.time_s())
    }

    /// Passes on the ticks that fall due up to this report.
    pub fn push(&mut self, report: Telemetry, mut each: impl FnMut(Instruments, Controls)) {
        if self.breaks(&report) {
            *self = Self { last: None, start_s: report.time_s(), ticks: 0 };
        }
        let last = self.last.replace(report).unwrap_or(report);
        loop {
            let early_s = report.time_s() - (self.start_s + self.ticks as f64 * TICK_S);
            if early_s < -SAME_S {
                return;
            }
            self.ticks += 1;
            if early_s <= SAME_S {
                each(report.instruments(), report.controls());
                continue;
            }
            let (from, to) = (last.numbers, report.numbers);
            let share = 1.0 - early_s / (report.time_s() - last.time_s());
            let between = std::array::from_fn(|i| from[i] + (to[i] - from[i]) * share);
            each(Telemetry { numbers: between, ..last }.instruments(), last.controls());
        }
    }
}
