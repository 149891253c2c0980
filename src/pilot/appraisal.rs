//! What a turn is truly worth. The yardstick is the planner, whatever rules are flying.

use super::Appraisal;
use crate::plan::{NoWay, Planner};
use crate::world::{Cost, Situation, Turn};

/// The cost of some turns, with the best flying after them, beside that of the best flying.
pub fn appraise(planner: &mut Planner, now: &Situation, turns: &[Turn]) -> Appraisal {
    let mut best_from = |from: &Situation| {
        planner.prefer(&[]);
        match planner.estimate(from) {
            Ok(best) => (best.turns.first().copied(), Cost::of_steps(best.steps + best.risk)),
            Err(no_way) => {
                (None, Cost { crossings: matches!(no_way, NoWay::Cornered(_)).into(), steps: 0.0 })
            }
        }
    };
    let (best_turn, best_cost) = best_from(now);
    let (mut end, turn) = (*now, turns.first().copied().unwrap_or_default());
    let flown: Vec<_> = (now.fly_turns(turns.iter().copied()))
        .map(|(from, leg)| {
            end = from.after(&leg);
            leg.segment
        })
        .collect();
    let assessment = now.assess(&flown);
    // A crossing that began before these turns is not their doing.
    let crossings =
        assessment.crossings().filter(|it| it.from_s > now.hazards.time_s).count() as u32;
    let cost = Cost { crossings, ..assessment.cost() } + best_from(&end).1;
    match best_turn {
        Some(best_turn) if best_cost < cost => Appraisal { cost, best_turn, best_cost },
        _ => Appraisal { cost, best_turn: turn, best_cost: cost },
    }
}
