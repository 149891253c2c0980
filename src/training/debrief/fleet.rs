//! What a debrief adds for a fleet: its calls, and where the operator's attention was.

use super::Debrief;
use crate::input::count;
use crate::session::Heard;
use crate::text::call_words;
use crate::training::grading::{Attention, Standing};
use crate::world::{clock_words, duration_words};

/// A call with fewer steps than this left to fly need not be answered.
const LAST_STEPS: f64 = 2.0;
/// The width of an aircraft's timeline.
const CELLS: usize = 44;

impl Debrief {
    /// The calls since any take-over. One that came as its aircraft's flight was ending was no chance.
    pub fn calls(&self) -> impl Iterator<Item = &Heard> {
        let is_open = |it: &Heard| {
            let progress = it.place.map(|place| &self.last.fleet[place].progress);
            it.obeyed_after_s.is_none()
                && progress
                    .is_some_and(|own| own.time_s - it.time_s() < LAST_STEPS * own.aircraft.step_s)
        };
        self.last
            .calls
            .iter()
            .filter(move |it| it.time_s() >= self.taken_over_s.unwrap_or(0.0) && !is_open(it))
    }

    /// Those not done in time, and those for somebody else that were obeyed.
    pub fn calls_wrong(&self) -> usize {
        self.calls().filter(|it| !it.is_right()).count()
    }

    /// How many pairs lost their separation.
    pub fn separations_lost(&self) -> usize {
        self.last.approaches().iter().filter(|it| it.is_loss).count()
    }

    pub(super) fn call_lines(&self) -> Vec<String> {
        let line = |heard: &Heard| {
            let done = match (heard.place, heard.obeyed_after_s.map(duration_words)) {
                (Some(_), Some(time)) if heard.is_right() => format!("done in {time}"),
                (Some(_), Some(time)) => format!("done LATE, after {time}"),
                (Some(_), None) => "NOT done".into(),
                (None, Some(_)) => "somebody else's, but OBEYED".into(),
                (None, None) => "somebody else's, and left alone".into(),
            };
            format!("{} \"{}\": {done}", clock_words(heard.time_s()), call_words(&heard.call, None))
        };
        self.calls().map(line).collect()
    }

    pub(super) fn attention_lines(&self) -> Vec<String> {
        let Some(attention) =
            self.attention.as_ref().filter(|it| it.interactions() > 0 || !self.answers.is_empty())
        else {
            return Vec::new();
        };
        let timelines = self.last.fleet.iter().enumerate().map(|(place, own)| {
            let cells = attention.timeline(place, CELLS).into_iter().map(symbol);
            format!("{} {}", String::from_iter(cells), own.callsign)
        });
        let key = "# attended, ? queued, ! in trouble unseen, o on screen, . left alone, _ not yours or done".into();
        measures(attention).into_iter().chain(timelines).chain([key]).collect()
    }
}

fn measures(it: &Attention) -> Vec<String> {
    let [queued, unseen] = [Standing::Queued, Standing::InTrouble]
        .map(|standing| duration_words(it.total_s(standing)));
    let busy = it.interaction_s().zip(it.neglect_s()).zip(it.utilisation().zip(it.fan_out()));
    let busy = busy.map(|((interaction_s, neglect_s), (share, fan_out))| {
        let [each, between] = [interaction_s, neglect_s].map(duration_words);
        let interactions = count(it.interactions(), "interaction");
        format!("busy {:.0}% of the time: {interactions} of {each}, and neglect of {between}, in the mean; fan-out {fan_out:.1}", 100.0 * share)
    });
    busy.into_iter()
        .chain([format!(
            "in all, aircraft queued for {queued}, and were in trouble unseen for {unseen}"
        )])
        .collect()
}

fn symbol(standing: Standing) -> char {
    match standing {
        Standing::Absent => '_',
        Standing::Left => '.',
        Standing::Watched => 'o',
        Standing::Attended => '#',
        Standing::Queued => '?',
        Standing::InTrouble => '!',
    }
}
