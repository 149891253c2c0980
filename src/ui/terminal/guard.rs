//! Raw mode and the alternate screen, undone on drop, on a panic and across a suspension.
//!
//! ratatui's own helpers are not used: they report failure with `eprintln!`, which panics once the
//! terminal has gone, and they restore it for a worker thread's panic too.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::execute;
use crossterm::style::{Attribute, SetAttribute};
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};

static TAKEN: AtomicBool = AtomicBool::new(false);
/// Other threads' panics, kept until they can be printed without spoiling the screen.
static PANICS: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub struct Guard(());

impl Guard {
    pub fn new() -> io::Result<Self> {
        let (owner, report) = (thread::current().id(), panic::take_hook());
        panic::set_hook(Box::new(move |panic| {
            if thread::current().id() == owner {
                restore();
            }
            if TAKEN.load(Ordering::SeqCst) {
                PANICS.lock().unwrap_or_else(PoisonError::into_inner).push(panic.to_string());
            } else {
                report(panic);
            }
        }));
        let guard = Self(());
        guard.retake()?;
        Ok(guard)
    }

    /// Sets the terminal up, or again after a shell has had it.
    pub fn retake(&self) -> io::Result<()> {
        // crossterm remembers that raw mode is on, even if a shell has since turned it off.
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
        if !TAKEN.swap(true, Ordering::SeqCst) {
            execute!(io::stdout(), EnterAlternateScreen)?;
        }
        // Without wrapping, the last cell can be written on a terminal that would scroll for it.
        execute!(io::stdout(), DisableLineWrap, EnableBracketedPaste, Hide)
    }

    /// Hands the terminal back and stops, as Ctrl-Z does outside raw mode. Returns after `fg`, or at
    /// once where there is no shell to return to.
    pub fn suspend(&self) -> io::Result<()> {
        restore();
        #[cfg(unix)]
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        self.retake()
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        restore();
        for panic in PANICS.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            let _ = writeln!(io::stderr(), "a background thread {panic}");
        }
    }
}

/// Failures are ignored: they mean that there is no terminal left to restore.
fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // The clearing is for terminals with no alternate screen, whose prompt would land mid-map.
        let _ = execute!(
            io::stdout(),
            SetAttribute(Attribute::Reset),
            Clear(ClearType::All),
            MoveTo(0, 0),
            DisableBracketedPaste,
            EnableLineWrap,
            LeaveAlternateScreen,
            Show
        );
        let _ = terminal::disable_raw_mode();
    }
}
