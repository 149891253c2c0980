//! From a file's bytes to its text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use itertools::Itertools;

use super::{Kind, MIB, Problem, SourceText, archive, xml_file};

impl SourceText {
    /// Reads a text file that is not empty, or a KMZ. It never reads more than `byte_limit` and one
    /// byte, so an endless device is refused too.
    pub fn read(path: impl AsRef<Path>, byte_limit: u64) -> Result<Self, Problem> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let bytes = read_bounded(path, byte_limit).map_err(|error| {
            let (cause, remedy) = match error.kind() {
                _ if path.is_dir() => ("this is a folder".into(), "name a file inside it"),
                io::ErrorKind::NotFound => ("there is no such file".into(), "check the path"),
                io::ErrorKind::FileTooLarge => (
                    format!("the file is over the limit of {} MiB", byte_limit as f64 / MIB as f64),
                    "check that it is the right file, or split it",
                ),
                _ => (format!("cannot read the file: {error}"), "check its path and permissions"),
            };
            Problem::new(&name, cause, remedy)
        })?;
        if !archive::is_archive(&bytes) {
            return Self::decode(name, &bytes);
        }
        let files = archive::unpack_kml(&bytes, byte_limit)
            .map_err(|flaw| Problem::new(&name, flaw.cause, flaw.remedy))?;
        let files: Vec<_> = files.iter().map(|file| Self::decode(&name, file)).try_collect()?;
        Ok(files.into_iter().exactly_one().unwrap_or_else(|several| {
            Self::new(name, several.collect_vec().iter().map(Self::text).join("\n"))
        }))
    }

    /// Decodes UTF-8, UTF-16 with a byte-order mark, or an encoding that the format provides for.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Problem> {
        let (text, _, mut malformed) = encoding_rs::UTF_8.decode(bytes);
        let mut source = Self::new(name, text);
        if malformed && let Some(encoding) = source.other_encoding() {
            let (text, _, still) = encoding.decode(bytes);
            (source, malformed) = (Self::new(source.name(), text), still);
        }
        if memchr::memchr(0, source.text().as_bytes()).is_some() {
            return Err(source.whole_problem(
                "this is not a text file, or is UTF-16 with no byte-order mark",
                "check that it is the right file, and save it as UTF-8 text",
            ));
        }
        if malformed {
            let at = source.text().find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let cause = "the text is in an encoding other than UTF-8 or UTF-16";
            let remedy = "save the file as UTF-8 (in a spreadsheet, \"CSV UTF-8\")";
            return Err(source.problem(at, cause, remedy));
        }
        if source.text().trim_start().is_empty() {
            return Err(source.whole_problem("the file is empty", "check that it was saved"));
        }
        Ok(source)
    }

    /// XML says what it is in. OpenAir is older than UTF-8's use, and is still published in Latin-1.
    fn other_encoding(&self) -> Option<&'static encoding_rs::Encoding> {
        match self.kind() {
            Kind::OpenAir => Some(encoding_rs::WINDOWS_1252),
            _ => xml_file::declared_encoding(self.text()),
        }
    }
}

fn read_bounded(path: &Path, byte_limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let stated = file.metadata()?.len();
    if stated <= byte_limit {
        let mut bytes = Vec::with_capacity(stated as usize);
        if file.take(byte_limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 <= byte_limit {
            return Ok(bytes);
        }
    }
    Err(io::ErrorKind::FileTooLarge.into())
}
