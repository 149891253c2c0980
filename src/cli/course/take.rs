//! Taking a trainee through a course, step by step, from wherever their record stops.

use std::path::PathBuf;

use super::progress::{finished, flying, now};
use crate::log::{Header, Log, Recording};
use crate::mission::Mission;
use crate::session::{Command, QuizCommand, Setup};
use crate::training::course::questions::unanswered;
use crate::training::course::{Course, Entry, Record, Step};
use crate::ui::course::{Answering, Attended, Ending, Interview, Page};
use crate::ui::live::Live;
use crate::ui::{Terminal, review};

/// One trainee at one terminal.
pub struct Sitting<'a> {
    pub terminal: &'a mut Terminal,
    pub course: &'a Course,
    pub record: &'a mut Record,
    pub setup: &'a Setup,
}

impl Sitting<'_> {
    /// Goes on until the course is over or the trainee stops.
    pub fn take(&mut self) -> anyhow::Result<()> {
        let (course, mut wants_outline) = (self.course, true);
        self.record.outline(course)?;
        loop {
            self.record.read_rulings()?;
            let transcript = self.record.transcript();
            let next = transcript.next(course);
            if (wants_outline || next.is_none())
                && !self.terminal.run(&mut Page::outline(course, transcript))?
            {
                return Ok(());
            }
            let Some(place) = next else { return Ok(()) };
            let step = &course.steps[place];
            if !step.briefing.is_empty()
                && transcript.unfinished(step).is_none()
                && !self.terminal.run(&mut Page::briefing(course, place, step))?
            {
                return Ok(());
            }
            let ending = match &step.mission {
                Some(mission) => self.fly(step, mission)?,
                None => self.ask(step)?,
            };
            if ending == Ending::Left {
                return Ok(());
            }
            wants_outline = step.pass.is_some();
        }
    }

    fn fly(&mut self, step: &Step, mission: &Mission) -> anyhow::Result<Ending> {
        let (recording, waker) = (self.recording(step, mission)?, self.terminal.waker());
        let live = Live::new(recording, waker.clone());
        let mut flight = Attended::new(live, step.questions.clone(), waker);
        if flight.fly(self.terminal)? == Ending::Left {
            return Ok(Ending::Left);
        }
        let log = flight.log_path().to_owned();
        let verdict = step.judge_flight(&log)?;
        if let Some(verdict) = verdict.clone() {
            flight.command(Command::Quiz(QuizCommand::Judge(verdict)));
        }
        drop(flight);
        finished(self.record, step, verdict)?;
        Ok(if review::debrief(self.terminal, &log)? { Ending::Finished } else { Ending::Left })
    }

    /// The step's interrupted flight, or else a new one.
    fn recording(&mut self, step: &Step, mission: &Mission) -> anyhow::Result<Recording> {
        if let Some(path) = self.interrupted_log(step) {
            let log = Log::open(path)?;
            let setup =
                Setup { stopwatch: self.setup.stopwatch.clone(), ..log.setup(log.last(), None)? };
            return Ok(Recording::reopen(&log, setup)?);
        }
        let transcript = self.record.transcript();
        let mut header = Header::new(now(), &transcript.trainee);
        let session =
            self.course.begin_flight((step, mission), transcript, self.setup, &mut header)?;
        let recording = Recording::begin(session, header, Some(self.record.folder()))?;
        flying(self.record, step, recording.path())?;
        Ok(recording)
    }

    fn interrupted_log(&self, step: &Step) -> Option<PathBuf> {
        let name = self.record.transcript().unfinished(step)?.log.as_ref()?;
        Some(self.record.folder().join(name)).filter(|path| path.exists())
    }

    /// Puts the questions of a step that has no flight.
    fn ask(&mut self, step: &Step) -> anyhow::Result<Ending> {
        let open =
            unanswered(step.questions.clone(), self.record.transcript().replies_so_far(step));
        let mut interview = Interview::new(&step.name, None, open);
        while !interview.is_done() {
            match self.terminal.run(&mut interview)? {
                Answering::Replied(reply) => {
                    self.record.add(Entry::Replied { step: step.name.clone(), reply })?;
                }
                Answering::Done => {}
                Answering::Quit => return Ok(Ending::Left),
            }
        }
        let verdict = step.judge_replies(self.record.transcript().replies_so_far(step));
        finished(self.record, step, verdict)?;
        Ok(Ending::Finished)
    }
}
