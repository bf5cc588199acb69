//! What the machine hands to the adapter of a built-in. The built-in itself never sees it.

use psm_geometry::Shape;
use psm_syntax::Span;

use super::{Here, Machine};
use crate::value::Value;

pub struct Call<'c, 'a> {
    pub machine: &'c mut Machine<'a>,
    /// Where its arguments start on the stack. A member's receiver comes first.
    pub base: usize,
    /// What an operation acts on.
    pub subject: &'c Shape,
    pub here: &'c Here<'c>,
    pub span: Span,
    /// A call that is a statement of its own need not make its result.
    pub is_result_used: bool,
}

impl Call<'_, '_> {
    #[inline]
    pub fn arguments(&self) -> &[Value] {
        &self.machine.stack[self.base..]
    }
}
