//! Traces, clone files and the lines of a driven clone.

use super::*;
use crate::world::rounded;

const HEADINGS: &str = "time_s,bank_deg,goal_bank_deg,pitch_deg,altitude_ft,goal_altitude_ft,climb_fpm,aileron,elevator";

fn traces(rows: &str) -> Result<Traces, String> {
    Traces::parse(&SourceText::new("t.csv", format!("{HEADINGS}\n{rows}")))
        .map_err(|p| p.one_line())
}

#[test]
fn traces_and_clones_read_back_exactly() {
    let (recorded, mut csv) = (Traces::demonstrate(&training(2)), Vec::new());
    recorded.write(&mut csv).unwrap();
    assert!(Traces::parse(&SourceText::decode("t.csv", &csv).unwrap()).unwrap() == recorded);
    for autopilot in Autopilot::shipped().map(|name| Autopilot::load(name).unwrap()) {
        assert!(parse(autopilot.text().unwrap()).unwrap() == autopilot);
    }
}

#[test]
fn the_first_formats_still_open() {
    assert_eq!(sample().fly(&training(2)).completed, 2);
    let csv = include_str!("../../../tests/fixtures/format-1/trace.csv");
    let traces = Traces::parse(&SourceText::new("t.csv", csv)).unwrap();
    assert!(traces.native && traces.summary().starts_with("1 flight, 20 s"));
}

#[test]
fn another_simulators_rate_is_resampled_with_the_controls_held() {
    let read = traces("5,0,-9,0,0,0,0,0.1,0\n5.25,5,-9,0,0,0,0,0.2,0\n5.26,6,-9,0,0,0,0,0.3,0\n5.3,8,-9,0,0,0,0,0.4,0").unwrap();
    let ticks: Vec<_> =
        read.flights[0].0.iter().map(|(seen, held)| (rounded(seen.bank_deg, 6), held[0])).collect();
    assert_eq!(ticks, [(0.0, 0.1), (2.0, 0.1), (4.0, 0.1), (8.0, 0.4)]);
    assert!(!read.native && read.flights[0].0.iter().all(|tick| tick.0.stage == StageKind::Left));
}

#[test]
fn a_bad_trace_is_refused_with_its_cause() {
    let in_ms: String = (0..9).map(|tick| format!("{tick}00,0,0,0,0,0,0,0,0\n")).collect();
    for (rows, cause) in [
        ("", "no rows"),
        ("0,0,0,0,0,0,0,0,0\n0.1,0,0,0,0,0,0,12,0", "t.csv:3: `aileron` is out of range"),
        ("0,NaN,0,0,0,0,0,0,0", "t.csv:2"),
        (&in_ms, "give `time_s` in seconds"),
    ] {
        let error = traces(rows).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_bad_clone_is_refused_at_its_line() {
    for (good, bad, cause) in [
        ("format = 1", "format = 2\nnew = 1", "newer than this Wilco"),
        ("wait_s", "wait", "did you mean `wait_s`?"),
        ("wait_s = ", "wait_s = -", "must be above zero"),
        ("*bank_error_deg", "*bank_eror_deg", "did you mean `bank_error_deg`?"),
        ("*bank_error_deg", "*climb_fpm", "no attribute `climb_fpm` here"),
        ("then = \"act\"", "then = \"go\"", "cannot end in `go`"),
    ] {
        let problem = parse(SAMPLE.replacen(good, bad, 1)).unwrap_err();
        assert!(problem.one_line().contains(cause), "{problem}");
        let line = SAMPLE.lines().position(|line| line.contains(good));
        assert_eq!(problem.line, line.map(|at| at + 1));
    }
    let unbounded = parse(SAMPLE.replacen("most = ", "# ", 1));
    assert!(unbounded.unwrap_err().cause.contains("needs finite bounds"));
}

#[test]
fn a_driven_clone_moves_the_controls_as_it_does_in_its_own_airframe() {
    let autopilot = sample();
    let mut driver = Driver::new(&autopilot);
    // The second flight shows that a step back in time starts afresh.
    for task in training(2) {
        let mut tick = 0;
        Trial::fly(&task, autopilot.engage([0.0; 2]), |seen, held| {
            let mut report = serde_json::to_value(seen).unwrap();
            report["time_s"] = (f64::from(tick) * TICK_S).into();
            tick += 1;
            let answer = driver.answer(&report.to_string()).unwrap();
            assert_eq!([answer.aileron, answer.elevator], held);
        });
    }
    let flaw = driver.answer(r#"{"time_s": 0}"#).unwrap_err();
    assert!(flaw.cause.contains("`bank_deg` needs a number"));

    let level = |time_s: f64, elevator: f64| {
        let mut report = serde_json::to_value(Instruments::default()).unwrap();
        (report["time_s"], report["elevator"]) = (time_s.into(), elevator.into());
        report.to_string()
    };
    assert_eq!(driver.answer(&level(0.0, 0.25)).unwrap().elevator, 0.25);
    assert_eq!(driver.answer(&level(60.0, 0.0)).unwrap().elevator, 0.25, "a gap keeps the trim");
}
