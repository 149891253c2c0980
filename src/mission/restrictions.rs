//! What a mission's settings ask the automation to keep to.

use itertools::Itertools;

use super::{Action, Airframe, Draft, Fault};
use crate::input::{Flaw, quoted, suggest};
use crate::world::{
    Binding, Environment, HazardId, Keep, Pass, Point, Restrictions, nearest_on_edge,
};

/// The F-16 strays from a commanded leg by no more than it would if it rolled this many seconds late.
const F16_LAG_S: f64 = 3.0;

impl Draft {
    pub(super) fn restrictions(&self, environment: &Environment) -> Result<Restrictions, Flaw> {
        if self.fleet.len() > 1 && !self.passes.is_empty() {
            let cause =
                "each aircraft of a fleet has its own way, so a side cannot be chosen for all";
            return Err(Flaw::new(cause, "leave out `--pass`, and order the way in flight"));
        }
        if let Some(twice) = self.passes.iter().duplicates_by(|pass| &pass.name).next() {
            let cause = format!("a side is given twice for {}", quoted(&twice.name));
            return Err(Flaw::new(cause, "give one `--pass` for each threat or zone"));
        }
        Ok(Restrictions {
            standoff_km: self.standoff_km,
            tracking_km: self.tracking_km(),
            guard: !self.unguarded,
            bindings: self
                .passes
                .iter()
                .map(|pass| self.binding(pass, environment))
                .try_collect()?,
        })
    }

    pub(super) fn tracking_km(&self) -> f64 {
        let lag_s = if self.airframe == Airframe::F16 { F16_LAG_S } else { 0.0 };
        self.aircraft.speed_mps / 1000.0 * lag_s * self.aircraft.max_turn.radians()
    }

    /// A pass is for the first stage whose straight line meets the hazard, or else comes nearest.
    fn binding(&self, pass: &Pass, environment: &Environment) -> Result<Binding, Flaw> {
        let scripted = self.script.iter().filter_map(|cue| match &cue.action {
            Action::Appear(threat) | Action::Fault { fault: Fault::Phantom(threat), .. } => {
                Some(threat)
            }
            _ => None,
        });
        let threats = self.threats.iter().chain(scripted);
        let (centre, radius_km) = match environment.named(&pass.name) {
            Some(HazardId::Zone(place)) if self.zones[place].keep == Keep::In => {
                let cause =
                    format!("{} is a boundary, so it has no side to pass on", quoted(&pass.name));
                return Err(Flaw::new(cause, "name a threat or a keep-out zone"));
            }
            Some(HazardId::Zone(place)) => {
                let (low, high) = self.zones[place].shape.bounds();
                (low.midpoint(high), (high - low).min_element() / 2.0)
            }
            _ => (threats.clone().find(|it| it.name == pass.name))
                .map(|it| (it.centre, it.radius_km))
                .ok_or_else(|| {
                    let names =
                        threats.map(|it| &*it.name).chain(self.zones.iter().map(|it| &*it.name));
                    let cause =
                        format!("the mission has no threat or zone {} to pass", quoted(&pass.name));
                    Flaw::new(cause, suggest(&pass.name, names))
                })?,
        };
        let places =
            [self.start.position].into_iter().chain(self.route.iter().map(|it| it.position));
        let gap_km = |&(from, to): &(Point, Point)| {
            nearest_on_edge(centre, from, to).distance(centre).max(radius_km)
        };
        let (from, to) = places
            .tuple_windows()
            .min_by(|a, b| gap_km(a).total_cmp(&gap_km(b)))
            .unwrap_or_default();
        Ok(Binding { pass: pass.clone(), from, to })
    }
}
