//! What a ground-station file holds, whichever its format.

use std::collections::BTreeMap;

use super::item::{Command, Fields, Item, Route, Spot};
use crate::input::{Flaw, Problem, SourceText, count};
use crate::mission::check::{check_count, check_zone};
use crate::mission::{LatLon, limits};
use crate::world::{Keep, Shape, Zone};

/// A route must go further than this to be one. Mission Planner puts a waypoint on home in a fence.
const LEAST_ROUTE_KM: f64 = 0.0005;

#[derive(Debug)]
pub(in crate::mission) struct Station<'a> {
    pub source: &'a SourceText,
    pub(super) home: Option<LatLon>,
    /// The altitude of home above the sea, or 0.
    pub(super) elevation_m: f64,
    /// The speed that the file gives before any command changes it.
    pub(super) speed_mps: Option<f64>,
    pub(super) items: Vec<Item>,
    /// How many of each thing were not carried over.
    pub(super) left_out: BTreeMap<&'static str, usize>,
    /// A plan with no `mission` key.
    pub(super) lacks_mission: bool,
    pub(super) route: Route,
}

impl<'a> Station<'a> {
    pub(super) fn empty(source: &'a SourceText) -> Self {
        let (items, left_out, route) = Default::default();
        Self {
            source,
            home: None,
            elevation_m: 0.0,
            speed_mps: None,
            items,
            left_out,
            lacks_mission: false,
            route,
        }
    }

    pub(super) fn set_home(&mut self, home: Fields) -> Result<(), Flaw> {
        self.home = home.place()?;
        let [.., altitude_m] = home.params;
        if self.home.is_some() && limits::ELEVATION_M.contains(&altitude_m) {
            self.elevation_m = altitude_m;
        }
        Ok(())
    }

    /// Adds an item, noting what of it is left behind.
    pub(super) fn push(
        &mut self,
        number: Option<u64>,
        fields: Fields,
        spot: Spot,
    ) -> Result<(), Problem> {
        let room = check_count("item", self.items.len() + 1, limits::ITEMS);
        let command =
            room.and_then(|()| fields.command()).map_err(|flaw| spot.problem(self.source, flaw))?;
        if let Some(noun) = fields.left_out(command) {
            self.leave_out(noun, 1);
        }
        if matches!(command, Command::Go(..)) {
            self.leave_out("altitude", 1);
        }
        self.items.push(Item { number, command, spot });
        Ok(())
    }

    pub(super) fn leave_out(&mut self, noun: &'static str, number: usize) {
        if number > 0 {
            *self.left_out.entry(noun).or_default() += number;
        }
    }

    /// Home or, in a file without one, the first place that it flies to.
    pub(super) fn start(&self) -> Option<LatLon> {
        self.home.or_else(|| self.places().next())
    }

    /// The navigation points, in the file's order.
    pub(super) fn places(&self) -> impl Iterator<Item = LatLon> {
        self.items.iter().filter_map(|item| match item.command {
            Command::Go(place, _) => Some(place),
            _ => None,
        })
    }

    /// Whether the route leads anywhere.
    pub fn is_flyable(&self) -> bool {
        let leaves = |start: LatLon| {
            self.route.stops.iter().any(|stop| start.to_map(stop.place).length() > LEAST_ROUTE_KM)
        };
        self.start().is_some_and(leaves)
    }

    /// Whether there is any zone in it.
    pub fn has_fence(&self) -> bool {
        let is_zone = |command| matches!(command, Command::Corner { .. } | Command::Circle { .. });
        self.items.iter().any(|item| is_zone(item.command))
    }

    /// The zones, on the map that has this origin and with home at the origin.
    pub fn zones(&self, origin: LatLon) -> Result<Vec<Zone>, Problem> {
        let mut zones = Vec::new();
        let mut items = self.items.iter();
        while let Some(first) = items.next() {
            let zone = match first.command {
                Command::Circle { keep, centre, radius_m } => {
                    let centre = origin.to_map(centre.unwrap_or(origin));
                    Ok((keep, Shape::Circle { centre, radius_km: radius_m / 1000.0 }))
                }
                Command::Corner { keep, of, .. } => {
                    let corners =
                        std::iter::once(first).chain(items.by_ref().take(of.saturating_sub(1)));
                    polygon(corners, keep, of, origin).map(|shape| (keep, shape))
                }
                _ => continue,
            };
            let checked = zone.and_then(|(keep, shape)| {
                let zone = Zone { name: String::new(), keep, shape };
                check_count("zone", zones.len() + 1, limits::ZONES)?;
                check_zone(&zone).map(|()| zone)
            });
            zones.push(checked.map_err(|flaw| first.spot.problem(self.source, flaw))?);
        }
        Ok(zones)
    }
}

fn polygon<'a>(
    items: impl Iterator<Item = &'a Item>,
    keep: Keep,
    of: usize,
    origin: LatLon,
) -> Result<Shape, Flaw> {
    check_count("zone corner", of, limits::CORNERS)?;
    let corners = items.map_while(|item| match item.command {
        Command::Corner { keep: k, of: n, place } if (k, n) == (keep, of) => {
            Some(origin.to_map(place))
        }
        _ => None,
    });
    let corners: Vec<_> = corners.collect();
    if corners.len() != of {
        let cause =
            format!("the polygon should have {}, but has {}", count(of, "corner"), corners.len());
        let remedy = "save the fence again, or correct the count in each of its rows";
        return Err(Flaw::new(cause, remedy));
    }
    Ok(crate::mission::draft::polygon(corners))
}
