//! The four pilots. Each shows the rules that fired, and says so when their answer did not stand.

use std::sync::Arc;

use super::decision::Source;
use super::projection::{MAX_LEGS, Projection, Projector, UNBOUNDED};
use super::sight::{Sight, steps_per_unit, unit_km};
use super::way::Atlas;
use super::{
    Appraisal, Attribute, Blocked, Decision, Explanation, Overruled, PilotKind, Reason, Rulebook,
    check, explain,
};
use crate::milp;
use crate::world::{Cost, Forecast, Heading, Situation, Turn};

/// The paper's best threshold on normalised entropy (Fig. 21).
pub const ENTROPY_THRESHOLD: f64 = 0.2;
/// Lookahead tries this many evenly spaced turns on each side of straight ahead.
const LOOKAHEAD_TURNS: i32 = 6;
/// A turn this close to the rules' answer counts as theirs.
const SAME_TURN: Turn = Turn::from_degrees(1.0);
/// The most via-points in a decision.
const VIA_POINTS: usize = 6;

/// Decides turns. Its answers depend on the situation alone; it is mutable only to remember searches.
#[derive(Clone, Debug)]
pub struct Pilot {
    kind: PilotKind,
    rulebook: Arc<Rulebook>,
    entropy_threshold: f64,
    atlas: Atlas,
}

impl Pilot {
    /// A pilot that flies by a tree.
    pub fn new(kind: PilotKind, rulebook: Arc<Rulebook>) -> Self {
        Self { kind, rulebook, entropy_threshold: ENTROPY_THRESHOLD, atlas: Atlas::default() }
    }

    /// Sets the normalised entropy from which the `lookahead` pilot looks ahead.
    pub fn with_entropy_threshold(self, entropy_threshold: f64) -> Self {
        Self { entropy_threshold, ..self }
    }

    /// Which of the four it is.
    pub fn kind(&self) -> PilotKind {
        self.kind
    }

    /// The turn for the next leg, with its reasons and what follows.
    pub fn decide(&mut self, situation: &Situation) -> Decision {
        let Some(projector) = Projector::new(&self.rulebook, &mut self.atlas, situation) else {
            return Decision { forecast: Forecast::of(situation, []), ..Decision::default() };
        };
        let sight = projector.sight();
        let explanation = explain::explain(&self.rulebook, &sight);
        let mut own = projector.after(explanation.turn);
        let (source, turns) = match self.kind {
            PilotKind::Default => {
                let clear = check::kept_clear(&projector, own.clone());
                if clear.turns.first() == own.turns.first() {
                    own = clear.clone();
                }
                (Source::Projection, check::clearly_best(&projector, clear).turns)
            }
            PilotKind::Rules => (Source::Rules, own.turns.clone()),
            PilotKind::Lookahead => {
                let turn = look_ahead(&self.rulebook, &projector, self.entropy_threshold);
                (Source::Lookahead, projector.after(turn).turns)
            }
            PilotKind::Milp => match replan(situation, &|| false) {
                Ok(plan) => (Source::Milp, plan.turns),
                Err(_) => (Source::Rules, own.turns.clone()),
            },
        };
        let turn = turns.first().copied().unwrap_or(explanation.turn);
        let forecast = Forecast::of(situation, turns);
        let source =
            if (turn - explanation.turn).abs() <= SAME_TURN { Source::Rules } else { source };
        let reason = match source {
            Source::Rules => None,
            Source::Projection => {
                Some(Reason::between(situation, Forecast::of(situation, own.turns), &forecast))
            }
            Source::Lookahead => Some(Reason::SurerAfter(turn)),
            Source::Milp => Some(Reason::MilpPlans(turn)),
        };
        let blocked = forecast.breach.clone().filter(|_| self.kind == PilotKind::Default);
        Decision {
            turn,
            source,
            overruled: reason.map(|reason| Overruled::Because { rules: explanation.turn, reason }),
            blocked: blocked.map(|onset| match onset.in_s {
                0.0 => Blocked::Already(onset.name),
                _ => Blocked::NoWayRound(onset.name),
            }),
            via: sight.way.bends().take(VIA_POINTS).collect(),
            explanation,
            forecast,
        }
    }

    /// The rules that fire, and nothing more. None once the aircraft has arrived.
    pub fn explain(&mut self, situation: &Situation) -> Option<Explanation> {
        let rulebook = &self.rulebook;
        with_sight(&mut self.atlas, situation, |sight| explain::explain(rulebook, sight))
    }

    /// The tree's own turn, and nothing more.
    pub fn rules_turn(&mut self, situation: &Situation) -> Turn {
        let rulebook = &self.rulebook;
        with_sight(&mut self.atlas, situation, |sight| rulebook.turn(sight)).unwrap_or_default()
    }

    /// A turn's projected cost beside that of the best turn found.
    pub fn appraise(&mut self, situation: &Situation, turn: Turn) -> Appraisal {
        let best = self.advised(situation);
        // A turn is as good as the best that can be made of it, so what follows it is checked too.
        let onward = self.advised(&situation.after(&situation.fly(turn))).turns;
        let opening = check::one_by_one(&[&[turn], &onward[..]].concat());
        let cost = Projector::new(&self.rulebook, &mut self.atlas, situation)
            .map_or(Cost::default(), |projector| projector.project(&opening, UNBOUNDED).score);
        match best.turns.first() {
            Some(&best_turn) if best.score < cost => {
                Appraisal { cost, best_turn, best_cost: best.score }
            }
            _ => Appraisal { cost, best_turn: turn, best_cost: cost },
        }
    }

    /// The tree's flight, checked.
    fn advised(&mut self, situation: &Situation) -> Projection {
        let check =
            |p: Projector| check::best(&p, check::kept_clear(&p, p.project(&[], UNBOUNDED)));
        Projector::new(&self.rulebook, &mut self.atlas, situation).map(check).unwrap_or_default()
    }
}

/// Lookahead-LID3 (section 7.1): when unsure, turn to where the tree will be surest.
fn look_ahead(rulebook: &Rulebook, projector: &Projector, threshold: f64) -> Turn {
    let (sight, limit) = (projector.sight(), projector.start.aircraft.max_turn);
    let entropy =
        |sight: &Sight| rulebook.tree().infer(&rulebook.inputs(sight)).normalised_entropy();
    let predicted = rulebook.turn(&sight);
    if entropy(&sight) < threshold {
        return predicted;
    }
    let fan = (-LOOKAHEAD_TURNS..=LOOKAHEAD_TURNS)
        .map(|i| limit * (f64::from(i) / f64::from(LOOKAHEAD_TURNS)));
    // Nothing is more certain than having arrived.
    let entropy_after =
        |turn| (projector.sight_after(turn).map_or(0.0, |sight| entropy(&sight)), turn);
    std::iter::once(predicted)
        .chain(fan)
        .map(entropy_after)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(predicted, |best| best.1)
}

fn with_sight<T>(
    atlas: &mut Atlas,
    situation: &Situation,
    look: impl FnOnce(&Sight) -> T,
) -> Option<T> {
    let ways = atlas.ways(
        situation.hazards,
        situation.pose.position,
        situation.route.first()?,
        unit_km(&situation.aircraft),
    );
    Some(look(&Sight::new(*situation, &ways)))
}

/// The values of some attributes in a situation. None once the aircraft has arrived.
pub fn observe(situation: &Situation, attributes: &[Attribute]) -> Option<Vec<f64>> {
    with_sight(&mut Atlas::default(), situation, |sight| {
        attributes.iter().map(|attribute| attribute.value(sight)).collect()
    })
}

/// The plan of the `milp` pilot and of the console's comparison. The shortest way round is the
/// planner's first plan to beat.
pub fn replan(situation: &Situation, stop: &dyn Fn() -> bool) -> Result<milp::Plan, milp::Error> {
    let hint = with_sight(&mut Atlas::default(), situation, |sight| {
        sight.way.outline().collect::<Vec<_>>()
    });
    milp::plan_via(situation, &hint.unwrap_or_default(), &milp::Settings::default(), stop)
}

/// What follows from turning to a heading and holding it, for as long as the next waypoint is away.
pub fn project_heading(situation: &Situation, heading: Heading) -> Forecast {
    let (aircraft, pose) = (situation.aircraft, situation.pose);
    let away = situation.route.first().map_or(0.0, |next| next.position.distance(pose.position))
        / unit_km(&aircraft);
    let legs = ((away + 1.0).clamp(8.0, 48.0) * steps_per_unit(&aircraft)) as usize;
    let turns = (0..legs.min(MAX_LEGS)).scan(heading - pose.heading, |left, _| {
        let turn = left.limited(aircraft.max_turn);
        *left = *left - turn;
        Some(turn)
    });
    Forecast::of(situation, turns)
}
