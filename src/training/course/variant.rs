//! Variants of a drill: the same problem, turned or mirrored on the map.
//!
//! Only the eight symmetries of a square are used. They keep every distance and angle exactly, so
//! each variant is as hard as the drill. Its author's words are never rewritten: a variant that
//! could make them untrue is left out.

use std::fmt;

use itertools::Itertools;

use crate::input::Flaw;
use crate::mission::{Action, Draft, Fault, Mission, Questionnaire, Request};
use crate::world::{Heading, Point, Shape, Side};

/// East and west change places if it is mirrored, and then the map is turned clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    is_mirrored: bool,
    quarter_turns: u8,
}

impl Variant {
    pub const AS_WRITTEN: Self = Self { is_mirrored: false, quarter_turns: 0 };

    /// The drill as written, then its other variants. Those that keep the map's proportions, and
    /// so its scale on the screen, come first. A mission at a real place has no others.
    /// `said_of_it` is whatever else the trainee reads about it.
    pub fn all_of(mission: &Mission, said_of_it: &str) -> Vec<Self> {
        let said = Directions::of(&format!("{}. {said_of_it}", text_of(mission)));
        let all = itertools::iproduct!([0, 2, 1, 3], [false, true])
            .map(|(quarter_turns, is_mirrored)| Self { is_mirrored, quarter_turns })
            .filter(|&it| it == Self::AS_WRITTEN || mission.origin.is_none() && it.keeps(&said));
        let mut kept: Vec<(Self, Draft)> = Vec::new();
        for variant in all {
            let mut draft = Draft::clone(mission);
            variant.redraw(&mut draft);
            // A symmetrical drill is its own mirror image.
            if kept.iter().all(|(_, other)| *other != draft) {
                kept.push((variant, draft));
            }
        }
        kept.into_iter().map(|(variant, _)| variant).collect()
    }

    pub fn apply(self, mission: &Mission) -> Result<Mission, Flaw> {
        mission.edited(|draft| self.redraw(draft))
    }

    /// How it differs from the drill as written, if it does.
    pub fn words(self) -> Option<String> {
        (self != Self::AS_WRITTEN).then(|| self.to_string())
    }

    fn keeps(self, said: &Directions) -> bool {
        let is_true = |is_said: bool, axis| !is_said || self.point(axis) == axis;
        is_true(said.east_west, Point::X)
            && is_true(said.north_south, Point::Y)
            && !(said.sides && self.is_mirrored)
    }

    fn point(self, point: Point) -> Point {
        let point = if self.is_mirrored { Point::new(-point.x, point.y) } else { point };
        // Adding zero turns -0 into 0.
        (0..self.quarter_turns).fold(point, |point, _| -point.perp()) + 0.0
    }

    fn heading(self, heading: Heading) -> Heading {
        let degrees = if self.is_mirrored { -heading.degrees() } else { heading.degrees() };
        Heading::from_degrees(degrees + 90.0 * f64::from(self.quarter_turns))
    }

    fn redraw(self, draft: &mut Draft) {
        // Every part is named, so that one which is added cannot be left unturned by oversight.
        #[rustfmt::skip]
        let Draft {
            start, route, threats, zones, passes, script, wind, fleet, traffic, separation_km: _,
            name: _, summary: _, briefing: _, origin: _, elevation_m: _, units: _, aircraft: _,
            airframe: _, standoff_km: _, unguarded: _, on_lost_link: _, mode: _, tolerance: _,
            window_s: _, transparency: _, milp_locked: _, margin_steps: _, seed: _, reliability: _,
            fault_kinds: _, questionnaires: _, endurance_s: _,
        } = draft;
        let winds = script.iter_mut().filter_map(|cue| cue.action.wind_mut());
        winds
            .chain([wind])
            .filter(|it| !it.is_still())
            .for_each(|it| it.from = self.heading(it.from));
        let mut places = Vec::new();
        for (start, route) in
            fleet.iter_mut().map(|it| (&mut it.start, &mut it.route)).chain([(start, route)])
        {
            start.heading = self.heading(start.heading);
            places.extend(
                route
                    .iter_mut()
                    .map(|waypoint| &mut waypoint.position)
                    .chain([&mut start.position]),
            );
        }
        let corners = zones.iter_mut().flat_map(|zone| match &mut zone.shape {
            Shape::Circle { centre, .. } => std::slice::from_mut(centre),
            Shape::Polygon(corners) => corners.as_mut_slice(),
        });
        places
            .into_iter()
            .chain(traffic.iter_mut().flat_map(|it| &mut it.places))
            .chain(threats.iter_mut().map(|threat| &mut threat.centre))
            .chain(corners)
            .chain(script.iter_mut().filter_map(|cue| place_of(&mut cue.action)))
            .for_each(|point| *point = self.point(*point));
        for pass in passes.iter_mut().filter(|_| self.is_mirrored) {
            pass.side = Side::of(-pass.side.sign());
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.is_mirrored, 90 * u32::from(self.quarter_turns)) {
            (false, 0) => write!(f, "as written"),
            (true, 0) => write!(f, "mirrored"),
            (false, degrees) => write!(f, "turned {degrees}"),
            (true, degrees) => write!(f, "mirrored and turned {degrees}"),
        }
    }
}

fn place_of(action: &mut Action) -> Option<&mut Point> {
    use Action::*;
    match action {
        Appear(threat) | Fault { fault: self::Fault::Phantom(threat), .. } => {
            Some(&mut threat.centre)
        }
        Move { to: place, .. } | Fault { fault: self::Fault::Misplaced { at: place, .. }, .. } => {
            Some(place)
        }
        Target(waypoint) => Some(&mut waypoint.position),
        For { action, .. } => place_of(std::sync::Arc::make_mut(action)),
        Call(call) => {
            if let Request::Mark(threat) = &mut call.request {
                Some(&mut threat.centre)
            } else {
                None
            }
        }
        Fault { fault: self::Fault::Missed(_) | self::Fault::Wind(_), .. } | Wind(_) => None,
        Vanish(_) | Resize { .. } | Mode(_) | WindowS(_) | Message(_) | LostLink(_) => None,
        Noise { .. } | Freeze(_) => None,
    }
}

/// All of its author's words that a trainee may read.
fn text_of(mission: &Mission) -> String {
    let scripted = mission.script.iter().filter_map(|cue| match cue.action.bare() {
        Action::Message(text) => Some(text),
        Action::Target(waypoint) => Some(&waypoint.name),
        Action::Appear(threat) | Action::Fault { fault: Fault::Phantom(threat), .. } => {
            Some(&threat.name)
        }
        _ => None,
    });
    let asked = mission.questionnaires.iter().filter_map(|asked| match asked {
        Questionnaire::Scale(scale) => Some(&scale.question),
        _ => None,
    });
    let mut texts = [&mission.name, &mission.briefing]
        .into_iter()
        .chain(
            mission
                .fleet
                .iter()
                .flat_map(|it| &it.route)
                .chain(&mission.route)
                .map(|waypoint| &waypoint.name),
        )
        .chain(mission.fleet.iter().map(|it| &it.callsign))
        .chain(mission.threats.iter().map(|threat| &threat.name))
        .chain(mission.zones.iter().map(|zone| &zone.name))
        .chain(scripted)
        .chain(asked);
    texts.join(". ")
}

/// The kinds of direction that some English text may be giving.
#[derive(Debug, Default, PartialEq)]
struct Directions {
    east_west: bool,
    north_south: bool,
    /// Left and right, which a turn keeps and a mirror does not.
    sides: bool,
}

impl Directions {
    /// It errs toward finding one, as that only costs a variant.
    fn of(text: &str) -> Self {
        let (text, mut said) = (text.to_lowercase().replace('°', " degrees"), Self::default());
        for clause in text.split(['.', ',', ';', ':', '!', '?']) {
            let words = clause.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
            for (before, word, after) in [""].into_iter().chain(words).chain([""]).tuple_windows() {
                let begins = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
                let is_number = word.starts_with(|c: char| c.is_ascii_digit());
                let is_bearing = ["ne", "nw", "se", "sw", "deg", "degrees"].contains(&word)
                    || is_number
                        && (word.len() == 3 && word.starts_with('0')
                            || ["heading", "bearing", "course", "track"].contains(&before))
                    || begins(&["northe", "northw", "southe", "southw"]) && !word.ends_with("hern");
                // As in "your map is right".
                let means_true = word == "right"
                    && after.is_empty()
                    && ["is", "are", "always", "usually"].contains(&before);
                said.east_west |= is_bearing || begins(&["east", "west"]);
                said.north_south |= is_bearing || begins(&["north", "south"]);
                said.sides |= !means_true
                    && begins(&[
                        "left",
                        "right",
                        "port",
                        "starboard",
                        "clock",
                        "anticlock",
                        "counterclock",
                    ]);
            }
        }
        said
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directions_are_found_in_text() {
        for (text, expected) in [
            ("Your map is right, at least. Give your own heading.", [false, false, false]),
            ("The target has moved East.", [true, false, false]),
            ("the northern ridge", [false, true, false]),
            ("Fly north-west", [true, true, false]),
            ("southeast", [true, true, false]),
            ("Hold heading 270", [true, true, false]),
            ("Steer 090", [true, true, false]),
            ("SAM 1 is right of the track", [false, false, true]),
            ("It is at 3 o’clock", [false, false, true]),
        ] {
            let Directions { east_west, north_south, sides } = Directions::of(text);
            assert_eq!([east_west, north_south, sides], expected, "{text}");
        }
    }
}
