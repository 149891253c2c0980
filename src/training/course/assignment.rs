//! The flight that a step gives one trainee: under their condition, and fresh if it is a repeat.

use std::sync::Arc;

use super::{Course, Step, Transcript};
use crate::input::{Flaw, Problem};
use crate::log::{Header, Lock};
use crate::mission::Mission;
use crate::session::{ClockCommand, Command, Session, Setup};
use crate::training::debrief::PassMark;

impl Course {
    /// Opens a trainee's next flight of a step, and notes in its header how it was set.
    pub fn begin_flight(
        &self,
        (step, mission): (&Step, &Mission),
        transcript: &Transcript,
        setup: &Setup,
        header: &mut Header,
    ) -> Result<Session, Problem> {
        let trial = transcript.trial(step);
        let condition = match self.study.as_ref().filter(|_| step.repeat.is_some()) {
            Some(study) => {
                let found = trial.as_ref().and_then(|trial| study.condition(&trial.levels));
                let (cause, remedy) =
                    ("the trainee has no place in this study", "enrol them first");
                found.ok_or_else(|| Problem::new(&self.name, cause, remedy))?.clone()
            }
            None => Default::default(),
        };
        let settings = condition.settings.or(&step.settings);
        let flawed = |flaw: Flaw| Problem::new(&step.name, flaw.cause, flaw.remedy);
        let mission =
            settings.apply(condition.mission.as_deref().unwrap_or(mission)).map_err(flawed)?;
        let variants = step.variants(&mission);
        let variant = variants[self.times_flown(step, transcript) % variants.len()];
        let mission = Arc::new(variant.apply(&mission).map_err(flawed)?);

        header.course = Some(self.name.clone());
        header.sitting = Some(transcript.sitting);
        header.step = Some(step.name.clone());
        header.attempt = Some(transcript.next_attempt(step));
        header.variant = variant.words();
        header.trial = trial;
        header.locks = match settings.locks {
            Some(locks) => locks,
            None if step.is_measured() => Lock::ALL.into(),
            None => settings.pace.iter().map(|_| Lock::Pace).collect(),
        };
        let mut session = Session::new(mission, Setup { locks: header.locks(), ..setup.clone() })?;
        if let Some(pace) = settings.pace {
            session.command(Command::Clock(ClockCommand::Pace(pace)));
        }
        Ok(session)
    }

    /// Each graded flight as it is first flown, under each condition: its step's name, its mark and its mission.
    pub(super) fn graded_flights(&self) -> Vec<(&str, &PassMark, Arc<Mission>)> {
        let plain = [Default::default()];
        let steps = self.steps.iter().filter(|step| step.repeat.is_none_or(|it| it.order == 1));
        let flights = steps.flat_map(|step| {
            let study = self.study.as_ref().filter(|_| step.repeat.is_some());
            let conditions = study.map_or(&plain[..], |it| &it.conditions).iter();
            let flight = conditions.filter_map(move |condition| {
                let mission = condition.mission.as_ref().or(step.mission.as_ref())?;
                let mission = condition.settings.or(&step.settings).apply(mission).ok()?;
                Some((&*step.name, step.pass.as_ref()?, Arc::new(mission)))
            });
            flight.collect::<Vec<_>>()
        });
        flights.collect()
    }

    /// How often a trainee has finished a step, in any sitting and under any condition.
    fn times_flown(&self, step: &Step, transcript: &Transcript) -> usize {
        let source = |step: &Step| step.repeat.map(|repeat| repeat.source);
        let is_alike = |other: &&Step| {
            other.name == step.name || step.repeat.is_some() && source(other) == source(step)
        };
        let names: Vec<_> = self.steps.iter().filter(is_alike).map(|step| &step.name).collect();
        let finished = transcript.attempts.iter().filter(|attempt| attempt.finished.is_some());
        finished.filter(|attempt| names.contains(&&attempt.step)).count()
    }
}
