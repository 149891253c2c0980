//! From what a user names on the command line to a mission.

use std::path::Path;

use itertools::Itertools;

use super::{Mission, Opened, Overrides, builtins, limits};
use crate::input::{Problem, SourceText, read_named};

/// Loads a mission file, a ground-station file or, where no file has the name, a built-in mission.
pub fn load(name: impl AsRef<Path>) -> Result<Mission, Problem> {
    Ok(open(&[name], &Overrides::default())?.mission)
}

/// As [`load`], for one route together with any fences, airspace and lists of threats, in any order.
pub fn open(names: &[impl AsRef<Path>], overrides: &Overrides) -> Result<Opened, Problem> {
    let sources: Vec<_> = names.iter().map(read).try_collect()?;
    let mut opened = Opened::from_sources(&sources, overrides)?;
    let paths = names.iter().map(|name| name.as_ref().to_path_buf());
    opened.files.splice(0..0, paths.filter(|path| path.is_file()));
    Ok(opened)
}

/// The text of a file or, where no file has the name, of a built-in mission.
pub fn read(name: impl AsRef<Path>) -> Result<SourceText, Problem> {
    let builtins = builtins().into_iter().map(|builtin| (builtin.name, builtin.text));
    read_named(name.as_ref(), "mission", builtins, limits::FILE_BYTES)
}
