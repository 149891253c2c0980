//! What a trainee's panels are given: the picture, and the little that they need of the perception.

use super::{Flight, Picture};
use crate::pilot::project_heading;
use crate::supervise::Comparison;
use crate::world::{Forecast, Situation};

pub struct Shown<'a> {
    pub picture: &'a Picture,
    /// What follows from confirming the heading being previewed, from here and now.
    pub preview: Option<Forecast>,
    /// Whether the MILP is compared, and its latest answer, which may be stale.
    pub comparing: bool,
    pub comparison: Option<&'a Comparison>,
    /// The costs of the advice and of the MILP's plan.
    pub estimates: [Option<CostToNext>; 2],
}

/// The cost of reaching the next waypoint, so that two forecasts compare like with like however far
/// each was planned. One that stops short is taken to fly straight on.
#[derive(Clone, Copy)]
pub struct CostToNext {
    pub steps: f64,
    pub stops_short: bool,
}

impl Flight {
    /// What the operator sees.
    pub fn shown(&self) -> Shown<'_> {
        self.shown_with(self.selected().comparing, self.selected().comparison.as_deref())
    }

    /// The same with another choice of comparison, such as a reviewer's own.
    pub fn shown_with<'a>(
        &'a self,
        comparing: bool,
        comparison: Option<&'a Comparison>,
    ) -> Shown<'a> {
        let own = self.selected();
        let preview =
            own.draft.map(|to| project_heading(&own.progress.situation(self.perceived()), to));
        let proposal = own.proposal.as_ref().filter(|_| comparing);
        let forecasts = [
            proposal.map(|it| &it.decision.forecast),
            comparison.and_then(|it| it.plan.as_ref().ok()),
        ];
        let estimates =
            forecasts.map(|it| estimate(own.situation_at(proposal?, self.perceived()), it?));
        Shown { picture: self, preview, comparing, comparison, estimates }
    }
}

fn estimate(from: Situation, forecast: &Forecast) -> Option<CostToNext> {
    let route @ [next] = from.route.get(..1)? else { return None };
    let flown = Forecast::of(&Situation { route, ..from }, forecast.turns.iter().copied());
    let end = flown.curves(from.aircraft).last().map_or(from.pose, |curve| curve.end());
    let left_km = (end.position.distance(next.position) - next.radius_km).max(0.0);
    let steps = flown.cost + left_km / from.aircraft.step_km();
    Some(CostToNext { steps, stops_short: flown.arrival_s.is_none() })
}
