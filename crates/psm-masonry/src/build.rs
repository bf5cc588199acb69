//! From the layouts of courses to solids in the world.

use std::sync::Arc;

use glam::DVec2;
use psm_geometry::{BooleanOp, Error, Interval, Number, Shape};
use rayon::prelude::*;

use crate::courses::Courses;
use crate::index::{Index, point_bounds};
use crate::layout::{self, Layout, Row, TooThin};
use crate::lintels::{self, Spanned};
use crate::order::{Cuts, Order};
use crate::space::Space;
use crate::spec::{Lintel, Role, Spec};
use crate::structure::{Piece, Refusal, Structure, Trim, Walls};

/// So many structures are worked out side by side, while the solids of the last lot are made.
const BATCH: usize = 8;

/// What laying some walls came to.
#[non_exhaustive]
pub struct Outcome {
    /// The bricks.
    pub order: Order,
    /// How many openings have too little wall over them for a lintel.
    pub unspanned: usize,
}

/// Why the work was left unfinished.
#[derive(Debug)]
pub enum Stopped<E> {
    /// A piece cannot be laid.
    Refused(Refusal),
    /// A solid could not be made, or was not taken.
    By(E),
}

/// A structure, with the place of every brick worked out.
struct Laid {
    structure: Structure,
    index: Index,
    /// For each course, with whether it must be trimmed.
    courses: Vec<(Arc<Layout>, bool)>,
    lintels: Vec<Row>,
    unspanned: usize,
}

/// One solid of the masonry.
#[non_exhaustive]
pub struct Unit<'a> {
    /// In the world.
    pub shape: &'a Shape,
    /// What it is.
    pub role: Role,
    /// The position of the piece that holds its centre.
    pub piece: usize,
}

/// About the least number of solids that these pieces will give, told without laying them.
pub fn least_count(pieces: &[Piece], spec: &Spec) -> f64 {
    let unit = (spec.longest() + spec.joint).powi(2) * spec.gauge();
    let by_volume: f64 = pieces.iter().map(|piece| piece.shape().volume() / unit).sum();
    let by_length = pieces.iter().map(|piece| piece.shape().size().max_element() / spec.longest().max(spec.gauge()));
    let by_face: f64 = pieces.iter().map(|piece| piece.shape().area() * (spec.longest() + spec.joint) / unit).sum();
    by_length.fold(by_volume.max(by_face / 8.0), |most, count| most.max(count / 2.0))
}

/// Hands over every solid, course by course. Together they are the pieces, which are solids that may touch or overlap.
pub fn lay<E: From<Error>>(
    pieces: &[Piece],
    spec: &Spec,
    mut take: impl FnMut(Unit) -> Result<(), E>,
) -> Result<Outcome, Stopped<E>> {
    let walls = Walls::new(pieces, spec).map_err(Stopped::Refused)?;
    let plan = |groups: &[Vec<usize>]| -> Vec<_> {
        groups.par_iter().map(|group| Laid::new(walls.structure(group)?, spec)).collect()
    };
    let mut builder = Builder { spec, whole: 0, cuts: Cuts::new(spec), block: 0, unspanned: 0 };
    let mut planned = Vec::new();
    for groups in walls.groups.chunks(BATCH).chain([&[][..]]) {
        let ready = std::mem::take(&mut planned);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| planned = plan(groups));
            let mut build = |laid: Laid| builder.structure(&laid, &mut take).map_err(Stopped::By);
            ready.into_iter().try_for_each(|laid| build(laid.map_err(Stopped::Refused)?))
        })?;
    }
    Ok(Outcome { order: builder.cuts.order(builder.whole), unspanned: builder.unspanned })
}

impl Laid {
    fn new(structure: Structure, spec: &Spec) -> Result<Laid, Refusal> {
        let Structure { space, blocks, obstacles, shortest, .. } = &structure;
        let (courses, lintels, unspanned) = if spec.lintel == Lintel::None {
            (Courses::of(blocks, obstacles, spec), Vec::new(), 0)
        } else {
            let Spanned { blocks, obstacles: more, rows, skipped } = lintels::span(blocks, space, spec);
            (Courses::of(&blocks, &[&obstacles[..], &more].concat(), spec), rows, skipped)
        };
        let (layouts, index) =
            (layout::lay(&courses, space, *shortest, spec), Index::new(blocks.iter().map(|one| one.bounds())));
        let mut laid = Laid { structure, index, courses: Vec::new(), lintels, unspanned };
        let layouts = layouts.map_err(|TooThin(point, height, thickness)| Refusal {
            piece: laid.structure.blocks[laid.block_at(point, height, 0)].piece,
            cause: too_thin(thickness, spec),
        })?;
        laid.courses =
            layouts.into_iter().zip(courses.list).map(|(layout, (_, is_trimmed))| (layout, is_trimmed)).collect();
        Ok(laid)
    }

    /// `last` is tried first, and is the answer if no block is near.
    #[inline]
    fn block_at(&self, point: DVec2, height: f64, last: usize) -> usize {
        let blocks = &self.structure.blocks;
        if blocks.len() == 1 || blocks[last].contains(point, height) {
            return last;
        }
        let near = self.index.unsorted(point_bounds(point, height));
        near.min_by_key(|&at| (!blocks[at].contains(point, height), at)).unwrap_or(last)
    }
}

fn too_thin(thickness: f64, spec: &Spec) -> Error {
    let millimetres = |metres: f64| Number((metres * 1e5).round() / 100.0);
    if spec.is_ashlar() {
        return Error::new(format!("it is only {} mm thick", millimetres(thickness)));
    }
    let (thickness, width) = (millimetres(thickness), millimetres(spec.width()));
    Error::new(format!("it is {thickness} mm thick, and a brick is {width} mm wide"))
        .with_hint("make it thicker, leave it out, or give a smaller brick's `length`: two widths and a joint")
}

struct Builder<'a> {
    spec: &'a Spec,
    whole: u64,
    cuts: Cuts,
    /// The one that held the last solid, and so likely the next.
    block: usize,
    unspanned: usize,
}

impl Builder<'_> {
    fn structure<E: From<Error>>(
        &mut self,
        laid: &Laid,
        take: &mut impl FnMut(Unit) -> Result<(), E>,
    ) -> Result<(), E> {
        self.block = 0;
        self.unspanned += laid.unspanned;
        for (course, (layout, is_trimmed)) in laid.courses.iter().enumerate() {
            let trim = laid.structure.trim.as_ref().filter(|_| *is_trimmed);
            for row in &layout.rows {
                self.row(laid, row, course as f64 * self.spec.gauge(), trim, take)?;
            }
        }
        laid.lintels.iter().try_for_each(|row| self.row(laid, row, 0.0, None, take))
    }

    fn row<E: From<Error>>(
        &mut self,
        laid: &Laid,
        row: &Row,
        foot: f64,
        trim: Option<&Trim>,
        take: &mut impl FnMut(Unit) -> Result<(), E>,
    ) -> Result<(), E> {
        let (space, axes) = (&laid.structure.space, Space::axes(row.axis));
        let heights = Interval::new(foot + row.heights.from, foot + row.heights.to);
        let mut add = |mut shape: Shape, mut role: Role, centre: DVec2, [length, depth]: [f64; 2]| {
            let mut size = [length, depth, heights.length()];
            if let Some(trim) = trim
                && let Some(left) = trim.apply(&shape)?
            {
                if left.is_empty() {
                    return Ok(());
                }
                // A sector's own box says nothing of its sides.
                size = if space.turn.is_none() { left.size().to_array() } else { size };
                (role, shape) = (self.role_when_trimmed(role, &left, size), left);
            }
            match role {
                Role::WholeBrick => self.whole += 1,
                Role::CutBrick => self.cuts.add(size),
                _ => {}
            }
            self.block = laid.block_at(row.axis.to_plan(centre), heights.middle(), self.block);
            take(Unit { shape: &shape, role, piece: laid.structure.blocks[self.block].piece })
        };
        for (rect, role) in &row.rects {
            add(space.solid(&axes, rect, heights)?, *role, rect.centre(), [rect.u.length(), rect.v.length()])?;
        }
        for (polygon, role) in &row.odd {
            let shape = space.prism(&axes, polygon, heights)?;
            let size = shape.size();
            add(shape, *role, polygon.centroid(), [size.x, size.z])?;
        }
        Ok(())
    }

    fn role_when_trimmed(&self, role: Role, left: &Shape, size: [f64; 3]) -> Role {
        let (smallest, [a, b, c]) = (self.spec.smallest(), size);
        let mean_thickness = left.volume() / (a * b).max(b * c).max(a * c);
        match role {
            _ if left.size().min_element() < smallest || mean_thickness < smallest / 2.0 => Role::Mortar,
            Role::WholeBrick => Role::CutBrick,
            other => other,
        }
    }
}

impl Trim {
    /// What is wall of a solid, unless all of it is.
    fn apply(&self, solid: &Shape) -> Result<Option<Shape>, Error> {
        if !self.missing.intersects(solid, None)? {
            return Ok(None);
        }
        self.wall.apply(solid, BooleanOp::Intersect, None)
    }
}
