//! Several ground-station files as one fleet.

use itertools::Itertools;

use super::station::Station;
use crate::mission::check::{fitted_name, number_namesakes};
use crate::mission::{Draft, LatLon, Member, Overrides};
use crate::world::{Point, Shape, Zone};

impl Station<'_> {
    /// The mission that flies each file's route among these zones, on the first file's map.
    pub fn fleet(
        stations: &[&Self],
        zones: Vec<Zone>,
        overrides: &Overrides,
        notes: &mut Vec<String>,
    ) -> Draft {
        let origin = stations[0].origin();
        let mut whole = Draft { origin: Some(origin), ..Draft::default() };
        let mut names =
            stations.iter().map(|it| fitted_name(&it.source.stem(), || "UAV".into())).collect_vec();
        number_namesakes(names.iter_mut().collect());
        for (station, callsign) in stations.iter().zip(names) {
            let (home, mut own_notes) = (station.origin(), station.route_notes());
            let near = zones.iter().map(|zone| moved(zone, origin, home)).collect();
            let mut draft = station.draft(near, overrides, &mut own_notes);
            notes.push(format!("{callsign}: {}", own_notes.join(" ")));
            if whole.fleet.is_empty() {
                (whole.elevation_m, whole.wind) = (draft.elevation_m, draft.wind);
            }
            let mut member = Member { callsign, ..Member::default() };
            draft.swap_with(&mut member);
            let places = member
                .route
                .iter_mut()
                .map(|it| &mut it.position)
                .chain([&mut member.start.position]);
            places.for_each(|place| *place = origin.to_map(home.to_earth(*place)));
            whole.fleet.push(member);
        }
        notes.extend(
            stations
                .iter()
                .any(|it| it.has_fence())
                .then(|| "Each file's fence binds every aircraft.".into()),
        );
        Draft { name: format!("{} plans", stations.len()), zones, ..whole }
    }
}

/// A zone of one origin's map, on another's.
fn moved(zone: &Zone, from: LatLon, to: LatLon) -> Zone {
    let moved = |point: &Point| to.to_map(from.to_earth(*point));
    let shape = match &zone.shape {
        Shape::Circle { centre, radius_km } => {
            Shape::Circle { centre: moved(centre), radius_km: *radius_km }
        }
        Shape::Polygon(corners) => Shape::Polygon(corners.iter().map(moved).collect()),
    };
    Zone { name: zone.name.clone(), keep: zone.keep, shape }
}
