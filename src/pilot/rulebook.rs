//! A tree file bound to the aircraft's attributes: the turn rules and side rules that a pilot flies by.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use arrayvec::ArrayVec;
use itertools::Itertools;

use super::attribute::{Attribute, Measure};
use super::side_rules::SideRules;
use super::sight::{Sight, steps_per_unit};
use super::wording;
use crate::input::{Flaw, Kept, MIB, Problem, SourceText, Within, quoted, read_named, suggest};
use crate::learn::ldt::{
    Condition, Distribution, Labelled, MAX_ATTRIBUTES, Tree, TreeFile, Variable,
};
use crate::world::{Aircraft, Turn};

/// The largest tree file: room for the paper's 83,521 rules several times over.
pub const MAX_TREE_BYTES: u64 = 64 * MIB;

/// The embedded trees, by name.
const BUILTINS: [(&str, &str); 2] = [
    ("default", include_str!("../../trees/default.toml")),
    ("paper", include_str!("../../trees/paper.toml")),
];

/// A checked tree file, with its text.
#[derive(Debug)]
pub struct Rulebook {
    turn: Labelled,
    side: Arc<SideRules>,
    training: toml::Table,
    attributes: Vec<Attribute>,
    pub(crate) kept: Arc<Kept>,
}

impl Rulebook {
    pub fn builtin() -> Result<Arc<Self>, Problem> {
        static DEFAULT: OnceLock<Result<Arc<Rulebook>, Problem>> = OnceLock::new();
        DEFAULT.get_or_init(|| Self::parse(&SourceText::new(BUILTINS[0].0, BUILTINS[0].1))).clone()
    }

    /// A tree file or, where there is no such file, the built-in tree `default` or `paper`.
    pub fn load(path: impl AsRef<Path>) -> Result<Arc<Self>, Problem> {
        match read_named(path.as_ref(), "tree", BUILTINS, MAX_TREE_BYTES)? {
            source if source.text() == BUILTINS[0].1 => Self::builtin(),
            source => Self::parse(&source),
        }
    }

    /// Parses and checks a tree file. One with no side rules takes the built-in ones.
    pub fn parse(source: &SourceText) -> Result<Arc<Self>, Problem> {
        let TreeFile { main: turn, side, training } = TreeFile::parse(source)?;
        let side = match side {
            Some(side) => {
                SideRules::bind(side).key("side").map_err(|flaw| source.locate(flaw))?.into()
            }
            None => Self::builtin()?.side.clone(),
        };
        let bind = |(i, variable)| bind(variable).item(i).key("attribute");
        let attributes = turn
            .tree
            .attributes()
            .iter()
            .enumerate()
            .map(bind)
            .try_collect()
            .map_err(|flaw| source.locate(flaw))?;
        Ok(Arc::new(Self { turn, side, training, attributes, kept: Kept::new(source).into() }))
    }

    pub fn text(&self) -> &str {
        &self.kept.text
    }

    /// The SHA-256 of the text, in hexadecimal.
    pub fn hash(&self) -> &str {
        self.kept.hash()
    }

    pub(crate) fn turn_rules(&self) -> &Labelled {
        &self.turn
    }

    pub fn side_rules(&self) -> &SideRules {
        &self.side
    }

    /// The tree of the turn rules.
    pub fn tree(&self) -> &Tree {
        &self.turn.tree
    }

    /// The names of the turn labels, from left to right.
    pub fn labels(&self) -> &[String] {
        &self.turn.labels
    }

    /// The settings and seed that made it.
    pub fn training(&self) -> &toml::Table {
        &self.training
    }

    /// What each of the tree's attributes measures.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// A condition of a turn rule in words, after any other, with things named by their roles.
    pub fn condition_words(
        &self,
        condition: Condition,
        before: Option<Condition>,
        aircraft: &Aircraft,
    ) -> String {
        self.clause(condition, before, aircraft, None)
    }

    /// The turn that a vote comes to by modal defuzzification, for this aircraft.
    pub fn turn_for(&self, vote: &Distribution, aircraft: &Aircraft) -> Turn {
        Turn::from_degrees(vote.modal_expected(self.tree().values()) / steps_per_unit(aircraft))
            .limited(aircraft.max_turn)
    }

    pub(super) fn clause(
        &self,
        condition: Condition,
        before: Option<Condition>,
        aircraft: &Aircraft,
        sight: Option<&Sight>,
    ) -> String {
        let partition = &self.tree().attributes()[condition.attribute].partition;
        wording::clause(
            self.attributes[condition.attribute],
            partition,
            condition.element,
            before.map(|it| self.attributes[it.attribute].subject),
            aircraft,
            sight,
        )
    }

    pub(super) fn inputs(&self, sight: &Sight) -> ArrayVec<f64, MAX_ATTRIBUTES> {
        self.attributes.iter().map(|attribute| attribute.value(sight)).collect()
    }

    pub(super) fn turn(&self, sight: &Sight) -> Turn {
        self.turn_for(&self.tree().infer(&self.inputs(sight)), &sight.situation.aircraft)
    }
}

fn bind(variable: &Variable) -> Result<Attribute, Flaw> {
    let name = &variable.name;
    let attribute = Attribute::named(name).ok_or_else(|| {
        let remedy = suggest(name, Attribute::ALL.iter().map(|known| known.name));
        Flaw::new(format!("unknown attribute {}", quoted(name)), remedy).key("name")
    })?;
    match (attribute.measure == Measure::Bearing, variable.partition.period()) {
        (true, Some(360.0)) | (false, None) => Ok(attribute),
        (true, _) => {
            Err(Flaw::new(format!("`{name}` is a bearing"), "give it `period = 360`").key("period"))
        }
        (false, _) => {
            Err(Flaw::new(format!("`{name}` is not a bearing"), "remove its `period`")
                .key("period"))
        }
    }
}
