//! Structures: sets of pieces that touch, and so are bonded. Each has courses of its own, counted from its foot.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use psm_geometry::planar::offset;
use psm_geometry::{BooleanOp, Bounds, Error, Form, Interval, Number, Operands, Shape, ShapeSet};

use crate::blocks::{self, Block};
use crate::index::linked;
use crate::leaning::leaning_piece;
use crate::patch::{EPSILON, Rect, overlap, overlaps};
use crate::space::{Ring, Space, in_plan};
use crate::spec::Spec;

/// In a tighter curve the bricks would be wedges: the inner radius over the outer.
const TIGHTEST_CURVE: f64 = 0.3;

/// A piece of wall.
#[derive(Clone, Debug)]
pub struct Piece {
    shape: Shape,
    /// What it is, or was cut from.
    ring: Option<(Ring, Shape)>,
}

impl Piece {
    /// `uncut` is what the solid was before any boolean. It tells a round wall from a polygon.
    pub fn new(shape: Shape, uncut: Shape) -> Piece {
        Piece { shape, ring: Ring::of(&uncut).map(|ring| (ring, uncut)) }
    }

    /// As it was given.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Whether its own box will do to tell what it touches, as for a mitred length or a gable, but not for a whole yard.
    fn is_compact(&self) -> bool {
        self.shape.volume() > 0.45 * self.shape.size().element_product()
    }

    fn box_reaches(&self, other: &Piece) -> bool {
        let [own, other] = [self, other].map(|piece| piece.shape.bounds_in(&self.shape.frame));
        (own.max.min(other.max) - own.min.max(other.min)).min_element() > -EPSILON
    }
}

/// Why some walls cannot be laid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refusal {
    /// The position of a piece at fault.
    pub piece: usize,
    /// Its message is a clause about that piece.
    pub cause: Error,
}

impl Refusal {
    pub(crate) fn of(piece: usize) -> impl Fn(Error) -> Refusal {
        move |cause| Refusal { piece, cause }
    }
}

pub(crate) struct Structure {
    pub space: Space,
    pub blocks: Vec<Block>,
    /// Where its bricks must make room for the joint to another structure.
    pub obstacles: Vec<Block>,
    /// Present if a block is not exact.
    pub trim: Option<Trim>,
    /// The least length of a brick, in the coordinates of `space`.
    pub shortest: f64,
}

pub(crate) struct Trim {
    /// The parts of blocks that are no wall.
    pub missing: ShapeSet,
    pub wall: Operands,
}

/// All the pieces, with what one structure needs to know of the others.
pub(crate) struct Walls<'a> {
    pieces: &'a [Piece],
    spec: &'a Spec,
    /// Missing for a piece that is not round.
    rings: Vec<Option<Ring>>,
    /// An operand for each piece, which is empty unless that is round.
    round: Operands,
    /// The positions of the pieces of each structure.
    pub groups: Vec<Vec<usize>>,
}

impl<'a> Walls<'a> {
    pub fn new(pieces: &'a [Piece], spec: &'a Spec) -> Result<Walls<'a>, Refusal> {
        let rings = pieces.iter().enumerate().map(|(at, piece)| ring_of(piece, spec).map_err(Refusal::of(at)));
        let rings = rings.collect::<Result<Vec<_>, _>>()?;
        let bounds: Vec<_> = pieces.iter().map(|piece| piece.shape.world_bounds()).collect();
        let groups = linked(&bounds, |one| {
            let (own, rings, mut prepared) = (&pieces[one], &rings, None);
            move |other: usize| match (rings[one], rings[other], &pieces[other]) {
                (Some(a), Some(b), _) => {
                    a.centre.distance(b.centre) < EPSILON && overlap(a.radii, b.radii).length() > -EPSILON
                }
                (None, None, other) if own.is_compact() && other.is_compact() => {
                    own.box_reaches(other) && other.box_reaches(own)
                }
                (None, None, other) => {
                    let own = prepared.get_or_insert_with(|| ShapeSet::new(vec![own.shape.clone()], spec.segments));
                    own.distance(&other.shape, None).is_ok_and(|gap| gap < Some(EPSILON))
                }
                _ => false,
            }
        });
        let round = pieces.iter().zip(&rings).map(|(piece, ring)| ring.map_or(Shape::EMPTY, |_| piece.shape.clone()));
        Ok(Walls { pieces, spec, round: Operands::new(round.collect(), spec.segments), rings, groups })
    }

    pub fn structure(&self, group: &[usize]) -> Result<Structure, Refusal> {
        let bounds = group.iter().map(|&at| self.pieces[at].shape.world_bounds()).fold(Bounds::EMPTY, Bounds::join);
        let (mut structure, shapes) = match self.rings[group[0]] {
            Some(ring) => self.round(group, ring.centre, bounds.min.y)?,
            None => self.straight(group, bounds)?,
        };
        if structure.blocks.iter().any(|block| !block.is_exact) {
            structure.trim = Some(self.trim(&mut structure, shapes)?);
        }
        Ok(structure)
    }

    /// With the shapes of its pieces. Where a round wall runs into it, that goes through.
    fn straight(&self, group: &[usize], bounds: Bounds) -> Result<(Structure, Vec<Shape>), Refusal> {
        let (spec, space) = (self.spec, Space { origin: bounds.min, turn: None });
        let local = |mut shape: Shape| {
            shape.frame.origin -= space.origin;
            shape
        };
        let (mut shapes, mut blocks, mut slopes, mut neighbours) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for &at in group {
            let given = &self.pieces[at].shape;
            let left = self.round.apply(given, BooleanOp::Subtract, None).map_err(Refusal::of(at))?;
            let shape = left.unwrap_or_else(|| given.clone());
            let (own, sloping) = blocks::of_piece(&local(shape.clone()), at, spec).map_err(Refusal::of(at))?;
            blocks.extend(own);
            slopes.extend(sloping);
            neighbours.extend(self.round.set().around(given));
            shapes.push(shape);
        }
        if let Some((piece, angle)) = leaning_piece(&slopes, bounds.size().y) {
            let degrees = Number((angle.to_degrees() * 100.0).round() / 100.0);
            return Err(Refusal { piece, cause: not_upright(format!("it leans, by {degrees}°")) });
        }
        neighbours.sort_unstable();
        neighbours.dedup();
        let obstacle = |at: usize| {
            let shape = local(self.pieces[at].shape.clone());
            let (parts, Bounds { min, max }) = (shape.plan_polygons(spec.segments), shape.world_bounds());
            let plan = parts.iter().map(|part| offset(part, spec.joint)).collect::<Result<Vec<_>, _>>();
            let plan = plan.map_err(Refusal::of(at))?.concat();
            Ok(Block { plan, heights: Interval::new(min.y, max.y), piece: at, is_exact: true })
        };
        let obstacles = neighbours.into_iter().map(obstacle).collect::<Result<_, _>>()?;
        Ok((Structure { space, blocks, obstacles, trim: None, shortest: spec.smallest() }, shapes))
    }

    fn round(&self, group: &[usize], centre: DVec2, foot: f64) -> Result<(Structure, Vec<Shape>), Refusal> {
        let rings: Vec<_> = group.iter().filter_map(|&at| Some((at, self.rings[at]?))).collect();
        let inner = rings.iter().map(|(_, ring)| ring.radii.from).fold(f64::MAX, f64::min);
        let outer = rings.iter().map(|(_, ring)| ring.radii.to).fold(0.0, f64::max);
        if inner < TIGHTEST_CURVE * outer {
            let radii = [inner, outer].map(Number);
            let cause = Error::new(format!("its curve is too tight, with radii of {} and {} m", radii[0], radii[1]))
                .with_hint(format!("the inner radius must be at least {TIGHTEST_CURVE} times the outer"));
            return Err(Refusal { piece: group[0], cause });
        }
        // No brick is longer on the outer face than it was delivered.
        let turn = (TAU * outer / self.spec.pitch() - EPSILON).ceil().max(1.0) * self.spec.pitch();
        let space = Space { origin: DVec3::new(centre.x, foot, -centre.y), turn: Some(turn) };
        let shortest = (self.spec.smallest() * turn / (TAU * inner)).min(self.spec.longest() / 2.0);
        let mut structure = Structure { space, blocks: Vec::new(), obstacles: Vec::new(), trim: None, shortest };
        for (piece, ring) in rings {
            let is_exact = matches!(self.pieces[piece].shape.form, Form::Cylindrical(_));
            let copies = |rect: Rect, heights: Interval| {
                let heights = Interval::new(heights.from - foot, heights.to - foot);
                space.copies().into_iter().map(move |by| {
                    let rect = Rect { u: Interval::new(rect.u.from + by, rect.u.to + by), ..rect };
                    Block { plan: vec![rect.polygon()], heights, piece, is_exact }
                })
            };
            let rect = space.unrolled(&ring);
            structure.blocks.extend(copies(rect, ring.heights));
            for (end, heights) in self.ends_against_other_rings(piece, &ring, group[0]) {
                let u = [rect.u.from, rect.u.to][end];
                let joint = Rect { u: Interval::new(u, u), ..rect }.grown(self.spec.joint);
                structure.obstacles.extend(copies(joint, heights));
            }
        }
        Ok((structure, group.iter().map(|&at| self.pieces[at].shape.clone()).collect()))
    }

    /// Where two curves meet end to end, the joint is taken from one of them: 0 for its start and 1 for its end.
    fn ends_against_other_rings(&self, piece: usize, ring: &Ring, first: usize) -> Vec<(usize, Interval)> {
        let beyond = [ring.angles.from - 1e-3 / ring.radii.middle(), ring.angles.to + 1e-3 / ring.radii.middle()];
        let beyond = beyond.map(|angle| ring.centre + DVec2::from_angle(angle) * ring.radii.middle());
        let mut ends = Vec::new();
        for other in self.round.set().around(&self.pieces[piece].shape).into_iter().filter(|&other| other < first) {
            let Some(other) = self.rings[other].filter(|other| overlaps(other.heights, ring.heights)) else { continue };
            let holds = |point: DVec2| {
                let (radius, angle) = (point.distance(other.centre), (point - other.centre).to_angle());
                (other.radii.from..other.radii.to).contains(&radius)
                    && (angle - other.angles.from).rem_euclid(TAU) < other.angles.length()
            };
            ends.extend(
                (0..2).filter(|&end| holds(beyond[end])).map(|end| (end, overlap(other.heights, ring.heights))),
            );
        }
        ends
    }

    /// Also finds the blocks that are exact after all, since other pieces fill them.
    fn trim(&self, structure: &mut Structure, shapes: Vec<Shape>) -> Result<Trim, Refusal> {
        let (wall, mut missing) = (Operands::new(shapes, self.spec.segments), Vec::new());
        for block in structure.blocks.iter_mut().filter(|block| !block.is_exact) {
            let axes = glam::DMat3::IDENTITY;
            let solids: Vec<_> = match &self.pieces[block.piece].ring {
                Some((_, uncut)) if structure.space.turn.is_some() => vec![Ok(uncut.clone())],
                _ => block.plan.iter().map(|part| structure.space.prism(&axes, part, block.heights)).collect(),
            };
            block.is_exact = true;
            for solid in solids {
                let left = solid.and_then(|solid| Ok(wall.apply(&solid, BooleanOp::Subtract, None)?.unwrap_or(solid)));
                let left = left.map_err(Refusal::of(block.piece))?;
                if !left.is_empty() {
                    block.is_exact = false;
                    missing.push(left);
                }
            }
        }
        Ok(Trim { missing: ShapeSet::new(missing, self.spec.segments), wall })
    }
}

fn ring_of(piece: &Piece, spec: &Spec) -> Result<Option<Ring>, Error> {
    let Some((ring, uncut)) = &piece.ring else {
        let is_upright = in_plan(piece.shape.frame.axes.y_axis).length() < 1e-9;
        return match &piece.shape.form {
            Form::Cylindrical(round) if is_upright && round.bottom == round.top => Ok(None),
            Form::Cylindrical(_) | Form::Spherical(_) => {
                let how = if is_upright { "" } else { " that is tipped over" };
                Err(not_upright(format!("it is a {}{how}, so its sides lean", piece.shape.type_name())))
            }
            _ => Ok(None),
        };
    };
    if piece.shape == *uncut {
        return Ok(Some(*ring));
    }
    // A union has made it something else.
    let beyond = Operands::new(vec![uncut.clone()], spec.segments).apply(&piece.shape, BooleanOp::Subtract, None)?;
    Ok(beyond.is_some_and(|beyond| beyond.is_empty()).then_some(*ring))
}

fn not_upright(message: String) -> Error {
    Error::new(message).with_hint("only upright walls are laid; `Masonry.running()` and its like fill any one shape")
}
