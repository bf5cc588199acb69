//! A plan or a section on a sheet of paper, to scale.

use std::io::{self, Write};

use glam::DVec2;
use psm_geometry::planar::{Polygon, extent};
use psm_geometry::{Axis, Number};
use psm_import::Result;
use psm_model::{Color, Kind, Model};
use rayon::prelude::*;

use super::elevation::is_elevation;
use super::figures::{ClippedShape, is_plan};
use super::layers::{DRAWN, Layer, layers};
use super::sheet::{INK, LegendRow, Sheet, escaped};
use super::visibility::{Painted, arrange};
use crate::palette::{Look, mixed};
use crate::spec::{Cut, ExportSpec};
use crate::text::PushText;

const BOUNDARY: Color = Color([0.80, 0.16, 0.16]);

/// A layer of lines that are no terminals.
struct Linework {
    name: &'static str,
    color: Color,
    width: f64,
    lines: Vec<Vec<DVec2>>,
}

/// A sheet with the drawing, its scale and its legend.
pub fn write_svg(export: &ExportSpec, out: &mut dyn Write) -> Result<()> {
    let is_elevation = is_elevation(export);
    let (layers, figures) = painted_layers(export, export.cut.is_some() && !is_elevation)?;
    let (mut boundary, drawn) = (site_boundary(export), drawn_lines(export));
    let lines = drawn.iter().chain([&boundary]).flat_map(|linework| &linework.lines).flatten();
    let sheet = Sheet::around(extent(figures.iter().flat_map(|painted| painted.figure.points()).chain(lines)));
    // A red line round each of a thousand footprints would drown them.
    if boundary.lines.len() > 50 {
        boundary.lines.clear();
    }

    let (title, subject) = (export.title(), subject(export.cut, is_elevation));
    let DVec2 { x: width, y: height } = sheet.size;
    writeln!(
        out,
        r##"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}" stroke-linejoin="round">
<title>{}: {subject}</title>
<rect width="{width}" height="{height}" fill="#fff"/>"##,
        escaped(title)
    )?;
    let mut legend = Vec::new();
    write_linework(out, &sheet, &boundary, &mut legend)?;
    for (number, layer) in layers.iter().enumerate() {
        let own = &figures[figures.partition_point(|painted| painted.layer < number)..];
        let own = &own[..own.partition_point(|painted| painted.layer == number)];
        write_layer(out, &sheet, layer, own)?;
        if let Some(&Painted { fill: color, alpha, .. }) = own.iter().rfind(|painted| painted.is_visible) {
            legend.push(LegendRow { name: layer.label, color, alpha, count: Some(layer.count) });
        }
    }
    legend.reverse();
    drawn.iter().try_for_each(|linework| write_linework(out, &sheet, linework, &mut legend))?;
    start_layer(out, "title block", &format!(r#"fill="{INK}" font-family="Helvetica, Arial, sans-serif""#))?;
    sheet.write_panel(out, [title, &subject], &legend, is_plan(export))?;
    Ok(writeln!(out, "</g>\n</svg>")?)
}

/// The layers from the lowest to the highest, and their figures in that order.
fn painted_layers<'a>(export: &ExportSpec<'a>, is_section: bool) -> Result<(Vec<Layer<'a>>, Vec<Painted>)> {
    let layers = layers(export);
    let paint = |&id| -> Result<Vec<Painted>> {
        let Some((terminal, shape, kind)) = export.drawn(id) else { return Ok(Vec::new()) };
        let figures = ClippedShape::of(shape, export)?.map_or_else(Vec::new, |clipped| clipped.surfaces());
        let layer = layers.get_index_of(&terminal.symbol()).unwrap_or_default();
        let color = layers[layer].color_of(&terminal);
        let alpha = Look::of(&terminal).alpha;
        // What lies beyond a cut is paler, so that what is cut stands out.
        let beyond = if is_section && kind == Kind::Solid { mixed(color, Color([1.0; 3]), 0.6) } else { color };
        let painted = figures.into_iter().map(|mut figure| {
            figure.is_cut &= kind != Kind::Void;
            let fill = if figure.is_cut { mixed(color, Color([0.0; 3]), 0.15) } else { beyond };
            Painted { figure, layer, fill, alpha, is_visible: true }
        });
        Ok(painted.collect())
    };
    drop(psm_geometry::memory::Work::Svg.reserve(export.terminals.len()));
    let figures: Vec<_> = export.terminals.par_iter().map(paint).collect();
    let mut figures: Vec<_> = figures.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();

    // Layers that can be seen through come last, as nothing trims what lies under them.
    let mut ranks = vec![(true, i64::MIN); layers.len()];
    for painted in &figures {
        let (is_translucent, top) = &mut ranks[painted.layer];
        (*is_translucent, *top) = (*is_translucent && painted.alpha < 1.0, (*top).max(painted.figure.level()));
    }
    let mut ordered: Vec<_> = layers.into_values().enumerate().collect();
    ordered.sort_by_key(|&(number, _)| ranks[number]);
    let mut positions = vec![0; ordered.len()];
    ordered.iter().enumerate().for_each(|(position, &(number, _))| positions[number] = position);
    figures.iter_mut().for_each(|painted| painted.layer = positions[painted.layer]);
    Ok((ordered.into_iter().map(|(_, layer)| layer).collect(), arrange(figures)))
}

/// The outlines of the sites, in a plan of the whole model.
fn site_boundary(export: &ExportSpec) -> Linework {
    let model: &Model = export.model;
    let is_wanted = export.cut.is_none() && export.terminals.len() == model.terminals().count();
    let sites = model.roots().filter(|&root| is_wanted && model.site(root).is_some());
    let polygons: Vec<_> = sites.flat_map(|root| model.shape(root).plan_polygons(export.segments)).collect();
    let lines = polygons.iter().flat_map(Polygon::rings).map(|ring| [ring, &ring[..1]].concat()).collect();
    Linework { name: "site boundary", color: BOUNDARY, width: 0.6, lines }
}

fn drawn_lines(export: &ExportSpec) -> [Linework; 2] {
    DRAWN.map(|(kind, name, color)| {
        let drawings = export.model.drawings.iter().filter(|drawing| drawing.kind == kind && is_plan(export));
        Linework { name, color, width: 0.2, lines: drawings.flat_map(|drawing| drawing.lines.clone()).collect() }
    })
}

fn subject(cut: Option<Cut>, is_elevation: bool) -> String {
    let Some(Cut { axis, position }) = cut else { return "Plan".into() };
    match axis {
        Axis::X if is_elevation => "Elevation, looking west".into(),
        Axis::Z if is_elevation => "Elevation, looking north".into(),
        Axis::X => format!("Section at x = {} m, looking west", Number(position)),
        Axis::Y => format!("Plan, cut at y = {} m", Number(position)),
        Axis::Z => format!("Section at z = {} m, looking north", Number(position)),
    }
}

fn start_layer(out: &mut dyn Write, name: &str, style: &str) -> io::Result<()> {
    // No label has a hyphen, so no two ids are the same.
    let (id, name) = (escaped(&name.replace(' ', "-")), escaped(name));
    writeln!(out, r#"<g id="{id}" inkscape:groupmode="layer" inkscape:label="{name}" {style}>"#)
}

fn write_layer(out: &mut dyn Write, sheet: &Sheet, layer: &Layer, figures: &[Painted]) -> io::Result<()> {
    // Small things get a finer pen, or a wall of bricks would be black.
    let polygons = figures.iter().flat_map(|painted| &painted.figure.polygons);
    let mut sizes: Vec<_> = polygons.map(|polygon| sheet.length(polygon.area().abs().sqrt())).collect();
    sizes.sort_by(f64::total_cmp);
    let pen = (sizes.get(sizes.len() / 2).map_or(0.18, |size| size / 24.0).clamp(0.02, 0.18) * 100.0).round() / 100.0;
    start_layer(out, layer.label, &format!(r#"stroke="{INK}" stroke-width="{pen}" fill-rule="evenodd""#))?;
    let mut text = Vec::new();
    for Painted { figure, fill, alpha, .. } in figures {
        text.clear();
        text.push_text(r#"<path d=""#);
        figure.polygons.iter().flat_map(Polygon::rings).for_each(|ring| push_path(&mut text, sheet, ring, "Z"));
        figure.lines.iter().for_each(|line| push_path(&mut text, sheet, line, ""));
        write!(text, r#"" fill="{}""#, fill.hex())?;
        if *alpha < 1.0 {
            write!(text, r#" fill-opacity="{alpha}""#)?;
        }
        if figure.is_cut {
            write!(text, r#" class="cut" stroke-width="{}""#, 2.0 * pen)?;
        }
        text.push_text("/>\n");
        out.write_all(&text)?;
    }
    writeln!(out, "</g>")
}

fn write_linework(out: &mut dyn Write, sheet: &Sheet, work: &Linework, legend: &mut Vec<LegendRow>) -> io::Result<()> {
    if work.lines.is_empty() {
        return Ok(());
    }
    let style =
        format!(r#"fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round""#, work.color.hex(), work.width);
    start_layer(out, work.name, &style)?;
    for line in &work.lines {
        let mut text = br#"<path d=""#.to_vec();
        push_path(&mut text, sheet, line, "\"/>\n");
        out.write_all(&text)?;
    }
    legend.push(LegendRow { name: work.name, color: work.color, alpha: 1.0, count: None });
    writeln!(out, "</g>")
}

fn push_path(text: &mut Vec<u8>, sheet: &Sheet, points: &[DVec2], end: &str) {
    for (index, &point) in points.iter().enumerate() {
        let at = (sheet.place(point) * 1000.0).round() / 1000.0;
        text.push_text(if index == 0 { "M" } else { "L" });
        text.push_number(at.x);
        text.push_text(" ");
        text.push_number(at.y);
    }
    text.push_text(end);
}
