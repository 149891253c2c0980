//! From what a user names on the command line to a mission.

use std::path::Path;

use super::{Mission, builtin, builtins, limits};
use crate::input::{Problem, Source, nearest};

/// Loads a mission file or, where no such file exists, the built-in mission of that name.
pub fn load(name: impl AsRef<Path>) -> Result<Mission, Problem> {
    let path = name.as_ref();
    let word = path.to_string_lossy();
    if !path.is_file()
        && let Some(builtin) = builtin(&word)
    {
        return builtin.load();
    }
    if matches!(path.try_exists(), Ok(false)) {
        let remedy = match nearest(&word, builtins().iter().map(|builtin| builtin.name)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "check the path, or list the built-in missions with `wilco missions`".into(),
        };
        return Err(Problem::new(word, "there is no such file or built-in mission", remedy));
    }
    Mission::parse(&Source::read(path, limits::FILE_BYTES)?)
}
