//! A whole flight on one map, with its mistakes numbered.

use ratatui::style::Style;

use crate::sortie::Picture;
use crate::training::debrief::Debrief;
use crate::ui::map::{Bounds, Mark, Scene};
use crate::ui::panels::track_scene;

/// Mistakes past this many are not marked: they would hide the track.
const MARKED: usize = 20;

/// The true field and the track at a flight's end. The first nine mistakes are marked by their
/// numbers, and later ones by a labelled `#`.
pub fn marked_track<'a>(last: &'a Picture, debrief: &Debrief, style: Style) -> Scene<'a> {
    let mut scene = track_scene(last);
    let ends = last.track().map(|stretch| stretch.leg.end().position);
    scene.bounds = ends.fold(scene.bounds, Bounds::with);
    if last.route_ahead().is_empty() {
        (scene.reached, scene.aircraft) = (last.route.len().saturating_sub(1), None);
    }
    let mistakes = (1..).zip(debrief.mistakes.iter().take(MARKED)).map(|(number, mistake)| {
        let (symbol, label) = match char::from_digit(number, 10) {
            Some(digit) => (digit, String::new()),
            None => ('#', number.to_string()),
        };
        Mark { position: mistake.position, symbol, label, style }
    });
    let position = last.mission.start.position;
    let start = Mark { position, symbol: 'S', label: "start".into(), style: Style::new() };
    scene.marks = mistakes.chain([start]).collect();
    // Of two marks in one cell, the one drawn last is seen.
    scene.marks.reverse();
    scene
}
