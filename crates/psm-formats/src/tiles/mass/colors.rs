//! The colours of a block, from rays that look through it at the detail.

use glam::{DVec3, Vec3};
use psm_draw::ExportSpec;
use psm_draw::palette::{Palette, linear};
use psm_draw::scene::SharedMesh;
use psm_import::{Result, picture};
use psm_model::{Color, Texture};

use super::SEGMENTS;
use crate::obstacles::Obstacles;
use crate::pieces::Store;

/// For each of a block's two colours.
const RAYS: usize = 48;
/// How far outside a block they start, in metres.
const DISTANCE: f64 = 1.0;
/// A face whose normal points up more steeply has the colour of the roof.
const UPWARD: f32 = 0.3;
/// Multiples of these, less their whole parts, cover a square evenly.
const SCATTER: [f32; 2] = [0.754_877_7, 0.569_840_3];

pub(super) struct Painter {
    origin: DVec3,
    obstacles: Obstacles,
    /// Of each shape, in amounts of light.
    colors: Vec<Vec3>,
}

impl Painter {
    pub fn new(export: &ExportSpec, origin: DVec3, mut palette: Palette, store: &Store) -> Result<Painter> {
        let mut finishes = Vec::new();
        let shapes = export.terminals.iter().filter_map(|&id| export.drawn(id)).map(|(terminal, shape, kind)| {
            finishes.push(palette.number(palette.key(&terminal, kind)));
            shape
        });
        let obstacles = Obstacles::of(shapes, origin, SEGMENTS);
        let color = |finish: usize| {
            let texture = palette.pictures(finish).texture.filter(|_| palette.coloring().is_none());
            let mean = |texture: &Texture| store.mean_colors.get_or_make(&texture.path, || mean_color(texture));
            Ok(Vec3::from(linear(palette.get(finish).look.color)) * texture.map_or(Ok(Vec3::ONE), mean)?)
        };
        let of_finishes = (0..palette.finishes().len()).map(color).collect::<Result<Vec<_>>>()?;
        Ok(Painter { origin, obstacles, colors: finishes.into_iter().map(|finish| of_finishes[finish]).collect() })
    }

    /// For each vertex: one for the roof, and one for the walls and all else.
    pub fn colors(&self, block: &SharedMesh) -> impl Iterator<Item = Vec3> {
        let roof = self.seen(block, |normal| normal.y > UPWARD);
        let walls = self.seen(block, |normal| normal.y.abs() <= UPWARD);
        let any = roof.or(walls).unwrap_or(self.colors[0]);
        block
            .normals
            .iter()
            .map(move |normal| if normal.y > UPWARD { roof } else { walls }.unwrap_or(any).min(Vec3::ONE))
    }

    /// The mean of what lies behind some of its triangles.
    fn seen(&self, block: &SharedMesh, is_wanted: impl Fn(Vec3) -> bool) -> Option<Vec3> {
        let (mut triangles, mut area) = (Vec::new(), 0.0);
        for corners in block.indices.as_chunks::<3>().0 {
            let corners @ [a, b, c] = corners.map(|at| block.positions[at as usize]);
            let (normal, own_area) = (b - a).cross(c - a).normalize_and_length();
            if own_area > 0.0 && is_wanted(normal) {
                area += own_area;
                triangles.push((area, corners, normal.as_dvec3()));
            }
        }
        let color = |ray: usize| {
            let share = (ray as f32 + 0.5) / RAYS as f32;
            let (_, [a, b, c], normal) = *triangles.get(triangles.partition_point(|one| one.0 < share * area))?;
            let [along, across] = SCATTER.map(|step| (0.5 + step * ray as f32).fract());
            let point = self.origin + a.lerp(b.lerp(c, across), along.sqrt()).as_dvec3();
            let hit = self.obstacles.first_hit(point + normal * DISTANCE, -normal)?;
            (!hit.is_from_inside).then(|| self.colors[hit.shape])
        };
        let colors: Vec<_> = (0..RAYS).filter_map(color).collect();
        (!colors.is_empty()).then(|| colors.iter().sum::<Vec3>() / colors.len() as f32)
    }
}

fn mean_color(texture: &Texture) -> Result<Vec3> {
    let pixel = picture::decode(&texture.bytes)?.thumbnail_exact(1, 1).into_rgb8()[(0, 0)];
    Ok(linear(Color(pixel.0.map(|part| f32::from(part) / 255.0))).into())
}
