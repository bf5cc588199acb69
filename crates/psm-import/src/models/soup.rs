//! The polygons of a file with all that it says of their corners, and the skin that they make.

use std::path::Path;

use glam::{DVec3, Vec2, Vec3};
use psm_geometry::{Face, Mesh, MeshKind};
use psm_model::{Material, Skin, SkinPart};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub struct Corner {
    pub position: DVec3,
    /// To the right and upward.
    pub coordinates: Option<Vec2>,
    pub normal: Option<Vec3>,
}

/// The polygons that have one material, or none.
#[derive(Default)]
pub struct Polygons {
    pub material: Option<Material>,
    pub rings: Vec<Vec<Corner>>,
}

/// `mesh` is made of the same polygons.
pub fn skin(path: &Path, mesh: Mesh, mut groups: Vec<Polygons>) -> Option<Skin> {
    drop_twins(&mut groups, mesh.kind);
    let centre = mesh.bounds().centre();
    let mut parts: Vec<_> = groups.into_iter().map(|group| part(group, centre)).collect();
    parts.retain(|part| !part.triangles.is_empty());
    let volume = |[a, b, c]: [DVec3; 3]| a.dot(b.cross(c));
    if mesh.kind == MeshKind::Solid && parts.iter().flat_map(triangles).map(volume).sum::<f64>() < 0.0 {
        parts.iter_mut().for_each(turn_inside_out);
    }
    let area = |part: &SkinPart| triangles(part).map(|[a, b, c]| (b - a).cross(c - a).length()).sum::<f64>();
    parts.sort_by_cached_key(|part| std::cmp::Reverse(area(part).to_bits()));
    (!parts.is_empty()).then(|| Skin::new(path.to_string_lossy().into(), mesh, parts))
}

fn bits(position: DVec3) -> [u64; 3] {
    (position + 0.0).to_array().map(f64::to_bits)
}

/// Some programs write both sides of a face. A skin is seen from both, where the two would flicker. One with a texture
/// is preferred, and then one with a material.
fn drop_twins(groups: &mut [Polygons], kind: MeshKind) {
    groups.sort_by_key(|group| group.material.as_ref().map_or(2, |own| u8::from(own.appearance.texture.is_none())));
    let mut seen = FxHashSet::default();
    let is_first = |ring: &Vec<Corner>| {
        let mut places: Vec<_> = ring.iter().map(|corner| bits(corner.position)).collect();
        places.sort_unstable();
        seen.insert(places)
    };
    let are_first: Vec<_> = groups.iter().flat_map(|group| &group.rings).map(is_first).collect();
    // A few twins are where solids touch. They are hidden, and a section needs both.
    if kind == MeshKind::Solid && 9 * seen.len() > 5 * are_first.len() {
        return;
    }
    let mut are_first = are_first.into_iter();
    groups.iter_mut().for_each(|group| group.rings.retain(|_| are_first.next() == Some(true)));
}

fn part(Polygons { material, rings }: Polygons, centre: DVec3) -> SkinPart {
    let (mut part, mut numbers) = (SkinPart::default(), FxHashMap::default());
    part.material = material;
    for ring in rings.iter().filter(|ring| ring.len() > 2) {
        let face = Face::new(0..ring.len() as u32);
        let polygon = Mesh::new(MeshKind::Sheet, ring.iter().map(|corner| corner.position).collect(), Vec::new());
        if polygon.area_vector(&face) == DVec3::ZERO {
            continue;
        }
        for triangle in polygon.triangulate(&face) {
            let corners = triangle.map(|at| ring[at as usize]);
            part.triangles.push(corners.map(|corner| {
                *numbers.entry(bits(corner.position)).or_insert_with(|| {
                    part.points.push(corner.position - centre);
                    part.points.len() as u32 - 1
                })
            }));
            part.coordinates.push(all(corners.map(|corner| corner.coordinates.filter(|place| place.is_finite()))));
            part.normals.push(all(corners.map(|corner| corner.normal?.try_normalize())));
        }
    }
    part
}

fn all<T>([a, b, c]: [Option<T>; 3]) -> Option<[T; 3]> {
    Some([a?, b?, c?])
}

fn triangles(part: &SkinPart) -> impl Iterator<Item = [DVec3; 3]> {
    part.triangles.iter().map(|triangle| triangle.map(|at| part.points[at as usize]))
}

fn turn_inside_out(part: &mut SkinPart) {
    part.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    part.coordinates.iter_mut().flatten().for_each(|places| places.reverse());
    part.normals.iter_mut().flatten().for_each(|normals| normals.reverse());
}
