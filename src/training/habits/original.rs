//! An operator's flight, kept so that another can fly the same mission.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::log::Replay;
use crate::mission::{Action, Cue, Mission, Mode, Trigger};
use crate::session::{Automation, Event, Outcome, Picture, Stamped};
use crate::supervise::{AircraftEvent, AnswerKind};
use crate::training::debrief::Debrief;
use crate::training::grading::Grader;

/// A route of more steps than this takes too long to fly again.
const LONGEST_ROUTE_STEPS: f64 = 4000.0;

/// Why a flight is not flown again, to follow "as".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(super) enum Unflown {
    #[error("it was not flown to its end, or its log is damaged")]
    Unfinished,
    #[error("it was taken over")]
    TakenOver,
    #[error("its mission was changed in flight")]
    Redrawn,
    #[error("it was in manual mode, or only in auto")]
    Unasked,
    #[error("its route is over {LONGEST_ROUTE_STEPS} steps long")]
    TooLong,
    #[error("its tree is not in the `wilco-trees` folder beside its log")]
    Tree,
    #[error("its events do not fit its mission")]
    Unflyable,
}

/// Counts the answers to ways that were offered. They belong to the override that brought them.
#[derive(Default)]
pub(super) struct Offers {
    /// The aircraft that have one open.
    open: HashSet<usize>,
    answered: usize,
    refused: usize,
}

impl Offers {
    pub fn observe(&mut self, Stamped { aircraft, event, .. }: &Stamped) {
        match event {
            Event::Aircraft(AircraftEvent::Offered(_)) => drop(self.open.insert(*aircraft)),
            Event::Aircraft(AircraftEvent::Leg(_)) => drop(self.open.remove(aircraft)),
            Event::Aircraft(AircraftEvent::Answered(answer)) if self.open.remove(aircraft) => {
                self.answered += 1;
                self.refused += usize::from(matches!(
                    answer.kind,
                    AnswerKind::Rejected | AnswerKind::Overridden
                ));
            }
            _ => {}
        }
    }
}

/// What a flight came to, over its whole fleet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct End {
    pub arrived: bool,
    pub prompts: usize,
    pub overrides: usize,
    pub threat_s: f64,
    pub zones_crossed: usize,
    pub cost: f64,
}

impl End {
    pub fn of(last: &Picture, offers: &Offers) -> Self {
        let is_called_home = last.outcome == Some(Outcome::Returned) && last.is_home_as_asked();
        let arrived = last.outcome == Some(Outcome::Arrived) || is_called_home;
        let mut end = Self { arrived, ..Self::default() };
        for tally in last.fleet.iter().map(|own| own.progress.tally(&last.truth)) {
            end.prompts += tally.answers();
            end.overrides += tally.rejected;
            end.threat_s += tally.threats.values().map(|it| it.seconds).sum::<f64>();
            end.zones_crossed += tally.zones.len();
            end.cost += tally.cost();
        }
        end.prompts = end.prompts.saturating_sub(offers.answered);
        end.overrides = end.overrides.saturating_sub(offers.refused);
        end
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Original {
    pub log: PathBuf,
    /// With the instructor's injections and the operator's changes of mode in its script.
    pub mission: Arc<Mission>,
    pub automation: Automation,
    pub end: End,
}

impl Original {
    pub fn of(
        log: &Path,
        grader: Grader,
        Replay { flight, health, .. }: &Replay,
        modes: Vec<(f64, Action)>,
        offers: &Offers,
    ) -> Result<Self, Unflown> {
        let Debrief { found, mission, automation, .. } = Debrief::new(grader, flight);
        let hindrances = [
            (
                flight.outcome.is_none_or(Outcome::can_resume) || health.damaged_lines > 0,
                Unflown::Unfinished,
            ),
            (found.taken_over_s.is_some(), Unflown::TakenOver),
            (found.was_redrawn, Unflown::Redrawn),
            (found.modes.contains(&Mode::Manual) || found.modes == [Mode::Auto], Unflown::Unasked),
            (
                mission.route_km() / mission.aircraft.step_km() > LONGEST_ROUTE_STEPS,
                Unflown::TooLong,
            ),
        ];
        if let Some((_, why)) = hindrances.into_iter().find(|it| it.0) {
            return Err(why);
        }
        let cue = |(at_s, action)| Cue { when: Trigger::TimeS(at_s), action };
        let cues = found.injected.into_iter().chain(modes).map(cue);
        let mission =
            mission.edited(|draft| draft.script.extend(cues)).map_err(|_| Unflown::Unflyable)?;
        Ok(Self {
            log: log.into(),
            mission: mission.into(),
            automation,
            end: End::of(flight, offers),
        })
    }
}
