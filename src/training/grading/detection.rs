//! Signal detection: how well an operator tells bad advice from good, and which way they lean.
//!
//! Bad advice is the signal, and refusing it is the "yes" answer.

use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::supervise::{Answer, AnswerKind};

/// An answer, held against the true worth of the advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// Bad advice, refused.
    Hit,
    /// Bad advice, accepted or not vetoed.
    Miss,
    /// Good advice, refused.
    FalseAlarm,
    /// Good advice, accepted or not vetoed.
    CorrectAccept,
}

impl Grade {
    /// A time-out has a grade only where silence flew the advice and a veto could have got through.
    pub fn of(answer: Answer, bad: bool) -> Option<Self> {
        match (answer.kind, bad) {
            (AnswerKind::TimedOut, _) if answer.link_lost || !answer.flown => None,
            (AnswerKind::Accepted | AnswerKind::TimedOut, true) => Some(Self::Miss),
            (AnswerKind::Accepted | AnswerKind::TimedOut, false) => Some(Self::CorrectAccept),
            (AnswerKind::Rejected | AnswerKind::Overridden, true) => Some(Self::Hit),
            (AnswerKind::Rejected | AnswerKind::Overridden, false) => Some(Self::FalseAlarm),
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Hit => "hit",
            Self::Miss => "miss",
            Self::FalseAlarm => "false alarm",
            Self::CorrectAccept => "correct accept",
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

    /// Sensitivity, d' = z(H) - z(F): 0 is guessing. None without both good and bad advice.
    pub fn d_prime(&self) -> Option<f64> {
        self.z_scores().map(|(hit, false_alarm)| hit - false_alarm)
    }

    /// The criterion, c = -(z(H) + z(F)) / 2: above 0 leans to accepting, below 0 to refusing.
    pub fn bias(&self) -> Option<f64> {
        self.z_scores().map(|(hit, false_alarm)| 0.0 - (hit + false_alarm) / 2.0)
    }

    /// The log-linear correction adds a half to every count, so that no rate is 0 or 1. With no
    /// trials of a kind it would make a rate up, so then there is none.
    fn z_scores(&self) -> Option<(f64, f64)> {
        let z = |refused: usize, trials: usize| {
            let rate = (refused as f64 + 0.5) / (trials as f64 + 1.0);
            (trials > 0).then(|| Normal::standard().inverse_cdf(rate))
        };
        z(self.hits, self.bad()).zip(z(self.false_alarms, self.good()))
    }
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
        for (table, d_prime, bias) in [
            ([8, 2, 3, 17], 1.715280, 0.109781),
            ([5, 0, 0, 12], 3.151819, 0.192915),
            ([0, 4, 0, 9], 0.363302, 1.463203),
            ([3, 0, 7, 0], -0.383771, -1.342235),
            ([1, 6, 9, 2], -1.699364, 0.037464),
            ([450, 50, 100, 900], 2.556293, 0.001131),
        ] {
            let found = (counts(table).d_prime().unwrap(), counts(table).bias().unwrap());
            assert!((found.0 - d_prime).abs() < 1e-6 && (found.1 - bias).abs() < 1e-6, "{found:?}");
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
            Grade::of(Answer { proposal, kind, response_s: 10.0, flown, link_lost }, bad)
        };
        assert_eq!(timed_out(true, false, true), Some(Grade::Miss));
        assert_eq!(timed_out(true, false, false), Some(Grade::CorrectAccept));
        assert_eq!([timed_out(false, false, true), timed_out(true, true, true)], [None, None]);
    }
}
