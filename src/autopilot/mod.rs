//! The lower-level autopilot: a behavioural clone of a pilot, by Camacho and Brazdil's Incremental
//! Correction model. Section numbers in this module are that paper's.
//!
//! A [`Trial`] flies a [`Task`] in the [`FlightModel`], with a person, the [`Demonstrator`] or a clone
//! at the controls. [`train`] turns [`Traces`] into an [`Autopilot`], using the learners in
//! [`learn`]. A [`Jet`] has that clone fly the console's legs, and a [`Driver`] another simulator.

mod clone;
mod cloning;
mod flying;
mod jet;
mod outside;
#[cfg(test)]
mod tests;
mod track;

pub use clone::{Autopilot, Channel, Corrector, Engaged, Model};
pub use cloning::{
    Corrections, Demonstrator, Likeness, Recipe, TRAINING_STEPS, TooFewCorrections, Trace, Traces,
    Trained, train,
};
pub use flying::{
    Control, Controller, Controls, Crash, Deviation, ENVELOPE, Ending, FlightModel, HALF,
    Instruments, Performance, Stage, StageKind, TICK_S, Task, Trial,
};
pub use jet::{Jet, Unflyable};
pub use outside::{Driver, Stick};
pub use track::{JetLeg, Reading};
