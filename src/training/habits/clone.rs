//! A clone of the operator: its file, and how it answers proposals.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::attributes::{NAMES, attributes};
use super::cases::Runs;
use crate::input::{Flaw, Kind, MIB, Problem, SourceText, Within, count, plain};
use crate::learn::correction::{Amount, RawRule, Rules};
use crate::session::{Flight, Intent, Operator, Tell};
use crate::supervise::{Appraised, Correction, Order, Proposal, ProposalId};
use crate::world::Turn;

const PREAMBLE: &str = "\
# A clone of an operator, for `wilco fly --operator`. In each list the first rule that matches
# decides: whether to override a proposal; whether by a correction, or else by steering, or else by
# ordering another way, rather than by rejecting; and by how many degrees from the proposed heading,
# right positive. After `patience` overrides in a row, corrections apart, it lets one proposal pass.
";

/// How an operator treats the proposals that ask, or those that do not.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Habit {
    pub overrides: Rules<bool>,
    /// Whether an override marks or dismisses a threat.
    pub corrects: Rules<bool>,
    /// Whether any other gives a heading.
    pub steers: Rules<bool>,
    /// Whether any other orders another way, rather than rejecting.
    pub passes: Rules<bool>,
    /// The Refined Decision: degrees from the proposed heading.
    pub by: Rules<Amount>,
    /// The most overrides in a row, corrections apart. An override can bring about the very thing
    /// that called for it, such as a large turn, and rules alone would then refuse for ever.
    pub patience: Option<usize>,
}

/// What a clone has done lately with one aircraft.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Memory {
    last: Option<ProposalId>,
    /// The runs before that proposal, which may be put again, and after it.
    before: Runs,
    after: Runs,
    /// The turn that it means to steer, with the mission time of its turn point.
    steering: Option<(f64, Turn)>,
}

/// A clone of an operator.
#[derive(Clone, Debug, PartialEq)]
pub struct Habits {
    pub operator: String,
    /// Where a habit is not known, proposals are accepted.
    pub(super) asked: Option<Habit>,
    pub(super) unasked: Option<Habit>,
    /// Whether it does as radio calls ask, and accepts hand-overs.
    heeds_calls: bool,
    /// By the aircraft's place in the fleet.
    memories: HashMap<usize, Memory>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawHabits {
    kind: String,
    format: u32,
    operator: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    heeds_calls: bool,
    asked: Option<RawHabit>,
    unasked: Option<RawHabit>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawHabit {
    patience: Option<usize>,
    overrides: Vec<RawRule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    corrects: Vec<RawRule>,
    #[serde(default)]
    steers: Vec<RawRule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    passes: Vec<RawRule>,
    #[serde(default)]
    by: Vec<RawRule>,
}

impl RawHabit {
    fn read(&self) -> Result<Habit, Flaw> {
        Ok(Habit {
            overrides: Rules::read(&self.overrides, &NAMES).key("overrides")?,
            steers: Rules::read(&self.steers, &NAMES).key("steers")?,
            corrects: Rules::read(&self.corrects, &NAMES).key("corrects")?,
            passes: Rules::read(&self.passes, &NAMES).key("passes")?,
            by: Rules::read(&self.by, &NAMES).key("by")?,
            patience: self.patience,
        })
    }

    fn of(habit: &Habit) -> Self {
        let [overrides, corrects, steers, passes] =
            [&habit.overrides, &habit.corrects, &habit.steers, &habit.passes]
                .map(|it| it.raw(&NAMES));
        Self {
            patience: habit.patience,
            overrides,
            corrects,
            steers,
            passes,
            by: habit.by.raw(&NAMES),
        }
    }
}

impl Habits {
    pub(super) fn new(
        operator: String,
        asked: Option<Habit>,
        unasked: Option<Habit>,
        heeds_calls: bool,
    ) -> Self {
        Self { operator, asked, unasked, heeds_calls, memories: HashMap::new() }
    }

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
        Ok(Self::new(plain(&raw.operator), asked, unasked, raw.heeds_calls))
    }

    pub fn text(&self) -> Result<String, toml::ser::Error> {
        let [asked, unasked] = [&self.asked, &self.unasked].map(|h| h.as_ref().map(RawHabit::of));
        let (kind, operator) = ("habits".to_owned(), self.operator.clone());
        let raw = RawHabits {
            kind,
            format: Kind::Habits.newest_format(),
            operator,
            heeds_calls: self.heeds_calls,
            asked,
            unasked,
        };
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
        let memory = self.memories.entry(flight.place()).or_default();
        // To steer it first rejects, and that may bring another way, which it had not asked for.
        if let Some((at_s, turn)) = memory.steering
            && at_s == proposal.at_s
            && flight.selected().ledger.offer.is_some()
        {
            return Intent::Steer(turn);
        }
        let Memory { last, before, after, .. } = *memory;
        let before = match last {
            Some(last) if last < proposal.id => after,
            Some(last) if last == proposal.id => before,
            // Numbers begin again with each flight.
            _ => Runs::default(),
        };
        let habit = if proposal.prompt { &self.asked } else { &self.unasked };
        let intent = habit.as_ref().and_then(|it| it.overriding(flight, proposal, before));
        let after = match &intent {
            Some(Intent::Order(Order::Correct(_))) => before,
            intent => before.after(proposal.prompt, intent.is_some()),
        };
        let steering = match intent {
            Some(Intent::Steer(turn)) => Some((proposal.at_s, turn)),
            _ => None,
        };
        *memory = Memory { last: Some(proposal.id), before, after, steering };
        intent.unwrap_or(Intent::Accept)
    }

    fn heeds_calls(&self) -> bool {
        self.heeds_calls
    }
}

impl Habit {
    /// How it overrides a proposal, if it does.
    fn overriding(&self, flight: &Flight, proposal: &Proposal, runs: Runs) -> Option<Intent> {
        let seen = attributes(flight, proposal);
        if !self.overrides.acts(&seen) {
            None
        } else if self.corrects.acts(&seen) {
            correction(flight, proposal).map(|it| Intent::Order(Order::Correct(it)))
        } else if self.patience.is_some_and(|most| runs.of(proposal.prompt) >= most) {
            None
        } else if self.steers.acts(&seen) {
            let turn = proposal.turn() + Turn::from_degrees(self.by.amount(&seen));
            Some(Intent::Steer(turn.limited(flight.selected().progress.aircraft.max_turn)))
        } else if self.passes.acts(&seen) {
            let way = flight.selected().other_ways().into_iter().next();
            way.map(|passes| Intent::Order(Order::Pass(passes)))
        } else {
            Some(Intent::Reject)
        }
    }
}

/// What the screen calls for or, with no tell, the marking of the nearest threat, once.
fn correction(flight: &Flight, proposal: &Proposal) -> Option<Correction> {
    flight.tells(flight.selected()).first().map(Tell::correction).or_else(|| {
        let nearest = flight.map().nearest_threat(proposal.start().position)?.name;
        let is_new = flight.corrections.iter().all(|told| told.name() != nearest);
        is_new.then(|| Correction::Confirm(nearest.into()))
    })
}
