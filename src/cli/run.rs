//! `wilco run`, and `wilco` alone: the live console.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::ensure;

use super::course::Sitting;
use super::fly::{Flags, write_summary};
use super::link::{LinkFlag, Reached};
use crate::input::{Flaw, Problem, plain};
use crate::log::{Header, Log, Recording, default_folder, find_setup, user_name};
use crate::mission::{self, Mission};
use crate::session::{Command, Flight, Outcome, Session, Setup};
use crate::supervise::AircraftCommand;
use crate::training::course::{self, Course, Entry, Record};
use crate::ui::course::{Attended, Ending};
use crate::ui::live::{self, Live, Sources};
use crate::ui::{Terminal, Theme, review};
use crate::vehicle::link::Survey;

/// Fly a mission in the console.
///
/// It opens paused on the briefing. Space runs and pauses, y accepts a proposal, n rejects it,
/// m compares it with the MILP's, ? lists every key, and q quits. Saving the mission or the tree
/// in an editor takes effect in flight. Every flight is logged.
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  wilco run centre-line
  wilco run my-mission.toml --mode exception --milp --log flight.jsonl
  wilco run --link tcp:127.0.0.1:5760
  wilco run --resume flight.jsonl")]
pub struct Args {
    /// A mission file, a ground-station plan or a built-in mission's name, with any fences,
    /// airspace files and CSV lists of threats. Without one, choose from a list
    mission: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    link: LinkFlag,
    /// Start with the MILP comparison shown
    #[arg(long)]
    milp: bool,
    /// Write the log to this new file, or into this folder, and not to your data folder
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Who flies, for the log [default: your user name]
    #[arg(long, value_name = "NAME")]
    trainee: Option<String>,
    /// Go on with the flight in this log, from where it was interrupted or quit
    #[arg(long, value_name = "LOG")]
    #[arg(conflicts_with_all = ["mission", "log", "trainee", "mode", "pilot", "seed", "airframe", "link"])]
    #[arg(conflicts_with = "Loading")]
    resume: Option<PathBuf>,
    /// Use only 7-bit characters
    #[arg(long)]
    ascii: bool,
}

/// `wilco` with no command: choose a built-in mission and fly it.
pub fn pick() -> anyhow::Result<()> {
    run(Args::default())
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let is_named = !args.mission.is_empty() && args.link.link.is_none();
    let (mission, files) =
        is_named.then(|| open(&args.mission, &args.flags, None)).transpose()?.unzip();
    let mut sources = args.sources(files.unwrap_or_default(), None);
    let setup = args.flags.setup()?;
    let name = args.mission.first().map_or("MISSION".into(), |path| shell_word(path));
    let name = args.link.link.as_ref().map_or(name, |address| format!("--link {address}"));
    ensure!(
        Terminal::is_possible(),
        "the console needs a terminal\n  help: fly without one by `wilco fly {name}`; over SSH, \
         ask for one by `ssh -t`"
    );
    let recording = match (&args.resume, mission) {
        (Some(log), _) => Some(args.resumed(log, setup.clone())?),
        (None, _) if let Some(address) = &args.link.link => {
            let reached = Reached::at(address, &args.mission, &args.flags)?;
            sources = args.sources(reached.opened.files.clone(), Some(reached.survey.clone()));
            let mission = args.flags.apply(&reached.opened.mission)?;
            Some(args.begun(reached.session(mission, setup.clone())?)?)
        }
        (None, Some(mission)) => Some(args.begun(Session::new(mission, setup.clone())?)?),
        (None, None) => None,
    };

    // What is printed waits until the terminal is given back, and is printed however that came about.
    let mut flown = Vec::new();
    let result =
        Terminal::open(Theme::detect(args.ascii)).map_err(Into::into).and_then(|mut terminal| {
            match recording {
                Some(recording) => {
                    Ok(args.fly(&mut terminal, recording, sources, &mut flown).map(drop)?)
                }
                None => args.choose_and_fly(&mut terminal, &setup, &mut flown),
            }
        });
    let printed = flown.iter().try_for_each(|(flight, log)| print_summary(flight, log));
    result.and(printed.map_err(Into::into))
}

impl Args {
    fn begun(&self, session: Session) -> anyhow::Result<Recording> {
        let operator = self.trainee.clone().unwrap_or_else(user_name);
        let header = Header::new(chrono::Local::now().fixed_offset(), operator);
        Ok(Recording::begin(session, header, self.log.as_deref())?)
    }

    fn resumed(&self, path: &Path, setup: Setup) -> Result<Recording, Problem> {
        let log = Log::open(path)?;
        let mut automation = log.last().automation.clone();
        automation.clone.take_if(|_| setup.autopilot.is_some());
        let own = find_setup(path, &automation, self.flags.tree.as_ref().map(|_| setup.rulebook))?;
        let autopilot = setup.autopilot.or(own.autopilot);
        Recording::resume(&log, Setup { autopilot, stopwatch: setup.stopwatch, ..own })
    }

    /// The files to watch. A built-in has none.
    fn sources(&self, mission_files: Vec<PathBuf>, survey: Option<Survey>) -> Sources {
        let (names, flags) = (self.mission.clone(), self.flags.clone());
        let load: live::MissionLoader =
            Arc::new(move || Ok(open(&names, &flags, survey.as_ref())?.0));
        Sources {
            mission: (!mission_files.is_empty()).then_some((mission_files, load)),
            tree: self.flags.tree.clone().filter(|path| path.is_file()),
        }
    }

    fn choose_and_fly(
        &self,
        terminal: &mut Terminal,
        setup: &Setup,
        flown: &mut Vec<(Flight, PathBuf)>,
    ) -> anyhow::Result<()> {
        let builtins = mission::builtins().into_iter().filter(|builtin| !builtin.in_course);
        let missions =
            builtins.map(|builtin| Ok((builtin.name, self.flags.apply(&builtin.load()?)?)));
        let missions = missions.collect::<anyhow::Result<Vec<_>>>()?;
        let courses = course::builtins().map(|builtin| Ok((builtin.name, builtin.load()?)));
        let courses = courses.into_iter().collect::<Result<Vec<_>, Problem>>()?;
        let mut picker = live::mission_picker(&courses, &missions);
        while let Some(row) = terminal.run(&mut picker)? {
            let Some(chosen) = row.checked_sub(courses.len()) else {
                self.take(terminal, &courses[row].1, setup)?;
                continue;
            };
            let recording = self.begun(Session::new(missions[chosen].1.clone(), setup.clone())?)?;
            let has_used_its_log = self.log.as_ref().is_some_and(|log| !log.is_dir());
            if !self.fly(terminal, recording, self.sources(Vec::new(), None), flown)?
                || has_used_its_log
            {
                break;
            }
        }
        Ok(())
    }

    /// Goes on with a course, or begins it again if it is over.
    fn take(&self, terminal: &mut Terminal, course: &Course, setup: &Setup) -> anyhow::Result<()> {
        let folder = self.log.clone().filter(|log| log.is_dir()).map_or_else(default_folder, Ok)?;
        let trainee = self.trainee.clone().unwrap_or_else(user_name);
        let record = &mut Record::open(&folder, course, &trainee)?;
        if record.transcript().next(course).is_none() {
            record.add(Entry::Restarted {})?;
        }
        Sitting { terminal, course, record, setup }.take()
    }

    /// Flies to the end and shows the debrief. Says whether the operator wants to go on.
    fn fly(
        &self,
        terminal: &mut Terminal,
        mut recording: Recording,
        sources: Sources,
        flown: &mut Vec<(Flight, PathBuf)>,
    ) -> Result<bool, review::Error> {
        if self.milp {
            recording.command(Command::Aircraft(AircraftCommand::Compare(true)));
        }
        let live = Live::new(recording, terminal.waker()).watching(sources);
        let mut live = Attended::new(live, Vec::new(), terminal.waker());
        let result = live.fly(terminal);
        let log = live.log_path().to_owned();
        flown.push((live.flight().clone(), log.clone()));
        drop(live);
        match result? {
            Ending::Left => Ok(false),
            Ending::Finished => review::debrief(terminal, &log),
        }
    }
}

/// The mission under the flags and for any vehicle on a link, and the files that it came from.
fn open(
    names: &[PathBuf],
    flags: &Flags,
    survey: Option<&Survey>,
) -> Result<(Arc<Mission>, Vec<PathBuf>), Problem> {
    let overrides = flags.loading.overrides();
    let opened = survey
        .map_or_else(|| mission::open(names, &overrides), |it| it.mission(names, &overrides))?;
    let flawed = |flaw: Flaw| Problem::new(&opened.mission.name, flaw.cause, flaw.remedy);
    Ok((flags.apply(&opened.mission).map_err(flawed)?, opened.files))
}

fn print_summary(flight: &Flight, log: &Path) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{}", flight.mission.name)?;
    let log = shell_word(log);
    let next =
        match flight.outcome.is_none_or(Outcome::can_resume) && flight.selected().link.is_none() {
            true => ("Resume", format!("wilco run --resume {log}")),
            false => ("Review", format!("wilco review {log}")),
        };
    write_summary(flight, "  ", &mut stdout)?;
    writeln!(stdout, "  {:<11}{}", next.0, next.1)
}

/// A path as it can be typed into a shell.
pub(super) fn shell_word(path: &Path) -> String {
    shell_words::quote(&plain(&path.to_string_lossy())).into()
}
