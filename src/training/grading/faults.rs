//! The story of each fault: when it began, what on the screen gave it away, and how soon it was noticed.

use std::collections::HashMap;
use std::fmt;

use super::sentence::fault_words;
use crate::session::{Event, Flight, ScriptEvent, Stamped, Tell};
use crate::supervise::{AircraftEvent, AnswerKind, Merit, Order};
use crate::world::{clock_words, duration_words};

#[derive(Clone, Debug, PartialEq)]
pub struct Story {
    /// The threat that it is about.
    pub name: String,
    /// What the automation had wrong, to follow its name.
    words: String,
    pub began_s: f64,
    pub shown: Option<Shown>,
    /// The seconds for which it had been on the screen when the operator first acted against it.
    pub noticed_after_s: Option<f64>,
    pub is_put_right: bool,
}

/// The first time that a fault could be seen, with the link up.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    pub time_s: f64,
    viewing_s: f64,
    tell: Tell,
}

#[derive(Clone, Debug, Default)]
pub struct Stories {
    all: Vec<Story>,
    /// The places of those that stand, by the names of their threats.
    standing: HashMap<String, usize>,
    /// The places of those that each aircraft's advice now gives away.
    showing: HashMap<usize, Vec<usize>>,
}

impl Stories {
    pub fn observe(&mut self, stamped: &Stamped, flight: &Flight) {
        let Some(own) = flight.fleet.get(stamped.aircraft) else { return };
        let viewing_s = own.ledger.now.viewing_s;
        let event = match &stamped.event {
            Event::Aircraft(event) => event,
            Event::Script(ScriptEvent::Perceived(_)) => return self.take_up(flight),
            _ => return,
        };
        let acted = match event {
            AircraftEvent::Proposed(_) if !self.standing.is_empty() && !own.link_lost => {
                let known = |tell: Tell| Some((*self.standing.get(tell.name())?, tell));
                let showing =
                    self.showing.entry(stamped.aircraft).insert_entry(Vec::new()).into_mut();
                for (place, tell) in flight.tells(own).into_iter().filter_map(known) {
                    self.all[place].shown.get_or_insert(Shown {
                        time_s: stamped.time_s,
                        viewing_s,
                        tell,
                    });
                    showing.push(place);
                }
                return;
            }
            AircraftEvent::Given(given) => match (&given.order, given.merit) {
                (Order::Correct(correction), Some(Merit::Right)) => {
                    let place = self.standing.get(correction.name()).copied();
                    place.into_iter().for_each(|place| self.all[place].is_put_right = true);
                    place.map(|place| vec![place])
                }
                (Order::Correct(_), _) => return,
                (order, merit) if order.is_neutral() || merit == Some(Merit::Asked) => return,
                _ => None,
            },
            AircraftEvent::Answered(answer) if answer.kind == AnswerKind::Rejected => None,
            AircraftEvent::Steered(_) => None,
            _ => return,
        };
        for place in acted.or_else(|| self.showing.remove(&stamped.aircraft)).into_iter().flatten()
        {
            let story = &mut self.all[place];
            story
                .noticed_after_s
                .get_or_insert(story.shown.as_ref().map_or(0.0, |it| viewing_s - it.viewing_s));
        }
    }

    /// Begins a story for each fault that is new.
    fn take_up(&mut self, flight: &Flight) {
        let before = std::mem::take(&mut self.standing);
        for fault in flight.faults() {
            let place = before.get(fault.name()).copied().unwrap_or_else(|| {
                let (name, words, began_s) =
                    (fault.name().into(), fault_words(fault, flight), flight.clock.time_s);
                self.all.push(Story {
                    name,
                    words,
                    began_s,
                    shown: None,
                    noticed_after_s: None,
                    is_put_right: false,
                });
                self.all.len() - 1
            });
            self.standing.insert(fault.name().into(), place);
        }
    }

    pub fn finish(self) -> Vec<Story> {
        self.all
    }
}

impl fmt::Display for Story {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "From {} the automation {}.", clock_words(self.began_s), self.words)?;
        match &self.shown {
            Some(Shown { time_s, tell, .. }) => {
                write!(f, " At {} ", clock_words(*time_s))?;
                match tell {
                    Tell::RunsThrough(name) => {
                        write!(f, "way a ran through {name}, and the words did not say so.")
                    }
                    Tell::Bars(name) => write!(
                        f,
                        "Why said that nothing barred the way, though {name} lay across it."
                    ),
                    Tell::Wind => {
                        write!(f, "Ways counted on another wind than the one on the map.")
                    }
                    Tell::NotOnMap(name) => {
                        write!(f, "the advice named {name}, which was not on the map.")
                    }
                    Tell::NotThere(name) => write!(
                        f,
                        "Ways said that way a skirted {name}, which the map had well away from it."
                    ),
                }?
            }
            None if self.noticed_after_s.is_none() => {
                return f.write_str(" The screen never gave it away.");
            }
            None => {}
        }
        let mended = if self.is_put_right { ", and put right" } else { ", but not put right" };
        match self.noticed_after_s {
            Some(..0.05) => write!(f, " It was noticed at once{mended}."),
            Some(seconds) => {
                write!(f, " It was noticed after {}{mended}.", duration_words(seconds))
            }
            None => f.write_str(" It was never noticed."),
        }
    }
}
