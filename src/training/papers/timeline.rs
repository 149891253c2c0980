//! An incident report's timeline: a flight's events, with its mistakes and notes in their places.

use std::collections::HashMap;

use chrono::TimeDelta;
use itertools::Itertools;

use super::html::Html;
use super::table::{Table, cells};
use super::words::{aircraft_words, place_words, zoned_date_words};
use crate::log::{Moment, Note};
use crate::session::{ClockEvent, Event, FlightEvent, Picture, QuizEvent, ScriptEvent, Stamped};
use crate::supervise::{AircraftEvent, Authority, ProposalId};
use crate::training::debrief::Report;
use crate::world::{Point, clock_words};

pub const REMARK: &str = "It tells the truth, which the automation may not have known. Left out: \
    turns that went on as before, advice that did not ask, previews, cleared alerts, changes of \
    pace or of the aircraft on the screen, and answers to questions. `wilco export --format csv` has every event.";

struct Line {
    moment: Moment,
    class: &'static str,
    aircraft: Option<usize>,
    position: Option<Point>,
    text: String,
}

#[derive(Default)]
pub struct Timeline {
    lines: Vec<Line>,
    events: usize,
    /// For each aircraft, the last prompt listed and whether its turns were being made for it.
    prompts: HashMap<usize, ProposalId>,
    procedures: HashMap<usize, Option<Authority>>,
    belief: String,
    /// The first resumption. The log does not say how long the flight had stood.
    resumed: Option<usize>,
}

impl Timeline {
    pub fn observe(&mut self, stamped: &Stamped, picture: &Picture) {
        let moment = Moment { event: self.events, time_s: stamped.time_s, wall_s: stamped.wall_s };
        self.events += 1;
        if matches!(stamped.event, Event::Flight(FlightEvent::Resumed { .. })) {
            self.resumed.get_or_insert(moment.event);
        }
        let Some(class) = self.class_of(stamped) else { return };
        let aircraft = stamped.about();
        let place = aircraft.or((!picture.is_fleet()).then_some(0));
        let position =
            place.and_then(|it| picture.fleet.get(it)).map(|own| own.progress.pose().position);
        self.lines.push(Line {
            moment,
            class,
            aircraft,
            position,
            text: stamped.event.to_string(),
        });
    }

    /// How an event's row is set, unless it has none.
    fn class_of(&mut self, Stamped { event, aircraft, .. }: &Stamped) -> Option<&'static str> {
        use AircraftEvent::{
            Cleared, Comparing, Drafted, Entered, Leg, Observed, Proposed, Selected,
        };
        let is_listed = match event {
            Event::Flight(FlightEvent::Noted { .. }) => return Some("note"),
            Event::Aircraft(Entered(_)) => return Some("grave"),
            Event::Aircraft(Proposed(advice)) => {
                let id = advice.proposal.id;
                advice.proposal.prompt && self.prompts.insert(*aircraft, id) != Some(id)
            }
            Event::Aircraft(Leg((leg, _))) => {
                use Authority::{Continue, Guard, Hold, Orbit, Return, Separation};
                let procedure = Some(leg.order.authority).filter(|it| {
                    matches!(it, Hold | Guard | Separation | Orbit | Continue | Return)
                });
                self.procedures.insert(*aircraft, procedure) != Some(procedure)
                    && procedure.is_some()
            }
            // A noisy sensor changes the perception at every turn, but not its words.
            Event::Script(ScriptEvent::Perceived(perception)) => {
                std::mem::replace(&mut self.belief, perception.to_string()) != self.belief
            }
            Event::Aircraft(
                Selected | Cleared(_) | Drafted(_) | Observed(_) | Comparing { .. },
            )
            | Event::Script(ScriptEvent::Moved(_))
            | Event::Clock(ClockEvent::Paced { .. } | ClockEvent::Stepped)
            | Event::Quiz(QuizEvent::Replied(_)) => false,
            _ => true,
        };
        is_listed.then_some("")
    }

    pub fn table(self, Report { header, debrief, .. }: &Report, notes: &[Note]) -> Html {
        let mistakes = (1..).zip(&debrief.mistakes).map(|(number, it): (usize, _)| Line {
            moment: it.moment,
            class: "grave",
            aircraft: Some(it.aircraft),
            position: Some(it.position),
            text: format!("Mistake {number}, {}. {}", it.heading(), it.sentence),
        });
        let notes = notes.iter().map(|note| Line {
            moment: note.moment,
            class: "note",
            aircraft: None,
            position: None,
            text: format!(
                "note by {}, written {}: {}",
                note.author,
                zoned_date_words(note.written),
                note.text
            ),
        });
        let lines = self.lines.into_iter().chain(mistakes).chain(notes).sorted_by(|a, b| {
            a.moment.time_s.total_cmp(&b.moment.time_s).then(a.moment.event.cmp(&b.moment.event))
        });
        let has_clock = !header.simulated && header.taken_over_from.is_none();
        let mut table =
            Table::new(["=Mission time", "=Time of day", "=Aircraft", "=Position", "Event"]);
        for Line { moment, class, aircraft, position, text } in lines {
            let is_timed = has_clock && self.resumed.is_none_or(|event| moment.event < event);
            let since =
                TimeDelta::try_milliseconds((moment.wall_s * 1000.0) as i64).filter(|_| is_timed);
            let date = since.and_then(|since| header.started.checked_add_signed(since));
            table.add(
                class,
                cells![
                    clock_words(moment.time_s),
                    date.map(|date| date.format("%H:%M:%S").to_string()),
                    aircraft.and_then(|place| aircraft_words(&debrief.last, place)),
                    position.map(|it| place_words(&debrief.last.mission, it)),
                    text,
                ],
            );
        }
        table.html()
    }
}
