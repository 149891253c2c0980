//! An order being put together: which of several, or where. It is previewed until Enter gives it.

use itertools::Itertools;
use ratatui::text::Line;

use super::keys::{Kind, ORDERS};
use super::place::{self, TypedPlace};
use crate::log::Recording;
use crate::session::{Picture, Preview};
use crate::supervise::{Correction, Order, Refusal};
use crate::text::order_words;
use crate::ui::panels::{Drafted, bounds_of};
use crate::ui::widgets::{Cursor, Entry, cut, pad, wrap};
use crate::ui::{Input, Key, Theme};
use crate::world::{HazardId, Heading, Point, Threat, ThreatAt, Waypoint};

/// The most choices that are listed at once.
const ROWS: u16 = 5;
/// The most threats that Tab goes round, nearest first.
const NEAREST: usize = 30;

/// The most times the mission's extent at which a waypoint can be added.
const FURTHEST: f64 = 5.0;

pub struct Draft {
    kind: Kind,
    form: Form,
    tried: Option<Tried>,
}

/// The order that was last tried out, the state and time that it was tried in, and what came of it.
type Tried = (Order, (u64, f64), Result<Preview, Refusal>);

enum Form {
    Choice(Vec<Order>, Cursor),
    /// A bearing and range count from where the aircraft was when the order was begun.
    Place {
        from: Point,
        cursor: Point,
        entry: Entry,
    },
}

impl Kind {
    /// The orders of this kind that can be given now. Those that need a place have none.
    fn choices(self, picture: &Picture) -> Vec<Order> {
        let own = picture.selected();
        let (next, count) = (own.progress.reached, own.progress.route.len());
        let all: Vec<Order> = match self {
            Self::Way => own
                .other_ways()
                .into_iter()
                .chain(own.is_bound().then(Vec::new))
                .map(Order::Pass)
                .collect(),
            Self::Direct => {
                (next + 1..count).chain([next]).chain(0..next).map(Order::Direct).collect()
            }
            Self::Skip => (next..count).map(Order::Skip).collect(),
            Self::Orbit => vec![Order::Orbit],
            Self::Resume => vec![Order::Resume],
            Self::Home => vec![Order::Home],
            Self::HandOver => vec![Order::HandOver],
            Self::Route => vec![Order::AgreeRoute(!own.route_agreed)],
            Self::Dismiss => {
                named_threats(picture).map(|it| Order::Correct(Correction::Dismiss(it))).collect()
            }
            Self::Wind
                if picture.truth.wind.is_still()
                    && own.proposal.iter().all(|it| it.wind.is_still()) =>
            {
                Vec::new()
            }
            Self::Wind => vec![Order::Correct(Correction::Wind)],
            Self::Add | Self::Mark => Vec::new(),
        };
        let able = if self.is_general() { &picture.fleet[..] } else { std::slice::from_ref(own) };
        all.into_iter()
            .filter(|order| able.iter().any(|own| own.check_order(order).is_ok()))
            .collect()
    }

    /// Whether a whole fleet can be given it.
    fn is_general(self) -> bool {
        matches!(self, Self::Orbit | Self::Resume | Self::Home | Self::Route)
    }

    fn is_open(self, picture: &Picture) -> bool {
        matches!(self, Self::Add | Self::Mark) || !self.choices(picture).is_empty()
    }

    /// Why there is no order of this kind to give.
    fn lack(self) -> &'static str {
        match self {
            Self::Way => "there is no other way from here",
            Self::Skip | Self::Direct => "the last waypoint cannot be skipped",
            Self::Orbit => "it is orbiting already: g resumes",
            Self::Resume => "there is nothing to resume",
            Self::Home => "it is at home, or on its way there",
            Self::Wind => "there is no wind",
            Self::HandOver => "this aircraft has no hand-over waiting",
            Self::Dismiss => "the automation names no threat",
            Self::Add | Self::Mark | Self::Route => "",
        }
    }
}

/// The threats that the automation speaks of, and those that the operator has marked.
fn named_threats(picture: &Picture) -> impl Iterator<Item = String> {
    let own = picture.selected();
    let advised = own
        .proposal
        .iter()
        .flat_map(|it| it.decision.names().chain(it.hold.intrusion.iter().map(|it| &*it.name)));
    let alerted = own.alerts.iter().filter_map(|alert| alert.concern.hazard());
    let marked = picture
        .corrections
        .iter()
        .filter(|it| matches!(it, Correction::Mark(_)))
        .map(Correction::name);
    let is_threat = |name: &&str| !picture.truth.named(name).is_some_and(HazardId::is_zone);
    advised.chain(alerted).chain(marked).filter(is_threat).unique().map(String::from)
}

/// The centres of the map's threats, nearest first.
fn centres(picture: &Picture, from: Point) -> Vec<Point> {
    let threats = picture.map().threats();
    threats
        .k_smallest_by(NEAREST, |a, b| a.clearance_km(from).total_cmp(&b.clearance_km(from)))
        .map(|it| it.centre)
        .collect()
}

/// `stem 1`, or the first such name that is free.
fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    (1..).map(|number| format!("{stem} {number}")).find(|name| !is_taken(name)).unwrap_or_default()
}

/// The last order, a hand-over, is listed only where there can be one.
pub fn menu_rows(picture: &Picture) -> usize {
    ORDERS.rows.len() - usize::from(picture.mission.fleet.is_empty())
}

/// The menu, with one row chosen. What cannot be ordered now is faint, and in brackets.
pub fn menu(picture: &Picture, chosen: Cursor, width: u16, theme: &Theme) -> Drafted<'static> {
    let rows =
        ORDERS.help().rows.into_iter().zip(ORDERS.actions()).take(menu_rows(picture)).enumerate();
    let line = |(row, ((key, words), kind)): (usize, ((String, String), Kind))| {
        let (words, style) = if kind.is_open(picture) {
            (words, Default::default())
        } else {
            (format!("({words})"), theme.faint)
        };
        let (mark, style) = if row == chosen.0 { ('>', theme.selected) } else { (' ', style) };
        Line::styled(pad(&format!("{mark} {key:<4}{words}"), width.into()), style)
    };
    Drafted { title: "Orders".into(), lines: rows.map(line).collect(), ..Drafted::default() }
}

impl Draft {
    /// Begins an order, or says why there is none to give.
    pub fn begin(kind: Kind, picture: &Picture) -> Result<Self, String> {
        let own = picture.selected();
        let pose = own.progress.pose();
        let ahead =
            pose.position + pose.heading.direction() * 4.0 * own.progress.aircraft.turn_radius_km();
        let place = |cursor| Form::Place { from: pose.position, cursor, entry: Entry::default() };
        let form = match (kind, kind.choices(picture)) {
            (_, choices) if kind.is_general() && !choices.is_empty() => {
                Form::Choice(choices, Cursor::default())
            }
            _ if own.link_lost => return Err(Refusal::LinkLost.to_string()),
            _ if kind != Kind::HandOver
                && let Err(why) = own.check_charge() =>
            {
                return Err(why.to_string());
            }
            _ if kind.is_general() && own.is_grounded() => {
                return Err(Refusal::Grounded.to_string());
            }
            (Kind::Add, _) => place(ahead),
            (Kind::Mark, _) => {
                place(centres(picture, pose.position).first().copied().unwrap_or(ahead))
            }
            (_, choices) if choices.is_empty() => return Err(kind.lack().into()),
            (_, choices) => Form::Choice(choices, Cursor::default()),
        };
        Ok(Self { kind, form, tried: None })
    }

    /// Takes a key or a paste, unless it is one for the map. The cursor moves by so many kilometres.
    pub fn take(&mut self, input: &Input, step_km: f64, picture: &Picture) -> bool {
        let key = if let Input::Key(key) = input { Some(*key) } else { None };
        match &mut self.form {
            Form::Choice(choices, cursor) => {
                let count = choices.len();
                match key {
                    Some(Key::Tab | Key::Right) => cursor.0 = (cursor.0 + 1) % count,
                    Some(Key::BackTab | Key::Left) => cursor.0 = (cursor.0 + count - 1) % count,
                    _ => return key.is_some_and(|key| cursor.key(key, count)),
                }
            }
            Form::Place { from, cursor, entry } => {
                // A cell is twice as tall as it is wide.
                let step =
                    |east: f64, north: f64| *cursor + Point::new(east, 2.0 * north) * step_km;
                let moved = match key {
                    Some(Key::Left) => step(-1.0, 0.0),
                    Some(Key::Right) => step(1.0, 0.0),
                    Some(Key::Up) => step(0.0, 1.0),
                    Some(Key::Down) => step(0.0, -1.0),
                    Some(Key::Tab) if self.kind == Kind::Mark => {
                        let centres = centres(picture, *from);
                        let after = centres
                            .iter()
                            .position(|it| it.distance(*cursor) < step_km)
                            .map_or(0, |it| it + 1);
                        centres.get(after).or(centres.first()).copied().unwrap_or(*cursor)
                    }
                    Some(Key::Char(c))
                        if entry.text().is_empty()
                            && c.is_alphabetic()
                            && !"rRnNsSeEwW".contains(c) =>
                    {
                        return false;
                    }
                    _ => {
                        entry.update(input);
                        let typed = place::read(entry.text(), *from, &picture.mission);
                        *cursor = typed.ok().and_then(|it| it.position).unwrap_or(*cursor);
                        return true;
                    }
                };
                *cursor = moved;
                if !entry.text().trim_start().starts_with(['r', 'R']) {
                    *entry = Entry::default();
                }
            }
        }
        true
    }

    /// The order as it stands, or what is wrong with what has been typed.
    pub fn order(&self, picture: &Picture) -> Result<Order, String> {
        let (position, radius_km) = match &self.form {
            Form::Choice(choices, cursor) => {
                return choices.get(cursor.0).cloned().ok_or_else(String::new);
            }
            Form::Place { from, cursor, entry } => {
                let TypedPlace { position, radius_km } =
                    place::read(entry.text(), *from, &picture.mission)?;
                (position.unwrap_or(*cursor), radius_km)
            }
        };
        let (progress, map) = (&picture.selected().progress, picture.map());
        if self.kind == Kind::Add {
            // Each key is previewed, and a way to a range whose unit has yet to be typed can take long to plan.
            let km = position.distance(progress.pose().position);
            if km > FURTHEST * bounds_of(picture).extent_km() {
                let away = picture.mission.units.distance_words(km);
                return Err(format!(
                    "{away} is over {FURTHEST} times as far as the whole mission: add a unit, such as m"
                ));
            }
            let name = free_name("point", |name| progress.route.iter().any(|it| it.name == name));
            let usual_km = progress
                .route_ahead()
                .first()
                .map_or(progress.aircraft.step_km(), |it| it.radius_km);
            return Ok(Order::Add(Waypoint::new(name, position, radius_km.unwrap_or(usual_km))));
        }
        let under = map
            .threats_near(position, 0.0)
            .filter(|it| it.clearance_km(position) < 0.0 && radius_km.is_none());
        let share = |it: &ThreatAt| it.centre.distance(position) / it.radius_km;
        if let Some(threat) = under.min_by(|a, b| share(a).total_cmp(&share(b))) {
            return Ok(Order::Correct(Correction::Confirm(threat.name.into())));
        }
        let name = free_name("Mark", |name| {
            map.named(name).is_some() || picture.corrections.iter().any(|it| it.name() == name)
        });
        // With no radius given, it is taken to be like the threat nearest to it.
        let like = map.nearest_threat(position);
        let radius_km = radius_km
            .or(like.map(|it| it.radius_km))
            .unwrap_or(2.0 * progress.aircraft.turn_radius_km());
        let risk = like.map_or(Threat::DEFAULT_RISK, |it| it.risk.max(Threat::DEFAULT_RISK));
        Ok(Order::Correct(Correction::Mark(Threat {
            risk,
            ..Threat::new(name, position, radius_km)
        })))
    }

    /// Tries the order out, if it or the flight has changed since it last was.
    pub fn keep_up(&mut self, recording: &Recording) {
        let flight = recording.flight();
        let Ok(order) = self.order(flight) else { return self.tried = None };
        // An orbit begins wherever the aircraft is, and all else at the turn point.
        let state = (
            flight.selected().state(),
            if order == Order::Orbit { flight.clock.time_s } else { 0.0 },
        );
        if self.tried.as_ref().is_none_or(|(old, then, _)| (old, *then) != (&order, state)) {
            let preview = recording.preview(&order);
            self.tried = Some((order, state, preview));
        }
    }

    /// The order that is on the screen with its preview, if it can be given.
    pub fn ready(&self) -> Option<(&Order, &Preview)> {
        self.tried.as_ref().and_then(|(order, _, preview)| Some((order, preview.as_ref().ok()?)))
    }

    /// The order, if it is one that a whole fleet can be given.
    pub fn for_all(&self, picture: &Picture) -> Option<Order> {
        self.order(picture).ok().filter(|_| self.kind.is_general() && picture.is_fleet())
    }

    pub fn hints(&self, picture: &Picture) -> Vec<(&'static str, &'static str)> {
        let own: &[_] = match &self.form {
            _ if self.for_all(picture).is_some() => &[("A", "to all")],
            Form::Choice(choices, _) if choices.len() > 1 => &[("tab ↑ ↓", "choose")],
            Form::Choice(..) => &[],
            Form::Place { .. } if self.kind == Kind::Mark => {
                &[("tab", "next threat"), ("← → ↑ ↓", "cursor")]
            }
            Form::Place { .. } => &[("← → ↑ ↓", "cursor")],
        };
        [&[("enter", "give it"), ("esc", "cancel")], own, &[("i o", "zoom")]].concat()
    }

    pub fn drafted(&self, picture: &Picture, width: u16, theme: &Theme) -> Drafted<'_> {
        let (progress, order) = (&picture.selected().progress, self.order(picture));
        let words = |order: &Order| {
            let place = if let Order::Direct(place) | Order::Skip(place) = *order {
                place
            } else {
                usize::MAX
            };
            order_words(order, progress.route.get(place).map_or("", |it| &it.name))
        };
        let tried =
            self.tried.as_ref().map(|(.., preview)| preview.as_ref().map_err(ToString::to_string));
        let mut drafted = Drafted {
            title: "Order".into(),
            preview: order.clone().err().map(Err).or(tried),
            ..Drafted::default()
        };
        match &self.form {
            Form::Choice(choices, cursor) => {
                if choices.len() > 1 {
                    drafted.title = format!("Order {} of {}", cursor.0 + 1, choices.len());
                }
                for row in cursor.window(choices.len(), ROWS) {
                    drafted.lines.extend(match row == cursor.0 {
                        true => wrap(&format!("> {}", words(&choices[row])), width, theme.own),
                        false => vec![Line::styled(
                            cut(&format!("  {}", words(&choices[row])), width.into()),
                            theme.faint,
                        )],
                    });
                }
            }
            Form::Place { from, cursor, entry } => {
                let (away, units) = (*cursor - *from, picture.mission.units);
                let place = format!(
                    "{} from you, at {}",
                    units.distance_words(away.length()),
                    Heading::of(away)
                );
                let what =
                    order.as_ref().map_or(String::new(), |order| format!("{}: ", words(order)));
                drafted.lines = wrap(&format!("> {what}{place}"), width, theme.own);
                drafted.lines.push(entry.line("or type: ", width, theme));
                drafted.lines.extend(wrap(&place::forms(&picture.mission), width, theme.faint));
                drafted.cursor = Some(*cursor);
            }
        }
        match order {
            Ok(Order::Correct(Correction::Mark(threat))) => drafted.mark = Some(threat),
            Ok(Order::Correct(Correction::Dismiss(name)))
                if picture.map().threat_named(&name).is_some() =>
            {
                drafted.caution = Some(format!(
                    "{name} is on your map. If the automation has it in the wrong place, mark it instead."
                ));
            }
            Ok(Order::AgreeRoute(true)) => {
                let words = "Turns from one leg of the route to the next will not ask. Any turn round a threat or zone still will.";
                drafted.lines.extend(wrap(words, width, Default::default()));
            }
            _ => {}
        }
        drafted
    }
}
