//! Frames waiting to be sent, and asking again for what has not been answered.

use mavlink::{MAVLinkV2MessageRaw, MavHeader, MessageData};

use crate::vehicle::link::hearing::Sender;

/// Wilco's component: the first that MAVLink leaves to users, so no ground station has it.
pub const COMPONENT: u8 = 25;
/// The system number that a ground station has unless the vehicle wants another.
const USUAL_SYSTEM: u8 = 255;
/// Wall-clock seconds between tries, and how many are made.
const RETRY_S: f64 = 0.3;
const TRIES: u8 = 8;

#[derive(Debug)]
pub struct Outbox {
    pub system: u8,
    pub vehicle: Sender,
    pub frames: Vec<Vec<u8>>,
    sequence: u8,
}

impl Default for Outbox {
    fn default() -> Self {
        Self { system: USUAL_SYSTEM, vehicle: (0, 0), frames: Vec::new(), sequence: 0 }
    }
}

impl Outbox {
    pub fn send(&mut self, message: &impl MessageData) {
        let (mut frame, sequence) = (MAVLinkV2MessageRaw::new(), self.sequence);
        let header = MavHeader { system_id: self.system.into(), component_id: COMPONENT, sequence };
        frame.serialize_message_data(header, message);
        self.frames.push(frame.raw_bytes().into());
        self.sequence = sequence.wrapping_add(1);
    }
}

/// The tries at one question.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tries {
    pub made: u8,
    next_s: f64,
}

impl Tries {
    /// Whether to send now, which counts as a try.
    pub fn is_due(&mut self, now_s: f64) -> bool {
        let is_due = now_s >= self.next_s && self.made < TRIES;
        if is_due {
            (self.made, self.next_s) = (self.made + 1, now_s + RETRY_S);
        }
        is_due
    }

    /// Whether the last has had its time.
    pub fn are_spent(&self, now_s: f64) -> bool {
        self.made == TRIES && now_s >= self.next_s
    }
}
