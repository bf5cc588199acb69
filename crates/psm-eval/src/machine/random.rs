//! Random streams, keyed by their place in the tree so that branches never disturb each other.

/// SplitMix64, whose state is cheap enough to fork for every piece.
#[derive(Clone, Copy)]
pub struct Random {
    key: u64,
    drawn: u32,
    forks: u32,
}

/// What a stream is forked for.
#[derive(Clone, Copy)]
pub enum Branch {
    Node,
    Piece,
    Successor,
    Selector,
    Block,
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline]
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl Random {
    /// The stream of a run, on a part of a feature of the site file.
    pub fn new(seed: u64, (feature, part): (usize, usize)) -> Random {
        let first = Random { key: mix(seed.wrapping_add(GOLDEN)), drawn: 0, forks: 0 };
        first.branch(Branch::Block, feature).branch(Branch::Piece, part)
    }

    /// The same stream from its start. It has the same branches.
    #[inline]
    pub fn rewound(self) -> Random {
        Random { key: self.key, drawn: 0, forks: 0 }
    }

    #[inline]
    pub fn branch(self, kind: Branch, position: usize) -> Random {
        let salt = ((position as u64) << 3 | (kind as u64 + 1)).wrapping_mul(GOLDEN);
        Random { key: mix(self.key ^ salt), drawn: 0, forks: 0 }
    }

    /// A stream of its own for each whole number, on any machine.
    pub fn at_lattice(self, position: i64) -> Random {
        Random { key: mix(self.key.wrapping_add(GOLDEN) ^ mix(position as u64)), drawn: 0, forks: 0 }
    }

    /// The stream of the next rule block, or of anything else that derives from the same node again.
    pub fn next_block(&mut self) -> Random {
        self.forks = self.forks.wrapping_add(1);
        self.branch(Branch::Block, self.forks as usize)
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.drawn = self.drawn.wrapping_add(1);
        mix(self.key.rotate_left(32).wrapping_add(u64::from(self.drawn).wrapping_mul(GOLDEN)))
    }

    /// From 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }
}
