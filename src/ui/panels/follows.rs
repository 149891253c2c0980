//! What follows from taking the advice, from holding, and from the operator's own heading.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Panels, Section};
use crate::mission::Transparency;
use crate::ui::Theme;
use crate::ui::map::Stroke;
use crate::ui::widgets::hang;
use crate::world::{Outlook, clock_words, duration_words};

/// Below this width each outlook has two rows, needed or not, so that the sections keep their places.
const ONE_ROW_WIDTH: u16 = 58;

impl Panels<'_> {
    pub(super) fn follows(&self, width: u16, theme: &Theme) -> Option<Section> {
        let picture = self.picture;
        let proposal = picture.proposal.as_ref().filter(|_| self.shows(Transparency::Full))?;
        let advice = if proposal.prompt { "accept" } else { "advice" };
        let mut outlooks = vec![(Stroke::Advised, advice, &proposal.decision.outlook, proposal.at_s)];
        outlooks.push(match &self.preview {
            Some(preview) => (Stroke::Own, "yours", preview, picture.time_s),
            None => (Stroke::Held, "hold", &proposal.hold, proposal.at_s),
        });
        let mut lines = Vec::new();
        for (stroke, name, outlook, from_s) in outlooks {
            let (symbol, ink) = stroke.sample(theme);
            let (words, style) = self.consequence(outlook, from_s, theme);
            let mut rows = hang(Span::styled(format!("{symbol} {name:<7}"), ink), &words, width, style);
            if width < ONE_ROW_WIDTH && rows.len() < 2 {
                rows.push(Line::default());
            }
            lines.extend(rows);
        }
        Some(Section::new("What follows", lines))
    }

    /// The worst that an outlook from a mission time holds, and whether it gets anywhere.
    fn consequence(&self, outlook: &Outlook, from_s: f64, theme: &Theme) -> (String, Style) {
        let picture = self.picture;
        let wait = |in_s: f64| duration_words((from_s + in_s - picture.time_s).max(0.0).round());
        let (hazard, style) = match (&outlook.breach, &outlook.intrusion, &outlook.closest) {
            (Some(zone), ..) if zone.in_s <= 0.0 => {
                (format!("WRONG SIDE of {}", zone.name), theme.warning)
            }
            (Some(zone), ..) => {
                (format!("CROSSES {} in {}", zone.name, wait(zone.in_s)), theme.warning)
            }
            (_, Some(threat), _) if threat.in_s <= 0.0 => {
                (format!("starts INSIDE {}", threat.name), theme.caution)
            }
            (_, Some(threat), _) => {
                (format!("ENTERS {} in {}", threat.name, wait(threat.in_s)), theme.caution)
            }
            (.., Some(closest)) => {
                let gap = picture.mission.units.distance_words(closest.km.max(0.0));
                (format!("clears {} by {gap}", closest.name), Style::new())
            }
            (None, None, None) => ("stays clear".into(), Style::new()),
        };
        let depth = (outlook.intrusion.as_ref().zip(outlook.closest.as_ref()))
            .filter(|(first, deepest)| outlook.breach.is_none() && deepest.km < 0.0 && first.name == deepest.name)
            .map(|(_, deepest)| format!(" {} deep,", picture.mission.units.distance_words(-deepest.km)));
        let arrival = match outlook.arrival_s {
            Some(in_s) => format!("arrives {}", clock_words(from_s + in_s)),
            None => "no arrival seen".into(),
        };
        // Phrases are kept whole where the line breaks.
        let rest = format!("{} {arrival}", depth.unwrap_or_default());
        (format!("{hazard}, {}", rest.trim_start().replace(' ', "\u{a0}")), style)
    }
}
