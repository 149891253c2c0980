//! Runs a screen with no terminal and a clock of its own, for tests and benchmarks.

use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use super::screen::{burst, render};
use super::widgets::text_of;
use super::{Input, Key, Screen, Theme};

/// A screen, driven as a [`Terminal`](super::Terminal) would drive it. Time passes only in [`Rig::wait`].
pub struct Rig<S: Screen> {
    pub screen: S,
    /// What it closed with. A closed screen takes no more input.
    pub outcome: Option<S::Outcome>,
    pub theme: Theme,
    size: Size,
    now: Instant,
}

impl<S: Screen> Rig<S> {
    pub fn new(screen: S, width: u16, height: u16) -> Self {
        let (theme, size, now) = (Theme::default(), Size::default(), Instant::now());
        let mut rig = Self { screen, outcome: None, theme, size, now };
        rig.resize(width, height);
        rig
    }

    pub fn input(&mut self, input: Input) -> &mut Self {
        if self.outcome.is_none() {
            self.outcome = self.screen.update(input, self.now);
            self.screen.shown(self.now);
        }
        self
    }

    pub fn key(&mut self, key: Key) -> &mut Self {
        self.input(Input::Key(key))
    }

    /// Types each character; `\n` is Enter.
    pub fn keys(&mut self, text: &str) -> &mut Self {
        text.chars().fold(self, |rig, c| rig.key(if c == '\n' { Key::Enter } else { Key::Char(c) }))
    }

    /// Sends characters all at once, as a terminal that does not mark pastes would.
    pub fn burst(&mut self, text: &str) -> &mut Self {
        let inputs = burst(&self.screen, text.chars().map(Key::Char).collect());
        inputs.into_iter().fold(self, Self::input)
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.size = Size::new(width, height);
        self.input(Input::Resize(self.size))
    }

    /// Lets time pass, with every tick that the screen asks for.
    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        let end = self.now + Duration::from_secs_f64(seconds);
        while let Some(due) = self.screen.wake_at().filter(|&due| due <= end)
            && self.outcome.is_none()
            && self.now < end
        {
            self.now = due.max(self.now + Duration::from_micros(1));
            self.input(Input::Tick);
        }
        self.now = self.now.max(end);
        self
    }

    pub fn buffer(&self) -> Buffer {
        render(&self.screen, self.size, &self.theme)
    }

    pub fn text(&self) -> String {
        text_of(&self.buffer())
    }

    /// Draws it at many sizes from 0x0 up, to show that none panics.
    pub fn draw_at_every_size(&mut self) {
        let before = self.size;
        for width in (0..=12).chain([19, 30, 41, 59, 60, 79, 80, 99, 100, 131, 160, 250]) {
            for height in (0..=12).chain([15, 19, 23, 24, 31, 40, 70]) {
                self.resize(width, height).buffer();
            }
        }
        self.resize(before.width, before.height);
    }
}
