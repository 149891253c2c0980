//! The course file: raw tables that refuse unknown keys, and their conversion to a [`Course`].

mod quiz;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use self::quiz::{RawQuiz, words};
use super::questions::ratings;
use super::{Course, Question, Step};
use crate::input::{
    Flaw, Kind, Problem, SourceText, Within, check_each, check_range, nearest, plain, plain_lines,
    quoted,
};
use crate::mission::{self, Action, Mission, Mode, Questionnaire, Scale, Transparency, unwrapped};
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
    pass: Option<PassMark>,
    step: Vec<RawStep>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
struct RawStep {
    name: Option<String>,
    briefing: String,
    mission: Option<String>,
    mode: Option<Mode>,
    transparency: Option<Transparency>,
    window_s: Option<f64>,
    milp_locked: Option<bool>,
    seed: Option<u64>,
    questionnaires: Vec<Questionnaire>,
    scale: Vec<Scale>,
    quiz: Vec<RawQuiz>,
    pass: Option<PassMark>,
    practice: bool,
    attempts: Option<u32>,
}

impl Course {
    /// Parses and checks a course file and its missions. Paths in it start from `folder`; with no
    /// folder, its missions are all built in.
    pub fn parse(source: &SourceText, folder: Option<&Path>) -> Result<Self, Problem> {
        source.expect(Kind::Course)?;
        source.parse_toml::<RawCourse>()?.resolve(source, folder)
    }
}

impl RawCourse {
    fn check(&self) -> Result<(), Flaw> {
        if !(1..=MOST_STEPS).contains(&self.step.len()) {
            let cause = format!("the course has {} steps", self.step.len());
            let remedy = format!("give it from 1 to {MOST_STEPS}, each a [[step]] table");
            return Err(Flaw::new(cause, remedy));
        }
        self.pass.iter().try_for_each(PassMark::validate).key("pass")?;
        check_attempts(self.attempts)
    }

    fn resolve(mut self, source: &SourceText, folder: Option<&Path>) -> Result<Course, Problem> {
        self.check().map_err(|flaw| source.locate(flaw))?;

        let (mut steps, mut names) = (Vec::new(), HashSet::new());
        for (i, raw) in std::mem::take(&mut self.step).into_iter().enumerate() {
            let locate = |flaw: Flaw| source.locate(flaw.item(i).key("step"));
            let mission = raw.mission.as_deref().map(|name| load_mission(name, folder, locate));
            let mut step = raw.resolve(mission.transpose()?, &self).map_err(locate)?;
            let (title, mut again) = (step.name.clone(), 1);
            while !names.insert(step.name.clone()) {
                again += 1;
                step.name = format!("{title} ({again})");
            }
            steps.push(step);
        }
        let name = words(&self.name.unwrap_or_else(|| source.stem())).key("name");
        Ok(Course {
            name: name.map_err(|flaw| source.locate(flaw))?,
            summary: plain(&self.summary),
            records: self.records.map(|path| folder.unwrap_or(Path::new("")).join(path)),
            steps,
        })
    }
}

/// The mission that a step names: a file beside the course, or else a built-in.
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
    Err(locate(Flaw::new(cause, remedy).key("mission")))
}

impl RawStep {
    fn resolve(mut self, mission: Option<Mission>, course: &RawCourse) -> Result<Step, Flaw> {
        let mission = self.adjust(mission)?.map(Arc::new);
        let questions = self.questions()?;
        let briefing = unwrapped(&plain_lines(&self.briefing));
        let usual_name = match &mission {
            Some(mission) => &mission.name,
            None if !questions.is_empty() => "Questions",
            None if !briefing.is_empty() => "Briefing",
            None => {
                let remedy = "add a `briefing`, a `mission`, `questionnaires` or a [[step.quiz]]";
                return Err(Flaw::new("the step has nothing in it", remedy));
            }
        };
        let pass = self.pass_mark(mission.as_deref(), course.pass.as_ref())?;
        check_attempts(self.attempts)?;
        Ok(Step {
            name: words(self.name.as_deref().unwrap_or(usual_name)).key("name")?,
            attempts: self.attempts.or(course.attempts).unwrap_or(1) as usize,
            briefing,
            mission,
            questions,
            pass,
        })
    }

    /// The step's own mark, or else the course's, which grades every flight but for practice.
    fn pass_mark(
        &self,
        mission: Option<&Mission>,
        shared: Option<&PassMark>,
    ) -> Result<Option<PassMark>, Flaw> {
        let mut script = mission.iter().flat_map(|mission| &mission.script);
        let is_scored =
            !self.quiz.is_empty() || script.any(|cue| matches!(cue.action, Action::Freeze(_)));
        let Some(own) = &self.pass else {
            return Ok(shared.filter(|_| mission.is_some() && !self.practice).map(|shared| {
                PassMark { min_awareness: shared.min_awareness.filter(|_| is_scored), ..*shared }
            }));
        };
        own.validate().key("pass")?;
        let for_questions = PassMark { min_awareness: own.min_awareness, ..PassMark::default() };
        let (cause, remedy) = if self.practice {
            ("a practice step is not graded", "remove `practice` or `pass`")
        } else if own.min_awareness.is_some() && !is_scored {
            ("this step asks nothing that has a right answer", "remove `min_awareness`")
        } else if mission.is_none() && (*own != for_questions || own.min_awareness.is_none()) {
            ("this step has no flight to grade", "give its quiz `min_awareness` alone")
        } else {
            return Ok(Some(own.clone()));
        };
        Err(Flaw::new(cause, remedy).key("pass"))
    }

    /// The mission under this step's own settings.
    fn adjust(&self, mission: Option<Mission>) -> Result<Option<Mission>, Flaw> {
        let Some(mission) = mission else {
            let settings = [
                ("mode", self.mode.is_some()),
                ("transparency", self.transparency.is_some()),
                ("window_s", self.window_s.is_some()),
                ("milp_locked", self.milp_locked.is_some()),
                ("seed", self.seed.is_some()),
            ];
            return match settings.into_iter().find(|(_, is_set)| *is_set) {
                Some((key, _)) => {
                    let cause = format!("`{key}` is a setting of a flight, and this step has none");
                    Err(Flaw::new(cause, "add a `mission`, or remove it").key(key))
                }
                None => Ok(None),
            };
        };
        let edited = mission.edited(|draft| {
            draft.mode = self.mode.unwrap_or(draft.mode);
            draft.transparency = self.transparency.unwrap_or(draft.transparency);
            draft.window_s = self.window_s.unwrap_or(draft.window_s);
            draft.milp_locked = self.milp_locked.unwrap_or(draft.milp_locked);
            draft.seed = self.seed.unwrap_or(draft.seed);
        });
        edited.map(Some)
    }

    fn questions(&mut self) -> Result<Vec<Question>, Flaw> {
        let mut asked = std::mem::take(&mut self.questionnaires);
        let named = asked.len();
        asked.extend(self.scale.drain(..).map(Questionnaire::Scale));
        for (i, questionnaire) in asked.iter_mut().enumerate() {
            if let Questionnaire::Scale(scale) = questionnaire {
                scale.validate().item(i.saturating_sub(named)).key("scale")?;
            }
        }
        Ok([ratings(&asked), check_each(&self.quiz, RawQuiz::resolve).key("quiz")?].concat())
    }
}

fn check_attempts(attempts: Option<u32>) -> Result<(), Flaw> {
    check_range("attempts", attempts.unwrap_or(1).into(), 1.0..=100.0).map(drop)
}
