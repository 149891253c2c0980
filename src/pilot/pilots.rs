//! The four pilots. Each shows the rules that fired, and says so when their answer did not stand.

use std::cell::RefCell;
use std::iter::empty;
use std::sync::Arc;

use itertools::Itertools;

use super::explain::explain_turn;
use super::look::{Choice, Edge, Look};
use super::sight::Sight;
use super::unplanned::Rules;
use super::{Blocked, Decision, Overruled, PilotKind, Reason, Rulebook, Source, WaySource};
use crate::milp;
use crate::plan::{self, Ahead, Guard, Intervention, NoWay, Planner, Trace, Way};
use crate::world::{Forecast, HazardId, Situation, Turn};

/// The paper's best threshold on normalised entropy (Fig. 21).
pub const ENTROPY_THRESHOLD: f64 = 0.2;
/// The most via-points in a decision.
const VIA_POINTS: usize = 6;

/// Decides turns for one aircraft. It keeps a plan while that holds, and its guard remembers escapes.
#[derive(Clone, Debug)]
pub struct Pilot {
    kind: PilotKind,
    rules: Rules,
    entropy_threshold: f64,
    planner: Planner,
    pub guard: Guard,
}

impl Pilot {
    pub fn new(kind: PilotKind, rulebook: Arc<Rulebook>) -> Self {
        let (planner, guard) = Default::default();
        Self {
            kind,
            rules: Rules::new(rulebook),
            entropy_threshold: ENTROPY_THRESHOLD,
            planner,
            guard,
        }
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
        self.rules.book = rulebook;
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
        let look = self.rules.look(now);
        let (rules_turn, look) = (self.rules.turn_by(now, look.as_ref()), look.as_ref());
        let (mut decision, mut reason) = match self.kind {
            PilotKind::Default => {
                self.planned(now, look).unwrap_or_else(|it| self.waiting(now, look, &it))
            }
            _ => self.unplanned(now, look),
        };
        let planned = self.planner.turns(now).skip(1);
        if let Some(Intervention { turn, zone }) = self.guard.check(now, decision.turn, planned) {
            reason = Some(Reason::Guard(now.hazards.name(HazardId::Zone(zone)).into()));
            let forecast = Forecast::of(now, self.guard.escape_after(now, turn));
            decision = Decision {
                turn,
                source: Source::Guard,
                forecast,
                passing: None,
                ways: Vec::new(),
                ..decision
            };
        }
        let (shown, is_same) =
            (decision.explanation.turn, |turn: Turn| (decision.turn - turn).abs() <= Turn::SAME);
        decision.overruled = reason
            .filter(|_| !is_same(shown))
            .map(|reason| Overruled::Because { rules: shown, reason });
        if is_same(rules_turn) {
            decision.source = Source::Rules;
        }
        decision.waypoint.clone_from(&now.route[0].name);
        let waypoint = now.route[0].position;
        if now.restrictions.bindings.iter().any(|it| it.to == waypoint)
            && decision.passing.as_ref().is_some_and(|it| it.rules.is_none())
        {
            decision.way_source = WaySource::Operator;
        } else if decision.overruled_side().is_some() {
            decision.way_source =
                if self.kind == PilotKind::Milp { WaySource::Milp } else { WaySource::Planner };
        }
        decision
    }

    /// The plan's next leg, and what is wrong with the turn rules' if that is another.
    fn planned(
        &mut self,
        now: &Situation,
        look: Option<&Look>,
    ) -> Result<(Decision, Option<Reason>), NoWay> {
        let (book, rules) = (self.rules.book.clone(), RefCell::new(&mut self.rules));
        let turn = |now: &Situation, line: Ahead| {
            Edge::of(line, now).map_or(Turn::NONE, |edge| book.turn(&Sight::new(*now, edge)))
        };
        let sides = || rules.borrow_mut().sides(now);
        let mut advice =
            self.planner.advise(now, Some(plan::Rules { turn: &turn, sides: &sides }))?;
        let ways =
            advice.traces.iter().zip(advice.ways.iter().map(|way| &way.forecast)).collect_vec();
        let passing = look.and_then(|look| self.rules.passing(now, look, &ways));
        let edge = self.planner.ahead(now).and_then(|line| Edge::of(line, now));
        let edge = edge.unwrap_or(Edge::between(now.pose.position, now.route[0].position));
        let is_round = passing.is_none()
            && edge.passed.is_some()
            && look.is_some_and(|it| it.edge.passed.is_none());
        advice.via.truncate(VIA_POINTS);
        let decision = Decision {
            turn: advice.turn,
            source: Source::Planner,
            passing,
            explanation: explain_turn(&book, &Sight::new(*now, edge)),
            blocked: advice.no_way.map(|it| Blocked::of(&it, now)),
            forecast: std::mem::take(&mut advice.ways[0].forecast),
            via: advice.via,
            ways: advice.ways,
            way_source: if is_round { WaySource::Planner } else { WaySource::Rules },
            origin: Some(advice.origin),
            ..Decision::default()
        };
        Ok((decision, advice.objection.map(|it| Reason::of(it, now))))
    }

    fn unplanned(&mut self, now: &Situation, look: Option<&Look>) -> (Decision, Option<Reason>) {
        let explanation = self.rules.explain(now, look);
        let (source, turns) = match self.kind {
            PilotKind::Lookahead => {
                (Source::Lookahead, vec![self.rules.look_ahead(now, self.entropy_threshold)])
            }
            PilotKind::Milp => {
                match milp::plan_with(&mut self.planner, now, &milp::Settings::default(), &|| false)
                {
                    Ok(plan) => (Source::Milp, plan.turns),
                    Err(milp::Error::NoWay(no_way)) => return self.waiting(now, look, &no_way),
                    Err(_) => (Source::Rules, vec![explanation.turn]),
                }
            }
            _ => (Source::Rules, vec![explanation.turn]),
        };
        let turn = turns.first().copied().unwrap_or_default();
        let reason =
            if source == Source::Milp { Reason::MilpPlans(turn) } else { Reason::SurerAfter(turn) };
        // The other way is the rules' own flight, with the other end of the barrier chosen for them.
        let other = look.and_then(|look| look.barriers.first()).filter(|it| it.2).map(
            |(barrier, chosen, _)| {
                let is_left = if *chosen == Choice::Through {
                    barrier.lean_km > 0.0
                } else {
                    *chosen == Choice::Right
                };
                self.rules.forecast(
                    now,
                    &[],
                    Some((barrier, if is_left { Choice::Left } else { Choice::Right })),
                )
            },
        );
        let forecasts = [self.rules.forecast(now, &turns, None)]
            .into_iter()
            .chain(other.filter(|it| it.breach.is_none()));
        let (traces, mut ways) = Way::of_flights(now, forecasts.collect());
        let flown =
            traces.iter().zip(ways.iter().map(|way| &way.forecast)).collect::<Vec<(&Trace, _)>>();
        let passing = look.and_then(|look| self.rules.passing(now, look, &flown));
        // The rules' side is theirs, even if their flight would later come to take another.
        let passing = passing.map(|mut it| {
            it.choice = it
                .rules
                .as_ref()
                .filter(|_| source != Source::Milp)
                .map_or(it.choice, |rules| rules.0);
            it
        });
        let forecast = std::mem::take(&mut ways[0].forecast);
        (
            Decision { turn, source, passing, explanation, forecast, ways, ..Decision::default() },
            Some(reason),
        )
    }

    /// With no way on, the aircraft makes for an orbit.
    fn waiting(
        &mut self,
        now: &Situation,
        look: Option<&Look>,
        no_way: &NoWay,
    ) -> (Decision, Option<Reason>) {
        let turn = self.guard.orbit(now, Turn::NONE);
        let decision = Decision {
            turn,
            source: Source::Guard,
            explanation: self.rules.explain(now, look),
            blocked: Some(Blocked::of(no_way, now)),
            forecast: Forecast::of(now, self.guard.escape_after(now, turn)),
            way_source: WaySource::Planner,
            ..Decision::default()
        };
        (decision, Some(Reason::Orbits))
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

    /// What the turn rules' attributes measure, with the sides that the side rules take.
    pub fn observe(&mut self, now: &Situation) -> Vec<f64> {
        let look = self.rules.look(now);
        self.rules.inputs(now, look.as_ref())
    }

    /// The rules' own turn, and nothing more.
    pub fn rules_turn(&mut self, now: &Situation) -> Turn {
        let look = self.rules.look(now);
        self.rules.turn_by(now, look.as_ref())
    }
}
