//! Measures of cylindrical and spherical forms.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};

use crate::angle::{UnitArc, unit_at};
use crate::{Cylindrical, Interval, Spherical};

impl Cylindrical {
    /// The radii at the end that reaches further out; of two such, the thicker.
    #[inline]
    pub(crate) fn wider_end(&self) -> Interval {
        if (self.top.to, self.top.length()) > (self.bottom.to, self.bottom.length()) { self.top } else { self.bottom }
    }

    /// The least inner radius and the greatest outer one.
    pub(crate) fn radii(&self) -> Interval {
        Interval::new(self.bottom.from.min(self.top.from), self.bottom.to.max(self.top.to))
    }

    /// The radii this fraction of the way up.
    #[inline]
    pub(crate) fn radii_at(&self, fraction: f64) -> Interval {
        let between = |bottom, top| Interval::new(bottom, top).at(fraction);
        Interval::new(between(self.bottom.from, self.top.from), between(self.bottom.to, self.top.to))
    }

    /// The mean over the height of a function of the radii and the fraction up. Simpson's rule is exact for cubics.
    fn mean(&self, of: impl Fn(Interval, f64) -> f64) -> f64 {
        (of(self.bottom, 0.0) + 4.0 * of(self.radii_at(0.5), 0.5) + of(self.top, 1.0)) / 6.0
    }

    pub(super) fn volume(&self) -> f64 {
        self.mean(|radii, _| first_moment(radii)) * self.theta.length() * self.height * self.stretch.element_product()
    }

    pub(super) fn area(&self) -> f64 {
        let Cylindrical { bottom, top, height, theta, stretch } = *self;
        let wall = |bottom: f64, top: f64| {
            let lean = (top - bottom) * stretch.element_product();
            (bottom + top) / 2.0 * integrate_around(theta, stretch, |speed| libm::hypot(height * speed, lean))
        };
        let caps = (first_moment(bottom) + first_moment(top)) * theta.length() * stretch.element_product();
        let cut_faces = (bottom.length() + top.length()) / 2.0 * height * cut_face_stretch(theta, stretch);
        caps + wall(bottom.to, top.to) + wall(bottom.from, top.from) + cut_faces
    }

    pub(super) fn centroid(&self) -> DVec3 {
        let section = self.mean(|radii, _| first_moment(radii));
        let up = self.mean(|radii, fraction| first_moment(radii) * (fraction - 0.5)) / section;
        let out = self.mean(|radii, _| second_moment(radii)) / section;
        let plan = UnitArc::new(self.theta).integral() / self.theta.length() * out * self.stretch;
        dvec3(plan.x, up * self.height, -plan.y)
    }

    /// For any direction, its largest dot product with a point of the form.
    pub(super) fn support(&self) -> impl Fn(DVec3) -> f64 {
        let around = UnitArc::new(self.theta);
        move |direction| {
            let (out, up) =
                (around.support(dvec2(direction.x, -direction.z) * self.stretch), direction.y * self.height / 2.0);
            (radial_support(self.bottom, out) - up).max(radial_support(self.top, out) + up)
        }
    }
}

impl Spherical {
    pub(super) fn volume(&self) -> f64 {
        let band = UnitArc::new(self.phi).integral().y;
        second_moment(self.radius) * band * self.theta.length() * self.stretch.element_product()
    }

    pub(super) fn area(&self) -> f64 {
        let Spherical { radius, phi, theta, stretch } = *self;
        let (plan, down) = (stretch.xz(), UnitArc::new(phi));
        let level = plan.element_product();
        let unit_skin = integrate_around(theta, plan, |speed| {
            let up_to = |height| ellipsoid_band(stretch.y * speed, level, height);
            up_to(down.start.x) - up_to(down.end.x)
        });
        let cone = |rim: DVec2| {
            rim.y * integrate_around(theta, plan, |speed| libm::hypot(stretch.y * rim.x * speed, level * rim.y))
        };
        let cut_faces = phi.length() * stretch.y * cut_face_stretch(theta, plan);
        let skins = (radius.from * radius.from + radius.to * radius.to) * unit_skin;
        skins + first_moment(radius) * (cone(down.start) + cone(down.end) + cut_faces)
    }

    pub(super) fn centroid(&self) -> DVec3 {
        let (radius, down) = (self.radius, UnitArc::new(self.phi));
        let third_moment = first_moment(radius) * (radius.from * radius.from + radius.to * radius.to) / 2.0;
        let out = (self.phi.length() - down.end.element_product() + down.start.element_product()) / 2.0;
        let up = (down.end.y * down.end.y - down.start.y * down.start.y) / 2.0;
        let plan = UnitArc::new(self.theta).integral() / self.theta.length() * out;
        let weight = second_moment(radius) * down.integral().y;
        // A speck at a pole has no weight that can be told from rounding.
        if weight <= 0.0 {
            return DVec3::Y * down.start.x * radius.middle() * self.stretch;
        }
        dvec3(plan.x, up, -plan.y) * self.stretch * third_moment / weight
    }

    /// For any direction, its largest dot product with a point of the form.
    pub(super) fn support(&self) -> impl Fn(DVec3) -> f64 {
        let (around, down) = (UnitArc::new(self.theta), UnitArc::new(self.phi));
        move |direction| {
            let direction = direction * self.stretch;
            radial_support(
                self.radius,
                down.support(dvec2(direction.y, around.support(dvec2(direction.x, -direction.z)))),
            )
        }
    }
}

fn radial_support(radii: Interval, per_radius: f64) -> f64 {
    (radii.from * per_radius).max(radii.to * per_radius)
}

/// The integral of r over these radii.
fn first_moment(radii: Interval) -> f64 {
    radii.length() * radii.middle()
}

/// The integral of r² over these radii.
fn second_moment(radii: Interval) -> f64 {
    radii.length() * (radii.from * radii.from + radii.from * radii.to + radii.to * radii.to) / 3.0
}

/// The summed stretch of a radius along the two cut faces of a sector; a full turn has none.
fn cut_face_stretch(theta: Interval, stretch: DVec2) -> f64 {
    if theta.is_full_turn() {
        return 0.0;
    }
    (unit_at(theta.from) * stretch).length() + (unit_at(theta.to) * stretch).length()
}

/// The area per radian of a stretched unit sphere from its equator to `height`, along a meridian that stretches
/// areas by `at_equator` and `at_pole`.
fn ellipsoid_band(at_equator: f64, at_pole: f64, height: f64) -> f64 {
    let ratio = at_pole / at_equator;
    let growth = (ratio * ratio - 1.0) * height * height;
    let root = growth.abs().sqrt();
    let inverse = match growth {
        0.0 => 1.0,
        0.0.. => libm::asinh(root) / root,
        _ => libm::asin(root) / root,
    };
    at_equator * height * ((1.0 + growth).sqrt() + inverse) / 2.0
}

/// Integrates over theta a function of the pace at which a point moves round the stretched unit circle.
fn integrate_around(theta: Interval, stretch: DVec2, of_speed: impl Fn(f64) -> f64) -> f64 {
    if stretch.x == stretch.y {
        return of_speed(stretch.x) * theta.length();
    }
    // A thin ellipse bends sharply at its quarter turns, so those must be ends of ranges.
    let quarters = (theta.from / FRAC_PI_2).floor() as i64..(theta.to / FRAC_PI_2).ceil() as i64;
    let integrate_quarter = |quarter: i64| {
        let start = quarter as f64 * FRAC_PI_2;
        let range = Interval::new(start.max(theta.from), (start + FRAC_PI_2).min(theta.to));
        integrate(range, |angle| of_speed((unit_at(angle).perp() * stretch).length()))
    };
    quarters.map(integrate_quarter).sum()
}

/// Tanh-sinh quadrature, whose samples crowd towards the ends.
fn integrate(range: Interval, function: impl Fn(f64) -> f64) -> f64 {
    const STEP: f64 = 1.0 / 16.0;
    let half = range.length() / 2.0;
    let sample = |index: i32| {
        let along = f64::from(index) * STEP;
        let inner = FRAC_PI_2 * libm::sinh(along);
        let weight = FRAC_PI_2 * libm::cosh(along) / (libm::cosh(inner) * libm::cosh(inner));
        weight * function(range.middle() + half * libm::tanh(inner))
    };
    (-52..=52).map(sample).sum::<f64>() * STEP * half
}
