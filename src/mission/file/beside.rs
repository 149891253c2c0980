//! The files that a mission file names, and what it says about them.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::input::{Flaw, Problem, SourceText, Within};
use crate::mission::limits;

/// A list that may be written as its only item.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "text in quotes, or a list of such")]
pub(super) enum Texts {
    One(String),
    Many(Vec<String>),
}

impl Default for Texts {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl Texts {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Many(texts) => texts,
        }
    }
}

#[derive(Default)]
pub(in crate::mission) struct Beside {
    /// Every file that is named.
    pub paths: Vec<PathBuf>,
    pub airspace: Vec<SourceText>,
    pub fences: Vec<SourceText>,
    /// What of its list of threats was not used.
    pub unused: Option<String>,
    pub height_m: Option<f64>,
    /// Unlike the draft's, this tells a ground at sea level from one that is not known.
    pub elevation_m: Option<f64>,
    pub authorised: Vec<String>,
}

/// Where a file is that a mission names by its path from the mission's folder.
pub(super) fn path_from(mission: &SourceText, name: &str) -> PathBuf {
    let path = Path::new(mission.name());
    path.parent().unwrap_or(path).join(name)
}

impl Beside {
    /// Reads the files under a key. One that cannot be read at all is a fault on that key's line.
    pub(super) fn read(
        &mut self,
        mission: &SourceText,
        key: &str,
        names: &[String],
    ) -> Result<Vec<SourceText>, Problem> {
        let on_key = |problem: Problem| match problem.line {
            Some(_) => problem,
            None => {
                let cause = format!("{}: {}", problem.file, problem.cause);
                mission.locate(Flaw::new(cause, problem.remedy).key(key))
            }
        };
        let paths = names.iter().map(|name| path_from(mission, name));
        self.paths.extend(paths.clone());
        paths.map(|path| SourceText::read(path, limits::FILE_BYTES).map_err(on_key)).collect()
    }
}
