//! The rows of a list of logs, in full or fitted to a screen.

use std::path::Path;

use chrono::Datelike;
use itertools::Itertools;
use unicode_truncate::UnicodeTruncateStr;
use unicode_width::UnicodeWidthStr;

use crate::input::{Problem, plain};
use crate::log::{EXTENSION, Listing};
use crate::training::debrief::operator_words;
use crate::ui::widgets::cut;

/// The columns of a list of logs.
pub const HEADINGS: [&str; 6] = ["date", "mission", "operator", "outcome", "zones", "log"];
const DATE: usize = 0;
const MISSION: usize = 1;
const OPERATOR: usize = 2;
const LOG: usize = 5;
/// The space between two columns.
const GAP: usize = 2;

/// A log's row. One that cannot be read has a row too.
pub fn listing_row(listing: &Result<Listing, Problem>) -> Vec<String> {
    match listing {
        Ok(Listing { path, header, status, crossed }) => vec![
            header.started.format("%Y-%m-%d %H:%M:%S").to_string(),
            plain(&header.mission),
            plain(&operator_words(header)),
            status.to_string(),
            (if *crossed == Some(true) { "CROSSED" } else { "" }).into(),
            plain(&path.to_string_lossy()),
        ],
        Err(problem) => {
            let log = plain(&format!("{}: {}", problem.file, problem.cause));
            ["-", "-", "-", "unreadable", ""].map(String::from).into_iter().chain([log]).collect()
        }
    }
}

/// The rows of a folder's logs in so many cells. What tells none from another is left out: a year
/// that they share, and what a name only repeats. Then the widest columns of text give way.
pub fn fitted_rows(
    listings: &[Result<Listing, Problem>],
    folder: &Path,
    room: usize,
) -> Vec<Vec<String>> {
    let is_one_year = listings.iter().flatten().map(|it| it.header.started.year()).all_equal();
    let brief = |listing: &Result<Listing, Problem>| {
        let mut row = listing_row(listing);
        let path = listing.as_ref().map_or_else(|it| Path::new(&it.file), |it| &it.path);
        row[LOG] = plain(&path.strip_prefix(folder).unwrap_or(path).to_string_lossy());
        if let Ok(Listing { header, .. }) = listing {
            row[LOG] = row[LOG].replace(&header.stem(), "…");
            if is_one_year {
                row[DATE] = header.started.format("%m-%d %H:%M:%S").to_string();
            }
        }
        row
    };
    let mut rows = listings.iter().map(brief).collect_vec();
    let mut widths: [usize; 6] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].width()).fold(HEADINGS[column].len(), usize::max)
    });
    while widths.iter().sum::<usize>() + GAP * (widths.len() - 1) > room
        && let Some(widest) = [LOG, MISSION, OPERATOR]
            .into_iter()
            .filter(|&column| widths[column] > HEADINGS[column].len())
            .max_by_key(|&column| widths[column])
    {
        widths[widest] -= 1;
    }
    for row in &mut rows {
        row[MISSION] = both_ends(&row[MISSION], widths[MISSION]);
        row[OPERATOR] = cut(&row[OPERATOR], widths[OPERATOR]);
        let bare = row[LOG]
            .strip_suffix(&format!(".{EXTENSION}"))
            .filter(|_| row[LOG].width() > widths[LOG]);
        row[LOG] = both_ends(bare.unwrap_or(&row[LOG]), widths[LOG]);
    }
    rows
}

/// Text in so many cells, cut in the middle: names in a series differ at their ends.
fn both_ends(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let (end, taken) = text.unicode_truncate_start(width / 2);
    cut(text, width - taken) + end
}
