//! What one trainee has done in one course, folded from the entries of their record.

use chrono::{DateTime, FixedOffset};
use serde::{Deserialize, Serialize};

use super::{Course, Enrolment, Outline, Ruled, Ruling, Step};
use crate::input::count;
use crate::log::Trial;
use crate::session::{Reply, Verdict};

/// One line of a record, after its first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// The trainee was given their place in a study.
    Enrolled(Enrolment),
    /// The course is so from here on.
    Outlined(Outline),
    /// A step's flight began.
    Flying {
        step: String,
        /// The name of its log, which is beside the record.
        log: String,
    },
    /// A question was answered in a step that has no flight, and so no log.
    Replied {
        step: String,
        #[serde(with = "crate::log::stored_reply")]
        reply: Reply,
    },
    /// An attempt at a step came to its end.
    Finished {
        step: String,
        date: DateTime<FixedOffset>,
        /// Whether it met the pass mark and why, if there is one.
        verdict: Option<(bool, String)>,
    },
    /// The trainee began the whole course again.
    Restarted {},
}

/// One go at a step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attempt {
    pub step: String,
    /// Which sitting of the course it belongs to, from 1.
    pub sitting: usize,
    /// The name of its log.
    pub log: Option<String>,
    /// Its replies, if it has no log to hold them.
    pub replies: Vec<Reply>,
    /// When it ended, once it has.
    pub finished: Option<DateTime<FixedOffset>>,
    pub verdict: Option<Verdict>,
    /// The course's version when it began, if the record says.
    pub version: Option<String>,
    /// Oldest first. The last one stands.
    pub rulings: Vec<Ruling>,
}

/// Where a trainee stands with a step, or with a whole course.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Standing {
    #[strum(serialize = "to do")]
    ToDo,
    /// Begun, or failed with attempts left.
    Begun,
    /// Finished, with no grade.
    Done,
    /// Finished, and up to the mark.
    Passed,
    /// Finished, and short of it.
    Failed,
    /// Short of the mark, and let stand by an instructor.
    Waived,
    /// Of an attempt: set aside by an instructor, so that it is not counted.
    Reopened,
}

impl Attempt {
    pub fn standing(&self) -> Standing {
        match self.rulings.last().map(|ruling| ruling.ruled) {
            Some(Ruled::Waived) => Standing::Waived,
            Some(Ruled::Reopened) => Standing::Reopened,
            None => self.earned(),
        }
    }

    /// Its standing before any ruling.
    pub fn earned(&self) -> Standing {
        match (self.finished, &self.verdict) {
            (None, _) => Standing::Begun,
            (_, None) => Standing::Done,
            (_, Some(verdict)) if verdict.passed => Standing::Passed,
            _ => Standing::Failed,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Transcript {
    /// The name of the course.
    pub course: String,
    /// The course as it was last taken. Older records do not say.
    pub outline: Option<Outline>,
    pub trainee: String,
    /// Whether a simulated operator sat the course. Then the name says so too.
    pub simulated: bool,
    pub enrolment: Option<Enrolment>,
    /// The present sitting of the course, from 1. Only its attempts count.
    pub sitting: usize,
    /// The attempts of every sitting, oldest first.
    pub attempts: Vec<Attempt>,
    /// Rulings on attempts that the record does not hold, as when it was begun anew.
    pub strays: Vec<Ruling>,
}

impl Transcript {
    /// The transcript of someone who has done nothing yet.
    pub fn new(trainee: impl Into<String>) -> Self {
        Self {
            course: String::new(),
            outline: None,
            strays: Vec::new(),
            trainee: trainee.into(),
            simulated: false,
            enrolment: None,
            sitting: 1,
            attempts: Vec::new(),
        }
    }

    pub fn apply(&mut self, entry: Entry) {
        match entry {
            Entry::Enrolled(enrolment) => self.enrolment = Some(enrolment),
            Entry::Outlined(outline) => self.outline = Some(outline),
            Entry::Flying { step, log } => self.open(step).log = Some(log),
            Entry::Replied { step, reply } => self.open(step).replies.push(reply),
            Entry::Finished { step, date, verdict } => {
                let attempt = self.open(step);
                attempt.finished = Some(date);
                attempt.verdict = verdict.map(|(passed, reason)| Verdict { passed, reason });
            }
            Entry::Restarted {} => self.sitting += 1,
        }
    }

    /// Puts each ruling with its attempt, in place of any that were known.
    pub fn set_rulings(&mut self, rulings: Vec<Ruling>) {
        self.attempts.iter_mut().for_each(|attempt| attempt.rulings.clear());
        self.strays.clear();
        for ruling in rulings {
            let alike = self.attempts.iter_mut();
            let alike = alike.filter(|it| it.step == ruling.step && it.sitting == ruling.sitting);
            let is_it = |(number, it): &(usize, &mut Attempt)| {
                *number == ruling.attempt && it.finished == Some(ruling.finished)
            };
            match (1..).zip(alike).find(is_it) {
                Some((_, attempt)) => attempt.rulings.push(ruling),
                None => self.strays.push(ruling),
            }
        }
    }

    /// The unfinished attempt at a step, which is begun if there is none.
    fn open(&mut self, step: String) -> &mut Attempt {
        let sitting = self.sitting;
        let is_it =
            |old: &Attempt| old.step == step && old.sitting == sitting && old.finished.is_none();
        let place = self.attempts.iter().rposition(is_it).unwrap_or(self.attempts.len());
        if place == self.attempts.len() {
            let version = self.outline.as_ref().map(|outline| outline.version.clone());
            self.attempts.push(Attempt { step, sitting, version, ..Attempt::default() });
        }
        &mut self.attempts[place]
    }

    /// This sitting's attempts at a step.
    pub fn attempts_at<'a>(&'a self, step: &'a Step) -> impl Iterator<Item = &'a Attempt> {
        self.attempts_named(&step.name)
    }

    /// The same, by the step's name.
    pub fn attempts_named<'a>(&'a self, step: &'a str) -> impl Iterator<Item = &'a Attempt> {
        self.attempts.iter().filter(move |old| old.step == step && old.sitting == self.sitting)
    }

    /// How often a step may be tried in this sitting, with the attempts that were given back.
    pub fn attempts_allowed(&self, step: &Step) -> usize {
        step.attempts
            + self.attempts_at(step).filter(|it| it.standing() == Standing::Reopened).count()
    }

    /// The attempt at a step that was interrupted, if one was.
    pub fn unfinished<'a>(&'a self, step: &'a Step) -> Option<&'a Attempt> {
        self.attempts_at(step).find(|attempt| attempt.finished.is_none())
    }

    /// The replies in that attempt, if the step has no flight.
    pub fn replies_so_far<'a>(&'a self, step: &'a Step) -> &'a [Reply] {
        self.unfinished(step).map_or(&[], |attempt| &attempt.replies)
    }

    /// The number, from 1, of this sitting's attempt at a step that is under way or comes next.
    pub fn next_attempt(&self, step: &Step) -> usize {
        1 + self.attempts_at(step).filter(|attempt| attempt.finished.is_some()).count()
    }

    /// Where a step stands in their study, if they are in one.
    pub fn trial(&self, step: &Step) -> Option<Trial> {
        let &Enrolment { participant, sequence, ref conditions } = self.enrolment.as_ref()?;
        let order = step.repeat.map(|repeat| repeat.order);
        let levels = order.and_then(|order| conditions.get(order.checked_sub(1)?)).cloned();
        Some(Trial { participant, sequence, order, levels: levels.unwrap_or_default() })
    }

    pub fn standing(&self, step: &Step) -> Standing {
        self.standing_in(&step.name, step.attempts)
    }

    /// The same for the step of a name, which may be tried so often.
    pub fn standing_in(&self, step: &str, attempts: usize) -> Standing {
        let all: Vec<_> = self.attempts_named(step).map(Attempt::standing).collect();
        let made = all.iter().filter(|&&standing| standing != Standing::Reopened).count();
        match all.last() {
            None => Standing::ToDo,
            Some(Standing::Reopened) => Standing::Begun,
            // The next attempt may have been under way when one was waived.
            Some(Standing::Begun | Standing::Failed) if all.contains(&Standing::Waived) => {
                Standing::Waived
            }
            Some(Standing::Failed) if made < attempts => Standing::Begun,
            Some(&standing) => standing,
        }
    }

    /// The place of the step to be taken next, until the course is over.
    pub fn next(&self, course: &Course) -> Option<usize> {
        let is_open = |step| matches!(self.standing(step), Standing::ToDo | Standing::Begun);
        course.steps.iter().position(is_open)
    }

    /// Where they stand with the whole course, and why. To pass it is to pass each graded step,
    /// or to have it waived.
    pub fn result(&self, course: &Course) -> (Standing, String) {
        Self::result_of(course.steps.iter().map(|step| self.standing(step)).collect())
    }

    /// The same for a course that is known by its outline.
    pub fn result_in(&self, outline: &Outline) -> (Standing, String) {
        Self::result_of(
            outline.steps.iter().map(|it| self.standing_in(&it.name, it.attempts)).collect(),
        )
    }

    fn result_of(standings: Vec<Standing>) -> (Standing, String) {
        let number = |wanted| standings.iter().filter(|&&standing| standing == wanted).count();
        let (passed, failed) = (number(Standing::Passed), number(Standing::Failed));
        let waived = number(Standing::Waived);
        let finished = passed + failed + waived + number(Standing::Done);
        let steps = format!("{finished} of {} finished", count(standings.len(), "step"));
        let graded = count(passed + failed + waived, "graded step");
        let graded = match waived {
            0 => format!("{passed} of {graded} passed"),
            _ => format!("{passed} of {graded} passed, {waived} waived"),
        };
        match (passed + waived, failed) {
            _ if number(Standing::ToDo) == standings.len() => (Standing::ToDo, steps),
            _ if finished < standings.len() => (Standing::Begun, steps),
            (0, 0) => (Standing::Done, steps),
            (_, 0) => (Standing::Passed, graded),
            _ => (Standing::Failed, graded),
        }
    }
}
