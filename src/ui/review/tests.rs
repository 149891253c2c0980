//! Reviews, driven by keys on a clock of the test's own.

use std::fs;

use itertools::Itertools;
use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::log::{Header, Writer};
use crate::mission;
use crate::session::{ClockCommand, Command, Session, Setup, Simulated};
use crate::ui::{Key, Rig, small_tree};

fn begin(folder: &TempDir) -> (Session, Writer) {
    let setup = Setup::new(small_tree());
    let mut session = Session::new(mission::load("faulty-sensor").unwrap().into(), setup).unwrap();
    let header = Header::new(Default::default(), "tester");
    let mut writer = Writer::create(&session, header, Some(folder.path())).unwrap();
    writer.record(&mut session).unwrap();
    (session, writer)
}

fn open(path: &Path) -> Review {
    Review::open(path, Waker::default()).unwrap()
}

fn review(mut operator: Simulated) -> (Rig<Review>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, mut writer) = begin(&folder);
    session.fly_out(&mut operator);
    writer.record(&mut session).unwrap();
    (Rig::new(open(writer.path()), 80, 24), folder)
}

/// Ticks until another thread's result is on the screen.
fn await_text(rig: &mut Rig<Review>, text: &str) {
    let began = Instant::now();
    while !rig.input(Input::Tick).text().contains(text) {
        assert!(began.elapsed().as_secs() < 60, "never saw {text:?} on:\n{}", rig.text());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[test]
fn one_key_finds_the_worst_decision() {
    let (mut rig, _folder) = review(Simulated::Accept);
    assert!(rig.text().contains("$ costliest"), "{}", rig.text());
    insta::assert_snapshot!("worst_80x24", rig.keys("$").text());
    assert_eq!(rig.screen.moment, rig.screen.dossier.debrief.costliest[0].moment);
    assert!(rig.screen.flight.advice(0).unwrap().bad);
    insta::assert_snapshot!("worst_120x40", rig.resize(120, 40).text());
    assert!(rig.keys("$").text().contains("Costliest 2 of"));
}

#[test]
fn both_pictures_are_shown_until_only_the_operators_is_asked_for() {
    let (mut rig, _folder) = review(Simulated::Accept);
    assert!(rig.resize(120, 40).key(Key::Tab).text().contains("unseen"));
    assert!(!rig.keys("*").text().contains("unseen"));
}

#[test]
fn each_jump_lands_on_its_kind() {
    let (mut rig, _folder) = review(Simulated::Accept);
    assert!(rig.keys("p").screen.flight.selected().window.is_some());
    // A review opens on the first prompt, which is at T+0.
    assert!(rig.text().contains("Decision 2: accepted"), "{}", rig.text());
    let second = rig.screen.moment;
    assert_eq!(rig.keys("pP").screen.moment, second);
    assert!(!rig.keys("x").screen.flight.selected().progress.inside.is_empty());
    assert!(!rig.keys("c").screen.flight.selected().alerts.is_empty());
    assert!(rig.keys("v").text().contains("This flight has no overrides."));
    assert!(rig.key(Key::Home).key(Key::Tab).text().contains("Mistake 1 of"));
    assert!(review(Simulated::Ideal).0.keys("v").text().contains("Override: steered"));

    let (mut rig, _folder) = review(Simulated::Silent);
    assert!(rig.keys("u").screen.flight.selected().window.unwrap().left_s < 1e-3);
}

#[test]
fn it_plays_at_the_operators_pace_and_wants_no_ticks_when_paused() {
    let (mut rig, _folder) = review(Simulated::Accept);
    assert_eq!(rig.screen.wake_at(), None);
    assert!((rig.keys(" ").wait(20.0).screen.moment.wall_s - 20.0).abs() < 0.1);
    assert!((rig.keys("+").wait(5.0).screen.moment.wall_s - 30.0).abs() < 0.2);
    assert!(rig.keys("++++++").wait(5.0).screen.flight.outcome.is_some());
    assert_eq!(rig.screen.wake_at(), None);
}

#[test]
fn a_time_or_a_search_leads_to_its_moment() {
    let (mut rig, _folder) = review(Simulated::Accept);
    assert!(rig.keys("g4:30\n").text().contains("T+04:30"));
    assert!(rig.keys("g99:00\n").text().contains("this log ends at"));
    insta::assert_snapshot!("search_80x24", rig.keys("/ENTERED").text());
    assert!(!rig.keys("\n").screen.flight.selected().progress.inside.is_empty());
    assert!(rig.keys("/no such thing\n").text().contains("none match"));
}

#[test]
fn a_note_is_kept_beside_the_log_as_plain_text() {
    let (mut rig, _folder) = review(Simulated::Accept);
    let path = rig.screen.log().path().to_owned();
    let before = fs::read(&path).unwrap();
    rig.keys("g300\n#").input(Input::Paste("late\x1b[2J, turn".into())).keys("\n");
    assert_eq!(fs::read(&path).unwrap(), before);
    let text = Rig::new(open(&path), 80, 24).keys("/late\n").text();
    assert!(text.contains("T+05:00") && text.contains("late [2J, turn"), "{text}");
}

#[test]
fn the_milp_is_asked_about_the_moment_shown() {
    let (mut rig, _folder) = review(Simulated::Accept);
    rig.keys("pm");
    await_text(&mut rig, "prove");
    let answer = rig.screen.asking.as_ref().and_then(|(_, answer)| answer.as_ref()).unwrap();
    assert_eq!(answer.at_s, rig.screen.flight.selected().proposal.as_ref().unwrap().at_s);
    assert!(!rig.keys("m").text().contains("prove"));
}

#[test]
fn on_a_short_screen_the_plots_and_the_milp_take_turns() {
    let (mut rig, _folder) = review(Simulated::Accept);
    let shown = |text: String| ["clearance", "Beside the MILP", "THEN"].map(|s| text.contains(s));
    assert_eq!(shown(rig.keys("$~m").text()), [false, true, true]);
    assert!(rig.text().contains("So does the MILP"), "{}", rig.text());
    assert_eq!(shown(rig.keys("~").text()), [true, false, true]);
    assert_eq!(shown(rig.resize(80, 36).keys("m").text()), [true, true, true]);
}

#[test]
fn the_closing_debrief_opens_each_mistake_and_is_returned_to() {
    let (rig, _folder) = review(Simulated::Accept);
    let mut rig = Rig::new(rig.screen.closing(), 80, 24);
    await_text(&mut rig, "automation alone");
    insta::assert_snapshot!("debrief_80x24", rig.key(Key::Down).text());
    assert!(rig.keys("\n").text().contains("Mistake 1 of"));
    assert!(rig.keys("q").text().contains("Debrief: Faulty sensor"));
    assert_eq!(rig.keys(" ").outcome, Some(Leave::Continue));
}

#[test]
fn a_followed_flight_is_kept_up_with_until_the_reviewer_goes_back() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, mut writer) = begin(&folder);
    let mut rig = Rig::new(open(writer.path()).following(), 80, 24);
    let mut fly_leg = || {
        session.fly_to_next_leg(&mut Simulated::Accept);
        writer.record(&mut session).unwrap();
        session.flight().selected().progress.leg.clone()
    };
    let leg = fly_leg();
    assert_eq!(rig.wait(2.5).screen.flight.selected().progress.leg, leg);
    assert!(rig.screen.moment == rig.screen.log().end() && rig.text().contains("LIVE"));
    let held = rig.key(Key::Home).screen.moment;
    let leg = fly_leg();
    assert_eq!(rig.wait(2.5).screen.moment, held);
    assert_eq!(rig.key(Key::End).screen.flight.selected().progress.leg, leg);
}

#[test]
fn a_follower_shows_only_what_is_logged_and_its_age() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, mut writer) = begin(&folder);
    let mut rig = Rig::new(open(writer.path()).following(), 80, 24);
    session.command(Command::Clock(ClockCommand::Run));
    writer.record(&mut session).unwrap();
    assert!(rig.wait(3.5).text().contains("LIVE 2 s"), "{}", rig.text());
    let text = rig.wait(13.0).text();
    assert!(text.contains("STALL 15 s") && !text.contains("LIVE"), "{text}");
    assert!(text.contains("Nothing has been logged for 15 s"), "{text}");
    assert_eq!(&rig.screen.flight, session.flight());
    drop(writer);
    assert!(rig.wait(1.0).text().contains("cut off"), "{}", rig.text());
    assert_eq!(rig.screen.wake_at(), None);
}

#[test]
fn a_list_at_80_columns_tells_logs_apart_and_marks_a_crossing() {
    let folder = tempfile::tempdir().unwrap();
    let text = "name = 'Survey of the northern approaches'\nmode = 'manual'\nguard = false\n[uav]\nheading_deg = 0
        [[waypoint]]\nposition_km = [0, 200]\n[[zone]]\nkeep = 'out'\nradius_km = 20\nposition_km = ";
    let named = ["a-long-name-for-trial-1.jsonl", "a-long-name-for-trial-2.jsonl"];
    for (name, east) in ["", "", "alice/", named[0], named[1]].into_iter().zip([99, 99, 99, 99, 0])
    {
        let source = crate::input::SourceText::new("survey", format!("{text}[{east}, 100]"));
        let mission = mission::Mission::parse(&source).unwrap();
        let mut session = Session::new(mission.into(), Setup::new(small_tree())).unwrap();
        session.fly_out(&mut Simulated::Silent);
        let header = Header::new(Default::default(), "Bartholomew Featherstonehaugh");
        let writer = Writer::create(&session, header, Some(&folder.path().join(name)));
        writer.unwrap().record(&mut session).unwrap();
    }
    let listings = crate::log::list(folder.path()).unwrap();
    let text = Rig::new(list::List::new(folder.path(), &listings), 80, 24).text();
    let rows: Vec<_> = text
        .lines()
        .filter(|row| row.contains("arrived"))
        .map(|row| row.replace('>', " "))
        .collect();
    assert_eq!(rows.iter().unique().count(), 5, "{text}");
    let crossed = rows.iter().filter(|row| row.contains("CROSSED")).exactly_one().unwrap();
    assert!(crossed.contains("al-2") && crossed.contains("01-01 00:00:00"), "{text}");
}

#[test]
fn a_log_that_was_cut_says_so() {
    let (rig, folder) = review(Simulated::Accept);
    let (bytes, cut) =
        (fs::read(rig.screen.log().path()).unwrap(), folder.path().join("cut.jsonl"));
    fs::write(&cut, &bytes[..bytes.len() / 2]).unwrap();
    let text = Rig::new(open(&cut), 80, 24).text();
    assert!(text.contains("incomplete") && text.contains("cut off"), "{text}");
}

#[test]
fn no_size_panics() {
    let (mut rig, _folder) = review(Simulated::Accept);
    for keys in ["$~", "d", "de", "q?", "qg"] {
        rig.keys(keys).draw_at_every_size();
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..ProptestConfig::default() })]

    #[test]
    fn whatever_the_keys_the_panels_show_the_log(
        keys in "[ .,+$pPvucCxXde/gw~*r?1\n-]{60}",
        kept in 0.1..1.2_f64,
    ) {
        let (rig, folder) = review(Simulated::Ideal);
        let (bytes, cut) = (fs::read(rig.screen.log().path()).unwrap(), folder.path().join("cut"));
        fs::write(&cut, &bytes[..bytes.len().min((kept * bytes.len() as f64) as usize)]).unwrap();
        let mut rig = Rig::new(open(&cut), 80, 24);
        for key in keys.chars() {
            rig.keys(&key.to_string()).wait(0.1).buffer();
            let review = &rig.screen;
            prop_assert!(review.flight == review.log().flight(review.moment).unwrap());
        }
    }
}
