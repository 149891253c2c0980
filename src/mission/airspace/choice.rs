//! Which published zones count for a flight, and an account of those that do not.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::area::{Airspace, Area};
use super::heights::{Heights, Lie};
use super::laying::{Map, Unlaid};
use crate::input::{Flaw, Problem, count, grouped, listed, quoted, suggest};
use crate::mission::LatLon;
use crate::mission::check::{fitted_name, number_namesakes};
use crate::world::{Keep, Point, Shape, Zone};

/// The most zones that a briefing names for one reason.
const NAMED: usize = 3;

/// What decides whether a zone counts.
pub(in crate::mission) struct Flight<'a> {
    pub origin: LatLon,
    /// With none, every zone counts.
    pub heights: Option<Heights>,
    pub is_ground_known: bool,
    /// Where it climbs from the ground, and so through any zone that is below the rest of it.
    pub take_off: Option<Point>,
    /// The names of the zones that it may enter.
    pub authorised: &'a [String],
}

#[derive(Default)]
pub(in crate::mission) struct Choice {
    pub zones: Vec<Zone>,
    /// A paragraph on each file.
    pub notes: Vec<String>,
    /// For each file and reason, every zone that was left out.
    pub left_out: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Authorised,
    Above,
    Below,
    Unrestricted(&'static str),
    Empty,
    TooFar,
}

impl Reason {
    fn words(self) -> String {
        match self {
            Self::Authorised => "as authorised".into(),
            Self::Above => "as above the flight".into(),
            Self::Below => "as below the flight".into(),
            Self::Unrestricted(what) => format!("as {what}"),
            Self::Empty => "as enclosing nothing".into(),
            Self::TooFar => "as on the far side of the Earth".into(),
        }
    }
}

/// An area, with the name that its file gives and the one that is its alone.
struct Named<'a> {
    area: &'a Area,
    given: String,
    own: String,
}

impl Named<'_> {
    fn answers_to(&self, name: &str) -> bool {
        name.trim() == self.given || name.trim() == self.own
    }
}

impl Flight<'_> {
    pub fn choose(&self, files: &[&Airspace]) -> Result<Choice, Problem> {
        let (map, mut choice) = (Map::new(self.origin), Choice::default());
        for (file, areas) in files.iter().zip(named(files)) {
            let verdicts: Result<Vec<_>, Flaw> =
                areas.par_iter().map(|area| self.verdict(area, &map)).collect();
            let verdicts = verdicts.map_err(|flaw| file.source.problem_near(None, flaw))?;
            let (mut counted, mut left_out) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
            for (it, verdict) in areas.iter().zip(verdicts) {
                match verdict {
                    Ok(shape) => {
                        choice.zones.push(Zone { name: it.own.clone(), keep: Keep::Out, shape });
                        counted.push(it.area);
                    }
                    Err(reason) => left_out.entry(reason).or_default().push(it.own.as_str()),
                }
            }
            let name = file_name(file);
            let lists = |most| {
                left_out.iter().map(move |(reason, names)| {
                    let some = listed(names.iter().copied(), most);
                    format!("{} {}: {some}", count(names.len(), "zone"), reason.words())
                })
            };
            let mut note = format!("{name}: {}", self.account(&counted, areas.len()));
            if !left_out.is_empty() {
                note += &format!(" Left out: {}.", lists(NAMED).join("; "));
            }
            if left_out.values().any(|names| names.len() > NAMED) {
                note += " `wilco check` names them all.";
                choice
                    .left_out
                    .extend(lists(usize::MAX).map(|all| format!("{name}: left out {all}")));
            }
            choice.notes.push(note);
        }
        Ok(choice)
    }

    /// Refuses an authorised name that none of the files has, as it is probably misspelt.
    pub fn check_authorised(authorised: &[String], files: &[&Airspace]) -> Result<(), Flaw> {
        let areas = if authorised.is_empty() { Vec::new() } else { named(files) };
        let areas = areas.iter().flatten();
        let unknown = authorised.iter().find(|name| !areas.clone().any(|it| it.answers_to(name)));
        unknown.map_or(Ok(()), |name| {
            let cause = format!("no airspace file has a zone {} to authorise", quoted(name));
            Err(Flaw::new(cause, suggest(name, areas.clone().map(|it| it.own.as_str()))))
        })
    }

    fn lie_of(&self, area: &Area) -> Lie {
        self.heights.map_or(Lie::Across, |it| it.lie_of(area.layer, self.is_ground_known))
    }

    fn verdict(&self, named: &Named, map: &Map) -> Result<Result<Shape, Reason>, Flaw> {
        let (area, lie) = (named.area, self.lie_of(named.area));
        let reason = match (area.terms.unrestricted, lie) {
            _ if self.authorised.iter().any(|name| named.answers_to(name)) => Reason::Authorised,
            (Some(what), _) => Reason::Unrestricted(what),
            (_, Lie::Above) => Reason::Above,
            (_, Lie::Below) if self.take_off.is_none() => Reason::Below,
            _ => match map.keep_out(&area.outline)? {
                Err(Unlaid::Empty) => Reason::Empty,
                Err(Unlaid::TooFar) => Reason::TooFar,
                Ok(shape) if lie != Lie::Below => return Ok(Ok(shape)),
                Ok(shape) if self.take_off.is_some_and(|at| shape.contains(at)) => {
                    return Ok(Ok(shape));
                }
                Ok(_) => Reason::Below,
            },
        };
        Ok(Err(reason))
    }

    /// How many zones count, and how many of those only because of a doubt.
    fn account(&self, counted: &[&Area], all: usize) -> String {
        let all = grouped(all);
        let counts = format!("keeping out of {} of {all}", count(counted.len(), "zone"));
        let has_heights = counted.iter().any(|it| it.layer.floor.or(it.layer.ceiling).is_some());
        let mut text = match self.heights {
            Some(heights) => format!("{counts}, at {} over level ground.", heights.words()),
            None if has_heights => {
                format!("{counts}, whatever their heights: --height-m narrows that.")
            }
            None => format!("{counts}."),
        };
        let in_doubt = counted.iter().filter(|area| self.lie_of(area) == Lie::InDoubt).count();
        if in_doubt > 0 {
            text += &format!(
                " In doubt, as the ground's height is not known (--elevation-m gives it): {}.",
                count(in_doubt, "zone")
            );
        }
        let scheduled = counted.iter().filter(|area| area.terms.is_scheduled).count();
        if scheduled > 0 {
            text += &format!(" Scheduled, and taken as active: {}.", count(scheduled, "zone"));
        }
        text
    }
}

/// Each file's areas. Namesakes are numbered before any is left out, so a name holds at any height.
fn named<'a>(files: &[&'a Airspace]) -> Vec<Vec<Named<'a>>> {
    let of_file = |file: &&'a Airspace| {
        let named = |area: &'a Area| {
            let given = fitted_name(&area.terms.name, || file.source.stem());
            Named { area, own: given.clone(), given }
        };
        file.areas.iter().map(named).collect_vec()
    };
    let mut all = files.iter().map(of_file).collect_vec();
    number_namesakes(all.iter_mut().flatten().map(|it| &mut it.own).collect());
    all
}

fn file_name(file: &Airspace) -> String {
    Path::new(file.source.name()).file_name().unwrap_or_default().to_string_lossy().into()
}
