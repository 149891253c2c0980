//! The planner: chooses among the ways, and keeps its plan for as long as that holds good.

use std::cmp::Reverse;

use itertools::Itertools;

use super::atlas::{Atlas, Closure, Lines};
use super::flight::{Draft, Objection, Passage, Rules, State, Stuck, WINDOW};
use super::kept::{Origin, Plan, Rest};
use super::line::{Ahead, Line, Place};
use super::terrain::{Relief, Scale, Terrain};
use super::way::{Trace, Way, barring, shaping, sided};
use crate::world::{Binding, Forecast, HazardId, Pass, Point, Side, Situation, Sweep, Turn};

/// A plan is flown out for this many strides, or legs, and made afresh when a quarter of it is left.
const HORIZON_STRIDES: usize = 160;
const HORIZON_LEGS: usize = 2000;
/// The most lines looked at, and flown, in seeking ways that differ.
const LINES: usize = 10;
const DRAFTS: usize = 4;
const WAYS: usize = 3;
/// Another way is offered if its line is within this share of the best and so many strides, or
/// within the second number of strides if that is less.
const OFFERED: (f64, f64, f64) = (0.6, 5.0, 30.0);
/// The states that may be tried in flying another way. One that needs more is no easy alternative.
const OTHER_TRIES: usize = 400;
/// The way is changed only for one that is this many strides, and this share, cheaper.
const CLEARLY: (f64, f64) = (0.1, 0.01);

/// Two bans within this share of a stride are at the same place.
const SAME_BAN: f64 = 0.01;

/// Why the next waypoint cannot be reached.
#[derive(Clone, Debug, PartialEq)]
pub enum NoWay {
    /// A zone closes the way to the waypoint so many further on, at a place.
    Closed { waypoint: usize, zone: HazardId, place: Point },
    /// Whatever it does, the aircraft is about to cross a zone.
    Cornered(HazardId),
    /// There is a way, but not on the side of a hazard that it is bound to.
    Bound(HazardId),
}

/// What the planner makes of one turn point.
#[derive(Clone, Debug)]
pub struct Advice {
    pub turn: Turn,
    pub objection: Option<Objection>,
    /// Where its line bends.
    pub via: Vec<Point>,
    /// The plan's own way first.
    pub ways: Vec<Way>,
    pub(crate) traces: Vec<Trace>,
    /// A later waypoint that cannot be reached, or a zone that is crossed for want of any other way.
    pub no_way: Option<NoWay>,
    pub origin: Origin,
}

/// The first turns of the best way, and its time and risk to the end of the route.
#[derive(Clone, Debug, Default)]
pub struct Estimate {
    pub turns: Vec<Turn>,
    pub steps: f64,
    pub risk: f64,
}

/// Plans for one aircraft. It remembers its charts and its plan, so it is quickest when it is asked
/// about one flight, in order.
#[derive(Clone, Debug, Default)]
pub struct Planner {
    /// What all that it remembers was worked out for.
    key: Option<(u64, Scale, Vec<Binding>)>,
    atlas: Atlas,
    bans: Vec<Point>,
    /// Where the stand-off has had to be given up.
    reliefs: Vec<Relief>,
    waived: Vec<usize>,
    /// Why, with so many waypoints left and those zones breached, there was no way.
    no_way: Option<(usize, Vec<usize>, NoWay)>,
    plan: Option<Plan>,
    /// The way that was last advised.
    passes: Vec<Pass>,
}

/// A line, and its first window flown.
struct Candidate {
    line: Line,
    draft: Draft,
    end: State,
    trace: Trace,
    cost_km: f64,
}

impl Planner {
    /// The next turn and the ways on. With `rules`, it flies their turns wherever they are as good.
    pub fn advise(&mut self, now: &Situation, rules: Option<Rules>) -> Result<Advice, NoWay> {
        if !self.waived.is_empty() {
            // A zone is waived for one turn. From here there may be a way that needs no crossing.
            self.key = None;
        }
        let mut terrain = self.terrain(now);
        let (stride_legs, horizon) = (terrain.scale.legs, horizon(&terrain.scale));
        let holds = |plan: &Plan| {
            plan.leg_at(now)
                .filter(|leg| plan.is_whole() || plan.legs.len() - leg > horizon * stride_legs / 4)
        };
        let kept = self.plan.take().and_then(|plan| Some((holds(&plan)?, plan)));
        let kept = kept.and_then(|(leg, plan)| {
            let others = self.others(&terrain, now, &plan, leg);
            let is_better = |other: &Candidate| {
                other.line.is_done(other.end.place)
                    && is_clearly_less(other.cost_km, plan.rest[leg].cost_km, &terrain.scale)
            };
            (!others.iter().any(is_better)).then_some((plan, leg, others))
        });

        let (plan, leg, others) = match kept {
            Some(kept) => kept,
            None => self
                .replan(&mut terrain, now, rules, horizon)
                .map(|(plan, others)| (plan, 0, others))?,
        };
        let (traces, ways) = ways(&terrain, now, (&plan, leg), &others, rules);
        self.passes.clone_from(&ways[0].passes);
        let (first, place) = (plan.legs[leg], plan.legs[leg].place);
        let bends = plan.line.marks_from(place).iter().filter(|mark| mark.hazard.is_some());
        let crossed =
            self.no_way.as_ref().filter(|_| !self.waived.is_empty()).map(|it| it.2.clone());
        let advice = Advice {
            turn: first.turn,
            objection: first.objection,
            via: bends.dedup_by(|a, b| a.centre == b.centre).map(|mark| mark.exit).collect(),
            ways,
            traces,
            origin: plan.origin,
            no_way: crossed.or(plan.closure.as_ref().map(|it| closed(&terrain, it, place.stage))),
        };
        self.plan = Some(plan);
        Ok(advice)
    }

    /// The turns of its plan from a situation, if it has one from there.
    pub fn turns(&self, now: &Situation) -> impl Iterator<Item = Turn> + Clone + use<'_> {
        let from = self.plan.as_ref().and_then(|plan| Some((plan, plan.leg_at(now)?)));
        from.into_iter().flat_map(|(plan, leg)| plan.turns(leg))
    }

    /// Its plan's line from a situation, if it has one from there.
    pub fn ahead(&self, now: &Situation) -> Option<Ahead<'_>> {
        let plan = self.plan.as_ref()?;
        Some(Ahead { line: &plan.line, place: plan.legs[plan.leg_at(now)?].place })
    }

    /// Forgets its plan, though not the way that it took.
    pub fn forget(&mut self) {
        self.plan = None;
    }

    /// Takes some passes as the way that it last advised.
    pub fn prefer(&mut self, passes: &[Pass]) {
        self.passes = passes.into();
    }

    /// A quick plan: the best way's first window, and its line after that.
    pub fn estimate(&mut self, now: &Situation) -> Result<Estimate, NoWay> {
        if now.arrived() {
            return Ok(Estimate::default());
        }
        let mut terrain = self.terrain(now);
        let (plan, _) = self.replan(&mut terrain, now, None, 0)?;
        let Rest { steps, risk, .. } = plan.rest[0];
        Ok(Estimate { turns: plan.turns(0).collect(), steps, risk })
    }

    /// What some turns and the best flying after them come to, as the planner weighs it. None if they
    /// come too close to a zone or pass a closed side.
    pub fn weigh(&mut self, now: &Situation, turns: &[Turn]) -> Option<f64> {
        let mut terrain = self.terrain(now);
        let line = self.lines(&mut terrain, now, 3 * WINDOW).ok()?.best;
        let (passage, mut state, mut km) =
            (passage(&terrain, now, &line), State::of(now, Place::default()), 0.0);
        let mut end = *now;
        for (from, leg) in now
            .fly_turns(turns.iter().copied())
            .take_while(|(from, _)| now.route.len() - from.route.len() < line.stages.len())
        {
            let stride =
                passage.part_stride(&state, leg.turn.radians(), 1.0 / terrain.scale.legs as f64);
            (state, km, end) =
                (stride.to, km + stride.cost_km + passage.delay_km(&stride), from.after(&leg));
            stride.fault.is_none().then_some(())?;
        }
        if end.arrived() {
            return Some(km);
        }
        let mut onward = Self { passes: Vec::new(), plan: None, ..self.clone() };
        let mut terrain = onward.terrain(&end);
        Some(km + onward.replan(&mut terrain, &end, None, 0).ok()?.0.rest[0].cost_km)
    }

    /// The steps that the route takes, or why it cannot be flown. To be thorough is to fly all of it.
    pub fn check(now: &Situation, is_thorough: bool) -> Result<f64, NoWay> {
        let mut planner = Self::default();
        let mut terrain = planner.terrain(now);
        let (plan, _) = planner.replan(
            &mut terrain,
            now,
            None,
            if is_thorough && !now.hazards.zones().is_empty() { usize::MAX / 2 } else { 0 },
        )?;
        let crossed = planner.no_way.map(|it| it.2);
        crossed
            .or(plan.closure.map(|closure| closed(&terrain, &closure, 0)))
            .map_or(Ok(plan.rest[0].steps), Err)
    }

    /// The terrain of a situation. Whatever was remembered of another is forgotten.
    fn terrain<'a>(&mut self, now: &Situation<'a>) -> Terrain<'a> {
        let mut terrain = Terrain::new(now);
        let is_same = |(stamp, scale, bindings): &(u64, Scale, Vec<Binding>)| {
            (*stamp, *scale, bindings)
                == (now.hazards.stamp(), terrain.scale, &now.restrictions.bindings)
        };
        let is_spent = |(left, ..): &(usize, _, _)| *left != now.route.len();
        if !self.key.as_ref().is_some_and(is_same)
            || !self.atlas.keep_to(now.route)
            || self.no_way.as_ref().is_some_and(is_spent)
        {
            let key = Some((now.hazards.stamp(), terrain.scale, now.restrictions.bindings.clone()));
            *self = Self {
                key,
                atlas: Atlas::of(&terrain, now.route),
                passes: std::mem::take(&mut self.passes),
                ..Self::default()
            };
        }
        (terrain.bans, terrain.waived) = (self.bans.clone(), self.waived.clone());
        terrain.reliefs.clone_from(&self.reliefs);
        terrain.leaving.retain(|zone| !self.waived.contains(zone));
        let room_km = terrain.room_km(now.pose.position, terrain.scale.keep_km / 0.95);
        if room_km < terrain.scale.keep_km / 0.95 {
            terrain.reliefs.push(terrain.relief(now.pose.position, 0.0, 0.95 * room_km));
        }
        terrain
    }

    /// With the guard off, the zones that close the next waypoint are waived.
    fn lines(
        &mut self,
        terrain: &mut Terrain,
        now: &Situation,
        strides: usize,
    ) -> Result<Lines, NoWay> {
        let km = strides as f64 * terrain.scale.stride_km;
        let closure = match self.atlas.lines(terrain, now, km) {
            Ok(lines) => return Ok(lines),
            Err(closure) => closure,
        };
        let no_way = closed(terrain, &closure, 0);
        if now.restrictions.guard
            || !terrain.bans.is_empty()
            || closure.zones.iter().all(|it| self.waived.contains(it))
        {
            return Err(no_way);
        }
        self.waived.extend(closure.zones);
        terrain.waived.clone_from(&self.waived);
        terrain.leaving.retain(|zone| !self.waived.contains(zone));
        (self.atlas, self.no_way) =
            (Atlas::of(terrain, now.route), Some((now.route.len(), Vec::new(), no_way)));
        self.lines(terrain, now, strides)
    }

    /// A fresh plan, and the other ways.
    ///
    /// Where the aircraft cannot follow a line, that place is banned and another line sought. When none
    /// is left it begins again, and this time gives up the stand-off at such places before banning them.
    fn replan(
        &mut self,
        terrain: &mut Terrain,
        now: &Situation,
        rules: Option<Rules>,
        horizon: usize,
    ) -> Result<(Plan, Vec<Candidate>), NoWay> {
        let is_known =
            |it: &&(usize, Vec<usize>, NoWay)| it.1 == terrain.leaving && self.waived.is_empty();
        if let Some((.., no_way)) = self.no_way.as_ref().filter(is_known) {
            return Err(no_way.clone());
        }
        if now.hazards.moves_after(now.hazards.time_s) {
            self.atlas = Atlas::of(terrain, now.route);
        }
        let (mut is_squeezing, mut last_stuck) = (false, None::<Stuck>);
        let (mut route, mut is_spent) = (now.route, false);
        loop {
            let lines = self.lines(
                terrain,
                &Situation { route, ..*now },
                horizon.saturating_add(4 * WINDOW),
            );
            let is_banned = |lines: &Lines| lines.closure.is_some() && !terrain.bans.is_empty();
            let tried = match lines {
                _ if std::mem::take(&mut is_spent) => None,
                Ok(lines) if !is_banned(&lines) => {
                    Some(self.fly(terrain, now, lines, rules, horizon))
                }
                Err(no_way) if terrain.bans.is_empty() => return Err(no_way),
                _ => None,
            };
            match tried {
                Some(Ok((mut plan, others))) => {
                    let stuck = last_stuck.filter(|_| route.len() < now.route.len());
                    plan.closure = plan.closure.or(stuck.map(|it| stuck_closure(terrain, &it)));
                    self.bans.clone_from(&terrain.bans);
                    return Ok((plan, others));
                }
                Some(Err(stuck)) => {
                    let place =
                        if stuck.is_cornered { now.pose.position } else { stuck.state.position };
                    let least = terrain.relief(place, terrain.scale.stride_km, 0.0);
                    let is_given_up = |it: &Relief| {
                        it.keep_km <= least.keep_km && it.place.distance(place) < it.reach_km / 2.0
                    };
                    last_stuck = Some(stuck);
                    if (is_squeezing || stuck.is_cornered)
                        && !terrain.reliefs.iter().any(is_given_up)
                    {
                        terrain.reliefs.push(least);
                        self.reliefs.extend((!stuck.is_cornered).then_some(least));
                        continue;
                    } else if stuck.is_cornered {
                        return Err(terrain
                            .curtains
                            .first()
                            .filter(|_| terrain.hazards.zones().is_empty())
                            .map_or_else(
                                || {
                                    NoWay::Cornered(HazardId::Zone(
                                        zone_at(terrain, &stuck.state).unwrap_or(0),
                                    ))
                                },
                                |it| NoWay::Bound(it.hazard),
                            ));
                    }
                    // A ban that left the line as it was would be repeated for ever.
                    is_spent = terrain
                        .bans
                        .iter()
                        .any(|it| it.distance(place) < SAME_BAN * terrain.scale.stride_km);
                    terrain.bans.push(place);
                }
                None if !is_squeezing => (is_squeezing, terrain.bans) = (true, Vec::new()),
                None => {
                    let closure = last_stuck.map(|it| stuck_closure(terrain, &it));
                    let Some(closure) = closure else {
                        return Err(NoWay::Cornered(HazardId::Zone(0)));
                    };
                    if closure.stage == 0 || closure.stage >= route.len() {
                        let no_way = closed(terrain, &closure, 0);
                        self.no_way =
                            Some((now.route.len(), terrain.leaving.clone(), no_way.clone()));
                        return Err(no_way);
                    }
                    (route, is_squeezing, terrain.bans) =
                        (&route[..closure.stage], false, Vec::new());
                }
            }
            self.atlas = Atlas::of(terrain, route);
        }
    }

    /// Flies the first window of each line that differs, and then the whole of the best.
    fn fly(
        &mut self,
        terrain: &Terrain,
        now: &Situation,
        mut lines: Lines,
        rules: Option<Rules>,
        horizon: usize,
    ) -> Result<(Plan, Vec<Candidate>), Stuck> {
        let best = candidate(terrain, now, lines.best.clone(), usize::MAX, true)?;
        let hazards =
            sided(terrain, now, shaping(&best.line, Place::default()).chain(barring(terrain, now)));
        let (line, taken) = (best.line.clone(), sides(terrain, &best.trace, &hazards));
        let mut all =
            self.differing(terrain, now, &mut lines, (&line, 0), (hazards, taken), DRAFTS - 1);
        all.push(best);
        all.sort_by(|a, b| a.cost_km.total_cmp(&b.cost_km));

        // Of those that are as good as any: the way that it has been flying, or else the rules' own.
        let rivals = all
            .iter()
            .take_while(|it| !is_clearly_less(all[0].cost_km, it.cost_km, &terrain.scale))
            .collect_vec();
        let kept = self
            .passes
            .iter()
            .filter_map(|pass| Some((now.hazards.named(&pass.name)?, pass.side)))
            .collect_vec();
        let theirs = rules.filter(|_| rivals.len() > 1).map(|it| (it.sides)()).unwrap_or_default();
        let agreed = |it: &Candidate, sides: &[(HazardId, Side)]| {
            sides
                .iter()
                .take_while(|&&(hazard, side)| it.trace.side(terrain, hazard) == side)
                .count()
        };
        let chosen = rivals.iter().position_min_by_key(|it| {
            (agreed(it, &kept) < kept.len(), Reverse(agreed(it, &theirs)))
        });
        let Candidate { line, draft, .. } = all.remove(chosen.unwrap_or(0));
        let (passage, strides) = (passage(terrain, now, &line), horizon.max(draft.strides.len()));
        let flown = match horizon {
            0 => passage.legs_of(now, draft, None),
            _ => passage.legs(now, draft, rules, strides)?,
        };
        Ok((Plan::new(&passage, now, flown, lines.closure), all))
    }

    /// The ways that differ from a plan's, from one of its legs.
    fn others(
        &mut self,
        terrain: &Terrain,
        now: &Situation,
        plan: &Plan,
        leg: usize,
    ) -> Vec<Candidate> {
        let place = plan.legs[leg].place;
        let hazards = sided(terrain, now, shaping(&plan.line, place).chain(barring(terrain, now)));
        let lines = (!hazards.is_empty()).then(|| self.atlas.lines(terrain, now, 0.0).ok());
        let Some(mut lines) = lines.flatten() else { return Vec::new() };
        let taken = sides(terrain, &plan.trace(leg, now), &hazards);
        self.differing(
            terrain,
            now,
            &mut lines,
            (&plan.line, place.stage),
            (hazards, taken),
            WAYS - 1,
        )
    }

    /// Up to `count` flights that each pass some of the hazards on other sides than the rest do, and
    /// than those taken. After their first stage they follow a line from the one after `stage`.
    fn differing(
        &mut self,
        terrain: &Terrain,
        now: &Situation,
        lines: &mut Lines,
        (onward, stage): (&Line, usize),
        (hazards, taken): (Vec<HazardId>, Vec<Side>),
        count: usize,
    ) -> Vec<Candidate> {
        let (first, scale) = (lines.best.stages[0].clone(), &terrain.scale);
        let more_km = (OFFERED.0 * first.toll_km + OFFERED.1 * scale.stride_km)
            .min(OFFERED.2 * scale.stride_km);
        let (mut taken, mut seen, mut found) = (vec![taken], Vec::new(), Vec::new());
        let best_km = first.rank_km;
        let later = std::iter::from_fn(|| self.atlas.next(terrain, lines, more_km));
        for first in
            [first].into_iter().chain(later).take(if hazards.is_empty() { 0 } else { LINES })
        {
            let is_rival = count >= WAYS && first.rank_km < 1.15 * best_km + scale.stride_km;
            let line = onward.with(stage, first);
            let start = vec![(now.pose.position, now.hazards.time_s)];
            let taut = sides(
                terrain,
                &Trace::new(start, &line, Some(Place::default()), scale.speed_kms),
                &hazards,
            );
            if taken.contains(&taut) || seen.contains(&taut) {
                continue;
            } else if !is_rival && found.len() >= WAYS - 1 {
                break;
            }
            seen.push(taut);
            let Ok(other) = candidate(terrain, now, line, OTHER_TRIES, is_rival) else { continue };
            let flown = sides(terrain, &other.trace, &hazards);
            if !taken.contains(&flown) {
                taken.push(flown);
                found.push(other);
            }
            if found.len() == count {
                break;
            }
        }
        found.sort_by(|a, b| a.cost_km.total_cmp(&b.cost_km));
        found
    }
}

fn horizon(scale: &Scale) -> usize {
    (HORIZON_LEGS / scale.legs).clamp(4 * WINDOW, HORIZON_STRIDES)
}

fn is_clearly_less(km: f64, than_km: f64, scale: &Scale) -> bool {
    km + CLEARLY.0 * scale.stride_km + CLEARLY.1 * km < than_km
}

fn passage<'a>(terrain: &'a Terrain, now: &Situation<'a>, line: &'a Line) -> Passage<'a> {
    Passage { terrain, line, route: &now.route[..line.stages.len()] }
}

fn sides(terrain: &Terrain, trace: &Trace, hazards: &[HazardId]) -> Vec<Side> {
    hazards.iter().map(|&hazard| trace.side(terrain, hazard)).collect()
}

/// One that cannot be the best is polished only until its figures are good to a fraction of a percent.
fn candidate(
    terrain: &Terrain,
    now: &Situation,
    line: Line,
    tries: usize,
    is_rival: bool,
) -> Result<Candidate, Stuck> {
    let (passage, start) = (passage(terrain, now, &line), State::of(now, Place::default()));
    let to_go_km = passage.to_go_km(&start);
    // Time and risk trade against each other, so a risky flight's time settles later than its cost.
    let is_risky = passage.toll_km(&start) - to_go_km > terrain.scale.stride_km;
    let rough_km = if is_rival || is_risky { 0.0 } else { 0.003 * to_go_km };
    let draft = passage.draft(&start, passage.fine_km().max(rough_km), tries)?;
    let end = draft.strides.last().map_or(start, |last| last.to);
    let on_stage = draft.strides.iter().take_while(|stride| stride.from.place.stage == 0);
    let places = [start].into_iter().chain(on_stage.map(|stride| stride.to));
    let flown = places.map(|state| (state.position, state.time_s)).collect();
    let trace = Trace::new(
        flown,
        &line,
        Some(end.place).filter(|it| it.stage == 0),
        terrain.scale.speed_kms,
    );
    let delay_km: f64 = draft.strides.iter().map(|stride| passage.delay_km(stride)).sum();
    let cost_km = draft.sum(|stride| stride.cost_km)
        + delay_km
        + passage.toll_km(&end) * passage.slowness_ahead(&end);
    Ok(Candidate { line, draft, end, trace, cost_km })
}

/// A plan's way from one of its legs, and then the others, each flown with the rules as it would be if chosen.
fn ways(
    terrain: &Terrain,
    now: &Situation,
    (plan, leg): (&Plan, usize),
    others: &[Candidate],
    rules: Option<Rules>,
) -> (Vec<Trace>, Vec<Way>) {
    let (others, legs) = (&others[..others.len().min(WAYS - 1)], terrain.scale.legs);
    let theirs = others.iter().flat_map(|other| shaping(&other.line, Place::default()));
    let all = shaping(&plan.line, plan.legs[leg].place).chain(barring(terrain, now)).chain(theirs);
    let (hazards, step_km) = (sided(terrain, now, all), now.aircraft.step_km());
    let way = |trace: &Trace, forecast, steps: f64, risk: f64| {
        let (passes, time_s) = (trace.passes(terrain, &hazards), steps * now.aircraft.step_s);
        (trace.clone(), Way { passes, cost: steps + risk, risk, time_s, forecast })
    };
    // A line alone flatters a flight. The others are taken to lose as much to theirs as the plan does.
    let lost = || {
        let later = plan.legs.get(leg + WINDOW * legs)?;
        let hazards = now.hazards.environment.at(later.time_s);
        let (line, place) = (
            plan.line.with(
                plan.legs[leg].place.stage,
                plan.line.stages[plan.legs[leg].place.stage].clone(),
            ),
            Place { stage: later.place.stage - plan.legs[leg].place.stage, ..later.place },
        );
        let state = State::of(&Situation { pose: later.start, hazards, ..*now }, place);
        Some(
            plan.rest[leg + WINDOW * legs].steps
                - Rest::estimated(&passage(terrain, now, &line), &state, step_km).steps,
        )
    };
    let other = |Candidate { line, draft, trace, .. }: &Candidate| {
        let passage = passage(terrain, now, line);
        let (flown, end) = passage.legs_of(now, draft.clone(), rules);
        let forecast = Forecast::of(now, flown.iter().map(|leg| leg.turn));
        let rest = Rest::estimated(&passage, &end, step_km);
        let lost = (!line.is_done(end.place)).then(lost).flatten().unwrap_or(0.0);
        let (steps, risk) =
            (forecast.steps + rest.steps + lost, forecast.cost - forecast.steps + rest.risk);
        way(trace, forecast, steps, risk)
    };
    let Rest { steps, risk, .. } = plan.rest[leg];
    let own = way(&plan.trace(leg, now), plan.forecast(leg, now, legs), steps, risk);
    let all = [own].into_iter().chain(others.iter().map(other));
    all.unique_by(|(_, way)| way.sides()).unzip()
}

fn closed(terrain: &Terrain, closure: &Closure, reached: usize) -> NoWay {
    let nearest = || terrain.hazards.zone_close_to(closure.place).map_or(0, |(zone, _)| zone);
    let zone = HazardId::Zone(closure.zones.first().copied().unwrap_or_else(nearest));
    match terrain.curtains.first().filter(|_| closure.zones.is_empty()) {
        Some(curtain) => NoWay::Bound(curtain.hazard),
        None => NoWay::Closed {
            waypoint: closure.stage.saturating_sub(reached),
            zone,
            place: closure.place,
        },
    }
}

fn stuck_closure(terrain: &Terrain, Stuck { state, .. }: &Stuck) -> Closure {
    Closure {
        stage: state.place.stage,
        zones: Vec::from_iter(zone_at(terrain, state)),
        place: state.position,
    }
}

/// The zone that is nearest to what lies ahead of a state, unless that is a closed side.
fn zone_at(terrain: &Terrain, state: &State) -> Option<usize> {
    let reach_km = terrain.scale.stride_km + 2.0 * terrain.scale.radius_km;
    let ahead = Sweep::new(state.position, state.nose, 0.0, reach_km);
    let is_bound =
        terrain.curtains.iter().any(|it| terrain.closed_side(&ahead, it.waypoint).is_some());
    terrain
        .nearest(&ahead, terrain.scale.keep_km + reach_km)
        .filter(|_| !is_bound)
        .map(|contact| contact.zone)
}
