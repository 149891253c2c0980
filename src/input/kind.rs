//! Tells Wilco's files apart by what is in them, whatever they are called.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::xml_file::root_name;
use super::{Flaw, Problem, SourceText, Within, choices, nearest, quoted};

/// The kinds that a TOML file can say it is.
const STATED: [(&str, Kind); 4] = [
    ("tree", Kind::Tree),
    ("autopilot", Kind::Autopilot),
    ("habits", Kind::Habits),
    ("course", Kind::Course),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A Wilco mission: TOML with no `kind` key.
    Mission,
    Tree,
    Autopilot,
    /// A clone of an operator.
    Habits,
    Course,
    Log,
    /// JSON, which should be a QGroundControl plan.
    Plan,
    /// A `QGC WPL` list.
    Waypoints,
    /// A fence as rows of latitude and longitude: Mission Planner's `.fen` or `.poly`.
    Outline,
    Kml,
    Gpx,
    /// Plain, or with the geographical zones of EUROCAE ED-318.
    GeoJson,
    /// The geographical zones of EUROCAE ED-269.
    Ed269,
    OpenAir,
    Table,
    /// Other XML or HTML, which Wilco does not read.
    Markup,
}

impl Kind {
    /// What an ordinary file seems to hold, from its first 64 kB: enough to choose its size limit.
    pub fn of_file(path: &Path) -> Option<Self> {
        let mut head = Vec::new();
        let file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
        file.take(1 << 16).read_to_end(&mut head).ok()?;
        if super::archive::is_archive(&head) {
            return Some(Self::Kml);
        }
        Some(SourceText::new("", encoding_rs::UTF_8.decode(&head).0).kind())
    }

    /// The newest version of its format.
    pub fn newest_format(self) -> u32 {
        if matches!(self, Self::Tree | Self::Habits) { 2 } else { super::flaw::FORMAT }
    }

    /// Whether it holds zones or lines on the Earth, and comes from no ground station.
    pub fn is_airspace(self) -> bool {
        matches!(self, Self::Kml | Self::Gpx | Self::GeoJson | Self::Ed269 | Self::OpenAir)
    }

    pub(super) fn is_toml(self) -> bool {
        matches!(self, Self::Mission | Self::Tree | Self::Autopilot | Self::Habits | Self::Course)
    }

    /// Its name in a sentence, and what it is for.
    fn words(self) -> (&'static str, &'static str) {
        const AFTER_MISSION: &str = "it goes after its mission, as in `wilco run MISSION FILE`";
        match self {
            Self::Mission => ("a mission", "`wilco run` flies it"),
            Self::Tree => ("a tree", "`--tree` takes it, and `wilco rules` reads it"),
            Self::Autopilot => ("an autopilot clone", "`wilco autopilot` takes it"),
            Self::Habits => ("an operator's habits", "`wilco fly --operator` takes it"),
            Self::Course => ("a course", "`wilco course` runs it"),
            Self::Log => ("a flight log", "`wilco review` and `wilco report` read it"),
            Self::Plan => ("JSON", "`wilco import` reads QGroundControl plans"),
            Self::Waypoints => ("a QGC WPL file", "`wilco import` reads it"),
            Self::Outline => ("a fence's outline", AFTER_MISSION),
            Self::Kml => ("KML", AFTER_MISSION),
            Self::Gpx => ("GPX", "`wilco import` reads it"),
            Self::GeoJson => ("GeoJSON", AFTER_MISSION),
            Self::Ed269 => ("ED-269", AFTER_MISSION),
            Self::OpenAir => ("OpenAir", AFTER_MISSION),
            Self::Table => ("a CSV table", "a list of threats goes after its mission"),
            Self::Markup => ("XML or HTML", "of XML, Wilco reads only KML and GPX"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.words().0)
    }
}

impl SourceText {
    /// What the file seems to hold, judged from its first lines. It need not be valid.
    pub fn kind(&self) -> Kind {
        let is_filled =
            |line: &&str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("//");
        let mut head = self.text().lines().map(str::trim).filter(is_filled);
        let first = head.clone().next().unwrap_or_default();
        if first.starts_with(r#"{"kind":"wilco_log""#) {
            Kind::Log
        } else if first.starts_with('{') || first.starts_with("/*") || self.is_json_list() {
            self.json_kind()
        } else if first.starts_with('<') {
            match root_name(self.text()).as_deref() {
                Some("kml" | "Document" | "Folder" | "Placemark") => Kind::Kml,
                Some("gpx") => Kind::Gpx,
                _ => Kind::Markup,
            }
        } else if is_open_air(head.clone()) {
            Kind::OpenAir
        } else if head.clone().take(3).filter(|line| is_two_numbers(line)).count() >= 2 {
            Kind::Outline
        } else if first.get(..3).is_some_and(|word| word.eq_ignore_ascii_case("QGC"))
            && first.to_ascii_uppercase().contains("WPL")
        {
            Kind::Waypoints
        } else if !head.clone().take(50).any(is_toml_line)
            && head.clone().take(50).any(|line| line.contains([',', ';', '\t']))
        {
            Kind::Table
        } else {
            // The first list of tables ends the top-level keys, and a course's is its steps.
            let decides = |line: &str| match line.strip_prefix("[[") {
                Some(list) if list.starts_with("step]]") => Some(Kind::Course),
                Some(_) => Some(Kind::Mission),
                None => {
                    let word = stated_kind(line)?;
                    STATED
                        .into_iter()
                        .find(|(known, _)| known.eq_ignore_ascii_case(word))
                        .map(|it| it.1)
                }
            };
            head.find_map(decides).unwrap_or(Kind::Mission)
        }
    }

    /// A TOML file may begin with a bracket too, but no brace follows that.
    fn is_json_list(&self) -> bool {
        let inside = self.text().trim_start().strip_prefix('[');
        inside.is_some_and(|items| items.trim_start().starts_with('{'))
    }

    /// JSON's keys come in any order, so the whole text is searched for those that tell.
    fn json_kind(&self) -> Kind {
        let marks = [
            ("\"fileType\"", Kind::Plan),
            ("\"horizontalProjection\"", Kind::Ed269),
            ("\"UASZoneList\"", Kind::Ed269),
            ("\"coordinates\"", Kind::GeoJson),
            ("\"FeatureCollection\"", Kind::GeoJson),
        ];
        let has = |mark| memchr::memmem::find(self.text().as_bytes(), mark).is_some();
        marks.into_iter().find(|(mark, _)| has(mark.as_bytes())).map_or(Kind::Plan, |it| it.1)
    }

    /// Refuses a file that holds something else, saying what it is for.
    pub fn expect(&self, wanted: Kind) -> Result<(), Problem> {
        // A misspelt kind would pass for a mission's having none.
        let top = self.text().lines().map(str::trim).take_while(|line| !line.starts_with('['));
        match (self.kind(), top.filter_map(stated_kind).next()) {
            (Kind::Mission, Some(word)) => {
                let known = STATED.map(|(known, _)| known);
                let remedy = match nearest(word, known) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!("use {}; a mission has no `kind`", choices(known)),
                };
                let cause = format!("{} is not a kind of file", quoted(word));
                Err(self.locate(Flaw::new(cause, remedy).key("kind")))
            }
            (kind, _) if kind == wanted => Ok(()),
            _ => Err(self.wrong_kind(wanted)),
        }
    }

    /// Refuses a file that is plainly not a table. One with an odd title passes for a mission, so
    /// only a mission with its `[uav]` is refused.
    pub(super) fn expect_table(&self) -> Result<(), Problem> {
        match self.kind() {
            Kind::Table => Ok(()),
            Kind::Mission if !self.text().contains("[uav]") => Ok(()),
            _ => Err(self.wrong_kind(Kind::Table)),
        }
    }

    /// The problem of this file having been given in place of what is `wanted`.
    pub fn wrong_kind(&self, wanted: impl fmt::Display) -> Problem {
        let (name, purpose) = self.kind().words();
        let remedy = format!("check that it is the right file; {purpose}");
        self.whole_problem(format!("this looks like {name}, not {wanted}"), remedy)
    }
}

/// Whether an airspace's class (`AC R`) is among the first records, and some other record too.
fn is_open_air<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let records = lines.filter(|line| !line.starts_with('*')).take(20);
    let keys = records.take_while(|line| !is_toml_line(line)).map(|line| line.split_whitespace());
    let keys: Vec<_> = keys.filter_map(|mut words| words.next()).collect();
    let has = |wanted: &str| keys.iter().any(|key| key.eq_ignore_ascii_case(wanted));
    has("AC") && ["AN", "AL", "AH", "DP", "V"].into_iter().any(has)
}

fn is_two_numbers(line: &str) -> bool {
    let is_number = |word: &str| word.replace(',', ".").parse::<f64>().is_ok();
    let words: Vec<_> = line.split_whitespace().take(3).collect();
    words.len() == 2 && words.into_iter().all(is_number)
}

/// A table's header, or a bare key and its `=`. A spreadsheet's `sep=;` is neither.
fn is_toml_line(line: &str) -> bool {
    let is_key = |key: &str| {
        !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
    };
    is_key(line.trim_matches(['[', ']'])) && line.starts_with('[')
        || line.split_once('=').is_some_and(|(key, _)| is_key(key.trim_end()) && key != "sep")
}

/// The word in a line such as `kind = "tree"`.
fn stated_kind(line: &str) -> Option<&str> {
    let value = line.strip_prefix("kind")?.trim_start().strip_prefix('=')?;
    value.split(['"', '\'']).nth(1)
}
