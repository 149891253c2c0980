//! What can be asked of one aircraft, and what happens to it.

use std::sync::Arc;

use super::alerts::{Alert, Concern, News};
use super::flying::{Leg, Turning};
use super::proposal::{Answer, Appraised};
use super::refusal::Refusal;
use super::{Comparison, Given, Merit, Order, Outcome, Path, ProposalId};
use crate::mission::Mode;
use crate::pilot::Appraisal;
use crate::vehicle::Link;
use crate::world::{Hazard, Heading, Pass, Trajectory};

/// A leg that has begun, with what its turn is truly worth.
pub type AppraisedLeg = (Arc<Leg>, Option<Appraisal>);

/// An answer names the proposal that was on the screen when its key was pressed.
#[derive(Clone, Debug)]
pub enum AircraftCommand {
    /// Fly this proposal. It also ends the holding of an own heading.
    Accept(ProposalId),
    Reject(ProposalId),
    /// Fly the MILP's turn in place of this proposal.
    TakeMilp(ProposalId),
    /// Show what follows from a heading that is not yet confirmed, or put it away.
    Draft(Option<Heading>),
    /// Start a new leg toward a heading at once, then hold it until a proposal is accepted.
    Steer(Heading),
    /// The same, confirmed a second time: the guard lets it cross the zone of this name.
    Cross(Heading, String),
    Mode(Mode),
    /// With the manoeuvre that its preview showed.
    Order(Order, Option<Arc<Path>>),
    /// Show or hide the MILP comparison.
    Compare(bool),
    Compared(Comparison),
    /// Put news among the alerts for a while, or take it away.
    Announce(News),
    Retract(News),
}

#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum AircraftEvent {
    /// The operator put it on the screen.
    Selected,
    /// There is no room to set off, so it waits until this mission time.
    Delayed(f64),
    /// Its part in a fleet's flight is over.
    Finished(Outcome),
    ModeSet {
        mode: Mode,
    },
    /// It withdraws any prompt still open, which then has no answer.
    Proposed(Appraised),
    Answered(Answer),
    /// The operator ordered the next turn: the MILP's, or advice that had not asked.
    Ordered(Turning),
    Drafted(Option<Heading>),
    /// The operator gave a heading. A leg toward it follows.
    Steered(Heading),
    /// That heading may cross the zone of this name.
    Excused(String),
    #[strum(serialize = "order")]
    Given(Arc<Given>),
    /// A way was rejected, so this one is advised next. With what it is truly worth beside the best.
    Offered((Vec<Pass>, Option<Merit>)),
    Leg(AppraisedLeg),
    /// How things now stand with a vehicle that keeps its own clock.
    Linked(Arc<Link>),
    /// The vehicle was seen to fly other than was predicted: this is the leg from now on.
    Observed(Trajectory),
    /// A waypoint was reached: 1 for the first.
    Reached {
        waypoint: usize,
        name: String,
    },
    /// The aircraft truly entered a threat, or crossed to the wrong side of a zone.
    Entered(Hazard),
    Left(Hazard),
    Raised(Alert),
    Cleared(Concern),
    /// A command was not obeyed.
    Ignored {
        why: Refusal,
    },
    Comparing {
        on: bool,
    },
    Compared(Arc<Comparison>),
}
