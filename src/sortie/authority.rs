//! Obeying commands, or saying why not: who may turn the aircraft, and when.

use std::sync::Arc;

use super::airframe::F16;
use super::{
    ACCELERATIONS, Answer, Authority, Command, Concern, Event, Level, Order, Outcome, ProposalId,
    Refusal, Sortie,
};
use crate::input::plain;
use crate::mission::Mode;
use crate::world::{Turn, rounded};

/// For this long after a prompt closes, in wall-clock seconds, an answer is taken to have been
/// meant for it. That outlasts a keyboard's delay before it repeats, and a person's reaction.
const LATE_KEY_S: f64 = 0.75;
/// Answers closer together than this come from a held key or a paste.
const REPEATED_KEY_S: f64 = 0.12;

impl Sortie {
    /// Takes a command, at the wall-clock time of the last [`Self::advance`].
    pub fn command(&mut self, command: Command) {
        let is_answer =
            matches!(command, Command::Accept(_) | Command::Reject(_) | Command::TakeMilp(_));
        if is_answer && self.is_airborne() {
            let picture = &self.picture;
            let within = |then: Option<f64>, s: f64| then.is_some_and(|at| picture.wall_s - at < s);
            if within(self.last_key_wall_s.replace(picture.wall_s), REPEATED_KEY_S) {
                return;
            }
            let late_s = LATE_KEY_S.min(picture.window_s / 3.0);
            let could_act =
                picture.window.is_some() || picture.typed.is_some() && picture.response.is_none();
            if could_act && within(picture.ledger.closed_wall_s, late_s) {
                return self.emit(Event::Ignored { why: Refusal::TooSoon });
            }
        }
        self.obey(command);
    }

    /// Takes a command from a source that has no stray keys.
    pub(super) fn obey(&mut self, command: Command) {
        if let Err(why) = self.try_obey(command) {
            self.emit(Event::Ignored { why });
        }
        self.reconcile();
    }

    fn try_obey(&mut self, command: Command) -> Result<(), Refusal> {
        let picture = &self.picture;
        match command {
            Command::Reply(reply) => self.emit(Event::Replied(reply)),
            Command::Note { author, text } => {
                self.emit(Event::Noted { author: plain(&author), text: plain(&text) });
            }
            Command::Judge { passed, reason } => self.emit(Event::Judged { passed, reason }),
            _ if picture.outcome.is_some() => {}

            Command::Run => self.set_running(true),
            Command::Pause => self.set_running(false),
            Command::Step if picture.is_frozen() => return Err(Refusal::Frozen),
            Command::Step => {
                self.set_running(false);
                self.step();
            }
            Command::Faster => {
                self.set_pace(ACCELERATIONS.into_iter().find(|&pace| pace > picture.acceleration));
            }
            Command::Slower => {
                self.set_pace(ACCELERATIONS.into_iter().rfind(|&pace| pace < picture.acceleration));
            }

            Command::Accept(id) => self.accept(id)?,
            Command::Reject(id) => {
                self.check_unanswered(id)?;
                self.close_prompt(Answer::Rejected).then_some(()).ok_or(Refusal::NotAsked)?;
            }
            Command::TakeMilp(id) => self.take_milp(id)?,
            Command::Draft(heading) if heading == picture.draft => {}
            Command::Draft(heading_deg) => self.emit(Event::Drafted { heading_deg }),
            Command::Steer(heading_deg) => {
                self.check_reachable()?;
                self.close_prompt(Answer::Overridden);
                self.emit(Event::Steered { heading_deg });
                self.turn();
            }
            Command::Mode(mode) if mode == picture.mode => {}
            Command::Mode(mode) => {
                self.check_reachable()?;
                self.emit(Event::ModeSet { mode });
            }

            Command::Compare(true) if picture.mission.milp_locked => {
                return Err(Refusal::MilpLocked);
            }
            Command::Compare(on) if on == picture.comparing => {}
            Command::Compare(on) => self.emit(Event::Comparing { on }),
            Command::Compared(comparison) => {
                let is_newest = picture.comparison.iter().all(|old| old.state <= comparison.state);
                if is_newest && !picture.mission.milp_locked {
                    self.emit(Event::Compared(Arc::new(comparison)));
                }
            }

            Command::Acknowledge => {
                let message = picture.messages.first().ok_or(Refusal::NotAsked)?;
                let response_s = rounded(picture.wall_s - message.wall_s, 3);
                self.emit(Event::Acknowledged { response_s });
            }
            Command::QuestionsDone if picture.questions.is_empty() => {}
            Command::QuestionsDone => self.emit(Event::QuestionsDone {}),
            Command::Inject(action) => self.emit_with_news(Event::Injected(action)),
            Command::Freeze(on) if on == picture.frozen => {}
            Command::Freeze(on) => self.emit(Event::Frozen { on }),
            Command::Notice(level, text) => self.announce(level, plain(&text)),
            Command::Retract(text) => {
                let (concern, subject) = (Concern::News, plain(&text));
                if picture.alerts.iter().any(|alert| alert.is(concern, &subject)) {
                    self.emit(Event::Cleared { concern, subject });
                }
            }
            Command::Replace(mission) if mission == picture.mission => {}
            Command::Replace(mission) => match F16::of(&mission, &self.setup) {
                Ok(f16) => {
                    self.f16 = f16;
                    self.emit_with_news(Event::MissionReplaced { mission });
                }
                Err(problem) => {
                    self.announce(Level::Caution, format!("not reloaded: {}", problem.cause))
                }
            },
            Command::Quit => self.end(Outcome::Quit),
            Command::Interrupt => self.end(Outcome::Interrupted),
        }
        Ok(())
    }

    fn set_running(&mut self, on: bool) {
        if on != self.picture.running {
            self.emit(Event::Running { on });
        }
    }

    fn set_pace(&mut self, acceleration: Option<f64>) {
        if let Some(acceleration) = acceleration {
            self.emit(Event::Paced { acceleration });
        }
    }

    fn accept(&mut self, id: ProposalId) -> Result<(), Refusal> {
        let turn = self.check_unanswered(id)?;
        if self.picture.mode == Mode::Manual {
            return Err(Refusal::Manual);
        }
        if !self.close_prompt(Answer::Accepted) {
            // Advice that agrees with a typed heading does not ask, but accepting it hands back.
            self.picture.typed.ok_or(Refusal::NotAsked)?;
            self.emit(Event::Ordered(Order { turn, authority: Authority::Accepted }));
        }
        Ok(())
    }

    fn take_milp(&mut self, id: ProposalId) -> Result<(), Refusal> {
        self.check_current(id)?;
        let shown = self.picture.fresh_comparison().filter(|_| self.picture.comparing);
        let turn = shown.and_then(|comparison| comparison.turn()).ok_or(Refusal::NoPlan)?;
        self.close_prompt(Answer::Overridden);
        self.emit(Event::Ordered(Order { turn, authority: Authority::Milp }));
        Ok(())
    }

    /// Whether the operator's keys reach the aircraft.
    fn check_reachable(&self) -> Result<(), Refusal> {
        if self.picture.is_frozen() {
            return Err(Refusal::Frozen);
        }
        if self.picture.link_lost { Err(Refusal::LinkLost) } else { Ok(()) }
    }

    /// The proposed turn, if this is still the proposal for the next turn point.
    fn check_current(&self, id: ProposalId) -> Result<Turn, Refusal> {
        self.check_reachable()?;
        let current = self.picture.proposal.as_ref().filter(|proposal| proposal.id == id);
        Ok(current.ok_or(Refusal::Late)?.turn())
    }

    /// The same, if it has had no answer either.
    fn check_unanswered(&self, id: ProposalId) -> Result<Turn, Refusal> {
        let turn = self.check_current(id)?;
        match (self.picture.response.map(|response| response.answer), self.picture.ledger.ordered) {
            (None, None) => Ok(turn),
            (Some(Answer::TimedOut), None) => Err(Refusal::Late),
            _ => Err(Refusal::Answered),
        }
    }
}
