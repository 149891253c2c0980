//! Where the flight stands. It shows no cost: that is worked out from the truth, and would give
//! away a threat that the automation has missed.

use ratatui::text::{Line, Span};

use super::{Panels, Section};
use crate::text::answer_words;
use crate::ui::Theme;
use crate::world::clock_words;

impl Panels<'_> {
    pub(super) fn flight(&self, theme: &Theme) -> Section {
        let (picture, mission) = (self.picture, &self.picture.mission);
        let progress = &self.own.progress;
        let tally = progress.tally(&picture.truth);
        let leg = self.own.progress.leg.as_ref().map_or("waiting at the start".into(), |leg| {
            format!("{} ({})", leg.order.turn, leg.order.authority.words())
        });
        let route = format!(
            "{} of {} reached, {} flown",
            self.own.progress.reached,
            self.own.progress.route.len(),
            mission.units.distance_words(tally.distance_km)
        );
        let rows = [
            ("leg", leg),
            (
                "agreed",
                format!(
                    "{}, give or take {}",
                    self.own.agreed.heading_at(progress.legs_at(self.own.turn_point_s)),
                    mission.tolerance.degrees()
                ),
            ),
            ("answers", answer_words(&tally)),
            ("route", route),
            ("window", format!("{} s to answer", self.own.window_s)),
        ];
        let line = |(name, words): (&str, String)| {
            Line::from(vec![Span::styled(format!("{name:<8}"), theme.faint), words.into()])
        };
        let wind = picture.truth.wind;
        let speed = progress
            .ground_speed_mps()
            .filter(|&mps| {
                (mps / progress.aircraft.speed_mps - 1.0).abs() > 1e-6 || !wind.is_still()
            })
            .map(|mps| {
                let crab = wind.crab(progress.pose().heading, progress.airspeed_mps());
                let crab = (crab.degrees().round() != 0.0).then(|| format!(", crab {crab}"));
                (
                    "speed",
                    format!(
                        "{} over the ground{}",
                        mission.units.speed_words(mps),
                        crab.unwrap_or_default()
                    ),
                )
            });
        let left = progress.reserve_s(picture.clock.time_s).map(|left_s| {
            let home_s = self.own.proposal.as_ref().and_then(|it| Some(it.at_s + it.home_s?));
            let home = home_s.map(|it| format!("; home in {}", self.time_to(it)));
            ("lasts", format!("{} more{}", clock_words(left_s.max(0.0)), home.unwrap_or_default()))
        });
        Section::new("Flight", left.into_iter().chain(speed).chain(rows).map(line).collect())
    }
}
