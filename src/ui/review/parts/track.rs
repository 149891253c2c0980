//! A whole flight on one map, with its mistakes numbered.

use ratatui::style::Style;

use crate::session::Flight;
use crate::training::debrief::Debrief;
use crate::ui::map::{Bounds, Mark, Scene};
use crate::ui::panels::track_scene;
use crate::ui::theme::Theme;
use crate::world::ThreatAt;

/// Mistakes past this many are not marked: they would hide the track.
const MARKED: usize = 20;

/// The whole track with its mistakes. The first nine are marked by their numbers, and later ones by a labelled `#`.
pub fn marked_track<'a>(last: &'a Flight, debrief: &Debrief, style: Style) -> Scene<'a> {
    let mut scene = whole_track(last);
    let mistakes = (1..).zip(debrief.mistakes.iter().take(MARKED)).map(|(number, mistake)| {
        let (symbol, label) = match char::from_digit(number, 10) {
            Some(digit) => (digit, String::new()),
            None => ('#', number.to_string()),
        };
        Mark { position: mistake.position, symbol, label, style }
    });
    // Of two marks in one cell, the one drawn last is seen.
    scene.marks.extend(mistakes.collect::<Vec<_>>().into_iter().rev());
    scene
}

/// The true field and the track at a flight's end.
pub fn whole_track(last: &Flight) -> Scene<'_> {
    let mut scene = track_scene(last);
    let ends = last
        .fleet
        .iter()
        .flat_map(|own| own.progress.track())
        .map(|segment| segment.curve.end().position);
    scene.bounds = ends.fold(scene.bounds, Bounds::with);
    if last.selected().progress.route_ahead().is_empty() {
        (scene.reached, scene.aircraft) =
            (last.selected().progress.route.len().saturating_sub(1), None);
    }
    let starts = last.fleet.iter().map(|own| Mark {
        position: own.progress.start.position,
        symbol: 'S',
        label: if last.is_fleet() { own.callsign.clone() } else { "start".into() },
        style: Style::new(),
    });
    scene.marks = starts.rev().collect();
    scene.others.clear();
    scene
}

/// The threats that the automation wrongly believes in, and a mark on each true one that it does not.
pub fn false_beliefs<'a>(flight: &'a Flight, theme: &Theme) -> (Vec<ThreatAt<'a>>, Vec<Mark>) {
    if **flight.perception() == Default::default() {
        return Default::default();
    }
    let (truth, seen) = (flight.map(), flight.perceived().at(flight.clock.time_s));
    let marks = truth.threats().filter_map(|real| {
        let label = match seen.threat(real.id) {
            None => "unseen",
            Some(believed) if believed.clearance_km(real.centre) > 0.0 => "really here",
            Some(_) => return None,
        };
        Some(Mark { position: real.centre, symbol: '+', label: label.into(), style: theme.caution })
    });
    (seen.threats().filter(|it| truth.threat(it.id) != Some(*it)).collect(), marks.collect())
}
