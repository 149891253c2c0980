//! The MILP's turn, cost and time beside the pilot's, for the same turn point.

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Panels, Section};
use crate::mission::Transparency;
use crate::session::CostToNext;
use crate::ui::Theme;
use crate::ui::map::Stroke;
use crate::ui::widgets::{cut, hang};
use crate::world::Turn;

impl Panels<'_> {
    /// When `is_brief`, it is a title alone.
    pub(super) fn milp(&self, width: u16, is_brief: bool, theme: &Theme) -> Option<Section> {
        let proposal = self.own.proposal.as_ref().filter(|_| self.shown.comparing)?;
        let lead = |stroke: Stroke, name: &str| {
            let (symbol, ink) = stroke.sample(theme);
            Span::styled(format!("{symbol} {name:<7}"), ink)
        };
        let [advice_cost, plan_cost] = self.shown.estimates.map(|cost| {
            match cost.filter(|_| self.shows(Transparency::Full)) {
                Some(CostToNext { steps, stops_short: true }) => format!("cost ~{steps:.1}"),
                Some(CostToNext { steps, .. }) => format!("cost {steps:.2}"),
                None => String::new(),
            }
        });
        let advice = figures(proposal.turn(), advice_cost, proposal.decision_us / 1e3);
        let mut lines = vec![Line::from(vec![lead(Stroke::Advised, "advice"), advice.into()])];

        let (words, style, note) = match (self.fresh_comparison(), &self.shown.comparison) {
            (Some(fresh), _) => match (&fresh.plan, fresh.turn()) {
                (Ok(_), Some(turn)) => {
                    // The proof is of the planner's own model: flown again, advice can cost less.
                    let note = if fresh.proven { "proven in its model" } else { "unproven" };
                    (figures(turn, plan_cost, fresh.solve_ms), Style::new(), note)
                }
                (plan, _) => (
                    plan.clone().err().unwrap_or_else(|| "no turn".into()),
                    theme.caution,
                    "no plan",
                ),
            },
            (None, Some(_)) => ("STALE: for an earlier turn".into(), theme.faint, "solving"),
            (None, None) => ("no answer yet".into(), theme.faint, "solving"),
        };
        if is_brief {
            let title = format!("MILP: {}", words.split_whitespace().join(" "));
            return Some(Section::new(cut(&title, width.saturating_sub(2).into()), Vec::new()));
        }
        lines.extend(hang(lead(Stroke::Milp, "MILP"), &words, width, style));
        let note = Some(theme.corner_tag(note, theme.faint));
        Some(Section { title: "Beside the MILP".into(), note, lines })
    }
}

fn figures(turn: Turn, cost: String, ms: f64) -> String {
    let time = if ms < 9.95 { format!("{ms:.2}") } else { format!("{ms:.0}") };
    let turn = turn.to_string().replace("straight ", "");
    format!("{turn:<10}{cost:<13}{time:>5} ms")
}
