//! Dividing a brick's place through the wall.

use psm_geometry::Interval;

use crate::patch::EPSILON;
use crate::spec::Spec;

/// How the bricks of one place lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lie {
    /// Along the wall.
    Stretcher,
    /// Through it.
    Header,
    /// Through it at a corner or a jamb, where the joints between them are seen.
    Quoin,
}

impl Lie {
    /// For a place this long. A closer lies like a header.
    pub fn of(length: f64, is_at_an_end: bool, spec: &Spec) -> Lie {
        match (length > spec.width() + EPSILON, is_at_an_end) {
            (true, _) => Lie::Stretcher,
            (false, true) => Lie::Quoin,
            (false, false) => Lie::Header,
        }
    }
}

/// The bricks, from the first face. Those on both faces are whole if they can be; what is cut or left to the mortar is
/// in the middle, or else at the last face.
pub fn leaves(thickness: f64, lie: Lie, course: usize, spec: &Spec) -> Vec<Interval> {
    let (joint, length) = (spec.joint, spec.length);
    if spec.is_ashlar() {
        let count = (thickness / spec.longest() - EPSILON).ceil().max(1.0);
        return equal_parts(thickness, count as usize + usize::from(count > 1.0) * (course % 2), joint);
    }
    let depth = if lie == Lie::Stretcher { spec.width() } else { length };
    // Three-quarter bats bring the joints of a thick quoin between those of the stretchers.
    let outer = if lie == Lie::Quoin { 3.0 * spec.lap() - joint } else { depth };
    if thickness < depth + EPSILON {
        return vec![Interval::new(0.0, thickness)];
    }
    let (mut bricks, mut left) = (Vec::new(), Interval::new(0.0, thickness));
    if thickness > 2.0 * outer + joint - EPSILON {
        bricks.extend([Interval::new(0.0, outer), Interval::new(thickness - outer, thickness)]);
        left = Interval::new(outer + joint, thickness - outer - joint);
    } else if lie != Lie::Stretcher && (lie == Lie::Quoin || thickness < length + joint + spec.width() - EPSILON) {
        return equal_parts(thickness, 2, joint);
    }
    while left.length() > spec.smallest() - EPSILON {
        let end = left.to.min(left.from + depth);
        bricks.push(Interval::new(left.from, end));
        left.from = end + joint;
    }
    bricks.sort_by(|a, b| a.from.total_cmp(&b.from));
    bricks
}

fn equal_parts(whole: f64, count: usize, joint: f64) -> Vec<Interval> {
    let step = (whole + joint) / count as f64;
    (0..count).map(|at| Interval::new(at as f64 * step, (at + 1) as f64 * step - joint)).collect()
}
