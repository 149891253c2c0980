//! From a flight's events to cases: each proposal, and what the operator did about it.

use std::path::Path;

use super::attributes::{Attributes, attributes};
use crate::input::Problem;
use crate::log::{self, Replay};
use crate::mission::Mode;
use crate::sortie::{Answer, Authority, Event, Picture, ProposalId};
use crate::world::{Heading, Turn};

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

/// The proposal on the screen, until its fate is known.
#[derive(Clone, Debug, PartialEq)]
struct Open {
    id: ProposalId,
    asked: bool,
    attributes: Attributes,
    turn: Turn,
    heading: Heading,
    deed: Option<Deed>,
}

/// The choices of one operator, over any number of flights.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cases {
    pub(super) cases: Vec<Case>,
    pub(super) flights: usize,
    /// Prompts whose time ran out where silence is no choice: in consent mode, or on a lost link.
    pub(super) timed_out: usize,
    open: Option<Open>,
}

impl Cases {
    /// The cases in a log, and the log's header and health.
    pub fn read(path: &Path) -> Result<(Self, Replay), Problem> {
        let mut cases = Self::default();
        let replay = log::replay(path, |record, picture| cases.take(&record.event, picture))?;
        cases.close();
        Ok((cases, replay))
    }

    /// Adds another's cases to these.
    pub fn merge(&mut self, other: Self) {
        self.cases.extend(other.cases);
        self.flights += other.flights;
        self.timed_out += other.timed_out;
    }

    /// Takes one flight's next event, with the picture just after it.
    fn take(&mut self, event: &Event, picture: &Picture) {
        match (event, &mut self.open) {
            // All before a take-over was another operator's doing.
            (Event::Began { .. } | Event::Resumed { taken_over_by: Some(_) }, open) => {
                let open = open.take().filter(|open| open.deed.is_none());
                *self = Self { flights: 1, open, ..Self::default() };
            }
            // A proposal that is restated keeps its answer, and what was seen when it was given.
            (Event::Proposed(new), Some(open)) if open.id == new.id && open.deed.is_some() => {}
            (Event::Proposed(proposal), _) => {
                self.close();
                // In manual mode the operator steers anyway, and overrides nothing.
                self.open = (picture.mode != Mode::Manual).then(|| Open {
                    id: proposal.id,
                    asked: proposal.prompt,
                    attributes: attributes(picture, proposal),
                    turn: proposal.turn(),
                    heading: proposal.heading(),
                    deed: None,
                });
            }
            (Event::Answered(response), Some(open)) => match response.answer {
                Answer::Rejected | Answer::Overridden => open.deed = Some(Deed::Rejected),
                _ if response.flown && !response.link_lost => open.deed = Some(Deed::Left),
                _ => self.timed_out += 1,
            },
            (Event::Steered { heading_deg }, Some(open)) => {
                open.deed = Some(Deed::Steered(*heading_deg - open.heading));
            }
            (Event::Ordered(order), Some(open)) if order.authority == Authority::Milp => {
                open.deed = Some(Deed::Steered(order.turn - open.turn));
            }
            (Event::Leg(leg), Some(open)) => {
                if !open.asked && leg.order.authority.is_advice() && !picture.link_lost {
                    open.deed = Some(Deed::Left);
                }
                self.close();
            }
            _ => {}
        }
    }

    fn close(&mut self) {
        if let Some(Open { asked, attributes, deed: Some(deed), .. }) = self.open.take() {
            self.cases.push(Case { asked, attributes, deed });
        }
    }
}
