//! A trainee's record on disk: JSON Lines that are only ever added to, beside their logs.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, FixedOffset};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::own_file::open_own;
use super::ruling;
use super::{Course, Enrolment, Entry, Ruled, Ruling, Standing, Step, Transcript};
use crate::input::{MIB, Problem, plain, quoted};
use crate::log::{called_simulated, create_private_folder};

/// The version of the format that this release writes, and the newest that it reads.
const FORMAT: u32 = 2;
const EXTENSION: &str = "record";
const FILE_BYTES: u64 = 64 * MIB;

#[derive(Serialize, Deserialize)]
struct FirstLine {
    format: u32,
    course: String,
    trainee: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    simulated: bool,
}

/// An open record. While it is, nobody else can take this course under this name.
pub struct Record {
    path: PathBuf,
    file: File,
    /// The length of its whole lines. Anything beyond is what a failed write left.
    length: u64,
    transcript: Transcript,
}

impl Record {
    /// Opens a trainee's record in a folder, and makes either if it is not there.
    pub fn open(folder: &Path, course: &Course, trainee: &str) -> Result<Self, Problem> {
        Self::open_as(folder, course, tidy(trainee), false)
    }

    /// The same for a simulated operator, whose record is never a person's, whatever its name.
    pub fn open_simulated(folder: &Path, course: &Course, name: &str) -> Result<Self, Problem> {
        Self::open_as(folder, course, called_simulated(&tidy(name)), true)
    }

    fn open_as(
        folder: &Path,
        course: &Course,
        trainee: String,
        simulated: bool,
    ) -> Result<Self, Problem> {
        let path = record_path(folder, course, &trainee, simulated);
        let file = create_private_folder(folder).and_then(|()| open_own(&path));
        let mut file = file.map_err(|error| unusable(&path, &error))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let cause = format!("{trainee} is taking this course in another terminal");
            return Err(Problem::new(path.to_string_lossy(), cause, "quit that one first"));
        }
        let (length, transcript) = read(&mut file, &path)?;
        let is_new = transcript.is_none();
        let transcript = transcript.unwrap_or_else(|| Transcript {
            course: course.name.clone(),
            simulated,
            ..Transcript::new(&trainee)
        });
        let mut record = Self { path, file, length, transcript };
        if is_new {
            let course = course.name.clone();
            record.append(&FirstLine { format: FORMAT, course, trainee, simulated })?;
        }
        Ok(record)
    }

    /// Gives the trainee a place in the course's study, if it is one: the participant's number that
    /// is `wanted`, or else the lowest that is free in the folder. A place is kept for good.
    pub fn enrol(&mut self, course: &Course, wanted: Option<usize>) -> Result<(), Problem> {
        let Some(study) = &course.study else { return Ok(()) };
        let refusal =
            |cause: String, remedy| Problem::new(self.path.to_string_lossy(), cause, remedy);
        if let Some(own @ Enrolment { participant, .. }) = &self.transcript.enrolment {
            let trainee = &self.transcript.trainee;
            return if wanted.is_some_and(|wanted| wanted != *participant) {
                let cause = format!("{trainee} is already participant {participant}");
                Err(refusal(cause, "give that number, or another name"))
            } else if *own != study.enrolment(*participant) {
                let cause = format!("the course's factors have changed since {trainee} began");
                Err(refusal(
                    cause,
                    "put them back, or give the course a new `name` to begin a new study",
                ))
            } else {
                Ok(())
            };
        }
        // Held until the number is on record, so that two who begin at once get different ones.
        let turn = File::open(self.folder()).and_then(|folder| folder.lock().map(|()| folder));
        let others = transcripts(self.folder(), course)?;
        let is_whole = turn.is_ok() && others.iter().all(Result::is_ok);
        let taken: HashMap<_, _> = (others.into_iter().flatten())
            .filter(|other| other.simulated == self.transcript.simulated)
            .filter_map(|other| Some((other.enrolment?.participant, other.trainee)))
            .collect();
        let free = || (1..).find(|number| !taken.contains_key(number)).filter(|_| is_whole);
        let participant = wanted.or_else(free).ok_or_else(|| {
            let cause = "a free participant's number cannot be found, as the folder cannot be \
                         locked or a record in it cannot be read";
            refusal(cause.into(), "give one by --participant")
        })?;
        if let Some(other) = taken.get(&participant) {
            let cause = format!("participant {participant} is {other}");
            return Err(refusal(cause, "give another number, or none for the next that is free"));
        }
        self.add(Entry::Enrolled(study.enrolment(participant)))
    }

    /// Puts the course's outline on record, unless it is as it last was or nothing is left to take.
    pub fn outline(&mut self, course: &Course) -> Result<(), Problem> {
        let outline = self.transcript.next(course).map(|_| course.outline());
        let news = outline.filter(|it| self.transcript.outline.as_ref() != Some(it));
        news.map_or(Ok(()), |outline| self.add(Entry::Outlined(outline)))
    }

    /// Takes in whatever an instructor has ruled since it was opened.
    pub fn read_rulings(&mut self) -> Result<(), Problem> {
        ruling::read(&self.path).map(|rulings| self.transcript.set_rulings(rulings))
    }

    pub fn transcript(&self) -> &Transcript {
        &self.transcript
    }

    /// The folder that holds it and its logs.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("."))
    }

    /// Adds an entry, which is on the disk when this returns.
    pub fn add(&mut self, entry: Entry) -> Result<(), Problem> {
        self.append(&entry)?;
        self.transcript.apply(entry);
        Ok(())
    }

    fn append(&mut self, value: &impl Serialize) -> Result<(), Problem> {
        let mut write = || {
            let line = serde_json::to_string(value)? + "\n";
            self.file.set_len(self.length)?;
            self.file.write_all(line.as_bytes())?;
            self.length += line.len() as u64;
            self.file.sync_data()
        };
        write().map_err(|error| unusable(&self.path, &error))
    }
}

/// Closing the file is not enough: a process that is being started holds a copy of it for a moment.
impl Drop for Record {
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

fn record_path(folder: &Path, course: &Course, trainee: &str, simulated: bool) -> PathBuf {
    let (stem, mark) = (slug(&course.name), if simulated { ".simulated" } else { "" });
    folder.join(format!("{stem}-{}{mark}.{EXTENSION}", slug(trainee)))
}

/// Waives or reopens a trainee's last finished attempt at a step, for a reason and in an
/// instructor's name. The record itself is the trainee's, and is not touched.
pub fn rule(
    folder: &Path,
    course: &Course,
    transcript: &mut Transcript,
    (ruled, step): (Ruled, &Step),
    (by, reason, date): (&str, &str, DateTime<FixedOffset>),
) -> Result<Ruling, Problem> {
    let (trainee, name) = (&transcript.trainee, quoted(&step.name));
    let path = record_path(folder, course, trainee, transcript.simulated);
    let refusal = |cause: String, remedy| Err(Problem::new(path.to_string_lossy(), cause, remedy));
    let attempts = (1..).zip(transcript.attempts_at(step));
    let Some((attempt, last, finished)) =
        attempts.filter_map(|(number, it)| Some((number, it, it.finished?))).last()
    else {
        let cause = format!("{trainee} has finished no attempt at {name} in this sitting");
        return refusal(cause, "`--results` lists their attempts");
    };
    let its = format!("{trainee}'s attempt {attempt} at {name}");
    if last.rulings.last().is_some_and(|old| old.ruled == ruled) {
        return refusal(format!("{its} is already {ruled}"), "`--results` says by whom, and why");
    }
    if ruled == Ruled::Waived && last.earned() != Standing::Failed {
        return refusal(format!("{its} did not fail"), "only a failed attempt can be waived");
    }
    let (sitting, step, by, reason) =
        (transcript.sitting, step.name.clone(), tidy(by), tidy(reason));
    let new = Ruling { ruled, sitting, step, attempt, finished, by, date, reason };
    ruling::append(&path, &new)?;
    transcript.set_rulings(ruling::read(&path)?);
    Ok(new)
}

/// The transcript in each of a course's records in a folder, in order of name.
pub fn transcripts(
    folder: &Path,
    course: &Course,
) -> Result<Vec<Result<Transcript, Problem>>, Problem> {
    read_all(folder, &format!("{}-", slug(&course.name)))
}

/// The same for every course.
pub fn every_transcript(folder: &Path) -> Result<Vec<Result<Transcript, Problem>>, Problem> {
    read_all(folder, "")
}

fn read_all(folder: &Path, prefix: &str) -> Result<Vec<Result<Transcript, Problem>>, Problem> {
    let entries = folder.read_dir().and_then(|entries| entries.collect::<io::Result<Vec<_>>>());
    let entries = match entries {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        entries => entries.map_err(|error| unusable(folder, &error))?,
    };
    let is_wanted = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ending == EXTENSION)
            && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
            && path.is_file()
    };
    let transcript = |path: PathBuf| {
        let mut file = File::open(&path).map_err(|error| unusable(&path, &error))?;
        Ok(read(&mut file, &path)?.1)
    };
    let paths = entries.into_iter().map(|entry| entry.path()).filter(is_wanted).sorted();
    Ok(paths.filter_map(|path| transcript(path).transpose()).collect())
}

/// Whether two ways of typing a name stand for one trainee: case and spacing do not count.
pub fn is_same_name(one: &str, other: &str) -> bool {
    tidy(one).to_lowercase() == tidy(other).to_lowercase()
}

fn tidy(name: &str) -> String {
    plain(name).split_whitespace().join(" ")
}

/// Any name as part of a file's name: a few readable letters, and a digest that keeps names apart
/// unless they differ only in case.
fn slug(name: &str) -> String {
    let letters = deunicode::deunicode(name).to_ascii_lowercase();
    let words = letters.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
    let readable: String = words.flat_map(|word| word.chars().chain(['-'])).take(30).collect();
    let digest = Sha256::digest(name.to_lowercase());
    format!("{readable}{:02x}", digest.iter().take(4).format(""))
}

/// The length of a record's whole lines, and its transcript unless it has no line yet.
fn read(file: &mut File, path: &Path) -> Result<(u64, Option<Transcript>), Problem> {
    let mut bytes = Vec::new();
    file.take(FILE_BYTES).read_to_end(&mut bytes).map_err(|error| unusable(path, &error))?;
    let problem = |line, cause: &str, remedy| Problem {
        line: Some(line),
        ..Problem::new(path.to_string_lossy(), cause, remedy)
    };
    let damaged = |line| {
        problem(line, "the record is damaged", "mend this line, or move the file to begin again")
    };
    if bytes.len() as u64 == FILE_BYTES {
        return Err(damaged(1));
    }
    bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1));
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let Some(first) = lines.next() else { return Ok((0, None)) };
    let heading: FirstLine = serde_json::from_slice(first).map_err(|_| damaged(1))?;
    if heading.format > FORMAT {
        return Err(problem(1, "the record is in a newer format", "open it with a newer Wilco"));
    }
    let mut transcript = Transcript::new(plain(&heading.trainee));
    (transcript.course, transcript.simulated) = (plain(&heading.course), heading.simulated);
    for (number, line) in (2..).zip(lines) {
        transcript.apply(serde_json::from_slice(line).map_err(|_| damaged(number))?);
    }
    transcript.set_rulings(ruling::read(path)?);
    Ok((bytes.len() as u64, Some(transcript)))
}

fn unusable(path: &Path, error: &io::Error) -> Problem {
    let remedy =
        "check its permissions and free space; a record belongs to the account that began it";
    Problem::new(path.to_string_lossy(), format!("cannot use the record: {error}"), remedy)
}
