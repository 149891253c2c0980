//! What a pilot answers: a turn, where it came from, why, and what follows.

use serde::Serialize;

use super::{Blocked, Choice, Overruled, Reason};
use crate::plan::{Origin, Swerve, Way, Yielding};
use crate::world::{Cost, Forecast, Point, Turn};

/// The four pilots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "snake_case")]
pub enum PilotKind {
    /// The rules, checked by the planner.
    #[default]
    Default,
    /// The side rules and turn rules alone, with no search.
    Rules,
    /// The rules, with the paper's entropy lookahead.
    Lookahead,
    /// The MILP planner, replanned each step.
    Milp,
}

/// What chose a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Source {
    /// It is what the `rules` pilot would fly, to within a degree.
    #[default]
    Rules,
    /// The planner found a clearly better turn.
    Planner,
    /// No other turn leaves a clear way on.
    Guard,
    Lookahead,
    Milp,
}

/// What chose the sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WaySource {
    #[default]
    Rules,
    Planner,
    Milp,
    Operator,
    /// The operator rejected a better way, so this one is offered.
    #[serde(rename = "operator")]
    Offered,
}

/// A pilot's answer at one turn point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    /// The turn for the next leg.
    pub turn: Turn,
    pub source: Source,
    /// The name of the waypoint that it makes for. A log of format 1 does not have it.
    pub waypoint: String,
    /// What bars the straight line to it, and what is done about it.
    pub passing: Option<Passing>,
    /// The turn rules that fired, whether or not their answer stood.
    pub explanation: Explanation,
    /// Why that answer did not stand.
    pub overruled: Option<Overruled>,
    /// Why it does not lead to the end of the route, if it does not.
    pub blocked: Option<Blocked>,
    /// What follows if this turn, and the advice after it, is flown.
    pub forecast: Forecast,
    /// Where the way to the next waypoint bends round threats and zones, nearest first.
    pub via: Vec<Point>,
    /// The way proposed, whose forecast is the decision's own and so left empty, and then the others.
    pub ways: Vec<Way>,
    pub way_source: WaySource,
    /// Where the plan that it comes from was made.
    pub origin: Option<Origin>,
    /// The aircraft for whose sake it leaves its own way.
    pub yielding: Option<Yielding>,
}

/// How a way deals with a barrier.
#[derive(Clone, Debug, PartialEq)]
pub struct Passing {
    pub choice: Choice,
    /// The barrier's members from left to right, or the two that it goes between, and how many more.
    pub names: Vec<String>,
    pub more: usize,
    /// What the side rules chose, and how, unless the operator had chosen.
    pub rules: Option<(Choice, Explanation)>,
    /// What each of the other ways does about it.
    pub others: Vec<Choice>,
}

impl Decision {
    /// Its own way, with its forecast.
    pub(crate) fn way(&self) -> Way {
        Way { forecast: self.forecast.clone(), ..self.ways.first().cloned().unwrap_or_default() }
    }

    /// Takes a swerve for its turn. What it said of sides stands only if the swerve takes the same.
    pub(crate) fn give_way(&mut self, Swerve { yielding, mut way }: Swerve) {
        self.forecast = std::mem::take(&mut way.forecast);
        self.turn = self.forecast.turns.first().copied().unwrap_or_default();
        match self.ways.first_mut() {
            Some(own) if own.passes == way.passes => *own = way,
            _ => (self.ways, self.passing) = (vec![way], None),
        }
        let (rules, reason) = (self.explanation.turn, Reason::Separation(yielding.name.clone()));
        let overruled = self.overruled.take().unwrap_or(Overruled::Because { rules, reason });
        self.overruled = ((self.turn - rules).abs() > Turn::SAME).then_some(overruled);
        (self.source, self.via, self.yielding) = (Source::Planner, Vec::new(), Some(yielding));
    }

    /// What the side rules chose, if that is not what is done.
    pub fn overruled_side(&self) -> Option<Choice> {
        let passing = self.passing.as_ref()?;
        Some(passing.rules.as_ref()?.0).filter(|&choice| choice != passing.choice)
    }

    /// The hazards that its sentence, its rules and its ways name, some more than once.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let forecasts =
            [&self.forecast].into_iter().chain(self.ways.iter().map(|way| &way.forecast));
        let met = forecasts.flat_map(|it| {
            it.intrusion.iter().map(|it| &it.name).chain(it.closest.iter().map(|it| &it.name))
        });
        let passed = self.ways.iter().flat_map(|way| &way.passes).map(|pass| &pass.name);
        self.passing.iter().flat_map(|it| &it.names).chain(met).chain(passed).map(String::as_str)
    }

    /// Whether either tree's answer did not stand.
    pub fn is_overruled(&self) -> bool {
        self.overruled.is_some() || self.overruled_side().is_some()
    }
}

/// One inference by a tree, in words. It is the computation itself, not an account of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// The turn rules' own answer.
    pub turn: Turn,
    /// The conditions that the rules share, such as `SAM 1 is at 12 o'clock`.
    pub clauses: Vec<String>,
    /// Every rule that fired, strongest first. The weights sum to 1.
    pub rules: Vec<FiredRule>,
    /// The rules' joint vote over the turn labels, from hard left to hard right.
    pub vote: Vec<Vote>,
    /// One minus the vote's normalised entropy: 1 when unanimous, 0 when uniform.
    pub confidence: f64,
}

/// A branch of the tree that applies in some degree.
#[derive(Clone, Debug, PartialEq)]
pub struct FiredRule {
    /// How well it fits the situation: P(B|x), equation 19.
    pub weight: f64,
    /// Its conditions, as places in [`Explanation::clauses`].
    pub when: Vec<usize>,
    /// The label that it favours most, as a place in [`Explanation::vote`].
    pub then: usize,
    /// The turn that a turn rule would give by itself.
    pub turn: Option<Turn>,
    /// The number of training examples behind it.
    pub examples: f64,
    /// It is backed by little data.
    pub thin: bool,
    /// Its label is on the side that modal defuzzification discarded.
    pub outvoted: bool,
}

/// One turn label's share of the vote.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Vote {
    /// `slightly left`, `ahead` and so on.
    pub label: String,
    /// Its probability by Jeffrey's rule, equation 25.
    pub share: f64,
    /// Whether it belongs to the most probable mode, and so counts toward the turn.
    pub counted: bool,
}

/// The confidence in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Confidence {
    /// The vote is gathered on neighbouring labels.
    Confident,
    /// The vote is spread.
    Unsure,
    /// A good part of the vote is for a separate, discarded turn.
    Torn,
}

impl Explanation {
    /// A rule's conditions, in the order that the tree tests them.
    pub fn conditions<'a>(&'a self, rule: &'a FiredRule) -> impl Iterator<Item = &'a str> {
        rule.when.iter().filter_map(|&clause| self.clauses.get(clause).map(String::as_str))
    }

    /// What a rule says by itself: its turn, or else the label that it favours.
    pub fn conclusion(&self, rule: &FiredRule) -> String {
        let label = || self.vote.get(rule.then).map(|vote| vote.label.clone()).unwrap_or_default();
        rule.turn.map_or_else(label, |turn| turn.to_string())
    }

    pub fn confidence_word(&self) -> Confidence {
        let discarded: f64 =
            self.vote.iter().filter(|vote| !vote.counted).map(|vote| vote.share).sum();
        if discarded >= 0.2 {
            Confidence::Torn
        } else if self.confidence < 0.3 {
            Confidence::Unsure
        } else {
            Confidence::Confident
        }
    }
}

/// A turn's cost beside the best turn's, on the truth. It is for grading, never for a trainee.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appraisal {
    /// The cost of flying the turn and then the advice.
    pub cost: Cost,
    /// The cheapest turn found, which may be the turn itself, and its cost.
    pub best_turn: Turn,
    pub best_cost: Cost,
}

impl Appraisal {
    pub fn loss(&self) -> Cost {
        self.cost.over(self.best_cost)
    }
}
