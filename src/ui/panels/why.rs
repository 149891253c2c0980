//! Why: the rules that fired, with their true weights, and what overruled them if anything did.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{PAGE, Panels, Section};
use crate::input::count;
use crate::mission::Transparency;
use crate::pilot::{Confidence, Decision, Explanation, FiredRule, Source};
use crate::ui::Theme;
use crate::ui::widgets::{Pager, hang, wrap};
use crate::world::clock_words;

/// How a rule is worded.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// A condition a line, with the data behind it.
    Documented,
    /// A condition a line.
    Listed,
    /// Only the condition in which it differs from a stronger rule, if there is just one.
    Short,
    /// The same, and otherwise the conditions run on.
    Packed,
}

impl Panels<'_> {
    pub(super) fn why(&self, width: u16, rows: usize, theme: &Theme) -> Section {
        let faint = |text| wrap(text, width, theme.faint);
        let Some(proposal) = &self.picture.proposal else {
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
        let note = match (proposal.decision.source, explanation.confidence_word()) {
            (Source::Projection, _) => theme.corner_tag("projection", theme.strong),
            (Source::Lookahead, _) => theme.corner_tag("lookahead", theme.strong),
            (Source::Milp, _) => theme.corner_tag("MILP", theme.strong),
            (Source::Rules, Confidence::Confident) => theme.corner_tag("confident", theme.good),
            (Source::Rules, doubt) => theme.corner_tag(doubt.to_string(), theme.caution),
        };
        Section { title, note: Some(note), lines }
    }

    /// The rows without which the turn would go unexplained: for the strongest rule, whole.
    pub(super) fn least_rows_for_why(&self, width: u16, theme: &Theme) -> usize {
        let Some(proposal) = &self.picture.proposal else { return 0 };
        let (decision, explanation) = (&proposal.decision, &proposal.decision.explanation);
        let first =
            explanation.rules.first().map(|_| rule(explanation, 0, Form::Listed, width, theme));
        preamble(decision, width, theme).len() + first.map_or(0, |lines| lines.len()) + 1
    }

    /// Draws a page of every rule that fired.
    pub fn draw_all_rules(&self, pager: &Pager, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        if let Some(proposal) = &self.picture.proposal {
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
        "{} fired, and together say {} ({}, confidence {:.2}). Times and bearings are as seen \
         from the turn point.",
        count(explanation.rules.len(), "rule"),
        explanation.turn,
        explanation.confidence_word(),
        explanation.confidence,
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
    if decision.source == Source::Rules {
        return Vec::new();
    }
    let reason = (decision.overruled.clone())
        .unwrap_or_else(|| format!("rules say {}", decision.explanation.turn));
    wrap(&format!("Overruled: {reason}"), width, theme.strong)
}

/// As many of the strongest rules as fit, and a line for the rest.
fn strongest(
    explanation: &Explanation,
    width: u16,
    rows: usize,
    theme: &Theme,
) -> Vec<Line<'static>> {
    /// With room for fewer rules than this in full, the later ones are shortened.
    const ENOUGH: usize = 4;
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
    let (mut lines, shown) = [(Form::Listed, Form::Listed, ENOUGH), (Form::Listed, Form::Short, 1)]
        .into_iter()
        .map(|(first, later, least)| (fit(first, later), least))
        .find(|((_, shown), least)| *shown >= notable.min(*least))
        .map_or_else(|| fit(Form::Packed, Form::Packed), |(fitted, _)| fitted);
    if shown < rules.len() {
        let weight = percent(rules[shown..].iter().map(|rule| rule.weight).sum());
        let rest = count(rules.len() - shown, if shown == 0 { "rule" } else { "weaker rule" });
        let words = format!("+ {rest}, {} together", weight.trim_start());
        lines.push(Line::styled(words, theme.faint));
    }
    lines
}

fn rule(
    explanation: &Explanation,
    place: usize,
    form: Form,
    width: u16,
    theme: &Theme,
) -> Vec<Line<'static>> {
    let rule = &explanation.rules[place];
    let clauses = explanation.conditions(rule).unique().collect_vec();
    let conditions = match (form, variation(explanation, place)) {
        _ if clauses.is_empty() => "whatever the situation".into(),
        (Form::Short | Form::Packed, Some((like, clause))) => {
            format!("as {}, but {clause}", like + 1)
        }
        (Form::Packed, None) => format!("IF {}", clauses.join(" AND ")),
        _ => format!("IF {}", clauses.join("\nAND ")),
    };
    let number = Span::styled(format!("{} ", place + 1), theme.strong);
    let indent = Span::raw(" ".repeat(number.width()));
    let mut lines = hang(number, &conditions, width, Style::new());

    let style = if rule.outvoted { theme.faint } else { theme.good.bold() };
    let then = Span::styled(format!("THEN {}", explanation.conclusion(rule)), style);
    let remarks = remarks(rule, form).map(|words| Span::styled(words, theme.faint));
    let weight = Span::styled(format!(" {}", percent(rule.weight)), theme.strong);
    let room = usize::from(width).saturating_sub(weight.width());
    for (part, may_follow) in [(Some(then), form == Form::Packed), (remarks, true)] {
        match (part, lines.last_mut()) {
            (Some(part), Some(last)) if may_follow && last.width() + part.width() < room => {
                last.extend([" ".into(), part]);
            }
            (part, _) => lines.extend(part.map(|part| Line::from(vec![indent.clone(), part]))),
        }
    }
    if let Some(last) = lines.last_mut() {
        let gap = room.saturating_sub(last.width());
        let leader = format!("{:>gap$}", "·".repeat(gap.saturating_sub(1)));
        last.extend([Span::styled(leader, theme.faint), weight]);
    }
    lines
}

/// A stronger rule that has all of this one's conditions but one, and the one that differs. Up to
/// there the two took the same branches, so the differing conditions are about the same thing.
fn variation(explanation: &Explanation, place: usize) -> Option<(usize, &str)> {
    let rule = &explanation.rules[place];
    explanation.rules[..place].iter().enumerate().find_map(|(like, other)| {
        let differing = rule.when.iter().zip(&other.when).filter(|(a, b)| a != b);
        let (&clause, _) = differing.exactly_one().ok()?;
        let clause = explanation.clauses.get(clause)?;
        (rule.when.len() == other.when.len()).then_some((like, clause.as_str()))
    })
}

fn remarks(rule: &FiredRule, form: Form) -> Option<String> {
    let examples =
        (form == Form::Documented).then(|| count(rule.examples.round() as usize, "example"));
    let marks = [(rule.thin, "little data"), (rule.outvoted, "outvoted")];
    let marks = marks.into_iter().filter(|mark| mark.0).map(|mark| mark.1.to_owned());
    let words = examples.into_iter().chain(marks).join(", ");
    (!words.is_empty()).then(|| format!("({words})"))
}

/// A share in at least three cells: `41%`, ` 7%`, `<1%`.
pub(super) fn percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 => "<1%".into(),
        whole => format!("{whole:>2}%"),
    }
}
