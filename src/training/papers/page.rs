//! What every paper has: its frame, its sections, and the lines to sign.

use chrono::{DateTime, FixedOffset};

use super::html::{Html, html};
use super::words::zoned_date_words;
use crate::text::TERMS;

const STYLE: &str = include_str!("style.css");
/// The terms that a reader who has never seen the console needs.
const EXPLAINED: [&str; 6] =
    ["bad advice", "caught", "missed", "needless refusal", "threat", "zone"];

/// A page that lacks only its date.
pub struct Paper {
    pub(super) kind: &'static str,
    pub(super) subject: String,
    pub(super) body: Html,
    /// Who signs it.
    pub(super) signers: &'static [&'static str],
    /// What is missing from it or doubtful, a sentence each. They are printed at its head.
    pub warnings: Vec<String>,
}

impl Paper {
    /// The whole page, as written at a moment.
    pub fn text(&self, written: DateTime<FixedOffset>) -> String {
        let warnings = self.warnings.iter().map(|it| html!("<p class=\"warning\">{}</p>\n", it));
        let terms = TERMS.iter().filter(|(term, _)| EXPLAINED.contains(term));
        let terms = terms.map(|&(term, meaning)| html!("<b>{}</b>: {}. ", term, meaning));
        let signatures = self.signers.iter().map(|&who| {
            html!("<div class=\"sign\"><span>{}'s name</span><span>Signature</span><span>Date</span></div>", who)
        });
        let body = html!(
            "<header><p>{}</p><h1>{}</h1></header>\n{}{}<footer>{}<p>{}</p>\
             <p>Written by Wilco {} on {}. Wilco is a simulator: no real aircraft was flown.</p></footer>",
            self.kind,
            &self.subject,
            warnings.collect::<Html>(),
            self.body.clone(),
            signatures.collect::<Html>(),
            terms.collect::<Html>(),
            env!("CARGO_PKG_VERSION"),
            zoned_date_words(written),
        );
        let title = html!("{}: {}", self.kind, &self.subject);
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{body}\n</body>\n</html>\n"
        )
    }
}

/// Content under a heading and any remark on it, or nothing if there is none.
pub fn section(heading: &str, remark: &str, content: Html) -> Html {
    let remark = (!remark.is_empty()).then(|| html!("<p class=\"remark\">{}</p>\n", remark));
    match content.is_empty() {
        true => content,
        false => html!("<section><h2>{}</h2>\n{}{}</section>\n", heading, remark, content),
    }
}
