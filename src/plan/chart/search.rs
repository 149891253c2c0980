//! A* from the waypoint backwards, over the places where a line leaves a disc.
//!
//! It is lazy three times over. An obstacle has no discs until it bars a line that would be the best.
//! A piece is not tested until its length alone would make it the next best. And the search stops at
//! each line that it finds, to go on when asked from wherever the aircraft then is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::disc::{Disc, Obstacle};
use super::piece::{Piece, may_join, pieces};
use super::toll::{Survey, Toll};
use crate::plan::line::{Mark, Stage, turning_km};
use crate::plan::terrain::Terrain;
use crate::world::{Environment, HazardId, Point, Site, Sweep, Threat, Waypoint, radians_between};

/// A line's marks turn through at most this many radians each.
const MARK_TURN: f64 = PI / 3.0;
/// Testing a piece takes about as long as drawing this many.
const TEST_PIECES: usize = 20;
/// Once so many pieces are drawn for one line, it may cost this many times the best. The excess
/// allowed doubles with each such number again.
const EXACT_PIECES: usize = 100_000;
const HURRY: f64 = 1.03;
/// The disc that stands for the waypoint, and the exit that ends there.
const GOAL: usize = 0;

/// A place to leave a disc, and how the line goes on from there.
#[derive(Clone, Copy, Debug)]
struct Exit {
    disc: usize,
    sense: f64,
    piece: Piece,
    /// The exit by which it leaves the next disc, and the radians round that disc's rim until then.
    next: usize,
    radians: f64,
    /// From here to the waypoint: a lower bound until it is tested.
    toll: Toll,
    is_tested: bool,
}

/// Exits that wait their turn, cheapest first.
#[derive(Clone, Debug, Default)]
struct Queue {
    order: BinaryHeap<Reverse<((u32, u64), usize)>>,
    exits: Vec<Exit>,
}

impl Queue {
    fn push(&mut self, rank: Toll, exit: Exit) {
        self.order.push(Reverse((rank.key(), self.exits.len())));
        self.exits.push(exit);
    }

    fn rank(&self) -> Option<Toll> {
        let &Reverse(((squeezes, km), _)) = self.order.peek()?;
        Some(Toll { squeezes, km: f64::from_bits(km) })
    }

    fn pop(&mut self) -> Option<Exit> {
        self.order.pop().map(|Reverse((_, place))| self.exits[place])
    }
}

/// What has been found of the lines to one waypoint.
#[derive(Clone, Debug)]
pub struct Chart {
    waypoint: Point,
    /// The end of a line's last piece that is not flown, since the flight ends there.
    unflown_km: f64,
    /// Where and when the stage begins, and any threats that move as they would be met from there.
    outset: (Point, f64),
    met: Option<Arc<Environment>>,
    is_tight: bool,
    discs: Vec<Disc>,
    charted: FxHashSet<Obstacle>,
    exits: Vec<Exit>,
    open: Queue,
    /// Where the search is heading, and how far that has moved in all. Each rank includes the
    /// distance moved until then, so that older ranks remain lower bounds (as in D* Lite).
    toward: Point,
    moved_km: f64,
    /// The pieces drawn so far.
    drawn: usize,
    /// The weight on the distance still to go: 1, unless the search has grown long.
    greed: f64,
}

/// The lines from one place, which a chart gives out cheapest first.
pub struct Enquiry {
    here: Disc,
    nose: Option<Point>,
    open: Queue,
    /// How many of the chart's exits it has considered.
    seen: usize,
    /// How many more pieces may be drawn for it. A later enquiry goes on from where it stopped.
    pub patience: usize,
}

impl Enquiry {
    /// With a nose, a line is also charged for turning on to it.
    pub fn from(place: Point, nose: Option<Point>) -> Self {
        Self {
            here: Disc::new(None, place, 0.0),
            nose,
            open: Queue::default(),
            seen: 0,
            patience: usize::MAX,
        }
    }

    pub fn again(&self) -> Self {
        Self::from(self.here.centre, self.nose)
    }
}

impl Chart {
    /// A chart of the lines to the place `aim` within a waypoint, from about a place and time.
    pub fn new(waypoint: &Waypoint, aim: Point, is_last: bool, outset: (Point, f64)) -> Self {
        let piece = Piece { from: aim, direction: Point::Y, length_km: 0.0, spokes: [Point::Y; 2] };
        let (toll, is_tested) = (Toll::default(), true);
        let spare_km = waypoint.radius_km - aim.distance(waypoint.position);
        Self {
            waypoint: waypoint.position,
            unflown_km: if is_last { spare_km } else { 0.0 },
            outset,
            met: None,
            is_tight: false,
            discs: vec![Disc::new(None, aim, 0.0)],
            charted: FxHashSet::default(),
            exits: vec![Exit {
                disc: GOAL,
                sense: 1.0,
                piece,
                next: GOAL,
                radians: 0.0,
                toll,
                is_tested,
            }],
            open: Queue::default(),
            toward: outset.0,
            moved_km: 0.0,
            drawn: 0,
            greed: 1.0,
        }
    }

    /// A fresh one, whose lines give up the stand-off where they must, unless this is such a one.
    pub fn tight(&self) -> Option<Self> {
        let (discs, exits) = (self.discs[..=GOAL].to_vec(), self.exits[..=GOAL].to_vec());
        let (charted, open) = Default::default();
        (!self.is_tight).then_some(Self {
            is_tight: true,
            discs,
            exits,
            charted,
            open,
            met: self.met.clone(),
            ..*self
        })
    }

    /// The next cheapest line, unless it costs more than `bound_km` or the enquiry's patience ends.
    pub fn next_line(
        &mut self,
        terrain: &Terrain,
        enquiry: &mut Enquiry,
        bound_km: f64,
    ) -> Option<Stage> {
        let ((place, time_s), speed_kms) = (self.outset, terrain.scale.speed_kms);
        if self.met.is_none() && terrain.hazards.moves_after(0.0) {
            let met = |site: &Site| Threat {
                risk: site.threat.risk,
                ..Threat::new("", site.met_from(place, time_s, speed_kms), site.threat.radius_km)
            };
            self.met = Some(terrain.hazards.standing(met).into());
        }
        let (waypoint, is_tight, met) = (self.waypoint, self.is_tight, self.met.clone());
        let survey = Survey {
            terrain,
            waypoint,
            threats: met.as_deref().unwrap_or(terrain.hazards),
            is_tight,
        };
        self.moved_km += self.toward.distance(enquiry.here.centre);
        self.toward = enquiry.here.centre;
        let rank_from_here = |link: &Exit, nose: Option<Point>| {
            let turning = nose.map(|nose| radians_between(nose, link.piece.direction));
            link.toll + Toll::of(turning.map_or(0.0, |it| turning_km(it, terrain.scale.radius_km)))
        };
        let mut restless_at = self.drawn + EXACT_PIECES;
        loop {
            if self.drawn > restless_at {
                restless_at += EXACT_PIECES;
                self.hurry();
            }
            for next in enquiry.seen..self.exits.len() {
                for link in self.leading_to(next, (usize::MAX, &enquiry.here, 1.0)) {
                    enquiry.open.push(rank_from_here(&link, enquiry.nose), link);
                }
            }
            enquiry.seen = self.exits.len();
            let own = self.open.rank().map(|rank| rank + Toll::of(-self.greed * self.moved_km));
            let links = enquiry.open.rank().filter(|rank| own.is_none_or(|own| *rank <= own));
            links.or(own).filter(|rank| rank.km <= bound_km)?;
            if links.is_none() {
                let before = self.drawn;
                self.settle(&survey);
                enquiry.patience =
                    enquiry.patience.checked_sub(self.drawn - before + TEST_PIECES)?;
            } else if let Some(link) = enquiry.open.pop() {
                if link.is_tested {
                    return Some(self.stage(&survey, &link, rank_from_here(&link, enquiry.nose)));
                }
                if let Some(link) = self.tested(&survey, link) {
                    enquiry.open.push(rank_from_here(&link, enquiry.nose), link);
                }
            }
        }
    }

    /// Settles for lines that may cost a little more than the best, and finds them far sooner.
    fn hurry(&mut self) {
        self.greed = (2.0 * self.greed - 1.0).max(HURRY);
        let mut waiting = std::mem::take(&mut self.open);
        for Reverse((_, place)) in waiting.order.drain() {
            self.open.push(self.rank(&waiting.exits[place]), waiting.exits[place]);
        }
    }

    fn rank(&self, exit: &Exit) -> Toll {
        exit.toll + Toll::of(self.greed * (exit.piece.from.distance(self.toward) + self.moved_km))
    }

    /// Takes up the cheapest waiting exit: tests it or, if it has passed, makes it part of the chart.
    fn settle(&mut self, survey: &Survey) {
        let (Some(rank), Some(exit)) = (self.open.rank(), self.open.pop()) else { return };
        if self.rank(&exit).km > rank.km * (1.0 + 1e-12) {
            return self.open.push(self.rank(&exit), exit);
        }
        if self.is_needless(survey, &exit) {
            return;
        }
        if !exit.is_tested {
            let tested = self.tested(survey, exit);
            return tested.into_iter().for_each(|exit| self.open.push(self.rank(&exit), exit));
        }
        self.discs[exit.disc].exits[usize::from(exit.sense < 0.0)].push(self.exits.len());
        self.exits.push(exit);
        self.offer(self.exits.len() - 1, GOAL + 1);
    }

    /// Queues the exits, on each disc from one on, that lead to a known exit.
    fn offer(&mut self, next: usize, first_disc: usize) {
        self.drawn += 2 * (self.discs.len() - first_disc);
        let then = self.exits[next];
        for disc in (first_disc..self.discs.len()).filter(|&disc| disc != then.disc) {
            for sense in [1.0, -1.0] {
                if may_join((&self.discs[disc], sense), (&self.discs[then.disc], then.sense)) {
                    for exit in self.leading_to(next, (disc, &self.discs[disc], sense)) {
                        self.open.push(self.rank(&exit), exit);
                    }
                }
            }
        }
    }

    fn leading_to(
        &self,
        next: usize,
        (disc, from, sense): (usize, &Disc, f64),
    ) -> impl Iterator<Item = Exit> + use<> {
        let (then, onto) = (self.exits[next], &self.discs[self.exits[next].disc]);
        let (radius_km, is_corner, unflown_km) =
            (onto.radius_km, onto.edges.is_some(), self.unflown_km);
        pieces((from, sense), (onto, then.sense)).into_iter().filter_map(move |mut piece| {
            let mut radians = 0.0;
            match next {
                GOAL => piece.length_km = (piece.length_km - unflown_km).max(0.0),
                _ => radians = round_rim(piece.spokes[1], &then, is_corner)?,
            }
            let toll = then.toll + Toll::of(piece.length_km + radians * radius_km);
            Some(Exit { disc, sense, piece, next, radians, toll, is_tested: false })
        })
    }

    /// Whether staying on the rim, until an exit that is known already, costs no more.
    fn is_needless(&self, survey: &Survey, exit: &Exit) -> bool {
        let disc = &self.discs[exit.disc];
        disc.exits[usize::from(exit.sense < 0.0)].iter().any(|&known| {
            let (spoke, known) = (exit.piece.spokes[0], &self.exits[known]);
            let is_cheaper = |toll: Toll| known.toll + toll <= exit.toll + Toll::of(1e-9);
            round_rim(spoke, known, disc.edges.is_some()).is_some_and(|radians| {
                is_cheaper(Toll::of(radians * disc.radius_km))
                    && (rim_toll(survey, disc, spoke, radians * exit.sense)).is_ok_and(
                        |(toll, _)| is_cheaper(toll + Toll::of(radians * disc.radius_km)),
                    )
            })
        })
    }

    /// An exit with its real toll, unless something bars it. What it meets is charted.
    fn tested(&mut self, survey: &Survey, exit: Exit) -> Option<Exit> {
        let (Exit { piece, radians, .. }, then) = (exit, self.exits[exit.next]);
        let straight = Sweep::new(piece.from, piece.direction, 0.0, piece.length_km);
        let disc = &self.discs[then.disc];
        let passed = survey.obstacle(&straight).and_then(|squeezed| match exit.next {
            GOAL => Ok((squeezed, Default::default())),
            _ => Ok((squeezed, rim_toll(survey, disc, piece.spokes[1], radians * then.sense)?)),
        });
        let (squeezed, (mut toll, on_rim)) =
            passed.inspect_err(|&obstacle| self.chart(survey, obstacle)).ok()?;
        let covering = self.discs[then.disc].rim.get().filter(|_| toll.km > 0.0);
        let covering = covering.map(|rim| rim.threats.clone()).unwrap_or_default();
        let covering = covering.into_iter().map(|it| Obstacle::Hazard(HazardId::Threat(it)));
        // Once there are lines round the worst threat, they will meet the others that matter.
        let mut worst = (0.0, None);
        survey.risks(&straight, |threat, km| {
            toll.km += km;
            if km > worst.0 && !self.charted.contains(&Obstacle::Hazard(threat)) {
                worst = (km, Some(Obstacle::Hazard(threat)));
            }
        });
        toll.squeezes += u32::from(squeezed.is_some());
        for obstacle in covering.chain(worst.1).chain(squeezed).chain(on_rim) {
            self.chart(survey, obstacle);
        }
        Some(Exit { toll: exit.toll + toll, is_tested: true, ..exit })
    }

    fn chart(&mut self, survey: &Survey, obstacle: Obstacle) {
        if self.charted.insert(obstacle) {
            let first = self.discs.len();
            self.discs.extend(survey.discs(obstacle));
            (0..self.exits.len()).for_each(|next| self.offer(next, first));
        }
    }

    /// The line that begins with a link from a place.
    fn stage(&self, survey: &Survey, link: &Exit, rank: Toll) -> Stage {
        let (terrain, mut exit) = (survey.terrain, link);
        let mut stage = Stage { rank_km: rank.km, squeezes: rank.squeezes, ..Stage::default() };
        let mut sweeps = Vec::new();
        loop {
            let (Exit { piece, radians, .. }, then) = (exit, &self.exits[exit.next]);
            let straight = Sweep::new(piece.from, piece.direction, 0.0, piece.length_km);
            survey.risks(&straight, |threat, _| stage.entered.push(threat));
            sweeps.push(straight);
            let (disc, count) = (&self.discs[then.disc], (radians / MARK_TURN).ceil().max(1.0));
            if exit.next == GOAL {
                stage.add(Mark::waypoint(disc.centre, self.unflown_km), piece.length_km);
                break;
            }
            sweeps.extend(disc.arcs(piece.spokes[1], radians * then.sense));
            let (step, mut spoke) =
                (Point::from_angle(radians * then.sense / count), piece.spokes[1]);
            for part in 0..count as usize {
                spoke = step.rotate(spoke);
                let mark = Mark {
                    hazard: disc.hazard,
                    centre: disc.centre,
                    radius_km: disc.radius_km * then.sense,
                    risk: disc.risk,
                    exit: disc.centre + spoke * disc.radius_km,
                    onward: spoke.perp() * then.sense,
                    rest_km: 0.0,
                    toll_km: then.toll.km
                        + (count - 1.0 - part as f64) * radians / count * disc.radius_km,
                };
                let straight_km = if part == 0 { piece.length_km } else { 0.0 };
                stage.add(mark, straight_km + radians / count * disc.radius_km);
            }
            exit = then;
        }
        for sweep in sweeps.iter().filter(|_| rank.squeezes > 0) {
            terrain.contacts::<()>(sweep, terrain.scale.keep_km, |contact| {
                let reach_km = if contact.at == sweep.from { sweep.length_km } else { 0.0 };
                stage.reliefs.push(terrain.relief(contact.at, reach_km, 0.0));
                std::ops::ControlFlow::Continue(())
            });
        }
        stage.finished(link.toll.km)
    }
}

/// The radians round a rim from a spoke to an exit, unless that would lead through a corner's zone.
fn round_rim(spoke: Point, exit: &Exit, is_corner: bool) -> Option<f64> {
    match radians_between(spoke, exit.piece.spokes[0]) * exit.sense {
        radians if radians >= -1e-9 => Some(radians.max(0.0)),
        radians => (!is_corner || radians < 1e-9 - PI).then_some(radians + TAU),
    }
}

/// What a stretch of rim costs beyond its length, and any zone that it squeezes past.
fn rim_toll(
    survey: &Survey,
    disc: &Disc,
    spoke: Point,
    radians: f64,
) -> Result<(Toll, Option<Obstacle>), Obstacle> {
    let (rim, mut squeezed) = (survey.rim(disc), None);
    if !rim.is_open {
        for arc in disc.arcs(spoke, radians) {
            squeezed = squeezed.or(survey.obstacle(&arc)?);
        }
    }
    let from = if rim.threats.is_empty() { 0.0 } else { spoke.to_angle() };
    let km = rim.risk_between(from, from + radians);
    Ok((Toll { squeezes: u32::from(squeezed.is_some()), km }, squeezed))
}
