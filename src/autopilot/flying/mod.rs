//! The F-16 model, the tasks that it is given, and the measures of how well they are flown.

mod director;
mod flight_model;
mod performance;
mod senses;
mod task;
mod trial;

pub use director::Director;
pub use flight_model::{
    Control, Controls, Crash, FEET_PER_METRE, FULL_LOAD_G, FULL_ROLL_DPS, FlightModel,
    GRAVITY_MPS2, TICK_S,
};
pub use performance::{Deviation, ENVELOPE, Performance};
pub use senses::{Instruments, LONGEST_DELAY, Percept, Senses};
pub use task::{HALF, SPEEDS_MPS, STEEPEST_BANK_DEG, Stage, StageKind, Task};
pub use trial::{Controller, Ending, Trial};
