//! The four pilots. Each shows the rules that fired, and says so when their answer did not stand.

use std::sync::Arc;

use super::check::{MARGIN, better_than};
use super::projection::{MAX_LEGS, Projection, Projector};
use super::sight::{Sight, steps_per_unit, unit_km};
use super::way::Atlas;
use super::{
    Appraisal, Attribute, Decision, Explanation, PilotKind, Rulebook, Source, explain, overrule,
};
use crate::milp;
use crate::world::{Heading, Outlook, Point, Situation, Turn};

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

    /// Its tree.
    pub fn rulebook(&self) -> &Arc<Rulebook> {
        &self.rulebook
    }

    /// The turn for the next leg, with its reasons and what follows.
    pub fn decide(&mut self, situation: &Situation) -> Decision {
        let Some(projector) = Projector::new(&self.rulebook, &mut self.atlas, situation) else {
            return Decision { outlook: Outlook::of(situation, []), ..Decision::default() };
        };
        let sight = projector.sight();
        let explanation = explain::explain(&self.rulebook, &sight);
        let own = Own::project(&projector, explanation.turn);
        let (source, turns) =
            choose(self.kind, self.entropy_threshold, &self.rulebook, &projector, &own);
        let turn = turns.first().copied().unwrap_or(explanation.turn);
        let outlook = Outlook::of(situation, turns);
        let source =
            if (turn - explanation.turn).abs() <= SAME_TURN { Source::Rules } else { source };
        let but = match source {
            Source::Rules => None,
            Source::Projection => Some(format!(
                "that {}",
                overrule::reason(situation, &Outlook::of(situation, own.0.turns), &outlook)
            )),
            Source::Lookahead => Some(format!("they are surer after {turn}")),
            Source::Milp => Some(format!("the MILP plans {turn}")),
        };
        let blocked = outlook.breach.as_ref().filter(|_| self.kind == PilotKind::Default);
        Decision {
            turn,
            source,
            overruled: but.map(|but| format!("rules say {}, but {but}", explanation.turn)),
            no_way_round: blocked.map(|entry| match entry.in_s {
                0.0 => format!("we are already on the wrong side of {}", entry.name),
                _ => format!("no way round {} was found", entry.name),
            }),
            via: sight.way.bends().take(VIA_POINTS).collect(),
            explanation,
            outlook,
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

    /// What follows from this turn and then the tree's.
    pub fn project_turn(&mut self, situation: &Situation, turn: Turn) -> Outlook {
        let projector = Projector::new(&self.rulebook, &mut self.atlas, situation);
        Outlook::of(
            situation,
            projector.map(|projector| Own::project(&projector, turn).0.turns).unwrap_or_default(),
        )
    }

    /// A turn's projected cost beside that of the best turn found.
    pub fn appraise(&mut self, situation: &Situation, turn: Turn) -> Appraisal {
        let Some(projector) = Projector::new(&self.rulebook, &mut self.atlas, situation) else {
            return Appraisal { cost: 0.0, best_turn: turn, best_cost: 0.0 };
        };
        let advised = checked(
            &projector,
            Own::project(&projector, self.rulebook.turn(&projector.sight())).0,
            0.0,
        );
        let best_turn = advised.turns.first().copied().unwrap_or(turn);
        // A turn is as good as the best that can be made of it, so what follows it is checked too.
        let (flown, mut cost) = (projector.start.fly(turn), Own::project(&projector, turn).0.score);
        let next = projector.start.after(&flown);
        if let Some(then) = Projector::new(&self.rulebook, &mut self.atlas, &next)
            .filter(|then| then.start.route == next.route)
        {
            let onward = checked(&then, then.project(&[], f64::INFINITY), 0.0);
            cost =
                cost.min(if flown.breach_steps > 0.0 { cost } else { flown.cost() + onward.score });
        }
        let (best_turn, best_cost) =
            if advised.score < cost { (best_turn, advised.score) } else { (turn, cost) };
        Appraisal { cost, best_turn, best_cost }
    }
}

/// The projection of one turn and then the tree's.
struct Own(Projection);

impl Own {
    fn project(projector: &Projector, turn: Turn) -> Self {
        Self(projector.project(&[(Some(turn), 1)], f64::INFINITY))
    }
}

fn checked(projector: &Projector, own: Projection, margin: f64) -> Projection {
    better_than(projector, &own, own.score - margin).unwrap_or(own)
}

/// The turns that a pilot would fly, and what to credit if the first is not the rules'.
fn choose(
    kind: PilotKind,
    threshold: f64,
    rulebook: &Rulebook,
    projector: &Projector,
    own: &Own,
) -> (Source, Vec<Turn>) {
    match kind {
        PilotKind::Default => (Source::Projection, checked(projector, own.0.clone(), MARGIN).turns),
        PilotKind::Rules => (Source::Rules, own.0.turns.clone()),
        PilotKind::Lookahead => (
            Source::Lookahead,
            Own::project(projector, look_ahead(rulebook, projector, threshold)).0.turns,
        ),
        PilotKind::Milp => {
            let hint: Vec<_> = projector.sight().way.outline().collect();
            match milp::plan_via(&projector.start, &hint, &milp::Settings::default(), &|| false) {
                Ok(plan) => (Source::Milp, plan.turns),
                Err(_) => (Source::Rules, own.0.turns.clone()),
            }
        }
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
        situation.field,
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

/// Points along the shortest way round threats and zones to the next waypoint: a hint for the MILP.
pub fn way_round(situation: &Situation) -> Vec<Point> {
    with_sight(&mut Atlas::default(), situation, |sight| sight.way.outline().collect())
        .unwrap_or_default()
}

/// What follows from turning to a heading and holding it, for as long as the next waypoint is away.
pub fn project_heading(situation: &Situation, heading: Heading) -> Outlook {
    let (aircraft, pose) = (situation.aircraft, situation.pose);
    let away = situation.route.first().map_or(0.0, |next| next.position.distance(pose.position))
        / unit_km(&aircraft);
    let legs = ((away + 1.0).clamp(8.0, 48.0) * steps_per_unit(&aircraft)) as usize;
    let turns = (0..legs.min(MAX_LEGS)).scan(heading - pose.heading, |left, _| {
        let turn = left.limited(aircraft.max_turn);
        *left = *left - turn;
        Some(turn)
    });
    Outlook::of(situation, turns)
}
