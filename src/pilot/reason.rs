//! Why the rules' answer did not stand, and why a zone is crossed. The words are in `text`.

use crate::world::{Forecast, Onset, Situation, Turn};

/// Why the turn proposed is not the rules' own.
#[derive(Clone, Debug, PartialEq)]
pub enum Overruled {
    /// What the rules said, and what was wrong with it.
    Because { rules: Turn, reason: Reason },
    /// As a log of format 1 has it.
    Quoted(String),
}

/// What is wrong with the rules' turn, beside the one chosen.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Crosses(Onset),
    CrossesMore,
    /// It does not reach the waypoint of this name.
    Misses(String),
    Enters(Onset),
    /// It takes more risk, most deeply in the threat of this name.
    Riskier(String),
    Longer {
        seconds: f64,
        riskier: bool,
    },
    Further,
    /// The lookahead's turn, after which the rules are surer.
    SurerAfter(Turn),
    MilpPlans(Turn),
}

/// Why the advice is on the wrong side of the zone of a name.
#[derive(Clone, Debug, PartialEq)]
pub enum Blocked {
    Already(String),
    NoWayRound(String),
    /// As a log of format 1 has it.
    Quoted(String),
}

impl Reason {
    /// The fault in what follows from the rules' turn, beside what follows from the turn chosen.
    pub fn between(situation: &Situation, rules: Forecast, chosen: &Forecast) -> Self {
        let longer = rules.steps - chosen.steps;
        let riskier = (rules.cost - rules.steps) - (chosen.cost - chosen.steps);
        match (rules.breach, rules.intrusion, rules.closest, situation.route.first()) {
            (Some(breach), ..) if chosen.breach.is_none() => Self::Crosses(breach),
            (Some(_), ..) => Self::CrossesMore,
            (.., Some(next)) if rules.arrival_s.is_none() && chosen.arrival_s.is_some() => {
                Self::Misses(next.name.clone())
            }
            (_, Some(onset), ..) if riskier > longer && chosen.intrusion.is_none() => {
                Self::Enters(onset)
            }
            (_, Some(_), Some(deepest), _) if riskier > longer.max(0.0) => {
                Self::Riskier(deepest.name)
            }
            _ if longer > 0.0 => Self::Longer {
                seconds: longer * situation.aircraft.step_s,
                riskier: riskier > 0.05,
            },
            _ => Self::Further,
        }
    }
}
