//! A radio call or a hand-over as the operator heard it, and what was done about it.

use crate::mission::Call;
use crate::supervise::Now;

#[derive(Clone, Debug, PartialEq)]
pub struct Heard {
    pub call: Call,
    /// The place of the aircraft that it is for, unless it was for somebody else.
    pub place: Option<usize>,
    pub(crate) at: Now,
    /// The wall-clock seconds of running flight after which an order did as it asked.
    pub obeyed_after_s: Option<f64>,
}

impl Heard {
    pub fn time_s(&self) -> f64 {
        self.at.time_s
    }

    /// Whether it was done in time or, being for somebody else, left alone.
    pub fn is_right(&self) -> bool {
        self.obeyed_after_s.is_some_and(|s| s <= self.call.within_s) == self.place.is_some()
    }
}
