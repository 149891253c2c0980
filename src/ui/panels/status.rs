//! The top line: the mission, its clock and pace, the mode, the heading and the next waypoint.

use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::Panels;
use crate::mission::Mode;
use crate::ui::Theme;
use crate::ui::map::short_name;
use crate::ui::widgets::cut;
use crate::world::{clock_words, duration_words};

impl Panels<'_> {
    pub(super) fn status(&self, width: u16, theme: &Theme) -> Line<'static> {
        let picture = self.picture;
        let width = usize::from(width);
        let link = self.own.link.as_ref();
        let pace = format!("x{}", link.map_or(picture.clock.acceleration, |link| link.pace));
        let state = match picture.outcome {
            Some(outcome) => Some(outcome.to_string().to_uppercase()),
            None if let Some(age_s) = self.own.stale_s() => {
                Some(format!("STALE {}", duration_words(age_s.floor())))
            }
            None if picture.is_frozen() => Some("FROZEN".into()),
            None => (!picture.clock.running).then(|| "PAUSED".into()),
        };
        let is_slowed = link.is_none()
            && self.own.progress.leg.is_some()
            && picture.rate() < 0.6 * picture.clock.acceleration;
        let (mode, heading) = (self.mode_words(), self.heading_words());
        let room = width.saturating_sub(45 + mode.len() + heading.width());
        let name = cut(
            if picture.is_fleet() { &self.own.callsign } else { &picture.mission.name },
            if room < 6 { 0 } else { room.min(width / 3) },
        );
        let mut line = Line::from(vec![
            Span::styled(if name.is_empty() { name } else { format!(" {name} ") }, theme.strong),
            Span::raw(format!(" T+{}  ", clock_words(picture.clock.time_s))),
        ]);
        line.extend(match state {
            Some(state) => [Span::styled(state, theme.selected.bold()), format!(" {pace}").into()],
            None if is_slowed => [pace.into(), Span::styled(" slowed", theme.faint)],
            None => [pace.into(), "".into()],
        });
        line.push_span(Span::styled(format!("  {mode}"), theme.strong));
        line.push_span(format!("  {heading}"));

        let room = width.saturating_sub(line.width());
        if let Some(next) = self.next_waypoint().into_iter().find(|next| next.width() + 3 <= room) {
            line.push_span(format!("{}{next}", " ".repeat(room - next.width() - 1)));
        }
        line
    }

    /// The mode, or what has suspended it.
    fn mode_words(&self) -> String {
        let (own, mode) = (self.own, self.own.acting_mode().to_string().to_uppercase());
        match () {
            _ if let Some(link) = own.link.as_ref().filter(|_| own.is_watched()) => {
                let how = if link.is_recorded { "RECORDED" } else { "WATCHING" };
                format!("{how} {}", link.mode).trim_end().into()
            }
            _ if own.orbiting => format!("ORBIT, {mode} suspended"),
            _ if own.mode == Mode::Manual => mode,
            _ if own.typed.is_some() => format!("OWN HEADING, {mode} suspended"),
            _ if own.route_agreed && own.mode != Mode::Auto => format!("{mode}+ROUTE"),
            _ => mode,
        }
    }

    /// In a turn it also gives the heading at the turn point, which is what a prompt turns from.
    fn heading_words(&self) -> String {
        let progress = &self.own.progress;
        let [now, then] = [progress.time_s, self.own.turn_point_s]
            .map(|s| progress.pose_at(s).heading.to_string());
        if now == then || self.own.is_watched() {
            format!("heading {now}")
        } else {
            format!("heading {now}→{then}")
        }
    }

    /// Where the next waypoint is, in ever fewer words.
    fn next_waypoint(&self) -> Vec<String> {
        let (pose, mission) = (self.own.progress.pose(), &self.picture.mission);
        let Some(waypoint) = self.own.progress.route_ahead().first() else { return Vec::new() };
        let km = (pose.position.distance(waypoint.position) - waypoint.radius_km).max(0.0);
        let name = short_name(waypoint);
        let (distance, hour) =
            (mission.units.distance_words(km), pose.bearing_to(waypoint.position).clock_hour());
        let time = {
            let short = waypoint.position.move_towards(pose.position, waypoint.radius_km);
            duration_words(
                self.own.progress.situation(&self.picture.truth).seconds_to(short).round(),
            )
        };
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
