//! Logs: what is kept, what survives, and flying on from one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{TempDir, tempdir};
use wilco::log::{self, Log, Note, Recording, Status};
use wilco::mission::{Airframe, Mode};
use wilco::pilot::Rulebook;
use wilco::session::{
    ClockCommand, Command, Flight, Outcome, QuizCommand, Session, Setup, Verdict,
};
use wilco::supervise::AircraftCommand;

use super::{CLEAR, SAM, facing_away, header, mission, setup, write_log};

const SCRIPT: &str = "[[event]]\nat_s = 100\nnoise_km = 2\nfor_s = 300
    [[event]]\nat_s = 200\nmove = { threat = 'SAM 1', position_km = [40, 150], over_s = 100 }
    [[event]]\nat_s = 250\nappear = { position_km = [-90, 200], radius_km = 20 }";

fn logged() -> (TempDir, PathBuf, Flight) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("flight.jsonl");
    let end = write_log(mission(&[CLEAR, SAM, SCRIPT]), &path);
    (folder, path, end)
}

fn begin(folder: &Path, mode: Mode) -> Recording {
    let session = Session::new(facing_away(mode, SAM), setup()).unwrap();
    Recording::begin(session, header(), Some(folder)).unwrap()
}

fn run(flight: &mut Recording, seconds: usize) {
    flight.command(Command::Clock(ClockCommand::Run));
    (0..seconds).for_each(|_| flight.advance(Duration::from_secs(1)));
}

#[test]
fn any_moment_of_a_log_is_what_was_on_the_screen() {
    let folder = tempdir().unwrap();
    let mut flight = begin(folder.path(), Mode::Exception);
    let mut seen = Vec::new();
    while flight.flight().outcome.is_none() {
        flight.command(Command::Clock(ClockCommand::Pause));
        flight.advance(Duration::from_secs(1));
        run(&mut flight, 3);
        seen.push(flight.flight().clone());
        // No moment that is looked at may fall on a turn point, which has a before and an after.
        flight.advance(Duration::from_millis(237));
    }
    let log = Log::open(flight.path()).unwrap();
    assert!(log.end().event > 64, "the log has more than one checkpoint");
    seen.retain(|picture| picture.outcome.is_none());
    for live in seen.iter().rev() {
        let moment = log.moment_at_wall(live.clock.wall_s);
        assert!((moment.time_s - live.clock.time_s).abs() < 1e-6);
        let moment = log::Moment { time_s: live.clock.time_s, wall_s: live.clock.wall_s, ..moment };
        assert_eq!(&log.flight(moment).unwrap(), live);
    }
}

#[test]
fn a_log_cut_at_any_byte_opens_with_its_whole_events_and_says_so() {
    let (_folder, path, _) = logged();
    let whole = fs::read(&path).unwrap();
    let ends: Vec<_> = memchr::memchr_iter(b'\n', &whole).collect();
    let around_ends = ends.iter().flat_map(|&end| [end - 1, end, end + 1]);
    for length in (0..200).chain((200..whole.len()).step_by(499)).chain(around_ends) {
        fs::write(&path, &whole[..length]).unwrap();
        let events = ends.iter().filter(|&&end| end <= length).count().saturating_sub(1);
        match Log::open(&path) {
            Err(problem) => {
                assert!(events == 0 && problem.cause.contains("incomplete"), "{problem}")
            }
            Ok(log) => {
                assert_eq!((log.end().event + 1, log.health().damaged_lines), (events, 0));
                let says_so = log.health().warnings().concat().contains("incomplete");
                assert_eq!(says_so, events + 1 < ends.len(), "cut at {length}");
            }
        }
    }
}

#[test]
fn damage_is_reported_with_its_line_and_the_rest_is_shown() {
    let (_folder, path, end) = logged();
    let text = fs::read_to_string(&path).unwrap();
    let lines: Vec<_> = text.lines().map(str::as_bytes).collect();
    for damaged in 2..lines.len() - 1 {
        let mut lines = lines.clone();
        lines[damaged] = [b"\0\xff\0".as_slice(), &lines[damaged][..30], b"{}"][damaged % 3];
        fs::write(&path, lines.join(&b'\n')).unwrap();
        let log = Log::open(&path).unwrap();
        let warnings = log.health().warnings();
        assert!(warnings.len() == 1 && warnings[0].starts_with(&format!("line {} ", damaged + 1)));
        assert_eq!((log.end().event + 3, log.last().outcome), (lines.len(), end.outcome));
        assert_eq!(&log.flight(log.end()).unwrap(), log.last());
    }
}

#[test]
fn a_number_that_no_flight_could_have_is_damage() {
    let (_folder, path, _) = logged();
    let text = fs::read_to_string(&path).unwrap();
    for (good, bad) in [
        ("\"length_km\":27.0", "\"length_km\":1e308"),
        ("\"seconds\":90.0", "\"seconds\":0"),
        ("\"time_s\":90.0", "\"time_s\":-1"),
    ] {
        fs::write(&path, text.replacen(good, bad, 1)).unwrap();
        assert!(Log::open(&path).unwrap().health().warnings()[0].contains("out of range"), "{bad}");
    }
}

#[test]
fn a_newer_format_and_other_files_are_named_for_what_they_are() {
    let (folder, path, _) = logged();
    let cause = |path: &Path| Log::open(path).err().unwrap().cause;
    fs::write(
        &path,
        fs::read_to_string(&path).unwrap().replacen("\"format\":2", "\"format\":3", 1),
    )
    .unwrap();
    assert!(cause(&path).contains("newer format (3)"));
    fs::write(&path, CLEAR.trim()).unwrap();
    assert_eq!(cause(&path), "this is not a flight log");
    assert_eq!(cause(folder.path()), "this is a folder");
    assert_eq!(cause(&folder.path().join("none")), "there is no such log");
}

#[test]
fn a_log_saved_again_on_windows_reads_the_same() {
    let (_folder, path, end) = logged();
    let text = format!("\u{feff}{}", fs::read_to_string(&path).unwrap().replace('\n', "\r\n"));
    let utf_16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf_16] {
        fs::write(&path, bytes).unwrap();
        let log = Log::open(&path).unwrap();
        assert_eq!(
            (log.flight(log.end()).unwrap(), log.health().warnings()),
            (end.clone(), vec![])
        );
    }
}

#[test]
fn escape_sequences_put_into_a_log_do_not_come_out() {
    let (_folder, path, _) = logged();
    let text = fs::read_to_string(&path).unwrap();
    for hostile in ["\\u001b[2J", "\u{9b}2J", "\\r", "\u{202e}"] {
        fs::write(
            &path,
            text.replace("SAM 1", &format!("SAM{hostile}")).replace("trainee", hostile),
        )
        .unwrap();
        let mut shown = String::new();
        let replay = log::replay(&path, |record, _| shown += &record.event.to_string()).unwrap();
        shown += &replay.header.operator;
        assert!(shown.contains("SAM") && shown == wilco::input::plain(&shown), "{hostile}");
    }
}

#[test]
fn a_follower_sees_each_event_once_however_the_bytes_arrive() {
    let (_folder, path, end) = logged();
    let whole = fs::read(&path).unwrap();
    let ends: Vec<_> = memchr::memchr_iter(b'\n', &whole).collect();
    fs::write(&path, &whole[..ends[1]]).unwrap();
    let (mut log, mut numbers) = (Log::open(&path).unwrap(), vec![0]);
    for length in ends[2..].iter().flat_map(|&end| [end - 9, end, end + 1]) {
        fs::write(&path, &whole[..length]).unwrap();
        log.flight(log.moment_after(log.end().event / 2)).unwrap();
        log.refresh(|number, _, _| numbers.push(number)).unwrap();
    }
    assert_eq!(numbers, (0..ends.len() - 1).collect::<Vec<_>>());
    assert_eq!((log.last(), log.health().warnings()), (&end, vec![]));
}

#[test]
fn a_flight_killed_at_any_point_resumes_to_the_same_end() {
    for airframe in [Airframe::Ideal, Airframe::F16] {
        let folder = tempdir().unwrap();
        let path = folder.path().join("flight.jsonl");
        let mission =
            mission(&["mode = 'auto'", CLEAR, SAM, SCRIPT]).edited(|it| it.airframe = airframe);
        let end = write_log(mission.unwrap().into(), &path);
        let whole = fs::read(&path).unwrap();
        let ends: Vec<_> = memchr::memchr_iter(b'\n', &whole).collect();
        let every = if airframe == Airframe::Ideal { 1 } else { 5 };
        for (line, &length) in ends[1..ends.len() - 1].iter().enumerate().step_by(every) {
            fs::write(&path, &whole[..length + [0, 1, 20][line % 3]]).unwrap();
            let mut flight = Recording::resume(&Log::open(&path).unwrap(), setup()).unwrap();
            assert!(!flight.flight().clock.running);
            flight.command(Command::Clock(ClockCommand::Run));
            (0..3).for_each(|_| flight.advance(Duration::from_secs(1000)));
            let log = Log::open(&path).unwrap();
            assert_eq!(log.health().warnings(), [""; 0]);
            assert!((log.last().tally().cost() - end.tally().cost()).abs() < 1e-9, "line {line}");
        }
    }
}

#[test]
fn only_an_unfinished_flight_that_nobody_is_flying_can_be_resumed() {
    let (folder, finished, _) = logged();
    let refusal = |path: &Path| {
        Recording::resume(&Log::open(path).unwrap(), setup()).err().map(|it| it.cause)
    };
    assert_eq!(refusal(&finished).unwrap(), "this flight is over (arrived)");

    let mut flight = begin(folder.path(), Mode::Consent);
    let path = flight.path().to_owned();
    run(&mut flight, 4);
    assert_eq!(refusal(&path).unwrap(), "this flight is still in progress");
    let prompt = flight.flight().selected().proposal.clone();
    drop(flight);
    assert_eq!(Log::open(&path).unwrap().last().outcome, Some(Outcome::Interrupted));
    let flight = Recording::resume(&Log::open(&path).unwrap(), setup()).unwrap();
    assert_eq!(
        (&flight.flight().selected().proposal, flight.flight().selected().window.unwrap().left_s),
        (&prompt, 10.0)
    );
}

#[test]
fn taking_over_starts_a_new_log_with_the_same_past_and_leaves_the_old_one() {
    let (folder, path, end) = logged();
    let (before, log) = (fs::read(&path).unwrap(), Log::open(&path).unwrap());
    let moment = log.moment_at(400.0);
    let mut flight =
        Recording::take_over(&log, moment, setup(), header(), Some(folder.path())).unwrap();
    assert_eq!(
        flight.flight().selected().progress.pose(),
        log.flight(moment).unwrap().selected().progress.pose()
    );
    flight.command(Command::Aircraft(AircraftCommand::Steer(wilco::world::Heading::from_degrees(
        270.0,
    ))));
    run(&mut flight, 30);
    flight.command(Command::Quit);

    let new = Log::open(flight.path()).unwrap();
    assert_eq!((new.last(), new.health().warnings()), (flight.flight(), vec![]));
    assert_eq!(new.header().taken_over_from.as_deref(), Some("flight.jsonl"));
    assert_eq!((fs::read(&path).unwrap(), log.flight(log.end()).unwrap()), (before, end));
}

#[test]
fn each_tree_is_stored_once_beside_the_logs() {
    let folder = tempdir().unwrap();
    let text = format!("{}\n# edited\n", Rulebook::builtin().unwrap().text());
    let edited = Rulebook::parse(&wilco::input::SourceText::new("edited", text)).unwrap();
    let mut first = begin(folder.path(), Mode::Auto);
    first.replace_tree(edited.clone());
    let session = Session::new(mission(&[CLEAR]), Setup::new(edited.clone())).unwrap();
    let second = Recording::begin(session, header(), Some(folder.path())).unwrap();
    assert_ne!(first.path(), second.path());
    assert_eq!(fs::read_dir(folder.path().join("wilco-trees")).unwrap().count(), 2);
    let log = Log::open(first.path()).unwrap();
    assert_eq!(log.setup(log.last(), None).unwrap().rulebook.text(), edited.text());
}

#[test]
fn a_damaged_tree_is_stored_again() {
    let folder = tempdir().unwrap();
    drop(begin(folder.path(), Mode::Auto));
    let stored = fs::read_dir(folder.path().join("wilco-trees")).unwrap().next().unwrap().unwrap();
    let whole = fs::read_to_string(stored.path()).unwrap();
    for damaged in [String::new(), whole.replacen('1', "2", 1)] {
        fs::write(stored.path(), damaged).unwrap();
        drop(begin(folder.path(), Mode::Auto));
        assert!(fs::read_to_string(stored.path()).unwrap() == whole);
    }
}

#[cfg(unix)]
#[test]
fn a_live_log_ends_up_whole_whatever_is_done_to_it() {
    type Harm = fn(&Path) -> std::io::Result<()>;
    let harms: [(Harm, Option<&str>); 8] = [
        (|log| fs::remove_file(log), None),
        (|log| fs::write(log, ""), None),
        (|log| fs::File::options().write(true).open(log)?.set_len(500), None),
        (|log| fs::rename(log, log.with_extension("old")), None),
        (|log| fs::remove_dir_all(log.parent().unwrap()), None),
        (
            |log| {
                fs::copy(log, log.with_extension("new"))
                    .and_then(|_| fs::rename(log.with_extension("new"), log))
            },
            None,
        ),
        (|log| fs::write(log, "mine"), Some("mine")),
        (
            |log| fs::write(log, fs::read_to_string(log)? + "another console"),
            Some("another console"),
        ),
    ];
    for (case, (harm, left)) in harms.into_iter().enumerate() {
        let folder = tempdir().unwrap();
        let path = folder.path().join("class/flight.jsonl");
        let mut flight = begin(&path, Mode::Auto);
        run(&mut flight, 10);
        if case % 2 == 1 {
            drop(flight);
            flight = Recording::resume(&Log::open(&path).unwrap(), setup()).unwrap();
        }
        let (past, mut follower) = (fs::read(&path).unwrap(), Log::open(&path).unwrap());
        harm(&path).unwrap();
        run(&mut flight, 1);
        let name = if left.is_some() { "flight-2.jsonl" } else { "flight.jsonl" };
        let warning = format!("log removed or altered: written again as {name}");
        assert!(
            flight.flight().selected().alerts.iter().any(|it| it.words(0.0) == warning),
            "{case}"
        );
        assert!(flight.path().ends_with(name) && log::is_live(flight.path()));
        run(&mut flight, 200);

        let log = Log::open(flight.path()).unwrap();
        assert_eq!(
            (log.last().tally(), log.health().warnings()),
            (flight.flight().tally(), vec![])
        );
        assert!(fs::read(flight.path()).unwrap().starts_with(&past));
        assert!(path.with_file_name("wilco-trees").is_dir());
        match left {
            Some(text) => {
                assert!(fs::read_to_string(&path).unwrap().ends_with(text) && !log::is_live(&path))
            }
            None => {
                assert_eq!(follower.refresh(|_, _, _| {}).map(|_| follower.end()), Ok(log.end()))
            }
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_is_private_unless_its_folder_is_shared_with_a_group() {
    use std::os::unix::fs::PermissionsExt;
    for (folder_mode, log_mode) in [(0o1777, 0o600), (0o2700, 0o600), (0o2770, 0o640)] {
        let folder = tempdir().unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(folder_mode)).unwrap();
        let flight = begin(&folder.path().join("class/trainee/"), Mode::Consent);
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode();
        assert_eq!(mode(flight.path()) & 0o777, log_mode);
        assert_eq!(mode(flight.path().parent().unwrap()) & 0o047, log_mode & 0o047);
    }
}

#[test]
fn a_folder_lists_its_logs_with_their_outcomes() {
    let (folder, path, _) = logged();
    let mut finished = Recording::reopen(&Log::open(&path).unwrap(), setup()).unwrap();
    finished.command(Command::Quiz(QuizCommand::Judge(Verdict {
        passed: true,
        reason: "arrived".into(),
    })));
    let _flying = begin(folder.path(), Mode::Consent);
    fs::write(folder.path().join("killed.jsonl"), &fs::read(&path).unwrap()[..9000]).unwrap();
    fs::write(folder.path().join("other.jsonl"), "{}\n").unwrap();
    let listed =
        log::list(folder.path()).unwrap().into_iter().map(|it| it.ok().map(|it| it.status));
    let expected =
        [Status::InProgress, Status::Ended(Outcome::Arrived), Status::Incomplete].map(Some);
    assert_eq!(listed.collect::<Vec<_>>(), [expected.as_slice(), &[None]].concat());
}

#[test]
fn notes_go_beside_the_log_and_leave_it_as_it_was() {
    let (_folder, path, _) = logged();
    let (before, log) = (fs::read(&path).unwrap(), Log::open(&path).unwrap());
    for (time_s, text) in [(500.0, "later"), (100.0, "earlier\u{1b}")] {
        Note::new(log.moment_at(time_s), "reviewer", header().started, text).attach(&path).unwrap();
    }
    let (notes, problems) = log::notes(&path);
    assert_eq!(
        notes.iter().map(|note| note.text.as_str()).collect::<Vec<_>>(),
        ["earlier", "later"]
    );
    assert_eq!((problems, fs::read(&path).unwrap()), (vec![], before));
}
