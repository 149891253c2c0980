//! The ratings that follow a flight, as questions.

use super::{Form, Question};
use crate::mission::Questionnaire;
use crate::training::debrief::Instrument;

/// The questions of some questionnaires, in order.
pub fn ratings(questionnaires: &[Questionnaire]) -> Vec<Question> {
    let rating = |topic: &str, text: &str, [low, high]: [&str; 2], points, step| {
        let form = Form::Rating { low: low.into(), high: high.into(), points, step };
        Question::new(topic, text, form)
    };
    let standard = |Instrument { topic, points, step, items }| {
        items.iter().map(|it| rating(topic, it.text, it.ends, points.clone(), step)).collect()
    };
    let questions = |questionnaire: &Questionnaire| match questionnaire {
        Questionnaire::NasaTlx => standard(Instrument::WORKLOAD),
        Questionnaire::Trust => standard(Instrument::TRUST),
        Questionnaire::TrustScale => standard(Instrument::TRUST_SCALE),
        Questionnaire::Scale(own) => {
            vec![rating(&own.name, &own.question, [&own.low, &own.high], 1..=own.points, 1)]
        }
    };
    questionnaires.iter().flat_map(questions).collect()
}
