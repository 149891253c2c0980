//! The parts of events that formats 1 and 2 store alike. A key that only format 2 has is optional.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::f16::Cockpit;
use super::mirror::{Restore, Store, is_default, stored};
use super::missions::{Fault, Place, Pose, Wind};
use crate::{pilot, plan, session, supervise, world};

stored! {
    enum PilotKind for pilot::PilotKind { Default, Rules, Lookahead, Milp }
    struct Explanation for pilot::Explanation {
        turn "turn_deg": f64, clauses: Vec<String>, rules: Vec<FiredRule>, vote: Vec<Vote>, confidence: f64
    }
    struct FiredRule for pilot::FiredRule {
        weight: f64, when: Vec<usize>, then: usize, examples: f64;
        turn "turn_deg": Option<f64>, thin: bool, outvoted: bool
    }
    struct Vote for pilot::Vote { label: String, share: f64, counted: bool }
    struct Forecast for world::Forecast {
        start: Pose, turns "turns_deg": Vec<f64>, steps: f64, cost: f64; unflown: f64, arrival_s: Option<f64>,
        intrusion: Option<Onset>, grazes: bool, breach: Option<Onset>, closest: Option<Clearance>
    }
    struct Onset for world::Onset { name: String, in_s: f64 }
    struct Clearance for world::Clearance { name: String, km: f64 }
    enum Hazard for world::Hazard { Threat(it: String), Zone(it: String) }
    struct Answer for supervise::Answer {
        proposal: u64, kind "answer": AnswerKind, response_s: f64, flown: bool; link_lost: bool
    }
    enum AnswerKind for supervise::AnswerKind { Accepted, Rejected, Overridden, TimedOut }
    struct Turning for supervise::Turning { turn "turn_deg": f64, authority: Authority }
    enum Authority for supervise::Authority { Auto, Correction, Agreed, Ordered, Route, Waiting, Accepted, Unvetoed, Milp, Typed, Hold, Guard, Separation, Orbit, Continue, Return, Watched }
    enum Unasked for supervise::Unasked { Within, Moot, Route }
    struct Manoeuvre for supervise::Manoeuvre { legs: usize, turn "turn_deg": f64, purpose: Purpose; is_routine: bool }
    enum Purpose for supervise::Purpose {
        Unstated, For(it: String), Round(it: String), Between(it: (String, String)), Through(it: String),
        Past(it: (String, Quarter)), Waiting
    }
    enum Quarter for plan::Quarter { Behind, Ahead, Left, Right }
    enum Level for supervise::Level { Warning, Caution, Advisory }
    enum Refusal for supervise::Refusal {
        Late, TooSoon, Answered, NotAsked, Manual, LinkLost, Frozen, MilpLocked, NoPlan, NoRoom, Needless, NoWay,
        Away, Grounded, Finished, Watching, OwnClock
    }
    struct Comparison for supervise::Comparison {
        state: u64, at_s: f64, plan: Result<Forecast, String>, proven: bool, solve_ms: f64
    }
    struct Reply for session::Reply {
        topic: String, question: String, answer: String, response_s: f64;
        value: Option<f64>, truth: Option<String>, correct: Option<bool>, chance: Option<f64>
    }
    struct Verdict for session::Verdict { passed: bool, reason: String }
    struct Perception for session::Perception { ; faults: Vec<Fault>, noise_km: Vec<(String, Place)> }
    enum Outcome for session::Outcome { Arrived, Returned, OutOfTime, Exhausted, Crashed, Recorded, Quit, Interrupted }
}

/// With a format's own decision and appraisal.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Proposal<D, A> {
    id: u64,
    at_s: f64,
    waypoint: usize,
    prompt: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unasked: Option<Unasked>,
    pub decision: D,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    manoeuvre: Option<Manoeuvre>,
    pub hold: Forecast,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hold_meets: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    guard: Option<(f64, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    procedure: Option<Turning>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    steps_needed: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    wind: Wind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    home_s: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    appraisal: Option<A>,
    #[serde(default, skip_serializing_if = "is_default")]
    bad: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    tainted: bool,
    decision_us: f64,
}

impl<D: Store<pilot::Decision>, A: Store<pilot::Appraisal>> Store<supervise::Appraised>
    for Box<Proposal<D, A>>
{
    fn store(advice: &supervise::Appraised) -> Self {
        let it = &*advice.proposal;
        let supervise::Proposal { at_s, waypoint, prompt, steps_needed, decision_us, .. } = *it;
        let (id, decision, hold) = (it.id.0, D::store(&it.decision), Store::store(&it.hold));
        let (appraisal, bad) = (Store::store(&advice.appraisal), advice.bad);
        Box::new(Proposal {
            id,
            at_s,
            waypoint,
            prompt,
            unasked: (!is_default(&it.unasked)).then(|| Store::store(&it.unasked)),
            decision,
            manoeuvre: (!is_default(&it.manoeuvre)).then(|| Store::store(&it.manoeuvre)),
            tainted: advice.tainted,
            wind: Store::store(&it.wind),
            home_s: it.home_s,
            hold,
            hold_meets: it.hold_meets.clone(),
            guard: Store::store(&it.guard),
            procedure: Store::store(&it.procedure),
            steps_needed,
            appraisal,
            bad,
            decision_us,
        })
    }
}

impl<D: Restore<pilot::Decision>, A: Restore<pilot::Appraisal>> Restore<supervise::Appraised>
    for Box<Proposal<D, A>>
{
    fn restore(self) -> supervise::Appraised {
        let Proposal { at_s, waypoint, prompt, steps_needed, bad, tainted, decision_us, .. } =
            *self;
        let (id, decision, hold) =
            (self.id.restore(), self.decision.restore(), self.hold.restore());
        let (guard, procedure) = (self.guard.restore(), self.procedure.restore());
        let proposal = supervise::Proposal {
            id,
            at_s,
            waypoint,
            prompt,
            wind: self.wind.restore(),
            home_s: self.home_s,
            hold_meets: self.hold_meets,
            unasked: self.unasked.map(Restore::restore).unwrap_or_default(),
            decision,
            manoeuvre: self.manoeuvre.map(Restore::restore).unwrap_or_default(),
            hold,
            guard,
            procedure,
            steps_needed,
            decision_us,
        };
        supervise::Appraised {
            proposal: Arc::new(proposal),
            appraisal: self.appraisal.restore(),
            bad,
            tainted,
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Leg<A> {
    from_s: f64,
    start: Pose,
    order: Turning,
    seconds: f64,
    length_km: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    appraisal: Option<A>,
    #[serde(skip_serializing_if = "Option::is_none")]
    f16: Option<Cockpit>,
}

impl<A: Store<pilot::Appraisal>> Store<supervise::AppraisedLeg> for Box<Leg<A>> {
    fn store((leg, appraisal): &supervise::AppraisedLeg) -> Self {
        let supervise::Leg { from_s, seconds, length_km, .. } = **leg;
        let (start, order) = (Store::store(&leg.start), Store::store(&leg.order));
        let (appraisal, f16) = (Store::store(appraisal), Store::store(&leg.cockpit));
        Box::new(Leg { from_s, start, order, seconds, length_km, appraisal, f16 })
    }
}

impl<A: Restore<pilot::Appraisal>> Restore<supervise::AppraisedLeg> for Box<Leg<A>> {
    fn restore(self) -> supervise::AppraisedLeg {
        let Leg { from_s, start, order, seconds, length_km, appraisal, f16 } = *self;
        let (start, order, cockpit) = (start.restore(), order.restore(), f16.restore());
        let leg = supervise::Leg { from_s, start, order, seconds, length_km, cockpit };
        (Arc::new(leg), appraisal.restore())
    }
}

/// Declares a format's `Event`: the kinds that are stored alike, and then its own.
macro_rules! events {
    ($old:tt $($own:tt)*) => {
        use crate::session::Event::{Aircraft, Clock, Flight, Quiz, Script};
        use crate::session::{ClockEvent as C, FlightEvent as F, QuizEvent as Q, ScriptEvent as S};
        use crate::supervise::AircraftEvent as A;

        stored!(@variants $old Event session Event {
            Noted { author: String, text: String } [Flight(F::Noted { author, text })],
            TreeReplaced { tree: String } [Flight(F::TreeReplaced { tree })],
            Ended { outcome: parts::Outcome, cost: f64 } [Flight(F::Ended { outcome, cost })],
            Running { on: bool } [Clock(C::Running { on })],
            Stepped {} [Clock(C::Stepped)],
            Paced { acceleration: f64 } [Clock(C::Paced { acceleration })],
            Frozen { on: bool } [Clock(C::Frozen { on })],
            Scripted { cue: usize, action: missions::Action } [Script(S::Scripted { cue, action })],
            Injected(it: missions::Action) [Script(S::Injected(it))],
            Moved { positions_km: Vec<(String, missions::Place)> } [Script(S::Moved(positions_km))],
            Perceived(it: Box<parts::Perception>) [Script(S::Perceived(it))],
            LinkRestored {} [Script(S::LinkRestored)],
            Acknowledged { response_s: f64 } [Quiz(Q::Acknowledged { response_s })],
            Replied(it: parts::Reply) [Quiz(Q::Replied(it))],
            QuestionsDone {} [Quiz(Q::QuestionsDone)],
            Judged(it: parts::Verdict) [Quiz(Q::Judged(it))],
            ModeSet { mode: missions::Mode } [Aircraft(A::ModeSet { mode })],
            Answered(it: parts::Answer) [Aircraft(A::Answered(it))],
            Ordered(it: parts::Turning) [Aircraft(A::Ordered(it))],
            Drafted { heading_deg: Option<f64> } [Aircraft(A::Drafted(heading_deg))],
            Steered { heading_deg: f64 } [Aircraft(A::Steered(heading_deg))],
            Leg(it: Box<parts::Leg<Appraisal>>) [Aircraft(A::Leg(it))],
            Reached { waypoint: usize, name: String } [Aircraft(A::Reached { waypoint, name })],
            Entered(it: parts::Hazard) [Aircraft(A::Entered(it))],
            Left(it: parts::Hazard) [Aircraft(A::Left(it))],
            Raised(it: Alert) [Aircraft(A::Raised(it))],
            Cleared(it: Concern) [Aircraft(A::Cleared(it))],
            Ignored { why: parts::Refusal } [Aircraft(A::Ignored { why })],
            Comparing { on: bool } [Aircraft(A::Comparing { on })],
            Compared(it: Box<parts::Comparison>) [Aircraft(A::Compared(it))],
            $($own)*
        });
    };
}
pub(super) use events;
