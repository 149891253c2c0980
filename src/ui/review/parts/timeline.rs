//! The whole flight on one line: where the review stands, and a mark for what happened where.

use ratatui::style::Style;
use ratatui::text::Span;

use crate::ui::Theme;
use crate::ui::keys::HelpSection;
use crate::ui::review::reading::{Item, Journal, Kind, Sample};

/// A flight summed up a column at a time, by mission time.
pub struct Columns {
    span_s: f64,
    marks: Vec<Kind>,
    pub clearance: Vec<Option<f64>>,
    pub confidence: Vec<Option<f64>>,
}

impl Columns {
    pub fn of(journal: &Journal, remarks: &[Item], span_s: f64, width: u16) -> Self {
        let mut columns = Self {
            span_s,
            marks: vec![Kind::Other; width.into()],
            clearance: Vec::new(),
            confidence: Vec::new(),
        };
        for item in journal.items.iter().chain(remarks) {
            let column = columns.at(item.moment.time_s);
            if let Some(mark) = columns.marks.get_mut(column) {
                *mark = item.kind.max(*mark);
            }
        }
        columns.clearance = columns.least(&journal.clearance);
        columns.confidence = columns.least(&journal.confidence);
        columns
    }

    pub fn width(&self) -> u16 {
        self.marks.len() as u16
    }

    /// The column of a mission time.
    pub fn at(&self, time_s: f64) -> usize {
        let column = time_s / self.span_s.max(f64::MIN_POSITIVE) * self.marks.len() as f64;
        (column as usize).min(self.marks.len().saturating_sub(1))
    }

    /// The least sample in each column. One with no sample has the latest before it.
    fn least(&self, samples: &[Sample]) -> Vec<Option<f64>> {
        let (mut samples, mut latest) = (samples.iter().peekable(), None);
        let least_in = |column| {
            let own = std::iter::from_fn(|| samples.next_if(|sample| self.at(sample.0) <= column));
            own.map(|sample| *latest.insert(sample.1)).reduce(f64::min).or(latest)
        };
        (0..self.marks.len()).map(least_in).collect()
    }

    /// The line, heavy up to a mission time.
    pub fn line(&self, time_s: f64, theme: &Theme) -> impl Iterator<Item = Span<'static>> {
        let now = self.at(time_s);
        self.marks.iter().enumerate().map(move |(column, kind)| match kind.symbol() {
            Some(symbol) if column == now => {
                Span::styled(symbol.to_string(), theme.selected.bold())
            }
            Some(symbol) => Span::styled(symbol.to_string(), style(*kind, theme)),
            None if column == now => Span::raw("█"),
            None if column < now => Span::raw("━"),
            None => Span::styled("─", theme.faint),
        })
    }
}

/// The style of a kind's mark.
pub fn style(kind: Kind, theme: &Theme) -> Style {
    match kind {
        Kind::Mistake | Kind::Intrusion => theme.warning,
        Kind::Alert | Kind::TimeOut => theme.caution,
        Kind::Override | Kind::Note => theme.own,
        Kind::Prompt => theme.good,
        Kind::Turn | Kind::Other => Style::new(),
    }
}

/// The marks, for a help page.
pub fn legend() -> HelpSection {
    let rows = [
        ("! #", "timeline: mistake, note"),
        ("p v u c x", "timeline: as the keys"),
        ("?", "map: wrongly believed in"),
    ];
    HelpSection { title: "Marks", rows: rows.map(|(a, b)| (a.into(), b.into())).into() }
}

/// The columns to the left of the timeline and the plots.
pub const GUTTER: u16 = 12;
