//! A flight on a link with no terminal. The command line is the operator's word to take control, once.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use crate::input::Problem;
use crate::session::{Command, Event, Operator, Session, Stamped};
use crate::supervise::{AircraftEvent, Concern, News};
use crate::vehicle::{Control, Hindrance};
use crate::world::clock_words;

const FRAME: Duration = Duration::from_millis(20);
/// The flight is given up when the telemetry is this many seconds old.
const SILENCE_S: f64 = 30.0;

/// Flies to the end, and gives the reason if it was broken off. `record` takes the session's events.
pub fn fly_out(
    session: &mut Session,
    operator: &mut dyn Operator,
    mut record: impl FnMut(&mut Session) -> Result<Vec<Stamped>, Problem>,
) -> anyhow::Result<Option<String>> {
    let is_signalled = Arc::new(AtomicBool::new(false));
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
        signal_hook::flag::register(signal, is_signalled.clone())?;
    }
    let mut watch =
        Watch { limit_s: session.flight().selected().progress.limit_s, ..Watch::default() };
    let (mut clock, mut failure) = (Instant::now(), None);
    loop {
        record(session)?.iter().for_each(tell);
        if !session.is_airborne() {
            return Ok(failure);
        }
        failure = match is_signalled.load(Ordering::Relaxed) {
            true => Some("the flight was interrupted by a signal".into()),
            false => watch.look(session).err(),
        };
        if failure.is_some() {
            session.command(Command::Interrupt);
            continue;
        }
        session.remote().into_iter().for_each(|remote| remote.wait(FRAME));
        let before = std::mem::replace(&mut clock, Instant::now());
        session.advance_under(operator, clock - before);
    }
}

/// With stderr gone, the flight still ends in good order.
fn tell(stamped: &Stamped) {
    if let Event::Aircraft(AircraftEvent::Raised(alert)) = &stamped.event
        && let Concern::News(News::Vehicle(words)) = &alert.concern
    {
        let _ = writeln!(io::stderr(), "{:>7}  {words}", clock_words(stamped.time_s));
    }
}

#[derive(Default)]
struct Watch {
    /// A vehicle that is only watched may never arrive.
    limit_s: f64,
    has_asked: bool,
    /// The last hindrance that was told of.
    told: Option<Hindrance>,
}

impl Watch {
    /// Takes control when it may be had, and says why the flight cannot go on if it cannot.
    fn look(&mut self, session: &mut Session) -> Result<(), String> {
        let (own, time_s) = (session.flight().selected(), session.flight().clock.time_s);
        let (Some(link), stale_s) = (own.link.clone(), own.stale_s()) else { return Ok(()) };
        if stale_s.is_some_and(|age_s| age_s > SILENCE_S) {
            return Err(format!("the vehicle has been silent for {SILENCE_S} s"));
        }
        let hindrance = session.remote().and_then(|remote| remote.hindrance());
        let may_wait = |why: &Hindrance| {
            why.is_for_good() || matches!(why, Hindrance::NotFlying | Hindrance::Stale)
        };
        match (link.control, hindrance) {
            (Control::Held | Control::Taking, _) => self.has_asked = true,
            _ if self.has_asked => {
                return Err(format!(
                    "Wilco does not have control; the vehicle is in {}",
                    link.mode
                ));
            }
            _ if time_s > self.limit_s => session.give_up(),
            (_, None) => session.command(Command::Control(true)),
            (_, Some(why)) if !may_wait(&why) => {
                return Err(format!("control is not taken: {why}"));
            }
            (_, Some(why)) => {
                if self.told.replace(why.clone()).as_ref() != Some(&why) {
                    let _ = writeln!(io::stderr(), "note: watching only: {why}");
                }
            }
        }
        Ok(())
    }
}
