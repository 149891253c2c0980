//! Where one operator's attention was among several aircraft, and what that cost each. The measures are after
//! Cummings, Nehme and Crandall, "Predicting Operator Capacity for Supervisory Control of Multiple UAVs".
//!
//! Times are wall-clock seconds for which the flight could be seen: pauses count, and freezes do not.

use itertools::Itertools;

use crate::session::{Event, Flight, FlightEvent, Stamped};

/// How an aircraft stood with its operator. Where a cell of a timeline holds several, the last shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It was another operator's, or its flight was over.
    Absent,
    /// It wanted nothing, and was not on the screen.
    Left,
    /// It wanted nothing, and was.
    Watched,
    /// It had a prompt, a call or a hand-over, and was on the screen.
    Attended,
    /// It had one, and was not.
    Queued,
    /// Off the screen, it was in a hazard or about to fly bad advice unasked.
    InTrouble,
}

/// A stretch of time in one standing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spell {
    pub standing: Standing,
    pub from_s: f64,
    pub to_s: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attention {
    /// For each aircraft, in order and end to end.
    pub spells: Vec<Vec<Spell>>,
    pub seconds: f64,
    from_s: f64,
}

/// Attention being followed, and whether the flight has ended. Questions after that do not count.
#[derive(Clone, Debug, Default)]
pub struct Attending(Attention, bool);

impl Attending {
    pub fn observe(&mut self, stamped: &Stamped, flight: &Flight) {
        if !flight.is_fleet() || std::mem::replace(&mut self.1, flight.outcome.is_some()) && self.1
        {
            return;
        }
        let now_s = flight.now().viewing_s;
        if let Event::Flight(FlightEvent::Resumed { taken_over_by: Some(_), .. }) = stamped.event {
            self.0 = Attention { from_s: now_s, ..Attention::default() };
        }
        self.0.seconds = now_s - self.0.from_s;
        self.0.spells.resize_with(flight.fleet.len(), Vec::new);
        for (place, spells) in self.0.spells.iter_mut().enumerate() {
            let standing = standing(flight, place);
            spells.last_mut().into_iter().for_each(|last| last.to_s = now_s);
            if spells.last().is_none_or(|last| last.standing != standing) {
                spells.pop_if(|last| last.from_s >= last.to_s);
            }
            if spells.last().is_none_or(|last| last.standing != standing) {
                spells.push(Spell { standing, from_s: now_s, to_s: now_s });
            }
        }
    }

    pub fn finish(mut self) -> Attention {
        self.0.spells.iter_mut().for_each(|spells| spells.retain(|it| it.from_s < it.to_s));
        self.0
    }
}

fn standing(flight: &Flight, place: usize) -> Standing {
    let own = &flight.fleet[place];
    let is_called =
        || flight.calls.iter().any(|it| it.place == Some(place) && flight.left_s(it).is_some());
    let is_wanting = own.window.is_some() && !own.link_lost || own.is_handing || is_called();
    let is_misled =
        flight.advice(place).is_some_and(|it| it.bad) && own.next_turning().authority.is_advice();
    match (is_wanting, place == flight.place()) {
        _ if own.outcome.is_some() || own.is_away && !own.is_handing => Standing::Absent,
        (true, true) => Standing::Attended,
        (true, false) => Standing::Queued,
        (false, true) => Standing::Watched,
        _ if is_misled || !own.progress.inside.is_empty() => Standing::InTrouble,
        _ => Standing::Left,
    }
}

impl Attention {
    fn lengths_s(&self, standing: Standing) -> impl Iterator<Item = f64> {
        self.spells
            .iter()
            .flatten()
            .filter(move |it| it.standing == standing)
            .map(|it| it.to_s - it.from_s)
    }

    /// Summed over the fleet.
    pub fn total_s(&self, standing: Standing) -> f64 {
        self.lengths_s(standing).fold(0.0, |sum, seconds| sum + seconds)
    }

    pub fn interactions(&self) -> usize {
        self.lengths_s(Standing::Attended).count()
    }

    /// The mean interaction time.
    pub fn interaction_s(&self) -> Option<f64> {
        (self.interactions() > 0)
            .then(|| self.total_s(Standing::Attended) / self.interactions() as f64)
    }

    /// The mean neglect time: how long an aircraft went without wanting anything.
    pub fn neglect_s(&self) -> Option<f64> {
        let is_free = |it: &Spell| {
            matches!(it.standing, Standing::Left | Standing::Watched | Standing::InTrouble)
        };
        let runs: usize = self
            .spells
            .iter()
            .map(|all| all.iter().map(is_free).dedup().filter(|&it| it).count())
            .sum();
        let total_s: f64 = self
            .spells
            .iter()
            .flatten()
            .filter(|it| is_free(it))
            .map(|it| it.to_s - it.from_s)
            .sum();
        (runs > 0).then(|| total_s / runs as f64)
    }

    /// The share of the time that was spent in interactions.
    pub fn utilisation(&self) -> Option<f64> {
        (self.seconds > 0.0).then(|| self.total_s(Standing::Attended) / self.seconds)
    }

    /// Neglect over interaction, plus one.
    pub fn fan_out(&self) -> Option<f64> {
        Some(self.neglect_s()? / self.interaction_s()? + 1.0)
    }

    /// One aircraft's time in so many equal cells.
    pub fn timeline(&self, place: usize, cells: usize) -> Vec<Standing> {
        let mut line = vec![Standing::Absent; cells];
        let cell = |time_s: f64| (time_s - self.from_s) / self.seconds * cells as f64;
        for Spell { standing, from_s, to_s } in self.spells.get(place).into_iter().flatten() {
            let covered =
                line.iter_mut().take(cell(*to_s).ceil() as usize).skip(cell(*from_s) as usize);
            covered.for_each(|it| *it = (*it).max(*standing));
        }
        line
    }
}
