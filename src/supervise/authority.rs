//! Who may turn the aircraft, and when: what silence means, what asks, and which commands are obeyed.

use std::sync::Arc;

use super::ProposalId;
use super::alerts::Concern;
use super::event::{AircraftCommand, AircraftEvent};
use super::flying::{Authority, Order};
use super::proposal::{Answer, AnswerKind};
use super::refusal::Refusal;
use super::supervision::Supervision;
use crate::mission::{Mission, Mode};
use crate::world::{Heading, Turn, rounded};

impl Supervision {
    /// What will be flown at the next turn point if the operator does nothing more.
    pub fn next_order(&self) -> Order {
        let advice = self.proposal.as_ref().zip(self.authority_for_advice());
        let advice = advice.map(|(proposal, authority)| Order { turn: proposal.turn(), authority });
        self.ledger.ordered.or(advice).unwrap_or_else(|| {
            let turn = self.held_heading() - self.progress.pose_at(self.turn_point_s).heading;
            let authority = if self.typed.is_some() { Authority::Typed } else { Authority::Hold };
            Order { turn: turn.limited(self.progress.aircraft.max_turn), authority }
        })
    }

    fn authority_for_advice(&self) -> Option<Authority> {
        match (self.answer, self.mode) {
            (Some(Answer { flown: false, .. }), _) => None,
            (Some(Answer { kind: AnswerKind::Accepted, .. }), _) => Some(Authority::Accepted),
            (Some(_), _) => Some(Authority::Unvetoed),
            (None, mode) if self.typed.is_some() || mode == Mode::Manual => None,
            (None, Mode::Auto) => Some(Authority::Auto),
            (None, _) if !self.proposal.as_ref()?.prompt => Some(Authority::Correction),
            (None, mode) => (mode == Mode::Exception).then_some(Authority::Unvetoed),
        }
    }

    /// Whether the automation flies its advice without ever asking.
    pub fn is_unattended(&self) -> bool {
        self.mode == Mode::Auto && self.typed.is_none()
    }

    /// Whether a turn from a heading leaves what was agreed, and so must ask.
    pub(crate) fn must_ask(&self, heading: Heading, turn: Turn, tolerance: Turn) -> bool {
        let departure = match self.typed {
            _ if self.mode == Mode::Manual || self.is_unattended() => return false,
            Some(typed) => turn - (typed - heading).limited(self.progress.aircraft.max_turn),
            None => heading + turn - self.agreed,
        };
        departure.abs() > tolerance
    }

    /// The events that a command leads to, or why it is not obeyed.
    pub(crate) fn obey(
        &self,
        command: AircraftCommand,
        mission: &Mission,
        is_frozen: bool,
    ) -> Result<Vec<AircraftEvent>, Refusal> {
        use AircraftCommand as Command;
        use AircraftEvent::*;
        if command.flies() && (is_frozen || self.link_lost) {
            return Err(if is_frozen { Refusal::Frozen } else { Refusal::LinkLost });
        }
        let overriding =
            |event| self.closing(AnswerKind::Overridden).into_iter().chain([event]).collect();
        let only_if = |is_news: bool, event| Vec::from_iter(is_news.then_some(event));
        Ok(match command {
            Command::Accept(id) => vec![self.accepting(id)?],
            Command::Reject(id) => {
                self.unanswered(id)?;
                vec![self.closing(AnswerKind::Rejected).ok_or(Refusal::NotAsked)?]
            }
            Command::TakeMilp(id) => {
                self.current(id)?;
                let shown = self.fresh_comparison().filter(|_| self.comparing);
                let turn = shown.and_then(|comparison| comparison.turn()).ok_or(Refusal::NoPlan)?;
                overriding(Ordered(Order { turn, authority: Authority::Milp }))
            }
            Command::Draft(heading) => only_if(heading != self.draft, Drafted(heading)),
            Command::Steer(heading) => overriding(Steered(heading)),
            Command::Mode(mode) => only_if(mode != self.mode, ModeSet { mode }),
            Command::Compare(true) if mission.milp_locked => return Err(Refusal::MilpLocked),
            Command::Compare(on) => only_if(on != self.comparing, Comparing { on }),
            Command::Compared(comparison) => {
                let is_newest = self.comparison.iter().all(|old| old.state <= comparison.state);
                only_if(is_newest && !mission.milp_locked, Compared(Arc::new(comparison)))
            }
            Command::Announce(news) => vec![Raised(news.into())],
            Command::Retract(news) => {
                let concern = Concern::News(news);
                only_if(self.alerts.iter().any(|alert| alert.concern == concern), Cleared(concern))
            }
        })
    }

    /// The event that closes the open prompt, if there is one.
    pub(crate) fn closing(&self, kind: AnswerKind) -> Option<AircraftEvent> {
        let timed_out = kind == AnswerKind::TimedOut;
        Some(AircraftEvent::Answered(Answer {
            proposal: self.proposal.as_ref()?.id,
            kind,
            response_s: rounded(self.window?.shown_s, 3),
            flown: kind == AnswerKind::Accepted
                || timed_out && self.next_order().authority.is_advice(),
            link_lost: timed_out && self.link_lost,
        }))
    }

    fn accepting(&self, id: ProposalId) -> Result<AircraftEvent, Refusal> {
        let turn = self.unanswered(id)?;
        if self.mode == Mode::Manual {
            return Err(Refusal::Manual);
        }
        // Advice that agrees with an own heading does not ask, but accepting it hands back.
        let order = Order { turn, authority: Authority::Accepted };
        let handing_back = self.typed.map(|_| AircraftEvent::Ordered(order));
        self.closing(AnswerKind::Accepted).or(handing_back).ok_or(Refusal::NotAsked)
    }

    /// The proposed turn, if this is still the proposal for the next turn point.
    fn current(&self, id: ProposalId) -> Result<Turn, Refusal> {
        Ok(self.proposal.as_ref().filter(|proposal| proposal.id == id).ok_or(Refusal::Late)?.turn())
    }

    /// The same, if it has had no answer either.
    fn unanswered(&self, id: ProposalId) -> Result<Turn, Refusal> {
        let turn = self.current(id)?;
        match (self.answer.map(|answer| answer.kind), self.ledger.ordered) {
            (None, None) => Ok(turn),
            (Some(AnswerKind::TimedOut), None) => Err(Refusal::Late),
            _ => Err(Refusal::Answered),
        }
    }
}

impl AircraftCommand {
    /// Whether it answers a proposal.
    pub fn is_answer(&self) -> bool {
        matches!(self, Self::Accept(_) | Self::Reject(_) | Self::TakeMilp(_))
    }

    /// Whether it must reach the aircraft.
    pub fn flies(&self) -> bool {
        self.is_answer() || matches!(self, Self::Steer(_) | Self::Mode(_))
    }
}
