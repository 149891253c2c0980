//! The mission's script: its cues, their effects, and the faults of perception that drills rest on.

mod cues;
mod effects;
mod perception;
mod seeded_faults;

pub use cues::Cues;
pub use effects::Effects;
pub use perception::{Belief, Perception};
