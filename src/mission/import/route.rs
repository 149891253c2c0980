//! Follows a mission's items as an autopilot would, unrolling its jumps into a route.

use super::item::{Command, Ending, Goal, Item, Role, Route, Stop};
use super::jumps::{Jumps, Onward};
use super::station::Station;
use super::vehicle::{Borne, VehicleKind};
use crate::input::{Flaw, Problem, count};
use crate::mission::{LatLon, limits};

/// Items that may be followed, beyond one pass. It stops a loop that holds no waypoint.
const ITEMS_FOLLOWED: usize = 20 * limits::WAYPOINTS;

/// What the autopilot holds as it goes from item to item.
struct Follower<'a> {
    station: &'a Station<'a>,
    route: Route,
    home: Option<LatLon>,
    lift: Borne,
    /// The speed for each [`Borne`], if the file has said.
    speeds_mps: [Option<f64>; 2],
    has_landed: bool,
}

pub(super) fn follow(station: &Station) -> Result<Route, Problem> {
    let items = &station.items;
    let (mut follower, mut jumps) = (Follower::new(station), Jumps::new(items, !station.is_px4));
    let mut visited = vec![false; items.len()];
    let (mut next, mut followed, mut last_jump) = (0, 0, None);
    while let Some(item) = items.get(next).filter(|item| follower.goes_on_to(item)) {
        let here = next;
        visited[here] = true;
        (next, followed) = (here + 1, followed + 1);
        let at_item = |flaw| item.spot.problem(station.source, flaw);
        match jumps.onward(here, item.command, &visited).map_err(at_item)? {
            Onward::Next => follower.obey(item.command),
            Onward::To(target) => {
                follower.route.jumps += usize::from(!follower.has_landed);
                (next, last_jump) = (target, Some(item));
            }
            Onward::NoSuchTag(tag) => follower.route.ending = Some(Ending::NoSuchTag(tag)),
        }
        if follower.route.stops.len() > limits::WAYPOINTS || followed > items.len() + ITEMS_FOLLOWED
        {
            let flaw = too_long(last_jump.is_some());
            return Err(last_jump.unwrap_or(item).spot.problem(station.source, flaw));
        }
    }
    let unvisited = items.iter().zip(visited).filter(|(_, visited)| !visited);
    let unreached = unvisited.filter(|(item, _)| item.command.place().is_some()).count();
    Ok(Route { unreached, endless_loops: jumps.endless_loops(), ..follower.route })
}

impl<'a> Follower<'a> {
    fn new(station: &'a Station) -> Self {
        let rises = |item: &Item| {
            matches!(item.command, Command::Go(Goal { role: Role::TakeOff(Borne::Rotors), .. }))
        };
        let lift = match station.kind.0 {
            VehicleKind::Multirotor => Borne::Rotors,
            VehicleKind::Vtol if station.items.iter().any(rises) => Borne::Rotors,
            VehicleKind::Vtol | VehicleKind::FixedWing => Borne::Wings,
        };
        let (home, speeds_mps) = (station.start(), station.speeds_mps);
        Self { station, route: Route::default(), home, lift, speeds_mps, has_landed: false }
    }

    /// On the ground, the only way on is a take-off.
    fn goes_on_to(&mut self, item: &Item) -> bool {
        let flies_on = match item.command {
            Command::Go(goal) => !matches!(goal.role, Role::TakeOff(_)),
            command => command == Command::ReturnHome,
        };
        if self.has_landed && flies_on {
            self.route.ending.get_or_insert(Ending::Landing);
        }
        self.route.ending.is_none()
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Go(goal) => self.go(goal),
            Command::ReturnHome => {
                self.stop(Goal::at(self.home, Role::Pass), "home");
                self.route.ending = Some(Ending::Home);
            }
            Command::SetHome(place) => {
                let here = self.route.stops.last().map(|stop| stop.place);
                self.home = place.or(here).or(self.home);
            }
            Command::Speed { mps, is_airspeed } => {
                // ArduPilot's VTOL keeps an airspeed for when it is next on its wings.
                let waits = is_airspeed && !self.station.is_px4 && self.is_vtol();
                let lift = if waits { Borne::Wings } else { self.lift } as usize;
                self.speeds_mps[lift] = mps.or(self.station.speeds_mps[lift]);
            }
            Command::Transition(lift) => self.change_to(lift),
            Command::Terminate => self.route.ending = Some(Ending::Termination),
            _ => {}
        }
    }

    fn go(&mut self, goal: Goal) {
        self.has_landed = matches!(goal.role, Role::Land(_));
        match goal.role {
            Role::Pass => self.stop(goal, ""),
            Role::Stay => {
                self.stop(goal, "the loiter point");
                self.route.ending = Some(Ending::Loiter);
            }
            Role::TakeOff(lift) => {
                self.change_to(lift);
                self.stop(goal, "the take-off point");
                self.change_to(Borne::Wings);
            }
            Role::Land(lift) => {
                self.stop(goal, "the landing point");
                self.change_to(lift);
            }
        }
    }

    fn stop(&mut self, Goal { place, radius_m, level, .. }: Goal, name: &'static str) {
        let (lift, speed_mps) = (self.lift, self.speeds_mps[self.lift as usize]);
        self.route.levels.extend(level.filter(|&it| self.route.levels.last() != Some(&it)));
        self.route.stops.extend(place.map(|place| Stop { place, name, radius_m, lift, speed_mps }));
    }

    fn is_vtol(&self) -> bool {
        self.station.kind.0 == VehicleKind::Vtol
    }

    fn change_to(&mut self, lift: Borne) {
        if self.is_vtol() {
            self.lift = lift;
        }
    }
}

fn too_long(by_jumps: bool) -> Flaw {
    let limit = count(limits::WAYPOINTS, "waypoint");
    if by_jumps {
        let remedy = "repeat it fewer times, or -1 to fly the loop once";
        return Flaw::new(format!("this jump unrolls past the limit of {limit}"), remedy);
    }
    Flaw::new(format!("the route is over the limit of {limit}"), "split it into smaller missions")
}
