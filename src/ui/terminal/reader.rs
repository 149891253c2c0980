//! Reads the terminal's bytes on a thread of their own, and notes when each arrived.
//!
//! The thread is never joined, since nothing ends a read that is waiting.

use std::io::{self, Read};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Instant;

use super::{Message, Stop};

pub fn forward(sender: Sender<Message>) -> io::Result<()> {
    thread::Builder::new().name("keys".into()).spawn(move || {
        let mut bytes = [0; 1 << 14];
        loop {
            let message = match io::stdin().read(&mut bytes) {
                Ok(count @ 1..) => Message::Bytes(bytes[..count].into(), Instant::now()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                _ => return sender.send(Message::Stop(Stop::HungUp)),
            };
            sender.send(message)?;
        }
    })?;
    Ok(())
}
