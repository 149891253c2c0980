//! The turn rules' joint vote over the turn labels.

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::rule::percent;
use super::{Panels, Section};
use crate::mission::Transparency;
use crate::pilot::Vote;
use crate::ui::Theme;
use crate::ui::widgets::pad;

/// A discarded label with less of the vote than this is not worth remarking on.
const NOTABLE: f64 = 0.05;
const OUTVOTED: &str = " outvoted";

impl Panels<'_> {
    /// The labels with the most votes, as many as `rows`, in order from left to right. With one
    /// row they share it. A vote that was overruled is not shown.
    pub(super) fn vote(&self, width: u16, rows: usize, theme: &Theme) -> Option<Section> {
        let proposal = self.own.proposal.as_ref().filter(|it| it.decision.overruled.is_none());
        let explanation =
            &proposal.filter(|_| self.shows(Transparency::Rules))?.decision.explanation;
        let votes = &explanation.vote;
        let label_width = votes.iter().map(|vote| vote.label.width()).max()?;

        let room = usize::from(width).saturating_sub(label_width + 6);
        let shown = (votes.iter().enumerate())
            .k_largest_by(rows, |a, b| a.1.share.total_cmp(&b.1.share))
            .sorted_by_key(|(place, _)| *place);
        let lines = shown.map(|(_, vote)| {
            let cells = (vote.share * room as f64).round() as usize;
            let (block, ink) =
                if vote.counted { ("█", theme.good) } else { ("░", theme.faint) };
            let is_remarked = !vote.counted && vote.share >= NOTABLE;
            let words = if vote.share >= NOTABLE { Style::new() } else { theme.faint };
            Line::from(vec![
                Span::styled(pad(&vote.label, label_width), words),
                Span::styled(format!(" {:>4} ", percent(vote.share)), words),
                Span::styled(block.repeat(cells), ink),
                Span::styled(if is_remarked { OUTVOTED } else { "" }, theme.faint),
            ])
        });
        let lines = match rows {
            1 => vec![Line::styled(in_one_line(votes, width), theme.good)],
            _ => lines.collect(),
        };
        let note = theme.corner_tag(format!("rules say {}", explanation.turn), theme.faint);
        Some(Section { note: Some(note), ..Section::new("Turn vote", lines) })
    }
}

/// The labels with the most votes, the first first, as many as fit.
fn in_one_line(votes: &[Vote], width: u16) -> String {
    let mut line = String::new();
    for vote in votes.iter().sorted_by(|a, b| b.share.total_cmp(&a.share)) {
        let gap = if line.is_empty() { "" } else { ", " };
        let remark = if vote.counted { "" } else { OUTVOTED };
        let words = format!("{gap}{} {}{remark}", vote.label, percent(vote.share).trim_start());
        if vote.share < NOTABLE || line.width() + words.width() > width.into() {
            break;
        }
        line += &words;
    }
    line
}
