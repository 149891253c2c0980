//! Choosing among the logs in a folder.

use std::path::{Path, PathBuf};
use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::rows::{HEADINGS, fitted_rows};
use super::{Error, Review};
use crate::input::{Problem, plain};
use crate::log::{Listing, Status};
use crate::ui::widgets::{Pager, Picker, wrap};
use crate::ui::{Input, Screen, Terminal, Theme};

/// Lists logs, and reviews each that is chosen until the list is quit. A flight in progress is
/// followed. `prepare` sets each review up, and the logs of take-overs are added to `flown`.
pub fn browse(
    terminal: &mut Terminal,
    folder: &Path,
    listings: &[Result<Listing, Problem>],
    prepare: impl Fn(Review) -> Review,
    flown: &mut Vec<PathBuf>,
) -> Result<(), Error> {
    let mut list = List::new(folder, listings);
    while let Some(chosen) = terminal.run(&mut list)?.and_then(|place| listings.get(place)) {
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

/// A picker whose rows are fitted to the terminal.
pub(super) struct List<'a> {
    folder: &'a Path,
    listings: &'a [Result<Listing, Problem>],
    width: u16,
    picker: Picker<'static>,
}

impl<'a> List<'a> {
    /// The picker's border and padding, and its mark on the chosen row.
    const FRAME: usize = 6;

    pub fn new(folder: &'a Path, listings: &'a [Result<Listing, Problem>]) -> Self {
        Self { folder, listings, width: 0, picker: Picker::new("", &[], Vec::new()) }
    }
}

impl Screen for List<'_> {
    type Outcome = Option<usize>;

    fn update(&mut self, input: Input, now: Instant) -> Option<Self::Outcome> {
        if let Input::Resize(size) = input
            && std::mem::replace(&mut self.width, size.width) != size.width
        {
            let room = usize::from(size.width).saturating_sub(Self::FRAME);
            let title = format!("Logs in {}", plain(&self.folder.to_string_lossy()));
            self.picker =
                Picker::new(title, &HEADINGS, fitted_rows(self.listings, self.folder, room));
        }
        self.picker.update(input, now)
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        self.picker.draw(area, buffer, theme);
    }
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
