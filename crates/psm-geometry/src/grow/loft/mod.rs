//! A solid through several sheets.

mod band;
mod pairing;
mod ruled;
mod section;

use std::f64::consts::TAU;

use glam::DVec3;

use crate::memory::{self, Need};
use crate::{Error, Face, Mesh, MeshKind, Result, Shape};
use band::band;
use pairing::Method;
use ruled::{Fineness, with_flat_faces};
use section::Section;

/// The faces, their triangles, and the search for crossings among them.
const BYTES_PER_CORNER: usize = 1500;
const MAX_CORNERS: usize = 1_000_000;
/// Twisted faces get coarser grids if they would otherwise have more cells than this, each or together.
const MAX_CELLS_EACH: usize = 1024;
const MAX_CELLS: usize = 250_000;
/// A twisted face may crease by this many times the angle between two facets of a cylinder, and still look smooth.
const CREASE: f64 = 1.25;

impl Shape {
    /// A closed solid through flat sheets in order, with the axes and the tags of the first.
    /// Refusals count the sheets from 1.
    pub fn loft(sheets: &[Shape], segments: u32) -> Result<Shape> {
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
        let crease = CREASE * TAU / f64::from(segments.max(3));
        let fineness = Fineness { crease, cells: (MAX_CELLS / corners).clamp(2, MAX_CELLS_EACH), tolerance };
        let mut bands = Vec::from_iter(sections.windows(2).map(|pair| band(&pair[0], &pair[1], Method::ALL[0])));
        // The facets on the two sides of a narrow slot can cross where the twisted faces themselves do not.
        let finenesses = [1.0, 4.0, 16.0].map(|factor| Fineness { crease: crease / factor, ..fineness });
        let mut attempts = finenesses.into_iter().map(|fineness| surface(&sections, &bands, fineness));
        let mesh = if let Some(mesh) = attempts.find(|mesh| fault(mesh, tolerance).is_none()) {
            mesh
        } else {
            for (at, pair) in sections.windows(2).enumerate() {
                let is_sound =
                    |band: &Vec<Face>| fault(&surface(pair, std::slice::from_ref(band), fineness), tolerance).is_none();
                let sound = Method::ALL.into_iter().map(|method| band(&pair[0], &pair[1], method)).find(is_sound);
                bands[at] = sound.ok_or_else(|| {
                    let message = format!("the loft passes through itself between sheets {} and {}", at + 1, at + 2);
                    Error::new(message).with_hint("make them more alike, or put a sheet between them")
                })?;
            }
            let mesh = surface(&sections, &bands, fineness);
            if let Some(place) = fault(&mesh, tolerance) {
                let distance = |at: &usize| sections[*at].centre.distance(place);
                let nearest = (0..sections.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
                return Err(Error::new(format!("the loft runs into itself near sheet {}", nearest + 1))
                    .with_hint("loft it in parts, and unite them"));
            }
            mesh
        };
        Ok(Shape { tags: first.tags.clone(), ..Shape::from_mesh(first.frame, mesh.simplified(tolerance)) }.simplest())
    }
}

/// The bands between these sections, closed at both ends.
fn surface(sections: &[Section], bands: &[Vec<Face>], fineness: Fineness) -> Mesh {
    let mut mesh = Mesh::new(MeshKind::Solid, sections[0].points.clone(), Vec::new());
    let (mut lower, mut representatives) = (0, Vec::from_iter(0..mesh.points.len() as u32));
    for (pair, band) in sections.windows(2).zip(bands) {
        let (width, added) = (pair[0].points.len() as u32, mesh.points.len() as u32);
        let number = |point: u32| if point < width { lower + point } else { added + point - width };
        mesh.points.extend(&pair[1].points);
        representatives.extend(added..mesh.points.len() as u32);
        for mut face in band.iter().cloned() {
            face.renumber(number);
            // Sheets may share an edge or a corner, as the two ends of a wedge do.
            for [from, to] in face.edges().filter(|&[from, to]| from < added && to >= added) {
                if mesh.point(from).distance(mesh.point(to)) <= fineness.tolerance {
                    representatives[to as usize] = representatives[from as usize];
                }
            }
            mesh.faces.push(face);
        }
        lower = added;
    }
    let (mut start, mut end) = (sections[0].face(), sections[sections.len() - 1].face());
    start.reverse();
    end.renumber(|point| point + lower);
    mesh.faces.extend([end, start]);
    mesh.weld(&representatives);
    let sides = mesh.faces.len().saturating_sub(2);
    with_flat_faces(mesh, sides, fineness)
}

/// A place where it passes through itself or is inside out.
fn fault(mesh: &Mesh, tolerance: f64) -> Option<DVec3> {
    let has_no_volume = mesh.volume() <= tolerance * mesh.area() / 4.0;
    if has_no_volume { Some(mesh.points[0]) } else { mesh.self_intersection(tolerance).map(|found| found.place) }
}
