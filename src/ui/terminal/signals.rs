//! Turns signals into messages, so that the loop can end in good order.

use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::{Message, Stop};

/// How long the loop has to end by itself. It may be stuck writing to a link that has stalled.
const GRACE: Duration = Duration::from_secs(3);

/// Starts the thread that waits for signals.
pub fn forward(sender: Sender<Message>) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGCONT, SIGWINCH, SIGXFSZ])?;
    thread::Builder::new().name("signals".into()).spawn(move || {
        for signal in &mut signals {
            match signal {
                // Caught so that a file past its size limit fails its write, like a full disk.
                SIGXFSZ => {}
                SIGWINCH => drop(sender.send(Message::Resized)),
                SIGCONT => drop(sender.send(Message::Continued)),
                _ => {
                    let stop = if signal == SIGHUP { Stop::HungUp } else { Stop::Interrupted };
                    if sender.send(Message::Stop(stop)).is_ok() {
                        thread::sleep(GRACE);
                    }
                    let _ = crossterm::terminal::disable_raw_mode();
                    let _ = emulate_default_handler(signal);
                }
            }
        }
    })?;
    Ok(())
}
