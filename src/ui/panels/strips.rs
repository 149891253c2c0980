//! A strip for each aircraft of a fleet, the most urgent first, and the radio.

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_truncate::UnicodeTruncateStr;
use unicode_width::UnicodeWidthStr;

use super::Panels;
use crate::mission::Mode;
use crate::supervise::{Need, Supervision};
use crate::text::call_words;
use crate::ui::Theme;
use crate::ui::widgets::{cut, hang, pad};
use crate::world::Side;

/// The least width of a strip, and the most of its callsign.
const STRIP: usize = 26;
pub(super) const CALLSIGN: usize = 9;
/// A strip this wide cuts nothing short.
const WIDE_STRIP: usize = 40;

/// Long callsigns tend to differ at their ends, so it is the middle that gives way.
pub(super) fn short_callsign(callsign: &str, cells: usize) -> String {
    if callsign.width() <= cells {
        return callsign.into();
    }
    let (head, used) = callsign.unicode_truncate(cells / 3);
    format!("{head}…{}", callsign.unicode_truncate_start(cells.saturating_sub(used + 1)).0)
}

impl Panels<'_> {
    /// The strips, in at most so many rows, and under them any calls.
    pub(super) fn strips(&self, width: u16, most_rows: u16, theme: &Theme) -> Vec<Line<'static>> {
        let mut lines = Vec::new();
        if self.picture.is_fleet() {
            let (fleet, width) = (&self.picture.fleet, usize::from(width));
            // Strips are as wide as they can be in half the rows allowed.
            let wanted = fleet
                .len()
                .div_ceil(usize::from(most_rows / 2).max(2))
                .max(fleet.len().min(width / WIDE_STRIP));
            let columns = wanted.min(width / STRIP).max(1);
            let (cells, mut queue) = (width / columns, self.picture.queue());
            let room = columns * usize::from(most_rows.max(1));
            let hidden = if queue.len() > room { queue.drain(room - 1..).count() } else { 0 };
            let named = fleet
                .iter()
                .map(|own| own.callsign.width())
                .max()
                .unwrap_or(0)
                .min(CALLSIGN.max(cells / 3));
            let strips = queue.into_iter().map(|place| self.strip(place, (named, cells), theme));
            let more = (hidden > 0)
                .then(|| vec![Span::styled(format!(" +{hidden} more: ] [ go round"), theme.faint)]);
            lines.extend(
                strips
                    .chain(more)
                    .chunks(columns)
                    .into_iter()
                    .map(|row| Line::from_iter(row.flatten())),
            );
        }
        lines.extend(self.radio(width, most_rows.max(1).into(), theme));
        lines
    }

    fn strip(
        &self,
        place: usize,
        (named, cells): (usize, usize),
        theme: &Theme,
    ) -> Vec<Span<'static>> {
        let (own, is_selected) = (&self.picture.fleet[place], place == self.picture.place());
        let (words, style) = self.state(own, theme);
        let left = own
            .window
            .filter(|_| !own.link_lost)
            .map_or(String::new(), |it| format!(" {:>2}s", it.left_s.ceil()));
        let room = cells.saturating_sub(named + left.len() + 3);
        let (mark, name_style) =
            if is_selected { ('>', theme.selected.bold()) } else { (' ', theme.strong) };
        vec![
            Span::styled(
                format!("{mark}{}", pad(&short_callsign(&own.callsign, named), named)),
                name_style,
            ),
            Span::styled(format!(" {}{left} ", pad(&cut(&words, room), room)), style),
        ]
    }

    /// What an aircraft wants, or else what it is doing.
    fn state(&self, own: &Supervision, theme: &Theme) -> (String, Style) {
        let alert = || {
            own.alerts
                .iter()
                .find(|it| !it.concern.is_news())
                .map(|it| it.concern.to_string())
                .unwrap_or_default()
        };
        let yielding = own.proposal.as_ref().and_then(|it| it.decision.yielding.as_ref());
        match (own.need(), &own.proposal) {
            _ if let Some(outcome) = own.outcome => (outcome.to_string(), theme.faint),
            (Need::Answer(_), Some(ask)) => {
                let side = match ask.whole_turn().degrees().round() {
                    0.0 => "ahead".into(),
                    degrees => Side::of(degrees).to_string(),
                };
                // Silence flies it or does not, and the operator must know which without looking further.
                let words = if own.next_turning().authority.is_advice() {
                    format!("veto {side}?")
                } else {
                    format!("{side} {}?", ask.heading())
                };
                (words, theme.good.bold())
            }
            (Need::Warning, _) => (format!("!! {}", alert()), theme.warning),
            (Need::HandOver, _) => {
                (if own.is_away { "take over?" } else { "hand over?" }.into(), theme.own)
            }
            (Need::Caution, _) => (format!("! {}", alert()), theme.caution),
            _ if own.is_away => ("not yours".into(), theme.faint),
            _ if own.is_grounded() => {
                (format!("off in {}", self.time_to(own.turn_point_s)), theme.faint)
            }
            _ if own.orbiting => ("orbiting".into(), Style::new()),
            _ if own.typed.is_some() && own.mode != Mode::Manual => {
                ("own heading".into(), Style::new())
            }
            _ if own.is_guarded() => ("guard's orbit".into(), theme.caution),
            _ if let Some(it) = yielding.filter(|_| own.can_give_way()) => {
                (format!("avoids {}", it.name), Style::new())
            }
            (_, Some(it))
                if let Some(other) = it.hold_meets.as_ref().filter(|_| !own.can_give_way()) =>
            {
                (format!("toward {other}"), theme.caution)
            }
            _ if own.progress.is_homing() => ("going home".into(), Style::new()),
            _ => (own.mode.to_string(), theme.faint),
        }
    }

    /// Each call for as long as it stands, whoever it is for.
    fn radio(&self, width: u16, most: usize, theme: &Theme) -> Vec<Line<'static>> {
        let picture = self.picture;
        let standing =
            picture.calls.iter().filter_map(|heard| Some((picture.left_s(heard)?, heard)));
        let standing = standing.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        let lines = standing.iter().take(most).flat_map(|(left_s, heard)| {
            let key = if heard.call.request.is_hand_over() { ": select it, then T" } else { "" };
            let words = format!(
                "{}{key} ({} s)",
                call_words(&heard.call, Some(&picture.mission)),
                left_s.ceil()
            );
            hang(Span::styled(" RADIO ", theme.own.bold()), &words, width, theme.strong)
        });
        let more = (standing.len() > most).then(|| {
            Line::styled(format!("       and {} more", standing.len() - most), theme.strong)
        });
        lines.chain(more).collect()
    }
}
