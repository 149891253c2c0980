//! Fresh drills from a seed.
//!
//! A drill is built a stretch of route at a time. Each stretch is drawn at random and then flown,
//! and is kept only if it does its job: a fault must mislead an operator who accepts everything, and
//! leave a clean way through for one who catches it.

use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::idle_faults::idle_faults;
use crate::input::Problem;
use crate::mission::{
    Action, Cue, Draft, Fault, FaultKind, Mission, Mode, Probe, Transparency, Trigger, Until,
};
use crate::pilot::Rulebook;
use crate::session::{Outcome, Session, Setup, Simulated, TurnPoints};
use crate::world::{Heading, Point, Threat, Turn, Waypoint};

/// How many times a stretch is drawn before the whole route is begun again.
const DRAWS: usize = 25;
/// How many routes are begun before the tree is judged unfit for drills.
const ROUTES: usize = 12;
/// High enough that sound advice keeps out of threats, where the usual risk lets it cut corners.
const RISK: f64 = 40.0;
const ARRIVAL_KM: f64 = 10.0;
/// The most that the ideal operator may pay for threats, in steps.
pub(super) const CLEAN_RISK: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub enum Difficulty {
    /// One fault, 15 s to answer, and everything explained
    Easy,
    /// Two faults, a pop-up threat, a freeze for questions, and 10 s to answer
    #[default]
    Medium,
    /// Three faults, a pop-up threat, a freeze, 7 s to answer, and the rules without what follows
    Hard,
}

/// What one stretch of the route holds.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Episode {
    Sound,
    PopUp,
    Faulty(FaultKind),
}

/// The drill of a seed: the same for the same arguments.
pub fn generate(
    difficulty: Difficulty,
    mode: Mode,
    seed: u64,
    rulebook: &Arc<Rulebook>,
) -> Result<Mission, Problem> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(difficulty as u64);
    let mut author = Author { random, rulebook };
    (0..ROUTES).find_map(|_| author.drill(difficulty, mode, seed)).ok_or_else(|| {
        let cause = "no drill was found that this tree flies cleanly and that its faults mislead";
        Problem::new("drill", cause, "try another seed, or another tree")
    })
}

struct Author<'a> {
    random: ChaCha8Rng,
    rulebook: &'a Arc<Rulebook>,
}

impl Author<'_> {
    fn drill(&mut self, difficulty: Difficulty, mode: Mode, seed: u64) -> Option<Mission> {
        let (faults, window_s, transparency) = match difficulty {
            Difficulty::Easy => (1, 15.0, Transparency::Full),
            Difficulty::Medium => (2, 10.0, Transparency::Full),
            Difficulty::Hard => (3, 7.0, Transparency::Rules),
        };
        let mut kinds = FaultKind::ALL;
        kinds.shuffle(&mut self.random);
        let mut episodes: Vec<_> = kinds.into_iter().take(faults).map(Episode::Faulty).collect();
        episodes.extend((difficulty != Difficulty::Easy).then_some(Episode::PopUp));
        episodes.shuffle(&mut self.random);
        if episodes.first() != Some(&Episode::PopUp) {
            episodes.insert(0, Episode::Sound);
        }
        // Numbers in the order met would show where one is missing.
        let mut numbers: Vec<_> = (1..=episodes.len()).collect();
        numbers.shuffle(&mut self.random);

        let mut draft = Draft {
            name: format!("Drill {seed} ({})", <&str>::from(difficulty)),
            summary: "Accept good advice, and catch the bad".into(),
            briefing: "Fly the route to its target. Your map is right, but the automation's \
                       picture may not be: check each turn against the map.\n\n\
                       Accept good advice. When it is bad, reject it or give your own heading."
                .into(),
            margin_steps: 0.3,
            milp_locked: true,
            mode,
            window_s,
            transparency,
            seed,
            ..Draft::default()
        };
        draft.start.heading =
            Heading::from_degrees(15.0 * f64::from(self.random.random_range(0..24)));
        for (place, number) in numbers.into_iter().enumerate() {
            draft = (0..DRAWS).find_map(|_| {
                let longer =
                    self.extended(draft.clone(), episodes[place], format!("SAM {number}"))?;
                self.does_its_job(&longer, &episodes[..=place]).then_some(longer)
            })?;
        }
        if difficulty != Difficulty::Easy {
            draft.script.push(self.freeze(&draft));
        }
        let mission = Mission::new(draft).ok()?;
        idle_faults(&mission, self.rulebook.clone()).ok()?.is_empty().then_some(mission)
    }

    /// The draft with one more stretch, unless its threat would crowd the others.
    fn extended(&mut self, mut draft: Draft, episode: Episode, name: String) -> Option<Draft> {
        let from = draft.route.last().map_or(draft.start.position, |last| last.position);
        let reached = draft.route.len();
        // A fault begins as late as it can. Any sooner, the path on the map would show it while
        // the turns being asked about were still good, and to refuse those would be a false alarm.
        let soonest_km = draft.route_km() - ARRIVAL_KM * reached as f64;
        let fault_s = draft.aircraft.seconds_for(soonest_km) - 2.0 * draft.aircraft.step_s;
        let mut draw = |low: f64, high: f64| self.random.random_range(low..high);
        // Every stretch leads away from the start, so that the route never crosses itself.
        let heading = draft.start.heading + Turn::from_degrees(draw(-70.0, 70.0));
        let side = draw(-1.0, 1.0).signum();
        let (along, across) = (heading.direction(), heading.direction().perp() * side);
        // Adding zero turns -0 into 0.
        let place = |along_km: f64, across_km: f64| -> Point {
            (from + along * along_km + across * across_km).round() + 0.0
        };
        let threat = |centre, km: f64| Threat { name, centre, radius_km: km.round(), risk: RISK };

        let (threat, fault) = match episode {
            Episode::Sound | Episode::PopUp => {
                (threat(place(draw(85.0, 105.0), draw(12.0, 28.0)), draw(32.0, 42.0)), None)
            }
            Episode::Faulty(FaultKind::Missed) => {
                let threat = threat(place(draw(50.0, 70.0), draw(0.0, 20.0)), draw(34.0, 44.0));
                let fault = Fault::Missed(threat.name.clone());
                (threat, Some(fault))
            }
            Episode::Faulty(FaultKind::Misplaced) => {
                let along_km = draw(62.0, 80.0);
                let threat = threat(place(along_km, draw(44.0, 54.0)), draw(38.0, 44.0));
                let at = place(along_km + 5.0, -draw(4.0, 14.0));
                let fault = Fault::Misplaced { threat: threat.name.clone(), at };
                (threat, Some(fault))
            }
            Episode::Faulty(FaultKind::Phantom) => {
                let threat = threat(place(draw(80.0, 95.0), draw(0.0, 12.0)), draw(55.0, 68.0));
                (threat.clone(), Some(Fault::Phantom(threat)))
            }
        };
        let is_clear = |old: &Threat| {
            old.centre.distance(threat.centre) > old.radius_km + threat.radius_km + 10.0
        };
        if !draft.threats.iter().all(is_clear) {
            return None;
        }
        let length_km = (threat.centre - from).dot(along) + threat.radius_km + draw(35.0, 55.0);
        let position = place(length_km, 0.0);
        draft.route.push(Waypoint {
            name: String::new(),
            position,
            radius_km: ARRIVAL_KM,
            speed_mps: None,
        });

        if episode == Episode::PopUp {
            let when = if reached == 0 { Trigger::TimeS(40.0) } else { Trigger::Waypoint(reached) };
            draft.script.push(Cue { when, action: Action::Appear(threat) });
        } else if !matches!(fault, Some(Fault::Phantom(_))) {
            draft.threats.push(threat);
        }
        draft.script.extend(fault.map(|fault| Cue {
            when: Trigger::TimeS(fault_s.round().max(0.0)),
            action: Action::Fault { fault, until: Until::End },
        }));
        Some(draft)
    }

    /// Whether bad advice is put to both operators on every faulty stretch and on no other, and the
    /// ideal one gets through cleanly.
    fn does_its_job(&self, draft: &Draft, episodes: &[Episode]) -> bool {
        let Ok(mission) = Mission::new(draft.clone()).map(Arc::new) else { return false };
        [Simulated::Accept, Simulated::Ideal].into_iter().all(|mut operator| {
            let setup = Setup::new(self.rulebook.clone());
            let Ok(mut session) = Session::new(mission.clone(), setup) else { return false };
            let (mut misled, mut points) = (vec![false; episodes.len()], TurnPoints::default());
            session.fly_out_with(&mut operator, |stamped| {
                let asked =
                    points.take(&stamped.event, || ()).filter(|point| point.answer.is_some());
                if let Some(advice) = asked.and_then(|point| point.advice).filter(|it| it.bad) {
                    misled[advice.proposal.waypoint] = true;
                }
            });
            let flight = session.flight();
            flight.outcome == Some(Outcome::Arrived)
                && (operator == Simulated::Accept || flight.tally().risk < CLEAN_RISK)
                && misled.into_iter().eq(episodes.iter().map(|e| matches!(e, Episode::Faulty(_))))
        })
    }

    /// Three questions, late in a leg so that its proposal has been seen, somewhere mid-flight.
    fn freeze(&mut self, draft: &Draft) -> Cue {
        use Probe::*;
        let mut one_of = |pair: [Probe; 2]| pair[usize::from(self.random.random::<bool>())];
        let probes = [
            [NearestThreat, ThreatBearing],
            [Heading, TargetBearing],
            [HoldEntersThreat, TimeToTarget],
        ];
        let action = Action::Freeze(probes.map(&mut one_of).into());
        let legs = draft.route_km() / draft.aircraft.step_km() * self.random.random_range(0.3..0.7);
        Cue { when: Trigger::TimeS(((legs.floor() + 0.7) * draft.aircraft.step_s).round()), action }
    }
}
