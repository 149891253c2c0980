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
    /// A condition a line, or only the one in which it differs from the strongest rule.
    Listed,
    /// The same, but the conditions run on.
    Packed,
}

/// The rules of one tree that fired.
#[derive(Clone, Copy)]
pub struct Fired<'a> {
    pub tree: &'static str,
    pub explanation: &'a Explanation,
    pub is_followed: bool,
}

impl Fired<'_> {
    /// The rule at a place among them, with its weight.
    pub fn rule(self, place: usize, form: Form, width: u16, theme: &Theme) -> Vec<Line<'static>> {
        let Self { tree, explanation, is_followed } = self;
        let rule = &explanation.rules[place];
        let clauses = explanation.conditions(rule).unique().collect_vec();
        let conditions = match (form, variation(explanation, place)) {
            _ if clauses.is_empty() => "whatever the situation".into(),
            (Form::Listed | Form::Packed, Some(clause)) => format!("or if {clause}"),
            (Form::Packed, None) => format!("IF {}", clauses.join(" AND ")),
            _ => format!("IF {}", clauses.join("\nAND ")),
        };
        let number =
            Span::styled(format!("{:<5}", if place == 0 { tree } else { "" }), theme.strong);
        let indent = Span::raw(" ".repeat(number.width()));
        let mut lines =
            hang(number, &conditions, width, if is_followed { Style::new() } else { theme.faint });

        let style = if rule.outvoted || !is_followed { theme.faint } else { theme.good.bold() };
        let then = Span::styled(format!("THEN {}", explanation.conclusion(rule)), style);
        let remarks =
            remarks(rule, form, is_followed).map(|words| Span::styled(words, theme.faint));
        let weight = Span::styled(format!(" {}", percent(rule.weight)), theme.strong);
        let room = usize::from(width).saturating_sub(weight.width());
        for (part, may_follow) in [(Some(then), form != Form::Documented), (remarks, true)] {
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
}

/// The one condition in which a rule differs from the strongest, if it is only one. Up to there the two
/// took the same branches, so the differing conditions are about the same thing.
fn variation(explanation: &Explanation, place: usize) -> Option<&str> {
    let (rule, strongest) = (&explanation.rules[place], &explanation.rules[0]);
    let (&clause, _) =
        rule.when.iter().zip(&strongest.when).filter(|(a, b)| a != b).exactly_one().ok()?;
    explanation
        .clauses
        .get(clause)
        .filter(|_| rule.when.len() == strongest.when.len())
        .map(String::as_str)
}

fn remarks(rule: &FiredRule, form: Form, is_followed: bool) -> Option<String> {
    let examples =
        (form == Form::Documented).then(|| count(rule.examples.round() as usize, "example"));
    let marks =
        [(rule.thin, "little data"), (rule.outvoted, "outvoted"), (!is_followed, "not followed")];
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
