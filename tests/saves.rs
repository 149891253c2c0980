//! The real console in a pseudo-terminal: a save takes effect, wherever its path now leads.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod common;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use common::Pty;

const ROUTE: &str = "[uav]\n[[waypoint]]\nposition_km = [0, 120]\n";

fn save(folder: &Path, name: &str) {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("hop.toml"), format!("name = '{name}'\n{ROUTE}")).unwrap();
}

/// Started and paused, so that nothing but a save wakes it.
fn console(mission: &str, home: &Path) -> Pty {
    let mut pty = Pty::wilco(&["run", mission], home);
    pty.wait_for("space start").send(" ").wait_for("space pause").send(" ").wait_for("space run");
    pty
}

#[test]
fn saves_are_seen_after_a_link_is_retargeted_and_its_folder_replaced() {
    let home = tempfile::tempdir().unwrap();
    let path = |name| home.path().join(name);
    save(&path("a"), "Alfa");
    save(&path("b"), "Beta");
    symlink("a/hop.toml", path("link.toml")).unwrap();
    let mut pty = console("link.toml", home.path());

    symlink("b/hop.toml", path("draft")).unwrap();
    fs::rename(path("draft"), path("link.toml")).unwrap();
    pty.wait_for("Beta");
    save(&path("b"), "Echo");
    pty.wait_for("Echo");

    fs::remove_dir_all(path("b")).unwrap();
    pty.wait_for("not reloaded");
    for name in ["Golf", "Kilo"] {
        save(&path("b"), name);
        pty.wait_for(name);
    }
}

#[test]
fn a_threat_list_added_in_flight_is_watched_even_before_it_exists() {
    let home = tempfile::tempdir().unwrap();
    save(home.path(), "Alfa");
    let mut pty = console("hop.toml", home.path());
    fs::write(home.path().join("hop.toml"), format!("threat_list = 'more.csv'\n{ROUTE}")).unwrap();
    pty.wait_for("not reloaded");
    for name in ["Flak", "Guns"] {
        let list = format!("name,east_km,north_km,radius_km\n{name},-40,60,20\n");
        fs::write(home.path().join("more.csv"), list).unwrap();
        pty.wait_for(name);
    }
}
