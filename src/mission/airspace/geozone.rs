//! The heights and restrictions of a geographical zone, as ED-269 and ED-318 both give them.

use serde_json::Value;

use super::heights::{Level, METRES_PER_FOOT};
use crate::mission::check::fitted_name;

/// Metres in the unit of this name. Both standards have only metres and feet.
pub(super) fn metres_in(unit: &Value) -> Option<f64> {
    match unit.as_str()?.to_ascii_lowercase().as_str() {
        "m" => Some(1.0),
        "ft" => Some(METRES_PER_FOOT),
        _ => None,
    }
}

/// A number, which publishers also write as text.
pub(super) fn number(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| number.is_finite())
}

/// A floor or a ceiling, if all of it is given and understood.
pub(super) fn level(
    value: &Value,
    metres_in_unit: Option<f64>,
    reference: &Value,
) -> Option<Level> {
    let metres = number(value)? * metres_in_unit?;
    match reference.as_str()?.to_ascii_uppercase().as_str() {
        "AGL" => Some(Level::Ground(metres)),
        "AMSL" => Some(Level::Sea(metres)),
        "WGS84" => Some(Level::Ellipsoid(metres)),
        _ => None,
    }
}

pub(super) fn unrestricted(restriction: &Value) -> Option<&'static str> {
    (restriction == "NO_RESTRICTION").then_some("zones with no restriction")
}

/// The first of these that has any text: itself, or in a list of translations.
pub(super) fn name<'a>(candidates: impl IntoIterator<Item = &'a Value>) -> String {
    let text = |value: &Value| match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Number(number) => Some(number.to_string()),
        _ => value[0]["text"].as_str().map(String::from),
    };
    let name = candidates.into_iter().filter_map(text).find(|text| !text.is_empty());
    fitted_name(&name.unwrap_or_default(), String::new)
}
