//! Why: the rules that fired, with their true weights, and what overruled them if anything did.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use super::rule::{Form, percent, rule};
use super::{PAGE, Panels, Section};
use crate::input::count;
use crate::mission::Transparency;
use crate::pilot::{Confidence, Decision, Explanation, Source};
use crate::ui::Theme;
use crate::ui::widgets::{Pager, wrap};
use crate::world::clock_words;

/// The cells that a title and its tag need round them, beyond the width of the text below.
const TITLE_FRAME: usize = 4;

impl Panels<'_> {
    pub(super) fn why(&self, width: u16, rows: usize, theme: &Theme) -> Section {
        let faint = |text| wrap(text, width, theme.faint);
        let Some(proposal) = &self.own.proposal else {
            return Section::new("Why", faint("No turn is left to decide."));
        };
        // The rules speak from the turn point, not from where the aircraft is now.
        let title = format!("Why {} at {}", proposal.turn(), clock_words(proposal.at_s));
        if !self.shows(Transparency::Rules) {
            return Section::new(title, faint("This mission shows the proposal alone."));
        }
        let explanation = &proposal.decision.explanation;
        let mut lines = preamble(&proposal.decision, width, theme);
        let room = rows.saturating_sub(lines.len());
        lines.extend(strongest(explanation, width, room, theme));
        lines.truncate(rows);
        let word = explanation.confidence_word();
        let style = if word == Confidence::Confident { theme.good } else { theme.caution };
        // When the turn is not the rules' own, the tag says whose confidence it is, if that fits.
        let whose = format!("rules {word}");
        let fits = title.len() + whose.len() + TITLE_FRAME <= width.into();
        let is_overruled = proposal.decision.source != Source::Rules;
        let note = if is_overruled && fits { whose } else { word.to_string() };
        Section { title, note: Some(theme.corner_tag(note, style)), lines }
    }

    /// The rows that the strongest rules need at their tightest, with the lines before and after.
    pub(super) fn least_rows_for_why(&self, rules: usize, width: u16, theme: &Theme) -> usize {
        let Some(proposal) = &self.own.proposal else { return 0 };
        let (decision, explanation) = (&proposal.decision, &proposal.decision.explanation);
        let rows = |place| rule(explanation, place, Form::Packed, width, theme).len();
        let rules: usize = (0..explanation.rules.len().min(rules)).map(rows).sum();
        preamble(decision, width, theme).len() + rules + 1
    }

    /// Draws a page of every rule that fired.
    pub fn draw_all_rules(&self, pager: &Pager, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        if let Some(proposal) = &self.own.proposal {
            let lines =
                all_rules(&proposal.decision, area.width.saturating_sub(4).min(PAGE), theme);
            pager.draw_over(&format!("Why {}", proposal.turn()), lines, area, buffer, theme);
        }
    }
}

/// Every rule that fired, in full and with the data behind it.
fn all_rules(decision: &Decision, width: u16, theme: &Theme) -> Vec<Line<'static>> {
    let explanation = &decision.explanation;
    let summary = format!(
        "{} fired, and together say {}. Their confidence is {:.0}%: {}. Times and bearings are as \
         seen from the turn point.",
        count(explanation.rules.len(), "rule"),
        explanation.turn,
        explanation.confidence * 100.0,
        explanation.confidence_word(),
    );
    let mut lines = preamble(decision, width, theme);
    lines.extend(wrap(&summary, width, Style::new()));
    for place in 0..explanation.rules.len() {
        lines.push(Line::default());
        lines.extend(rule(explanation, place, Form::Documented, width, theme));
    }
    lines
}

/// What must be read before the rules: that the turn is not theirs.
fn preamble(decision: &Decision, width: u16, theme: &Theme) -> Vec<Line<'static>> {
    let lines = decision
        .overruled
        .iter()
        .map(|why| wrap(&format!("Overruled: {why}"), width, theme.strong));
    lines.flatten().collect()
}

/// As many of the strongest rules as fit, and a line for the rest.
fn strongest(
    explanation: &Explanation,
    width: u16,
    rows: usize,
    theme: &Theme,
) -> Vec<Line<'static>> {
    /// The forms of the first rule and of the later ones, from the easiest to read to the
    /// tightest, each with the fewest rules that it must show to be chosen.
    const LAYOUTS: [(Form, Form, usize); 5] = [
        (Form::Listed, Form::Listed, 4),
        (Form::Listed, Form::Short, 2),
        (Form::Listed, Form::Packed, 2),
        (Form::Packed, Form::Packed, 2),
        (Form::Listed, Form::Listed, 1),
    ];
    /// A rule with less weight than this is only counted among the rest.
    const NEGLIGIBLE: f64 = 0.005;
    let rules = &explanation.rules;
    let notable = rules.iter().filter(|rule| rule.weight >= NEGLIGIBLE).count();
    let fit = |first: Form, later: Form| {
        let (mut lines, mut shown) = (Vec::new(), 0);
        while shown < notable {
            let form = if shown == 0 { first } else { later };
            let next = rule(explanation, shown, form, width, theme);
            if lines.len() + next.len() + usize::from(shown + 1 < rules.len()) > rows {
                break;
            }
            lines.extend(next);
            shown += 1;
        }
        (lines, shown)
    };
    let (mut lines, shown) = LAYOUTS
        .into_iter()
        .map(|(first, later, least)| (fit(first, later), least))
        .find(|((_, shown), least)| *shown >= notable.min(*least))
        .map_or_else(|| fit(Form::Packed, Form::Packed), |(fitted, _)| fitted);
    if shown < rules.len() {
        let weight = percent(rules[shown..].iter().map(|rule| rule.weight).sum());
        let rest = count(rules.len() - shown, if shown == 0 { "rule" } else { "weaker rule" });
        let together = if rules.len() - shown > 1 { " together" } else { "" };
        let words = format!("+ {rest}, {}{together}", weight.trim_start());
        lines.push(Line::styled(words, theme.faint));
    }
    lines
}
