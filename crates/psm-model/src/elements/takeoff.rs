//! Measuring elements, as a quantity surveyor would.

use glam::DVec3;
use psm_geometry::planar::Polygon;
use psm_geometry::{Form, Shape};

use super::{Element, ElementKind, Elements};
use crate::Sum;

/// The nominal size of an element, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dimensions {
    /// Along a wall's centre line, a beam or a column; the width of a door or window; else the longer level side.
    pub length: f64,
    /// Of a wall, a door or a room. For a slab, its shorter level side.
    pub height: f64,
    /// Through a wall, a slab or a door. For a room, its shorter level side.
    pub thickness: f64,
}

impl<'a> Elements<'a> {
    /// Its volume and its area, where it has them, from what [`Elements::body`] gave.
    ///
    /// The volume is that of the body, or else of the solid parts. The area is one side of a wall, the slopes of a
    /// roof, the plan of a slab or room, and the width times the height of a door, window or opening.
    pub fn amounts(&self, element: Element, body: &Shape) -> [Option<f64>; 2] {
        let kind = element.kind();
        let volume = match element.has_body() {
            true => Some(body.volume()),
            false => kind.is_built().then(|| Sum::of(element.solids().map(|part| part.shape().volume()))),
        };
        let area = match kind {
            _ if kind.makes_openings() => Some(self.dimensions(element)).map(|size| size.length * size.height),
            _ if !kind.has_body() || matches!(kind, ElementKind::Beam | ElementKind::Column) => None,
            _ if !element.has_body() => Some(body.area()),
            ElementKind::Wall => Some(body.volume() / self.dimensions(element).thickness),
            ElementKind::Roof => Some(self.area_from_above(body)),
            _ => Some(body.plan_area(self.segments)),
        };
        [volume, area]
    }

    /// From its marked shape.
    pub fn dimensions(&self, element: Element) -> Dimensions {
        let shape = element.shape();
        let size = shape.size();
        let up = shape.frame.axes.row(1).abs().max_position();
        let (a, b) = (size[(up + 1) % 3], size[(up + 2) % 3]);
        let (long, short) = (a.max(b), a.min(b));
        let (length, height, thickness) = match element.kind() {
            kind if kind.makes_openings() => return self.across_host(element),
            ElementKind::Wall if element.has_body() => {
                let plan = shape.plan_area(self.segments);
                let thickness = if plan > long * short / 2.0 { short } else { self.thickness_in_plan(shape, plan) };
                let thickness = ring_thickness(shape).unwrap_or(thickness);
                (plan / thickness, size[up], thickness)
            }
            ElementKind::Slab => (long, short, size[up]),
            ElementKind::Column => (size[up], long, short),
            _ => (long, size[up], short),
        };
        Dimensions { length, height, thickness }
    }

    /// Of a wall that turns corners: that of a strip with the same area and the same outline.
    fn thickness_in_plan(&self, wall: &Shape, area: f64) -> f64 {
        let plan = wall.plan_polygons(self.segments);
        let outline: f64 = plan.iter().map(Polygon::perimeter).sum();
        let open_parts = plan.iter().filter(|part| part.holes.is_empty()).count() as f64;
        4.0 * area / (outline + (outline * outline - 16.0 * open_parts * area).max(0.0).sqrt())
    }

    /// The size of a door or window in the plane of its wall, whichever way its own axes lie.
    fn across_host(&self, opening: Element) -> Dimensions {
        let shape = opening.shape();
        let (size, axes) = (shape.size(), shape.frame.axes);
        if let (Some(thickness), Form::Cylindrical(ring)) = (ring_thickness(shape), &shape.form)
            && ring.theta.length() < std::f64::consts::PI
        {
            let chord = 2.0 * ring.bottom.to * libm::sin(ring.theta.length() / 2.0);
            return Dimensions { length: chord, height: ring.height, thickness };
        }
        let flat_host = self.hosts(opening).map(|host| host.shape()).find(|host| {
            let size = host.size();
            host.volume() > size.element_product() / 4.0 && ring_thickness(host).is_none()
        });
        let through = match flat_host {
            Some(host) => (axes.transpose() * host.frame.axes.col(host.size().min_position())).abs().max_position(),
            // Its z goes through the wall, unless that is clearly one of its long sides.
            None if size.z > (2.0 * size.min_element()).max(0.6) => size.min_position(),
            None => 2,
        };
        let [first, second] = [[2, 1], [0, 2], [0, 1]][through];
        let is_second_upright = axes.col(second).y.abs() >= axes.col(first).y.abs();
        let (length, height) =
            if is_second_upright { (size[first], size[second]) } else { (size[second], size[first]) };
        Dimensions { length, height, thickness: size[through] }
    }

    /// The true area of the faces that look up.
    fn area_from_above(&self, roof: &Shape) -> f64 {
        let mesh = roof.to_mesh(self.segments);
        let upward = roof.frame.axes.transpose() * DVec3::Y;
        let faces = mesh.faces.iter().map(|face| mesh.area_vector(face));
        Sum::of(faces.filter(|area| area.dot(upward) > 1e-6 * area.length()).map(DVec3::length))
    }
}

/// Of a hollow cylinder or a sector of one.
fn ring_thickness(shape: &Shape) -> Option<f64> {
    let Form::Cylindrical(ring) = &shape.form else { return None };
    (ring.bottom.from > 0.0 && ring.bottom == ring.top).then(|| ring.bottom.length() * ring.stretch.min_element())
}
