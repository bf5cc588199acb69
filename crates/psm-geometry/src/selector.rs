//! Components of a shape, and the selectors that choose among them.

use glam::DVec3;

use crate::Shape;

const SIN_11_25: f64 = 0.195_090_322_016_128_25;
const COS_11_25: f64 = 0.980_785_280_403_230_4;
/// A tie between directions must not depend on rounding.
const TIE_EPSILON: f64 = 1e-9;

/// What `comp` and `modify` take a shape apart into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComponentKind {
    /// `"f"`: each face, as a sheet.
    Face,
    /// `"e"`: each edge once.
    Edge,
    /// `"fe"`: each edge once for every face that has it.
    FaceEdge,
    /// `"v"`: each vertex.
    Vertex,
}

/// A face, an edge, a vertex, or a piece of an inset.
#[derive(Clone, Debug)]
pub struct Component {
    /// Its frame is in the world, as that of any shape is.
    pub shape: Shape,
    /// The arms that would choose it.
    pub selectors: Selectors,
}

/// A word that chooses components. Directions are in the axes of the shape that is taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    /// Every component.
    All,
    /// Faces most nearly along +y.
    Top,
    /// Faces most nearly along −y.
    Bottom,
    /// Faces most nearly along +z.
    Front,
    /// Faces most nearly along −z.
    Back,
    /// Faces most nearly along −x.
    Left,
    /// Faces most nearly along +x.
    Right,
    /// Lies within 11.25° of level.
    Horizontal,
    /// Stands within 11.25° of upright.
    Vertical,
    /// Is neither horizontal nor vertical.
    Aslant,
    /// Is not horizontal.
    Side,
    /// On a crease or a free edge at the lowest level.
    Eave,
    /// On a level, convex crease above the lowest level.
    Ridge,
    /// On a sloping, convex crease.
    Hip,
    /// On a concave crease.
    Valley,
    /// On the rim of a sheet, or in the border of an inset.
    Border,
    /// Off the rim of a sheet, or within the border of an inset or a setback.
    Inside,
}

impl Selector {
    /// Each as a program spells it.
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

    /// What matches a face with this unit `normal`, given in the parent's axes.
    pub fn facing(normal: DVec3) -> Selectors {
        let nearest = Selectors::nearest(normal);
        if normal.y.abs() + TIE_EPSILON >= COS_11_25 {
            nearest.with(Selector::Horizontal)
        } else if normal.y.abs() - TIE_EPSILON <= SIN_11_25 {
            nearest.with(Selector::Vertical).with(Selector::Side)
        } else {
            nearest.with(Selector::Aslant).with(Selector::Side)
        }
    }

    /// How an edge with this unit direction lies.
    pub(crate) fn running(along: DVec3) -> Selectors {
        if along.y.abs() - TIE_EPSILON <= SIN_11_25 {
            Selectors::ALL.with(Selector::Horizontal)
        } else if along.y.abs() + TIE_EPSILON >= COS_11_25 {
            Selectors::ALL.with(Selector::Vertical).with(Selector::Side)
        } else {
            Selectors::ALL.with(Selector::Aslant).with(Selector::Side)
        }
    }

    /// The nearest of the six directions. A tie goes to y, then z.
    pub(crate) fn nearest(normal: DVec3) -> Selectors {
        nearest_directions(normal).take(1).fold(Selectors::ALL, Selectors::with)
    }

    /// Every direction that ties for nearest: the corner of a box is on three of its sides.
    pub(crate) fn all_nearest(normal: DVec3) -> Selectors {
        nearest_directions(normal).fold(Selectors::ALL, Selectors::with)
    }

    pub(crate) fn union(self, other: Selectors) -> Selectors {
        Selectors(self.0 | other.0)
    }

    /// These and one more.
    pub fn with(self, selector: Selector) -> Selectors {
        Selectors(self.0 | 1 << selector as u32)
    }

    /// Whether an arm with this selector would choose the component.
    pub fn contains(self, selector: Selector) -> bool {
        self.0 & 1 << selector as u32 != 0
    }
}

fn nearest_directions(normal: DVec3) -> impl Iterator<Item = Selector> {
    let least = (normal.abs().max_element() - TIE_EPSILON).max(TIE_EPSILON);
    let directions = [
        (normal.y, [Selector::Top, Selector::Bottom]),
        (normal.z, [Selector::Front, Selector::Back]),
        (normal.x, [Selector::Right, Selector::Left]),
    ];
    directions
        .into_iter()
        .filter(move |(along, _)| along.abs() >= least)
        .map(|(along, directions)| directions[usize::from(along < 0.0)])
}
