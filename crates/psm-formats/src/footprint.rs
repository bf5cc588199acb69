//! A terminal as a feature of a map: seen from above, in the site file's coordinates, with its properties.

use glam::DVec2;
use psm_draw::ExportSpec;
use psm_draw::drawing::plan_lines;
use psm_geometry::{Shape, in_plan};
use psm_import::FileMap;
use psm_model::Terminal;

/// The properties that every feature has, ahead of its attributes: three of text, and three numbers.
pub(crate) const PROPERTIES: [&str; 6] = ["label", "kind", "path", "base", "height", "volume"];

pub(crate) struct Footprint {
    pub texts: [String; 3],
    pub numbers: [f64; 3],
    pub outline: Outline,
}

/// What covers no ground, such as an upright sheet, is lines or points.
pub(crate) enum Outline {
    /// Each has its outer ring first. A ring ends with its first point.
    Polygons(Vec<Vec<Vec<DVec2>>>),
    Lines(Vec<[DVec2; 2]>),
    Points(Vec<DVec2>),
}

impl Footprint {
    pub fn of(export: &ExportSpec, terminal: Terminal) -> Footprint {
        let shape = terminal.shape();
        let bounds = shape.world_bounds();
        let length = |metres: f64| (metres * 1e9).round() / 1e9 + 0.0;
        let map = FileMap::new(export.georeference, export.model.site(terminal.node()), in_plan(shape.frame.origin));
        Footprint {
            texts: [terminal.label().into(), terminal.kind_name().into(), terminal.path()],
            numbers: [length(bounds.min.y), length(bounds.size().y), shape.volume()],
            outline: Outline::of(&shape, export.segments, map),
        }
    }
}

impl Outline {
    fn of(shape: &Shape, segments: u32, map: FileMap) -> Outline {
        let mut polygons = map.polygons(&shape.plan_polygons(segments));
        if !polygons.is_empty() {
            polygons.iter_mut().flatten().for_each(|ring| ring.push(ring[0]));
            return Outline::Polygons(polygons);
        }
        let mesh = shape.to_mesh(segments).out_of(&shape.frame);
        match &plan_lines(&mesh)[..] {
            [] => Outline::Points(mesh.points.iter().map(|&point| map.point(in_plan(point))).collect()),
            lines => Outline::Lines(lines.iter().map(|line| line.map(|end| map.point(end))).collect()),
        }
    }
}
