//! `[[event]]`: a moment, one action, and for a lasting action its end.

use serde::Deserialize;

use super::measure::{Ruler, at_most_one, length, placed};
use super::tables::{RawThreat, RawWaypoint, RawWind};
use crate::input::{Flaw, Within};
use crate::mission::{Action, Call, Cue, Fault, Member, Mode, Probe, Request, Trigger, Until};
use crate::world::Aircraft;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawEvent {
    at_s: Option<f64>,
    at_waypoint: Option<usize>,
    aircraft: Option<String>,
    call: Option<Box<RawCall>>,
    hand_in: Option<String>,
    hand_out: Option<String>,
    within_s: Option<f64>,
    appear: Option<Box<RawThreat>>,
    vanish: Option<String>,
    r#move: Option<Box<RawMove>>,
    resize: Option<RawResize>,
    target: Option<Box<RawWaypoint>>,
    wind: Option<RawWind>,
    wrong_wind: Option<RawWind>,
    mode: Option<Mode>,
    window_s: Option<f64>,
    message: Option<String>,
    lost_link: Option<bool>,
    noise_km: Option<f64>,
    noise_m: Option<f64>,
    noise_nm: Option<f64>,
    freeze: Option<Vec<Probe>>,
    missed: Option<String>,
    phantom: Option<Box<RawThreat>>,
    misplaced: Option<Box<RawMisplaced>>,
    for_s: Option<f64>,
    until_s: Option<f64>,
    until_waypoint: Option<usize>,
}

placed! {
    struct RawMove {
        threat: String,
        over_s: Option<f64>,
    }
}

placed! {
    struct RawMisplaced {
        threat: String,
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawResize {
    threat: String,
    radius_km: Option<f64>,
    radius_m: Option<f64>,
    radius_nm: Option<f64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawCall {
    to: String,
    ask: RawAsk,
    waypoint: Option<String>,
    threat: Option<RawThreat>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RawAsk {
    Return,
    Orbit,
    Resume,
    Direct,
    Mark,
}

impl RawCall {
    fn resolve(self, ruler: &Ruler) -> Result<(String, Request), Flaw> {
        let request = match (self.ask, self.waypoint, self.threat) {
            (RawAsk::Return, None, None) => Request::Return,
            (RawAsk::Orbit, None, None) => Request::Orbit,
            (RawAsk::Resume, None, None) => Request::Resume,
            (RawAsk::Direct, Some(name), None) => Request::Direct(name),
            (RawAsk::Mark, None, Some(threat)) => {
                Request::Mark(threat.resolve(ruler).key("threat")?)
            }
            _ => {
                let remedy = "give `waypoint` with \"direct\", `threat` with \"mark\", and neither with any other";
                return Err(Flaw::new("the call's keys do not fit what it asks", remedy).key("ask"));
            }
        };
        Ok((self.to, request))
    }
}

impl RawEvent {
    /// An event of a script.
    pub fn cue(self, ruler: &Ruler, aircraft: Aircraft, fleet: &[Member]) -> Result<Cue, Flaw> {
        let remedy = "add `at_s` (seconds from the start) or `at_waypoint` (1 is the first)";
        let when = self
            .when()?
            .ok_or_else(|| Flaw::new("the event does not say when it happens", remedy))?;
        Ok(Cue { when, action: self.action(ruler, aircraft, fleet)? })
    }

    pub fn when(&self) -> Result<Option<Trigger>, Flaw> {
        let moment = at_most_one([
            ("at_s", (), self.at_s.map(Trigger::TimeS)),
            ("at_waypoint", (), self.at_waypoint.map(Trigger::Waypoint)),
        ])?;
        Ok(moment.map(|(_, (), trigger)| trigger))
    }

    pub fn action(
        mut self,
        ruler: &Ruler,
        first: Aircraft,
        fleet: &[Member],
    ) -> Result<Action, Flaw> {
        let (callsign, is_timed) = (self.aircraft.take(), self.within_s.is_some());
        let aircraft = fleet
            .iter()
            .find(|it| Some(&it.callsign) == callsign.as_ref())
            .map_or(first, |it| it.aircraft);
        let end = at_most_one([
            ("for_s", (), self.for_s.map(Until::ElapsedS)),
            ("until_s", (), self.until_s.map(|seconds| Until::At(Trigger::TimeS(seconds)))),
            ("until_waypoint", (), self.until_waypoint.map(|n| Until::At(Trigger::Waypoint(n)))),
        ])?;
        let until = end.map_or(Until::End, |(_, (), until)| until);
        let mut actions = self.actions(ruler, aircraft, until)?;
        let remedy = "add an action, such as `appear`, `vanish`, `mode`, `message` or `missed`";
        let action = actions.next().ok_or_else(|| Flaw::new("the event does nothing", remedy))?;
        if let Some(second) = actions.next() {
            let cause = format!("the event has both `{}` and `{}`", action.key(), second.key());
            return Err(Flaw::new(cause, "give each action its own [[event]]").key(second.key()));
        }
        if is_timed && !matches!(action, Action::Call(_)) {
            return Err(
                Flaw::new("only a call or a hand-over has `within_s`", "remove it").key("within_s")
            );
        }
        let action = match callsign {
            Some(callsign) => Action::For { callsign, action: action.into() },
            None => action,
        };
        match end {
            Some((key, ..)) if action.until().is_none() => Err(Flaw::new(
                format!("`{}` happens once, so it cannot have `{key}`", action.key()),
                "remove that, and undo the change with a later event",
            )
            .key(key)),
            _ => Ok(action),
        }
    }

    /// Every action that the table's keys name.
    fn actions(
        self,
        ruler: &Ruler,
        aircraft: Aircraft,
        until: Until,
    ) -> Result<impl Iterator<Item = Action>, Flaw> {
        if self.lost_link == Some(false) {
            let remedy = "end a lost link with `for_s` or `until_s` in the event that starts it";
            return Err(Flaw::new("`lost_link` can only be true", remedy).key("lost_link"));
        }
        let noise_km = ruler.optional_length(length!(self, noise_km, noise_m, noise_nm))?;
        let fault = |fault| Action::Fault { fault, until };
        let moved = self.r#move.map(|raw| {
            let to = ruler.position(raw.position())?;
            Ok(Action::Move { threat: raw.threat, to, over_s: raw.over_s.unwrap_or(0.0) })
        });
        let resized = self.resize.map(|raw| {
            let radius_km = ruler.length(length!(raw, radius_km, radius_m, radius_nm))?;
            Ok(Action::Resize { threat: raw.threat, radius_km })
        });
        let misplaced = self.misplaced.map(|raw| {
            Ok(Fault::Misplaced { at: ruler.position(raw.position())?, threat: raw.threat })
        });
        let threat = |raw: Option<Box<RawThreat>>| raw.map(|raw| raw.resolve(ruler)).transpose();
        let target = self.target.map(|raw| raw.resolve(ruler, aircraft));
        let call = |(callsign, request)| {
            Action::Call(Call {
                callsign,
                request,
                within_s: self.within_s.unwrap_or(Call::USUAL_S),
            })
        };
        let actions = [
            self.call.map(|raw| raw.resolve(ruler)).transpose().key("call")?.map(call),
            self.hand_in.map(|callsign| call((callsign, Request::Take))),
            self.hand_out.map(|callsign| call((callsign, Request::Release))),
            threat(self.appear).key("appear")?.map(Action::Appear),
            self.vanish.map(Action::Vanish),
            moved.transpose().key("move")?,
            resized.transpose().key("resize")?,
            target.transpose().key("target")?.map(Action::Target),
            self.wind.map(RawWind::resolve).transpose().key("wind")?.map(Action::Wind),
            self.wrong_wind
                .map(RawWind::resolve)
                .transpose()
                .key("wrong_wind")?
                .map(Fault::Wind)
                .map(fault),
            self.mode.map(Action::Mode),
            self.window_s.map(Action::WindowS),
            self.message.as_deref().map(super::tables::unwrapped).map(Action::Message),
            self.lost_link.map(|_| Action::LostLink(until)),
            noise_km.map(|sigma_km| Action::Noise { sigma_km, until }),
            self.freeze.map(Action::Freeze),
            self.missed.map(Fault::Missed).map(fault),
            threat(self.phantom).key("phantom")?.map(Fault::Phantom).map(fault),
            misplaced.transpose().key("misplaced")?.map(fault),
        ];
        Ok(actions.into_iter().flatten())
    }
}
