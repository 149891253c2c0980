//! Checks what a fleet and its traffic have beyond their routes.

use std::collections::HashSet;

use super::names::tidy;
use super::{check_each, check_name, check_position};
use crate::input::{Flaw, Within, check_range, quoted};
use crate::mission::{Draft, Traffic, limits};

impl Draft {
    pub(super) fn validate_fleet(&mut self) -> Result<(), Flaw> {
        if let Some(km) = self.separation_km {
            check_range("separation_km", km, limits::RADIUS_KM)?;
        }
        let mut taken = HashSet::new();
        let own = self.fleet.iter_mut().map(|it| (&mut it.callsign, it.start_s)).enumerate();
        let others = self.traffic.iter_mut().map(|it| (&mut it.name, it.start_s)).enumerate();
        let all = own
            .map(|it| (("aircraft", "UAV"), it))
            .chain(others.map(|it| (("traffic", "Traffic"), it)));
        for ((table, word), (place, (name, start_s))) in all {
            tidy(name, || format!("{word} {}", place + 1));
            check_name(name)
                .and(check_range("start_s", start_s, limits::TIME_S))
                .item(place)
                .key(table)?;
            if !taken.insert(name.to_lowercase()) {
                let cause = format!("there is already an aircraft called {}", quoted(name));
                return Err(Flaw::new(cause, "give this one another name")
                    .key("name")
                    .item(place)
                    .key(table));
            }
        }
        check_each(&self.traffic, check_traffic).key("traffic")
    }
}

fn check_traffic(traffic: &Traffic) -> Result<(), Flaw> {
    check_range("speed_mps", traffic.speed_mps, limits::SPEED_MPS)?;
    traffic.places.iter().try_for_each(|&place| check_position(place))?;
    match traffic.trajectory().is_empty() {
        true => Err(Flaw::new(
            "the traffic goes nowhere",
            "add a [[traffic.waypoint]] away from its start",
        )),
        false => Ok(()),
    }
}
