//! `wilco course --operator`: a simulated operator sits a course, with no terminal.

use super::progress::{finished, flying, now};
use crate::cli::fly::Who;
use crate::input::Problem;
use crate::log::{Header, Writer};
use crate::mission::Mission;
use crate::session::{Command, QuizCommand, Setup, Verdict};
use crate::training::course::questions::{after_flight, unanswered};
use crate::training::course::{Course, Entry, Manner, Recall, Record, StandIn, Step};

pub struct Simulation<'a> {
    pub course: &'a Course,
    pub who: &'a Who,
    pub manner: Manner,
    pub setup: &'a Setup,
}

impl Simulation<'_> {
    /// Goes on from wherever the record stops, to the end of the course.
    pub fn sit(&self, record: &mut Record) -> Result<(), Problem> {
        let (mut operator, kind) = self.who.seat()?;
        let recall = if self.who.reads_the_screen() { Recall::Knows } else { Recall::Guesses };
        record.outline(self.course)?;
        while let Some(place) = record.transcript().next(self.course) {
            let (step, transcript) = (&self.course.steps[place], record.transcript());
            let (sitting, attempt) = (transcript.sitting, transcript.next_attempt(step));
            let seed = format!("{}\n{}\n{sitting} {attempt}", transcript.trainee, step.name);
            let mut stand_in = StandIn::new(operator.as_mut(), self.manner, recall, &seed);
            let verdict = match &step.mission {
                Some(mission) => self.fly((step, mission), &mut stand_in, &kind, record)?,
                None => ask(step, &mut stand_in, record)?,
            };
            finished(record, step, verdict)?;
        }
        Ok(())
    }

    fn fly(
        &self,
        flight @ (step, _): (&Step, &Mission),
        stand_in: &mut StandIn,
        kind: &str,
        record: &mut Record,
    ) -> Result<Option<Verdict>, Problem> {
        let transcript = record.transcript();
        let mut header = Header::simulated(now(), kind, Some(&transcript.trainee));
        let mut session = self.course.begin_flight(flight, transcript, self.setup, &mut header)?;
        let mut writer = Writer::create(&session, header, Some(record.folder()))?;
        flying(record, step, writer.path())?;
        session.try_fly_out(stand_in, |session| writer.record(session).map(drop))?;
        for reply in stand_in.answer(&after_flight(session.flight(), &step.questions)) {
            session.command(Command::Quiz(QuizCommand::Reply(reply)));
        }
        writer.record(&mut session)?;
        let verdict = step.judge_flight(writer.path())?;
        if let Some(verdict) = verdict.clone() {
            session.command(Command::Quiz(QuizCommand::Judge(verdict)));
        }
        writer.record(&mut session).map(|_| verdict)
    }
}

/// Answers the questions of a step that has no flight.
fn ask(
    step: &Step,
    stand_in: &mut StandIn,
    record: &mut Record,
) -> Result<Option<Verdict>, Problem> {
    let open = unanswered(step.questions.clone(), record.transcript().replies_so_far(step));
    for reply in stand_in.answer(&open) {
        record.add(Entry::Replied { step: step.name.clone(), reply })?;
    }
    Ok(step.judge_replies(record.transcript().replies_so_far(step)))
}
