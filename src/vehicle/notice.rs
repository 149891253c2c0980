//! What the operator is told about a remote vehicle, and why Wilco would not command one.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use crate::world::duration_words;

/// Something that a vehicle said or did, or that became of a command to it.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// The autopilot's own words, with MAVLink's severity: 0 is an emergency, and 7 debugging.
    Said {
        severity: u8,
        text: String,
    },
    Mode(String),
    Armed(bool),
    /// The autopilot's own fence is breached, or no longer.
    Breach(bool),
    Restarted,
    /// Positions have come again, after so many of the vehicle's seconds without.
    Gap(f64),
    Taken,
    NotTaken(Hindrance),
    /// Control waits until the aircraft is where it can be kept out of every zone.
    NoClearWay,
    /// The vehicle was left in this mode.
    GivenBack(String),
    /// Control was to be given back while the telemetry was stale.
    NotGivenBack,
    /// Wilco is giving control back unasked.
    GivingBack(Hindrance),
    /// Someone else, or a failsafe, chose this mode while Wilco had control.
    Ousted(String),
    /// With the vehicle's word for why.
    Refused(Asked, String),
    Unanswered(Asked),
}

/// What a command asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Asked {
    #[strum(to_string = "the change to GUIDED")]
    Guided,
    #[strum(to_string = "the change to LOITER")]
    Loiter,
    #[strum(to_string = "a course")]
    Course,
    #[strum(to_string = "the request for five positions a second")]
    Positions,
}

/// Why Wilco does not take control, or does not keep it.
#[derive(Clone, Debug, PartialEq)]
pub enum Hindrance {
    NotArduPlane,
    Vtol,
    NotSimulated,
    /// The vehicle has not given this parameter.
    Unread(&'static str),
    /// These parameters must be set to 1.
    Failsafe(Vec<&'static str>),
    /// Another station's heartbeats, under the number in this parameter, would hold the failsafe off.
    Rival(&'static str, u8),
    NotFlying,
    Stale,
    /// The vehicle has accepted no course for some seconds.
    Unheeded,
    /// No leg has come from the session for some seconds.
    Stalled,
}

impl Hindrance {
    /// Whether it is what the vehicle is, which no setting and no waiting changes.
    pub fn is_for_good(&self) -> bool {
        matches!(self, Self::NotArduPlane | Self::Vtol | Self::NotSimulated)
    }
}

/// How much a notice matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    High,
    Middling,
    Low,
}

impl Notice {
    pub fn urgency(&self) -> Urgency {
        use Notice::*;
        match self {
            Said { severity: ..=2, .. } | Breach(true) | GivingBack(_) | Ousted(_) => Urgency::High,
            Refused(Asked::Loiter, _) | Unanswered(Asked::Loiter) | NotGivenBack => Urgency::High,
            Said { severity: ..=4, .. } | Restarted | Gap(_) | NotTaken(_) => Urgency::Middling,
            Refused(..) | Unanswered(_) | NoClearWay => Urgency::Middling,
            Said { .. } | Mode(_) | Armed(_) | Breach(false) | Taken | GivenBack(_) => Urgency::Low,
        }
    }
}

impl Display for Notice {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Said { text, .. } => write!(f, "the vehicle says: {text}"),
            Self::Mode(mode) => write!(f, "the vehicle is in {mode}"),
            Self::Armed(true) => f.write_str("the vehicle is armed"),
            Self::Armed(false) => f.write_str("the vehicle is disarmed"),
            Self::Breach(true) => f.write_str("the autopilot reports a breach of its fence"),
            Self::Breach(false) => f.write_str("the autopilot's fence is no longer breached"),
            Self::Restarted => f.write_str("the autopilot has restarted"),
            Self::Gap(s) => write!(f, "positions have come again, after {}", duration_words(*s)),
            Self::Taken => f.write_str("Wilco has control"),
            Self::NotTaken(why) => write!(f, "control is not taken: {why}"),
            Self::NoClearWay => f.write_str("control waits until there is a clear way on"),
            Self::GivenBack(mode) => write!(f, "control is given back, in {mode}"),
            Self::NotGivenBack => {
                f.write_str("with no telemetry, the vehicle is left to its failsafe")
            }
            Self::GivingBack(why) => write!(f, "Wilco is giving control back: {why}"),
            Self::Ousted(mode) => write!(
                f,
                "the mode was changed to {mode}, and not by Wilco, which has stopped commanding"
            ),
            Self::Refused(asked, why) => write!(f, "the vehicle refused {asked} ({why})"),
            Self::Unanswered(asked) => write!(f, "the vehicle did not confirm {asked}"),
        }
    }
}

impl Display for Hindrance {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::NotArduPlane => f.write_str("Wilco commands only ArduPlane"),
            Self::Vtol => f.write_str("Wilco does not command a VTOL"),
            Self::NotSimulated => f.write_str("the vehicle does not report itself as simulated"),
            Self::Unread(name) => write!(f, "its failsafe is unknown, as it has not given {name}"),
            Self::Failsafe(names) => write!(
                f,
                "its failsafe would not end a held course; set {}",
                names.iter().map(|name| format!("{name} to 1")).format(" and ")
            ),
            Self::Rival(name, system) => write!(
                f,
                "another station is system {system}, and would hold the failsafe off; close it, or \
                 set {name} to a number that no station uses"
            ),
            Self::NotFlying => f.write_str("the vehicle is not flying; take off first"),
            Self::Stale => f.write_str("the telemetry is stale"),
            Self::Unheeded => f.write_str("the vehicle accepts no course"),
            Self::Stalled => f.write_str("the console has fallen behind the vehicle"),
        }
    }
}
