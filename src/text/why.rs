//! The sentences that say why a turn is proposed. The console, reports and exports all use these.

use itertools::Itertools;

use crate::pilot::{Choice, Decision, Passing, Source, WaySource};
use crate::plan::{Quarter, Yielding};
use crate::world::duration_words;

/// Two ways are a close call if their costs differ by less than this many steps, or this share.
const CLOSE_CALL: (f64, f64) = (0.15, 0.012);

/// Why, in a sentence or two. Whatever overruled the rules comes first.
pub fn why_words(decision: &Decision) -> String {
    if let Some(yielding) = &decision.yielding {
        let way = decision.passing.as_ref().and_then(|_| way_words(decision));
        return [yielding_words(yielding)].into_iter().chain(way).join(" ");
    }
    let turn = decision.overruled.iter().map(|why| format!("Overruled: {why}."));
    match decision.overruled_side() {
        Some(_) => way_words(decision).into_iter().chain(turn).join(" "),
        None if decision.overruled.is_some() && decision.passing.is_none() => {
            turn.format(" ").to_string()
        }
        None => turn.chain(way_words(decision)).join(" "),
    }
}

fn yielding_words(Yielding { name, quarter, gives_way, is_clear, .. }: &Yielding) -> String {
    let side = match quarter {
        Quarter::Behind => "BEHIND",
        Quarter::Ahead => "AHEAD of",
        Quarter::Left => "LEFT of",
        Quarter::Right => "RIGHT of",
    };
    match (is_clear, gives_way) {
        (false, _) => format!("No turn keeps the separation near {name}: this one keeps the most."),
        (true, true) => format!("Passing {side} {name}, which has the right of way."),
        (true, false) => format!("Passing {side} {name}, which has not made room."),
    }
}

/// Why the rules' side or turn did not stand, if either did not.
pub fn overruled_words(decision: &Decision) -> Option<String> {
    let side = decision.overruled_side().zip(decision.passing.as_ref()).map(|(rules, passing)| {
        format!(
            "rules say {}, but {}",
            there(rules, passing),
            beside(decision, passing, rules, "that").1
        )
    });
    side.or(decision.overruled.as_ref().map(ToString::to_string))
}

/// Which way, and what the other would cost. A log of format 1 has no ways, and the guard takes none.
fn way_words(decision: &Decision) -> Option<String> {
    let own = decision.ways.first().filter(|_| decision.source != Source::Guard)?;
    let Some(passing) = &decision.passing else {
        let waypoint = &decision.waypoint;
        let inside = decision.forecast.intrusion.as_ref().filter(|_| !decision.forecast.grazes);
        return Some(match (own.passes.first(), inside) {
            (_, Some(threat)) if threat.in_s <= 0.0 => {
                format!("Leaving {} for {waypoint}.", threat.name)
            }
            (Some(pass), _) if decision.way_source != WaySource::Rules => {
                format!("Passing {} of {}.", pass.side.to_string().to_uppercase(), pass.name)
            }
            (_, Some(threat)) if decision.forecast.arrival_s.is_none_or(|s| threat.in_s < s) => {
                format!("The way to {waypoint} leads into {}.", threat.name)
            }
            _ if !decision.via.is_empty() => format!("Following the boundary to {waypoint}."),
            _ => format!("Nothing bars the way to {waypoint}."),
        });
    };
    let names = match (&passing.names[..], passing.more) {
        ([first, ..], more @ 1..) => {
            format!("{first} and the {} with it", more + passing.names.len() - 1)
        }
        (names, _) => names.join(" and "),
    };
    let doing = match passing.choice {
        Choice::Through if passing.names.len() > 1 => format!("Passing BETWEEN {names}"),
        Choice::Through => format!("Flying THROUGH {names}"),
        side => format!("Passing {} of {names}", side.to_string().to_uppercase()),
    };
    if let Some(rules) = decision.overruled_side() {
        let (is_close, fault) = beside(decision, passing, rules, "that");
        let call = if is_close { "A close call" } else { "Overruled" };
        return Some(format!("{call}: rules say {}, but {fault}. {doing}.", there(rules, passing)));
    }
    Some(match passing.others.iter().find(|&&other| other != passing.choice) {
        _ if decision.way_source == WaySource::Operator => format!("{doing}, as ordered."),
        _ if decision.way_source == WaySource::Offered => {
            format!("{doing}, since you rejected the last way.")
        }
        _ if passing.rules.is_none() && passing.others.is_empty() => {
            format!("{doing}: there is no way round.")
        }
        Some(&other) => {
            let (is_close, fault) = beside(decision, passing, other, &there(other, passing));
            let call = if is_close { "; a close call:" } else { ":" };
            format!("{doing}{call} {fault}.")
        }
        None => format!("{doing}: no other good way was found."),
    })
}

fn there(choice: Choice, passing: &Passing) -> String {
    match choice {
        Choice::Through if passing.names.len() + passing.more > 1 => "between".into(),
        choice => choice.to_string(),
    }
}

/// Whether the way that makes another choice is a close call, and a clause about `that` way.
fn beside(decision: &Decision, passing: &Passing, choice: Choice, that: &str) -> (bool, String) {
    let other = passing
        .others
        .iter()
        .position(|&it| it == choice)
        .and_then(|place| decision.ways.get(place + 1));
    let Some((own, other)) = decision.ways.first().zip(other) else {
        return (false, "no good way was found there".into());
    };
    let (longer_s, riskier) = (other.time_s - own.time_s, other.risk - own.risk);
    let is_for_risk = riskier > (other.cost - own.cost - riskier).max(0.0);
    let is_close = (other.cost - own.cost).abs() < CLOSE_CALL.0.max(CLOSE_CALL.1 * own.cost);
    let closest = other.forecast.closest.as_ref();
    let is_nearer =
        closest.zip(decision.forecast.closest.as_ref()).is_some_and(|(a, b)| a.km < b.km);
    let time = duration_words(longer_s.abs().round());
    let words = match closest {
        Some(it) if it.km < 0.0 && is_for_risk && !is_close => match &other.forecast.intrusion {
            Some(_) if decision.forecast.intrusion.is_some() => {
                format!("{that} goes deeper into {}", it.name)
            }
            _ => format!("{that} goes through {}", it.name),
        },
        _ if longer_s.abs() < 0.5 => format!("{that} is as quick"),
        _ if longer_s > 0.0 && riskier < -CLOSE_CALL.0 => {
            format!("{that} is {time} longer but takes less risk")
        }
        _ if longer_s > 0.0 => format!("{that} is {time} longer"),
        _ if riskier > CLOSE_CALL.0 => format!("{that} is {time} sooner but takes more risk"),
        Some(it) if is_nearer => format!("{that} is {time} sooner but nearer {}", it.name),
        _ => format!("{that} is {time} sooner"),
    };
    (is_close, words)
}
