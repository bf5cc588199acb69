//! The outline of each shape for itself, for other programs to go on with.

use glam::{DVec2, dvec2};
use psm_geometry::{Bounds, connected_components, in_plan};
use psm_import::{CadMap, Result};
use psm_model::{Kind, Terminal};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::layers::DRAWN;
use super::view::{cut_frame, smoothness};
use crate::page::{Group, INK, Layer, Mark, Pen};
use crate::projection::{Facet, Target, Window, Wire, borders, chains, plan_lines};
use crate::spec::{Cut, ExportSpec};

/// A closed one ends where it starts.
type Lines = Vec<Vec<DVec2>>;

/// In the coordinates that `cad_map` gives.
pub fn groups(export: &ExportSpec, cad_map: &CadMap) -> Result<Vec<Group>> {
    drop(psm_geometry::memory::Work::Dxf.reserve(export.terminals.len()));
    let terminals: Vec<_> = export.terminals.iter().filter_map(|&id| Some(export.drawn(id)?.0)).collect();
    let map_of =
        |terminal: &Terminal| cad_map.at(export.model.site(terminal.node()), in_plan(terminal.shape().frame.origin));
    let whole = |terminal: &Terminal| {
        let (shape, map) = (terminal.shape(), map_of(terminal));
        let polygons = shape.plan_polygons(export.segments);
        let lines = if polygons.is_empty() {
            plan_lines(&shape.to_mesh(export.segments).out_of(&shape.frame))
        } else {
            Vec::new()
        };
        let rings = map.polygons(&polygons).into_iter().flatten().map(|ring| [&ring[..], &ring[..1]].concat());
        rings.chain(lines.iter().map(|line| line.map(|point| map.point(point)).into())).collect()
    };
    let mapped = |(mut lines, terminal): (Lines, &Terminal)| {
        let map = map_of(terminal);
        lines.iter_mut().flatten().for_each(|point| *point = map.point(*point));
        lines
    };
    let outlines: Vec<Lines> = match export.cut {
        None => terminals.par_iter().map(whole).collect(),
        Some(cut) => at_cut(&terminals, cut, export.segments)?.into_par_iter().zip(&terminals).map(mapped).collect(),
    };
    // A pen of no width leaves the weight to the layer.
    let group = |layer, color, lines: Lines| {
        (!lines.is_empty()).then(|| Group { layer, marks: vec![Mark::Stroke(lines, Pen::new(0.0, color))] })
    };
    let mut groups = Vec::from_iter(
        terminals.iter().zip(outlines).filter_map(|(one, lines)| group(Layer::Lines(one.label().into()), INK, lines)),
    );
    for (kind, name, color) in DRAWN.into_iter().filter(|_| export.cut.is_none_or(Cut::is_level)) {
        let mut lines = Lines::new();
        for drawing in export.model.drawings.iter().filter(|drawing| drawing.kind == kind) {
            for line in drawing.lines.iter().filter(|line| line.len() > 1) {
                let map = cad_map.at(drawing.site, line[0]);
                lines.push(line.iter().map(|&point| map.point(point)).collect());
            }
        }
        groups.extend(group(Layer::Added(name), color, lines));
    }
    Ok(groups)
}

/// What is cut of each, and in a plan the sheets below. If no solid is cut: each smooth surface, as far as it is seen.
fn at_cut(terminals: &[Terminal], cut: Cut, segments: u32) -> Result<Vec<Lines>> {
    let frame = cut_frame(cut.axis, terminals.first().map_or(DVec2::ZERO, |first| in_plan(first.shape().frame.origin)));
    let depth = frame.to_local(cut.axis.unit() * cut.position).z;
    let target = |(rank, terminal): (usize, &Terminal)| Target {
        bounds: terminal.shape().bounds_in(&frame),
        cut: depth,
        setback: 0.0,
        rank: rank as u64,
        is_opaque: terminal.kind() != Kind::Void,
    };
    let targets: Vec<_> = terminals.par_iter().enumerate().map(target).collect();
    let all = targets.iter().fold(Bounds::EMPTY, |all, target| all.join(target.bounds));
    let all = all.grown(0.01 * all.size().length());
    let window = Window { frame, extent: (all.min.truncate(), all.max.truncate()), segments };
    let (tolerance, offset) =
        (window.tolerance(), dvec2(frame.origin.dot(frame.axes.x_axis), frame.origin.dot(frame.axes.y_axis)));
    let lines = |facets: &[Facet], wires: &[Wire], smooth: f64| {
        let wires = wires.iter().map(|wire| wire.ends.map(|end| end.truncate()).into());
        let mut lines: Lines = surfaces(facets, smooth, tolerance).into_iter().chain(wires).collect();
        lines.iter_mut().flatten().for_each(|point| *point += offset);
        lines
    };

    let alone = |(terminal, target): (&Terminal, &Target)| -> Result<(Lines, bool)> {
        let (is_sheet, is_met) = (
            terminal.kind() == Kind::Sheet,
            (target.bounds.min.z - tolerance..target.bounds.max.z + tolerance).contains(&depth),
        );
        let is_whole = is_sheet && (cut.is_level() || target.bounds.size().z < tolerance);
        if !(is_met || is_sheet && cut.is_level()) {
            return Ok(Default::default());
        }
        let mut seen = window.see(&[Target { is_opaque: true, ..*target }], |_| terminal.shape())?;
        let is_whole = is_whole && !seen.wires.iter().any(|wire| wire.is_cut);
        seen.opaque.retain(|facet| facet.is_cut || is_whole);
        seen.wires.retain(|wire| wire.is_cut || is_whole);
        Ok((lines(&seen.opaque, &seen.wires, -1.0), !is_sheet && !seen.opaque.is_empty()))
    };
    let sections =
        terminals.par_iter().zip(&targets).map(alone).collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?;
    let shows_solid = |(terminal, target): (&Terminal, &Target)| {
        terminal.kind() != Kind::Sheet && target.bounds.min.z < depth - tolerance
    };
    if sections.iter().any(|(_, is_cut)| *is_cut) || cut.is_level() && !terminals.iter().zip(&targets).any(shows_solid)
    {
        return Ok(sections.into_iter().map(|(lines, _)| lines).collect());
    }
    let seen = window.see(&targets, |at| terminals[at].shape())?;
    let mut own = vec![(Vec::new(), Vec::new()); terminals.len()];
    seen.opaque.into_iter().chain(seen.clear).for_each(|facet| own[facet.target as usize].0.push(facet));
    seen.wires.into_iter().for_each(|wire| own[wire.target as usize].1.push(wire));
    Ok(own.par_iter().map(|(facets, wires)| lines(facets, wires, smoothness(segments))).collect())
}

/// The outlines of the groups of facets that meet at no bend with a cosine below `smooth`.
fn surfaces(facets: &[Facet], smooth: f64, tolerance: f64) -> Lines {
    let borders = borders(facets, tolerance).concat();
    let joints = borders.iter().filter_map(|border| {
        let sides = [border.sides[0]?, border.sides[1]?];
        let [left, right] = sides.map(|side| &facets[side as usize]);
        let step = (left.depth_at(border.ends[0]) - right.depth_at(border.ends[0])).abs()
            * left.normal().z.min(right.normal().z);
        (left.normal().dot(right.normal()) >= smooth && step < 100.0 * tolerance).then_some(sides)
    });
    let (numbers, mut outlines) = (connected_components(facets.len(), joints), FxHashMap::<u32, Vec<_>>::default());
    for border in &borders {
        let (sides, [from, to]) = (border.sides.map(|side| Some(numbers[side? as usize])), border.ends);
        for (surface, ends) in sides.into_iter().zip([[from, to], [to, from]]).filter(|_| sides[0] != sides[1]) {
            surface.into_iter().for_each(|surface| outlines.entry(surface).or_default().push(ends));
        }
    }
    (0..facets.len() as u32)
        .filter_map(|surface| outlines.get(&surface))
        .flat_map(|outline| chains(outline, true, tolerance))
        .collect()
}
