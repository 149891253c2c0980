//! The ways: what follows from the advice and from each other way, from flying straight on, and from the operator's own heading.

use std::iter::repeat;

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Panels, Section};
use crate::mission::Transparency;
use crate::pilot::Choice;
use crate::supervise::Concern;
use crate::ui::Theme;
use crate::ui::map::{Stroke, short_name};
use crate::ui::widgets::hang;
use crate::world::{Forecast, clock_words, duration_words};

const USUAL_ROWS: usize = 4;

impl Panels<'_> {
    /// In brief, it leaves out the ways that are not advised.
    pub(super) fn ways(&self, width: u16, is_brief: bool, theme: &Theme) -> Option<Section> {
        let proposal = self.own.proposal.as_ref().filter(|_| self.shows(Transparency::Full))?;
        let (decision, at_s) = (&proposal.decision, proposal.at_s);
        let row = |stroke: Stroke, name: String, (words, style): (String, Style)| {
            let (symbol, ink) = stroke.sample(theme);
            let lead =
                if name.is_empty() { format!("{symbol} ") } else { format!("{symbol} {name:<6}") };
            hang(Span::styled(lead, ink), &words, width, style)
        };
        let mut lines = Vec::new();
        let choices =
            decision.passing.iter().flat_map(|it| [it.choice].into_iter().chain(it.others.clone()));
        let strokes =
            [Stroke::Advised].into_iter().chain(('b'..).map(Stroke::Way).take_while(|_| !is_brief));
        for ((way, stroke), choice) in
            decision.ways.iter().zip(strokes).zip(choices.map(Some).chain(repeat(None)))
        {
            let forecast =
                if stroke == Stroke::Advised { &decision.forecast } else { &way.forecast };
            let met =
                decision.yielding.as_ref().filter(|it| !it.is_clear && stroke == Stroke::Advised);
            let (words, style) = among_others(
                self.consequence(forecast, at_s, theme),
                forecast,
                met.map(|it| it.name.clone()),
                theme,
            );
            let name = match choice {
                Some(Choice::Through) => "thru".into(),
                Some(side) => side.to_string(),
                None if stroke == Stroke::Advised => String::new(),
                None => "else".into(),
            };
            lines.extend(row(
                stroke,
                name,
                (
                    format!(
                        "{}{} {words}",
                        self.time_to(at_s + way.time_s),
                        self.reserve(at_s + way.time_s)
                    ),
                    style,
                ),
            ));
        }
        let whole = |forecast, from_s| {
            let (words, style) = self.consequence(forecast, from_s, theme);
            (
                [words].into_iter().chain(self.ending(forecast, from_s).map(unbroken)).join(", "),
                style,
            )
        };
        if decision.ways.is_empty() {
            lines.extend(row(Stroke::Advised, String::new(), whole(&decision.forecast, at_s)));
        }
        let guarded = proposal
            .hold
            .breach
            .as_ref()
            .filter(|it| it.in_s > 0.0 && self.own.is_kept_out_of(&it.name));
        let guarded = proposal.guard.as_ref().map(|it| &it.1).or(guarded.map(|it| &it.name));
        let held = if self.own.typed.is_some() { "own heading" } else { "straight on" };
        lines.extend(match (&self.shown.preview, guarded) {
            (Some(preview), _) => {
                let now_s = self.picture.clock.time_s;
                row(
                    Stroke::Own,
                    "yours".into(),
                    among_others(
                        whole(preview, now_s),
                        preview,
                        self.picture.met_on(preview, now_s),
                        theme,
                    ),
                )
            }
            (None, Some(zone)) => row(
                Stroke::Held,
                String::new(),
                (format!("{held}: the GUARD keeps out of {zone}, and orbits"), theme.caution),
            ),
            (None, None) => {
                let (words, style) = among_others(
                    whole(&proposal.hold, at_s),
                    &proposal.hold,
                    proposal.hold_meets.clone(),
                    theme,
                );
                row(Stroke::Held, String::new(), (format!("{held} {words}"), style))
            }
        });
        // Rows are kept, needed or not, so that the sections stay put.
        lines.resize(lines.len().max(if is_brief { 0 } else { USUAL_ROWS }), Line::default());
        let note = (!decision.ways.is_empty())
            .then(|| match proposal.wind.is_still() && self.picture.truth.wind.is_still() {
                true => "side, time to go, what follows".into(),
                false => format!(
                    "time to go, in wind {}",
                    self.picture.mission.units.wind_words(proposal.wind)
                ),
            })
            .map(|words: String| theme.corner_tag(words, theme.faint));
        Some(Section { title: "Ways".into(), note, lines })
    }

    /// From now to a mission time, as a clock would count it down.
    pub(super) fn time_to(&self, time_s: f64) -> String {
        clock_words((time_s - self.picture.clock.time_s).max(0.0))
    }

    /// The endurance that is left on arriving at a mission time, to follow the time to go.
    pub(super) fn reserve(&self, time_s: f64) -> String {
        match self.own.progress.reserve_s(time_s) {
            Some(left_s @ 0.0..) => {
                format!(", {},", unbroken(format!("reserve {}", clock_words(left_s))))
            }
            Some(short_s) => {
                format!(", {},", unbroken(format!("SHORT by {}", clock_words(-short_s))))
            }
            None => String::new(),
        }
    }

    /// The worst that a forecast from a mission time holds.
    pub(super) fn consequence(
        &self,
        forecast: &Forecast,
        from_s: f64,
        theme: &Theme,
    ) -> (String, Style) {
        let picture = self.picture;
        let distance = |km: f64| unbroken(picture.mission.units.distance_words(km));
        let wait =
            |in_s: f64| duration_words((from_s + in_s - picture.clock.time_s).max(0.0).round());
        // A forecast may begin in a hazard that the aircraft has yet to reach.
        let is_in = |name: &str| self.own.progress.inside.iter().any(|it| it.name() == name);
        let is_warned_of = |name: &str| {
            let mut concerns = self.own.alerts.iter().map(|alert| &alert.concern);
            concerns.any(
                |it| matches!(it, Concern::Intrusion(of) | Concern::ThreatAhead(of) if of == name),
            )
        };
        let mut phrases = Vec::new();
        let style = match (&forecast.breach, &forecast.intrusion, &forecast.closest) {
            (Some(zone), ..) => {
                phrases.push(match zone.in_s {
                    ..=0.0 if is_in(&zone.name) => format!("is on the WRONG SIDE of {}", zone.name),
                    ..=0.0 => format!("CROSSES {} before the turn", zone.name),
                    in_s => format!("CROSSES {} in {}", zone.name, wait(in_s)),
                });
                theme.warning
            }
            (_, Some(first), Some(deepest))
                if forecast.grazes && !(first.in_s <= 0.0 && is_warned_of(&first.name)) =>
            {
                phrases.push(match first.name == deepest.name {
                    true => format!("grazes {} by {}", first.name, distance(deepest.km.abs())),
                    false => format!("grazes {} and {}", first.name, deepest.name),
                });
                Style::new()
            }
            (_, Some(threat), deepest) => {
                phrases.push(match threat.in_s {
                    ..=0.0 if is_in(&threat.name) => format!("is INSIDE {}", threat.name),
                    ..=0.0 => format!("ENTERS {} before the turn", threat.name),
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

        (phrases.join(", "), style)
    }

    /// When a forecast reaches the waypoint that it makes for, or that it passes it by.
    fn ending(&self, forecast: &Forecast, from_s: f64) -> Option<String> {
        let picture = self.picture;
        let from_turn_point = self.own.proposal.as_ref().filter(|ask| ask.at_s == from_s);
        let place = from_turn_point.map_or(self.own.progress.reached, |proposal| proposal.waypoint);
        let waypoint = self.own.progress.route.get(place)?;
        if let Some(in_s) = forecast.arrival_s {
            let time = self.time_to(from_s + in_s);
            return Some(match place + 1 == self.own.progress.route.len() {
                true => format!("arrives in {time}"),
                false => format!("{} in {time}", short_name(waypoint)),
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

/// What follows from a forecast, with any aircraft that it comes too close to.
pub(super) fn among_others(
    (words, style): (String, Style),
    forecast: &Forecast,
    met: Option<String>,
    theme: &Theme,
) -> (String, Style) {
    match met {
        Some(other) if forecast.intrusion.is_some() || forecast.breach.is_some() => {
            (format!("{words}; TOO CLOSE to {other}"), style)
        }
        Some(other) => (format!("comes TOO CLOSE to {other}"), theme.caution),
        None => (words, style),
    }
}
