//! The state machine: commands and time in, events out.
//!
//! Only events change the [`Flight`]. After each command and each stretch of time, `reconcile` emits
//! whatever the state then calls for, so a flight can go on from a log cut between any two events.

use std::sync::Arc;
use std::time::Duration;

use super::adviser::advice_due_s;
use super::command::{ClockCommand, QuizCommand};
use super::crew::{Crew, simulator};
use super::desk::Desk;
use super::event::{ClockEvent, FlightEvent, QuizEvent, ScriptEvent};
use super::reload::reload;
use super::script::Cues;
use super::setup::Setup;
use super::sky::{Outlook, Sky};
use super::state::ACCELERATIONS;
use super::{Command, Detail, Event, Flight, Outcome, Picture, Stamped};
use crate::input::{Problem, plain};
use crate::mission::{Action, Mission};
use crate::pilot::Rulebook;
use crate::plan::{Encounter, Terrain};
use crate::supervise::{
    AircraftCommand, AircraftEvent, AnswerKind, Authority, Lookout, News, Order, Refusal,
    Supervision, revise_alerts,
};
use crate::vehicle::Vehicle;
use crate::world::{INSTANT_S, rounded};

/// The most legs begun, for each aircraft, by one call of [`Session::advance`].
const LEGS_A_FRAME: usize = 16;
/// For this long after a prompt closes, in wall-clock seconds, an answer is taken to have been
/// meant for it. That outlasts a keyboard's delay before it repeats, and a person's reaction.
const LATE_KEY_S: f64 = 0.75;
/// Answers closer together than this come from a held key or a paste.
const REPEATED_KEY_S: f64 = 0.12;

/// What runs one flight: its clock, its script and its fleet.
pub struct Session {
    pub(super) flight: Flight,
    pub(super) setup: Setup,
    /// One for each aircraft of the fleet.
    pub(super) crews: Vec<Crew>,
    pub(super) sky: Option<Sky>,
    /// Where a simulated operator has got to.
    pub(super) desk: Desk,
    /// Whether control of a remote vehicle is to be taken as soon as there is a clear way on.
    pub(super) wants_control: bool,
    cues: Cues,
    /// When the last answer key came, obeyed or not, on the wall clock.
    last_key_wall_s: Option<f64>,
    events: Vec<Stamped>,
}

impl Session {
    /// A flight paused at T+0, with its first proposal made.
    pub fn new(mission: Arc<Mission>, setup: Setup) -> Result<Self, Problem> {
        let setup = setup.completed(&mission)?;
        let automation = setup.automation();
        let mut session = Self::at(Flight::new(mission.clone(), automation.clone()), setup)?;
        session.emit(Event::Flight(FlightEvent::Began { mission, automation, hops: false }));
        session.reconcile();
        Ok(session)
    }

    /// A flight that goes on, paused, from any state of an earlier one, with the same pilot.
    /// One that is over for good stays so, and takes only replies, notes and a verdict.
    pub fn resume(
        flight: Flight,
        taken_over_by: Option<String>,
        setup: Setup,
    ) -> Result<Self, Problem> {
        let setup = Setup { pilot: flight.automation.pilot, ..setup.completed(&flight.mission)? };
        let mut session = Self::at(flight, setup)?;
        if session.flight.outcome.is_none_or(Outcome::can_resume) {
            for (place, crew) in session.crews.iter_mut().enumerate() {
                crew.adviser.recall(place, &session.flight);
            }
            let clone = session.setup.automation().clone;
            session.emit(Event::Flight(FlightEvent::Resumed { taken_over_by, clone, hops: false }));
        }
        session.replace_tree(session.setup.rulebook.clone());
        Ok(session)
    }

    pub(super) fn at(flight: Flight, setup: Setup) -> Result<Self, Problem> {
        let (crews, cues) = (crews(&flight.mission, &flight, &setup)?, Cues::pending(&flight));
        let (sky, desk) = (Sky::of(&flight), Desk::default());
        Ok(Self {
            flight,
            setup,
            crews,
            sky,
            desk,
            wants_control: false,
            cues,
            last_key_wall_s: None,
            events: Vec::new(),
        })
    }

    /// Has the selected aircraft's turns flown by this vehicle, in place of the mission's simulator.
    pub fn with_vehicle(mut self, vehicle: Box<dyn Vehicle>) -> Self {
        self.crews[self.flight.place()].vehicle = vehicle;
        self
    }

    pub fn flight(&self) -> &Flight {
        &self.flight
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The events since the last call, in order.
    pub fn take_events(&mut self) -> Vec<Stamped> {
        std::mem::take(&mut self.events)
    }

    /// Flies on with another tree. The same tree again changes nothing.
    pub fn replace_tree(&mut self, rulebook: Arc<Rulebook>) {
        let tree = rulebook.hash().to_string();
        if tree != self.flight.automation.tree && self.is_airborne() {
            self.crews.iter_mut().for_each(|crew| crew.adviser.replace_tree(rulebook.clone()));
            self.setup.rulebook = rulebook;
            self.emit(Event::Flight(FlightEvent::TreeReplaced { tree }));
            self.announce(News::TreeReloaded);
        }
        self.reconcile();
    }

    /// Takes a command, at the wall-clock time of the last [`Self::advance`].
    pub fn command(&mut self, command: Command) {
        if matches!(&command, Command::Aircraft(it) if it.is_answer()) && self.is_airborne() {
            let (own, wall_s) = (self.flight.selected(), self.flight.clock.wall_s);
            let within = |then: Option<f64>, s: f64| then.is_some_and(|at| wall_s - at < s);
            if within(self.last_key_wall_s.replace(wall_s), REPEATED_KEY_S) {
                return;
            }
            let could_act = own.window.is_some() || own.typed.is_some() && own.answer.is_none();
            if could_act && within(own.ledger.closed_wall_s, LATE_KEY_S.min(own.window_s / 3.0)) {
                return self.emit_for(
                    self.flight.place(),
                    AircraftEvent::Ignored { why: Refusal::TooSoon },
                );
            }
        }
        self.obey(command);
    }

    /// Takes a command from a source that has no stray keys.
    pub(crate) fn obey(&mut self, command: Command) {
        if let Err(why) = self.try_obey(command) {
            self.emit_for(self.flight.place(), AircraftEvent::Ignored { why });
        }
        self.reconcile();
    }

    fn try_obey(&mut self, command: Command) -> Result<(), Refusal> {
        let flight = &self.flight;
        match command {
            Command::Quiz(QuizCommand::Reply(reply)) => {
                self.emit(Event::Quiz(QuizEvent::Replied(reply)))
            }
            Command::Quiz(QuizCommand::Judge(verdict)) => {
                self.emit(Event::Quiz(QuizEvent::Judged(verdict)))
            }
            Command::Note { author, text } => {
                self.emit(Event::Flight(FlightEvent::Noted {
                    author: plain(&author),
                    text: plain(&text),
                }));
            }
            _ if flight.outcome.is_some() => {}
            Command::Quiz(QuizCommand::Acknowledge) => {
                let message = flight.quiz.messages.first().ok_or(Refusal::NotAsked)?;
                let response_s = rounded(flight.clock.wall_s - message.wall_s, 3);
                self.emit(Event::Quiz(QuizEvent::Acknowledged { response_s }));
            }
            Command::Quiz(QuizCommand::QuestionsDone) if flight.quiz.questions.is_empty() => {}
            Command::Quiz(QuizCommand::QuestionsDone) => {
                self.emit(Event::Quiz(QuizEvent::QuestionsDone))
            }
            Command::Clock(_) if flight.selected().link.is_some() => return Err(Refusal::OwnClock),
            Command::Control(true) => self.ask_for_control(),
            Command::Control(false) => self.give_control_back(),
            Command::Clock(ClockCommand::Step) if flight.is_frozen() => {
                return Err(Refusal::Frozen);
            }
            Command::Clock(command) => self.set_clock(command),
            Command::Aircraft(command) => self.obey_for(flight.place(), command)?,
            Command::Select(place) if place == flight.place() || place >= flight.fleet.len() => {}
            Command::Select(place) => self.emit_for(place, AircraftEvent::Selected),
            Command::All(order) => {
                let obeyed = (0..self.crews.len())
                    .map(|place| self.obey_for(place, AircraftCommand::Order(order.clone(), None)));
                obeyed.reduce(Result::or).unwrap_or(Ok(()))?
            }
            Command::Inject(action) => self.emit_script(0, ScriptEvent::Injected(action)),
            Command::Replace(mission) if mission == flight.mission => {}
            Command::Replace(mission) => {
                match (crews(&mission, flight, &self.setup), reload(flight, mission)) {
                    (Ok(mut crews), Ok((event, news))) => {
                        if self.remote().is_some() {
                            std::mem::swap(&mut crews[0].vehicle, &mut self.crews[0].vehicle);
                        }
                        self.crews = crews;
                        self.emit(event);
                        (self.cues, self.sky) =
                            (Cues::pending(&self.flight), Sky::of(&self.flight));
                        self.announce(news);
                    }
                    (Err(problem), _) => self.announce(News::NotReloaded(problem.cause)),
                    (_, Err(news)) => self.announce(news),
                }
            }
            Command::Quit => self.end(Outcome::Quit),
            Command::Interrupt => self.end(Outcome::Interrupted),
        }
        Ok(())
    }

    fn obey_for(&mut self, place: usize, command: AircraftCommand) -> Result<(), Refusal> {
        let (flight, is_at_once) = (&self.flight, command.is_at_once());
        let is_orbit = matches!(command, AircraftCommand::Order(Order::Orbit, _));
        let own = &flight.fleet[place];
        let events = own.obey(command, &flight.mission, flight.is_frozen())?;
        let has_room = (is_at_once || is_orbit)
            && self.crews[place].adviser.may_turn_at(own, flight.clock.time_s, flight.perceived());
        if is_at_once && !has_room {
            return Err(Refusal::NoRoom);
        }
        for event in events {
            self.appraised(place, event).into_iter().for_each(|event| self.emit_for(place, event));
        }
        // With no room to orbit just here, that begins at the turn point.
        if has_room {
            if is_orbit {
                self.propose(
                    place,
                    (self.flight.clock.time_s, self.flight.fleet[place].progress.reached),
                );
            }
            self.turn(place);
        }
        Ok(())
    }

    fn set_clock(&mut self, command: ClockCommand) {
        let (clock, mut paces) = (self.flight.clock, ACCELERATIONS.into_iter());
        let paced = |acceleration| ClockEvent::Paced { acceleration };
        let event = match command {
            ClockCommand::Run => (!clock.running).then_some(ClockEvent::Running { on: true }),
            ClockCommand::Pause | ClockCommand::Step => {
                clock.running.then_some(ClockEvent::Running { on: false })
            }
            ClockCommand::Faster => paces.find(|&pace| pace > clock.acceleration).map(paced),
            ClockCommand::Slower => paces.rfind(|&pace| pace < clock.acceleration).map(paced),
            ClockCommand::Pace(wanted) => {
                paces.find(|&pace| pace == wanted && pace != clock.acceleration).map(paced)
            }
            ClockCommand::Freeze(on) => (on != clock.frozen).then_some(ClockEvent::Frozen { on }),
        };
        event.into_iter().for_each(|event| self.emit(Event::Clock(event)));
        if matches!(command, ClockCommand::Step) {
            self.step();
        }
    }

    /// Lets wall-clock time pass. Call it before each command too, even when paused, so that
    /// response times are true.
    ///
    /// A call stops short at a new prompt, so the window begins when the prompt can first be seen,
    /// and after a few legs, so a machine that cannot keep the pace still reads its keys.
    pub fn advance(&mut self, wall: Duration) {
        if self.remote().is_some() {
            return self.follow(wall.as_secs_f64());
        }
        let (mut left_s, mut legs) = (wall.as_secs_f64(), 0);
        let known = self.flight.proposals();
        while left_s > 0.0 && self.flight.is_flowing() && legs < LEGS_A_FRAME * self.crews.len() {
            match self.flight.fleet.iter().position(Supervision::is_ready_to_turn) {
                Some(place) => {
                    self.turn(place);
                    legs += 1;
                }
                None => left_s -= self.fly_for(left_s),
            }
            if self
                .flight
                .fleet
                .iter()
                .any(|own| own.window.is_some() && own.ledger.proposals > known)
            {
                return;
            }
        }
        self.flight.tick(self.flight.clock.time_s, self.flight.clock.wall_s + left_s);
    }

    /// Flies to the next turn point of any aircraft, in no wall-clock time.
    fn step(&mut self) {
        for place in 0..self.crews.len() {
            if self.flight.fleet[place].is_at_turn_point() && self.is_airborne() {
                self.time_out(place);
                self.turn(place);
            }
        }
        while !self.flight.fleet.iter().any(Supervision::is_at_turn_point)
            && !self.flight.is_frozen()
            && self.is_airborne()
        {
            self.fly_to(self.next_stop_s(), 0.0);
        }
        if self.is_airborne() {
            self.emit(Event::Clock(ClockEvent::Stepped));
        }
    }

    /// Flies until the next thing happens or the wall-clock time is spent. Returns what it spent.
    pub(crate) fn fly_for(&mut self, wall_s: f64) -> f64 {
        let (now_s, rate, fleet) =
            (self.flight.clock.time_s, self.flight.rate(), &self.flight.fleet);
        let (stop_s, until_stop_s) = match self.next_stop_s() {
            _ if fleet.iter().any(Supervision::is_at_turn_point) => (now_s, f64::INFINITY),
            stop_s => (stop_s, (stop_s - now_s) / rate),
        };
        let windows_s = fleet.iter().filter_map(|own| Some(own.window?.left_s));
        let spent_s = windows_s.fold(wall_s.min(until_stop_s), f64::min);
        let time_s =
            if spent_s >= until_stop_s - INSTANT_S { stop_s } else { now_s + rate * spent_s };
        self.fly_to(time_s.min(stop_s), spent_s)
    }

    /// Moves the clocks on, unless what the vehicles are seen to fly stops them sooner. Returns the
    /// wall-clock time spent.
    pub(super) fn fly_to(&mut self, mut time_s: f64, mut spent_s: f64) -> f64 {
        let now_s = self.flight.clock.time_s;
        for place in 0..self.crews.len() {
            let own = &self.flight.fleet[place];
            if let Some(event) = own
                .outcome
                .is_none()
                .then(|| self.crews[place].observe(&own.progress, time_s))
                .flatten()
            {
                self.emit_for(place, event);
                self.reconcile();
                let stop_s =
                    if self.is_airborne() { self.next_stop_s().min(time_s) } else { now_s };
                (time_s, spent_s) =
                    (stop_s, spent_s * (stop_s - now_s) / (time_s - now_s).max(f64::MIN_POSITIVE));
            }
        }
        self.flight.tick(time_s, self.flight.clock.wall_s + spent_s);
        self.reconcile();
        spent_s
    }

    pub(super) fn next_stop_s(&self) -> f64 {
        let flying =
            self.crews.iter().zip(&self.flight.fleet).filter(|(_, own)| own.outcome.is_none());
        let crews = flying.clone().flat_map(|(crew, own)| {
            [
                crew.lookout.next_s(),
                Some(crew.alerts_due_s),
                own.is_grounded().then(|| advice_due_s(own)),
            ]
        });
        let ahead = crews.flatten().chain(self.cues.times_s(&self.flight));
        let turn_points = flying
            .map(|(_, own)| own.progress.endurance_s.unwrap_or(f64::MAX).min(own.turn_point_s));
        ahead
            .filter(|&time_s| time_s > self.flight.clock.time_s)
            .chain(turn_points)
            .fold(f64::MAX, f64::min)
    }

    pub(crate) fn is_airborne(&self) -> bool {
        self.flight.outcome.is_none()
    }

    /// Begins an aircraft's next leg.
    pub(crate) fn turn(&mut self, place: usize) {
        let (leg, other) =
            self.crews[place].turn(place, (&self.flight, self.sky.as_ref()), self.setup.detail);
        self.emit_for(place, leg);
        other.into_iter().for_each(|other| self.announce_to(place, News::TurnedFrom(other)));
        self.reconcile();
    }

    pub(super) fn emit(&mut self, event: Event) {
        self.record(0, event);
    }

    pub(super) fn emit_for(&mut self, place: usize, event: AircraftEvent) {
        self.record(place, Event::Aircraft(event));
    }

    fn record(&mut self, aircraft: usize, event: Event) {
        let (clock, stamp) = (self.flight.clock, self.flight.truth.stamp());
        let stamped = Stamped { time_s: clock.time_s, wall_s: clock.wall_s, aircraft, event };
        self.flight.apply(&stamped);
        let is_redrawn = stamp != self.flight.truth.stamp()
            || matches!(
                stamped.event,
                Event::Aircraft(
                    AircraftEvent::Leg(..) | AircraftEvent::Observed(_) | AircraftEvent::Given(_)
                ) | Event::Script(ScriptEvent::Scripted { .. } | ScriptEvent::Injected(_))
            );
        // What happens to one aircraft leaves the others as they were.
        let only = stamped.about().filter(|_| stamp == self.flight.truth.stamp());
        self.sky.iter_mut().for_each(|sky| sky.forget(only));
        let all = 0..self.crews.len();
        for crew in &mut self.crews[only.map_or(all, |place| place..place + 1)] {
            crew.alerts_due_s = clock.time_s;
            if is_redrawn {
                crew.lookout = Lookout::default();
            }
        }
        self.events.push(stamped);
    }

    /// Emits an event of the script, and tells the operator what the screen would show anyway.
    /// News follows the map rather than the perception: its absence would give a missed threat away.
    fn emit_script(&mut self, place: usize, event: ScriptEvent) {
        let about = match &event {
            ScriptEvent::Scripted { action, .. } | ScriptEvent::Injected(action) => {
                action.callsign().and_then(|it| self.flight.place_of(it))
            }
            _ => Some(place),
        };
        let news = match &event {
            ScriptEvent::Scripted { action, .. } | ScriptEvent::Injected(action) => {
                match action.bare() {
                    Action::Appear(threat) => Some(News::Appeared(threat.name.clone())),
                    Action::Vanish(name) => Some(News::Vanished(name.clone())),
                    Action::Move { threat, .. } => Some(News::Moving(threat.clone())),
                    Action::Resize { threat, .. } => Some(News::Resized(threat.clone())),
                    Action::Target(_) => Some(News::NewTarget),
                    Action::Wind(_) => Some(News::NewWind),
                    Action::Mode(mode) => Some(News::Mode(*mode)),
                    Action::WindowS(window_s) => Some(News::WindowS(*window_s)),
                    _ => None,
                }
            }
            ScriptEvent::LinkRestored => Some(News::LinkRestored),
            ScriptEvent::Moved(_) | ScriptEvent::Perceived(_) | ScriptEvent::Sensed(_) => None,
        };
        self.record(place, Event::Script(event));
        news.into_iter()
            .for_each(|news| self.announce_to(about.unwrap_or(self.flight.place()), news));
    }

    pub(super) fn announce(&mut self, news: News) {
        self.announce_to(self.flight.place(), news);
    }

    fn announce_to(&mut self, place: usize, news: News) {
        if self.setup.detail == Detail::Full {
            self.emit_for(place, AircraftEvent::Raised(news.into()));
        }
    }

    /// Emits all that is due at this moment.
    pub(super) fn reconcile(&mut self) {
        if !self.is_airborne() {
            return;
        }
        loop {
            let mut crews = self.crews.iter_mut().zip(&self.flight.fleet).enumerate();
            let met = crews.find_map(|(place, (crew, own))| {
                own.outcome.is_none().then_some(())?;
                Some((place, crew.lookout.due(&own.progress, &self.flight.truth)?))
            });
            if let Some((place, event)) = met {
                self.emit_for(place, event);
            } else if let Some((place, event)) = self.cues.due(&self.flight) {
                self.emit_script(place, event);
            } else if let Some((place, outcome)) = finished(&self.flight) {
                self.emit_for(place, AircraftEvent::Finished(outcome));
            } else {
                break;
            }
        }
        match outcome(&self.flight) {
            Some(outcome) => self.end(outcome),
            None => (0..self.crews.len()).for_each(|place| self.attend(place)),
        }
    }

    /// Brings one aircraft's advice, prompt and alerts up to date.
    fn attend(&mut self, place: usize) {
        if self.flight.fleet[place].outcome.is_some() {
            return;
        }
        if self.flight.fleet[place].ledger.outdated && self.flight.fleet[place].is_advised() {
            self.advise(place);
        }
        if self.flight.fleet[place].window.is_some_and(|window| window.left_s <= INSTANT_S) {
            self.time_out(place);
        }
        let (own, crew) = (&self.flight.fleet[place], &self.crews[place]);
        if self.setup.detail == Detail::Full && self.flight.clock.time_s >= crew.alerts_due_s {
            let sky = self
                .sky
                .as_ref()
                .map(|sky| (sky, sky.neighbours(&self.flight, place, Outlook::Expected)));
            let encounter = sky.as_ref().map(|(sky, neighbours)| {
                (
                    Encounter {
                        now: own.progress.situation(&self.flight.truth),
                        separation: sky.separation,
                        neighbours,
                    },
                    sky.trail(&self.flight, place, Outlook::Unanswered),
                )
            });
            let loss = encounter.as_ref().and_then(|(it, trail)| it.loss(trail));
            let (events, due_s) = revise_alerts(own, &crew.lookout, self.flight.perceived(), loss);
            events.into_iter().for_each(|event| self.emit_for(place, event));
            self.crews[place].alerts_due_s = due_s;
        }
    }

    /// Proposes the next turn, unless the flight will be over before it.
    pub(super) fn advise(&mut self, place: usize) {
        if !self.flight.fleet[place].ledger.changed.is_empty() {
            // A new threat that is missed from the start must not hurry the turn.
            self.perceive(place);
        }
        let (own, crew) = (&self.flight.fleet[place], &mut self.crews[place]);
        if let Some(turn_point) =
            crew.adviser.turn_point(own, &crew.lookout, self.flight.perceived())
        {
            self.propose(place, turn_point);
        }
    }

    fn propose(&mut self, place: usize, turn_point: (f64, usize)) {
        self.perceive(place);
        let advice = self.crews[place].adviser.advise(
            place,
            turn_point,
            (&self.flight, self.sky.as_ref()),
            &self.setup,
        );
        let (own, decision) = (&self.flight.fleet[place], &advice.proposal.decision);
        if own.progress.leg.is_none() && decision.yielding.iter().any(|it| !it.is_clear) {
            let now = own.progress.situation(&self.flight.truth);
            let stride_s = Terrain::new(&now).scale.legs as f64 * now.aircraft.step_s;
            self.emit_for(place, AircraftEvent::Delayed(turn_point.0 + stride_s));
            return self.advise(place);
        }
        self.emit_for(place, AircraftEvent::Proposed(advice));
    }

    fn perceive(&mut self, place: usize) {
        if let Some(event) = self.cues.perceive(&self.flight, &self.flight.fleet[place]) {
            self.emit_script(0, event);
        }
    }

    pub(super) fn end(&mut self, outcome: Outcome) {
        self.leave_vehicle();
        self.emit(Event::Flight(FlightEvent::Ended { outcome, cost: self.flight.tally().cost() }));
    }

    pub(super) fn time_out(&mut self, place: usize) {
        let Some(event) = self.flight.fleet[place].closing(AnswerKind::TimedOut) else { return };
        self.emit_for(place, event);
        // Where silence means yes, it is no cause for an alert.
        if matches!(
            self.flight.fleet[place].next_turning().authority,
            Authority::Hold | Authority::Typed
        ) {
            self.announce_to(place, News::TimedOut);
        }
    }
}

fn crews(mission: &Mission, picture: &Picture, setup: &Setup) -> Result<Vec<Crew>, Problem> {
    let crew = |(place, own): (usize, &Supervision)| {
        Ok(Crew::new(simulator(&mission.alone(place), &own.progress, setup)?, setup))
    };
    picture.fleet.iter().enumerate().map(crew).collect()
}

/// An aircraft of a fleet whose flight has just ended.
fn finished(picture: &Picture) -> Option<(usize, Outcome)> {
    let mut flying = picture
        .fleet
        .iter()
        .enumerate()
        .filter(|(_, own)| picture.is_fleet() && own.outcome.is_none());
    flying.find_map(|(place, own)| Some((place, own.ending()?)))
}

fn outcome(picture: &Picture) -> Option<Outcome> {
    picture.fleet.iter().try_fold(Outcome::Arrived, |worst, own| {
        Some(worst.max(own.outcome.or_else(|| own.ending())?))
    })
}
