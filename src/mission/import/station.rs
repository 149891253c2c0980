//! What a ground-station file holds, whichever its format.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::item::{Command, Fields, Item, Route, Spot};
use super::vehicle::VehicleKind;
use crate::input::{Flaw, Problem, SourceText, count};
use crate::mission::check::{check_count, check_zone};
use crate::mission::fence::{self, Part};
use crate::mission::{LatLon, limits};
use crate::world::{Keep, Point, Shape, Zone};

/// A route must go further than this to be one. Mission Planner puts a waypoint on home in a fence.
const LEAST_ROUTE_KM: f64 = 0.0005;
/// Few multirotors fly further or faster than this.
const MULTIROTOR_KM: f64 = 30.0;
const MULTIROTOR_MPS: f64 = 20.0;

/// How the kind of vehicle is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    Stated,
    Commands,
    None,
}

#[derive(Debug)]
pub(in crate::mission) struct Station<'a> {
    pub source: &'a SourceText,
    pub(super) home: Option<LatLon>,
    /// The altitude of home above the sea.
    pub elevation_m: Option<f64>,
    pub(super) kind: (VehicleKind, Evidence),
    pub(super) is_px4: bool,
    /// The speed on wings and on rotors that the file gives before any command changes it.
    pub(super) speeds_mps: [Option<f64>; 2],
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
            elevation_m: None,
            kind: (VehicleKind::Multirotor, Evidence::None),
            is_px4: false,
            speeds_mps: [None; 2],
            items,
            left_out,
            lacks_mission: false,
            route,
        }
    }

    pub(super) fn set_home(&mut self, home: Fields) -> Result<(), Flaw> {
        self.home = home.place()?;
        let [.., altitude_m] = home.params;
        // Ground stations write 0 for an altitude that they do not know.
        let is_given = self.home.is_some() && matches!(home.frame, 0 | 5) && altitude_m != 0.0;
        self.elevation_m =
            Some(altitude_m).filter(|it| is_given && limits::ELEVATION_M.contains(it));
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
        // A VTOL uses the commands of both other kinds.
        match (self.kind.1, fields.betrays()) {
            (Evidence::None, Some(kind)) | (Evidence::Commands, Some(kind @ VehicleKind::Vtol)) => {
                self.kind = (kind, Evidence::Commands);
            }
            _ => {}
        }
        if command.place().is_some() {
            self.leave_out("altitude", 1);
        }
        self.items.push(Item { number, command, spot });
        Ok(())
    }

    /// Takes the user's word for the kind of vehicle or, where nothing tells, goes by the route.
    pub(super) fn settle_kind(&mut self, given: Option<VehicleKind>) {
        let is_fast = |item: &Item| matches!(item.command, Command::Speed { mps: Some(mps), .. } if mps > MULTIROTOR_MPS);
        let is_long = || {
            let legs = self.home.into_iter().chain(self.places()).tuple_windows();
            let mut so_far = legs.scan(0.0, |km, (from, to): (LatLon, _)| {
                *km += from.to_map(to).length();
                Some(*km)
            });
            so_far.any(|km| km > MULTIROTOR_KM)
        };
        if let Some(kind) = given {
            self.kind = (kind, Evidence::Stated);
        } else if self.kind.1 == Evidence::None && (self.items.iter().any(is_fast) || is_long()) {
            self.kind.0 = VehicleKind::FixedWing;
        }
    }

    /// The origin of the map on which a flyable file is laid out.
    pub fn origin(&self) -> LatLon {
        self.start().unwrap_or_default()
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
        self.items.iter().filter_map(|item| item.command.place())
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

    /// The zones for a flight from a point of the map that has this origin.
    pub fn zones(
        &self,
        start: (LatLon, Point),
        notes: &mut Vec<String>,
    ) -> Result<Vec<Zone>, Problem> {
        let zones = self.grouped_zones(start.0)?;
        if zones.iter().filter(|it| it.1.keep == Keep::In).map(|it| it.0).all_equal() {
            return Ok(zones.into_iter().map(|it| it.1).collect());
        }
        let (mut groups, mut keep_outs) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (group, zone) in zones {
            match zone.keep {
                Keep::In => {
                    let part = Part { outer: zone.shape, holes: Vec::new() };
                    groups.entry(group).or_default().push((zone.name, part));
                }
                Keep::Out => keep_outs.push(zone),
            }
        }
        Ok([fence::any_group(groups.into_values().collect(), start, notes), keep_outs].concat())
    }

    /// The zones as the file has them, each with its inclusion group. Home is at the origin.
    fn grouped_zones(&self, origin: LatLon) -> Result<Vec<(u32, Zone)>, Problem> {
        let mut zones = Vec::new();
        let mut items = self.items.iter();
        while let Some(first) = items.next() {
            let zone = match first.command {
                Command::Circle { keep, group, centre, radius_m } => {
                    let centre = origin.to_map(centre.unwrap_or(origin));
                    Ok((keep, group, Shape::Circle { centre, radius_km: radius_m / 1000.0 }))
                }
                Command::Corner { keep, group, of, .. } => {
                    let corners =
                        std::iter::once(first).chain(items.by_ref().take(of.saturating_sub(1)));
                    polygon(corners, keep, of, origin).map(|shape| (keep, group, shape))
                }
                _ => continue,
            };
            let checked = zone.and_then(|(keep, group, shape)| {
                let zone = Zone { name: String::new(), keep, shape };
                check_count("zone", zones.len() + 1, limits::ZONES)?;
                check_zone(&zone).map(|()| (group, zone))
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
        Command::Corner { keep: k, of: n, place, .. } if (k, n) == (keep, of) => {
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
