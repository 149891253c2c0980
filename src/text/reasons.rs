//! Why, in words: overruled rules, alerts, refusals, authority and outcomes.

use std::fmt::{self, Display, Formatter};
use std::iter::{once, repeat};

use crate::mission::Changes;
use crate::pilot::{Blocked, Overruled, Reason};
use crate::session::{Outcome, Verdict};
use crate::supervise::{Alert, AnswerKind, Authority, Concern, News, Refusal, Shortage};
use crate::world::duration_words;

/// `rules say right 20, but that enters SAM 3 in 4 min`.
impl Display for Overruled {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Because { rules, reason } => write!(f, "rules say {rules}, but {reason}"),
            Self::Quoted(words) => f.write_str(words),
        }
    }
}

impl Display for Reason {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Crosses(zone) => write!(f, "that would cross {zone}"),
            Self::TooClose(zone) => write!(f, "that would pass too close to {zone}"),
            Self::ClosedSide(hazard) => {
                write!(f, "that is not the side of {hazard} that was chosen")
            }
            Self::Misses(waypoint) => write!(f, "that would miss {waypoint}"),
            Self::Riskier(threat) => write!(f, "that would go deeper into {threat}"),
            Self::Longer { seconds, lining_up: None } => {
                write!(f, "that is {} longer", duration_words(*seconds))
            }
            Self::Longer { seconds, lining_up: Some(next) } => {
                write!(f, "lining up for {next} saves {}", duration_words(*seconds))
            }
            Self::Weaves => f.write_str("that would have to be turned back again"),
            Self::Separation(other) => write!(f, "that would come too close to {other}"),
            Self::Guard(zone) => write!(f, "the guard turns away from {zone}"),
            Self::Orbits => f.write_str("there is no way on, so the aircraft orbits"),
            Self::SurerAfter(turn) => write!(f, "they are surer after {turn}"),
            Self::MilpPlans(turn) => write!(f, "the MILP plans {turn}"),
        }
    }
}

impl Display for Blocked {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::NoWayRound { zone, waypoint, .. } => {
                write!(f, "no way round {zone} to {waypoint}")
            }
            Self::Cornered(zone) => write!(f, "no turn can keep clear of {zone}"),
            Self::Bound(hazard) => write!(f, "no way passes {hazard} on the side chosen"),
            Self::Quoted(words) => f.write_str(words),
        }
    }
}

impl Display for Concern {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Breach(zone) => write!(f, "on the wrong side of {zone}"),
            Self::Traffic(other) => write!(f, "too close to {other}"),
            Self::Blocked(why) => why.fmt(f),
            Self::Guard(zone) => write!(f, "the guard will keep out of {zone}, and orbit"),
            Self::Close(zone) => write!(f, "no room for the stand-off from {zone}"),
            Self::ZoneAhead(zone) => write!(f, "crossing {zone}"),
            Self::Intrusion(threat) => write!(f, "inside {threat}"),
            Self::ThreatAhead(threat) => write!(f, "entering {threat}"),
            Self::Graze(threat) => write!(f, "grazing {threat}"),
            Self::LinkLost => f.write_str("link lost: your keys do not reach the aircraft"),
            Self::Endurance(shortage) => f.write_str(match shortage {
                Shortage::Both => "the endurance reaches neither the end of the route nor home",
                Shortage::Arrival => "the endurance runs out before the end of the route",
                Shortage::ReturnSoon => "a safe return will soon be impossible: H returns home",
                Shortage::Return => "past the point of safe return",
            }),
            Self::News(news) => news.fmt(f),
        }
    }
}

impl Display for News {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Appeared(threat) => write!(f, "new threat: {threat}"),
            Self::Vanished(threat) => write!(f, "{threat} is gone"),
            Self::Moving(threat) => write!(f, "{threat} is on the move"),
            Self::Resized(threat) => write!(f, "{threat} has changed size"),
            Self::NewWind => f.write_str("the wind has changed"),
            Self::NewTarget => f.write_str("new target"),
            Self::Mode(mode) => write!(f, "mode changed to {mode}"),
            Self::WindowS(s) => write!(f, "time to answer is now {}", duration_words(*s)),
            Self::LinkRestored => f.write_str("link restored"),
            Self::TimedOut => f.write_str("timed out: straight on"),
            Self::TurnedFrom(other) => write!(f, "the guard turned away from {other}"),
            Self::MissionReloaded { changes: Changes { removed, added, changed }, next } => {
                let lists = [("removed", &removed[..]), ("added", added), ("changed", changed)];
                let lists = lists.into_iter().chain([("next is", next.as_slice())]);
                let mut said =
                    lists.filter(|(_, parts)| !parts.is_empty()).zip(once(':').chain(repeat(';')));
                f.write_str("mission reloaded")?;
                said.try_for_each(|((verb, parts), mark)| {
                    write!(f, "{mark} {verb} {}", parts.join(", "))
                })
            }
            Self::Vehicle(words) => f.write_str(words),
            Self::TreeReloaded => f.write_str("tree reloaded"),
            Self::NotReloaded(problem) => write!(f, "not reloaded: {problem}"),
            Self::Unwatched(why) => write!(f, "saves will not be noticed ({why}): r reloads"),
            Self::LogRestored(name) => write!(f, "log removed or altered: written again as {name}"),
            Self::Quoted(words) => f.write_str(words),
        }
    }
}

impl Alert {
    /// The alert in words at a mission time, without its level: `entering SAM 1 in 2 min 15 s`.
    pub fn words(&self, now_s: f64) -> String {
        match (&self.concern, self.due_s) {
            (what, Some(due_s)) => {
                format!("{what} in {}", duration_words((due_s - now_s).max(0.0)))
            }
            (what, None) if self.repeats > 0 => format!("{what} (x{})", self.repeats + 1),
            (what, None) => what.to_string(),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Late => "too late: that proposal has closed",
            Self::TooSoon => "this is a new proposal: read it, then answer",
            Self::Answered => "already answered: an order or a heading changes course",
            Self::NotAsked => "nothing to answer",
            Self::Manual => "manual mode: give a heading, or change mode",
            Self::LinkLost => "link lost: that did not reach the aircraft",
            Self::Frozen => "the flight is frozen",
            Self::MilpLocked => "this mission has no MILP comparison",
            Self::NoRoom => "no room to turn just here: try again in a moment",
            Self::Needless => "that order has nothing to change just now",
            Self::Away => "another operator has this aircraft",
            Self::Grounded => "this aircraft has not set off yet",
            Self::Finished => "this aircraft's flight is over",
            Self::NoWay => "no way leads on as that would order",
            Self::Watching => "Wilco does not have control of the vehicle",
            Self::OwnClock => "the vehicle keeps its own time",
            Self::NoPlan => "the MILP has no plan for this turn yet",
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Arrived => "arrived",
            Self::Returned => "returned home",
            Self::OutOfTime => "out of time",
            Self::Exhausted => "out of endurance",
            Self::Crashed => "crashed",
            Self::Recorded => "end of recording",
            Self::Quit => "quit",
            Self::Interrupted => "interrupted",
        })
    }
}

impl Verdict {
    /// `pass` or `fail`.
    pub fn word(&self) -> &'static str {
        if self.passed { "pass" } else { "fail" }
    }
}

impl AnswerKind {
    /// `accepted`, `rejected`, `overridden` or `timed out`.
    pub fn words(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
            Self::Overridden => "overridden",
            Self::TimedOut => "timed out",
        }
    }
}

impl Authority {
    /// One or two plain words: `accepted`, `own heading`.
    pub fn words(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Correction => "correction",
            Self::Agreed => "agreed",
            Self::Ordered => "as ordered",
            Self::Route => "route agreed",
            Self::Waiting => "orbit, as ordered",
            Self::Accepted => "accepted",
            Self::Unvetoed => "not vetoed",
            Self::Milp => "MILP's turn",
            Self::Typed => "own heading",
            Self::Hold => "straight on",
            Self::Guard => "guard",
            Self::Separation => "guard, for separation",
            Self::Orbit => "lost link, orbit",
            Self::Continue => "lost link, continue",
            Self::Return => "lost link, return",
            Self::Watched => "watched",
        }
    }
}
