//! The real binary in a pseudo-terminal. Tests wait for what the screen shows, never for a time.

// Each test file uses its own part of this.
#![allow(dead_code, clippy::unwrap_used)]

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

/// The binary under test.
pub const WILCO: &str = env!("CARGO_BIN_EXE_wilco");
/// Long enough for a heavily loaded machine. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A command that runs in `home`, keeps its data there, and believes in a modern terminal.
pub fn command(program: &str, args: &[&str], home: &Path) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.args(args);
    command.cwd(home);
    command.env("XDG_DATA_HOME", home);
    command.env("TERM", "xterm-256color");
    command.env("LC_ALL", "C.UTF-8");
    command.env_remove("NO_COLOR");
    command.env_remove("COLORTERM");
    command
}

/// Every file under a folder with this extension, in order of name.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// Waits for something that is not on a screen.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !has_happened() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A program in a terminal. It is killed when this is dropped.
pub struct Pty {
    /// Every byte that it has written and that has been waited for.
    pub bytes: Vec<u8>,
    parser: vt100::Parser,
    output: Receiver<Vec<u8>>,
    input: Box<dyn Write + Send>,
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
}

impl Pty {
    /// `wilco ARGS` at 80x24, running in `home` and keeping its logs there.
    pub fn wilco(args: &[&str], home: &Path) -> Self {
        Self::spawn(command(WILCO, args, home), 80, 24)
    }

    /// Any command, at any size.
    pub fn spawn(command: CommandBuilder, cols: u16, rows: u16) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() });
        let pair = pair.unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            let mut chunk = [0; 16384];
            while let Ok(count @ 1..) = reader.read(&mut chunk)
                && sender.send(chunk[..count].to_vec()).is_ok()
            {}
        });
        let parser = vt100::Parser::new(side(rows, 24), side(cols, 80), 0);
        let input = pair.master.take_writer().unwrap();
        Self { bytes: Vec::new(), parser, output, input, master: pair.master, child }
    }

    /// Types, all in one write. Enter is `\r`.
    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.input.write_all(keys.as_bytes()).unwrap();
        self.input.flush().unwrap();
        self
    }

    /// The terminal's state when it was last waited for.
    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// The text on the screen when it was last waited for.
    pub fn text(&self) -> String {
        self.screen().rows(0, u16::MAX).collect::<Vec<_>>().join("\n")
    }

    /// Waits until the screen shows some text.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |screen| screen.contains(text))
    }

    /// Waits until the screen's text passes a test, and fails with the screen if it never does.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, test: impl Fn(&str) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !test(&self.text()) {
            assert!(self.read(deadline).is_ok(), "never saw {what:?} on:\n{}", self.text());
        }
        self
    }

    /// Takes in all that is written for a while, to count it. Returns the number of bytes.
    pub fn listen(&mut self, time: Duration) -> usize {
        let (deadline, before) = (Instant::now() + time, self.bytes.len());
        while self.read(deadline).is_ok() {}
        self.bytes.len() - before
    }

    /// Waits for the program to end, and takes in its last words.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.read(deadline) {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => return self.child.wait().unwrap(),
                Err(RecvTimeoutError::Timeout) => panic!("still running:\n{}", self.text()),
            }
        }
    }

    /// Changes the terminal's size.
    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.parser.set_size(side(rows, 24), side(cols, 80));
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    /// The program's process id.
    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Sends the program a signal.
    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_raw(self.pid() as i32).unwrap(), signal).unwrap();
        self
    }

    /// Whether the terminal is as a shell expects it: on its main screen, with cursor and echo.
    pub fn is_restored(&self) -> bool {
        let screen = self.screen();
        let modes = format!("{:?}", self.master.get_termios().unwrap().local_flags);
        !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
            && modes.contains("ICANON")
    }

    fn read(&mut self, deadline: Instant) -> Result<(), RecvTimeoutError> {
        let left = deadline.checked_duration_since(Instant::now());
        let chunk = self.output.recv_timeout(left.ok_or(RecvTimeoutError::Timeout)?)?;
        self.parser.process(&chunk);
        self.bytes.extend(chunk);
        Ok(())
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal(Signal::KILL);
            let _ = self.child.wait();
        }
    }
}

fn side(cells: u16, otherwise: u16) -> NonZeroU16 {
    NonZeroU16::new(cells).or(NonZeroU16::new(otherwise)).unwrap()
}
