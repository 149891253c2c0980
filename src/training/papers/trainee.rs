//! Putting each trainee's records and flights together.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;

use super::Flown;
use crate::input::{count, plain};
use crate::training::course::{Attempt, Listed, Outline, Standing, Transcript};
use crate::training::debrief::{Pool, operator_words};

/// A trainee's record of one course.
pub struct Enrolled {
    /// Where the record and its logs are.
    pub folder: PathBuf,
    pub transcript: Transcript,
}

impl Enrolled {
    /// The course's steps or, for want of its outline, those that were tried; then any that it has lost.
    pub(super) fn steps(&self) -> Vec<Listed> {
        let Transcript { outline, attempts, .. } = &self.transcript;
        let listed = outline.iter().flat_map(|outline| outline.steps.clone());
        let tried =
            attempts.iter().map(|it| Listed { name: it.step.clone(), attempts: 1, pass: None });
        listed.chain(tried).unique_by(|step| step.name.clone()).collect()
    }

    pub(super) fn standing(&self, step: &Listed) -> Standing {
        self.transcript.standing_in(&step.name, step.attempts)
    }

    /// Where they stand with the course, and why.
    pub(super) fn result(&self) -> (String, String) {
        let result = |outline: &Outline| self.transcript.result_in(outline);
        match self.transcript.outline.as_ref().map(result) {
            Some((standing, why)) => (standing.to_string(), why),
            None if self.transcript.attempts.is_empty() => {
                (Standing::ToDo.to_string(), "not begun".into())
            }
            None => ("unknown".into(), "the record does not list the course's steps".into()),
        }
    }

    /// The versions of the course under which its attempts were made.
    pub(super) fn versions(&self) -> impl Iterator<Item = &str> {
        self.transcript
            .attempts
            .iter()
            .map(|it| it.version.as_deref().unwrap_or("not recorded"))
            .unique()
    }
}

pub struct Trainee {
    /// It says so if they are simulated.
    pub name: String,
    pub(super) simulated: bool,
    pub(super) courses: Vec<Enrolled>,
    /// Oldest first.
    pub(super) flights: Vec<Flown>,
}

impl Trainee {
    /// Everyone who has a record or a flight: people by name, then simulated operators.
    pub fn gather(courses: Vec<Enrolled>, flights: Vec<Flown>) -> Vec<Self> {
        fn entry(
            all: &mut BTreeMap<(bool, String), Trainee>,
            name: String,
            simulated: bool,
        ) -> &mut Trainee {
            let key = (simulated, plain(&name).split_whitespace().join(" ").to_lowercase());
            all.entry(key).or_insert(Trainee {
                name,
                simulated,
                courses: Vec::new(),
                flights: Vec::new(),
            })
        }
        let mut all = BTreeMap::new();
        for course in courses {
            let Transcript { trainee, simulated, .. } = &course.transcript;
            entry(&mut all, trainee.clone(), *simulated).courses.push(course);
        }
        for flight in flights.into_iter().sorted_by_key(|flight| flight.header.started) {
            entry(&mut all, operator_words(&flight.header), flight.header.simulated)
                .flights
                .push(flight);
        }
        all.into_values().collect()
    }

    /// The flight of an attempt, if it had one and its log was read.
    pub(super) fn flight_of(&self, course: &Enrolled, attempt: &Attempt) -> Option<&Flown> {
        let log = course.folder.join(attempt.log.as_ref()?).canonicalize().ok()?;
        self.flights.iter().find(|flight| flight.file == log)
    }

    /// The flights of every attempt at a course.
    pub(super) fn flights_in(&self, course: &Enrolled) -> Vec<&Flown> {
        course.transcript.attempts.iter().filter_map(|it| self.flight_of(course, it)).collect()
    }

    /// The flights that no record lists.
    pub(super) fn other_flights(&self) -> Vec<&Flown> {
        let listed = self.courses.iter().flat_map(|course| self.flights_in(course)).collect_vec();
        self.flights
            .iter()
            .filter(|&it| !listed.iter().any(|&other| std::ptr::eq(it, other)))
            .collect()
    }

    /// What a reader should know of the gaps in their papers.
    pub(super) fn warnings(&self) -> Vec<String> {
        let mut all = self.flights.iter().flat_map(|flight| flight.warnings.clone()).collect_vec();
        for course @ Enrolled { transcript, .. } in &self.courses {
            let whose = format!("{}, {}", self.name, transcript.course);
            let flown = transcript.attempts.iter().filter(|it| it.log.is_some()).count();
            let lost = flown - self.flights_in(course).len();
            if lost > 0 {
                let lost = count(lost, "log");
                all.push(format!(
                    "{whose}: the hours, figures and maps lack {lost} that could not be read"
                ));
            }
            if transcript.outline.is_none() && !transcript.attempts.is_empty() {
                all.push(format!("{whose}: the record does not list the course's steps; name its file with --course"));
            }
            let strays = transcript.strays.iter();
            all.extend(
                strays.map(|it| format!("{whose}: a ruling fits no attempt: {} {it}", it.step)),
            );
        }
        all
    }
}

/// Some flights' figures together.
pub(super) fn pooled(flights: &[&Flown]) -> Pool {
    Pool::of(&flights.iter().map(|flight| &flight.digest).collect_vec())
}
