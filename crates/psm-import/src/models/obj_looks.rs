//! The texture coordinates, normals and materials of a Wavefront OBJ file.

use std::path::Path;

use glam::{DVec3, Vec2, Vec3};
use psm_model::Files;
use rustc_hash::FxHashMap;

use super::damaged;
use super::mtl::{Library, Placing};
use super::obj::statements;
use super::pictures::Pictures;
use super::soup::{Corner, Polygons};
use super::text::{self, Mistake, keyword_and_rest, numbers, point, shown};
use crate::{Error, Result};

/// What exporters call the lack of a material.
const NO_MATERIAL: [&str; 5] = ["", "none", "(null)", "default", "_default_"];

#[derive(Default)]
struct File {
    points: Vec<DVec3>,
    coordinates: Vec<Vec2>,
    normals: Vec<Vec3>,
    libraries: Vec<String>,
    groups: Vec<Group>,
}

/// The faces that use one material.
#[derive(Default)]
struct Group {
    material: String,
    line: usize,
    /// With their lines. A corner is the positions of its point, its coordinates and its normal.
    faces: Vec<(usize, Vec<[Option<usize>; 3]>)>,
}

pub fn polygons(bytes: &[u8], files: &dyn Files, path: &Path) -> Result<Vec<Polygons>> {
    let file = text::read("OBJ", bytes, parse)?;
    let (mut library, mut pictures) = (Library::default(), Pictures::default());
    file.libraries.iter().try_for_each(|names| library.add(files, path, names))?;
    let polygons = |Group { material: name, line, faces }: &Group| {
        let found = library.material(name, files, &mut pictures)?;
        if found.is_none() && !file.libraries.is_empty() && !NO_MATERIAL.contains(&&*name.to_lowercase()) {
            let libraries = file.libraries.join(", ");
            return Err(Error::Content(format!(
                "line {line} uses the material {}, which is not in {libraries}",
                shown(name)
            )));
        }
        let (material, placing) = found.unzip();
        let ring = |(line, corners): &(usize, Vec<_>)| {
            let ring = corners.iter().map(|&corner| file.corner(corner, placing.unwrap_or(Placing::NONE)));
            ring.collect::<Option<_>>().ok_or_else(|| {
                damaged("OBJ", format!("line {line}: a face uses a texture coordinate or a vertex that is not there"))
            })
        };
        Ok(Polygons { material, rings: faces.iter().map(ring).collect::<Result<_>>()? })
    };
    file.groups.iter().filter(|group| !group.faces.is_empty()).map(polygons).collect()
}

fn parse(text: &str) -> std::result::Result<File, Mistake> {
    let mut file = File { groups: vec![Group::default()], ..File::default() };
    let (mut groups, mut current) = (FxHashMap::default(), 0);
    for (line, statement) in statements(text) {
        let (keyword, rest) = keyword_and_rest(&statement);
        let placed = |cause| (line, cause);
        match keyword.to_ascii_lowercase().as_str() {
            "v" => file.points.push(point(&mut rest.split_whitespace()).map_err(placed)?),
            // The second number may be left out.
            "vt" => file.coordinates.push(numbers(&format!("{rest} 0")).map_err(placed)?.into()),
            // A normal can be worked out, so one that an exporter has spoilt is no reason to stop.
            "vn" => file.normals.push(numbers(rest).unwrap_or_default().into()),
            "mtllib" if !rest.is_empty() && !file.libraries.iter().any(|known| known == rest) => {
                file.libraries.push(rest.into())
            }
            "usemtl" => {
                current = *groups.entry(rest.to_owned()).or_insert_with(|| {
                    file.groups.push(Group { material: rest.into(), line, faces: Vec::new() });
                    file.groups.len() - 1
                });
            }
            "f" | "fo" if rest.split_whitespace().nth(2).is_some() => {
                let corners = rest.split_whitespace().map(|word| file.positions(word)).collect();
                file.groups[current].faces.push((line, corners));
            }
            _ => {}
        }
    }
    Ok(file)
}

impl File {
    /// For a word such as `4/1/2` or `4//2`. What is no number leads beyond the end of its list.
    fn positions(&self, word: &str) -> [Option<usize>; 3] {
        let mut numbers = word.split('/');
        [self.points.len(), self.coordinates.len(), self.normals.len()].map(|count| {
            let number = numbers.next().filter(|number| !matches!(*number, "" | "0"))?;
            let position = |number: isize| {
                if number > 0 { Some(number.unsigned_abs() - 1) } else { count.checked_add_signed(number) }
            };
            Some(number.parse().ok().and_then(position).unwrap_or(usize::MAX))
        })
    }

    fn corner(&self, [point, coordinates, normal]: [Option<usize>; 3], placing: Placing) -> Option<Corner> {
        let coordinates = match coordinates.filter(|_| !self.coordinates.is_empty()) {
            Some(at) => Some(self.coordinates.get(at)? * placing.scale + placing.offset),
            None => None,
        };
        let normal = normal.and_then(|at| self.normals.get(at).copied());
        Some(Corner { position: *self.points.get(point?)?, coordinates, normal })
    }
}
