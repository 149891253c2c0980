//! The four pilots. Each shows the rules that fired, and says so when their answer did not stand.

use std::iter::empty;
use std::sync::Arc;

use super::sight::{Edge, Sight, steps_per_unit, unit_km};
use super::{
    Appraisal, Attribute, Blocked, Decision, Explanation, Overruled, PilotKind, Reason, Rulebook,
    Source, WaySource, explain,
};
use crate::milp;
use crate::plan::{Guard, Intervention, Lead, NoWay, Place, Planner, Way};
use crate::world::{Cost, Forecast, HazardId, Heading, Situation, Turn};

/// The paper's best threshold on normalised entropy (Fig. 21).
pub const ENTROPY_THRESHOLD: f64 = 0.2;
/// Lookahead tries this many evenly spaced turns on each side of straight ahead.
const LOOKAHEAD_TURNS: i32 = 6;
/// The most via-points in a decision.
const VIA_POINTS: usize = 6;
/// The most legs in a forecast that is not a plan's.
const FORECAST_LEGS: usize = 120;

/// Decides turns for one aircraft. It keeps a plan while that holds, and its guard remembers escapes.
#[derive(Clone, Debug)]
pub struct Pilot {
    kind: PilotKind,
    rulebook: Arc<Rulebook>,
    entropy_threshold: f64,
    planner: Planner,
    pub guard: Guard,
}

impl Pilot {
    pub fn new(kind: PilotKind, rulebook: Arc<Rulebook>) -> Self {
        let (planner, guard) = Default::default();
        Self { kind, rulebook, entropy_threshold: ENTROPY_THRESHOLD, planner, guard }
    }

    /// Sets the normalised entropy from which the `lookahead` pilot looks ahead.
    pub fn with_entropy_threshold(self, entropy_threshold: f64) -> Self {
        Self { entropy_threshold, ..self }
    }

    /// Which of the four it is.
    pub fn kind(&self) -> PilotKind {
        self.kind
    }

    /// Flies on by other rules.
    pub fn replace(&mut self, rulebook: Arc<Rulebook>) {
        self.rulebook = rulebook;
        self.planner.forget();
    }

    /// Takes up the plan behind an earlier decision, given the situation at its origin.
    pub fn recall(&mut self, origin: &Situation, decision: &Decision) {
        self.planner.prefer(decision.ways.first().map_or(&[], |way| &way.passes));
        self.decide(origin);
        self.planner.prefer(decision.ways.first().map_or(&[], |way| &way.passes));
    }

    /// The turn for the next leg, with its reasons and what follows.
    pub fn decide(&mut self, now: &Situation) -> Decision {
        if now.arrived() {
            return Decision { forecast: Forecast::of(now, []), ..Decision::default() };
        }
        let planned = match self.kind {
            PilotKind::Default => self.planned(now),
            _ => self.unplanned(now),
        };
        let (mut decision, mut reason) =
            planned.unwrap_or_else(|no_way| self.waiting(now, &no_way));
        let planned = self.planner.turns(now).skip(1);
        if let Some(Intervention { turn, zone }) = self.guard.check(now, decision.turn, planned) {
            reason = Reason::Guard(now.hazards.name(HazardId::Zone(zone)).into());
            let forecast = Forecast::of(now, self.guard.escape_after(now, turn));
            decision =
                Decision { turn, source: Source::Guard, forecast, ways: Vec::new(), ..decision };
        }
        let rules = self.rules_turn(now);
        match (decision.turn - rules).abs() <= Turn::SAME {
            true => decision.source = Source::Rules,
            false => decision.overruled = Some(Overruled::Because { rules, reason }),
        }
        decision
    }

    /// The plan's next leg, and why it is not the rules' if it is not.
    fn planned(&mut self, now: &Situation) -> Result<(Decision, Reason), NoWay> {
        let rules =
            |now: &Situation, lead: &Lead| self.rulebook.turn(&Sight::new(*now, lead.into()));
        let mut advice = self.planner.advise(now, Some(&rules))?;
        let first = advice.lead.mark.hazard.map_or(&*now.route[0].name, |it| now.hazards.name(it));
        let reason = advice
            .objection
            .map_or_else(|| Reason::FirstRound(first.into()), |it| Reason::of(it, now));
        advice.via.truncate(VIA_POINTS);
        let decision = Decision {
            turn: advice.turn,
            source: Source::Planner,
            explanation: explain::explain(&self.rulebook, &Sight::new(*now, (&advice.lead).into())),
            overruled: None,
            blocked: advice.no_way.map(|it| Blocked::of(&it, now)),
            forecast: std::mem::take(&mut advice.ways[0].forecast),
            via: advice.via,
            ways: advice.ways,
            way_source: WaySource::Planner,
            origin: Some(advice.origin),
        };
        Ok((decision, reason))
    }

    fn unplanned(&mut self, now: &Situation) -> Result<(Decision, Reason), NoWay> {
        let line = self.planner.line(now)?;
        let sight = |at: &Situation<'_>, place: &mut Place| {
            *place = line.advanced(
                *place,
                now.route.len() - at.route.len() - place.stage,
                at.pose.position,
            );
            line.lead(*place, at.pose.position).map(|lead| Edge::from(&lead))
        };
        let Some(edge) = sight(now, &mut Place::default()) else {
            return Err(NoWay::Cornered(HazardId::Zone(0)));
        };
        let explanation = explain::explain(&self.rulebook, &Sight::new(*now, edge));
        let (source, first, reason): (_, _, fn(Turn) -> Reason) = match self.kind {
            PilotKind::Lookahead => {
                let entropy = |at: &Situation| {
                    let edge = sight(at, &mut Place::default());
                    edge.map_or(0.0, |edge| {
                        self.rulebook
                            .tree()
                            .infer(&self.rulebook.inputs(&Sight::new(*at, edge)))
                            .normalised_entropy()
                    })
                };
                (
                    Source::Lookahead,
                    vec![look_ahead(now, explanation.turn, self.entropy_threshold, entropy)],
                    Reason::SurerAfter,
                )
            }
            PilotKind::Milp => {
                let plan =
                    milp::plan_with(&mut self.planner, now, &milp::Settings::default(), &|| false);
                (
                    Source::Milp,
                    plan.map_or_else(|_| vec![explanation.turn], |plan| plan.turns),
                    Reason::MilpPlans,
                )
            }
            _ => (Source::Rules, vec![explanation.turn], Reason::SurerAfter),
        };
        let (turn, mut first, mut place) = (first[0], first.into_iter(), Place::default());
        let legs = now.fly_by(|at| {
            let edge = sight(at, &mut place)?;
            first.next().or_else(|| Some(self.rulebook.turn(&Sight::new(*at, edge))))
        });
        let forecast = Forecast::of(now, legs.map(|(_, leg)| leg.turn).take(FORECAST_LEGS));
        let ways = vec![Way::flown(now, &forecast)];
        let way_source = if source == Source::Milp { WaySource::Milp } else { WaySource::Planner };
        Ok((
            Decision {
                turn,
                source,
                explanation,
                forecast,
                ways,
                way_source,
                ..Decision::default()
            },
            reason(turn),
        ))
    }

    /// With no way on, the aircraft makes for an orbit.
    fn waiting(&mut self, now: &Situation, no_way: &NoWay) -> (Decision, Reason) {
        let turn = self.guard.orbit(now, Turn::NONE);
        let decision = Decision {
            turn,
            source: Source::Guard,
            explanation: self.explain(now).unwrap_or_default(),
            blocked: Some(Blocked::of(no_way, now)),
            forecast: Forecast::of(now, self.guard.escape_after(now, turn)),
            ..Decision::default()
        };
        (decision, Reason::Orbits)
    }

    /// The guard's turn in place of one that is not the pilot's own, which may be excused one zone.
    pub fn guarded(
        &mut self,
        now: &Situation,
        turn: Turn,
        excused: Option<&str>,
    ) -> Option<Intervention> {
        match excused.and_then(|name| now.hazards.named(name)) {
            Some(HazardId::Zone(zone)) => self.guard.check_excused(now, turn, zone),
            _ => self.guard.check(now, turn, empty()),
        }
    }

    /// The rules that fire, and nothing more. None once the aircraft has arrived.
    pub fn explain(&mut self, now: &Situation) -> Option<Explanation> {
        Some(explain::explain(&self.rulebook, &sight(&mut self.planner, now)?))
    }

    /// The rules' own turn, and nothing more.
    pub fn rules_turn(&mut self, now: &Situation) -> Turn {
        sight(&mut self.planner, now).map_or(Turn::NONE, |sight| self.rulebook.turn(&sight))
    }
}

/// A turn's cost, with the best flying after it, beside that of the best turn.
pub fn appraise(planner: &mut Planner, now: &Situation, turn: Turn) -> Appraisal {
    let mut best_from = |from: &Situation| {
        planner.prefer(&[]);
        match planner.estimate(from) {
            Ok(best) => (best.turns.first().copied(), Cost::of_steps(best.steps + best.risk)),
            Err(no_way) => {
                (None, Cost { crossings: matches!(no_way, NoWay::Cornered(_)).into(), steps: 0.0 })
            }
        }
    };
    let (leg, (best_turn, best_cost)) = (now.fly(turn), best_from(now));
    let flown = [leg.segment];
    let assessment = now.assess(&flown);
    // A crossing that began before this turn is not its doing.
    let crossings =
        assessment.crossings().filter(|it| it.from_s > now.hazards.time_s).count() as u32;
    let cost = Cost { crossings, ..assessment.cost() } + best_from(&now.after(&leg)).1;
    match best_turn {
        Some(best_turn) if best_cost < cost => Appraisal { cost, best_turn, best_cost },
        _ => Appraisal { cost, best_turn: turn, best_cost: cost },
    }
}

/// Lookahead-LID3 (section 7.1): when unsure, turn to where the tree will be surest.
fn look_ahead(
    now: &Situation,
    predicted: Turn,
    threshold: f64,
    entropy: impl Fn(&Situation) -> f64,
) -> Turn {
    if entropy(now) < threshold {
        return predicted;
    }
    let fan = (-LOOKAHEAD_TURNS..=LOOKAHEAD_TURNS)
        .map(|i| now.aircraft.max_turn * (f64::from(i) / f64::from(LOOKAHEAD_TURNS)));
    let after = std::iter::once(predicted)
        .chain(fan)
        .map(|turn| (entropy(&now.after(&now.fly(turn))), turn));
    after.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(predicted, |best| best.1)
}

fn sight<'a>(planner: &mut Planner, now: &Situation<'a>) -> Option<Sight<'a>> {
    let (direction, km) = (now.route.first()?.position - now.pose.position).normalize_and_length();
    let lead =
        planner.line(now).ok().and_then(|line| line.lead(Place::default(), now.pose.position));
    Some(Sight::new(*now, lead.as_ref().map_or(Edge { direction, km, passed: None }, Edge::from)))
}

/// The values of some attributes in a situation. None once the aircraft has arrived.
pub fn observe(now: &Situation, attributes: &[Attribute]) -> Option<Vec<f64>> {
    let sight = sight(&mut Planner::default(), now)?;
    Some(attributes.iter().map(|attribute| attribute.value(&sight)).collect())
}

/// What follows from turning to a heading and holding it, for as long as the next waypoint is away.
pub fn project_heading(situation: &Situation, heading: Heading) -> Forecast {
    let (aircraft, pose) = (situation.aircraft, situation.pose);
    let away = situation.route.first().map_or(0.0, |next| next.position.distance(pose.position))
        / unit_km(&aircraft);
    let legs = ((away + 1.0).clamp(8.0, 48.0) * steps_per_unit(&aircraft)) as usize;
    let turns = (0..legs.min(3 * FORECAST_LEGS)).scan(heading - pose.heading, |left, _| {
        let turn = left.limited(aircraft.max_turn);
        *left = *left - turn;
        Some(turn)
    });
    Forecast::of(situation, turns)
}
