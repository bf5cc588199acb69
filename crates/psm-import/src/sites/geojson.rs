//! Reads GeoJSON, and the JSON of ArcGIS, more leniently than their specifications ask.

use glam::{DVec2, dvec2};
use serde_json::Value;

use super::attributes::{add_attribute, id_text};
use super::features::{Feature, Rings, SiteFile, Stated, crs_named};
use super::nesting::{largest_loop_in, nest};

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
    Ok(SiteFile::new(features, Stated::Crs(crs_member(&root))))
}

fn crs_member(root: &Value) -> Option<Value> {
    let member = [&root["crs"], &root["geometry"]["crs"]].into_iter().find(|crs| !crs.is_null());
    member.cloned().or_else(|| {
        let code = ["latestWkid", "wkid"].iter().find_map(|key| root["spatialReference"][key].as_u64())?;
        Some(crs_named(&format!("EPSG:{code}")))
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
                let largest_loop = largest_loop_in(&loose);
                feature.parts.extend(nest(loose, largest_loop).into_iter().map(|(_, rings)| Ok(rings)));
            }
            Err(fault) => feature.parts.push(Err(fault)),
        },
        other => {
            add_lines_and_points(other, geometry, feature);
            feature.others.push(kind.into());
        }
    }
}

fn add_lines_and_points(kind: &str, geometry: &Value, feature: &mut Feature) {
    let coordinates = &geometry["coordinates"];
    let line = |points: &Value| Ok(vec![path(points)?]);
    let place = |numbers: &Value| Ok(vec![vec![point(numbers)?]]);
    match kind {
        _ if coordinates.as_array().is_some_and(Vec::is_empty) => {}
        "linestring" => feature.lines.push(line(coordinates)),
        "multilinestring" => feature.lines.extend(each(coordinates).iter().map(line)),
        "point" => feature.points.push(place(coordinates)),
        "multipoint" => feature.points.extend(each(coordinates).iter().map(place)),
        _ if geometry["paths"].is_array() => feature.lines.extend(each(&geometry["paths"]).iter().map(line)),
        _ if geometry["points"].is_array() => feature.points.extend(each(&geometry["points"]).iter().map(place)),
        _ if geometry["x"].is_number() => {
            feature.points.push(place(&[&geometry["x"], &geometry["y"]].map(Value::clone).into()))
        }
        _ => {}
    }
}

/// The members of a list. Anything else stands for itself, and is refused by what reads it.
fn each(list: &Value) -> &[Value] {
    list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice)
}

fn path(points: &Value) -> Result<Vec<DVec2>, String> {
    list(points, "points")?.iter().map(point).collect()
}

fn rings(coordinates: &Value) -> Result<Rings, String> {
    list(coordinates, "rings")?.iter().map(path).collect()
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
