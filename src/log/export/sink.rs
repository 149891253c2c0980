//! What the formats share: how a flight is handed to them, and its places and events.

use std::collections::BTreeMap;
use std::io;

use crate::mission::LatLon;
use crate::session::{Event, Flight, FlightEvent, ScriptEvent};
use crate::supervise::{AircraftEvent, Concern, News};
use crate::world::Point;

/// One format's writer. Its calls come in order of time.
pub trait Sink {
    /// A point of the track.
    fn fix(&mut self, flight: &Flight) -> io::Result<()>;
    /// An event, and the flight just after it.
    fn event(&mut self, event: &Event, flight: &Flight) -> io::Result<()>;
    fn finish(&mut self, flight: &Flight) -> io::Result<()>;
}

/// Where a point of the mission's map is on the Earth.
pub fn place(flight: &Flight, point: Point) -> LatLon {
    flight.mission.origin.unwrap_or_default().to_earth(point)
}

/// Whether an event is worth a mark on a map or a timeline.
pub fn is_landmark(event: &Event) -> bool {
    use {AircraftEvent::*, FlightEvent::*, ScriptEvent::*};
    if let Event::Aircraft(Raised(alert)) = event {
        return matches!(alert.concern, Concern::News(News::Vehicle(_)));
    }
    matches!(
        event,
        Event::Aircraft(
            Answered(_)
                | Steered(_)
                | Ordered(_)
                | Given(_)
                | ModeSet { .. }
                | Reached { .. }
                | Entered(_)
                | Finished(_)
        ) | Event::Script(Scripted { .. } | Injected(_))
            | Event::Flight(Noted { .. } | Resumed { .. } | Ended { .. })
    )
}

/// An event in words. An answer names the advice that it answers.
pub fn words(event: &Event, flight: &Flight) -> String {
    match (event, &flight.selected().proposal) {
        (Event::Aircraft(AircraftEvent::Answered(_)), Some(proposal)) => {
            format!("advice of {} {event}", proposal.whole_turn())
        }
        _ => event.to_string(),
    }
}

/// Hazards as last exported, by name, each with a format's own mark.
pub struct Known<H, T>(pub BTreeMap<String, (H, T)>);

impl<H: Clone + PartialEq, T: Copy> Known<H, T> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Takes these hazards instead, marking those that are new or changed. Gives back those that
    /// are gone or changed.
    pub fn replace<'a>(
        &mut self,
        hazards: impl IntoIterator<Item = &'a H>,
        name: fn(&H) -> &str,
        mark: T,
    ) -> Vec<(H, T)>
    where
        H: 'a,
    {
        let mut before = std::mem::take(&mut self.0);
        for hazard in hazards {
            let is_same = before.get(name(hazard)).is_some_and(|(old, _)| old == hazard);
            let same = is_same.then(|| before.remove_entry(name(hazard))).flatten();
            self.0.extend(same.or_else(|| Some((name(hazard).into(), (hazard.clone(), mark)))));
        }
        before.into_values().collect()
    }
}
