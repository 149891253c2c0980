//! What the operator is told and asked besides the prompts: messages, questions and a verdict.

use std::sync::Arc;

use crate::mission::Probe;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quiz {
    /// Messages not yet acknowledged, oldest first.
    pub messages: Vec<Message>,
    /// The questions of a freeze. While there are any, time stands and the screen must be blank.
    pub questions: Vec<Probe>,
    /// How many of them have had their reply.
    pub questions_answered: usize,
    pub replies: Arc<Vec<Reply>>,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub text: String,
    pub wall_s: f64,
}

/// The reply to one question or rating scale.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Reply {
    /// What is measured, for grouping: `awareness`, `workload`, `trust` or a scale's own name.
    pub topic: String,
    /// The question as it was put.
    pub question: String,
    /// The answer, in words.
    pub answer: String,
    /// The answer as a number, for a rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    /// The right answer in words, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub truth: Option<String>,
    /// Whether the answer was right, if it can be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correct: Option<bool>,
    /// How likely a guess was to be right, for a freeze's question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
    /// Wall-clock seconds taken to answer.
    pub response_s: f64,
}

/// Whether a flight met its course's pass mark, and why in a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub passed: bool,
    pub reason: String,
}
