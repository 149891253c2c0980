//! Choosing among the logs in a folder.

use std::path::{Path, PathBuf};
use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{Error, Review};
use crate::input::{Problem, plain};
use crate::log::{Listing, Status};
use crate::training::debrief::operator_words;
use crate::ui::widgets::{Pager, Picker, wrap};
use crate::ui::{Input, Screen, Terminal, Theme};

/// The columns of a list of logs.
pub const HEADINGS: [&str; 5] = ["date", "mission", "operator", "outcome", "log"];

/// A log's row, its path given from a folder. One that cannot be read has a row too.
pub fn listing_row(listing: &Result<Listing, Problem>, folder: &Path) -> Vec<String> {
    let name = |path: &Path| plain(&path.strip_prefix(folder).unwrap_or(path).to_string_lossy());
    match listing {
        Ok(Listing { path, header, status }) => vec![
            header.started.format("%Y-%m-%d %H:%M").to_string(),
            plain(&header.mission),
            plain(&operator_words(header)),
            status.to_string(),
            name(path),
        ],
        Err(problem) => {
            let log = format!("{}: {}", name(problem.file.as_ref()), problem.cause);
            ["-", "-", "-", "unreadable"].map(String::from).into_iter().chain([log]).collect()
        }
    }
}

/// Lists logs, and reviews each that is chosen until the list is quit. A flight in progress is
/// followed. `prepare` sets each review up, and the logs of take-overs are added to `flown`.
pub fn browse(
    terminal: &mut Terminal,
    folder: &Path,
    listings: &[Result<Listing, Problem>],
    prepare: impl Fn(Review) -> Review,
    flown: &mut Vec<PathBuf>,
) -> Result<(), Error> {
    let rows = listings.iter().map(|listing| listing_row(listing, folder)).collect();
    let title = format!("Logs in {}", plain(&folder.to_string_lossy()));
    let mut picker = Picker::new(title, &HEADINGS, rows);
    while let Some(chosen) = terminal.run(&mut picker)?.and_then(|place| listings.get(place)) {
        let opened = chosen.clone().and_then(|listing| {
            let review = prepare(Review::open(&listing.path, terminal.waker())?);
            Ok(if listing.status == Status::InProgress { review.following() } else { review })
        });
        match opened {
            Ok(mut review) => drop(review.run(terminal, flown)?),
            Err(problem) => terminal.run(&mut Unreadable(problem))?,
        }
    }
    Ok(())
}

/// Says why a log cannot be opened, until a key is pressed.
struct Unreadable(Problem);

impl Screen for Unreadable {
    type Outcome = ();

    fn update(&mut self, input: Input, _: Instant) -> Option<()> {
        matches!(input, Input::Key(_)).then_some(())
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let lines = wrap(&self.0.to_string(), area.width.saturating_sub(4).min(72), Style::new());
        Pager::default().draw_over("Cannot open this log", lines, area, buffer, theme);
    }
}
