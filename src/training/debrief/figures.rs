//! A debrief's figures in words, the same on the screen and on paper.

use itertools::Itertools;

use super::Debrief;
use crate::input::count;
use crate::session::Outcome;
use crate::supervise::AnswerKind;
use crate::text::{Summary, under};
use crate::training::grading::Detection;
use crate::world::{clock_words, duration_words};

/// With fewer answers than this to either kind of advice, d' moves by over 0.3 with a single one.
const FEW_TRIALS: usize = 5;
/// A bias smaller than this is no leaning.
const EVEN_BIAS: f64 = 0.25;

impl Debrief {
    /// Headings and what stands under each, the most important first. An empty heading goes on
    /// from the one before.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let (mut lines, summary) = (Vec::new(), Summary::of(&self.last));
        let mut add = |heading, texts: Vec<String>| lines.extend(under(heading, texts));
        let verdict = self
            .last
            .quiz
            .verdict
            .iter()
            .map(|v| format!("{}: {}", v.word().to_uppercase(), v.reason));
        add("Result", verdict.collect());
        add("Outcome", vec![summary.outcome]);
        add("Cost", vec![self.cost_line(summary.cost)]);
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
        add("Threats", summary.threats);
        add("Zones", summary.zones);
        let scores = self.scores().iter().map(|s| format!("{} {}", s.topic, s.words())).join("; ");
        add("Questions", (!scores.is_empty()).then_some(scores).into_iter().collect());
        lines
    }

    fn cost_line(&self, own: String) -> String {
        let Some(alone) = self.alone else { return own };
        let remark = match alone.outcome {
            Outcome::Arrived if alone.zones_crossed > 0 => {
                format!(", crossing {}", count(alone.zones_crossed, "zone"))
            }
            Outcome::Arrived if self.last.outcome == Some(Outcome::Arrived) => String::new(),
            Outcome::Arrived => " to the target".into(),
            outcome => format!(" ({outcome})"),
        };
        format!("{own}; the automation alone {:.2}{remark}", alone.cost)
    }

    fn answers_line(&self) -> String {
        let since =
            self.taken_over_s.map(|s| format!(" since the take-over at {}", clock_words(s)));
        let since = since.unwrap_or_default();
        if self.answers.is_empty() {
            return format!("none{since}");
        }
        let some =
            |number, what| if number > 0 { format!(" ({number} {what})") } else { "".into() };
        format!(
            "{}{since}: {} accepted, {} rejected{}, {} timed out{}",
            self.answers.len(),
            self.accepted(),
            self.rejected(),
            some(self.answered(AnswerKind::Overridden), "by override"),
            self.timed_out(),
            some(self.timed_out_unlinked(), "with no link"),
        )
    }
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
