//! The lower-level autopilot: a behavioural clone of a pilot, by Camacho and Brazdil's Incremental
//! Correction model. Section numbers in this module are that paper's.
//!
//! A [`Trial`] flies a [`Task`] in the [`Airframe`], with a person, the [`Demonstrator`] or a clone
//! at the controls. [`train`] turns [`Traces`] into an [`Autopilot`], using the learners in
//! [`learn`]. A [`Jet`] has that clone fly the console's legs, and a [`Driver`] another simulator.

mod airframe;
mod corrections;
mod demonstrator;
mod director;
mod drive;
mod file;
mod induce;
mod jet;
pub mod learn;
mod likeness;
mod model;
mod perception;
mod performance;
mod report;
mod task;
#[cfg(test)]
mod tests;
mod trace;
mod track;
mod trial;
mod words;
mod wrapper;

pub use airframe::{Airframe, Control, Controls, Crash, TICK_S};
pub use corrections::Corrections;
pub use demonstrator::Demonstrator;
pub use drive::{Answer, Driver};
pub use jet::{Jet, Unflyable};
pub use likeness::Likeness;
pub use model::{Autopilot, Channel, Corrector, Engaged, Model};
pub use perception::Instruments;
pub use performance::{Deviation, ENVELOPE, Performance};
pub use task::{HALF, Manoeuvre, Stage, Task};
pub use trace::{Trace, Traces};
pub use track::{Reading, Track};
pub use trial::{Controller, Ending, Trial};
pub use wrapper::{Recipe, TRAINING_STEPS, TooFewCorrections, Trained, train};
