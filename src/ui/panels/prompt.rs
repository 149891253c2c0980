//! The line that says what the aircraft will do, and asks when it needs an answer.

use ratatui::text::{Line, Span};

use super::Panels;
use crate::mission::Mode;
use crate::supervise::{AnswerKind, Authority, Proposal, Window};
use crate::ui::Theme;
use crate::ui::widgets::bar;
use crate::world::{Heading, Turn, duration_words};

/// The last seconds of a window are a caution.
const HURRY_S: f64 = 3.0;
/// On a narrower screen the question is cut to the turn, so that what silence means still shows.
const WHOLE_QUESTION: u16 = 68;

impl Panels<'_> {
    pub(super) fn prompt(&self, width: u16, theme: &Theme) -> Line<'static> {
        let picture = self.picture;
        let (lead, rest) = match (picture.outcome, &self.own.proposal, self.own.window) {
            // A flight that was cut off mid-prompt still shows what it was asking.
            (_, Some(proposal), Some(window)) => {
                return self.question(proposal, window, width, theme);
            }
            (Some(outcome), ..) => ("The flight is over:", outcome.to_string()),
            (None, Some(proposal), None) => self.intent(proposal),
            (None, None, _) => ("Last leg:", "no turn is left to make".into()),
        };
        Line::from(vec![Span::styled(format!(" {lead} "), theme.strong), rest.into()])
    }

    fn question(&self, ask: &Proposal, window: Window, width: u16, theme: &Theme) -> Line<'static> {
        let turn = ask.turn().to_string().to_uppercase();
        let question = match ask.turn().degrees().round() {
            _ if width < WHOLE_QUESTION => format!(" {turn}? "),
            0.0 => format!(" FLY STRAIGHT on heading {}? ", ask.heading()),
            _ => format!(" TURN {turn} to heading {}? ", ask.heading()),
        };
        let silence = match self.own.next_order().authority {
            advice if advice.is_advice() => "FLY IT".into(),
            Authority::Guard => "GUARD".into(),
            Authority::Orbit => "ORBIT".into(),
            Authority::Return => "RETURN".into(),
            _ => format!("HOLD {}", self.own.held_heading()),
        };
        let left = format!(" {:>2} s", window.left_s.ceil());
        let urgency = if window.left_s <= HURRY_S { theme.caution } else { theme.good };
        let cells = usize::from(width).saturating_sub(64).clamp(4, 30);
        Line::from(vec![
            Span::styled(question, theme.selected.bold()),
            Span::styled(format!("  {}", bar(window.left_s / window.length_s, cells)), urgency),
            Span::styled(left, urgency),
            Span::raw("   no answer: "),
            Span::styled(silence, theme.strong),
        ])
    }

    /// What happens at the next turn point, and on whose word, when nothing is being asked.
    fn intent(&self, proposal: &Proposal) -> (&'static str, String) {
        let picture = self.picture;
        let order = self.own.next_order();
        let when = match proposal.at_s - picture.clock.time_s {
            ..0.5 => "now".into(),
            wait_s => format!("in {}", duration_words(wait_s.round())),
        };
        let turning = format!("{} {when}", turn_words(proposal.start().heading, order.turn));
        let advice = turn_words(proposal.start().heading, proposal.turn());
        let held = self.own.held_heading();
        match (order.authority, self.own.answer.map(|answer| answer.kind)) {
            (Authority::Accepted, _) => ("Accepted:", turning),
            (Authority::Unvetoed, _) => ("Not vetoed:", turning),
            (Authority::Milp, _) => ("The MILP's turn:", turning),
            (Authority::Guard, _) => ("The guard turns:", turning),
            (Authority::Orbit, _) => ("No link, orbiting:", turning),
            (Authority::Continue, _) => ("No link, flying on:", turning),
            (Authority::Return, _) => ("No link, returning:", turning),
            (Authority::Auto, _) => ("Auto:", turning),
            (Authority::Correction, _) => ("Nothing to answer:", turning),
            (_, Some(AnswerKind::TimedOut)) => ("Timed out:", format!("holding {held}")),
            (_, Some(_)) => ("Rejected:", format!("holding {held}")),
            (_, None) if self.own.mode == Mode::Manual => {
                ("You steer:", format!("holding {held}. The advice is {advice}"))
            }
            (_, None) => ("Own heading:", format!("holding {held} until you accept advice")),
        }
    }
}

fn turn_words(from: Heading, turn: Turn) -> String {
    let to = if turn.degrees().round() == 0.0 { "on" } else { "to" };
    format!("{turn} {to} heading {}", from + turn)
}
