//! The standard questionnaires: their items, and how replies to them are scored.
//!
//! A stored reply is known by its topic and its wording, so neither may ever change.

use std::ops::RangeInclusive;

use crate::session::Reply;

/// Ratings on one scale, whose mean is one score.
#[derive(Debug, PartialEq)]
pub struct Instrument {
    pub topic: &'static str,
    pub points: RangeInclusive<u32>,
    /// The distance between the scale's marks.
    pub step: u32,
    pub items: &'static [Item],
}

#[derive(Debug, PartialEq)]
pub struct Item {
    /// Its column in tables.
    pub name: &'static str,
    pub text: &'static str,
    /// What the lowest and the highest point mean.
    pub ends: [&'static str; 2],
    /// Whether a high rating counts toward a low score.
    pub is_reversed: bool,
}

const fn item(name: &'static str, text: &'static str, ends: [&'static str; 2]) -> Item {
    Item { name, text, ends, is_reversed: false }
}

const fn reversed(name: &'static str, text: &'static str) -> Item {
    Item { name, text, ends: AGREEMENT, is_reversed: true }
}

const AMOUNT: [&str; 2] = ["very little", "a great deal"];
const DEGREE: [&str; 2] = ["not at all", "extremely"];
const EXTENT: [&str; 2] = ["not at all", "completely"];
const AGREEMENT: [&str; 2] = ["not true at all", "entirely true"];

impl Instrument {
    pub const ALL: [&Self; 3] = [&Self::WORKLOAD, &Self::TRUST, &Self::TRUST_SCALE];

    /// The six dimensions of the NASA Task Load Index. On all six the high end is the heavier load,
    /// so their plain mean is the raw index.
    pub const WORKLOAD: Self = Self {
        topic: "workload",
        points: 0..=100,
        step: 5,
        items: &[
            item(
                "tlx_mental",
                "Mental demand: how much watching, thinking and deciding did it take?",
                AMOUNT,
            ),
            item(
                "tlx_physical",
                "Physical demand: how much work was it for your hands and body?",
                AMOUNT,
            ),
            item("tlx_temporal", "Time pressure: how pressed for time did you feel?", DEGREE),
            item(
                "tlx_performance",
                "Performance: how far did you fall short of what you set out to do?",
                EXTENT,
            ),
            item(
                "tlx_effort",
                "Effort: how hard did you have to try, to do as well as you did?",
                DEGREE,
            ),
            item(
                "tlx_frustration",
                "Frustration: how tense, annoyed or disheartened did you feel?",
                DEGREE,
            ),
        ],
    };

    pub const TRUST: Self = Self {
        topic: "trust",
        points: 1..=7,
        step: 1,
        items: &[item(
            "trust_overall",
            "Trust: how far would you rely on this automation's advice?",
            EXTENT,
        )],
    };

    pub const TRUST_SCALE: Self = Self {
        topic: "trust_scale",
        points: 1..=7,
        step: 1,
        items: &[
            item("trust_competence", "The turns that it proposed were sound ones.", AGREEMENT),
            item(
                "trust_predictability",
                "I could tell which way it would want to go before it said so.",
                AGREEMENT,
            ),
            reversed("trust_doubt", "I felt that I had to check each proposal against the map."),
            item(
                "trust_understanding",
                "When it asked for a turn, I knew what the turn was for.",
                AGREEMENT,
            ),
            reversed(
                "trust_worry",
                "I expected it to lead the aircraft into danger sooner or later.",
            ),
            item(
                "trust_reliance",
                "I would let it fly a route like this while I did other work.",
                AGREEMENT,
            ),
        ],
    };

    /// Each item of any instrument that has a rating among some replies, by name.
    pub fn rated_items(replies: &[Reply]) -> impl Iterator<Item = (&'static str, f64)> {
        let all = Self::ALL.into_iter().flat_map(|instrument| instrument.ratings(replies));
        all.filter_map(|(item, rating)| Some((item.name, rating?)))
    }

    /// Whether a reply is to one of its items.
    pub fn has(&self, reply: &Reply) -> bool {
        reply.topic == self.topic && self.items.iter().any(|item| item.text == reply.question)
    }

    /// Each item's rating as it was given, if it was. Of two, the first counts.
    pub fn ratings(&self, replies: &[Reply]) -> impl Iterator<Item = (&'static Item, Option<f64>)> {
        self.items.iter().map(|item| {
            let is_its = |reply: &&Reply| reply.topic == self.topic && reply.question == item.text;
            (item, replies.iter().find(is_its).and_then(|reply| reply.value))
        })
    }

    /// The mean of its items, unless any is unanswered.
    pub fn score(&self, replies: &[Reply]) -> Option<f64> {
        let ends = f64::from(self.points.start() + self.points.end());
        let counted = self.ratings(replies).map(|(item, rating)| {
            rating.map(|rating| if item.is_reversed { ends - rating } else { rating })
        });
        Some(counted.sum::<Option<f64>>()? / self.items.len() as f64)
    }
}
