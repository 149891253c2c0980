//! CSV as people save it: commas, semicolons or tabs, decimal commas, title rows, empty rows, and
//! headings in any case and order.

use std::cell::OnceCell;
use std::cmp::Reverse;

use csv::StringRecord;
use itertools::Itertools;

use super::number::{self, Marks, Unreadable};
use super::{Problem, SourceText, choices, count, nearest, quoted};

/// The headings must be among this many rows, which leaves room for any title.
const ROWS_SEARCHED: usize = 50;
/// And within this many bytes.
const BYTES_SEARCHED: usize = 1 << 18;

/// A table of rows under a row of headings.
#[derive(Debug)]
pub struct Table<'a> {
    source: &'a SourceText,
    delimiter: u8,
    headings: StringRecord,
    /// Where the text after the headings begins.
    body: usize,
    marks: OnceCell<Marks>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column(usize);

/// A row of a [`Table`] that is not empty.
#[derive(Debug)]
pub struct Row<'a> {
    table: &'a Table<'a>,
    cells: StringRecord,
}

impl<'a> Table<'a> {
    /// Finds the headings: the row that holds most of the `expected` ones or, with none of them,
    /// the wordiest that has numbers under it.
    pub fn parse(source: &'a SourceText, expected: &[&str]) -> Result<Self, Problem> {
        source.expect_table()?;
        let expected: Vec<_> = expected.iter().map(|name| folded(name)).collect();
        let text = source.text();
        let head = &text[..text.floor_char_boundary(BYTES_SEARCHED)];
        let candidates = [b'\t', b';', b','].into_iter().flat_map(|delimiter| {
            let filled = records(head, delimiter).filter(|cells| !is_blank(cells));
            let rows = filled.take(ROWS_SEARCHED).chain([StringRecord::new()]);
            rows.tuple_windows().map(move |(cells, next)| (delimiter, cells, next))
        });
        let starting = |cells: &StringRecord, test: fn(char) -> bool| {
            let unsigned = cells.iter().map(|cell| cell.trim().trim_start_matches('-'));
            unsigned.filter(|cell| cell.starts_with(test)).count()
        };
        // Words rather than cells, as decimal commas split a row of data into many cells.
        let worded = candidates.filter(|(_, cells, _)| starting(cells, char::is_alphabetic) > 0);
        let best = worded.max_by_key(|(_, cells, next)| {
            let known = cells.iter().filter(|cell| expected.contains(&folded(cell))).count();
            let over_numbers = starting(next, char::is_numeric) > 0;
            (known, over_numbers, starting(cells, char::is_alphabetic), Reverse(start(cells)))
        });
        let Some((delimiter, headings, _)) = best else {
            let remedy = "put the columns' names in the first row";
            return Err(source.whole_problem("the table has no row of headings", remedy));
        };
        let body =
            records(text, delimiter).map(|cells| start(&cells)).find(|&at| at > start(&headings));
        let body = body.unwrap_or(text.len());
        Ok(Self { source, delimiter, headings, body, marks: OnceCell::new() })
    }

    /// The columns that have a heading, with it as written.
    pub fn columns(&self) -> impl Iterator<Item = (Column, &str)> {
        let all = self.headings.iter().enumerate().map(|(i, heading)| (Column(i), heading.trim()));
        all.filter(|(_, heading)| !heading.is_empty())
    }

    /// The column with one of these names, if there is one; two are an error. Case, spaces and
    /// punctuation do not count, so `radius_km` finds `Radius (km)`.
    pub fn find(&self, names: &[&str]) -> Result<Option<Column>, Problem> {
        let names: Vec<_> = names.iter().map(|name| folded(name)).collect();
        let mut found = self.columns().filter(|(_, heading)| names.contains(&folded(heading)));
        match (found.next(), found.next()) {
            (Some((_, first)), Some((_, second))) => Err(self.problem(
                format!("the columns {} and {} mean the same", quoted(first), quoted(second)),
                "remove or rename one",
            )),
            (first, _) => Ok(first.map(|(column, _)| column)),
        }
    }

    /// As [`Self::find`], for a column that must be there.
    pub fn require(&self, names: &[&str]) -> Result<Column, Problem> {
        self.find(names)?.ok_or_else(|| {
            let headings = || self.columns().map(|(_, heading)| heading);
            let remedy = match names.iter().find_map(|name| nearest(name, headings())) {
                Some(heading) => format!("add it, or rename {} if that is it", quoted(heading)),
                None => "add it to the headings".into(),
            };
            self.problem(format!("there is no column {}", choices(names.iter().copied())), remedy)
        })
    }

    /// The rows under the headings, without the empty ones.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'_>, Problem>> {
        let width = self.columns().last().map_or(0, |(column, _)| column.0 + 1);
        self.records().filter(|cells| !is_blank(cells)).map(move |cells| {
            let row = Row { table: self, cells };
            // A cell may run over lines, but not over one with a whole row's separators.
            let is_row =
                |line: &str| line.split(char::from(self.delimiter)).count() >= width.max(2);
            if row.cells.as_slice().contains('\n')
                && row.cells.iter().any(|cell| cell.lines().skip(1).any(is_row))
            {
                let cause = "a quote that opens in this row takes in the row below";
                return Err(row.problem(cause, "close the quote, or remove it"));
            }
            if row.cells.iter().skip(self.headings.len()).all(|cell| cell.trim().is_empty()) {
                return Ok(row);
            }
            let (cells, headings) = (count(row.cells.len(), "cell"), count(width, "heading"));
            Err(row.problem(
                format!("this row has {cells} under {headings}"),
                "put quotes round a cell that holds the separator, or write decimals with a point",
            ))
        })
    }

    /// A problem with the headings.
    pub fn problem(&self, cause: impl AsRef<str>, remedy: impl AsRef<str>) -> Problem {
        self.problem_at(start(&self.headings), cause.as_ref(), remedy.as_ref())
    }

    fn problem_at(&self, at: usize, cause: &str, remedy: &str) -> Problem {
        // A record's position is that of any empty lines before it.
        let text = self.source.text();
        let at = text.len() - text.get(at..).unwrap_or_default().trim_start_matches('\n').len();
        self.source.problem(at, cause, remedy)
    }

    fn records(&self) -> impl Iterator<Item = StringRecord> {
        records(self.source.text().get(self.body..).unwrap_or_default(), self.delimiter)
    }

    fn marks(&self) -> Marks {
        let mut marks = Marks::default();
        for cells in self.records() {
            cells.iter().for_each(|cell| marks.note(cell.trim()));
        }
        marks
    }
}

impl Row<'_> {
    /// A cell's text, trimmed. It is empty where the row stops short.
    pub fn text(&self, column: Column) -> &str {
        self.cells.get(column.0).unwrap_or_default().trim()
    }

    /// A cell's finite number.
    pub fn number(&self, column: Column) -> Result<f64, Problem> {
        let text = self.text(column);
        let marks = || *self.table.marks.get_or_init(|| self.table.marks());
        number::read(text, self.table.delimiter, marks).map_err(|why| {
            let heading = quoted(self.table.headings.get(column.0).unwrap_or_default().trim());
            let (fault, remedy) = match why {
                _ if text.is_empty() => {
                    return self.problem(format!("{heading} is empty"), "give a number");
                }
                Unreadable::NotANumber => {
                    ("is not a number", "write it with no unit and no thousands separator")
                }
                Unreadable::NotFinite => ("is not a finite number", "give an ordinary number"),
                Unreadable::Ambiguous => (
                    "is ambiguous: its mark may be for decimals or for thousands",
                    "remove a thousands separator, or add a 0 after the decimals",
                ),
            };
            self.problem(format!("{} under {heading} {fault}", quoted(text)), remedy)
        })
    }

    /// A cell's finite number, or `None` if the column is absent or the cell empty.
    pub fn optional_number(&self, column: Option<Column>) -> Result<Option<f64>, Problem> {
        let filled = column.filter(|&column| !self.text(column).is_empty());
        filled.map(|column| self.number(column)).transpose()
    }

    pub fn problem(&self, cause: impl AsRef<str>, remedy: impl AsRef<str>) -> Problem {
        self.table.problem_at(self.table.body + start(&self.cells), cause.as_ref(), remedy.as_ref())
    }
}

/// With rows of any length and text that is already UTF-8, the reader has no way to fail.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok)
}

fn start(cells: &StringRecord) -> usize {
    cells.position().map_or(0, |position| position.byte() as usize)
}

fn is_blank(cells: &StringRecord) -> bool {
    cells.iter().all(|cell| cell.trim().is_empty())
}

/// A heading's letters and digits, in lower case.
fn folded(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
