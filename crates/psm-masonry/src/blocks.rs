//! The pieces of a wall as upright prisms.
//!
//! Where a piece slopes, as under a gable's rake or over an arch, each course gets the prism that holds it. What is
//! laid there is trimmed to the piece afterwards.

use glam::{DVec2, DVec3};
use psm_geometry::planar::Polygon;
use psm_geometry::{BooleanOp, Bounds, Frame, Interval, Operands, Result, Shape};

use crate::index::bounds_of;
use crate::leaning::Slope;
use crate::patch::{EPSILON, between, covers, distinct, merged};
use crate::spec::Spec;

#[derive(Clone, Debug)]
pub struct Block {
    pub plan: Vec<Polygon>,
    pub heights: Interval,
    /// The position of its piece among all that are laid.
    pub piece: usize,
    /// Whether the wall fills all of it.
    pub is_exact: bool,
}

impl Block {
    pub fn bounds(&self) -> Bounds {
        bounds_of(self.plan.iter().flat_map(|part| &part.outer).copied(), self.heights)
    }

    #[inline]
    pub fn contains(&self, point: DVec2, height: f64) -> bool {
        (self.heights.from..=self.heights.to).contains(&height) && self.plan.iter().any(|part| part.contains(point))
    }
}

/// The blocks of a piece, which is given in the coordinates of its structure, and the faces of it that slope.
pub fn of_piece(shape: &Shape, piece: usize, spec: &Spec) -> Result<(Vec<Block>, Vec<Slope>)> {
    let mesh = shape.to_mesh(spec.segments).out_of(&shape.frame);
    let (mut levels, mut slopes) = (Vec::new(), Vec::new());
    for face in &mesh.faces {
        let (area, corners) = (mesh.area_vector(face), face.outer.iter().map(|&corner| mesh.point(corner)));
        let Bounds { min, max } = Bounds::of_points(corners.clone());
        if max.y - min.y < EPSILON {
            levels.push(min.y);
        } else if area.y.abs() > 1e-8 * area.length() + EPSILON * EPSILON {
            slopes.push(Slope::new(area, corners, shape.volume(), piece));
        }
    }
    let whole_courses = |slope: &Slope| {
        Interval::new(-spec.course_line_from(-slope.heights.from), spec.course_line_from(slope.heights.to))
    };
    let sloping = merged(slopes.iter().map(whole_courses));
    levels.retain(|&level| !sloping.iter().any(|range| covers(*range, Interval::new(level, level))));
    for range in &sloping {
        let courses = (range.length() / spec.gauge()).round() as u64;
        levels.extend((0..=courses).map(|course| range.from + course as f64 * spec.gauge()));
    }
    let (levels, bounds, mut blocks) = (distinct(levels), shape.world_bounds(), Vec::new());
    for heights in between(&levels) {
        let plan = if levels.len() == 2 {
            shape.plan_polygons(spec.segments)
        } else {
            let frame = Frame { origin: bounds.centre().with_y(heights.middle()), ..Frame::WORLD };
            let layer = Shape::cuboid(frame, (bounds.size() + DVec3::ONE).with_y(heights.length()));
            let part = Operands::new(vec![layer], spec.segments).apply(shape, BooleanOp::Intersect, None)?;
            part.as_ref().unwrap_or(shape).plan_polygons(spec.segments)
        };
        let is_exact = !sloping.iter().any(|range| covers(*range, heights));
        blocks.extend((!plan.is_empty()).then_some(Block { plan, heights, piece, is_exact }));
    }
    Ok((blocks, slopes))
}
