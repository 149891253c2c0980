//! A debrief's figures in words, the same on the screen and on paper.

use itertools::Itertools;

use super::Debrief;
use crate::input::count;
use crate::session::{Outcome, Reply};
use crate::supervise::AnswerKind;
use crate::text::{Summary, under};
use crate::training::grading::{Detection, Pauses};
use crate::world::{clock_words, duration_words};

/// The most faults that are told in full.
const STORIES: usize = 8;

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
        add("Cost", vec![self.cost_line()]);
        add("Decisions", vec![self.answers_line()]);
        let detection = self.detection();
        if detection != Detection::default() {
            let Detection { hits, misses, false_alarms, correct_accepts } = detection;
            add("Bad advice", vec![format!("{hits} caught, {misses} missed")]);
            add(
                "Good advice",
                vec![format!(
                    "{correct_accepts} flown, {}",
                    count(false_alarms, "needless refusal")
                )],
            );
        }
        add("Faults", self.fault_lines());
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
        add("Paused", pauses_line(self.pauses).into_iter().collect());
        add("Threats", summary.threats);
        add("Zones", summary.zones);
        add("Aircraft", summary.fleet);
        add("Separation", summary.separation);
        add("Calls", self.call_lines());
        add("Attention", self.attention_lines());
        let scores = self.scores().iter().map(|s| format!("{} {}", s.topic, s.words())).join("; ");
        add("Questions", (!scores.is_empty()).then_some(scores).into_iter().collect());
        let wrong = self.last.quiz.replies.iter().filter(|reply| reply.correct == Some(false));
        add("Got wrong", wrong.map(wrong_line).collect());
        lines
    }

    /// The faults that showed come first. Past a few, the rest are counted.
    fn fault_lines(&self) -> Vec<String> {
        let ranked = self.stories.iter().sorted_by_key(|story| story.shown.is_none()).collect_vec();
        let (told, rest) = ranked.split_at(ranked.len().min(STORIES));
        let more = (!rest.is_empty()).then(|| {
            format!("and {}: `wilco report --json` has them all", count(rest.len(), "more fault"))
        });
        told.iter().map(ToString::to_string).chain(more).collect()
    }

    /// Risk counts as the flying time that it is worth.
    fn cost_line(&self) -> String {
        // A fleet's steps may differ in length, so each aircraft's counts by its share of the cost.
        let each =
            self.last.fleet.iter().map(|own| {
                own.progress.tally(&self.last.truth).cost() * own.progress.aircraft.step_s
            });
        let step_s = match self.last.is_fleet() && self.tally.cost() > 0.0 {
            true => each.sum::<f64>() / self.tally.cost(),
            false => self.mission.aircraft.step_s,
        };
        let time = |steps: f64| duration_words(steps * step_s);
        let own =
            format!("as much as {} of flying, with the risk counted", time(self.tally.cost()));
        let Some(alone) = self.alone else { return own };
        let remark = match alone.outcome {
            Outcome::Arrived if alone.zones_crossed > 0 => {
                format!(", crossing {}", count(alone.zones_crossed, "zone"))
            }
            Outcome::Arrived if self.last.outcome == Some(Outcome::Arrived) => String::new(),
            Outcome::Arrived => " to the target".into(),
            outcome => format!(" ({outcome})"),
        };
        format!("{own}; the automation alone {}{remark}", time(alone.cost))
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

fn wrong_line(reply: &Reply) -> String {
    // What follows the question itself is help in answering it.
    let question = reply.question.rfind('?').map_or(&*reply.question, |at| &reply.question[..=at]);
    let truth = reply.truth.iter().map(|truth| format!("; it was {truth}")).join("");
    format!("{question} Said {}{truth}.", reply.answer)
}

fn pauses_line(pauses: Pauses) -> Option<String> {
    let (times, all) = (count(pauses.count, "time"), duration_words(pauses.seconds));
    match (pauses.count, pauses.resumptions) {
        (0, 0) => None,
        (_, 0) => Some(format!("{times}, {all} in all")),
        (_, left) => {
            Some(format!("{times}, and left and resumed {}; {all} in all", count(left, "time")))
        }
    }
}
