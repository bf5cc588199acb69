//! The three set operations, which areas and solids share.

/// Which points a boolean keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BooleanOp {
    /// Those in either operand.
    Union,
    /// Those in the first and not in the second.
    Subtract,
    /// Those in both.
    Intersect,
}
