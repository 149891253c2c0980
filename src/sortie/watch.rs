//! Keeping watch: raising and clearing alerts along the path that will be flown as things stand.

use super::agenda::{Visit, visits};
use super::{Alert, Concern, Detail, Event, Hazard, INSTANT_S, Level, Picture, Sortie, Stretch};
use crate::world::Outlook;

/// How many legs past the next turn point are watched.
const LEGS_WATCHED: usize = 3;
/// The most threats and zones alerted on at once. In a dense field the rest would bury them.
const MOST_HAZARDS: usize = 6;
/// The best route often clips an edge. Within this share of the radius, and this risk in steps, that
/// is only an advisory: a warning on good advice would teach the operator to ignore warnings.
const GRAZE: (f64, f64) = (0.05, 0.25);

impl Sortie {
    /// Raises the alerts that now hold, and clears those that do not.
    pub(super) fn revise_alerts(&mut self) {
        let (wanted, due_s) = self.wanted_alerts();
        for old in self.picture.alerts.clone() {
            let Alert { concern, subject, .. } = old;
            if concern != Concern::News && !wanted.iter().any(|new| new.is(concern, &subject)) {
                self.emit(Event::Cleared { concern, subject });
            }
        }
        for new in wanted {
            let shift_s = |old: &Alert| old.due_s.unwrap_or(0.0) - new.due_s.unwrap_or(0.0);
            let stands =
                |old: &Alert| old.is(new.concern, &new.subject) && shift_s(old).abs() < 0.5;
            if !self.picture.alerts.iter().any(stands) {
                self.emit(Event::Raised(new));
            }
        }
        self.alerts_due_s = due_s;
    }

    /// The alerts that hold now, and the mission time until which they will.
    fn wanted_alerts(&self) -> (Vec<Alert>, f64) {
        let picture = &self.picture;
        let soon_s = picture.time_s + INSTANT_S;
        let arrival_s = self.agenda.arrivals_s().nth(picture.route_ahead().len().saturating_sub(1));
        let path = picture.expected_path();
        let mut visits = visits(&path, &picture.perceived);
        visits.retain(|visit| visit.to_s > soon_s && arrival_s.is_none_or(|s| visit.from_s < s));
        let edges = visits.iter().flat_map(|visit| [visit.from_s, visit.to_s]);
        let due_s = edges.filter(|&edge_s| edge_s > soon_s).fold(f64::INFINITY, f64::min);

        visits.sort_by_key(|visit| matches!(visit.hazard, Hazard::Threat(_)));
        let mut alerts: Vec<Alert> = Vec::new();
        for visit in visits {
            if alerts.len() == MOST_HAZARDS {
                break;
            }
            let (ahead, is_graze) = (visit.from_s > soon_s, picture.is_graze(&visit, &path));
            let is_cut_off = path.last().is_some_and(|last| last.to_s <= visit.to_s);
            let (level, concern) = match (&visit.hazard, ahead) {
                (Hazard::Zone(_), false) => (Level::Warning, Concern::Breach),
                (Hazard::Zone(_), true) => (Level::Warning, Concern::ZoneAhead),
                // How deep it goes is not yet in view.
                (_, true) if is_graze && is_cut_off => continue,
                _ if is_graze => (Level::Advisory, Concern::Graze),
                (Hazard::Threat(_), false) => (Level::Warning, Concern::Intrusion),
                (Hazard::Threat(_), true) => (Level::Caution, Concern::ThreatAhead),
            };
            let name = visit.hazard.name();
            if !alerts.iter().any(|alert| alert.is(concern, name)) {
                let mut alert = Alert::new(level, concern, name);
                alert.due_s = ahead.then_some(visit.from_s);
                alerts.push(alert);
            }
        }
        let blocked = picture.proposal.as_ref().and_then(|p| p.decision.no_way_round.as_ref());
        alerts.extend(blocked.map(|text| Alert::new(Level::Warning, Concern::NoWayRound, text)));
        alerts.extend(picture.link_lost.then(|| Alert::new(Level::Caution, Concern::LinkLost, "")));
        (alerts, due_s)
    }

    /// Puts news among the alerts.
    pub(super) fn announce(&mut self, level: Level, text: impl Into<String>) {
        if self.setup.detail == Detail::Full {
            self.emit(Event::Raised(Alert::new(level, Concern::News, text)));
        }
    }
}

impl Picture {
    fn is_graze(&self, visit: &Visit, path: &[Stretch]) -> bool {
        let Some(threat) = self.perceived.threats().get(visit.place) else { return false };
        let (mut nearest_km, mut risk_km) = (f64::INFINITY, 0.0);
        for Stretch { leg, .. } in path.iter().filter_map(|it| it.between(visit.from_s, visit.to_s))
        {
            nearest_km = nearest_km.min(leg.distance_km(threat.centre));
            risk_km += threat.risk * leg.depth_integral_km(threat.centre, threat.radius_km);
        }
        1.0 - nearest_km / threat.radius_km < GRAZE.0
            && risk_km / self.mission.aircraft.step_km() < GRAZE.1
    }

    /// The rest of this leg and the next few, if the operator does nothing more.
    fn expected_path(&self) -> Vec<Stretch> {
        let mut path = self.rest_of_leg();
        let Some(proposal) = &self.proposal else { return path };
        let (aircraft, order) = (self.mission.aircraft, self.next_order());
        let own;
        let outlook = match order.authority {
            authority if authority.is_advice() => &proposal.decision.outlook,
            super::Authority::Milp => {
                own = Outlook::of(&self.situation_at(proposal, &self.perceived), [order.turn]);
                &own
            }
            _ => &proposal.hold,
        };
        let mut from_s = proposal.at_s;
        for leg in outlook.legs(aircraft).take(LEGS_WATCHED) {
            let to_s = from_s + aircraft.seconds_for(leg.length_km());
            path.push(Stretch { from_s, to_s, leg });
            from_s = to_s;
        }
        path
    }
}
