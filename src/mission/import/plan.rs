//! QGroundControl's `.plan` files, and its older `.mission`. Keys that Wilco has no use for are passed over.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::item::{Command, Fields, Item, Spot, place, radius, speed, whole};
use super::station::{Evidence, Station};
use super::vehicle::VehicleKind;
use crate::input::{Flaw, Problem, Within};
use crate::mission::check::check_count;
use crate::mission::{LatLon, limits};
use crate::world::Keep;

/// PX4's number in `MAV_AUTOPILOT`.
const PX4: f64 = 12.0;

/// Numbers of which any may be null.
type Numbers = Vec<Option<f64>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawPlan {
    file_type: Option<String>,
    mission: Option<RawMission>,
    /// A `.mission` file is what a plan has under `mission`.
    items: Option<IgnoredAny>,
    geo_fence: Option<RawFence>,
    rally_points: Option<RawRally>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawMission {
    planned_home_position: Option<Numbers>,
    cruise_speed: Option<f64>,
    hover_speed: Option<f64>,
    firmware_type: Option<f64>,
    vehicle_type: Option<f64>,
    items: Vec<RawItem>,
}

/// A simple item has a `command`; a complex one has a `complexItemType`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawItem {
    command: Option<f64>,
    frame: Option<f64>,
    do_jump_id: Option<f64>,
    params: Numbers,
    /// Older plans keep the last three parameters here.
    coordinate: Numbers,
    complex_item_type: Option<String>,
    #[serde(rename = "TransectStyleComplexItem")]
    transects: Option<RawTransects>,
    #[serde(alias = "loiterCoordinate")]
    landing_approach_coordinate: Numbers,
    land_coordinate: Numbers,
    altitudes_are_relative: Option<bool>,
    use_do_change_speed: bool,
    final_approach_speed: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawTransects {
    #[serde(rename = "Items")]
    items: Vec<RawItem>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawFence {
    circles: Vec<RawCircle>,
    polygons: Vec<RawPolygon>,
    /// Version 1's only boundary.
    polygon: Vec<Numbers>,
    #[serde(rename = "breachReturn")]
    breach_return: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct RawCircle {
    circle: RawDisc,
    inclusion: bool,
}

#[derive(Deserialize)]
struct RawDisc {
    center: Numbers,
    radius: f64,
}

#[derive(Deserialize)]
struct RawPolygon {
    polygon: Vec<Numbers>,
    inclusion: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawRally {
    points: Vec<IgnoredAny>,
}

pub(super) fn read(station: &mut Station) -> Result<(), Problem> {
    let source = station.source;
    // An item takes far more memory than the `{}` that can stand for it.
    let objects = memchr::memchr_iter(b'{', source.text().as_bytes()).count();
    check_count("item", objects, limits::ITEMS).map_err(|flaw| source.problem_near(None, flaw))?;
    let plan: RawPlan = source.parse_json()?;
    let is_older = plan.items.is_some();
    if plan.file_type.as_deref() != Some("Plan") && plan.mission.is_none() && !is_older {
        let cause = "this JSON is not a QGroundControl plan, GeoJSON or ED-269";
        return Err(source.whole_problem(cause, "in QGroundControl's Plan view, use File, Save As"));
    }
    match plan.mission {
        Some(mission) => read_mission(station, &mission)?,
        None if is_older => read_mission(station, &source.parse_json()?)?,
        None => station.lacks_mission = true,
    }
    station.leave_out("rally point", plan.rally_points.map_or(0, |rally| rally.points.len()));
    read_fence(station, &plan.geo_fence.unwrap_or_default())
}

fn read_mission(station: &mut Station, mission: &RawMission) -> Result<(), Problem> {
    let source = station.source;
    let at = |key| move |flaw: Flaw| Spot::in_mission(source, flaw.key(key));
    let home = located(0, mission.planned_home_position.as_deref().unwrap_or_default());
    station.set_home(home).map_err(at("plannedHomePosition"))?;
    if let Some(kind) = mission.vehicle_type.and_then(VehicleKind::of_type) {
        station.kind = (kind, Evidence::Stated);
    }
    station.is_px4 = mission.firmware_type == Some(PX4);
    // QGroundControl writes both speeds for every vehicle, and may leave the unused one at zero.
    let stated =
        |mps: Option<f64>, key| mps.filter(|&it| it != 0.0).map(speed).transpose().map_err(at(key));
    let cruise_mps = stated(mission.cruise_speed, "cruiseSpeed")?;
    station.speeds_mps = [cruise_mps, stated(mission.hover_speed, "hoverSpeed")?.or(cruise_mps)];
    for (outer, item) in mission.items.iter().enumerate() {
        let spot = Spot::Item(outer, None);
        match (&item.complex_item_type, &item.transects) {
            (_, Some(transects)) if !transects.items.is_empty() => {
                for (inner, item) in transects.items.iter().enumerate() {
                    read_simple(station, item, Spot::Item(outer, Some(inner)))?;
                }
            }
            (Some(kind), _) if !item.land_coordinate.is_empty() => {
                landing(kind, item).try_for_each(|fields| station.push(None, fields, spot))?;
            }
            (Some(kind), _) if kind == "StructureScan" => {
                station.leave_out(super::STRUCTURE_SCAN, 1)
            }
            (Some(_), _) => station.leave_out(super::EMPTY_PATTERN, 1),
            (None, _) => read_simple(station, item, spot)?,
        }
    }
    Ok(())
}

/// The commands that a landing pattern stands for.
fn landing(kind: &str, item: &RawItem) -> impl Iterator<Item = Fields> {
    let frame = if item.altitudes_are_relative == Some(false) { 0 } else { 3 };
    let slowing = item
        .final_approach_speed
        .filter(|_| item.use_do_change_speed)
        .map(|mps| Fields { command: 178, frame, params: [0.0, mps, -1.0, 0.0, 0.0, 0.0, 0.0] });
    let touchdown = if kind == "vtolLandingPattern" { 85 } else { 21 };
    let points =
        [located(16, &item.landing_approach_coordinate), located(touchdown, &item.land_coordinate)];
    slowing.into_iter().chain(points.map(|fields| Fields { frame, ..fields }))
}

fn read_simple(station: &mut Station, item: &RawItem, spot: Spot) -> Result<(), Problem> {
    let parts = || {
        let remedy = "save the plan again from QGroundControl";
        let command =
            item.command.ok_or_else(|| Flaw::new("this item has no `command`", remedy))?;
        let mut params = [f64::NAN; 7];
        if item.params.len() > params.len() {
            let cause = format!("this item has {} `params`, not 7", item.params.len());
            return Err(Flaw::new(cause, "write decimals with a point").key("params"));
        }
        let given = item.params.iter().chain(&item.coordinate);
        params.iter_mut().zip(given).for_each(|(param, value)| *param = value.unwrap_or(f64::NAN));
        let number = item.do_jump_id.map(|id| whole("`doJumpId`", id)).transpose()?;
        Ok((number, Fields::new(command, item.frame.unwrap_or(0.0), params)?))
    };
    let (number, fields) = parts().map_err(|flaw| spot.problem(station.source, flaw))?;
    station.push(number, fields, spot)
}

/// A command at `[latitude, longitude, ...]`.
fn located(command: u32, coordinate: &[Option<f64>]) -> Fields {
    let part = |i: usize| coordinate.get(i).copied().flatten().unwrap_or(f64::NAN);
    Fields { command, frame: 0, params: [0.0, 0.0, 0.0, 0.0, part(0), part(1), part(2)] }
}

fn read_fence(station: &mut Station, fence: &RawFence) -> Result<(), Problem> {
    let keep = |inclusion| if inclusion { Keep::In } else { Keep::Out };
    let polygons = fence
        .polygons
        .iter()
        .enumerate()
        .map(|(i, raw)| (Spot::Fence("polygons", i), &raw.polygon, keep(raw.inclusion)))
        .chain([(Spot::Fence("polygon", 0), &fence.polygon, Keep::In)]);
    let corners = polygons.flat_map(|(spot, corners, keep)| {
        let corner = move |place| Command::Corner { keep, group: 0, of: corners.len(), place };
        corners.iter().map(move |numbers| (spot, point(numbers).map(corner)))
    });
    let circle = |RawCircle { circle, inclusion }: &RawCircle| {
        let centre = Some(point(&circle.center)?);
        let radius_m = radius(circle.radius).key("radius").key("circle")?;
        Ok(Command::Circle { keep: keep(*inclusion), group: 0, centre, radius_m })
    };
    let circles = (0..).map(|i| Spot::Fence("circles", i)).zip(fence.circles.iter().map(circle));
    for (spot, command) in corners.chain(circles) {
        let command = command.map_err(|flaw| spot.problem(station.source, flaw))?;
        station.items.push(Item { number: None, command, spot });
    }
    station.leave_out("fence return point", fence.breach_return.iter().len());
    Ok(())
}

fn point(numbers: &Numbers) -> Result<LatLon, Flaw> {
    match numbers[..] {
        [Some(latitude), Some(longitude), ..] => place(latitude, longitude),
        _ => Err(Flaw::new("this fence point has no position", "give it as [latitude, longitude]")),
    }
}
