//! The course file: raw tables that refuse unknown keys, and their conversion to a [`Course`].

mod factors;
mod quiz;
mod step;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use self::factors::{RawFactors, check_against};
use self::quiz::words;
use self::step::{RawStep, Shared, check_attempts};
use super::{Course, Repeat, Settings, Step, Study};
use crate::input::{Flaw, Kind, Problem, SourceText, Within, nearest, plain, quoted};
use crate::log::Lock;
use crate::mission::{self, Mission};
use crate::training::debrief::PassMark;

const MOST_STEPS: usize = 1000;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawCourse {
    /// The reading of any TOML file has checked these two.
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(rename = "kind")]
    _kind: IgnoredAny,
    name: Option<String>,
    summary: String,
    records: Option<String>,
    attempts: Option<u32>,
    pace: Option<f64>,
    locks: Option<Vec<Lock>>,
    variants: Option<bool>,
    pass: Option<PassMark>,
    factors: Option<RawFactors>,
    step: Vec<RawStep>,
}

impl Course {
    /// Parses and checks a course file and its missions. Paths in it start from `folder`; with no
    /// folder, its missions are all built in.
    pub fn parse(source: &SourceText, folder: Option<&Path>) -> Result<Self, Problem> {
        source.expect(Kind::Course)?;
        Reading { raw: source.parse_toml()?, source, folder }.course()
    }
}

struct Reading<'a> {
    raw: RawCourse,
    source: &'a SourceText,
    folder: Option<&'a Path>,
}

impl Reading<'_> {
    fn course(&self) -> Result<Course, Problem> {
        let (raw, locate) = (&self.raw, |flaw| self.source.locate(flaw));
        let (shared, study) = (self.shared().map_err(locate)?, self.study()?);
        let conditions = study.as_ref().map_or(1, |study| study.conditions.len());
        let copies = |step: &RawStep| if step.each_condition { conditions } else { 1 };
        let total: usize = raw.step.iter().map(copies).sum();
        if !(1..=MOST_STEPS).contains(&total) {
            let remedy = format!("give it from 1 to {MOST_STEPS}, each a [[step]] table");
            return Err(locate(Flaw::new(format!("the course has {total} steps"), remedy)));
        }
        let forms = (0..raw.step.len()).map(|place| self.forms(place, &shared, study.as_ref()));
        let steps = self.in_order(&forms.collect::<Result<Vec<_>, _>>()?, conditions);
        if study.is_some() && !steps.iter().any(|it| it.repeat.is_some() && it.mission.is_some()) {
            let remedy = "add `each_condition = true` to a step that has a mission";
            return Err(locate(
                Flaw::new("no flight is under these factors", remedy).key("factors"),
            ));
        }
        let name = raw.name.clone().unwrap_or_else(|| self.source.stem());
        Ok(Course {
            name: words(&name).key("name").map_err(locate)?,
            summary: plain(&raw.summary),
            records: raw
                .records
                .as_ref()
                .map(|path| self.folder.unwrap_or(Path::new("")).join(path)),
            study,
            steps,
        })
    }

    fn shared(&self) -> Result<Shared, Flaw> {
        let RawCourse { pace, variants, attempts, ref locks, ref pass, .. } = self.raw;
        let settings = Settings { pace, variants, locks: locks.clone(), ..Settings::default() };
        settings.check_pace()?;
        pass.iter().try_for_each(PassMark::validate).key("pass")?;
        check_attempts(attempts)?;
        Ok(Shared { settings, pass: pass.clone(), attempts })
    }

    fn study(&self) -> Result<Option<Study>, Problem> {
        let Some(factors) = &self.raw.factors else { return Ok(None) };
        let locate = |flaw: Flaw| self.source.locate(flaw.key("factors"));
        let names = factors.mission.as_deref().unwrap_or_default();
        let missions = self.missions(names, |flaw| locate(flaw.key("mission")))?;
        factors.resolve(&missions).map(Some).map_err(locate)
    }

    /// The step at a place in the file, once for each mission that it names: at least once.
    fn forms(
        &self,
        place: usize,
        shared: &Shared,
        study: Option<&Study>,
    ) -> Result<Vec<Step>, Problem> {
        let raw = &self.raw.step[place];
        let locate = |flaw: Flaw| self.source.locate(flaw.item(place).key("step"));
        raw.check_in(study).map_err(locate)?;
        let (names, key) = raw.mission_names();
        let missions = match study.filter(|_| raw.has_the_conditions_mission()) {
            Some(study) => {
                study.conditions.iter().take(1).flat_map(|it| it.mission.clone()).collect()
            }
            None => self.missions(names, |flaw| locate(flaw.key(key)))?,
        };
        let Some(first) = missions.first() else {
            return Ok(vec![raw.resolve(None, shared).map_err(locate)?]);
        };
        if let Some(study) = study.filter(|_| raw.each_condition) {
            check_against(study, first).map_err(|flaw| self.source.locate(flaw.key("factors")))?;
        }
        missions.iter().map(|mission| raw.resolve(Some(mission), shared).map_err(locate)).collect()
    }

    /// The steps as they are taken, under names that differ. Neighbours that are taken under each
    /// condition are repeated together.
    fn in_order(&self, forms: &[Vec<Step>], conditions: usize) -> Vec<Step> {
        let places: Vec<_> = (0..forms.len()).collect();
        let is_repeated = |place: usize| self.raw.step[place].each_condition;
        let mut steps = Vec::new();
        for block in places.chunk_by(|&a, &b| is_repeated(a) == is_repeated(b)) {
            if !is_repeated(block[0]) {
                steps.extend(block.iter().map(|&place| forms[place][0].clone()));
                continue;
            }
            steps.extend(itertools::iproduct!(1..=conditions, block).map(|(order, &source)| {
                let step = forms[source].get(order - 1).unwrap_or(&forms[source][0]);
                // The name is the same for all, and tells no participant their condition.
                let name = format!("{}, {order} of {conditions}", step.name);
                Step { name, repeat: Some(Repeat { source, order }), ..step.clone() }
            }));
        }
        let mut names = HashSet::new();
        for step in &mut steps {
            let (title, mut again) = (step.name.clone(), 1);
            while !names.insert(step.name.clone()) {
                again += 1;
                step.name = format!("{title} ({again})");
            }
        }
        steps
    }

    fn missions(
        &self,
        names: &[String],
        locate: impl Fn(Flaw) -> Problem,
    ) -> Result<Vec<Arc<Mission>>, Problem> {
        names.iter().map(|name| load_mission(name, self.folder, &locate).map(Arc::new)).collect()
    }
}

/// The mission of a name: a file beside the course, or else a built-in.
fn load_mission(
    name: &str,
    folder: Option<&Path>,
    locate: impl Fn(Flaw) -> Problem,
) -> Result<Mission, Problem> {
    if let Some(path) = folder.map(|folder| folder.join(name)).filter(|path| path.is_file()) {
        return mission::load(path);
    }
    if let Some(builtin) = mission::builtin(name) {
        return builtin.load();
    }
    let names = mission::builtins().into_iter().map(|builtin| builtin.name);
    let remedy = match nearest(name, names).filter(|_| !name.contains('.')) {
        Some(meant) => &format!("did you mean `{meant}`?"),
        None => "give a path from the course file's folder, or a name from `wilco missions`",
    };
    let cause = format!("there is no mission file or built-in {}", quoted(name));
    Err(locate(Flaw::new(cause, remedy)))
}
