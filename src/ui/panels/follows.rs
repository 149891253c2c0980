//! What follows from taking the advice, from holding, and from the operator's own heading.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Panels, Section};
use crate::mission::Transparency;
use crate::ui::Theme;
use crate::ui::map::{Stroke, short_name};
use crate::ui::widgets::hang;
use crate::world::{Outlook, clock_words, duration_words};

/// A path whose whole risk is less than this many steps only clips an edge, and is no caution.
const GRAZE_STEPS: f64 = 0.25;

impl Panels<'_> {
    pub(super) fn follows(&self, width: u16, theme: &Theme) -> Option<Section> {
        let picture = self.picture;
        let proposal = picture.proposal.as_ref().filter(|_| self.shows(Transparency::Full))?;
        let advice = if proposal.prompt { "accept" } else { "advice" };
        let mut outlooks =
            vec![(Stroke::Advised, advice, &proposal.decision.outlook, proposal.at_s)];
        outlooks.push(match &self.preview {
            Some(preview) => (Stroke::Own, "yours", preview, picture.time_s),
            None => (Stroke::Held, "hold", &proposal.hold, proposal.at_s),
        });
        let mut lines = Vec::new();
        for (stroke, name, outlook, from_s) in outlooks {
            let (symbol, ink) = stroke.sample(theme);
            let (words, style) = self.consequence(outlook, from_s, theme);
            let mut rows =
                hang(Span::styled(format!("{symbol} {name:<7}"), ink), &words, width, style);
            // Two rows each, needed or not, so that the sections keep their places.
            rows.resize(rows.len().max(2), Line::default());
            lines.extend(rows);
        }
        Some(Section::new("What follows", lines))
    }

    /// The worst that an outlook from a mission time holds, and whether it gets anywhere.
    fn consequence(&self, outlook: &Outlook, from_s: f64, theme: &Theme) -> (String, Style) {
        let picture = self.picture;
        let distance = |km: f64| unbroken(picture.mission.units.distance_words(km));
        let wait = |in_s: f64| duration_words((from_s + in_s - picture.time_s).max(0.0).round());
        let mut phrases = Vec::new();
        let style = match (&outlook.breach, &outlook.intrusion, &outlook.closest) {
            (Some(zone), ..) => {
                phrases.push(match zone.in_s {
                    ..=0.0 => format!("starts on the WRONG SIDE of {}", zone.name),
                    in_s => format!("CROSSES {} in {}", zone.name, wait(in_s)),
                });
                theme.warning
            }
            (_, Some(first), Some(deepest)) if outlook.cost - outlook.steps < GRAZE_STEPS => {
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
        phrases.extend(self.ending(outlook, from_s).map(unbroken));
        (phrases.join(", "), style)
    }

    /// When an outlook reaches the waypoint that it makes for, or that it passes it by.
    fn ending(&self, outlook: &Outlook, from_s: f64) -> Option<String> {
        let picture = self.picture;
        let from_turn_point = picture.proposal.as_ref().filter(|ask| ask.at_s == from_s);
        let place = from_turn_point.map_or(picture.reached, |proposal| proposal.waypoint);
        let waypoint = picture.route.get(place)?;
        if let Some(in_s) = outlook.arrival_s {
            let time = clock_words(from_s + in_s);
            return Some(match place + 1 == picture.route.len() {
                true => format!("arrives {time}"),
                false => format!("{} at {time}", short_name(waypoint)),
            });
        }
        // An outlook that ends with the waypoint still ahead has only run out of steps.
        let end = outlook.legs(picture.mission.aircraft).last()?.end();
        (end.bearing_to(waypoint.position).abs().degrees() > 90.0)
            .then(|| format!("misses {}", short_name(waypoint)))
    }
}

/// A phrase that a line does not break in.
fn unbroken(phrase: String) -> String {
    phrase.replace(' ', "\u{a0}")
}
