//! A debrief's figures in words, the same on the screen and on paper.

use itertools::Itertools;

use super::Debrief;
use crate::input::count;
use crate::sortie::{Answer, Exposure, Outcome};
use crate::training::grading::Detection;
use crate::world::{clock_words, duration_words};

/// Threats and zones past this many are summed up in a line.
const LISTED: usize = 8;
/// With fewer answers than this to either kind of advice, d' moves by over 0.3 with a single one.
const FEW_TRIALS: usize = 5;
/// A bias smaller than this is no leaning.
const EVEN_BIAS: f64 = 0.25;

impl Debrief {
    /// Headings and what stands under each, the most important first. An empty heading goes on
    /// from the one before.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let mut lines = Vec::new();
        let mut add = |heading: &'static str, texts: Vec<String>| {
            lines.extend(std::iter::once(heading).chain(std::iter::repeat("")).zip(texts));
        };
        let verdict =
            self.verdict.iter().map(|v| format!("{}: {}", v.word().to_uppercase(), v.reason));
        add("Result", verdict.collect());
        add("Outcome", vec![self.outcome_line()]);
        add("Cost", vec![self.cost_line()]);
        add("Decisions", vec![self.answers_line()]);
        let detection = self.detection();
        if detection != Detection::default() {
            let Detection { hits, misses, false_alarms, correct_accepts } = detection;
            let (hits, missed) = (count(hits, "hit"), if misses == 1 { "miss" } else { "misses" });
            add("Bad advice", vec![format!("{hits} (refused), {misses} {missed} (flown)")]);
            let (kept, refused) =
                (count(correct_accepts, "correct accept"), count(false_alarms, "false alarm"));
            add("Good advice", vec![format!("{kept} (flown), {refused} (refused)")]);
            add("Judgement", vec![judgement_line(detection)]);
        }
        let unnoticed = Some(self.unnoticed()).filter(|&number| number > 0);
        let words = |n| format!("{} with no prompt and no override", count(n, "intrusion"));
        add("Unnoticed", unnoticed.map(words).into_iter().collect());
        let times = self.response_times().map(|times| {
            let [median, mean, fastest, slowest] =
                [times.median_s, times.mean_s, times.fastest_s, times.slowest_s]
                    .map(duration_words);
            format!("median {median}, mean {mean}, fastest {fastest}, slowest {slowest}")
        });
        add("Answered in", times.into_iter().collect());
        add("Threats", self.threat_lines());
        add("Zones", self.zone_lines());
        let scores = self.scores().iter().map(|s| format!("{} {}", s.topic, s.words())).join("; ");
        add("Questions", (!scores.is_empty()).then_some(scores).into_iter().collect());
        lines
    }

    fn outcome_line(&self) -> String {
        let distance = self.mission.units.distance_words(self.tally.distance_km);
        format!("{} after {} and {distance}", self.outcome_words(), duration_words(self.time_s))
    }

    fn cost_line(&self) -> String {
        let (cost, steps, risk) = (self.tally.cost(), self.tally.steps, self.tally.risk);
        let own = match risk {
            ..0.005 => format!("{cost:.2} steps"),
            _ => format!("{cost:.2} steps ({steps:.2} time, {risk:.2} risk)"),
        };
        let Some(alone) = self.alone else { return own };
        let remark = match alone.outcome {
            Outcome::Arrived if alone.zones_crossed > 0 => {
                format!(", crossing {}", count(alone.zones_crossed, "zone"))
            }
            Outcome::Arrived if self.outcome == Some(Outcome::Arrived) => String::new(),
            Outcome::Arrived => " to the target".into(),
            outcome => format!(" ({outcome})"),
        };
        format!("{own}; the automation alone {:.2}{remark}", alone.cost)
    }

    fn answers_line(&self) -> String {
        let since =
            self.taken_over_s.map(|s| format!(" since the take-over at {}", clock_words(s)));
        let since = since.unwrap_or_default();
        if self.decisions.is_empty() {
            return format!("none{since}");
        }
        let some =
            |number, what| if number > 0 { format!(" ({number} {what})") } else { "".into() };
        format!(
            "{}{since}: {} accepted, {} rejected{}, {} timed out{}",
            self.decisions.len(),
            self.accepted(),
            self.rejected(),
            some(self.answered(Answer::Overridden), "by override"),
            self.timed_out(),
            some(self.timed_out_unlinked(), "with no link"),
        )
    }

    fn threat_lines(&self) -> Vec<String> {
        let lines = listed(self.tally.threats.iter(), "threat", |exposure| {
            let percent = match 100.0 * exposure.deepest_share {
                ..1.0 => "<1".into(),
                percent => format!("{percent:.0}"),
            };
            format!(
                "{} deep ({percent}%), cost {:.2}",
                self.mission.units.distance_words(exposure.deepest_km),
                exposure.risk
            )
        });
        if lines.is_empty() { vec!["none entered".into()] } else { lines }
    }

    fn zone_lines(&self) -> Vec<String> {
        match listed(self.tally.zones.iter(), "zone", |_| "on the wrong side".into()) {
            lines if lines.is_empty() && !self.mission.zones.is_empty() => {
                vec!["none crossed".into()]
            }
            lines => lines,
        }
    }
}

/// The costliest exposures, a line each.
fn listed<'a>(
    exposures: impl Iterator<Item = (&'a String, &'a Exposure)>,
    noun: &str,
    detail: impl Fn(&Exposure) -> String,
) -> Vec<String> {
    let ranked = exposures
        .sorted_by(|(_, a), (_, b)| b.risk.total_cmp(&a.risk).then(b.seconds.total_cmp(&a.seconds)))
        .collect_vec();
    let (shown, rest) = ranked.split_at(ranked.len().min(LISTED));
    let lines = shown.iter().map(|(name, exposure)| {
        let (time, from) = (duration_words(exposure.seconds), clock_words(exposure.first_s));
        format!("{name}: {time} from {from}, {}", detail(exposure))
    });
    let more = (!rest.is_empty()).then(|| {
        let time = duration_words(rest.iter().map(|(_, exposure)| exposure.seconds).sum());
        format!("and {}, {time} together", count(rest.len(), &format!("more {noun}")))
    });
    lines.chain(more).collect()
}

fn judgement_line(detection: Detection) -> String {
    let (bad, good) = (detection.bad(), detection.good());
    let (Some(d_prime), Some(bias)) = (detection.d_prime(), detection.bias()) else {
        return format!("no d' or bias: they need both kinds of advice ({bad} bad, {good} good)");
    };
    let leaning = match bias {
        EVEN_BIAS.. => "trusting",
        _ if bias <= -EVEN_BIAS => "wary",
        _ => "even",
    };
    let few = if bad.min(good) < FEW_TRIALS { "only " } else { "" };
    format!("d' {d_prime:.2}, bias {bias:+.2} ({leaning}), from {few}{bad} bad and {good} good")
}
