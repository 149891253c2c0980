//! The MILP's turn, cost and time beside the pilot's, for the same turn point.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Panels, Section};
use crate::mission::Transparency;
use crate::ui::Theme;
use crate::ui::map::Stroke;
use crate::ui::widgets::hang;
use crate::world::{Outlook, Turn, clock_words};

impl Panels<'_> {
    pub(super) fn milp(&self, width: u16, theme: &Theme) -> Option<Section> {
        let picture = self.picture;
        let proposal = picture.proposal.as_ref().filter(|_| self.is_comparing())?;
        let lead = |stroke: Stroke, name: &str| {
            let (symbol, ink) = stroke.sample(theme);
            Span::styled(format!("{symbol} {name:<7}"), ink)
        };
        let outlook = Some(&proposal.decision.outlook).filter(|_| self.shows(Transparency::Full));
        let advice = figures(proposal.turn(), outlook, proposal.decision_us / 1e3);
        let mut lines = vec![Line::from(vec![lead(Stroke::Advised, "advice"), advice.into()])];

        let (words, style, note) = match (self.comparison, &picture.comparison) {
            (Some(fresh), _) => match (&fresh.plan, fresh.turn()) {
                (Ok(plan), Some(turn)) => {
                    let note = if fresh.proven { "proved best" } else { "unproven" };
                    (figures(turn, Some(plan), fresh.solve_ms), Style::new(), note)
                }
                (plan, _) => {
                    (plan.clone().err().unwrap_or_else(|| "no turn".into()), theme.caution, "no plan")
                }
            },
            (None, Some(old)) => {
                (format!("STALE: was for {}", clock_words(old.at_s)), theme.faint, "solving")
            }
            (None, None) => ("no answer yet".into(), theme.faint, "solving"),
        };
        lines.extend(hang(lead(Stroke::Milp, "MILP"), &words, width, style));
        let note = Some(theme.tag(note, theme.faint));
        Some(Section { title: "Turn, cost, time".into(), note, lines })
    }
}

/// A cost that stops short of the waypoint is only a part of the whole, and has a `+` after it.
fn figures(turn: Turn, outlook: Option<&Outlook>, ms: f64) -> String {
    let cost = outlook.map_or(String::new(), |outlook| {
        format!("{:.2}{}", outlook.cost, if outlook.arrival_s.is_some() { " " } else { "+" })
    });
    let time = if ms < 9.95 { format!("{ms:.2}") } else { format!("{ms:.0}") };
    let turn = turn.to_string().replace("straight ", "");
    format!("{turn:<9}{cost:>8}{time:>7} ms")
}
