//! The missions that are embedded in the program, from `missions/`.

use include_dir::{Dir, include_dir};

use super::Mission;
use crate::input::{Problem, SourceText};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/missions");

/// An embedded mission file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin {
    /// The name that commands take: the file's, less any leading `NN-` that orders it.
    pub name: &'static str,
    pub text: &'static str,
    /// Whether it is one of the course's missions, from `missions/course/`.
    pub in_course: bool,
}

impl Builtin {
    pub fn load(&self) -> Result<Mission, Problem> {
        Mission::parse(&SourceText::new(self.name, self.text))
    }
}

/// Every built-in mission, easiest first, and the course's last.
pub fn builtins() -> Vec<Builtin> {
    let course = FOLDER.get_dir("course").into_iter().flat_map(Dir::files);
    let mut files: Vec<_> =
        FOLDER.files().map(|f| (false, f)).chain(course.map(|f| (true, f))).collect();
    files.sort_by_key(|(in_course, file)| (*in_course, file.path()));
    let builtin = |(in_course, file): (bool, &'static include_dir::File)| {
        let stem = file.path().file_name()?.to_str()?.strip_suffix(".toml")?;
        let name = stem.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches('-');
        Some(Builtin { name, text: file.contents_utf8()?, in_course })
    };
    files.into_iter().filter_map(builtin).collect()
}

/// The built-in mission of this name.
pub fn builtin(name: &str) -> Option<Builtin> {
    builtins().into_iter().find(|builtin| builtin.name == name)
}
