//! The triangles of an STL file, in text or binary. Its normals are never read: the order of the corners says as much.

use glam::{DVec3, Vec3, dvec3};
use psm_geometry::{Face, Mesh, MeshKind};

use super::text::{self, Mistake, numbered_lines, point};
use super::{damaged, triangles};
use crate::Result;

/// With the count of triangles at its end.
const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const RECORD: usize = 50;

/// One for each solid.
pub fn parts(bytes: &[u8]) -> Result<Vec<Mesh>> {
    if is_binary(bytes) {
        binary_parts(bytes).map_err(|cause| damaged("STL", cause))
    } else {
        text::read("STL", bytes, text_parts)
    }
}

/// Binary files too may start with "solid". But the highest byte of a count that fits in a file is no letter.
fn is_binary(bytes: &[u8]) -> bool {
    let Some(count) = count(bytes) else { return false };
    let has_keyword = || bytes[HEADER..].windows(6).take(1000).any(|word| word.eq_ignore_ascii_case(b"vertex"));
    count.saturating_mul(RECORD) == bytes.len() - HEADER
        || bytes[HEADER - 1] < b'\t' && encoding_rs::Encoding::for_bom(bytes).is_none() && !has_keyword()
}

fn count(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(..HEADER)?.last_chunk()?) as usize)
}

fn binary_parts(mut bytes: &[u8]) -> std::result::Result<Vec<Mesh>, String> {
    let mut parts = Vec::new();
    loop {
        let body = &bytes[HEADER..];
        // The last spare bytes may be missing.
        let held = (body.len() + 2) / RECORD;
        // A program that writes to a pipe cannot go back to fill in the count.
        let stated = count(bytes).filter(|&count| count > 0).unwrap_or(held);
        let miscounted = || format!("its header counts {stated} triangles, but it holds {held}");
        if stated > held {
            return Err(miscounted() + "; it may be cut short");
        }
        let (records, rest) = body.split_at(body.len().min(stated * RECORD));
        let corners = records.chunks(RECORD).take(stated).flat_map(|record| record[12..48].as_chunks::<12>().0);
        let place =
            |corner: &[u8; 12]| Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(corner.as_chunks().0[axis])));
        let points: Vec<_> = corners.map(|corner| y_up(place(corner).as_dvec3())).collect();
        let faces = triangles(&Vec::from_iter(0..points.len() as u32));
        parts.push(Mesh::new(MeshKind::Solid, points, faces));

        // What follows is another solid, triangles that were not counted, or padding.
        if count(rest).is_some_and(|count| (1..=(rest.len() - HEADER) / RECORD).contains(&count)) {
            bytes = rest;
        } else if are_triangles(rest) {
            return Err(miscounted());
        } else {
            return Ok(parts);
        }
    }
}

/// Whole records, give or take a line's end, that are neither text nor zeros.
fn are_triangles(bytes: &[u8]) -> bool {
    let is_data = |record: &[u8]| record.contains(&0) && record.iter().any(|&byte| byte != 0);
    bytes.len() % RECORD <= 2 && bytes.chunks_exact(RECORD).any(is_data)
}

fn text_parts(text: &str) -> std::result::Result<Vec<Mesh>, Mistake> {
    let words = numbered_lines(text).flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)));
    let (mut words, mut parts, mut part) = (words.peekable(), Vec::new(), Mesh::default());
    let (mut first_corner, mut has_ended, mut last_line, mut name_line) = (0, true, 1, 0);
    while let Some((line, word)) = words.next() {
        let starts_with =
            |keyword: &str| word.get(..keyword.len()).is_some_and(|own| own.eq_ignore_ascii_case(keyword));
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        last_line = line;
        if is("loop") || is("outerloop") {
            // Until then, the words on the line of `solid` were its name.
            name_line = 0;
        } else if line == name_line {
            continue;
        } else if is("vertex") {
            let place = point(&mut words.by_ref().map(|(_, word)| word)).map_err(|cause| (line, cause))?;
            part.points.push(y_up(place));
            has_ended = false;
            continue;
        }
        let corners = first_corner..part.points.len() as u32;
        match corners.len() {
            0 => {}
            1 | 2 => return Err((line, "a facet needs three vertices".into())),
            _ => part.faces.push(Face::new(corners)),
        }
        let is_end = starts_with("endsolid")
            || is("end") && words.next_if(|(_, next)| next.eq_ignore_ascii_case("solid")).is_some();
        if is_end || starts_with("solid") {
            parts.extend(Some(std::mem::take(&mut part)).filter(|part| !part.faces.is_empty()));
            (has_ended, name_line) = (true, line);
        }
        first_corner = part.points.len() as u32;
    }
    if !has_ended {
        // Some programs leave out the last line, which does no harm if nothing else is missing.
        let is_closed =
            || super::is_usable(&part) && Mesh::from_loose_parts(vec![part.clone()]).kind == MeshKind::Solid;
        if first_corner < part.points.len() as u32 || !is_closed() {
            return Err((last_line, "it ends without `endsolid`; it may be cut short".into()));
        }
        parts.push(part);
    }
    Ok(parts)
}

fn y_up(point: DVec3) -> DVec3 {
    dvec3(point.x, point.z, -point.y)
}
