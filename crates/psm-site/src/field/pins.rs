//! Fixing nodes of a field. A later pin overrides an earlier one.

use std::ops::Range;

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_geometry::{Error, Number, Result};
use rustc_hash::FxHashMap;

use super::Field;
use super::nodes::Node;
use crate::oriented_box::OrientedBox;
use crate::plane::{angle_of, in_axes};
use crate::{Site, check};

/// A disc in which the field points away from the centre.
#[derive(Clone, Copy, Debug)]
pub struct Radial {
    /// In the plan.
    pub centre: DVec2,
    /// Nodes at this distance are included.
    pub radius: f64,
}

impl Field {
    /// A copy with node (i, j) fixed at an angle, which [`Field::smooth`] keeps. Fails if there is no such node.
    pub fn pin(&self, i: i64, j: i64, angle: f64) -> Result<Field> {
        let mut field = self.clone();
        field.nodes.set(self.checked_index(i, j)?, Node::new(angle, true));
        Ok(field)
    }

    /// Pins the nodes within `buffer` to either side of the segment, to its direction.
    pub fn pin_segment(&self, [from, to]: [DVec2; 2], buffer: f64) -> Result<Field> {
        if from.distance(to) <= self.tolerance() {
            let (east, north) = (Number(from.x), Number(from.y));
            return Err(Error::new(format!(
                "the segment starts and ends at ({east}, {north}), so it has no direction"
            )));
        }
        self.pin_bands([[from, to]], buffer)
    }

    /// The same for every edge. A node in several bands takes the nearest edge.
    pub fn pin_outline(&self, site: &Site, buffer: f64) -> Result<Field> {
        self.pin_bands(site.parts().iter().flat_map(Polygon::edges), buffer)
    }

    /// Pins the nodes within the radius to point away from the centre.
    pub fn pin_radial(&self, Radial { centre, radius }: Radial) -> Result<Field> {
        check::not_negative("the radius", radius)?;
        let (mut field, reach) = (self.clone(), radius + self.tolerance());
        for j in self.rows(centre.y - reach, centre.y + reach) {
            for index in self.in_row(j, centre.x - reach, centre.x + reach) {
                let outward = self.point_at(index) - centre;
                if outward.length() <= reach {
                    let angle = if outward.length() > self.tolerance() { angle_of(outward) } else { 0.0 };
                    field.nodes.set(index, Node::new(angle, true));
                }
            }
        }
        Ok(field)
    }

    fn pin_bands(&self, segments: impl IntoIterator<Item = [DVec2; 2]>, buffer: f64) -> Result<Field> {
        check::not_negative("the buffer", buffer)?;
        let (mut field, tolerance) = (self.clone(), self.tolerance());
        let mut nearest = FxHashMap::default();
        for segment in segments {
            let mut band = OrientedBox::of_segment(segment);
            band.half += DVec2::new(tolerance, buffer + tolerance);
            let node = Node::new(angle_of(band.axis), true);
            for index in self.in_band(band) {
                let distance = in_axes(band.axis, self.point_at(index) - band.centre).y.abs();
                let least = nearest.entry(index as u32).or_insert(f64::INFINITY);
                if distance < *least - tolerance {
                    *least = distance;
                    field.nodes.set(index, node);
                }
            }
        }
        Ok(field)
    }

    /// Row by row, so that a long slanted band costs no more than the nodes in it.
    fn in_band(&self, band: OrientedBox) -> impl Iterator<Item = usize> {
        let [low, high] = band.aabb(0.0);
        self.rows(low.y, high.y).flat_map(move |j| {
            let north = self.point_at(self.index(0, j)).y - band.centre.y;
            let (mut west, mut east) = (low.x, high.x);
            for (axis, half) in [(band.axis, band.half.x), (band.axis.perp(), band.half.y)] {
                if axis.x != 0.0 {
                    let [one, other] = [-half, half].map(|side| band.centre.x + (side - north * axis.y) / axis.x);
                    (west, east) = (west.max(one.min(other)), east.min(one.max(other)));
                }
            }
            self.in_row(j, west, east)
        })
    }

    fn rows(&self, south: f64, north: f64) -> Range<usize> {
        self.lines_between(south - self.origin.y, north - self.origin.y, self.ny)
    }

    fn in_row(&self, j: usize, west: f64, east: f64) -> Range<usize> {
        let columns = self.lines_between(west - self.origin.x, east - self.origin.x, self.nx);
        self.index(columns.start, j)..self.index(columns.end, j)
    }

    fn lines_between(&self, from: f64, to: f64, last: usize) -> Range<usize> {
        let within = |line: f64| (line as usize).min(last + 1);
        within((from / self.cell).ceil())..within((to / self.cell).floor() + 1.0)
    }
}
