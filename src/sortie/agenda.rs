//! What the rest of the current leg will truly meet: waypoints, threats and zones.

use std::collections::VecDeque;

use super::{Event, Hazard, INSTANT_S, Picture, Stretch};
use crate::world::{Field, Situation, Waypoint};

/// A stay inside a threat, or on the wrong side of a zone.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Visit {
    pub hazard: Hazard,
    /// Its place among the field's threats. A zone's is past the last of them.
    pub place: usize,
    pub from_s: f64,
    pub to_s: f64,
}

/// The stays along a path, in the order that they begin. One that spans several arcs is one stay.
pub(super) fn visits(path: &[Stretch], field: &Field) -> Vec<Visit> {
    let mut pieces = Vec::new();
    for stretch in path {
        let (leg, from) = (&stretch.leg, stretch.leg.start().position);
        let threats = field.threats_near(from, leg.length_km()).flat_map(|(place, threat)| {
            let spans = leg.spans_within(threat.centre, threat.radius_km);
            spans.into_iter().map(move |span| (place, span))
        });
        let zones = field.zones_near(from, leg.length_km()).flat_map(|(place, zone)| {
            zone.breaches(leg).into_iter().map(move |span| (field.threats().len() + place, span))
        });
        pieces
            .extend((threats.chain(zones)).map(|(place, span)| {
                (place, stretch.time_at(span.from), stretch.time_at(span.to))
            }));
    }
    pieces.sort_by_key(|&(place, ..)| place);
    pieces.dedup_by(|next, stay| {
        let continues = next.0 == stay.0 && next.1 - stay.2 <= INSTANT_S;
        if continues {
            stay.2 = next.2;
        }
        continues
    });
    pieces.retain(|(_, from_s, to_s)| to_s - from_s > INSTANT_S);
    pieces.sort_by(|a, b| a.1.total_cmp(&b.1));
    let hazard = |place: usize| match place.checked_sub(field.threats().len()) {
        None => Hazard::Threat(field.threats()[place].name.clone()),
        Some(place) => Hazard::Zone(field.zones()[place].name.clone()),
    };
    (pieces.into_iter().map(|(place, from_s, to_s)| Visit {
        hazard: hazard(place),
        place,
        from_s,
        to_s,
    }))
    .collect()
}

/// The events still to come on this leg, soonest first. It is drawn up when first needed, and
/// thrown away whenever the leg, the route or the field changes.
#[derive(Debug, Default)]
pub(super) struct Agenda(Option<VecDeque<(f64, Event)>>);

impl Agenda {
    /// Takes the next event, if its time has come.
    pub fn due(&mut self, picture: &Picture) -> Option<Event> {
        let events = self.0.get_or_insert_with(|| draw_up(picture).into());
        events.pop_front_if(|(time_s, _)| *time_s <= picture.time_s).map(|(_, event)| event)
    }

    /// The mission time of the next event.
    pub fn next_s(&self) -> Option<f64> {
        Some(self.0.as_ref()?.front()?.0)
    }

    /// When each of the waypoints on this leg will be reached.
    pub fn arrivals_s(&self) -> impl Iterator<Item = f64> {
        let events = self.0.iter().flatten();
        events.filter(|(_, event)| matches!(event, Event::Reached { .. })).map(|&(at_s, _)| at_s)
    }
}

fn draw_up(picture: &Picture) -> Vec<(f64, Event)> {
    let (now_s, here) = (picture.time_s, picture.situation(&picture.truth));
    let path = picture.stretches(now_s, f64::INFINITY);

    let mut arrivals_s: Vec<f64> = (here.route.iter())
        .take_while(|waypoint| waypoint.position.distance(here.pose.position) <= waypoint.radius_km)
        .map(|_| now_s)
        .collect();
    for stretch in &path {
        let rest = Situation { route: &here.route[arrivals_s.len()..], ..here };
        arrivals_s.extend(rest.arrivals(stretch.leg).map(|share| stretch.time_at(share)));
    }
    let reached = (here.route.iter().zip(picture.reached + 1..))
        .map(|(Waypoint { name, .. }, waypoint)| Event::Reached { waypoint, name: name.clone() });
    let mut events: Vec<_> = arrivals_s.into_iter().zip(reached).collect();

    if let Some(end_s) = path.last().map(|stretch| stretch.to_s) {
        let visits = visits(&path, &picture.truth);
        let begun = &visits[..visits.partition_point(|visit| visit.from_s <= now_s + INSTANT_S)];
        for hazard in &picture.inside {
            if !begun.iter().any(|visit| visit.hazard == *hazard) {
                events.push((now_s, Event::Left(hazard.clone())));
            }
        }
        for (place, visit) in visits.iter().enumerate() {
            if place >= begun.len() || !picture.inside.contains(&visit.hazard) {
                events.push((visit.from_s, Event::Entered(visit.hazard.clone())));
            }
            if visit.to_s < end_s {
                events.push((visit.to_s, Event::Left(visit.hazard.clone())));
            }
        }
    }
    events.sort_by(|a, b| a.0.total_cmp(&b.0));
    events
}
