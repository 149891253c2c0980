//! What a screen is, and what it can be told.

use std::sync::Arc;
use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};

use super::{Key, Theme};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Key(Key),
    /// Text was pasted. It is never a command.
    Paste(String),
    /// The time asked for by [`Screen::wake_at`] has come, or a [`Waker`] was woken.
    Tick,
    /// The terminal has this size. Every screen is told before it is first drawn.
    Resize(Size),
    /// The process is about to be suspended, or has been: whatever is running should pause.
    Suspend,
}

/// A full-screen state. After each batch of inputs it is drawn, and what changed is sent.
pub trait Screen {
    /// What it hands back when it closes.
    type Outcome;

    /// Takes an input that arrived at `now`. Returning an outcome closes the screen.
    fn update(&mut self, input: Input, now: Instant) -> Option<Self::Outcome>;

    /// Draws into an empty buffer of any size, down to 0x0.
    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme);

    /// When it next wants an [`Input::Tick`]. With `None` it costs nothing until something happens.
    fn wake_at(&self) -> Option<Instant> {
        None
    }

    /// Told when its present state has been sent to the terminal.
    fn shown(&mut self, _now: Instant) {}

    /// Whether a word that arrives all at once is taken as pasted, as it will have been on a terminal
    /// that does not mark pastes. Screens whose letters command an aircraft say yes.
    fn distrusts_bursts(&self) -> bool {
        false
    }
}

/// Lets another thread send the running screen an [`Input::Tick`].
#[derive(Clone)]
pub struct Waker(Arc<dyn Fn() + Send + Sync>);

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(wake))
    }

    pub fn wake(&self) {
        (self.0)();
    }
}

/// Wakes nobody.
impl Default for Waker {
    fn default() -> Self {
        Self::new(|| ())
    }
}

/// Draws a screen as the terminal will show it.
pub(super) fn render(screen: &impl Screen, size: Size, theme: &Theme) -> Buffer {
    let area = Rect::new(0, 0, size.width, size.height);
    let mut buffer = Buffer::empty(area);
    screen.draw(area, &mut buffer, theme);
    theme.finish(&mut buffer);
    buffer
}

/// The inputs that keys which arrived together are to this screen.
pub(super) fn burst(screen: &impl Screen, keys: Vec<Key>) -> Vec<Input> {
    if Key::are_text(&keys) && screen.distrusts_bursts() {
        return vec![Input::Paste(keys.into_iter().filter_map(Key::char).collect())];
    }
    keys.into_iter().map(Input::Key).collect()
}
