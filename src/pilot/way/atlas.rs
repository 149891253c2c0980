//! Chooses the obstacles that a search must know of, and remembers recent searches.
//!
//! A small field is searched whole. In a large one the search starts from the obstacles near the
//! aircraft and adds those that the way runs into, so its time depends on what lies near the route.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use itertools::Itertools;

use super::disc::{Disc, Terrain};
use super::outline::MOST_CORNERS;
use super::search::{MAX_DISCS, Ways};
use crate::world::{
    Curve, HazardId, Keep, Point, Segment, Snapshot, Waypoint, Zone, assess, nearest_on_edge,
};

/// Up to this many obstacles are searched all together.
const SMALL_FIELD: usize = 24;
/// In a large field, one search serves while the aircraft stays in a square of this many units.
const CELL: f64 = 4.0;
/// How many units of the way are checked for obstacles that the search did not know of.
const CHECKED: f64 = 40.0;
/// How many times the search is repeated with more obstacles.
const ROUNDS: usize = 4;
/// The most obstacles that one search knows of.
const MOST_KNOWN: usize = 80;
/// How many searches are remembered: a few waypoints, in the true field and the perceived one.
const REMEMBERED: usize = 8;

/// Recent searches. What it returns never depends on what it holds.
#[derive(Clone, Debug, Default)]
pub struct Atlas(VecDeque<(Key, Arc<Ways>)>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Key {
    field: (u64, f64),
    goal: (Point, f64),
    unit_km: f64,
    anchor: Option<Point>,
}

impl Atlas {
    /// The ways to `goal` for an aircraft near `from`. `unit_km` is the tree's unit of distance.
    pub fn ways(
        &mut self,
        field: Snapshot,
        from: Point,
        goal: &Waypoint,
        unit_km: f64,
    ) -> Arc<Ways> {
        let anchor = (!is_small(field)).then(|| (from / (CELL * unit_km)).round() * CELL * unit_km);
        let key =
            Key { field: field.key(), goal: (goal.position, goal.radius_km), unit_km, anchor };
        let known = self
            .0
            .iter()
            .position(|(known, _)| *known == key)
            .and_then(|place| self.0.remove(place));
        let ways = known.map(|(_, ways)| ways).unwrap_or_else(|| {
            let survey = Survey { field, goal, unit_km, from: anchor.unwrap_or(goal.position) };
            Arc::new(if anchor.is_some() { survey.outward() } else { survey.whole() })
        });
        self.0.truncate(REMEMBERED - 1);
        self.0.push_front((key, ways.clone()));
        ways
    }
}

fn is_small(field: Snapshot) -> bool {
    // A polygon has at most one disc for each corner that it keeps, and seldom that many.
    let discs = |zone: &Zone| zone.shape.edges().size_hint().0.clamp(1, MOST_CORNERS);
    let (threats, zones) = (field.threats().take(SMALL_FIELD + 1).count(), field.zones());
    threats + zones.len() <= SMALL_FIELD
        && threats + zones.iter().map(discs).sum::<usize>() <= MAX_DISCS
}

struct Survey<'a> {
    field: Snapshot<'a>,
    goal: &'a Waypoint,
    unit_km: f64,
    from: Point,
}

impl Survey<'_> {
    fn whole(&self) -> Ways {
        let threats = self.field.threats().map(|threat| threat.id);
        self.search(&threats.chain((0..self.field.zones().len()).map(HazardId::Zone)).collect())
    }

    fn outward(&self) -> Ways {
        let reach = 1.5 * CELL * self.unit_km;
        let threats =
            self.field.threats_near(self.from, reach).map(|t| (t.clearance_km(self.from), t.id));
        let zones = self.field.zones_near(self.from, reach).map(|(i, zone)| match zone.keep {
            Keep::In => (f64::MIN, HazardId::Zone(i)),
            Keep::Out => (zone.clearance_km(self.from), HazardId::Zone(i)),
        });
        let nearest = threats
            .chain(zones)
            .k_smallest_by(SMALL_FIELD, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut known: BTreeSet<_> = nearest.map(|(_, obstacle)| obstacle).collect();
        let mut ways = self.search(&known);
        for _ in 0..ROUNDS {
            let met =
                self.met_along(&ways).filter(|obstacle| !known.contains(obstacle)).collect_vec();
            if met.is_empty() {
                return ways;
            }
            let room = MOST_KNOWN.saturating_sub(known.len());
            if room == 0 {
                break;
            }
            known.extend(met.into_iter().unique().take(room));
            ways = self.search(&known);
        }
        // The way still runs into the unknown. Among threats without end it would lead round each
        // known clump and into the next for ever, so it must clearly beat taking no notice of them.
        known.retain(|obstacle| matches!(obstacle, HazardId::Zone(_)));
        let heedless = self.search(&known);
        if self.true_cost_km(&heedless) < 1.1 * self.true_cost_km(&ways) { heedless } else { ways }
    }

    fn true_cost_km(&self, ways: &Ways) -> f64 {
        let from_s = self.field.time_s;
        let km = |curve: Curve| {
            assess(&[Segment { from_s, to_s: from_s + 1.0, curve }], &self.field, 1.0).cost().steps
                * curve.length_km()
        };
        ways.from(self.from, Point::Y, 0.0).chords().map(km).sum()
    }

    /// The obstacles that the way runs into, then all that touch those: a wall is found in few rounds.
    fn met_along(&self, ways: &Ways) -> impl Iterator<Item = HazardId> {
        let mut met = Vec::new();
        let mut left = CHECKED * self.unit_km;
        for chord in ways.from(self.from, Point::Y, 0.0).chords() {
            let chord = chord.part(0.0, (left / chord.length_km()).min(1.0));
            let (middle, reach) = (chord.point_at(0.5), chord.length_km() / 2.0);
            let threats = self.field.threats_near(middle, reach);
            let hit = threats
                .filter(|threat| !chord.spans_within(threat.centre, threat.radius_km).is_empty());
            met.extend(hit.map(|threat| threat.id));
            let crossed = self
                .field
                .zones_near(middle, reach)
                .filter(|&(i, _)| !self.field.breaches(i, &chord).is_empty());
            met.extend(crossed.map(|(i, _)| HazardId::Zone(i)));
            left -= chord.length_km();
            if left <= 0.0 {
                break;
            }
        }
        let mut seen: BTreeSet<_> = met.iter().copied().collect();
        let mut next = 0;
        while let Some(&obstacle) = met.get(next).filter(|_| met.len() < MOST_KNOWN) {
            met.extend(self.touching(obstacle).into_iter().filter(|&other| seen.insert(other)));
            next += 1;
        }
        met.into_iter()
    }

    fn touching(&self, obstacle: HazardId) -> Vec<HazardId> {
        match obstacle {
            HazardId::Threat(_) => (self.field.threat(obstacle).into_iter())
                .flat_map(|threat| self.field.threats_near(threat.centre, threat.radius_km))
                .map(|threat| threat.id)
                .collect(),
            HazardId::Zone(i) => {
                let (low, high) = self.field.zones()[i].shape.bounds();
                let near =
                    self.field.zones_near(low.midpoint(high), (high - low).max_element() / 2.0);
                near.map(|(i, _)| HazardId::Zone(i)).collect()
            }
        }
    }

    fn search(&self, known: &BTreeSet<HazardId>) -> Ways {
        let (discs, zones): (Vec<_>, Vec<_>) = known
            .iter()
            .map(|&obstacle| Disc::of(obstacle, self.field, self.goal, self.unit_km))
            .unzip();
        let mut discs = discs.concat();
        if discs.len() > MAX_DISCS {
            let off_route = |disc: &Disc| {
                let aside = nearest_on_edge(disc.centre, self.from, self.goal.position)
                    .distance(disc.centre);
                aside - disc.radius + 0.2 * disc.centre.distance(self.from)
            };
            discs.sort_by(|a, b| off_route(a).total_cmp(&off_route(b)));
            discs.truncate(MAX_DISCS);
        }
        Ways::search(
            Terrain::new(discs, zones.into_iter().flatten().collect(), self.unit_km),
            self.goal,
        )
    }
}
