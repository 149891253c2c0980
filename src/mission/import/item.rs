//! MAVLink mission items, which both ground-station formats are lists of.

use super::vehicle::{Borne, VehicleKind};
use crate::input::{Flaw, Problem, SourceText, Within, check_range};
use crate::mission::airspace::Level;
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
    /// No one place in it.
    File,
}

impl Spot {
    /// A flaw under a plan's `mission`, which is the whole of an older file.
    pub fn in_mission(source: &SourceText, flaw: Flaw) -> Problem {
        let is_plan = source.text().contains("\"mission\"");
        source.locate_json(if is_plan { flaw.key("mission") } else { flaw })
    }

    pub fn problem(self, source: &SourceText, flaw: Flaw) -> Problem {
        match self {
            Self::File => source.problem_near(None, flaw),
            Self::Row(at) => source.problem_near(Some(at), flaw),
            Self::Item(outer, None) => Self::in_mission(source, flaw.item(outer).key("items")),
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
    Go(Goal),
    ReturnHome,
    /// With no place, home becomes where the vehicle then is.
    SetHome(Option<LatLon>),
    /// A VTOL changes what it flies on.
    Transition(Borne),
    /// The flight is stopped in the air, by command or by parachute.
    Terminate,
    /// `repeats` is `None` for ever.
    Jump {
        to: Label,
        repeats: Option<u64>,
    },
    Tag(u64),
    /// With no speed, the vehicle returns to its default.
    Speed {
        mps: Option<f64>,
        is_airspeed: bool,
    },
    /// One of so many corners of a polygon. The vehicle must be in all fences of any one `group`.
    Corner {
        keep: Keep,
        group: u32,
        of: usize,
        place: LatLon,
    },
    /// With no centre, it is round home.
    Circle {
        keep: Keep,
        group: u32,
        centre: Option<LatLon>,
        radius_m: f64,
    },
    /// Nothing that Wilco models.
    Other,
}

/// Where a navigation command leads. With no place, that is where the vehicle already is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Goal {
    pub place: Option<LatLon>,
    pub role: Role,
    /// Its acceptance radius.
    pub radius_m: Option<f64>,
    pub level: Option<Level>,
}

/// What the vehicle does at a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Pass,
    /// It loiters for ever.
    Stay,
    /// With what a VTOL does it on.
    TakeOff(Borne),
    Land(Borne),
}

impl Goal {
    pub fn at(place: Option<LatLon>, role: Role) -> Self {
        Self { place, role, radius_m: None, level: None }
    }
}

impl Command {
    /// The navigation point that it leads to.
    pub fn place(self) -> Option<LatLon> {
        let Self::Go(goal) = self else { return None };
        goal.place
    }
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
        let [p1, p2, _, p4, ..] = self.params;
        let go = |role| self.goal(role).map(Command::Go);
        let group = p2 as u32;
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
            17 => go(Role::Stay)?,
            // An orbit through no angle is one for ever.
            34 if p4 == 0.0 => go(Role::Stay)?,
            16 | 18 | 19 | 31 | 34..=36 | 82 | 94 => go(Role::Pass)?,
            21 => go(Role::Land(Borne::Wings))?,
            85 => go(Role::Land(Borne::Rotors))?,
            22 => go(Role::TakeOff(Borne::Wings))?,
            84 => go(Role::TakeOff(Borne::Rotors))?,
            179 if p1 == 1.0 => Command::SetHome(None),
            179 => Command::SetHome(self.place()?),
            185 if p1 > 0.5 => Command::Terminate,
            208 if p1 == 2.0 => Command::Terminate,
            3000 if p1 == 3.0 => Command::Transition(Borne::Rotors),
            3000 if p1 == 4.0 => Command::Transition(Borne::Wings),
            20 => Command::ReturnHome,
            177 => jump(Label::Number)?,
            600 => Command::Tag(whole("the tag", p1)?),
            601 => jump(Label::Tag)?,
            // Types 2 and 3 are rates of climb and descent; -2 is the default speed, and -1 or 0 no change.
            178 if !(2.0..).contains(&p1) && (p2 > 0.0 || p2 == -2.0) => Command::Speed {
                mps: (p2 > 0.0).then(|| speed(p2)).transpose()?,
                is_airspeed: p1 == 0.0,
            },
            5001 | 5002 => Command::Corner {
                keep: side(5001),
                group,
                of: whole("the polygon's number of corners", p1)? as usize,
                place: fence_place()?,
            },
            5003 | 5004 => Command::Circle {
                keep: side(5003),
                group,
                centre: Some(fence_place()?),
                radius_m: radius(p1)?,
            },
            5005 => Command::Circle { keep: Keep::In, group, centre: None, radius_m: radius(p1)? },
            _ => Command::Other,
        })
    }

    fn goal(&self, role: Role) -> Result<Goal, Flaw> {
        let [_, acceptance_m, .., altitude_m] = self.params;
        let has_radius = self.command == 16 && acceptance_m > 0.0;
        let radius_m = has_radius.then(|| radius(acceptance_m)).transpose()?;
        let place = self.place()?;
        // A command with no place and no altitude keeps the vehicle's.
        let has_level = altitude_m.is_finite() && (place.is_some() || altitude_m != 0.0);
        let level = match self.frame {
            0 | 5 if altitude_m != 0.0 => Level::Sea(altitude_m),
            _ => Level::Ground(altitude_m),
        };
        Ok(Goal { place, role, radius_m, level: has_level.then_some(level) })
    }

    /// The kind of vehicle that alone has a use for the item.
    pub fn betrays(&self) -> Option<VehicleKind> {
        match self.command {
            84 | 85 | 3000 => Some(VehicleKind::Vtol),
            // A take-off's pitch, a climb on the present course, a landing sequence and its abort.
            22 if self.params[0] > 0.0 => Some(VehicleKind::FixedWing),
            30 | 189 | 191 => Some(VehicleKind::FixedWing),
            // A spline, a payload's placing, and turning on the spot.
            82 | 94 | 115 => Some(VehicleKind::Multirotor),
            _ => None,
        }
    }

    /// What of the item Wilco leaves behind, as a noun.
    pub fn left_out(&self, command: Command) -> Option<&'static str> {
        Some(match self.command {
            17..=19 | 31 | 34 | 35 | 93 => "loiter time",
            16 | 82 if self.params[0] > 0.0 => "loiter time",
            16 if self.params[2].abs() > 0.0 => "pass radius",
            36 | 82 => "curved leg",
            94 | 211 | 42600 => "payload command",
            _ if !matches!(command, Command::Other | Command::Go(Goal { place: None, .. })) => {
                return None;
            }
            16 => "positionless waypoint",
            21 | 85 => "vertical landing",
            22 | 84 => "vertical take-off",
            178 => "throttle or climb-rate command",
            207 => "fence switch",
            188 | 189 => "landing-sequence marker",
            195..=198 | 200..=206 | 214 | 260 | 525..=535 => "camera command",
            1000 | 1001 | 2000..=2005 | 2500..=2505 => "camera command",
            5000 => "fence return point",
            5100 => "rally point",
            _ => "other command",
        })
    }

    /// The item's position. 0, 0 stands for "here". Frame 2 is meant to have none, but autopilots fly to it.
    pub fn place(&self) -> Result<Option<LatLon>, Flaw> {
        let [.., latitude, longitude, _] = self.params;
        let is_unset = |degrees: f64| degrees == 0.0 || degrees.is_nan();
        match self.frame {
            _ if is_unset(latitude) && is_unset(longitude) => Ok(None),
            _ if latitude.is_nan() || longitude.is_nan() => Err(Flaw::new(
                "half of the position is missing or NaN",
                "give both the latitude and the longitude",
            )),
            0 | 2 | 3 | 5 | 6 | 10 | 11 => place(latitude, longitude).map(Some),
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
    /// Why it ends, if that is not just that the items do.
    pub ending: Option<Ending>,
    /// The heights that it is flown at.
    pub levels: Vec<Level>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Home,
    Landing,
    Loiter,
    Termination,
    NoSuchTag(u64),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub place: LatLon,
    pub name: &'static str,
    pub radius_m: Option<f64>,
    /// What it flies on, and its speed if the file has said, on the way there.
    pub lift: Borne,
    pub speed_mps: Option<f64>,
}
