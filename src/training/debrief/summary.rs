//! All that is known of a flight once it has been graded.

use std::ops::Deref;
use std::sync::Arc;

use itertools::Itertools;

use super::{ResponseTimes, Score};
use crate::mission::{Action, Mission, Mode};
use crate::session::{Automation, Flight, Outcome, Stamped};
use crate::supervise::{AnswerKind, Tally};
use crate::text::outcome_words;
use crate::training::grading::{Blunder, Detection, Findings, GradedAnswer, Grader};

/// A graded flight. It dereferences to its [`Findings`].
#[derive(Clone, Debug, PartialEq)]
pub struct Debrief {
    pub found: Findings,
    /// The mission and the automation that it began with.
    pub mission: Arc<Mission>,
    pub automation: Automation,
    /// Its state at the end, or where its log stops.
    pub last: Flight,
    pub tally: Tally,
    /// What the automation achieves alone, once that has been flown.
    pub alone: Option<Baseline>,
}

/// See [`Debrief::chances`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chances {
    pub bad: usize,
    pub good: usize,
}

/// The end of a flight that nobody supervised.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Baseline {
    pub outcome: Outcome,
    pub cost: f64,
    pub zones_crossed: usize,
}

impl Deref for Debrief {
    type Target = Findings;

    fn deref(&self) -> &Findings {
        &self.found
    }
}

impl Debrief {
    /// Ends a grading at a flight's last state.
    pub fn new(grader: Grader, last: &Flight) -> Self {
        let found = grader.finish(last);
        let (mission, automation) =
            found.began.clone().unwrap_or((last.mission.clone(), last.automation.clone()));
        Self { found, mission, automation, last: last.clone(), tally: last.tally(), alone: None }
    }

    /// Grades events that are in memory. None unless they start at the flight's beginning.
    pub fn of(events: &[Stamped]) -> Option<Self> {
        let (mut flight, mut grader) = (Flight::before(&events.first()?.event)?, Grader::default());
        for stamped in events {
            flight.apply(stamped);
            grader.observe(stamped, &flight);
        }
        Some(Self::new(grader, &flight))
    }

    /// How many prompts were closed in one way.
    pub fn answered(&self, answer: AnswerKind) -> usize {
        self.answers.iter().filter(|graded| graded.answer.kind == answer).count()
    }

    pub fn accepted(&self) -> usize {
        self.answered(AnswerKind::Accepted)
    }

    /// The prompts rejected. An override is a rejection.
    pub fn rejected(&self) -> usize {
        self.answered(AnswerKind::Rejected) + self.answered(AnswerKind::Overridden)
    }

    pub fn timed_out(&self) -> usize {
        self.answered(AnswerKind::TimedOut)
    }

    /// Those of them that the operator could not have answered, as the link was lost.
    pub fn timed_out_unlinked(&self) -> usize {
        self.answers.iter().filter(|graded| graded.answer.link_lost).count()
    }

    /// The hits, misses, false alarms and correct accepts.
    pub fn detection(&self) -> Detection {
        self.answers
            .iter()
            .filter_map(|graded| graded.grade)
            .chain(self.order_grades.iter().copied())
            .sum()
    }

    /// The avoidable intrusions that raised no prompt and drew no override.
    pub fn unnoticed(&self) -> usize {
        self.mistakes.iter().filter(|mistake| mistake.kind == Blunder::Unnoticed).count()
    }

    /// How often the flight let the operator answer bad advice, and good. Bad advice that was flown
    /// unasked into a threat counts, as it could have been overridden, and so does a fault that showed. None if they went into a
    /// mode that asks nothing, and so gave up chances that cannot be counted.
    pub fn chances(&self) -> Option<Chances> {
        let scripted = self.mission.script.iter().map(|cue| &cue.action);
        let actions = scripted.chain(self.injected.iter().map(|(_, action)| action));
        let was_set = |mode| {
            mode == self.mission.mode
                || self.mission.fleet.iter().any(|it| it.mode == Some(mode))
                || actions.clone().map(Action::bare).contains(&Action::Mode(mode))
        };
        let asks = |mode| matches!(mode, Mode::Consent | Mode::Exception);
        let heard = self.answers.iter().filter(|graded| !graded.answer.link_lost);
        // The refusal of a way that a refusal brought earns nothing more, so it is no further chance.
        let is_chance =
            |it: &GradedAnswer| it.grade.is_some() || it.answer.kind == AnswerKind::TimedOut;
        let bad = heard.clone().filter(|graded| graded.bad && is_chance(graded)).count();
        let shown = self.stories.iter().filter(|story| story.shown.is_some()).count();
        let good = heard.filter(|graded| !graded.bad && !graded.tainted).count();
        let chances = Chances { bad: shown.max(bad + self.unnoticed()), good };
        self.modes.iter().all(|&mode| asks(mode) || was_set(mode)).then_some(chances)
    }

    /// How many of the mission's waypoints were left out by order.
    pub fn skipped(&self) -> usize {
        self.last.fleet.iter().map(|own| own.progress.edits.skipped.len()).sum()
    }

    /// The seconds that each answer took.
    pub fn answer_times_s(&self) -> impl Iterator<Item = f64> {
        let answers = self.answers.iter().map(|graded| graded.answer);
        answers.filter(|answer| answer.kind != AnswerKind::TimedOut).map(|r| r.response_s)
    }

    /// How long the answers took, if there were any.
    pub fn response_times(&self) -> Option<ResponseTimes> {
        ResponseTimes::of(self.answer_times_s())
    }

    /// The seconds spent inside threats, summed over them.
    pub fn threat_s(&self) -> f64 {
        self.tally.threats.values().fold(0.0, |sum, exposure| sum + exposure.seconds)
    }

    /// The cost over that of the automation alone. Only flights that both arrived compare.
    pub fn cost_ratio(&self) -> Option<f64> {
        let alone = self.alone.filter(|alone| alone.outcome == Outcome::Arrived)?;
        (self.last.outcome == Some(Outcome::Arrived) && alone.cost > 0.0)
            .then(|| self.tally.cost() / alone.cost)
    }

    /// The scores of its questions and ratings, by topic.
    pub fn scores(&self) -> Vec<Score> {
        Score::by_topic(&self.last.quiz.replies)
    }

    /// `consent`, or `consent+manual` if the mode was changed.
    pub fn mode_words(&self) -> String {
        self.modes.iter().join("+")
    }

    /// The outcome, or `incomplete`.
    pub fn outcome_words(&self) -> String {
        outcome_words(self.last.outcome)
    }
}
