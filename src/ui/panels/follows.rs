//! What follows from taking the advice, from holding, and from the operator's own heading.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Panels, Section};
use crate::mission::Transparency;
use crate::ui::Theme;
use crate::ui::map::{Stroke, short_name};
use crate::ui::widgets::hang;
use crate::world::{Forecast, clock_words, duration_words};

impl Panels<'_> {
    pub(super) fn follows(&self, width: u16, theme: &Theme) -> Option<Section> {
        let picture = self.picture;
        let proposal = self.own.proposal.as_ref().filter(|_| self.shows(Transparency::Full))?;
        let advice = if proposal.prompt { "accept" } else { "advice" };
        let mut forecasts =
            vec![(Stroke::Advised, advice, &proposal.decision.forecast, proposal.at_s)];
        forecasts.push(match &self.shown.preview {
            Some(preview) => (Stroke::Own, "yours", preview, picture.clock.time_s),
            None => (Stroke::Held, "hold", &proposal.hold, proposal.at_s),
        });
        let mut lines = Vec::new();
        for (stroke, name, forecast, from_s) in forecasts {
            let (symbol, ink) = stroke.sample(theme);
            let (words, style) = match forecast.breach.as_ref().filter(|_| stroke == Stroke::Held) {
                Some(zone) if zone.in_s > 0.0 && self.own.is_kept_out_of(&zone.name) => {
                    (format!("the GUARD turns away from {}, and orbits", zone.name), theme.caution)
                }
                _ => self.consequence(forecast, from_s, theme),
            };
            let mut rows =
                hang(Span::styled(format!("{symbol} {name:<7}"), ink), &words, width, style);
            // Two rows each, needed or not, so that the sections keep their places.
            rows.resize(rows.len().max(2), Line::default());
            lines.extend(rows);
        }
        Some(Section::new("What follows", lines))
    }

    /// The worst that a forecast from a mission time holds, and whether it gets anywhere.
    fn consequence(&self, forecast: &Forecast, from_s: f64, theme: &Theme) -> (String, Style) {
        let picture = self.picture;
        let distance = |km: f64| unbroken(picture.mission.units.distance_words(km));
        let wait =
            |in_s: f64| duration_words((from_s + in_s - picture.clock.time_s).max(0.0).round());
        let mut phrases = Vec::new();
        let style = match (&forecast.breach, &forecast.intrusion, &forecast.closest) {
            (Some(zone), ..) => {
                phrases.push(match zone.in_s {
                    ..=0.0 => format!("starts on the WRONG SIDE of {}", zone.name),
                    in_s => format!("CROSSES {} in {}", zone.name, wait(in_s)),
                });
                theme.warning
            }
            (_, Some(first), Some(deepest)) if forecast.grazes => {
                phrases.push(match first.name == deepest.name {
                    true => format!("grazes {} by {}", first.name, distance(deepest.km.abs())),
                    false => format!("grazes {} and {}", first.name, deepest.name),
                });
                Style::new()
            }
            (_, Some(threat), deepest) => {
                phrases.push(match threat.in_s {
                    ..=0.0 => format!("starts INSIDE {}", threat.name),
                    in_s => format!("ENTERS {} in {}", threat.name, wait(in_s)),
                });
                phrases.extend(deepest.iter().map(|deepest| match deepest.name == threat.name {
                    true => unbroken(format!("{} deep", distance(deepest.km.abs()))),
                    false => unbroken(format!("then {}", deepest.name)),
                }));
                theme.caution
            }
            (.., closest) => {
                phrases.push(closest.as_ref().map_or("stays clear".into(), |closest| {
                    format!("clears {} by {}", closest.name, distance(closest.km.max(0.0)))
                }));
                Style::new()
            }
        };
        phrases.extend(self.ending(forecast, from_s).map(unbroken));
        (phrases.join(", "), style)
    }

    /// When a forecast reaches the waypoint that it makes for, or that it passes it by.
    fn ending(&self, forecast: &Forecast, from_s: f64) -> Option<String> {
        let picture = self.picture;
        let from_turn_point = self.own.proposal.as_ref().filter(|ask| ask.at_s == from_s);
        let place = from_turn_point.map_or(self.own.progress.reached, |proposal| proposal.waypoint);
        let waypoint = self.own.progress.route.get(place)?;
        if let Some(in_s) = forecast.arrival_s {
            let time = clock_words(from_s + in_s);
            return Some(match place + 1 == self.own.progress.route.len() {
                true => format!("arrives {time}"),
                false => format!("{} at {time}", short_name(waypoint)),
            });
        }
        // A forecast that ends with the waypoint still ahead has only run out of steps.
        let end = forecast.curves(picture.mission.aircraft).last()?.end();
        (end.bearing_to(waypoint.position).abs().degrees() > 90.0)
            .then(|| format!("misses {}", short_name(waypoint)))
    }
}

/// A phrase that a line does not break in.
fn unbroken(phrase: String) -> String {
    phrase.replace(' ', "\u{a0}")
}
