//! Behavioural traces (section 2, step 3): what the pilot saw and did, as CSV.

use std::io::{self, Write};

use rayon::prelude::*;

use super::Demonstrator;
use crate::autopilot::flying::{Controls, Instruments, Performance, TICK_S, Task, Trial};
use crate::autopilot::outside::{NUMBERS, Resampler, Telemetry};
use crate::input::{MIB, Problem, SourceText, Table, count};
use crate::world::{duration_words, rounded};

/// One flight, a sample a tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace(pub Vec<(Instruments, Controls)>);

/// The flights in a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traces {
    /// In the order flown.
    pub flights: Vec<Trace>,
    /// Whether all were flown in Wilco's own airframe, so that the wrapper may tune in it.
    pub native: bool,
}

/// What the `simulator` column says of Wilco's own airframe.
const NATIVE: &str = "wilco";

impl Trace {
    /// The simulated demonstrator's flight of a task.
    pub fn demonstrate(task: &Task) -> Self {
        let mut trace = Self::default();
        Trial::fly(task, Demonstrator::new(task), |seen, held| trace.push(seen, held));
        trace
    }

    /// Adds a tick, rounded as a file holds it.
    pub fn push(&mut self, seen: Instruments, held: Controls) {
        let seen = Instruments {
            bank_deg: rounded(seen.bank_deg, 4),
            goal_bank_deg: rounded(seen.goal_bank_deg, 4),
            pitch_deg: rounded(seen.pitch_deg, 4),
            altitude_ft: rounded(seen.altitude_ft, 2),
            climb_fpm: rounded(seen.climb_fpm, 2),
            ..seen
        };
        self.0.push((seen, held.map(|position| rounded(position, 6))));
    }

    /// How well it was flown. A trace does not say whether its task was completed.
    pub fn performance(&self) -> Performance {
        let mut performance = Performance::begin();
        self.0.iter().for_each(|(seen, held)| performance.add(seen, *held));
        performance
    }
}

impl Traces {
    /// The largest trace file: about 90 hours at ten rows a second.
    pub const BYTE_LIMIT: u64 = 256 * MIB;

    /// The simulated demonstrator's flights of these tasks.
    pub fn demonstrate(tasks: &[Task]) -> Self {
        Self { flights: tasks.par_iter().map(Trace::demonstrate).collect(), native: true }
    }

    /// Reads a CSV file. Columns other than the trace's own are allowed, and not used.
    pub fn parse(source: &SourceText) -> Result<Self, Problem> {
        let table = Table::parse(source, &NUMBERS.map(|(name, _)| name))?;
        let columns = NUMBERS.iter().map(|(name, _)| table.require(&[name]));
        let columns: Vec<_> = columns.collect::<Result<_, _>>()?;
        let (stage, simulator) = (table.find(&["stage"])?, table.find(&["simulator"])?);
        let mut traces = Self { flights: Vec::new(), native: true };
        let (mut resampler, mut rows) = (Resampler::default(), 0);
        for row in table.rows() {
            let row = row?;
            let mut numbers = [0.0; 9];
            for (number, &column) in numbers.iter_mut().zip(&columns) {
                *number = row.number(column)?;
            }
            let stage = stage.map(|column| row.text(column)).filter(|word| !word.is_empty());
            let report = Telemetry::new(numbers, stage)
                .map_err(|flaw| row.problem(flaw.cause, flaw.remedy))?;
            traces.native &= simulator.is_some_and(|c| row.text(c).eq_ignore_ascii_case(NATIVE));
            if resampler.breaks(&report) {
                traces.flights.push(Trace::default());
            }
            if let Some(flight) = traces.flights.last_mut() {
                resampler.push(report, |seen, held| flight.0.push((seen, held)));
            }
            rows += 1;
        }
        if rows == 0 {
            return Err(table.problem("there are no rows under the headings", "record a flight"));
        }
        if traces.flights.len() > (rows / 4).max(1) {
            return Err(source.whole_problem(
                "the rows are out of order, or more than a second apart",
                "give `time_s` in seconds, rising, at about ten rows a second",
            ));
        }
        Ok(traces)
    }

    /// Writes CSV that [`Self::parse`] reads back exactly.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{},stage,simulator", NUMBERS.map(|(name, _)| name).join(","))?;
        let simulator = if self.native { NATIVE } else { "" };
        for (tick, (seen, [aileron, elevator])) in
            self.flights.iter().flat_map(|f| f.0.iter().enumerate())
        {
            write!(out, "{:.1},", tick as f64 * TICK_S)?;
            write!(out, "{},{},{},", seen.bank_deg, seen.goal_bank_deg, seen.pitch_deg)?;
            write!(out, "{},{},{},", seen.altitude_ft, seen.goal_altitude_ft, seen.climb_fpm)?;
            writeln!(out, "{aileron},{elevator},{},{simulator}", seen.stage.key())?;
        }
        out.flush()
    }

    pub fn performance(&self) -> Performance {
        self.flights.iter().map(Trace::performance).sum()
    }

    /// What the file holds, in a line.
    pub fn summary(&self) -> String {
        let all = self.performance();
        let (flights, time) = (count(all.missions, "flight"), duration_words(all.seconds()));
        format!("{flights}, {time}, {}: {all}", count(all.corrections, "control movement"))
    }
}
