//! Names on the map, placed where they hide the least.

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, Layer, Spot};
use crate::ui::widgets::cut;

const LONGEST: usize = 20;

/// A name, and the cell that it is about.
pub struct Label<'a> {
    pub text: &'a str,
    pub spot: Spot,
    pub style: Style,
    /// Whether it is best centred over its cell, as on a large disc, rather than beside it.
    pub centred: bool,
    /// The columns and rows by which what it names reaches from that cell.
    pub reach: Spot,
    /// Whether it may hide a path, if there is no other room.
    pub vital: bool,
}

impl Label<'_> {
    /// Writes the label in the first free place near its cell, if there is one.
    pub fn place(&self, canvas: &mut Canvas) {
        let text = cut(self.text, LONGEST);
        let ((x, y), width) = (self.spot, text.width() as i32);
        let middle = (x - width / 2).min(canvas.size().0 - width).max(0);
        let (left, right) = (x - width - 1, x + 2);
        // The next waypoint's symbol is three cells wide.
        let wide = i32::from(canvas.layer((x + 1, y)) == Some(Layer::Mark));
        let over = [(middle, y - 1), (middle, y + 1)];
        let beside = [(right + wide, y), (left - wide, y)];
        let corners = [(right, y - 1), (left, y - 1), (right, y + 1), (left, y + 1)];
        let (first, second) = if self.centred { (over, beside) } else { (beside, over) };
        let further = [(middle, y - 2), (middle, y + 2)].into_iter().filter(|_| self.centred);
        let (across, down) = self.reach;
        let outside = [
            (middle, y - down - 1),
            (middle, y + down + 1),
            (right + across, y),
            (left - across, y),
        ];
        let places =
            || first.into_iter().chain(second).chain(further.clone()).chain(corners).chain(outside);

        let free = |(x, y): Spot, most: Layer, beside: Layer| {
            let apart = [x - 1, x + width].map(|x| canvas.layer((x, y)) <= Some(beside));
            apart == [true; 2]
                && (x..x + width).all(|x| canvas.layer((x, y)).is_some_and(|layer| layer <= most))
        };
        // Best clear of every path, then up against one, and only at a pinch over one.
        let leniency = [
            (Layer::Ground, Layer::Ground),
            (Layer::Ground, Layer::Outline),
            (Layer::Path, Layer::Outline),
        ];
        let found = (leniency.into_iter().take(if self.vital { 3 } else { 2 }))
            .find_map(|(most, beside)| places().find(|&spot| free(spot, most, beside)));
        let Some((x, y)) = found.filter(|_| width > 0) else { return };
        for margin in [(x - 1, y), (x + width, y)] {
            if self.centred && canvas.layer(margin) == Some(Layer::Ground) {
                canvas.put(margin, ' ', Style::new(), Layer::Ground);
            }
        }
        canvas.write((x, y), &text, width, self.style);
    }
}
