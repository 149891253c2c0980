//! Keeping aircraft apart. Each plans alone; then one whose way would come too close to another's swerves.
//!
//! An aircraft looks far ahead for those that it must give way to, and only a little way for the rest.
//! A swerve is a turn and a straight run, after which the planner goes on.

use std::iter::{repeat, repeat_n};
use std::sync::Arc;

use itertools::Itertools;

use super::{Guard, Planner, Terrain, Way};
use crate::world::{
    Aircraft, Curve, Forecast, Meeting, Pass, Pose, Segment, Situation, Trail, Turn,
};

/// A new swerve keeps this many times the separation, so that the other's small corrections do not undo it.
const SOUGHT: f64 = 1.1;
/// A way stands while it keeps this many times.
const KEPT: f64 = 1.03;
/// A swerve is judged this many times as far ahead as the fleet looks.
const FAR: f64 = 2.5;
/// The guard looks this many times as far ahead of a leg that is not the advice. The prompt still comes first.
const UNADVISED: f64 = 1.5;
/// An aircraft that gets out of the way this many times sooner than another is the one that does.
const NIMBLER: f64 = 3.0;
/// A trail strays from its trajectory by this share of the separation.
const ACCURACY: f64 = 0.004;
/// The turns, in degrees to either side, and the straight runs, in strides, of the swerves that are tried.
const ANGLES_DEG: [f64; 14] =
    [0.0, 4.0, 8.0, 12.0, 17.0, 23.0, 30.0, 39.0, 50.0, 65.0, 78.0, 90.0, 130.0, 180.0];
const RUNS: [usize; 10] = [0, 1, 2, 3, 4, 5, 6, 8, 10, 12];
/// The cheapest is taken of so many that are clear.
const COMPARED: usize = 6;
/// The last swerve is kept unless it risks this many steps more than flying on.
const KEPT_RISK: f64 = 0.25;

/// Another aircraft, and what it is expected to fly.
#[derive(Clone, Debug)]
pub struct Neighbour {
    pub name: String,
    pub trail: Arc<Trail>,
    pub has_priority: bool,
    /// The time in which it can turn aside, if it ever does.
    pub near_s: f64,
}

/// The distance to keep, and how far ahead the whole fleet looks.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    pub km: f64,
    pub look_s: f64,
}

/// Where an aircraft passes another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quarter {
    Behind,
    Ahead,
    Left,
    Right,
}

/// Why advice leaves the aircraft's own way.
#[derive(Clone, Debug, PartialEq)]
pub struct Yielding {
    /// The aircraft that its own way would first come too close to.
    pub name: String,
    pub quarter: Quarter,
    /// Whether the rule has it give way. If not, the other has left it too late.
    pub gives_way: bool,
    /// Whether it keeps its separation from all. If not, it keeps as much as it can.
    pub is_clear: bool,
    /// The legs before the planner goes on.
    pub legs: usize,
}

/// A swerve, and the way that begins with it.
pub struct Swerve {
    pub yielding: Yielding,
    pub way: Way,
}

/// One aircraft at a turn point, among its neighbours.
pub struct Encounter<'a> {
    pub now: Situation<'a>,
    pub separation: Separation,
    pub neighbours: &'a [Neighbour],
}

impl Separation {
    /// For a fleet. It looks as far ahead as its least agile needs.
    pub fn new(km: f64, fleet: impl Iterator<Item = Aircraft>) -> Self {
        let near = Self { km, look_s: 0.0 };
        Self { km, look_s: fleet.map(|it| 2.2 * near.near_s(&it)).fold(0.0, f64::max) }
    }

    /// The time in which an aircraft can still turn well aside.
    pub fn near_s(self, aircraft: &Aircraft) -> f64 {
        aircraft
            .seconds_for(2.5 * aircraft.turn_radius_km() + 1.5 * self.km)
            .max(2.0 * aircraft.step_s)
    }

    /// Whether one that turns aside in so many seconds must give way to an aircraft, whatever their order.
    pub fn is_nimbler(self, near_s: f64, aircraft: &Aircraft) -> bool {
        NIMBLER * near_s < self.near_s(aircraft)
    }

    /// How far ahead trails go: past any swerve for what is in view.
    pub fn trail_s(self) -> f64 {
        3.0 * self.look_s
    }

    pub fn trail(self, segments: impl IntoIterator<Item = Segment>) -> Trail {
        Trail::of(segments, ACCURACY * self.km)
    }

    /// The legs of some turns and, where they end short, straight lines on along the route, as far as trails go.
    pub fn legs(self, now: &Situation, turns: impl IntoIterator<Item = Turn>) -> Vec<Segment> {
        let (until_s, mut end) = (now.hazards.time_s + self.trail_s(), *now);
        let flown = now.fly_turns(turns).take_while(|(from, _)| from.hazards.time_s < until_s);
        let mut legs = flown
            .map(|(from, leg)| {
                end = from.after(&leg);
                leg.segment
            })
            .collect_vec();
        while let Some((next, rest)) =
            end.route.split_first().filter(|_| end.hazards.time_s < until_s)
        {
            let short = next.position.move_towards(end.pose.position, next.radius_km);
            let line = end.trajectory([Curve::straight(end.pose.position, short)]);
            legs.extend(line.iter());
            let time_s = line.last().map_or(end.hazards.time_s, |it| it.to_s);
            end = Situation {
                pose: Pose { position: short, ..end.pose },
                route: rest,
                hazards: end.hazards.environment.at(time_s),
                ..end
            };
        }
        legs
    }
}

impl Quarter {
    fn at(Meeting { apart, velocities: [own, other], .. }: Meeting) -> Self {
        let (nose, is_in_line) = (other.normalize_or_zero(), own.angle_to(other).sin().abs() < 0.5);
        match nose.dot(apart) {
            along if is_in_line && along.abs() < nose.perp_dot(apart).abs() => {
                if own.perp_dot(apart) > 0.0 { Self::Left } else { Self::Right }
            }
            ..0.0 => Self::Behind,
            _ => Self::Ahead,
        }
    }
}

impl Encounter<'_> {
    fn time_s(&self) -> f64 {
        self.now.hazards.time_s
    }

    fn trail(&self, turns: impl IntoIterator<Item = Turn>) -> Trail {
        self.separation.trail(self.separation.legs(&self.now, turns))
    }

    /// Each stretch in which a trail is too close to a neighbour, with the share by which it is. Those
    /// with priority are watched for so long. The margin gives way to an aircraft that is already within it.
    fn losses<'s: 't, 't>(
        &'s self,
        trail: &'t Trail,
        margin: f64,
        look_s: f64,
    ) -> impl Iterator<Item = (&'s Neighbour, Meeting, f64)> + use<'s, 't> {
        let (km, from_s) = (self.separation.km + self.now.restrictions.tracking_km, self.time_s());
        let near_s = self.separation.near_s(&self.now.aircraft).min(look_s);
        let (neighbours, here): (&'s [Neighbour], _) = (self.neighbours, self.now.pose.position);
        let near = neighbours.iter().filter(move |it| it.trail.least_km_from(trail) < margin * km);
        near.flat_map(move |other| {
            let apart_km = other.trail.at(from_s).map_or(f64::MAX, |it| it.distance(here));
            let limit_km =
                (0.999 * apart_km).clamp(km * margin.min(1.0 + 2.0 * ACCURACY), km * margin);
            let meetings = trail.meetings(
                &other.trail,
                from_s,
                from_s + if other.has_priority { look_s } else { near_s.min(other.near_s) },
            );
            meetings.map(move |it| (other, it, 1.0 - it.km() / limit_km)).filter(|it| it.2 > 0.0)
        })
    }

    fn first_loss<'s>(
        &'s self,
        trail: &Trail,
        margin: f64,
        look_s: f64,
    ) -> Option<(&'s Neighbour, Meeting)> {
        self.losses(trail, margin, look_s)
            .map(|(other, at, _)| (other, at))
            .min_by(|a, b| a.1.at_s.total_cmp(&b.1.at_s))
    }

    /// A turn as quick as may be, and a straight run.
    fn swerve(&self, degrees: f64, strides: usize) -> Vec<Turn> {
        let legs = (degrees.abs() / self.now.aircraft.max_turn.degrees()).ceil();
        let turning = repeat_n(Turn::from_degrees(degrees / legs.max(1.0)), legs as usize);
        turning.chain(repeat_n(Turn::NONE, strides * Terrain::new(&self.now).scale.legs)).collect()
    }

    /// Right before left, as in the rules of the air.
    fn angles_deg() -> impl Iterator<Item = f64> + Clone {
        ANGLES_DEG.into_iter().flat_map(|degrees| [degrees, -degrees]).skip(1)
    }

    /// What to advise in place of the aircraft's own way, if that comes too close to another. `kept` is what
    /// is left of the last advice, which the others have planned on, with whether that was a swerve.
    pub fn give_way(
        &self,
        own: &Way,
        (kept, is_swerving): (Option<Vec<Turn>>, bool),
        planner: &mut Planner,
        guard: &mut Guard,
    ) -> Option<Swerve> {
        let (now, look_s) = (&self.now, self.separation.look_s);
        let trail = self.trail(own.forecast.turns.iter().copied());
        // A swerve that only put the meeting off, out of view, would be undone and flown again and again.
        let far_s = FAR * look_s;
        let (margin, view_s) = if is_swerving { (SOUGHT, far_s) } else { (KEPT, look_s) };
        let (other, _) = self.first_loss(&trail, margin, view_s)?;
        let mut resumed = |swerve: &[Turn], margin, look_s| {
            let way = self.resume(swerve, &own.passes, planner)?;

            let trail = self.trail(way.forecast.turns.iter().copied());
            let (&first, rest) = way.forecast.turns.split_first()?;
            let is_clear = self.losses(&trail, margin, look_s).next().is_none();
            (is_clear && guard.check(now, first, rest.iter().copied()).is_none())
                .then_some((way, swerve.len()))
        };
        let room_km = own
            .forecast
            .closest
            .as_ref()
            .map_or(f64::MAX, |it| it.km)
            .min(now.restrictions.standoff_km(&now.aircraft));
        let kept = kept
            .filter(|it| self.estimate_s(it, KEPT, room_km, 0).is_some())
            .and_then(|it| resumed(&it, KEPT, 1.5 * look_s));
        let found = kept.filter(|(way, _)| way.risk <= own.risk + KEPT_RISK).or_else(|| {
            let in_view = now
                .fly_turns(own.forecast.turns.iter().copied())
                .take_while(|it| it.1.segment.from_s < self.time_s() + 2.0 * look_s);
            let aim = in_view.map(|it| it.1.reached).sum::<usize>() + 1;
            let opening = own
                .forecast
                .turns
                .iter()
                .take(Terrain::new(now).scale.legs)
                .map(|it| it.degrees())
                .sum::<f64>();
            let about_opening = Self::angles_deg()
                .filter(|it| opening.abs() > 10.0 && it.abs() < 40.0)
                .map(|it| it + opening);
            let angles = Self::angles_deg()
                .chain(about_opening)
                .cartesian_product(RUNS)
                .chain([(360.0, 0), (-360.0, 0)]);
            let swerves = angles
                .map(|(degrees, strides)| self.swerve(degrees, strides))
                .filter(|it| !it.is_empty());
            let likely = swerves
                .filter_map(|it| Some((self.estimate_s(&it, SOUGHT, room_km, aim)?, it)))
                .sorted_by(|a, b| a.0.total_cmp(&b.0))
                .collect_vec();
            [far_s, look_s].into_iter().find_map(|look_s| {
                let clear =
                    likely.iter().filter_map(|it| resumed(&it.1, SOUGHT, look_s)).take(COMPARED);
                clear.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))
            })
        });
        let (way, legs) = found.or_else(|| {
            let escape = self.escape(guard)?;
            let run = (self.separation.near_s(&now.aircraft) / now.aircraft.step_s).ceil() as usize;
            let turns = escape.into_iter().pad_using(run, |_| Turn::NONE).collect_vec();
            let way =
                self.resume(&turns, &own.passes, planner).filter(|it| it.forecast.breach.is_none());
            let way = way.or_else(|| {
                Way::of_flights(now, vec![Forecast::of(now, guard.escape_after(now, turns[0]))])
                    .1
                    .pop()
            })?;
            Some((way, turns.len()))
        })?;
        let trail = self.trail(way.forecast.turns.iter().copied());
        let meeting = trail.closest(&other.trail, self.time_s(), self.time_s() + far_s);
        let yielding = Yielding {
            name: other.name.clone(),
            quarter: meeting.map_or(Quarter::Behind, Quarter::at),
            gives_way: other.has_priority,
            is_clear: self.first_loss(&trail, 1.0, self.separation.near_s(&now.aircraft)).is_none(),
            legs,
        };
        Some(Swerve { yielding, way })
    }

    /// About when a swerve gets to the waypoint so many on, with its risk counted as time. None if the swerve
    /// itself comes too close to an aircraft or a zone.
    fn estimate_s(&self, swerve: &[Turn], margin: f64, room_km: f64, aim: usize) -> Option<f64> {
        let (now, legs) = (&self.now, self.now.fly_turns(swerve.iter().copied()).collect_vec());
        let segments = legs.iter().map(|it| it.1.segment).collect_vec();
        let trail = self.separation.trail(segments.iter().copied());
        self.losses(&trail, margin, self.separation.trail_s()).next().is_none().then_some(())?;
        let assessment = now.assess(&segments);
        if assessment.crossings().next().is_some()
            || assessment.closest_zone().is_some_and(|it| it.km < 0.95 * room_km)
        {
            return None;
        }
        let end = legs.last().map_or(*now, |(from, leg)| from.after(leg));
        let left = aim.saturating_sub(now.route.len() - end.route.len()).min(end.route.len());
        let off = end
            .route
            .first()
            .map_or(0.0, |next| end.pose.bearing_to(next.position).radians().abs());
        let turning_s = now.aircraft.seconds_for(now.aircraft.turn_radius_km() * (off - off.sin()));
        Some(
            end.hazards.time_s
                + Situation { route: &end.route[..left], ..end }.straight_s()
                + turning_s
                + assessment.risk * now.aircraft.step_s,
        )
    }

    /// A swerve, and the planner's way from its end.
    fn resume(&self, swerve: &[Turn], passes: &[Pass], planner: &mut Planner) -> Option<Way> {
        let (now, opening) = (&self.now, Forecast::of(&self.now, swerve.iter().copied()));
        let end = now
            .fly_turns(swerve.iter().copied())
            .last()
            .map_or(*now, |(from, leg)| from.after(&leg));
        planner.prefer(passes);
        let rest = if end.arrived() {
            Way::default()
        } else {
            planner.advise(&end, None).ok()?.ways.swap_remove(0)
        };
        Some(Way {
            passes: rest.passes,
            cost: opening.cost + rest.cost,
            risk: opening.cost - opening.steps + rest.risk,
            time_s: opening.steps * now.aircraft.step_s + rest.time_s,
            forecast: Forecast::of(now, swerve.iter().copied().chain(rest.forecast.turns)),
        })
    }

    /// The least turn after which flying straight on is clear or, if none is, the one that loses least.
    /// A loss counts for less the later it is, as there is then time to turn again.
    fn escape(&self, guard: &mut Guard) -> Option<Vec<Turn>> {
        let look_s = 2.0 * self.separation.near_s(&self.now.aircraft);
        let mut ahead = guard.clone();
        let mut shortfall = |turns: &[Turn]| {
            let turns = ahead.flown(
                &self.now,
                turns.iter().copied().chain(repeat(Turn::NONE)),
                self.time_s() + look_s,
            );
            let trail = self.trail(turns);
            self.losses(&trail, SOUGHT, look_s)
                .map(|(_, at, share)| {
                    share.powi(3)
                        * (at.to_s - at.from_s)
                        * (-3.0 * (at.at_s - self.time_s()) / look_s).exp()
                })
                .sum::<f64>()
        };
        let all = Self::angles_deg()
            .map(|degrees| self.swerve(degrees, 1))
            .map(|turns| (shortfall(&turns), turns));
        let mut ranked = all.sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1);
        ranked.find(|turns| guard.check(&self.now, turns[0], std::iter::empty()).is_none())
    }

    /// The first neighbour that a trail soon loses its separation from, and when.
    pub fn loss(&self, trail: &Trail) -> Option<(&str, f64)> {
        let look_s = self.separation.near_s(&self.now.aircraft);
        let losses = self.losses(trail, 1.0, look_s).filter(|it| it.1.km() < self.separation.km);
        let firsts =
            losses.map(|(other, at, _)| (&*other.name, at.first_within_s(self.separation.km)));
        firsts.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The first neighbour that a forecast loses the separation from, however far ahead.
    pub fn met_by(&self, forecast: &Forecast) -> Option<&str> {
        let (legs, from_s) =
            (self.now.trajectory(forecast.curves(self.now.aircraft)), self.time_s());
        let trail = self.separation.trail(legs.0);
        let losses = self.neighbours.iter().filter_map(|other| {
            let mut meetings = trail.meetings(&other.trail, from_s, f64::MAX);
            Some((meetings.find(|it| it.km() < self.separation.km)?.at_s, &*other.name))
        });
        losses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// The guard's turn in place of some turns that would soon lose the separation, and whom it is for. Turns that
    /// were flown in place of advice were planned round nobody, so it looks further ahead unless they are foreseen.
    pub fn guard(
        &self,
        turns: Vec<Turn>,
        is_foreseen: bool,
        guard: &mut Guard,
    ) -> Option<(Turn, String)> {
        let neighbours = &self
            .neighbours
            .iter()
            .map(|it| Neighbour {
                has_priority: it.has_priority
                    || !self.separation.is_nimbler(it.near_s, &self.now.aircraft),
                ..it.clone()
            })
            .collect_vec();
        let (all, trail) = (Encounter { neighbours, ..*self }, self.trail(turns));
        let look_s =
            self.separation.near_s(&self.now.aircraft) * if is_foreseen { 1.0 } else { UNADVISED };
        let (other, _) = all.first_loss(&trail, 1.0 + ACCURACY, look_s)?;
        Some((all.escape(guard)?[0], other.name.clone()))
    }
}
