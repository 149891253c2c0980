//! Finding the avoidable intrusions that raised no prompt and drew no override.
//!
//! An intrusion is avoidable when a leg on the approach, or inside, lost more than the mission's
//! margin while the link was up. From the first such leg on, a prompt before the entry or an
//! override before the exit shows that it was noticed, and it is then graded as that decision.

use std::collections::VecDeque;

use super::findings::{Blunder, Mistake, is_trifle, loss_words};
use super::sentence::{Setting, approach_legs, better_words, fault_about, fault_words};
use crate::log::Moment;
use crate::pilot::Appraisal;
use crate::session::{Flight, TurnPoint};
use crate::supervise::{AircraftEvent, Authority, Turning};
use crate::world::{Cost, Hazard, Point, clock_words};

/// Watches the recent legs, and the intrusions under way.
#[derive(Clone, Debug, Default)]
pub struct Unnoticed {
    /// The losing legs that an entry now would be put down to, oldest first.
    approach: VecDeque<Lapse>,
    inside: Vec<Intrusion>,
}

/// A leg that lost more than the margin.
#[derive(Clone, Copy, Debug)]
struct Lapse {
    moment: Moment,
    position: Point,
    appraisal: Appraisal,
    loss: Cost,
    /// It, or something since, was a prompt or an override.
    noticed: bool,
}

#[derive(Clone, Debug)]
struct Intrusion {
    hazard: Hazard,
    entered_s: f64,
    /// What the automation had wrong about it, in words.
    fault: Option<String>,
    /// The first losing leg, with the losses of all the later ones added.
    lapse: Option<Lapse>,
}

impl Unnoticed {
    pub fn leg(&mut self, point: &TurnPoint<Setting>) {
        let (Setting { moment, flight }, loss) = (&point.context, point.leg_loss());
        let aircraft = flight.mission.aircraft;
        let since_s = moment.time_s - approach_legs(aircraft) * aircraft.step_s;
        while self.approach.pop_front_if(|lapse| lapse.moment.time_s < since_s).is_some() {}

        let counts =
            loss > Cost::of_steps(flight.mission.margin_steps) && !flight.selected().link_lost;
        let Some(appraisal) = point.appraisal.filter(|_| counts) else { return };
        let (position, noticed) = (point.context.position(), point.was_noticed());
        let lapse = Lapse { moment: *moment, position, appraisal, loss, noticed };
        self.approach.push_back(lapse);
        for intrusion in &mut self.inside {
            let first = intrusion.lapse.get_or_insert(Lapse { loss: Cost::default(), ..lapse });
            first.loss = first.loss + loss;
        }
    }

    /// Takes in any other event. Leaving a hazard may show a mistake.
    pub fn observe(&mut self, event: &AircraftEvent, flight: &Flight) -> Option<Mistake> {
        let (approach, inside) =
            (self.approach.iter_mut(), self.inside.iter_mut().flat_map(|it| &mut it.lapse));
        match event {
            AircraftEvent::Proposed(advice) if advice.proposal.prompt => {
                approach.for_each(|it| it.noticed = true)
            }
            AircraftEvent::Steered(_)
            | AircraftEvent::Ordered(Turning { authority: Authority::Milp, .. }) => {
                approach.chain(inside).for_each(|lapse| lapse.noticed = true);
            }
            AircraftEvent::Entered(hazard) => {
                let loss = approach.fold(Cost::default(), |sum, lapse| sum + lapse.loss);
                let lapse = self.approach.front().map(|&first| Lapse { loss, ..first });
                let fault = fault_about(hazard.name(), flight.perception())
                    .map(|it| fault_words(it, flight));
                let (hazard, entered_s) = (hazard.clone(), flight.clock.time_s);
                self.inside.push(Intrusion { hazard, entered_s, fault, lapse });
            }
            AircraftEvent::Left(hazard) => return self.leave(hazard),
            _ => {}
        }
        None
    }

    fn leave(&mut self, hazard: &Hazard) -> Option<Mistake> {
        let place = self.inside.iter().position(|intrusion| intrusion.hazard == *hazard)?;
        let intrusion = self.inside.remove(place);
        if self.inside.is_empty() {
            // The legs flown so far were this intrusion's, and say nothing of the next.
            self.approach.clear();
        }
        intrusion.mistake()
    }

    pub fn finish(self) -> impl Iterator<Item = Mistake> {
        self.inside.into_iter().filter_map(Intrusion::mistake)
    }
}

impl Intrusion {
    fn mistake(self) -> Option<Mistake> {
        let Lapse { moment, position, appraisal, loss, .. } = self.lapse.filter(|l| !l.noticed)?;
        let deed = match &self.hazard {
            Hazard::Threat(name) => format!("Flew into {name}"),
            Hazard::Zone(name) => format!("Crossed {name}"),
        };
        let fault =
            self.fault.map(|fault| format!(" (the automation {fault})")).unwrap_or_default();
        let later = match loss.over(appraisal.loss()) {
            more if is_trifle(more) || loss.crossings > 0 => String::new(),
            more => format!(", and the next turns lost {} more", loss_words(more)),
        };
        let sentence = format!(
            "{deed} at {} with no prompt and no override{fault}; at {}, {}{later}.",
            clock_words(self.entered_s),
            clock_words(moment.time_s),
            better_words(appraisal, "was"),
        );
        Some(Mistake { kind: Blunder::Unnoticed, moment, position, decision: None, loss, sentence })
    }
}
