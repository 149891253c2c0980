//! How often the operator stopped the clock, and for how long.

use std::ops::AddAssign;

use crate::session::{ClockEvent, Event, Flight, FlightEvent, Stamped};

/// The briefing, a freeze and the questions after the flight are no pauses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pauses {
    pub count: usize,
    /// How often the flight was left and taken up again. The time away is not known.
    pub resumptions: usize,
    /// The wall-clock seconds for which it stood paused on the screen, after resumptions too.
    pub seconds: f64,
    /// The wall-clock time of the last event, if that left it paused.
    since_s: Option<f64>,
}

impl Pauses {
    /// Takes in the next event, and the state just after it.
    pub fn observe(&mut self, stamped: &Stamped, flight: &Flight) {
        self.seconds += self.since_s.map_or(0.0, |since_s| stamped.wall_s - since_s);
        let is_under_way = flight.clock.started && flight.outcome.is_none();
        let is_paused = is_under_way && !flight.clock.running && !flight.is_frozen();
        self.since_s = is_paused.then_some(stamped.wall_s);
        match stamped.event {
            Event::Clock(ClockEvent::Running { on: false }) => self.count += 1,
            Event::Flight(FlightEvent::Resumed { .. }) if is_under_way => self.resumptions += 1,
            _ => {}
        }
    }
}

impl AddAssign for Pauses {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.resumptions += other.resumptions;
        self.seconds += other.seconds;
    }
}
