//! When an order can be given, and what it does to an aircraft.

use std::sync::Arc;

use super::agreement::Agreed;
use super::flying::Authority;
use super::orders::{Given, Offer, Order};
use super::refusal::Refusal;
use super::supervision::Supervision;
use crate::mission::Mode;
use crate::world::{Binding, Environment, Pass};

/// The waypoints ahead from which a route counts as long.
const LONG_ROUTE: usize = 5;

impl Supervision {
    /// Why an order cannot be given as things stand.
    pub fn check_order(&self, order: &Order) -> Result<(), Refusal> {
        let progress = &self.progress;
        let (next, count) = (progress.reached, progress.route.len());
        let is_possible = match *order {
            _ if self.link_lost => return Err(Refusal::LinkLost),
            Order::HandOver => self.is_handing,
            _ if self.is_away || self.outcome.is_some() => return self.check_charge(),
            Order::Orbit if self.is_grounded() => return Err(Refusal::Grounded),
            Order::Orbit if self.is_watched() => return Err(Refusal::Watching),
            Order::Direct(place) => place < count,
            Order::Skip(place) => (next..count).contains(&place) && count - next > 1,
            Order::Orbit => !self.orbiting,
            Order::Resume => self.is_suspended() || progress.is_homing(),
            Order::Home => !progress.is_homing() && progress.leg.is_some(),
            Order::AgreeRoute(on) => on != self.route_agreed,
            Order::Pass(_) | Order::Add(_) | Order::Correct(_) => true,
        };
        is_possible.then_some(()).ok_or(Refusal::Needless)
    }

    /// Whether it is the operator's to command.
    pub fn check_charge(&self) -> Result<(), Refusal> {
        match (self.outcome, self.is_away) {
            (Some(_), _) => Err(Refusal::Finished),
            (_, true) => Err(Refusal::Away),
            _ => Ok(()),
        }
    }

    /// Whether it is being asked for a turn of the route, with enough more to come that they are worth
    /// agreeing to together.
    pub fn has_long_route(&self) -> bool {
        let is_routine =
            self.proposal.as_ref().is_some_and(|it| it.prompt && it.manoeuvre.is_routine);
        is_routine && !self.route_agreed && self.progress.route_ahead().len() >= LONG_ROUTE
    }

    /// Whether an own heading, an order or the guard has taken the turns from the automation.
    pub fn is_suspended(&self) -> bool {
        self.orbiting || self.typed.is_some() || self.is_guarded()
    }

    pub(super) fn carry_out(&mut self, Given { order, path, .. }: &Given, truth: &Environment) {
        match order {
            &Order::AgreeRoute(on) => {
                self.route_agreed = on;
                if !on && matches!(self.agreed, Agreed::Path(_, Authority::Route)) {
                    self.agreed = Agreed::Heading(self.held_heading());
                }
                return self.outdate();
            }
            Order::Correct(_) => return self.drop_offer(),
            Order::HandOver => {
                self.drop_offer();
                (self.is_away, self.is_handing) = (!self.is_away, false);
                (self.typed, self.orbiting, self.draft) = (None, false, None);
                self.agreed = Agreed::Heading(self.held_heading());
                return self.withdraw();
            }
            _ => self.drop_offer(),
        }
        let (next, progress) = (self.progress.reached, &mut self.progress);
        match order {
            Order::Pass(passes) => self.bind(passes),
            &Order::Direct(place) => match progress.route.get(place).cloned() {
                Some(again) if place < next => progress.add(again, true),
                _ => progress.skip(next..place),
            },
            &Order::Skip(place) => progress.skip(place..place.saturating_add(1)),
            Order::Add(waypoint) => progress.add(waypoint.clone(), false),
            Order::Resume if !self.orbiting => progress.resume(),
            Order::Home => progress.go_home(),
            Order::Resume
            | Order::Orbit
            | Order::AgreeRoute(_)
            | Order::Correct(_)
            | Order::HandOver => {}
        }
        (self.orbiting, self.typed, self.refusal) = (*order == Order::Orbit, None, None);
        self.agreed = match path.clone().filter(|_| self.mode != Mode::Manual) {
            Some(path) => Agreed::Path(path, Authority::Ordered),
            None => Agreed::Heading(self.held_heading()),
        };
        let limit_s = self.progress.limit_s;
        self.reroute(truth);
        self.progress.limit_s = self.progress.limit_s.max(limit_s);
    }

    /// Binds the way to the waypoint that the advice is for, in place of any binding that it had.
    fn bind(&mut self, passes: &[Pass]) {
        let place = self.proposal.as_ref().map_or(self.progress.reached, |it| it.waypoint);
        let Some(to) = self.progress.route.get(place).map(|it| it.position) else { return };
        let from = self.progress.pose_at(self.turn_point_s).position;
        let bindings = &mut Arc::make_mut(&mut self.progress.restrictions).bindings;
        bindings.retain(|it| it.to != to);
        bindings.extend(passes.iter().map(|pass| Binding { pass: pass.clone(), from, to }));
    }

    /// Whether the way to the waypoint that the advice is for has been ordered or offered.
    pub fn is_bound(&self) -> bool {
        let next = self.proposal.as_ref().and_then(|it| self.progress.route.get(it.waypoint));
        self.progress
            .restrictions
            .bindings
            .iter()
            .any(|it| next.is_some_and(|next| next.position == it.to))
    }

    /// The passes that tell each of the advice's other ways from all the rest.
    pub fn other_ways(&self) -> Vec<Vec<Pass>> {
        let ways = self.proposal.as_ref().map_or(&[][..], |it| &it.decision.ways);
        let differs = |pass: &&Pass| ways.iter().any(|way| !way.passes.contains(pass));
        ways.iter()
            .skip(1)
            .map(|way| way.passes.iter().filter(differs).cloned().collect())
            .collect()
    }

    /// The way to offer if the advice is rejected.
    pub(super) fn next_offer(&self) -> Option<Vec<Pass>> {
        match &self.ledger.offer {
            Some(offer) => offer.others.first().cloned(),
            None if self.is_bound() => None,
            None => self.other_ways().into_iter().next(),
        }
    }

    /// Advises another way from now on, until it too is refused.
    pub(super) fn offer(&mut self, passes: &[Pass]) {
        let first =
            || Offer { before: self.progress.restrictions.clone(), others: self.other_ways() };
        let mut offer = self.ledger.offer.clone().unwrap_or_else(first);
        offer.others.retain(|other| other != passes);
        self.ledger.offer = Some(offer);
        self.bind(passes);
        self.withdraw();
    }

    /// Goes back to the automation's own choice of way, if another was only on offer.
    pub(super) fn drop_offer(&mut self) {
        if let Some(offer) = self.ledger.offer.take() {
            self.progress.restrictions = offer.before;
        }
    }
}
