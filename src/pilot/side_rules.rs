//! The side rules: the tree that chooses left, through or right for whatever bars the way.

use arrayvec::ArrayVec;
use itertools::Itertools;
use strum::VariantArray;

use super::look::{Barrier, Choice};
use super::sight::unit_km;
use super::wording::about;
use crate::input::{Flaw, Within, quoted, suggest};
use crate::learn::ldt::{Condition, Labelled, MAX_ATTRIBUTES, Tree, Variable};
use crate::world::Aircraft;

/// What the side rules may test. Each is one of a [`Barrier`]'s figures, in steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
pub enum SideAttribute {
    #[strum(serialize = "lean_steps")]
    Lean,
    #[strum(serialize = "offset_steps")]
    Offset,
    #[strum(serialize = "crowding_steps")]
    Crowding,
    #[strum(serialize = "thinnest_steps")]
    Thinnest,
    #[strum(serialize = "round_steps")]
    Round,
}

impl SideAttribute {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn value(self, barrier: &Barrier, aircraft: &Aircraft) -> f64 {
        let km = match self {
            Self::Lean => barrier.lean_km,
            Self::Offset => barrier.offset_km,
            Self::Crowding => barrier.crowding_km,
            Self::Thinnest => barrier.thinnest_km,
            Self::Round => barrier.round_km,
        };
        (km / unit_km(aircraft)).clamp(-999.0, 999.0)
    }

    /// The value that it has in the mirror image of a situation.
    pub fn mirrored(self, value: f64) -> f64 {
        if matches!(self, Self::Lean | Self::Offset | Self::Crowding) { -value } else { value }
    }

    /// One of some peaks, as a clause.
    fn clause(self, peaks: &[f64], element: usize, aircraft: &Aircraft) -> String {
        let (peak, is_last) = (peaks[element], element + 1 == peaks.len());
        let (time, is_end) = (about(peak, aircraft), is_last || element == 0 && peak < 0.0);
        let time = if is_end { format!("{time} or more") } else { format!("about {time}") };
        let (better, worse) = if peak > 0.0 { ("left", "right") } else { ("right", "left") };
        match self {
            Self::Lean if peak == 0.0 => "both ways round look as long".into(),
            Self::Lean => format!("the {better} way looks shorter by {time}"),
            Self::Offset if peak == 0.0 => "both edges are as near".into(),
            Self::Offset => format!("the {better} edge is the nearer"),
            Self::Crowding if peak == 0.0 => "neither side is more crowded".into(),
            Self::Crowding if is_end => format!("the {worse} side is much more crowded"),
            Self::Crowding => format!("the {worse} side is a little more crowded"),
            Self::Thinnest if peak <= 0.0 => "going through risks next to nothing".into(),
            Self::Thinnest if is_last => "there is no thin place to go through".into(),
            Self::Thinnest => format!("going through risks {time}"),
            Self::Round if peak <= 0.0 => "going round is no further".into(),
            Self::Round => format!("going round adds {time}"),
        }
    }
}

/// A tree bound to a barrier's attributes.
#[derive(Debug)]
pub struct SideRules {
    labelled: Labelled,
    attributes: Vec<SideAttribute>,
    choices: Vec<Choice>,
}

impl SideRules {
    pub fn bind(labelled: Labelled) -> Result<Self, Flaw> {
        let attribute = |(i, Variable { name, .. }): (usize, &Variable)| {
            let known = SideAttribute::VARIANTS.iter().copied();
            let unknown = || {
                Flaw::new(
                    format!("unknown attribute {}", quoted(name)),
                    suggest(name, known.clone().map(SideAttribute::name)),
                )
            };
            known
                .clone()
                .find(|it| it.name() == name)
                .ok_or_else(unknown)
                .key("name")
                .item(i)
                .key("attribute")
        };
        let choice = |label: &String| {
            let flaw = |_| {
                Flaw::new(
                    format!("{} is not a side", quoted(label)),
                    "use `left`, `through` and `right`",
                )
            };
            label.parse().map_err(flaw).key("labels").key("output")
        };
        let attributes =
            labelled.tree.attributes().iter().enumerate().map(attribute).try_collect()?;
        Ok(Self {
            attributes,
            choices: labelled.labels.iter().map(choice).try_collect()?,
            labelled,
        })
    }

    pub fn labelled(&self) -> &Labelled {
        &self.labelled
    }

    pub fn tree(&self) -> &Tree {
        &self.labelled.tree
    }

    pub fn condition_words(
        &self,
        Condition { attribute, element }: Condition,
        aircraft: &Aircraft,
    ) -> String {
        self.attributes[attribute].clause(
            self.tree().attributes()[attribute].partition.peaks(),
            element,
            aircraft,
        )
    }

    pub fn inputs(&self, barrier: &Barrier, aircraft: &Aircraft) -> ArrayVec<f64, MAX_ATTRIBUTES> {
        self.attributes.iter().map(|attribute| attribute.value(barrier, aircraft)).collect()
    }

    /// The label with the most votes.
    pub fn choose(&self, barrier: &Barrier, aircraft: &Aircraft) -> Choice {
        self.choices[self.tree().infer(&self.inputs(barrier, aircraft)).most_probable()]
    }
}
