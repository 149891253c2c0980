//! The search for strides that the aircraft can fly: weighted A* over its own turns, led by the line.
//!
//! From each state it first tries the turn that follows the line, and the others only when that leads
//! nowhere. So open sky costs one try a stride, and a tight place is searched until a way is found.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;

use rustc_hash::FxHashSet;

use super::passage::{Passage, State};
use crate::world::Point;

/// The weight on the distance still to go. It grows after so many states, and each time that they double.
const GREED: f64 = 1.6;
const PATIENCE: usize = 1500;
/// The turns tried, as shares of the limit.
const TURNS: [f64; 7] = [0.0, 0.3, -0.3, 0.65, -0.65, 1.0, -1.0];
/// States are told apart by cells of this many turn radii, and so many headings.
const CELL_RADII: f64 = 0.3;
const HEADINGS: f64 = 24.0;
/// Those that follow the line are told apart this many times more finely, to thread narrow gaps.
const FINER: f64 = 4.0;
/// No state is tried that is this many turn radii behind the furthest: that is room for any loop.
const LOOP_RADII: f64 = 12.0;

/// Where a search came to a stop.
#[derive(Clone, Copy, Debug)]
pub struct Stuck {
    pub state: State,
    /// Every turn from the first state soon led to a zone: no other line would help.
    pub is_cornered: bool,
}

struct Node {
    state: State,
    flown_km: f64,
    to_go_km: f64,
    /// The node before it and the turn from there, unless it is one of the seeds.
    from: Option<(usize, f64)>,
    is_steered: bool,
}

/// The cell of a position and a direction, on a grid that many times finer than usual.
pub fn cell(position: Point, nose: Point, radius_km: f64, finer: f64) -> [i64; 3] {
    let cell = (position * (finer / CELL_RADII / radius_km)).floor();
    [cell.x, cell.y, (nose.to_angle() / TAU * HEADINGS * finer).round()].map(|it| it as i64)
}

impl Passage<'_> {
    /// Goes on from the last of some states that are a stride apart, or from an earlier one if it must,
    /// until only `until_km` is left to go. Gives the place of that state, and the turns from it.
    /// It gives up after `tries` states.
    pub fn search(
        &self,
        seeds: &[State],
        until_km: f64,
        tries: usize,
    ) -> Result<(usize, Vec<f64>), Stuck> {
        let scale = &self.terrain.scale;
        let seed = |(place, &state): (usize, &State)| Node {
            state,
            flown_km: place as f64 * scale.stride_km,
            to_go_km: self.to_go_km(&state),
            from: None,
            is_steered: place + 1 < seeds.len(),
        };
        let mut nodes: Vec<_> = seeds.iter().enumerate().map(seed).collect();
        let (mut greed, mut patience) = (GREED, PATIENCE);
        let rank =
            |node: &Node, greed: f64| (node.flown_km + greed * node.to_go_km.max(0.0)).to_bits();
        // The last seed goes first whatever its rank, since what leads to it has been polished.
        let (mut furthest, mut open) = (seeds.len() - 1, BinaryHeap::new());
        open.extend(
            nodes.iter().enumerate().map(|(place, node)| (Reverse(rank(node, greed)), place)),
        );
        open.push((Reverse(0), furthest));
        let (mut tried, mut has_room) = (FxHashSet::default(), false);
        while let Some((_, parent)) = open.pop().filter(|_| nodes.len() < tries) {
            let Node { state, flown_km, is_steered, .. } = nodes[parent];
            let (steered, limit) = ([0.0], scale.max_turn);
            for &share in if is_steered { &TURNS[..] } else { &steered[..] } {
                let turn = if is_steered { share * limit } else { self.steer(&state) };
                let (sweep, next) = self.fly(&state, turn, scale.stride_km);
                let finer = if is_steered { 1.0 } else { FINER };
                let cell = (
                    cell(next.position, next.nose, scale.radius_km, finer),
                    next.place.stage,
                    is_steered,
                );
                if tried.contains(&cell) && !self.is_done(&next) || !self.is_clear(&state, &sweep) {
                    continue;
                }
                tried.insert(cell);
                let to_go_km = self.to_go_km(&next);
                if to_go_km
                    > nodes[furthest].to_go_km
                        + LOOP_RADII * scale.radius_km
                        + 2.0 * scale.stride_km
                {
                    has_room = true;
                    continue;
                }
                let (flown_km, from) = (flown_km + sweep.length_km, Some((parent, turn)));
                nodes.push(Node { state: next, flown_km, to_go_km, from, is_steered: false });
                let last = nodes.len() - 1;
                if self.is_done(&next) || to_go_km <= until_km {
                    return Ok(turns_to(&nodes, last));
                }
                furthest = if to_go_km < nodes[furthest].to_go_km { last } else { furthest };
                open.push((Reverse(rank(&nodes[last], greed)), last));
            }
            if !std::mem::replace(&mut nodes[parent].is_steered, true) {
                let later = f64::from_bits(rank(&nodes[parent], greed)) + 0.3 * scale.stride_km;
                open.push((Reverse(later.to_bits()), parent));
            }
            if nodes.len() > patience {
                (greed, patience) = (3.0 * greed, 2 * patience);
                open = open
                    .into_iter()
                    .map(|(_, it)| (Reverse(rank(&nodes[it], greed)), it))
                    .collect();
            }
        }
        let state = nodes[furthest].state;
        let is_near =
            state.position.distance(seeds[0].position) < 3.0 * scale.radius_km + scale.stride_km;
        Err(Stuck { state, is_cornered: is_near && !has_room })
    }
}

fn turns_to(nodes: &[Node], mut place: usize) -> (usize, Vec<f64>) {
    let mut turns = Vec::new();
    while let Some((parent, turn)) = nodes[place].from {
        turns.push(turn);
        place = parent;
    }
    turns.reverse();
    (place, turns)
}
