//! Branch and bound on the side of each obstacle.
//!
//! A node fixes the sides of some obstacles and ignores the rest, so its cost is a bound on its
//! descendants'. The search branches on the ignored obstacle that costs the node's candidate most.

use std::f64::consts::PI;

use itertools::Itertools;

use super::candidate::{Candidate, Task, cheapest};
use super::obstacle::Obstacle;
use super::refine::Precision;
use crate::milp::Budget;
use crate::milp::line::{self, Goal};
use crate::world::{Cost, Point};

/// A branch that cannot gain this many steps is not worth searching.
pub const GAP: f64 = 0.01;
/// The most ways of turning onto one line that become nodes.
const OPENINGS: usize = 3;
/// The steps that solving may take off an opening's estimate.
const OPENING_SLACK: f64 = 1.5;

/// Some obstacles, and a way that passes each on a chosen side.
struct Node<'a> {
    obstacles: Vec<Obstacle<'a>>,
    way: Opening,
    /// No candidate below this node is expected to cost less.
    bound: f64,
    /// The same with no obstacle ignored, to steer by when the budget runs short.
    promise: f64,
}

enum Opening {
    /// Not yet flown. The parent's candidate comes too if it is on this side already.
    Line(Vec<Point>, Option<Candidate>),
    /// Flown, but not yet solved.
    Flown(Candidate),
}

struct Solved<'a> {
    obstacles: Vec<Obstacle<'a>>,
    candidate: Candidate,
    merit: f64,
}

pub struct Search<'a> {
    task: Task<'a>,
    goal: Goal,
    open: Vec<Node<'a>>,
    /// The nodes solved so far. Different lines often lead to the same one.
    solved: Vec<Solved<'a>>,
    pub best: Candidate,
    pub best_rank: Cost,
}

impl<'a> Search<'a> {
    /// A search with a first candidate to beat. Its root flies straight at the goal.
    pub fn new(task: Task<'a>, goal: Goal, best: Candidate) -> Self {
        let way = Opening::Line(vec![task.start.position, goal.centre], None);
        let root = Node { obstacles: Vec::new(), way, bound: 0.0, promise: 0.0 };
        Self { task, goal, open: vec![root], solved: Vec::new(), best_rank: task.rank(&best), best }
    }

    /// Searches best first.
    pub fn run(&mut self, budget: &mut Budget) {
        loop {
            self.open.retain(|node| Cost::of_steps(node.bound + GAP) < self.best_rank);
            let key = |node: &Node| if budget.half_spent() { node.promise } else { node.bound };
            let Some(next) = self.open.iter().map(key).position_min_by(f64::total_cmp) else {
                return;
            };
            if !budget.take_node() {
                return;
            }
            let node = self.open.remove(next);
            let (candidate, obstacles) = self.first_flight(node);
            let candidate = self.task.refine(candidate, &obstacles, Precision::ROUGH, budget);
            let finished = self.task.finish(&candidate);
            let rank = self.task.rank(&finished);
            if rank < self.best_rank {
                (self.best_rank, self.best) = (rank, finished);
            }
            let node =
                Solved { merit: self.task.merit(&candidate, &obstacles), obstacles, candidate };
            if !self.solved.iter().any(|earlier| earlier.covers(&node)) {
                self.branch(&node);
                self.solved.push(node);
            }
        }
    }

    /// The candidate to solve a node from. Quite different ways of turning onto its line become nodes
    /// of their own, since no small change leads from one to another.
    fn first_flight(&mut self, node: Node<'a>) -> (Candidate, Vec<Obstacle<'a>>) {
        let (task, Node { obstacles, way, bound, promise }) = (self.task, node);
        let (line, parent) = match way {
            Opening::Flown(candidate) => return (candidate, obstacles),
            Opening::Line(line, parent) => (line, parent),
        };
        let mut distinct: Vec<Candidate> = Vec::new();
        for candidate in task.candidates_along(&line, self.goal, &obstacles, parent) {
            if distinct.len() < OPENINGS && !distinct.iter().any(|f| f.opens_like(&candidate)) {
                distinct.push(candidate);
            }
        }
        let best = distinct.remove(0);
        // One that cannot be the best here is dropped: the children try every opening afresh.
        let to_beat = task.merit(&best, &obstacles) + OPENING_SLACK;
        for candidate in distinct {
            let estimate = task.estimate(candidate.all_legs(), &obstacles);
            self.open.extend((estimate < to_beat).then(|| Node {
                obstacles: obstacles.clone(),
                way: Opening::Flown(candidate),
                bound: bound.max(estimate),
                promise: promise.max(estimate),
            }));
        }
        (best, obstacles)
    }

    /// Opens a node's children: the two sides of its worst obstacle, or else the two approaches to
    /// a waypoint that it cannot get away from.
    fn branch(&mut self, Solved { obstacles, candidate, .. }: &Solved<'a>) {
        let (task, mut obstacles) = (self.task, obstacles.clone());
        // A zone's margin is only a preference, and no part of a plan's rank.
        let bound = task.cost(candidate, &Obstacle::threats(&obstacles));
        let entered = (task.obstacles_near(candidate.all_legs()).into_iter())
            .filter(|o| !obstacles.contains(o))
            .filter(|o| candidate.all_legs().any(|leg| o.crossing(&leg).is_some()));
        let cost =
            |&o: &Obstacle| candidate.all_legs().map(|leg| task.risk(&leg, &[o])).sum::<f64>();
        let lines = match cheapest(entered, |obstacle| -cost(obstacle)) {
            Some(worst) => {
                obstacles.push(worst);
                task.detours(candidate, worst, &obstacles)
            }
            None => task.approaches(candidate),
        };
        let Some(lines) = lines else { return };
        let shortest = lines.iter().map(|l| line::length_km(l)).position_min_by(f64::total_cmp);
        for (side, line) in lines.into_iter().enumerate() {
            let estimate = |obstacles: &[Obstacle]| {
                task.estimate(line::legs(&line), obstacles) - self.goal.radius_km / task.step_km()
            };
            self.open.push(Node {
                bound: bound.max(estimate(&obstacles)),
                promise: bound.max(estimate(&task.obstacles_near(line::legs(&line)))),
                obstacles: obstacles.clone(),
                way: Opening::Line(line, (Some(side) == shortest).then(|| candidate.clone())),
            });
        }
    }
}

impl Solved<'_> {
    /// Whether this passes the same obstacles on the same sides as another, and is about as good.
    fn covers(&self, other: &Self) -> bool {
        let same_side = |obstacle: &Obstacle| {
            let sweep = |node: &Self| node.candidate.sweep_about(obstacle.anchor());
            self.obstacles.contains(obstacle) && (sweep(self) - sweep(other)).abs() < PI
        };
        self.merit < other.merit + 10.0 * GAP
            && self.obstacles.len() == other.obstacles.len()
            && self.candidate.opens_like(&other.candidate)
            && other.obstacles.iter().all(same_side)
    }
}
