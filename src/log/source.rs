//! Where a log's lines are read from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A log's file, or lines in memory that stand for a file of another kind. Any path is one.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub(super) lines: Option<Arc<[u8]>>,
}

impl<P: AsRef<Path>> From<P> for Source {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().into(), lines: None }
    }
}
