//! The top line: the mission, its clock and pace, the mode, the heading and the next waypoint.

use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::Panels;
use crate::ui::Theme;
use crate::ui::map::short_name;
use crate::ui::widgets::cut;
use crate::world::{clock_words, duration_words};

impl Panels<'_> {
    pub(super) fn status(&self, width: u16, theme: &Theme) -> Line<'static> {
        let picture = self.picture;
        let width = usize::from(width);
        let pace = format!("x{}", picture.clock.acceleration);
        let state = match picture.outcome {
            Some(outcome) => Some(outcome.to_string().to_uppercase()),
            None if picture.is_frozen() => Some("FROZEN".into()),
            None => (!picture.clock.running).then(|| "PAUSED".into()),
        };
        let is_slowed =
            self.own.progress.leg.is_some() && picture.rate() < 0.6 * picture.clock.acceleration;
        let name = cut(&picture.mission.name, (width / 3).min(width.saturating_sub(63)));
        let mut line = Line::from(vec![
            Span::styled(if name.is_empty() { name } else { format!(" {name} ") }, theme.strong),
            Span::raw(format!(" T+{}  ", clock_words(picture.clock.time_s))),
        ]);
        line.extend(match state {
            Some(state) => [Span::styled(state, theme.selected.bold()), format!(" {pace}").into()],
            None if is_slowed => [pace.into(), Span::styled(" slowed", theme.faint)],
            None => [pace.into(), "".into()],
        });
        line.push_span(Span::styled(format!("  {}", self.own.mode).to_uppercase(), theme.strong));
        line.push_span(format!("  heading {}", self.own.progress.pose().heading));

        let room = width.saturating_sub(line.width());
        if let Some(next) = self.next_waypoint().into_iter().find(|next| next.width() + 3 <= room) {
            line.push_span(format!("{}{next}", " ".repeat(room - next.width() - 1)));
        }
        line
    }

    /// Where the next waypoint is, in ever fewer words.
    fn next_waypoint(&self) -> Vec<String> {
        let (pose, mission) = (self.own.progress.pose(), &self.picture.mission);
        let Some(waypoint) = self.own.progress.route_ahead().first() else { return Vec::new() };
        let km = (pose.position.distance(waypoint.position) - waypoint.radius_km).max(0.0);
        let name = short_name(waypoint);
        let (distance, hour) =
            (mission.units.distance_words(km), pose.bearing_to(waypoint.position).clock_hour());
        let time = duration_words(mission.aircraft.seconds_for(km).round());
        // A colon keeps `waypoint 2` apart from the number after it.
        let named = format!("{name}{}", if name.ends_with(char::is_numeric) { ":" } else { "" });
        vec![
            format!("{named} {distance}, {time} at {hour} o'clock"),
            format!("{named} {distance} at {hour} o'clock"),
            format!("{name} at {hour} o'clock"),
            format!("{named} {distance}"),
            format!("(X) {distance}"),
        ]
    }
}
