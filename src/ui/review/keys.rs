//! The keys of a review. None has another meaning in the live console.

use super::reading::Kind;
use crate::ui::Key::{
    BackTab, Char, Down, End, Enter, Home, Left, PageDown, PageUp, Right, Tab, Up,
};
use crate::ui::{Binding, KeyTable};

/// What a key asks of a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Play,
    /// Moves by so many hundredths of the flight.
    Seek(i8),
    Start,
    End,
    Speed(i8),
    /// Goes to the next line of the event list, or the one before.
    Event(bool),
    /// Goes to the next of a kind, or the one before.
    Jump(Kind, bool),
    Costliest,
    GoTo,
    Events,
    Search,
    Debrief,
    Rules,
    Milp,
    Plots,
    Sight,
    /// Look at the aircraft so many on in the fleet.
    Aircraft(i8),
    Note,
    TakeOver,
    Reload,
    Quit,
    Help,
}

macro_rules! jump {
    ($next:expr, $back:expr, $kind:ident, $hint:literal, $help:literal) => {
        Binding::new(
            &[($next, Action::Jump(Kind::$kind, true)), ($back, Action::Jump(Kind::$kind, false))],
            $hint,
            $help,
        )
    };
}

pub const MOVING: KeyTable<Action> = KeyTable {
    title: "Moving",
    rows: &[
        Binding::new(&[(Char(' '), Action::Play)], "play", "play or pause"),
        Binding::new(
            &[(Left, Action::Seek(-2)), (Right, Action::Seek(2))],
            "seek",
            "seek back, on",
        ),
        Binding::new(
            &[(PageUp, Action::Seek(-10)), (PageDown, Action::Seek(10))],
            "",
            "seek further",
        ),
        Binding::new(&[(Home, Action::Start), (End, Action::End)], "", "the start, the end"),
        jump!(Char('.'), Char(','), Turn, "step", "next turn, last turn"),
        Binding::new(
            &[(Down, Action::Event(true)), (Up, Action::Event(false))],
            "",
            "next event, last event",
        ),
        Binding::new(
            &[(Char('+'), Action::Speed(1)), (Char('-'), Action::Speed(-1))],
            "speed",
            "faster, slower",
        ),
        Binding::new(&[(Char('='), Action::Speed(1)), (Char('_'), Action::Speed(-1))], "", ""),
        Binding::new(&[(Char('g'), Action::GoTo)], "go to", "go to a time"),
    ],
};

pub const JUMPING: KeyTable<Action> = KeyTable {
    title: "Jumping (with shift: back)",
    rows: &[
        Binding::new(&[(Char('$'), Action::Costliest)], "costliest", "costliest turn; again: next"),
        Binding::new(&[(Tab, Action::Jump(Kind::Mistake, true))], "mistake", "next mistake"),
        Binding::new(&[(BackTab, Action::Jump(Kind::Mistake, false))], "", ""),
        jump!(Char('p'), Char('P'), Prompt, "", "next prompt"),
        jump!(Char('v'), Char('V'), Override, "", "next override"),
        jump!(Char('u'), Char('U'), TimeOut, "", "next time-out (unanswered)"),
        jump!(Char('c'), Char('C'), Alert, "", "next alert (caution)"),
        jump!(Char('x'), Char('X'), Intrusion, "", "next intrusion"),
    ],
};

pub const LOOKING: KeyTable<Action> = KeyTable {
    title: "Looking",
    rows: &[
        Binding::new(&[(Char('d'), Action::Debrief)], "debrief", "the debrief"),
        Binding::new(&[(Char('e'), Action::Events)], "events", "every event"),
        Binding::new(&[(Char('/'), Action::Search)], "", "search the events"),
        Binding::new(&[(Char('w'), Action::Rules)], "why", "why: every rule that fired"),
        Binding::new(&[(Char('m'), Action::Milp)], "MILP", "ask the MILP"),
        Binding::new(&[(Char('~'), Action::Plots)], "plots", "plot clearance, confidence"),
        Binding::new(&[(Char('*'), Action::Sight)], "", "only what the operator saw"),
        Binding::new(
            &[(Char(']'), Action::Aircraft(1)), (Char('['), Action::Aircraft(-1))],
            "aircraft",
            "next aircraft, last",
        ),
        Binding::new(&[(Char('#'), Action::Note)], "note", "attach a note here"),
        Binding::new(&[(Char('F'), Action::TakeOver)], "take over", "take over, and fly on"),
        Binding::new(&[(Char('r'), Action::Reload)], "", "read the log again"),
        Binding::new(&[(Char('q'), Action::Quit)], "quit", "quit"),
        Binding::new(&[(Char('?'), Action::Help)], "help", "this help"),
    ],
};

/// The keys of the debrief.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageAction {
    Choose(i8),
    Open,
    Continue,
    Close,
    Quit,
    Help,
}

pub const PAGE: KeyTable<PageAction> = KeyTable {
    title: "Debrief",
    rows: &[
        Binding::new(&[(Enter, PageAction::Open)], "open", "open the chosen moment"),
        Binding::new(
            &[(Down, PageAction::Choose(1)), (Up, PageAction::Choose(-1))],
            "choose",
            "choose a moment to review",
        ),
        Binding::new(&[(Tab, PageAction::Choose(1)), (BackTab, PageAction::Choose(-1))], "", ""),
        Binding::new(
            &[(PageDown, PageAction::Choose(5)), (PageUp, PageAction::Choose(-5))],
            "",
            "",
        ),
        Binding::new(
            &[(Char(' '), PageAction::Continue)],
            "continue",
            "close the debrief, and go on",
        ),
        Binding::new(&[(Char('d'), PageAction::Close)], "replay", "the replay, and back here"),
        Binding::new(&[(Char('q'), PageAction::Quit)], "quit", "quit"),
        Binding::new(&[(Char('?'), PageAction::Help)], "help", "this help"),
    ],
};
