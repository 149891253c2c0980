//! An order that is being put together, or the menu of them: it stands in place of the reasons.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::ways::among_others;
use super::{Panels, Section};
use crate::mission::Transparency;
use crate::session::Preview;
use crate::supervise::{Manoeuvre, Purpose};
use crate::text::turn_words;
use crate::ui::Theme;
use crate::ui::map::Stroke;
use crate::ui::widgets::{hang, wrap};
use crate::world::{Point, Side, Threat};

/// What a screen shows of an order before it is given.
#[derive(Default)]
pub struct Drafted<'a> {
    pub title: String,
    /// The choices, or what has been typed, fitted to [`Panels::side_width`].
    pub lines: Vec<Line<'static>>,
    /// What follows from it, or why it cannot be given.
    pub preview: Option<Result<&'a Preview, String>>,
    pub caution: Option<String>,
    pub cursor: Option<Point>,
    pub mark: Option<Threat>,
}

impl Panels<'_> {
    pub(super) fn order(&self, drafted: &Drafted, width: u16, theme: &Theme) -> Section {
        let mut lines = drafted.lines.clone();
        lines.extend(drafted.preview.is_some().then(Line::default));
        match &drafted.preview {
            Some(Ok(preview)) => lines.extend(self.follows(preview, width, theme)),
            Some(Err(why)) => lines.extend(wrap(why, width, theme.caution)),
            None => {}
        }
        lines.extend(drafted.caution.iter().flat_map(|words| wrap(words, width, theme.caution)));
        Section::new(drafted.title.clone(), lines)
    }

    fn follows(&self, preview: &Preview, width: u16, theme: &Theme) -> Vec<Line<'static>> {
        let (symbol, ink) = Stroke::Own.sample(theme);
        let Manoeuvre { turn, purpose, .. } = &preview.manoeuvre;
        let opening = match purpose {
            Purpose::Waiting => format!("orbit to the {}", Side::of(turn.degrees())),
            _ => format!("{}{purpose}", turn_words(preview.forecast.start.heading, *turn)),
        };
        let mut words = format!("{}, {opening}", self.when(preview.at_s));
        let mut style = Style::new();
        if self.shows(Transparency::Full) {
            let worst;
            let (forecast, at_s) = (&preview.forecast, preview.at_s);
            (worst, style) = among_others(
                self.consequence(forecast, at_s, theme),
                forecast,
                self.picture.met_on(forecast, at_s),
                theme,
            );
            words += &format!("; {worst}");
            words.extend(preview.time_s.map(|s| {
                format!(
                    "; {} to go{}",
                    self.time_to(preview.at_s + s),
                    self.reserve(preview.at_s + s).trim_end_matches(',')
                )
            }));
        }
        let mut lines = hang(Span::styled(format!("{symbol} "), ink), &words, width, style);
        lines.extend(
            preview.blocked.iter().flat_map(|why| wrap(&why.to_string(), width, theme.warning)),
        );
        lines
    }
}
