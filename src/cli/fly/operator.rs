//! `--operator`: a built-in simulated operator, or a clone of a real one, and its failings.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::input::{Problem, plain};
use crate::session::{Operator, Simulated};
use crate::training::course::Manner;
use crate::training::habits::Habits;

/// How a simulated operator falls short.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
pub struct Failings {
    /// The chance, from 0 to 1, that the simulated operator presses y, n or nothing without looking
    /// [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = |text: &str| within(text, 0.0, 1.0))]
    lapses: Option<f64>,
    /// The median of its response times, which then vary as a person's do [default: always 1]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| within(text, 0.01, 3600.0))]
    response_s: Option<f64>,
}

impl Failings {
    pub fn manner(self) -> Manner {
        Manner { lapses: self.lapses.unwrap_or(0.0), response_s: self.response_s }
    }
}

fn within(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("give a number from {least} to {most}"))
}

/// The value of `--trainee`.
pub fn trainee_name(text: &str) -> Result<String, &'static str> {
    if plain(text).trim().is_empty() { Err("give a name") } else { Ok(text.into()) }
}

/// Who answers the prompts.
#[derive(Clone, Debug, PartialEq)]
pub enum Who {
    Simulated(Simulated),
    Cloned(PathBuf),
}

impl Who {
    pub fn parse(word: &str) -> Result<Self, &'static str> {
        match Simulated::from_str(word, false) {
            Ok(simulated) => Ok(Self::Simulated(simulated)),
            Err(_) if Path::new(word).exists() => Ok(Self::Cloned(word.into())),
            Err(_) => Err(
                "use accept, reject, silent, diligent, ideal, or a file from `wilco habits --out`",
            ),
        }
    }

    /// Whether it looks at more of a proposal than its turn.
    pub fn reads_the_screen(&self) -> bool {
        matches!(self, Self::Simulated(Simulated::Ideal | Simulated::Diligent) | Self::Cloned(_))
    }

    /// The operator, and its name in a log.
    pub fn seat(&self) -> Result<(Box<dyn Operator>, String), Problem> {
        Ok(match self {
            Self::Simulated(simulated) => {
                let name = simulated.to_possible_value().map(|value| value.get_name().to_owned());
                (Box::new(*simulated), name.unwrap_or_default())
            }
            Self::Cloned(path) => {
                let habits = Habits::load(path)?;
                let name = format!("clone of {}", habits.operator);
                (Box::new(habits), name)
            }
        })
    }
}
