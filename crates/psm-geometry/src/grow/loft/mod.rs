//! A solid through several sheets.

mod band;
mod pairing;
mod section;

use glam::DVec3;

use crate::memory::{self, Need};
use crate::{Error, Face, Mesh, MeshKind, Result, Shape};
use band::Band;
use pairing::Method;
use section::Section;

/// The faces, their triangles, and the search for crossings among them.
const BYTES_PER_CORNER: usize = 3000;
const MAX_CORNERS: usize = 1_000_000;

impl Shape {
    /// A closed solid through flat sheets in order, with the axes and the tags of the first.
    /// Refusals count the sheets from 1.
    pub fn loft(sheets: &[Shape]) -> Result<Shape> {
        let [first, _, ..] = sheets else {
            return Err(Error::new(format!("loft needs at least two sheets, but has {}", sheets.len())));
        };
        let corners: usize = sheets.iter().map(|sheet| sheet.stored_point_count().max(4)).sum();
        if corners > MAX_CORNERS {
            return Err(Error::new(format!(
                "these sheets have {corners} corners, and loft takes at most {MAX_CORNERS}"
            ))
            .with_hint("use fewer sheets, or fewer points in each"));
        }
        drop(memory::reserve(corners, BYTES_PER_CORNER, Need::Facets));
        let tolerance = sheets.iter().filter(|sheet| !sheet.is_empty()).map(Shape::tolerance).fold(0.0, f64::max);
        let sections = Section::all(sheets, &first.frame, tolerance)?;
        let band = |at: usize, method| Band::new(&sections[at], &sections[at + 1], method, tolerance);
        let mut bands: Vec<Band> = (0..sections.len() - 1).map(|at| band(at, Method::ALL[0])).collect();
        let mut mesh = surface(&sections, &bands, tolerance);
        if fault(&mesh, tolerance).is_some() {
            for at in 0..bands.len() {
                let is_sound = |band: &Band| {
                    fault(&surface(&sections[at..at + 2], std::slice::from_ref(band), tolerance), tolerance).is_none()
                };
                let sound = Method::ALL.into_iter().map(|method| band(at, method)).find(is_sound);
                bands[at] = sound.ok_or_else(|| {
                    let message = format!("the loft passes through itself between sheets {} and {}", at + 1, at + 2);
                    Error::new(message).with_hint("make them more alike, or put a sheet between them")
                })?;
            }
            mesh = surface(&sections, &bands, tolerance);
            if let Some(place) = fault(&mesh, tolerance) {
                let distance = |at: &usize| sections[*at].centre.distance(place);
                let nearest = (0..sections.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
                return Err(Error::new(format!("the loft runs into itself near sheet {}", nearest + 1))
                    .with_hint("loft it in parts, and unite them"));
            }
        }
        Ok(Shape { tags: first.tags.clone(), ..Shape::from_mesh(first.frame, mesh.simplified(tolerance)) }.simplest())
    }
}

/// The bands between these sections, closed at both ends.
fn surface(sections: &[Section], bands: &[Band], tolerance: f64) -> Mesh {
    let mut mesh = Mesh::new(MeshKind::Solid, sections[0].points.clone(), Vec::new());
    let (mut lower, mut representatives) = (0, Vec::from_iter(0..mesh.points.len() as u32));
    for (pair, band) in sections.windows(2).zip(bands) {
        let (width, added) = (pair[0].points.len() as u32, mesh.points.len() as u32);
        let number = |point: u32| if point < width { lower + point } else { added + point - width };
        mesh.points.extend(pair[1].points.iter().chain(&band.centres));
        representatives.extend(added..mesh.points.len() as u32);
        for mut face in band.faces.iter().cloned() {
            face.renumber(number);
            // Sheets may share an edge or a corner, as the two ends of a wedge do.
            for [from, to] in face.edges().filter(|&[from, to]| from < added && to >= added) {
                if mesh.point(from).distance(mesh.point(to)) <= tolerance {
                    representatives[to as usize] = representatives[from as usize];
                }
            }
            mesh.faces.push(face);
        }
        lower = added;
    }
    let (mut start, mut end): (Face, Face) = (sections[0].face(), sections[sections.len() - 1].face());
    start.reverse();
    end.renumber(|point| point + lower);
    mesh.faces.extend([end, start]);
    mesh.weld(&representatives);
    mesh
}

/// A place where it passes through itself or is inside out.
fn fault(mesh: &Mesh, tolerance: f64) -> Option<DVec3> {
    let has_no_volume = mesh.volume() <= tolerance * mesh.area() / 4.0;
    if has_no_volume { Some(mesh.points[0]) } else { mesh.self_intersection(tolerance).map(|found| found.place) }
}
