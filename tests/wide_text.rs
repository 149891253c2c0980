//! The real console in a terminal that adds up the widths of characters, as tmux does.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod common;

use common::Pty;

#[test]
fn emoji_in_a_name_leave_the_rules_whole_and_in_place() {
    // Each beside letters that take as many cells.
    for (emoji, letters) in
        [("☢\u{fe0f}", "Q"), ("👍🏽", "QQ"), ("👨\u{200d}👧", "QQ"), ("⌚\u{fe0e}", "Q")]
    {
        let [with_emoji, with_letters] = [emoji, letters].map(|mark| {
            let home = tempfile::tempdir().unwrap();
            let mission = format!(
                "window_s = 600\n[uav]\n[[waypoint]]\nposition_km = [0, 280]\n[[threat]]\n\
                 name = '{mark} Coastal battery {mark}'\nposition_km = [5, 140]\nradius_km = 55\n"
            );
            std::fs::write(home.path().join("coast.toml"), mission).unwrap();
            let mut pty = Pty::wilco(&["run", "coast.toml"], home.path());
            pty.wait_for("space start").send(" ").wait_for("y accept");
            pty.send(" ").wait_for("space run");
            // From the map's edge on, which takes in the rules.
            let cell = |row, column| pty.screen().cell(row, column).unwrap().contents().to_owned();
            (1..21)
                .flat_map(|row| (33..80).map(move |column| cell(row, column)))
                .collect::<Vec<_>>()
        });
        assert!(with_letters.iter().filter(|cell| *cell == "Q").count() > 4);
        for (place, (found, right)) in with_emoji.iter().zip(&with_letters).enumerate() {
            assert!(right == "Q" || found.trim() == right.trim(), "{emoji} at {place}: {found}");
        }
    }
}
