//! `wilco fly`: a flight with no terminal.

mod account;
mod flags;
mod linked;
mod operator;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::Instant;

use self::account::Account;
pub(super) use self::account::write_summary;
pub(super) use self::flags::Flags;
pub(super) use self::operator::{Failings, Who, trainee_name};
use super::link::{LinkFlag, Reached};
use super::{import, progress};
use crate::input::Problem;
use crate::log::{Header, Writer};
use crate::mission::{self, Mode};
use crate::session::{Detail, Session};
use crate::training::course::{Recall, StandIn};

/// Fly a mission with no terminal, under a simulated operator.
///
/// The mode is auto unless --mode says otherwise. It prints each leg and the outcome. A flight
/// that has not arrived after 60 steps, or five times as long as its way needs if that is more,
/// ends there.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wilco fly centre-line
  wilco fly faulty-sensor --mode consent --operator ideal --log ideal.jsonl
  wilco fly --link tcp:127.0.0.1:5760")]
pub struct Args {
    /// A mission file, a ground-station plan, or a built-in mission's name; then any fences,
    /// airspace files and CSV lists of threats
    #[arg(required_unless_present = "link", value_name = "MISSION")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    link: LinkFlag,
    /// Who answers the prompts: accept, reject, silent, ideal (which knows the truth), diligent
    /// (which judges from the screen alone), or a clone
    /// of a person from `wilco habits --out FILE`
    #[arg(long, value_parser = Who::parse, default_value = "accept")]
    operator: Who,
    #[command(flatten)]
    failings: Failings,
    /// A name for the simulated operator in the log. With the mission's seed, it seeds its failings
    #[arg(long, value_name = "NAME", value_parser = trainee_name)]
    trainee: Option<String>,
    /// Write a log to this new file, or into this folder
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let flags = Flags { mode: args.flags.mode.or(Some(Mode::Auto)), ..args.flags };
    let (mut operator, name) = args.operator.seat()?;
    let mut setup = flags.setup()?;
    let reached =
        args.link.link.as_ref().map(|it| Reached::at(it, &args.files, &flags)).transpose()?;
    let opened = match &reached {
        Some(reached) => reached.opened.clone(),
        None => mission::open(&args.files, &flags.loading.overrides())?,
    };
    import::tell(&opened)?;
    let mission = flags.apply(&opened.mission)?;
    let (trainee, manner) = (args.trainee.as_deref(), args.failings.manner());
    let seed = format!("{}\n{}", trainee.unwrap_or(&name), mission.seed);
    let mut operator = StandIn::new(operator.as_mut(), manner, Recall::PassesOver, &seed);
    if matches!(args.operator, Who::Cloned(_)) && mission.mode == Mode::Auto {
        writeln!(io::stderr(), "note: auto mode asks the operator nothing; try --mode consent")?;
    }
    if args.log.is_none() && !args.operator.reads_the_screen() {
        setup.detail = Detail::Turns;
    }
    let began = Instant::now();
    let mut session = match reached {
        Some(reached) => reached.session(mission, setup)?,
        None => Session::new(mission, setup)?,
    };

    let mut header = None;
    if args.log.is_some() {
        let now = chrono::Local::now().fixed_offset();
        header = Some(Header::simulated(now, &name, trainee));
    }
    let mut writer =
        header.map(|header| Writer::create(&session, header, args.log.as_deref())).transpose()?;

    let mut account = Account::new(session.flight());
    let mut record = |session: &mut Session| {
        let events = match &mut writer {
            Some(writer) => writer.record(session)?,
            None => session.take_events(),
        };
        events.iter().for_each(|stamped| account.take(stamped));
        Ok::<_, Problem>(events)
    };
    let mut failure = None;
    if session.remote().is_some() {
        failure = linked::fly_out(&mut session, &mut operator, record)?;
    } else {
        let bar =
            progress::bar("flying, waypoints", session.flight().selected().progress.route.len());
        session.try_fly_out(&mut operator, |session| {
            if began.elapsed().as_secs() >= 1 {
                bar.set_position(session.flight().selected().progress.reached as u64);
            }
            record(session).map(drop)
        })?;
    }

    let mut stdout = BufWriter::new(io::stdout().lock());
    let log = writer.as_ref().map(Writer::path);
    if args.json {
        account.write_json(session.flight(), log, &mut stdout)?;
    } else {
        account.write_table(session.flight(), log, &mut stdout)?;
    }
    stdout.flush()?;
    failure.map_or(Ok(()), |why| Err(anyhow::anyhow!(why)))
}
