//! Makes higher figures cover lower ones, although they are painted layer by layer.
//!
//! A raster as fine as print tells which figure is on top where. Only a figure that would be painted over a higher one
//! is trimmed, so that most of what is hidden shows again when the layer above it is switched off.

use glam::{DVec2, UVec2};
use psm_geometry::BooleanOp;
use psm_geometry::planar::{Polygon, extent, overlay};
use rayon::prelude::*;

use super::figures::{FLUSH, Figure};

/// Along the longer side of the drawing.
const PIXELS: f64 = 2000.0;
/// In a drawing of more figures, those that are hidden are left out.
const MOST_KEPT: usize = 20_000;

pub struct Painted {
    pub figure: Figure,
    /// Layers are painted in the order of their numbers.
    pub layer: usize,
    pub fill: psm_model::Color,
    pub alpha: f32,
    pub is_visible: bool,
}

/// The figures in the order in which to paint them.
pub fn arrange(mut figures: Vec<Painted>) -> Vec<Painted> {
    let level = |painted: &Painted| (painted.figure.is_cut, painted.figure.level(), painted.layer);
    figures.sort_by_key(level);
    let raster = Raster::around(extent(figures.iter().flat_map(|painted| painted.figure.points())));
    let mut id_buffer = vec![0_u32; raster.size.element_product() as usize];
    let mut heights = vec![f64::NEG_INFINITY; id_buffer.len()];
    for (rank, painted) in figures.iter().enumerate().filter(|(_, painted)| painted.alpha == 1.0) {
        for pixel in raster.spans(&painted.figure.polygons).into_iter().flatten() {
            let height = painted.figure.plane_height(raster.middle(pixel)).min(painted.figure.height);
            // Of two that lie flush, the later one shows.
            if height >= heights[pixel] - FLUSH {
                (id_buffer[pixel], heights[pixel]) = (rank as u32, height);
            }
        }
    }

    // For each figure: whether it shows, and the higher ones that are painted before it.
    let resolve = |(rank, painted): (usize, &Painted)| {
        let mut spans = raster.spans(&painted.figure.polygons);
        let is_subpixel = spans.is_empty();
        if is_subpixel {
            let (min, max) = extent(painted.figure.points());
            let pixel = raster.pixel(min.midpoint(max));
            spans.push(pixel..pixel + 1);
        }
        let runs = spans.into_iter().flat_map(|span| id_buffer[span].chunk_by(u32::eq));
        let mut tops: Vec<_> = runs.map(|run| run[0] as usize).collect();
        tops.sort_unstable();
        tops.dedup();
        // What is not in the raster itself is judged by its highest point.
        let is_unrasterised = is_subpixel || painted.alpha < 1.0;
        let is_visible = tops.contains(&rank) || is_unrasterised && tops[0] <= rank || painted.figure.is_cut;
        tops.retain(|&top| (top > rank || !is_unrasterised) && (figures[top].layer, top) < (painted.layer, rank));
        if !is_visible && (!tops.is_empty() || figures.len() > MOST_KEPT) {
            return None;
        }
        let covers: Vec<_> = tops.iter().flat_map(|&top| &figures[top].figure.polygons).cloned().collect();
        let trimmed = (!covers.is_empty()).then(|| overlay(&painted.figure.polygons, &covers, BooleanOp::Subtract));
        Some((is_visible, trimmed))
    };
    let resolved: Vec<_> = figures.par_iter().enumerate().map(resolve).collect();

    let keep = |(painted, resolved): (Painted, Option<(bool, Option<_>)>)| {
        let (is_visible, trimmed) = resolved?;
        let polygons = trimmed.unwrap_or(painted.figure.polygons);
        Some(Painted { is_visible, figure: Figure { polygons, ..painted.figure }, ..painted })
    };
    let mut kept: Vec<_> = figures.into_iter().zip(resolved).filter_map(keep).collect();
    kept.retain(|painted| !painted.figure.is_empty());
    kept.sort_by_key(|painted| painted.layer);
    kept
}

struct Raster {
    origin: DVec2,
    pixels_per_metre: f64,
    size: UVec2,
}

impl Raster {
    fn around((min, max): (DVec2, DVec2)) -> Raster {
        let span = (max - min).max(DVec2::splat(1e-9));
        let pixels_per_metre = PIXELS / span.max_element();
        Raster { origin: min, pixels_per_metre, size: (span * pixels_per_metre).as_uvec2() + 1 }
    }

    fn pixel(&self, point: DVec2) -> usize {
        let at = ((point - self.origin) * self.pixels_per_metre).as_uvec2().min(self.size - 1);
        (at.y * self.size.x + at.x) as usize
    }

    fn middle(&self, pixel: usize) -> DVec2 {
        let at = UVec2::new(pixel as u32 % self.size.x, pixel as u32 / self.size.x);
        self.origin + (at.as_dvec2() + 0.5) / self.pixels_per_metre
    }

    /// The runs of pixels whose middles lie inside.
    fn spans(&self, polygons: &[Polygon]) -> Vec<std::ops::Range<usize>> {
        let mut crossings = Vec::new();
        for edge in polygons.iter().flat_map(Polygon::edges) {
            let [a, b] = edge.map(|point| (point - self.origin) * self.pixels_per_metre);
            let (low, high) = if a.y < b.y { (a, b) } else { (b, a) };
            for row in low.y.round() as u32..(high.y.round() as u32).min(self.size.y) {
                let x = low.x + (high.x - low.x) * (f64::from(row) + 0.5 - low.y) / (high.y - low.y);
                crossings.push((row * self.size.x + (x.round() as u32).min(self.size.x)) as usize);
            }
        }
        crossings.sort_unstable();
        crossings.chunks_exact(2).map(|pair| pair[0]..pair[1]).filter(|span| !span.is_empty()).collect()
    }
}
