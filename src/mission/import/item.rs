//! MAVLink mission items, which both ground-station formats are lists of.

use crate::input::{Flaw, Problem, SourceText, Within, check_range};
use crate::mission::{LatLon, limits};
use crate::world::{Keep, rounded};

/// Where in its file something is, kept small as there may be a great many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spot {
    /// The row of a `QGC WPL` file that starts at this byte.
    Row(usize),
    /// An item of a plan, and within a survey or corridor its own item.
    Item(usize, Option<usize>),
    /// An entry in one of the lists of a plan's `geoFence`.
    Fence(&'static str, usize),
}

impl Spot {
    pub fn problem(self, source: &SourceText, flaw: Flaw) -> Problem {
        match self {
            Self::Row(at) => source.problem_near(Some(at), flaw),
            Self::Item(outer, None) => {
                source.locate_json(flaw.item(outer).key("items").key("mission"))
            }
            Self::Item(outer, Some(inner)) => {
                let flaw = flaw.item(inner).key("Items").key("TransectStyleComplexItem");
                Self::Item(outer, None).problem(source, flaw)
            }
            Self::Fence(list, index) => {
                source.locate_json(flaw.item(index).key(list).key("geoFence"))
            }
        }
    }
}

/// An item as a file has it. A parameter that is null or absent is NaN, as in MAVLink.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fields {
    pub command: u32,
    pub frame: u32,
    /// p1 to p4, latitude, longitude and altitude.
    pub params: [f64; 7],
}

/// What an item means to Wilco.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
    /// Fly to a place. The name is empty for an ordinary waypoint.
    Go(LatLon, &'static str),
    ReturnHome,
    /// `repeats` is `None` for ever.
    Jump {
        to: Label,
        repeats: Option<u64>,
    },
    Tag(u64),
    SpeedMps(f64),
    /// One of so many corners of a polygon.
    Corner {
        keep: Keep,
        of: usize,
        place: LatLon,
    },
    /// With no centre, it is round home.
    Circle {
        keep: Keep,
        centre: Option<LatLon>,
        radius_m: f64,
    },
    /// Nothing that Wilco models.
    Other,
}

/// What a jump aims at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Label {
    /// A `doJumpId`, or a row's sequence number.
    Number(u64),
    Tag(u64),
}

/// An item of a mission or a fence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub number: Option<u64>,
    pub command: Command,
    pub spot: Spot,
}

impl Fields {
    pub fn new(command: f64, frame: f64, params: [f64; 7]) -> Result<Self, Flaw> {
        let code = |what, value| Ok(u32::try_from(whole(what, value)?).unwrap_or(u32::MAX));
        let (command, frame) = (code("the command", command)?, code("the frame", frame)?);
        Ok(Self { command, frame, params })
    }

    /// The item's meaning. The numbers are those of MAVLink's `MAV_CMD`.
    pub fn command(&self) -> Result<Command, Flaw> {
        let [p1, p2, ..] = self.params;
        let go = |name| Ok(self.place()?.map_or(Command::Other, |place| Command::Go(place, name)));
        let side = |inclusion| if self.command == inclusion { Keep::In } else { Keep::Out };
        let fence_place = || {
            let remedy = "give it a latitude and longitude, or remove it";
            self.place()?.ok_or_else(|| Flaw::new("this fence point has no position", remedy))
        };
        let jump = |label: fn(u64) -> Label| {
            let repeats =
                if p2 == -1.0 { None } else { Some(whole("the jump's repeat count", p2)?) };
            Ok(Command::Jump { to: label(whole("the jump's target", p1)?), repeats })
        };
        Ok(match self.command {
            16..=19 | 31 | 36 | 82 | 94 => go("")?,
            21 | 85 => go("the landing point")?,
            22 | 84 => go("the take-off point")?,
            20 => Command::ReturnHome,
            177 => jump(Label::Number)?,
            600 => Command::Tag(whole("the tag", p1)?),
            601 => jump(Label::Tag)?,
            // Types 2 and 3 are rates of climb and descent; a speed of 0 or less means no change.
            178 if !(2.0..).contains(&p1) && p2 > 0.0 => Command::SpeedMps(speed(p2)?),
            5001 | 5002 => Command::Corner {
                keep: side(5001),
                of: whole("the polygon's number of corners", p1)? as usize,
                place: fence_place()?,
            },
            5003 | 5004 => Command::Circle {
                keep: side(5003),
                centre: Some(fence_place()?),
                radius_m: radius(p1)?,
            },
            5005 => Command::Circle { keep: Keep::In, centre: None, radius_m: radius(p1)? },
            _ => Command::Other,
        })
    }

    /// What of the item Wilco leaves behind, as a noun.
    pub fn left_out(&self, command: Command) -> Option<&'static str> {
        Some(match self.command {
            17..=19 | 31 | 93 => "loiter time",
            16 | 82 if self.params[0] > 0.0 => "loiter time",
            36 | 82 => "curved leg",
            94 | 211 | 42600 => "payload command",
            _ if command != Command::Other => return None,
            16 => "positionless waypoint",
            21 | 85 => "vertical landing",
            22 | 84 => "vertical take-off",
            178 => "throttle or climb-rate command",
            188 | 189 => "landing-sequence marker",
            195..=198 | 200..=206 | 214 | 260 | 525..=535 => "camera command",
            1000 | 1001 | 2000..=2005 | 2500..=2505 => "camera command",
            5000 => "fence return point",
            5100 => "rally point",
            _ => "other command",
        })
    }

    /// The item's position. 0, 0 stands for "here", and frame 2 has none.
    pub fn place(&self) -> Result<Option<LatLon>, Flaw> {
        let [.., latitude, longitude, _] = self.params;
        let is_unset = |degrees: f64| degrees == 0.0 || degrees.is_nan();
        match self.frame {
            2 => Ok(None),
            _ if is_unset(latitude) && is_unset(longitude) => Ok(None),
            _ if latitude.is_nan() || longitude.is_nan() => Err(Flaw::new(
                "half of the position is missing or NaN",
                "give both the latitude and the longitude",
            )),
            0 | 3 | 5 | 6 | 10 | 11 => place(latitude, longitude).map(Some),
            frame => Err(Flaw::new(
                format!("the position is in frame {frame}, which is not latitude and longitude"),
                "save the mission with global positions (frame 0, 3 or 10)",
            )),
        }
    }
}

/// A place, rounded as a mission file holds it, so that a plan and its import fly alike.
pub(super) fn place(latitude: f64, longitude: f64) -> Result<LatLon, Flaw> {
    LatLon::new(latitude, longitude).map(LatLon::rounded)
}

/// A circle's radius in metres, to the millimetre.
pub(super) fn radius(metres: f64) -> Result<f64, Flaw> {
    Ok(rounded(check_range("radius", metres, limits::RADIUS_M)?, 3))
}

pub(super) fn speed(mps: f64) -> Result<f64, Flaw> {
    check_range("speed", mps, limits::SPEED_MPS)
}

/// A count or a number that names something, which the formats hold as a float.
pub(super) fn whole(what: &str, value: f64) -> Result<u64, Flaw> {
    if value >= 0.0 && value.fract() == 0.0 {
        return Ok(value as u64);
    }
    Err(Flaw::new(format!("{what} is {value:?}"), "give a whole number that is not negative"))
}

/// The places that a mission flies to.
#[derive(Debug, Default)]
pub(super) struct Route {
    pub stops: Vec<Stop>,
    pub jumps: usize,
    /// Endless loops, each flown once.
    pub endless_loops: usize,
    /// Navigation points that the autopilot would never come to.
    pub unreached: usize,
    pub returns_home: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub place: LatLon,
    pub name: &'static str,
    /// The speed on the way there, if the file has said.
    pub speed_mps: Option<f64>,
}
