//! The guard: lets a turn pass only if a clear way on is left after it.
//!
//! A clear way on is an *escape*: legs that enter no zone, and end in an orbit or at the last waypoint.
//! The guard remembers the escape behind each turn that it passes, so it always has one to fall back on.

use std::f64::consts::PI;

use rustc_hash::FxHashSet;

use super::flight::{cell, reach};
use super::kept::is_same;
use super::terrain::Terrain;
use crate::world::{Point, Pose, Situation, Sweep, Turn};

/// The turns tried in seeking an escape, as shares of the limit. The last is followed first.
const TURNS: [f64; 7] = [1.0, -1.0, 0.6, -0.6, 0.25, -0.25, 0.0];

/// An escape is kept until this many steps after its time: with the wind misjudged, the aircraft may be late.
const LATE_STEPS: f64 = 6.0;

/// The turn that the guard flies in place of another, and the zone that it keeps out of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intervention {
    pub turn: Turn,
    pub zone: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Guard {
    known: Vec<Escape>,
    excused: Option<usize>,
}

#[derive(Clone, Debug)]
struct Escape {
    start: Pose,
    time_s: f64,
    /// The room that it keeps from zones.
    room_km: f64,
    /// Unless these arrive, the last is an orbit's, and is flown from then on.
    turns: Vec<Turn>,
}

impl Guard {
    /// What must be flown in place of a turn, if anything. The turns of a plan that follows it may
    /// keep less room than the guard would.
    pub fn check(
        &mut self,
        now: &Situation,
        turn: Turn,
        planned: impl Iterator<Item = Turn>,
    ) -> Option<Intervention> {
        if !now.restrictions.guard || now.hazards.zones().is_empty() {
            return None;
        }
        self.forget_before(now);
        let (terrain, leg) =
            (Terrain { waived: Vec::from_iter(self.excused), ..Terrain::new(now) }, now.fly(turn));
        let (sweep, next, rooms_km) =
            (Sweep::from(&leg.segment.curve), now.after(&leg), rooms_km(&terrain, now));
        let mut planned = planned.peekable();
        if planned.peek().is_some()
            && terrain.within(&sweep, rooms_km[2]).is_none()
            && let Some(escape) = along(&terrain, next, planned, rooms_km)
        {
            self.known.push(escape);
            return None;
        }
        let beyond = Sweep::new(sweep.to, sweep.onward, 0.0, 2.0 * terrain.scale.radius_km);
        let reach_km = terrain.scale.keep_km + 2.0 * terrain.scale.radius_km;
        let intervention = |turn| {
            let nearest =
                [sweep, beyond].into_iter().filter_map(|it| terrain.nearest(&it, reach_km));
            let zone =
                nearest.min_by(|a, b| a.km.total_cmp(&b.km)).map_or(0, |contact| contact.zone);
            Some(Intervention { turn, zone })
        };
        for room_km in rooms_km {
            if terrain.within(&sweep, room_km).is_none()
                && self.escape(&terrain, &next, room_km, turn).is_some()
            {
                return None;
            } else if let Some(own) = self.follow(&terrain, now, room_km, turn) {
                return if own == leg.turn { None } else { intervention(own) };
            }
        }
        Some(least_bad(now, leg.turn)).filter(|&own| own != leg.turn).and_then(intervention)
    }

    /// The same for a turn that may cross one zone, and no other.
    pub fn check_excused(&self, now: &Situation, turn: Turn, zone: usize) -> Option<Intervention> {
        Self { excused: Some(zone), ..self.clone() }.check(now, turn, std::iter::empty())
    }

    /// The turn that leads to the nearest orbit, or goes on round one: to the side of `last`, if it can.
    pub fn orbit(&mut self, now: &Situation, last: Turn) -> Turn {
        self.forget_before(now);
        let terrain = Terrain::new(now);
        let own =
            rooms_km(&terrain, now).into_iter().find_map(|km| self.follow(&terrain, now, km, last));
        own.unwrap_or_else(|| least_bad(now, Turn::NONE))
    }

    /// A turn that it has given or passed, and the escape after that, with one lap of any orbit.
    pub fn escape_after(&self, now: &Situation, turn: Turn) -> Vec<Turn> {
        let next = now.after(&now.fly(turn));
        let known = self.known.iter().rfind(|known| is_same(known.start, next.pose, now));
        let (turns, lap) =
            (known.map_or(&[][..], |it| &it.turns), 360.0 / now.aircraft.max_turn.degrees());
        let orbit = turns.last().into_iter().cycle().take((lap as usize).saturating_sub(1));
        [turn].iter().chain(turns).chain(orbit).copied().collect()
    }

    /// What is flown of some turns by a mission time: those that it lets pass, and then its escape and orbit.
    pub fn flown(
        &mut self,
        now: &Situation,
        turns: impl IntoIterator<Item = Turn>,
        until_s: f64,
    ) -> Vec<Turn> {
        let mut flown = Vec::new();
        for (from, leg) in
            now.fly_turns(turns).take_while(|(from, _)| from.hazards.time_s < until_s)
        {
            let reach_km = 4.0 * from.aircraft.turn_radius_km()
                + from.aircraft.step_km()
                + Terrain::new(&from).scale.keep_km;
            let is_near = from.hazards.zones_near(from.pose.position, reach_km).next().is_some();
            if let Some(it) =
                is_near.then(|| self.check(&from, leg.turn, std::iter::empty())).flatten()
            {
                let escape = self.escape_after(&from, it.turn);
                let turns = escape.iter().chain(escape.last().into_iter().cycle()).copied();
                let legs =
                    from.fly_turns(turns).take_while(|(from, _)| from.hazards.time_s < until_s);
                flown.extend(legs.map(|(_, leg)| leg.turn));
                break;
            }
            flown.push(leg.turn);
        }
        flown
    }

    /// Whether there is any clear way on from a situation.
    pub fn has_escape(&mut self, now: &Situation) -> bool {
        let terrain = Terrain::new(now);
        let mut rooms_km = rooms_km(&terrain, now).into_iter();
        rooms_km.any(|room_km| self.escape(&terrain, now, room_km, Turn::NONE).is_some())
    }

    fn forget_before(&mut self, now: &Situation) {
        self.known
            .retain(|known| known.time_s > now.hazards.time_s - LATE_STEPS * now.aircraft.step_s);
    }

    /// The first turn of an escape, the rest of which is then known.
    fn follow(
        &mut self,
        terrain: &Terrain,
        now: &Situation,
        room_km: f64,
        last: Turn,
    ) -> Option<Turn> {
        let Escape { mut turns, room_km, .. } = self.escape(terrain, now, room_km, last)?.clone();
        let turn = if turns.len() > 1 { turns.remove(0) } else { *turns.first()? };
        self.known.push(Escape::from(&now.after(&now.fly(turn)), room_km, turns));
        Some(turn)
    }

    fn escape(
        &mut self,
        terrain: &Terrain,
        now: &Situation,
        room_km: f64,
        last: Turn,
    ) -> Option<&Escape> {
        let serves =
            |known: &Escape| known.room_km >= room_km && is_same(known.start, now.pose, now);
        if !self.known.iter().any(serves) {
            self.known.push(Escape::from(now, room_km, search(terrain, now, room_km, last)?));
        }
        self.known.iter().rfind(|known| serves(known))
    }
}

impl Escape {
    fn from(now: &Situation, room_km: f64, turns: Vec<Turn>) -> Self {
        Self { start: now.pose, time_s: now.hazards.time_s, room_km, turns }
    }
}

/// The room that the guard keeps if it can: half the stand-off, then less, then the least.
fn rooms_km(terrain: &Terrain, now: &Situation) -> [f64; 3] {
    let km = terrain.scale.standoff_km / 2.0 + now.restrictions.tracking_km;
    [km, km / 3.0, 0.0].map(|km| km.max(terrain.scale.least_km / 2.0))
}

/// The hardest turn on a side where its circle is clear: the less risky, and else the side of `last`.
fn orbit(
    terrain: &Terrain,
    now: &Situation,
    (place, nose): (Point, Point),
    room_km: f64,
    last: Turn,
) -> Option<Turn> {
    let side = 1f64.copysign(last.degrees());
    let halves = |side: f64| {
        let first = Sweep::new(place, nose, side * PI, PI * terrain.scale.radius_km);
        (side, [first, Sweep::new(first.to, first.onward, first.turn, first.length_km)])
    };
    let is_clear = |(_, halves): &(f64, [Sweep; 2])| {
        halves.iter().all(|it| terrain.within(it, room_km).is_none())
    };
    let risk = |(_, halves): &(f64, [Sweep; 2])| {
        now.assess(&now.trajectory(halves.map(|it| it.curve()))).risk
    };
    let mut clear = [side, -side].into_iter().map(halves).filter(is_clear);
    let first = clear.next()?;
    let is_risky = now.hazards.threats_near(place, 2.0 * terrain.scale.radius_km).next().is_some();
    let other = is_risky.then(|| clear.next().filter(|other| risk(other) < risk(&first))).flatten();
    Some(now.aircraft.max_turn * other.unwrap_or(first).0)
}

/// The escape that follows a plan until an orbit fits.
fn along(
    terrain: &Terrain,
    start: Situation,
    mut planned: impl Iterator<Item = Turn>,
    [ample_km, _, least_km]: [f64; 3],
) -> Option<Escape> {
    let (mut now, mut turns) = (start, Vec::new());
    while !now.arrived() {
        let here = || (now.pose.position, now.pose.heading.direction());
        let is_due = turns.len() % terrain.scale.legs == 0;
        if let Some(turn) =
            is_due.then(|| orbit(terrain, &now, here(), ample_km, Turn::NONE)).flatten()
        {
            turns.push(turn);
            break;
        }
        let leg = now.fly(planned.next()?);
        if terrain.within(&Sweep::from(&leg.segment.curve), least_km).is_some() {
            return None;
        }
        turns.push(leg.turn);
        now = now.after(&leg);
    }
    Some(Escape::from(&start, if turns.len() > 1 { least_km } else { ample_km }, turns))
}

/// Depth first, a stride at a time, until an orbit fits or the route ends.
fn search(terrain: &Terrain, now: &Situation, room_km: f64, last: Turn) -> Option<Vec<Turn>> {
    let (scale, start) = (&terrain.scale, (now.pose.position, now.pose.heading.direction()));
    if now.arrived() {
        return Some(Vec::new());
    } else if let Some(turn) = orbit(terrain, now, start, room_km, last) {
        return Some(vec![turn]);
    }
    // Each with the waypoints that it has reached, the node before it, and the turn from there.
    let mut nodes = vec![(start, 0, 0, Turn::NONE)];
    let (mut open, mut tried) = (vec![0], FxHashSet::default());
    while let Some(parent) = open.pop() {
        let ((place, nose), reached, ..) = nodes[parent];
        for share in TURNS {
            let whole = Sweep::new(place, nose, share * scale.max_turn, scale.stride_km);
            let (sweep, more) = reach(&now.route[reached..], whole);
            let (end, reached) = ((sweep.to, sweep.onward), reached + more);
            if terrain.within(&sweep, room_km).is_some()
                || !tried.insert((cell(end.0, end.1, scale.radius_km, 1.0), reached))
            {
                continue;
            }
            open.push(nodes.len());
            nodes.push((end, reached, parent, now.aircraft.max_turn * share));
            let circling = orbit(terrain, now, end, room_km, nodes[nodes.len() - 1].3);
            if circling.is_some() || reached == now.route.len() {
                let back = std::iter::successors(Some(nodes.len() - 1), |&it| Some(nodes[it].2))
                    .take_while(|&it| it > 0);
                let mut turns: Vec<_> =
                    back.flat_map(|it| std::iter::repeat_n(nodes[it].3, scale.legs)).collect();
                turns.reverse();
                turns.extend(circling);
                return Some(turns);
            }
        }
    }
    None
}

/// With no escape: of a turn and the two hardest, the one that spends least time on the wrong side.
fn least_bad(now: &Situation, turn: Turn) -> Turn {
    let (aircraft, limit) = (now.aircraft, now.aircraft.max_turn);
    let wrong_side_s = |turn: Turn| {
        let legs = std::iter::repeat_n(turn, (270.0 / limit.degrees()).ceil() as usize);
        now.assess(&now.trajectory(aircraft.curves(now.pose, legs))).wrong_side_s()
    };
    let costed = [turn, limit, -limit].map(|turn| (wrong_side_s(turn), turn));
    costed.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(turn, |least| least.1)
}
