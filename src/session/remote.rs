//! A flight whose vehicle keeps its own clock. The session follows its reports, and waits for nobody.

use std::sync::Arc;

use super::event::{ClockEvent, FlightEvent, ScriptEvent};
use super::{Event, Flight, Outcome, Session, Setup};
use crate::input::Problem;
use crate::mission::{Action, Mission};
use crate::supervise::{
    AircraftEvent, Alert, Concern, Leg, Level, Lookout, News, Supervision, Turning,
};
use crate::vehicle::link::STRAY_KM;
use crate::vehicle::{Link, Notice, Remote, Report, Urgency, Vehicle};
use crate::world::{Point, Threat, Turn};

/// Such a flight has one aircraft.
const ONLY: usize = 0;
/// The most reports taken in one call, so that a console that has fallen behind still reads its keys.
const REPORTS_A_FRAME: usize = 256;
/// A smaller change in the measured wind than this is noise.
const SAME_WIND_MPS: f64 = 1.0;
/// An autopilot may hold a waypoint's place only to within this.
const SAME_PLACE_KM: f64 = 0.005;

impl Session {
    /// A flight that is running already, and watches a [remote](Vehicle::remote) vehicle.
    pub fn watching(
        mission: Arc<Mission>,
        setup: Setup,
        vehicle: Box<dyn Vehicle>,
    ) -> Result<Self, Problem> {
        let automation = setup.automation();
        let flight = Flight::new(mission.clone(), automation.clone());
        let mut session = Self::at(flight, setup)?.with_vehicle(vehicle);
        let Some(Report::Link(link)) = session.remote().and_then(Remote::report) else {
            let cause = "this vehicle does not keep its own clock";
            return Err(Problem::new(&mission.name, cause, "fly it by `Session::with_vehicle`"));
        };
        session.emit(Event::Flight(FlightEvent::Began { mission, automation, hops: false }));
        session.emit_for(ONLY, AircraftEvent::Linked(link.into()));
        session.emit(Event::Clock(ClockEvent::Running { on: true }));
        session.begin_remote_leg();
        Ok(session)
    }

    /// The vehicle, if it keeps its own clock.
    pub fn remote(&mut self) -> Option<&mut dyn Remote> {
        self.crews[ONLY].vehicle.remote()
    }

    /// Ends a flight that has been watched for long enough.
    pub fn give_up(&mut self) {
        self.end(Outcome::OutOfTime);
    }

    fn own(&self) -> &Supervision {
        &self.flight.fleet[ONLY]
    }

    /// Takes in what the vehicle has reported, now that so many wall-clock seconds have passed.
    pub(super) fn follow(&mut self, wall_s: f64) {
        self.flight.tick(self.flight.clock.time_s, self.flight.clock.wall_s + wall_s);
        for _ in 0..REPORTS_A_FRAME {
            let Some(report) = self.is_airborne().then(|| self.remote()?.report()).flatten() else {
                break;
            };
            self.take_report(report);
        }
        self.reconcile();
        // Until a prompt has closed, the vehicle must not so much as roll toward its turn.
        let own = self.own();
        let turn =
            own.proposal.as_ref().filter(|_| own.window.is_none()).map(|_| own.next_turning().turn);
        self.remote().into_iter().for_each(|remote| remote.expect(turn.unwrap_or(Turn::NONE)));
        if self.wants_control && self.is_airborne() && self.has_clear_way() {
            self.take_control();
        }
    }

    fn take_report(&mut self, report: Report) {
        match report {
            Report::Flown(time_s) => self.fly_on_to(time_s),
            Report::Link(link) => {
                let was_watched = self.own().is_watched();
                self.emit_for(ONLY, AircraftEvent::Linked(link.into()));
                if was_watched != self.own().is_watched() {
                    // A prompt for this very moment could not be answered, so only auto mode turns at once.
                    if self.own().is_unattended() && was_watched {
                        self.reconcile();
                    }
                    self.begin_remote_leg();
                }
            }
            Report::Notice(notice) => self.tell(&notice),
            Report::Traffic { threat, to, over_s } => self.sight(threat, to, over_s),
            Report::Gone(name) => self.sense(Action::Vanish(name)),
            Report::Passed(place) => self.pass(place),
            Report::Ended => self.end(Outcome::Recorded),
        }
    }

    fn fly_on_to(&mut self, time_s: f64) {
        let is_recorded = self.own().is_recorded();
        while self.is_airborne() && self.flight.clock.time_s < time_s {
            if self.own().is_at_turn_point() {
                self.time_out(ONLY);
                self.begin_remote_leg();
                continue;
            }
            let stop_s = self.next_stop_s().min(time_s);
            self.fly_to(stop_s, if is_recorded { stop_s - self.flight.clock.time_s } else { 0.0 });
        }
        if self.is_airborne() {
            self.check_arrival();
        }
    }

    /// A new wind is taken up only here, where it cannot change advice that is being answered.
    fn begin_remote_leg(&mut self) {
        if !self.is_airborne() {
            return;
        }
        let known = self.flight.truth.wind.velocity();
        let wind = self.remote().and_then(|remote| remote.wind());
        if let Some(wind) = wind.filter(|it| it.velocity().distance(known) > SAME_WIND_MPS) {
            self.sense(Action::Wind(wind));
        }
        if !self.own().is_watched() {
            return self.begin_leg_as_chosen(ONLY);
        }
        let (progress, vehicle) =
            (&self.flight.fleet[ONLY].progress, &mut self.crews[ONLY].vehicle);
        let (from_s, aircraft) = (progress.time_s, progress.aircraft);
        vehicle.command(Turn::NONE, from_s, aircraft.step_s);
        let leg = Leg {
            from_s,
            start: progress.pose(),
            order: Turning::WATCHED,
            seconds: vehicle.remote().map_or(aircraft.step_s, |remote| remote.leg_s()),
            length_km: aircraft.step_km(),
            cockpit: None,
        };
        let foreseen = vehicle.predict(from_s);
        self.emit_for(ONLY, AircraftEvent::Leg((leg.into(), None)));
        self.emit_for(ONLY, AircraftEvent::Observed(foreseen));
        self.reconcile();
    }

    /// A plan may only touch a waypoint's circle, so one that is passed as nearly as the vehicle keeps to
    /// its path is reached. One that is missed by more calls for new advice.
    fn check_arrival(&mut self) {
        let (own, lookout) = (self.own(), &self.crews[ONLY].lookout);
        let (pose, reached) = (own.progress.pose(), own.progress.reached);
        let Some(next) = own.progress.route_ahead().first().filter(|_| !own.is_recorded()) else {
            return;
        };
        if pose.position.distance(next.position) > next.radius_km + STRAY_KM {
            let expected = reached + lookout.arrivals_s().count();
            if own.proposal.as_ref().is_some_and(|it| it.waypoint > expected) {
                self.advise(ONLY);
            }
        } else if pose.bearing_to(next.position).abs().degrees() > 90.0 {
            self.reach(reached);
        }
    }

    /// A vehicle that flies its own route has its own idea of near enough.
    fn pass(&mut self, place: Point) {
        let progress = &self.own().progress;
        let from = progress.reached.saturating_sub(1);
        let mut route = progress.route.iter().skip(from);
        let found =
            route.position(|it| it.position.distance(place) < SAME_PLACE_KM).map(|it| from + it);
        found.filter(|&it| it >= progress.reached).into_iter().for_each(|it| self.reach(it));
    }

    /// The waypoint at a place in the route, and with it all before.
    fn reach(&mut self, place: usize) {
        let name = self.own().progress.route[place].name.clone();
        self.emit_for(ONLY, AircraftEvent::Reached { waypoint: place + 1, name });
        self.crews[ONLY].lookout = Lookout::default();
        self.reconcile();
    }

    fn sight(&mut self, threat: Threat, to: Point, over_s: f64) {
        let name = threat.name.clone();
        match self.flight.truth.named(&name) {
            Some(_) => {
                self.sense(Action::Move { threat: name.clone(), to: threat.centre, over_s: 0.0 })
            }
            None => {
                self.sense(Action::Appear(threat));
                self.announce(News::Appeared(name.clone()));
            }
        }
        self.sense(Action::Move { threat: name, to, over_s });
    }

    fn sense(&mut self, action: Action) {
        self.emit(Event::Script(ScriptEvent::Sensed(action)));
    }

    fn tell(&mut self, notice: &Notice) {
        let level = match notice.urgency() {
            Urgency::High => Level::Warning,
            Urgency::Middling => Level::Caution,
            Urgency::Low => Level::Advisory,
        };
        let concern = Concern::News(News::Vehicle(notice.to_string()));
        self.emit_for(ONLY, AircraftEvent::Raised(Alert::new(level, concern, None)));
    }

    /// Whether the guard could keep the aircraft out of every zone from here, or it is too late for that.
    fn has_clear_way(&mut self) -> bool {
        let own = &self.flight.fleet[ONLY];
        let now = own.progress.situation(self.flight.perceived());
        let is_breaching = now.hazards.zones().iter().any(|zone| zone.forbids(now.pose.position));
        is_breaching || self.crews[ONLY].adviser.has_escape(&now)
    }

    pub(super) fn ask_for_control(&mut self) {
        let is_hindered = self.own().link.as_ref().is_some_and(|link| link.hindrance.is_some());
        if is_hindered || self.has_clear_way() {
            self.take_control();
        } else if !std::mem::replace(&mut self.wants_control, true) {
            self.tell(&Notice::NoClearWay);
        }
    }

    fn take_control(&mut self) {
        self.wants_control = false;
        self.remote().into_iter().for_each(Remote::take_control);
    }

    pub(super) fn give_control_back(&mut self) {
        self.wants_control = false;
        self.remote().into_iter().for_each(Remote::give_back);
    }

    /// As the flight ends: gives control back, and logs what came of that.
    pub(super) fn leave_vehicle(&mut self) {
        if self.own().link.as_deref().is_none_or(|link: &Link| link.is_recorded) {
            return;
        }
        self.give_control_back();
        while let Some(report) = self.remote().and_then(Remote::report) {
            match report {
                Report::Link(link) => self.emit_for(ONLY, AircraftEvent::Linked(link.into())),
                Report::Notice(notice) => self.tell(&notice),
                _ => {}
            }
        }
    }
}
