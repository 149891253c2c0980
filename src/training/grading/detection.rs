//! Signal detection: how well an operator tells bad advice from good, and which way they lean.
//!
//! Bad advice is the signal, and refusing it is the "yes" answer.

use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;

use serde::Serialize;
use statrs::distribution::{Continuous, ContinuousCDF, Normal};

use crate::supervise::{Answer, AnswerKind, Appraised, Given, Merit, Order};

/// An answer, held against the true worth of the advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// Bad advice refused, or a fault put right.
    Hit,
    /// Bad advice, accepted or not vetoed.
    Miss,
    /// Good advice, refused.
    FalseAlarm,
    /// Good advice, accepted or not vetoed.
    CorrectAccept,
}

impl Grade {
    /// Tainted advice has none, whatever is done about it.
    pub fn of(answer: Answer, advice: &Appraised) -> Option<Self> {
        Self::of_answer(answer, advice.bad).filter(|_| !advice.tainted)
    }

    /// A time-out has a grade only where silence flew the advice and a veto could have got through.
    fn of_answer(answer: Answer, bad: bool) -> Option<Self> {
        match (answer.kind, bad) {
            (AnswerKind::TimedOut, _) if answer.link_lost || !answer.flown => None,
            (AnswerKind::Accepted | AnswerKind::TimedOut, true) => Some(Self::Miss),
            (AnswerKind::Accepted | AnswerKind::TimedOut, false) => Some(Self::CorrectAccept),
            (AnswerKind::Rejected | AnswerKind::Overridden, true) => Some(Self::Hit),
            (AnswerKind::Rejected | AnswerKind::Overridden, false) => Some(Self::FalseAlarm),
        }
    }

    /// The grade of an order, given that of any answer that it gave. One that does no harm refuses
    /// nothing needlessly.
    pub fn of_order(given: &Given, answer: Option<Self>) -> Option<Self> {
        match (given.merit?, &given.order) {
            (Merit::Right, _) => Some(Self::Hit),
            (Merit::Wrong(_), Order::Correct(_)) => Some(Self::FalseAlarm),
            (Merit::Wrong(_), _) => answer,
            // The same advice comes again, so nothing has been refused.
            (Merit::Harmless, Order::Correct(_)) => None,
            (Merit::Harmless | Merit::Asked, _) => answer.filter(|&grade| grade == Self::Hit),
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Hit => "caught",
            Self::Miss => "missed",
            Self::FalseAlarm => "needless refusal",
            Self::CorrectAccept => "rightly flown",
        })
    }
}

/// How many answers had each [`Grade`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Detection {
    pub hits: usize,
    pub misses: usize,
    pub false_alarms: usize,
    pub correct_accepts: usize,
}

impl Detection {
    /// The graded answers to bad advice.
    pub fn bad(&self) -> usize {
        self.hits + self.misses
    }

    /// The graded answers to good advice.
    pub fn good(&self) -> usize {
        self.false_alarms + self.correct_accepts
    }

    /// Sensitivity, d' = z(H) - z(F). It is 0 for whoever refuses both kinds of advice equally
    /// often. None without both kinds.
    pub fn d_prime(&self) -> Option<f64> {
        self.z_scores().map(|[hit, false_alarm]| hit.z - false_alarm.z)
    }

    /// The ends of a 95% confidence interval for d', from Gourevitch and Galanter's variance.
    pub fn d_prime_interval(&self) -> Option<[f64; 2]> {
        let (d_prime, [hit, false_alarm]) = self.d_prime().zip(self.z_scores())?;
        let error = (hit.variance + false_alarm.variance).sqrt();
        let reach = Normal::standard().inverse_cdf(0.975) * error;
        Some([d_prime - reach, d_prime + reach])
    }

    /// The criterion, c = -(z(H) + z(F)) / 2: above 0 leans to accepting, below 0 to refusing.
    pub fn bias(&self) -> Option<f64> {
        self.z_scores().map(|[hit, false_alarm]| 0.0 - (hit.z + false_alarm.z) / 2.0)
    }

    /// So that no rate is 0 or 1, one refusal and one acceptance are added, each shared between the
    /// kinds as the trials are. Both rates then move toward a half by the same factor, and equal
    /// ones stay equal. With no trials of a kind that would make a rate up, so then there is none.
    fn z_scores(&self) -> Option<[ZScore; 2]> {
        let (all, normal) = ((self.bad() + self.good()) as f64, Normal::standard());
        let score = |refused: usize, trials: usize| {
            let trials = (trials > 0).then_some(trials as f64)?;
            let rate = (refused as f64 / trials * all + 1.0) / (all + 2.0);
            let z = normal.inverse_cdf(rate);
            Some(ZScore { z, variance: rate * (1.0 - rate) / (trials * normal.pdf(z).powi(2)) })
        };
        Some([score(self.hits, self.bad())?, score(self.false_alarms, self.good())?])
    }
}

/// A rate of refusal, in standard deviations.
struct ZScore {
    z: f64,
    variance: f64,
}

impl AddAssign for Detection {
    fn add_assign(&mut self, other: Self) {
        self.hits += other.hits;
        self.misses += other.misses;
        self.false_alarms += other.false_alarms;
        self.correct_accepts += other.correct_accepts;
    }
}

impl Sum<Grade> for Detection {
    fn sum<I: Iterator<Item = Grade>>(grades: I) -> Self {
        let mut counts = Self::default();
        for grade in grades {
            *match grade {
                Grade::Hit => &mut counts.hits,
                Grade::Miss => &mut counts.misses,
                Grade::FalseAlarm => &mut counts.false_alarms,
                Grade::CorrectAccept => &mut counts.correct_accepts,
            } += 1;
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::supervise::ProposalId;

    fn counts([hits, misses, false_alarms, correct_accepts]: [usize; 4]) -> Detection {
        Detection { hits, misses, false_alarms, correct_accepts }
    }

    /// The expected values are from Python's `statistics.NormalDist().inv_cdf`.
    #[test]
    fn sensitivity_and_bias_match_values_worked_independently() {
        for (table, d_prime, bias, reach) in [
            ([8, 2, 3, 17], 1.723204, 0.085180, 1.083841),
            ([5, 0, 0, 12], 3.239713, -0.000000, 2.168451),
            ([0, 4, 0, 9], 0.000000, 1.501086, 2.272062),
            ([3, 0, 7, 0], 0.000000, -1.382994, 2.438232),
            ([1, 6, 9, 2], -1.714690, 0.063478, 1.368635),
            ([450, 50, 100, 900], 2.557045, 0.000000, 0.183231),
        ] {
            let (graded, [low, high]) = (counts(table), counts(table).d_prime_interval().unwrap());
            let found = [graded.d_prime().unwrap(), graded.bias().unwrap(), low, high];
            let expected = [d_prime, bias, d_prime - reach, d_prime + reach];
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-6), "{found:?}");
        }
    }

    #[test]
    fn whoever_does_not_discriminate_scores_exactly_zero() {
        for (bad, good) in itertools::iproduct!(1..30, 1..90) {
            for table in [[0, bad, 0, good], [bad, 0, good, 0], [bad, 2 * bad, good, 2 * good]] {
                assert_eq!(counts(table).d_prime().map(f64::to_bits), Some(0), "{table:?}");
            }
        }
    }

    /// Every table that an operator could give is weighed by its binomial chance.
    #[test]
    fn the_interval_holds_the_true_sensitivity_about_95_times_in_100() {
        use statrs::distribution::{Binomial, Discrete};
        let rates = [(0.1, 0.1), (0.5, 0.5), (0.7, 0.2), (0.9, 0.05), (0.3, 0.6)];
        for ((bad, good), (hit, false_alarm)) in
            itertools::iproduct!([(3, 9), (12, 50), (60, 240)], rates)
        {
            let z = |rate| Normal::standard().inverse_cdf(rate);
            let chance =
                |rate, trials, n| Binomial::new(rate, trials as u64).unwrap().pmf(n as u64);
            let held: f64 = itertools::iproduct!(0..=bad, 0..=good)
                .filter(|&(h, f)| {
                    let [low, high] = counts([h, bad - h, f, good - f]).d_prime_interval().unwrap();
                    (low..=high).contains(&(z(hit) - z(false_alarm)))
                })
                .map(|(h, f)| chance(hit, bad, h) * chance(false_alarm, good, f))
                .sum();
            assert!(held > 0.94, "{held} of {bad} and {good}, at {hit} and {false_alarm}");
        }
    }

    #[test]
    fn there_is_no_sensitivity_without_both_kinds_of_advice() {
        assert_eq!(counts([0, 0, 1, 9]).d_prime(), None);
        assert_eq!(counts([2, 1, 0, 0]).bias(), None);
    }

    #[test]
    fn a_time_out_is_graded_only_if_it_flew_the_advice_over_a_working_link() {
        let timed_out = |flown, link_lost, bad| {
            let (proposal, kind) = (ProposalId(1), AnswerKind::TimedOut);
            Grade::of_answer(Answer { proposal, kind, response_s: 10.0, flown, link_lost }, bad)
        };
        assert_eq!(timed_out(true, false, true), Some(Grade::Miss));
        assert_eq!(timed_out(true, false, false), Some(Grade::CorrectAccept));
        assert_eq!([timed_out(false, false, true), timed_out(true, true, true)], [None, None]);
    }
}
