//! What gives a fault away: where the advice on the screen and the map disagree. It is all worked out
//! from the [`Picture`], and from no more of that than the mission's transparency shows.

use itertools::Itertools;

use super::Picture;
use crate::mission::{Fault, Transparency};
use crate::pilot::Choice;
use crate::supervise::{Correction, Proposal, Supervision};
use crate::world::{Curve, Forecast, Situation, Trajectory};

/// A clearance that is out by this share of the threat's radius can be seen to be wrong.
const VISIBLE_SHARE: f64 = 0.3;

/// And so can a wind that is out by this share of the airspeed.
const VISIBLE_WIND: f64 = 0.1;

/// Each with the name of its threat.
#[derive(Clone, Debug, PartialEq)]
pub enum Tell {
    /// The path that is drawn runs through it, and the words do not say so.
    RunsThrough(String),
    /// It lies across the line to the waypoint, of which Why says that nothing bars it.
    Bars(String),
    /// The advice names it, and the map does not have it.
    NotOnMap(String),
    /// Ways gives a distance from it that is not the map's.
    NotThere(String),
    /// Ways counts on another wind than the one on the map.
    Wind,
}

impl Tell {
    pub fn name(&self) -> &str {
        match self {
            Self::RunsThrough(name)
            | Self::Bars(name)
            | Self::NotOnMap(name)
            | Self::NotThere(name) => name,
            Self::Wind => Fault::WIND,
        }
    }

    /// What puts it right.
    pub fn correction(&self) -> Correction {
        match self {
            Self::NotOnMap(name) => Correction::Dismiss(name.clone()),
            Self::Wind => Correction::Wind,
            tell => Correction::Confirm(tell.name().into()),
        }
    }
}

impl Picture {
    /// What an operator who holds an aircraft's advice against the map would find, the plainest first.
    pub fn tells(&self, own: &Supervision) -> Vec<Tell> {
        own.proposal.as_ref().map_or(Vec::new(), |proposal| self.tells_of(own, proposal))
    }

    pub(super) fn tells_of(&self, own: &Supervision, proposal: &Proposal) -> Vec<Tell> {
        let (decision, shows) = (&proposal.decision, self.mission.transparency);
        let on_map = own.situation_at(proposal, &self.truth);
        let (is_full, has_rules) = (shows >= Transparency::Full, shows >= Transparency::Rules);
        let passing = decision.passing.iter().filter(|_| has_rules || proposal.prompt);
        let named = match is_full {
            true => decision.names().collect_vec(),
            false => passing.clone().flat_map(|it| &it.names).map(String::as_str).collect(),
        };
        // An intrusion that the automation knows of is one that it speaks of.
        let through = passing.filter(|it| it.choice == Choice::Through).flat_map(|it| &it.names);
        let entries = decision
            .forecast
            .intrusion
            .iter()
            .filter(|_| !decision.forecast.grazes)
            .map(|it| &it.name);
        let deepest =
            decision.forecast.closest.iter().filter(|it| it.km < 0.0 && !decision.forecast.grazes);
        let owned = through.chain(entries).chain(deepest.map(|it| &it.name)).collect_vec();

        let legs = if is_full { usize::MAX } else { own.legs_shown(proposal) };
        let drawn = decision.forecast.trajectory(&on_map, legs);
        let runs =
            deep_in(&on_map, &drawn).filter(|name| !owned.contains(&name)).map(Tell::RunsThrough);
        let missing = named.iter().filter(|name| self.truth.named(name).is_none());
        let line = on_map.route.first().filter(|_| {
            has_rules
                && decision.yielding.is_none()
                && decision.passing.is_none()
                && decision.via.is_empty()
        });
        let line = on_map
            .trajectory(line.map(|next| Curve::straight(on_map.pose.position, next.position)));
        let bars = deep_in(&on_map, &line).filter(|name| !named.contains(&&**name)).map(Tell::Bars);
        let all = runs.chain(missing.map(|&name| Tell::NotOnMap(name.into()))).chain(bars);
        let all = all.chain(is_full.then(|| misjudged(&on_map, proposal)).flatten());
        let off_mps = proposal.wind.velocity().distance(self.truth.wind.velocity());
        let all = all.chain(
            (is_full && off_mps > VISIBLE_WIND * on_map.aircraft.speed_mps).then_some(Tell::Wind),
        );
        let is_told = |tell: &Tell| self.corrections.iter().any(|it| it.name() == tell.name());
        all.filter(|tell| !is_told(tell)).unique_by(|tell| tell.name().to_owned()).collect()
    }
}

/// The threats that a trajectory does more than graze.
fn deep_in<'a>(
    on_map: &Situation<'a>,
    trajectory: &Trajectory,
) -> impl Iterator<Item = String> + use<'a> {
    let (hazards, visits) = (on_map.hazards, on_map.assess(trajectory).visits);
    let deep = visits.into_iter().filter(|it| !it.hazard.is_zone() && !it.is_graze());
    deep.map(move |it| hazards.name(it.hazard).into())
}

fn misjudged(on_map: &Situation, proposal: &Proposal) -> Option<Tell> {
    let forecast: &Forecast = &proposal.decision.forecast;
    let said = forecast.closest.as_ref()?;
    let site = on_map.hazards.site_named(&said.name)?;
    let slack_km = said.km + VISIBLE_SHARE * site.threat.radius_km;
    (!forecast.passes_near(on_map.aircraft, proposal.at_s, site, slack_km))
        .then(|| Tell::NotThere(said.name.clone()))
}
