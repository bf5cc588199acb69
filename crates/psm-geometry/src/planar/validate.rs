//! Making a polygon from rings as people give them.

use glam::DVec2;

use super::noding::PlanarGraph;
use super::{Arrangement, Polygon, drop_repeats, is_convex, signed_area, tolerance_among};
use crate::{Error, Number, Result};

const OUTLINE: u32 = 0;
const HOLES: u32 = 1;
const LARGEST_COORDINATE: f64 = 1e12;

impl Polygon {
    /// Takes either winding and repeated points; refuses crossings, stray holes and no area, with coordinates.
    /// Rings may touch. A spike of no width is dropped, and an outline that closes on itself gets a hole.
    pub fn new(outer: Vec<DVec2>, holes: Vec<Vec<DVec2>>) -> Result<Polygon> {
        let mut polygon = Polygon { outer, holes };
        if let Some(&far) =
            polygon.rings().flatten().find(|point| !point.abs().cmple(DVec2::splat(LARGEST_COORDINATE)).all())
        {
            return Err(Error::new(format!("the point {} is too far from the origin", format_point(far)))
                .with_hint(format!("coordinates may be as large as {LARGEST_COORDINATE:e}")));
        }
        let tolerance = tolerance_among(polygon.rings().flatten());
        for (at, ring) in polygon.rings_mut().enumerate() {
            drop_repeats(ring, tolerance);
            if is_a_line(ring, tolerance) {
                return Err(no_area(if at == 0 { "the outline" } else { "a hole" }, ring));
            }
            if (signed_area(ring) > 0.0) != (at == 0) {
                ring[1..].reverse();
            }
        }
        if polygon.holes.is_empty() && is_convex(&polygon.outer) {
            return Ok(polygon);
        }
        polygon.untangled(tolerance)
    }

    fn untangled(self, tolerance: f64) -> Result<Polygon> {
        let edges = self
            .edges()
            .enumerate()
            .map(|(at, [from, to])| if at < self.outer.len() { (OUTLINE, [from, to]) } else { (HOLES, [to, from]) });
        let mut graph = PlanarGraph::new(edges, tolerance);
        graph.cut(|point, changes| {
            Err(match changes.map(|winding_change| winding_change.of(OUTLINE) != 0) {
                [true, true] => crosses_itself(point),
                [false, false] => {
                    Error::new(format!("a hole crosses itself or another hole at {}", format_point(point)))
                }
                _ => Error::new(format!(
                    "a hole crosses the outline at {}, so it is partly outside",
                    format_point(point)
                )),
            })
        })?;
        let count = self.edges().count();
        let is_untouched = graph.points.len() == count && graph.links.len() == count;
        let cells = Arrangement::of_graph(graph);
        if let Some(point) = cells.find(|winding| !(0..=1).contains(&winding.of(OUTLINE))) {
            return Err(crosses_itself(self.pinch().unwrap_or(point)));
        }
        if let Some(point) = cells.find(|winding| !(0..=1).contains(&winding.of(HOLES))) {
            return Err(Error::new(format!(
                "a hole crosses itself or overlaps another hole at {}",
                format_point(point)
            )));
        }
        if let Some(point) = cells.find(|winding| winding.of(HOLES) > winding.of(OUTLINE)) {
            return Err(Error::new(format!("the hole at {} lies outside the outline", format_point(point))));
        }
        if is_untouched {
            return Ok(self);
        }
        let mut parts = cells.area(|winding| winding.of(OUTLINE) > winding.of(HOLES));
        match parts.len() {
            0 => Err(no_area("the polygon", &self.outer)),
            1 => Ok(parts.remove(0)),
            count => {
                let point = format_point(self.pinch().unwrap_or(parts[1].outer[0]));
                Err(Error::new(format!(
                    "the outline touches itself or a hole at {point}, and falls into {count} parts"
                ))
                .with_hint("make each part a polygon of its own"))
            }
        }
    }

    /// A point that the rings pass twice.
    fn pinch(&self) -> Option<DVec2> {
        let mut points: Vec<DVec2> = self.rings().flatten().copied().collect();
        points.sort_by(|a, b| super::segments::cmp_xy(*a, *b));
        points.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
    }
}

fn is_a_line(ring: &[DVec2], tolerance: f64) -> bool {
    let Some(&start) = ring.first() else { return true };
    let offsets = ring.iter().map(|&point| point - start);
    let longest = offsets.clone().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let direction = longest.unwrap_or_default().normalize_or_zero();
    offsets.into_iter().all(|offset| direction.perp_dot(offset).abs() <= tolerance)
}

fn crosses_itself(point: DVec2) -> Error {
    Error::new(format!("the outline crosses itself at {}", format_point(point)))
        .with_hint("list the points in the order in which you would walk round it")
}

fn no_area(what: &str, ring: &[DVec2]) -> Error {
    let mut points: Vec<String> = ring.iter().take(4).map(|&point| format_point(point)).collect();
    points.extend((ring.len() > 4).then(|| "…".to_string()));
    let points = if ring.is_empty() { "it has no points".to_string() } else { points.join(", ") };
    Error::new(format!("{what} has no area: {points}")).with_hint("it needs three points that are not in one line")
}

fn format_point(point: DVec2) -> String {
    format!("({}, {})", Number(point.x), Number(point.y))
}
