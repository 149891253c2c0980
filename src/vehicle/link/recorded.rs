//! The vehicle in a telemetry log. It takes no commands, and all that it will fly is known.

use std::iter::Peekable;
use std::vec;

use super::hearing::{Datum, GAP_S};
use super::reporter::Reporter;
use super::tlog::Tlog;
use super::track::Marks;
use crate::mission::Mission;
use crate::vehicle::interface::Vehicle;
use crate::vehicle::notice::Notice;
use crate::vehicle::remote::{Link, Remote, Report};
use crate::world::{Trajectory, Turn, Wind};

/// With nothing else to report, the clock still moves on this often, so that the wind is that of its time.
const STRIDE_S: f64 = 4.0;

pub struct Recorded {
    marks: Marks,
    heard: Peekable<vec::IntoIter<(f64, Datum)>>,
    reporter: Reporter,
    link: Link,
    step_s: f64,
    leg: Trajectory,
    leg_s: f64,
    /// The mission time last reported, and that of the last position read.
    flown_s: f64,
    fixed_s: f64,
}

impl Recorded {
    /// For a mission that was made from the log's survey.
    pub fn new(tlog: Tlog, mission: &Mission, is_advised: bool) -> Self {
        let origin = mission.origin.unwrap_or_default();
        let mut marks = Marks::new(origin, &tlog.survey.fix);
        tlog.fixes().skip(1).for_each(|fix| marks.push(fix));
        let mut reporter = Reporter::new(origin, tlog.survey.route, tlog.survey.fix);
        let link = Link { is_recorded: true, is_advised, ..Link::default() };
        reporter.take(Datum::Link(link.clone()));
        Self {
            marks,
            heard: tlog.heard.into_iter().peekable(),
            reporter,
            link,
            step_s: mission.aircraft.step_s,
            leg: Trajectory::default(),
            leg_s: 0.0,
            flown_s: 0.0,
            fixed_s: 0.0,
        }
    }

    /// Reads one more thing, and gives its time.
    fn read_on(&mut self) -> Option<f64> {
        let (stale_s, before) = (self.fixed_s + GAP_S, self.link.clone());
        let mut time_s = self.heard.peek()?.0;
        if time_s > stale_s && self.link.stale_s.is_none() {
            (time_s, self.link.stale_s) = (stale_s, Some(GAP_S));
        } else {
            let heard = self.heard.next()?.1;
            match &heard {
                Datum::Fix(_) => (self.fixed_s, self.link.stale_s) = (time_s, None),
                Datum::Notice(Notice::Mode(mode)) => {
                    self.link.mode.clone_from(mode);
                    self.link.stale_s.iter_mut().for_each(|age_s| *age_s = time_s - self.fixed_s);
                }
                _ => {}
            }
            self.reporter.take(heard);
        }
        if self.link != before {
            self.reporter.take(Datum::Link(self.link.clone()));
        }
        Some(time_s)
    }
}

impl Vehicle for Recorded {
    /// A leg ends at a position, so a gap is one leg however long it is.
    fn command(&mut self, _: Turn, at_s: f64, _: f64) {
        self.leg_s = (self.marks.next_from(at_s + self.step_s).time_s - at_s).max(1e-3);
        self.leg = self.marks.between(at_s, at_s + self.leg_s);
    }

    fn observe(&mut self, from_s: f64, to_s: f64) -> Trajectory {
        self.leg.between(from_s, to_s)
    }

    fn predict(&self, from_s: f64) -> Trajectory {
        self.leg.between(from_s, f64::INFINITY)
    }

    fn remote(&mut self) -> Option<&mut dyn Remote> {
        Some(self)
    }
}

impl Remote for Recorded {
    fn report(&mut self) -> Option<Report> {
        while self.reporter.reports.is_empty() {
            let time_s = self.read_on().unwrap_or_else(|| {
                self.reporter.reports.push_back(Report::Ended);
                self.marks.last().time_s
            });
            let is_due = !self.reporter.reports.is_empty() || time_s - self.flown_s >= STRIDE_S;
            if is_due && time_s > self.flown_s {
                self.flown_s = time_s;
                return Some(Report::Flown(time_s));
            }
        }
        self.reporter.reports.pop_front()
    }

    fn wind(&self) -> Option<Wind> {
        self.reporter.wind
    }

    fn leg_s(&self) -> f64 {
        self.leg_s
    }
}
