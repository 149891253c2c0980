//! Whether each jump is taken, as an autopilot counts them.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::item::{Command, Item, Label};
use crate::input::Flaw;

/// Where the autopilot goes from an item.
pub(super) enum Onward {
    Next,
    To(usize),
    /// MAVLink has this complete the mission.
    NoSuchTag(u64),
}

#[derive(Default)]
pub(super) struct Jumps {
    /// Where each jump could land. Of two items with one label, the first has it.
    labels: HashMap<Label, usize>,
    /// Whether a count starts again once it has run out, as in ArduPilot since 2025. PX4's do not.
    resets: bool,
    /// How often each jump has been taken, by its place among the items.
    taken: HashMap<usize, u64>,
    /// A digest of the counted jumps' counts.
    counts: u64,
    /// Each endless jump, with every digest under which it has been taken.
    gone_by: HashSet<(usize, u64)>,
    loops: HashSet<usize>,
}

impl Jumps {
    pub fn new(items: &[Item], resets: bool) -> Self {
        let mut labels = HashMap::new();
        if items.iter().any(|item| matches!(item.command, Command::Jump { .. })) {
            for (place, item) in items.iter().enumerate().rev() {
                labels.extend(item.number.map(|number| (Label::Number(number), place)));
                if let Command::Tag(tag) = item.command {
                    labels.insert(Label::Tag(tag), place);
                }
            }
        }
        Self { labels, resets, ..Self::default() }
    }

    pub fn onward(
        &mut self,
        here: usize,
        command: Command,
        visited: &[bool],
    ) -> Result<Onward, Flaw> {
        let Command::Jump { to, repeats } = command else { return Ok(Onward::Next) };
        let target = match (self.labels.get(&to), to) {
            (Some(&target), _) => target,
            (None, Label::Tag(tag)) => return Ok(Onward::NoSuchTag(tag)),
            (None, Label::Number(number)) => {
                let cause = format!("the jump is to item {number}, which is not in the mission");
                return Err(Flaw::new(cause, "correct its first parameter"));
            }
        };
        let is_taken = match repeats {
            Some(repeats) => self.counted(here, repeats),
            None => self.endless(here, visited[target] && target <= here),
        };
        Ok(if is_taken { Onward::To(target) } else { Onward::Next })
    }

    fn counted(&mut self, here: usize, repeats: u64) -> bool {
        let taken = self.taken.entry(here).or_default();
        let (before, is_taken) = (*taken, *taken < repeats);
        if is_taken {
            *taken += 1;
        } else if self.resets {
            *taken = 0;
        }
        let digest =
            |times: u64| BuildHasherDefault::<DefaultHasher>::new().hash_one((here, times));
        self.counts ^= digest(before) ^ digest(*taken);
        is_taken
    }

    /// Going back is a loop, unless the jump has proved to be a way into new ground and some count
    /// has changed since.
    fn endless(&mut self, here: usize, goes_back: bool) -> bool {
        let was_taken = self.taken.contains_key(&here);
        let is_new = self.gone_by.insert((here, self.counts));
        let is_taken = !goes_back || (was_taken && is_new);
        if is_taken {
            self.taken.insert(here, 1);
        } else {
            self.loops.insert(here);
        }
        is_taken
    }

    /// How many endless loops were flown once, and left.
    pub fn endless_loops(&self) -> usize {
        self.loops.len()
    }
}
