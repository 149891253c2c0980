//! Reading a vehicle's route or its fence, an item at a time.

use mavlink::dialects::ardupilotmega::{
    MISSION_ACK_DATA, MISSION_REQUEST_INT_DATA, MISSION_REQUEST_LIST_DATA, MavMissionResult,
};

use super::outbox::{Outbox, Tries};
use crate::vehicle::link::hearing::{Frame, Item, List, ListKind};

/// An item is asked for in so many rounds of tries: a long route has many chances to be unlucky.
const ROUNDS: u8 = 3;

/// Why a list was not had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Failure {
    #[strum(to_string = "it did not answer")]
    Unanswered,
    #[strum(to_string = "it refused")]
    Refused,
}

#[derive(Debug)]
pub struct Download {
    list: List,
    tries: Tries,
    rounds: u8,
    pub result: Option<Result<Vec<Item>, Failure>>,
}

impl Download {
    pub fn new(kind: ListKind) -> Self {
        Self { list: List::new(kind), tries: Tries::default(), rounds: 0, result: None }
    }

    pub fn kind(&self) -> ListKind {
        self.list.kind
    }

    /// Takes in a frame of the vehicle's.
    pub fn take(&mut self, frame: &Frame, outbox: &mut Outbox) {
        let ((target_system, target_component), mission_type) =
            (outbox.vehicle, self.list.kind.mission_type());
        let is_refusal = |it: MISSION_ACK_DATA| {
            (it.mission_type, it.target_system) == (mission_type, outbox.system)
                && it.mavtype != MavMissionResult::MAV_MISSION_ACCEPTED
        };
        if self.result.is_some() {
        } else if frame.read().is_some_and(is_refusal) {
            self.result = Some(Err(Failure::Refused));
        } else if self.list.take(frame, target_system) {
            (self.tries, self.rounds, self.result) =
                (Tries::default(), 0, self.list.whole().map(Ok));
            if self.result.is_some() {
                let mavtype = MavMissionResult::MAV_MISSION_ACCEPTED;
                let opaque_id = 0;
                outbox.send(&MISSION_ACK_DATA {
                    target_system,
                    target_component,
                    mavtype,
                    mission_type,
                    opaque_id,
                });
            }
        }
    }

    pub fn tick(&mut self, now_s: f64, outbox: &mut Outbox) {
        let ((target_system, target_component), mission_type) =
            (outbox.vehicle, self.list.kind.mission_type());
        if self.tries.is_due(now_s) {
            match self.list.first_lacking() {
                Some(seq) => outbox.send(&MISSION_REQUEST_INT_DATA {
                    seq,
                    target_system,
                    target_component,
                    mission_type,
                }),
                None => outbox.send(&MISSION_REQUEST_LIST_DATA {
                    target_system,
                    target_component,
                    mission_type,
                }),
            }
        } else if self.tries.are_spent(now_s) {
            (self.tries, self.rounds) = (Tries::default(), self.rounds + 1);
            self.result = (self.rounds == ROUNDS).then_some(Err(Failure::Unanswered));
        }
    }
}
