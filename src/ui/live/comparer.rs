//! Keeps the MILP working on the present proposal, on another thread.

use std::time::Instant;

use crate::sortie::{Comparison, Picture};
use crate::ui::{Waker, Worker};

/// The MILP's side of a comparison.
pub struct Comparer {
    worker: Worker<Comparison>,
    /// The state that it was last asked about.
    asked: Option<u64>,
}

impl Comparer {
    pub fn new(waker: Waker) -> Self {
        Self { worker: Worker::new(waker), asked: None }
    }

    /// Asks about the picture's state if that is wanted and new. Gives the answer once it is ready.
    pub fn keep_up(&mut self, picture: &Picture) -> Option<Comparison> {
        let is_wanted = picture.comparing && picture.fresh_comparison().is_none();
        let wanted = is_wanted.then(|| picture.state());
        if wanted == self.asked {
            return self.worker.result();
        }
        self.asked = wanted;
        match wanted.and_then(|_| picture.query()) {
            Some(query) => self.worker.start(move |cancelled| {
                let began = Instant::now();
                query.solve(cancelled, &move || began.elapsed())
            }),
            None => self.worker.cancel(),
        }
        None
    }
}
