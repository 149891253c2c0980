//! The order in which a scene is drawn: the route, hazards, waypoints, paths, symbols, and last the names.

use itertools::Itertools;
use ratatui::style::Style;

use super::canvas::{Canvas, Layer};
use super::labels::Label;
use super::{Mark, Scene, hazards, short_name};
use crate::ui::Theme;
use crate::world::{Curve, Keep, Point, Threat, ThreatAt, Waypoint, Zone};

impl<'a> Scene<'a> {
    fn stress(&self, name: &str) -> Option<Style> {
        self.stressed.iter().find(|(stressed, _)| *stressed == name).map(|(_, style)| *style)
    }

    fn ink(&self, theme: &Theme, hazard: &str) -> Style {
        self.stress(hazard).unwrap_or(theme.hazard)
    }

    pub(super) fn paint(&self, canvas: &mut Canvas, theme: &Theme) {
        let (centre, reach_km) = (canvas.centre, canvas.half_km().length());
        let zones =
            self.field.environment.zones_near(centre, reach_km).map(|(_, zone)| zone).collect_vec();
        let here = self.aircraft.map_or(centre, |pose| pose.position);
        let threats = (self.field.threats_near(centre, reach_km))
            .filter(|threat| canvas.sees(threat.centre, threat.radius_km))
            .map(|t| (self.stress(t.name).is_none(), t.clearance_km(here), t.id, t))
            .sorted_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)))
            .map(|(.., threat)| threat)
            .collect_vec();

        self.paint_legs(canvas, theme);
        let keep_outs = zones.iter().filter(|zone| zone.keep == Keep::Out);
        keep_outs.for_each(|zone| hazards::hatch(canvas, zone, theme.faint));
        let inked = threats.iter().rev().map(|&it| (it, self.ink(theme, it.name).not_bold()));
        hazards::shade(canvas, inked);
        zones.iter().for_each(|zone| hazards::wall(canvas, zone, self.ink(theme, &zone.name)));
        for &threat in &threats {
            let now_s = self.field.time_s;
            let site = self
                .field
                .site_named(threat.name)
                .filter(|it| it.moves_between(now_s, now_s + 1.0));
            site.into_iter().for_each(|it| {
                hazards::motion(canvas, threat, it.velocity, self.ink(theme, threat.name))
            });
        }
        for mark in &self.reported {
            hazards::ring(canvas, mark.centre, mark.radius_km, 'o', theme.own);
        }
        for ghost in &self.ghosts {
            hazards::ring(canvas, ghost.centre, ghost.radius_km, '?', theme.caution);
        }
        self.paint_later_waypoints(canvas, theme);
        self.paths.iter().for_each(|path| path.draw(canvas, theme));

        self.paint_wind(canvas, theme);
        let mut labels = Vec::from_iter(self.paint_next_waypoint(canvas, theme));
        for Mark { position, symbol, label, style } in &self.marks {
            let spot = canvas.spot(*position);
            canvas.put(spot, *symbol, *style, Layer::Mark);
            let under = threats.iter().find(|it| it.centre == *position);
            let reach = under.map_or((0, 0), |it| reach(canvas, spot, it.centre + it.radius_km));
            labels.push(Label {
                text: label,
                spot,
                style: *style,
                centred: false,
                reach,
                vital: under.is_some(),
            });
        }
        for Threat { name, centre, .. } in &self.reported {
            let spot = canvas.spot(*centre);
            canvas.put(spot, 'o', theme.own, Layer::Outline);
            labels.push(Label {
                text: name,
                spot,
                style: theme.own,
                centred: true,
                reach: (0, 0),
                vital: true,
            });
        }
        let own = self.aircraft.map(|pose| (pose, self.callsign, theme.selected.bold()));
        for (pose, text, style) in self.others.iter().copied().chain(own) {
            let noses: &[char] = match canvas.braille {
                true => &['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'],
                false => &['^', '>', 'v', '<'],
            };
            let (nose, spot) = (
                (pose.heading.degrees() / 360.0 * noses.len() as f64).round() as usize,
                canvas.spot(pose.position),
            );
            canvas.put(spot, noses[nose % noses.len()], style, Layer::Mark);
            labels
                .insert(0, Label { text, spot, style, centred: false, reach: (0, 0), vital: true });
        }

        labels.extend(self.names(canvas, &threats, &zones, theme));
        for label in labels {
            if canvas.layer(label.spot).is_some() {
                label.place(canvas);
            }
        }
        if let Some(cursor) = self.cursor {
            let (x, y) = canvas.spot(cursor);
            for (x, symbol) in (x - 1..).zip("[+]".chars()) {
                canvas.put((x, y), symbol, theme.own.reversed(), Layer::Mark);
            }
        }
    }

    /// As many names as a map of this size can bear, the most needed first.
    fn names<'s>(
        &'s self,
        canvas: &Canvas,
        threats: &[ThreatAt<'s>],
        zones: &[&'s Zone],
        theme: &Theme,
    ) -> Vec<Label<'s>> {
        let (centre, mut labels) = (canvas.centre, Vec::new());
        let here = self.aircraft.map_or(centre, |pose| pose.position);
        let (columns, rows) = canvas.size();
        let most = (columns * rows / 100).clamp(6, 30) as usize;
        let ghosts = self.ghosts.iter().map(|&ghost| (ghost, theme.caution));
        let threats =
            ghosts.chain(threats.iter().map(|&threat| (threat, self.ink(theme, threat.name))));
        for (rank, (threat, style)) in threats.take(most).enumerate() {
            // The name of a threat whose centre is out of view goes on the part that shows.
            let margin = Point::new(2.0, 3.0) * canvas.cell_km;
            let half = (canvas.half_km() - margin).max(Point::ZERO);
            let anchor = threat.centre.max(centre - half).min(centre + half);
            if threat.clearance_km(anchor) < 2.0 * canvas.cell_km {
                let (spot, centred) =
                    (canvas.spot(anchor), threat.radius_km > 2.0 * canvas.cell_km);
                let reach = reach(canvas, spot, threat.centre + threat.radius_km);
                labels.push(Label {
                    text: threat.name,
                    spot,
                    style,
                    centred,
                    reach,
                    vital: rank < 3,
                });
            }
        }
        let gap_km = |zone: &&&Zone| zone.clearance_km(here).abs();
        for zone in zones.iter().k_smallest_by(most, |a, b| gap_km(a).total_cmp(&gap_km(b))) {
            let (low, high) = zone.shape.bounds();
            let (middle, vital) = (low.midpoint(high), self.stress(&zone.name).is_some());
            let centred = zone.forbids(middle) && canvas.sees(middle, 0.0);
            let spot = canvas.spot(match centred {
                true => middle,
                false => zone.shape.nearest_on_outline(Point::new(middle.x, high.y)),
            });
            let style = self.ink(theme, &zone.name);
            let reach = if centred { reach(canvas, spot, high) } else { (0, 0) };
            labels.push(Label { text: &zone.name, spot, style, centred, reach, vital });
        }
        for waypoint in self.route.iter().skip(self.reached + 1).take(most / 3) {
            labels.push(waypoint_label(waypoint, canvas.spot(waypoint.position), theme.faint));
        }
        labels
    }

    /// In a corner, with an arrow that points the way that it blows.
    fn paint_wind(&self, canvas: &mut Canvas, theme: &Theme) {
        let wind = self.field.wind;
        let words =
            format!("wind {} {}", self.units.wind_words(wind), hazards::arrow(wind.velocity()));
        let width = words.chars().count() as i32;
        if !wind.is_still() && width <= canvas.size().0 {
            canvas.write((0, 0), &words, width, theme.faint);
        }
    }

    /// The legs of the route that are still to be flown, under all else.
    fn paint_legs(&self, canvas: &mut Canvas, theme: &Theme) {
        let ahead = self.route.iter().skip(self.reached).map(|it| it.position);
        let legs = self.leg_start.into_iter().chain(ahead).tuple_windows();
        let seen = legs.filter(|&(a, b): &(Point, Point)| canvas.sees(a, a.distance(b)));
        let legs = seen.map(|(a, b)| Curve::straight(a, b)).collect_vec();
        let mut last: Option<(i32, i32)> = None;
        for ((x, y), _) in canvas.cells_along(&canvas.trace(&legs)) {
            if last.is_none_or(|last| (x - last.0).abs() + 2 * (y - last.1).abs() >= 3) {
                canvas.put((x, y), '·', theme.faint, Layer::Ground);
                last = Some((x, y));
            }
        }
    }

    fn paint_later_waypoints(&self, canvas: &mut Canvas, theme: &Theme) {
        for (place, waypoint) in self.route.iter().enumerate() {
            let (symbol, style) =
                if place < self.reached { ('x', theme.faint) } else { ('X', Style::new()) };
            if place == self.reached && waypoint.radius_km > 3.0 * canvas.cell_km {
                hazards::ring(canvas, waypoint.position, waypoint.radius_km, '.', theme.faint);
            }
            canvas.put(canvas.spot(waypoint.position), symbol, style, Layer::Path);
        }
    }

    /// The next waypoint is always shown: out of view, by an arrow at the edge that points to it.
    fn paint_next_waypoint(&self, canvas: &mut Canvas, theme: &Theme) -> Option<Label<'a>> {
        let waypoint = self.route.get(self.reached)?;
        let (x, y) = canvas.spot(waypoint.position);
        let spot = if canvas.layer((x, y)).is_some() {
            for (x, symbol) in (x - 1..).zip("(X)".chars()) {
                canvas.put((x, y), symbol, theme.strong, Layer::Mark);
            }
            (x, y)
        } else {
            let away = waypoint.position - canvas.centre;
            let over = away.abs() / canvas.half_km();
            let (x, y) = canvas.spot(canvas.centre + away / over.max_element());
            let spot = (x.clamp(0, canvas.size().0 - 1), y.clamp(0, canvas.size().1 - 1));
            let arrow = match over.x > over.y {
                true => ['←', '→'][usize::from(away.x > 0.0)],
                false => ['↓', '↑'][usize::from(away.y > 0.0)],
            };
            canvas.put(spot, arrow, theme.strong, Layer::Mark);
            spot
        };
        Some(Label { vital: true, ..waypoint_label(waypoint, spot, theme.strong) })
    }
}

fn waypoint_label(waypoint: &Waypoint, spot: (i32, i32), style: Style) -> Label<'_> {
    Label { text: short_name(waypoint), spot, style, centred: false, reach: (0, 0), vital: false }
}

/// The columns and rows from a cell to a north-east corner.
fn reach(canvas: &Canvas, (x, y): (i32, i32), corner: Point) -> (i32, i32) {
    let (right, top) = canvas.spot(corner);
    (right - x, y - top)
}
