//! What is allowed in a mission, but probably not meant.

use crate::input::quoted;
use crate::mission::{Action, Mission, Trigger};
use crate::world::{Keep, Zone};

impl Mission {
    /// Sentences on things that will not go as the mission's author may expect, given the steps
    /// after which its flight is given up.
    pub fn warnings(&self, step_limit: f64) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(zone) = self.zones.iter().find(|zone| zone.forbids(self.start.position)) {
            warnings.push(format!("the start is {}", wrong_side(zone)));
        }

        let limit_s = step_limit * self.aircraft.step_s;
        let retargeted = self.script.iter().any(|cue| matches!(cue.action, Action::Target(_)));
        for (number, cue) in (1..).zip(&self.script).filter(|_| !retargeted) {
            let late = match cue.when {
                Trigger::TimeS(seconds) => seconds > limit_s,
                Trigger::Waypoint(reached) => reached == self.route.len(),
            };
            if late {
                let key = cue.action.key();
                warnings.push(format!("event {number} (`{key}`) comes when the flight has ended"));
            }
        }
        warnings
    }
}

fn wrong_side(zone: &Zone) -> String {
    match zone.keep {
        Keep::In => format!("outside the boundary {}", quoted(&zone.name)),
        Keep::Out => format!("inside the keep-out zone {}", quoted(&zone.name)),
    }
}
