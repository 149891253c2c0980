//! The console, driven by keys on a clock of the test's own.

use std::sync::Arc;

use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::input::SourceText;
use crate::log::{Header, replay};
use crate::mission::{Action, Mission, Mode};
use crate::session::{Event, Session, Setup, Stamped};
use crate::supervise::{Agreed, AircraftEvent, AnswerKind, Appraised, Authority};
use crate::ui::{Key, Rig, small_tree};

const ONE_SITE: &str = r#"
name = "One SAM site"
briefing = "A SAM site lies between you and the target."
[uav]
position_km = [0, 0]
heading_deg = 70
[[waypoint]]
position_km = [0, 300]
radius_km = 10
[[threat]]
name = "SAM 1"
position_km = [10, 150]
radius_km = 65
"#;

/// A console whose mission is [`ONE_SITE`] between some top-level keys and some more tables.
fn console(keys: &str, tables: &str) -> (Rig<Live>, TempDir) {
    console_for(&format!("{keys}{ONE_SITE}{tables}"))
}

fn console_for(mission: &str) -> (Rig<Live>, TempDir) {
    let mission = Mission::parse(&SourceText::new("test", mission)).unwrap();
    let session = Session::new(Arc::new(mission), Setup::new(small_tree())).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let header = Header::new(chrono::DateTime::UNIX_EPOCH.fixed_offset(), "tester");
    let recording = Recording::begin(session, header, Some(folder.path())).unwrap();
    (Rig::new(Live::new(recording, Waker::default()), 80, 24), folder)
}

fn records(rig: &Rig<Live>) -> Vec<Stamped> {
    let mut records = Vec::new();
    replay(rig.screen.log_path(), |record, _| records.push(record.clone())).unwrap();
    records
}

fn answers(rig: &Rig<Live>) -> Vec<AnswerKind> {
    let answer = |record: Stamped| match record.event {
        Event::Aircraft(AircraftEvent::Answered(response)) => Some(response.kind),
        _ => None,
    };
    records(rig).into_iter().filter_map(answer).collect()
}

#[track_caller]
fn assert_shows(rig: &Rig<Live>, text: &str) {
    assert!(rig.text().contains(text), "no {text:?} on:\n{}", rig.text());
}

fn inject(rig: &mut Rig<Live>, action: Action) {
    let now = rig.screen.clock.unwrap();
    rig.screen.command(Command::Inject(action), now);
    rig.input(Input::Tick);
}

fn wait_for_the_milp(rig: &mut Rig<Live>) {
    let is_answered = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        rig.input(Input::Tick).screen.flight().selected().fresh_comparison().is_some()
    });
    assert!(is_answered, "the MILP never answered");
}

#[test]
fn the_briefing_the_prompt_and_the_help() {
    let (mut rig, _folder) = console("", "");
    insta::assert_snapshot!("briefing_80x24", rig.text());
    insta::assert_snapshot!("prompt_80x24", rig.keys(" y").wait(4.0).text());
    insta::assert_snapshot!("prompt_120x40", rig.resize(120, 40).text());
    insta::assert_snapshot!("help_80x24", rig.resize(80, 24).keys("?").text());
    rig.theme = Theme::plain();
    let text = rig.keys("?b330").text();
    assert!(text.is_ascii());
    insta::assert_snapshot!("own_heading_in_ascii_80x24", text);
}

#[test]
fn the_smallest_screen_holds_the_sentence_a_rule_of_each_tree_and_the_ways_on_every_leg() {
    // The F-16's own panel may take the second tree's rows.
    for (airframe, least_rules) in [("ideal", 2), ("f16", 1)] {
        let mission = ONE_SITE.replace("[uav]", &format!("[uav]\nairframe = '{airframe}'"));
        let (mut rig, _folder) = console_for(&format!("mode = 'auto'{mission}"));
        rig.keys("  ");
        for _ in 0..8 {
            let decision = &rig.screen.flight().selected().proposal.as_ref().unwrap().decision;
            let trees = 1 + decision.passing.iter().flat_map(|it| &it.rules).count();
            let text = rig.text();
            assert!(text.matches("THEN").count() >= trees.min(least_rules), "{text}");
            assert_shows(&rig, "Ways");
            crate::text::why_words(decision).split(' ').for_each(|word| assert_shows(&rig, word));
            if !decision.is_overruled() {
                assert_shows(&rig, &decision.explanation.confidence_word().to_string());
            }
            rig.keys(".");
        }
    }
}

#[test]
fn a_message_and_the_milp_together_leave_the_strongest_rule_in_view() {
    let (mut rig, _folder) = console("", "");
    inject(rig.keys("m y"), Action::Message("Check your fuel. ".repeat(6)));
    wait_for_the_milp(&mut rig);
    let turn = rig.screen.flight().selected().fresh_comparison().unwrap().turn().unwrap();
    for words in ["THEN", "Ways", "MILP", &turn.to_string()] {
        assert_shows(&rig, words);
    }
}

#[test]
fn no_size_and_no_page_panics() {
    let (mut rig, _folder) = console_for(&ONE_SITE.replace("[uav]", "[uav]\nairframe = 'f16'"));
    rig.draw_at_every_size();
    rig.keys(" ymb").wait(2.0);
    inject(&mut rig, Action::Message("Check your fuel. ".repeat(30)));
    wait_for_the_milp(&mut rig);
    for keys in ["27", "?", " w", " z", "zc", "x", "1/2r", "\nd", "\nq"] {
        rig.keys(keys).draw_at_every_size();
    }
}

#[test]
fn nothing_can_be_answered_from_the_briefing_or_under_a_page() {
    let (mut rig, _folder) = console("", "");
    rig.keys("y.").wait(1.0).keys(" ?").wait(60.0).keys("y").wait(1.0).keys("qn");
    assert_eq!(answers(&rig), []);
    assert!(rig.screen.flight().clock.running);
    assert_eq!(rig.wait(1.0).keys("qy").outcome, Some(Outcome::Quit));
    assert_eq!(answers(&rig), []);
}

#[test]
fn an_order_shows_what_follows_and_the_map_can_have_the_screen() {
    let (mut rig, _folder) = console("", "");
    insta::assert_snapshot!("orders_80x24", rig.keys(" c").text());
    insta::assert_snapshot!("another_way_80x24", rig.key(Key::Tab).text());
    let text = rig.key(Key::Esc).keys("z").text();
    assert!(
        !text.contains("Why") && text.contains("TURN LEFT") && answers(&rig).is_empty(),
        "{text}"
    );
}

#[test]
fn what_was_said_of_one_prompt_is_gone_when_the_next_opens() {
    let (mut rig, _folder) = console("", "");
    rig.keys(" ").wait(1.0).keys("n").wait(1.0).keys("n").keys(" ").wait(1.0).keys("n");
    assert_shows(&rig, "already answered");
    rig.keys(" ").wait(0.2);
    assert!(
        rig.screen.flight().selected().window.is_some() && !rig.text().contains("already answered")
    );
}

#[test]
fn no_warning_says_that_the_aircraft_is_where_it_is_not() {
    let zone = "[[zone]]\nname = 'Town'\nkeep = 'out'\nposition_km = [51, 18]\nradius_km = 15";
    let (mut rig, _folder) = console("guard = false\nmode = 'manual'", zone);
    rig.keys(" ");
    let mut said = [false; 2];
    for _ in 0..60 {
        let text = rig.wait(0.5).text().to_lowercase().replace('\u{a0}', " ");
        let (is_inside, says_so) = (
            !rig.screen.flight().selected().progress.inside.is_empty(),
            text.contains("wrong side"),
        );
        assert_eq!(says_so, is_inside, "{text}");
        said[usize::from(is_inside)] = true;
    }
    assert_eq!(said, [true; 2]);
}

#[test]
fn a_paused_console_asks_for_no_ticks() {
    let (mut rig, _folder) = console("", "");
    assert_eq!(rig.screen.wake_at(), None);
    assert!(rig.keys(" ").screen.wake_at().is_some());
    assert_eq!(rig.input(Input::Suspend).screen.wake_at(), None);
}

#[test]
fn a_stall_is_not_taken_from_the_response_window() {
    let (mut rig, _folder) = console("", "");
    let later = rig.keys(" ").screen.clock.unwrap() + Duration::from_secs(60);
    rig.screen.update(Input::Tick, later);
    assert!(rig.screen.flight().selected().window.unwrap().left_s > 9.0);
}

#[test]
fn a_key_answers_only_the_proposal_that_was_on_the_screen() {
    let (mut rig, _folder) = console("", "");
    let mut now = rig.keys(" ").screen.clock.unwrap();
    // The link has stalled: the first prompt times out and a second opens, with no frame shown.
    for _ in 0..60 {
        now += Duration::from_millis(200);
        rig.screen.update(Input::Tick, now);
    }
    assert!(rig.screen.flight().selected().window.is_some());
    rig.screen.update(Input::Key(Key::Char('y')), now);
    assert_eq!(answers(&rig), [AnswerKind::TimedOut]);
    assert_shows(&rig, "too late");
}

#[test]
fn an_own_heading_is_previewed_and_flown_only_on_enter() {
    let (mut rig, _folder) = console("", "");
    rig.keys(" ").key(Key::Left).key(Key::Left).key(Key::Up);
    assert_shows(&rig, "OWN HEADING 061 (left 9)?");
    assert_shows(&rig, "* yours");
    rig.keys("y999\n");
    assert_shows(&rig, "from 0 to 360");
    assert_eq!((answers(&rig), rig.screen.flight().selected().typed), (vec![], None));
    rig.keys("90\n");
    assert_eq!(answers(&rig), [AnswerKind::Overridden]);
    assert_eq!(
        rig.screen.flight().selected().progress.leg.as_ref().unwrap().aim().to_string(),
        "090"
    );
}

#[test]
fn an_own_heading_across_a_zone_is_flown_only_after_a_warning() {
    let zone = "[[zone]]\nname = 'Town'\nkeep = 'out'\nposition_km = [150, 0]\nradius_km = 20";
    let (mut rig, _folder) = console("", zone);
    rig.keys(" 90\n");
    assert_shows(&rig, "WARNING that crosses Town");
    assert_eq!(rig.screen.flight().selected().typed, None);
    assert!(rig.keys("\n").screen.flight().selected().typed.is_some());
}

#[test]
fn the_milp_stands_beside_the_advice_and_goes_stale_with_it() {
    let (mut rig, _folder) = console("", "");
    wait_for_the_milp(rig.resize(120, 40).keys("m "));
    assert_shows(&rig, "╭─ MILP ─");
    let turn = rig.screen.flight().selected().fresh_comparison().unwrap().turn().unwrap();
    assert_shows(&rig, &format!("m MILP   {turn}"));
    let order = rig.keys("t.").screen.flight().selected().progress.leg.as_ref().unwrap().order;
    assert_eq!((order.turn, order.authority), (turn, Authority::Milp));
    assert_shows(&rig, "STALE");
}

#[test]
fn each_transparency_shows_no_more_than_its_share() {
    let levels = [("proposal", [false; 2]), ("rules", [true, false]), ("full", [true; 2])];
    for (level, expected) in levels {
        let (mut rig, _folder) = console(&format!("transparency = '{level}'"), "");
        let text = rig.keys(" ").text() + &rig.keys("w").text();
        assert!(text.contains("TURN LEFT"));
        assert_eq!(["THEN", "Ways"].map(|words| text.contains(words)), expected, "{text}");
    }
}

#[test]
fn a_fault_changes_the_advice_and_nothing_else_on_the_screen() {
    let missed = "[[event]]\nat_s = 0\nmissed = 'SAM 1'";
    let chart = |tables: &str| {
        let (mut rig, _folder) = console("transparency = 'proposal'\nmode = 'manual'", tables);
        let text = rig.resize(120, 40).keys(" ").wait(2.0).text();
        // The advice is in the prompt, the title of the reasons, and the `a` of its path.
        let rest = text.lines().filter(|line| !line.contains("Why") && !line.contains("advice"));
        rest.map(|line| line.replace('a', " ")).collect::<Vec<_>>()
    };
    assert_eq!(chart(missed), chart(""));
}

#[test]
fn a_message_stands_until_acknowledged_and_a_lost_link_says_so() {
    let (mut rig, _folder) = console("", "");
    inject(rig.keys(" "), Action::Message("Report your fuel state.".into()));
    inject(&mut rig, Action::LostLink(crate::mission::Until::End));
    for text in ["Report your fuel state.", "link lost", "THEN", "(X) target"] {
        assert_shows(&rig, text);
    }
    assert!(!rig.keys("y\n").text().contains("fuel"));
    assert_eq!(answers(&rig), []);
}

#[test]
fn the_mode_is_chosen_outright_and_never_cycled_through() {
    let (mut rig, _folder) = console("", "");
    assert_eq!(rig.keys(" aya3").screen.flight().selected().mode, Mode::Manual);
    assert_shows(&rig, "You steer");
    assert_eq!(answers(&rig), []);
}

/// What a hand, a slow link or a clipboard can do.
#[derive(Clone, Debug)]
enum Deed {
    Wait(f64),
    Press(Key),
    /// Holds `y` down: the keyboard's delay, then so many repeats.
    Hold(f64, u16),
    Paste,
    PasteUnmarked,
}

fn deeds() -> impl Strategy<Value = Vec<Deed>> {
    let keys: Vec<_> = "yyyynn .+-27?we".chars().map(Key::Char).collect();
    let deed = prop_oneof![
        2 => (0.0..12.0).prop_map(Deed::Wait),
        2 => (0.0..0.8).prop_map(Deed::Wait),
        4 => prop::sample::select([keys, vec![Key::Left, Key::Enter, Key::Esc]].concat()).prop_map(Deed::Press),
        1 => (0.2..0.7, 1..500_u16).prop_map(|(delay, repeats)| Deed::Hold(delay, repeats)),
        1 => Just(Deed::Paste),
        1 => Just(Deed::PasteUnmarked),
    ];
    prop::collection::vec(deed, 1..40)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_the_keys_no_turn_is_flown_without_its_own_consent(deeds in deeds()) {
        let (mut rig, _folder) = console("", "");
        rig.keys(" ");
        for deed in deeds {
            let accepted = |rig: &Rig<Live>| rig.screen.flight().tally().accepted;
            let before = accepted(&rig);
            let (_, most) = match deed {
                Deed::Wait(seconds) => (rig.wait(seconds), 0),
                Deed::Press(key) => (rig.key(key), usize::from(key == Key::Char('y'))),
                Deed::Hold(delay, repeats) => {
                    let held = rig.keys("y").wait(delay);
                    ((0..repeats).fold(held, |rig, _| rig.keys("y").wait(0.033)), 1)
                }
                Deed::Paste => (rig.input(Input::Paste("y\ny".into())), 0),
                Deed::PasteUnmarked => (rig.burst("yes, quickly"), 0),
            };
            prop_assert!(accepted(&rig) - before <= most);
        }

        // From the log alone: only an accepted manoeuvre or a typed heading leaves the tolerance.
        let (mut agreed, mut shown) = (Agreed::Heading(70.0.into()), None);
        for Stamped { event, .. } in records(&rig) {
            let Event::Aircraft(event) = event else { continue };
            let accepted = || Agreed::Path(shown.clone().unwrap(), Authority::Agreed);
            match event {
                AircraftEvent::Proposed(Appraised { proposal, .. }) => shown = Some(Arc::new(crate::supervise::Path::of(&proposal.decision, &proposal.manoeuvre, proposal.at_s / 90.0))),
                AircraftEvent::Answered(answer) if answer.kind == AnswerKind::Accepted => agreed = accepted(),
                AircraftEvent::Ordered(_) => agreed = accepted(),
                AircraftEvent::Steered(heading) => agreed = Agreed::Heading(heading),
                AircraftEvent::Leg((leg, _)) => {
                    if leg.order.authority == Authority::Hold {
                        agreed = Agreed::Heading(agreed.heading_at(leg.from_s / 90.0));
                    }
                    let wanted = agreed.heading_at(leg.from_s / 90.0 + 1.0);
                    let (off, was_off) = (leg.aim() - wanted, leg.start.heading - wanted);
                    prop_assert!(off.abs().degrees() <= 5.02 || off.abs() < was_off.abs());
                }
                _ => {}
            }
        }
    }
}

/// Six that never meet, and that each ask again and again until they are answered.
fn six() -> String {
    let one = |(name, east): (&str, i32)| {
        format!(
            "[[aircraft]]\nname = '{name}'\nposition_km = [{east}, 0]\nheading_deg = {}\n[[aircraft.waypoint]]\nposition_km = [{east}, 400]\n[[aircraft.waypoint]]\nposition_km = [{}, 900]\n",
            10 + east / 10,
            east + 90
        )
    };
    ["Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot"]
        .into_iter()
        .zip((0..).step_by(90))
        .map(one)
        .collect()
}

#[test]
fn six_strips_and_a_call_fit_beside_the_reasons_and_one_key_goes_to_the_most_urgent() {
    let (mut rig, _folder) = console_for(&format!(
        "{}[[event]]\nat_s = 5\ncall = {{ to = 'Echo', ask = 'orbit' }}",
        six()
    ));
    rig.keys(" ").wait(2.0).keys("y").wait(1.0).keys("J");
    insta::assert_snapshot!("fleet_80x24", rig.text());
    assert_shows(&rig, "Bravo: In ");
    rig.draw_at_every_size();

    rig.keys("uA");
    assert_shows(&rig, "ALL 6 aircraft: orbit here?");
    assert!(rig.keys("n").screen.flight().fleet.iter().all(|own| !own.orbiting));
    assert!(rig.keys("uAy").screen.flight().fleet.iter().all(|own| own.orbiting));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60, rng_seed: proptest::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// Keys may come before the screen has been drawn again, as they do over a slow link.
    #[test]
    fn an_answer_goes_only_to_the_aircraft_and_proposal_that_were_drawn(
        acts in prop::collection::vec((prop::sample::select(Vec::from_iter("yyynnJJ][..+c\n".chars())), any::<bool>(), 0..4_u8), 20..70),
    ) {
        let (mut rig, _folder) = console_for(&six());
        let mut now = rig.keys(" ").screen.clock.unwrap();
        let on_screen = |live: &Live| (live.flight().place(), live.flight().selected().proposal.as_ref().map(|it| it.id));
        let (mut drawn, mut answered) = (on_screen(&rig.screen), Vec::new());
        for (key, is_drawn, ticks) in acts {
            let (place, before) = (rig.screen.flight().place(), rig.screen.flight().tally());
            for input in (0..4 * ticks).map(|_| Input::Tick).chain([Input::Key(Key::Char(key))]) {
                now += Duration::from_millis(200);
                rig.screen.update(input, now);
            }
            let after = rig.screen.flight().tally();
            answered.extend((after.accepted + after.rejected > before.accepted + before.rejected).then_some(drawn));
            prop_assert!("J][".contains(key) || rig.screen.flight().place() == place);
            if is_drawn {
                rig.screen.shown(now);
                drawn = on_screen(&rig.screen);
            }
        }
        let logged = records(&rig).into_iter().filter_map(|record| match record.event {
            Event::Aircraft(AircraftEvent::Answered(it)) if it.kind != AnswerKind::TimedOut => Some((record.aircraft, Some(it.proposal))),
            _ => None,
        });
        prop_assert_eq!(logged.collect::<Vec<_>>(), answered);
    }
}
