//! The parts of a shape that selectors choose among.

use glam::DVec3;

use crate::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComponentKind {
    Face,
    Edge,
    FaceEdge,
    Vertex,
}

/// A face, an edge, a vertex, or a piece of an inset.
#[derive(Clone, Debug)]
pub struct Component {
    pub shape: Shape,
    pub selectors: Selectors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    All,
    Top,
    Bottom,
    Front,
    Back,
    Left,
    Right,
    Horizontal,
    Vertical,
    Aslant,
    Side,
    Eave,
    Ridge,
    Hip,
    Valley,
    Border,
    Inside,
}

impl Selector {
    pub const NAMES: [(&str, Selector); 17] = [
        ("all", Selector::All),
        ("top", Selector::Top),
        ("bottom", Selector::Bottom),
        ("front", Selector::Front),
        ("back", Selector::Back),
        ("left", Selector::Left),
        ("right", Selector::Right),
        ("horizontal", Selector::Horizontal),
        ("vertical", Selector::Vertical),
        ("aslant", Selector::Aslant),
        ("side", Selector::Side),
        ("eave", Selector::Eave),
        ("ridge", Selector::Ridge),
        ("hip", Selector::Hip),
        ("valley", Selector::Valley),
        ("border", Selector::Border),
        ("inside", Selector::Inside),
    ];
}

/// The selectors that match a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selectors(u32);

impl Selectors {
    /// Matched by `all` alone.
    pub const ALL: Selectors = Selectors(1 << Selector::All as u32);

    /// What matches something that faces along a unit `normal`, given in the parent's axes.
    pub fn facing(normal: DVec3) -> Selectors {
        const SIN_11_25: f64 = 0.195_090_322_016_128_25;
        const COS_11_25: f64 = 0.980_785_280_403_230_4;
        // A tie at 45° must not depend on rounding: it goes to y, then z.
        const SLACK: f64 = 1e-9;
        let size = normal.abs();
        let (along, ways) = if size.y + SLACK >= size.x.max(size.z) {
            (normal.y, [Selector::Top, Selector::Bottom])
        } else if size.z + SLACK >= size.x {
            (normal.z, [Selector::Front, Selector::Back])
        } else {
            (normal.x, [Selector::Right, Selector::Left])
        };
        let nearest = Selectors::ALL.with(ways[usize::from(along < 0.0)]);
        if size.y + SLACK >= COS_11_25 {
            nearest.with(Selector::Horizontal)
        } else if size.y - SLACK <= SIN_11_25 {
            nearest.with(Selector::Vertical).with(Selector::Side)
        } else {
            nearest.with(Selector::Aslant).with(Selector::Side)
        }
    }

    pub fn with(self, selector: Selector) -> Selectors {
        Selectors(self.0 | 1 << selector as u32)
    }

    pub fn contains(self, selector: Selector) -> bool {
        self.0 & 1 << selector as u32 != 0
    }
}
