//! The library's choices as values of flags. Each variant's doc comment is its help.

use clap::builder::PossibleValue;
use strum::{EnumMessage, VariantArray};

use crate::autopilot::StageKind;
use crate::learn::correction::Encoding;
use crate::log::export::Format;
use crate::mission::{Airframe, Mode};
use crate::pilot::PilotKind;
use crate::session::Simulated;
use crate::teach::Preset;
use crate::teach::evaluate::{Experiment, Fields};
use crate::training::course::Difficulty;

macro_rules! values {
    ($($choice:ty),*) => {$(
        impl clap::ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                Self::VARIANTS
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                let help = self.get_documentation().map(|help| help.trim_end_matches(['.', '\n']));
                Some(PossibleValue::new(<&str>::from(self)).help(help.unwrap_or_default()))
            }
        }
    )*};
}

values!(
    Airframe, Difficulty, Encoding, Experiment, Fields, Format, Mode, PilotKind, Preset, Simulated,
    StageKind
);
