//! Why: the reason in a sentence, then the rules of both trees that fired, with their true weights.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use super::rule::{Fired, Form, percent};
use super::{PAGE, Panels, Section};
use crate::input::count;
use crate::mission::Transparency;
use crate::pilot::{Confidence, Decision};
use crate::text::why_words;
use crate::ui::Theme;
use crate::ui::widgets::{Pager, wrap};

/// A rule with less weight than this is only counted among the rest.
const NEGLIGIBLE: f64 = 0.02;
/// The most rules of one tree that are shown beside the map.
const MOST_RULES: usize = 4;

const TIGHTEST: (usize, Form, bool) = (1, Form::Packed, false);

impl Panels<'_> {
    pub(super) fn why(&self, width: u16, rows: usize, theme: &Theme) -> Section {
        let faint = |text| wrap(text, width, theme.faint);
        let Some(proposal) = &self.own.proposal else {
            let why = if self.own.is_grounded() && self.own.outcome.is_none() {
                "It is advised a step before it sets off."
            } else if self.own.is_advised() {
                "No turn is left to decide."
            } else {
                "No advice was asked for."
            };
            return Section::new("Why", faint(why));
        };
        // The rules choose one leg's turn, which may be only the first of those that are asked for.
        let title = match proposal.manoeuvre.legs > 1 && proposal.whole_turn() != proposal.turn() {
            true => format!("Why {} first", proposal.turn()),
            false => format!("Why {}", proposal.turn()),
        };
        if !self.shows(Transparency::Rules) {
            return Section::new(title, faint("This mission shows the proposal alone."));
        }
        let decision = &proposal.decision;
        // From the fullest to the tightest: so many rules of each tree, in a form, and a line for the rest.
        let fuller = (1..=MOST_RULES)
            .rev()
            .flat_map(|most| [Form::Listed, Form::Packed].map(|form| (most, form, true)));
        let layouts = fuller.chain([TIGHTEST]).map(|it| reasons(decision, 2, it, width, theme));
        let layouts = layouts.chain([reasons(decision, 1, TIGHTEST, width, theme)]);
        let mut lines = layouts.find_or_last(|lines| lines.len() <= rows).unwrap_or_default();
        lines.truncate(rows);
        let word = decision.explanation.confidence_word();
        let style = if word == Confidence::Confident { theme.good } else { theme.caution };
        let note = (!decision.is_overruled()).then(|| theme.corner_tag(word.to_string(), style));
        Section { title, note, lines }
    }

    /// The rows that the sentence and the strongest rule of so many trees need.
    pub(super) fn least_rows_for_why(&self, tree_count: usize, width: u16, theme: &Theme) -> usize {
        let rows = |decision| reasons(decision, tree_count, TIGHTEST, width, theme).len();
        self.own.proposal.as_ref().map_or(0, |proposal| rows(&proposal.decision))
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

/// Each tree that was asked, with what it said. One that was not followed comes last.
fn trees(decision: &Decision) -> Vec<(Fired<'_>, String)> {
    let side =
        decision.passing.iter().flat_map(|passing| &passing.rules).map(|(choice, explanation)| {
            (
                Fired {
                    tree: "Side",
                    explanation,
                    is_followed: decision.overruled_side().is_none(),
                },
                choice.to_string(),
            )
        });
    let (explanation, is_followed) = (&decision.explanation, decision.overruled.is_none());
    let turn = (Fired { tree: "Turn", explanation, is_followed }, explanation.turn.to_string());
    side.chain([turn]).sorted_by_key(|(fired, _)| !fired.is_followed).collect()
}

fn sentence(decision: &Decision, width: u16, theme: &Theme) -> Vec<Line<'static>> {
    let words = Some(why_words(decision)).filter(|words| !words.is_empty());
    words.map(|words| wrap(&words, width, theme.strong)).unwrap_or_default()
}

fn reasons(
    decision: &Decision,
    tree_count: usize,
    (most, form, has_rest): (usize, Form, bool),
    width: u16,
    theme: &Theme,
) -> Vec<Line<'static>> {
    let mut lines = sentence(decision, width, theme);
    for (fired, said) in trees(decision).into_iter().take(tree_count) {
        let (rules, most) = (&fired.explanation.rules, if fired.is_followed { most } else { 1 });
        let shown = rules.iter().take(most).take_while(|rule| rule.weight >= NEGLIGIBLE).count();
        lines.extend((0..shown).flat_map(|place| fired.rule(place, form, width, theme)));
        if has_rest && shown < rules.len() && fired.is_followed {
            let weight = percent(rules[shown..].iter().map(|rule| rule.weight).sum());
            let words = format!(
                "     + {} more, {}: in all {said}",
                rules.len() - shown,
                weight.trim_start()
            );
            lines.push(Line::styled(words, theme.faint));
        }
    }
    lines
}

/// Every rule that fired, in full and with the data behind it.
fn all_rules(decision: &Decision, width: u16, theme: &Theme) -> Vec<Line<'static>> {
    let mut lines = sentence(decision, width, theme);
    lines.extend(wrap("Bearings are as seen from the turn point.", width, theme.faint));
    for (fired, said) in trees(decision) {
        let explanation = fired.explanation;
        let rules = count(explanation.rules.len(), &format!("{} rule", fired.tree.to_lowercase()));
        let ending = match fired.is_followed {
            true => format!("Their confidence is {:.0}%", explanation.confidence * 100.0),
            false => "That is not followed".into(),
        };
        lines.push(Line::default());
        lines.extend(wrap(
            &format!("{rules} fired, and together say {said}. {ending}."),
            width,
            Style::new(),
        ));
        for place in 0..explanation.rules.len() {
            lines.push(Line::default());
            lines.extend(fired.rule(place, Form::Documented, width, theme));
        }
    }
    lines
}
