//! A result as a table, with what to say about it and what to plot.

use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    /// One word that names it to scripts.
    pub name: String,
    pub title: String,
    /// How to read it.
    pub note: String,
    pub columns: Vec<Column>,
    /// One value a column. Null where there is nothing to measure.
    pub rows: Vec<Vec<Value>>,
    pub plots: Vec<Plot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    /// Its name in JSON and CSV.
    pub key: &'static str,
    pub heading: &'static str,
    pub style: Style,
}

/// How a column is shown to people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Words, which name the row.
    Text,
    Number(usize),
    /// A share from 0 to 1, as a percentage.
    Share,
    /// Left out for lack of room.
    Hidden,
}

/// A drawing of some columns, named by their keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plot {
    /// A bar for each row.
    Bars {
        of: &'static str,
        /// The value that has no length.
        from: f64,
    },
    /// Some columns against the first, a mark for each row.
    Marks { title: &'static str, of: &'static [&'static str] },
}

impl Column {
    pub(super) const CONTROLLER: Self = Self::text("controller", "controller");
    pub(super) const ARRIVED: Self = Self::share("arrived", "arrived");
    pub(super) const INTRUSION: Self = Self::number("intrusion_km", "intrusion km", 1);
    pub(super) const COST: Self = Self::number("cost", "cost", 2);

    pub(super) const fn text(key: &'static str, heading: &'static str) -> Self {
        Self { key, heading, style: Style::Text }
    }

    pub(super) const fn number(key: &'static str, heading: &'static str, decimals: usize) -> Self {
        Self { key, heading, style: Style::Number(decimals) }
    }

    pub(super) const fn share(key: &'static str, heading: &'static str) -> Self {
        Self { key, heading, style: Style::Share }
    }

    pub(super) const fn hidden(key: &'static str) -> Self {
        Self { key, heading: key, style: Style::Hidden }
    }
}

impl Figure {
    /// The column with this key, and its place.
    pub fn column(&self, key: &str) -> Option<(usize, &Column)> {
        self.columns.iter().enumerate().find(|(_, column)| column.key == key)
    }
}

/// A row of values of any types.
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$(serde_json::Value::from($value)),*] };
}
pub(super) use row;
