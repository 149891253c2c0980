//! Numbers in a table, whose decimal mark may be a point or a comma.

/// The decimal marks that a table's cells prove it to use.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unreadable {
    NotANumber,
    NotFinite,
    /// `1,234` or `1.234`, where the table does not settle which mark is the decimal one.
    Ambiguous,
}

impl Marks {
    /// Takes note of a cell that can only be read one way.
    pub fn note(&mut self, text: &str) {
        if !may_be_thousands(text) {
            self.point = self.point || (text.contains('.') && text.parse::<f64>().is_ok());
            self.comma = self.comma || (text.contains(',') && with_comma(text).is_some());
        }
    }

    /// The only mark in use: the proven one, or else the one usual with this delimiter.
    fn decimal(self, delimiter: u8) -> Option<char> {
        match (self.point, self.comma) {
            (true, true) => None,
            (false, true) => Some(','),
            (false, false) if delimiter == b';' => Some(','),
            (_, false) => Some('.'),
        }
    }
}

/// Reads a cell. `marks` is called only for one that could be read two ways.
pub(super) fn read(
    text: &str,
    delimiter: u8,
    marks: impl FnOnce() -> Marks,
) -> Result<f64, Unreadable> {
    if may_be_thousands(text) && !marks().decimal(delimiter).is_some_and(|mark| text.contains(mark))
    {
        return Err(Unreadable::Ambiguous);
    }
    let value = text.parse().ok().or_else(|| with_comma(text)).ok_or(Unreadable::NotANumber)?;
    if value.is_finite() { Ok(value) } else { Err(Unreadable::NotFinite) }
}

/// Word processors also turn a leading hyphen into a minus sign.
fn with_comma(text: &str) -> Option<f64> {
    text.replace(',', ".").replace('\u{2212}', "-").parse().ok()
}

/// One to three digits, a mark, then exactly three digits.
fn may_be_thousands(text: &str) -> bool {
    match text.trim_start_matches(['-', '+', '\u{2212}']).as_bytes() {
        [b'1'..=b'9', more @ .., b'.' | b',', a, b, c] => {
            more.len() <= 2 && more.iter().chain([a, b, c]).all(u8::is_ascii_digit)
        }
        _ => false,
    }
}
