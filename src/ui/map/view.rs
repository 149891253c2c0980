//! Which part of the world the map shows, and the keys that change that.

use ratatui::layout::Size;

use self::MapAction::*;
use crate::ui::Key::Char;
use crate::ui::{Binding, KeyTable};
use crate::world::{Point, Snapshot, Waypoint};

/// A box in the world, in kilometres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    low: Point,
    high: Point,
}

impl Bounds {
    /// The box round a start and a route, with the threats and zones that are near enough to matter.
    pub fn of(start: Point, route: &[Waypoint], hazards: Snapshot) -> Self {
        let disc = |centre: Point, radius_km: f64| (centre - radius_km, centre + radius_km);
        let way = route.iter().map(|waypoint| disc(waypoint.position, waypoint.radius_km));
        let way = way.fold(Self { low: start, high: start }, Self::with_box);
        let is_within = |share: f64| {
            let reach = way.extent_km() * share;
            move |(low, high): &(Point, Point)| {
                low.cmpge(way.low - reach).all() && high.cmple(way.high + reach).all()
            }
        };
        let threats = hazards.threats().map(|threat| disc(threat.centre, threat.radius_km));
        // The way round a zone can lead further afield than the way round a threat.
        let zones = hazards.zones().iter().map(|zone| zone.shape.bounds()).filter(is_within(1.0));
        threats.filter(is_within(0.5)).chain(zones).fold(way, Self::with_box)
    }

    /// This box, grown to hold a point.
    pub fn with(self, point: Point) -> Self {
        self.with_box((point, point))
    }

    pub fn extent_km(&self) -> f64 {
        (self.high - self.low).max_element().max(1e-3)
    }

    fn with_box(self, (low, high): (Point, Point)) -> Self {
        Self { low: self.low.min(low), high: self.high.max(high) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapAction {
    /// Zoom in by so many notches, or out.
    Zoom(i8),
    /// Look further east and north.
    Pan(i8, i8),
    /// Follow the aircraft, or go back to the whole mission.
    Follow,
    /// Switch between characters and Braille dots.
    Braille,
}

/// The map's keys, the same on every screen that has one.
pub const KEYS: KeyTable<MapAction> = KeyTable {
    title: "Map",
    rows: &[
        Binding::new(&[(Char('i'), Zoom(1)), (Char('o'), Zoom(-1))], "zoom", "zoom in, out"),
        Binding::new(
            &[
                (Char('h'), Pan(-1, 0)),
                (Char('j'), Pan(0, -1)),
                (Char('k'), Pan(0, 1)),
                (Char('l'), Pan(1, 0)),
            ],
            "pan",
            "pan west, south, north, east",
        ),
        Binding::new(&[(Char('f'), Follow)], "follow", "follow, or show it all"),
        Binding::new(&[(Char('b'), Braille)], "dots", "Braille dots, or letters"),
    ],
};

/// How the map is looked at. The default shows the whole mission in ASCII.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    /// Whether to draw in Braille dots, where the terminal has them.
    pub braille: bool,
    following: bool,
    /// Notches in from the whole mission; two of them halve the scale.
    zoom: i8,
    /// The zoom at which following begins.
    close_zoom: i8,
    /// How far it has been panned, as a share of the mission's extent.
    pan: Point,
}

impl View {
    /// The whole mission, unless that is many times what matters at once, `close_km`: then it follows.
    pub fn suiting(bounds: Bounds, close_km: f64) -> Self {
        const MOST_TIMES: f64 = 2.0;
        let times = bounds.extent_km() / close_km;
        let close_zoom = (2.0 * times.log2()).round() as i8;
        let mut view = Self { close_zoom, ..Self::default() };
        if times > MOST_TIMES {
            view.apply(Follow);
        }
        view
    }

    pub fn apply(&mut self, action: MapAction) {
        match action {
            Zoom(notches) => {
                // Closing in on the middle of the mission would lose the aircraft.
                self.following |= self.zoom == 0 && notches > 0 && self.pan == Point::ZERO;
                self.zoom = self.zoom.saturating_add(notches).clamp(-8, 40);
            }
            Pan(east, north) => {
                self.pan += Point::new(east.into(), north.into()) * 0.2 / self.magnification();
            }
            Follow => {
                self.following ^= self.pan == Point::ZERO;
                self.zoom = if self.following { self.close_zoom.clamp(2, 40) } else { 0 };
                self.pan = Point::ZERO;
            }
            Braille => self.braille ^= true,
        }
    }

    /// A word for the map's title, unless it shows the whole mission.
    pub(super) fn word(&self) -> Option<&'static str> {
        (self.pan != Point::ZERO).then_some("panned").or(self.following.then_some("following"))
    }

    /// About how many kilometres across it shows.
    pub fn span_km(&self, bounds: Bounds) -> f64 {
        bounds.extent_km() / self.magnification()
    }

    fn magnification(&self) -> f64 {
        (f64::from(self.zoom) / 2.0).exp2()
    }

    /// The point in the middle of a map of this size, and the kilometres across one cell.
    ///
    /// Both move in jumps, not with every frame: a map that creeps is hard to read, and has to be
    /// sent whole each time.
    pub(super) fn frame(
        &self,
        bounds: Bounds,
        aircraft: Option<Point>,
        size: Size,
    ) -> (Point, f64) {
        // A cell is twice as tall as it is wide, and the outermost are left as a margin.
        let room = Point::new(f64::from(size.width) - 4.0, 2.0 * f64::from(size.height) - 3.0);
        let room = room.max(Point::ONE);
        let fit = |b: Bounds| ((b.high - b.low) / room).max_element().max(1e-6);
        let pan = self.pan * bounds.extent_km();
        match aircraft {
            Some(aircraft) if self.following => {
                let cell_km = fit(bounds) / self.magnification();
                let jump = (room / 8.0).ceil() * 2.0 * cell_km;
                ((aircraft / jump).round() * jump + pan, cell_km)
            }
            _ => {
                let (middle, jump) = (bounds.low.midpoint(bounds.high), bounds.extent_km() / 4.0);
                let half = (room + 2.0) * fit(bounds) / 2.0;
                let astray = aircraft.filter(|&at| (at - middle).abs().cmpgt(half).any());
                let all = astray.map_or(bounds, |at| {
                    let beyond = |km: Point| (km.max(Point::ZERO) / jump).ceil() * jump;
                    let low = bounds.low - beyond(bounds.low - at);
                    Bounds { low, high: bounds.high + beyond(at - bounds.high) }
                });
                (all.low.midpoint(all.high) + pan, fit(all) / self.magnification())
            }
        }
    }
}
