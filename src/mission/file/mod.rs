//! The mission file: raw tables that refuse unknown keys, and their conversion to a [`Draft`].

mod beside;
mod event;
mod measure;
mod tables;
mod write;

use std::path::{Path, PathBuf};

use serde::Deserialize;

pub(super) use self::beside::Beside;
pub(super) use self::measure::{Ruler, Unit};

use self::beside::{Texts, path_from};
use self::event::RawEvent;
use self::measure::{Pair, lat_lon, length};
use self::tables::{RawThreat, RawTraffic, RawUav, RawWaypoint, RawWind, RawZone};
use super::check::{Cast, check_count, default_name};
use super::{
    Action, Draft, FaultKind, Mission, Mode, Procedure, Questionnaire, Scale, Transparency, limits,
    threat_list,
};
use crate::input::{Document, Flaw, Kind, Problem, SourceText, Within, check_range};
use crate::world::{Threat, Turn, Units};

/// The lists of which a [`RawMission`] holds only the first item.
const LONG_LISTS: [&str; 4] = ["waypoint", "threat", "zone", "event"];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawMission {
    /// Checked by the parser, before any other key.
    #[serde(rename = "format")]
    _format: u32,
    name: Option<String>,
    summary: String,
    briefing: String,
    origin: Option<Pair>,
    elevation_m: Option<f64>,
    height_m: Option<f64>,
    units: Option<Units>,
    standoff_km: Option<f64>,
    standoff_m: Option<f64>,
    standoff_nm: Option<f64>,
    separation_km: Option<f64>,
    separation_m: Option<f64>,
    separation_nm: Option<f64>,
    guard: Option<bool>,
    on_lost_link: Option<Procedure>,
    mode: Mode,
    tolerance_deg: Option<f64>,
    window_s: Option<f64>,
    transparency: Transparency,
    milp_locked: bool,
    margin_steps: Option<f64>,
    seed: u64,
    reliability: Option<f64>,
    fault_kinds: Option<Vec<FaultKind>>,
    questionnaires: Vec<Standard>,
    threat_list: Option<String>,
    airspace: Texts,
    fence: Texts,
    authorised: Texts,
    wind: Option<RawWind>,
    uav: Option<RawUav>,
    aircraft: Vec<RawUav>,
    traffic: Vec<RawTraffic>,
    waypoint: Vec<RawWaypoint>,
    threat: Vec<RawThreat>,
    zone: Vec<RawZone>,
    event: Vec<RawEvent>,
    scale: Vec<Scale>,
}

/// The questionnaires that a file can ask for by name.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Standard {
    NasaTlx,
    Trust,
    TrustScale,
}

impl Mission {
    /// Parses and checks one action for a flight of this mission in which `threats` are now there.
    /// The text is the body of an `[[event]]` with no moment, such as `vanish = "SAM 1"`.
    pub fn parse_action(&self, source: &SourceText, threats: &[Threat]) -> Result<Action, Problem> {
        let raw: RawEvent = source.parse_toml()?;
        let action = match raw.when() {
            Ok(None) => raw.action(&Ruler::new(self.origin), self.aircraft, &self.fleet),
            _ => Err(Flaw::new("this action happens now", "remove its `at_` key").key("at")),
        };
        action
            .and_then(|action| self.check_action(action, threats))
            .map_err(|flaw| source.locate(flaw))
    }

    /// Checks an action from outside the script, when `threats` are there, and names what it brings.
    pub fn check_action(&self, mut action: Action, threats: &[Threat]) -> Result<Action, Flaw> {
        let mut cast = Cast::new(threats, &self.route, &self.fleet);
        cast.admit(&mut action, None)?;
        cast.check(&action, None)?;
        self.check_injected_wind(&action)?;
        Ok(action)
    }
}

/// What a mission file gave.
pub(super) struct Written {
    pub draft: Draft,
    pub beside: Beside,
}

pub(super) fn read(source: &SourceText) -> Result<Written, Problem> {
    source.expect(Kind::Mission)?;
    // Counting refuses a file of millions of tables without the time to parse it.
    for (noun, mark, limit) in [
        ("waypoint", "\n[[waypoint]]", limits::WAYPOINTS),
        ("threat", "\n[[threat]]", limits::THREATS),
    ] {
        let found =
            memchr::memmem::find_iter(source.text().as_bytes(), mark).take(limit + 1).count();
        check_count(noun, found, limit).map_err(|flaw| source.problem_near(None, flaw))?;
    }
    let (raw, document) = source.parse_long_toml::<RawMission>(&LONG_LISTS)?;
    let mut beside = raw.beside(source)?;
    let lists = beside.read(source, "threat_list", raw.threat_list.as_slice())?;
    let mut draft = raw.resolve(source, &document)?;
    for table in lists {
        beside.unused = threat_list::add(&table, &mut draft)?;
    }
    Ok(Written { draft, beside })
}

/// The list of threats that a mission file names, even if that list cannot be read.
pub fn threat_list_of(path: &Path) -> Option<PathBuf> {
    let source = SourceText::read(path, limits::FILE_BYTES).ok()?;
    source.expect(Kind::Mission).ok()?;
    let (raw, _) = source.parse_long_toml::<RawMission>(&LONG_LISTS).ok()?;
    Some(path_from(&source, &raw.threat_list?))
}

impl RawMission {
    fn beside(&self, source: &SourceText) -> Result<Beside, Problem> {
        let height_m =
            self.height_m.map(|metres| check_range("height_m", metres, limits::HEIGHT_M));
        let mut beside = Beside {
            height_m: height_m.transpose().map_err(|flaw| source.locate(flaw))?,
            elevation_m: self.elevation_m,
            authorised: self.authorised.as_slice().into(),
            ..Beside::default()
        };
        beside.airspace = beside.read(source, "airspace", self.airspace.as_slice())?;
        if let Some(other) = beside.airspace.iter().find(|file| !file.kind().is_airspace()) {
            return Err(other.wrong_kind("an airspace file"));
        }
        beside.fences = beside.read(source, "fence", self.fence.as_slice())?;
        Ok(beside)
    }

    fn resolve(self, source: &SourceText, document: &Document) -> Result<Draft, Problem> {
        let located = |flaw| source.locate(flaw);
        let first = self.uav.as_ref().or(self.aircraft.first());
        let remedy = "add a [uav] table, with its `position_km` and `heading_deg`";
        let first =
            first.ok_or_else(|| source.whole_problem("the mission has no [uav]", remedy))?;
        let is_fleet = !self.aircraft.is_empty();
        if is_fleet && (self.uav.is_some() || !self.waypoint.is_empty()) {
            let key = if self.uav.is_some() { "uav" } else { "waypoint" };
            let remedy = "give each aircraft an [[aircraft]] table, followed by its [[aircraft.waypoint]] tables";
            return Err(located(
                Flaw::new(format!("a mission with [[aircraft]] has no `{key}` of its own"), remedy)
                    .key(key),
            ));
        }
        let of_first = |flaw: Flaw| {
            located(if is_fleet { flaw.item(0).key("aircraft") } else { flaw.key("uav") })
        };
        let origin = match (&self.origin, &first.lat_lon) {
            (Some(pair), _) => Some(lat_lon(pair).key("origin").map_err(located)?),
            (None, Some(pair)) => Some(lat_lon(pair).key("lat_lon").map_err(of_first)?),
            (None, None) => None,
        };
        let (ruler, aircraft) = (Ruler::new(origin), first.aircraft().map_err(of_first)?);
        let route =
            document.list("waypoint", self.waypoint, |raw| raw.resolve(&ruler, aircraft))?;
        let only = self
            .uav
            .map(|raw| raw.only(&ruler, route))
            .transpose()
            .map_err(of_first)?
            .unwrap_or_default();
        let members =
            self.aircraft.into_iter().enumerate().map(|(i, raw)| raw.member(&ruler).item(i));
        let fleet: Vec<_> = members.collect::<Result<_, _>>().key("aircraft").map_err(located)?;
        let traffic =
            self.traffic.into_iter().enumerate().map(|(i, raw)| raw.resolve(&ruler).item(i));
        let traffic = traffic.collect::<Result<_, _>>().key("traffic").map_err(located)?;
        let standard = self.questionnaires.iter().map(|asked| match asked {
            Standard::NasaTlx => Questionnaire::NasaTlx,
            Standard::Trust => Questionnaire::Trust,
            Standard::TrustScale => Questionnaire::TrustScale,
        });
        let usual = Draft::default();
        Ok(Draft {
            name: self.name.unwrap_or_else(|| default_name(source)),
            summary: self.summary,
            briefing: unwrapped(&self.briefing),
            origin,
            elevation_m: self.elevation_m.unwrap_or_default(),
            aircraft,
            airframe: only.airframe,
            start: only.start,
            route: only.route,
            endurance_s: only.endurance_s,
            traffic,
            separation_km: ruler
                .optional_length(length!(self, separation_km, separation_m, separation_nm))
                .map_err(located)?,
            wind: self
                .wind
                .map(RawWind::resolve)
                .transpose()
                .key("wind")
                .map_err(located)?
                .unwrap_or_default(),
            threats: document.list("threat", self.threat, |raw| raw.resolve(&ruler))?,
            zones: document.list("zone", self.zone, |raw| raw.resolve(&ruler))?,
            script: document.list("event", self.event, |raw| raw.cue(&ruler, aircraft, &fleet))?,
            fleet,
            standoff_km: ruler
                .optional_distance(length!(self, standoff_km, standoff_m, standoff_nm))
                .map_err(located)?,
            unguarded: self.guard == Some(false),
            passes: Vec::new(),
            on_lost_link: self.on_lost_link,
            units: self.units.unwrap_or_else(|| ruler.units()),
            mode: self.mode,
            tolerance: self.tolerance_deg.map_or(usual.tolerance, Turn::from_degrees),
            window_s: self.window_s.unwrap_or(usual.window_s),
            transparency: self.transparency,
            milp_locked: self.milp_locked,
            margin_steps: self.margin_steps.unwrap_or(usual.margin_steps),
            seed: self.seed,
            reliability: self.reliability.unwrap_or(usual.reliability),
            fault_kinds: self.fault_kinds.unwrap_or(usual.fault_kinds),
            questionnaires: standard
                .chain(self.scale.into_iter().map(Questionnaire::Scale))
                .collect(),
        })
    }
}

pub use tables::unwrapped;
