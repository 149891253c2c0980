//! Alerts: ranked, merged when repeated, and faithful to what the automation perceives.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::world::duration_words;

/// How long news stays among the alerts, in wall-clock seconds of running flight.
const NEWS_S: f64 = 15.0;

/// How urgent an alert is. The most urgent sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// Act now. Shown in red.
    Warning,
    /// Be ready to act. Shown in amber.
    Caution,
    /// For information.
    Advisory,
}

/// What an alert is about. Within a level, the first sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Concern {
    /// The aircraft is on the wrong side of a zone.
    Breach,
    /// The advice crosses a zone, since no way round was found.
    NoWayRound,
    /// As things stand, the aircraft will cross a zone.
    ZoneAhead,
    /// The aircraft is inside a threat.
    Intrusion,
    /// As things stand, the aircraft will enter a threat.
    ThreatAhead,
    /// The operator's keys do not reach the aircraft.
    LinkLost,
    /// The aircraft clips a threat's edge, or will, at next to no cost.
    Graze,
    /// Something happened, which the subject says. It goes away by itself.
    News,
}

/// One line of the alert list. Two with the same concern and subject are the same alert.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    /// How urgent it is.
    pub level: Level,
    /// What it is about.
    pub concern: Concern,
    /// The threat's or zone's name, or the whole text of news.
    pub subject: String,
    /// The mission time at which what it foresees will happen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due_s: Option<f64>,
    /// How often the same news has come again while it stood.
    #[serde(skip)]
    pub repeats: u32,
    #[serde(skip)]
    raised_s: f64,
}

impl Alert {
    pub(super) fn new(level: Level, concern: Concern, subject: impl Into<String>) -> Self {
        Self { level, concern, subject: subject.into(), due_s: None, repeats: 0, raised_s: 0.0 }
    }

    /// The alert in words at a mission time, without its level: `entering SAM 1 in 2 min 15 s`.
    pub fn words(&self, now_s: f64) -> String {
        let words = self.timeless_words();
        match self.due_s {
            Some(due_s) => format!("{words} in {}", duration_words((due_s - now_s).max(0.0))),
            None if self.repeats > 0 => format!("{words} (x{})", self.repeats + 1),
            None => words,
        }
    }

    pub(super) fn timeless_words(&self) -> String {
        let subject = &self.subject;
        match self.concern {
            Concern::Breach => format!("on the wrong side of {subject}"),
            Concern::ZoneAhead => format!("crossing {subject}"),
            Concern::Intrusion => format!("inside {subject}"),
            Concern::ThreatAhead => format!("entering {subject}"),
            Concern::Graze => format!("grazing {subject}"),
            Concern::LinkLost => "link lost: your keys do not reach the aircraft".into(),
            Concern::NoWayRound | Concern::News => subject.clone(),
        }
    }

    pub(super) fn is(&self, concern: Concern, subject: &str) -> bool {
        self.concern == concern && self.subject == subject
    }

    fn rank(&self, other: &Self) -> Ordering {
        let soonest = |alert: &Self| alert.due_s.unwrap_or(0.0);
        ((self.level, self.concern).cmp(&(other.level, other.concern)))
            .then(soonest(self).total_cmp(&soonest(other)))
    }
}

/// Puts an alert in its rank, newest first among equals, merged with its earlier self.
pub(super) fn raise(alerts: &mut Vec<Alert>, alert: &Alert, flowing_s: f64) {
    let mut alert = Alert { raised_s: flowing_s, ..alert.clone() };
    if let Some(place) = alerts.iter().position(|old| old.is(alert.concern, &alert.subject)) {
        alert.repeats = alerts.remove(place).repeats + u32::from(alert.concern == Concern::News);
    }
    alerts.insert(alerts.partition_point(|old| old.rank(&alert).is_lt()), alert);
}

/// Drops the news that has stood long enough.
pub(super) fn expire(alerts: &mut Vec<Alert>, flowing_s: f64) {
    alerts.retain(|alert| alert.concern != Concern::News || flowing_s - alert.raised_s < NEWS_S);
}
