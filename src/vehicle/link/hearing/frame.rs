//! One MAVLink frame among bytes. The crate's own reader cannot say where a frame lies or what it
//! skipped, and a log needs both.

use mavlink::dialects::ardupilotmega::MavMessage;
use mavlink::{MAV_STX, MAV_STX_V2, MavlinkVersion, Message, MessageData, calculate_crc, consts};

pub const LONGEST_FRAME: usize = consts::MAX_FRAME_SIZE;

/// The numbers of a system and of a component in it.
pub type Sender = (u8, u8);

#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub sender: Sender,
    pub id: u32,
    pub payload: &'a [u8],
}

/// What some bytes begin with. A length is the frame's own.
#[derive(Clone, Copy, Debug)]
pub enum Found<'a> {
    Frame(Frame<'a>, usize),
    /// What may be a frame of another dialect, whose checksum cannot be checked.
    Foreign(usize),
    /// The start of a frame, perhaps.
    Short,
    Noise,
}

/// The first place at which a frame could begin.
pub fn find_start(bytes: &[u8]) -> Option<usize> {
    memchr::memchr2(MAV_STX, MAV_STX_V2, bytes)
}

/// The frame of either version that these bytes begin with. A signature is passed over, unchecked.
pub fn frame_at(bytes: &[u8]) -> Found<'_> {
    let (length, header, signature, sender, id) = match *bytes {
        [MAV_STX, length, _, system, component, id, ..] => {
            (length, consts::v1::HEADER_SIZE, 0, (system, component), u32::from(id))
        }
        [MAV_STX_V2, length, flags, _, _, system, component, a, b, c, ..] => {
            let signature = match flags {
                0 => 0,
                consts::v2::IFLAG_SIGNED => consts::v2::SIGNATURE_SIZE,
                _ => return Found::Noise,
            };
            let id = u32::from_le_bytes([a, b, c, 0]);
            (length, consts::v2::MIN_HEADER_SIZE, signature, (system, component), id)
        }
        [] | [MAV_STX | MAV_STX_V2, ..] => return Found::Short,
        _ => return Found::Noise,
    };
    let payload = consts::STX_SIZE + header;
    let checksum = payload + usize::from(length);
    let end = checksum + consts::CHECKSUM_SIZE + signature;
    if bytes.len() < end {
        return Found::Short;
    }
    let crc = calculate_crc(&bytes[consts::STX_SIZE..checksum], MavMessage::extra_crc(id));
    if bytes[checksum..].starts_with(&crc.to_le_bytes()) {
        Found::Frame(Frame { sender, id, payload: &bytes[payload..checksum] }, end)
    } else if MavMessage::default_message_from_id(id).is_none() {
        Found::Foreign(end)
    } else {
        Found::Noise
    }
}

impl Frame<'_> {
    /// Its message, if it is of this kind and holds only values that the dialect knows.
    pub fn read<M: MessageData>(&self) -> Option<M> {
        (self.id == M::ID).then(|| M::deser(MavlinkVersion::V2, self.payload).ok())?
    }
}
