//! Flying by the rules alone: a look, a side, and a turn.

use std::sync::Arc;

use itertools::Itertools;

use super::explain::{explain_side, explain_turn};
use super::look::{Barrier, Choice, Edge, Eye, Look};
use super::sight::{Sight, steps_per_unit, unit_km};
use super::{Attribute, Explanation, Passing, Rulebook, SideAttribute};
use crate::plan::{Terrain, Trace};
use crate::world::{Forecast, HazardId, Heading, Side, Situation, Turn};

/// Lookahead tries this many evenly spaced turns on each side of straight ahead.
const LOOKAHEAD_TURNS: i32 = 6;
/// It tries none that has less than this share of the favourite's vote.
const LOOKAHEAD_SUPPORT: f64 = 0.4;
/// The most legs in the forecast of a held heading, and of the rules' own flight.
const HELD_LEGS: usize = 360;
const FORECAST_LEGS: usize = 40;
/// The most edges that are followed in finding which sides the rules would take.
const EDGES: usize = 12;
/// The most members of a barrier that are named.
const NAMED: usize = 2;

/// Both trees, and the eye that they see by.
#[derive(Clone, Debug)]
pub struct Rules {
    pub book: Arc<Rulebook>,
    eye: Eye,
}

impl Rules {
    pub fn new(book: Arc<Rulebook>) -> Self {
        Self { book, eye: Eye::default() }
    }

    /// None once the aircraft has arrived, or for turn rules that take no notice of sides.
    pub fn look(&mut self, now: &Situation) -> Option<Look> {
        self.look_as(now, None)
    }

    /// The same, but keeping to a choice for any barrier that has one of some hazards.
    fn look_as(&mut self, now: &Situation, given: Option<(&[HazardId], Choice)>) -> Option<Look> {
        self.book.attributes().iter().any(|it| it.needs_sides()).then_some(())?;
        self.eye.look(now, |_, barrier| {
            let given = given
                .filter(|(hazards, _)| barrier.members.iter().any(|it| hazards.contains(&it.0)));
            given.map_or_else(|| self.book.side_rules().choose(barrier, &now.aircraft), |it| it.1)
        })
    }

    pub fn turn_by(&self, now: &Situation, look: Option<&Look>) -> Turn {
        self.book.turn(&sight(now, look))
    }

    pub fn inputs(&self, now: &Situation, look: Option<&Look>) -> Vec<f64> {
        self.book.inputs(&sight(now, look)).to_vec()
    }

    pub fn explain(&self, now: &Situation, look: Option<&Look>) -> Explanation {
        explain_turn(&self.book, &sight(now, look))
    }

    /// What follows from some turns and then the rules' own, perhaps with a choice made for them.
    pub fn forecast(
        &mut self,
        now: &Situation,
        first: &[Turn],
        given: Option<(&Barrier, Choice)>,
    ) -> Forecast {
        let (hazards, mut first) =
            (given.iter().flat_map(|it| &it.0.members).map(|it| it.0).collect_vec(), first.iter());
        let legs = now.fly_by(|at| {
            Some(first.next().copied().unwrap_or_else(|| {
                let given = given
                    .filter(|_| at.route.len() == now.route.len())
                    .map(|it| (&hazards[..], it.1));
                let look = self.look_as(at, given);
                self.book.turn(&sight(at, look.as_ref()))
            }))
        });
        Forecast::of(now, legs.map(|(_, leg)| leg.turn).take(FORECAST_LEGS))
    }

    /// The sides that they would take from edge to edge, as far as the next waypoint, soonest first.
    pub fn sides(&mut self, now: &Situation) -> Vec<(HazardId, Side)> {
        let (mut at, mut sides) = (*now, Vec::new());
        for _ in 0..EDGES {
            let look = self
                .eye
                .glance(&at, |_, barrier| self.book.side_rules().choose(barrier, &now.aircraft));
            let Some(Look { edge, barriers, .. }) = look.filter(|look| look.edge.passed.is_some())
            else {
                break;
            };
            for (Barrier { ends: [left, right], .. }, choice, _) in barriers {
                sides.extend(match choice {
                    Choice::Left => vec![(left, Side::Left)],
                    Choice::Right => vec![(right, Side::Right)],
                    Choice::Through if left == right => vec![],
                    Choice::Through => vec![(left, Side::Right), (right, Side::Left)],
                });
            }
            let km = edge.km + unit_km(&now.aircraft) / 2.0;
            at.pose.position += edge.direction * km;
            at.pose.heading = Heading::of(edge.direction);
            at.hazards.time_s += now.aircraft.seconds_for(km);
        }
        sides.into_iter().unique_by(|it| it.0).collect()
    }

    /// How the first of some ways deals with the first barrier that was seen.
    pub fn passing(
        &self,
        now: &Situation,
        look: &Look,
        ways: &[(&Trace, &Forecast)],
    ) -> Option<Passing> {
        let ((barrier, chosen, is_theirs), terrain) = (look.barriers.first()?, Terrain::new(now));
        let mut choices =
            ways.iter().map(|(trace, forecast)| choice_of(now, &terrain, barrier, trace, forecast));
        let (choice, mut members) =
            (choices.next()?, barrier.members.iter().map(|it| it.0).collect_vec());
        if choice == Choice::Through && barrier.ends[0] != barrier.ends[1] {
            let is_on = |it: HazardId, side| ways[0].0.side(&terrain, it) == side;
            let between = [
                members.iter().rfind(|it| is_on(**it, Side::Right)),
                members.iter().find(|it| is_on(**it, Side::Left)),
            ];
            members = between.into_iter().flatten().copied().collect();
        } else if choice == Choice::Right {
            members.reverse();
        }
        Some(Passing {
            choice,
            names: members.iter().take(NAMED).map(|&it| now.hazards.name(it).into()).collect(),
            more: members.len().saturating_sub(NAMED),
            rules: is_theirs.then(|| (*chosen, explain_side(&self.book, barrier, now))),
            others: choices.collect(),
        })
    }

    /// Lookahead-LID3 (section 7.1): when unsure, turn to where the turn rules will be surest.
    ///
    /// A tree that has been taught to recover is surest of all when it is flying the wrong way, so only
    /// turns that the vote gives some support are tried. An empty leaf supports all, as in the paper.
    pub fn look_ahead(&mut self, now: &Situation, threshold: f64) -> Turn {
        let book = self.book.clone();
        let mut vote =
            |at: &Situation| book.tree().infer(&book.inputs(&sight(at, self.look(at).as_ref())));
        let (here, values) = (vote(now), book.tree().values());
        let predicted = book.turn_for(&here, &now.aircraft);
        if here.normalised_entropy() < threshold {
            return predicted;
        }
        let is_supported = |turn: &Turn| {
            let gaps = values
                .iter()
                .map(|value| (value - turn.degrees() * steps_per_unit(&now.aircraft)).abs());
            here[gaps.position_min_by(f64::total_cmp).unwrap_or(0)]
                >= LOOKAHEAD_SUPPORT * here[here.most_probable()]
        };
        let fan = (-LOOKAHEAD_TURNS..=LOOKAHEAD_TURNS)
            .map(|i| now.aircraft.max_turn * (f64::from(i) / f64::from(LOOKAHEAD_TURNS)));
        let entropy_after = |turn| {
            let next = now.after(&now.fly(turn));
            // Nothing is more certain than having reached the waypoint.
            (
                if next.route.len() < now.route.len() {
                    0.0
                } else {
                    vote(&next).normalised_entropy()
                },
                turn,
            )
        };
        let tried = [predicted].into_iter().chain(fan.filter(is_supported)).map(entropy_after);
        tried.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(predicted, |best| best.1)
    }
}

/// With no look, the edge is the waypoint.
fn sight<'a>(now: &Situation<'a>, look: Option<&Look>) -> Sight<'a> {
    let direct = || {
        Edge::between(
            now.pose.position,
            now.route.first().map_or(now.pose.position, |it| it.position),
        )
    };
    Sight::new(*now, look.map_or_else(direct, |look| look.edge))
}

fn choice_of(
    now: &Situation,
    terrain: &Terrain,
    barrier: &Barrier,
    trace: &Trace,
    forecast: &Forecast,
) -> Choice {
    let risk_km = |hazard: HazardId| {
        let is_entered = !hazard.is_zone() && forecast.intrusion.is_some() && !forecast.grazes;
        let trajectory = is_entered.then(|| forecast.trajectory(now, usize::MAX));
        let visits = now.assess(&trajectory.unwrap_or_default()).visits;
        visits.iter().filter(|it| it.hazard == hazard).map(|it| it.risk).sum::<f64>()
            * now.aircraft.step_km()
    };
    barrier.choice_of(|hazard| trace.side(terrain, hazard), risk_km)
}

/// What the rules see of a situation, were they to take a teacher's sides.
pub struct Lesson {
    pub inputs: Vec<f64>,
    /// For the first barrier, if there is one to choose for.
    pub side: Option<(Vec<f64>, Choice)>,
}

impl Lesson {
    pub fn of(
        now: &Situation,
        turns: &[Turn],
        attributes: &[Attribute],
        sides: &[SideAttribute],
    ) -> Self {
        let (terrain, trace, forecast) =
            (Terrain::new(now), Trace::of(now, turns), Forecast::of(now, turns.iter().copied()));
        let look =
            Eye::default().look(now, |at, barrier| match at.route.len() == now.route.len() {
                true => choice_of(now, &terrain, barrier, &trace, &forecast),
                // The teacher has planned only as far as the waypoint.
                false => Side::of(-barrier.lean_km).into(),
            });
        let (sight, first) =
            (sight(now, look.as_ref()), look.iter().flat_map(|it| it.barriers.first()).next());
        let inputs = |barrier| sides.iter().map(|it| it.value(barrier, &now.aircraft)).collect();
        let side = first
            .filter(|_| !sides.is_empty())
            .map(|(barrier, choice, _)| (inputs(barrier), *choice));
        Self { inputs: attributes.iter().map(|attribute| attribute.value(&sight)).collect(), side }
    }
}

/// The values of some attributes in a situation, with the sides that the built-in rules take. None once
/// the aircraft has arrived.
pub fn observe(now: &Situation, attributes: &[Attribute]) -> Option<Vec<f64>> {
    let needs_sides = attributes.iter().any(|it| it.needs_sides());
    let look = needs_sides.then(|| Rules::new(Rulebook::builtin().ok()?).look(now)).flatten();
    let sight = sight(now, look.as_ref());
    (!now.arrived()).then(|| attributes.iter().map(|attribute| attribute.value(&sight)).collect())
}

/// What follows from turning to a heading and holding it, for as long as the next waypoint is away.
pub fn project_heading(situation: &Situation, heading: Heading) -> Forecast {
    let (aircraft, pose) = (situation.aircraft, situation.pose);
    let away = situation.route.first().map_or(0.0, |next| next.position.distance(pose.position))
        / unit_km(&aircraft);
    let legs = ((away + 1.0).clamp(8.0, 48.0) * steps_per_unit(&aircraft)) as usize;
    let turns = (0..legs.min(HELD_LEGS)).scan(heading - pose.heading, |left, _| {
        let turn = left.limited(aircraft.max_turn);
        *left = *left - turn;
        Some(turn)
    });
    Forecast::of(situation, turns)
}
