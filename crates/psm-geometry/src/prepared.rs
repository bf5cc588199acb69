//! A shape prepared for booleans and relations. Its body is made only if bounding boxes cannot answer.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use glam::{DMat3, DVec3};

use crate::body::{Body, PlacedBody};
use crate::csg::united_shells;
use crate::{Bounds, Form, Frame, Interval, Shape, tolerance};

/// Where a shape's body is kept once it is made.
pub(crate) type BodySlot = OnceLock<Arc<Body>>;

pub(crate) struct PreparedShape<'a> {
    pub shape: &'a Shape,
    /// In its own coordinates.
    pub bounds: Bounds,
    pub tolerance: f64,
    slot: &'a BodySlot,
    segments: u32,
}

/// What bounds and supporting planes show about one solid and another, without cutting anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Containment {
    Disjoint,
    Within,
    Unknown,
}

impl<'a> PreparedShape<'a> {
    #[inline]
    pub fn new(shape: &'a Shape, slot: &'a BodySlot, segments: u32) -> PreparedShape<'a> {
        const MAX_POINTS_TO_SCAN: usize = 64;
        let bounds = if shape.stored_point_count() > MAX_POINTS_TO_SCAN {
            slot.get_or_init(|| body_of(shape, segments)).bounds
        } else {
            shape.local_bounds()
        };
        let reach = bounds.centre().abs() + bounds.size() / 2.0;
        let tolerance = tolerance(shape.frame.origin.abs().max_element() + reach.max_element());
        PreparedShape { shape, bounds, tolerance, slot, segments }
    }

    pub fn body(&self) -> &'a Body {
        self.slot.get_or_init(|| body_of(self.shape, self.segments))
    }

    pub fn world_bounds(&self) -> Bounds {
        self.bounds.out_of(&self.shape.frame)
    }

    pub fn placed_in(&self, frame: &Frame) -> PlacedBody<'a> {
        PlacedBody { body: self.body(), frame: self.frame_in(frame), tags: &self.shape.tags }
    }

    /// Its frame as seen from another. Axes that agree but for rounding agree exactly.
    #[inline]
    pub fn frame_in(&self, frame: &Frame) -> Frame {
        let Frame { origin, axes } = self.shape.frame.relative_to(frame);
        let cleaned = |axis: DVec3| {
            let axis = DVec3::select(axis.abs().cmplt(DVec3::splat(1e-14)), DVec3::ZERO, axis);
            if axis.abs().element_sum() == axis.abs().max_element() { axis / axis.abs().max_element() } else { axis }
        };
        Frame { origin, axes: DMat3::from_cols(cleaned(axes.x_axis), cleaned(axes.y_axis), cleaned(axes.z_axis)) }
    }

    pub fn is_box(&self) -> bool {
        matches!(self.shape.form, Form::Box { .. })
    }

    /// Its box in the coordinates of `other`, if both are boxes and their sides are parallel.
    pub fn as_aabb_in(&self, other: &PreparedShape) -> Option<Bounds> {
        let frame = (self.is_box() && other.is_box()).then(|| self.frame_in(&other.shape.frame))?;
        (frame.axes.abs() * DVec3::ONE == DVec3::ONE).then(|| self.bounds.out_of(&frame))
    }

    /// The gap between their bounding boxes in the axes of `other`, which the true gap cannot undercut.
    pub fn aabb_distance(&self, other: &PreparedShape) -> f64 {
        self.bounds.out_of(&self.frame_in(&other.shape.frame)).distance(other.bounds)
    }

    /// How this solid lies to another, judged by its bounding box.
    pub fn classify(&self, other: &PreparedShape) -> Containment {
        let tolerance = self.tolerance.max(other.tolerance);
        let is_apart = |a: Bounds, b: Bounds| (a.max - b.min).min(b.max - a.min).min_element() <= tolerance;
        let frame = self.shape.frame.relative_to(&other.shape.frame);
        let seen = self.bounds.out_of(&frame);
        if is_apart(seen, other.bounds)
            || is_apart(other.bounds.out_of(&other.shape.frame.relative_to(&self.shape.frame)), self.bounds)
            || are_apart_about_one_axis(&self.shape.form, &other.shape.form, &frame, tolerance)
        {
            return Containment::Disjoint;
        }
        let mut is_within = (other.bounds.min - seen.min).max(seen.max - other.bounds.max).max_element() <= tolerance;
        if !other.is_box() {
            let (centre, half) = (seen.centre(), self.bounds.size() / 2.0);
            is_within = other.body().is_convex();
            for (plane, _) in &other.body().supporting_planes {
                let (height, reach) =
                    (plane.signed_distance(centre), frame.axes.transpose_mul_vec3(plane.normal).abs().dot(half));
                if height - reach >= -tolerance {
                    return Containment::Disjoint;
                }
                is_within &= height + reach <= tolerance;
            }
        }
        if is_within { Containment::Within } else { Containment::Unknown }
    }
}

/// Round forms with the same axis and axes have nested facets, so their numbers tell whether they are apart.
fn are_apart_about_one_axis(a: &Form, b: &Form, frame: &Frame, tolerance: f64) -> bool {
    let is_coaxial = |up: f64| {
        frame.axes.abs_diff_eq(DMat3::IDENTITY, 1e-14) && frame.origin.abs_diff_eq(DVec3::Y * up, tolerance / 2.0)
    };
    let are_apart = |a: Interval, b: Interval, slack: f64| a.to.min(b.to) - a.from.max(b.from) <= slack;
    let are_turned_apart = |a: Interval, b: Interval, slack: f64| {
        let start = (b.from - a.from + slack).rem_euclid(Interval::FULL_TURN.to) - slack;
        start >= a.length() - slack && start + b.length() <= Interval::FULL_TURN.to + slack
    };
    match (a, b) {
        (Form::Cylindrical(a), Form::Cylindrical(b)) if a.stretch == b.stretch && is_coaxial(frame.origin.y) => {
            are_apart(a.radii(), b.radii(), tolerance) || are_turned_apart(a.theta, b.theta, tolerance / a.radii().to)
        }
        (Form::Spherical(a), Form::Spherical(b)) if a.stretch == b.stretch && is_coaxial(0.0) => {
            let slack = tolerance / a.radius.to;
            are_apart(a.radius, b.radius, tolerance)
                || are_apart(a.phi, b.phi, slack)
                || are_turned_apart(a.theta, b.theta, slack)
        }
        _ => false,
    }
}

/// A least-recently-used cache, since a loop that cuts one shape at a time meets the same few cutters again and again.
fn body_of(shape: &Shape, segments: u32) -> Arc<Body> {
    const KEPT: usize = 16;
    thread_local!(static LATEST: RefCell<Vec<(Form, u32, Arc<Body>)>> = const { RefCell::new(Vec::new()) });
    let is_same = |form: &Form| match (form, &shape.form) {
        (Form::Mesh(a), Form::Mesh(b)) => Arc::ptr_eq(a, b),
        (Form::Prism(a), Form::Prism(b)) => Arc::ptr_eq(a, b),
        (a, b) => a == b,
    };
    LATEST.with_borrow_mut(|latest| {
        let entry = match latest.iter().position(|(form, facets, _)| *facets == segments && is_same(form)) {
            Some(at) => latest.remove(at),
            None => (shape.form.clone(), segments, Arc::new(new_body(shape, segments))),
        };
        latest.truncate(KEPT - 1);
        latest.insert(0, entry);
        latest[0].2.clone()
    })
}

/// Shells that overlap or touch become one, since booleans and relations need the solid on one side of a face only.
fn new_body(shape: &Shape, segments: u32) -> Body {
    let mesh = shape.bare_mesh(segments);
    let may_have_shells = shape.stored_point_count() > 0;
    let united = may_have_shells.then(|| united_shells(&mesh, tolerance(mesh.bounds().size().max_element()))).flatten();
    let has_united_shells = united.is_some();
    let mut body = Body::new(united.unwrap_or_else(|| mesh.into_owned()));
    body.has_united_shells = has_united_shells;
    body
}
