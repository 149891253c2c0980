//! Users' text made safe to show, and the wording that messages share.

use itertools::Itertools;

/// One line of text with nothing that a terminal would act on. Tabs and line breaks become spaces;
/// other control characters, and those that reorder text, are left out.
pub fn plain(text: &str) -> String {
    let safe = |c: char| match c {
        '\t' | '\n' | '\u{2028}' | '\u{2029}' => Some(' '),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        _ => (!c.is_control()).then_some(c),
    };
    let mut safe_text = String::with_capacity(text.len());
    safe_text.extend(text.chars().filter_map(safe));
    safe_text
}

/// As [`plain`], but keeping line breaks.
pub fn plain_lines(text: &str) -> String {
    text.lines().map(plain).join("\n")
}

/// Text for a CSV cell: [`plain`], after an apostrophe if a spreadsheet would take it for a formula.
/// Numbers should not pass through here, as a negative one would gain the apostrophe.
pub fn cell(text: &str) -> String {
    let text = plain(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// A user's word in backticks, cut short if it would swamp a message.
pub fn quoted(word: &str) -> String {
    match word.char_indices().nth(48) {
        Some((at, _)) => format!("`{}...`", &word[..at]),
        None => format!("`{word}`"),
    }
}

/// `1 threat` or `12,000 threats`, for nouns whose plural adds an `s`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `12,000`.
pub fn grouped(number: usize) -> String {
    number.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// `` `a`, `b` or `c` ``.
pub fn choices<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let mut words: Vec<_> = words.into_iter().map(quoted).collect();
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} or {last}", words.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// The first few of some names in backticks, and how many more there are.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>, most: usize) -> String {
    let mut names = names.into_iter();
    let first = names.by_ref().take(most).map(|name| format!("`{name}`")).join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {} more", grouped(more)),
    }
}

/// The known word that a misspelt one most likely stands for, if any is close.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing takes time in proportion to both lengths, and nobody misspells a word this long.
    let word = word.chars().take(100).collect::<String>().to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        // Jaro-Winkler favours a shared beginning, as in `radius` for `radius_km`; the edit
        // distance decides between keys that begin alike.
        let start = strsim::jaro_winkler(&word, &other);
        (start >= 0.8).then(|| start + strsim::normalized_damerau_levenshtein(&word, &other))
    };
    let close = known.into_iter().filter_map(|other| Some((likeness(other)?, other)));
    close.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, other)| other)
}

/// The remedy for a word that is not among the known ones: the nearest, or else a list.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 30;
    let known: Vec<_> = known.into_iter().collect();
    // To pick one of `radius_km` and `radius_m` for `radius` would be to guess the unit.
    let stem = format!("{}_", word.to_lowercase());
    let with_units: Vec<_> = known.iter().copied().filter(|key| key.starts_with(&stem)).collect();
    if (2..=LISTED).contains(&with_units.len()) {
        return format!("did you mean {}?", choices(with_units));
    }
    match nearest(word, known.iter().copied()) {
        Some(meant) => format!("did you mean {}?", quoted(meant)),
        None if known.is_empty() => "remove it".into(),
        None if known.len() > LISTED => format!("use a name such as {}", quoted(known[0])),
        None => format!("use {}", choices(known)),
    }
}
