//! A clone of the operator: its file, and how it answers proposals.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::attributes::{NAMES, attributes};
use crate::input::{FORMAT, Flaw, Kind, MIB, Problem, SourceText, Within, count, plain};
use crate::learn::correction::{Amount, RawRule, Rules};
use crate::session::{Flight, Intent, Operator};
use crate::supervise::Appraised;
use crate::world::Turn;

const PREAMBLE: &str = "\
# A clone of an operator, for `wilco fly --operator`. In each list the first rule that matches
# decides: whether to override a proposal, whether by steering rather than rejecting, and by how many
# degrees from the proposed heading, right positive.
";

/// How an operator treats the proposals that ask, or those that do not.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Habit {
    pub overrides: Rules<bool>,
    /// Whether an override gives a heading, rather than holding the present one.
    pub steers: Rules<bool>,
    /// The Refined Decision: degrees from the proposed heading.
    pub by: Rules<Amount>,
}

/// A clone of an operator.
#[derive(Clone, Debug, PartialEq)]
pub struct Habits {
    pub operator: String,
    /// Where a habit is not known, proposals are accepted.
    pub(super) asked: Option<Habit>,
    pub(super) unasked: Option<Habit>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawHabits {
    kind: String,
    format: u32,
    operator: String,
    asked: Option<RawHabit>,
    unasked: Option<RawHabit>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawHabit {
    overrides: Vec<RawRule>,
    #[serde(default)]
    steers: Vec<RawRule>,
    #[serde(default)]
    by: Vec<RawRule>,
}

impl RawHabit {
    fn read(&self) -> Result<Habit, Flaw> {
        Ok(Habit {
            overrides: Rules::read(&self.overrides, &NAMES).key("overrides")?,
            steers: Rules::read(&self.steers, &NAMES).key("steers")?,
            by: Rules::read(&self.by, &NAMES).key("by")?,
        })
    }

    fn of(habit: &Habit) -> Self {
        let Habit { overrides, steers, by } = habit;
        Self { overrides: overrides.raw(&NAMES), steers: steers.raw(&NAMES), by: by.raw(&NAMES) }
    }
}

impl Habits {
    pub fn load(path: &Path) -> Result<Self, Problem> {
        Self::parse(&SourceText::read(path, 16 * MIB)?)
    }

    pub fn parse(source: &SourceText) -> Result<Self, Problem> {
        source.expect(Kind::Habits)?;
        let raw: RawHabits = source.parse_toml()?;
        let read = |raw: Option<RawHabit>, key| {
            raw.map(|raw| raw.read().key(key).map_err(|flaw| source.locate(flaw))).transpose()
        };
        let (asked, unasked) = (read(raw.asked, "asked")?, read(raw.unasked, "unasked")?);
        Ok(Self { operator: plain(&raw.operator), asked, unasked })
    }

    pub fn text(&self) -> Result<String, toml::ser::Error> {
        let [asked, unasked] = [&self.asked, &self.unasked].map(|h| h.as_ref().map(RawHabit::of));
        let (kind, operator) = ("habits".to_owned(), self.operator.clone());
        let raw = RawHabits { kind, format: FORMAT, operator, asked, unasked };
        Ok(format!("{PREAMBLE}{}", toml::to_string_pretty(&raw)?))
    }

    /// What it is, in a line.
    pub fn summary(&self) -> String {
        let rules = self.asked.iter().chain(&self.unasked).flat_map(|habit| &habit.overrides.0);
        let overriding = rules.filter(|rule| rule.then).count();
        format!("a clone of {}, with {} for overriding", self.operator, count(overriding, "rule"))
    }
}

impl Operator for Habits {
    fn choose(&mut self, flight: &Flight, Appraised { proposal, .. }: &Appraised) -> Intent {
        let seen = attributes(flight, proposal);
        match if proposal.prompt { &self.asked } else { &self.unasked } {
            Some(habit) if habit.overrides.acts(&seen) && habit.steers.acts(&seen) => {
                let turn = proposal.turn() + Turn::from_degrees(habit.by.amount(&seen));
                Intent::Steer(turn.limited(flight.mission.aircraft.max_turn))
            }
            Some(habit) if habit.overrides.acts(&seen) => Intent::Reject,
            _ => Intent::Accept,
        }
    }
}
