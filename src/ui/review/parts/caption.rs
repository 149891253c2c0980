//! The lines under the panels: what the reviewer was taken to, or else the truth about the advice.

use std::time::Duration;

use itertools::Itertools;
use ratatui::text::{Line, Span};

use super::timeline;
use crate::input::{count, plain};
use crate::log::Moment;
use crate::session::Flight;
use crate::supervise::Appraised;
use crate::training::debrief::{Debrief, Spot, operator_words};
use crate::training::grading::advice_words;
use crate::ui::Theme;
use crate::ui::review::reading::{Dossier, Item, Kind, order};
use crate::ui::widgets::wrap;
use crate::world::{Cost, clock_words, duration_words};

/// A heading in the style of a kind of mark, and what it says.
#[derive(Clone, Debug, PartialEq)]
pub struct Caption {
    kind: Kind,
    lead: String,
    text: String,
    /// Whether it is about a key, rather than about the moment shown.
    pub is_remark: bool,
    /// The place of the aircraft that it is about, if it is about one.
    pub aircraft: Option<usize>,
}

impl Caption {
    fn new(kind: Kind, lead: String, text: String) -> Self {
        Self { kind, lead, text, is_remark: false, aircraft: None }
    }

    pub fn remark(text: impl Into<String>) -> Self {
        Self {
            kind: Kind::Other,
            lead: String::new(),
            text: text.into(),
            is_remark: true,
            aircraft: None,
        }
    }

    pub fn trouble(text: String) -> Self {
        Self { kind: Kind::Alert, lead: "CAUTION".into(), text, is_remark: true, aircraft: None }
    }

    /// It runs on from its heading rather than hang beside it, since rows are scarce.
    pub fn lines(&self, width: u16, theme: &Theme) -> Vec<Line<'static>> {
        let text = plain(format!("{} {}", self.lead, self.text).trim());
        let mut lines = wrap(&text, width.saturating_sub(2), Default::default());
        if let Some(first) = lines.first_mut()
            && let Some(rest) = first.to_string().strip_prefix(&self.lead)
        {
            let lead = Span::styled(self.lead.clone(), timeline::style(self.kind, theme).bold());
            *first = Line::from(vec![lead, Span::raw(rest.to_owned())]);
        }
        lines.iter_mut().for_each(|line| line.spans.insert(0, " ".into()));
        lines
    }
}

/// The flight in a breath, and where to look first.
pub fn overview(dossier: &Dossier) -> Caption {
    let debrief = &dossier.debrief;
    let worst = debrief.costliest.first().map(|worst| {
        let (time, loss) = (clock_words(worst.moment.time_s), &worst.harm);
        format!(" The costliest turn, at {time}, cost {loss}: press $.")
    });
    let text = format!(
        "{} after {}, with {} and {}.{}{}",
        debrief.outcome_words(),
        duration_words(debrief.last.clock.time_s),
        count(debrief.answers.len(), "decision"),
        count(debrief.mistakes.len(), "mistake"),
        worst.unwrap_or_default(),
        dossier.warnings().iter().map(|warning| format!(" CAUTION {warning}.")).join(""),
    );
    Caption::new(Kind::Other, format!("{}:", operator_words(dossier.log.header())), text)
}

pub fn stalled(age: Duration) -> Caption {
    let age = duration_words(age.as_secs() as f64);
    Caption::trouble(format!(
        "Nothing has been logged for {age}: the operator's console is stopped, or its terminal is stalled."
    ))
}

pub fn of_spot(spot: Spot, debrief: &Debrief) -> Option<Caption> {
    let (lead, heading, sentence, aircraft) = match spot {
        Spot::Mistake(number) => {
            let mistake = debrief.mistakes.get(number.checked_sub(1)?)?;
            let lead = format!("Mistake {number} of {}:", debrief.mistakes.len());
            (lead, mistake.heading(), &mistake.sentence, mistake.aircraft)
        }
        Spot::Worst(rank) => {
            let costly = debrief.costliest.get(rank.checked_sub(1)?)?;
            let lead = format!("Costliest {rank} of {}:", debrief.costliest.len());
            (lead, costly.heading(), &costly.sentence, costly.aircraft)
        }
        _ => return None,
    };
    Some(Caption {
        aircraft: Some(aircraft),
        ..Caption::new(Kind::Mistake, lead, format!("{heading}. {sentence}"))
    })
}

pub fn of_item(item: &Item, dossier: &Dossier) -> Caption {
    let (noun, text) = (item.kind.noun(), item.text.to_string());
    let mut lead = noun[..1].to_uppercase() + &noun[1..];
    if item.kind == Kind::Mistake {
        let mistakes = dossier.remarks.iter().filter(|other| other.kind == Kind::Mistake);
        let number = mistakes
            .take_while(|other| other.moment != item.moment || other.text != item.text)
            .count()
            + 1;
        lead += &format!(" {number} of {}", dossier.debrief.mistakes.len());
    }
    let text = text.strip_prefix(&format!("{noun}: ")).unwrap_or(&text);
    match text.strip_prefix("note ") {
        Some(signed) => Caption::new(item.kind, lead, signed.into()),
        None => {
            Caption { aircraft: item.aircraft, ..Caption::new(item.kind, lead + ":", text.into()) }
        }
    }
}

/// What is worth knowing at any moment: a recent note, or else how good the advice truly is.
pub fn of_moment(moment: Moment, flight: &Flight, dossier: &Dossier) -> Caption {
    let since_s = moment.time_s - flight.mission.aircraft.step_s / 2.0;
    let passed = dossier.remarks.partition_point(|item| order(item.moment, moment).is_le());
    let recent = dossier.remarks[..passed].iter().rev();
    let mut recent = recent.take_while(|item| item.moment.time_s >= since_s);
    match (recent.find(|item| item.kind == Kind::Note), flight.advice(flight.place())) {
        (Some(note), _) => of_item(note, dossier),
        (None, _) if flight.outcome.is_some() => overview(dossier),
        (None, _) if !flight.quiz.questions.is_empty() => {
            Caption::remark("The operator's screen is blank for questions; e lists the replies.")
        }
        (None, Some(advice)) => of_advice(advice, flight, &dossier.debrief),
        (None, None) => Caption::remark(belief_words(flight)),
    }
}

fn of_advice(
    Appraised { proposal, appraisal, bad, tainted }: &Appraised,
    flight: &Flight,
    debrief: &Debrief,
) -> Caption {
    let (kind, worth) = match bad {
        true => (Kind::Alert, "BAD ADVICE:"),
        false if *tainted => (Kind::Alert, "Tainted advice:"),
        false => (Kind::Prompt, "Good advice:"),
    };
    let place = debrief.answers.binary_search_by_key(&proposal.id, |d| d.answer.proposal).ok();
    let graded = place.map(|place| {
        let graded = &debrief.answers[place];
        format!(
            " Decision {}: {} after {}{}.",
            place + 1,
            graded.answer.kind.words(),
            duration_words(graded.answer.response_s),
            graded.grade.map(|grade| format!(": {grade}")).unwrap_or_default(),
        )
    });
    let truth = appraisal.map_or("not appraised".into(), |it| {
        match *bad && it.loss() <= Cost::of_steps(flight.mission.margin_steps) {
            true => "its way leads into a hazard that the best way keeps out of".into(),
            false => advice_words(it, proposal.turn(), flight.selected().progress.aircraft.step_s),
        }
    });
    let text = format!("{truth}.{} {}", graded.unwrap_or_default(), belief_words(flight));
    Caption::new(kind, worth.into(), text)
}

/// What the automation has wrong, as a sentence, if it has anything.
pub fn belief_words(flight: &Flight) -> String {
    match **flight.perception() == Default::default() {
        true => String::new(),
        false => format!("The automation {}.", flight.perception()),
    }
}
