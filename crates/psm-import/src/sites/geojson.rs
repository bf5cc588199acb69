//! Reads GeoJSON, and the JSON of ArcGIS, more leniently than their specifications ask.

use glam::{DVec2, dvec2};
use psm_model::AttributeValue;
use serde_json::{Value, json};

use super::features::{Feature, Rings, SiteFile, Stated};
use super::mending::LARGEST_LOOP;
use super::nesting::nest;
use crate::crs::projection::DEGREE;

pub fn read(bytes: &[u8]) -> Result<SiteFile, String> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.trim().is_empty() {
        return Err("it is empty".into());
    }
    let root: Value = serde_json::from_str(&text).map_err(|error| format!("it is not valid JSON: {error}"))?;
    let features = match root["features"].as_array().or(root.as_array()) {
        Some(features) => features.iter().map(feature).collect(),
        None if root["type"].is_string() || root["rings"].is_array() => vec![feature(&root)],
        None => return Err("it is JSON but not GeoJSON: it has no `type` and no `features`".into()),
    };
    let stated = Stated::Crs(crs_member(&root));
    Ok(SiteFile { features, others: Vec::new(), may_have_more_outlines: false, stated, warnings: Vec::new() })
}

fn crs_member(root: &Value) -> Option<Value> {
    let member = [&root["crs"], &root["geometry"]["crs"]].into_iter().find(|crs| !crs.is_null());
    member.cloned().or_else(|| {
        let code = ["latestWkid", "wkid"].iter().find_map(|key| root["spatialReference"][key].as_u64())?;
        Some(json!({"type": "name", "properties": {"name": format!("urn:ogc:def:crs:EPSG::{code}")}}))
    })
}

fn feature(value: &Value) -> Feature {
    let mut feature = Feature::default();
    let is_bare = value.get("geometry").is_none() && value["type"] != "Feature";
    add_geometry(if is_bare { value } else { &value["geometry"] }, &mut feature);

    let properties = value["properties"].as_object().or(value["attributes"].as_object());
    let properties = || properties.into_iter().flatten();
    let id_properties = properties().filter(|(name, _)| name.eq_ignore_ascii_case("id")).map(|(_, id)| id);
    feature.ids = std::iter::once(&value["id"]).chain(id_properties).filter_map(id_text).collect();
    if !properties().any(|(name, id)| name == "id" && !id.is_null()) {
        add_attribute("id".into(), &value["id"], &mut feature.attributes);
    }
    for (name, property) in properties() {
        add_attribute(name.clone(), property, &mut feature.attributes);
    }
    feature
}

fn id_text(id: &Value) -> Option<String> {
    match id {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string().trim_end_matches(".0").into()),
        _ => None,
    }
}

fn add_geometry(geometry: &Value, feature: &mut Feature) {
    let kind = geometry["type"].as_str().unwrap_or("feature without geometry");
    let coordinates = &geometry["coordinates"];
    match kind.to_ascii_lowercase().as_str() {
        "polygon" | "multipolygon" if coordinates.as_array().is_some_and(Vec::is_empty) => {
            feature.others.push(format!("empty {kind}"));
        }
        "polygon" => feature.parts.push(rings(coordinates)),
        "multipolygon" => match list(coordinates, "polygons") {
            Ok(polygons) => feature.parts.extend(polygons.iter().map(rings)),
            Err(fault) => feature.parts.push(Err(fault)),
        },
        "geometrycollection" => {
            geometry["geometries"].as_array().into_iter().flatten().for_each(|member| add_geometry(member, feature));
        }
        _ if geometry["rings"].is_array() => match rings(&geometry["rings"]) {
            Ok(loose) => {
                let may_be_degrees = loose.iter().flatten().all(|point| point.abs().max_element() <= 360.0);
                let largest_loop = LARGEST_LOOP / if may_be_degrees { DEGREE } else { 1.0 };
                feature.parts.extend(nest(loose, largest_loop).into_iter().map(|(_, rings)| Ok(rings)));
            }
            Err(fault) => feature.parts.push(Err(fault)),
        },
        _ => feature.others.push(kind.into()),
    }
}

fn rings(coordinates: &Value) -> Result<Rings, String> {
    list(coordinates, "rings")?.iter().map(|ring| list(ring, "points")?.iter().map(point).collect()).collect()
}

fn list<'a>(value: &'a Value, items: &str) -> Result<&'a Vec<Value>, String> {
    value.as_array().ok_or_else(|| format!("its coordinates have {} where a list of {items} belongs", excerpt(value)))
}

fn point(value: &Value) -> Result<DVec2, String> {
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    let point = number(&value[0]).zip(number(&value[1])).map(|(x, y)| dvec2(x, y));
    point
        .filter(|point| point.is_finite())
        .ok_or_else(|| format!("its coordinates have {} where a point of two numbers belongs", excerpt(value)))
}

fn excerpt(value: &Value) -> String {
    format!("`{:.60}`", value.to_string())
}

/// The members of an object get dotted names, as in `@roof.angle`. Null is the same as missing.
fn add_attribute(name: String, value: &Value, attributes: &mut Vec<(String, AttributeValue)>) {
    match value.as_object() {
        Some(members) => {
            members.iter().for_each(|(key, value)| add_attribute(format!("{name}.{key}"), value, attributes))
        }
        None => attributes.extend(attribute(value).map(|value| (name, value))),
    }
}

fn attribute(value: &Value) -> Option<AttributeValue> {
    const EXACT_INTEGERS: f64 = (1_u64 << 53) as f64;
    Some(match value {
        Value::Null => return None,
        Value::Bool(truth) => AttributeValue::Boolean(*truth),
        Value::Number(number) if number.is_f64() || number.as_f64()?.abs() < EXACT_INTEGERS => {
            AttributeValue::Number(number.as_f64()?)
        }
        Value::String(text) => plain_number(text).map_or(AttributeValue::Text(text[..].into()), AttributeValue::Number),
        Value::Array(items) => AttributeValue::List(items.iter().filter_map(attribute).collect()),
        Value::Number(_) | Value::Object(_) => AttributeValue::Text(value.to_string().into()),
    })
}

/// Codes such as `007`, `12E3` or twenty digits would be spoilt as numbers, and so stay text.
fn plain_number(text: &str) -> Option<f64> {
    let text = text.trim();
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_code = whole.len() > 15 || (whole.len() > 1 && whole.starts_with('0'));
    let is_decimal = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_decimal && !is_code)
}
