use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::view::MapAction;
use super::*;
use crate::ui::Theme;
use crate::ui::widgets::text_of;
use crate::world::{
    Aircraft, Environment, Keep, Point, Pose, Shape, Threat, Turn, Units, Waypoint, Zone,
};

fn world() -> (Vec<Waypoint>, Environment) {
    let waypoint = |name: &str, east, north| Waypoint {
        name: name.into(),
        position: Point::new(east, north),
        radius_km: 10.0,
        speed_mps: None,
    };
    let corners = [(120.0, 20.0), (220.0, 20.0), (220.0, 120.0), (170.0, 70.0)];
    let shape = Shape::Polygon(corners.map(Point::from).to_vec());
    let hazards = Environment::new(
        vec![
            Threat::new("SAM 1", Point::new(0.0, 150.0), 65.0),
            Threat::new("Gun", Point::new(130.0, 200.0), 1.0),
        ],
        vec![Zone { name: "Town".into(), keep: Keep::Out, shape }],
    );
    (vec![waypoint("waypoint 1", 0.0, 300.0), waypoint("the target", 200.0, 280.0)], hazards)
}

fn drawn(actions: &[MapAction], width: u16, height: u16) -> String {
    let (route, hazards) = world();
    let legs = |start: Pose, turns: &[f64]| -> Vec<_> {
        let fly = |pose: &mut Pose, &turn: &f64| {
            let leg = Aircraft::default().curve(*pose, Turn::from_degrees(turn));
            *pose = leg.end();
            Some(leg)
        };
        turns.iter().scan(start, fly).collect()
    };
    let flown = legs(Pose::default(), &[0.0, -20.0]);
    let pose = flown[1].end();
    let advised = legs(pose, &[-25.0, 0.0, 20.0, 25.0, 20.0, 10.0, 5.0, 0.0, 0.0]);
    let mut scene = Scene::new(Point::ZERO, &route, hazards.at(0.0), Units::Metric);
    scene.aircraft = Some(pose);
    scene.paths = vec![
        Path::new(flown, Stroke::Flown, "flown"),
        Path::new(legs(pose, &[0.0; 6]), Stroke::Held, "if held"),
        Path::new(advised, Stroke::Advised, "if accepted"),
    ];
    let mut view = View::default();
    actions.iter().for_each(|&action| view.apply(action));
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    scene.draw("Map", &view, buffer.area, &mut buffer, &Theme::default());
    text_of(&buffer)
}

#[test]
fn the_map_in_characters_in_dots_and_following() {
    let views = [&[][..], &[MapAction::Braille], &[MapAction::Follow]];
    insta::assert_snapshot!(views.map(|actions| drawn(actions, 64, 24)).join("\n"));
}

#[test]
fn a_threat_is_twice_as_many_columns_wide_as_rows_tall() {
    let text = drawn(&[], 200, 60);
    let shaded = |line: &str| line.contains(['\'', ':']);
    let rows = text.lines().filter(|line| shaded(line)).count();
    let span = |line: &str| Some(line.rfind(':')? - line.find(':')? + 1);
    let columns = text.lines().filter_map(span).max().unwrap();
    assert!(rows > 20 && columns.abs_diff(2 * rows) <= 2, "{columns} by {rows}");
}

#[test]
fn the_next_waypoint_is_pointed_to_at_any_zoom() {
    for notches in [4, 12, 40] {
        let text = drawn(&[MapAction::Zoom(notches)], 64, 24);
        let top = text.lines().nth(1).unwrap();
        assert!(top.contains('↑') && top.contains("waypoint 1"), "{text}");
    }
}
