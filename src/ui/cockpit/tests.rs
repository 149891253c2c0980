use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::*;
use crate::autopilot::{StageKind, Task};
use crate::ui::widgets::text_of;
use crate::ui::{Input, Key, Rig, Theme};
use crate::vehicle::Reading;

fn cockpit() -> Rig<HandFlying> {
    Rig::new(HandFlying::new(Task::training(1).take(2).collect()), 80, 24)
}

#[test]
fn the_panel_shows_a_roll_that_the_keys_began() {
    let mut rig = cockpit();
    assert!(rig.wait(5.0).text().contains("Press space to fly"));
    rig.draw_at_every_size();
    rig.keys(" ll").key(Key::Up).wait(4.0);
    insta::assert_snapshot!(rig.text());
    rig.draw_at_every_size();
}

#[test]
fn only_time_that_was_flown_is_recorded() {
    let mut rig = cockpit();
    rig.keys(" ").wait(2.0).key(Key::Right).wait(1.0).input(Input::Suspend);
    rig.key(Key::Left).wait(30.0).keys("- ").wait(2.0).keys("q");
    assert_eq!(rig.outcome, Some(()));
    assert!(rig.screen.into_traces().summary().starts_with("1 flight, 4 s, 1 control movement:"));
}

#[test]
fn a_crash_is_not_kept_and_the_mission_is_flown_again() {
    let mut rig = cockpit();
    rig.keys(" ").keys(&"j".repeat(30)).wait(60.0);
    assert!(rig.text().contains("This flight is not kept"));
    assert!(rig.keys(" ").text().contains("Mission 1 of 2   T+00:00"));
    assert_eq!(rig.screen.into_traces().flights.len(), 0);
}

fn airframe(width: u16, height: u16) -> String {
    let reading = Reading {
        stage: StageKind::Left,
        bank_deg: -23.0,
        goal_bank_deg: -21.0,
        altitude_error_ft: -112.0,
        climb_fpm: 140.0,
        aileron: "rolling left and bank 2 degrees too steep: aileron right a little [L3]".into(),
        elevator: "no correction needed: elevator held".into(),
    };
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    draw_airframe(Some(&reading), buffer.area, &mut buffer, &Theme::default());
    text_of(&buffer)
}

#[test]
fn the_airframe_panel_keeps_the_action_in_view_however_small() {
    let sizes = [(80, airframe_heights(80)[0]), (50, airframe_heights(50)[1]), (44, 5)];
    insta::assert_snapshot!(sizes.map(|(width, height)| airframe(width, height)).join("\n"));
    for (width, height) in itertools::iproduct!(0..60, 0..14) {
        assert!(airframe(width, height).contains("right") || width < 40 || height < 5);
    }
}
