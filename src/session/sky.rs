//! Where every aircraft is going, as the others are told, and how near any two have come.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;

use super::Picture;
use crate::plan::{Encounter, Guard, Neighbour, Separation};
use crate::supervise::{Supervision, Turning};
use crate::world::{Forecast, Segment, Situation, Trail, Turn, arrivals};

/// Tracks are compared to within this share of the separation.
const ACCURACY: f64 = 1e-4;

/// Which of an aircraft's two trails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    /// Its open prompt is accepted.
    Expected,
    /// Its operator does nothing more.
    Unanswered,
}

pub struct Sky {
    pub separation: Separation,
    traffic: Vec<Neighbour>,
    /// For each aircraft, by [`Outlook`].
    trails: Vec<[OnceCell<Arc<Trail>>; 2]>,
}

impl Sky {
    /// None where no two aircraft can meet.
    pub fn of(picture: &Picture) -> Option<Self> {
        let mission = Some(&picture.mission).filter(|it| it.is_shared())?;
        let separation = Separation::new(
            mission.separation_km(),
            picture.fleet.iter().map(|own| own.progress.aircraft),
        );
        let traffic = mission.traffic.iter().map(|it| Neighbour {
            name: it.name.clone(),
            trail: separation.trail(it.trajectory().0).into(),
            has_priority: true,
            near_s: f64::INFINITY,
        });
        Some(Self {
            separation,
            traffic: traffic.collect(),
            trails: vec![Default::default(); picture.fleet.len()],
        })
    }

    /// Forgets what the aircraft at a place is to fly or, with none, what any is.
    pub fn forget(&mut self, place: Option<usize>) {
        let all = place.map_or(0..self.trails.len(), |place| place..place + 1);
        self.trails[all].fill_with(Default::default);
    }

    pub fn trail(&self, picture: &Picture, place: usize, outlook: Outlook) -> &Arc<Trail> {
        self.trails[place][outlook as usize].get_or_init(|| {
            let own = &picture.fleet[place];
            let next = if outlook == Outlook::Expected {
                own.expected_turning()
            } else {
                own.next_turning()
            };
            self.separation.trail(self.legs(picture, own, next)).into()
        })
    }

    /// What an aircraft flies from its turn point, if it begins with a turn. Off its advice, the guard has a say.
    pub fn turns(&self, own: &Supervision, from: &Situation, next: Turning) -> Vec<Turn> {
        let turns = own.turns_after(next);
        match next.authority.is_advice() {
            true => turns.collect(),
            false => {
                Guard::default().flown(from, turns, from.hazards.time_s + self.separation.trail_s())
            }
        }
    }

    fn legs(&self, picture: &Picture, own: &Supervision, next: Turning) -> Vec<Segment> {
        // Its last leg ends where it arrives.
        let (mut ahead, mut end_s) = (own.progress.route_ahead(), own.turn_point_s);
        for segment in own.rest_of_leg().iter() {
            for share in arrivals(ahead, segment.curve) {
                ahead = &ahead[1..];
                end_s = if ahead.is_empty() { segment.time_at(share) } else { end_s };
            }
        }
        let mut legs = own.progress.trajectory.between(f64::MIN, end_s).0;
        if let Some(proposal) = &own.proposal {
            let from = own.situation_at(proposal, &picture.truth);
            legs.extend(self.separation.legs(&from, self.turns(own, &from, next)));
        }
        legs
    }

    /// The aircraft that the one at a place could meet. It gives way to traffic, to those before it in the
    /// fleet unless they are far nimbler, to those far less nimble, and to any that is not flying its advice.
    pub fn neighbours(&self, picture: &Picture, place: usize, outlook: Outlook) -> Vec<Neighbour> {
        let own = &picture.fleet[place].progress;
        let fastest_mps =
            own.airspeed_mps().max(own.aircraft.speed_mps) + picture.truth.wind.speed_mps;
        let reach_km = fastest_mps / 1000.0 * (self.separation.trail_s() + own.aircraft.step_s)
            + 2.0 * self.separation.km;
        let here = own.pose().position;
        let is_near = |trail: &Trail| trail.least_km_to(here) < reach_km;
        let others =
            picture.fleet.iter().enumerate().filter(|it| it.0 != place && it.1.outcome.is_none());
        let others = others.filter_map(|(other, it)| {
            let trail = Some(self.trail(picture, other, outlook)).filter(|it| is_near(it))?.clone();
            let [near_s, own_s] =
                [&it.progress, own].map(|it| self.separation.near_s(&it.aircraft));
            let is_first = other < place && !self.separation.is_nimbler(near_s, &own.aircraft)
                || self.separation.is_nimbler(own_s, &it.progress.aircraft);
            Some(Neighbour {
                name: it.callsign.clone(),
                trail,
                has_priority: is_first || !it.can_give_way(),
                near_s,
            })
        });
        others.chain(self.traffic.iter().filter(|it| is_near(&it.trail)).cloned()).collect()
    }
}

/// The nearest that two aircraft have come.
#[derive(Clone, Debug, PartialEq)]
pub struct Approach {
    pub names: [String; 2],
    pub km: f64,
    pub time_s: f64,
    /// Whether that is less than the separation.
    pub is_loss: bool,
}

impl Picture {
    /// The first aircraft that the selected one would come too close to, on a forecast from a mission time.
    pub fn met_on(&self, forecast: &Forecast, from_s: f64) -> Option<String> {
        let (sky, progress) = (Sky::of(self)?, &self.selected().progress);
        let now = progress.situation_at(from_s, forecast.start, progress.reached, &self.truth);
        let neighbours = &sky.neighbours(self, self.place(), Outlook::Expected);
        Encounter { now, separation: sky.separation, neighbours }.met_by(forecast).map(String::from)
    }

    /// Every pair that has lost its separation or, if none has, the closest pair. The closest come first.
    pub fn approaches(&self) -> Vec<Approach> {
        if !self.mission.is_shared() {
            return Vec::new();
        }
        let km = self.mission.separation_km();
        let own = self
            .fleet
            .iter()
            .map(|it| (&it.callsign, Trail::of(it.progress.track(), ACCURACY * km)));
        let traffic = self
            .mission
            .traffic
            .iter()
            .map(|it| (&it.name, Trail::of(it.trajectory().0, ACCURACY * km)));
        let (all, mut least_km) = (own.chain(traffic).collect_vec(), f64::MAX);
        let pairs = (0..self.fleet.len()).flat_map(|a| (a + 1..all.len()).map(move |b| (a, b)));
        let near = pairs.filter_map(|(a, b)| {
            let ((first, a), (second, b)) = (&all[a], &all[b]);
            let meeting = (a.least_km_from(b) < least_km.max(km))
                .then(|| a.closest(b, 0.0, self.clock.time_s))??;
            least_km = least_km.min(meeting.km());
            Some(Approach {
                names: [first, second].map(|it| it.to_string()),
                km: meeting.km(),
                time_s: meeting.at_s,
                is_loss: meeting.km() < km,
            })
        });
        let mut found = near.sorted_by(|a, b| a.km.total_cmp(&b.km)).collect_vec();
        found.truncate(found.iter().filter(|it| it.is_loss).count().max(1));
        found
    }
}
