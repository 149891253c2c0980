//! Alerts: ranked, merged when repeated, and faithful to what the automation perceives.

use std::cmp::Ordering;

use crate::mission::{Changes, Mode};
use crate::pilot::Blocked;

/// How long news stays among the alerts, in wall-clock seconds of running flight.
const NEWS_S: f64 = 15.0;

/// How urgent an alert is. The most urgent sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Act now. Shown in red.
    Warning,
    /// Be ready to act. Shown in amber.
    Caution,
    Advisory,
}

/// What an alert is about, with the name of its hazard. Within a level, the first sorts first.
#[derive(Clone, Debug, PartialEq, strum::EnumDiscriminants)]
#[strum_discriminants(name(Rank), derive(PartialOrd, Ord))]
pub enum Concern {
    /// The aircraft is on the wrong side of a zone.
    Breach(String),
    /// It is, or as things stand soon will be, too close to this aircraft.
    Traffic(String),
    Blocked(Blocked),
    /// As things stand, the aircraft will cross a zone.
    ZoneAhead(String),
    /// The aircraft is inside a threat.
    Intrusion(String),
    ThreatAhead(String),
    /// Unless someone decides otherwise, the guard turns away from this zone.
    Guard(String),
    LinkLost,
    Endurance(Shortage),
    Graze(String),
    /// The advice gives up the stand-off from this zone.
    Close(String),
    /// It goes away by itself.
    News(News),
}

/// What the endurance will not stretch to, as the automation reckons it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    /// Neither the end of the route nor home.
    Both,
    Arrival,
    /// A return, unless it is begun soon.
    ReturnSoon,
    /// A return, though the route can be finished.
    Return,
}

/// Something that has happened.
#[derive(Clone, Debug, PartialEq)]
pub enum News {
    Appeared(String),
    Vanished(String),
    Moving(String),
    Resized(String),
    NewTarget,
    NewWind,
    Mode(Mode),
    WindowS(f64),
    LinkRestored,
    TimedOut,
    /// The guard turned away from this aircraft.
    TurnedFrom(String),
    /// With the waypoint that is next, if the route has changed.
    MissionReloaded {
        changes: Changes,
        next: Option<String>,
    },
    TreeReloaded,
    /// With the problem in the file.
    NotReloaded(String),
    /// With the reason that saves will not be noticed.
    Unwatched(String),
    /// Something else touched the log, which is now whole in the file of this name.
    LogRestored(String),
    /// What a vehicle on a link has said or done, in words.
    Vehicle(String),
    /// As a log of format 1 has it.
    Quoted(String),
}

impl Concern {
    pub fn is_news(&self) -> bool {
        matches!(self, Self::News(_))
    }

    /// The name of the hazard that it is about.
    pub fn hazard(&self) -> Option<&str> {
        use Concern::*;
        match self {
            Breach(name) | ZoneAhead(name) | Intrusion(name) | ThreatAhead(name) | Graze(name)
            | Guard(name) | Close(name) => Some(name),
            Traffic(_) | Blocked(_) | LinkLost | Endurance(_) | News(_) => None,
        }
    }
}

/// One line of the alert list. Two with the same concern are the same alert.
#[derive(Clone, Debug, PartialEq)]
pub struct Alert {
    pub level: Level,
    pub concern: Concern,
    /// The mission time at which what it foresees will happen.
    pub due_s: Option<f64>,
    /// How often the same news has come again while it stood.
    pub repeats: u32,
    raised_s: f64,
}

impl Alert {
    pub fn new(level: Level, concern: Concern, due_s: Option<f64>) -> Self {
        Self { level, concern, due_s, repeats: 0, raised_s: 0.0 }
    }

    fn rank(&self, other: &Self) -> Ordering {
        let key = |alert: &Self| (alert.level, Rank::from(&alert.concern));
        key(self)
            .cmp(&key(other))
            .then(self.due_s.unwrap_or(0.0).total_cmp(&other.due_s.unwrap_or(0.0)))
    }

    /// Puts it in its rank, newest first among equals, merged with its earlier self.
    pub fn raise(&self, alerts: &mut Vec<Self>, flowing_s: f64) {
        let mut alert = Self { raised_s: flowing_s, ..self.clone() };
        if let Some(place) = alerts.iter().position(|old| old.concern == alert.concern) {
            alert.repeats = alerts.remove(place).repeats + u32::from(alert.concern.is_news());
        }
        alerts.insert(alerts.partition_point(|old| old.rank(&alert).is_lt()), alert);
    }

    /// Whether it is news that has stood long enough.
    pub fn has_expired(&self, flowing_s: f64) -> bool {
        self.concern.is_news() && flowing_s - self.raised_s >= NEWS_S
    }
}

impl From<News> for Alert {
    fn from(news: News) -> Self {
        use News::*;
        let is_urgent = matches!(
            news,
            Appeared(_)
                | NewTarget
                | NewWind
                | Mode(_)
                | TimedOut
                | TurnedFrom(_)
                | NotReloaded(_)
                | LogRestored(_)
        );
        Self::new(
            if is_urgent { Level::Caution } else { Level::Advisory },
            Concern::News(news),
            None,
        )
    }
}
