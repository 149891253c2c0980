//! Writes a mission as a file that a person can read and edit.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;
use serde::Serialize;

use super::unwrapped;
use crate::input::FORMAT;
use crate::mission::check::waypoint_name;
use crate::mission::{
    Action, Call, Cue, Draft, Fault, LatLon, Member, Mission, Questionnaire, Request, Traffic,
    Trigger, Until,
};
use crate::world::{Lift, Point, Shape, Threat, Waypoint, Wind};

impl Mission {
    /// The text of a mission file, without the settings that are at their defaults. A mission with
    /// an origin is written in latitude and longitude, to about a millimetre; any other, exactly.
    pub fn to_toml(&self) -> String {
        File(self).to_string()
    }
}

struct File<'a>(&'a Draft);

impl Display for File<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let draft = self.0;
        self.settings(f)?;
        if !draft.wind.is_still() {
            writeln!(f, "\n[wind]\n{}", wind(draft.wind).join("\n"))?;
        }
        if draft.fleet.is_empty() {
            let Draft { aircraft, airframe, start, endurance_s, .. } = *draft;
            writeln!(f, "\n[uav]")?;
            self.aircraft(
                f,
                &Member { aircraft, airframe, start, endurance_s, ..Member::default() },
            )?;
            self.route(f, "waypoint", &draft.route)?;
        }
        for member in &draft.fleet {
            writeln!(f, "\n[[aircraft]]\nname = {}", value(&member.callsign))?;
            self.aircraft(f, member)?;
            self.route(f, "aircraft.waypoint", &member.route)?;
        }
        for Traffic { name, speed_mps, start_s, places } in &draft.traffic {
            writeln!(
                f,
                "\n[[traffic]]\nname = {}\nspeed_mps = {speed_mps}\nstart_s = {start_s}",
                value(name)
            )?;
            writeln!(
                f,
                "{}",
                places
                    .iter()
                    .map(|&place| self.position(place))
                    .format("\n\n[[traffic.waypoint]]\n")
            )?;
        }
        for threat in &draft.threats {
            writeln!(f, "\n[[threat]]\n{}", self.threat(threat).join("\n"))?;
        }
        for zone in &draft.zones {
            writeln!(f, "\n[[zone]]\nname = {}\nkeep = {}", value(&zone.name), value(&zone.keep))?;
            self.shape(f, &zone.shape)?;
        }
        draft.script.iter().try_for_each(|cue| self.event(f, cue))?;
        for asked in &draft.questionnaires {
            if let Questionnaire::Scale(scale) = asked {
                write!(f, "\n[[scale]]\n{}", toml::to_string(scale).unwrap_or_default())?;
            }
        }
        Ok(())
    }
}

impl File<'_> {
    fn aircraft(&self, f: &mut Formatter, member: &Member) -> fmt::Result {
        let Member { aircraft, start, .. } = member;
        writeln!(
            f,
            "{}\nheading_deg = {}",
            self.position(start.position),
            start.heading.degrees()
        )?;
        writeln!(f, "speed_mps = {}\nstep_s = {}", aircraft.speed_mps, aircraft.step_s)?;
        writeln!(f, "max_turn_deg = {}", aircraft.max_turn.degrees())?;
        if let Some(lift) = aircraft.lift {
            let kind = if let Lift::Wings(_) = lift { "fixed-wing" } else { "multirotor" };
            writeln!(f, "kind = \"{kind}\"\nmax_bank_deg = {}", lift.bank_deg())?;
        }
        unusual(f, "endurance_s", &member.endurance_s, &None)?;
        unusual(f, "airframe", &member.airframe, &Default::default())?;
        unusual(f, "start_s", &member.start_s, &0.0)?;
        unusual(f, "mode", &member.mode, &None)
    }

    fn route(&self, f: &mut Formatter, table: &str, route: &[Waypoint]) -> fmt::Result {
        for (number, waypoint) in (1..).zip(route) {
            let named = waypoint.name != waypoint_name(number, route.len());
            let keys = self.waypoint(waypoint);
            writeln!(f, "\n[[{table}]]  # {number}\n{}", keys[usize::from(!named)..].join("\n"))?;
            unusual(f, "speed_mps", &waypoint.speed_mps, &None)?;
        }
        Ok(())
    }

    fn settings(&self, f: &mut Formatter) -> fmt::Result {
        let (draft, usual) = (self.0, Draft::default());
        writeln!(f, "format = {FORMAT}\nname = {}", value(&draft.name))?;
        unusual(f, "summary", &draft.summary, &usual.summary)?;
        unusual(f, "briefing", &wrapped(&draft.briefing), &usual.briefing)?;
        if let Some(origin) = draft.origin {
            writeln!(f, "origin = [{}, {}]", origin.latitude(), origin.longitude())?;
        }
        unusual(f, "elevation_m", &draft.elevation_m, &usual.elevation_m)?;
        unusual(f, "units", &draft.units, &usual.units)?;
        draft.standoff_km.iter().try_for_each(|&km| writeln!(f, "{}", length("standoff", km)))?;
        draft
            .separation_km
            .iter()
            .try_for_each(|&km| writeln!(f, "{}", length("separation", km)))?;
        unusual(f, "guard", &!draft.unguarded, &true)?;
        unusual(f, "on_lost_link", &draft.on_lost_link, &None)?;
        unusual(f, "mode", &draft.mode, &usual.mode)?;
        unusual(f, "tolerance_deg", &draft.tolerance, &usual.tolerance)?;
        unusual(f, "window_s", &draft.window_s, &usual.window_s)?;
        unusual(f, "transparency", &draft.transparency, &usual.transparency)?;
        unusual(f, "milp_locked", &draft.milp_locked, &usual.milp_locked)?;
        unusual(f, "margin_steps", &draft.margin_steps, &usual.margin_steps)?;
        if draft.seed != usual.seed {
            writeln!(f, "seed = {}", draft.seed)?;
        }
        unusual(f, "reliability", &draft.reliability, &usual.reliability)?;
        unusual(f, "fault_kinds", &draft.fault_kinds, &usual.fault_kinds)?;
        let standard =
            draft.questionnaires.iter().filter(|q| !matches!(q, Questionnaire::Scale(_)));
        unusual(f, "questionnaires", &standard.collect(), &Vec::new())
    }

    fn shape(&self, f: &mut Formatter, shape: &Shape) -> fmt::Result {
        match shape {
            Shape::Circle { centre, radius_km } => {
                writeln!(f, "{}\n{}", self.position(*centre), length("radius", *radius_km))
            }
            Shape::Polygon(corners) => {
                let origin = self.origin_for(corners);
                let unit = if origin.is_some() { "lat_lon" } else { "km" };
                let rows = corners.iter().map(|&corner| pair(corner, origin));
                writeln!(f, "corners_{unit} = [\n  {},\n]", rows.format(",\n  "))
            }
        }
    }

    fn event(&self, f: &mut Formatter, Cue { when, action }: &Cue) -> fmt::Result {
        let moment = |stem, trigger| match trigger {
            Trigger::TimeS(seconds) => format!("{stem}_s = {seconds}"),
            Trigger::Waypoint(number) => format!("{stem}_waypoint = {number}"),
        };
        writeln!(f, "\n[[event]]\n{}\n{}", moment("at", *when), self.action(action))?;
        match action.until() {
            Some(Until::ElapsedS(seconds)) => writeln!(f, "for_s = {seconds}"),
            Some(Until::At(end)) => writeln!(f, "{}", moment("until", end)),
            Some(Until::End) | None => Ok(()),
        }
    }

    fn action(&self, action: &Action) -> String {
        let table = |keys: &[String]| format!("{{ {} }}", keys.join(", "));
        let subject = |name: &String| format!("threat = {}", value(name));
        let setting = match action {
            Action::For { callsign, action } => {
                return format!("aircraft = {}\n{}", value(callsign), self.action(action));
            }
            Action::Call(Call { callsign, request, within_s }) => {
                let call = |ask: &str, more: Option<String>| {
                    table(
                        &[format!("to = {}", value(callsign)), format!("ask = \"{ask}\"")]
                            .into_iter()
                            .chain(more)
                            .collect_vec(),
                    )
                };
                let asked = match request {
                    Request::Take | Request::Release => value(callsign),
                    Request::Return => call("return", None),
                    Request::Orbit => call("orbit", None),
                    Request::Resume => call("resume", None),
                    Request::Direct(name) => {
                        call("direct", Some(format!("waypoint = {}", value(name))))
                    }
                    Request::Mark(threat) => {
                        call("mark", Some(format!("threat = {}", table(&self.threat(threat)))))
                    }
                };
                format!("{asked}\nwithin_s = {within_s}")
            }
            Action::Noise { sigma_km, .. } => return length("noise", *sigma_km),
            Action::Appear(threat) | Action::Fault { fault: Fault::Phantom(threat), .. } => {
                table(&self.threat(threat))
            }
            Action::Vanish(name) | Action::Fault { fault: Fault::Missed(name), .. } => value(name),
            Action::Move { threat, to, over_s } => {
                table(&[subject(threat), self.position(*to), format!("over_s = {over_s}")])
            }
            Action::Resize { threat, radius_km } => {
                table(&[subject(threat), length("radius", *radius_km)])
            }
            Action::Fault { fault: Fault::Misplaced { threat, at }, .. } => {
                table(&[subject(threat), self.position(*at)])
            }
            Action::Target(target) => table(&self.waypoint(target)),
            Action::Wind(it) | Action::Fault { fault: Fault::Wind(it), .. } => table(&wind(*it)),
            Action::Mode(mode) => value(mode),
            Action::WindowS(seconds) => seconds.to_string(),
            Action::Message(text) => value(&wrapped(text)),
            Action::LostLink(_) => "true".into(),
            Action::Freeze(probes) => value(probes),
        };
        format!("{} = {setting}", action.key())
    }

    fn waypoint(&self, waypoint: &Waypoint) -> Vec<String> {
        self.circle(&waypoint.name, waypoint.position, waypoint.radius_km)
    }

    fn threat(&self, threat: &Threat) -> Vec<String> {
        let mut keys = self.circle(&threat.name, threat.centre, threat.radius_km);
        keys.extend(
            (threat.risk != Threat::DEFAULT_RISK).then(|| format!("risk = {}", threat.risk)),
        );
        keys
    }

    /// The name comes first.
    fn circle(&self, name: &str, centre: Point, radius_km: f64) -> Vec<String> {
        vec![format!("name = {}", value(&name)), self.position(centre), length("radius", radius_km)]
    }

    fn position(&self, point: Point) -> String {
        let origin = self.origin_for(&[point]);
        let key = if origin.is_some() { "lat_lon" } else { "position_km" };
        format!("{key} = {}", pair(point, origin))
    }

    /// The origin, if these points have a latitude and longitude: the map goes on past the antipode.
    fn origin_for(&self, points: &[Point]) -> Option<LatLon> {
        self.0.origin.filter(|_| points.iter().all(|point| point.length() < 19_000.0))
    }
}

fn wind(wind: Wind) -> [String; 2] {
    [format!("from_deg = {}", wind.from.degrees()), format!("speed_mps = {}", wind.speed_mps)]
}

fn pair(point: Point, origin: Option<LatLon>) -> String {
    let [first, second] =
        origin.map_or(point.to_array(), |origin| origin.to_earth(point).rounded().into());
    format!("[{first}, {second}]")
}

/// Under a kilometre, in metres if that reads back the same.
fn length(stem: &str, km: f64) -> String {
    match (km * 1e6).round() / 1000.0 {
        metres if km < 1.0 && metres / 1000.0 == km => format!("{stem}_m = {metres}"),
        _ => format!("{stem}_km = {km}"),
    }
}

fn unusual<T: Serialize + PartialEq>(
    f: &mut Formatter,
    key: &str,
    given: &T,
    usual: &T,
) -> fmt::Result {
    if given == usual { Ok(()) } else { writeln!(f, "{key} = {}", value(given)) }
}

/// Text, words and lists of words always have a TOML form.
fn value(value: &impl Serialize) -> String {
    toml::Value::try_from(value).map(|value| value.to_string()).unwrap_or_default()
}

/// Long prose in lines that fit an editor, unless that would change it.
fn wrapped(text: &str) -> String {
    let options = textwrap::Options::new(96)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let filled = textwrap::fill(text, options);
    if filled.contains('\n') && unwrapped(&filled) == text { filled + "\n" } else { text.into() }
}
