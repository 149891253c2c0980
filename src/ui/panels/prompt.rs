//! The line that says what the aircraft will do, and asks when it needs an answer.

use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::Panels;
use super::strips::{CALLSIGN, short_callsign};
use crate::mission::Mode;
use crate::supervise::{AnswerKind, Authority, Proposal, Window};
use crate::text::{manoeuvre_words, turn_words};
use crate::ui::Theme;
use crate::ui::widgets::{bar, cut};
use crate::vehicle::Control;
use crate::world::{Side, duration_words};

/// The last seconds of a window are a caution.
const HURRY_S: f64 = 3.0;
/// The least and the most cells in a window's bar.
const BAR_CELLS: (usize, usize) = (3, 30);

impl Panels<'_> {
    pub(super) fn prompt(&self, width: u16, theme: &Theme) -> Line<'static> {
        let picture = self.picture;
        let (lead, rest) = match (picture.outcome, &self.own.proposal, self.own.window) {
            // A flight that was cut off mid-prompt still shows what it was asking.
            (_, Some(proposal), Some(window)) => {
                return self.question(proposal, window, width, theme);
            }
            (Some(outcome), ..) => ("The flight is over:", outcome.to_string()),
            _ if let Some(outcome) = self.own.outcome => {
                ("Its flight is over:", outcome.to_string())
            }
            _ if self.own.is_away => (
                "Another operator's:",
                if self.own.is_handing { "T takes it over" } else { "it flies by itself" }.into(),
            ),
            (None, None, _) if self.own.is_grounded() => (
                "Waiting:",
                format!("it sets off {}, if there is room", self.when(self.own.turn_point_s)),
            ),
            _ if self.own.is_watched() => self.watching(),
            (None, Some(proposal), None) => self.intent(proposal),
            (None, None, _) => ("Last leg:", "no turn is left to make".into()),
        };
        let lead = format!("{}{lead}", self.callsign());
        let rest = cut(&rest, usize::from(width).saturating_sub(lead.width() + 2));
        Line::from(vec![Span::styled(format!(" {lead} "), theme.strong), rest.into()])
    }

    /// In a fleet, whose line it is.
    fn callsign(&self) -> String {
        if self.picture.is_fleet() {
            format!("{}: ", short_callsign(&self.own.callsign, CALLSIGN))
        } else {
            String::new()
        }
    }

    /// `now`, or `in 40 s`: from now to a mission time.
    pub(super) fn when(&self, time_s: f64) -> String {
        match (time_s - self.picture.clock.time_s).round() {
            ..=0.0 => "now".into(),
            wait_s @ ..100.0 => format!("in {wait_s} s"),
            wait_s => format!("in {}", duration_words(wait_s)),
        }
    }

    /// Where room is short, the heading that silence holds gives way, then the bar, and last the purpose.
    fn question(&self, ask: &Proposal, window: Window, width: u16, theme: &Theme) -> Line<'static> {
        let mut when = self.when(ask.at_s);
        when[..1].make_ascii_uppercase();
        let turn = match ask.whole_turn().degrees().round() {
            0.0 => format!("FLY STRAIGHT on {}", ask.heading()),
            degrees => format!(
                "TURN {} to {}",
                Side::of(degrees).to_string().to_uppercase(),
                ask.heading()
            ),
        };
        let (silence, held) = match self.own.next_turning().authority {
            advice if advice.is_advice() => ("FLY IT", None),
            Authority::Guard => ("GUARD turns", None),
            Authority::Orbit => ("ORBIT", None),
            Authority::Return => ("RETURN", None),
            Authority::Typed => ("own heading", Some(self.own.held_heading())),
            _ => ("straight on", Some(self.own.held_heading())),
        };
        let (left, purpose) =
            (format!(" {:>2} s", window.left_s.ceil()), ask.manoeuvre.purpose.to_string());
        let (asked, unanswered) = (format!(" {}{when}, {turn}", self.callsign()), "  no answer: ");
        let fixed = asked.width() + 2 + left.len() + unanswered.len() + silence.len();
        let room = usize::from(width).saturating_sub(fixed);
        let purpose = if room > 8 { cut(&purpose, room) } else { String::new() };
        let mut room = room.saturating_sub(purpose.width());
        let held = held.map(|it| format!(", {it}")).filter(|it| room > it.len() + BAR_CELLS.0 + 1);
        room -= held.as_ref().map_or(0, String::len);
        let cells = room.saturating_sub(2).min(BAR_CELLS.1);
        let bar = (cells >= BAR_CELLS.0)
            .then(|| format!(" {}", bar(window.left_s / window.length_s, cells)));
        let urgency = if window.left_s <= HURRY_S { theme.caution } else { theme.good };
        Line::from(vec![
            Span::styled(format!("{asked}{purpose}? "), theme.selected.bold()),
            Span::styled(bar.unwrap_or_default() + &left, urgency),
            Span::raw(unanswered),
            Span::styled(format!("{silence}{}", held.unwrap_or_default()), theme.strong),
        ])
    }

    /// The advice, for a vehicle that will not fly it.
    fn watching(&self) -> (&'static str, String) {
        let own = self.own;
        let advice = match &own.proposal {
            Some(it) => {
                format!(
                    "The advice is {}, {}",
                    turn_words(it.start().heading, it.turn()),
                    self.when(it.at_s)
                )
            }
            None if own.is_advised() => "No turn is left to advise".into(),
            None => "--advice shows what Wilco would have advised".into(),
        };
        match own.link.as_ref().map(|link| link.control) {
            _ if own.is_recorded() => ("Recorded.", advice),
            Some(Control::Taking) => ("Waiting for control.", advice),
            _ => ("Watching only.", advice),
        }
    }

    /// What happens at the next turn point, and on whose word, when nothing is being asked.
    fn intent(&self, proposal: &Proposal) -> (&'static str, String) {
        let (own, from, when) = (self.own, proposal.start().heading, self.when(proposal.at_s));
        let next = own.next_turning();
        let purpose = own.agreed_path().map(|(path, _)| path.purpose.to_string());
        let leg = format!("{when}, {}", turn_words(from, next.turn));
        let agreed = format!("{leg}{}", purpose.unwrap_or_default());
        let whole = format!("{when}, {}", manoeuvre_words(proposal));
        let held = own.held_heading();
        match (next.authority, own.answer.map(|answer| answer.kind)) {
            (Authority::Accepted, _) => ("Accepted:", whole),
            (Authority::Unvetoed, Some(_)) => ("Not vetoed:", whole),
            (Authority::Unvetoed, None) => ("Not vetoed:", agreed),
            (Authority::Agreed, _) => ("As agreed:", agreed),
            (Authority::Ordered, _) => ("As ordered:", agreed),
            (Authority::Route, _) => ("Route agreed:", agreed),
            (Authority::Waiting, _) => ("Orbiting, as ordered:", "g resumes".into()),
            (Authority::Milp, _) => ("The MILP's turn:", leg),
            (Authority::Guard | Authority::Separation, _) => ("The guard turns:", leg),
            (Authority::Orbit, _) => ("No link, orbiting:", leg),
            (Authority::Continue, _) => ("No link, flying on:", leg),
            (Authority::Return, _) => ("No link, returning:", leg),
            (Authority::Watched, _) => self.watching(),
            (Authority::Auto, _) => ("Auto:", leg),
            (Authority::Correction, _) => ("Nothing to answer:", leg),
            (_, Some(AnswerKind::TimedOut)) => ("Timed out:", format!("straight on, {held}")),
            (_, Some(_)) => ("Rejected:", format!("straight on, {held}. c lists the orders")),
            (_, None) if own.mode == Mode::Manual => (
                "You steer:",
                format!("heading {held}. The advice is {}", turn_words(from, proposal.turn())),
            ),
            (Authority::Typed, None) => {
                ("Own heading:", format!("{held}, until you accept advice or g resumes"))
            }
            (Authority::Hold, None) => ("Nothing to answer:", leg),
        }
    }
}
