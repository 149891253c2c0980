//! The lower-level autopilot: a behavioural clone of a pilot, by Camacho and Brazdil's Incremental
//! Correction model. Section numbers in this module are that paper's.
//!
//! A `Trial` flies a `Task` in the `FlightModel`, with a person, the `Demonstrator` or a clone
//! at the controls. `train` turns [`Traces`] into an [`Autopilot`], using the learners in
//! [`crate::learn`]. [`crate::vehicle`] has that clone fly legs, and a `Driver` another simulator.

mod clone;
mod cloning;
mod flying;
mod outside;
#[cfg(test)]
mod tests;

pub use clone::{Autopilot, CloneFile};
pub(crate) use clone::{Correction, Hands, Model};
pub use cloning::Traces;
pub(crate) use cloning::{
    Corrections, Demonstrator, Likeness, Recipe, TRAINING_STEPS, Trace, Trained, train,
};
pub(crate) use flying::{
    Control, Controls, Crash, Deviation, Director, ENVELOPE, Ending, FlightModel, HALF,
    Instruments, Percept, Performance, SPEEDS_MPS, STEEPEST_BANK_DEG, Senses, Stage, StageKind,
    TICK_S, Task, Trial,
};
pub(crate) use outside::Driver;
