//! The live console's screen: the panels or the briefing, the hint line, and any page over them.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::keys::{Action, FLEET, FLIGHT, Kind, MODES, ORDERS};
use super::orders;
use super::{Focus, Live};
use crate::mission::{Mode, Transparency};
use crate::supervise::Level;
use crate::text::order_words;
use crate::ui::panels::Panels;
use crate::ui::{Theme, map};

impl Live {
    pub(super) fn draw_console(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let flight = self.flight();
        let [body, hints] = area.layout(&Layout::vertical([Fill(1), Length(1)]));
        let mut panels = Panels::new(flight.shown(), &self.view);
        let width = Panels::side_width(body);
        panels.is_all_map = self.is_all_map;
        panels.drafted = match &self.focus {
            Focus::Menu(cursor) => Some(orders::menu(flight, *cursor, width, theme)),
            Focus::Order(draft) => Some(draft.drafted(flight, width, theme)),
            _ => None,
        };
        let trouble = self.recording.trouble().map(|problem| {
            let lead = if self.link().is_some() { "watching only" } else { "paused" };
            (
                Level::Warning,
                format!("{lead}: {}; {}, then press space", problem.cause, problem.remedy),
            )
        });
        panels.remarks.extend(trouble.into_iter().chain(self.remark.clone()));
        match flight.clock.started && !matches!(self.focus, Focus::Briefing) {
            true => panels.draw(body, buffer, theme),
            false => panels.draw_briefing(&self.briefing, body, buffer, theme),
        }
        self.hint_line(hints.width, theme).render(hints, buffer);
        match &self.focus {
            Focus::Help(help) => help.draw(area, buffer, theme),
            Focus::Rules(pager) => panels.draw_all_rules(pager, body, buffer, theme),
            Focus::Alerts(pager) => panels.draw_all_alerts(pager, body, buffer, theme),
            _ => {}
        }
    }

    fn hint_line(&self, width: u16, theme: &Theme) -> Line<'static> {
        let flight = self.flight();
        let hints = |hints: &[(&str, &'static str)]| -> Vec<_> {
            hints.iter().map(|&(keys, hint)| (keys.to_owned(), hint)).collect()
        };
        let (question, hints) = match &self.focus {
            Focus::Helm(helm) => {
                let turn = helm
                    .heading()
                    .map(|heading| heading - flight.selected().progress.pose().heading);
                let turn = turn.map_or("no such heading".into(), |turn| turn.to_string());
                let keys = [("enter", "fly it"), ("esc", "cancel"), ("← → 0-9", "change")];
                (format!(" OWN HEADING {} ({turn})? ", helm.text()), hints(&keys))
            }
            Focus::Mode => {
                (" MODE? ".into(), [MODES.hints(|_| true), hints(&[("esc", "cancel")])].concat())
            }
            Focus::Menu(_) => (
                " ORDERS ".into(),
                hints(&[("↑ ↓", "choose"), ("enter", "preview it"), ("esc", "cancel")]),
            ),
            Focus::Order(draft) => (" ORDER? ".into(), hints(&draft.hints(flight))),
            Focus::All(order) => {
                let able = flight.fleet.iter().filter(|own| own.check_order(order).is_ok()).count();
                (
                    match flight.fleet.len() {
                        all if all == able => {
                            format!(" ALL {all} aircraft: {}? ", order_words(order, ""))
                        }
                        all => {
                            format!(" The {able} of {all} that can: {}? ", order_words(order, ""))
                        }
                    },
                    hints(&[("y", "give it"), ("n", "cancel")]),
                )
            }
            Focus::Quit => (" Quit this flight? ".into(), hints(&[("y", "quit"), ("n", "fly on")])),
            Focus::Control(true) => (
                " Take control of the vehicle? ".into(),
                hints(&[("y", "take it"), ("n", "only watch")]),
            ),
            Focus::Control(false) => (
                " It cannot pause. Give control back, in LOITER? ".into(),
                hints(&[("y", "give it back"), ("n", "fly on")]),
            ),
            Focus::Briefing => {
                let keys = [("space", "go on"), ("↑ ↓", "scroll"), ("q", "quit"), ("?", "help")];
                return theme.hint_line(hints(&keys), width);
            }
            Focus::Flight => return theme.hint_line(self.flight_hints(), width),
            Focus::Help(_) | Focus::Rules(_) | Focus::Alerts(_) => return Line::default(),
        };
        let question = Span::styled(question, theme.own.reversed());
        let mut line = theme.hint_line(hints, width.saturating_sub(question.width() as u16 + 1));
        line.spans.splice(0..0, [question, " ".into()]);
        line
    }

    fn flight_hints(&self) -> Vec<(String, &'static str)> {
        let flight = self.flight();
        let can_hand_back =
            flight.selected().typed.is_some() && flight.selected().mode != Mode::Manual;
        let mut hints = FLIGHT.hints(|action| match action {
            _ if self.is_locked(action) => false,
            Action::Step | Action::Faster | Action::Slower if self.link().is_some() => false,
            Action::Nudge(_) if flight.selected().is_watched() => false,
            Action::Compare => !flight.mission.milp_locked,
            Action::Run | Action::Mode | Action::Quit | Action::Help => true,
            _ if !flight.clock.started => false,
            Action::Accept => {
                flight.selected().window.is_some()
                    || can_hand_back && flight.selected().answer.is_none()
            }
            Action::Reject => flight.selected().window.is_some(),
            Action::TakeMilp => flight.selected().comparing,
            Action::Rules => flight.mission.transparency >= Transparency::Rules,
            _ => true,
        });
        for (_, hint) in
            hints.iter_mut().filter(|(_, hint)| *hint == "pause" && !flight.clock.running)
        {
            *hint = if flight.clock.started { "run" } else { "start" };
        }
        let own = flight.selected();
        for (_, hint) in hints.iter_mut().filter(|(_, hint)| *hint == "pause" && own.link.is_some())
        {
            *hint = if own.is_watched() { "take control" } else { "give back" };
        }
        let orders = ORDERS.hints(|kind| match kind {
            _ if !flight.clock.started => false,
            Kind::Way => own.window.is_some() && !own.other_ways().is_empty(),
            Kind::Route => own.window.is_some() && own.has_long_route(),
            Kind::HandOver => own.is_handing,
            _ => own.is_suspended() || own.progress.is_homing(),
        });
        let after_answers = hints.iter().position(|(keys, _)| keys == "c").unwrap_or(0);
        hints.splice(
            after_answers..after_answers,
            FLEET.hints(|_| flight.is_fleet() && flight.clock.started).into_iter().chain(orders),
        );
        // With a fleet's keys before it, a narrow screen would not say how to go on.
        let run = hints.iter().position(|(_, hint)| *hint == "run").filter(|_| flight.is_fleet());
        run.into_iter().for_each(|place| hints[..=place].rotate_right(1));
        let before_quit = hints.len().saturating_sub(2);
        hints.splice(before_quit..before_quit, map::KEYS.hints(|_| true));
        hints
    }
}
