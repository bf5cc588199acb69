//! Shapes stored as the few numbers in which neighbours differ, and a template that they share.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::DVec3;
use psm_geometry::{Form, Frame, Interval, Shape};
use rustc_hash::FxHasher;

use crate::chunked::Chunked;

/// Packed tight, so that a node spends no bytes on padding.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(crate) struct Packed {
    centre: DVec3,
    numbers: DVec3,
    pub template: u32,
}

const RECENT: usize = 1 << 10;

#[derive(Clone, Debug, Default)]
pub(crate) struct Templates {
    shapes: Chunked<Shape>,
    last: u32,
    /// Templates by hash. Forgetting one only costs a duplicate.
    recent: Vec<u32>,
}

impl Templates {
    #[inline(always)]
    pub fn pack(&mut self, shape: &Shape) -> Packed {
        if !self.fits(self.last, shape) {
            self.last = self.find_or_add(shape);
        }
        let numbers = match &shape.form {
            Form::Box { size, .. } | Form::Rect { size, .. } => *size,
            Form::Cylindrical(round) => DVec3::new(round.theta.from, round.theta.to, round.height),
            Form::Spherical(round) => DVec3::new(round.theta.from, round.theta.to, 0.0),
            _ => DVec3::ZERO,
        };
        Packed { centre: shape.frame.origin, numbers, template: self.last }
    }

    #[inline]
    pub fn unpack(&self, packed: &Packed) -> Shape {
        let mut shape = self.shapes[packed.template].clone();
        let numbers = packed.numbers;
        shape.frame.origin = packed.centre;
        match &mut shape.form {
            Form::Box { size, .. } | Form::Rect { size, .. } => *size = numbers,
            Form::Cylindrical(round) => (round.theta, round.height) = (Interval::new(numbers.x, numbers.y), numbers.z),
            Form::Spherical(round) => round.theta = Interval::new(numbers.x, numbers.y),
            _ => {}
        }
        shape
    }

    /// Without its tags, and so cheaply that the compiler need not build it.
    #[inline(always)]
    pub fn unpack_box(&self, packed: &Packed) -> Option<Shape> {
        let Shape { frame, form: Form::Box { .. }, .. } = &self.shapes[packed.template] else { return None };
        Some(Shape::cuboid(Frame { origin: packed.centre, axes: frame.axes }, packed.numbers))
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.shapes.truncate(length);
    }

    pub fn append(&mut self, other: Templates) {
        for shape in other.shapes.into_items() {
            self.shapes.push(shape);
        }
    }

    #[inline(always)]
    fn fits(&self, template: u32, shape: &Shape) -> bool {
        if template as usize >= self.shapes.len() {
            return false;
        }
        let template = &self.shapes[template];
        let same_form = match (&template.form, &shape.form) {
            (Form::Box { grain: a, .. }, Form::Box { grain: b, .. }) => a == b,
            (Form::Rect { normal: a, .. }, Form::Rect { normal: b, .. }) => a == b,
            (Form::Cylindrical(a), Form::Cylindrical(b)) => {
                (a.bottom, a.top, a.stretch) == (b.bottom, b.top, b.stretch)
            }
            (Form::Spherical(a), Form::Spherical(b)) => (a.radius, a.phi, a.stretch) == (b.radius, b.phi, b.stretch),
            (Form::Prism(a), Form::Prism(b)) => Arc::ptr_eq(a, b),
            (Form::Mesh(a), Form::Mesh(b)) => Arc::ptr_eq(a, b),
            (a, b) => a == b,
        };
        // By their bits: the sign of a zero must not depend on which shapes came before.
        let axes = template.frame.axes.to_cols_array().into_iter().zip(shape.frame.axes.to_cols_array());
        same_form
            && axes.fold(0, |differs, (a, b)| differs | a.to_bits() ^ b.to_bits()) == 0
            && template.tags == shape.tags
    }

    #[inline(never)]
    fn find_or_add(&mut self, shape: &Shape) -> u32 {
        let mut hasher = FxHasher::default();
        std::mem::discriminant(&shape.form).hash(&mut hasher);
        shape.frame.axes.to_cols_array().map(f64::to_bits).hash(&mut hasher);
        match &shape.form {
            Form::Cylindrical(round) => [round.bottom.from, round.top.to].map(f64::to_bits).hash(&mut hasher),
            Form::Spherical(round) => [round.radius.from, round.phi.from].map(f64::to_bits).hash(&mut hasher),
            _ => {}
        }
        self.recent.resize(RECENT, u32::MAX);
        let slot = hasher.finish() as usize % RECENT;
        if !self.fits(self.recent[slot], shape) {
            self.recent[slot] = self.shapes.push(shape.clone());
        }
        self.recent[slot]
    }
}
