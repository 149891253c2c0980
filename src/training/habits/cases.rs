//! From a flight's events to cases: each proposal, and what the operator did about it.

use std::path::Path;
use std::sync::Arc;

use super::attributes::{Attributes, attributes};
use super::original::{Offers, Original, Unflown};
use crate::input::Problem;
use crate::log::{self, Replay};
use crate::mission::{Action, Mode};
use crate::session::{Event, FlightEvent, TurnPoint, TurnPoints};
use crate::supervise::{AircraftEvent, Answer, AnswerKind, Given, Leg, Order, Proposal};
use crate::training::grading::Grader;
use crate::world::Turn;

/// How a proposal was overridden.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Override {
    /// It was rejected, and nothing put in its place.
    Hold,
    /// Another heading was given: this far from the one that the proposed leg ends on.
    Steer(Turn),
    /// A threat was marked or dismissed, or the wind put right.
    Correct,
    /// Another way was ordered.
    Pass,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Case {
    pub asked: bool,
    pub attributes: Attributes,
    /// None if it was accepted, or left to be flown.
    pub overridden: Option<Override>,
    /// The run that came just before it.
    pub run: usize,
}

/// The overrides in a row, corrections apart, of proposals that did not ask and of those that did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Runs([usize; 2]);

impl Runs {
    pub fn of(self, asked: bool) -> usize {
        self.0[usize::from(asked)]
    }

    pub fn after(mut self, asked: bool, is_overridden: bool) -> Self {
        self.0[usize::from(asked)] = if is_overridden { self.of(asked) + 1 } else { 0 };
        self
    }
}

/// How things stood when the operator acted.
struct Seen {
    attributes: Option<Attributes>,
    mode: Mode,
    link_lost: bool,
}

/// What is in hand for one aircraft.
#[derive(Default)]
struct Reading {
    points: TurnPoints<Seen>,
    /// The attributes of its latest advice, unless another operator has it.
    shown: Option<Attributes>,
    runs: Runs,
    /// The proposals for this turn point whose rejection brought another way.
    refused: Vec<(Arc<Proposal>, Attributes)>,
    /// The orders that answered radio calls.
    called_for: Vec<Arc<Given>>,
}

/// The choices of one operator, over any number of flights.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cases {
    pub(super) cases: Vec<Case>,
    pub(super) flights: Vec<Result<Original, Unflown>>,
    /// Prompts whose time ran out where silence is no choice: in consent mode, or on a lost link.
    pub(super) timed_out: usize,
    /// Orders to orbit, resume or change the route, which a clone does not give unless it is called to.
    pub(super) other_orders: usize,
    /// The radio calls and hand-overs that were for this operator, and those that they acted on.
    pub(super) calls: usize,
    pub(super) calls_obeyed: usize,
}

impl Cases {
    /// The cases in a log, and the log's header and health.
    pub fn read(path: &Path) -> Result<(Self, Replay), Problem> {
        let (mut cases, mut fleet) = (Self::default(), Vec::<Reading>::new());
        let (mut grader, mut modes) = (Grader::default(), Vec::new());
        let mut offers = Offers::default();
        let (mut obeyed, mut earlier_calls) = (0, 0);
        let replay = log::replay(path, |stamped, flight| {
            grader.observe(stamped, flight);
            offers.observe(stamped);
            fleet.resize_with(flight.fleet.len(), Reading::default);
            let flight = &*flight.seen_for(stamped);
            // All before a take-over was another operator's doing.
            if let Event::Flight(FlightEvent::Resumed { taken_over_by: Some(_), .. }) =
                stamped.event
            {
                (cases, earlier_calls) = (Self::default(), flight.calls.len());
                fleet
                    .iter_mut()
                    .for_each(|it| (it.points.open, it.runs, it.refused) = Default::default());
            }
            let (own, reading) = (flight.selected(), &mut fleet[flight.place()]);
            match &stamped.event {
                // They are taken as a clone takes them. A correction would hide its own tell.
                Event::Aircraft(AircraftEvent::Proposed(advice)) => {
                    reading.shown = (!own.is_away).then(|| attributes(flight, &advice.proposal));
                }
                Event::Aircraft(AircraftEvent::Given(given)) => {
                    let now = flight.calls.iter().filter(|it| it.obeyed_after_s.is_some()).count();
                    let is_called_for = std::mem::replace(&mut obeyed, now) < now;
                    reading.called_for.extend(is_called_for.then(|| given.clone()));
                }
                &Event::Aircraft(AircraftEvent::ModeSet { mode }) => {
                    let (callsign, action) = (own.callsign.clone(), Action::Mode(mode));
                    let action = match flight.is_fleet() {
                        true => Action::For { callsign, action: action.into() },
                        false => action,
                    };
                    modes.push((stamped.time_s, action));
                }
                _ => {}
            }
            let attributes = reading.shown;
            let seen = || Seen { attributes, mode: own.mode, link_lost: own.link_lost };
            reading.points.take(&stamped.event, seen).and_then(|point| cases.add(point, reading));
        })?;
        for reading in &mut fleet {
            reading.points.open.take().and_then(|point| cases.add(point, reading));
            cases.settle(reading);
        }
        for heard in replay.flight.calls.iter().skip(earlier_calls).filter(|it| it.place.is_some())
        {
            cases.calls += 1;
            cases.calls_obeyed += usize::from(heard.obeyed_after_s.is_some());
        }
        cases.flights.push(Original::of(path, grader, &replay, modes, &offers));
        Ok((cases, replay))
    }

    pub fn merge(&mut self, other: Self) {
        self.cases.extend(other.cases);
        self.flights.extend(other.flights);
        self.timed_out += other.timed_out;
        self.other_orders += other.other_orders;
        self.calls += other.calls;
        self.calls_obeyed += other.calls_obeyed;
    }

    /// Adds a turn point, if it shows a choice. In manual mode the operator steers anyway.
    fn add(&mut self, point: TurnPoint<Seen>, reading: &mut Reading) -> Option<()> {
        let TurnPoint { context: seen, advice, answer, overridden, given, offer, leg, .. } = point;
        // What the radio asked for says nothing of the advice.
        if given.iter().any(|given| reading.called_for.iter().any(|it| Arc::ptr_eq(it, given))) {
            return None;
        }
        let proposal = advice.filter(|_| seen.mode != Mode::Manual)?.proposal;
        if reading.refused.iter().any(|(earlier, _)| earlier.at_s != proposal.at_s) {
            self.settle(reading);
        }
        let is_left =
            |leg: &Leg| !proposal.prompt && leg.order.authority.is_advice() && !seen.link_lost;
        let overridden = match (given.as_ref().map(|given| &given.order), overridden, answer) {
            (Some(Order::Correct(_)), ..) => Some(Override::Correct),
            (_, Some(heading), _) => {
                // Whatever ways were refused first, the heading stands in place of the first advice.
                let first = reading.refused.drain(..).next();
                let (first, attributes) = first.or(seen.attributes.map(|it| (proposal, it)))?;
                let by = heading - (first.start().heading + first.turn());
                self.push(first.prompt, attributes, Some(Override::Steer(by)), reading);
                return Some(());
            }
            (Some(Order::Pass(_)), ..) => Some(Override::Pass),
            (Some(_), ..) => {
                self.other_orders += 1;
                return None;
            }
            _ if offer.is_some() => {
                reading.refused.push((proposal, seen.attributes?));
                return Some(());
            }
            (.., Some(Answer { kind: AnswerKind::Rejected | AnswerKind::Overridden, .. })) => {
                Some(Override::Hold)
            }
            (.., Some(Answer { flown: true, link_lost: false, .. })) => None,
            (.., Some(_)) => {
                self.timed_out += 1;
                return None;
            }
            _ if leg.is_some_and(|leg| is_left(&leg)) => None,
            _ => return None,
        };
        self.settle(reading);
        self.push(proposal.prompt, seen.attributes?, overridden, reading);
        Some(())
    }

    /// Takes the ways that were refused, with no heading after them, for plain rejections.
    fn settle(&mut self, reading: &mut Reading) {
        for (proposal, attributes) in std::mem::take(&mut reading.refused) {
            self.push(proposal.prompt, attributes, Some(Override::Hold), reading);
        }
    }

    fn push(
        &mut self,
        asked: bool,
        attributes: Attributes,
        overridden: Option<Override>,
        reading: &mut Reading,
    ) {
        self.cases.push(Case { asked, attributes, overridden, run: reading.runs.of(asked) });
        if overridden != Some(Override::Correct) {
            reading.runs = reading.runs.after(asked, overridden.is_some());
        }
    }
}
