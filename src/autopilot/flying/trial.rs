//! Flying a task, whoever is at the controls.

use rayon::prelude::*;

use super::director::Director;
use super::{Controls, Crash, FlightModel, Instruments, Performance, Stage, TICK_S, Task};
use crate::world::{Heading, Turn};

/// Whoever moves the controls: the demonstrator or a clone.
pub trait Controller {
    /// Reads the instruments, once a tick, and says where the controls are now held.
    fn control(&mut self, instruments: &Instruments) -> Controls;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every stage's achievable goal was met.
    Completed,
    Crashed(Crash),
    /// A stage went on far longer than any should.
    Abandoned,
}

/// No stage of a generated task needs half as long.
const LONGEST_STAGE_S: f64 = 400.0;

/// A task being flown.
#[derive(Clone, Debug)]
pub struct Trial {
    task: Task,
    airframe: FlightModel,
    director: Director,
    stage: usize,
    pub performance: Performance,
}

impl Trial {
    /// At the start of the first stage, heading north.
    pub fn new(task: &Task) -> Self {
        Self {
            task: task.clone(),
            airframe: FlightModel::new(task.speed_mps, task.altitude_ft, task.seed),
            director: Director::default(),
            stage: 0,
            performance: Performance::begin(),
        }
    }

    /// The stage being flown, unless all are done.
    pub fn stage(&self) -> Option<Stage> {
        self.task.stages.get(self.stage).copied()
    }

    /// The number of stages done, and of all.
    pub fn progress(&self) -> (usize, usize) {
        (self.stage, self.task.stages.len())
    }

    pub fn stage_seconds(&self) -> f64 {
        self.director.elapsed_s
    }

    pub fn heading(&self) -> Heading {
        Heading::default() + Turn::from_degrees(self.airframe.turned_deg)
    }

    /// What the pilot sees now.
    pub fn instruments(&self) -> Instruments {
        Instruments::read(&self.airframe, &self.director, self.stage(), self.task.altitude_ft)
    }

    /// Flies one tick, and says how the task ended if it did.
    pub fn tick(&mut self, controls: Controls) -> Option<Ending> {
        self.performance.add(&self.instruments(), controls);
        if let Err(crash) = self.airframe.tick(controls) {
            return Some(Ending::Crashed(crash));
        }
        let (turned_deg, speed_mps) = (self.airframe.turned_deg, self.task.speed_mps);
        if self.stage().is_some_and(|stage| self.director.tick(stage, turned_deg, speed_mps)) {
            self.stage += 1;
            self.director.restart();
        }
        if self.stage().is_none() {
            self.performance.completed = 1;
            return Some(Ending::Completed);
        }
        (self.director.elapsed_s + TICK_S > LONGEST_STAGE_S).then_some(Ending::Abandoned)
    }

    /// Flies a whole task, showing each tick to `watch`.
    pub fn fly(
        task: &Task,
        mut controller: impl Controller,
        mut watch: impl FnMut(Instruments, Controls),
    ) -> Performance {
        let mut trial = Self::new(task);
        loop {
            let instruments = trial.instruments();
            let controls = controller.control(&instruments);
            watch(instruments, controls);
            if trial.tick(controls).is_some() {
                return trial.performance;
            }
        }
    }

    /// Flies every task on all cores, each with a fresh controller.
    pub fn fly_all<C: Controller>(
        tasks: &[Task],
        controller: impl Fn(&Task) -> C + Sync,
    ) -> Performance {
        let each: Vec<_> =
            tasks.par_iter().map(|task| Self::fly(task, controller(task), |_, _| {})).collect();
        each.into_iter().sum()
    }
}

impl Instruments {
    pub fn read(
        airframe: &FlightModel,
        director: &Director,
        stage: Option<Stage>,
        goal_altitude_ft: f64,
    ) -> Self {
        Self {
            stage: stage.map(Stage::kind).unwrap_or_default(),
            bank_deg: airframe.bank_deg,
            goal_bank_deg: director.goal_bank_deg(),
            pitch_deg: airframe.pitch_deg(),
            altitude_ft: airframe.altitude_ft,
            goal_altitude_ft,
            climb_fpm: airframe.climb_fpm(),
        }
    }
}
