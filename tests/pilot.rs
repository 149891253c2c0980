//! The pilots fly well, and say what they did.

#![allow(clippy::unwrap_used)]

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wilco::input::SourceText;
use wilco::learn::ldt::Distribution;
use wilco::milp;
use wilco::pilot::{Decision, Pilot, PilotKind, Rulebook, Source, appraise, observe};
use wilco::plan::Planner;
use wilco::teach::{Family, Field};
use wilco::world::{
    Aircraft, Cost, Environment, Heading, Keep, Point, Pose, Restrictions, Shape, Situation,
    Threat, Turn, Waypoint, Zone,
};

#[derive(Debug, Default)]
struct Flight {
    arrived: bool,
    cost: f64,
    breach_steps: f64,
    turns: Vec<Turn>,
}

fn fly_by(start: Situation, mut choose: impl FnMut(&Situation) -> Turn) -> Flight {
    let legs: Vec<_> = start.fly_by(|now| Some(choose(now))).take(start.step_limit()).collect();
    let (turns, trajectory): (_, Vec<_>) =
        legs.iter().map(|(_, leg)| (leg.turn, leg.segment)).unzip();
    let (assessment, arrived) = (
        start.assess(&trajectory),
        legs.last().is_some_and(|(from, leg)| from.after(leg).arrived()),
    );
    Flight {
        arrived,
        cost: assessment.cost().steps,
        breach_steps: assessment.wrong_side_s() / start.aircraft.step_s,
        turns,
    }
}

fn pilot(kind: PilotKind) -> Pilot {
    Pilot::new(kind, Rulebook::builtin().unwrap())
}

fn fly(start: Situation) -> Flight {
    let mut pilot = pilot(PilotKind::Default);
    fly_by(start, |now| pilot.decide(now).turn)
}

fn milp_cost(start: Situation) -> f64 {
    fly_by(start, |now| {
        milp::plan(now, &milp::Settings::teacher(), &|| false).unwrap().first_turn()
    })
    .cost
}

fn threats(heading: f64, target: (f64, f64), threats: &[(f64, f64, f64)]) -> Field {
    let threats = threats.iter().map(|&(east, north, km)| (Point::new(east, north), km));
    Field::new(Pose::new(0.0, 0.0, heading), target.into(), threats)
}

fn waypoint(position: impl Into<Point>, radius_km: f64) -> Waypoint {
    Waypoint { name: "the target".into(), position: position.into(), radius_km, speed_mps: None }
}

fn polygon(keep: Keep, corners: &[(f64, f64)]) -> Zone {
    Zone {
        name: "the fence".into(),
        keep,
        shape: Shape::Polygon(corners.iter().map(|&corner| corner.into()).collect()),
    }
}

const DRONE: Aircraft =
    Aircraft { speed_mps: 15.0, step_s: 1.0, max_turn: Turn::from_degrees(65.0), lift: None };

/// Calls `check` on every decision of some seeded flights.
fn each_decision(mut pilot: Pilot, mut check: impl FnMut(&Situation, &Decision)) {
    for (family, index) in
        itertools::iproduct!([Family::Paper(5), Family::Mixed, Family::Awkward], 0..12)
    {
        fly_by(family.field(5, index).situation(), |now| {
            let decision = pilot.decide(now);
            check(now, &decision);
            decision.turn
        });
    }
}

#[test]
fn the_rules_shown_are_the_ones_that_fired_and_reproduce_the_rules_turn() {
    for name in ["default", "paper"] {
        let rulebook = Rulebook::load(name).unwrap();
        let mut alone = Pilot::new(PilotKind::Rules, rulebook.clone());
        each_decision(alone.clone(), |now, decision| {
            // Every rule's weight, by equation 19, without walking the tree.
            let (tree, inputs) = (rulebook.tree(), observe(now, rulebook.attributes()).unwrap());
            let masses: Vec<_> =
                tree.attributes().iter().zip(inputs).map(|(a, x)| a.partition.masses(x)).collect();
            let weight = |rule: &wilco::learn::ldt::Rule| {
                rule.conditions.iter().map(|c| masses[c.attribute].of(c.element)).product::<f64>()
            };
            let mut fired: Vec<_> = tree
                .rules()
                .iter()
                .map(|rule| (weight(rule), rule))
                .filter(|(w, _)| *w > 0.0)
                .collect();
            fired.sort_by(|a, b| b.0.total_cmp(&a.0));

            let shown = &decision.explanation;
            assert_eq!(
                shown.rules.iter().map(|rule| rule.weight).collect::<Vec<_>>(),
                fired.iter().map(|f| f.0).collect::<Vec<_>>()
            );
            assert!((shown.rules.iter().map(|rule| rule.weight).sum::<f64>() - 1.0).abs() < 1e-9);
            let vote = Distribution::from_weights(
                (0..tree.values().len())
                    .map(|label| fired.iter().map(|(w, rule)| w * rule.vote[label]).sum()),
            );
            assert!(
                shown
                    .vote
                    .iter()
                    .zip(vote.iter())
                    .all(|(shown, share)| (shown.share - share).abs() < 1e-9)
            );

            let counted = || shown.vote.iter().zip(tree.values()).filter(|(vote, _)| vote.counted);
            let degrees = counted().map(|(vote, value)| vote.share * value).sum::<f64>()
                / counted().map(|(vote, _)| vote.share).sum::<f64>();
            assert!((degrees - shown.turn.degrees()).abs() < 1e-9);
            assert_eq!([shown.turn, decision.turn], [alone.rules_turn(now); 2]);
            assert!(shown.rules.iter().all(|rule| rule.outvoted != shown.vote[rule.then].counted));
        });
    }
}

#[test]
fn a_turn_is_credited_to_the_rules_only_if_it_is_theirs() {
    for kind in [PilotKind::Default, PilotKind::Lookahead] {
        let mut overruled = 0;
        each_decision(pilot(kind), |now, decision| {
            let is_near = |turn: Turn| (decision.turn - turn).abs().degrees() <= 1.0;
            assert_eq!(
                decision.source == Source::Rules,
                is_near(pilot(PilotKind::Rules).decide(now).turn)
            );
            // The turn rules that are shown are either followed, or said not to be.
            let theirs = is_near(decision.explanation.turn);
            assert_eq!(decision.overruled.is_none(), theirs, "{decision:?}");
            assert_eq!(decision.forecast.turns[0], decision.turn);
            overruled += usize::from(!theirs);
        });
        assert!(overruled > 0);
    }
}

#[test]
fn a_pilot_that_recalls_a_decision_goes_on_as_the_one_that_made_it() {
    for index in 0..12 {
        let (field, mut first) = (Family::Mixed.field(5, index), pilot(PilotKind::Default));
        let (mut seen, mut last): (Vec<Situation>, Option<Decision>) = (Vec::new(), None);
        let mut now = field.situation();
        while !now.arrived() {
            let decision = first.decide(&now);
            if let Some(last) = last {
                let origin =
                    seen.iter().find(|it| it.hazards.time_s == last.origin.unwrap().time_s);
                let mut second = pilot(PilotKind::Default);
                second.recall(origin.unwrap(), &last);
                assert_eq!(second.decide(&now).turn, decision.turn);
            }
            seen.push(now);
            now = now.after(&now.fly(decision.turn));
            last = Some(decision);
        }
    }
}

#[test]
fn the_default_trees_are_small_and_their_clock_has_true_hours() {
    let rulebook = Rulebook::builtin().unwrap();
    for (tree, most) in [(rulebook.tree(), 150), (rulebook.side_rules().tree(), 60)] {
        assert!(
            tree.rules().len() <= most
                && tree.rules().iter().all(|rule| rule.conditions.len() <= 3)
        );
    }
    let bearings = rulebook
        .tree()
        .attributes()
        .iter()
        .filter(|attribute| attribute.partition.period().is_some());
    assert!(
        bearings.flat_map(|attribute| attribute.partition.peaks()).all(|peak| peak % 30.0 == 0.0)
    );
}

#[test]
fn the_strongest_rule_names_the_threat_in_the_way() {
    let shown = pilot(PilotKind::Default)
        .decide(&threats(0.0, (0.0, 300.0), &[(10.0, 130.0, 65.0)]).situation())
        .explanation;
    assert_eq!(
        shown.conditions(&shown.rules[0]).next(),
        Some("SAM 1's left edge is at 11 o'clock")
    );
}

#[test]
fn awkward_fields_are_flown_nearly_as_well_as_by_the_milp() {
    let dead_end = [
        (-90.0, 30.0, 50.0),
        (-85.0, 110.0, 50.0),
        (-40.0, 170.0, 50.0),
        (40.0, 170.0, 50.0),
        (85.0, 110.0, 50.0),
        (90.0, 30.0, 50.0),
    ];
    let cases = [
        ("target behind", threats(0.0, (0.0, -150.0), &[])),
        ("target inside the turning circle", threats(0.0, (22.0, 0.0), &[])),
        ("target inside a threat", threats(0.0, (0.0, 300.0), &[(10.0, 270.0, 65.0)])),
        ("target at a threat's centre", threats(0.0, (0.0, 300.0), &[(0.0, 300.0, 65.0)])),
        ("start inside a threat", threats(0.0, (0.0, 300.0), &[(5.0, 30.0, 65.0)])),
        ("start at a threat's centre", threats(0.0, (0.0, 300.0), &[(0.0, 0.0, 65.0)])),
        ("dead end", threats(0.0, (0.0, 320.0), &dead_end)),
        ("centre line", threats(0.0, (0.0, 300.0), &[(0.0, 150.0, 65.0)])),
        (
            "symmetric pair",
            threats(0.0, (0.0, 300.0), &[(-45.0, 150.0, 65.0), (45.0, 150.0, 65.0)]),
        ),
        (
            "tiny threats",
            threats(0.0, (0.0, 300.0), &[(0.0, 40.0, 1.0), (0.0, 100.0, 0.05), (0.5, 200.0, 3.0)]),
        ),
        ("huge threat", threats(0.0, (0.0, 700.0), &[(0.0, 350.0, 320.0)])),
    ];
    for (name, case) in cases {
        let (flight, best) = (fly(case.situation()), milp_cost(case.situation()));
        assert!(flight.arrived && flight.cost <= 1.15 * best, "{name}: {flight:?} against {best}");
    }
}

#[test]
fn on_a_clear_leg_it_settles() {
    for heading in (0..36).map(|tens| f64::from(tens) * 10.0) {
        let flight = fly(threats(heading, (0.0, 600.0), &[]).situation());
        let later: f64 = flight.turns[4..].iter().map(|turn| turn.abs().degrees()).sum();
        assert!(later < 5.0, "from {heading}: {flight:?}");
    }
}

#[test]
fn any_aircraft_reaches_any_size_of_waypoint() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for (max_turn, radius_km, index) in
        itertools::iproduct!([15.0, 30.0, 65.0, 120.0, 180.0], [0.01, 1.0, 10.0], 0..6)
    {
        let case = Family::Paper(2).field(9, index);
        let target = Heading::from_degrees(random.random_range(0.0..360.0)).direction()
            * random.random_range(5.0..300.0);
        let route = [waypoint(case.start.position + target, radius_km)];
        let aircraft = Aircraft { max_turn: Turn::from_degrees(max_turn), ..Aircraft::default() };
        let flight = fly(Situation { aircraft, route: &route, ..case.situation() });
        assert!(flight.arrived, "{max_turn} degrees, {radius_km} km, to {target}: {flight:?}");
    }
}

#[test]
fn it_finds_the_way_through_a_concave_fence() {
    let maze = [
        (-0.05, -0.05),
        (0.05, -0.05),
        (0.05, 0.4),
        (0.07, 0.4),
        (0.07, -0.05),
        (0.3, -0.05),
        (0.3, 0.5),
        (0.19, 0.5),
        (0.19, 0.05),
        (0.17, 0.05),
        (0.17, 0.5),
        (-0.05, 0.5),
    ];
    let field = Environment::new(vec![], vec![polygon(Keep::In, &maze)]);
    let route = [waypoint((0.25, 0.48), 0.008), waypoint((0.0, 0.0), 0.008)];
    let start = Situation {
        aircraft: DRONE,
        pose: Pose::new(0.0, 0.0, 90.0),
        route: &route,
        hazards: field.at(0.0),
        restrictions: Restrictions::DEFAULT,
    };
    let first = pilot(PilotKind::Default).decide(&start);
    assert!(
        first.via.len() >= 2 && first.explanation.clauses[0].contains("the fence"),
        "{first:?}"
    );
    let flight = fly(start);
    assert!(flight.arrived && flight.breach_steps == 0.0, "{flight:?}");
}

#[test]
fn it_keeps_out_of_scattered_zones_and_inside_the_fence() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for case in 0..60 {
        let place = |random: &mut ChaCha8Rng| {
            Point::new(random.random_range(-0.3..0.3), random.random_range(-0.3..0.3))
        };
        let mut zones =
            vec![polygon(Keep::In, &[(-0.31, -0.31), (0.31, -0.31), (0.31, 0.31), (-0.31, 0.31)])];
        // Zones that stand apart, so that there is always a way.
        let mut centres = vec![Point::ZERO];
        while centres.len() < 7 {
            let centre = place(&mut random) * 0.72;
            if centres.iter().all(|other| other.distance(centre) > 0.125) {
                let corner = |i: i32| {
                    centre
                        + Heading::from_degrees(f64::from(case * 7 + i * 120)).direction() * 0.055
                };
                let shape = match centres.len() % 2 {
                    0 => Shape::Circle { centre, radius_km: 0.055 },
                    _ => Shape::Polygon((0..3).map(corner).collect()),
                };
                zones.push(Zone { name: "a zone".into(), keep: Keep::Out, shape });
                centres.push(centre);
            }
        }
        let places = std::iter::repeat_with(|| place(&mut random))
            .filter(|&p| zones.iter().all(|zone| zone.clearance_km(p) > 0.008));
        let route: Vec<_> = places.take(4).map(|p| waypoint(p, 0.008)).collect();
        let field = Environment::new(vec![], zones);
        let mut pilot = pilot(PilotKind::Default);
        let flight = fly_by(
            Situation {
                aircraft: DRONE,
                pose: Pose::default(),
                route: &route,
                hazards: field.at(0.0),
                restrictions: Restrictions::DEFAULT,
            },
            |now| {
                let decision = pilot.decide(now);
                assert_eq!(decision.blocked, None, "case {case} at {:?}", now.pose);
                decision.turn
            },
        );
        assert!(flight.arrived && flight.breach_steps == 0.0, "case {case}: {flight:?}");
    }
}

#[test]
fn any_risk_is_taken_before_a_zone_is_crossed() {
    let corridor =
        polygon(Keep::In, &[(-40.0, -50.0), (40.0, -50.0), (40.0, 350.0), (-40.0, 350.0)]);
    let field = Environment::new(
        vec![Threat { risk: 500.0, ..Threat::new("SAM", Point::new(0.0, 150.0), 65.0) }],
        vec![corridor],
    );
    let flight =
        fly(Situation { hazards: field.at(0.0), ..threats(0.0, (0.0, 300.0), &[]).situation() });
    assert!(flight.arrived && flight.breach_steps == 0.0, "{flight:?}");
}

#[test]
fn it_goes_round_a_long_wall_in_a_field_of_a_thousand_threats() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    let wall = (-15..=15).map(|i| (Point::new(f64::from(i) * 12.0, 400.0), 25.0));
    let scatter = (0..1000).map(|_| {
        (Point::new(random.random_range(-1500.0..1500.0), random.random_range(60.0..3000.0)), 12.0)
    });
    let case = Field::new(Pose::default(), Point::new(0.0, 1500.0), wall.chain(scatter));
    let flight = fly(case.situation());
    assert!(flight.arrived && flight.cost < 1.15 * 1500.0 / 27.0, "{flight:?}");
}

#[test]
fn a_finely_drawn_fence_is_kept_to_as_a_coarse_one_is() {
    // A crescent, so that the straight line leaves it.
    let rim = |km: f64| {
        (0..=1500).map(move |i| Heading::from_degrees(f64::from(i) / 6.0 - 125.0).direction() * km)
    };
    let corners: Vec<(f64, f64)> = rim(260.0).chain(rim(140.0).rev()).map(Into::into).collect();
    let field = Environment::new(vec![], vec![polygon(Keep::In, &corners)]);
    let route = [waypoint((200.0, -50.0), 10.0)];
    let flight = fly(Situation {
        aircraft: Aircraft::default(),
        pose: Pose::new(-200.0, -50.0, 0.0),
        route: &route,
        hazards: field.at(0.0),
        restrictions: Restrictions::DEFAULT,
    });
    assert!(flight.arrived && flight.breach_steps == 0.0, "{flight:?}");
}

#[test]
fn bad_advice_is_appraised_as_dearer_than_the_pilots_own() {
    let case = threats(0.0, (0.0, 300.0), &[(20.0, 110.0, 65.0)]);
    let (mut pilot, now) = (pilot(PilotKind::Default), case.situation());
    let advice = pilot.decide(&now).turn;
    let (good, bad) = [advice, Turn::from_degrees(30.0)]
        .map(|turn| appraise(&mut Planner::default(), &now, &[turn]))
        .into();
    assert!(good.loss() < Cost::of_steps(0.2), "{good:?}");
    assert!(bad.loss() > Cost::of_steps(1.0) && bad.best_turn < Turn::NONE, "{bad:?}");
}

#[test]
fn a_bad_tree_is_refused_with_its_line_and_a_remedy() {
    let good = include_str!("fixtures/format-1/tree.toml");
    assert_eq!(
        Rulebook::parse(&SourceText::new("tree.toml", good)).unwrap().tree().rules().len(),
        5
    );
    for (from, to, line, says) in [
        ("peaks = [1, 4]", "peeks = [1, 4]", 15, "`peaks`"),
        ("peaks = [1, 4]", "peaks = [4, 1]", 15, "rising order"),
        ("target_steps", "target_step", 14, "`target_steps`"),
        ("period = 360\n", "", 8, "period = 360"),
        ("format = 1", "format = 3\nnovelty = true", 3, "newer"),
        ("\"edge_deg 180\"", "\"edge_deg 170\"", 25, "no peak at `170`"),
        ("\"edge_deg 180\"", "\"edge_deg 90\"", 25, "overlaps"),
        (
            "  { if = \"edge_deg 180\", vote = [50, 0, 50], examples = 2 },\n",
            "",
            21,
            "no rule covers `edge_deg 180`",
        ),
        ("[50, 0, 50]", "[50, nan, 50]", 25, "NaN"),
        ("[50, 0, 50]", "[50, 50]", 25, "one for each label"),
    ] {
        let problem =
            Rulebook::parse(&SourceText::new("tree.toml", good.replace(from, to))).unwrap_err();
        assert!(
            problem.line == Some(line) && problem.to_string().contains(says),
            "{to}: {problem}"
        );
    }
}

#[test]
fn the_bare_tree_allocates_nothing() {
    let (case, rulebook) = (Family::Mixed.field(5, 0), Rulebook::builtin().unwrap());
    let inputs = observe(&case.situation(), rulebook.attributes()).unwrap();
    let mut pilot = pilot(PilotKind::Rules);
    let turn = pilot.rules_turn(&case.situation());
    let counted = allocation_counter::measure(|| {
        assert_eq!(rulebook.tree().predict(&inputs), turn.degrees());
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn it_crosses_a_belt_of_threats_that_has_no_end_in_sight() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let threat = |_| {
        (Point::new(random.random_range(-3000.0..3000.0), random.random_range(100.0..400.0)), 45.0)
    };
    let flight =
        fly(Field::new(Pose::default(), Point::new(0.0, 500.0), (0..2000).map(threat)).situation());
    assert!(flight.arrived, "{flight:?}");
}

#[test]
fn swapping_the_side_rules_left_and_right_swaps_the_side_flown() {
    let text = Rulebook::builtin().unwrap().text().to_owned();
    let swapped =
        text.replace(r#"["left", "through", "right"]"#, r#"["right", "through", "left"]"#);
    let [usual, swapped] =
        [text, swapped].map(|text| Rulebook::parse(&SourceText::new("tree", text)).unwrap());
    for east in [-30.0, -5.0, 5.0, 30.0] {
        let field = threats(0.0, (0.0, 300.0), &[(east, 150.0, 65.0)]);
        let [usual, swapped] = [&usual, &swapped]
            .map(|it| Pilot::new(PilotKind::Rules, it.clone()).decide(&field.situation()).turn);
        assert!(
            usual.degrees() * east < 0.0 && swapped.degrees() * east > 0.0,
            "{usual} {swapped}"
        );
    }
}

#[test]
fn the_rules_alone_arrive_and_stand_on_most_choices() {
    for family in [Family::Paper(2), Family::Paper(7), Family::Mixed] {
        let (mut costs, mut choices, mut stood) = ([0.0; 2], 0, 0);
        for field in (0..25).map(|index| family.field(11, index)) {
            let (mut alone, mut checked) = (pilot(PilotKind::Rules), pilot(PilotKind::Default));
            let flight = fly_by(field.situation(), |now| alone.rules_turn(now));
            assert!(flight.arrived);
            costs[0] += flight.cost;
            costs[1] += fly_by(field.situation(), |now| {
                let decision = checked.decide(now);
                let is_choice = decision.passing.as_ref().is_some_and(|it| it.rules.is_some());
                choices += usize::from(is_choice);
                stood += usize::from(is_choice && decision.overruled_side().is_none());
                decision.turn
            })
            .cost;
        }
        assert!(
            costs[0] < 1.15 * costs[1] && 10 * stood >= 9 * choices,
            "{family:?} {costs:?} {stood} {choices}"
        );
    }
}

#[test]
fn the_papers_clone_comes_to_the_target_and_jumps_at_the_centre_line() {
    let mut clone = Pilot::new(PilotKind::Rules, Rulebook::load("paper").unwrap());
    let is_near = |&(threats, index): &(usize, u64)| {
        let field = Family::Paper(threats).field(11, index);
        let route = [waypoint(field.route[0].position, 27.0)];
        let mut clone = clone.clone();
        fly_by(Situation { route: &route, ..field.situation() }, |now| clone.rules_turn(now))
            .arrived
    };
    assert!(itertools::iproduct!([2, 5], 0..50).filter(is_near).count() >= 95);
    for east in [-1.0, 1.0] {
        let field =
            Field::new(Pose::new(east, 0.0, 0.0), Point::Y * 300.0, [(Point::Y * 150.0, 65.0)]);
        assert!(clone.rules_turn(&field.situation()).degrees() * east > 15.0);
    }
}
