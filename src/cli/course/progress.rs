//! Putting a sitting's progress on record, whoever is sitting.

use std::path::Path;

use chrono::{DateTime, FixedOffset};

use crate::input::Problem;
use crate::session::Verdict;
use crate::training::course::{Entry, Record, Step};

pub fn flying(record: &mut Record, step: &Step, log: &Path) -> Result<(), Problem> {
    let log = log.file_name().unwrap_or_default().to_string_lossy().into();
    record.add(Entry::Flying { step: step.name.clone(), log })
}

pub fn finished(record: &mut Record, step: &Step, verdict: Option<Verdict>) -> Result<(), Problem> {
    let verdict = verdict.map(|verdict| (verdict.passed, verdict.reason));
    record.add(Entry::Finished { step: step.name.clone(), date: now(), verdict })
}

pub fn now() -> DateTime<FixedOffset> {
    chrono::Local::now().fixed_offset()
}
