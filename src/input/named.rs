//! Files that are named on the command line, and files that are kept by their hash.

use std::path::Path;
use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use super::{Problem, SourceText, suggest};

/// The text of a file or, where no file has the name, of the built-in of that name.
pub fn read_named<'a>(
    path: &Path,
    noun: &str,
    builtins: impl IntoIterator<Item = (&'a str, &'a str)> + Clone,
    byte_limit: u64,
) -> Result<SourceText, Problem> {
    let word = path.to_string_lossy();
    match builtins.clone().into_iter().find(|(name, _)| *name == word) {
        Some((name, text)) if !path.is_file() => Ok(SourceText::new(name, text)),
        _ if matches!(path.try_exists(), Ok(false)) => {
            let remedy = suggest(&word, builtins.into_iter().map(|(name, _)| name));
            let cause = format!("there is no such file or built-in {noun}");
            Err(Problem::new(word, cause, format!("check the path, or {remedy}")))
        }
        _ => SourceText::read(path, byte_limit),
    }
}

/// A file's text, kept so that it can be stored beside the logs that name it.
#[derive(Debug)]
pub struct Kept {
    pub text: String,
    hash: OnceLock<String>,
}

impl Kept {
    pub fn new(source: &SourceText) -> Self {
        Self { text: source.text().into(), hash: OnceLock::new() }
    }

    /// The SHA-256 of the text, in hexadecimal.
    pub fn hash(&self) -> &str {
        let hash = || Sha256::digest(&self.text).iter().map(|byte| format!("{byte:02x}")).collect();
        self.hash.get_or_init(hash)
    }
}
