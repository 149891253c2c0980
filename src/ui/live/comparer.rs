//! Keeps the MILP working on the present proposal, on another thread.

use std::time::Instant;

use crate::session::{Flight, Query};
use crate::supervise::Comparison;
use crate::ui::{Waker, Worker};

/// The MILP's side of a comparison.
pub struct Comparer {
    worker: Worker<Comparison>,
    /// The aircraft and the state that it was last asked about.
    asked: Option<(usize, u64)>,
}

impl Comparer {
    pub fn new(waker: Waker) -> Self {
        Self { worker: Worker::new(waker), asked: None }
    }

    /// Asks about the flight's state if that is wanted and new. Gives the answer once it is ready.
    pub fn keep_up(&mut self, flight: &Flight, is_wanted: bool) -> Option<Comparison> {
        let is_wanted = is_wanted && flight.selected().fresh_comparison().is_none();
        let wanted = is_wanted.then(|| (flight.place(), flight.selected().state()));
        if wanted == self.asked {
            return self.worker.result();
        }
        self.asked = wanted;
        match wanted.and_then(|_| Query::about(flight)) {
            Some(query) => self.worker.start(move |cancelled| {
                let began = Instant::now();
                query.solve(cancelled, &move || began.elapsed())
            }),
            None => self.worker.cancel(),
        }
        None
    }
}
