//! Which instructions a flight obeys.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, chown, symlink};

use wilco::mission::{self, Action};
use wilco::session::{ClockCommand, Command};
use wilco::training::course::{Inbox, Instruction, parse_event, suggested_events};

use crate::{FIELD, recording, session};

#[test]
fn an_instruction_is_obeyed_once_and_never_by_a_later_flight() {
    let folder = tempfile::tempdir().unwrap();
    let flight = recording(FIELD, folder.path());
    let mut inbox = Inbox::of(flight.path());
    let sent = Instruction::Freeze(true).send(flight.path()).unwrap();
    assert!(Instruction::Freeze(false).send(flight.path()).is_err(), "one at a time");
    assert!(matches!(
        inbox.take(flight.flight()),
        Some(Command::Clock(ClockCommand::Freeze(true)))
    ));
    assert!(inbox.take(flight.flight()).is_none());
    assert!(Inbox::of(flight.path()).take(flight.flight()).is_none());
    drop(sent);
    assert!(!inbox.path().exists());
}

#[test]
fn an_event_that_no_longer_fits_leaves_a_note_in_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let flight = recording(FIELD, folder.path());
    let mut inbox = Inbox::of(flight.path());
    let _sent = Instruction::Inject(Action::Vanish("SAM 9".into())).send(flight.path()).unwrap();
    let taken = inbox.take(flight.flight());
    assert!(matches!(taken, Some(Command::Note { text, .. }) if text.contains("no threat called")));
}

#[test]
fn a_file_that_a_classmate_could_have_made_is_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let [flight, other] = [(); 2].map(|()| recording(FIELD, folder.path()));
    let (mut inbox, mut others) = (Inbox::of(flight.path()), Inbox::of(other.path()));
    let _sent = Instruction::Freeze(true).send(flight.path()).unwrap();
    let (order, aside) = (inbox.path().to_owned(), folder.path().join("aside"));
    let mut is_obeyed = || inbox.take(flight.flight()).is_some();

    fs::copy(&order, others.path()).unwrap();
    assert!(others.take(other.flight()).is_none(), "meant for another flight");
    fs::rename(&order, &aside).unwrap();
    symlink(&aside, &order).unwrap();
    assert!(!is_obeyed(), "a link");
    fs::rename(&aside, &order).unwrap();
    fs::set_permissions(&order, Permissions::from_mode(0o660)).unwrap();
    assert!(!is_obeyed(), "the group can write to it");
    fs::set_permissions(&order, Permissions::from_mode(0o640)).unwrap();
    // Only root can give a file away.
    if chown(&order, Some(60_001), None).is_ok() {
        assert!(!is_obeyed(), "another account's");
        chown(folder.path(), Some(60_001), None).unwrap();
    }
    assert!(is_obeyed(), "the folder's owner's");
}

#[test]
fn every_suggested_event_is_valid_at_any_scale() {
    for name in ["faulty-sensor", "drone-yard"] {
        let session = session(mission::load(name).unwrap().into());
        let parse = |(_, text): (_, String)| parse_event(&text, session.flight()).unwrap().key();
        let keys: Vec<_> = suggested_events(session.flight()).into_iter().map(parse).collect();
        let has_threats = session.flight().map().threats().next().is_some();
        assert_eq!(keys.len(), if has_threats { 14 } else { 9 }, "{keys:?}");
    }
}
