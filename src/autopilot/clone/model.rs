//! The Incremental Correction model (section 3.1), and a clone in flight.

use serde::{Deserialize, Serialize};

use crate::autopilot::flying::{
    Control, Controller, Controls, Instruments, Percept, Performance, Senses, StageKind, Task,
    Trial,
};
use crate::learn::correction::{Amount, Encoding, Rules};

/// What a clone's rules give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    /// A change to the control, when one is needed: the Incremental Correction model.
    Incremental,
    /// The control's position, from the situation: the earlier clones, kept as the baseline.
    Direct,
}

/// The two modules of the model.
#[derive(Clone, Debug, PartialEq)]
pub struct Corrector {
    /// The Coarse Decision: whether to act.
    pub coarse: Rules<bool>,
    /// The Refined Decision: by how much.
    pub refined: Rules<Amount>,
}

/// How one control is flown.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// The perceive-act delay, in ticks.
    pub delay: usize,
    /// The waiting time from one correction to the next, in ticks: at least 1.
    pub wait: usize,
    /// The rules for each of [`StageKind::ALL`].
    pub stages: [Corrector; 3],
}

/// A behavioural clone of a pilot.
#[derive(Clone, Debug, PartialEq)]
pub struct Autopilot {
    pub model: Model,
    pub encoding: Encoding,
    /// Where it came from, in a sentence.
    pub origin: String,
    /// For each of `Control::BOTH`.
    pub channels: [Channel; 2],
}

impl Autopilot {
    pub fn corrector(&self, control: Control, stage: StageKind) -> &Corrector {
        &self.channels[control as usize].stages[stage as usize]
    }

    /// The nodes or clauses of the largest stage, over both controls and both modules.
    pub fn size(&self) -> usize {
        let size = |control, stage| {
            let Corrector { coarse, refined } = self.corrector(control, stage);
            let coarse = if self.model == Model::Direct { 0 } else { coarse.0.len() };
            self.encoding.size(coarse) + self.encoding.size(refined.0.len())
        };
        let of_stage = |stage| size(Control::Aileron, stage) + size(Control::Elevator, stage);
        StageKind::ALL.into_iter().map(of_stage).max().unwrap_or(0)
    }

    /// How it flies these tasks, each from centred controls.
    pub fn fly(&self, tasks: &[Task]) -> Performance {
        Trial::fly_all(tasks, |_| self.engage([0.0; 2]))
    }

    /// This clone at the controls, which start where given.
    pub fn engage(&self, controls: Controls) -> Engaged<'_> {
        Engaged { autopilot: self, hands: Hands { controls, ..Hands::default() } }
    }
}

/// One movement of a control, with all that led to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    pub stage: StageKind,
    /// The index of the Refined Decision's rule.
    pub rule: usize,
    pub seen: Percept,
    pub change: f64,
    /// Ticks since it was made.
    pub age: usize,
}

/// All that a clone remembers in flight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hands {
    pub perception: Senses,
    pub controls: Controls,
    pub latest: [Option<Correction>; 2],
}

impl Hands {
    /// One cycle of evaluation, correction and waiting, for each control.
    pub fn control(&mut self, autopilot: &Autopilot, instruments: &Instruments) -> Controls {
        let [aileron, elevator] = &autopilot.channels;
        self.perception.see(instruments, aileron.delay.max(elevator.delay));
        for control in Control::BOTH {
            let channel = &autopilot.channels[control as usize];
            if let Some(latest) = &mut self.latest[control as usize] {
                latest.age = latest.age.saturating_add(1);
                if latest.age < channel.wait {
                    continue;
                }
            }
            let (stage, seen) = (instruments.stage, self.perception.delayed(channel.delay));
            let (corrector, attributes) = (autopilot.corrector(control, stage), seen.of(control));
            if corrector.coarse.acts(attributes)
                && let Some((index, rule)) = corrector.refined.find(attributes)
            {
                let held = &mut self.controls[control as usize];
                let from = if autopilot.model == Model::Direct { 0.0 } else { *held };
                let to = (from + rule.then.of(attributes)).clamp(-1.0, 1.0);
                let change = to - std::mem::replace(held, to);
                self.latest[control as usize] =
                    Some(Correction { stage, rule: index, seen, change, age: 0 });
            }
        }
        self.controls
    }
}

#[derive(Clone, Debug)]
pub struct Engaged<'a> {
    pub autopilot: &'a Autopilot,
    pub hands: Hands,
}

impl Controller for Engaged<'_> {
    fn control(&mut self, instruments: &Instruments) -> Controls {
        self.hands.control(self.autopilot, instruments)
    }
}
