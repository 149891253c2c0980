//! `wilco course --waive` and `--reopen`: an instructor's ruling on an attempt.

use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

use super::progress::now;
use super::results::headline;
use crate::cli::fly::trainee_name;
use crate::input::{Problem, listed, plain, quoted, suggest};
use crate::log::{called_simulated, user_name};
use crate::training::course::{self, Course, Ruled, Step, Transcript, is_same_name};

#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("ruling")
    .requires_all(["course", "trainee", "reason"])
    .conflicts_with_all(["results", "operator", "restart", "tree", "out", "participant"]))]
pub struct Args {
    /// Let the trainee's last attempt at this step stand, though it failed. A step goes by its name
    /// or its number
    #[arg(long, value_name = "STEP", group = "ruling")]
    waive: Option<String>,
    /// Give back the trainee's last attempt at this step, so that they take it again
    #[arg(long, value_name = "STEP", group = "ruling")]
    reopen: Option<String>,
    /// Why it is waived or reopened, for the record
    #[arg(long, value_name = "TEXT", requires = "ruling", value_parser = reason)]
    reason: Option<String>,
    /// The instructor who waives or reopens it [default: your user name]
    #[arg(long, value_name = "NAME", requires = "ruling", value_parser = trainee_name)]
    instructor: Option<String>,
}

fn reason(text: &str) -> Result<String, &'static str> {
    if plain(text).trim().is_empty() { Err("give a reason") } else { Ok(text.into()) }
}

impl Args {
    /// What is to be ruled, and on which step.
    pub fn wanted(&self) -> Option<(Ruled, &str)> {
        let waiving = self.waive.as_deref().map(|step| (Ruled::Waived, step));
        waiving.or(self.reopen.as_deref().map(|step| (Ruled::Reopened, step)))
    }

    pub fn run(
        &self,
        course: &Course,
        folder: &Path,
        trainee: &str,
        (ruled, step): (Ruled, &str),
    ) -> anyhow::Result<()> {
        let step = find_step(course, step)?;
        let mut transcript = find_transcript(course, folder, trainee)?;
        let by = self.instructor.clone().unwrap_or_else(user_name);
        let why = (by.as_str(), self.reason.as_deref().unwrap_or_default(), now());
        let ruling = course::rule(folder, course, &mut transcript, (ruled, step), why)?;
        let mut stdout = io::stdout().lock();
        writeln!(stdout, "{}, attempt {}: {ruling}", step.name, ruling.attempt)?;
        Ok(writeln!(stdout, "{}", headline(course, &transcript))?)
    }
}

fn find_step<'a>(course: &'a Course, word: &str) -> Result<&'a Step, Problem> {
    let exact = course.steps.iter().find(|step| step.name == word);
    let named = || course.steps.iter().find(|step| is_same_name(&step.name, word));
    let numbered = || course.steps.get(word.parse::<usize>().ok()?.checked_sub(1)?);
    exact.or_else(named).or_else(numbered).ok_or_else(|| {
        let names = course.steps.iter().map(|step| step.name.as_str());
        Problem::new(
            &course.name,
            format!("there is no step {}", quoted(word)),
            suggest(word, names),
        )
    })
}

/// A person's, or failing that a simulated operator's.
fn find_transcript(course: &Course, folder: &Path, trainee: &str) -> Result<Transcript, Problem> {
    let (all, unread): (Vec<_>, Vec<_>) =
        course::transcripts(folder, course)?.into_iter().partition_result();
    let named = |name: &str| all.iter().find(|it| is_same_name(&it.trainee, name)).cloned();
    // The record that cannot be read may be the person's.
    let simulated = || named(&called_simulated(trainee)).filter(|_| unread.is_empty());
    named(trainee).or_else(simulated).ok_or_else(|| {
        let remedy = match all.as_slice() {
            [] => "--log names another folder".into(),
            _ => format!("there are records of {}", listed(all.iter().map(|it| &*it.trainee), 12)),
        };
        let cause = format!("{} has no record of {} here", quoted(trainee), quoted(&course.name));
        unread.into_iter().next().unwrap_or(Problem::new(folder.to_string_lossy(), cause, remedy))
    })
}
