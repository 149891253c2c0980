//! An answer in the making: a number as typed so far, shown in the form of its question.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::training::course::{Form, Question};
use crate::ui::Theme;
use crate::ui::widgets::{hang, wrap};

/// The options, entry or scale of a question, with the answer so far.
pub fn lines(question: &Question, typed: &str, width: u16, theme: &Theme) -> Vec<Line<'static>> {
    let number = typed.parse::<f64>().ok();
    let entry = |after: String| {
        let typed = Span::styled(typed.to_owned(), theme.own);
        Line::from(vec!["> ".into(), typed, Span::styled("_", theme.own), after.into()])
    };
    match &question.form {
        Form::Choice { options, .. } => (1..)
            .zip(options)
            .flat_map(|(place, option): (u8, _)| {
                let (mark, style) = match number == Some(place.into()) {
                    true => ('>', theme.selected),
                    false => (' ', Style::new()),
                };
                hang(Span::styled(format!("{mark} {place}  "), theme.key), option, width, style)
            })
            .collect(),
        Form::Estimate(estimate) => vec![entry(format!(" {}", estimate.unit))],
        Form::Rating { low, high, points, step } => {
            let (first, last) = (*points.start(), *points.end());
            let gaps = ((last - first) / step).max(1) as usize;
            let cells = usize::from(width).saturating_sub(1).max(1);
            let cells = if gaps <= cells { cells / gaps * gaps } else { cells };
            let cell = |share: f64| (share * cells as f64).round() as usize;
            let chosen = number.filter(|number| question.range().contains(number));
            let chosen = chosen.map(|n| cell((n - f64::from(first)) / f64::from(last - first)));
            let ruler = (0..=cells).map(|at| match at {
                _ if Some(at) == chosen => Span::styled("█", theme.own),
                _ if gaps <= cells && at % (cells / gaps) == 0 => Span::raw("┼"),
                _ => Span::styled("─", theme.faint),
            });
            let (low, high) = (format!("{first} {low}"), format!("{high} {last}"));
            let used = Line::raw(&low).width() + Line::raw(&high).width();
            let ends =
                format!("{low}{}{high}", " ".repeat((cells + 1).saturating_sub(used).max(3)));
            let mut lines = vec![ruler.collect()];
            lines.extend(wrap(&ends, width, Style::new()));
            lines.extend([Line::default(), entry(format!(" of {last}"))]);
            lines
        }
    }
}

/// The answer after an arrow key. The first press lands on the first option, or mid-scale.
pub fn moved(question: &Question, typed: &str, by: i8) -> String {
    let (first, last) = question.range().into_inner();
    let (start, step) = match question.form {
        Form::Rating { step, .. } => (first.midpoint(last).round(), f64::from(step)),
        _ => (first, 1.0),
    };
    let next = typed.parse().map_or(start, |now: f64| now.round() + step * f64::from(by));
    next.clamp(first, last).to_string()
}

/// What to say when Enter comes with no answer.
pub fn wanted(question: &Question) -> String {
    match (&question.form, question.range().into_inner()) {
        (Form::Choice { .. }, _) => "Choose an option first.".into(),
        (_, (_, f64::MAX)) => "Type a number first: your best guess will do.".into(),
        (_, (first, last)) => format!("Give a number from {first} to {last} first."),
    }
}
