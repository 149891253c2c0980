//! What `wilco fly` prints: each leg, and then the outcome.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::input::plain;
use crate::pilot::{PilotKind, Source, WaySource};
use crate::session::{Event, Outcome, Picture, ScriptEvent, Stamped, TurnPoint, TurnPoints};
use crate::supervise::{AircraftEvent, AnswerKind, Authority, Supervision, Tally};
use crate::text::{Summary, overruled_words, why_words};
use crate::world::{Heading, Pass, Turn, assess, clock_words};

/// The legs of a flight, gathered from its events.
pub struct Account(Vec<Legs>);

/// Those of one aircraft.
#[derive(Default)]
struct Legs {
    steps: Vec<Step>,
    /// What happened along the way, each with the number of legs begun before it.
    remarks: Vec<(usize, f64, String)>,
    turn_points: TurnPoints<()>,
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
    answer: Option<AnswerKind>,
    /// The advice, where something else was flown.
    #[serde(skip_serializing_if = "Option::is_none")]
    advised_deg: Option<Turn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    overruled: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    ways: Vec<WayJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    way_source: Option<WaySource>,
}

#[derive(Serialize)]
struct WayJson {
    passes: Vec<Pass>,
    cost: f64,
    time_s: f64,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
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
    threats_entered: Vec<String>,
    zones_crossed: Vec<String>,
    closest_zone_m: Option<f64>,
    decisions: usize,
    accepted: usize,
    rejected: usize,
    timed_out: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    closest_pair_m: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    separations_lost: Option<usize>,
    /// A fleet's are with its aircraft.
    steps: &'a [Step],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    aircraft: Vec<Json<'a>>,
}

impl Account {
    pub fn new(picture: &Picture) -> Self {
        Self(picture.fleet.iter().map(|_| Legs::default()).collect())
    }

    pub fn take(&mut self, stamped: &Stamped) {
        use {AircraftEvent::*, ScriptEvent::*};
        let Some(own) = self.0.get_mut(stamped.aircraft) else { return };
        own.steps.extend(own.turn_points.take(&stamped.event, || ()).and_then(Step::of));
        if let Event::Aircraft(Reached { .. } | Entered(_) | Left(_) | Delayed(_))
        | Event::Script(Scripted { .. } | LinkRestored) = stamped.event
        {
            own.remarks.push((own.steps.len(), stamped.time_s, stamped.event.to_string()));
        }
    }

    pub fn write_json(
        &self,
        end: &Picture,
        log: Option<&Path>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let each = end.fleet.iter().zip(&self.0).filter(|_| !end.mission.fleet.is_empty()).map(
            |(own, legs)| Json {
                name: Some(&own.callsign),
                steps: &legs.steps,
                ..Json::of(std::slice::from_ref(own), own.outcome.or(end.outcome), end)
            },
        );
        let approaches = end.approaches();
        let flight = Json {
            log: log.map(|path| path.to_string_lossy().into()),
            closest_pair_m: approaches.first().map(|it| 1000.0 * it.km),
            separations_lost: end
                .mission
                .is_shared()
                .then(|| approaches.iter().filter(|it| it.is_loss).count()),
            steps: if let [only] = &self.0[..] { &only.steps } else { &[] },
            aircraft: each.collect(),
            ..Json::of(&end.fleet, end.outcome, end)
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
        for (own, legs) in end.fleet.iter().zip(&self.0) {
            if end.is_fleet() {
                writeln!(out, "{}", own.callsign)?;
            }
            legs.write_table(out)?;
        }
        write_summary(end, "", out)?;
        log.map_or(Ok(()), |path| writeln!(out, "Log: {}", plain(&path.to_string_lossy())))
    }
}

impl<'a> Json<'a> {
    /// The totals of some of a flight's aircraft.
    fn of(some: &[Supervision], outcome: Option<Outcome>, end: &'a Picture) -> Self {
        let all = || some.iter().map(|own| &own.progress);
        let tally = all().map(|it| it.tally(&end.truth)).reduce(Tally::plus).unwrap_or_default();
        let closest = all().filter_map(|it| {
            assess(&Vec::from_iter(it.track()), &end.truth, it.aircraft.step_s).closest_zone()
        });
        Self {
            name: None,
            mission: &end.mission.name,
            pilot: end.automation.pilot,
            tree: &end.automation.tree,
            arrived: outcome == Some(Outcome::Arrived),
            outcome,
            cost: tally.cost(),
            risk: tally.risk,
            time_s: all().map(|it| it.time_s).fold(0.0, f64::max),
            distance_km: tally.distance_km,
            waypoints_reached: all().map(|it| it.reached).sum(),
            waypoints: all().map(|it| it.route.len()).sum(),
            threats_entered: tally.threats.keys().cloned().collect(),
            zones_crossed: tally.zones.keys().cloned().collect(),
            closest_zone_m: closest.map(|it| 1000.0 * it.km).reduce(f64::min),
            decisions: tally.answers(),
            accepted: tally.accepted,
            rejected: tally.rejected,
            timed_out: tally.timed_out,
            log: None,
            closest_pair_m: None,
            separations_lost: None,
            steps: &[],
            aircraft: Vec::new(),
        }
    }
}

impl Legs {
    fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "   time  turn            heading  why")?;
        let mut remarks = self.remarks.iter().peekable();
        for begun in 0..=self.steps.len() {
            while let Some((_, time_s, text)) = remarks.next_if(|remark| remark.0 <= begun) {
                writeln!(out, "{:>7}  - {text}", clock_words(*time_s))?;
            }
            if let Some(step) = self.steps.get(begun) {
                let turn = if step.authority == Authority::Watched {
                    "its own".into()
                } else {
                    step.turn_deg.to_string()
                };
                let time = clock_words(step.time_s);
                writeln!(out, "{time:>7}  {turn:<14}  {}      {}", step.heading_deg, step.why())?;
            }
        }
        writeln!(out)
    }
}

/// Writes what a flight came to, each line after an indent.
pub fn write_summary(end: &Picture, indent: &str, out: &mut impl Write) -> io::Result<()> {
    let link = end.selected().link.as_ref();
    let vehicle = link.map(|link| ("Vehicle", format!("last heard in {}", link.mode)));
    let mut lines = Summary::of(end).lines().into_iter().chain(vehicle);
    lines.try_for_each(|(heading, words)| writeln!(out, "{indent}{heading:<11}{words}"))
}

impl Step {
    fn of(point: TurnPoint<()>) -> Option<Self> {
        let (leg, proposal) = (point.leg?, point.advice.map(|advice| advice.proposal));
        let (order, decision) = (leg.order, proposal.as_ref().map(|proposal| &proposal.decision));
        let flown = decision.filter(|_| order.authority.is_advice());
        Some(Self {
            time_s: leg.from_s,
            turn_deg: order.turn,
            heading_deg: leg.aim(),
            source: match (flown, order.authority) {
                (Some(decision), _) => decision.source.into(),
                (None, Authority::Milp) => Source::Milp.into(),
                (None, Authority::Hold) => "hold",
                (None, Authority::Watched) => "vehicle",
                (None, Authority::Guard | Authority::Separation) => Source::Guard.into(),
                (None, Authority::Orbit | Authority::Return) => "lost_link",
                (None, _) => "operator",
            },
            decision_us: proposal.as_ref().map_or(0.0, |proposal| proposal.decision_us),
            authority: order.authority,
            answer: point.answer.map(|answer| answer.kind),
            advised_deg: decision.filter(|_| flown.is_none()).map(|decision| decision.turn),
            overruled: flown.and_then(overruled_words),
            why: decision.map(why_words),
            ways: (decision.iter().flat_map(|decision| &decision.ways))
                .map(|way| WayJson {
                    passes: way.passes.clone(),
                    cost: way.cost,
                    time_s: way.time_s,
                })
                .collect(),
            way_source: decision.map(|decision| decision.way_source),
        })
    }

    fn why(&self) -> String {
        let reason = self.overruled.as_deref().unwrap_or(self.source);
        match (self.advised_deg, self.authority) {
            (None, Authority::Auto) => reason.into(),
            (None, Authority::Watched) => Authority::Watched.words().into(),
            (None, authority) => format!("{}: {reason}", authority.words()),
            (Some(advised), authority) => {
                let answer = self.answer.map_or("not flown", AnswerKind::words);
                format!("{}: advice of {advised} {answer}", authority.words())
            }
        }
    }
}
