//! One mission flown as the console would fly it, and what is counted on the way.

use std::sync::Arc;

use super::Error;
use crate::mission::{Mission, Mode};
use crate::pilot::{PilotKind, Rulebook, Source};
use crate::session::{Detail, Outcome, Session, Setup, Simulated, TurnPoints};
use crate::supervise::{Appraised, Tally};

/// The rules that the console has room to show.
const STRONGEST: usize = 4;

/// What one flight came to.
pub struct Score {
    pub arrived: bool,
    pub tally: Tally,
    /// The prompts in consent mode, when each is accepted.
    pub prompts: usize,
    pub turns: Vec<Firing>,
}

/// How the rules fired for one leg.
pub struct Firing {
    pub by_rules: bool,
    pub rules_fired: usize,
    /// The joint weight of the four strongest rules.
    pub strongest_weight: f64,
}

impl Score {
    /// Flies in auto mode for the cost, and in consent mode for the prompts.
    pub fn of(mission: &Mission, pilot: PilotKind, tree: &Arc<Rulebook>) -> Result<Self, Error> {
        let consent = fly(mission, Mode::Consent, pilot, tree)?;
        // With every prompt accepted, only a script can make the two flights differ.
        if mission.script.is_empty() {
            return Ok(consent);
        }
        Ok(Self { prompts: consent.prompts, ..fly(mission, Mode::Auto, pilot, tree)? })
    }

    pub fn crossed_a_zone(&self) -> bool {
        !self.tally.zones.is_empty()
    }
}

fn fly(
    mission: &Mission,
    mode: Mode,
    pilot: PilotKind,
    tree: &Arc<Rulebook>,
) -> Result<Score, Error> {
    let setup = Setup { pilot, detail: Detail::Turns, ..Setup::new(tree.clone()) };
    let name = mission.name.clone();
    let unflyable = |problem| Error::Unflyable { name, problem: Box::new(problem) };
    let mission = Arc::new(mission.edited(|draft| draft.mode = mode)?);
    let mut session = Session::new(mission, setup).map_err(unflyable)?;
    let (mut turns, mut points) = (Vec::new(), TurnPoints::default());
    session.fly_out_with(&mut Simulated::Accept, |stamped| {
        let flown = points.take(&stamped.event, || ()).filter(|point| point.leg.is_some());
        turns.extend(flown.and_then(|point| point.advice).map(|Appraised { proposal, .. }| {
            let rules = &proposal.decision.explanation.rules;
            Firing {
                by_rules: proposal.decision.source == Source::Rules,
                rules_fired: rules.len(),
                strongest_weight: rules.iter().take(STRONGEST).map(|r| r.weight).sum(),
            }
        }));
    });
    let (arrived, tally) =
        (session.flight().outcome == Some(Outcome::Arrived), session.flight().tally());
    Ok(Score { arrived, prompts: tally.answers(), tally, turns })
}
