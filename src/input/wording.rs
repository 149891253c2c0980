//! Puts serde's and the TOML parser's messages into users' words, each with a remedy.

use super::{Flaw, quoted, suggest};

/// The key that a serde message calls unknown, if it does.
pub(super) fn unknown_key(message: &str) -> Option<&str> {
    Some(found_and_expected(message).0.strip_prefix("unknown field ")?.trim_matches('`'))
}

/// The words that a serde message says it would have taken.
pub(super) fn known_words(message: &str) -> impl Iterator<Item = &str> {
    found_and_expected(message).1.split('`').skip(1).step_by(2)
}

/// A serde message about well-formed data, as a cause and a remedy. `line` is the one at fault.
pub(super) fn mismatch(message: &str, line: &str) -> (String, String) {
    let (found, expected) = found_and_expected(message);
    let after = |lead| Some(found.strip_prefix(lead)?.trim_matches('`'));
    if let Some(key) = unknown_key(message) {
        (format!("unknown key {}", quoted(key)), suggest(key, known_words(message)))
    } else if let Some(word) = after("unknown variant ") {
        (format!("{} is not one of the choices", quoted(word)), suggest(word, known_words(message)))
    } else if let Some(key) = after("missing field ") {
        (format!("`{key}` is missing"), format!("add `{key}` to the table that starts here"))
    } else if let Some(key) = after("duplicate field ") {
        (format!("`{key}` is given twice"), "keep one".into())
    } else if let Some(length) = after("invalid length ") {
        (format!("the list has {length} items"), format!("give {expected}"))
    } else if let Some(value) = after("invalid type: ").or_else(|| after("invalid value: ")) {
        let (value, wanted) = (type_words(value), type_words(expected));
        let table = line.trim().trim_matches(['[', ']']);
        if value == "a table" && line.starts_with("[[") {
            // Serde reads a list of tables as one table's values in order, and trips on the first.
            return (
                "this should be a table, not a list of them".into(),
                format!("write [{table}], with single brackets"),
            );
        }
        let remedy = match (value, wanted) {
            ("a table", "a list") if line.starts_with('[') => {
                format!("write [[{table}]], with double brackets")
            }
            ("text", "a number" | "a whole number" | "true or false") => {
                "write it with no quotes and no unit".into()
            }
            (_, "text") => "put it in double quotes".into(),
            (_, "a list") => "put the items between square brackets".into(),
            (_, "a whole number") => {
                "write it with no decimals and no sign, and not too large".into()
            }
            _ => format!("write {wanted}"),
        };
        match value == wanted {
            true => {
                ("the number is out of range".into(), "give a smaller one, not below zero".into())
            }
            false => (format!("this should be {wanted}, not {value}"), remedy),
        }
    } else if message.starts_with("wanted ") {
        // The TOML parser's words for anything but a string or a table given for an enum.
        ("this should be one of a few words".into(), "write the word in double quotes".into())
    } else {
        let Flaw { cause, remedy, .. } = Flaw::from_message(message);
        (cause, remedy)
    }
}

/// The remedy for a line that is not TOML, from the commonest ways of mistyping one.
pub(super) fn toml_syntax_remedy(message: &str, line: &str) -> &'static str {
    let value = line.split_once('=').map(|(_, value)| value.trim());
    let numeric =
        value.filter(|value| value.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)));
    if message.starts_with("duplicate key") {
        "keep one; a table that repeats needs double brackets, as in [[threat]]"
    } else if line.contains(['\u{2018}', '\u{2019}', '\u{201c}', '\u{201d}', '\u{201e}']) {
        "use straight quotes (\"), not the curly ones that a word processor makes"
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{200b}', '\u{feff}', '\u{2212}', '\u{2013}'])
    {
        "retype the line: it has a special space or dash, as pasted text often does"
    } else if message.contains("escape") || message.contains("unicode") {
        "double each backslash, or use single quotes"
    } else if numeric.is_some_and(|value| value.contains(',')) {
        "write decimals with a point and no thousands separator, and a list in square brackets"
    } else if numeric.is_some() {
        "write a plain number such as 45 or 0.5: no unit, no leading zero, a digit before the point"
    } else if value.is_some_and(|value| value.starts_with(char::is_alphabetic)) {
        "put text in double quotes; `true` and `false` are in lower case"
    } else if value.is_none() && !line.trim_start().starts_with(['[', ']', '"']) {
        "write `key = value`, or start a comment with #"
    } else {
        "check the quotes, brackets and commas on this line and the one before"
    }
}

fn found_and_expected(message: &str) -> (&str, &str) {
    let parts = message.rsplit_once(", expected ");
    parts.or_else(|| message.rsplit_once(", there are no ")).unwrap_or((message, ""))
}

/// Serde's name for a type or a value, as a user would say it.
fn type_words(serde_words: &str) -> &str {
    match serde_words.trim_start_matches("a ").split(' ').next().unwrap_or_default() {
        "f32" | "f64" => "a number",
        "floating" => "a number with decimals",
        "integer" | "u8" | "u16" | "u32" | "u64" | "usize" | "i32" | "i64" | "nonzero" => {
            "a whole number"
        }
        "string" | "borrowed" => "text",
        "boolean" => "true or false",
        "sequence" | "tuple" => "a list",
        "map" | "struct" => "a table",
        "null" | "unit" => "null",
        _ if serde_words.starts_with("an array") => "a list",
        _ => serde_words,
    }
}
