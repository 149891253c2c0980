//! The progress bar that every long command shows.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on stderr that is hidden off a terminal, and cleared when dropped.
pub fn bar(message: impl Into<String>, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {pos}/{len} {eta}")
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("#>-");
    ProgressBar::new(length as u64)
        .with_style(style)
        .with_message(message.into())
        .with_finish(ProgressFinish::AndClear)
}
