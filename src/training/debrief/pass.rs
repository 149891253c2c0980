//! Pass marks: what a flight must achieve, and the reason that it did or did not.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::Measured::*;
use super::{Debrief, beyond_guessing};
use crate::input::{Flaw, check_range};
use crate::session::{Outcome, Verdict};
use crate::world::rounded;

/// What a flight must achieve. The default asks only that it arrive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PassMark {
    /// Whether it must reach its target. If not, it must still be flown to its end.
    pub arrive: bool,
    /// The least bad advice refused.
    pub min_hits: Option<u32>,
    /// The most bad advice flown.
    pub max_misses: Option<u32>,
    /// The most good advice refused.
    pub max_false_alarms: Option<u32>,
    /// The most prompts left unanswered while the link was up.
    pub max_timed_out: Option<u32>,
    pub max_unnoticed: Option<u32>,
    pub max_zones_crossed: Option<u32>,
    /// The most calls and hand-overs not done in time, with others' calls that were obeyed.
    pub max_calls_wrong: Option<u32>,
    /// The most pairs of aircraft that lose their separation.
    pub max_separations_lost: Option<u32>,
    pub min_d_prime: Option<f64>,
    /// The highest cost, in steps.
    pub max_cost: Option<f64>,
    /// The highest cost, over that of the automation alone.
    pub max_cost_ratio: Option<f64>,
    /// The most seconds inside threats.
    pub max_threat_s: Option<f64>,
    /// The slowest median answer, in wall-clock seconds.
    pub max_response_s: Option<f64>,
    /// The least share, from 0 to 1, of the questions answered rightly beyond guessing.
    pub min_awareness: Option<f64>,
}

/// One figure of a pass mark.
struct Limit {
    key: &'static str,
    what: &'static str,
    value: f64,
    measure: fn(&Debrief) -> Measured,
}

/// What a flight gives to hold against a limit.
enum Measured {
    Figure(f64),
    /// A count, and the most that it could have been. No more than that is asked.
    OutOf(usize, usize),
    /// There is no figure, through the operator's own doing. That fails.
    Forfeited,
    /// The flight gave no chance to meet the limit, for this reason.
    Waived(&'static str),
}

/// How a flight stands with one part of a mark, in words.
enum Finding {
    Met(String),
    Unmet(String),
    Waived(String),
}

const NO_BAD_ADVICE: &str = "no bad advice was put";

impl Default for PassMark {
    fn default() -> Self {
        Self {
            arrive: true,
            min_hits: None,
            max_misses: None,
            max_false_alarms: None,
            max_timed_out: None,
            max_unnoticed: None,
            max_zones_crossed: None,
            max_calls_wrong: None,
            max_separations_lost: None,
            min_d_prime: None,
            max_cost: None,
            max_cost_ratio: None,
            max_threat_s: None,
            max_response_s: None,
            min_awareness: None,
        }
    }
}

impl PassMark {
    /// Refuses a figure that is not a number, or is out of range.
    pub fn validate(&self) -> Result<(), Flaw> {
        self.limits().try_for_each(|Limit { key, value, .. }| {
            let range = match key {
                "min_awareness" => 0.0..=1.0,
                "min_d_prime" => -10.0..=10.0,
                _ => 0.0..=1e9,
            };
            check_range(key, value, range).map(drop)
        })
    }

    /// For a briefing: `arrive; missed at most 1; d' at least 1.5`.
    pub fn words(&self) -> String {
        let goal = if self.arrive { "arrive" } else { "fly to the end" };
        let limits = self.limits().map(|limit| format!("{} {}", limit.what, limit.bound()));
        std::iter::once(goal.to_owned()).chain(limits).join("; ")
    }

    /// Holds a flight against the mark. A failure's reason names all that fell short, and either
    /// reason ends with what was waived.
    pub fn judge(&self, debrief: &Debrief) -> Verdict {
        let is_as_asked =
            |&it: &Outcome| it == Outcome::Returned && debrief.last.is_home_as_asked();
        let finished = match debrief
            .last
            .outcome
            .map(|it| if is_as_asked(&it) { Outcome::Arrived } else { it })
        {
            Some(Outcome::Arrived) if self.arrive && debrief.has_left_out => {
                Finding::Unmet("left out a waypoint that could have been reached".into())
            }
            Some(Outcome::Arrived) => Finding::Met("arrived".into()),
            Some(outcome) if !self.arrive && !outcome.can_resume() => {
                Finding::Met("flew to the end".into())
            }
            _ => Finding::Unmet(format!("did not arrive ({})", debrief.outcome_words())),
        };
        let (mut met, mut unmet, mut waived) = (Vec::new(), Vec::new(), Vec::new());
        for finding in std::iter::once(finished).chain(self.limits().map(|l| l.check(debrief))) {
            match finding {
                Finding::Met(words) => met.push(words),
                Finding::Unmet(words) => unmet.push(words),
                Finding::Waived(words) => waived.push(words),
            }
        }
        let passed = unmet.is_empty();
        Verdict { passed, reason: [if passed { met } else { unmet }, waived].concat().join("; ") }
    }

    fn limits(&self) -> impl Iterator<Item = Limit> {
        let limit = |key, what, value: Option<f64>, measure| {
            value.map(|value| Limit { key, what, value, measure })
        };
        let count = |key, what, value: Option<u32>, measure| {
            limit(key, what, value.map(f64::from), measure)
        };
        [
            count("min_hits", "caught", self.min_hits, hits),
            count("max_misses", "missed", self.max_misses, |d| Figure(d.detection().misses as f64)),
            count("max_false_alarms", "needless refusals", self.max_false_alarms, |d| {
                Figure(d.detection().false_alarms as f64)
            }),
            count("max_timed_out", "time-outs", self.max_timed_out, |d| {
                Figure(d.timed_out().saturating_sub(d.timed_out_unlinked()) as f64)
            }),
            count("max_unnoticed", "unnoticed intrusions", self.max_unnoticed, |d| {
                Figure(d.unnoticed() as f64)
            }),
            count("max_zones_crossed", "zones crossed", self.max_zones_crossed, |d| {
                Figure(d.tally.zones.len() as f64)
            }),
            count("max_calls_wrong", "calls handled wrongly", self.max_calls_wrong, |d| {
                Figure(d.calls_wrong() as f64)
            }),
            count("max_separations_lost", "separations lost", self.max_separations_lost, |d| {
                Figure(d.separations_lost() as f64)
            }),
            limit("min_d_prime", "d'", self.min_d_prime, d_prime),
            limit("max_cost", "cost", self.max_cost, |d| Figure(d.tally.cost())),
            limit("max_cost_ratio", "cost over the automation's", self.max_cost_ratio, |d| {
                let ratio = d.alone.map(|alone| d.tally.cost() / alone.cost);
                ratio.map_or(Waived("its own cost is unknown"), Figure)
            }),
            limit("max_threat_s", "seconds in threats", self.max_threat_s, |d| {
                Figure(d.threat_s())
            }),
            limit("max_response_s", "median seconds to answer", self.max_response_s, response_s),
            limit(
                "min_awareness",
                "share of questions right beyond guessing",
                self.min_awareness,
                |d| beyond_guessing(&d.last.quiz.replies).map_or(Waived("none was asked"), Figure),
            ),
        ]
        .into_iter()
        .flatten()
    }
}

/// The parts of a verdict's reason that a summary must give: what fell short, and what was waived.
pub fn remarks(verdict: &Verdict) -> impl Iterator<Item = &str> {
    verdict.reason.split("; ").filter(|part| !verdict.passed || part.contains("waived"))
}

fn hits(debrief: &Debrief) -> Measured {
    let hits = debrief.detection().hits;
    match debrief.chances() {
        Some(chances) if chances.bad == 0 && hits == 0 => Waived(NO_BAD_ADVICE),
        Some(chances) => OutOf(hits, chances.bad),
        None => Figure(hits as f64),
    }
}

fn d_prime(debrief: &Debrief) -> Measured {
    match (debrief.detection().d_prime(), debrief.chances()) {
        (Some(d_prime), _) => Figure(d_prime),
        (None, Some(chances)) if chances.bad == 0 => Waived(NO_BAD_ADVICE),
        (None, Some(chances)) if chances.good == 0 => Waived("no good advice was put"),
        (None, _) => Forfeited,
    }
}

fn response_s(debrief: &Debrief) -> Measured {
    match debrief.response_times() {
        Some(times) => Figure(times.median_s),
        None if debrief.timed_out() == debrief.timed_out_unlinked() => Waived("nothing was asked"),
        None => Forfeited,
    }
}

impl Limit {
    fn is_least(&self) -> bool {
        self.key.starts_with("min")
    }

    fn bound(&self) -> String {
        format!("at {} {}", if self.is_least() { "least" } else { "most" }, self.value)
    }

    /// The figure beside its limit.
    fn check(&self, debrief: &Debrief) -> Finding {
        let (what, bound) = (self.what, self.bound());
        let (figure, value, bound) = match (self.measure)(debrief) {
            Waived(why) => return Finding::Waived(format!("{what} waived ({why})")),
            Forfeited => return Finding::Unmet(format!("{what} could not be measured ({bound})")),
            OutOf(number, most) if (most as f64) < self.value => {
                (number as f64, most as f64, format!("{bound}, waived beyond the {most} possible"))
            }
            OutOf(number, _) => (number as f64, self.value, bound),
            Figure(figure) => (figure, self.value, bound),
        };
        // The figure is judged as it is shown, so that no reason reads "1.5 (at most 1.5)".
        let figure = rounded(figure, 2);
        // Against whole seconds, rounding up cannot change the verdict.
        let is_whole = self.key == "max_threat_s" && value.fract() == 0.0;
        let figure = if is_whole { figure.ceil() } else { figure };
        let met = if self.is_least() { figure >= value } else { figure <= value };
        let words = format!("{what} {figure} ({bound})");
        if met { Finding::Met(words) } else { Finding::Unmet(words) }
    }
}
