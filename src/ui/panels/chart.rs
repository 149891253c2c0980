//! The map of a flight, and the MILP's beside it.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;

use super::Panels;
use crate::mission::{Mission, Mode, Transparency};
use crate::session::Picture;
use crate::supervise::{Correction, Progress};
use crate::ui::Theme;
use crate::ui::keys::HelpSection;
use crate::ui::map::{Bounds, Mark, Path, Scene, Stroke, View};
use crate::world::{Curve, Forecast};

/// With less room than this for two maps, the MILP's plan is laid over the one.
const TWO_MAPS_WIDTH: u16 = 66;
/// The most arcs of the track drawn in flight, so that a frame costs no more however long it has been.
const TRAIL: usize = 5000;

/// The most legs drawn of the way of an aircraft that is being kept clear of.
const OTHERS_LEGS: usize = 40;

/// The view that a mission opens with.
pub fn view_for(mission: &Mission) -> View {
    if mission.fleet.len() > 1 {
        return View::default();
    }
    let bounds = Bounds::of(mission.start.position, &mission.route, mission.environment().at(0.0));
    // Close up, it holds a waypoint on either side, and from 20 to 60 legs.
    let (spacing_km, step_km) =
        (mission.route_km() / mission.route.len() as f64, mission.aircraft.step_km());
    View::suiting(bounds, (2.5 * spacing_km).max(20.0 * step_km).min(60.0 * step_km))
}

/// A mission before it is flown.
pub fn mission_scene(mission: &Mission) -> Scene<'_> {
    let scene = Scene::new(
        mission.start.position,
        &mission.route,
        mission.environment().at(0.0),
        mission.units,
    );
    let places = mission
        .fleet
        .iter()
        .flat_map(|it| it.route.iter().map(|it| it.position).chain([it.start.position]));
    Scene {
        aircraft: Some(mission.start),
        callsign: mission.fleet.first().map_or("", |it| &it.callsign),
        others: mission
            .fleet
            .iter()
            .skip(1)
            .map(|it| (it.start, &*it.callsign, Style::new()))
            .collect(),
        leg_start: Some(mission.start.position),
        bounds: places.fold(scene.bounds, Bounds::with),
        ..scene
    }
}

/// A flight so far, on the true field, with no advice.
pub fn track_scene(picture: &Picture) -> Scene<'_> {
    scene_with_trail(picture, usize::MAX)
}

/// The frame is the mission's own, so that a threat on the move does not keep shifting it.
pub fn bounds_of(picture: &Picture) -> Bounds {
    let (mission, first) = (&picture.mission, &picture.fleet[0].progress);
    let others = picture.fleet[1..].iter().map(|own| &own.progress);
    let places =
        others.flat_map(|it| it.route.iter().map(|it| it.position).chain([it.start.position]));
    places.fold(
        Bounds::of(first.start.position, &first.route, mission.environment().at(0.0)),
        Bounds::with,
    )
}

fn scene_with_trail(picture: &Picture, arcs: usize) -> Scene<'_> {
    let (mission, progress) = (&picture.mission, &picture.selected().progress);
    let trail = |progress: &Progress, arcs| {
        let mut track: Vec<_> =
            progress.track().rev().take(arcs).map(|segment| segment.curve).collect();
        track.reverse();
        track
    };
    let others =
        picture.fleet.iter().enumerate().filter(|it| it.0 != picture.place()).map(|it| it.1);
    // In flight, the others' whole tracks would bury the selected aircraft's paths.
    let tracked = others.clone().filter(|_| arcs == usize::MAX);
    let mut paths: Vec<_> =
        tracked.map(|own| Path::new(trail(&own.progress, arcs), Stroke::Flown, "")).collect();
    paths.push(Path::new(trail(progress, arcs), Stroke::Flown, "flown"));
    let flying = others
        .filter(|own| own.outcome.is_none())
        .map(|own| (own.progress.pose(), &*own.callsign, Style::new().bold()));
    let traffic = mission.traffic.iter().filter_map(|it| {
        Some((it.pose_at(picture.clock.time_s)?, &*it.name, Style::new().italic()))
    });
    Scene {
        field: picture.map(),
        route: &progress.route,
        reached: progress.reached,
        leg_start: Some(progress.leg_start(progress.reached)),
        aircraft: Some(progress.pose()),
        paths,
        callsign: &picture.selected().callsign,
        others: flying.chain(traffic).collect(),
        ..Scene::within(bounds_of(picture), mission.environment().at(0.0), mission.units)
    }
}

/// The map's symbols, for a help page.
pub fn legend() -> HelpSection {
    let rows = [
        ("^ (X)", "aircraft, next waypoint"),
        (":+: ->", "threat, and its motion"),
        ("#=# ~ o", "keep-out, fence, your mark"),
        ("a b c", "the advised way, others"),
        ("! * ·", "straight on, yours, route"),
        ("m @", "MILP's plan, via-point"),
    ];
    HelpSection { title: "Symbols", rows: rows.map(|(a, b)| (a.into(), b.into())).into() }
}

impl Panels<'_> {
    pub(super) fn draw_maps(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let mut scene = self.ground(theme);
        let plan = (self.fresh_comparison())
            .and_then(|comparison| comparison.plan.as_ref().ok())
            .map(|plan| Path::new(self.legs(plan, usize::MAX), Stroke::Milp, "MILP"));
        let mut first = area;
        if self.shown.comparing && area.width >= TWO_MAPS_WIDTH {
            let second;
            [first, second] = area.layout(&Layout::horizontal([Constraint::Fill(1); 2]));
            // The same size, so that the two have the same scale.
            first.width = first.width.min(second.width);
            let mut beside = scene.clone();
            let title = if plan.is_some() { "MILP" } else { "MILP: no plan" };
            beside.paths.extend(plan);
            beside.draw(title, self.view, Rect { width: first.width, ..second }, buffer, theme);
        } else {
            scene.paths.extend(plan);
        }
        self.add_advice(&mut scene, theme);
        scene.draw("Map", self.view, first, buffer, theme);
    }

    /// What both maps show.
    fn ground(&self, theme: &Theme) -> Scene<'_> {
        let picture = self.picture;
        let mut scene = scene_with_trail(picture, TRAIL);
        let yielding = self.own.proposal.as_ref().and_then(|it| it.decision.yielding.as_ref());
        scene.paths.splice(
            0..0,
            yielding.map(|it| Path::new(self.way_of(&it.name), Stroke::Other, "the other")),
        );
        scene.paths.push(Path::new(self.own.rest_of_leg().curves(), Stroke::Committed, ""));
        scene.marks.clone_from(&self.marks);
        scene.ghosts.clone_from(&self.ghosts);
        let marked =
            |it: &Correction| if let Correction::Mark(it) = it { Some(it.clone()) } else { None };
        scene.reported = picture.corrections.iter().filter_map(marked).collect();
        let stressed = self
            .own
            .alerts
            .iter()
            .filter_map(|it| Some((it.concern.hazard()?, theme.level(it.level))));
        scene.stressed = stressed.collect();
        scene
    }

    fn add_advice(&self, scene: &mut Scene, theme: &Theme) {
        let is_full = self.shows(Transparency::Full);
        if let Some(proposal) = &self.own.proposal {
            let decision = &proposal.decision;
            let name = if proposal.prompt && self.own.mode != Mode::Exception {
                "if accepted"
            } else {
                "advised"
            };
            let is_holding = !self.own.next_turning().authority.is_advice();
            if is_full && self.shown.preview.is_none() && (proposal.prompt || is_holding) {
                // A held heading can run on for ever; as far as the advice goes is enough to compare.
                let legs = self.legs(&proposal.hold, decision.forecast.turns.len().max(3));
                scene.paths.push(Path::new(legs, Stroke::Held, "straight on"));
            }
            for (way, letter) in decision.ways.iter().skip(1).zip('b'..).filter(|_| is_full) {
                scene.paths.push(Path::new(
                    self.legs(&way.forecast, usize::MAX),
                    Stroke::Way(letter),
                    "",
                ));
            }
            // What is asked for, or was agreed to, is always drawn. The rest of the way is fainter.
            let count = self.own.legs_shown(proposal);
            let mut legs = self.legs(&decision.forecast, if is_full { usize::MAX } else { count });
            let later = legs.split_off(count.min(legs.len()));
            let is_asked = proposal.prompt || self.own.agreed_path().is_some();
            scene.paths.push(Path::new(
                later,
                if is_asked { Stroke::Later } else { Stroke::Advised },
                "",
            ));
            scene.paths.push(Path::new(legs, Stroke::Advised, name));
            let via = decision.via.iter().filter(|_| self.shows(Transparency::Rules));
            scene.marks.extend(via.map(|&position| Mark {
                position,
                symbol: Mark::VIA,
                label: String::new(),
                style: theme.good,
            }));
        }
        if let Some(preview) = &self.shown.preview {
            scene.paths.push(Path::new(self.legs(preview, usize::MAX), Stroke::Own, "yours"));
        }
        let Some(drafted) = &self.drafted else { return };
        if let Some(Ok(preview)) = drafted.preview {
            let count = if is_full { usize::MAX } else { preview.manoeuvre.legs };
            scene.paths.push(Path::new(
                self.legs(&preview.forecast, count),
                Stroke::Own,
                "as ordered",
            ));
        }
        scene.reported.extend(drafted.mark.clone());
        scene.cursor = drafted.cursor;
    }

    /// Where another aircraft is going.
    fn way_of(&self, name: &str) -> Vec<Curve> {
        let (picture, now_s) = (self.picture, self.picture.clock.time_s);
        let Some(other) = picture.place_of(name).map(|place| &picture.fleet[place]) else {
            let traffic = picture.mission.traffic.iter().filter(|it| it.name == name);
            return traffic
                .flat_map(|it| it.trajectory().between(now_s, f64::MAX).curves())
                .collect();
        };
        let turns = other.turns_after(other.expected_turning()).take(OTHERS_LEGS);
        let later =
            other.proposal.iter().map(|it| other.situation_at(it, &picture.truth)).zip([turns]);
        let later =
            later.flat_map(|(from, turns)| from.fly_turns(turns).map(|(_, leg)| leg.segment.curve));
        other.rest_of_leg().curves().into_iter().chain(later).collect()
    }

    fn legs(&self, forecast: &Forecast, most: usize) -> Vec<Curve> {
        forecast.curves(self.own.progress.aircraft).take(most).collect()
    }
}
