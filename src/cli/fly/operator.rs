//! `--operator`: a built-in simulated operator, or a clone of a real one.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::input::Problem;
use crate::session::{Operator, Simulated};
use crate::training::habits::Habits;

/// Who answers the prompts.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Who {
    Simulated(Simulated),
    Cloned(PathBuf),
}

impl Who {
    pub fn parse(word: &str) -> Result<Self, &'static str> {
        match Simulated::from_str(word, false) {
            Ok(simulated) => Ok(Self::Simulated(simulated)),
            Err(_) if Path::new(word).exists() => Ok(Self::Cloned(word.into())),
            Err(_) => Err("use accept, reject, silent, ideal, or a file from `wilco habits --out`"),
        }
    }

    /// Whether it looks at more of a proposal than its turn.
    pub fn reads_the_screen(&self) -> bool {
        matches!(self, Self::Simulated(Simulated::Ideal) | Self::Cloned(_))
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
