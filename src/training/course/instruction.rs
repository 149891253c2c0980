//! Live instruction: how an instruction reaches a flight, through a file beside its log.
//!
//! The instructor puts one instruction in `LOG.order`, waits for the log to show it, and takes the
//! file away again. The flight obeys the file only if it belongs to the trainee's own account or to
//! the owner of the folder, and nobody else can write to it. Both of those could already replace the
//! log, so this gives no new power to anyone, and none at all to classmates who share the folder.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::is_same_name;
use crate::input::{MIB, Problem, plain};
use crate::log::{self, Group, Listing, create_private, is_live};
use crate::mission::{Action, Request};
use crate::session::{ClockCommand, ClockEvent, Command, Event, Flight, FlightEvent, ScriptEvent};
use crate::world::ThreatAt;

/// The author of the note that a flight leaves in place of an instruction that it cannot obey.
const CONSOLE: &str = "the console";

/// What an instructor can do to a flight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Instruction {
    /// Make a scripted event happen now.
    Inject(Action),
    /// Freeze it, or let it go on.
    Freeze(bool),
    /// Leave a note in its log, which the trainee's console does not show.
    Note { author: String, text: String },
}

/// The file's contents. Both ends are running programs, so the format is not a stored one.
#[derive(Serialize, Deserialize)]
struct Envelope {
    /// Tells this instruction from the last, so that each is obeyed once.
    id: u64,
    /// The name of the log, so that a file renamed for another flight is not obeyed.
    log: String,
    instruction: Instruction,
}

/// The flight's end of the channel.
#[derive(Debug)]
pub struct Inbox {
    log: PathBuf,
    path: PathBuf,
    last: Option<u64>,
}

impl Inbox {
    /// The inbox of the flight that writes a log. What was left for an earlier flight is passed over.
    pub fn of(log: &Path) -> Self {
        let mut inbox = Self { log: log.into(), path: order_path(log), last: None };
        inbox.last = inbox.read().map(|envelope| envelope.id);
        inbox
    }

    /// The log of its flight.
    pub fn log(&self) -> &Path {
        &self.log
    }

    /// The file to watch.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The command for a new instruction, if there is one. Each leaves exactly one mark in the log.
    pub fn take(&mut self, flight: &Flight) -> Option<Command> {
        let envelope = self.read().filter(|envelope| self.last != Some(envelope.id))?;
        self.last = Some(envelope.id);
        let refusal =
            |why: &str| Command::Note { author: CONSOLE.into(), text: format!("not done: {why}") };
        Some(match envelope.instruction {
            Instruction::Note { author, text } => {
                Command::Note { author: plain(&author), text: plain(&text) }
            }
            _ if flight.outcome.is_some() => refusal("the flight is over"),
            Instruction::Freeze(_) if flight.selected().link.is_some() => {
                refusal("the vehicle keeps its own time")
            }
            Instruction::Freeze(true) if flight.clock.frozen => {
                refusal("the flight is already frozen")
            }
            Instruction::Freeze(false) if !flight.clock.frozen => {
                refusal("the flight is not frozen")
            }
            Instruction::Freeze(on) => Command::Clock(ClockCommand::Freeze(on)),
            Instruction::Inject(Action::Call(call))
                if call.request.is_hand_over()
                    && flight.fleet.iter().any(|own| {
                        own.callsign == call.callsign
                            && (own.outcome.is_some()
                                || own.is_away != (call.request == Request::Take))
                    }) =>
            {
                refusal("that hand-over would change nothing")
            }
            Instruction::Inject(action) => {
                let threats: Vec<_> = flight.map().threats().map(ThreatAt::to_threat).collect();
                let checked = flight.mission.check_action(action, &threats);
                checked.map_or_else(|flaw| refusal(&flaw.cause), Command::Inject)
            }
        })
    }

    fn read(&self) -> Option<Envelope> {
        let file = open_plain(&self.path).ok()?;
        let about = file.metadata().ok()?;
        if !about.is_file() || !is_trusted(&about, &self.log) {
            return None;
        }
        let envelope: Envelope =
            serde_json::from_reader(io::BufReader::new(file.take(MIB))).ok()?;
        (envelope.log == file_name(&self.log)).then_some(envelope)
    }
}

/// An instruction on its way. Dropping this withdraws it, if the flight has not yet taken it.
#[derive(Debug)]
pub struct Sent {
    path: PathBuf,
}

/// What a flight made of an instruction, in words: an error if it did not obey.
pub type Receipt = Result<String, String>;

impl Instruction {
    /// Puts it where the flight that is writing a log will find it.
    pub fn send(self, log: &Path) -> Result<Sent, Problem> {
        let problem =
            |cause: &str, remedy: &str| Problem::new(log.to_string_lossy(), cause, remedy);
        if !is_live(log) {
            return Err(problem("nobody is flying this now", "`wilco review` opens a past flight"));
        }
        let failed = |error: io::Error| {
            if error.kind() == io::ErrorKind::AlreadyExists {
                return problem("another instruction is on its way", "try again");
            }
            problem(
                &format!("cannot write beside the log: {error}"),
                "check the folder's permissions",
            )
        };
        let log = &log.canonicalize().map_err(failed)?;
        let (path, folder) = (order_path(log), log.parent().unwrap_or(log));
        let draft =
            tempfile::Builder::new().make_in(folder, |path| create_private(path, Group::Reads));
        let mut draft = draft.map_err(failed)?;
        if !is_trusted(&draft.as_file().metadata().map_err(failed)?, log) {
            return Err(problem(
                "a flight obeys only its trainee and the owner of its log's folder",
                "have the class keep its logs in a folder that your account owns",
            ));
        }
        let envelope = Envelope { id: rand::random(), log: file_name(log), instruction: self };
        serde_json::to_writer(&mut draft, &envelope).map_err(|error| failed(error.into()))?;

        let is_in_use = |old: Metadata| {
            let age = old.modified().ok().and_then(|time| time.elapsed().ok());
            is_trusted(&old, log) && age.is_none_or(|age| age < Sent::PATIENCE)
        };
        if path.symlink_metadata().is_ok_and(|old| !is_in_use(old)) {
            fs::remove_file(&path).map_err(failed)?;
        }
        draft.persist_noclobber(&path).map_err(|error| failed(error.error))?;
        Ok(Sent { path })
    }
}

impl Sent {
    /// How long a flight is given to take an instruction.
    pub const PATIENCE: Duration = Duration::from_secs(15);
    /// What to say when it has not.
    pub const UNHEARD: &str = "the trainee's console did not answer; it may be suspended";

    /// The receipt, if this later event of the log is one.
    pub fn receipt(event: &Event) -> Option<Receipt> {
        match event {
            Event::Flight(FlightEvent::Noted { author, text }) if author == CONSOLE => {
                Some(Err(plain(text)))
            }
            Event::Script(ScriptEvent::Injected(_))
            | Event::Clock(ClockEvent::Frozen { .. })
            | Event::Flight(FlightEvent::Noted { .. }) => Some(Ok(plain(&event.to_string()))),
            _ => None,
        }
    }
}

impl Drop for Sent {
    fn drop(&mut self) {
        // One that is left behind is stale in a few seconds, and the next instruction replaces it.
        let _ = fs::remove_file(&self.path);
    }
}

/// The flights now being flown into a log or a folder of logs, by anyone or by one trainee.
pub fn flights_in_progress(place: &Path, trainee: Option<&str>) -> Result<Vec<Listing>, Problem> {
    let mut flights = match place.is_dir() {
        // A log that has only just been made has no header yet.
        true => (log::find(place)?.iter().filter(|path| is_live(path)))
            .filter_map(|path| Listing::of(path).ok())
            .collect(),
        false => Vec::from_iter(Some(Listing::of(place)?).filter(|_| is_live(place))),
    };
    flights.retain(|flight| trainee.is_none_or(|name| is_same_name(name, &flight.header.operator)));
    Ok(flights)
}

fn order_path(log: &Path) -> PathBuf {
    log.with_added_extension("order")
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Opens a file that anyone may have put there: a link is not followed, nor a pipe waited for.
#[cfg(unix)]
fn open_plain(path: &Path) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags, open};
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(open(path, flags, Mode::empty())?.into())
}

/// Whether only the owner of a log, or of its folder, can have written a file.
#[cfg(unix)]
fn is_trusted(file: &Metadata, log: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let owns = |path: &Path| path.metadata().is_ok_and(|about| about.uid() == file.uid());
    file.mode() & 0o022 == 0 && (owns(log) || owns(&log.with_file_name(".")))
}

#[cfg(not(unix))]
fn open_plain(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Elsewhere the folder's own access list is the only guard.
#[cfg(not(unix))]
fn is_trusted(_: &Metadata, _: &Path) -> bool {
    true
}
