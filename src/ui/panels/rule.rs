//! One fired rule in words, in as much room as there is for it.

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::input::count;
use crate::pilot::{Explanation, FiredRule};
use crate::ui::Theme;
use crate::ui::widgets::hang;

/// How a rule is worded.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A condition a line, with the data behind it.
    Documented,
    /// A condition a line.
    Listed,
    /// Only the condition in which it differs from a stronger rule, if there is just one.
    Short,
    /// The same, and otherwise the conditions run on.
    Packed,
}

/// The rule at a place among those that fired, with its number and its weight.
pub fn rule(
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
pub fn percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 => "<1%".into(),
        whole => format!("{whole:>2}%"),
    }
}
