//! A whole flight on one map, with its mistakes numbered.

use itertools::Itertools;
use ratatui::style::Style;

use crate::debrief::Debrief;
use crate::sortie::Picture;
use crate::ui::map::{Mark, Path, Scene, Stroke};

/// Mistakes past this many are not marked: they would hide the track.
const MARKED: usize = 99;

/// The true field and the track at a flight's end. The first nine mistakes are marked by their
/// numbers, and later ones by a labelled `#`.
pub fn track_scene<'a>(last: &'a Picture, debrief: &Debrief, style: Style) -> Scene<'a> {
    let mission = &last.mission;
    let mut scene = Scene::new(mission.start.position, &last.route, &last.truth, mission.units);
    let legs = last.track().map(|stretch| stretch.leg).collect_vec();
    scene.bounds = legs.iter().fold(scene.bounds, |bounds, leg| bounds.with(leg.end().position));
    scene.paths.push(Path { legs: legs.into(), stroke: Stroke::Flown, name: "flown" });
    scene.reached = last.reached.min(last.route.len().saturating_sub(1));
    scene.aircraft = (!last.route_ahead().is_empty()).then(|| last.pose());
    let start =
        Mark { position: mission.start.position, symbol: 'S', label: "start".into(), style };
    let mistakes = (1..).zip(debrief.mistakes.iter().take(MARKED)).map(|(number, mistake)| {
        let (symbol, label) = match char::from_digit(number, 10) {
            Some(digit) => (digit, String::new()),
            None => ('#', number.to_string()),
        };
        Mark { position: mistake.position, symbol, label, style }
    });
    scene.marks = mistakes.chain([start]).collect();
    // Of two marks in one cell, the one drawn last is seen.
    scene.marks.reverse();
    scene
}
