// Flies a mission and prints the strongest rule behind each turn:
// cargo run --example explain -- five-threats

use wilco::pilot::{Pilot, PilotKind, Rulebook};

fn main() -> Result<(), wilco::input::Problem> {
    let mission = wilco::mission::load(std::env::args().nth(1).unwrap_or("centre-line".into()))?;
    let mut pilot = Pilot::new(PilotKind::Default, Rulebook::builtin()?);

    let mut now = mission.situation();
    for _ in 0..now.step_limit() {
        let decision = pilot.decide(&now);
        println!("{}", decision.turn);
        let why = &decision.explanation;
        if let Some(rule) = why.rules.first() {
            let conditions = why.conditions(rule).collect::<Vec<_>>().join(" AND ");
            println!("  {:.0}% IF {conditions} THEN {}", 100.0 * rule.weight, why.conclusion(rule));
        }
        if let Some(reason) = &decision.overruled {
            println!("  overruled: {reason}");
        }
        now = now.after(&now.fly(decision.turn));
        if now.arrived() {
            println!("arrived");
            break;
        }
    }
    Ok(())
}
