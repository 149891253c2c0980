//! What is noted of each event as a log is read: a line for the list, and samples for the plots.

use std::sync::Arc;

use crate::log::Moment;
use crate::mission::Action;
use crate::session::{Event, Flight, FlightEvent, ScriptEvent, Stamped};
use crate::supervise::{AircraftEvent, AnswerKind, Appraised, Authority, Level, Progress};
use crate::training::grading::{Grade, moment_before};
use crate::world::Environment;

/// Clearance is sampled this often in a leg, until there are more samples than any screen can show.
/// After that, once a leg is enough.
const SAMPLES_A_LEG: u32 = 16;
const PLENTY: usize = 16_000;

/// What a line of the event list is. Where marks share a cell of the timeline, the later kind shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Other,
    /// A turn about to be flown.
    Turn,
    Prompt,
    Alert,
    TimeOut,
    Override,
    Intrusion,
    Note,
    Mistake,
}

impl Kind {
    /// Its mark on the timeline, which is also the key that goes to it, but for a mistake's.
    pub fn symbol(self) -> Option<char> {
        match self {
            Self::Other | Self::Turn => None,
            Self::Prompt => Some('p'),
            Self::Alert => Some('c'),
            Self::TimeOut => Some('u'),
            Self::Override => Some('v'),
            Self::Intrusion => Some('x'),
            Self::Note => Some('#'),
            Self::Mistake => Some('!'),
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Other => "event",
            Self::Turn => "turn",
            Self::Prompt => "prompt",
            Self::Alert => "alert",
            Self::TimeOut => "time-out",
            Self::Override => "override",
            Self::Intrusion => "intrusion",
            Self::Note => "note",
            Self::Mistake => "mistake",
        }
    }
}

/// One line of the event list.
#[derive(Clone, Debug)]
pub struct Item {
    /// Where it is best seen: just before a choice, and just after anything else.
    pub moment: Moment,
    pub kind: Kind,
    /// The place of the aircraft that it is about, if it is about one.
    pub aircraft: Option<usize>,
    pub text: Box<str>,
}

/// A value at a mission time.
pub type Sample = (f64, f64);

/// A flight's lines and samples, in order.
#[derive(Default)]
pub struct Journal {
    pub items: Vec<Item>,
    /// Kilometres to the edge of the nearest threat or zone, negative inside.
    pub clearance: Vec<Sample>,
    /// The rules' confidence in each piece of advice.
    pub confidence: Vec<Sample>,
    /// The number of the first advice, where a review begins.
    pub first_advice: Option<usize>,
    /// What was being flown, and in what field, since the last event.
    flying: Option<(Progress, Arc<Environment>)>,
    next_sample_s: f64,
    last_prompt: u64,
    last_belief: String,
}

impl Journal {
    pub fn observe(&mut self, number: usize, stamped: &Stamped, flight: &Flight) {
        self.sample(stamped.time_s);
        self.flying = Some((flight.selected().progress.clone(), flight.truth.clone()));
        // With no advice to begin at, a review begins once the first leg is known.
        if !flight.selected().is_advised()
            && matches!(stamped.event, Event::Aircraft(AircraftEvent::Observed(_)))
        {
            self.first_advice.get_or_insert(number);
        }
        let (mut text, flight) = (None, &*flight.seen_for(stamped));
        let kind = match &stamped.event {
            Event::Aircraft(AircraftEvent::Leg((leg, _)))
                if leg.order.authority == Authority::Watched =>
            {
                return;
            }
            // All else that a link's state tells is told in words too.
            Event::Aircraft(AircraftEvent::Linked(link)) if link.stale_s.is_some() => Kind::Alert,
            Event::Script(ScriptEvent::Moved(_) | ScriptEvent::Sensed(Action::Move { .. }))
            | Event::Aircraft(AircraftEvent::Observed(_) | AircraftEvent::Linked(_))
            | Event::Aircraft(AircraftEvent::Drafted(_) | AircraftEvent::Selected)
            | Event::Aircraft(AircraftEvent::Cleared(_)) => return,
            Event::Aircraft(AircraftEvent::Proposed(Appraised { proposal, .. })) => {
                self.first_advice.get_or_insert(number);
                self.confidence.push((stamped.time_s, proposal.decision.explanation.confidence));
                // Advice that does not ask is listed as the turn that comes of it.
                let is_recorded = flight.selected().is_recorded();
                if !(proposal.prompt || is_recorded) || proposal.id.0 == self.last_prompt {
                    return;
                }
                self.last_prompt = proposal.id.0;
                if is_recorded { Kind::Turn } else { Kind::Prompt }
            }
            // A noisy sensor changes the perception at every turn, but not its words.
            Event::Script(ScriptEvent::Perceived(perception)) => {
                let before = std::mem::replace(&mut self.last_belief, perception.to_string());
                if before == self.last_belief {
                    return;
                }
                Kind::Other
            }
            Event::Aircraft(AircraftEvent::Answered(response)) => {
                let advice = flight.advice(flight.place());
                let grade = advice.and_then(|advice| Grade::of(*response, advice));
                // What an order or another way makes of a refusal is known only later.
                let grade = grade.filter(|&it| it != Grade::FalseAlarm);
                text = grade.map(|grade| format!("{}: {grade}", stamped.event));
                if response.kind == AnswerKind::TimedOut { Kind::TimeOut } else { Kind::Other }
            }
            Event::Aircraft(AircraftEvent::Steered(_) | AircraftEvent::Given(_)) => Kind::Override,
            Event::Aircraft(AircraftEvent::Ordered(order))
                if order.authority == Authority::Milp =>
            {
                Kind::Override
            }
            Event::Aircraft(AircraftEvent::Leg(_)) => Kind::Turn,
            Event::Aircraft(AircraftEvent::Entered(_)) => Kind::Intrusion,
            Event::Aircraft(AircraftEvent::Raised(alert)) if !alert.concern.is_news() => {
                Kind::Alert
            }
            Event::Aircraft(AircraftEvent::Raised(alert)) if alert.level != Level::Advisory => {
                Kind::Alert
            }
            Event::Flight(FlightEvent::Noted { .. }) => Kind::Note,
            _ => Kind::Other,
        };
        let is_choice = matches!(kind, Kind::Override | Kind::Turn)
            || matches!(stamped.event, Event::Aircraft(AircraftEvent::Answered(_)));
        let moment = moment_before(number + usize::from(!is_choice), stamped);
        let (text, aircraft) = (text.unwrap_or_else(|| stamped.event.to_string()), stamped.about());
        let text = if aircraft.is_some() { flight.about(text) } else { text }.into();
        self.items.push(Item { moment, kind, aircraft, text });
    }

    /// Samples the clearance along what was flown up to a mission time.
    fn sample(&mut self, until_s: f64) {
        let Some((progress @ Progress { leg: Some(leg), .. }, truth)) = &self.flying else {
            return;
        };
        let samples = if self.clearance.len() < PLENTY { SAMPLES_A_LEG } else { 1 };
        self.next_sample_s = self.next_sample_s.max(leg.from_s);
        for _ in 0..=samples {
            let time_s = self.next_sample_s;
            if time_s > until_s {
                break;
            }
            let km = truth.at(time_s).clearance_km(progress.pose_at(time_s).position);
            self.clearance.extend(km.map(|km| (time_s, km)));
            self.next_sample_s += leg.seconds / f64::from(samples);
        }
    }
}
