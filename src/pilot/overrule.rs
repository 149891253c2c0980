//! Why the rules' answer did not stand, from the two projections that settled it.

use crate::world::{Entry, Outlook, Situation, duration_words};

/// The fault in what follows from the rules' turn, beside what follows from the turn chosen.
pub fn reason(situation: &Situation, rules: &Outlook, chosen: &Outlook) -> String {
    let step_s = situation.aircraft.step_s;
    let target = situation.route.first().map_or("the target", |waypoint| &waypoint.name);
    let when = |entry: &Entry| format!("{} in {}", entry.name, duration_words(entry.in_s));
    let (longer, riskier) =
        (rules.steps - chosen.steps, (rules.cost - rules.steps) - (chosen.cost - chosen.steps));
    match (&rules.breach, &rules.intrusion, &rules.closest) {
        (Some(breach), ..) if chosen.breach.is_none() => format!("crosses {}", when(breach)),
        (Some(_), ..) => "is worse for the zones".into(),
        _ if rules.arrival_s.is_none() && chosen.arrival_s.is_some() => format!("misses {target}"),
        (_, Some(entry), _) if riskier > longer && chosen.intrusion.is_none() => {
            format!("enters {}", when(entry))
        }
        (_, Some(_), Some(deepest)) if riskier > longer.max(0.0) => {
            format!("takes more risk, most deeply in {}", deepest.name)
        }
        _ if longer > 0.0 && riskier > 0.05 => {
            format!("takes more risk and {} longer", duration_words(longer * step_s))
        }
        _ if longer > 0.0 => format!("takes {} longer", duration_words(longer * step_s)),
        _ => "leaves further to go".into(),
    }
}
