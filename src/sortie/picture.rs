//! All that the panels draw, live and in review. It is folded from events alone.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::track::Track;
use super::{
    Alert, Authority, Comparison, Hazard, Manoeuvre, Order, Outcome, Perception, Proposal, Refusal,
    Reply, Response, Stretch, Tally, Window,
};
use crate::mission::{Action, Mission, Mode, Probe};
use crate::pilot::PilotKind;
use crate::world::{Field, Heading, Outlook, Pose, Situation, Waypoint};

/// The time accelerations on offer.
pub const ACCELERATIONS: [f64; 10] = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0];

/// A flight at one moment. A copy is cheap, however long the flight or large the field.
///
/// The map shows [`truth`](Self::truth). The advice, its outlooks, the alerts and the MILP are
/// faithful to [`perceived`](Self::perceived), which a trainee's screen must not draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// The mission as last loaded. The fields below hold whatever has changed since.
    pub mission: Arc<Mission>,
    /// Which pilot advises.
    pub pilot: PilotKind,
    /// The hash of its tree.
    pub tree: String,

    /// Mission time.
    pub time_s: f64,
    /// Wall-clock seconds since the flight was opened.
    pub wall_s: f64,
    /// Whether the operator has it running. See also [`Self::is_flowing`].
    pub running: bool,
    /// Whether it has left the briefing.
    pub started: bool,
    /// The acceleration asked for. See also [`Self::rate`].
    pub acceleration: f64,
    /// How it ended, once it has.
    pub outcome: Option<Outcome>,

    /// Who has authority.
    pub mode: Mode,
    /// The response window for the next prompt, in wall-clock seconds.
    pub window_s: f64,
    /// The heading from which the tolerance is measured.
    pub agreed: Heading,
    /// The operator's own heading, while it is pursued or held. Silence then keeps it in any mode.
    pub typed: Option<Heading>,
    /// A heading being previewed.
    pub draft: Option<Heading>,

    /// The leg being flown. There is none while the aircraft waits at T+0.
    pub leg: Option<Arc<Manoeuvre>>,
    /// The mission time of the next turn point.
    pub turn_point_s: f64,
    /// The advice for that turn point. There is none on the last leg.
    pub proposal: Option<Arc<Proposal>>,
    /// The response window, exactly while the proposal is waiting for an answer.
    pub window: Option<Window>,
    /// How the proposal's prompt was closed, once it has been.
    pub response: Option<Response>,
    /// Why the operator's last command was not obeyed, for a few seconds.
    pub refusal: Option<Refusal>,
    /// The alerts that stand, most urgent first.
    pub alerts: Vec<Alert>,
    /// Whether the MILP comparison is shown.
    pub comparing: bool,
    /// The MILP's latest answer. See [`Self::fresh_comparison`].
    pub comparison: Option<Arc<Comparison>>,

    /// The threats and zones as they really are.
    pub truth: Arc<Field>,
    /// The same, as the automation believes them to be.
    pub perceived: Arc<Field>,
    /// What makes the two differ.
    pub perception: Arc<Perception>,
    /// The whole route.
    pub route: Arc<[Waypoint]>,
    /// How many of its waypoints have been reached.
    pub reached: usize,
    /// The threats and zones that the aircraft is truly in.
    pub inside: Vec<Hazard>,

    /// Messages not yet acknowledged, oldest first.
    pub messages: Vec<Message>,
    /// Whether the operator's keys fail to reach the aircraft.
    pub link_lost: bool,
    /// Whether the instructor has frozen the flight.
    pub frozen: bool,
    /// The questions of a freeze. While there are any, time stands and the screen must be blank.
    pub questions: Vec<Probe>,
    /// How many of them have had their reply.
    pub questions_answered: usize,
    /// Every reply so far.
    pub replies: Arc<Vec<Reply>>,
    /// Whether the flight met its course's pass mark, and why.
    pub verdict: Option<(bool, String)>,

    pub(super) ledger: Ledger,
}

/// A message for the operator to acknowledge.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// What it says.
    pub text: String,
    /// When it came, on the wall clock.
    pub wall_s: f64,
}

/// What the engine must remember and no panel draws. With it, a flight can go on from any picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Ledger {
    /// The track and the tally cover the flight up to this mission time.
    pub settled_s: f64,
    pub track: Track,
    pub tally: Tally,
    /// The mission time at which the flight is given up.
    pub limit_s: f64,
    /// The highest proposal number so far.
    pub proposals: u64,
    /// Counts the states that advice was given or needed for, to tell a stale MILP result.
    pub state: u64,
    /// Something has changed since the last advice.
    pub outdated: bool,
    /// The operator's own order for the next turn point.
    pub ordered: Option<Order>,
    /// When the last prompt closed, on the wall clock.
    pub closed_wall_s: Option<f64>,
    /// When the last command was refused, on the clock of flowing time.
    pub refused_s: f64,
    /// The clocks at the last event.
    pub clocks: super::fold::Clocks,
    /// The threats that have appeared or changed since the last advice.
    pub changed: Vec<String>,
    /// The cues of the script that are done.
    pub cued: Arc<BTreeSet<usize>>,
    /// What the instructor has injected, and when, to outlast a reload of the mission.
    pub injected: Arc<Vec<(f64, Action)>>,
    pub lasting: super::action::Lasting,
}

impl Picture {
    /// Where the aircraft is now.
    pub fn pose(&self) -> Pose {
        self.pose_at(self.time_s)
    }

    /// Where the aircraft is at any mission time on the current leg.
    pub fn pose_at(&self, time_s: f64) -> Pose {
        self.leg.as_ref().map_or(self.mission.start, |leg| leg.pose_at(time_s))
    }

    /// The track flown up to now, oldest first. Reverse it to draw only the latest.
    pub fn track(&self) -> impl DoubleEndedIterator<Item = Stretch> + '_ {
        self.ledger.track.iter().chain(self.stretches(self.ledger.settled_s, self.time_s))
    }

    /// The path from here to the next turn point.
    pub fn rest_of_leg(&self) -> Vec<Stretch> {
        self.stretches(self.time_s, self.turn_point_s)
    }

    /// The totals up to now.
    pub fn tally(&self) -> Tally {
        let mut tally = self.ledger.tally.clone();
        for stretch in self.stretches(self.ledger.settled_s, self.time_s) {
            tally.fly(&stretch, &self.truth, self.mission.aircraft);
        }
        tally
    }

    /// The waypoints not yet reached.
    pub fn route_ahead(&self) -> &[Waypoint] {
        self.route.get(self.reached..).unwrap_or_default()
    }

    /// The aircraft now, in a field: [`Self::truth`] or [`Self::perceived`].
    pub fn situation<'a>(&'a self, field: &'a Field) -> Situation<'a> {
        let aircraft = self.mission.aircraft;
        Situation { aircraft, pose: self.pose(), route: self.route_ahead(), field }
    }

    /// The aircraft at a proposal's turn point, in a field.
    pub fn situation_at<'a>(&'a self, proposal: &Proposal, field: &'a Field) -> Situation<'a> {
        let route = self.route.get(proposal.waypoint..).unwrap_or_default();
        Situation { aircraft: self.mission.aircraft, pose: proposal.start(), route, field }
    }

    /// What will be flown at the next turn point if the operator does nothing more.
    pub fn next_order(&self) -> Order {
        let (Some(proposal), None) = (&self.proposal, self.ledger.ordered) else {
            return self.ledger.ordered.unwrap_or_else(|| self.holding_order());
        };
        let authority = match (self.response, self.mode) {
            (Some(response), _) if !response.flown => return self.holding_order(),
            (Some(Response { answer: super::Answer::Accepted, .. }), _) => Authority::Accepted,
            (Some(_), _) => Authority::Unvetoed,
            (None, _) if self.typed.is_some() => return self.holding_order(),
            (None, Mode::Manual) => return self.holding_order(),
            (None, Mode::Auto) => Authority::Auto,
            (None, _) if !proposal.prompt => Authority::Correction,
            (None, Mode::Exception) => Authority::Unvetoed,
            (None, Mode::Consent) => return self.holding_order(),
        };
        Order { turn: proposal.turn(), authority }
    }

    /// The heading that is held if the proposal is not flown.
    pub fn held_heading(&self) -> Heading {
        let aim = self.leg.as_ref().map_or(self.mission.start.heading, |leg| leg.aim());
        self.typed.unwrap_or(aim)
    }

    pub(super) fn holding_order(&self) -> Order {
        let turn = self.held_heading() - self.pose_at(self.turn_point_s).heading;
        Order {
            turn: turn.limited(self.mission.aircraft.max_turn),
            authority: if self.typed.is_some() { Authority::Typed } else { Authority::Hold },
        }
    }

    /// What follows from confirming the heading being previewed, from here and now.
    pub fn preview(&self) -> Option<Outlook> {
        Some(crate::pilot::project_heading(&self.situation(&self.perceived), self.draft?))
    }

    /// The MILP's answer, if it is for the state that the proposal is for. Any other is stale.
    pub fn fresh_comparison(&self) -> Option<&Comparison> {
        self.comparison.as_deref().filter(|comparison| comparison.state == self.ledger.state)
    }

    /// Whether an instructor's freeze, or one for questions, holds the flight.
    pub fn is_frozen(&self) -> bool {
        self.frozen || !self.questions.is_empty()
    }

    /// Whether the clocks are going: it is running, not frozen and not over.
    pub fn is_flowing(&self) -> bool {
        self.running && !self.is_frozen() && self.outcome.is_none()
    }

    /// Mission seconds to each wall-clock second: the acceleration, slowed to fit an open window.
    pub fn rate(&self) -> f64 {
        match self.window {
            _ if !self.is_flowing() => 0.0,
            Some(window) if window.left_s > 0.0 => {
                self.acceleration.min((self.turn_point_s - self.time_s).max(0.0) / window.left_s)
            }
            _ => self.acceleration,
        }
    }

    pub(super) fn stretches(&self, from_s: f64, to_s: f64) -> Vec<Stretch> {
        self.leg.iter().flat_map(|leg| leg.stretches(from_s, to_s)).collect()
    }
}
