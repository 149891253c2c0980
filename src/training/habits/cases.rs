//! From a flight's events to cases: each proposal, and what the operator did about it.

use std::path::Path;

use super::attributes::{Attributes, attributes};
use crate::input::Problem;
use crate::log::{self, Replay};
use crate::mission::Mode;
use crate::session::{Event, Flight, FlightEvent, Stamped, TurnPoint, TurnPoints};
use crate::supervise::{Answer, AnswerKind, Leg};
use crate::world::Turn;

/// What was done about a proposal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Deed {
    /// It was accepted, or left to be flown.
    Left,
    /// It was refused, and the heading held.
    Rejected,
    /// Another heading was given: this far from the proposed one.
    Steered(Turn),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Case {
    pub asked: bool,
    pub attributes: Attributes,
    pub deed: Deed,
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

    /// Adds another's cases to these.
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
        let deed = match (overridden, answer) {
            (Some(heading), _) => Deed::Steered(heading - proposal.heading()),
            (_, Some(Answer { kind: AnswerKind::Rejected | AnswerKind::Overridden, .. })) => {
                Deed::Rejected
            }
            (_, Some(Answer { flown: true, link_lost: false, .. })) => Deed::Left,
            (_, Some(_)) => {
                self.timed_out += 1;
                return None;
            }
            (None, None) => is_left(&*leg?).then_some(Deed::Left)?,
        };
        self.cases.push(Case {
            asked: proposal.prompt,
            attributes: attributes(&flight, &proposal),
            deed,
        });
        Some(())
    }
}
