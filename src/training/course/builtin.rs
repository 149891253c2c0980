//! The courses that are embedded in the program, and finding a course by what a user calls it.

use std::path::Path;

use super::Course;
use crate::input::{MIB, Problem, SourceText, read_named};
use crate::mission;

const FILE_BYTES: u64 = 4 * MIB;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin {
    pub name: &'static str,
    text: &'static str,
}

/// Every built-in course, in the order that they should be taken.
pub fn builtins() -> [Builtin; 3] {
    [
        Builtin { name: "tutorial", text: include_str!("builtin/tutorial.toml") },
        Builtin { name: "basic", text: include_str!("builtin/basic.toml") },
        Builtin { name: "fleet", text: include_str!("builtin/fleet.toml") },
    ]
}

pub fn builtin(name: &str) -> Option<Builtin> {
    builtins().into_iter().find(|builtin| builtin.name == name)
}

impl Builtin {
    pub fn load(&self) -> Result<Course, Problem> {
        Course::parse(&SourceText::new(self.name, self.text), None)
    }

    /// The names and texts of the files of an editable copy: `course.toml`, then its missions.
    pub fn files(&self) -> Vec<(String, String)> {
        let (mut course, mut files) = (self.text.to_owned(), Vec::new());
        for mission::Builtin { name, text, .. } in mission::builtins() {
            let line = format!("mission = \"{name}\"");
            if course.contains(&line) {
                course = course.replace(&line, &format!("mission = \"{name}.toml\""));
                files.push((format!("{name}.toml"), text.to_owned()));
            }
        }
        files.insert(0, ("course.toml".into(), course));
        files
    }
}

/// Loads a course file, the `course.toml` in a folder, or else the built-in course of that name.
pub fn load(name: impl AsRef<Path>) -> Result<Course, Problem> {
    let name = name.as_ref();
    let within = name.join("course.toml");
    let path = if within.is_file() { &within } else { name };
    let source = read_named(path, "course", builtins().map(|it| (it.name, it.text)), FILE_BYTES)?;
    Course::parse(&source, path.parent().filter(|_| path.is_file()))
}
