//! The faces of a Wavefront OBJ file.

use std::borrow::Cow;

use glam::DVec3;
use psm_geometry::{Face, Mesh, MeshKind};
use rustc_hash::FxHashMap;

use super::text::{Mistake, numbered_lines, point, shown};

/// One for each object or group.
pub fn parts(text: &str) -> Result<Vec<Mesh>, Mistake> {
    let (mut points, mut groups) = (Vec::new(), vec![Vec::new()]);
    for (line, statement) in statements(text) {
        let mut words = statement.split_whitespace();
        match words.next().unwrap_or_default() {
            // A weight or a colour may follow.
            "v" | "V" => points.push(point(&mut words).map_err(|cause| (line, cause))?),
            "f" | "F" | "fo" => {
                let corners: Result<Vec<_>, _> = words.map(|word| corner(word, points.len())).collect();
                let last = groups.len() - 1;
                groups[last].push((line, corners.map_err(|cause| (line, cause))?));
            }
            "o" | "O" | "g" | "G" => groups.push(Vec::new()),
            "surf" => return Err((line, "psm reads no free-form surfaces; export the model as a polygon mesh".into())),
            _ => {}
        }
    }
    groups.iter().filter(|faces| !faces.is_empty()).map(|faces| part(faces, &points)).collect()
}

/// Each with the number of its first line, without its comment, and with the lines that a backslash joins to it.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines =
        numbered_lines(text).map(|(number, line)| (number, line.split('#').next().unwrap_or_default().trim_end()));
    std::iter::from_fn(move || {
        let (number, first) = lines.next()?;
        let mut statement = Cow::from(first);
        while statement.ends_with('\\') {
            let statement = statement.to_mut();
            statement.pop();
            statement.extend([" ", lines.next().map_or("", |(_, next)| next)]);
        }
        Some((number, statement))
    })
}

/// The position of a corner's vertex. A negative number counts back from the last vertex so far.
fn corner(word: &str, points: usize) -> Result<usize, String> {
    let number: isize = (word.split('/').next().and_then(|number| number.parse().ok()))
        .ok_or_else(|| format!("{} is not the number of a vertex", shown(word)))?;
    match number {
        0 => Err("a face uses vertex 0, but they count from 1".into()),
        1.. => Ok(number.unsigned_abs() - 1),
        _ => (points.checked_add_signed(number))
            .ok_or_else(|| format!("a face uses vertex {number}, but only {points} come before it")),
    }
}

/// With only the points that these faces use. Each face comes with its line.
fn part(faces: &[(usize, Vec<usize>)], points: &[DVec3]) -> Result<Mesh, Mistake> {
    let (mut part, mut numbers) = (Mesh::new(MeshKind::Solid, Vec::new(), Vec::new()), FxHashMap::default());
    for (line, corners) in faces.iter().filter(|(_, corners)| corners.len() > 2) {
        if let Some(missing) = corners.iter().find(|&&corner| corner >= points.len()) {
            return Err((*line, format!("a face uses vertex {}, but there are only {}", missing + 1, points.len())));
        }
        part.faces.push(Face::new(corners.iter().map(|&corner| {
            *numbers.entry(corner).or_insert_with(|| {
                part.points.push(points[corner]);
                part.points.len() as u32 - 1
            })
        })));
    }
    Ok(part)
}
