//! One flight as a pure state machine: the clock, the script and the fleet.
//!
//! A [`Session`] takes [`Command`]s and wall-clock time, and gives [`Event`]s. A [`Flight`] is folded from
//! those alone, so the live console, a headless flight and a review of the log show the same thing.

mod adviser;
mod command;
mod crew;
mod desk;
mod engine;
mod event;
mod headless;
mod operator;
mod orders;
mod query;
mod reload;
mod remote;
mod script;
mod setup;
mod sky;
mod state;
mod tells;
mod turn_points;
mod worth;

pub use crate::supervise::Outcome;
pub use command::{ClockCommand, Command, QuizCommand};
pub use engine::Session;
pub(crate) use event::{ClockEvent, QuizEvent};
pub use event::{Event, FlightEvent, ScriptEvent, Stamped};
pub use operator::{Intent, Operator, Simulated};
pub use orders::Preview;
pub use query::Query;
pub use script::Perception;
pub(crate) use setup::Stopwatch;
pub use setup::{Detail, Locks, Setup};
pub use sky::Approach;
pub(crate) use state::{ACCELERATIONS, CostToNext, Shown};
pub use state::{Automation, Flight, Heard, Picture, Reply, Verdict};
pub use tells::Tell;
pub(crate) use turn_points::{TurnPoint, TurnPoints};
