//! Drawing the instrument panel. As in the paper's experiment, there is no view outside.

use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::flying::{HandFlying, KEYS};
use super::gauges::{bank_words, envelope_tag, gauges, scale};
use super::horizon;
use crate::autopilot::{Control, Ending, Stage, Trial};
use crate::ui::Theme;
use crate::ui::screen::{Input, Screen};
use crate::ui::widgets::{draw_lines, popup, wrap};
use crate::world::{Heading, clock_words};

const BRIEFING: &str = "\
Keep the three needles inside their brackets. The bank goal moves by itself into and out of each \
turn: follow it.

The controls stay where you leave them. The aileron sets how fast you roll, so take it off again \
(c) when the bank is right. A bank loses lift: raise the nose as it steepens.

Press space to fly, and - to slow time down.";

/// The notches at the end of each control's scale.
const SCALE_NOTCHES: [f64; 2] = [10.0, 40.0];

impl Screen for HandFlying {
    type Outcome = ();

    fn update(&mut self, input: Input, now: Instant) -> Option<()> {
        self.take(input, now)
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let Some(trial) = &self.trial else { return };
        let [status, body, task, hints] =
            area.layout(&Layout::vertical([Length(1), Fill(1), Length(5), Length(1)]));
        let [attitude, side] = body.layout(&Layout::horizontal([Fill(2), Fill(3)]));
        let [goals, controls] = side.layout(&Layout::vertical([Fill(3), Fill(2)]));
        let seen = trial.instruments();

        let words = format!(
            " Mission {} of {}   T+{}   x{}   heading {}   {:.0} ft   ",
            self.mission + 1,
            self.tasks.len(),
            clock_words(trial.performance.seconds()),
            self.pace(),
            trial.heading(),
            seen.altitude_ft,
        );
        let state = if self.due.is_some() { "RECORDING" } else { "PAUSED" };
        Line::from(vec![Span::raw(words), Span::styled(state, theme.strong)])
            .render(status, buffer);

        let panel = (theme.panel(bank_words(seen.bank_deg))).title_bottom(
            theme.tag(format!("* goal {}", bank_words(seen.goal_bank_deg)), theme.good),
        );
        horizon::draw(&seen, panel.inner(attitude), buffer, theme);
        panel.render(attitude, buffer);

        let panel = (theme.panel("Off the goals"))
            .title(Line::from(envelope_tag(seen.deviation(), theme)).right_aligned());
        let inner = panel.inner(goals);
        draw_spaced(&gauges(seen.deviation(), inner.width, theme), inner, buffer);
        panel.render(goals, buffer);

        let panel = theme.panel("Controls");
        let inner = panel.inner(controls);
        let line = |it: Control| control_line(it, self.notches[it as usize], inner.width, theme);
        draw_spaced(&Control::BOTH.map(line), inner, buffer);
        panel.render(controls, buffer);

        let (done, stages) = trial.progress();
        let panel = theme.panel(format!("Stage {} of {stages}", stages.min(done + 1)));
        draw_lines(task_lines(self, trial, theme), panel.inner(task), buffer);
        panel.render(task, buffer);
        KEYS.hint_line(|_| true, hints.width, theme).render(hints, buffer);

        if let Some(help) = &self.help {
            help.draw(area, buffer, theme);
        } else if let Some((title, words)) = notice(self, trial) {
            let lines = wrap(&words, area.width.saturating_sub(4).min(64), Style::new());
            popup(title, lines, body, buffer, theme);
        }
    }

    fn wake_at(&self) -> Option<Instant> {
        self.due
    }
}

/// Lines spread evenly down an area.
fn draw_spaced(lines: &[Line], area: Rect, buffer: &mut Buffer) {
    let gaps = lines.len() + 1;
    for (index, line) in lines.iter().enumerate() {
        let row = ((index + 1) * (usize::from(area.height) + 1) / gaps).saturating_sub(1);
        area.rows().nth(row).inspect(|&row| line.render(row, buffer));
    }
}

fn control_line(control: Control, notches: i32, width: u16, theme: &Theme) -> Line<'static> {
    let share = f64::from(notches) / SCALE_NOTCHES[control as usize];
    let mut line = scale(&control.to_string(), share, None, width, theme.own, theme);
    line.push_span(match notches {
        0 => " centred".to_owned(),
        _ => format!(" {} {}", notches.abs(), control.side(notches.into())),
    });
    line
}

/// What to fly now, what comes next, and how it has gone.
fn task_lines(cockpit: &HandFlying, trial: &Trial, theme: &Theme) -> [Line<'static>; 3] {
    let words = |stage: Option<&Stage>, flown_s: f64| match stage {
        Some(Stage::Level { seconds }) => {
            format!("straight and level for {:.0} s", (seconds - flown_s).max(0.0))
        }
        Some(stage @ &Stage::Turn { until_turned_deg, bank_deg }) => format!(
            "{} at {:.0}° of bank to heading {}",
            stage.kind(),
            bank_deg.abs(),
            Heading::from_degrees(until_turned_deg)
        ),
        None => "the end".to_owned(),
    };
    let stages = cockpit.tasks.get(cockpit.mission).map_or(&[][..], |task| &task.stages);
    let now = trial.progress().0;
    let percent = 100.0 * trial.performance.inside_envelope();
    let inside = match trial.performance.seconds() {
        0.0 => String::new(),
        _ => format!("{percent:.0}% of the time in the envelope"),
    };
    let doing = words(stages.get(now), trial.stage_seconds());
    [
        Line::styled(format!("now   {doing}"), theme.strong),
        Line::raw(format!("next  {}", words(stages.get(now + 1), 0.0))),
        Line::styled(inside, theme.faint),
    ]
}

/// The briefing before the first mission, and the verdict after each.
fn notice(cockpit: &HandFlying, trial: &Trial) -> Option<(&'static str, String)> {
    let last = cockpit.mission + 1 == cockpit.tasks.len();
    let next = if last { "Space saves and quits." } else { "Space goes on; q saves and quits." };
    let flown = &trial.performance;
    match cockpit.ending {
        Some(Ending::Crashed(crash)) => Some((
            "Crashed",
            format!("The aircraft {crash}. This flight is not kept.\n\nSpace flies it again."),
        )),
        Some(Ending::Completed) => Some(("Completed", format!("You were {flown}.\n\n{next}"))),
        Some(Ending::Abandoned) => Some(("Out of time", format!("You were {flown}.\n\n{next}"))),
        None => (cockpit.mission == 0 && flown.seconds() == 0.0 && cockpit.due.is_none())
            .then(|| ("Fly by instruments", BRIEFING.to_owned())),
    }
}
