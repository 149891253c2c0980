//! Naming a moment of a flight, on the command line and in review.

use std::fmt;
use std::str::FromStr;

use super::Debrief;
use crate::input::{count, plain, quoted};
use crate::log::{Log, Moment};
use crate::world::clock_words;

/// A moment as a person names it. Numbers count from 1, as a report prints them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot {
    /// A mission time in seconds: `04:30`, `1:04:30` or `270`.
    Time(f64),
    /// `decision-3`.
    Decision(usize),
    /// `mistake-2`.
    Mistake(usize),
    /// `worst`, or `worst-2` for the next costliest.
    Worst(usize),
    /// `end`.
    End,
}

/// Why a [`Spot`] cannot be gone to.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoSpot {
    /// The text names no moment.
    #[error("{0} is not a moment: try 04:30, 270, decision-3, mistake-2, worst or end")]
    Unreadable(String),
    /// The flight has fewer of them.
    #[error("this flight has {0}")]
    TooFew(String),
    /// The log stops before then.
    #[error("this log ends at {0}")]
    PastEnd(String),
}

impl Spot {
    /// Where it is in a log.
    pub fn moment(self, debrief: &Debrief, log: &Log) -> Result<Moment, NoSpot> {
        fn nth<'a, T>(all: &'a [T], number: usize, noun: &str) -> Result<&'a T, NoSpot> {
            let fewer = || match all.len() {
                0 => NoSpot::TooFew(format!("no {noun}s")),
                len => NoSpot::TooFew(format!("only {}", count(len, noun))),
            };
            number.checked_sub(1).and_then(|place| all.get(place)).ok_or_else(fewer)
        }
        Ok(match self {
            Self::Time(time_s) if time_s > log.end().time_s + 1.0 => {
                return Err(NoSpot::PastEnd(clock_words(log.end().time_s)));
            }
            Self::Time(time_s) => log.moment_at(time_s),
            Self::Decision(number) => nth(&debrief.answers, number, "decision")?.moment,
            Self::Mistake(number) => nth(&debrief.mistakes, number, "mistake")?.moment,
            Self::Worst(rank) => nth(&debrief.costliest, rank, "costly turn")?.moment,
            Self::End => log.end(),
        })
    }
}

impl FromStr for Spot {
    type Err = NoSpot;

    fn from_str(text: &str) -> Result<Self, NoSpot> {
        let lower = text.trim().to_lowercase();
        let words = lower.strip_prefix("t+").unwrap_or(&lower);
        let (word, rest) =
            words.split_at(words.find(|c: char| !c.is_alphabetic()).unwrap_or(words.len()));
        let number = || match rest.trim_start_matches(['-', ' ']) {
            "" => Some(1),
            digits => digits.parse().ok().filter(|&number| number > 0),
        };
        let spot = match word {
            "" => seconds(rest).map(Self::Time),
            "start" if rest.is_empty() => Some(Self::Time(0.0)),
            "end" if rest.is_empty() => Some(Self::End),
            _ if "decision".starts_with(word) => number().map(Self::Decision),
            _ if "mistake".starts_with(word) => number().map(Self::Mistake),
            _ if "worst".starts_with(word) => number().map(Self::Worst),
            _ => None,
        };
        spot.ok_or_else(|| NoSpot::Unreadable(quoted(&plain(text))))
    }
}

fn seconds(clock: &str) -> Option<f64> {
    let mut parts = clock.trim_end_matches('s').split(':').enumerate();
    parts.try_fold(0.0, |sum, (place, part)| {
        let value: f64 = part.trim().parse().ok()?;
        let limit = if place == 0 { f64::INFINITY } else { 60.0 };
        (place < 3 && (0.0..limit).contains(&value)).then_some(sum * 60.0 + value)
    })
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Time(time_s) => f.write_str(&clock_words(*time_s)),
            Self::Decision(number) => write!(f, "decision-{number}"),
            Self::Mistake(number) => write!(f, "mistake-{number}"),
            Self::Worst(1) => f.write_str("worst"),
            Self::Worst(rank) => write!(f, "worst-{rank}"),
            Self::End => f.write_str("end"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moment_is_read_as_people_type_it() {
        for text in ["04:30", "4:30", "T+04:30", " 270 ", "270s", "0:04:30"] {
            assert_eq!(text.parse(), Ok(Spot::Time(270.0)), "{text}");
        }
        for text in ["mistake-2", "Mistake 2", "m2"] {
            assert_eq!(text.parse(), Ok(Spot::Mistake(2)), "{text}");
        }
        for spot in [Spot::Worst(1), Spot::Worst(3), Spot::Decision(12), Spot::End] {
            assert_eq!(spot.to_string().parse(), Ok(spot));
        }
    }

    #[test]
    fn what_names_no_moment_is_refused() {
        for text in ["", "-5", "4:75", "1:2:3:4", "nan", "inf", "1e999", "mistake-0", "soon", "é"]
        {
            assert!(text.parse::<Spot>().is_err(), "{text}");
        }
    }
}
