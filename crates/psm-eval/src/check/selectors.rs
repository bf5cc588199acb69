//! Which selectors the pieces of each operation can have, and what a selector makes of them.

use std::sync::LazyLock;

use psm_geometry::{ComponentKind, Corners, Selector, Selectors, Shape};
use psm_syntax::ast::{self, BinaryOperator, ExpressionKind, UnaryOperator};

use super::{Checker, Typed};
use crate::builtins::is_apart;
use crate::machine::ir::{Arms, ArmsKind, BuiltinCall, Expr};
use crate::selector_sets::{facings, strips};
use crate::types::Type;
use crate::value::Value;

/// What an operation gives to its arms.
#[derive(Clone, Copy)]
pub enum Pieces {
    Components(ComponentKind),
    /// Those of `inset` and `setback`.
    Strips,
    /// Those of an `inset` with its corners apart.
    StripsAndCorners,
}

impl Pieces {
    /// Missing if the kind of component is worked out in the run.
    pub fn of(arms: &Arms) -> Option<Pieces> {
        match (arms.kind, arms.call.argument(0)) {
            _ if may_have_corners(arms.kind, &arms.call) => Some(Pieces::StripsAndCorners),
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
            Pieces::Strips | Pieces::StripsAndCorners => "piece",
        }
    }

    /// Every combination of selectors that a piece of any shape can have, and perhaps more.
    pub fn possible(self) -> &'static [Selectors] {
        use Selector::*;
        const DIRECTIONS: [&[Selector]; 6] = [&[Top], &[Bottom], &[Front], &[Back], &[Left], &[Right]];
        // A face with no area faces no way.
        static FACES: LazyLock<Vec<Selectors>> = LazyLock::new(|| facings().chain([Selectors::ALL]).collect());
        static STRIPS: LazyLock<Vec<Selectors>> = LazyLock::new(|| strips(facings()));
        static STRIPS_AND_CORNERS: LazyLock<Vec<Selectors>> = LazyLock::new(|| {
            let groups = DIRECTIONS.into_iter().chain([&[Horizontal][..], &[Vertical], &[Aslant], &[Side]]);
            let corners =
                groups.fold([Hip, Valley].map(|turn| Selectors::ALL.with(turn)).to_vec(), with_at_most_one_of);
            [&STRIPS[..], &corners].concat()
        });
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
            Pieces::StripsAndCorners => &STRIPS_AND_CORNERS,
        }
    }

    /// Those that the pieces of a box or a rect have, which do not depend on its sizes.
    pub fn possible_for(self, shape: &Shape) -> Option<Vec<Selectors>> {
        let pieces = match self {
            Pieces::Components(kind) => shape.components(kind, true, 0),
            Pieces::Strips => shape.inset(0.25, Corners::Mitred),
            Pieces::StripsAndCorners => shape.inset_apart(0.25),
        };
        Some(pieces.ok()?.iter().map(|piece| piece.selectors).collect())
    }
}

fn may_have_corners(kind: ArmsKind, call: &BuiltinCall) -> bool {
    kind == ArmsKind::Inset
        && call.argument(1).is_some_and(|word| word.as_constant().is_none_or(|word| is_apart(&word)))
}

impl Checker<'_> {
    /// `corner` is a selector only where such an arm needs a condition, so it stays free as the name of a length.
    pub(super) fn note_corner_selectors(&mut self, kind: ArmsKind, call: &BuiltinCall, arms: &[ast::Arm]) {
        let mut conditions =
            Vec::from_iter(arms.iter().map(|arm| &arm.selector).filter(|_| may_have_corners(kind, call)));
        while let Some(condition) = conditions.pop() {
            match &condition.kind {
                ExpressionKind::Name(name) if name.text == "corner" => {
                    _ = self.context.corner_selectors.insert(name.span)
                }
                ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } => conditions.push(operand),
                ExpressionKind::Binary { first, rest }
                    if matches!(rest[0].0, BinaryOperator::And | BinaryOperator::Or) =>
                {
                    conditions.extend(rest.iter().map(|(_, _, operand)| operand).chain([&**first]))
                }
                _ => {}
            }
        }
    }

    /// A corner is the piece that is neither border nor inside. A variable that is a condition itself hides the word.
    pub(super) fn corner_selector(&self, name: &ast::Name) -> Option<Typed> {
        let is_hidden =
            || self.variable(&name.text).is_some_and(|own| matches!(own.ty, Some(Type::BOOLEAN | Type::ANY)));
        (self.context.corner_selectors.contains(&name.span) && !is_hidden()).then(|| {
            let others = [Selector::Border, Selector::Inside].map(Expr::Selector);
            Typed::new(Expr::Not(Expr::Or(others.into()).into()), Type::BOOLEAN)
        })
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
