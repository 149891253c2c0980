//! Slow work on another thread, where only the newest request matters.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use super::Waker;

type Job<T> = Box<dyn FnOnce(&dyn Fn() -> bool) -> T + Send>;

/// A thread that runs one job at a time. A new job cancels the one running and any that waits.
pub struct Worker<T> {
    jobs: mpsc::Sender<(u64, Job<T>)>,
    results: mpsc::Receiver<(u64, Option<T>)>,
    newest: Arc<AtomicU64>,
}

impl<T: Send + 'static> Worker<T> {
    /// Starts the thread, which wakes the screen with each result and ends when this is dropped.
    pub fn new(waker: Waker) -> Self {
        let (jobs, inbox) = mpsc::channel::<(u64, Job<T>)>();
        let (outbox, results) = mpsc::channel();
        let newest = Arc::new(AtomicU64::new(0));
        let wanted = Arc::clone(&newest);
        thread::spawn(move || {
            for (number, job) in inbox {
                let cancelled = || wanted.load(Ordering::Relaxed) != number;
                if !cancelled() {
                    // A job that panics costs its own result, not the flight.
                    let result = panic::catch_unwind(AssertUnwindSafe(|| job(&cancelled))).ok();
                    let _ = outbox.send((number, result));
                    waker.wake();
                }
            }
        });
        Self { jobs, results, newest }
    }

    /// Starts a job. It is handed a function that says when its result is no longer wanted.
    pub fn start(&mut self, job: impl FnOnce(&dyn Fn() -> bool) -> T + Send + 'static) {
        let number = self.newest.fetch_add(1, Ordering::Relaxed) + 1;
        // The thread ends only when this end of the channel does.
        let _ = self.jobs.send((number, Box::new(job)));
    }

    /// The newest job's result, once, when it is ready.
    pub fn result(&mut self) -> Option<T> {
        let newest = self.newest.load(Ordering::Relaxed);
        self.results.try_iter().find(|(number, _)| *number == newest)?.1
    }
}

impl<T> Worker<T> {
    /// Gives up whatever is running or waiting.
    pub fn cancel(&mut self) {
        self.newest.fetch_add(1, Ordering::Relaxed);
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_job_cancels_the_running_one_and_only_its_result_is_given() {
        let mut worker = Worker::new(Waker::default());
        let (started, running) = mpsc::channel();
        worker.start(move |cancelled| {
            started.send(()).unwrap();
            while !cancelled() {
                thread::yield_now();
            }
            "old"
        });
        running.recv().unwrap();
        worker.start(|_| "new");
        let result = std::iter::repeat_with(|| worker.result()).flatten().next();
        assert_eq!(result, Some("new"));
    }
}
