//! `[[step]]`: a briefing, a flight and questions.

use std::sync::Arc;

use serde::Deserialize;

use super::quiz::{RawQuiz, words};
use crate::input::{Flaw, Within, check_each, check_range, count, plain_lines};
use crate::log::Lock;
use crate::mission::{Action, Mission, Mode, Questionnaire, Scale, Transparency, unwrapped};
use crate::training::course::questions::ratings;
use crate::training::course::{Question, Settings, Step, Study};
use crate::training::debrief::PassMark;

/// What a step names as its mission where that is a factor.
const THE_CONDITIONS: &str = "*";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct RawStep {
    name: Option<String>,
    briefing: String,
    mission: Option<String>,
    missions: Option<Vec<String>>,
    pub each_condition: bool,
    mode: Option<Mode>,
    transparency: Option<Transparency>,
    window_s: Option<f64>,
    milp_locked: Option<bool>,
    reliability: Option<f64>,
    seed: Option<u64>,
    pace: Option<f64>,
    locks: Option<Vec<Lock>>,
    variants: Option<bool>,
    questionnaires: Vec<Questionnaire>,
    scale: Vec<Scale>,
    quiz: Vec<RawQuiz>,
    pass: Option<PassMark>,
    practice: bool,
    attempts: Option<u32>,
}

/// What a course gives to each step that does not say otherwise.
pub struct Shared {
    pub settings: Settings,
    pub pass: Option<PassMark>,
    pub attempts: Option<u32>,
}

impl RawStep {
    /// Refuses what does not fit the course's study, or its having none.
    pub fn check_in(&self, study: Option<&Study>) -> Result<(), Flaw> {
        let conditions = study.filter(|_| self.each_condition).map_or(&[][..], |it| &it.conditions);
        let is_factor = |key: &str| conditions.iter().any(|it| it.levels.contains_key(key));
        let is_flight = self.mission.is_some() || self.missions.is_some();
        let (key, cause, remedy): (_, String, &str) = match &self.missions {
            _ if self.each_condition && study.is_none() => (
                "each_condition",
                "the course has no conditions".into(),
                "add a [factors] table, or remove `each_condition`",
            ),
            Some(_) if self.mission.is_some() || !self.each_condition => (
                "missions",
                "`missions` gives one for each of a participant's conditions in turn".into(),
                "use it with `each_condition = true` and no `mission`",
            ),
            _ if is_flight && is_factor("mission") && !self.has_the_conditions_mission() => (
                "mission",
                "the mission is a factor".into(),
                "write mission = \"*\" for the condition's",
            ),
            _ if self.has_the_conditions_mission() && !is_factor("mission") => (
                "mission",
                "`*` stands for the condition's mission".into(),
                "list `mission` under [factors], and give this step `each_condition = true`",
            ),
            Some(names) if names.len() != conditions.len() => (
                "missions",
                format!(
                    "there are {} conditions, and {}",
                    conditions.len(),
                    count(names.len(), "mission")
                ),
                "list one for each",
            ),
            _ => match self.settings().keys().find(|key| is_factor(key)) {
                Some(key) => (
                    key,
                    format!("`{key}` is a factor, which each condition sets"),
                    "remove it from this step",
                ),
                None => return Ok(()),
            },
        };
        Err(Flaw::new(cause, remedy).key(key))
    }

    pub fn has_the_conditions_mission(&self) -> bool {
        self.mission.as_deref() == Some(THE_CONDITIONS)
    }

    /// The missions that it names, and their key.
    pub fn mission_names(&self) -> (&[String], &'static str) {
        self.missions.as_ref().map_or((self.mission.as_slice(), "mission"), |it| (it, "missions"))
    }

    /// The step as it is with one of its missions, or with none.
    pub fn resolve(&self, mission: Option<&Mission>, shared: &Shared) -> Result<Step, Flaw> {
        let settings = self.settings();
        if let (None, Some(key)) = (mission, settings.keys().next()) {
            let cause = format!("`{key}` is a setting of a flight, and this step has none");
            return Err(Flaw::new(cause, "add a `mission`, or remove it").key(key));
        }
        let mission = mission.map(|it| settings.apply(it)).transpose()?.map(Arc::new);
        let questions = self.questions()?;
        let briefing = unwrapped(&plain_lines(&self.briefing));
        let usual_name = match &mission {
            Some(_) if self.has_the_conditions_mission() => "Flight",
            Some(mission) => &mission.name,
            None if !questions.is_empty() => "Questions",
            None if !briefing.is_empty() => "Briefing",
            None => {
                let remedy = "add a `briefing`, a `mission`, `questionnaires` or a [[step.quiz]]";
                return Err(Flaw::new("the step has nothing in it", remedy));
            }
        };
        let pass = self.pass_mark(mission.as_deref(), shared.pass.as_ref())?;
        check_attempts(self.attempts)?;
        Ok(Step {
            name: words(self.name.as_deref().unwrap_or(usual_name)).key("name")?,
            attempts: self.attempts.or(shared.attempts).unwrap_or(1) as usize,
            settings: settings.or(&shared.settings),
            repeat: None,
            briefing,
            mission,
            questions,
            pass,
        })
    }

    fn settings(&self) -> Settings {
        let Self {
            mode,
            transparency,
            window_s,
            milp_locked,
            reliability,
            seed,
            pace,
            variants,
            ..
        } = *self;
        let locks = self.locks.clone();
        Settings {
            mode,
            transparency,
            window_s,
            milp_locked,
            reliability,
            seed,
            pace,
            locks,
            variants,
        }
    }

    /// The step's own mark, or else the course's, which grades every flight but for practice.
    fn pass_mark(
        &self,
        mission: Option<&Mission>,
        shared: Option<&PassMark>,
    ) -> Result<Option<PassMark>, Flaw> {
        let mut script = mission.iter().flat_map(|mission| &mission.script);
        let is_scored = !self.quiz.is_empty()
            || self.has_the_conditions_mission()
            || script.any(|cue| matches!(cue.action, Action::Freeze(_)));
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

    fn questions(&self) -> Result<Vec<Question>, Flaw> {
        let mut asked = self.questionnaires.clone();
        let named = asked.len();
        asked.extend(self.scale.iter().cloned().map(Questionnaire::Scale));
        for (i, questionnaire) in asked.iter_mut().enumerate() {
            if let Questionnaire::Scale(scale) = questionnaire {
                scale.validate().item(i.saturating_sub(named)).key("scale")?;
            }
        }
        Ok([ratings(&asked), check_each(&self.quiz, RawQuiz::resolve).key("quiz")?].concat())
    }
}

pub fn check_attempts(attempts: Option<u32>) -> Result<(), Flaw> {
    check_range("attempts", attempts.unwrap_or(1).into(), 1.0..=100.0).map(drop)
}
