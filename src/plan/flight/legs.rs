//! Fixing a draft's strides as legs, and checking the rules' turns against them.

use super::passage::{Passage, State};
use super::polish::Draft;
use super::search::Stuck;
use super::stride::{Fault, Stride};
use crate::plan::line::{Ahead, Place};
use crate::world::{HazardId, Pose, Side, Situation, Turn};

/// The strides in a window. One that nearly reaches the end goes on to it.
pub const WINDOW: usize = 12;
const NEARLY: f64 = 1.8;
/// A search may go back over this many strides that were fixed.
const SECOND_THOUGHTS: usize = 24;
/// Polishing ends when a step would gain less than this share of a stride, or after so many steps.
const FINE_SHARE: f64 = 0.004;
const POLISH_STEPS: usize = 25;
/// The rules' turn stands unless it loses this many strides, or the second number if it takes next to
/// no more risk: the third.
const MARGIN_STRIDES: (f64, f64, f64) = (0.12, 0.3, 0.04);
/// The second is never more than this share of what is left to fly.
const MARGIN_SHARE: f64 = 0.035;

/// What the rules would do, for the planner to check.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// Their turn in a situation, given the line ahead.
    pub turn: &'a dyn Fn(&Situation, Ahead) -> Turn,
    /// The sides that they would take from the present one, soonest first.
    pub sides: &'a dyn Fn() -> Vec<(HazardId, Side)>,
}

/// One leg of a plan.
#[derive(Clone, Copy, Debug)]
pub struct PlannedLeg {
    pub start: Pose,
    /// When it begins, and how many times longer than usual it takes.
    pub time_s: f64,
    pub slowness: f64,
    pub place: Place,
    pub turn: Turn,
    /// Its length, risk and effort, and the risk alone. A stride's are shared among its legs.
    pub cost_km: f64,
    pub risk_km: f64,
    /// What is wrong with following the rules from here, if they were asked and did not stand.
    pub objection: Option<Objection>,
}

/// What follows from the rules' turn and the best flying after it, beside the plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objection {
    Crosses(HazardId),
    TooClose(HazardId),
    ClosedSide(HazardId),
    /// It comes round to a waypoint, so many after the next, a loop later.
    Misses(usize),
    Riskier(HazardId),
    /// It is so many seconds longer, and perhaps for not lining up for such a waypoint.
    Longer(f64, Option<usize>),
    Weaves,
}

impl Passage<'_> {
    /// The first window from a state, polished until a step gains under `least_gain_km`.
    pub fn draft(&self, from: &State, least_gain_km: f64, tries: usize) -> Result<Draft, Stuck> {
        let mut draft = Draft::default();
        self.go_on(&[*from], &mut draft, least_gain_km, tries)?;
        Ok(draft)
    }

    pub fn fine_km(&self) -> f64 {
        FINE_SHARE * self.terrain.scale.stride_km
    }

    /// Fills a draft's window. It follows the last of some states, but may begin from an earlier
    /// one. Gives the place of the one that it begins from.
    fn go_on(
        &self,
        fixed: &[State],
        draft: &mut Draft,
        least_gain_km: f64,
        tries: usize,
    ) -> Result<usize, Stuck> {
        let (stride_km, mut first) = (self.terrain.scale.stride_km, fixed.len() - 1);
        let end =
            |draft: &Draft, first: usize| draft.strides.last().map_or(fixed[first], |it| it.to);
        let mut more = WINDOW.saturating_sub(draft.strides.len()).max(2);
        loop {
            let to_go_km = self.to_go_km(&end(draft, first));
            let is_near_end = to_go_km - self.line.beyond_km() < NEARLY * more as f64 * stride_km;
            let until_km =
                if is_near_end { f64::MIN } else { to_go_km - (more as f64 - 0.5) * stride_km };
            let seeds: Vec<_> = fixed[..=first]
                .iter()
                .copied()
                .chain(draft.strides.iter().map(|it| it.to))
                .collect();
            let (seed, turns) = self.search(&seeds, until_km, tries)?;
            draft.strides.truncate(seed.saturating_sub(first));
            first = first.min(seed);
            self.extend(draft, &fixed[first], &turns);
            // A window that ended inside a threat would gain by putting that threat off.
            let is_risky = draft.strides.last().is_some_and(|last| last.risk_km > 0.02 * stride_km);
            // One that cut a corner of its line has come the distance in too few strides.
            let is_full = !is_risky && draft.strides.len() > WINDOW / 2;
            if is_full || self.is_done(&end(draft, first)) || draft.strides.len() > 3 * WINDOW {
                break;
            }
            more = 2;
        }
        self.polish(draft, least_gain_km, POLISH_STEPS);
        Ok(first)
    }

    /// The legs from a situation, given its first window: to the end, or for so many strides.
    pub fn legs(
        &self,
        start: &Situation,
        mut draft: Draft,
        rules: Option<Rules>,
        strides: usize,
    ) -> Result<(Vec<PlannedLeg>, State), Stuck> {
        let start = Situation { route: self.route, ..*start };
        let (mut fixed, mut legs) = (vec![(start, Place::default(), 0)], Vec::new());
        // Each going back is tried once. The second time its first stride is fixed for good, or a
        // window that the real legs spoil would be searched for ever.
        let (mut tried, mut settled) = (Vec::new(), 0);
        loop {
            let (now, place, _) = fixed[fixed.len() - 1];
            let arrives = draft.strides.last().is_some_and(|last| self.is_done(&last.to));
            if now.arrived() || fixed.len() > strides {
                return Ok((legs, State::of(&now, place)));
            } else if arrives
                || draft.strides.len() > WINDOW / 2
                || fixed.len() <= settled && !draft.strides.is_empty()
            {
                let (next, place) = self.fix(now, place, &mut draft, rules, &mut legs);
                fixed.push((next, place, legs.len()));
            } else {
                let oldest =
                    fixed.len().saturating_sub(SECOND_THOUGHTS).max(settled.min(fixed.len() - 1));
                let states: Vec<_> =
                    fixed[oldest..].iter().map(|it| State::of(&it.0, it.1)).collect();
                let first = self.go_on(&states, &mut draft, self.fine_km(), usize::MAX);
                let first = oldest
                    + first
                        .map_err(|it| Stuck { is_cornered: it.is_cornered && oldest == 0, ..it })?;
                if tried.contains(&(first, fixed.len())) {
                    settled = first + 1;
                }
                tried.retain(|&(from, _)| from >= oldest);
                tried.push((first, fixed.len()));
                fixed.truncate(first + 1);
                legs.truncate(fixed[first].2);
            }
        }
    }

    /// The legs of one draft alone.
    pub fn legs_of(
        &self,
        start: &Situation,
        mut draft: Draft,
        rules: Option<Rules>,
    ) -> (Vec<PlannedLeg>, State) {
        let (mut now, mut legs) =
            ((Situation { route: self.route, ..*start }, Place::default()), Vec::new());
        while !draft.strides.is_empty() {
            now = self.fix(now.0, now.1, &mut draft, rules, &mut legs);
        }
        (legs, State::of(&now.0, now.1))
    }

    /// Flies one stride as legs, with the real motion.
    fn fly_legs<'s>(
        &self,
        (mut now, mut place): (Situation<'s>, Place),
        mut turn: impl FnMut(&Situation, Place) -> Turn,
    ) -> (Vec<PlannedLeg>, Situation<'s>, Place) {
        let mut legs = Vec::new();
        while legs.len() < self.terrain.scale.legs && !now.arrived() {
            let leg = now.fly(turn(&now, place));
            legs.push(PlannedLeg {
                start: now.pose,
                time_s: now.hazards.time_s,
                slowness: now.slowness(&now.aircraft.curve(now.pose, leg.turn)),
                place,
                turn: leg.turn,
                cost_km: 0.0,
                risk_km: 0.0,
                objection: None,
            });
            now = now.after(&leg);
            place = self.line.advanced(place, leg.reached, now.pose.position);
        }
        (legs, now, place)
    }

    /// Takes the draft's first stride, or the rules' legs in its stead.
    fn fix<'s>(
        &self,
        now: Situation<'s>,
        place: Place,
        draft: &mut Draft,
        rules: Option<Rules>,
        legs: &mut Vec<PlannedLeg>,
    ) -> (Situation<'s>, Place) {
        let (count, mut objection) = (self.terrain.scale.legs as f64, None);
        let planned = Turn::from_radians(draft.strides[0].turn / count);
        if let Some(rules) = rules {
            let (mut theirs, next, next_place) = self.fly_legs((now, place), |now, place| {
                (rules.turn)(now, Ahead { line: self.line, place })
            });
            let is_planned =
                theirs.iter().all(|leg| (leg.turn - planned).abs() * count < Turn::SAME);
            let checked = (!is_planned)
                .then(|| self.check(&mut theirs, draft, &State::of(&next, next_place)));
            match checked.transpose() {
                Ok(Some(rest)) => {
                    *draft = rest;
                    legs.extend(theirs);
                    return (next, next_place);
                }
                Ok(None) => {}
                Err(why) => objection = Some(why),
            }
        }
        let stride = draft.remove_first();
        let (own, next, place) = self.fly_legs((now, place), |_, _| planned);
        let [cost_km, risk_km] = [stride.cost_km, stride.risk_km].map(|km| km / own.len() as f64);
        legs.extend(own.into_iter().map(|leg| PlannedLeg { cost_km, risk_km, objection, ..leg }));
        if place.stage != stride.to.place.stage {
            // A waypoint was just touched by one reckoning, and just missed by the other.
            *draft = Draft::default();
        }
        (next, if place.stage == stride.to.place.stage { stride.to.place } else { place })
    }

    /// The rest of the draft after the rules' legs, if that is not clearly worse than the draft itself.
    fn check(
        &self,
        legs: &mut [PlannedLeg],
        draft: &Draft,
        end: &State,
    ) -> Result<Draft, Objection> {
        let (scale, from) = (&self.terrain.scale, draft.strides[0].from);
        let mut theirs = Draft::default();
        for leg in legs {
            let from = theirs.strides.last().map_or(from, |last| last.to);
            let stride = self.part_stride(&from, leg.turn.radians(), 1.0 / scale.legs as f64);
            (leg.cost_km, leg.risk_km) = (stride.cost_km, stride.risk_km);
            theirs.strides.push(stride);
        }
        if let Some(fault) = theirs.fault() {
            return Err(fault.into());
        }
        let (cost, risk) = (|stride: &Stride| stride.cost_km, |stride: &Stride| stride.risk_km);
        let (own_km, own_risk_km) = (
            self.total_km(&from, draft, cost) - theirs.sum(cost),
            draft.sum(risk) - theirs.sum(risk),
        );
        let mut rest = self.follow(draft, 1, end, 0.0);
        let stands = |rest: &Draft| {
            let is_riskier = rest.sum(risk) - own_risk_km > MARGIN_STRIDES.2 * scale.stride_km;
            let margin = if is_riskier {
                MARGIN_STRIDES.0
            } else {
                MARGIN_STRIDES.1.min(MARGIN_SHARE * own_km / scale.stride_km)
            };
            rest.fault().is_none()
                && self.total_km(end, rest, cost) - own_km
                    <= margin.max(MARGIN_STRIDES.0) * scale.stride_km
        };
        if !stands(&rest) {
            self.polish(&mut rest, 2.0 * self.fine_km(), 3);
        }
        if stands(&rest) {
            return Ok(rest);
        }
        theirs.strides.extend(rest.strides);
        Err(self.objection(&from, &theirs, draft))
    }

    /// Whether a draft goes inside a threat itself, and not only its stand-off.
    fn enters(&self, draft: &Draft, threat: HazardId) -> bool {
        draft.strides.iter().any(|stride| {
            let seen = self
                .terrain
                .hazards
                .at(stride.from.time_s.midpoint(stride.to.time_s))
                .threat(threat);
            seen.is_some_and(|it| it.clearance_km(stride.sweep.nearest(it.centre)) < 0.0)
        })
    }

    fn objection(&self, from: &State, theirs: &Draft, own: &Draft) -> Objection {
        let more =
            |of: fn(&Stride) -> f64| self.total_km(from, theirs, of) - self.total_km(from, own, of);
        let longer_km = more(|stride| stride.sweep.length_km);
        let riskier_km = theirs.sum(|it| it.risk_km) - own.sum(|it| it.risk_km);
        let effort_km = more(|stride| stride.cost_km) - longer_km - riskier_km;
        let stage = |draft: &Draft| draft.strides.last().map_or(0, |last| last.to.place.stage);
        let risk_of = |draft: &Draft, id| {
            draft.sum(|it| if it.riskiest == Some(id) { it.risk_km } else { 0.0 })
        };
        let threats = theirs.strides.iter().filter_map(|stride| stride.riskiest);
        let worst = threats
            .map(|id| (risk_of(theirs, id) - risk_of(own, id), id))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let turning = own
            .strides
            .iter()
            .take(4)
            .find(|it| it.to.place.stage > from.place.stage && !self.is_done(&it.to));
        match (theirs.fault(), worst) {
            (Some(fault), _) => fault.into(),
            _ if stage(theirs) < stage(own) && longer_km > 3.0 * self.terrain.scale.radius_km => {
                Objection::Misses(stage(theirs).saturating_sub(from.place.stage))
            }
            (_, Some((_, threat))) if riskier_km >= longer_km.max(effort_km) => {
                match self.enters(theirs, threat) {
                    true => Objection::Riskier(threat),
                    false => Objection::TooClose(threat),
                }
            }
            _ if effort_km > longer_km => Objection::Weaves,
            _ => Objection::Longer(
                longer_km * self.slowness_ahead(from) / self.terrain.scale.speed_kms,
                turning.map(|it| it.to.place.stage - from.place.stage),
            ),
        }
    }
}

impl From<Fault> for Objection {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::TooClose(zone) => Self::TooClose(zone),
            Fault::Crosses(zone) => Self::Crosses(zone),
            Fault::ClosedSide(hazard) => Self::ClosedSide(hazard),
        }
    }
}
