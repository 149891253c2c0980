//! Wilco: a simulated UAV whose automation explains itself, and the console that supervises it.
//!
//! A [`pilot::Pilot`] decides one turn. A [`session::Session`] adds a vehicle, the operator, the
//! mission's script and the events that a [`log`] holds. `docs/architecture.md` has the layers and a
//! glossary.
//!
//! ```no_run
#![doc = include_str!("../examples/explain.rs")]
//! ```

#![cfg_attr(not(test), warn(unused_crate_dependencies))]

pub mod autopilot;
pub mod cli;
pub mod input;
pub mod learn;
pub mod log;
pub mod milp;
pub mod mission;
pub mod pilot;
pub mod plan;
pub mod session;
pub mod supervise;
pub mod teach;
mod text;
pub mod training;
#[doc(hidden)]
pub mod ui;
pub mod vehicle;
pub mod world;
