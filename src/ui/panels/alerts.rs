//! Alerts, most urgent first, and messages to acknowledge. Neither ever covers the map.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::{PAGE, Panels, Section};
use crate::supervise::Level;
use crate::ui::Theme;
use crate::ui::widgets::{Pager, hang, wrap};

/// An alert as it is shown: its level in a word, and its text.
type Item = (Span<'static>, String);

impl Theme {
    /// The style of an alert of this level.
    pub fn level(&self, level: Level) -> Style {
        match level {
            Level::Warning => self.warning,
            Level::Caution => self.caution,
            Level::Advisory => Style::new(),
        }
    }
}

impl Panels<'_> {
    /// Draws a page of every alert and waiting message, in full.
    pub fn draw_all_alerts(&self, pager: &Pager, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let width = area.width.saturating_sub(4).min(PAGE);
        let lead = || Span::styled("MESSAGE ", theme.own);
        let messages =
            self.picture.quiz.messages.iter().map(|message| (lead(), message.text.clone()));
        let items = self.items(theme).into_iter().chain(messages);
        let mut lines: Vec<_> = items.flat_map(|item| wrapped(item, width)).collect();
        lines.extend(lines.is_empty().then(|| Line::styled("There are none.", theme.faint)));
        pager.draw_over("Alerts", lines, area, buffer, theme);
    }

    /// One line of as many alerts as fit, or more lines if the first alone needs them.
    pub(super) fn alert_strip(&self, width: u16, theme: &Theme) -> Vec<Line<'static>> {
        const COUNT: &str = "  +9 more (e)";
        let items = self.items(theme);
        let room = width.saturating_sub(1 + if items.len() > 1 { COUNT.len() as u16 } else { 0 });
        let mut items = items.into_iter().peekable();
        let mut lines = items.next().map_or(vec![Line::default()], |item| wrapped(item, room));
        lines.truncate(3);
        if let Some(last) = lines.last_mut() {
            while let Some((lead, text)) = items.next_if(|(lead, text)| {
                last.width() + 3 + lead.width() + text.width() <= room.into()
            }) {
                last.extend(["   ".into(), lead, Span::raw(text)]);
            }
            if items.len() > 0 {
                last.push_span(Span::styled(format!("  +{} more (e)", items.len()), theme.strong));
            }
        }
        lines.iter_mut().for_each(|line| line.spans.insert(0, " ".into()));
        lines
    }

    pub(super) fn alert_list(&self, area: Rect, theme: &Theme) -> Section {
        let items = self.items(theme).into_iter();
        let lines: Vec<_> =
            items.flat_map(|item| wrapped(item, area.width.saturating_sub(4))).collect();
        let overflows = lines.len() + 2 > area.height.into();
        let note = overflows.then(|| theme.corner_tag("e shows more", theme.strong));
        Section { note, ..Section::new("Alerts", lines) }
    }

    /// The oldest message that has not been acknowledged.
    pub(super) fn message(&self, width: u16, theme: &Theme) -> Option<Section> {
        let messages = &self.picture.quiz.messages;
        let lines = wrap(&messages.first()?.text, width, theme.strong);
        let title = match messages.len() {
            1 => "Message".into(),
            count => format!("Message 1 of {count}"),
        };
        let note = Some(theme.corner_tag("enter acknowledges", theme.key));
        Some(Section { title, note, lines })
    }

    /// The answer to a key comes after the warnings, since the operator is looking for it.
    fn items(&self, theme: &Theme) -> Vec<Item> {
        let picture = self.picture;
        let refusal = self.own.refusal.map(|why| (Level::Advisory, why.to_string()));
        let remarks = self.remarks.iter().cloned().chain(refusal);
        // What lies ahead is no cause for alarm while the briefing is still being read.
        let standing =
            self.own.alerts.iter().filter(|a| picture.clock.started || a.concern.is_news());
        let alerts = standing.map(|alert| (alert.level, alert.words(picture.clock.time_s)));
        let mut ranked: Vec<_> = (remarks.map(|(level, text)| (level, true, text)))
            .chain(alerts.map(|(level, text)| (level, false, text)))
            .collect();
        ranked.sort_by_key(|&(level, is_remark, _)| (level != Level::Warning, !is_remark));
        let item = |(level, is_remark, text)| {
            let lead = match level {
                Level::Warning => Span::styled("WARNING ", theme.warning),
                Level::Caution => Span::styled("CAUTION ", theme.caution),
                Level::Advisory if is_remark => Span::styled("NOTE ", theme.own),
                Level::Advisory => Span::raw(""),
            };
            (lead, text)
        };
        ranked.into_iter().map(item).collect()
    }
}

fn wrapped((lead, text): Item, width: u16) -> Vec<Line<'static>> {
    hang(lead, &text, width, Style::new())
}
