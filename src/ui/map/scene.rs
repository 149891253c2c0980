//! What is on a map, and the order in which it is drawn.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Padding, Widget};

use super::canvas::{Canvas, Layer};
use super::labels::Label;
use super::{Bounds, Path, View, hazards};
use crate::ui::Theme;
use crate::ui::widgets::text_of;
use crate::world::{Field, KM_PER_NAUTICAL_MILE, Point, Pose, Threat, Units, Waypoint};

/// A symbol at a place: a via-point, a numbered decision.
#[derive(Clone, Debug)]
pub struct Mark {
    /// Where it is.
    pub position: Point,
    /// Its character.
    pub symbol: char,
    /// Words to set beside it, or none.
    pub label: String,
    /// Its style.
    pub style: Style,
}

impl Mark {
    /// The symbol of a via-point.
    pub const VIA: char = '@';
}

/// Everything on one map. Start from [`Scene::new`] and fill in what else there is.
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    /// What "the whole mission" is.
    pub bounds: Bounds,
    /// The threats and zones.
    pub field: &'a Field,
    /// Every waypoint, reached or not.
    pub route: &'a [Waypoint],
    /// How many of them have been reached.
    pub reached: usize,
    /// The units of the scale bar.
    pub units: Units,
    /// The aircraft.
    pub aircraft: Option<Pose>,
    /// Paths, the later over the earlier.
    pub paths: Vec<Path<'a>>,
    /// Other symbols.
    pub marks: Vec<Mark>,
    /// Threats that are only believed in, drawn as rings of `?`.
    pub ghosts: Vec<Threat>,
    /// Threats and zones, by name, that are labelled before all others, and their style.
    pub stressed: Vec<(&'a str, Style)>,
}

impl<'a> Scene<'a> {
    /// A mission before it is flown.
    pub fn new(start: Point, route: &'a [Waypoint], field: &'a Field, units: Units) -> Self {
        Self { route, ..Self::within(Bounds::of(start, route, field), field, units) }
    }

    /// A field with no route, in a frame of the caller's choosing.
    pub fn within(bounds: Bounds, field: &'a Field, units: Units) -> Self {
        Self {
            bounds,
            field,
            route: &[],
            reached: 0,
            units,
            aircraft: None,
            paths: Vec::new(),
            marks: Vec::new(),
            ghosts: Vec::new(),
            stressed: Vec::new(),
        }
    }

    /// The whole scene as framed 7-bit text, for printing.
    pub fn text(&self, title: &str, width: u16, height: u16) -> String {
        let (mut buffer, theme) = (Buffer::empty(Rect::new(0, 0, width, height)), Theme::plain());
        self.draw(title, &View::default(), buffer.area, &mut buffer, &theme);
        theme.finish(&mut buffer);
        text_of(&buffer)
    }

    /// Draws the map as a panel, with its scale in the top of the frame and its legend in the bottom.
    pub fn draw(&self, title: &str, view: &View, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let inner = theme.panel("").padding(Padding::ZERO).inner(area);
        let frame = view.frame(self.bounds, self.aircraft.map(|at| at.position), inner.as_size());
        let room = usize::from(inner.width).saturating_sub(Line::raw(title).width() + 9);
        let scale = scale_bar(self.units, frame.1, room.min((inner.width / 3).max(16).into()));
        let title = match view.word().filter(|word| word.len() + 2 + scale.len() <= room) {
            Some(word) => format!("{title}, {word}"),
            None => title.into(),
        };
        let scale = theme.corner_tag(format!("N↑ {scale}").trim_end(), Style::new());
        (theme.panel(title).title(scale))
            .title_bottom(self.legend(inner.width, theme))
            .render(area, buffer);
        if !inner.is_empty() {
            self.paint(
                &mut Canvas::new(inner, buffer, frame, view.braille && theme.braille),
                theme,
            );
        }
    }

    fn legend(&self, width: u16, theme: &Theme) -> Line<'static> {
        let mut entries =
            (self.paths.iter().filter(|path| !path.name.is_empty() && !path.legs.is_empty()))
                .map(|path| (path.stroke.sample(theme), path.name))
                .chain((!self.ghosts.is_empty()).then_some((('?', theme.caution), "believed")))
                .collect_vec();
        let via = self.marks.iter().find(|mark| mark.symbol == Mark::VIA);
        entries.splice(0..0, via.map(|mark| ((mark.symbol, mark.style), "via")));
        // What is drawn last matters most, so the first entries give way.
        while entries.iter().map(|(_, name)| name.len() + 4).sum::<usize>() > width.into() {
            entries.remove(0);
        }
        let spans = entries.into_iter().flat_map(|((symbol, style), name)| {
            let sample = theme.tag(symbol.to_string(), style);
            [sample, Span::styled(format!("{name} "), theme.faint)]
        });
        Line::from_iter(spans).centered()
    }

    fn stress(&self, name: &str) -> Option<Style> {
        self.stressed.iter().find(|(stressed, _)| *stressed == name).map(|(_, style)| *style)
    }

    fn paint(&self, canvas: &mut Canvas, theme: &Theme) {
        let hazard = |name: &str| self.stress(name).unwrap_or(theme.hazard);
        let (centre, reach_km) = (canvas.centre, canvas.half_km().length());
        let zones = self.field.zones_near(centre, reach_km).map(|(_, zone)| zone).collect_vec();
        let here = self.aircraft.map_or(centre, |pose| pose.position);
        let threats = (self.field.threats_near(centre, reach_km))
            .filter(|(_, threat)| canvas.sees(threat.centre, threat.radius_km))
            .map(|(place, t)| (self.stress(&t.name).is_none(), t.clearance_km(here), place, t))
            .sorted_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)))
            .map(|(.., threat)| threat)
            .collect_vec();

        zones.iter().for_each(|zone| hazards::hatch(canvas, zone, theme.faint));
        hazards::shade(canvas, threats.iter().rev().map(|&t| (t, hazard(&t.name).not_bold())));
        zones.iter().for_each(|zone| hazards::wall(canvas, zone, hazard(&zone.name)));
        for ghost in &self.ghosts {
            hazards::ring(canvas, ghost.centre, ghost.radius_km, '?', theme.caution);
        }
        self.paint_later_waypoints(canvas, theme);
        self.paths.iter().for_each(|path| path.draw(canvas, theme));

        let mut labels = Vec::from_iter(self.paint_next_waypoint(canvas, theme));
        for Mark { position, symbol, label, style } in &self.marks {
            let spot = canvas.spot(*position);
            canvas.put(spot, *symbol, *style, Layer::Mark);
            labels.push(Label { text: label, spot, style: *style, centred: false, vital: false });
        }
        if let Some(pose) = self.aircraft {
            let noses: &[char] = match canvas.braille {
                true => &['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'],
                false => &['^', '>', 'v', '<'],
            };
            let nose = (pose.heading.degrees() / 360.0 * noses.len() as f64).round() as usize;
            let (spot, style) = (canvas.spot(pose.position), theme.selected.bold());
            canvas.put(spot, noses[nose % noses.len()], style, Layer::Mark);
        }

        let (columns, rows) = canvas.size();
        let most = (columns * rows / 100).clamp(8, 30) as usize;
        let ghosts = self.ghosts.iter().map(|ghost| (ghost, theme.caution));
        let threats = ghosts.chain(threats.iter().map(|&threat| (threat, hazard(&threat.name))));
        for (rank, (threat, style)) in threats.take(most).enumerate() {
            // The name of a threat whose centre is out of view goes on the part that shows.
            let margin = Point::new(2.0, 3.0) * canvas.cell_km;
            let half = (canvas.half_km() - margin).max(Point::ZERO);
            let anchor = threat.centre.max(centre - half).min(centre + half);
            if threat.clearance_km(anchor) < 2.0 * canvas.cell_km {
                let (spot, centred) =
                    (canvas.spot(anchor), threat.radius_km > 2.0 * canvas.cell_km);
                labels.push(Label { text: &threat.name, spot, style, centred, vital: rank < 3 });
            }
        }
        let gap_km = |zone: &&&crate::world::Zone| zone.clearance_km(here).abs();
        for zone in zones.iter().k_smallest_by(most, |a, b| gap_km(a).total_cmp(&gap_km(b))) {
            let (low, high) = zone.shape.bounds();
            let (middle, vital) = (low.midpoint(high), self.stress(&zone.name).is_some());
            let centred = zone.forbids(middle) && canvas.sees(middle, 0.0);
            let spot = canvas.spot(match centred {
                true => middle,
                false => zone.shape.nearest_on_outline(Point::new(middle.x, high.y)),
            });
            labels.push(Label {
                text: &zone.name,
                spot,
                style: hazard(&zone.name),
                centred,
                vital,
            });
        }
        for waypoint in self.route.iter().skip(self.reached + 1).take(most / 2) {
            labels.push(waypoint_label(waypoint, canvas.spot(waypoint.position), theme.faint));
        }
        for label in labels {
            if canvas.layer(label.spot).is_some() {
                label.place(canvas);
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
    Label { text: short_name(waypoint), spot, style, centred: false, vital: false }
}

/// A waypoint's name as a label, rather than in a sentence.
pub fn short_name(waypoint: &Waypoint) -> &str {
    waypoint.name.strip_prefix("the ").unwrap_or(&waypoint.name)
}

/// The longest bar of a round distance that fits in `room` cells: `|--50 km--|`, or `|--| 50 km`.
fn scale_bar(units: Units, cell_km: f64, room: usize) -> String {
    let unit_km = if units == Units::Nautical { KM_PER_NAUTICAL_MILE } else { 1.0 };
    let decade = (room as f64 * cell_km / unit_km).log10().floor();
    let bar = |round: f64| {
        let km = round * 10f64.powf(decade) * unit_km;
        let (cells, words) = ((km / cell_km).round() as usize, units.distance_words(km));
        match cells.checked_sub(1).filter(|inner| (1..room).contains(inner))? {
            inner if inner >= words.len() + 2 => Some(format!("|{words:-^inner$}|")),
            inner => Some(format!("|{}| {words}", "-".repeat(inner))),
        }
    };
    let mut bars = [5.0, 2.0, 1.0, 0.5, 0.2, 0.1].into_iter().filter_map(bar);
    bars.find(|bar| bar.len() <= room).unwrap_or_default()
}
