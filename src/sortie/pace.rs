//! Letting time pass: from one happening to the next, slowed to fit an open window.

use std::time::Duration;

use super::{Event, INSTANT_S, Sortie};

/// The most legs begun by one call of [`Sortie::advance`].
const LEGS_A_FRAME: usize = 16;

impl Sortie {
    /// Lets wall-clock time pass. Call it before each command too, even when paused, so that
    /// response times are true.
    ///
    /// A call stops short at a new prompt, so the window begins when the prompt can first be seen,
    /// and after a few legs, so a machine that cannot keep the pace still reads its keys.
    pub fn advance(&mut self, wall: Duration) {
        let (mut left_s, mut legs) = (wall.as_secs_f64(), 0);
        let known = self.picture.ledger.proposals;
        while left_s > 0.0 && self.picture.is_flowing() && legs < LEGS_A_FRAME {
            if self.is_ready_to_turn() {
                self.turn();
                legs += 1;
            } else {
                left_s -= self.fly_for(left_s);
            }
            if self.picture.window.is_some() && self.picture.ledger.proposals > known {
                return;
            }
        }
        self.picture.tick(self.picture.time_s, self.picture.wall_s + left_s);
    }

    /// Flies one leg, or the rest of this one, in no wall-clock time.
    pub(super) fn step(&mut self) {
        if self.is_at_turn_point() {
            self.time_out();
            self.turn();
        }
        while !self.is_at_turn_point() && !self.picture.is_frozen() && self.is_airborne() {
            self.picture.tick(self.next_stop_s(), self.picture.wall_s);
            self.reconcile();
        }
        if self.is_airborne() {
            self.emit(Event::Stepped {});
        }
    }

    /// Flies until the next thing happens or the wall-clock time is spent. Returns what it spent.
    pub(super) fn fly_for(&mut self, wall_s: f64) -> f64 {
        let (now_s, rate) = (self.picture.time_s, self.picture.rate());
        let window_s = self.picture.window.map_or(f64::INFINITY, |window| window.left_s);
        let (stop_s, until_stop_s) = match self.next_stop_s() {
            _ if self.is_at_turn_point() => (now_s, f64::INFINITY),
            stop_s => (stop_s, (stop_s - now_s) / rate),
        };
        let spent_s = wall_s.min(window_s).min(until_stop_s);
        let time_s =
            if spent_s >= until_stop_s - INSTANT_S { stop_s } else { now_s + rate * spent_s };
        self.picture.tick(time_s.min(stop_s), self.picture.wall_s + spent_s);
        self.reconcile();
        spent_s
    }

    fn next_stop_s(&self) -> f64 {
        let picture = &self.picture;
        (self.agenda.next_s().into_iter())
            .chain(self.script_times_s())
            .chain([self.alerts_due_s])
            .filter(|&time_s| time_s > picture.time_s)
            .fold(picture.turn_point_s, f64::min)
    }
}
