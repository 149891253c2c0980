//! Threats from a CSV table, one a row.

use super::check::{check_count, check_threat};
use super::file::{Ruler, Unit};
use super::{Draft, LatLon, limits};
use crate::input::{Column, Flaw, Problem, SourceText, Table, choices, quoted};
use crate::world::Threat;

type Names = &'static [&'static str];

const NAME: Names = &["name", "threat", "label"];
const RISK: Names = &["risk"];
const POSITIONS: [(Unit, Names, Names); 4] = [
    (
        Unit::Degrees,
        &["latitude", "lat", "latitude_deg", "lat_deg"],
        &["longitude", "lon", "long", "lng", "longitude_deg", "lon_deg"],
    ),
    (Unit::Kilometres, &["east_km", "x_km"], &["north_km", "y_km"]),
    (Unit::Metres, &["east_m", "x_m"], &["north_m", "y_m"]),
    (Unit::NauticalMiles, &["east_nm", "x_nm"], &["north_nm", "y_nm"]),
];
const RADII: [(Unit, Names); 3] = [
    (Unit::Kilometres, &["radius_km", "range_km"]),
    (Unit::Metres, &["radius_m", "range_m"]),
    (Unit::NauticalMiles, &["radius_nm", "range_nm"]),
];

/// Checks a list of threats by itself, and counts them.
pub fn count_threats(source: &SourceText) -> Result<usize, Problem> {
    let mut draft = Draft { origin: Some(LatLon::default()), ..Draft::default() };
    add(source, &mut draft).map(|_| draft.threats.len())
}

/// Adds a table's threats to a draft, and names any columns that were not used.
pub(super) fn add(source: &SourceText, draft: &mut Draft) -> Result<Option<String>, Problem> {
    let positions = POSITIONS.iter().flat_map(|(_, first, second)| [*first, *second]);
    let known = positions.chain(RADII.map(|(_, names)| names)).chain([NAME, RISK]);
    let table = Table::parse(source, &known.flatten().copied().collect::<Vec<_>>())?;
    let (form, first) = one_of(&table, "position", &POSITIONS.map(|form| form.1))?;
    let (unit, second) = (POSITIONS[form].0, table.require(POSITIONS[form].2)?);
    let (size, radius) = one_of(&table, "radius", &RADII.map(|form| form.1))?;
    let (name, risk) = (table.find(NAME)?, table.find(RISK)?);

    let ruler = Ruler::new(draft.origin);
    let mut threats = Vec::new();
    for row in table.rows() {
        let row = row?;
        let (pair, length) = ([row.number(first)?, row.number(second)?], row.number(radius)?);
        let risk = row.optional_number(risk)?.unwrap_or(Threat::DEFAULT_RISK);
        let threat = || -> Result<Threat, Flaw> {
            check_count("threat", threats.len() + 1, limits::THREATS)?;
            let threat = Threat {
                name: name.map_or("", |name| row.text(name)).into(),
                centre: ruler.point(&pair, unit)?,
                radius_km: ruler.km_of(RADII[size].1[0], length, RADII[size].0)?,
                risk,
            };
            check_threat(&threat).map(|()| threat)
        };
        threats.push(threat().map_err(|flaw| row.problem(flaw.cause, flaw.remedy))?);
    }
    if threats.is_empty() {
        return Err(table.problem("there are no threats under the headings", "add a row for each"));
    }
    let used = [Some(first), Some(second), Some(radius), name, risk];
    let unused = table.columns().filter(|(column, _)| !used.contains(&Some(*column)));
    let unused: Vec<_> = unused.map(|(_, heading)| quoted(heading)).collect();
    draft.threats.append(&mut threats);
    Ok((!unused.is_empty()).then(|| format!("the threat list's columns {}", unused.join(", "))))
}

/// Which of several ways of giving a quantity the table uses, and its column.
fn one_of(table: &Table, what: &str, forms: &[Names]) -> Result<(usize, Column), Problem> {
    let mut found = Vec::new();
    for (form, names) in forms.iter().enumerate() {
        found.extend(table.find(names)?.map(|column| (form, column)));
    }
    let headings = choices(forms.iter().map(|names| names[0]));
    match found[..] {
        [only] => Ok(only),
        [] => Err(table.problem(
            format!("no column gives the threats' {what} with its unit"),
            format!("head one {headings}"),
        )),
        _ => Err(table.problem(
            format!("the {what} is given in two units"),
            format!("keep one of {headings}"),
        )),
    }
}
