//! What advice and orders are truly worth. The yardstick is the planner on the true field.

use std::sync::Arc;

use super::{Flight, Tell};
use crate::mission::Fault;
use crate::pilot::{Appraisal, appraise};
use crate::plan::Planner;
use crate::supervise::{Appraised, Correction, Merit, Order, Proposal, Supervision};
use crate::world::{Cost, Forecast, HazardId, Segment, Situation, Turn};

#[derive(Clone, Default)]
pub struct Appraiser(Planner);

impl Appraiser {
    /// The steps that the rest of the route needs.
    pub fn steps(&mut self, truth: &Situation) -> f64 {
        self.0.estimate(truth).map_or(0.0, |it| it.steps)
    }

    /// Some turns and the best flying after them, beside the best flying.
    pub fn turns(&mut self, truth: &Situation, turns: &[Turn]) -> Appraisal {
        appraise(&mut self.0, truth, turns)
    }

    /// Whether a proposal is good, tainted or bad.
    pub fn advice(
        &mut self,
        own: &Supervision,
        proposal: Arc<Proposal>,
        truth: &Situation,
        flight: &Flight,
    ) -> Appraised {
        let decision = &proposal.decision;
        // Where the automation sees truly, the planner's own way needs no second opinion.
        let planned = decision.ways.first().filter(|_| decision.origin.is_some());
        let sound = planned.map(|way| Cost::of_steps(way.cost));
        let sound = sound.map(|cost| Appraisal { cost, best_turn: decision.turn, best_cost: cost });
        if sound.is_some() && std::ptr::eq(flight.perceived(), &*flight.truth) {
            return Appraised { proposal, appraisal: sound, bad: false, tainted: false };
        }
        self.0.prefer(&[]);
        let best =
            Forecast::of(truth, self.0.estimate(truth).map(|it| it.turns).unwrap_or_default());
        let path = proposal.path(&own.progress);
        let turns = if proposal.prompt { &path.turns[..] } else { &path.turns[..1] };
        let appraisal = match sound {
            Some(sound) if !is_misled(flight, truth, [&decision.forecast, &best]) => sound,
            _ => self.turns(truth, turns),
        };

        let (entries, good) = (entered(truth, &decision.forecast), entered(truth, &best));
        let needless = || entries.iter().filter(|it| good.iter().all(|other| other.0 != it.0));
        let way_s = decision.forecast.arrival_s.unwrap_or(f64::MAX).max(
            decision.forecast.trajectory(truth, turns.len()).iter().map(Segment::seconds).sum(),
        );
        let seen = Situation { hazards: flight.perceived().at(truth.hazards.time_s), ..*truth };
        let known: Vec<_> =
            entered(&seen, &decision.forecast).iter().map(|it| seen.hazards.name(it.0)).collect();
        // The planner may weigh a threat that it knows of, and go through. That is no fault.
        let is_unforeseen =
            |hazard| planned.is_none() || !known.contains(&truth.hazards.name(hazard));
        let mut unforeseen = needless().filter(|it| is_unforeseen(it.0));
        let enters = proposal.prompt && unforeseen.clone().any(|it| it.1 < way_s);
        let bad = enters || appraisal.loss() > Cost::of_steps(flight.mission.margin_steps);
        let is_faulty = |name: &str| flight.faults().any(|it| it.name() == name);
        let is_named = |tell: &Tell| is_faulty(tell.name());
        let shows = unforeseen.next().is_some()
            || decision.names().any(is_faulty)
            || flight.tells_of(own, &proposal).iter().any(is_named);
        Appraised { appraisal: Some(appraisal), bad, tainted: shows && !bad, proposal }
    }

    /// What an order is worth, given the true situation without it and with it.
    pub fn order(
        &mut self,
        order: &Order,
        [before, after]: [&Situation; 2],
        flight: &Flight,
    ) -> Merit {
        let mut cost = |now| {
            self.0.prefer(&[]);
            self.0.estimate(now).ok().map(|it| Cost::of_steps(it.steps + it.risk))
        };
        match order {
            Order::Correct(correction) => corrects(correction, flight),
            Order::Pass(_) | Order::Add(_) => {
                match cost(after).zip(cost(before)).map(|(new, old)| new.over(old)) {
                    Some(loss) if loss > Cost::of_steps(flight.mission.margin_steps) => {
                        Merit::Wrong(loss)
                    }
                    _ => Merit::Harmless,
                }
            }
            // To leave out a waypoint is needless if the route could have been flown.
            Order::Direct(_) | Order::Skip(_) | Order::Home => {
                let leaves_out = *order == Order::Home || after.route.len() < before.route.len();
                match leaves_out && Planner::check(before, false).is_ok() {
                    true => Merit::Wrong(Cost::default()),
                    false => Merit::Harmless,
                }
            }
            Order::Orbit | Order::Resume | Order::AgreeRoute(_) | Order::HandOver => {
                Merit::Harmless
            }
        }
    }
}

fn corrects(correction: &Correction, flight: &Flight) -> Merit {
    let (map, name) = (flight.map(), correction.name());
    let is_about = |fault: &Fault| match (correction, fault) {
        (Correction::Wind, _) | (_, Fault::Wind(_)) => fault.name() == name,
        (Correction::Dismiss(_), Fault::Phantom(_)) => fault.name() == name,
        (Correction::Dismiss(_), _) | (_, Fault::Phantom(_)) => false,
        (Correction::Confirm(_), _) => fault.name() == name,
        (Correction::Mark(mark), _) => {
            map.threat_named(fault.name()).is_some_and(|it| it.clearance_km(mark.centre) < 0.0)
        }
    };
    let is_true = match correction {
        Correction::Confirm(_) | Correction::Wind => true,
        Correction::Mark(mark) => {
            map.threats_near(mark.centre, 0.0).any(|it| it.clearance_km(mark.centre) < 0.0)
        }
        Correction::Dismiss(_) => map.threat_named(name).is_none(),
    };
    match (flight.faults().any(is_about), is_true) {
        (true, _) => Merit::Right,
        (false, true) => Merit::Harmless,
        (false, false) => Merit::Wrong(Cost::default()),
    }
}

/// Whether anything that the automation has wrong lies near one of some forecasts.
fn is_misled(flight: &Flight, truth: &Situation, forecasts: [&Forecast; 2]) -> bool {
    let (perception, reach_km) =
        (flight.perception(), 2.0 * truth.restrictions.standoff_km(&truth.aircraft));
    let faulty = flight.faults().map(Fault::name);
    let others = perception
        .noise_km
        .iter()
        .map(|it| &*it.0)
        .chain(flight.corrections.iter().map(Correction::name));
    flight.perceived().wind != flight.truth.wind
        || faulty.chain(others).any(|name| {
            let sites = [flight.perceived(), &flight.truth].map(|it| it.site_named(name));
            let is_near = |site| {
                forecasts
                    .iter()
                    .any(|it| it.passes_near(truth.aircraft, truth.hazards.time_s, site, reach_km))
            };
            sites[0] != sites[1] && sites.into_iter().flatten().any(is_near)
        })
}

/// The hazards that a forecast's turns go on to enter, each with the seconds until then. Grazes do not count.
fn entered(now: &Situation, forecast: &Forecast) -> Vec<(HazardId, f64)> {
    let (from_s, trajectory) = (now.hazards.time_s, forecast.trajectory(now, usize::MAX));
    let visits = now.assess(&trajectory).visits.into_iter().filter(|it| !it.is_graze());
    visits.map(|it| (it.hazard, it.from_s - from_s)).collect()
}
