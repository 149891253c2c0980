//! Sends the cells that changed, at a pace that a slow link can carry.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

/// The pace on a screen of up to 120x40; larger ones get more in proportion. It leaves over half of a
/// 256 kbit/s link free, so a key's answer never queues behind old frames.
const BYTES_PER_SECOND: f64 = 14_000.0;
const CELLS: f64 = 120.0 * 40.0;

/// The terminal's size. One that reports none, as a serial line does, is taken to be 80x24.
pub fn size() -> Size {
    match crossterm::terminal::size() {
        Ok((width @ 1.., height @ 1..)) => Size::new(width.min(1000), height.min(500)),
        _ => Size::new(80, 24),
    }
}

/// What the terminal is showing.
pub struct Output {
    shown: Option<Buffer>,
    clear_at: Instant,
}

impl Output {
    pub fn new() -> Self {
        Self { shown: None, clear_at: Instant::now() }
    }

    /// Makes the next frame a whole one.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// When the last frame will have crossed a slow link.
    pub fn clear_at(&self) -> Instant {
        self.clear_at
    }

    /// Sends a frame in one write, or nothing at all if nothing changed.
    pub fn show(&mut self, frame: Buffer) -> io::Result<()> {
        if self.shown.as_ref() == Some(&frame) {
            return Ok(());
        }
        let mut bytes = Vec::new();
        let mut backend = CrosstermBackend::new(&mut bytes);
        let before = match self.shown.take().filter(|shown| shown.area == frame.area) {
            Some(shown) => shown,
            None => backend.clear().map(|()| Buffer::empty(frame.area))?,
        };
        // Each run places the cursor, so a terminal's own idea of a cluster's width shifts nothing.
        let changed = before.diff(&frame);
        for run in changed.split_inclusive(|(.., cell)| cell.symbol().chars().nth(1).is_some()) {
            backend.draw(run.iter().copied())?;
        }
        let mut terminal = io::stdout().lock();
        terminal.write_all(&bytes)?;
        terminal.flush()?;

        let pace = BYTES_PER_SECOND * (f64::from(frame.area.area()) / CELLS).max(1.0);
        self.clear_at = Instant::now() + Duration::from_secs_f64(bytes.len() as f64 / pace);
        self.shown = Some(frame);
        Ok(())
    }
}
