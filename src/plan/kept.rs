//! The plan that is being flown.

use super::atlas::Closure;
use super::flight::{Passage, PlannedLeg, State};
use super::line::Line;
use super::way::Trace;
use crate::world::{Curve, Forecast, Pose, Situation, Turn, arrivals};

/// A plan's forecast covers this many strides, or fewer if they have many legs.
const FORECAST_STRIDES: std::ops::Range<usize> = 12..30;
const FORECAST_LEGS: usize = 100;

#[derive(Clone, Debug)]
pub struct Plan {
    pub line: Line,
    pub legs: Vec<PlannedLeg>,
    /// Where the legs end, and why the line does if it is short of the route's end.
    pub end: State,
    pub closure: Option<Closure>,
    pub origin: Origin,
    /// From the start of each leg to the end of the route.
    pub rest: Vec<Rest>,
}

/// Where a plan was made. Asked there again, a planner makes the same one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Origin {
    pub time_s: f64,
    pub pose: Pose,
    /// The waypoints that were still ahead.
    pub waypoints: usize,
}

/// What is left of a flight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rest {
    pub steps: f64,
    pub risk: f64,
    /// As the planner weighs it, with the stand-off.
    pub cost_km: f64,
}

impl Rest {
    /// By the line alone.
    pub fn estimated(passage: &Passage, state: &State, step_km: f64) -> Self {
        let slowness = passage.slowness_ahead(state);
        let (length_km, cost_km) =
            (passage.to_go_km(state) * slowness, passage.toll_km(state) * slowness);
        Self { steps: length_km / step_km, risk: (cost_km - length_km) / step_km, cost_km }
    }
}

impl Plan {
    pub fn new(
        passage: &Passage,
        start: &Situation,
        (legs, end): (Vec<PlannedLeg>, State),
        closure: Option<Closure>,
    ) -> Self {
        let mut rest = vec![Rest::estimated(passage, &end, start.aircraft.step_km())];
        for (place, leg) in legs.iter().enumerate().rev() {
            let (after, mut own) = (rest[rest.len() - 1], (leg.slowness, 0.0));
            if leg.risk_km > 0.0 || place + 1 == legs.len() {
                let hazards = start.hazards.environment.at(leg.time_s);
                let now = Situation {
                    pose: leg.start,
                    route: &start.route[leg.place.stage..],
                    hazards,
                    ..*start
                };
                let flown = [now.fly(leg.turn).segment];
                let assessment = now.assess(&flown);
                own = (assessment.steps, assessment.risk);
            }
            rest.push(Rest {
                steps: after.steps + own.0,
                risk: after.risk + own.1,
                cost_km: after.cost_km
                    + leg.cost_km
                    + (own.0 + own.1) * start.aircraft.step_km() * (1.0 - 1.0 / leg.slowness),
            });
        }
        rest.reverse();
        let origin =
            Origin { time_s: start.hazards.time_s, pose: start.pose, waypoints: start.route.len() };
        Self { line: passage.line.clone(), legs, end, closure, origin, rest }
    }

    /// The leg that begins in a situation, if the aircraft is where the plan has it, and when.
    pub fn leg_at(&self, now: &Situation) -> Option<usize> {
        let slack_s = 1e-6 * now.aircraft.step_s;
        let place = self.legs.partition_point(|leg| leg.time_s < now.hazards.time_s - slack_s);
        let leg = self.legs.get(place).filter(|leg| leg.time_s < now.hazards.time_s + slack_s)?;
        let is_there = is_same(leg.start, now.pose, now)
            && leg.place.stage + now.route.len() == self.origin.waypoints;
        is_there.then_some(place)
    }

    /// Whether its legs go as far as its line does, and that as far as any can.
    pub fn is_whole(&self) -> bool {
        self.line.is_done(self.end.place)
            && (self.closure.is_some() || self.line.stages.len() == self.origin.waypoints)
    }

    pub fn turns(&self, first: usize) -> impl Iterator<Item = Turn> + Clone {
        self.legs.iter().skip(first).map(|leg| leg.turn)
    }

    /// The legs from one on that are on its stage.
    fn stage(&self, first: usize) -> &[PlannedLeg] {
        let legs = &self.legs[first..];
        &legs[..legs.partition_point(|leg| leg.place.stage == legs[0].place.stage)]
    }

    pub fn trace(&self, first: usize, now: &Situation) -> Trace {
        let legs = self.stage(first);
        let mut flown: Vec<_> = legs.iter().map(|leg| (leg.start.position, leg.time_s)).collect();
        let next = self.legs.get(first + legs.len());
        flown.push(
            next.map_or((self.end.position, self.end.time_s), |leg| {
                (leg.start.position, leg.time_s)
            }),
        );
        let unflown = Some(self.end.place).filter(|end| end.stage == legs[0].place.stage);
        Trace::new(flown, &self.line, unflown, now.aircraft.speed_mps / 1000.0)
    }

    /// The forecast from a leg on. It knows when the next waypoint is reached, however far that is.
    pub fn forecast(&self, first: usize, now: &Situation, stride_legs: usize) -> Forecast {
        let count = FORECAST_LEGS
            .clamp(FORECAST_STRIDES.start * stride_legs, FORECAST_STRIDES.end * stride_legs);
        let mut forecast = Forecast::of(now, self.turns(first).take(count));
        let legs = self.stage(first);
        forecast.arrival_s = forecast.arrival_s.or_else(|| {
            let last = legs.last()?;
            let share = arrivals(now.route, now.aircraft.curve(last.start, last.turn)).next();
            let reached_s =
                share.map(|share| last.time_s + share * last.slowness * now.aircraft.step_s);
            let beyond_s = || {
                let km = self.line.lead(self.end.place, self.end.position)?.rest_km
                    - self.line.after_km(self.end.place);
                let line = Curve::straight(self.end.position, now.route.first()?.position);
                Some(self.end.time_s + now.aircraft.seconds_for(km) * now.slowness(&line))
            };
            Some(reached_s.or_else(beyond_s)? - now.hazards.time_s)
        });
        forecast
    }
}

/// Whether two poses differ by no more than rounding.
pub fn is_same(a: Pose, b: Pose, now: &Situation) -> bool {
    a.position.distance(b.position) < 1e-7 * now.aircraft.step_km()
        && (a.heading - b.heading).abs().degrees() < 1e-6
}
