//! What shapes have in common when they differ only in their centre and three dimensions.

use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::sync::Arc;

use glam::DMat3;
use psm_geometry::{Direction, Form, Shape};
use rustc_hash::FxHasher;

use crate::chunked::Chunked;

const RECENT: usize = 1 << 10;

#[derive(Clone, Debug, Default)]
pub(crate) struct Templates {
    shapes: Chunked<Shape>,
    last: u32,
    /// The latest template that is a box without tags, at hand because most shapes fit it.
    last_box: Option<(DMat3, Direction, u32)>,
    /// Templates by hash. Forgetting one only costs a duplicate.
    recent: Vec<u32>,
}

impl Index<u32> for Templates {
    type Output = Shape;

    #[inline(always)]
    fn index(&self, at: u32) -> &Shape {
        &self.shapes[at]
    }
}

impl Templates {
    /// A quick try at [`Templates::intern`] for a box.
    #[inline(always)]
    pub fn of_last_box(&self, shape: &Shape, grain: Direction) -> Option<u32> {
        let (axes, own_grain, template) = self.last_box.as_ref()?;
        (grain == *own_grain && shape.tags.is_empty() && have_same_bits(axes, &shape.frame.axes)).then_some(*template)
    }

    /// The position of a template that fits the shape.
    pub fn intern(&mut self, shape: &Shape) -> u32 {
        if !self.fits(self.last, shape) {
            self.last = self.find_or_add(shape);
        }
        if let (Form::Box { grain, .. }, true) = (&shape.form, shape.tags.is_empty()) {
            self.last_box = Some((shape.frame.axes, *grain, self.last));
        }
        self.last
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.shapes.truncate(length);
        self.last_box.take_if(|(.., template)| *template as usize >= length);
    }

    pub fn append(&mut self, other: Templates) {
        self.shapes.append(other.shapes, 0, Shape::clone);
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
        same_form && have_same_bits(&template.frame.axes, &shape.frame.axes) && template.tags == shape.tags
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
            self.recent[slot] = self.shapes.push_with(|| shape.clone());
        }
        self.recent[slot]
    }
}

/// Not `==`, since the sign of a zero must not depend on which shapes came before.
#[inline(always)]
fn have_same_bits(a: &DMat3, b: &DMat3) -> bool {
    let (a, b): (&[f64; 9], &[f64; 9]) = (a.as_ref(), b.as_ref());
    (0..9).fold(0, |differs, at| differs | a[at].to_bits() ^ b[at].to_bits()) == 0
}
