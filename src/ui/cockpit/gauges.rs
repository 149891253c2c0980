//! The three homeostatic goals as needles on scales, with the security envelope marked.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::autopilot::{Deviation, ENVELOPE};
use crate::ui::Theme;

/// The ends of a scale, in envelopes.
const REACH: f64 = 1.25;

/// `21.5° left` or `wings level`.
pub(super) fn bank_words(bank_deg: f64) -> String {
    match bank_deg {
        _ if bank_deg.abs() < 0.05 => "wings level".to_owned(),
        ..0.0 => format!("{:.1}° left", -bank_deg),
        _ => format!("{bank_deg:.1}° right"),
    }
}

/// Whether the aircraft is within the envelope, in words that need no colour.
pub(super) fn envelope_tag(deviation: Deviation, theme: &Theme) -> Span<'static> {
    match deviation.inside_envelope() {
        true => theme.tag("in envelope", theme.good),
        false => theme.tag("OUT OF ENVELOPE", theme.caution),
    }
}

/// A line each for bank, altitude and climb.
pub(super) fn gauges(deviation: Deviation, width: u16, theme: &Theme) -> [Line<'static>; 3] {
    let Deviation { altitude_ft, climb_fpm, bank_deg } = deviation;
    let side = if bank_deg < 0.0 { "left" } else { "right" };
    [
        ("bank", bank_deg / ENVELOPE.bank_deg, format!("{:.1}° {side}", bank_deg.abs())),
        ("altitude", altitude_ft / ENVELOPE.altitude_ft, format!("{altitude_ft:+.0} ft")),
        ("climb", climb_fpm / ENVELOPE.climb_fpm, format!("{climb_fpm:+.0} ft/min")),
    ]
    .map(|(name, share, words)| {
        let style = if share.abs() > 1.0 { theme.caution } else { theme.strong };
        let mut line = scale(name, share / REACH, Some(1.0 / REACH), width, style, theme);
        line.push_span(Span::styled(format!(" {words}"), style));
        line
    })
}

/// A name, and a needle from -1 to 1 with brackets at `limit` on either side. It leaves room in
/// `width` for a value.
pub(super) fn scale(
    name: &str,
    value: f64,
    limit: Option<f64>,
    width: u16,
    style: Style,
    theme: &Theme,
) -> Line<'static> {
    const NAME_AND_VALUE: u16 = 9 + 14;
    let half = i32::from(width.saturating_sub(NAME_AND_VALUE) / 2).max(2);
    let cell = |value: f64| (value.clamp(-1.0, 1.0) * f64::from(half)).round() as i32;
    let cells = (-half..=half).map(|at| match at {
        _ if at == cell(value) => Span::styled("█", style),
        0 => Span::raw("│"),
        _ if Some(at.abs()) == limit.map(cell) => Span::raw(if at < 0 { "[" } else { "]" }),
        _ => Span::styled("·", theme.faint),
    });
    [Span::raw(format!("{name:9}"))].into_iter().chain(cells).collect()
}
