//! The debrief on the screen: the figures, then each mistake and costly turn, ready to open.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::marked_track;
use crate::training::debrief::{Baseline, Baselines, Debrief, NoBaseline, Spot, operator_words};
use crate::ui::map::View;
use crate::ui::review::reading::Dossier;
use crate::ui::widgets::{draw_lines, hang};
use crate::ui::{Theme, Waker, Worker};
use crate::world::clock_words;

/// From this width the map stands beside the words. Below it, it takes any rows that they leave.
const WIDE: u16 = 116;
const WORDS_WIDTH: u16 = 80;
const LEAST_MAP_ROWS: u16 = 8;

/// Where the debrief's cursor is, and the flying of its baseline, which may take a while.
pub struct Page {
    /// A place among the mistakes, then the costliest turns, then the replay.
    chosen: Option<usize>,
    worker: Worker<Result<Baseline, NoBaseline>>,
    alone: Option<Result<Baseline, NoBaseline>>,
    /// How many injections the baseline was flown with, and whether the mission had been changed.
    flown_with: Option<(usize, bool)>,
}

/// The moment at a place of the list.
fn spot(debrief: &Debrief, place: usize) -> Spot {
    match place.checked_sub(debrief.mistakes.len()) {
        None => Spot::Mistake(place + 1),
        Some(rank) if rank < debrief.costliest.len() => Spot::Worst(rank + 1),
        Some(_) => Spot::Time(0.0),
    }
}

fn places(debrief: &Debrief) -> usize {
    debrief.mistakes.len() + debrief.costliest.len() + 1
}

impl Page {
    pub fn new(waker: Waker) -> Self {
        Self { chosen: None, worker: Worker::new(waker), alone: None, flown_with: None }
    }

    /// Has the automation flown alone, unless it has been.
    pub fn open(&mut self, dossier: &Dossier) {
        let present = (dossier.debrief.injected.len(), dossier.debrief.was_redrawn);
        if self.flown_with.replace(present) != Some(present) {
            let (mut debrief, log) = (dossier.debrief.clone(), dossier.log.path().to_owned());
            debrief.found.has_departed |= dossier.log.health().damaged_lines > 0;
            self.worker.start(move |_| Baselines::default().of(&debrief, &log));
        }
    }

    pub fn collect(&mut self, dossier: &mut Dossier) {
        self.alone = self.worker.result().or(self.alone);
        dossier.debrief.alone = self.alone.and_then(Result::ok);
    }

    pub fn choose(&mut self, by: i8, debrief: &Debrief) {
        let place = self.chosen.map_or(0, |place| place + 1).saturating_add_signed(by.into());
        self.chosen = place.min(places(debrief)).checked_sub(1);
    }

    pub fn chosen(&self, debrief: &Debrief) -> Option<Spot> {
        self.chosen.map(|place| spot(debrief, place))
    }

    pub fn draw(&self, dossier: &Dossier, area: Rect, buffer: &mut Buffer, theme: &Theme) {
        let debrief = &dossier.debrief;
        let words =
            Rect { width: if area.width < WIDE { area.width } else { WORDS_WIDTH }, ..area };
        let who = operator_words(dossier.log.header());
        let mut panel = theme.panel(format!("Debrief: {}, {who}", debrief.mission.name));
        let inner = panel.inner(words);
        let (lines, has_more) = self.lines(dossier, inner, theme);
        let [words, map] = match words.height.saturating_sub(lines.len() as u16 + 2) {
            _ if area.width >= WIDE => {
                area.layout(&Layout::horizontal([Length(WORDS_WIDTH), Fill(1)]))
            }
            spare @ LEAST_MAP_ROWS.. => area.layout(&Layout::vertical([Fill(1), Length(spare)])),
            _ => [words, Rect::ZERO],
        };
        if has_more {
            panel = panel.title_bottom(Line::from(theme.tag("↓ more", theme.key)).right_aligned());
        }
        panel.render(words, buffer);
        draw_lines(lines, inner, buffer);
        let scene = marked_track(dossier.log.last(), debrief, theme.selected.bold());
        scene.draw("Track", &View::default(), map, buffer, theme);
    }

    /// The lines in view, which end with the chosen entry if it would not fit, and whether any follow.
    fn lines(&self, dossier: &Dossier, room: Rect, theme: &Theme) -> (Vec<Line<'static>>, bool) {
        let (debrief, height) = (&dossier.debrief, usize::from(room.height));
        let entry = |place| self.entry(debrief, place, room.width, theme);
        let through = self.chosen.map_or(0, |place| (place + 1).min(places(debrief)));
        let mut lines = self.figures(dossier, room.width, theme);
        lines.extend((through.saturating_sub(height)..through).flat_map(entry));
        if through > 0 {
            lines.drain(..lines.len().saturating_sub(height));
        }
        lines.extend((through..places(debrief)).flat_map(entry).take(height + 1));
        let has_more = lines.len() > height;
        lines.truncate(height);
        (lines, has_more)
    }

    fn figures(&self, dossier: &Dossier, width: u16, theme: &Theme) -> Vec<Line<'static>> {
        let unknown = self.alone.and_then(Result::err).map(|why| why.to_string());
        let warnings = dossier.warnings().into_iter().chain(unknown).map(|text| ("CAUTION", text));
        let passed =
            dossier.debrief.last.quiz.verdict.as_ref().is_some_and(|verdict| verdict.passed);
        let lines = warnings.chain(dossier.debrief.figures()).flat_map(|(heading, text)| {
            let (lead, style) = match heading {
                "CAUTION" => (theme.caution, Style::new()),
                "Result" => (theme.faint, if passed { theme.good.bold() } else { theme.strong }),
                _ => (theme.faint, Style::new()),
            };
            hang(Span::styled(format!("{heading:<12}"), lead), &text, width, style)
        });
        lines.collect()
    }

    fn entry(
        &self,
        debrief: &Debrief,
        place: usize,
        width: u16,
        theme: &Theme,
    ) -> Vec<Line<'static>> {
        let (title, number, found) = match spot(debrief, place) {
            Spot::Mistake(number) => {
                let mistake = &debrief.mistakes[number - 1];
                ("Mistakes", number, Some((mistake.moment, mistake.heading(), &mistake.sentence)))
            }
            Spot::Worst(rank) => {
                let costly = &debrief.costliest[rank - 1];
                ("Costliest turns", rank, Some((costly.moment, costly.heading(), &costly.sentence)))
            }
            _ => ("", 1, None),
        };
        let mut lines = Vec::from_iter((number == 1).then(Line::default));
        lines.extend((number == 1 && found.is_some()).then(|| Line::styled(title, theme.strong)));
        let is_chosen = self.chosen == Some(place);
        let (mark, style) = if is_chosen { ('>', theme.selected) } else { (' ', Style::new()) };
        let Some((moment, heading, sentence)) = found else {
            let line = Line::styled(format!("{mark} Replay the flight from its start"), style);
            return lines.into_iter().chain([line]).collect_vec();
        };
        let time = clock_words(moment.time_s);
        lines
            .push(Line::from(Span::styled(format!("{mark}{number:>2}  {time}  {heading}"), style)));
        lines.extend(hang("     ".into(), sentence, width, Style::new()));
        lines
    }
}
