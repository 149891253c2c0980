//! Puts what is wrong with a file's form into users' words, each with a remedy.

use super::value::{MismatchKind, Sort};
use super::{Flaw, quoted, suggest};

/// A mismatch on a `line` of a file whose top level can have `top_keys`.
pub(super) fn mismatch(kind: MismatchKind, line: &str, top_keys: &[&str]) -> Flaw {
    match kind {
        MismatchKind::UnknownKey { key, known } => {
            // A key written at the end of a file falls into the last table.
            let remedy = match top_keys.contains(&key.as_str()) {
                true => "move it to the top of the file, above the first [table]".into(),
                false => suggest(&key, known.iter().copied()),
            };
            Flaw::new(format!("unknown key {}", quoted(&key)), remedy)
        }
        MismatchKind::WrongSort { found, wanted } => wrong_sort(found, wanted, line.trim()),
        MismatchKind::Twice(key) => Flaw::new(format!("`{key}` is given twice"), "keep one"),
        MismatchKind::Other(flaw) => flaw,
    }
}

fn wrong_sort(found: Sort, wanted: Sort, line: &str) -> Flaw {
    let table = line.trim_start_matches('[').split(']').next().unwrap_or_default();
    let remedy = match (found, wanted) {
        (Sort::List, Sort::Table) if line.starts_with("[[") => {
            let remedy = format!("write [{table}], with single brackets");
            return Flaw::new("this should be a table, not a list of them", remedy);
        }
        (Sort::Table, Sort::List) if line.starts_with('[') => {
            &format!("write [[{table}]], with double brackets")
        }
        (Sort::Text, Sort::Number | Sort::Whole | Sort::Truth) => {
            "write it with no quotes and no unit"
        }
        (_, Sort::Text) => "put it in double quotes",
        (_, Sort::Word) => "write the word in double quotes",
        (_, Sort::List) => "put the items between square brackets",
        (_, Sort::Whole) => "write it with no decimals and no sign, and not too large",
        _ => &format!("write {}", sort_words(wanted)),
    };
    Flaw::new(format!("this should be {}, not {}", sort_words(wanted), sort_words(found)), remedy)
}

fn sort_words(sort: Sort) -> &'static str {
    match sort {
        Sort::Null => "null",
        Sort::Truth => "true or false",
        Sort::Number => "a number",
        Sort::Whole => "a whole number",
        Sort::Decimal => "a number with decimals",
        Sort::Text => "text",
        Sort::Word => "one of a few words",
        Sort::Date => "a date or time",
        Sort::List => "a list",
        Sort::Table => "a table",
    }
}

/// The remedy for a line that is not TOML, from the commonest ways of mistyping one.
pub(super) fn toml_syntax_remedy(line: &str) -> &'static str {
    let value = line.split_once('=').map(|(_, value)| value.trim());
    let numeric =
        value.filter(|value| value.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)));
    if line.contains(['\u{2018}', '\u{2019}', '\u{201c}', '\u{201d}', '\u{201e}']) {
        "use straight quotes (\"), not the curly ones that a word processor makes"
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{200b}', '\u{feff}', '\u{2212}', '\u{2013}'])
    {
        "retype the line: it has a special space or dash, as pasted text often does"
    } else if line.contains('\\') {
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
