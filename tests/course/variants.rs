//! A drill that is flown again is fresh, as hard, and still true to its words.

use std::sync::Arc;

use itertools::Itertools;
use wilco::mission::Mission;
use wilco::session::Simulated;
use wilco::training::course::{self, Variant};
use wilco::training::debrief::Debrief;
use wilco::world::{Pass, Side};

use crate::{FIELD, course, mission, session};

fn names(mission: &Mission) -> String {
    Variant::all_of(mission, "").iter().join(", ")
}

#[test]
fn every_place_and_side_is_moved_alike() {
    let drawn = |[east, north]: [i32; 2], heading: i32, side: Side| {
        let at = |n: i32| format!("[{}, {}]", n * east, n * north);
        let text = format!(
            "uav = {{ position_km = {}, heading_deg = {heading} }}
             waypoint = [{{ position_km = {} }}]
             threat = [{{ name = 'A', position_km = {}, radius_km = 9 }}]
             zone = [{{ keep = 'out', position_km = {}, radius_km = 9 }}]
             event = [
               {{ at_s = 1, appear = {{ name = 'B', position_km = {}, radius_km = 9 }} }},
               {{ at_s = 2, phantom = {{ name = 'C', position_km = {}, radius_km = 9 }} }},
               {{ at_s = 3, misplaced = {{ threat = 'A', position_km = {} }} }},
               {{ at_s = 4, move = {{ threat = 'B', position_km = {} }} }},
               {{ at_s = 5, target = {{ position_km = {} }} }},
             ]",
            at(1),
            at(90),
            at(10),
            at(20),
            at(30),
            at(40),
            at(50),
            at(60),
            at(70),
        );
        mission(&text).edited(|draft| draft.passes.push(Pass { name: "A".into(), side })).unwrap()
    };
    let drill = drawn([1, 2], 10, Side::Left);
    let variants = Variant::all_of(&drill, "");
    for (place, words, expected) in [
        (1, "mirrored", drawn([-1, 2], 350, Side::Right)),
        (4, "turned 90", drawn([2, -1], 100, Side::Left)),
        (7, "mirrored and turned 270", drawn([-2, -1], 260, Side::Right)),
    ] {
        assert_eq!(variants[place].words().unwrap(), words);
        assert_eq!(*variants[place].apply(&drill).unwrap(), *expected);
    }
}

#[test]
fn a_variant_that_could_make_the_words_untrue_is_left_out() {
    let briefed = |words: &str| names(&mission(&format!("briefing = '{words}'\n{FIELD}")));
    assert_eq!(briefed("Your map is right.").split(", ").count(), 8);
    assert_eq!(briefed("SAM 1 is to the east."), "as written, mirrored and turned 180");
    assert_eq!(briefed("Fly north."), "as written, mirrored");
    assert_eq!(briefed("Keep left."), "as written, turned 180, turned 90, turned 270");
    assert_eq!(briefed("Fly north, and keep left."), "as written");
    assert_eq!(names(&mission(&format!("origin = [51, -2]\n{FIELD}"))), "as written");

    let step = "attempts = 2\n[pass]\n[[step]]\nmission = 'wall'\nbriefing = 'Go north-east.'";
    assert!(course(step).warnings()[0].contains("the same each time"));
    assert_eq!(course(&format!("{step}\nvariants = false")).warnings(), [""; 0]);
}

#[test]
fn each_variant_of_a_built_in_drill_is_passed_and_failed_as_the_drill_is() {
    for course in ["tutorial", "basic"].map(|name| course::load(name).unwrap()) {
        assert_eq!(course.warnings(), [""; 0]);
        for step in course.steps.iter().filter(|step| step.pass.is_some()) {
            let (drill, mark) = (step.mission.as_ref().unwrap(), step.pass.as_ref().unwrap());
            let verdicts = step.variants(drill).into_iter().map(|variant| {
                let verdicts = [Simulated::Ideal, Simulated::Accept].map(|mut operator| {
                    let mut session = session(Arc::new(variant.apply(drill).unwrap()));
                    session.fly_out(&mut operator);
                    mark.judge(&Debrief::of(&session.take_events()).unwrap())
                });
                (variant, verdicts)
            });
            let verdicts = verdicts.collect_vec();
            let passes = verdicts.iter().map(|(_, both)| both.each_ref().map(|it| it.passed));
            assert!(
                (verdicts.len() > 1) == (course.name != "Tutorial")
                    && passes.into_iter().all_equal(),
                "{}: {verdicts:#?}",
                step.name
            );
        }
    }
}
