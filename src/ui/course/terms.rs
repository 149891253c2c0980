//! The words of a course's own pages and questions, which help gives before those of every screen.

use crate::text::TERMS;
use crate::ui::keys::HelpSection;

const COURSE_TERMS: &[(&str, &str)] = &[
    ("again", "the step is to be taken once more"),
    ("attempt", "one go at a step of the course"),
    ("automation", "what works out the turns, and asks you"),
    ("done", "finished, with no grade"),
    ("drill", "a flight that may have a fault"),
    ("graded", "held against a pass mark"),
    ("guessing", "the right answers that luck would give are not counted"),
    ("intrusion", "a stay inside a threat"),
    ("pass mark", "the limits that a flight must keep within"),
    ("prompt", "advice that asks for your answer"),
    ("proposal", "the advice, as it is put to you"),
    ("reopened", "an instructor has given the attempt back"),
    ("step", "here, one part of the course"),
    (
        "waived",
        "not held against you: the flight gave no chance to meet it, or an instructor let it stand",
    ),
    ("way a", "the way that is advised"),
];

/// Those that the list for every screen does not give, and `step`, which it gives in another sense.
pub fn terms() -> HelpSection {
    let is_own = |term: &str| term == "step" || TERMS.iter().all(|common| common.0 != term);
    let own = COURSE_TERMS.iter().filter(|(term, _)| is_own(term));
    let rows = own.map(|&(term, meaning)| (term.into(), meaning.into())).collect();
    HelpSection { title: "In a course", rows }
}
