//! Judging a clone by flying it. Its accuracy is measured where its operator went; in the air it goes
//! where its own errors take it, and those may be places that the operator never saw.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use serde::Serialize;

use super::Habits;
use super::original::{End, Offers, Original, Unflown};
use crate::log::find_setup;
use crate::session::{Operator, Session, Setup, Simulated};

/// Two flights' costs are alike within this share of the operator's.
pub(super) const COST_SHARE: f64 = 0.1;
/// A clone flies like its operator if this share of its flights are alike.
const ALIKE_SHARE: f64 = 0.75;

/// One operator's figures, added up over the flights that were compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(super) struct Totals {
    pub arrived: usize,
    pub prompts: usize,
    pub overrides: usize,
    pub threat_s: f64,
    pub zones_crossed: usize,
    pub cost: f64,
    /// The flights that were like the operator's own.
    pub alike: usize,
}

impl Totals {
    fn add(&mut self, end: End, original: End) {
        let entered = |end: End| end.threat_s > 0.0 || end.zones_crossed > 0;
        self.arrived += usize::from(end.arrived);
        self.prompts += end.prompts;
        self.overrides += end.overrides;
        self.threat_s += end.threat_s;
        self.zones_crossed += end.zones_crossed;
        self.cost += end.cost;
        self.alike += usize::from(
            end.arrived == original.arrived
                && entered(end) == entered(original)
                && (end.cost - original.cost).abs() <= COST_SHARE * original.cost
                && end.overrides.abs_diff(original.overrides) <= (original.overrides / 3).max(1),
        );
    }
}

/// A clone beside its operator, on the operator's own missions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Likeness {
    pub(super) flown: usize,
    pub(super) operator: Totals,
    pub(super) clone: Totals,
    /// One who accepts everything: how alike a clone with no habits would be.
    pub(super) accept: Totals,
    /// The flights in which the operator arrived, and the clone did not.
    pub(super) astray: usize,
    pub(super) left_out: BTreeMap<Unflown, usize>,
}

impl Likeness {
    pub(super) fn of(clone: &Habits, flights: &[Result<Original, Unflown>]) -> Self {
        let mut setups = HashMap::new();
        for Original { log, automation, .. } in flights.iter().flatten() {
            let find = || find_setup(log, automation, None).ok();
            setups.entry((log.parent(), automation)).or_insert_with(find);
        }
        let fly_again = |flight: &Result<Original, Unflown>| {
            let original = flight.as_ref().map_err(|&why| why)?;
            let setup = setups.get(&(original.log.parent(), &original.automation));
            let setup = setup.and_then(Option::as_ref).ok_or(Unflown::Tree)?;
            let cloned = fly(original, setup, &mut clone.clone())?;
            Ok([original.end, cloned, fly(original, setup, &mut Simulated::Accept)?])
        };
        let mut likeness = Self::default();
        for ends in flights.par_iter().map(fly_again).collect::<Vec<_>>() {
            match ends {
                Ok([original, cloned, accepted]) => {
                    likeness.flown += 1;
                    likeness.astray += usize::from(original.arrived && !cloned.arrived);
                    likeness.operator.add(original, original);
                    likeness.clone.add(cloned, original);
                    likeness.accept.add(accepted, original);
                }
                Err(why) => *likeness.left_out.entry(why).or_default() += 1,
            }
        }
        likeness
    }

    /// Whether it arrives wherever its operator did, and most of its flights are like theirs. None if
    /// nothing could be flown.
    pub fn flies_alike(&self) -> Option<bool> {
        let is_mostly_alike = self.clone.alike as f64 >= ALIKE_SHARE * self.flown as f64;
        (self.flown > 0).then_some(self.astray == 0 && is_mostly_alike)
    }
}

fn fly(original: &Original, setup: &Setup, operator: &mut dyn Operator) -> Result<End, Unflown> {
    let session = Session::new(original.mission.clone(), setup.clone());
    let mut session = session.map_err(|_| Unflown::Unflyable)?;
    let mut offers = Offers::default();
    session.fly_out_with(operator, |stamped| offers.observe(&stamped));
    Ok(End::of(session.flight(), &offers))
}
