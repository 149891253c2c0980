//! `wilco report --html`: the paper on a flight, a trainee or a class.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::reading::{logs, no_logs};
use crate::cli::fly::trainee_name;
use crate::cli::out::Out;
use crate::cli::progress;
use crate::input::{Problem, count, listed, quoted};
use crate::log::{called_simulated, default_folder};
use crate::training::course::{self, every_transcript, is_same_name};
use crate::training::debrief::{Baselines, Report};
use crate::training::papers::{self, Enrolled, Flown, Paper, Trainee};

#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(mut_arg("out", |out| out.requires("html").help("With --html, write the page to this file")))]
pub struct Args {
    /// Write one page to print or hand over: for a log, an incident report; for a trainee, a
    /// training record; for a folder of several, the class's results
    #[arg(long, conflicts_with_all = ["json", "csv", "decisions", "by", "each"])]
    pub html: bool,
    /// With --html, this trainee's training record
    #[arg(long, value_name = "NAME", requires = "html", value_parser = trainee_name)]
    trainee: Option<String>,
    /// With --html, only this course, as its file now has it: a course file, or a built-in's name
    #[arg(long, value_name = "FILE", requires = "html")]
    course: Option<PathBuf>,
    #[command(flatten)]
    out: Out,
}

impl Args {
    pub fn run(&self, named: &[PathBuf], however_long: bool) -> anyhow::Result<()> {
        self.out.check()?;
        let (mut paper, problems) = match named {
            [log] if !log.is_dir() && self.trainee.is_none() && self.course.is_none() => {
                let report = Report::read(log, Some(&Baselines::new(however_long)), &|_| {})?;
                (papers::incident_report(&report)?, Vec::new())
            }
            [] => self.on_trainees(&[default_folder()?])?,
            named => self.on_trainees(named)?,
        };
        paper
            .warnings
            .iter()
            .try_for_each(|warning| writeln!(io::stderr(), "warning: {warning}"))?;
        paper.warnings.extend(problems.iter().map(|it| format!("Left out: {}", it.one_line())));
        self.out.write_text(&paper.text(chrono::Local::now().fixed_offset()))?;
        problems.iter().try_for_each(|it| writeln!(io::stderr(), "error: {}", it.one_line()))?;
        anyhow::ensure!(problems.is_empty(), "the page lacks {}", count(problems.len(), "file"));
        Ok(())
    }

    /// The paper, and whatever could not be read for it.
    fn on_trainees(&self, named: &[PathBuf]) -> anyhow::Result<(Paper, Vec<Problem>)> {
        let course = self.course.as_ref().map(course::load).transpose()?;
        let Found { paths, mut records, mut problems } = Found::in_all(named)?;
        let bar = progress::bar("reading logs", paths.len());
        let read = |path: &PathBuf| {
            bar.inc(1);
            Flown::of(&Report::read(path, None, &|_| {})?)
        };
        let (mut flights, unread): (Vec<_>, Vec<_>) =
            paths.par_iter().map(read).collect::<Vec<_>>().into_iter().partition_result();
        drop(bar);
        problems.extend(unread);
        if let Some(course) = &course {
            let outline = course.outline();
            records.retain(|it| is_same_name(&it.transcript.course, &course.name));
            records.iter_mut().for_each(|it| it.transcript.outline = Some(outline.clone()));
            flights.retain(|it| {
                it.header.course.as_ref().is_some_and(|it| is_same_name(it, &course.name))
            });
        }
        let trainees = Trainee::gather(records, flights);
        let paper = match (&self.trainee, trainees.as_slice()) {
            (_, []) => {
                let name = course.map_or(String::new(), |it| quoted(&it.name));
                let none = anyhow::anyhow!("no log or record here is of the course {name}");
                return Err(problems.into_iter().next().map_or(none, Into::into));
            }
            (Some(name), all) => papers::training_record(choose(name, all)?),
            (None, [only]) => papers::training_record(only),
            (None, all) => papers::class_results(all),
        };
        Ok((paper, problems))
    }
}

/// The person of a name, or failing that the simulated operator.
fn choose<'a>(name: &str, all: &'a [Trainee]) -> anyhow::Result<&'a Trainee> {
    let named = |name: &str| all.iter().find(|trainee| is_same_name(&trainee.name, name));
    named(name).or_else(|| named(&called_simulated(name))).ok_or_else(|| {
        let names = listed(all.iter().map(|trainee| &*trainee.name), 12);
        anyhow::anyhow!("no log or record is of {}; there are {names}", quoted(name))
    })
}

#[derive(Default)]
struct Found {
    paths: Vec<PathBuf>,
    records: Vec<Enrolled>,
    problems: Vec<Problem>,
}

impl Found {
    /// The logs, and the records in the folders that are named or searched. Each is taken once.
    fn in_all(named: &[PathBuf]) -> Result<Self, Problem> {
        let (mut found, mut folders) = (Self::default(), Vec::new());
        let whole = |path: &Path| path.canonicalize().unwrap_or(path.into());
        for path in named.iter().unique() {
            let (paths, mut problems) = logs(std::slice::from_ref(path))?;
            if path.is_dir() {
                let before = found.records.len();
                for folder in std::iter::once(&**path)
                    .chain(paths.iter().filter_map(|it| it.parent()))
                    .unique()
                {
                    if !folders.contains(&whole(folder)) {
                        folders.push(whole(folder));
                        found.add_records(folder);
                    }
                }
                // A course may have no flights.
                problems.retain(|it| found.records.len() == before || *it != no_logs(path));
            }
            found.paths.extend(paths);
            found.problems.extend(problems);
        }
        found.paths = found.paths.into_iter().unique_by(|path| whole(path)).collect();
        Ok(found)
    }

    fn add_records(&mut self, folder: &Path) {
        for transcript in every_transcript(folder).unwrap_or_else(|problem| vec![Err(problem)]) {
            match transcript {
                Ok(transcript) => self.records.push(Enrolled { folder: folder.into(), transcript }),
                Err(problem) => self.problems.push(problem),
            }
        }
    }
}
