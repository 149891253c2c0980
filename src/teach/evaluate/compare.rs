//! Pilots and trees side by side on the same missions.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;
use statrs::statistics::Statistics;

use super::figure::row;
use super::score::Score;
use super::{Column, Error, Figure, Meter, Plot, Style, in_parallel};
use crate::mission::{Draft, Mission};
use crate::pilot::{PilotKind, Rulebook};
use crate::teach::Family;
use crate::world::ThreatAt;

/// The seeded fields that pilots are compared on. Training never meets the same ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub enum Fields {
    /// Two 65 km threats in the paper's region.
    Two,
    /// Five of them.
    Five,
    /// Seven of them.
    Seven,
    /// Ten threats of mixed sizes on a longer route.
    Mixed,
    /// The target anywhere, threats of any size, and either end may be inside one.
    Awkward,
}

/// Missions whose results are taken together.
#[derive(Clone, Debug)]
pub struct Group {
    /// What the table calls it.
    pub name: String,
    pub missions: Vec<Mission>,
}

#[derive(Clone, Debug)]
pub struct Entrant {
    pub pilot: PilotKind,
    /// What the table calls the tree.
    pub tree_name: String,
    pub tree: Arc<Rulebook>,
}

/// Every entrant's flight of every mission.
pub struct Contest<'a> {
    groups: &'a [Group],
    entrants: &'a [Entrant],
    /// In the order of the groups and their missions.
    races: Vec<Race>,
}

/// One mission's flights.
struct Race {
    scores: Vec<Score>,
    /// The least cost of the flights that arrived, the MILP's among them. One that crossed a zone
    /// counts only if all did.
    best: Option<f64>,
}

/// The word for a choice on the command line.
pub(super) fn word(choice: impl Into<&'static str>) -> String {
    choice.into().into()
}

impl Fields {
    /// The first `count` fields that a seed gives.
    pub fn group(self, seed: u64, count: usize) -> Result<Group, Error> {
        let family = match self {
            Self::Two => Family::Paper(2),
            Self::Five => Family::Paper(5),
            Self::Seven => Family::Paper(7),
            Self::Mixed => Family::Mixed,
            Self::Awkward => Family::Awkward,
        };
        let mission = |index: u64| {
            let field = family.field(seed, index);
            Mission::new(Draft {
                name: format!("{} {}", word(self), index + 1),
                start: field.start,
                route: field.route,
                threats: field.environment.at(0.0).threats().map(ThreatAt::to_threat).collect(),
                ..Draft::default()
            })
        };
        Ok(Group { name: word(self), missions: (0..count as u64).map(mission).try_collect()? })
    }
}

impl<'a> Contest<'a> {
    /// Flies them all, on all cores.
    pub fn fly(
        groups: &'a [Group],
        entrants: &'a [Entrant],
        meter: &dyn Meter,
    ) -> Result<Self, Error> {
        let race = |mission: &&Mission| -> Result<Race, Error> {
            let fly = |entrant: &Entrant| Score::of(mission, entrant.pilot, &entrant.tree);
            let scores: Vec<_> = entrants.iter().map(fly).try_collect()?;
            let milp =
                (entrants.first().filter(|_| entrants.iter().all(|e| e.pilot != PilotKind::Milp)))
                    .map(|entrant| Score::of(mission, PilotKind::Milp, &entrant.tree))
                    .transpose()?;
            let best = (scores.iter().chain(&milp).filter(|score| score.arrived))
                .map(|score| (score.crossed_a_zone(), score.tally.cost()))
                .min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            Ok(Race { scores, best: best.map(|(_, cost)| cost) })
        };
        let missions = groups.iter().flat_map(|group| &group.missions).collect_vec();
        let races = in_parallel(meter, "Flying", &missions, race).into_iter().try_collect()?;
        Ok(Self { groups, entrants, races })
    }

    /// A row for each group and entrant.
    pub fn by_group(&self) -> Figure {
        let mut rest = &self.races[..];
        let mut races = |group: &Group| rest.split_off(..group.missions.len()).unwrap_or_default();
        self.figure(self.groups.iter().map(|group| (&group.name, races(group))))
    }

    /// A row for each mission and entrant.
    pub fn by_mission(&self) -> Figure {
        let names = self.groups.iter().flat_map(|group| &group.missions).map(|m| &m.name);
        self.figure(names.zip(self.races.chunks(1)))
    }

    fn figure<'b>(&self, parts: impl Iterator<Item = (&'b String, &'b [Race])>) -> Figure {
        let rows = parts.flat_map(|(name, races)| {
            self.entrants.iter().enumerate().map(move |(place, entrant)| {
                let names = row![name.clone(), word(entrant.pilot), entrant.tree_name.clone()];
                [names, measures(races, place)].concat()
            })
        });
        let mut missions = self.groups.iter().flat_map(|group| &group.missions);
        let shown_if = |shown: bool, column: Column| Column {
            style: if shown { column.style } else { Style::Hidden },
            ..column
        };
        let zones = missions.any(|mission| !mission.zones.is_empty());
        let trees = self.entrants.iter().map(|entrant| &entrant.tree_name).unique().count() > 1;
        Figure {
            name: "comparison".into(),
            title: "Pilots compared".into(),
            note: format!(
                "Cost is in steps. /best is its mean ratio, and worst its highest, to the cheapest \
                 flight of the same mission, the MILP's included. A flight that does not arrive \
                 counts as far as it flew. {}rules is the share of turns that are the tree's own, top 4 \
                 the weight of the four strongest rules, and asks the prompts a flight in consent mode.",
                if zones { "zone is the share of flights that crossed one, " } else { "" }
            ),
            columns: vec![
                Column::text("missions", "missions"),
                Column::text("pilot", "pilot"),
                shown_if(trees, Column::text("tree", "tree")),
                Column::hidden("flights"),
                Column::ARRIVED,
                Column::COST,
                Column::number("cost_ratio", "/best", 3),
                Column::number("worst_ratio", "worst", 2),
                Column::hidden("steps"),
                Column::hidden("entered_a_threat"),
                shown_if(zones, Column::share("crossed_a_zone", "zone")),
                Column::share("by_rules", "rules"),
                Column::share("top_four_weight", "top 4"),
                Column::number("prompts", "asks", 1),
            ],
            rows: rows.collect(),
            plots: vec![Plot::Bars { of: "cost_ratio", from: 1.0 }],
        }
    }
}

/// One entrant's figures over some missions, from `flights` on.
fn measures(races: &[Race], entrant: usize) -> Vec<Value> {
    let scores = || races.iter().map(|race| &race.scores[entrant]);
    let turns = || scores().flat_map(|score| &score.turns);
    let share = |test: fn(&Score) -> bool| scores().map(|score| f64::from(test(score))).mean();
    let ratio = |race: &Race| {
        Some(race.scores[entrant].tally.cost() / race.best.filter(|&best| best > 0.0)?)
    };
    let ratios = races.iter().filter_map(ratio).collect_vec();
    row![
        races.len(),
        share(|score| score.arrived),
        scores().map(|score| score.tally.cost()).mean(),
        (&ratios).mean(),
        Statistics::max(&ratios),
        scores().map(|score| score.tally.steps).mean(),
        share(|score| !score.tally.threats.is_empty()),
        share(Score::crossed_a_zone),
        turns().map(|turn| f64::from(turn.by_rules)).mean(),
        turns().map(|turn| turn.strongest_weight).mean(),
        scores().map(|score| score.prompts as f64).mean(),
    ]
}
