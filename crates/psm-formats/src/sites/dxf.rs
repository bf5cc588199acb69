//! Reads the closed polylines, circles and ellipses of a CAD drawing.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3, dvec3};
use psm_model::AttributeValue;

use super::dxf_records::{Record, Records, decode};
use super::features::{Feature, SiteFile, extent};
use super::nesting::nest;
use super::system::{DRAWING_UNITS, Stated};

const PAPER_SPACE: i32 = 67;
const FLAGS: i32 = 70;
const CLOSED: u32 = 1;
const IN_WORLD_AXES: u32 = 8;
const MESH: u32 = 16 | 64;
const SPLINE_FRAME: u32 = 16;

/// `None` for an entity that encloses nothing.
type Outline = Result<Option<Vec<DVec2>>, String>;

pub fn read(bytes: &[u8], segments: u32) -> Result<SiteFile, String> {
    let records = Records::read(bytes)?;
    let encoding = records.encoding();
    let (mut features, mut others) = (Vec::new(), Vec::new());
    let mut layers = BTreeMap::<String, (Vec<usize>, Vec<_>)>::new();
    let entities = records.entities.chunk_by(|_, next| matches!(&*next.kind, "VERTEX" | "ATTRIB" | "SEQEND"));
    for (entity, members) in entities.filter_map(<[_]>::split_first) {
        if entity.has_flag(PAPER_SPACE, 1) {
            continue;
        }
        let Some(ring) = outline(entity, members, f64::from(segments)).transpose() else {
            let is_open =
                matches!(&*entity.kind, "LWPOLYLINE" | "POLYLINE" | "ELLIPSE") && !entity.has_flag(FLAGS, MESH);
            others.push(format!("{}{}", if is_open { "open " } else { "" }, entity.kind));
            continue;
        };
        let text = |code| entity.find(code).map(|group| decode(group.value, encoding));
        let (handle, layer) = (text(5), text(8).unwrap_or("0".into()));
        let attributes = [("id", handle.as_deref()), ("layer", Some(&*layer))].into_iter();
        let attributes = attributes.filter_map(|(name, text)| Some((name.into(), AttributeValue::Text(text?.into()))));
        let mut feature = Feature { attributes: attributes.collect(), ..Feature::default() };
        feature.ids.extend(handle);
        match ring {
            Ok(ring) => {
                let (owners, rings) = layers.entry(layer.to_lowercase()).or_default();
                owners.push(features.len());
                rings.push(ring);
            }
            Err(fault) => feature.parts.push(Err(fault)),
        }
        features.push(feature);
    }
    for (owners, rings) in layers.into_values() {
        nest(rings).into_iter().for_each(|(at, polygon)| features[owners[at]].parts.push(Ok(polygon)));
    }
    features.retain(|feature| !feature.parts.is_empty());

    let code = records.variable("$INSUNITS").map(|units| units.number()).transpose()?;
    let metres = DRAWING_UNITS.iter().find(|unit| Some(f64::from(unit.code)) == code).map(|unit| unit.metres);
    Ok(SiteFile { features, others, stated: Stated::Drawing(metres) })
}

fn outline(entity: &Record, members: &[Record], segments: f64) -> Outline {
    match &*entity.kind {
        "LWPOLYLINE" => polyline(entity, &corners([entity])?, entity.number_or(38, 0.0)?, segments),
        "POLYLINE" if !entity.has_flag(FLAGS, MESH) => {
            let drawn = members.iter().filter(|vertex| !vertex.has_flag(FLAGS, SPLINE_FRAME));
            polyline(entity, &corners(drawn)?, entity.number_or(30, 0.0)?, segments)
        }
        "CIRCLE" => {
            let (centre, radius) = (own_axes(entity)? * vector(entity, 10)?, entity.number_or(40, 0.0)?);
            let axes = own_axes(entity)? * radius;
            Ok(Some(oval(centre, axes.x_axis, axes.y_axis, segments)))
        }
        "ELLIPSE" if (entity.number_or(42, TAU)? - entity.number_or(41, 0.0)?).abs() > TAU - 1e-5 => {
            let major = vector(entity, 11)?;
            let minor = own_axes(entity)?.z_axis.cross(major) * entity.number_or(40, 1.0)?;
            Ok(Some(oval(vector(entity, 10)?, major, minor, segments)))
        }
        _ => Ok(None),
    }
}

#[derive(Clone, Copy, Default)]
struct Corner {
    point: DVec2,
    /// The tangent of a quarter of the angle of the arc that starts here; positive if it runs anticlockwise.
    bulge: f64,
}

fn corners<'a>(records: impl IntoIterator<Item = &'a Record<'a>>) -> Result<Vec<Corner>, String> {
    let mut corners: Vec<Corner> = Vec::new();
    for group in records.into_iter().flat_map(|record| &record.groups) {
        match (group.code, corners.last_mut()) {
            (10, _) => corners.push(Corner { point: DVec2::X * group.number()?, bulge: 0.0 }),
            (20, Some(corner)) => corner.point.y = group.number()?,
            (42, Some(corner)) => corner.bulge = group.number()?,
            _ => {}
        }
    }
    Ok(corners)
}

fn polyline(entity: &Record, corners: &[Corner], elevation: f64, segments: f64) -> Outline {
    let (min, max) = extent(corners.iter().map(|corner| &corner.point));
    let corners = match corners {
        [first, _, .., last] if first.point.distance(last.point) <= 1e-6 * min.distance(max) => {
            &corners[..corners.len() - 1]
        }
        _ if entity.has_flag(FLAGS, CLOSED) => corners,
        _ => return Ok(None),
    };
    let axes = if entity.has_flag(FLAGS, IN_WORLD_AXES) { DMat3::IDENTITY } else { own_axes(entity)? };
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let points = sides.flat_map(|(&from, to)| side(from, to.point, segments));
    Ok(Some(points.map(|point| (axes * point.extend(elevation)).truncate()).collect()))
}

/// The points of a line or an arc, without its end.
fn side(from: Corner, to: DVec2, segments: f64) -> impl Iterator<Item = DVec2> {
    let angle = 4.0 * libm::atan(from.bulge);
    let steps = (angle.abs() / TAU * segments - 1e-9).ceil();
    // Chords from the start, since the centre of a nearly straight arc is too far away to be exact.
    let between = (1..steps as u32).map(move |step| {
        let part = angle * f64::from(step) / steps;
        let chord = (to - from.point) * libm::sin(part / 2.0) / libm::sin(angle / 2.0);
        from.point + DVec2::from_angle((part - angle) / 2.0).rotate(chord)
    });
    std::iter::once(from.point).chain(between)
}

fn oval(centre: DVec3, first: DVec3, second: DVec3, segments: f64) -> Vec<DVec2> {
    let turns = (0..segments as u32).map(|step| DVec2::from_angle(TAU * f64::from(step) / segments));
    turns.map(|turn| (centre + first * turn.x + second * turn.y).truncate()).collect()
}

fn vector(entity: &Record, code: i32) -> Result<DVec3, String> {
    Ok(dvec3(entity.number_or(code, 0.0)?, entity.number_or(code + 10, 0.0)?, entity.number_or(code + 20, 0.0)?))
}

/// DXF's arbitrary axis algorithm. A mirrored entity has its z downward, and so its x westward.
fn own_axes(entity: &Record) -> Result<DMat3, String> {
    let normal = vector(entity, 210)?.normalize_or(DVec3::Z);
    let reference = if normal.truncate().abs().max_element() < 1.0 / 64.0 { DVec3::Y } else { DVec3::Z };
    let across = reference.cross(normal).normalize();
    Ok(DMat3::from_cols(across, normal.cross(across), normal))
}
