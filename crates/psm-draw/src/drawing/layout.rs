//! The paper and the scale of a drawing, and its place on the sheet.

use glam::{DVec2, dvec2};
use psm_import::{Error, Result};
use psm_model::{Paper, Scale};

use super::view::{View, ViewKind};
use crate::page::Extent;

/// Millimetres, like the next.
pub const MARGIN: f64 = 10.0;
/// The width of the title block, which is on the right.
pub const PANEL: f64 = 64.0;
const PADDING: f64 = 4.0;

/// A drawing that is to be fitted.
#[derive(Clone, Copy)]
pub struct Need<'v> {
    pub view: &'v View,
    /// In the view's coordinates.
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub paper: Paper,
    /// Its width and height.
    pub size: DVec2,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub format: Format,
    /// The point of the view that lies in the middle of the drawing's area.
    middle: DVec2,
}

/// The part of a sheet that is not its margin or its title block.
pub fn area(size: DVec2) -> Extent {
    (DVec2::splat(MARGIN + PADDING), size - MARGIN - PADDING - dvec2(PANEL, 0.0))
}

impl Need<'_> {
    /// The millimetres that its dimensions and marks take, on both sides together.
    fn surround(&self) -> DVec2 {
        match self.view.kind {
            ViewKind::Site | ViewKind::Oblique => DVec2::splat(4.0),
            ViewKind::Plan | ViewKind::Storey(_) => DVec2::splat(56.0),
            ViewKind::Elevation | ViewKind::Section => dvec2(68.0, 28.0),
        }
    }

    fn reduction_on(&self, size: DVec2) -> f64 {
        let (low, high) = area(size);
        ((self.extent.1 - self.extent.0) * 1e3 / (high - low - self.surround())).max_element() * (1.0 - 1e-9)
    }
}

impl Format {
    /// One for all of these drawings. With neither given, it is the smallest sheet from A3 up to A1 that allows the
    /// `wanted` reduction.
    pub fn fitting(needs: &[Need], paper: Option<Paper>, scale: Option<Scale>, wanted: f64) -> Result<Format> {
        let worst = |size| needs.iter().map(|need| need.reduction_on(size)).fold(0.0, f64::max);
        let sizes = |paper: Paper| [paper.size(), dvec2(paper.size().y, paper.size().x)];
        let at = |paper, scale: Scale| {
            sizes(paper).into_iter().find(|&size| worst(size) <= scale.reduction()).map(|size| Format {
                paper,
                size,
                scale,
            })
        };
        let largest_on = |paper| {
            let [wide, tall] = sizes(paper).map(|size| Format { paper, size, scale: Scale::standard(worst(size)) });
            if tall.scale < wide.scale { tall } else { wide }
        };
        let Some(scale) = scale else {
            let formats =
                paper.map_or_else(|| Paper::ISO[1..4].to_vec(), |paper| vec![paper]).into_iter().map(largest_on);
            let best =
                formats.reduce(
                    |best, next| if best.scale.reduction() > wanted && next.scale < best.scale { next } else { best },
                );
            return Ok(best.unwrap_or_else(|| largest_on(Paper::ISO[1])));
        };
        let series = paper.map_or(Paper::ISO, Paper::series);
        let smallest = series[1..].iter().find_map(|&paper| at(paper, scale));
        paper.map_or(smallest, |paper| at(paper, scale)).ok_or_else(|| {
            let paper = paper.unwrap_or(series[4]);
            let size = largest_on(paper).size;
            let largest = needs.iter().max_by(|a, b| a.reduction_on(size).total_cmp(&b.reduction_on(size)));
            let (name, fitting) = (largest.map_or("", |need| &need.view.name), largest_on(paper).scale);
            let larger = smallest.map(|format| format!(", and at {scale} on {}", format.paper)).unwrap_or_default();
            Error::Content(format!("\"{name}\" does not fit on {paper} at {scale}; it fits there at {fitting}{larger}"))
        })
    }
}

impl Layout {
    pub fn new(format: Format, (min, max): Extent) -> Layout {
        Layout { format, middle: min.midpoint(max) }
    }

    /// The millimetres of paper for one metre.
    pub fn millimetres(&self) -> f64 {
        self.format.scale.millimetres()
    }

    pub fn area(&self) -> Extent {
        area(self.format.size)
    }

    pub fn on_paper(&self, point: DVec2) -> DVec2 {
        self.area().0.midpoint(self.area().1) + (point - self.middle) * self.millimetres()
    }

    pub fn in_view(&self, on_paper: DVec2) -> DVec2 {
        self.middle + (on_paper - self.area().0.midpoint(self.area().1)) / self.millimetres()
    }
}
