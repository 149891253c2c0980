//! What is allowed in a mission, but probably not meant.

use crate::input::{count, quoted};
use crate::mission::{Action, Mission, Trigger};
use crate::world::{Keep, Point, Zone};

/// Places compared with zones' edges, at most: a second's work.
const COMPARISONS: usize = 100_000_000;

impl Mission {
    /// Sentences on things that will not go as the mission's author may expect.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(zone) = self.forbidding(self.start.position, 0.0) {
            warnings.push(format!("the start is {}", wrong_side(zone)));
        }
        let edges: usize = self.zones.iter().map(|zone| zone.shape.edges().count().max(1)).sum();
        let mut barred =
            self.route.iter().take(COMPARISONS / edges.max(1)).filter_map(|waypoint| {
                Some((waypoint, self.forbidding(waypoint.position, waypoint.radius_km)?))
            });
        if let Some((waypoint, zone)) = barred.next() {
            let others = match barred.count() {
                0 => String::new(),
                more => format!(" (nor can {})", count(more, "other waypoint")),
            };
            let place = format!("{} is {}", waypoint.name, wrong_side(zone));
            warnings.push(format!("{place}, so it cannot be reached without crossing{others}"));
        }
        let limit_s = self.situation().step_limit() as f64 * self.aircraft.step_s;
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

    /// A zone that forbids the whole of a circle.
    fn forbidding(&self, centre: Point, radius_km: f64) -> Option<&Zone> {
        let mut near = self.environment().zones_near(centre, 0.0).map(|(_, zone)| zone);
        near.find(|zone| zone.forbids(centre) && zone.clearance_km(centre) < -radius_km)
    }
}

fn wrong_side(zone: &Zone) -> String {
    match zone.keep {
        Keep::In => format!("outside the boundary {}", quoted(&zone.name)),
        Keep::Out => format!("inside the keep-out zone {}", quoted(&zone.name)),
    }
}
