//! From a flight's events to cases: each proposal, and what the operator did about it.

use std::path::Path;

use super::attributes::{Attributes, attributes};
use crate::input::Problem;
use crate::log::{self, Replay};
use crate::mission::Mode;
use crate::session::{Event, Flight, FlightEvent, Stamped, TurnPoint, TurnPoints};
use crate::supervise::{Answer, AnswerKind, Leg};
use crate::world::Turn;

/// How a proposal was overridden.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Override {
    /// It was refused, for straight on or for an order.
    Hold,
    /// Another heading was given: this far from the one that the proposed leg ends on.
    Steer(Turn),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Case {
    pub asked: bool,
    pub attributes: Attributes,
    /// None if it was accepted, or left to be flown.
    pub overridden: Option<Override>,
}

/// The choices of one operator, over any number of flights.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cases {
    pub(super) cases: Vec<Case>,
    pub(super) flights: usize,
    /// Prompts whose time ran out where silence is no choice: in consent mode, or on a lost link.
    pub(super) timed_out: usize,
}

impl Cases {
    /// The cases in a log, and the log's header and health.
    pub fn read(path: &Path) -> Result<(Self, Replay), Problem> {
        let (mut cases, mut points) = (Self::default(), TurnPoints::default());
        let replay = log::replay(path, |Stamped { event, .. }, flight| {
            // All before a take-over was another operator's doing.
            if let Event::Flight(
                FlightEvent::Began { .. } | FlightEvent::Resumed { taken_over_by: Some(_), .. },
            ) = event
            {
                cases = Self { flights: 1, ..Self::default() };
            }
            points.take(event, || flight.clone()).and_then(|point| cases.add(point));
        })?;
        points.open.and_then(|point| cases.add(point));
        Ok((cases, replay))
    }

    pub fn merge(&mut self, other: Self) {
        self.cases.extend(other.cases);
        self.flights += other.flights;
        self.timed_out += other.timed_out;
    }

    /// Adds a turn point, if it shows a choice. In manual mode the operator steers anyway.
    fn add(
        &mut self,
        TurnPoint { context: flight, advice, answer, overridden, leg, .. }: TurnPoint<Flight>,
    ) -> Option<()> {
        let proposal = advice.filter(|_| flight.selected().mode != Mode::Manual)?.proposal;
        let is_left = |leg: &Leg| {
            !proposal.prompt && leg.order.authority.is_advice() && !flight.selected().link_lost
        };
        let overridden = match (overridden, answer) {
            (Some(heading), _) => {
                Some(Override::Steer(heading - (proposal.start().heading + proposal.turn())))
            }
            (_, Some(Answer { kind: AnswerKind::Rejected | AnswerKind::Overridden, .. })) => {
                Some(Override::Hold)
            }
            (_, Some(Answer { flown: true, link_lost: false, .. })) => None,
            (_, Some(_)) => {
                self.timed_out += 1;
                return None;
            }
            (None, None) if leg.is_some_and(|leg| is_left(&leg)) => None,
            (None, None) => return None,
        };
        let attributes = attributes(&flight, &proposal);
        self.cases.push(Case { asked: proposal.prompt, attributes, overridden });
        Some(())
    }
}
