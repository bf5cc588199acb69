//! Shapes stored as the few numbers in which neighbours differ, and a template that they share.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{DMat3, DVec3};
use psm_geometry::{Direction, Form, Frame, Interval, Measures, Shape};
use rustc_hash::FxHasher;

use crate::chunked::Chunked;

/// Packed tight, so that a node spends no bytes on padding.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(crate) struct Packed {
    pub centre: DVec3,
    numbers: DVec3,
    pub template: u32,
}

impl Packed {
    #[inline(always)]
    pub fn differs_only_in_place(&self, other: &Packed) -> bool {
        self.template == other.template && { self.numbers } == { other.numbers }
    }
}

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

impl Templates {
    /// Packs a shape, and adds what `item` makes of that to a list.
    #[inline(always)]
    pub fn pack_into<T>(&mut self, list: &mut Chunked<T>, shape: &Shape, item: impl FnOnce(Packed) -> T) -> u32 {
        if let (Form::Box { size, grain }, Some((axes, own_grain, template))) = (&shape.form, &self.last_box)
            && grain == own_grain
            && shape.tags.is_empty()
            && have_same_bits(axes, &shape.frame.axes)
        {
            return list.push(item(Packed { centre: shape.frame.origin, numbers: *size, template: *template }));
        }
        list.push(item(self.pack(shape)))
    }

    #[inline(never)]
    fn pack(&mut self, shape: &Shape) -> Packed {
        if !self.fits(self.last, shape) {
            self.last = self.find_or_add(shape);
        }
        if let (Form::Box { grain, .. }, true) = (&shape.form, shape.tags.is_empty()) {
            self.last_box = Some((shape.frame.axes, *grain, self.last));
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

    /// With the bounds taken from its centre.
    #[inline(never)]
    pub fn measures(&self, packed: &Packed) -> Measures {
        match self.as_box(packed) {
            Some((&axes, size)) => Measures::of_box(&Frame { origin: DVec3::ZERO, axes }, size),
            None => self.unpack(&Packed { centre: DVec3::ZERO, ..*packed }).measures(),
        }
    }

    #[inline(always)]
    pub fn as_box(&self, packed: &Packed) -> Option<(&DMat3, DVec3)> {
        let Shape { frame, form: Form::Box { .. }, .. } = self.template(packed) else { return None };
        Some((&frame.axes, packed.numbers))
    }

    /// Of the same kind as the packed shape, but not of its size or in its place.
    #[inline]
    pub fn template(&self, packed: &Packed) -> &Shape {
        &self.shapes[packed.template]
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
        self.shapes.append(other.shapes, 0, |shape| shape);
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
            self.recent[slot] = self.shapes.push(shape.clone());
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
