//! The live console's keys.

use crate::mission::Mode;
use crate::session::Picture;
use crate::ui::Key::{Char, Down, Enter, Left, Right, Tab, Up};
use crate::ui::keys::digits;
use crate::ui::widgets::Help;
use crate::ui::{Binding, KeyTable, map, panels};

/// What a key asks of the console.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Accept,
    Reject,
    /// Moves the own heading by so many degrees.
    Nudge(i8),
    Digit(char),
    /// Flies the own heading, acknowledges a message, or leaves the briefing.
    Confirm,
    Orders,
    AllMap,
    Run,
    Step,
    Faster,
    Slower,
    Compare,
    TakeMilp,
    Mode,
    Rules,
    Alerts,
    Reload,
    Quit,
    Help,
}

pub const FLIGHT: KeyTable<Action> = KeyTable {
    title: "Flying",
    rows: &[
        Binding::new(&[(Char('y'), Action::Accept)], "accept", "accept the proposal"),
        Binding::new(&[(Char('n'), Action::Reject)], "reject", "reject; offers the next way"),
        Binding::new(&[(Char('Y'), Action::Accept), (Char('N'), Action::Reject)], "", ""),
        Binding::new(&[(Char('c'), Action::Orders)], "orders", "the menu of orders"),
        Binding::new(&[(Char(' '), Action::Run)], "pause", "run or pause"),
        Binding::new(
            &[(Left, Action::Nudge(-5)), (Right, Action::Nudge(5))],
            "steer",
            "own heading, by 5 degrees",
        ),
        Binding::new(
            &[(Down, Action::Nudge(-1)), (Up, Action::Nudge(1))],
            "",
            "own heading, by 1 degree",
        ),
        Binding::new(&digits!(Action::Digit), "", "type an own heading"),
        Binding::new(&[(Enter, Action::Confirm)], "", "fly it; clear a message"),
        Binding::new(&[(Char('t'), Action::TakeMilp)], "take MILP", "take the MILP's turn"),
        Binding::new(&[(Char('m'), Action::Compare)], "MILP", "compare with the MILP"),
        Binding::new(&[(Char('w'), Action::Rules)], "why", "why: every rule that fired"),
        Binding::new(
            &[(Char('+'), Action::Faster), (Char('-'), Action::Slower)],
            "pace",
            "faster, slower",
        ),
        Binding::new(&[(Char('='), Action::Faster), (Char('_'), Action::Slower)], "", ""),
        Binding::new(&[(Char('a'), Action::Mode)], "mode", "authority: change the mode"),
        Binding::new(&[(Char('.'), Action::Step)], "step", "fly one leg, then pause"),
        Binding::new(&[(Char('z'), Action::AllMap)], "big map", "the map alone, or the panels"),
        Binding::new(&[(Char('e'), Action::Alerts)], "", "every alert and message"),
        Binding::new(&[(Char('r'), Action::Reload)], "", "reload the mission and tree"),
        Binding::new(&[(Char('q'), Action::Quit)], "quit", "quit (y confirms)"),
        Binding::new(&[(Char('?'), Action::Help)], "help", "this help"),
    ],
};

/// The kinds of order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Way,
    Direct,
    Skip,
    Add,
    Orbit,
    Resume,
    Home,
    Mark,
    Dismiss,
    Wind,
    Route,
    HandOver,
}

/// Each key begins an order, in the menu or out of it. Nothing is given until Enter.
pub const ORDERS: KeyTable<Kind> = KeyTable {
    title: "Orders; enter gives one",
    rows: &[
        Binding::new(&[(Tab, Kind::Way)], "other way", "take another way"),
        Binding::new(&[(Char('d'), Kind::Direct)], "", "go direct to a waypoint"),
        Binding::new(&[(Char('s'), Kind::Skip)], "", "skip a waypoint"),
        Binding::new(&[(Char('p'), Kind::Add)], "", "add a waypoint"),
        Binding::new(&[(Char('u'), Kind::Orbit)], "", "orbit here"),
        Binding::new(&[(Char('g'), Kind::Resume)], "resume", "go on: resume the route"),
        Binding::new(&[(Char('H'), Kind::Home)], "", "return home"),
        Binding::new(&[(Char('x'), Kind::Mark)], "", "mark a threat"),
        Binding::new(&[(Char('X'), Kind::Dismiss)], "", "dismiss a threat"),
        Binding::new(&[(Char('W'), Kind::Wind)], "", "plan on the measured wind"),
        Binding::new(&[(Char('v'), Kind::Route)], "whole route", "agree to the route's turns"),
        Binding::new(&[(Char('T'), Kind::HandOver)], "hand-over", "accept a hand-over"),
    ],
};

/// What a key asks of a fleet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FleetAction {
    /// Select the aircraft that needs the operator soonest.
    Urgent,
    /// Select the one so many on.
    Next(i8),
    /// Give the order that is being previewed to all.
    All,
}

pub const FLEET: KeyTable<FleetAction> = KeyTable {
    title: "Fleet",
    rows: &[
        Binding::new(&[(Char('J'), FleetAction::Urgent)], "most urgent", "jump to the most urgent"),
        Binding::new(
            &[(Char(']'), FleetAction::Next(1)), (Char('['), FleetAction::Next(-1))],
            "aircraft",
            "next aircraft, last",
        ),
        Binding::new(&[(Char('A'), FleetAction::All)], "", "after u g H v: order all"),
    ],
};

/// The choices after `a`. They are digits, since two modes begin with a key that means something else.
pub const MODES: KeyTable<Mode> = KeyTable {
    title: "Modes, after a",
    rows: &[
        Binding::new(&[(Char('1'), Mode::Consent)], "consent", "consent: flown if accepted"),
        Binding::new(&[(Char('2'), Mode::Exception)], "exception", "exception: unless rejected"),
        Binding::new(&[(Char('3'), Mode::Manual)], "manual", "manual: you steer"),
        Binding::new(&[(Char('4'), Mode::Auto)], "auto", "auto: always flown"),
    ],
};

/// The help page.
pub fn help(picture: &Picture) -> Help {
    let (fleet, mut flying) = (picture.is_fleet().then(|| FLEET.help()), FLIGHT.help());
    if picture.selected().link.is_some() {
        let is_for_the_clock =
            |keys: &str| ["space", "+", "."].iter().any(|it| keys.starts_with(it));
        flying.rows.retain(|(keys, _)| !is_for_the_clock(keys));
        flying.rows.insert(0, ("space".into(), "take or give back control".into()));
    }
    Help::new(fleet.into_iter().chain([
        flying,
        ORDERS.help(),
        map::KEYS.help(),
        panels::legend(),
        MODES.help(),
    ]))
}
