//! Flights over their hazards, drawn in SVG. Each kind of thing differs in more than colour.

use itertools::Itertools;

use super::frame::{Bounds, Frame, bounds, overlap};
use super::html::{Html, html};
use super::sketch::{Flying, Haunt, Sketch};
use crate::input::count;
use crate::world::{INSTANT_S, Keep, Point, Segment, Shape, clock_words};

/// A curve is drawn with a point every so many degrees.
const POINT_DEG: f64 = 3.0;
/// A track has at most this many times marked on it, a round number of seconds apart.
const TIMES: f64 = 10.0;
/// Among more tracks than this, nobody could tell whose a time was.
const TIMED_TRACKS: usize = 3;
const ROUND_S: [f64; 11] =
    [5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0, 7200.0, 21600.0];

pub const KEY: &str = "Solid line: the track. Thin dashes: the route, between its waypoints. Shaded \
    circles: threats. Grey: keep-outs. Dashes and dots: fences. Green dots: traffic. A threat that \
    moved or changed size is dotted where it began and ended.";

/// Some flights of one mission, each with whether it failed.
pub struct Map<'a> {
    pub flights: Vec<(&'a Sketch, bool)>,
    /// Where mistakes were made, in order.
    pub mistakes: Vec<Point>,
    /// A small map has no times, and names only its hazards.
    pub is_small: bool,
}

impl Map<'_> {
    /// The map with a caption, to which it adds whatever it could not show.
    pub fn figure(&self, caption: &str) -> Html {
        let mut frame = match self.is_small {
            true => Frame::holding(self.ground(), 260.0, [260.0; 2]),
            false => Frame::holding(self.ground(), 720.0, [260.0, 520.0]),
        };
        let legend = self.flights.first().map(|(first, _)| frame.scale_and_north(first.units));
        let (hazards, names, beyond) = self.hazards(&frame);
        let routes = self.fleet().unique_by(|(own, _)| format!("{:?}", (own.start, &own.route)));
        let routes: Html = routes.map(|(own, _)| route(own, &mut frame)).collect();
        let tracks: Html =
            self.fleet().map(|(own, has_failed)| track(own, has_failed, &frame)).collect();
        self.fleet().for_each(|(own, _)| frame.shun(points(own)));
        let mistakes = self.numbers(&mut frame);

        let mut labels = Vec::new();
        for (own, _) in self.fleet().filter(|_| !self.is_small) {
            let start = own.name.as_deref().unwrap_or("start");
            labels.push(frame.label("place", start, own.start, false));
        }
        labels.extend(names.iter().map(|(name, at)| frame.label("hazard", name, *at, true)));
        let mut traffic = Vec::new();
        for (name, path) in self.flights.iter().take(1).flat_map(|(first, _)| &first.traffic) {
            let ends =
                path.iter().flat_map(|it| [it.curve.start().position, it.curve.end().position]);
            traffic.push(frame.line("polyline", "traffic", ends));
            let mut places = path
                .iter()
                .flat_map(|it| (0..20).map(|part| it.curve.point_at(f64::from(part) / 20.0)));
            if !self.is_small && !path.is_empty() {
                labels.push(places.find_map(|place| frame.label("place", name, place, false)));
            }
        }
        let mut times = Vec::new();
        for (own, _) in self.fleet().filter(|_| !self.is_small) {
            labels.extend(
                own.route.iter().map(|it| frame.label("place", &it.name, it.position, false)),
            );
        }
        for (own, _) in
            self.fleet().filter(|_| !self.is_small && self.fleet().count() <= TIMED_TRACKS)
        {
            times.push(times_along(&own.track, &mut frame));
        }
        let unnamed = labels.iter().filter(|label| label.is_none()).count();
        let remarks = [
            (beyond > 0).then(|| format!(" Beyond the frame: {}.", count(beyond, "hazard"))),
            (unnamed > 0).then(|| format!(" No room for {}.", count(unnamed, "name"))),
        ];
        let layers = [hazards, traffic.into_iter().collect(), routes, tracks]
            .into_iter()
            .chain(times)
            .chain(labels.into_iter().flatten());
        html!(
            "<figure><svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"Map\">\n{}</svg>\
             <figcaption>{}{}</figcaption></figure>\n",
            frame.size.x,
            frame.size.y,
            layers.chain([mistakes]).chain(legend).collect::<Html>(),
            caption,
            remarks.into_iter().flatten().join(""),
        )
    }

    fn fleet(&self) -> impl Iterator<Item = (&Flying, bool)> {
        self.flights
            .iter()
            .flat_map(|&(sketch, failed)| sketch.fleet.iter().map(move |own| (own, failed)))
    }

    /// The tracks and routes, and the hazards among them that would not dwarf them.
    fn ground(&self) -> Bounds {
        let flown = self.fleet().flat_map(|(own, _)| {
            points(own).chain(own.route.iter().map(|waypoint| waypoint.position))
        });
        let (low, high) = bounds(flown);
        let span = (high - low).max_element();
        let near = (low - span / 10.0, high + span / 10.0);
        let hazards = self.flights.iter().flat_map(|(sketch, _)| {
            let circles = sketch.threats.values().flat_map(|haunt| &haunt.circles);
            circles
                .map(|&it| square(it))
                .chain(sketch.zones.values().map(|zone| zone.shape.bounds()))
        });
        let held =
            hazards.filter(|&it| overlap(it, near) && (it.1 - it.0).max_element() <= 1.5 * span);
        bounds(held.flat_map(|(low, high)| [low, high]).chain([low, high]))
    }

    /// The hazards, their names with places for them, and how many are out of the frame.
    fn hazards(&self, frame: &Frame) -> (Html, Vec<(String, Point)>, usize) {
        let (mut drawn, mut names, mut beyond) = (Vec::new(), Vec::new(), 0);
        for zone in self.flights.iter().flat_map(|it| it.0.zones.values()).unique_by(|it| &it.name)
        {
            let (low, high) = zone.shape.bounds();
            if !frame.shows((low, high)) {
                beyond += 1;
                continue;
            }
            let class = if zone.keep == Keep::In { "fence" } else { "keep-out" };
            drawn.push(match &zone.shape {
                &Shape::Circle { centre, radius_km } => {
                    frame.circle(class, centre, radius_km * frame.scale)
                }
                Shape::Polygon(corners) => frame.line("polygon", class, corners.iter().copied()),
            });
            let top = || zone.shape.nearest_on_outline(Point::new(low.x.midpoint(high.x), high.y));
            names.push((
                zone.name.clone(),
                if zone.keep == Keep::In { top() } else { zone.shape.anchor() },
            ));
        }
        let threats = self
            .flights
            .iter()
            .flat_map(|&(sketch, _)| sketch.threats.iter().map(move |it| (sketch, it)));
        for (sketch, (name, haunt)) in threats.unique_by(|(_, (name, _))| *name) {
            let (first, last) = (haunt.circles.first(), haunt.circles.last());
            let met =
                sketch.approach(name).and_then(|it| it.circle).filter(|_| self.flights.len() == 1);
            let Some(shown) = met.or(last.copied()) else { continue };
            if !frame
                .shows(bounds(haunt.circles.iter().flat_map(|&it| <[Point; 2]>::from(square(it)))))
            {
                beyond += 1;
                continue;
            }
            for &(centre, radius_km) in
                [first, last].into_iter().flatten().filter(|&&it| it != shown)
            {
                drawn.push(frame.circle("moved", centre, radius_km * frame.scale));
            }
            if haunt.circles.len() > 1 {
                drawn.push(frame.line("polyline", "moved", haunt.circles.iter().map(|it| it.0)));
            }
            drawn.push(frame.circle("threat", shown.0, (shown.1 * frame.scale).max(1.0)));
            let when = if self.is_small { String::new() } else { lifetime(haunt, sketch.end_s) };
            names.push((format!("{name}{when}"), shown.0));
        }
        (drawn.into_iter().collect(), names, beyond)
    }

    fn numbers(&self, frame: &mut Frame) -> Html {
        let number = |(place, &point): (usize, &Point)| {
            frame.reserve(point, 7.0);
            let (disc, at) = (frame.circle("mistake", point, 7.5), frame.at(point));
            html!(
                "{}<text class=\"number\" x=\"{}\" y=\"{}\">{}</text>",
                disc,
                at.x,
                at.y + 3.5,
                place + 1
            )
        };
        // The first is drawn last, so that no later one hides it.
        self.mistakes.iter().enumerate().rev().map(number).collect()
    }
}

fn square((centre, radius_km): (Point, f64)) -> Bounds {
    (centre - radius_km, centre + radius_km)
}

/// ` from 02:00 until 09:30`, as far as it did not stand throughout.
fn lifetime(haunt: &Haunt, end_s: f64) -> String {
    let from = (haunt.from_s > INSTANT_S).then(|| format!(" from {}", clock_words(haunt.from_s)));
    let until =
        (haunt.to_s < end_s - INSTANT_S).then(|| format!(" until {}", clock_words(haunt.to_s)));
    from.into_iter().chain(until).collect()
}

fn points(own: &Flying) -> impl Iterator<Item = Point> {
    let along = own.track.iter().flat_map(|Segment { curve, .. }| {
        let parts = (curve.turn().abs().degrees().min(720.0) / POINT_DEG).ceil().max(1.0);
        (1..=parts as u32).map(move |part| curve.point_at(f64::from(part) / parts))
    });
    std::iter::once(own.start).chain(along)
}

fn track(own: &Flying, has_failed: bool, frame: &Frame) -> Html {
    frame.line("polyline", if has_failed { "failed" } else { "track" }, points(own))
}

fn route(own: &Flying, frame: &mut Frame) -> Html {
    let places = || own.route.iter().map(|waypoint| waypoint.position);
    let line = frame.line("polyline", "route", std::iter::once(own.start).chain(places()));
    let marks = places().map(|place| frame.circle("mark", place, 3.5));
    let all =
        std::iter::once(line).chain(marks).chain([frame.circle("dot", own.start, 4.5)]).collect();
    places().chain([own.start]).for_each(|place| frame.reserve(place, 4.0));
    all
}

/// Dots at round times, where there is room to say which.
fn times_along(track: &[Segment], frame: &mut Frame) -> Html {
    let end_s = track.last().map_or(0.0, |last| last.to_s);
    let gap_s = ROUND_S.into_iter().find(|gap_s| end_s / gap_s <= TIMES).unwrap_or(end_s / TIMES);
    let time = |number: u32| {
        let time_s = f64::from(number) * gap_s;
        let segment = track.get(track.partition_point(|it| it.to_s < time_s));
        let place = segment.filter(|it| it.from_s <= time_s)?.pose_at(time_s).position;
        let words = frame.label("time", &clock_words(time_s), place, false)?;
        Some(html!("{}{}", frame.circle("dot", place, 2.5), words))
    };
    (1..=TIMES as u32).filter_map(time).collect()
}
