//! How many bricks to buy, if offcuts are used again.

use std::collections::BTreeMap;

use crate::spec::Spec;

/// What a saw takes, in metres.
const KERF: f64 = 0.003;
/// Lengths are counted in half millimetres.
const STEP: f64 = 0.0005;

/// The bricks of some masonry.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Order {
    /// How many are laid as they were delivered.
    pub whole: u64,
    /// How many cut pieces are laid.
    pub cut: u64,
    /// How many bricks give all of those. It allows nothing for breakage.
    pub buy: u64,
}

/// The cut pieces, by the side of the brick that they are cut from and by their length along it.
pub(crate) struct Cuts {
    /// From the shortest.
    sides: [f64; 3],
    wanted: [BTreeMap<u32, u64>; 3],
}

impl Cuts {
    pub fn new(spec: &Spec) -> Cuts {
        let mut sides = [spec.length, spec.width(), spec.height];
        sides.sort_by(f64::total_cmp);
        Cuts { sides, wanted: Default::default() }
    }

    /// A piece is sliced from the side of which it takes least, however it must be turned for that.
    pub fn add(&mut self, size: [f64; 3]) {
        const TURNS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let turned = TURNS.iter().map(|turn| turn.map(|at| size[at]));
        let fitting = turned.filter(|size| size.iter().zip(self.sides).all(|(length, side)| *length < side + STEP));
        let slices = fitting.flat_map(|size| (0..3).map(move |side| (side, size[side])));
        let share = |(side, length): &(usize, f64)| (length / self.sides[*side] * 1e4).round() as u64;
        let (side, length) = slices.min_by_key(share).unwrap_or((2, self.sides[2]));
        *self.wanted[side].entry(steps(length + KERF)).or_default() += 1;
    }

    pub fn order(&self, whole: u64) -> Order {
        let cut = self.wanted.iter().flat_map(BTreeMap::values).sum();
        let sawn: u64 = self.wanted.iter().zip(self.sides).map(|(wanted, side)| pack(wanted, steps(side + KERF))).sum();
        Order { whole, cut, buy: whole + sawn }
    }
}

fn steps(length: f64) -> u32 {
    (length / STEP).round().max(1.0) as u32
}

/// The longest first, each from the shortest offcut that holds it. Gives the number of bricks begun.
fn pack(wanted: &BTreeMap<u32, u64>, whole: u32) -> u64 {
    let (mut offcuts, mut begun) = (BTreeMap::<u32, u64>::new(), 0);
    for (&length, &count) in wanted.iter().rev() {
        for _ in 0..count {
            let source = offcuts.range(length..).next().map(|(&source, _)| source);
            match source.map(|source| (source, offcuts[&source])) {
                Some((source, 1)) => drop(offcuts.remove(&source)),
                Some((source, left)) => drop(offcuts.insert(source, left - 1)),
                None => begun += 1,
            }
            *offcuts.entry(source.unwrap_or(whole).saturating_sub(length)).or_default() += 1;
        }
    }
    begun
}
