//! A person flying missions by keyboard: the state, the keys and the clock.

use std::time::{Duration, Instant};

use self::Action::{Move, Pace};
use crate::autopilot::Control::{Aileron, Elevator};
use crate::autopilot::{Control, Controls, Ending, TICK_S, Task, Trace, Traces, Trial};
use crate::ui::Key::{Char, Down, Left, Right, Up};
use crate::ui::widgets::Help;
use crate::ui::{Binding, Input, KeyTable};

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// Moves a control by so many notches.
    Move(Control, i32),
    Centre,
    Run,
    Pace(isize),
    Quit,
    Help,
}

pub(super) const KEYS: KeyTable<Action> = KeyTable {
    title: "Flying",
    rows: &[
        Binding::new(&[(Char(' '), Action::Run)], "run", "run, pause, next mission"),
        Binding::new(
            &[(Left, Move(Aileron, -1)), (Right, Move(Aileron, 1))],
            "roll",
            "aileron a notch left, right",
        ),
        Binding::new(
            &[(Up, Move(Elevator, 1)), (Down, Move(Elevator, -1))],
            "nose",
            "elevator a notch up, down",
        ),
        Binding::new(&[(Char('c'), Action::Centre)], "stop roll", "centre the aileron"),
        Binding::new(&[(Char('q'), Action::Quit)], "quit", "save the flights and quit"),
        Binding::new(
            &[(Char('h'), Move(Aileron, -4)), (Char('l'), Move(Aileron, 4))],
            "",
            "aileron four notches",
        ),
        Binding::new(
            &[(Char('k'), Move(Elevator, 4)), (Char('j'), Move(Elevator, -4))],
            "",
            "elevator four notches",
        ),
        Binding::new(&[(Char('-'), Pace(-1)), (Char('+'), Pace(1))], "pace", "slower, faster"),
        Binding::new(&[(Char('='), Pace(1))], "", ""),
        Binding::new(&[(Char('?'), Action::Help)], "help", "this help"),
    ],
};

/// One notch of each control: 0.6 degrees a second of roll, and 0.016 g.
const NOTCH: Controls = [0.005, 0.002];

/// Simulated seconds to a real one.
const PACES: [f64; 4] = [0.25, 0.5, 1.0, 2.0];

/// After a stall of the machine or the line, time resumes rather than rushing to catch up.
const LONGEST_LAG: Duration = Duration::from_millis(500);

/// The screen on which a person flies missions, and so records traces.
#[derive(Default)]
pub struct HandFlying {
    pub(super) tasks: Vec<Task>,
    /// The index of the mission being flown.
    pub(super) mission: usize,
    pub(super) trial: Option<Trial>,
    pub(super) ending: Option<Ending>,
    pub(super) notches: [i32; 2],
    /// When the next tick is due, unless paused.
    pub(super) due: Option<Instant>,
    pub(super) help: Option<Help>,
    pace: usize,
    flights: Vec<Trace>,
}

impl HandFlying {
    /// Paused before the first of these missions.
    pub fn new(tasks: Vec<Task>) -> Self {
        let trial = tasks.first().map(Trial::new);
        Self { tasks, trial, pace: 2, ..Self::default() }
    }

    /// What has been flown, but for flights that crashed: those are nothing to learn from.
    pub fn into_traces(self) -> Traces {
        Traces { flights: self.flights, native: true }
    }

    pub(super) fn pace(&self) -> f64 {
        PACES[self.pace]
    }

    fn tick_length(&self) -> Duration {
        Duration::from_secs_f64(TICK_S / self.pace())
    }

    fn fly_until(&mut self, now: Instant) {
        let (tick_length, controls) =
            (self.tick_length(), [0, 1].map(|c| f64::from(self.notches[c]) * NOTCH[c]));
        while let (Some(due), Some(trial)) = (self.due.filter(|&due| due <= now), &mut self.trial) {
            if trial.performance.seconds() == 0.0 {
                self.flights.push(Trace::default());
            }
            if let Some(flight) = self.flights.last_mut() {
                flight.push(trial.instruments(), controls);
            }
            self.ending = trial.tick(controls);
            let from = if now - due > LONGEST_LAG { now } else { due };
            self.due = self.ending.is_none().then_some(from + tick_length);
            if let Some(Ending::Crashed(_)) = self.ending {
                self.flights.pop();
            }
        }
    }

    /// Goes on to the next mission, or the same one after a crash. There may be none left.
    fn next_mission(&mut self, ending: Ending) {
        self.mission += usize::from(!matches!(ending, Ending::Crashed(_)));
        self.trial = self.tasks.get(self.mission).map(Trial::new);
        self.notches = [0; 2];
    }

    pub(super) fn take(&mut self, input: Input, now: Instant) -> Option<()> {
        self.fly_until(now);
        self.due.take_if(|_| input == Input::Suspend);
        let Input::Key(key) = input else { return None };
        if let Some(help) = self.help.take() {
            self.help = help.after(key);
            return None;
        }
        match KEYS.action(key)? {
            // A control moved during a pause would be recorded as an instant reaction.
            Move(..) | Action::Centre if self.due.is_none() => {}
            Move(control, by) => {
                let most = (1.0 / NOTCH[control as usize]) as i32;
                let notches = &mut self.notches[control as usize];
                *notches = (*notches + by).clamp(-most, most);
            }
            Action::Centre => self.notches[Aileron as usize] = 0,
            Action::Run => match self.ending.take() {
                Some(ending) => self.next_mission(ending),
                None => self.due = self.due.is_none().then(|| now + self.tick_length()),
            },
            Pace(by) => self.pace = self.pace.saturating_add_signed(by).min(PACES.len() - 1),
            Action::Quit => return Some(()),
            Action::Help => (self.help, self.due) = (Some(Help::new([KEYS.help()])), None),
        }
        self.trial.is_none().then_some(())
    }
}
