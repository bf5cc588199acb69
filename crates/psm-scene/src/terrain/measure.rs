//! Heights and volumes. They are exact, since on each piece that clipping leaves, the ground is one plane.

use glam::DVec2;
use psm_geometry::planar::{ring_edges, signed_area};

use super::facet::{Facet, TOUCHING, middle_unless_thin};
use super::scan::Run;
use super::surface::Surface;
use super::{Footprint, Gap, Terrain};

/// Of the ground under a footprint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heights {
    /// Anywhere under it, its outline included.
    pub lowest: f64,
    /// Likewise.
    pub highest: f64,
    /// By plan area, or by length if it has none.
    pub mean: f64,
}

/// The volumes between the ground and a sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Earthworks {
    /// Where the ground is above the sheet.
    pub cut: f64,
    /// Where it is below.
    pub fill: f64,
}

impl Terrain<'_> {
    /// At a plan point.
    pub fn height(self, point: DVec2) -> Result<f64, Gap> {
        Ok(Surface::new(self.grid, point).facet_at(point)?.plane()(point))
    }

    /// The angle from level, the steepest way. On a fold it is that of one side.
    pub fn slope(self, point: DVec2) -> Result<f64, Gap> {
        Ok(libm::atan(Surface::new(self.grid, point).facet_at(point)?.gradient().length()))
    }

    /// About how many cells the work on a footprint visits, told without doing it.
    pub fn cells_under(self, footprint: &Footprint) -> Result<usize, Gap> {
        let mut surface = Surface::new(self.grid, footprint.start().unwrap_or_default());
        let mut cells = footprint.points.len() as f64;
        let triangles = footprint.facets.iter().map(|facet| facet.corners);
        for [a, b, c] in triangles.chain(footprint.lines.iter().map(|&[from, to]| [from, to, to])) {
            let places = [surface.place(a)?, surface.place(b)?, surface.place(c)?];
            cells +=
                1.0 + signed_area(&places).abs() + ring_edges(&places).map(|[from, to]| from.distance(to)).sum::<f64>();
        }
        Ok(cells as usize)
    }

    /// `None` for the footprint of an empty shape.
    pub fn heights(self, footprint: &Footprint) -> Result<Option<Heights>, Gap> {
        let Some(start) = footprint.start() else { return Ok(None) };
        let mut surface = Surface::new(self.grid, start);
        let mut tally = Tally { lowest: f64::INFINITY, highest: f64::NEG_INFINITY, sum: 0.0, weight: 0.0 };
        for facet in &footprint.facets {
            surface.for_each_piece(facet, |ring, ground| {
                let height = ground.plane();
                tally.add(ring.iter().map(|&corner| height(corner)), integral(ring, &height), signed_area(ring));
            })?;
        }
        for &[from, to] in &footprint.lines {
            for stretch in surface.folds_along([from, to])?.windows(2) {
                let ends = [stretch[0], stretch[1]].map(|share| from.lerp(to, share));
                let heights = ends.map(surface.facet_at(ends[0].midpoint(ends[1]))?.plane());
                let length = ends[0].distance(ends[1]);
                tally.add(heights, heights[0].midpoint(heights[1]) * length, length);
            }
        }
        for &point in &footprint.points {
            let height = surface.facet_at(point)?.plane()(point);
            tally.add([height], height, 1.0);
        }
        let Tally { lowest, highest, sum, weight } = tally;
        if weight > 0.0 {
            Ok(Some(Heights { lowest, highest, mean: (sum / weight).max(lowest).min(highest) }))
        } else {
            Err(Gap::NoData(start))
        }
    }

    /// With upright sides at the outline of the sheet, which comes from [`Footprint::of_sheet`].
    pub fn earthworks(self, sheet: &Footprint) -> Result<Earthworks, Gap> {
        let mut surface = Surface::new(self.grid, sheet.start().unwrap_or_default());
        let (mut total, mut part) = (Earthworks::default(), Vec::new());
        for facet in &sheet.facets {
            let design = facet.plane();
            surface.for_each_piece(facet, |ring, ground| {
                let height = ground.plane();
                for (volume, sign) in [(&mut total.cut, 1.0), (&mut total.fill, -1.0)] {
                    let depth = |point| sign * (height(point) - design(point));
                    clip(ring, depth, &mut part);
                    *volume += integral(&part, depth).max(0.0);
                }
            })?;
        }
        Ok(total)
    }
}

struct Tally {
    lowest: f64,
    highest: f64,
    sum: f64,
    weight: f64,
}

impl Tally {
    fn add(&mut self, corners: impl IntoIterator<Item = f64>, sum: f64, weight: f64) {
        for height in corners {
            (self.lowest, self.highest) = (self.lowest.min(height), self.highest.max(height));
        }
        self.sum += sum;
        self.weight += weight;
    }
}

impl Surface<'_> {
    /// Visits the convex ring that a triangle has in common with each facet of the ground.
    fn for_each_piece(&mut self, triangle: &Facet, mut visit: impl FnMut(&[DVec2], &Facet)) -> Result<(), Gap> {
        let (mut ring, mut spare) = (Vec::new(), Vec::new());
        for run in self.scan(ring_edges(&triangle.corners))? {
            for ground in run.quads().flat_map(|quad| self.facets(quad)) {
                ring.clear();
                ring.extend(ground.corners);
                for [from, to] in ring_edges(&triangle.corners).filter(|_| !run.is_inside) {
                    clip(&ring, |point| (to - from).perp_dot(point - from), &mut spare);
                    std::mem::swap(&mut ring, &mut spare);
                }
                if ground.has_data() && ring.len() >= 3 {
                    visit(&ring, &ground);
                } else if let Some(point) = middle_unless_thin(&ring) {
                    return Err(Gap::NoData(point));
                }
            }
        }
        Ok(())
    }

    /// Shares of the way along a line, from 0 to 1, between which the ground under it is straight.
    fn folds_along(&mut self, [from, to]: [DVec2; 2]) -> Result<Vec<f64>, Gap> {
        let mut shares = vec![0.0, 1.0];
        for quad in self.scan([[from, to]].into_iter())?.iter().flat_map(Run::quads) {
            for facet in self.facets(quad) {
                let crossings =
                    ring_edges(&facet.corners).map(|[a, b]| (b - a).perp_dot(a - from) / (b - a).perp_dot(to - from));
                shares.extend(
                    crossings
                        .filter(|share| (0.0..1.0).contains(share))
                        .filter(|&share| facet.depth(from.lerp(to, share)) > -TOUCHING),
                );
            }
        }
        shares.sort_by(f64::total_cmp);
        shares.dedup();
        Ok(shares)
    }
}

/// Leaves in `kept` the part of a convex ring where a linear function is not negative.
fn clip(ring: &[DVec2], depth: impl Fn(DVec2) -> f64, kept: &mut Vec<DVec2>) {
    kept.clear();
    let Some(mut before) = ring.last().map(|&point| (point, depth(point))) else { return };
    for here in ring.iter().map(|&point| (point, depth(point))) {
        if (before.1 < 0.0) != (here.1 < 0.0) {
            kept.push(before.0 + (here.0 - before.0) * (before.1 / (before.1 - here.1)));
        }
        if here.1 >= 0.0 {
            kept.push(here.0);
        }
        before = here;
    }
}

/// Of a linear function over a convex ring.
fn integral(ring: &[DVec2], value: impl Fn(DVec2) -> f64) -> f64 {
    let fan = ring.windows(2).skip(1).map(|pair| [ring[0], pair[0], pair[1]]);
    fan.map(|[a, b, c]| signed_area(&[a, b, c]) * (value(a) + value(b) + value(c)) / 3.0).sum()
}
