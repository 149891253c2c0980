//! `--out FILE` and `--force`: a result written whole or not at all, and over no file unasked.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use crate::text::table_lines;

/// Where a command's result goes.
#[derive(Debug, clap::Args)]
pub struct Out {
    /// Write to this file rather than to standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "out")]
    pub force: bool,
}

impl Out {
    /// Fails now, before any long work, if the file is in the way or its folder cannot be written.
    pub fn check(&self) -> anyhow::Result<()> {
        self.out.as_deref().map_or(Ok(()), |path| self.draft(path).map(drop))
    }

    /// Writes the result. A file appears only once it is complete.
    pub fn write(
        &self,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let fill = |to: &mut dyn Write| {
            let mut to = BufWriter::new(to);
            contents(&mut to).and_then(|()| to.flush())
        };
        let Some(path) = &self.out else { return Ok(fill(&mut io::stdout().lock())?) };
        let mut draft = self.draft(path)?;
        fill(&mut draft).with_context(|| cannot_write(path))?;
        let kept = if self.force { draft.persist(path) } else { draft.persist_noclobber(path) };
        kept.map(drop).map_err(|error| error.error).with_context(|| cannot_write(path))
    }

    pub fn write_text(&self, text: &str) -> anyhow::Result<()> {
        self.write(|to| to.write_all(text.as_bytes()))
    }

    fn draft(&self, path: &Path) -> anyhow::Result<NamedTempFile> {
        let name = path.display();
        ensure!(path.is_file() || !path.exists(), "{name} is not a file; name a file to write");
        ensure!(self.force || !path.exists(), "{name} exists; use another name, or add --force");
        let folder = path.parent().unwrap_or(Path::new(""));
        let shown = folder.display();
        ensure!(folder.join(".").is_dir(), "there is no folder {shown}; make it first");
        // Opened by hand, so that the file gets the usual permissions and not a temporary file's.
        let draft =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path));
        draft.with_context(|| cannot_write(path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes rows under their headings. See [`table_lines`].
pub fn write_table(
    out: &mut impl Write,
    headings: &[&str],
    rows: &[Vec<String>],
) -> io::Result<()> {
    table_lines(headings, rows).iter().try_for_each(|line| writeln!(out, "{line}"))
}
