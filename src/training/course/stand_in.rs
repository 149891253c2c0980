//! A simulated operator with a person's failings: lapses, and answers that take a varying time.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sha2::{Digest, Sha256};

use super::questions::freeze;
use super::{Form, Question};
use crate::session::{Flight, Intent, Operator, Picture, Reply};
use crate::supervise::Appraised;
use crate::world::rounded;

/// The standard deviation of the logarithm of a response time: 19 in 20 are within a factor of 2.2
/// of the median.
const RESPONSE_SPREAD: f64 = 0.4;
/// A guessed distance or time is a whole number up to this.
const LARGEST_GUESS: f64 = 100.0;

/// How a simulated operator falls short. The default never lapses, and always takes the same time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manner {
    /// The chance that it does not attend to a proposal or a question.
    pub lapses: f64,
    /// The median of its response times, which are log-normal, in wall-clock seconds.
    pub response_s: Option<f64>,
}

/// What it does about questions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recall {
    PassesOver,
    Guesses,
    /// It gives the right answer, but for its lapses.
    Knows,
}

pub struct StandIn<'a> {
    operator: &'a mut dyn Operator,
    manner: Manner,
    recall: Recall,
    random: ChaCha8Rng,
    /// How long its last choice takes.
    response_s: Option<f64>,
}

impl<'a> StandIn<'a> {
    /// All that it draws follows from the `seed`, which may be any words.
    pub fn new(operator: &'a mut dyn Operator, manner: Manner, recall: Recall, seed: &str) -> Self {
        let random = ChaCha8Rng::from_seed(Sha256::digest(seed).into());
        Self { operator, manner, recall, random, response_s: None }
    }

    /// Its replies to some questions. A rating is drawn at random, and means nothing.
    pub fn answer(&mut self, questions: &[Question]) -> Vec<Reply> {
        let asked = if self.recall == Recall::PassesOver { &[] } else { questions };
        let reply = |question: &Question| {
            let knows = self.recall == Recall::Knows && !self.lapses();
            let number = question.right_answer().filter(|_| knows);
            let number = number.unwrap_or_else(|| self.guess(question));
            let response_s = self.draw_response_s();
            question.reply(number, response_s.unwrap_or(self.operator.reaction_s(f64::INFINITY)))
        };
        asked.iter().filter_map(reply).collect()
    }

    fn guess(&mut self, question: &Question) -> f64 {
        let (first, last) = question.range().into_inner();
        let (last, step) = match &question.form {
            Form::Choice { .. } => (last, 1.0),
            Form::Estimate(estimate) => (estimate.circle.unwrap_or(LARGEST_GUESS), 1.0),
            Form::Rating { step, .. } => (last, f64::from(*step)),
        };
        first + step * f64::from(self.random.random_range(0..=((last - first) / step) as u32))
    }

    fn lapses(&mut self) -> bool {
        self.random.random::<f64>() < self.manner.lapses
    }

    fn draw_response_s(&mut self) -> Option<f64> {
        let spread = RESPONSE_SPREAD * self.random.sample::<f64, _>(StandardNormal);
        self.manner.response_s.map(|median_s| rounded(median_s * spread.exp(), 3))
    }
}

impl Operator for StandIn<'_> {
    fn choose(&mut self, flight: &Flight, advice: &Appraised) -> Intent {
        let (meant, is_lapse) = (self.operator.choose(flight, advice), self.lapses());
        self.response_s = self.draw_response_s();
        let window = flight.selected().window;
        let is_late = self.response_s.zip(window).is_some_and(|(s, window)| s >= window.length_s);
        if is_late || meant == Intent::Silent {
            return Intent::Silent;
        }
        // In a lapse it presses either key without looking, or neither.
        let slips = [Intent::Accept, Intent::Reject, Intent::Silent];
        slips.choose(&mut self.random).filter(|_| is_lapse).cloned().unwrap_or(meant)
    }

    fn reaction_s(&self, window_s: f64) -> f64 {
        self.response_s.unwrap_or_else(|| self.operator.reaction_s(window_s))
    }

    fn heeds_calls(&self) -> bool {
        self.operator.heeds_calls()
    }

    fn reply(&mut self, picture: &Picture) -> Vec<Reply> {
        self.answer(&freeze(picture))
    }
}
