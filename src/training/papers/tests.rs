use std::sync::Arc;

use super::sketch::{Sketch, Sketcher};
use crate::input::SourceText;
use crate::mission::Mission;
use crate::pilot::Rulebook;
use crate::session::{Flight, Picture, Session, Setup, Simulated};

/// The flight after each of its events. In manual mode a silent operator flies due north.
fn pictures() -> Vec<Picture> {
    let text = "mode = 'manual'\n[uav]\nposition_km = [0, 0]\nheading_deg = 0\n\
         [[waypoint]]\nposition_km = [0, 200]\n\
         [[threat]]\nname = 'Still'\nposition_km = [50, 100]\nradius_km = 20\n\
         [[threat]]\nname = 'Gone'\nposition_km = [0, 150]\nradius_km = 10\n\
         [[event]]\nat_s = 10\nvanish = 'Gone'";
    let mission = Arc::new(Mission::parse(&SourceText::new("test", text)).unwrap());
    let mut session = Session::new(mission, Setup::new(Rulebook::builtin().unwrap())).unwrap();
    session.fly_out(&mut Simulated::Silent);
    let events = session.take_events();
    let mut flight = Flight::before(&events[0].event).unwrap();
    let after = |stamped| {
        flight.apply(stamped);
        Picture::clone(&flight)
    };
    events.iter().map(after).collect()
}

fn sketch(pictures: &[Picture]) -> Sketch {
    let mut sketcher = Sketcher::default();
    pictures.iter().for_each(|picture| sketcher.observe(picture));
    sketcher.finish(pictures.last().unwrap())
}

#[test]
fn a_closest_approach_is_to_a_threat_only_while_it_stood() {
    let pictures = pictures();
    let (sketch, speed_kms) = (sketch(&pictures), pictures[0].mission.aircraft.speed_mps / 1000.0);
    let still = sketch.approach("Still").unwrap();
    assert!(
        (still.km - 30.0).abs() < 1e-6 && (still.time_s - 100.0 / speed_kms).abs() < 1e-3,
        "{still:?}"
    );
    // The track runs through the middle of where it had been.
    let gone = sketch.approach("Gone").unwrap();
    assert!((gone.km - (140.0 - 10.0 * speed_kms)).abs() < 1e-6 && gone.time_s == 10.0, "{gone:?}");
    assert_eq!(sketch.threats["Gone"].to_s, 10.0);
}
