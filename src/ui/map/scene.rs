//! What is on a map, and the frame round it with its scale and legend.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Padding, Widget};

use super::canvas::Canvas;
use super::{Bounds, Path, View};
use crate::ui::Theme;
use crate::ui::widgets::text_of;
use crate::world::{
    KM_PER_NAUTICAL_MILE, Point, Pose, Snapshot, Threat, ThreatAt, Units, Waypoint, nearest_on_edge,
};

/// A symbol at a place: a via-point, a numbered decision.
#[derive(Clone, Debug)]
pub struct Mark {
    pub position: Point,
    pub symbol: char,
    /// Words to set beside it, or none.
    pub label: String,
    pub style: Style,
}

impl Mark {
    pub const VIA: char = '@';
}

/// Everything on one map. Start from [`Scene::new`] and fill in what else there is.
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    /// What "the whole mission" is.
    pub bounds: Bounds,
    /// The threats and zones.
    pub field: Snapshot<'a>,
    /// Every waypoint, reached or not.
    pub route: &'a [Waypoint],
    /// How many of them have been reached.
    pub reached: usize,
    /// Where the leg to the next one begins, if the legs are drawn.
    pub leg_start: Option<Point>,
    /// The units of the scale bar.
    pub units: Units,
    pub aircraft: Option<Pose>,
    /// Its callsign, where there are others.
    pub callsign: &'a str,
    /// The other aircraft, each with its callsign and style.
    pub others: Vec<(Pose, &'a str, Style)>,
    /// Paths, the later over the earlier.
    pub paths: Vec<Path<'a>>,
    pub marks: Vec<Mark>,
    /// Threats that are only believed in, drawn as rings of `?`.
    pub ghosts: Vec<ThreatAt<'a>>,
    /// Threats that the operator has marked, drawn as rings of `o`.
    pub reported: Vec<Threat>,
    /// A place being chosen, which is kept in view.
    pub cursor: Option<Point>,
    /// Threats and zones, by name, that are labelled before all others, and their style.
    pub stressed: Vec<(&'a str, Style)>,
}

impl<'a> Scene<'a> {
    /// A mission before it is flown.
    pub fn new(start: Point, route: &'a [Waypoint], hazards: Snapshot<'a>, units: Units) -> Self {
        Self { route, ..Self::within(Bounds::of(start, route, hazards), hazards, units) }
    }

    /// Hazards with no route, in a frame of the caller's choosing.
    pub fn within(bounds: Bounds, hazards: Snapshot<'a>, units: Units) -> Self {
        Self {
            bounds,
            field: hazards,
            route: &[],
            reached: 0,
            leg_start: None,
            reported: Vec::new(),
            cursor: None,
            units,
            aircraft: None,
            callsign: "",
            others: Vec::new(),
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
        let frame = view.frame(
            self.bounds,
            self.cursor.or(self.aircraft.map(|at| at.position)),
            inner.as_size(),
        );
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
            let mut canvas = Canvas::new(inner, buffer, frame, view.braille && theme.braille);
            self.paint(&mut canvas, theme);
        }
    }

    /// How far the aircraft is from the leg of the route that it is on.
    fn off_leg_words(&self) -> Option<String> {
        let (here, next) = (self.aircraft?.position, self.route.get(self.reached)?);
        let km = nearest_on_edge(here, self.leg_start?, next.position).distance(here);
        Some(match km < next.radius_km / 10.0 {
            true => "on leg".into(),
            false => format!("{} off", self.units.distance_words(km)),
        })
    }

    fn legend(&self, width: u16, theme: &Theme) -> Line<'static> {
        let off_leg = self.off_leg_words();
        let mut entries =
            (self.paths.iter().filter(|path| !path.name.is_empty() && !path.curves.is_empty()))
                .map(|path| (path.stroke.sample(theme), path.name))
                .chain((!self.ghosts.is_empty()).then_some((('?', theme.caution), "believed")))
                .chain(off_leg.as_deref().map(|words| (('·', theme.faint), words)))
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
