//! Rules as text, both ways: `bank_error_deg + 2.1*roll_rate_dps > 0.8`.
//!
//! The learners round every number as they go, so the text is the whole model and not a likeness.

use serde::{Deserialize, Serialize};

use super::examples::significant;
use super::{Amount, Rule, Rules, Sum, Test};
use crate::input::{Flaw, Within, check_each, count, quoted, suggest};

const TEST_REMEDY: &str =
    "write a sum as `a - 0.5*b`, and a test as a sum, `>` or `<=`, and a number";

/// A rule as a file holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawRule {
    #[serde(rename = "if", default, skip_serializing_if = "Vec::is_empty")]
    tests: Vec<String>,
    then: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    least: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    most: Option<f64>,
    #[serde(default)]
    cases: usize,
}

impl RawRule {
    /// Its bounds, if it gives either. A missing one is NaN, which no check passes.
    fn within(&self) -> Option<[f64; 2]> {
        self.least.or(self.most).map(|_| [self.least, self.most].map(|b| b.unwrap_or(f64::NAN)))
    }
}

/// A consequent that can be written and read back.
pub trait Head: Sized {
    /// Its text, and its bounds if it needs any.
    fn write(&self, names: &[&str]) -> (String, Option<[f64; 2]>);

    /// The reverse, or what is wrong.
    fn read(text: &str, within: Option<[f64; 2]>, names: &[&str]) -> Result<Self, Flaw>;
}

impl Head for bool {
    fn write(&self, _names: &[&str]) -> (String, Option<[f64; 2]>) {
        (if *self { "act" } else { "leave" }.to_owned(), None)
    }

    fn read(text: &str, within: Option<[f64; 2]>, _names: &[&str]) -> Result<Self, Flaw> {
        if within.is_some() {
            return Err(Flaw::new("a coarse rule has no bounds", "remove `least` and `most`"));
        }
        let cause = || format!("a coarse rule cannot end in {}", quoted(text));
        match text.trim().to_lowercase().as_str() {
            "act" => Ok(true),
            "leave" => Ok(false),
            _ => Err(Flaw::new(cause(), suggest(text, ["act", "leave"]))),
        }
    }
}

impl Head for Amount {
    fn write(&self, names: &[&str]) -> (String, Option<[f64; 2]>) {
        let bounds = (!self.sum.0.is_empty()).then_some(self.bounds);
        (write_sum(&self.sum, self.constant, names), bounds)
    }

    fn read(text: &str, within: Option<[f64; 2]>, names: &[&str]) -> Result<Self, Flaw> {
        let (sum, constant) = read_sum(text, names)?;
        match within {
            Some(bounds @ [least, most]) if least <= most && (most - least).is_finite() => {
                Ok(Self { constant, sum, bounds })
            }
            None if sum.0.is_empty() => Ok(Self::fixed(constant)),
            _ => Err(Flaw::new(
                "an equation needs finite bounds, in order",
                "give this rule a `least` and a `most`",
            )),
        }
    }
}

impl<T: Head> Rules<T> {
    pub fn read(raw: &[RawRule], names: &[&str]) -> Result<Self, Flaw> {
        let rule = |raw: &RawRule| {
            let tests = check_each(&raw.tests, |text| read_test(text, names)).key("if")?;
            let then = T::read(&raw.then, raw.within(), names).key("then")?;
            Ok(Rule { tests, then, cases: raw.cases })
        };
        check_each(raw, rule).map(Self)
    }

    pub fn raw(&self, names: &[&str]) -> Vec<RawRule> {
        let raw = |rule: &Rule<T>| {
            let (then, within) = rule.then.write(names);
            let tests = rule.tests.iter().map(|test| test.text(names)).collect();
            let [least, most] = [0, 1].map(|end| within.map(|bounds| bounds[end]));
            RawRule { tests, then, least, most, cases: rule.cases }
        };
        self.0.iter().map(raw).collect()
    }

    /// The rules numbered from 1 after a prefix, a line for each test, for a person to read.
    pub fn listing(&self, prefix: &str, names: &[&str]) -> String {
        let mut text = String::new();
        for (index, rule) in self.raw(names).iter().enumerate() {
            let start = match (rule.tests.is_empty(), index) {
                (true, 0) => "ALWAYS".to_owned(),
                (true, _) => "ELSE".to_owned(),
                _ => format!("IF   {}\n      THEN", rule.tests.join("\n      AND  ")),
            };
            let bounds = rule.within().map_or(String::new(), |bounds| {
                format!("\n           within {}", bounds.map(number_words).join(" to "))
            });
            let (number, then, cases) =
                (format!("{prefix}{}", index + 1), &rule.then, count(rule.cases, "case"));
            text += &format!("{number:>4}  {start} {then}{bounds}  ({cases})\n");
        }
        text
    }
}

impl Test {
    /// As a file holds it.
    pub fn text(&self, names: &[&str]) -> String {
        let sign = if self.above { ">" } else { "<=" };
        format!("{} {sign} {}", write_sum(&self.sum, 0.0, names), number_words(self.threshold))
    }
}

fn read_test(text: &str, names: &[&str]) -> Result<Test, Flaw> {
    let sides = (text.split_once("<=").map(|sides| (sides, false)))
        .or_else(|| text.split_once('>').map(|sides| (sides, true)));
    let Some(((sum, threshold), above)) = sides else {
        return Err(Flaw::new(format!("{} is not a test", quoted(text)), TEST_REMEDY));
    };
    let (sum, constant) = read_sum(sum, names)?;
    Ok(Test { sum, above, threshold: read_number(threshold)? - constant })
}

fn write_sum(sum: &Sum, constant: f64, names: &[&str]) -> String {
    let terms = sum.0.iter().map(|&(index, weight)| match weight.abs() {
        1.0 => (weight, names[index].to_owned()),
        size => (weight, format!("{}*{}", number_words(size), names[index])),
    });
    let last =
        (constant != 0.0 || sum.0.is_empty()).then(|| (constant, number_words(constant.abs())));
    let mut text = String::new();
    for (value, term) in terms.chain(last) {
        text += match (text.is_empty(), value < 0.0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &term;
    }
    text
}

/// The terms and the constant of an expression.
fn read_sum(text: &str, names: &[&str]) -> Result<(Sum, f64), Flaw> {
    let text = text.trim();
    // A sign starts a new term, unless it opens the text or belongs to an exponent.
    let starts = text.match_indices(['+', '-']).map(|(at, _)| at).filter(|&at| {
        let exponent = text[..at].strip_suffix(['e', 'E']);
        at > 0 && !exponent.is_some_and(|digits| digits.ends_with(|c: char| c.is_ascii_digit()))
    });
    let (mut sum, mut constant, mut from) = (Sum::default(), 0.0, 0);
    for to in starts.chain([text.len()]) {
        let term = &text[std::mem::replace(&mut from, to)..to];
        let sign = if term.starts_with('-') { -1.0 } else { 1.0 };
        let term = term.strip_prefix(['+', '-']).unwrap_or(term).trim();
        let (weight, name) = match term.split_once('*') {
            Some((weight, name)) => (read_number(weight)?, name.trim()),
            None if term.starts_with(char::is_alphabetic) => (1.0, term),
            None => {
                constant += sign * read_number(term)?;
                continue;
            }
        };
        let Some(index) = names.iter().position(|known| known.eq_ignore_ascii_case(name)) else {
            let cause = format!("there is no attribute {} here", quoted(name));
            return Err(Flaw::new(cause, suggest(name, names.iter().copied())));
        };
        sum.0.push((index, sign * weight));
    }
    Ok((sum, constant))
}

fn read_number(text: &str) -> Result<f64, Flaw> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e100);
    number.ok_or_else(|| Flaw::new(format!("{} is not a number", quoted(text.trim())), TEST_REMEDY))
}

/// A number in full, with an exponent only where zeros would be hard to count.
pub fn number_words(value: f64) -> String {
    if value == 0.0 || (1e-4..1e9).contains(&value.abs()) {
        format!("{}", value + 0.0)
    } else {
        format!("{value:e}")
    }
}

/// A value with few digits from `least` to `most`.
pub(super) fn roundest(least: f64, most: f64) -> f64 {
    let rounded = (1..17).map(|digits| significant((least + most) / 2.0, digits));
    [0.0].into_iter().chain(rounded).find(|value| (least..=most).contains(value)).unwrap_or(least)
}
