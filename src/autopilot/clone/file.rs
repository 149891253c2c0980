//! The clone file: versioned TOML that a person can read, diff and edit.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::{Autopilot, Channel, Corrector, Model};
use crate::autopilot::flying::{Control, LONGEST_DELAY, StageKind, TICK_S};
use crate::input::{
    FORMAT, Flaw, Kept, Kind, MIB, Problem, SourceText, Within, check_range, plain, read_named,
};
use crate::learn::correction::{Encoding, RawRule, Rules};
use crate::world::rounded;

const LONGEST_WAIT_S: f64 = 10.0;

const PREAMBLE: &str = "\
# A cloned autopilot. For each control and stage, the first coarse rule that matches says whether to
# act, and the first refined rule that matches says by how much. `wilco autopilot rules` lists them.
";

/// The clones that ship with Wilco, by name. The first flies in the console.
const SHIPPED: [(&str, &str); 4] = [
    ("clauses", include_str!("../../../trees/autopilot.toml")),
    ("multivariate", include_str!("../../../trees/autopilot-multivariate.toml")),
    ("univariate", include_str!("../../../trees/autopilot-univariate.toml")),
    ("direct", include_str!("../../../trees/autopilot-direct.toml")),
];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawClone {
    kind: String,
    format: u32,
    model: Model,
    encoding: Encoding,
    #[serde(default)]
    origin: String,
    aileron: RawChannel,
    elevator: RawChannel,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawChannel {
    delay_s: f64,
    wait_s: f64,
    left: RawCorrector,
    level: RawCorrector,
    right: RawCorrector,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawCorrector {
    coarse: Vec<RawRule>,
    refined: Vec<RawRule>,
}

impl Autopilot {
    pub const BYTE_LIMIT: u64 = 16 * MIB;

    /// The names of the shipped clones, the console's first.
    pub fn shipped() -> [&'static str; 4] {
        SHIPPED.map(|(name, _)| name)
    }

    /// Reads a file or, where there is none, the shipped clone of that name.
    pub fn load(path_or_name: impl AsRef<Path>) -> Result<Self, Problem> {
        Self::parse(&read_named(path_or_name.as_ref(), "clone", SHIPPED, Self::BYTE_LIMIT)?)
    }

    pub fn parse(source: &SourceText) -> Result<Self, Problem> {
        source.expect(Kind::Autopilot)?;
        let raw: RawClone = source.parse_toml()?;
        let read = |raw: &RawChannel, control: Control| {
            raw.read(control).key(&control.to_string()).map_err(|flaw| source.locate(flaw))
        };
        let channels =
            [read(&raw.aileron, Control::Aileron)?, read(&raw.elevator, Control::Elevator)?];
        Ok(Self { model: raw.model, encoding: raw.encoding, origin: plain(&raw.origin), channels })
    }

    /// The text of its file, which reads back as exactly this clone.
    pub fn text(&self) -> Result<String, toml::ser::Error> {
        let [aileron, elevator] = Control::BOTH.map(|control| {
            let (channel, names) = (&self.channels[control as usize], control.attributes());
            let [left, level, right] = channel.stages.each_ref().map(|stage| RawCorrector {
                coarse: stage.coarse.raw(names),
                refined: stage.refined.raw(names),
            });
            let [delay_s, wait_s] =
                [channel.delay, channel.wait].map(|t| rounded(t as f64 * TICK_S, 1));
            RawChannel { delay_s, wait_s, left, level, right }
        });
        let (model, encoding, origin) = (self.model, self.encoding, self.origin.clone());
        let kind = "autopilot".to_owned();
        let raw = RawClone { kind, format: FORMAT, model, encoding, origin, aileron, elevator };
        Ok(format!("{PREAMBLE}{}", toml::to_string_pretty(&raw)?))
    }

    /// What it is, in a line.
    pub fn summary(&self) -> String {
        let model = match self.model {
            Model::Incremental => "an Incremental Correction clone",
            Model::Direct => "a direct clone",
        };
        let trees = match self.encoding {
            Encoding::Clauses => "clause lists".to_owned(),
            encoding => format!("{encoding} trees"),
        };
        format!("{model} in {trees}, at most {} {} a stage", self.size(), self.encoding.size_unit())
    }
}

/// A clone with the text of its file, by whose hash a log names it.
#[derive(Clone, Debug)]
pub struct CloneFile {
    pub autopilot: Arc<Autopilot>,
    pub(crate) kept: Arc<Kept>,
}

impl CloneFile {
    /// The clone that flies in the console.
    pub fn builtin() -> Result<Self, Problem> {
        static BUILTIN: LazyLock<Result<CloneFile, Problem>> = LazyLock::new(|| {
            let [(name, text), ..] = SHIPPED;
            CloneFile::parse(&SourceText::new(name, text))
        });
        BUILTIN.clone()
    }

    /// As [`Autopilot::load`].
    pub fn load(path_or_name: impl AsRef<Path>) -> Result<Self, Problem> {
        Self::parse(&read_named(path_or_name.as_ref(), "clone", SHIPPED, Autopilot::BYTE_LIMIT)?)
    }

    fn parse(source: &SourceText) -> Result<Self, Problem> {
        Ok(Self { autopilot: Autopilot::parse(source)?.into(), kept: Kept::new(source).into() })
    }
}

impl RawChannel {
    fn read(&self, control: Control) -> Result<Channel, Flaw> {
        let ticks = |key: &str, seconds: f64, range| {
            let ticks = check_range(key, seconds, range)? / TICK_S;
            if (ticks - ticks.round()).abs() > 1e-6 {
                let cause = format!("`{key}` is not a whole number of ticks");
                return Err(Flaw::new(cause, "give it to a tenth of a second").key(key));
            }
            Ok(ticks.round() as usize)
        };
        let names = control.attributes();
        let stage = |raw: &RawCorrector, stage: StageKind| {
            Ok(Corrector {
                coarse: Rules::read(&raw.coarse, names).key("coarse").key(stage.key())?,
                refined: Rules::read(&raw.refined, names).key("refined").key(stage.key())?,
            })
        };
        Ok(Channel {
            delay: ticks("delay_s", self.delay_s, 0.0..=LONGEST_DELAY as f64 * TICK_S)?,
            wait: ticks("wait_s", self.wait_s, TICK_S..=LONGEST_WAIT_S)?,
            stages: [
                stage(&self.left, StageKind::Left)?,
                stage(&self.level, StageKind::Level)?,
                stage(&self.right, StageKind::Right)?,
            ],
        })
    }
}
