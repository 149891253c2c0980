//! The console on a link, where space asks for control and nothing stops the clock.

use super::keys::{Action, FLIGHT};
use super::{Focus, Live};
use crate::session::Command;
use crate::ui::Key;
use crate::vehicle::{Control, Link};

impl Live {
    pub(super) fn link(&self) -> Option<&Link> {
        self.flight().selected().link.as_deref()
    }

    /// Asks whether to take control, or to give it back.
    pub(super) fn ask_about_control(&mut self) {
        match self.link() {
            Some(Link { control: Control::Watching, hindrance: Some(why), .. }) => {
                self.say(format!("control cannot be taken: {why}"))
            }
            Some(link) => self.focus = Focus::Control(link.control == Control::Watching),
            None => {}
        }
    }

    pub(super) fn answer_about_control(&mut self, on: bool, key: Key) {
        if FLIGHT.action(key) == Some(Action::Accept) {
            self.recording.command(Command::Control(on));
        }
    }
}
