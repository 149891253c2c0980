//! One decision, set out as the paper's Table 3 is.

use std::io::Write;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::{WIDTH, Worded, usage, vote_words};
use crate::mission::{Draft, Mission};
use crate::pilot::{Pilot, PilotKind, Rulebook};
use crate::text::{overruled_words, why_words};
use crate::world::{Heading, Point, Threat, Waypoint};

/// The radius of a target given here, in steps: the paper's 10 km.
const TARGET_RADIUS: f64 = 10.0 / 27.0;

/// The situation to explain. Places are km east and north.
#[derive(Debug, clap::Args)]
pub struct Asked {
    /// Explain the first decision of --mission. Any option below implies this
    #[arg(long)]
    explain: bool,
    /// Where the target is, in km east and north, in place of the mission's route
    #[arg(long, value_name = "E,N", allow_hyphen_values = true, value_parser = numbers::<2>)]
    target: Option<[f64; 2]>,
    /// A threat's centre and radius in km, besides the mission's. May be repeated
    #[arg(long, value_name = "E,N,R", allow_hyphen_values = true, value_parser = numbers::<3>)]
    threat: Vec<[f64; 3]>,
    /// Where the aircraft is [default: the mission's start, or 0,0]
    #[arg(long, value_name = "E,N", allow_hyphen_values = true, value_parser = numbers::<2>)]
    position: Option<[f64; 2]>,
    /// Its heading, clockwise from north [default: the mission's, or 0]
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = numbers::<1>)]
    heading: Option<[f64; 1]>,
}

#[derive(Serialize)]
struct Fired<'a> {
    weight: f64,
    outvoted: bool,
    #[serde(flatten)]
    worded: Worded<'a>,
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let number = |word: &str| word.trim().parse().ok().filter(|n: &f64| n.is_finite());
    let numbers: Option<Vec<_>> = text.split(',').map(number).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| match N {
        1 => "give a number".into(),
        _ => format!(
            "give {N} numbers with commas between, such as {}",
            [10, 120, 65][..N].iter().format(",")
        ),
    })
}

impl Asked {
    /// The mission whose start is to be explained, if one is asked for.
    pub fn mission(&self, base: &Draft) -> anyhow::Result<Option<Mission>> {
        let placed = self.target.or(self.position).is_some() || self.heading.is_some();
        if !(self.explain || placed || !self.threat.is_empty()) {
            return Ok(None);
        }
        let mut draft = base.clone();
        if let Some(target) = self.target {
            let radius_km = TARGET_RADIUS * draft.aircraft.step_km();
            draft.route = vec![Waypoint {
                name: "the target".into(),
                position: target.into(),
                radius_km,
                speed_mps: None,
            }];
            draft.script.clear();
        }
        if draft.route.is_empty() {
            return Err(usage(
                "there is nothing to fly to; give --target E,N or --mission MISSION",
            ));
        }
        draft.start.position = self.position.map_or(draft.start.position, Point::from);
        draft.start.heading =
            self.heading.map_or(draft.start.heading, |[h]| Heading::from_degrees(h));
        if draft.route.iter().all(|to| to.position.distance(draft.start.position) < to.radius_km) {
            return Err(usage("the aircraft is at the target already; move one of them"));
        }
        let threat = |&[east, north, radius_km]: &[f64; 3]| {
            Threat::new("", Point::new(east, north), radius_km)
        };
        draft.threats.extend(self.threat.iter().map(threat));
        Mission::new(draft).map(Some).map_err(usage)
    }
}

pub fn write(
    rulebook: &Arc<Rulebook>,
    mission: &Mission,
    json: bool,
    to: &mut dyn Write,
) -> anyhow::Result<()> {
    let situation = mission.situation();
    let [own, decision] = [PilotKind::Rules, PilotKind::Default]
        .map(|kind| Pilot::new(kind, rulebook.clone()).decide(&situation));
    let (explanation, inputs) =
        (&own.explanation, Pilot::new(PilotKind::Rules, rulebook.clone()).observe(&situation));
    let side = own.passing.as_ref().and_then(|it| it.rules.as_ref());
    // The explanation has each rule's words and weight but not its vote, so the tree is asked again.
    let mut rules = Vec::new();
    rulebook.tree().fire(&inputs, |rule, weight| rules.push((rule, weight)));
    rules.sort_by(|a, b| b.1.total_cmp(&a.1));
    let fired = explanation.rules.iter().zip(rules).map(|(fired, (rule, _))| Fired {
        weight: fired.weight,
        outvoted: fired.outvoted,
        worded: Worded::new(
            rulebook.labels(),
            rule,
            explanation.conditions(fired).map(Into::into).collect(),
            fired.turn,
        ),
    });
    if json {
        let names = rulebook.attributes().iter().map(|attribute| attribute.name.to_owned());
        let object = json!({
            "attributes": names.zip(inputs.iter().map(|&value| value.into())).collect::<serde_json::Map<_, _>>(),
            "rules": fired.collect_vec(),
            "vote": explanation.vote,
            "confidence": explanation.confidence,
            "rules_turn_deg": explanation.turn,
            "turn_deg": decision.turn,
            "source": decision.source,
            "overruled": overruled_words(&decision),
            "side": side.map(|it| it.0),
            "side_rules": side.iter().flat_map(|(_, it)| it.rules.iter().map(|rule| {
                json!({ "weight": rule.weight, "when": it.conditions(rule).collect_vec(), "then": it.conclusion(rule) })
            })).collect_vec(),
        });
        return Ok(writeln!(to, "{object}")?);
    }
    if let Some((choice, side)) = side {
        for rule in &side.rules {
            let when = side.conditions(rule).join("\n         AND ");
            writeln!(
                to,
                "{:.3}    IF {when}\n         THEN {}",
                rule.weight,
                side.conclusion(rule)
            )?;
        }
        writeln!(to, "SO GO {choice}\n")?;
    }
    for (Fired { weight, outvoted, worded }, number) in fired.zip(1..) {
        let outvoted = if outvoted { "outvoted, " } else { "" };
        writeln!(to, "P(B{number}|x) = {weight:.3}: {outvoted}{}\n", worded.text())?;
    }
    for (counted, heading) in
        [(true, "Together they vote"), (false, "Set aside, as a separate and less likely turn")]
    {
        let vote = explanation.vote.iter().filter(|vote| vote.counted == counted);
        let words = vote_words(vote.map(|vote| (vote.label.as_str(), vote.share)), "  ");
        if !words.trim().is_empty() {
            writeln!(to, "{heading}\n{words}")?;
        }
    }
    let (turn, confidence) = (explanation.turn, explanation.confidence_word());
    writeln!(to, "SO TURN {turn} ({:+.1} degrees, {confidence})\n", turn.degrees())?;
    let why = why_words(&decision);
    let verdict = match decision.is_overruled() {
        true => format!("The default pilot flies {} instead. {why}", decision.turn),
        false => format!("The planner lets that stand. {why}"),
    };
    Ok(writeln!(to, "{}", textwrap::fill(&verdict, WIDTH))?)
}
