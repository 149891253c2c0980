//! From keys to commands.

use std::mem;

use super::helm::Helm;
use super::keys::{self, Action, FLEET, FLIGHT, FleetAction, Kind, MODES, ORDERS};
use super::orders::{Draft, menu_rows};
use super::{Focus, Live};
use crate::mission::Transparency;
use crate::session::{ClockCommand, Command, QuizCommand};
use crate::supervise::{AircraftCommand, Level, Need, ProposalId, Refusal};
use crate::ui::widgets::{Cursor, Pager};
use crate::ui::{Input, Key, map, panels};

impl Live {
    pub(super) fn press(&mut self, key: Key) {
        self.remark = None;
        match mem::replace(&mut self.focus, Focus::Flight) {
            Focus::Flight if !self.flight().clock.started && self.briefing.key(key) => {}
            Focus::Briefing if self.briefing.key(key) => self.focus = Focus::Briefing,
            Focus::Flight | Focus::Briefing => self.act_on(key),
            Focus::Control(on) => self.answer_about_control(on, key),
            Focus::Helm(helm) => self.steer(helm, key),
            Focus::Menu(mut cursor) => match ORDERS
                .action(key)
                .or(ORDERS.actions().nth(cursor.0).filter(|_| key == Key::Enter))
            {
                Some(kind) => self.begin_order(kind),
                None if cursor.key(key, menu_rows(self.flight())) => {
                    self.focus = Focus::Menu(cursor)
                }
                None => {}
            },
            Focus::Order(_) if key == Key::Esc => {}
            Focus::Order(draft) if key == Key::Enter => match draft.ready() {
                Some((order, preview)) => {
                    self.ask(AircraftCommand::Order(order.clone(), preview.path.clone()))
                }
                None => self.focus = Focus::Order(draft),
            },
            Focus::Order(draft)
                if FLEET.action(key) == Some(FleetAction::All)
                    && let Some(order) = draft.for_all(self.flight()) =>
            {
                self.focus = Focus::All(order)
            }
            Focus::All(order) if FLIGHT.action(key) == Some(Action::Accept) => {
                self.send(Command::All(order))
            }
            Focus::All(_) => {}
            focus @ Focus::Order(_) => {
                self.focus = focus;
                self.pass_to_order(&Input::Key(key));
            }
            Focus::Mode => {
                MODES.action(key).into_iter().for_each(|m| self.ask(AircraftCommand::Mode(m)))
            }
            Focus::Quit if FLIGHT.action(key) == Some(Action::Accept) => self.send(Command::Quit),
            Focus::Quit if FLIGHT.action(key) == Some(Action::Quit) => self.focus = Focus::Quit,
            Focus::Quit => {}
            Focus::Help(help) => self.focus = help.after(key).map_or(Focus::Flight, Focus::Help),
            Focus::Rules(pager) => {
                self.focus = pager.after(key).map_or(Focus::Flight, Focus::Rules)
            }
            Focus::Alerts(pager) => {
                self.focus = pager.after(key).map_or(Focus::Flight, Focus::Alerts);
            }
        }
        if matches!(self.focus, Focus::Flight) && mem::take(&mut self.held) {
            self.send(Command::Clock(ClockCommand::Run));
        }
    }

    fn send(&mut self, command: Command) {
        self.recording.command(command);
    }

    fn ask(&mut self, command: AircraftCommand) {
        self.send(Command::Aircraft(command));
    }

    pub(super) fn say(&mut self, words: impl ToString) {
        self.remark = Some((Level::Advisory, words.to_string()));
    }

    /// Turns to something that hides the flight or asks for thought, with time stopped meanwhile if it may be.
    fn hold_for(&mut self, focus: Focus) {
        if !self.recording.setup().locks.pause && self.link().is_none() {
            self.held |= self.flight().clock.running;
            self.send(Command::Clock(ClockCommand::Pause));
        }
        self.focus = focus;
    }

    pub(super) fn is_locked(&self, action: Action) -> bool {
        let locks = self.recording.setup().locks;
        match action {
            Action::Run => locks.pause && self.flight().clock.running,
            Action::Step => locks.pause,
            Action::Mode => locks.mode,
            Action::Faster | Action::Slower => locks.pace,
            _ => false,
        }
    }

    fn act_on(&mut self, key: Key) {
        if let Some(action) = map::KEYS.action(key) {
            self.view.apply(action);
        }
        if let Some(kind) = ORDERS.action(key) {
            return self.begin_order(kind);
        }
        if let Some(action) = FLEET.action(key).filter(|_| self.flight().is_fleet()) {
            return self.select(action);
        }
        let Some(action) = FLIGHT.action(key) else { return };
        let flight = self.recording.flight();
        match action {
            _ if self.is_locked(action) => self.say("the course has locked that for this flight"),
            Action::Run if self.link().is_some() => self.ask_about_control(),
            Action::Run if flight.clock.running => self.send(Command::Clock(ClockCommand::Pause)),
            Action::Run => self.send(Command::Clock(ClockCommand::Run)),
            Action::Confirm if !flight.clock.started => {
                self.send(Command::Clock(ClockCommand::Run))
            }
            Action::Faster => self.send(Command::Clock(ClockCommand::Faster)),
            Action::Slower => self.send(Command::Clock(ClockCommand::Slower)),
            Action::Compare => self.ask(AircraftCommand::Compare(!flight.selected().comparing)),
            Action::Mode => self.focus = Focus::Mode,
            Action::AllMap => self.is_all_map ^= true,
            Action::Reload => match self.reloader.reload() {
                true => self.say("reading the files again"),
                false => self.say("this flight has no files to reload"),
            },
            Action::Alerts => self.hold_for(Focus::Alerts(Pager::default())),
            Action::Help => self.hold_for(Focus::Help(keys::help(flight))),
            Action::Quit => self.hold_for(Focus::Quit),
            _ if !flight.clock.started => self.say("space starts the flight"),

            Action::Orders => self.hold_for(Focus::Menu(Cursor::default())),
            Action::Accept => self.answer(AircraftCommand::Accept),
            Action::Reject => self.answer(AircraftCommand::Reject),
            Action::TakeMilp if !flight.selected().comparing && !flight.mission.milp_locked => {
                self.say("m shows the MILP's turn first");
            }
            Action::TakeMilp => self.answer(AircraftCommand::TakeMilp),
            Action::Confirm if flight.quiz.messages.is_empty() => {}
            Action::Confirm => self.send(Command::Quiz(QuizCommand::Acknowledge)),
            Action::Step => self.send(Command::Clock(ClockCommand::Step)),
            Action::Nudge(_) | Action::Digit(_) => {
                self.steer(Helm::new(flight.selected().progress.pose().heading), key)
            }
            Action::Rules if flight.mission.transparency < Transparency::Rules => {
                self.say("this mission does not show its rules");
            }
            Action::Rules if flight.selected().proposal.is_none() => {
                self.say("no turn is left to explain")
            }
            Action::Rules => self.hold_for(Focus::Rules(Pager::default())),
        }
    }

    /// Nothing of the next aircraft can be answered until it has been drawn.
    fn select(&mut self, action: FleetAction) {
        let flight = self.flight();
        let place = match action {
            FleetAction::Next(by) => flight.place_after(by),
            FleetAction::All => return self.say("begin the order first: u, g, H or v"),
            FleetAction::Urgent => {
                let mut wanting =
                    flight.queue().into_iter().filter(|&it| flight.fleet[it].need() != Need::None);
                // An alert can outlast the operator's look at it, so the key goes on to the next.
                let is_seen =
                    |&it: &usize| it == flight.place() && flight.selected().window.is_none();
                match wanting.find(|it| !is_seen(it)) {
                    Some(place) => place,
                    None => return self.say("no other aircraft needs you"),
                }
            }
        };
        if place != flight.place() {
            self.seen = None;
            self.send(Command::Select(place));
        }
    }

    fn begin_order(&mut self, kind: Kind) {
        match Draft::begin(kind, self.flight()) {
            _ if !self.flight().clock.started => self.say("space starts the flight"),
            Ok(draft) => self.hold_for(Focus::Order(draft.into())),
            Err(why) => self.say(why),
        }
    }

    /// The map has whatever keys the order has no use for.
    pub(super) fn pass_to_order(&mut self, input: &Input) {
        /// The cursor crosses the map in about so many steps.
        const STEPS: f64 = 36.0;
        let (flight, Focus::Order(draft)) = (self.recording.flight(), &mut self.focus) else {
            return;
        };
        let step_km = self.view.span_km(panels::bounds_of(flight)) / STEPS;
        if let (false, Input::Key(key)) = (draft.take(input, step_km, flight), input) {
            map::KEYS.action(*key).into_iter().for_each(|action| self.view.apply(action));
        }
    }

    /// Answers the proposal that the operator was looking at, whichever is current by now.
    fn answer(&mut self, command: fn(ProposalId) -> AircraftCommand) {
        match self.seen {
            Some(id) => self.ask(command(id)),
            None => self.say(Refusal::NotAsked),
        }
    }

    fn steer(&mut self, mut helm: Helm, key: Key) {
        if self.flight().selected().is_watched() {
            self.ask(AircraftCommand::Draft(None));
            return self.say(Refusal::Watching);
        }
        match (key, FLIGHT.action(key)) {
            (Key::Esc, _) => return self.ask(AircraftCommand::Draft(None)),
            (Key::Backspace, _) => helm.rub_out(),
            (_, Some(Action::Nudge(degrees))) => helm.nudge(degrees),
            (_, Some(Action::Digit(digit))) => helm.type_digit(digit),
            (_, Some(Action::Confirm)) => {
                let breach = self.flight().shown().preview.and_then(|forecast| forecast.breach);
                let breach = breach.filter(|zone| zone.in_s > 0.0);
                let crossed = breach.as_ref().map(|zone| zone.name.clone());
                match (helm.heading(), breach.filter(|_| !helm.warned)) {
                    (None, _) => self.say("a heading is from 0 to 360"),
                    (Some(_), Some(zone)) => {
                        helm.warned = true;
                        let words = format!("that crosses {}: enter again flies it", zone.name);
                        self.remark = Some((Level::Warning, words));
                    }
                    (Some(heading), None) => {
                        self.ask(match crossed {
                            Some(zone) => AircraftCommand::Cross(heading, zone),
                            None => AircraftCommand::Steer(heading),
                        });
                        return self.ask(AircraftCommand::Draft(None));
                    }
                }
            }
            _ if FLEET.action(key).is_some() && self.flight().is_fleet() => {
                self.ask(AircraftCommand::Draft(None));
                return self.act_on(key);
            }
            // With two turns on the screen, a yes or a no could mean either.
            (_, Some(Action::Accept | Action::Reject | Action::TakeMilp)) => {
                self.say("enter flies your heading; esc puts it away");
            }
            _ => {
                self.act_on(key);
                if !matches!(self.focus, Focus::Flight) {
                    return self.ask(AircraftCommand::Draft(None));
                }
            }
        }
        self.ask(AircraftCommand::Draft(helm.heading()));
        self.focus = Focus::Helm(helm);
    }
}
