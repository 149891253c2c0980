//! The wording of the ratings that follow a flight.

use super::{Form, Question};
use crate::mission::Questionnaire;

/// The six dimensions of the NASA Task Load Index, each with what 0 and 100 mean. On all six the
/// high end is the heavier load, so their plain mean is the raw index.
const WORKLOAD: [(&str, &str, &str); 6] = [
    (
        "Mental demand: how much watching, thinking and deciding did it take?",
        "very little",
        "a great deal",
    ),
    (
        "Physical demand: how much work was it for your hands and body?",
        "very little",
        "a great deal",
    ),
    ("Time pressure: how pressed for time did you feel?", "not at all", "extremely"),
    (
        "Performance: how far did you fall short of what you set out to do?",
        "not at all",
        "completely",
    ),
    ("Effort: how hard did you have to try, to do as well as you did?", "not at all", "extremely"),
    ("Frustration: how tense, annoyed or disheartened did you feel?", "not at all", "extremely"),
];

/// The questions of some questionnaires, in order.
pub fn ratings(questionnaires: &[Questionnaire]) -> Vec<Question> {
    let rating = |topic: &str, (text, low, high): (&str, &str, &str), points, step| {
        let form = Form::Rating { low: low.into(), high: high.into(), points, step };
        Question::new(topic, text, form)
    };
    let questions = |questionnaire: &Questionnaire| match questionnaire {
        Questionnaire::NasaTlx => {
            WORKLOAD.map(|words| rating("workload", words, 0..=100, 5)).into()
        }
        Questionnaire::Trust => {
            let text = "Trust: how far would you rely on this automation's advice?";
            vec![rating("trust", (text, "not at all", "completely"), 1..=7, 1)]
        }
        Questionnaire::Scale(own) => {
            vec![rating(&own.name, (&own.question, &own.low, &own.high), 1..=own.points, 1)]
        }
    };
    questionnaires.iter().flat_map(questions).collect()
}
