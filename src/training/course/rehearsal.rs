//! Flying a course's graded drills, to see whether each tells a good operator from a rubber stamp.

use std::sync::Arc;

use rayon::prelude::*;

use super::Course;
use crate::input::Problem;
use crate::mission::{Action, Mission};
use crate::pilot::Rulebook;
use crate::session::{Session, Setup, Simulated, Verdict};
use crate::training::debrief::{Baseline, Debrief, PassMark};

impl Course {
    /// A sentence on each drill that a good operator would fail, or that has a fault and is passed by
    /// accepting everything. Each is flown under every condition. Questions are taken to be answered rightly.
    pub fn rehearse(&self, rulebook: &Arc<Rulebook>) -> Result<Vec<String>, Problem> {
        let drills = self.graded_flights();
        let doubts =
            drills.par_iter().map(|(step, mark, mission)| doubts(step, mark, mission, rulebook));
        let mut all = doubts.collect::<Result<Vec<_>, _>>()?.concat();
        all.dedup();
        Ok(all)
    }
}

fn doubts(
    step: &str,
    mark: &PassMark,
    mission: &Arc<Mission>,
    rulebook: &Arc<Rulebook>,
) -> Result<Vec<String>, Problem> {
    let mark = PassMark { min_awareness: None, ..mark.clone() };
    let judge = |mut operator: Simulated| {
        let setup = Setup::new(rulebook.clone());
        let mut session = Session::new(mission.clone(), setup.clone())?;
        session.fly_out(&mut operator);
        Ok::<_, Problem>(Debrief::of(&session.take_events()).map(|mut debrief| {
            debrief.alone = mark.max_cost_ratio.and_then(|_| Baseline::fly(mission, &[], setup));
            mark.judge(&debrief)
        }))
    };
    let mut doubts = Vec::new();
    if let Some(Verdict { passed: false, reason }) = judge(Simulated::Diligent)? {
        doubts.push(format!(
            "{step}: an operator who does as the tutorial teaches would fail: {reason}"
        ));
    }
    let is_faulty = mission.reliability < 1.0
        || mission.script.iter().any(|it| matches!(it.action, Action::Fault { .. }));
    if is_faulty && judge(Simulated::Accept)?.is_some_and(|verdict| verdict.passed) {
        doubts.push(format!("{step}: it has a fault, yet accepting everything would pass; set `min_hits`, or make the fault matter more"));
    }
    Ok(doubts)
}
