//! Which selectors the pieces of each operation can have, and what a selector makes of them.

use std::sync::LazyLock;

use psm_geometry::{ComponentKind, Corners, Selector, Selectors, Shape};

use crate::machine::ir::{Arms, ArmsKind, Expr};
use crate::selector_sets::{facings, strips};
use crate::value::Value;

/// What an operation gives to its arms.
#[derive(Clone, Copy)]
pub enum Pieces {
    Components(ComponentKind),
    /// Those of `inset` and `setback`.
    Strips,
}

impl Pieces {
    /// Missing if the kind of component is worked out in the run.
    pub fn of(arms: &Arms) -> Option<Pieces> {
        match (arms.kind, arms.call.argument(0)) {
            (ArmsKind::Inset | ArmsKind::Setback, _) => Some(Pieces::Strips),
            (_, Some(Expr::Number(kind))) => Some(Pieces::Components(Arms::KINDS[*kind as usize])),
            _ => None,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Pieces::Components(ComponentKind::Face) => "face",
            Pieces::Components(ComponentKind::Edge | ComponentKind::FaceEdge) => "edge",
            Pieces::Components(ComponentKind::Vertex) => "vertex",
            Pieces::Strips => "piece",
        }
    }

    /// Every combination of selectors that a piece of any shape can have, and perhaps more.
    pub fn possible(self) -> &'static [Selectors] {
        use Selector::*;
        const DIRECTIONS: [&[Selector]; 6] = [&[Top], &[Bottom], &[Front], &[Back], &[Left], &[Right]];
        // A face with no area faces no way.
        static FACES: LazyLock<Vec<Selectors>> = LazyLock::new(|| facings().chain([Selectors::ALL]).collect());
        static STRIPS: LazyLock<Vec<Selectors>> = LazyLock::new(|| strips(facings()));
        static EDGES: LazyLock<Vec<Selectors>> = LazyLock::new(|| {
            let mut sets = vec![Selectors::ALL.with(Horizontal)];
            sets.extend([Horizontal, Vertical, Aslant].map(|slope| Selectors::ALL.with(slope).with(Side)));
            let groups = DIRECTIONS.into_iter().chain([&[Eave, Ridge, Hip, Valley][..], &[Border, Inside]]);
            groups.fold(sets, with_at_most_one_of)
        });
        static VERTICES: LazyLock<Vec<Selectors>> = LazyLock::new(|| {
            let groups = DIRECTIONS.into_iter().chain([&[Eave][..], &[Ridge], &[Border, Inside]]);
            groups.fold(vec![Selectors::ALL], with_at_most_one_of)
        });
        match self {
            Pieces::Components(ComponentKind::Face) => &FACES,
            Pieces::Components(ComponentKind::Edge | ComponentKind::FaceEdge) => &EDGES,
            Pieces::Components(ComponentKind::Vertex) => &VERTICES,
            Pieces::Strips => &STRIPS,
        }
    }

    /// Those that the pieces of a box or a rect have, which do not depend on its sizes.
    pub fn possible_for(self, shape: &Shape) -> Option<Vec<Selectors>> {
        let pieces = match self {
            Pieces::Components(kind) => shape.components(kind, true, 0),
            Pieces::Strips => shape.inset(0.25, Corners::Mitred),
        };
        Some(pieces.ok()?.iter().map(|piece| piece.selectors).collect())
    }
}

fn with_at_most_one_of(sets: Vec<Selectors>, group: &[Selector]) -> Vec<Selectors> {
    sets.iter().flat_map(|set| group.iter().map(|&selector| set.with(selector)).chain([*set])).collect()
}

/// Whether a piece with these selectors matches; `None` if that depends on more than they do.
pub fn matches(selector: &Expr, piece: Selectors) -> Option<bool> {
    let either = |operands: &[Expr; 2], decisive: bool| match operands.each_ref().map(|one| matches(one, piece)) {
        both if both.contains(&Some(decisive)) => Some(decisive),
        [left, right] => left.and(right),
    };
    match selector {
        Expr::Selector(selector) => Some(piece.contains(*selector)),
        Expr::Constant(Value::Boolean(true)) => Some(true),
        Expr::Not(operand) => matches(operand, piece).map(|truth| !truth),
        Expr::And(operands) | Expr::Both { needs_both: true, operands } => either(operands, false),
        Expr::Or(operands) | Expr::Both { needs_both: false, operands } => either(operands, true),
        _ => None,
    }
}

pub fn can_match(selector: &Expr, possible: &[Selectors]) -> bool {
    possible.iter().any(|&piece| matches(selector, piece) != Some(false))
}

/// The first word in a selector that no piece has.
pub fn absent_selector(selector: &Expr, possible: &[Selectors]) -> Option<&'static str> {
    match selector {
        Expr::Selector(word) if !can_match(selector, possible) => {
            Selector::NAMES.iter().find(|(_, known)| known == word).map(|(name, _)| *name)
        }
        Expr::Not(operand) => absent_selector(operand, possible),
        Expr::And(operands) | Expr::Or(operands) | Expr::Both { operands, .. } => {
            operands.iter().find_map(|operand| absent_selector(operand, possible))
        }
        _ => None,
    }
}
