//! Labelled examples as CSV: one column for each attribute, and `turn_deg`.

use std::collections::HashMap;
use std::fmt;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::TrainError;
use crate::input::{MIB, Problem, Row, SourceText, Table};
use crate::learn::ldt::Example;
use crate::pilot::Attribute;

/// The largest table of examples: some four million rows.
pub const MAX_TABLE_BYTES: u64 = 256 * MIB;

const TURN: &str = "turn_deg";
const CASE: &str = "case";

/// Reads a table of examples.
pub fn read_examples(
    source: &SourceText,
    attributes: &[Attribute],
) -> Result<Vec<Example>, Problem> {
    let examples = read(source, attributes, |_, example| example)?;
    if examples.is_empty() {
        return Err(source
            .whole_problem("the table has no examples", "add a row for each under the headings"));
    }
    Ok(examples)
}

fn read<T>(
    source: &SourceText,
    attributes: &[Attribute],
    keep: impl Fn(&str, Example) -> T,
) -> Result<Vec<T>, Problem> {
    let names = attributes.iter().map(|attribute| attribute.name).chain([TURN]).collect_vec();
    let table = Table::parse(source, &names)?;
    let inputs: Vec<_> =
        attributes.iter().map(|attribute| table.require(&[attribute.name])).try_collect()?;
    let (turn, case) = (table.require(&[TURN])?, table.find(&[CASE])?);
    let example = |row: Row| {
        let output = row.number(turn)?;
        if output.abs() > 180.0 {
            return Err(row.problem(
                format!("`{TURN}` is {output}"),
                "give a turn from -180 to 180 degrees, right positive",
            ));
        }
        let example = Example {
            inputs: inputs.iter().map(|&column| row.number(column)).try_collect()?,
            output,
        };
        Ok(keep(case.map_or("", |case| row.text(case)), example))
    };
    table.rows().map(|row| example(row?)).collect()
}

/// Where in a training run a state was met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    pub seed: u32,
    /// The round: 0 for the MILP's own flights.
    pub round: usize,
    pub field: usize,
    pub step: usize,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seed {} round {} field {} step {}", self.seed, self.round, self.field, self.step)
    }
}

/// A table to which each label is added as it is made, and from which a later run takes it again.
#[derive(Debug)]
pub struct LabelStore {
    path: PathBuf,
    file: File,
    known: HashMap<String, Vec<Example>>,
}

impl LabelStore {
    /// Opens or creates a table. It adds to no file but one with its own headings.
    pub fn open(path: &Path, attributes: &[Attribute]) -> Result<Self, TrainError> {
        let failed = |source| TrainError::Store { path: path.into(), source };
        let headings = format!(
            "{},{TURN},{CASE}\n",
            attributes.iter().map(|attribute| attribute.name).format(",")
        );
        let mut file =
            OpenOptions::new().read(true).append(true).create(true).open(path).map_err(failed)?;
        let mut bytes = Vec::new();
        (&file).take(MAX_TABLE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
        if bytes.is_empty() {
            file.write_all(headings.as_bytes()).map_err(failed)?;
            bytes = headings.clone().into();
        }
        let name = path.display().to_string();
        if !bytes.starts_with(headings.as_bytes()) || bytes.len() as u64 > MAX_TABLE_BYTES {
            let cause = "this is not a table that training with these attributes can add to";
            return Err(Problem::new(
                name,
                cause,
                "name another with `--labels`, or learn from it with `--examples`",
            )
            .into());
        }
        // A row that was cut short is labelled again.
        bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1));
        let rows = read(&SourceText::decode(name, &bytes)?, attributes, |case, example| {
            (case.to_owned(), example)
        })?;
        file.set_len(bytes.len() as u64).map_err(failed)?;
        Ok(Self { path: path.into(), file, known: rows.into_iter().into_group_map() })
    }

    /// How many labels it held when it was opened.
    pub fn count(&self) -> usize {
        self.known.values().map(Vec::len).sum()
    }

    /// The label of a case, if it was met before with the same inputs.
    pub(super) fn recall(&self, case: Case, inputs: &[f64]) -> Option<f64> {
        self.known
            .get(&case.to_string())?
            .iter()
            .find(|example| example.inputs == inputs)
            .map(|example| example.output)
    }

    /// Adds a row in one write, which keeps rows from different threads whole.
    pub(super) fn save(&self, case: Case, example: &Example) -> Result<(), TrainError> {
        let row = format!("{},{},{case}\n", example.inputs.iter().format(","), example.output);
        (&self.file)
            .write_all(row.as_bytes())
            .map_err(|source: io::Error| TrainError::Store { path: self.path.clone(), source })
    }
}
