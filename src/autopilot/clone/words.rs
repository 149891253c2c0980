//! The rule now acting, in words: `rolling left and bank 2 degrees too steep: aileron right a little`.
//!
//! The reasons given are the attributes that weighed most in that very rule, at the values that the
//! clone perceived.

use itertools::Itertools;

use super::model::{Correction, Hands};
use super::{Autopilot, Corrector};
use crate::autopilot::flying::{Control, Percept, StageKind};
use crate::learn::correction::{Amount, Rule, Sum};
use crate::world::rounded;

/// A second reason is given if it weighed at least this share of the first.
const WORTH_SAYING: f64 = 0.25;

/// Changes below the first are `a little`, and those above the second `firmly`.
const SIZES: [f64; 2] = [0.008, 0.03];

impl Control {
    /// The word for a movement of this sign.
    pub fn side(self, change: f64) -> &'static str {
        match self {
            Self::Aileron => either(change, "right", "left"),
            Self::Elevator => either(change, "up", "down"),
        }
    }
}

impl StageKind {
    /// What the numbers of its Refined Decision's rules start with.
    pub fn rule_prefix(self) -> &'static str {
        ["L", "S", "R"][self as usize]
    }
}

impl Hands {
    /// The correction whose effect the clone is waiting for, or that none is needed.
    pub fn words(&self, autopilot: &Autopilot, control: Control) -> String {
        let wait = autopilot.channels[control as usize].wait;
        let acting = self.latest[control as usize].filter(|c| c.age < wait && c.change != 0.0);
        let words = acting.and_then(|Correction { stage, rule: index, seen, change, .. }| {
            let corrector = autopilot.corrector(control, stage);
            let rule = corrector.refined.0.get(index)?;
            let side = control.side(change);
            let size = [" a little", "", " firmly"][SIZES.partition_point(|&s| s < change.abs())];
            let why = reasons(corrector, rule, seen.of(control), change);
            let why =
                why.into_iter().map(|index| phrase(control, index, &seen)).dedup().join(" and ");
            let why = if why.is_empty() { "by habit" } else { &why };
            Some(format!("{why}: {control} {side}{size} [{}{}]", stage.rule_prefix(), index + 1))
        });
        words.unwrap_or_else(|| match self.controls[control as usize] {
            held @ (-1.0 | 1.0) => {
                format!("no travel left: {control} fully {}", control.side(held))
            }
            _ => format!("no correction needed: {control} held"),
        })
    }
}

/// The one or two attributes that did most to make a rule give this change: through its equation or,
/// failing that, through its tests and those of the Coarse Decision that called on it.
fn reasons(
    corrector: &Corrector,
    rule: &Rule<Amount>,
    attributes: &[f64],
    change: f64,
) -> Vec<usize> {
    let by_equation = strongest([(&rule.then.sum, change > 0.0)], attributes);
    if !by_equation.is_empty() {
        return by_equation;
    }
    let coarse = corrector.coarse.find(attributes).into_iter().flat_map(|(_, rule)| &rule.tests);
    strongest(coarse.chain(&rule.tests).map(|test| (&test.sum, test.above)), attributes)
}

/// The attributes that push these sums furthest, each sum upwards or downwards as given.
fn strongest<'a>(
    sums: impl IntoIterator<Item = (&'a Sum, bool)>,
    attributes: &[f64],
) -> Vec<usize> {
    let mut pushes = vec![0.0; attributes.len()];
    for (sum, upwards) in sums {
        let parts = || sum.0.iter().map(|&(index, weight)| (index, weight * attributes[index]));
        let size = parts().map(|part| part.1.abs()).sum::<f64>().max(f64::MIN_POSITIVE);
        parts()
            .for_each(|(index, part)| pushes[index] += if upwards { part } else { -part } / size);
    }
    let least = WORTH_SAYING * pushes.iter().copied().fold(0.0, f64::max);
    let strong = (0..pushes.len()).filter(|&index| pushes[index] > least);
    strong.sorted_by(|&a, &b| pushes[b].total_cmp(&pushes[a])).take(2).collect()
}

/// One attribute's value as a pilot would say it.
fn phrase(control: Control, index: usize, seen: &Percept) -> String {
    let value = seen.of(control)[index];
    let size = rounded(value.abs(), i32::from(value.abs() < 3.0));
    let degrees = format!("{size} degree{}", if size == 1.0 { "" } else { "s" });
    let pick = |positive, negative| either(value, positive, negative).to_owned();
    match control.attributes()[index] {
        "bank_error_deg" if seen.goal_bank_deg.abs() > value.abs() => {
            format!("bank {degrees} too {}", either(value * seen.goal_bank_deg, "steep", "shallow"))
        }
        "bank_error_deg" => format!("bank {degrees} too far {}", pick("right", "left")),
        // The attribute is measured from the goal's own rate, so only a still goal makes it a roll.
        "roll_rate_dps" if seen.goal_rate_dps.abs() > value.abs() => {
            format!("rolling too {}", either(value * seen.goal_rate_dps, "fast", "slowly"))
        }
        "roll_rate_dps" => pick("rolling right", "rolling left"),
        "roll_accel_dps2" => pick("roll building to the right", "roll building to the left"),
        "pitch_deg" => format!("nose {degrees} {}", pick("up", "down")),
        "pitch_rate_dps" => pick("nose rising", "nose dropping"),
        "altitude_error_ft" => format!("{size} ft {}", pick("high", "low")),
        "climb_fpm" => format!("{} {size} ft/min", pick("climbing", "sinking")),
        "climb_accel_fpms" => pick("too much lift", "too little lift"),
        "climb_jerk_fpms2" => pick("lift rising", "lift falling"),
        "steepness_deg" => format!("banked {degrees}"),
        // The lift that is being lost has the sign of the steepening, and means the same.
        _ => pick("bank steepening", "bank easing"),
    }
}

fn either<'a>(value: f64, positive: &'a str, negative: &'a str) -> &'a str {
    if value > 0.0 { positive } else { negative }
}
