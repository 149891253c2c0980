//! Finding the avoidable intrusions that raised no prompt and drew no override.
//!
//! An intrusion is avoidable when a leg on the approach, or inside, lost more than the mission's
//! margin while the link was up. From the first such leg on, a prompt before the entry or an
//! override before the exit shows that it was noticed, and it is then graded as that decision.

use std::collections::VecDeque;

use super::findings::{Blunder, Mistake, TRIFLE_STEPS, is_zone_crossing, loss_words};
use super::sentence::{Choice, approach_legs, better_words, fault_about, fault_words};
use crate::log::Moment;
use crate::pilot::Appraisal;
use crate::sortie::{Hazard, Picture};
use crate::world::{Point, clock_words};

/// Watches the recent legs, and the intrusions under way.
#[derive(Clone, Debug, Default)]
pub struct Lookout {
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
    loss: f64,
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

impl Lookout {
    pub fn leg(&mut self, choice: &Choice) {
        let aircraft = choice.mission.aircraft;
        let since_s = choice.moment.time_s - approach_legs(aircraft) * aircraft.step_s;
        while self.approach.pop_front_if(|lapse| lapse.moment.time_s < since_s).is_some() {}

        let Choice { moment, position, .. } = *choice;
        let (loss, noticed) = (choice.leg_loss(), choice.was_noticed());
        let appraisal = choice.leg.as_ref().and_then(|leg| leg.appraisal);
        let counts = loss > choice.mission.margin_steps && !choice.link_lost;
        let Some(appraisal) = appraisal.filter(|_| counts) else { return };
        let lapse = Lapse { moment, position, appraisal, loss, noticed };
        self.approach.push_back(lapse);
        for intrusion in &mut self.inside {
            intrusion.lapse.get_or_insert(Lapse { loss: 0.0, ..lapse }).loss += loss;
        }
    }

    pub fn prompt(&mut self) {
        self.approach.iter_mut().for_each(|lapse| lapse.noticed = true);
    }

    pub fn overrule(&mut self) {
        let inside = self.inside.iter_mut().filter_map(|intrusion| intrusion.lapse.as_mut());
        self.approach.iter_mut().chain(inside).for_each(|lapse| lapse.noticed = true);
    }

    pub fn enter(&mut self, hazard: &Hazard, entered_s: f64, picture: &Picture) {
        let loss = self.approach.iter().map(|lapse| lapse.loss).sum();
        let lapse = self.approach.front().map(|&first| Lapse { loss, ..first });
        let fault = fault_about(hazard.name(), &picture.perception)
            .map(|fault| fault_words(fault, &picture.truth, picture.mission.units));
        self.inside.push(Intrusion { hazard: hazard.clone(), entered_s, fault, lapse });
    }

    pub fn leave(&mut self, hazard: &Hazard) -> Option<Mistake> {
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
        let later = match loss - (appraisal.cost - appraisal.best_cost) {
            ..TRIFLE_STEPS => String::new(),
            _ if is_zone_crossing(loss) => String::new(),
            more => format!(", and the next turns lost {} more", loss_words(more)),
        };
        let sentence = format!(
            "{deed} at {} with no prompt and no override{fault}; at {}, {}{later}.",
            clock_words(self.entered_s),
            clock_words(moment.time_s),
            better_words(appraisal),
        );
        Some(Mistake { kind: Blunder::Unnoticed, moment, position, decision: None, loss, sentence })
    }
}
