//! The flights in progress in a folder, kept up to date as trainees begin and end them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::log::Listing;
use crate::training::course::flights_in_progress;
use crate::ui::widgets::Picker;
use crate::ui::{Input, Screen, Theme};

/// A flight's end changes no file, so the folder is looked at rather than watched.
const POLL: Duration = Duration::from_secs(1);

/// A screen that closes with the log to follow, or none on `q`. A lone flight opens by itself, once.
pub struct Roster<'a> {
    folder: &'a Path,
    trainee: Option<&'a str>,
    flights: Vec<Listing>,
    picker: Picker<'static>,
    followed: Option<PathBuf>,
    due: Option<Instant>,
}

impl<'a> Roster<'a> {
    /// The roster of a folder, for everyone or for one trainee.
    pub fn new(folder: &'a Path, trainee: Option<&'a str>) -> Self {
        Self {
            folder,
            trainee,
            flights: Vec::new(),
            picker: picker(&[]),
            followed: None,
            due: None,
        }
    }

    fn follow(&mut self, row: usize) -> Option<PathBuf> {
        self.followed = self.flights.get(row).map(|flight| flight.path.clone());
        self.followed.clone()
    }
}

fn picker(flights: &[Listing]) -> Picker<'static> {
    let row = |Listing { header, .. }: &Listing| {
        let (began, course) = (header.started.format("%H:%M"), header.course.clone());
        vec![
            header.operator.clone(),
            began.to_string(),
            header.mission.clone(),
            course.unwrap_or_default(),
        ]
    };
    let title =
        if flights.is_empty() { "Waiting for a flight to begin" } else { "Flights in progress" };
    Picker::new(
        title,
        &["trainee", "began", "mission", "course"],
        flights.iter().map(row).collect(),
    )
}

impl Screen for Roster<'_> {
    type Outcome = Option<PathBuf>;

    fn update(&mut self, input: Input, now: Instant) -> Option<Self::Outcome> {
        // A key is for the list that was on the screen.
        if let Some(row) = self.picker.update(input, now) {
            return Some(row.and_then(|row| self.follow(row)));
        }
        if self.due.is_none_or(|due| due <= now) {
            self.due = Some(now + POLL);
            let flights = flights_in_progress(self.folder, self.trainee).unwrap_or_default();
            if flights != self.flights {
                (self.picker, self.flights) = (picker(&flights), flights);
            }
            if matches!(&self.flights[..], [only] if Some(&only.path) != self.followed.as_ref()) {
                return Some(self.follow(0));
            }
        }
        None
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        self.picker.draw(area, buffer, theme);
    }

    fn wake_at(&self) -> Option<Instant> {
        self.due
    }
}
