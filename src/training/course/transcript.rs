//! What one trainee has done in one course, folded from the entries of their record.

use chrono::{DateTime, FixedOffset};
use serde::{Deserialize, Serialize};

use super::{Course, Enrolment, Step};
use crate::input::count;
use crate::log::Trial;
use crate::session::{Reply, Verdict};

/// One line of a record, after its first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// The trainee was given their place in a study.
    Enrolled(Enrolment),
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
}

impl Attempt {
    pub fn standing(&self) -> Standing {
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
    pub trainee: String,
    /// Whether a simulated operator sat the course. Then the name says so too.
    pub simulated: bool,
    pub enrolment: Option<Enrolment>,
    /// The present sitting of the course, from 1. Only its attempts count.
    pub sitting: usize,
    /// The attempts of every sitting, oldest first.
    pub attempts: Vec<Attempt>,
}

impl Transcript {
    /// The transcript of someone who has done nothing yet.
    pub fn new(trainee: impl Into<String>) -> Self {
        Self {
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

    /// The unfinished attempt at a step, which is begun if there is none.
    fn open(&mut self, step: String) -> &mut Attempt {
        let sitting = self.sitting;
        let is_it =
            |old: &Attempt| old.step == step && old.sitting == sitting && old.finished.is_none();
        let place = self.attempts.iter().rposition(is_it).unwrap_or(self.attempts.len());
        if place == self.attempts.len() {
            self.attempts.push(Attempt { step, sitting, ..Attempt::default() });
        }
        &mut self.attempts[place]
    }

    /// This sitting's attempts at a step.
    pub fn attempts_at<'a>(&'a self, step: &'a Step) -> impl Iterator<Item = &'a Attempt> {
        self.attempts.iter().filter(|old| old.step == step.name && old.sitting == self.sitting)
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
        match (1..).zip(self.attempts_at(step).map(Attempt::standing)).last() {
            None => Standing::ToDo,
            Some((made, Standing::Failed)) if made < step.attempts => Standing::Begun,
            Some((_, standing)) => standing,
        }
    }

    /// The place of the step to be taken next, until the course is over.
    pub fn next(&self, course: &Course) -> Option<usize> {
        let is_open = |step| matches!(self.standing(step), Standing::ToDo | Standing::Begun);
        course.steps.iter().position(is_open)
    }

    /// Where they stand with the whole course, and why. To pass it is to pass each graded step.
    pub fn result(&self, course: &Course) -> (Standing, String) {
        let standings: Vec<_> = course.steps.iter().map(|step| self.standing(step)).collect();
        let number = |wanted| standings.iter().filter(|&&standing| standing == wanted).count();
        let (passed, failed) = (number(Standing::Passed), number(Standing::Failed));
        let finished = passed + failed + number(Standing::Done);
        let steps = format!("{finished} of {} finished", count(standings.len(), "step"));
        let graded = format!("{passed} of {} passed", count(passed + failed, "graded step"));
        match (passed, failed) {
            _ if number(Standing::ToDo) == standings.len() => (Standing::ToDo, steps),
            _ if finished < standings.len() => (Standing::Begun, steps),
            (0, 0) => (Standing::Done, steps),
            (_, 0) => (Standing::Passed, graded),
            _ => (Standing::Failed, graded),
        }
    }
}
