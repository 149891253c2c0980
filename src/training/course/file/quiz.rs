//! `[[step.quiz]]`: an instructor's own multiple-choice question.

use itertools::Itertools;
use serde::Deserialize;

use crate::input::{Flaw, Within, check_each, plain, plain_lines, suggest};
use crate::mission::unwrapped;
use crate::training::course::{Form, Question};
use crate::training::debrief::QUIZ;

/// An option is chosen by one digit.
const MOST_OPTIONS: usize = 9;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct RawQuiz {
    question: String,
    options: Vec<String>,
    answer: String,
    #[serde(default)]
    explanation: String,
}

impl RawQuiz {
    pub fn resolve(&self) -> Result<Question, Flaw> {
        let options = check_each(&self.options, |option| words(option)).key("options")?;
        if !(2..=MOST_OPTIONS).contains(&options.len()) || !options.iter().all_unique() {
            let remedy = format!("list from 2 to {MOST_OPTIONS}, all different");
            return Err(Flaw::new("these options cannot be chosen among", remedy).key("options"));
        }
        let answer = words(&self.answer).key("answer")?;
        let Some(right) = options.iter().position(|option| *option == answer) else {
            let remedy = suggest(&answer, options.iter().map(String::as_str));
            return Err(Flaw::new("the answer is not one of the options", remedy).key("answer"));
        };
        Ok(Question {
            topic: QUIZ.into(),
            text: words(&unwrapped(&self.question)).key("question")?,
            form: Form::Choice { options, right: vec![right] },
            chance: None,
            explanation: unwrapped(&plain_lines(&self.explanation)),
        })
    }
}

/// A few words that are safe to show.
pub(super) fn words(text: &str) -> Result<String, Flaw> {
    match plain(text).trim() {
        "" => Err(Flaw::new("this is empty", "write a few words")),
        text => Ok(text.into()),
    }
}
