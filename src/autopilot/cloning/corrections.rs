//! A user's table of corrections, on which the learners can be checked without flying.

use crate::input::{MIB, Problem, SourceText, Table, plain};
use crate::learn::correction::Examples;

/// Attributes and the change made, a row for each correction.
#[derive(Clone, Debug, PartialEq)]
pub struct Corrections {
    pub names: Vec<String>,
    /// The heading of the change.
    pub target: String,
    pub examples: Examples,
}

/// A clause's equation costs the square of this for each attribute that is tried.
const MOST_ATTRIBUTES: usize = 64;

/// The squares of larger numbers would overflow when summed.
const LARGEST: f64 = 1e60;

impl Corrections {
    pub const BYTE_LIMIT: u64 = 256 * MIB;

    /// Reads CSV. The change is in the column named `target`, or else in the last, and every
    /// other column that is not among `without` is an attribute.
    pub fn parse(
        source: &SourceText,
        target: Option<&str>,
        without: &[String],
    ) -> Result<Self, Problem> {
        let table = Table::parse(source, target.as_slice())?;
        let mut columns: Vec<_> = table.columns().collect();
        for name in without {
            let unwanted = table.require(&[name])?;
            columns.retain(|&(column, _)| column != unwanted);
        }
        if !(2..=MOST_ATTRIBUTES + 1).contains(&columns.len()) {
            return Err(table.problem(
                format!("a table needs from 1 to {MOST_ATTRIBUTES} attributes besides the change"),
                "give a column for each attribute, and one for the change",
            ));
        }
        if let Some(wanted) = target.map(|name| table.require(&[name])).transpose()? {
            columns.sort_by_key(|&(column, _)| column == wanted);
            if columns.last().is_none_or(|&(column, _)| column != wanted) {
                return Err(table.problem("the target has been left out", "choose another"));
            }
        }
        let width = columns.len() - 1;
        let (mut examples, mut values) = (Examples::new(width), Vec::new());
        for row in table.rows() {
            let row = row?;
            values.clear();
            for &(column, _) in &columns {
                values.push(row.number(column).map_err(|mut problem| {
                    problem.remedy += ", or leave the column out with --without";
                    problem
                })?);
            }
            if values.iter().any(|value| value.abs() > LARGEST) {
                return Err(row.problem("a number here is too large", "scale its column down"));
            }
            examples.push(&values[..width], values[width]);
        }
        let mut names: Vec<_> = columns.iter().map(|(_, heading)| plain(heading)).collect();
        Ok(Self { target: names.pop().unwrap_or_default(), names, examples })
    }
}
