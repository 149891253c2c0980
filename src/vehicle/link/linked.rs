//! The vehicle on a link. It is steered along each leg, and observed from its telemetry alone.
//!
//! A leg begins where the last was to end, for as long as the vehicle keeps near it. So advice, an agreed
//! path and the guard's way on all stay good, and a few metres of error ask the operator nothing.

use std::time::Duration;

use super::hearing::Datum;
use super::radio::Radio;
use super::reporter::Reporter;
use super::station::Path;
use super::survey::Survey;
use super::track::{LEAST_KM, Marks};
use crate::mission::Mission;
use crate::vehicle::interface::Vehicle;
use crate::vehicle::notice::Hindrance;
use crate::vehicle::remote::{Control, Remote, Report};
use crate::world::{Aircraft, Curve, INSTANT_S, Pose, Segment, Trajectory, Turn, Wind};

/// A vehicle that is further than this from its leg has left it, and the leg is drawn again from there.
pub const STRAY_KM: f64 = 0.02;
/// The same, for one that is ahead or behind by this share of a leg, or is only watched and turns so far.
const STRAY_LEGS: f64 = 0.4;
const STRAY_TURN: Turn = Turn::from_degrees(20.0);
/// A prediction begins with this much from where the vehicle truly is.
const JOINING_S: f64 = 0.5;

pub struct Linked {
    radio: Radio,
    marks: Marks,
    reporter: Reporter,
    aircraft: Aircraft,
    is_held: bool,
    /// The leg as it is meant to be flown, and the one before if this follows on from it.
    leg: Segment,
    before: Option<Curve>,
    /// The turn that is expected after it.
    next: Turn,
    leg_s: f64,
    /// What the session has of the leg, and where the vehicle was last observed.
    told: Trajectory,
    seen: Pose,
}

impl Linked {
    /// For a mission that was made from the radio's survey.
    pub fn new(radio: Radio, survey: &Survey, mission: &Mission) -> Self {
        let origin = mission.origin.unwrap_or_default();
        let curve = Curve::new(mission.start, Turn::NONE, LEAST_KM);
        Self {
            radio,
            marks: Marks::new(origin, &survey.fix),
            reporter: Reporter::new(origin, survey.route.clone(), survey.fix),
            aircraft: mission.flown_aircraft(),
            is_held: false,
            leg: Segment { from_s: 0.0, to_s: 0.0, curve },
            before: None,
            next: Turn::NONE,
            leg_s: 0.0,
            told: Trajectory::default(),
            seen: mission.start,
        }
    }

    fn path(&self) -> Path {
        let next = self.aircraft.curve(self.leg.curve.end(), self.next);
        Path {
            origin: self.marks.origin,
            curves: self.before.into_iter().chain([self.leg.curve, next]).collect(),
            turn_point_s: self.marks.epoch_s + self.leg.to_s,
        }
    }

    /// How far the vehicle is behind where the leg has it at a time, in kilometres.
    fn lag_km(&self, time_s: f64) -> f64 {
        let due = self.leg.pose_at(time_s);
        (due.position - self.seen.position).dot(due.heading.direction())
    }

    fn has_strayed(&self, time_s: f64) -> bool {
        let due = self.leg.pose_at(time_s);
        if self.is_held {
            return self.path().off_km(self.seen.position) > STRAY_KM
                || self.lag_km(time_s).abs() > STRAY_LEGS * self.aircraft.step_km();
        }
        time_s >= self.leg.to_s - INSTANT_S
            || due.position.distance(self.seen.position) > STRAY_KM
            || (due.heading - self.seen.heading).abs() > STRAY_TURN
    }

    /// Draws the rest of the leg from where the vehicle is: toward the same heading, or else straight on.
    fn redraw(&mut self, from_s: f64) {
        let (to_s, aircraft) = (self.leg.to_s.max(from_s), self.aircraft);
        let km = (self.marks.next_from(from_s).speed_mps * (to_s - from_s) / 1000.0).max(LEAST_KM);
        let most =
            aircraft.max_turn * if self.is_held { (km / aircraft.step_km()).min(1.0) } else { 0.0 };
        let turn = (self.leg.curve.end().heading - self.seen.heading).limited(most);
        (self.leg, self.before) =
            (Segment { from_s, to_s, curve: Curve::new(self.seen, turn, km) }, None);
        self.expect(Turn::NONE);
    }
}

impl Vehicle for Linked {
    fn command(&mut self, turn: Turn, at_s: f64, seconds: f64) {
        let start = self.told.pose_at(at_s).unwrap_or(self.seen);
        let follows_on = self.is_held && at_s >= self.leg.to_s - INSTANT_S;
        self.leg_s = match self.is_held {
            // The leg is given the time to make up what the last one fell behind.
            true if follows_on => {
                let lag = self.lag_km(at_s) / self.aircraft.step_km();
                seconds * (1.0 + lag.clamp(-STRAY_LEGS, STRAY_LEGS))
            }
            true => seconds,
            // A gap is one leg, however long it is.
            false => seconds.max(self.marks.last().time_s - at_s),
        };
        self.before = follows_on.then_some(self.leg.curve);
        let curve = self.aircraft.curve(start, turn);
        self.leg = Segment { from_s: at_s, to_s: at_s + self.leg_s, curve };
        if self.is_held {
            self.expect(Turn::NONE);
        } else {
            self.seen = start;
            self.redraw(at_s);
        }
        self.told = Trajectory(vec![self.leg]);
    }

    fn observe(&mut self, from_s: f64, to_s: f64) -> Trajectory {
        self.marks.forget_before(from_s);
        let flown = self.marks.between(from_s, to_s);
        if let Some(last) = flown.last() {
            self.seen = last.curve.end();
            if self.has_strayed(to_s) {
                self.redraw(to_s);
            }
            self.told = flown.clone().then(&self.predict(to_s));
        }
        flown
    }

    /// It ends in the leg's own last pose even with no time left, since the next turn was decided for that.
    fn predict(&self, from_s: f64) -> Trajectory {
        let (leg, joined_s) = (self.leg, self.leg.to_s.min(from_s + JOINING_S));
        let joining = leg.between(from_s, joined_s).map(|part| Segment {
            curve: Curve::new(self.seen, part.curve.turn(), part.curve.length_km()),
            ..part
        });
        let end = Segment { from_s: leg.to_s, curve: leg.curve.part(1.0, 1.0), ..leg };
        joining.into_iter().chain([leg.between(joined_s, leg.to_s).unwrap_or(end)]).collect()
    }

    fn remote(&mut self) -> Option<&mut dyn Remote> {
        Some(self)
    }
}

impl Remote for Linked {
    fn report(&mut self) -> Option<Report> {
        while self.reporter.reports.is_empty() {
            let heard = self.radio.station().heard.pop_front()?;
            match &heard {
                Datum::Fix(fix) => {
                    self.marks.push(fix);
                    self.reporter.reports.push_back(Report::Flown(self.marks.last().time_s));
                }
                Datum::Link(link) => self.is_held = link.control == Control::Held,
                _ => {}
            }
            self.reporter.take(heard);
        }
        self.reporter.reports.pop_front()
    }

    fn wind(&self) -> Option<Wind> {
        self.reporter.wind
    }

    fn leg_s(&self) -> f64 {
        self.leg_s
    }

    fn wait(&mut self, most: Duration) {
        self.radio.wait_while(most, |station| station.heard.is_empty());
    }

    fn expect(&mut self, turn: Turn) {
        self.next = turn;
        if self.is_held {
            self.radio.station().follow(self.path());
        }
    }

    fn take_control(&mut self) {
        self.radio.station().take_control();
    }

    fn give_back(&mut self) {
        self.radio.give_back();
    }

    fn hindrance(&self) -> Option<Hindrance> {
        self.radio.station().hindrance()
    }
}
