//! What `wilco fly` prints: each leg, and then the outcome.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use crate::input::{count, plain};
use crate::pilot::{PilotKind, Source};
use crate::sortie::{Answer, Authority, Event, Outcome, Picture, Proposal, Record};
use crate::world::{Heading, Turn, clock_words, duration_words};

/// A turn this close to the rules' answer counts as theirs.
const SAME_TURN: Turn = Turn::from_degrees(1.0);

/// The legs of a flight, gathered from its events.
#[derive(Default)]
pub struct Account {
    steps: Vec<Step>,
    /// What happened along the way, each with the number of legs begun before it.
    remarks: Vec<(usize, f64, String)>,
    proposal: Option<Arc<Proposal>>,
    answer: Option<Answer>,
}

#[derive(Serialize)]
struct Step {
    time_s: f64,
    turn_deg: Turn,
    heading_deg: Heading,
    source: &'static str,
    decision_us: f64,
    authority: Authority,
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<Answer>,
    /// The advice, where something else was flown.
    #[serde(skip_serializing_if = "Option::is_none")]
    advised_deg: Option<Turn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    overruled: Option<String>,
}

#[derive(Serialize)]
struct Flight<'a> {
    mission: &'a str,
    pilot: PilotKind,
    tree: &'a str,
    arrived: bool,
    outcome: Option<Outcome>,
    cost: f64,
    risk: f64,
    time_s: f64,
    distance_km: f64,
    waypoints_reached: usize,
    waypoints: usize,
    threats_entered: Vec<&'a String>,
    zones_crossed: Vec<&'a String>,
    decisions: usize,
    accepted: usize,
    rejected: usize,
    timed_out: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<String>,
    steps: &'a [Step],
}

impl Account {
    pub fn take(&mut self, record: &Record) {
        match &record.event {
            Event::Proposed(proposal) => {
                let old = self.proposal.replace(proposal.clone());
                self.answer.take_if(|_| old.is_none_or(|old| old.id != proposal.id));
            }
            Event::Answered(response) => self.answer = Some(response.answer),
            Event::Leg(leg) => {
                let (proposal, order) = (self.proposal.take(), leg.order);
                let decision = proposal.as_ref().map(|proposal| &proposal.decision);
                let advice = decision.filter(|_| order.authority.is_advice());
                let is_the_rules =
                    decision.is_some_and(|d| (d.explanation.turn - order.turn).abs() <= SAME_TURN);
                self.steps.push(Step {
                    time_s: record.time_s,
                    turn_deg: order.turn,
                    heading_deg: leg.aim(),
                    source: match (advice.map(|decision| decision.source), order.authority) {
                        _ if is_the_rules => "rules",
                        (Some(Source::Rules), _) => "rules",
                        (Some(Source::Projection), _) => "projection",
                        (Some(Source::Lookahead), _) => "lookahead",
                        (Some(Source::Milp), _) | (None, Authority::Milp) => "milp",
                        (None, Authority::Hold) => "hold",
                        (None, _) => "operator",
                    },
                    decision_us: proposal.as_ref().map_or(0.0, |proposal| proposal.decision_us),
                    authority: order.authority,
                    answer: self.answer.take(),
                    advised_deg: decision
                        .filter(|_| advice.is_none())
                        .map(|decision| decision.turn),
                    overruled: advice.and_then(|decision| decision.overruled.clone()),
                });
            }
            event @ (Event::Reached { .. }
            | Event::Entered(_)
            | Event::Left(_)
            | Event::Scripted { .. }
            | Event::LinkRestored {}) => {
                self.remarks.push((self.steps.len(), record.time_s, event.to_string()));
            }
            _ => {}
        }
    }

    pub fn write_json(
        &self,
        end: &Picture,
        log: Option<&Path>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let tally = end.tally();
        let flight = Flight {
            mission: &end.mission.name,
            pilot: end.pilot,
            tree: &end.tree,
            arrived: end.outcome == Some(Outcome::Arrived),
            outcome: end.outcome,
            cost: tally.cost(),
            risk: tally.risk,
            time_s: end.time_s,
            distance_km: tally.distance_km,
            waypoints_reached: end.reached,
            waypoints: end.route.len(),
            threats_entered: tally.threats.keys().collect(),
            zones_crossed: tally.zones.keys().collect(),
            decisions: tally.decisions(),
            accepted: tally.accepted,
            rejected: tally.rejected,
            timed_out: tally.timed_out,
            log: log.map(|path| path.to_string_lossy().into()),
            steps: &self.steps,
        };
        serde_json::to_writer(&mut *out, &flight)?;
        writeln!(out)
    }

    pub fn write_table(
        &self,
        end: &Picture,
        log: Option<&Path>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        writeln!(out, "{}\n", end.mission.name)?;
        writeln!(out, "   time  turn            heading  why")?;
        let mut remarks = self.remarks.iter().peekable();
        for begun in 0..=self.steps.len() {
            while let Some((_, time_s, text)) = remarks.next_if(|remark| remark.0 <= begun) {
                writeln!(out, "{:>7}  - {text}", clock_words(*time_s))?;
            }
            if let Some(step) = self.steps.get(begun) {
                let (time, turn) = (clock_words(step.time_s), step.turn_deg.to_string());
                writeln!(out, "{time:>7}  {turn:<14}  {}      {}", step.heading_deg, step.why())?;
            }
        }
        writeln!(out)?;
        write_summary(end, out)?;
        log.map_or(Ok(()), |path| writeln!(out, "Log: {}", plain(&path.to_string_lossy())))
    }
}

impl Step {
    fn why(&self) -> String {
        let reason = self.overruled.as_deref().unwrap_or(self.source);
        match (self.advised_deg, self.authority) {
            (None, Authority::Auto) => reason.into(),
            (None, authority) => format!("{}: {reason}", authority.words()),
            (Some(advised), authority) => {
                let answer = self.answer.map_or("not flown", Answer::words);
                format!("{}: advice of {advised} {answer}", authority.words())
            }
        }
    }
}

fn write_summary(end: &Picture, out: &mut impl Write) -> io::Result<()> {
    let (tally, units) = (end.tally(), end.mission.units);
    let (time, distance) = (duration_words(end.time_s), units.distance_words(tally.distance_km));
    match (end.outcome, end.route_ahead().first()) {
        (Some(outcome), Some(next)) => writeln!(
            out,
            "Did not arrive: {outcome} after {time} and {distance}, {} from {}.",
            units.distance_words(next.position.distance(end.pose().position)),
            next.name
        )?,
        _ => writeln!(out, "Arrived after {time} and {distance}.")?,
    }
    let (cost, steps, risk) = (tally.cost(), tally.steps, tally.risk);
    writeln!(out, "Cost {cost:.2} steps: {steps:.2} of time and {risk:.2} of risk.")?;
    for (name, exposure) in tally.threats.iter() {
        let (time, depth) =
            (duration_words(exposure.seconds), units.distance_words(exposure.deepest_km));
        writeln!(out, "Inside {name} for {time}, at most {depth} deep.")?;
    }
    for (name, exposure) in tally.zones.iter() {
        writeln!(out, "On the wrong side of {name} for {}.", duration_words(exposure.seconds))?;
    }
    if tally.decisions() > 0 {
        let (accepted, rejected, timed_out) = (tally.accepted, tally.rejected, tally.timed_out);
        let decisions = count(tally.decisions(), "decision");
        writeln!(
            out,
            "{decisions}: {accepted} accepted, {rejected} rejected, {timed_out} timed out."
        )?;
    }
    Ok(())
}
