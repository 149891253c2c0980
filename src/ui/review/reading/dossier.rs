//! A log, with all that one reading of it yields: its grading, its event list and its notes.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;
use std::time::Instant;

use itertools::Itertools;

use super::journal::{Item, Journal, Kind};
use super::pulse::Pulse;
use crate::input::Problem;
use crate::log::{self, Log, Moment, Source};
use crate::training::debrief::Debrief;
use crate::training::grading::Grader;
use crate::ui::review::parts::timeline::Columns;

pub struct Dossier {
    pub log: Log,
    pub debrief: Debrief,
    pub journal: Journal,
    /// The mistakes, and the reviewers' notes, in order.
    pub remarks: Vec<Item>,
    pub pulse: Pulse,
    unread_notes: Vec<Problem>,
    grader: Grader,
    /// The flight summed up for the width last drawn, so that a frame does not visit every event.
    columns: RefCell<Option<Rc<Columns>>>,
}

/// Which of two moments comes first. Time alone cannot tell: it stands still in a pause.
pub fn order(a: Moment, b: Moment) -> Ordering {
    a.event.cmp(&b.event).then(a.wall_s.total_cmp(&b.wall_s)).then(a.time_s.total_cmp(&b.time_s))
}

impl Dossier {
    pub fn open(source: Source, progress: &dyn Fn(u64)) -> Result<Self, Problem> {
        let (mut grader, mut journal) = (Grader::default(), Journal::default());
        let log = Log::open_with(source, progress, |number, stamped, flight| {
            grader.observe(stamped, flight);
            journal.observe(number, stamped, flight);
        })?;
        let mut dossier = Self {
            debrief: Debrief::new(grader.clone(), log.last()),
            pulse: Pulse::new(log.path(), Instant::now()),
            log,
            journal,
            grader,
            remarks: Vec::new(),
            unread_notes: Vec::new(),
            columns: RefCell::default(),
        };
        dossier.gather_remarks();
        Ok(dossier)
    }

    /// Takes in whatever has been added to the log.
    pub fn refresh(&mut self, now: Instant) -> Result<(), Problem> {
        let added = self.log.refresh(|number, stamped, flight| {
            self.grader.observe(stamped, flight);
            self.journal.observe(number, stamped, flight);
        })?;
        self.pulse.take(self.log.path(), added > 0, now);
        if added > 0 {
            self.debrief = Debrief::new(self.grader.clone(), self.log.last());
            self.gather_remarks();
        }
        Ok(())
    }

    /// Lists the mistakes and reads the notes again.
    pub fn gather_remarks(&mut self) {
        let (notes, unread) = log::notes(self.log.path());
        // A telemetry log's events depend on what it is opened with, so its notes go by their times.
        let is_recorded = self.log.last().selected().is_recorded();
        let notes = notes.into_iter().map(|note| Item {
            moment: if is_recorded { self.log.moment_at(note.moment.time_s) } else { note.moment },
            kind: Kind::Note,
            aircraft: None,
            text: format!("note by {}: {}", note.author, note.text).into(),
        });
        let mistakes = self.debrief.mistakes.iter().map(|mistake| Item {
            moment: mistake.moment,
            kind: Kind::Mistake,
            aircraft: Some(mistake.aircraft),
            text: format!("{}. {}", mistake.heading(), mistake.sentence).into(),
        });
        self.remarks = mistakes.chain(notes).sorted_by(|a, b| order(a.moment, b.moment)).collect();
        self.unread_notes = unread;
        self.columns.take();
    }

    /// What is wrong with the log or its notes, a line each.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.log.health().warnings();
        warnings.extend(self.unread_notes.iter().map(Problem::one_line));
        warnings
    }

    /// The moment of the first advice, with the alerts that came with it.
    pub fn start(&self) -> Moment {
        let advice = self.journal.first_advice.unwrap_or(0);
        let alerts = self.journal.items.iter().skip_while(|item| item.moment.event <= advice);
        let last = alerts.take_while(|item| item.kind == Kind::Alert).last();
        self.log.moment_after(last.map_or(advice, |item| item.moment.event))
    }

    /// Every line of the event list, in order.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        (self.journal.items.iter())
            .merge_by(&self.remarks, |a, b| order(a.moment, b.moment).is_le())
    }

    /// The nearest wanted item after a moment, or before it.
    pub fn next(
        &self,
        from: Moment,
        forward: bool,
        wanted: impl Fn(Kind) -> bool,
    ) -> Option<&Item> {
        let nearest = [&self.remarks, &self.journal.items].into_iter().filter_map(|items| {
            let is_before = |item: &Item| match order(item.moment, from) {
                Ordering::Equal => forward,
                unequal => unequal.is_lt(),
            };
            let (before, after) = items.split_at(items.partition_point(is_before));
            match forward {
                true => after.iter().find(|item| wanted(item.kind)),
                false => before.iter().rfind(|item| wanted(item.kind)),
            }
        });
        nearest.min_by(
            |a, b| if forward { order(a.moment, b.moment) } else { order(b.moment, a.moment) },
        )
    }

    /// The flight in so many columns.
    pub fn columns(&self, width: u16) -> Rc<Columns> {
        let mut kept = self.columns.borrow_mut();
        kept.take_if(|columns| columns.width() != width);
        kept.get_or_insert_with(|| {
            Rc::new(Columns::of(&self.journal, &self.remarks, self.log.end().time_s, width))
        })
        .clone()
    }
}
