//! Tables.

use super::html::{Html, html};

/// A table under its headings. One that begins with `>` is of figures, and one with `=` is never
/// wrapped. A column with nothing in it is left out.
pub struct Table {
    headings: Vec<String>,
    /// Each with its class.
    rows: Vec<(&'static str, Vec<Html>)>,
}

/// The cells of a row, from anything that becomes [`Html`].
macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$(Html::from($cell)),*] };
}
pub(super) use cells;

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { headings: headings.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn add(&mut self, class: &'static str, cells: Vec<Html>) {
        self.rows.push((class, cells));
    }

    /// Nothing, if it has no rows.
    pub fn html(&self) -> Html {
        if self.rows.is_empty() {
            return Html::default();
        }
        let is_filled = |place: usize| {
            self.rows.iter().any(|(_, cells)| cells.get(place).is_some_and(|it| !it.is_empty()))
        };
        let columns = self.headings.iter().enumerate().filter(|(place, _)| is_filled(*place));
        let columns: Vec<_> = columns
            .map(|(place, heading)| match heading.split_at_checked(1) {
                Some((">", words)) => (place, html!(" class=\"figure\""), words),
                Some(("=", words)) => (place, html!(" class=\"whole\""), words),
                _ => (place, Html::default(), heading.as_str()),
            })
            .collect();
        let headings =
            columns.iter().map(|(_, class, words)| html!("<th{}>{}</th>", class.clone(), *words));
        let row = |(class, cells): &(&str, Vec<Html>)| {
            let cells = columns.iter().map(|(place, class, _)| {
                html!("<td{}>{}</td>", class.clone(), cells.get(*place).cloned())
            });
            html!("<tr class=\"{}\">{}</tr>\n", *class, cells.collect::<Html>())
        };
        let (headings, rows): (Html, Html) =
            (headings.collect(), self.rows.iter().map(row).collect());
        html!("<table><thead><tr>{}</tr></thead>\n<tbody>{}</tbody></table>\n", headings, rows)
    }
}

/// Facts, each beside its name. One with nothing to say is left out.
pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, Html)>) -> Html {
    let said = facts.into_iter().filter(|(_, fact)| !fact.is_empty());
    let rows = said.map(|(name, fact)| html!("<tr><th>{}</th><td>{}</td></tr>\n", name, fact));
    html!("<table class=\"facts\">{}</table>\n", rows.collect::<Html>())
}
