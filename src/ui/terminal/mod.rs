//! The terminal: taking it over, the event loop, and giving it back whatever happens.

mod decoder;
mod guard;
mod output;
mod reader;
#[cfg(unix)]
mod signals;

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use self::decoder::{Decoder, Sent};
use self::guard::Guard;
use self::output::Output;
use super::screen::{burst, render};
use super::{Input, Key, Screen, Theme, Waker};

/// Why a screen ended before it had an outcome.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("this command needs a terminal, for both input and output")]
    NoTerminal,
    /// Ctrl-C, or a signal to end.
    #[error("interrupted")]
    Interrupted,
    /// The terminal went away, as when an SSH connection drops.
    #[error("the terminal was closed")]
    HungUp,
    /// The terminal refused to be set up or written to.
    #[error("cannot use the terminal")]
    Terminal(#[from] io::Error),
}

/// What the other threads tell the loop.
enum Message {
    /// What the terminal sent, and when.
    Bytes(Vec<u8>, Instant),
    Wake,
    Resized,
    /// The process was stopped and has been continued.
    Continued,
    Stop(Stop),
}

/// The terminal, in raw mode on its alternate screen until this is dropped. A process opens only
/// one, since the thread that reads keys cannot be ended.
pub struct Terminal {
    theme: Theme,
    output: Output,
    decoder: Decoder,
    sender: Sender<Message>,
    messages: Receiver<Message>,
    /// Typed ahead of a screen's closing, and so meant for the next one.
    waiting: VecDeque<(Input, Instant)>,
    guard: Guard,
}

impl Terminal {
    /// A closed terminal sends no signal to a process outside its terminal, so it is looked for too.
    const HANG_UP_CHECK: Duration = Duration::from_secs(1);

    /// Whether standard input and output are a terminal that can show a screen.
    pub fn is_possible() -> bool {
        let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        io::stdin().is_terminal() && io::stdout().is_terminal() && !dumb
    }

    pub fn open(theme: Theme) -> Result<Self, Stop> {
        if !Self::is_possible() {
            return Err(Stop::NoTerminal);
        }
        let (sender, messages) = mpsc::channel();
        #[cfg(unix)]
        signals::forward(sender.clone())?;
        let guard = Guard::new()?;
        reader::forward(sender.clone())?;
        let (output, decoder) = (Output::new(), Decoder::default());
        Ok(Self { theme, output, decoder, sender, messages, waiting: VecDeque::new(), guard })
    }

    pub fn theme(&self) -> &Theme {
        &self.theme
    }

    /// A handle by which other threads wake whichever screen is running.
    pub fn waker(&self) -> Waker {
        let sender = self.sender.clone();
        Waker::new(move || drop(sender.send(Message::Wake)))
    }

    /// Runs a screen until it closes. After a [`Stop`] the caller still has the screen, to save from.
    pub fn run<S: Screen>(&mut self, screen: &mut S) -> Result<S::Outcome, Stop> {
        let mut size = output::size();
        self.waiting.push_front((Input::Resize(size), Instant::now()));
        // When the screen is next to be drawn, if it may have changed.
        let mut draw_at = None;
        loop {
            while let Some((input, at)) = self.waiting.pop_front() {
                // A key is answered at once; what moves by itself waits for the link to clear.
                let due = if input == Input::Tick { self.output.clear_at() } else { at };
                draw_at = Some(draw_at.map_or(due, |before: Instant| before.min(due)));
                match input {
                    Input::Key(Key::Ctrl('c')) => return Err(Stop::Interrupted),
                    Input::Key(Key::Ctrl('l')) => self.output.forget(),
                    Input::Key(Key::Ctrl('z')) => {
                        if let Some(outcome) = screen.update(Input::Suspend, at) {
                            return Ok(outcome);
                        }
                        self.guard.suspend()?;
                        self.output.forget();
                    }
                    input => {
                        if let Some(outcome) = screen.update(input, at) {
                            return Ok(outcome);
                        }
                    }
                }
            }
            if draw_at.take_if(|due| *due <= Instant::now()).is_some() {
                self.output.show(render(screen, size, &self.theme)).map_err(|_| Stop::HungUp)?;
                screen.shown(Instant::now());
            }

            let patience = Instant::now() + Self::HANG_UP_CHECK;
            let dues = [screen.wake_at(), draw_at, self.decoder.due()];
            let until = dues.into_iter().flatten().fold(patience, Instant::min);
            let first = self.messages.recv_timeout(until.saturating_duration_since(Instant::now()));
            if first.is_err() && !io::stdin().is_terminal() {
                return Err(Stop::HungUp);
            }
            let now = Instant::now();
            let mut tick = screen.wake_at().is_some_and(|due| due <= now);
            let silence = Message::Bytes(Vec::new(), now);
            for message in first.into_iter().chain(self.messages.try_iter()).chain([silence]) {
                match message {
                    Message::Bytes(bytes, at) => {
                        let sent = self.decoder.feed(&bytes, at).into_iter();
                        let inputs = sent.flat_map(|sent| match sent {
                            Sent::Keys(keys) => burst(screen, keys),
                            Sent::Paste(text) => vec![Input::Paste(text)],
                        });
                        self.waiting.extend(inputs.map(|input| (input, at)));
                    }
                    Message::Wake => tick = true,
                    Message::Resized | Message::Continued => {
                        if let Message::Continued = message {
                            self.guard.retake()?;
                            self.waiting.push_back((Input::Suspend, now));
                        }
                        size = output::size();
                        self.output.forget();
                        self.waiting.push_back((Input::Resize(size), now));
                    }
                    Message::Stop(stop) => return Err(stop),
                }
            }
            if tick {
                self.waiting.push_back((Input::Tick, now));
            }
        }
    }
}
