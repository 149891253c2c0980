//! The attitude indicator.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::autopilot::Instruments;
use crate::ui::Theme;

/// The pitch from the middle of the instrument to its top.
const PITCH_RANGE_DEG: f64 = 20.0;

/// Draws the ground as the pilot sees it, a fixed aircraft, and dots where the horizon should lie.
pub(super) fn draw(seen: &Instruments, area: Rect, buffer: &mut Buffer, theme: &Theme) {
    let (middle_x, middle_y) = (f64::from(area.width / 2), f64::from(area.height / 2));
    let pitch_rows = seen.pitch_deg / PITCH_RANGE_DEG * middle_y;
    for position in area.positions() {
        // In rows, a cell being about twice as tall as it is wide.
        let right = (f64::from(position.x - area.x) - middle_x) / 2.0;
        let down = f64::from(position.y - area.y) - middle_y;
        // In a bank to the right, the horizon rises on the right.
        let depth = |bank_deg: f64| {
            let (sin, cos) = bank_deg.to_radians().sin_cos();
            down * cos + right * sin - pitch_rows
        };
        let (symbol, style) = match depth(seen.bank_deg) {
            _ if down == 0.0 && right == 0.0 => ("o", theme.own),
            _ if down == 0.0 && (1.0..=3.5).contains(&right.abs()) => ("━", theme.own),
            _ if right.abs() > middle_x / 3.0 && depth(seen.goal_bank_deg).abs() <= 0.5 => {
                ("*", theme.good)
            }
            0.0.. => ("░", theme.faint),
            _ => continue,
        };
        if let Some(cell) = buffer.cell_mut(position) {
            cell.set_symbol(symbol).set_style(style);
        }
    }
}
