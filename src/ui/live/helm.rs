//! An own heading being given, by arrows or by digits.

use crate::world::{Heading, Turn};

/// A heading not yet confirmed.
#[derive(Clone, Debug, PartialEq)]
pub struct Helm {
    heading: Heading,
    /// The digits typed since the last arrow.
    digits: String,
    /// Whether the operator has been told that this heading crosses a zone.
    pub warned: bool,
}

impl Helm {
    /// Starts from the nearest whole degree to a heading.
    pub fn new(from: Heading) -> Self {
        let heading = Heading::from_degrees(from.degrees().round());
        Self { heading, digits: String::new(), warned: false }
    }

    /// The heading, unless what has been typed is not one.
    pub fn heading(&self) -> Option<Heading> {
        match self.digits.parse::<u16>() {
            Ok(degrees) => (degrees <= 360).then(|| Heading::from_degrees(degrees.into())),
            Err(_) => Some(self.heading),
        }
    }

    /// Moves it by some degrees.
    pub fn nudge(&mut self, degrees: i8) {
        let from = self.heading().unwrap_or(self.heading);
        *self = Self::new(from + Turn::from_degrees(degrees.into()));
    }

    /// Types a digit. A fourth begins a new heading.
    pub fn type_digit(&mut self, digit: char) {
        if self.digits.len() == 3 {
            self.digits.clear();
        }
        self.digits.push(digit);
        self.warned = false;
    }

    /// Rubs out the last digit.
    pub fn rub_out(&mut self) {
        self.digits.pop();
        self.warned = false;
    }

    /// The heading as it is shown: `355`, or `27_` while it is being typed.
    pub fn text(&self) -> String {
        match self.digits.as_str() {
            "" => self.heading.to_string(),
            digits => format!("{digits:_<3}"),
        }
    }
}
