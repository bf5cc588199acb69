//! Taking shapes apart, and putting them back together.

use crate::{Component, ComponentKind, Result, Shape, Tags};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cleanup {
    Vertices,
    Edges,
    Faces,
    All,
}

/// A shape opened for `modify` or `inline("recompose")`. What it hands out remembers where it came from,
/// through any transform, division and nested edit.
pub struct Edit {
    shape: Shape,
}

impl Edit {
    /// For `modify`.
    pub fn of_components(
        shape: &Shape,
        kind: ComponentKind,
        align: bool,
        segments: u32,
    ) -> Result<(Edit, Vec<Component>)> {
        todo!()
    }
    /// For `inline("recompose")`: the whole shape, to derive from. It counts as component 0.
    pub fn of_whole(shape: &Shape, segments: u32) -> Result<(Edit, Shape)> {
        todo!()
    }
    /// Replaces these components (several, after `=`) by the terminals that they derived.
    pub fn replace(&mut self, components: &[usize], results: Vec<Shape>) {
        todo!()
    }
    pub fn finish(self) -> Result<Shape> {
        todo!()
    }
}

impl Shape {
    /// For `comp`.
    pub fn components(&self, kind: ComponentKind, align: bool, segments: u32) -> Result<Vec<Component>> {
        todo!()
    }
    /// One shape from components or inset pieces of this one, for an arm with `=`.
    pub fn merge_components(&self, parts: &[&Shape], align: bool, segments: u32) -> Result<Shape> {
        todo!()
    }
    /// For `inline("append")`: the parts as one shape, unjoined, with this one's axes.
    pub fn append(&self, parts: &[Shape], segments: u32) -> Result<Shape> {
        todo!()
    }
    pub fn tag(&mut self, tags: &Tags) {
        todo!()
    }
    pub fn is_tagged(&self, name: &str) -> bool {
        todo!()
    }
    pub fn cleaned(&self, what: Cleanup, tolerance: f64, segments: u32) -> Result<Shape> {
        todo!()
    }
}
