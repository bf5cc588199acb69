//! Methods as values.

use super::Value;

/// One use of a grammar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// Where its variables start on the stack.
    pub globals: usize,
    pub serial: u64,
}

/// A method or a grammar as a value.
#[derive(Clone, Debug)]
pub struct MethodValue {
    pub overloads: Vec<usize>,
    /// The use of its grammar whose variables it sees. Without one, each call is a new use.
    pub grammar: Option<Instance>,
    pub arguments: Vec<(usize, Value)>,
    /// How many method values are nested in its arguments.
    pub nesting: usize,
}

impl MethodValue {
    pub const MAX_DEPTH: usize = 200;

    pub fn is_same(&self, other: &MethodValue) -> bool {
        let are_plain = self.arguments.is_empty() && other.arguments.is_empty();
        std::ptr::eq(self, other) || are_plain && (&self.overloads, self.grammar) == (&other.overloads, other.grammar)
    }
}
