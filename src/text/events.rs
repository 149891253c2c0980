//! Each event in one line of plain words, for event lists and exports. They tell the truth, faults
//! included, so they are not for a trainee's screen.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::orders::{call_words, pass_words};
use super::why::why_words;
use crate::input::count;
use crate::mission::{Action, Fault};
use crate::session::{ClockEvent, Event, FlightEvent, Perception, QuizEvent, Reply, ScriptEvent};
use crate::supervise::{AircraftEvent, Alert, Appraised, Concern, News, Turning};
use crate::vehicle::Control;
use crate::world::{Hazard, Units, clock_words, duration_words};

impl Display for Event {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        use {ClockEvent::*, FlightEvent::*, QuizEvent::*, ScriptEvent::*};
        match self {
            Self::Flight(Began { mission, .. }) => write!(f, "began {}", mission.name),
            Self::Flight(Resumed { taken_over_by: Some(name), .. }) => {
                write!(f, "taken over by {name}")
            }
            Self::Flight(Resumed { .. }) => f.write_str("resumed"),
            Self::Flight(Noted { author, text }) => write!(f, "note by {author}: {text}"),
            Self::Flight(MissionReplaced { .. }) => f.write_str("mission reloaded"),
            Self::Flight(TreeReplaced { .. }) => News::TreeReloaded.fmt(f),
            Self::Flight(Ended { outcome, cost }) => {
                write!(f, "{outcome}, at a cost of {cost:.2} steps")
            }
            Self::Clock(Running { on }) => f.write_str(either(*on, "running", "paused")),
            Self::Clock(Stepped) => f.write_str("single step"),
            Self::Clock(Paced { acceleration }) => write!(f, "speed x{acceleration}"),
            Self::Clock(Frozen { on }) => {
                write!(f, "{} by the instructor", either(*on, "frozen", "let go"))
            }
            Self::Script(Scripted { action, .. }) => write!(f, "script: {}", Words(action)),
            Self::Script(Injected(action)) => write!(f, "instructor: {}", Words(action)),
            Self::Script(Sensed(action)) => write!(f, "telemetry: {}", Words(action)),
            Self::Script(Moved(places)) => {
                write!(f, "moving: {}", places.iter().map(|it| &it.0).format(", "))
            }
            Self::Script(Perceived(perception)) => write!(f, "the automation {perception}"),
            Self::Script(LinkRestored) => News::LinkRestored.fmt(f),
            Self::Quiz(Acknowledged { response_s }) => {
                write!(f, "message acknowledged after {}", duration_words(*response_s))
            }
            Self::Quiz(Replied(Reply { question, answer, truth, .. })) => {
                write!(f, "{question} {answer}")?;
                truth.iter().try_for_each(|truth| write!(f, " (truly {truth})"))
            }
            Self::Quiz(QuestionsDone) => f.write_str("questions done"),
            Self::Quiz(Judged(it)) => {
                write!(f, "{}: {}", either(it.passed, "passed", "failed"), it.reason)
            }
            Self::Aircraft(event) => event.fmt(f),
        }
    }
}

fn either(on: bool, yes: &'static str, no: &'static str) -> &'static str {
    if on { yes } else { no }
}

impl Display for AircraftEvent {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Selected => f.write_str("put on the screen"),
            Self::Delayed(until_s) => {
                write!(f, "no room to set off: waits until {}", clock_words(*until_s))
            }
            Self::Finished(outcome) => outcome.fmt(f),
            Self::ModeSet { mode } => write!(f, "mode set to {mode}"),
            Self::Proposed(Appraised { proposal, .. }) => {
                let kind = either(proposal.prompt, "prompt", "advice");
                write!(
                    f,
                    "{kind}: {} to {}{}",
                    proposal.whole_turn(),
                    proposal.heading(),
                    proposal.manoeuvre.purpose
                )?;
                match proposal.decision.waypoint.is_empty() {
                    true => Ok(()),
                    false => write!(f, ". {}", why_words(&proposal.decision)),
                }
            }
            Self::Answered(answer) => {
                let link = either(answer.link_lost, ", with the link lost", "");
                write!(
                    f,
                    "{} after {}{link}",
                    answer.kind.words(),
                    duration_words(answer.response_s)
                )
            }
            Self::Ordered(order) => {
                write!(f, "ordered {} ({})", order.turn, order.authority.words())
            }
            Self::Given(given) => write!(f, "order: {given}"),
            Self::Offered((passes, _)) => {
                write!(f, "the next way is offered: {}", pass_words(passes))
            }
            Self::Drafted(Some(heading)) => write!(f, "previewed heading {heading}"),
            Self::Drafted(None) => f.write_str("put the preview away"),
            Self::Steered(heading) => write!(f, "steered heading {heading}"),
            Self::Excused(zone) => write!(f, "confirmed that it may cross {zone}"),
            Self::Linked(link) => {
                let control = match link.control {
                    Control::Watching => "watching",
                    Control::Taking => "waiting for control",
                    Control::Held => "in control",
                };
                let stale = link.stale_s.map_or("", |_| ", and its telemetry is stale");
                write!(f, "{control}: the vehicle is in {}{stale}", link.mode)
            }
            Self::Leg((leg, _)) if leg.order == Turning::WATCHED => f.write_str("flew by itself"),
            Self::Leg((leg, _)) => {
                let Turning { turn, authority } = leg.order;
                write!(f, "flew {turn} to {} ({})", leg.aim(), authority.words())
            }
            Self::Observed(_) => f.write_str("the vehicle departed from its prediction"),
            Self::Reached { name, .. } => write!(f, "reached {name}"),
            Self::Entered(Hazard::Threat(name)) => write!(f, "entered {name}"),
            Self::Entered(Hazard::Zone(name)) => write!(f, "crossed to the wrong side of {name}"),
            Self::Left(Hazard::Threat(name)) => write!(f, "left {name}"),
            Self::Left(Hazard::Zone(name)) => write!(f, "crossed back to the right side of {name}"),
            Self::Raised(Alert { concern: Concern::News(News::Vehicle(words)), .. }) => {
                f.write_str(words)
            }
            Self::Raised(alert) => write!(f, "alert: {}", alert.concern),
            Self::Cleared(concern) => write!(f, "alert cleared: {concern}"),
            Self::Ignored { why } => write!(f, "key ignored: {why}"),
            Self::Comparing { on } => f.write_str(either(*on, "MILP shown", "MILP hidden")),
            Self::Compared(comparison) => match comparison.turn() {
                Some(turn) => write!(f, "the MILP would fly {turn}"),
                None => f.write_str("the MILP has no plan"),
            },
        }
    }
}

/// To follow "the automation": `misses SAM 1 and imagines SAM 4`.
impl Display for Perception {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        const LISTED: usize = 3;
        let mut errors: Vec<_> =
            self.faults.iter().take(LISTED).map(|e| Words(e).to_string()).collect();
        let unlisted = self.faults.len().saturating_sub(LISTED);
        errors.extend((unlisted > 0).then(|| format!("has {}", count(unlisted, "more fault"))));
        errors.extend((!self.noise_km.is_empty()).then(|| "has a noisy sensor".into()));
        match errors.is_empty() {
            true => f.write_str("sees truly"),
            false => f.write_str(&errors.join(" and ")),
        }
    }
}

struct Words<'a, T>(&'a T);

impl Display for Words<'_, Fault> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0 {
            Fault::Wind(wind) => {
                write!(f, "takes the wind to be {}", Units::Metric.wind_words(*wind))
            }
            Fault::Missed(name) => write!(f, "misses {name}"),
            Fault::Phantom(threat) => write!(f, "imagines {}", threat.name),
            Fault::Misplaced { threat, .. } => write!(f, "misplaces {threat}"),
        }
    }
}

impl Display for Words<'_, Action> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0 {
            Action::For { callsign, action } => write!(f, "for {callsign}, {}", Words(&**action)),
            Action::Call(call) => write!(f, "call: {}", call_words(call, None)),
            Action::Appear(threat) => write!(f, "{} appears", threat.name),
            Action::Vanish(name) => write!(f, "{name} vanishes"),
            Action::Move { threat, .. } => write!(f, "{threat} moves"),
            Action::Resize { threat, .. } => write!(f, "{threat} changes size"),
            Action::Wind(wind) => write!(f, "the wind becomes {}", Units::Metric.wind_words(*wind)),
            Action::Target(_) => f.write_str("a new target"),
            Action::Mode(mode) => write!(f, "the mode changes to {mode}"),
            Action::WindowS(s) => write!(f, "the time to answer is now {}", duration_words(*s)),
            Action::Message(text) => write!(f, "message: {text}"),
            Action::LostLink(_) => f.write_str("the link is lost"),
            Action::Noise { .. } => f.write_str("the sensor turns noisy"),
            Action::Freeze(probes) => write!(f, "a freeze for {}", count(probes.len(), "question")),
            Action::Fault { fault, .. } => write!(f, "the automation {}", Words(fault)),
        }
    }
}
