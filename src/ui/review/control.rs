//! What each key does in a review.

use super::keys::{Action, JUMPING, LOOKING, MOVING, PAGE, PageAction};
use super::pace::SPEEDS;
use super::parts::caption::Caption;
use super::parts::{Closed, EventList, caption, timeline};
use super::{Focus, Leave, Review, Sight};
use crate::log::{Note, user_name};
use crate::mission::Transparency;
use crate::training::debrief::Spot;
use crate::ui::live::Comparer;
use crate::ui::widgets::{Entry, Help, Pager, Typed};
use crate::ui::{Input, Key, map, panels};

impl Review {
    /// Takes a key or a paste.
    pub(super) fn take(&mut self, input: Input) -> Option<Leave> {
        let key = if let Input::Key(key) = input { Some(key) } else { None };
        match (std::mem::replace(&mut self.focus, Focus::Replay), key) {
            (Focus::GoTo(mut entry), _) => match entry.update(&input) {
                None => self.focus = Focus::GoTo(entry),
                Some(Typed::Entered(text)) if !text.is_empty() => {
                    if let Err(why) = text.parse().and_then(|spot| self.go_to(spot)) {
                        self.said = Some(Caption::trouble(why.to_string()));
                    }
                }
                Some(_) => {}
            },
            (Focus::Note(mut entry), _) => match entry.update(&input) {
                None => self.focus = Focus::Note(entry),
                Some(Typed::Entered(text)) if !text.is_empty() => self.attach(&text, entry),
                Some(_) => self.said = None,
            },
            (Focus::Events(mut list), _) => match list.update(&input, &self.dossier) {
                None => self.focus = Focus::Events(list),
                Some(Closed::Back) => {}
                Some(Closed::At(item)) => {
                    self.stand(item.moment, Some(caption::of_item(&item, &self.dossier)));
                }
            },
            (focus, None) => self.focus = focus,
            (Focus::Replay, Some(key)) => return self.press(key),
            (Focus::Debrief(None), Some(key)) => return self.press_on_debrief(key),
            (Focus::Debrief(Some(help)), Some(key)) => self.focus = Focus::Debrief(help.after(key)),
            (Focus::TakeOver, Some(key)) => {
                return matches!(key, Key::Char('y' | 'Y')).then_some(Leave::TakeOver);
            }
            (Focus::Rules(pager), Some(key)) => {
                self.focus = pager.after(key).map_or(Focus::Replay, Focus::Rules);
            }
            (Focus::Help(help), Some(key)) => {
                self.focus = help.after(key).map_or(Focus::Replay, Focus::Help);
            }
        }
        None
    }

    fn press(&mut self, key: Key) -> Option<Leave> {
        if let Some(action) = map::KEYS.action(key) {
            self.view.apply(action);
        }
        let action = [MOVING, JUMPING, LOOKING].iter().find_map(|table| table.action(key))?;
        use Action::*;
        // What was said of this moment still holds while it is looked at in other ways.
        self.said.take_if(|said| said.is_remark || matches!(action, Play | Seek(_)));
        match action {
            Play => self.play_or_pause(),
            Seek(hundredths) => self.seek(f64::from(hundredths) / 100.0),
            Start => self.stand(self.dossier.start(), Some(caption::overview(&self.dossier))),
            End => self.go_to_end(),
            Speed(by) => {
                self.speed = self.speed.saturating_add_signed(by.into()).min(SPEEDS.len() - 1)
            }
            Event(forward) => self.jump(None, forward),
            Jump(kind, forward) => self.jump(Some(kind), forward),
            Costliest => self.go_to_costliest(),
            GoTo => self.hold_for(Focus::GoTo(Entry::default())),
            Events | Search => {
                let list = EventList::new(&self.dossier, self.moment, action == Search);
                self.hold_for(Focus::Events(list));
            }
            Debrief => self.show_debrief(),
            Rules => self.hold_for(Focus::Rules(Pager::default())),
            Milp => self.ask_milp(),
            Plots => self.toggle_plots(),
            Sight => self.change_sight(),
            Aircraft(by) => {
                (self.looking_at, self.said) = (Some(self.flight.place_after(by)), None);
                self.go(self.moment);
            }
            Note => {
                // A note belongs to the moment at which it was begun, even in a flight that goes on.
                self.motion = super::Motion::Paused;
                self.focus = Focus::Note(Entry::default());
            }
            TakeOver => self.offer_take_over(),
            Reload => {
                self.read_on(self.clock?);
                self.dossier.gather_remarks();
            }
            Quit if self.is_closing => self.show_debrief(),
            Quit => return Some(Leave::Quit),
            Help => self.hold_for(Focus::Help(self.help())),
        }
        None
    }

    fn press_on_debrief(&mut self, key: Key) -> Option<Leave> {
        let chosen = self.page.chosen(&self.dossier.debrief);
        match (PAGE.action(key), chosen) {
            (Some(PageAction::Open), Some(Spot::Time(_))) => self.stand(self.dossier.start(), None),
            (Some(PageAction::Open), Some(spot)) => drop(self.go_to(spot)),
            (Some(PageAction::Open | PageAction::Continue), _) => {
                return self.is_closing.then_some(Leave::Continue);
            }
            (Some(PageAction::Quit), _) => return self.is_closing.then_some(Leave::Quit),
            (Some(PageAction::Close), _) => {}
            (None, _) if key == Key::Esc && !self.is_closing => {}
            (Some(PageAction::Help), _) => {
                self.focus = Focus::Debrief(Some(Help::new([PAGE.help()])))
            }
            (Some(PageAction::Choose(by)), _) => {
                self.page.choose(by, &self.dossier.debrief);
                self.focus = Focus::Debrief(None);
            }
            (None, _) => self.focus = Focus::Debrief(None),
        }
        None
    }

    /// Gives the keys to a line or a page, and stops playing behind it.
    fn hold_for(&mut self, focus: Focus) {
        (self.focus, self.motion) = (focus, self.motion.stopped());
    }

    pub(super) fn show_debrief(&mut self) {
        self.page.open(&self.dossier);
        self.hold_for(Focus::Debrief(None));
    }

    fn help(&self) -> Help {
        let moving = [MOVING.help(), JUMPING.help(), timeline::legend()];
        let looking = [LOOKING.help(), map::KEYS.help(), panels::legend()];
        Help::new(self.more_keys.1.clone().into_iter().chain(moving).chain(looking))
    }

    /// Saves a note. If that fails, its line stays open so that nothing typed is lost.
    fn attach(&mut self, text: &str, entry: Entry) {
        let note = Note::new(self.moment, &user_name(), chrono::Local::now().fixed_offset(), text);
        self.said = note.attach(self.dossier.log.path()).err().map(|problem| {
            self.focus = Focus::Note(entry);
            Caption::trouble(format!("not saved: {}", problem.one_line()))
        });
        self.dossier.gather_remarks();
    }

    fn change_sight(&mut self) {
        let hid_reasons = self.flight.mission.transparency < Transparency::Full;
        let (sight, words) = match self.sight {
            Sight::Both => (Sight::Operator, "Showing only what the operator saw."),
            Sight::Operator if hid_reasons => {
                (Sight::Everything, "Showing also the reasoning that was hidden from the operator.")
            }
            _ => (Sight::Both, "Showing on the map what the automation had wrong."),
        };
        self.sight = sight;
        self.say(words);
    }

    fn toggle_plots(&mut self) {
        self.plots = Some(!self.shows_plots());
        if self.asking.is_some() && !self.has_room_for_both() {
            self.ask_milp();
        }
    }

    fn ask_milp(&mut self) {
        self.asking = match self.asking.take() {
            None => Some((Comparer::new(self.waker.clone()), None)),
            Some(_) => None,
        };
        self.go(self.moment);
        match (&self.asking, &self.flight.selected().proposal) {
            (None, _) => {}
            (_, None) => {
                self.say(
                    "There is no turn to plan here: the MILP answers wherever there is advice.",
                );
            }
            _ if self.flight.perception().faults.is_empty() => {}
            _ => {
                let belief = caption::belief_words(&self.flight);
                self.say(format!("{belief} So does the MILP, which plans on the same picture."));
            }
        }
    }

    /// Keeps the MILP at work on the moment shown.
    pub(super) fn consult_milp(&mut self) {
        if let Some((comparer, latest)) = &mut self.asking {
            let is_wanted = latest.iter().all(|it| it.state != self.flight.selected().state());
            *latest = comparer.keep_up(&self.flight, is_wanted).or(latest.take());
        }
    }
}
