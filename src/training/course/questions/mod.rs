//! Questions as they are put to an operator, and how an answer is scored.

mod awareness;
mod ratings;

use std::ops::RangeInclusive;

use itertools::Itertools;

pub use awareness::freeze;
pub use ratings::ratings;

use crate::session::{Picture, Reply};
use crate::world::rounded;

/// One question, with all that is needed to score it.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// What it measures: reports group replies by this.
    pub topic: String,
    pub text: String,
    pub form: Form,
    /// How likely a guess is to be right, where the score allows for that.
    pub chance: Option<f64>,
    /// What to say once it is answered. It is empty where feedback would spoil the measure.
    pub explanation: String,
}

/// The ways of answering. Every answer is a number: for a choice, the option's, counted from 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Choice {
        options: Vec<String>,
        /// The places of those that count as right: several where the truth is a close call.
        right: Vec<usize>,
    },
    /// A quantity, which is right when it is near enough to the truth.
    Estimate(Estimate),
    /// A point on a scale, which is neither right nor wrong.
    Rating {
        /// What the lowest point means.
        low: String,
        /// What the highest point means.
        high: String,
        points: RangeInclusive<u32>,
        /// The distance between the scale's marks.
        step: u32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// The unit of the answer, as it is written after a number.
    pub unit: &'static str,
    /// The true value, then any others that are a close call.
    pub truths: Vec<f64>,
    /// The greatest error that counts as right.
    pub tolerance: f64,
    /// The decimal places to which the truth is told.
    pub places: i32,
    /// For a direction, the value of a whole circle.
    pub circle: Option<f64>,
}

impl Question {
    fn new(topic: &str, text: impl Into<String>, form: Form) -> Self {
        Self {
            topic: topic.into(),
            text: text.into(),
            form,
            chance: None,
            explanation: String::new(),
        }
    }

    /// The answers that can be given.
    pub fn range(&self) -> RangeInclusive<f64> {
        match &self.form {
            Form::Choice { options, .. } => 1.0..=options.len() as f64,
            Form::Estimate(estimate) => 0.0..=estimate.circle.unwrap_or(f64::MAX),
            Form::Rating { points, .. } => f64::from(*points.start())..=f64::from(*points.end()),
        }
    }

    /// Its text, its options and its explanation.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        let options = match &self.form {
            Form::Choice { options, .. } => options.as_slice(),
            _ => &[],
        };
        [&self.text, &self.explanation].into_iter().chain(options)
    }

    /// An answer that is right, if it has one.
    pub fn right_answer(&self) -> Option<f64> {
        match &self.form {
            Form::Choice { right, .. } => right.first().map(|&place| place as f64 + 1.0),
            Form::Estimate(estimate) => estimate.truths.first().map(|&truth| rounded(truth, 6)),
            Form::Rating { .. } => None,
        }
    }

    /// The scored reply, unless the number is no answer to this question.
    pub fn reply(&self, number: f64, response_s: f64) -> Option<Reply> {
        let is_whole = number.fract() == 0.0 || matches!(self.form, Form::Estimate(_));
        if !(is_whole && self.range().contains(&number)) {
            return None;
        }
        let reply = Reply {
            topic: self.topic.clone(),
            question: self.text.clone(),
            chance: self.chance,
            response_s: rounded(response_s, 3),
            ..Reply::default()
        };
        Some(match &self.form {
            Form::Choice { options, right } => {
                let chosen = number as usize - 1;
                Reply {
                    answer: options.get(chosen)?.clone(),
                    truth: Some(right.iter().filter_map(|&place| options.get(place)).join(" or ")),
                    correct: Some(right.contains(&chosen)),
                    ..reply
                }
            }
            Form::Estimate(estimate) => Reply {
                answer: estimate.with_unit(&number.to_string()),
                truth: Some(estimate.truth_words()),
                correct: Some(estimate.admits(number)),
                ..reply
            },
            Form::Rating { points, .. } => Reply {
                answer: format!("{number} of {}", points.end()),
                value: Some(number),
                ..reply
            },
        })
    }
}

impl Estimate {
    fn admits(&self, answer: f64) -> bool {
        self.truths.iter().any(|truth| {
            let error = (answer - truth).abs();
            self.circle.map_or(error, |circle| error.min(circle - error)) <= self.tolerance
        })
    }

    fn truth_words(&self) -> String {
        // The top of a dial is 12 o'clock, or 360 degrees.
        let told = self.truths.iter().map(|&truth| match rounded(truth, self.places) {
            0.0 => self.circle.unwrap_or(0.0).to_string(),
            truth => truth.to_string(),
        });
        self.with_unit(&told.unique().join(" or "))
    }

    fn with_unit(&self, number: &str) -> String {
        let singular = self.unit.strip_suffix('s').filter(|_| number == "1");
        format!("{number} {}", singular.unwrap_or(self.unit))
    }
}

/// What is still to be asked after a flight: its mission's questionnaires, then its step's
/// questions. A rating that both ask for is given once.
pub fn after_flight(picture: &Picture, of_step: &[Question]) -> Vec<Question> {
    let mut questions = ratings(&picture.mission.questionnaires);
    let more = of_step.iter().filter(|it| !questions.contains(it)).cloned().collect_vec();
    questions.extend(more);
    unanswered(questions, &picture.quiz.replies)
}

/// Of the questions that follow a flight, those that its replies so far leave open.
pub fn unanswered(mut questions: Vec<Question>, replies: &[Reply]) -> Vec<Question> {
    for reply in replies {
        let is_its = |asked: &Question| asked.topic == reply.topic && asked.text == reply.question;
        if let Some(place) = questions.iter().position(is_its) {
            questions.remove(place);
        }
    }
    questions
}
