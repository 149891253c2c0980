//! Taking in calls, and telling which of them an order answers.

use std::sync::Arc;

use super::{Heard, Picture};
use crate::mission::{Call, Request};
use crate::supervise::{Correction, Order};

impl Picture {
    /// Takes in a call. A hand-over that would change nothing is none, nor is a call to turn back before setting off.
    pub(crate) fn hear(&mut self, call: &Call) {
        let flying = self.place_of(&call.callsign).filter(|&it| self.fleet[it].outcome.is_none());
        let place = flying.filter(|&it| self.fleet[it].is_away == (call.request == Request::Take));
        match place {
            Some(place)
                if self.fleet[place].progress.leg.is_none()
                    && matches!(
                        call.request,
                        Request::Return | Request::Orbit | Request::Resume
                    ) =>
            {
                return;
            }
            Some(place) => self.fleet[place].is_handing |= call.request.is_hand_over(),
            None if call.request.is_hand_over() => return,
            None => {}
        }
        let heard = Heard { call: call.clone(), place, at: self.now(), obeyed_after_s: None };
        Arc::make_mut(&mut self.calls).push(heard);
    }

    /// The wall-clock seconds for which a call stays on the screen, if it is there.
    pub fn left_s(&self, heard: &Heard) -> Option<f64> {
        let left_s = heard.call.within_s - (self.now().flowing_s - heard.at.flowing_s);
        (left_s > 0.0 && heard.obeyed_after_s.is_none()).then_some(left_s)
    }

    /// The order that does as a call asks of the aircraft at a place.
    pub fn order_for(&self, request: &Request, place: usize) -> Option<Order> {
        let progress = &self.fleet.get(place)?.progress;
        Some(match request {
            Request::Return => Order::Home,
            Request::Orbit => Order::Orbit,
            Request::Resume => Order::Resume,
            Request::Take | Request::Release => Order::HandOver,
            Request::Mark(threat) => Order::Correct(Correction::Mark(threat.clone())),
            Request::Direct(name) => {
                let mut places =
                    (progress.reached..progress.route.len()).chain(0..progress.reached);
                Order::Direct(places.find(|&it| progress.route[it].name == *name)?)
            }
        })
    }

    /// Which call an order to the aircraft at a place would answer: one of the operator's own, however late,
    /// or else somebody else's that is on the screen. A threat may be marked from any aircraft.
    pub(crate) fn call_answered_by(&self, order: &Order, place: usize) -> Option<usize> {
        let marked = match order {
            Order::Correct(Correction::Mark(mark)) => Some(mark.centre),
            Order::Correct(Correction::Confirm(name)) => {
                self.map().threat_named(name).map(|it| it.centre)
            }
            _ => None,
        };
        let fits = |heard: &Heard| match &heard.call.request {
            Request::Mark(threat) => {
                marked.is_some_and(|it| it.distance(threat.centre) <= threat.radius_km)
            }
            request => {
                heard.place.is_none_or(|it| it == place)
                    && self.order_for(request, place).as_ref() == Some(order)
            }
        };
        let own = self
            .calls
            .iter()
            .position(|it| it.place.is_some() && it.obeyed_after_s.is_none() && fits(it));
        own.or_else(|| self.calls.iter().position(|it| self.left_s(it).is_some() && fits(it)))
    }

    /// Books an order, before it takes effect, against any call that it answers.
    pub(super) fn answer_call(&mut self, order: &Order, place: usize) {
        if let Some(call) = self.call_answered_by(order, place) {
            let after_s = self.now().flowing_s - self.calls[call].at.flowing_s;
            Arc::make_mut(&mut self.calls)[call].obeyed_after_s = Some(after_s);
        }
    }

    /// Whether every aircraft that went home was called home.
    pub fn is_home_as_asked(&self) -> bool {
        let was_asked = |place| {
            self.calls
                .iter()
                .any(|it| it.place == Some(place) && it.call.request == Request::Return)
        };
        self.fleet
            .iter()
            .enumerate()
            .all(|(place, own)| !own.progress.is_homing() || was_asked(place))
    }
}
