//! Shapes stored as the few numbers in which neighbours differ, and a template that they share.

use glam::{DMat3, DVec3};
use psm_geometry::{Form, Frame, Interval, Measures, Shape};

use crate::chunked::{Chunked, Cursor};
use crate::templates::Templates;

/// A shape's place among the pieces of the division that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// From 0.
    pub index: u32,
    /// Of all the pieces.
    pub count: u32,
    /// Which repetition of the pattern it is in, from 0.
    pub cycle: u32,
}

impl Place {
    /// That of a shape which is no piece of anything.
    pub const ALONE: Place = Place { index: 0, count: 1, cycle: 0 };
}

/// Refers to a shape in [`PackedShapes`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packed {
    pub template: u32,
    pub placement: u32,
}

/// All that a shape does not share. It refers to nothing, so that it can change models without being touched.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(crate) struct Placement {
    pub centre: DVec3,
    /// A size, or the angles and the height of a round form.
    pub dimensions: DVec3,
    place: Place,
}

/// The positions at which the next template and placement would go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct End {
    templates: u32,
    placements: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PackedShapes {
    templates: Templates,
    placements: Chunked<Placement>,
}

impl PackedShapes {
    #[inline(always)]
    pub fn pack(&mut self, shape: &Shape, place: Place) -> Packed {
        // Number by number, or the compiler copies them through the stack, and the processor stalls on that.
        let (centre, Place { index, count, cycle }) = (&shape.frame.origin, place);
        if let Form::Box { size, grain } = &shape.form
            && let Some(template) = self.templates.of_last_box(shape, *grain)
        {
            let placement = self.placements.push_with(|| Placement {
                centre: DVec3::new(centre.x, centre.y, centre.z),
                dimensions: DVec3::new(size.x, size.y, size.z),
                place: Place { index, count, cycle },
            });
            return Packed { template, placement };
        }
        self.pack_any(shape, index, count, cycle)
    }

    #[inline(never)]
    fn pack_any(&mut self, shape: &Shape, index: u32, count: u32, cycle: u32) -> Packed {
        let place = Place { index, count, cycle };
        let placement = Placement { centre: shape.frame.origin, dimensions: dimensions(shape), place };
        Packed { template: self.templates.intern(shape), placement: self.placements.push_with(|| placement) }
    }

    #[inline]
    pub fn unpack(&self, packed: Packed) -> Shape {
        let &Placement { centre, dimensions, .. } = self.placement(packed);
        placed(self.template(packed), centre, dimensions)
    }

    /// With the bounds taken from its centre.
    pub fn measures(&self, packed: Packed) -> Measures {
        placed(self.template(packed), DVec3::ZERO, self.placement(packed).dimensions).measures()
    }

    /// The same if it is a box of this size, without building its shape.
    #[inline(always)]
    pub fn box_measures(&self, packed: Packed, size: DVec3) -> Option<Measures> {
        Some(Measures::of_box(&Frame { origin: DVec3::ZERO, axes: *self.box_axes(packed)? }, size))
    }

    /// Its axes, if it is a box.
    #[inline(always)]
    pub fn box_axes(&self, packed: Packed) -> Option<&DMat3> {
        let Shape { frame, form: Form::Box { .. }, .. } = self.template(packed) else { return None };
        Some(&frame.axes)
    }

    /// Of the same kind as the packed shape, but not of its size or in its place.
    #[inline(always)]
    pub fn template(&self, packed: Packed) -> &Shape {
        &self.templates[packed.template]
    }

    #[inline(always)]
    pub fn placement(&self, packed: Packed) -> &Placement {
        &self.placements[packed.placement]
    }

    pub fn placements(&self) -> Cursor<'_, Placement> {
        Cursor::new(&self.placements)
    }

    pub fn place(&self, packed: Packed) -> Place {
        self.placement(packed).place
    }

    #[inline]
    pub fn template_count(&self) -> usize {
        self.templates.len()
    }

    #[inline]
    pub fn end(&self) -> End {
        End { templates: self.templates.len() as u32, placements: self.placements.len() as u32 }
    }

    pub fn truncate(&mut self, end: End) {
        self.templates.truncate(end.templates as usize);
        self.placements.truncate(end.placements as usize);
    }

    /// Takes over all but the first shapes of another store.
    pub fn append(&mut self, other: PackedShapes, skipped: usize) -> Shift {
        let (templates, first) = (self.templates.len() as u32, self.placements.splice(other.placements, skipped));
        self.templates.append(other.templates);
        Shift { templates, placements: first.wrapping_sub(skipped as u32) }
    }
}

/// How far [`PackedShapes::append`] has moved the shapes that it took over.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    templates: u32,
    placements: u32,
}

impl Shift {
    #[inline(always)]
    pub fn apply(self, old: Packed) -> Packed {
        Packed { template: old.template + self.templates, placement: old.placement.wrapping_add(self.placements) }
    }
}

fn dimensions(shape: &Shape) -> DVec3 {
    match &shape.form {
        Form::Box { size, .. } | Form::Rect { size, .. } => *size,
        Form::Cylindrical(round) => DVec3::new(round.theta.from, round.theta.to, round.height),
        Form::Spherical(round) => DVec3::new(round.theta.from, round.theta.to, 0.0),
        _ => DVec3::ZERO,
    }
}

#[inline]
fn placed(template: &Shape, centre: DVec3, dimensions: DVec3) -> Shape {
    let (mut shape, theta) = (template.clone(), Interval::new(dimensions.x, dimensions.y));
    shape.frame.origin = centre;
    match &mut shape.form {
        Form::Box { size, .. } | Form::Rect { size, .. } => *size = dimensions,
        Form::Cylindrical(round) => (round.theta, round.height) = (theta, dimensions.z),
        Form::Spherical(round) => round.theta = theta,
        _ => {}
    }
    shape
}
