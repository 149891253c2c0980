//! Follows a mission's items as an autopilot would, unrolling its jumps into a route.

use std::collections::HashMap;

use super::item::{Command, Item, Label, Route, Stop};
use super::station::Station;
use crate::input::{Flaw, Problem, count};
use crate::mission::limits;

/// Items that may be followed, beyond one pass. It stops a loop that holds no waypoint.
const ITEMS_FOLLOWED: usize = 20 * limits::WAYPOINTS;

/// What has happened to an item so far.
#[derive(Clone, Copy, Default)]
struct History {
    visited: bool,
    /// A jump's count is not reset when it runs out, so an inner loop repeats on the first pass only.
    times_taken: u64,
    /// For an endless jump: how many counted jumps had been taken when it last was.
    progress: usize,
    is_loop: bool,
}

pub(super) fn follow(station: &Station) -> Result<Route, Problem> {
    let items = &station.items;
    let labels = labels(items);
    let mut history = vec![History::default(); items.len()];
    let mut route = Route::default();
    let (mut next, mut followed, mut progress) = (0, 0, 0);
    let (mut speed_mps, mut last_jump) = (station.speed_mps, None);
    while let Some(item) = items.get(next) {
        let here = next;
        history[here].visited = true;
        (next, followed) = (here + 1, followed + 1);
        match item.command {
            Command::Go(place, name) => route.stops.push(Stop { place, name, speed_mps }),
            Command::SpeedMps(mps) => speed_mps = Some(mps),
            Command::ReturnHome => {
                let home = |place| Stop { place, name: "home", speed_mps };
                route.stops.extend(station.start().map(home));
                route.returns_home = true;
                next = items.len();
            }
            Command::Jump { to, repeats } => {
                let missing = || item.spot.problem(station.source, no_target(to));
                let target = *labels.get(&to).ok_or_else(missing)?;
                let been_there = history[target].visited && target <= here;
                let jump = &mut history[here];
                let take = match repeats {
                    Some(repeats) => jump.times_taken < repeats,
                    // Going back is a loop, unless the jump has proved to be a way into new ground.
                    None => !been_there || (jump.times_taken > 0 && jump.progress < progress),
                };
                jump.is_loop |= !take && repeats.is_none();
                if take {
                    progress += usize::from(repeats.is_some());
                    (jump.times_taken, jump.progress) = (jump.times_taken + 1, progress);
                    (next, last_jump, route.jumps) = (target, Some(item), route.jumps + 1);
                }
            }
            _ => {}
        }
        if route.stops.len() > limits::WAYPOINTS || followed > items.len() + ITEMS_FOLLOWED {
            let flaw = too_long(last_jump.is_some());
            return Err(last_jump.unwrap_or(item).spot.problem(station.source, flaw));
        }
    }
    let unvisited = items.iter().zip(&history).filter(|(_, history)| !history.visited);
    route.unreached = unvisited.filter(|(item, _)| matches!(item.command, Command::Go(..))).count();
    route.endless_loops = history.iter().filter(|history| history.is_loop).count();
    Ok(route)
}

/// Where each jump could land. Of two items with one label, the first has it.
fn labels(items: &[Item]) -> HashMap<Label, usize> {
    let mut labels = HashMap::new();
    if items.iter().any(|item| matches!(item.command, Command::Jump { .. })) {
        for (place, item) in items.iter().enumerate().rev() {
            labels.extend(item.number.map(|number| (Label::Number(number), place)));
            if let Command::Tag(tag) = item.command {
                labels.insert(Label::Tag(tag), place);
            }
        }
    }
    labels
}

fn no_target(label: Label) -> Flaw {
    let target = match label {
        Label::Number(number) => format!("item {number}"),
        Label::Tag(tag) => format!("tag {tag}"),
    };
    let cause = format!("the jump is to {target}, which is not in the mission");
    Flaw::new(cause, "correct its first parameter")
}

fn too_long(by_jumps: bool) -> Flaw {
    let limit = count(limits::WAYPOINTS, "waypoint");
    if by_jumps {
        let remedy = "repeat it fewer times, or -1 to fly the loop once";
        return Flaw::new(format!("this jump unrolls past the limit of {limit}"), remedy);
    }
    Flaw::new(format!("the route is over the limit of {limit}"), "split it into smaller missions")
}
