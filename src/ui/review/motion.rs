//! Moving through a log: seeking, jumping, playing, and keeping up with a flight in progress.

use std::time::{Duration, Instant};

use super::Review;
use super::pace::{Motion, SPEEDS};
use super::parts::caption;
use super::parts::caption::Caption;
use super::reading::{Dossier, Kind, order};
use crate::log::Moment;
use crate::training::debrief::{NoSpot, Spot};
use crate::ui::Watch;

/// The time between frames while anything moves.
const FRAME: Duration = Duration::from_millis(50);
/// A live log is looked at this often even if it has not changed: it ages, and its flight may be killed.
const POLL: Duration = Duration::from_secs(1);
/// However long the operator paused, playing lingers no longer than this between two events.
const LINGER_S: f64 = 0.6;

impl Review {
    pub(super) fn go(&mut self, moment: Moment) {
        match self.dossier.log.flight(moment) {
            Ok(flight) => {
                (self.moment, self.flight) = (moment, flight);
                self.looking_at.into_iter().for_each(|place| self.flight.look_at(place));
            }
            Err(problem) => self.stop_for(problem.one_line()),
        }
    }

    /// Pauses on a moment.
    pub(super) fn stand(&mut self, moment: Moment, caption: Option<Caption>) {
        self.looking_at = caption.as_ref().and_then(|it| it.aircraft);
        (self.motion, self.said) = (Motion::Paused, caption);
        self.go(moment);
    }

    fn stop_for(&mut self, trouble: String) {
        (self.motion, self.said) = (Motion::Paused, Some(Caption::trouble(trouble)));
    }

    pub(super) fn go_to(&mut self, spot: Spot) -> Result<(), NoSpot> {
        let moment = spot.moment(&self.dossier.debrief, &self.dossier.log)?;
        self.stand(moment, caption::of_spot(spot, &self.dossier.debrief));
        Ok(())
    }

    /// Moves by a share of the flight, and plays on from there if it was playing.
    pub(super) fn seek(&mut self, share: f64) {
        let log = &self.dossier.log;
        let time_s = self.moment.time_s + share * log.end().time_s;
        let moment = if time_s > 0.0 { log.moment_at(time_s) } else { self.dossier.start() };
        if self.motion == Motion::Following && share < 0.0 {
            self.motion = Motion::Paused;
        }
        self.go(moment);
    }

    /// Goes to the next item of a kind, or of any, or to the one before. Past the last is the first.
    pub(super) fn jump(&mut self, kind: Option<Kind>, forward: bool) {
        let (dossier, wanted) = (&self.dossier, |own| kind.is_none_or(|kind| kind == own));
        let is_stepping = matches!(kind, None | Some(Kind::Turn));
        let beyond = Moment { event: usize::MAX, ..Moment::default() };
        let round = if forward { Moment { wall_s: -1.0, ..Moment::default() } } else { beyond };
        let found = (dossier.next(self.moment, forward, wanted))
            .or_else(|| dossier.next(round, forward, wanted).filter(|_| !is_stepping));
        match (found, kind) {
            // The caption of the moment says more: how good the advice was, and its answer.
            (Some(item), Some(Kind::Turn | Kind::Prompt | Kind::TimeOut)) => {
                self.stand(item.moment, None)
            }
            (Some(item), _) => self.stand(item.moment, Some(caption::of_item(item, dossier))),
            (None, Some(kind)) if !is_stepping => {
                self.say(format!("This flight has no {}s.", kind.noun()));
            }
            (None, _) if forward => self.go_to_end(),
            (None, _) => self.stand(dossier.start(), None),
        }
    }

    /// Goes to the costliest turn or, from one of the costliest, to the next.
    pub(super) fn go_to_costliest(&mut self) {
        let costliest = &self.dossier.debrief.costliest;
        let here = costliest.iter().position(|costly| costly.moment == self.moment);
        let rank = here.map_or(0, |place| (place + 1) % costliest.len()) + 1;
        if self.go_to(Spot::Worst(rank)).is_err() {
            self.say("No turn in this flight cost more than the best one.");
        }
    }

    pub(super) fn go_to_end(&mut self) {
        self.stand(self.dossier.log.end(), None);
        if self.following.is_some() {
            self.motion = Motion::Following;
        }
    }

    pub(super) fn play_or_pause(&mut self) {
        if self.motion != Motion::Paused {
            self.motion = Motion::Paused;
            return;
        }
        if self.is_at_end() && !self.dossier.log.health().live {
            self.go(self.dossier.start());
        }
        self.motion = Motion::Playing;
    }

    fn is_at_end(&self) -> bool {
        order(self.moment, self.dossier.log.end()).is_ge()
    }

    /// How long it can be left before it has something new to show.
    pub(super) fn patience(&self) -> Option<Duration> {
        let is_live = self.following.is_some() && self.dossier.log.health().live;
        if self.motion == Motion::Playing { Some(FRAME) } else { is_live.then_some(POLL) }
    }

    /// Brings the review up to the wall clock.
    pub(super) fn keep_time(&mut self, now: Instant) {
        let before = self.clock.replace(now).unwrap_or(now);
        if let Some(watch) = &self.following
            && (watch.as_ref().is_none_or(Watch::changed) || self.dossier.log.health().live)
        {
            self.read_on(now);
        }
        match self.motion {
            Motion::Paused => {}
            Motion::Playing => self.play(now.saturating_duration_since(before).min(POLL)),
            Motion::Following => self.go(self.dossier.log.end()),
        }
    }

    pub(super) fn read_on(&mut self, now: Instant) {
        if let Err(problem) = self.dossier.refresh(now) {
            self.stop_for(problem.one_line());
        }
    }

    fn play(&mut self, passed: Duration) {
        let (log, record) = (&self.dossier.log, self.moment.event);
        let gap_s =
            log.moment_after(record.saturating_add(1)).wall_s - log.moment_after(record).wall_s;
        let mut wall_s = self.moment.wall_s + passed.as_secs_f64() * SPEEDS[self.speed];
        if !self.flight.is_flowing() {
            let hurried =
                self.moment.wall_s + passed.as_secs_f64() * SPEEDS[self.speed] * gap_s / LINGER_S;
            wall_s = wall_s.max(hurried.min(log.moment_after(record).wall_s + gap_s));
        }
        self.go(log.moment_at_wall(wall_s));
        if self.is_at_end() {
            self.go_to_end();
        }
    }

    /// While a flight in progress is kept up with: the age of what is shown, and whether more is overdue.
    pub(super) fn lag(&self) -> Option<(Duration, bool)> {
        let (Dossier { log, pulse, .. }, now) = (&self.dossier, self.clock?);
        (self.motion == Motion::Following && log.health().live)
            .then(|| (pulse.age(now), pulse.is_stalled(log.last(), now)))
    }
}
