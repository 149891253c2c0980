//! Where the flight stands. It shows no cost: that is worked out from the truth, and would give
//! away a threat that the automation has missed.

use ratatui::text::{Line, Span};

use super::{Panels, Section};
use crate::sortie::Picture;
use crate::ui::Theme;

/// How the prompts so far were answered.
pub fn answer_words(picture: &Picture) -> String {
    let tally = picture.tally();
    format!(
        "{} accepted, {} rejected, {} timed out",
        tally.accepted, tally.rejected, tally.timed_out
    )
}

impl Panels<'_> {
    pub(super) fn flight(&self, theme: &Theme) -> Section {
        let (picture, mission) = (self.picture, &self.picture.mission);
        let tally = picture.tally();
        let leg = picture.leg.as_ref().map_or("waiting at the start".into(), |leg| {
            format!("{} ({})", leg.order.turn, leg.order.authority.words())
        });
        let route = format!(
            "{} of {} reached, {} flown",
            picture.reached,
            picture.route.len(),
            mission.units.distance_words(tally.distance_km)
        );
        let rows = [
            ("leg", leg),
            ("agreed", format!("{}, give or take {}", picture.agreed, mission.tolerance.degrees())),
            ("answers", answer_words(picture)),
            ("route", route),
            ("window", format!("{} s to answer", picture.window_s)),
        ];
        let line = |(name, words): (&str, String)| {
            Line::from(vec![Span::styled(format!("{name:<8}"), theme.faint), words.into()])
        };
        Section::new("Flight", rows.map(line).into())
    }
}
