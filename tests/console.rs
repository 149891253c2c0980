//! The live console as a real process in a pseudo-terminal: flying, and losing nothing.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use common::{Pty, WILCO, command, eventually, files};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use rustix::process::Signal;
use tempfile::TempDir;
use wilco::log::{Header, Log, Recording, is_live};
use wilco::pilot::Rulebook;
use wilco::session::{Outcome, Session, Setup};
use wilco::ui::live::Live;
use wilco::ui::{Input, Key, Screen, Terminal, Theme};

/// The target is off to the left, so the first proposal asks, and goes on asking for ten minutes.
const MISSION: &str = r#"name = "Hop à Zürich"
window_s = 600
[uav]
position_km = [0, 0]
heading_deg = 60
[[waypoint]]
position_km = [0, 120]
radius_km = 15
[[threat]]
name = "SAM 1"
position_km = [-90, 60]
radius_km = 30
"#;
const RUN: [&str; 4] = ["run", "hop.toml", "--log", "flight.jsonl"];

fn home() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("hop.toml"), MISSION).unwrap();
    home
}

fn at_the_first_prompt(mut pty: Pty) -> Pty {
    pty.wait_for("space start").send(" ").wait_for("TURN LEFT").wait_for("y accept");
    pty
}

fn log(home: &TempDir) -> Log {
    Log::open(home.path().join("flight.jsonl")).unwrap()
}

/// An interactive shell, with job control, that has `wilco` in `$W`.
fn shell(home: &Path) -> Pty {
    let mut shell = command("sh", &["-i"], home);
    shell.env("PS1", "ready> ");
    shell.env("W", WILCO);
    let mut pty = Pty::spawn(shell, 80, 24);
    pty.wait_for("ready>");
    pty
}

#[test]
fn a_mission_is_flown_by_keys_from_briefing_to_debrief() {
    let home = home();
    let mut pty = at_the_first_prompt(Pty::wilco(&RUN, home.path()));
    pty.send("m")
        .wait_for("Beside the MILP")
        .wait_until("a plan", |text| !text.contains("solving"));
    pty.send("++++");
    // An answer is refused while it may have been meant for the last prompt, so it is given again.
    eventually("the flight's end", || {
        pty.send("y").listen(Duration::from_millis(300));
        log(&home).last().outcome.is_some()
    });
    pty.wait_for("rrived").send("q");
    assert!(pty.wait_for_exit().success() && pty.is_restored());
    assert!(pty.text().contains("wilco review flight.jsonl"), "{}", pty.text());
    let tally = log(&home).last().tally();
    assert!(tally.accepted > 0 && tally.answers() == tally.accepted, "{tally:?}");
}

#[test]
fn wilco_alone_offers_the_missions_and_logs_to_the_data_folder() {
    let home = home();
    let mut pty = Pty::wilco(&[], home.path());
    pty.wait_for("centre-line").send("jjj\r").wait_for("space start").send("qy");
    assert!(pty.wait_for_exit().success());
    assert_eq!(files(&home.path().join("wilco"), "jsonl").len(), 1);
}

#[test]
fn with_no_terminal_it_says_to_use_fly_and_begins_no_log() {
    let home = home();
    let output = Command::new(WILCO).args(RUN).current_dir(&home).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("wilco fly hop.toml"));
    assert_eq!(files(home.path(), "jsonl").len(), 0);
}

#[test]
fn however_it_is_ended_the_prompt_is_in_the_log_and_the_flight_resumes() {
    for signal in [None, Some(Signal::HUP), Some(Signal::TERM), Some(Signal::KILL)] {
        let home = home();
        let mut pty = at_the_first_prompt(Pty::wilco(&RUN, home.path()));
        let screen = pty.text();
        match signal {
            Some(signal) => pty.signal(signal),
            None => pty.send("\x03"),
        };
        assert!(!pty.wait_for_exit().success());
        let (log, is_clean) = (log(&home), signal != Some(Signal::KILL));
        assert_eq!(pty.is_restored(), is_clean, "{signal:?}");
        assert_eq!(log.last().outcome, is_clean.then_some(Outcome::Interrupted));
        let question = format!(
            "to {}, for the target?",
            log.last().selected().proposal.as_ref().unwrap().heading()
        );
        assert!(screen.contains(&question), "{screen}");

        let mut pty = Pty::wilco(&["run", "--resume", "flight.jsonl"], home.path());
        pty.wait_for(&question).wait_for("PAUSED").send("y").wait_for("Accepted").send("qy");
        assert!(pty.wait_for_exit().success());
        assert_eq!(self::log(&home).last().tally().accepted, 1);
    }
}

/// Keys that each preview an order, what the preview says, and what the screen says once Enter gives it.
const ORDERS: [(&str, &str, &str); 11] = [
    ("\t", "> pass right of SAM 1", "RIGHT of SAM 1, as ordered"),
    ("d", "> go direct to Bravo", "for Bravo"),
    ("s", "> skip Alpha", "for Bravo"),
    ("p090/100", "add point 1: 100 km from you, at 090", "for point 1"),
    ("u", "orbit to the", "ORBIT, CONSENT suspended"),
    ("u\rg", "> resume", "As ordered"),
    ("y..H", "> return home", "for home"),
    ("x", "mark SAM 1 as the map has it", "round SAM 1?"),
    ("x-50, 60 r 30", "mark a threat as Mark 1", "Mark 1"),
    ("X", "SAM 1 is on your map", "Nothing bars the way"),
    ("c\x1b[F\r", "> fly the route's own turns unasked", "CONSENT+ROUTE"),
];

#[test]
fn each_order_is_previewed_given_logged_and_exported() {
    let mission = "window_s = 600
        uav = { position_km = [0, 0], heading_deg = 10 }
        waypoint = [{ name = 'Alpha', position_km = [0, 300] }, { name = 'Bravo', position_km = [300, 0] }]
        threat = [{ name = 'SAM 1', position_km = [10, 150], radius_km = 65 }]";
    for (keys, previewed, given) in ORDERS {
        let home = home();
        fs::write(home.path().join("hop.toml"), mission).unwrap();
        let mut pty = at_the_first_prompt(Pty::wilco(&RUN, home.path()));
        for part in keys.split_inclusive('\r') {
            pty.send(part).listen(Duration::from_millis(200));
        }
        pty.wait_for(previewed).wait_for("* ").wait_for("enter give it");
        let export = || {
            let output = Command::new(WILCO)
                .args(["export", "flight.jsonl", "--format", "csv"])
                .current_dir(&home)
                .output();
            String::from_utf8(output.unwrap().stdout)
                .unwrap()
                .lines()
                .skip(1)
                .filter(|row| row.contains(",order,"))
                .count()
        };
        let earlier = usize::from(keys.starts_with("u\r"));
        assert_eq!(export(), earlier, "{keys:?}");
        pty.send("\r")
            .wait_until("the order to go", |text| !text.contains("enter give it"))
            .wait_for(given);
        assert!(pty.send("qy").wait_for_exit().success());
        assert_eq!(export(), earlier + 1, "{keys:?}");
    }
}

/// The real console, wrapped in a screen with a bug: it panics on `!`.
struct Buggy(Live);

impl Screen for Buggy {
    type Outcome = Outcome;

    fn update(&mut self, input: Input, now: Instant) -> Option<Outcome> {
        assert_ne!(input, Input::Key(Key::Char('!')), "a planted bug");
        self.0.update(input, now)
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        self.0.draw(area, buffer, theme);
    }
}

#[test]
fn a_panic_restores_the_terminal_and_closes_the_log() {
    // The test runs itself again inside the terminal, where it is the program that panics.
    const INSIDE: &str = "WILCO_TEST_INSIDE";
    if std::env::var_os(INSIDE).is_some() {
        let mission = wilco::mission::load("hop.toml").unwrap().into();
        let session = Session::new(mission, Setup::new(Rulebook::builtin().unwrap())).unwrap();
        let header = Header::new(chrono::Local::now().fixed_offset(), "tester");
        let recording = Recording::begin(session, header, Some("flight.jsonl".as_ref())).unwrap();
        let mut session = Terminal::open(Theme::default()).unwrap();
        session.run(&mut Buggy(Live::new(recording, session.waker()))).unwrap();
        return;
    }
    let (home, tests) = (home(), std::env::current_exe().unwrap());
    let mut inside =
        command(tests.to_str().unwrap(), &["a_panic_restores", "--nocapture"], home.path());
    inside.env(INSIDE, "1");
    inside.env("RUST_BACKTRACE", "0");
    let mut pty = at_the_first_prompt(Pty::spawn(inside, 80, 40));
    assert!(!pty.send("!").wait_for_exit().success() && pty.is_restored());
    assert!(pty.text().contains("a planted bug"), "{}", pty.text());
    assert_eq!(log(&home).last().outcome, Some(Outcome::Interrupted));
}

#[test]
fn a_terminal_that_goes_without_a_signal_leaves_no_process() {
    let home = home();
    // The shell ignores the hang-up and passes nothing on, and the console has a session of its own.
    let script = format!("trap '' HUP; setsid -w {WILCO} {}", RUN.join(" "));
    let pty = at_the_first_prompt(Pty::spawn(command("sh", &["-c", &script], home.path()), 80, 24));
    // This kills the shell alone. The terminal closes at the next frame, when its reader lets go.
    drop(pty);
    eventually("the console to end", || !is_live(&home.path().join("flight.jsonl")));
    assert_eq!(log(&home).last().outcome, Some(Outcome::Interrupted));
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_fg_takes_it_again_paused() {
    let home = home();
    let mut pty = shell(home.path());
    pty.send("$W run hop.toml\r");
    let mut pty = at_the_first_prompt(pty);
    pty.send("\x1a").wait_for("Stopped");
    assert!(!pty.screen().alternate_screen() && !pty.screen().hide_cursor());
    pty.send("fg\r").wait_for("PAUSED").wait_for("TURN LEFT").send("y").wait_for("Accepted");
    pty.send("qy").wait_for("--resume");
}

#[test]
fn a_log_that_cannot_grow_pauses_the_flight_and_says_so() {
    let home = home();
    // A first flight stores the tree, which would not fit under the limit.
    let mut first = Pty::wilco(&["run", "hop.toml", "--log", "first.jsonl"], home.path());
    first.wait_for("space start").send("qy").wait_for_exit();
    let blocks = fs::metadata(home.path().join("first.jsonl")).unwrap().len() / 512 + 3;
    let script = format!("ulimit -f {blocks}; exec {WILCO} {} --mode auto", RUN.join(" "));
    let mut pty = Pty::spawn(command("sh", &["-c", &script], home.path()), 80, 24);
    pty.wait_for("space start").send("+++ ").wait_for("cannot write").wait_for("PAUSED");
    pty.send("qy").wait_for_exit();
    assert!(pty.is_restored());
}

#[test]
fn pasted_text_and_split_arrows_answer_nothing() {
    let home = home();
    let mut pty = at_the_first_prompt(Pty::wilco(&RUN, home.path()));
    for paste in ["\x1b[200~y\ry\x1b[201~", "yes, quickly"] {
        pty.send(paste).wait_for("pasted text");
        pty.send("i").wait_until("the note to go", |text| !text.contains("pasted"));
    }
    for piece in ["\x1b", "[", "1;2", "D"] {
        pty.send(piece).listen(Duration::from_millis(80));
    }
    pty.wait_for("OWN HEADING 055");
    assert_eq!(log(&home).last().tally().answers(), 0);
}

#[test]
fn a_saved_mission_takes_effect_and_a_broken_save_does_not() {
    let home = home();
    let save = |text: String| {
        fs::write(home.path().join("draft"), text).unwrap();
        fs::rename(home.path().join("draft"), home.path().join("hop.toml")).unwrap();
    };
    let mut pty = at_the_first_prompt(Pty::wilco(&RUN, home.path()));
    save(MISSION.replace("radius_km = 30", "radius_kn = 30"));
    pty.wait_for("hop.toml:12").wait_for("SAM 1");
    save(MISSION.replace("SAM 1", "Flak"));
    pty.wait_for("Flak").wait_until("the error to go", |text| !text.contains("hop.toml"));
}

#[test]
fn a_saved_tree_takes_effect() {
    let home = home();
    let (path, tree) = (home.path().join("tree.toml"), include_str!("../trees/default.toml"));
    fs::write(&path, tree).unwrap();
    let args = [&RUN[..], &["--tree", "tree.toml"]].concat();
    let mut pty = at_the_first_prompt(Pty::wilco(&args, home.path()));
    let before = log(&home).last().automation.tree.clone();
    fs::write(&path, format!("{tree}\n# saved again\n")).unwrap();
    pty.wait_for("tree reloaded");
    assert_ne!(log(&home).last().automation.tree, before);
}

#[test]
fn each_terminal_gets_only_what_it_can_show() {
    let cases = [
        (("TERM", "xterm-256color"), "--ascii", true, true),
        (("LC_ALL", "C"), "--milp", true, true),
        (("TERM", "vt100"), "--milp", true, false),
        (("NO_COLOR", "1"), "--milp", false, false),
        (("TERM", "screen"), "--milp", false, true),
        (("TERM", "linux"), "--milp", false, true),
    ];
    for ((name, value), flag, is_ascii, has_colour) in cases {
        let home = home();
        let mut run = command(WILCO, &["run", "hop.toml", flag], home.path());
        run.env(name, value);
        let mut pty = at_the_first_prompt(Pty::spawn(run, 80, 24));
        pty.send("b").send("q").wait_for("Quit this flight?");
        let sent = String::from_utf8_lossy(&pty.bytes);
        assert_eq!((sent.is_ascii(), sent.contains("38;5")), (is_ascii, has_colour), "{value}");
        assert_eq!(sent.contains(|c| ('⠁'..='⣿').contains(&c)), !is_ascii && value != "linux");
        assert!(pty.screen().cell(22, 3).unwrap().inverse(), "the prompt stands out");
    }
}

#[test]
fn it_follows_resizes_and_sends_nothing_while_paused() {
    let home = home();
    let mut pty = at_the_first_prompt(Pty::spawn(command(WILCO, &RUN, home.path()), 0, 0));
    pty.resize(3, 2).resize(160, 50).wait_for("Alerts").send(" ").wait_for("space run");
    pty.send("q").wait_for("fly on");
    // The few bytes that end the last frame may still be on their way.
    assert!(pty.listen(Duration::from_millis(300)) < 100);
    assert_eq!(pty.listen(Duration::from_millis(1500)), 0);
}
