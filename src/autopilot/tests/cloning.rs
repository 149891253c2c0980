//! Training, and what the shipped clones must show.

use super::*;
use crate::autopilot::cloning::{Lessons, Parameters};
use crate::autopilot::flying::Controller;
use crate::learn::correction::Encoding;

fn clauses(tasks: &[Task]) -> Recipe<'_> {
    Recipe { model: Model::Incremental, encoding: Encoding::Clauses, tasks }
}

#[test]
fn all_three_encodings_complete_all_ninety_missions() {
    let tasks = [training(HALF), held_out(1, HALF)].concat();
    for encoding in Encoding::ALL {
        let autopilot = Autopilot::load(encoding.to_string()).unwrap();
        assert_eq!((autopilot.encoding, autopilot.model), (encoding, Model::Incremental));
        assert_eq!(autopilot.fly(&tasks).completed, 90, "{encoding}");
    }
}

#[test]
fn the_shipped_clone_halves_the_demonstrators_deviations_on_unseen_missions() {
    let (autopilot, tasks) = (CloneFile::builtin().unwrap().autopilot, held_out(1, HALF));
    let (clone, teacher) = (autopilot.fly(&tasks), Trial::fly_all(&tasks, Demonstrator::new));
    assert!(clone.deviation().shares_of(teacher.deviation()).iter().all(|&s| s <= 0.5), "{clone}");
    assert!(autopilot.size() <= 24);
    // It does so by better corrections, and not by more of them.
    assert!(clone.corrections_per_minute() < 1.25 * teacher.corrections_per_minute());
}

#[test]
fn the_wrapper_improves_on_the_pilots_own_timing_at_any_thread_count() {
    let (tasks, fresh) = (training(4), held_out(2, 8));
    let traces = Traces::demonstrate(&training(12)).flights;
    let with_threads = |threads, tasks| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| train(&traces, clauses(tasks), &|| ()).unwrap().autopilot)
    };
    let (tuned, untuned) = (with_threads(1, &tasks), with_threads(1, &[]));
    assert_eq!(tuned, with_threads(3, &tasks));
    let shares = tuned.fly(&fresh).deviation().shares_of(untuned.fly(&fresh).deviation());
    assert!(shares.iter().sum::<f64>() < 3.0, "{shares:?}");
    // Even a short training gives a clone that flies better than its teacher.
    let (clone, teacher) = (tuned.fly(&fresh), Trial::fly_all(&fresh, Demonstrator::new));
    assert_eq!(clone.completed, fresh.len());
    assert!(clone.deviation().shares_of(teacher.deviation()).iter().all(|&s| s < 1.0), "{clone}");
    // The demonstrator reacts in 0.4 s, and waits at least 0.9 s.
    for channel in &untuned.channels {
        assert!((2..=6).contains(&channel.delay) && (9..=14).contains(&channel.wait));
    }
}

#[test]
fn a_burst_of_key_presses_is_one_correction_seen_a_delay_before() {
    let mut trace = Trace::default();
    for tick in 0..40_u8 {
        let presses = [10, 12, 13, 30].iter().filter(|&&at| at <= tick).count();
        let seen = Instruments { bank_deg: tick.into(), ..Instruments::default() };
        trace.push(seen, [0.25 * presses as f64, 0.0]);
    }
    let lessons = Lessons::new(&[trace]);
    let dataset = lessons.dataset(Control::Aileron, None, Parameters::timed(3, 5));
    assert_eq!(dataset.acted, [true, true, false, false]);
    assert_eq!(dataset.examples.amounts(), [0.75, 0.25, 0.0, 0.0]);
    assert_eq!([0, 1].map(|row| dataset.examples.row(row)[0]), [7.0, 27.0]);
}

#[test]
fn stages_that_were_never_flown_share_the_others_rules() {
    let mut traces = Traces::demonstrate(&training(10)).flights;
    traces.iter_mut().for_each(|trace| trace.0.retain(|tick| tick.0.stage != StageKind::Right));
    let trained = train(&traces, clauses(&[]), &|| ()).unwrap();
    assert!(Control::BOTH.iter().all(|&c| trained.pooled.contains(&(c, StageKind::Right))));
    assert_eq!(trained.autopilot.fly(&training(5)).completed, 5);
}

#[test]
fn a_few_flights_are_enough_for_a_safe_clone_even_untuned() {
    for (seed, flights) in itertools::iproduct!(1..5, [1, 10]) {
        let traces = Traces::demonstrate(&Task::training(seed).take(flights).collect::<Vec<_>>());
        let autopilot = train(&traces.flights, clauses(&[]), &|| ()).unwrap().autopilot;
        let flown = autopilot.fly(&held_out(seed, 10));
        assert!(flown.completed == 10 && flown.inside_envelope() > 0.9, "{flights}: {flown}");
    }
}

#[test]
fn a_control_law_that_never_rests_is_cloned_tick_by_tick() {
    /// Proportional and integral, with an allowance for the lift lost in a bank.
    #[derive(Default)]
    struct Law([f64; 2]);
    impl Controller for Law {
        fn control(&mut self, seen: &Instruments) -> Controls {
            let off = seen.deviation();
            let errors = [-0.01 * off.bank_deg, -3e-5 * (8.0 * off.altitude_ft + off.climb_fpm)];
            self.0 = [0, 1].map(|control| self.0[control] + 0.013 * errors[control]);
            let lost = (seen.bank_deg.to_radians().cos().recip() - 1.0) / 8.0;
            [errors[0] + self.0[0], errors[1] + self.0[1] + lost]
        }
    }
    let record = |task: &Task| {
        let mut trace = Trace::default();
        Trial::fly(task, Law::default(), |seen, held| trace.push(seen, held));
        trace
    };
    let traces: Vec<_> = training(6).iter().map(record).collect();
    let autopilot = train(&traces, clauses(&[]), &|| ()).unwrap().autopilot;
    assert!(autopilot.channels.iter().all(|channel| (channel.delay, channel.wait) == (0, 1)));
    let flown = autopilot.fly(&training(6));
    assert!(flown.completed == 6 && flown.inside_envelope() > 0.9, "{flown}");
}

#[test]
fn a_control_that_was_hardly_used_cannot_be_cloned() {
    let mut trace = Trace::demonstrate(&training(1)[0]);
    trace.0.iter_mut().for_each(|tick| tick.1[1] = 0.0);
    let error = train(&[trace], clauses(&[]), &|| ()).unwrap_err().to_string();
    assert!(error.contains("0 corrections of the elevator"), "{error}");
}

#[test]
fn the_words_name_the_rule_that_moved_the_control_and_only_then() {
    let (autopilot, mut trial) = (sample(), Trial::new(&training(1)[0]));
    let (mut engaged, mut before, mut moves) = (autopilot.engage([0.0; 2]), [0.0; 2], 0);
    loop {
        let controls = engaged.control(&trial.instruments());
        for control in Control::BOTH {
            let change = controls[control as usize] - before[control as usize];
            let words = engaged.hands.words(&autopilot, control);
            if change != 0.0 {
                let (stage, latest) =
                    (trial.instruments().stage, engaged.hands.latest[control as usize]);
                let (number, _) =
                    words.rsplit_once(stage.rule_prefix()).unwrap().1.split_once(']').unwrap();
                let rule = &autopilot.corrector(control, stage).refined.0
                    [number.parse::<usize>().unwrap() - 1];
                assert!((rule.then.of(latest.unwrap().seen.of(control)) - change).abs() < 1e-12);
                let action = format!(": {control} {}", control.side(change));
                assert!(words.contains(&action), "{words}");
                moves += 1;
            }
        }
        before = controls;
        if trial.tick(controls).is_some() {
            break;
        }
    }
    assert!(moves > 50);
}

#[test]
fn a_rule_reads_as_a_pilot_would_say_it() {
    let mut autopilot = sample();
    autopilot.channels[0].delay = 0;
    autopilot.channels[0].wait = 1;
    let words = |aileron: f64, stage, goal_bank_deg, banks_deg: &[f64]| {
        let mut engaged = autopilot.engage([aileron, 0.0]);
        for &bank_deg in banks_deg {
            engaged.control(&Instruments { stage, bank_deg, goal_bank_deg, ..Default::default() });
        }
        engaged.hands.words(&autopilot, Control::Aileron)
    };
    assert_eq!(words(0.0, StageKind::Level, 0.0, &[0.0]), "no correction needed: aileron held");
    assert_eq!(words(1.0, StageKind::Level, 0.0, &[-9.0]), "no travel left: aileron fully right");
    let steep = words(0.0, StageKind::Left, -20.0, &[-21.8, -21.9, -22.0]);
    assert!(
        steep.starts_with("rolling left and bank 2 degrees too steep: aileron right"),
        "{steep}"
    );
}
