//! Wilco: a simulated UAV whose automation explains itself, and the console that supervises it.
//!
//! The modules are layers. In the order [`world`], [`input`], [`mission`], [`ldt`], [`milp`],
//! [`autopilot`], [`pilot`], [`sortie`], [`teach`], [`log`], [`debrief`], [`course`], [`ui`],
//! [`cli`], each uses only those before it. Only the last two know the terminal or the wall clock.
//!
//! A [`pilot::Pilot`] decides one turn. A [`sortie::Sortie`] adds the operator, the mission's script
//! and the events that a log holds.
//!
//! ```no_run
#![doc = include_str!("../examples/explain.rs")]
//! ```

#![warn(missing_docs)]

pub mod autopilot;
pub mod cli;
pub mod input;
pub mod learn;
pub mod log;
pub mod milp;
pub mod mission;
pub mod pilot;
pub mod sortie;
pub mod teach;
pub mod training;
pub mod ui;
pub mod world;
