//! The real console in a pseudo-terminal: only a plain key that was typed acts, and Ctrl-C always ends.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod common;

use std::fs;
use std::time::Duration;

use common::Pty;
use tempfile::TempDir;

/// The target is off to the left, so the first proposal asks, and goes on asking for ten minutes.
const MISSION: &str =
    "window_s = 600\n[uav]\nheading_deg = 60\n[[waypoint]]\nposition_km = [0, 120]\n";
/// Longer than anything is held back.
const PAUSE: Duration = Duration::from_millis(1200);

fn at_a_prompt() -> (Pty, TempDir) {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("hop.toml"), MISSION).unwrap();
    let mut pty = Pty::wilco(&["run", "hop.toml", "--log", "flight.jsonl"], home.path());
    pty.wait_for("space start").send(" ").wait_for("TURN LEFT").wait_for("y accept");
    (pty, home)
}

/// Sends each piece in one write, with a pause after it. A typed `n` is then the only decision.
fn assert_decides_nothing(pieces: &[&str]) {
    let (mut pty, home) = at_a_prompt();
    for piece in pieces {
        pty.send(piece).listen(PAUSE);
    }
    pty.wait_for("y accept").send("n").wait_for("Rejected").send("\x03").wait_for_exit();
    let tally = wilco::log::Log::open(home.path().join("flight.jsonl")).unwrap().last().tally();
    assert_eq!((tally.accepted + tally.timed_out, tally.rejected), (0, 1), "{tally:?}");
}

#[test]
fn a_key_that_comes_with_esc_or_alt_decides_nothing() {
    assert_decides_nothing(&["90", "\x1b\r", "\x1by", "\x1b\x19"]);
}

#[test]
fn a_marked_paste_that_stalls_decides_nothing() {
    assert_decides_nothing(&["\x1b", "[200~y\x1b[201~", "\x1b[200~", "y", "\x1b", "[201~"]);
}

#[test]
fn no_part_of_a_long_unmarked_paste_acts_with_the_next_key() {
    let paste = |bytes: usize| "word ".repeat(bytes)[..bytes - 2].to_owned() + "ly";
    assert_decides_nothing(&[&paste(1026), "i", &paste(4097), "i", &(" ".repeat(1024) + "ly")]);
}

#[test]
fn ctrl_c_ends_whatever_came_before_it() {
    for before in ["\x1b", "\x1b[", "\x1b]", "\x1b[200~never ends", &"word ".repeat(400)] {
        for gap in [Duration::ZERO, Duration::from_millis(100)] {
            let (mut pty, _home) = at_a_prompt();
            match gap {
                Duration::ZERO => pty.send(&format!("{before}\x03")),
                _ => {
                    pty.send(before).listen(gap);
                    pty.send("\x03")
                }
            };
            assert!(!pty.wait_for_exit().success() && pty.is_restored(), "{before:?}");
        }
    }
}

#[test]
fn a_resize_that_comes_with_a_key_is_never_lost() {
    let (mut pty, _home) = at_a_prompt();
    pty.send(" ").wait_for("space run");
    for width in 81..140 {
        let is_whole = |row: &str| row.ends_with('╮') && row.chars().count() == usize::from(width);
        pty.send("f").resize(width, 24).wait_until("a full row", |text| text.lines().any(is_whole));
    }
}
