//! A figure for people: its table, its note and its plots.

use itertools::Itertools;

use super::cells::{WIDTH, table};
use super::plot;
use crate::teach::evaluate::{Figure, Plot, Style};

pub fn page(figure: &Figure) -> String {
    let plots = figure.plots.iter().filter_map(|plot| match *plot {
        Plot::Bars { of, from } => plot::bars(figure, of, from),
        Plot::Marks { title, of } => plot::marks(figure, title, of),
    });
    let table = table(figure, |style| style != Style::Hidden).join("\n");
    let parts = [figure.title.clone(), table, textwrap::fill(&figure.note, WIDTH)];
    parts.into_iter().chain(plots).join("\n\n") + "\n"
}
