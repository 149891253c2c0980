//! Labelled examples as CSV: one column for each attribute, `turn_deg` and `side`.

use std::collections::HashMap;
use std::fmt;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use strum::VariantArray;

use super::TrainError;
use crate::input::{MIB, Problem, Row, SourceText, Table, quoted};
use crate::learn::ldt::Example;
use crate::pilot::{Attribute, Choice, Lesson, SideAttribute};
use crate::world::{Pose, Situation, Turn, rounded};

/// The largest table of examples: some four million rows.
pub const MAX_TABLE_BYTES: u64 = 256 * MIB;

const TURN: &str = "turn_deg";
const SIDE: &str = "side";
const CASE: &str = "case";
/// A table may leave this attribute out, and it is then nothing.
const OPTIONAL: &str = "bend_deg";

/// What the teacher did in one state: its turn and, if anything barred the way, its side.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub turn: Example,
    /// Its output is a place in [`Choice::VARIANTS`], less one.
    pub side: Option<Box<Example>>,
}

impl Label {
    /// What some turns teach of the situation that they begin in.
    pub fn of(now: &Situation, turns: &[Turn], columns: &Columns) -> Self {
        let Lesson { inputs, side } = Lesson::of(now, turns, &columns.turn, &columns.side);
        let example = |inputs: Vec<f64>, output| Example {
            inputs: inputs.into_iter().map(|it| rounded(it, 4)).collect(),
            output: rounded(output, 4),
        };
        let side = side.map(|(inputs, choice)| example(inputs, side_output(choice)).into());
        Self { turn: example(inputs, turns.first().map_or(0.0, |turn| turn.degrees())), side }
    }
}

/// The attributes of each tree.
#[derive(Clone, Debug)]
pub struct Columns {
    pub(crate) turn: Vec<Attribute>,
    pub(crate) side: Vec<SideAttribute>,
}

/// What a choice is as a tree's output.
fn side_output(choice: Choice) -> f64 {
    f64::from(choice as u8) - 1.0
}

/// Reads a table of examples.
pub fn read_examples(source: &SourceText, columns: &Columns) -> Result<Vec<Label>, Problem> {
    let examples = read(source, columns, |_, label| label)?;
    if examples.is_empty() {
        return Err(source
            .whole_problem("the table has no examples", "add a row for each under the headings"));
    }
    Ok(examples)
}

fn read<T>(
    source: &SourceText,
    columns: &Columns,
    keep: impl Fn(&str, Label) -> T,
) -> Result<Vec<T>, Problem> {
    let names = columns.turn.iter().map(|attribute| attribute.name).chain([TURN]).collect_vec();
    let table = Table::parse(source, &names)?;
    let column = |name| {
        if name == OPTIONAL { table.find(&[name]) } else { table.require(&[name]).map(Some) }
    };
    let inputs: Vec<_> =
        columns.turn.iter().map(|attribute| column(attribute.name)).try_collect()?;
    let (turn, case) = (table.require(&[TURN])?, table.find(&[CASE])?);
    let side = table.find(&[SIDE])?.filter(|_| !columns.side.is_empty());
    let sides: Vec<_> = side
        .iter()
        .flat_map(|_| &columns.side)
        .map(|it| table.require(&[it.name()]))
        .try_collect()?;
    let label = |row: Row| {
        let output = row.number(turn)?;
        if output.abs() > 180.0 {
            return Err(row.problem(
                format!("`{TURN}` is {output}"),
                "give a turn from -180 to 180 degrees, right positive",
            ));
        }
        let mut own = Vec::with_capacity(inputs.len());
        inputs
            .iter()
            .try_for_each(|it| it.map_or(Ok(0.0), |it| row.number(it)).map(|it| own.push(it)))?;
        let side = side.map(|side| row.text(side)).filter(|word| !word.is_empty()).map(|word| {
            let wrong = |_| {
                row.problem(
                    format!("`{SIDE}` is {}", quoted(word)),
                    "give left, through, right or nothing",
                )
            };
            let output = side_output(word.to_lowercase().parse().map_err(wrong)?);
            Ok(Box::new(Example {
                inputs: sides.iter().map(|&it| row.number(it)).try_collect()?,
                output,
            }))
        });
        let label = Label { turn: Example { inputs: own, output }, side: side.transpose()? };
        Ok(keep(case.map_or("", |case| row.text(case)), label))
    };
    table.rows().map(|row| label(row?)).collect()
}

/// Where in a training run a state was met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Case {
    pub seed: u32,
    /// The round: 0 for the MILP's own flights.
    pub round: usize,
    pub field: usize,
    pub step: usize,
    /// Another tree would have flown to another.
    pub pose: Pose,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { seed, round, field, step, pose: Pose { position, heading } } = self;
        let (east, north, degrees) = (position.x, position.y, heading.degrees());
        write!(
            f,
            "seed {seed} round {round} field {field} step {step} at {east:.4} {north:.4} {degrees:.4}"
        )
    }
}

/// A table to which each label is added as it is made, and from which a later run takes it again.
#[derive(Debug)]
pub struct LabelStore {
    path: PathBuf,
    file: File,
    /// The number of the side rules' attributes.
    sides: usize,
    known: HashMap<String, Label>,
}

impl LabelStore {
    /// Opens or creates a table. It adds to no file but one with its own headings.
    pub fn open(path: &Path, columns: &Columns) -> Result<Self, TrainError> {
        let failed = |source| TrainError::Store { path: path.into(), source };
        let (turn, side) =
            (columns.turn.iter().map(|it| it.name), columns.side.iter().map(|it| it.name()));
        let headings =
            format!("{}\n", turn.chain([TURN]).chain(side).chain([SIDE, CASE]).format(","));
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
        let rows = read(&SourceText::decode(name, &bytes)?, columns, |case, example| {
            (case.to_owned(), example)
        })?;
        file.set_len(bytes.len() as u64).map_err(failed)?;
        Ok(Self {
            path: path.into(),
            file,
            sides: columns.side.len(),
            known: rows.into_iter().collect(),
        })
    }

    /// How many labels it held when it was opened.
    pub fn count(&self) -> usize {
        self.known.len()
    }

    /// The label of a case, if it was met before.
    pub(super) fn recall(&self, case: Case) -> Option<Label> {
        self.known.get(&case.to_string()).cloned()
    }

    /// Adds a row in one write, which keeps rows from different threads whole.
    pub(super) fn save(&self, case: Case, Label { turn, side }: &Label) -> Result<(), TrainError> {
        let side = side.as_ref().map_or_else(
            || ",".repeat(self.sides),
            |it| {
                format!(
                    "{},{}",
                    it.inputs.iter().format(","),
                    Choice::VARIANTS[(it.output + 1.0) as usize]
                )
            },
        );
        let row = format!("{},{},{side},{case}\n", turn.inputs.iter().format(","), turn.output);
        (&self.file)
            .write_all(row.as_bytes())
            .map_err(|source: io::Error| TrainError::Store { path: self.path.clone(), source })
    }
}
