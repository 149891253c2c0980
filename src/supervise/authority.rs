//! Who may turn the aircraft, and when: what silence means, what asks, and which commands are obeyed.

use std::sync::Arc;

use super::alerts::Concern;
use super::event::{AircraftCommand, AircraftEvent};
use super::flying::{Authority, Turning};
use super::proposal::{Answer, AnswerKind, Proposal, Unasked};
use super::refusal::Refusal;
use super::supervision::Supervision;
use super::{Given, Order, ProposalId};
use crate::mission::{Mission, Mode};
use crate::pilot::{Blocked, Decision};
use crate::world::{Turn, rounded};

/// An agreed path is stored to less than full precision.
const ROUNDING: Turn = Turn::from_degrees(0.01);

impl Supervision {
    /// What will be flown at the next turn point if the operator does nothing more.
    pub fn next_turning(&self) -> Turning {
        if self.is_watched() {
            return Turning::WATCHED;
        }
        let Some(proposal) = &self.proposal else {
            return self.ledger.ordered.unwrap_or(self.held_turning());
        };
        let advice = self
            .authority_for_advice()
            .map(|authority| Turning { turn: proposal.turn(), authority });
        // What was accepted before the link was lost has reached the aircraft.
        let stands = |advice: &Turning| {
            let procedure = proposal.procedure.map(|it| it.authority);
            advice.authority == Authority::Accepted
                || procedure.is_none_or(|it| it == Authority::Continue)
        };
        let guard =
            proposal.guard.as_ref().map(|&(turn, _)| Turning { turn, authority: Authority::Guard });
        let order = self.ledger.ordered.or(advice.filter(stands)).or(self.procedure()).or(guard);
        order.unwrap_or_else(|| self.held_turning())
    }

    /// The lost-link procedure's order. It does not fly advice that was refused in time.
    fn procedure(&self) -> Option<Turning> {
        let is_refused = self.answer.is_some_and(|answer| !answer.flown && !answer.link_lost);
        self.proposal.as_ref()?.procedure.filter(|it| !(is_refused && it.authority.is_advice()))
    }

    /// The turn toward the heading that is held.
    pub fn held_turning(&self) -> Turning {
        self.held_turning_at(self.turn_point_s)
    }

    pub(crate) fn held_turning_at(&self, time_s: f64) -> Turning {
        let turn = self.held_heading() - self.progress.pose_at(time_s).heading;
        let authority = if self.typed.is_some() { Authority::Typed } else { Authority::Hold };
        Turning { turn: turn.limited(self.progress.aircraft.max_turn), authority }
    }

    /// Whether the guard will turn away from a zone, should the heading be held.
    pub fn is_kept_out_of(&self, zone: &str) -> bool {
        let is_cornered =
            |it: &Arc<Proposal>| matches!(it.decision.blocked, Some(Blocked::Cornered(_)));
        let is_excused = self.typed.is_some() && self.excused.as_deref() == Some(zone);
        self.progress.restrictions.guard
            && !is_excused
            && !self.is_watched()
            && self.proposal.as_ref().is_some_and(|it| !is_cornered(it))
    }

    /// Whether the guard has taken the aircraft, and nobody has decided since.
    pub fn is_guarded(&self) -> bool {
        let is_decided = self.typed.is_some()
            || self.orbiting
            || self.agreed_path().is_some_and(|it| it.1 == Authority::Ordered);
        self.progress.authority() == Some(Authority::Guard) && !is_decided
    }

    fn authority_for_advice(&self) -> Option<Authority> {
        let proposal = self.proposal.as_ref()?;
        match (self.answer, self.acting_mode()) {
            (Some(Answer { flown: false, .. }), _) => None,
            (Some(Answer { link_lost: true, .. }), Mode::Consent) => None,
            (Some(Answer { kind: AnswerKind::Accepted, .. }), _) => Some(Authority::Accepted),
            (Some(_), _) => Some(Authority::Unvetoed),
            (None, mode) if self.typed.is_some() || self.orbiting || mode == Mode::Manual => None,
            (None, Mode::Auto) => Some(Authority::Auto),
            (None, _) if !proposal.prompt => match proposal.unasked {
                Unasked::Moot => None,
                _ => Some(self.agreed_path().map_or(Authority::Correction, |it| it.1)),
            },
            (None, mode) => (mode == Mode::Exception).then_some(Authority::Unvetoed),
        }
    }

    /// Whether the automation flies its advice without ever asking.
    pub fn is_unattended(&self) -> bool {
        self.acting_mode() == Mode::Auto && self.typed.is_none() && !self.orbiting
    }

    /// Whether advice for a turn point leaves what was agreed, in a mode where that matters.
    pub(crate) fn departs(&self, decision: &Decision, at_s: f64, tolerance: Turn) -> bool {
        let (aircraft, heading) = (self.progress.aircraft, decision.forecast.start.heading);
        let flown = self.progress.legs_at(at_s);
        let departure = match self.typed {
            _ if self.mode == Mode::Manual || self.is_unattended() || self.orbiting => {
                return false;
            }
            _ if self.is_watched() => return false,
            Some(typed) => decision.turn - (typed - heading).limited(aircraft.max_turn),
            None if self.is_guarded() || self.agreed.is_another_way(decision, flown) => {
                return true;
            }
            None => heading + decision.turn - self.agreed.heading_at(flown + 1.0),
        };
        departure.abs() > tolerance + ROUNDING
    }

    /// The events that a command leads to, or why it is not obeyed.
    pub(crate) fn obey(
        &self,
        command: AircraftCommand,
        mission: &Mission,
        is_frozen: bool,
    ) -> Result<Vec<AircraftEvent>, Refusal> {
        use AircraftCommand as Command;
        use AircraftEvent::{
            Cleared, Compared, Comparing, Drafted, Excused, ModeSet, Offered, Ordered, Raised,
            Steered,
        };
        if command.flies() && (is_frozen || self.link_lost) {
            return Err(if is_frozen { Refusal::Frozen } else { Refusal::LinkLost });
        }
        if command.flies() && !matches!(command, Command::Order(..)) {
            self.check_charge()?;
        }
        if self.is_watched() && (command.is_answer() || command.is_at_once()) {
            return Err(Refusal::Watching);
        }
        if command.is_at_once() && self.is_grounded() {
            return Err(Refusal::Grounded);
        }
        let overriding = |event| -> Vec<_> {
            self.closing(AnswerKind::Overridden).into_iter().chain([event]).collect()
        };
        let only_if = |is_news: bool, event| Vec::from_iter(is_news.then_some(event));
        Ok(match command {
            Command::Accept(id) => vec![self.accepting(id)?],
            Command::Reject(id) => {
                self.unanswered(id)?;
                let rejected = self.closing(AnswerKind::Rejected).ok_or(Refusal::NotAsked)?;
                [rejected]
                    .into_iter()
                    .chain(self.next_offer().map(|passes| Offered((passes, None))))
                    .collect()
            }
            Command::TakeMilp(id) => {
                self.current(id)?;
                let shown = self.fresh_comparison().filter(|_| self.comparing);
                let turn = shown.and_then(|comparison| comparison.turn()).ok_or(Refusal::NoPlan)?;
                overriding(Ordered(Turning { turn, authority: Authority::Milp }))
            }
            Command::Draft(heading) => only_if(heading != self.draft, Drafted(heading)),
            Command::Steer(heading) => overriding(Steered(heading)),
            Command::Cross(heading, zone) => {
                [overriding(Steered(heading)), vec![Excused(zone)]].concat()
            }
            Command::Order(order, path) => {
                self.check_order(&order)?;
                let is_routine = self.proposal.as_ref().is_some_and(|it| it.manoeuvre.is_routine);
                let closing = match order {
                    Order::AgreeRoute(on) => {
                        self.closing(AnswerKind::Accepted).filter(|_| on && is_routine)
                    }
                    Order::HandOver => None,
                    _ => self.closing(AnswerKind::Overridden),
                };
                let place = if let Order::Direct(place) | Order::Skip(place) = order {
                    place
                } else {
                    usize::MAX
                };
                let waypoint =
                    self.progress.route.get(place).map(|it| it.name.clone()).unwrap_or_default();
                let path = path.filter(|_| order.agrees_to_path());
                let given = Given { order, waypoint, path, merit: None };
                closing.into_iter().chain([AircraftEvent::Given(given.into())]).collect()
            }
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
                || timed_out && self.next_turning().authority.is_advice(),
            link_lost: timed_out && self.link_lost,
        }))
    }

    fn accepting(&self, id: ProposalId) -> Result<AircraftEvent, Refusal> {
        let turn = self.unanswered(id)?;
        if self.mode == Mode::Manual {
            return Err(Refusal::Manual);
        }
        // Advice that agrees with an own heading does not ask, but accepting it hands back.
        let order = Turning { turn, authority: Authority::Accepted };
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

    /// Whether it begins a new leg there and then.
    pub fn is_at_once(&self) -> bool {
        matches!(self, Self::Steer(_) | Self::Cross(..))
    }

    /// Whether it must reach the aircraft.
    pub fn flies(&self) -> bool {
        self.is_answer() || matches!(self, Self::Mode(_) | Self::Order(..)) || self.is_at_once()
    }
}
