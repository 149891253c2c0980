//! Where the flight stands. It shows no cost: that is worked out from the truth, and would give
//! away a threat that the automation has missed.

use ratatui::text::{Line, Span};

use super::{Panels, Section};
use crate::text::answer_words;
use crate::ui::Theme;

impl Panels<'_> {
    pub(super) fn flight(&self, theme: &Theme) -> Section {
        let (picture, mission) = (self.picture, &self.picture.mission);
        let tally = picture.tally();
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
                    self.own.agreed.heading_at(self.own.turn_point_s),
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
        Section::new("Flight", rows.map(line).into())
    }
}
