//! A page as the entities of a DXF file, at full size.

use std::io::{self, Write};

use glam::DVec2;
use indexmap::IndexMap;
use psm_geometry::planar::extent;
use psm_model::Color;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub use super::dxf_frame::{DimensionStyle, Header};
use super::dxf_frame::{DxfWriter, MODEL_SPACE, groups, true_color};
use super::{Dimension, Extent, Fill, Group, INK, Layer, Mark, Page, Pen, Purpose, Text, font, opened};
use crate::text::rounded;

/// The weights that the format allows, in hundredths of a millimetre.
const LINE_WEIGHTS: [i16; 11] = [5, 9, 13, 15, 18, 20, 25, 30, 35, 50, 70];

/// The groups of a page with their points in the file's coordinates, and with `colors` for some of their layers.
pub fn write(groups: &[Group], colors: &[(&str, Color)], header: &Header, out: &mut dyn Write) -> io::Result<()> {
    let mut layers = IndexMap::<&str, Color, FxBuildHasher>::from_iter(colors.iter().copied());
    groups.iter().for_each(|group| _ = layers.entry(group.layer.name()).or_insert(INK));
    let mut taken = FxHashSet::from_iter(["0".to_owned()]);
    let table: Vec<_> = layers.iter().map(|(name, &color)| (layer_name(name, &mut taken), color)).collect();
    let name = |layer: &Layer| &*table[layers.get_index_of(layer.name()).unwrap_or_default()].0;

    let marks = || groups.iter().flat_map(|group| group.marks.iter().map(move |mark| (&group.layer, mark)));
    let dimensions = marks().filter_map(|(_, mark)| if let Mark::Dimension(one) = mark { Some(one) } else { None });
    let dimensions: Vec<_> = dimensions.collect();
    let entities = groups.iter().flat_map(Group::plain_marks).map(|mark| 1 + lines_of(mark).len()).sum::<usize>();
    let mut file = DxfWriter::start(out, header, bounds(groups), &table, entities, dimensions.len())?;
    for (number, dimension) in dimensions.iter().enumerate() {
        file.block(number, |file, owner| dimension.marks.iter().try_for_each(|mark| file.mark(mark, owner, "0")))?;
    }
    file.begin_entities()?;
    let mut blocks = 0..;
    for (layer, mark) in marks() {
        match mark {
            Mark::Dimension(one) => file.dimension(one, blocks.next().unwrap_or_default(), name(layer))?,
            // The closed outline of a cut stands for these.
            Mark::Stroke(_, pen) if pen.is_cut => {}
            _ => file.mark(mark, MODEL_SPACE, name(layer))?,
        }
    }
    file.finish()
}

/// The groups of a page, with every point moved by a map that keeps angles. That is given a point near those that it is for.
pub fn mapped<M: Fn(DVec2) -> DVec2>(page: Page, map_near: impl Fn(&Layer, DVec2) -> M) -> Vec<Group> {
    fn remap<M: Fn(DVec2) -> DVec2>(mark: &mut Mark, map_near: &dyn Fn(DVec2) -> M) {
        // A map rounds its points, so a direction is taken over some length.
        let turned =
            |at: DVec2, along: DVec2, map: &M| ((map(at + along * 500.0) - map(at)) / 500.0).normalize_and_length();
        match mark {
            Mark::Fill(Fill { rings: lines, .. }) | Mark::Stroke(lines, _) => {
                for line in lines {
                    let map = map_near(line[0]);
                    line.iter_mut().for_each(|point| *point = map(*point));
                }
            }
            Mark::Text(text) => {
                let map = map_near(text.at);
                let (along, stretch) = turned(text.at, text.along, &map);
                (text.at, text.along, text.size) = (map(text.at), along, text.size * stretch);
            }
            Mark::Dimension(Dimension { ends, corner, along, marks }) => {
                let (near, map) = (ends[0], map_near(ends[0]));
                marks.iter_mut().for_each(|mark| remap::<M>(mark, &|_| map_near(near)));
                (*along, *corner, *ends) = (turned(*corner, *along, &map).0, map(*corner), ends.map(&map));
            }
        }
    }
    let mut groups = page.groups;
    for Group { layer, marks } in &mut groups {
        marks.retain(|mark| !matches!(mark, Mark::Fill(Fill { purpose: Purpose::Tint, .. })));
        marks.iter_mut().for_each(|mark| remap(mark, &|near| map_near(layer, near)));
    }
    groups.retain(|group| !group.marks.is_empty());
    groups
}

fn lines_of(mark: &Mark) -> &[Vec<DVec2>] {
    match mark {
        Mark::Fill(Fill { rings: lines, .. }) | Mark::Stroke(lines, _) => lines,
        _ => &[],
    }
}

fn bounds(groups: &[Group]) -> Extent {
    let (min, max) = extent(groups.iter().flat_map(Group::plain_marks).flat_map(lines_of).flatten());
    if min.cmple(max).all() { (min, max) } else { (DVec2::ZERO, DVec2::ONE) }
}

/// CAD programs forbid some signs in a layer's name, limit its length, and take no notice of letter case.
fn layer_name(label: &str, taken: &mut FxHashSet<String>) -> String {
    let is_forbidden = |letter: char| letter.is_control() || r#"<>/\":;?*|,=`"#.contains(letter);
    let wanted = format!("{:.240}", label.replace(is_forbidden, "_"));
    let numbered = (2_u64..).map(|number| format!("{wanted}.{number}"));
    std::iter::once(wanted.clone()).chain(numbered).find(|name| taken.insert(name.to_uppercase())).unwrap_or_default()
}

/// In a TEXT, `%%` starts a code, `%<` a field, `^` a control character and `\U+` or `\M+` a letter by its number.
fn literal(text: &str) -> String {
    let has_codes = text.contains("%%") || text.contains("%<");
    let text = if has_codes { text.replace('%', "%%%") } else { text.into() };
    let text = ["\\U+", "\\u+", "\\M+", "\\m+"]
        .iter()
        .fold(text, |text, code| text.replace(code, &format!("%%092{}", &code[1..])));
    text.replace('^', "^ ")
}

fn degrees(along: DVec2) -> f64 {
    (libm::atan2(along.y, along.x).to_degrees() * 1e9).round() / 1e9 + 0.0
}

impl DxfWriter<'_> {
    fn mark(&mut self, mark: &Mark, owner: usize, layer: &str) -> io::Result<()> {
        match mark {
            Mark::Fill(fill) => {
                self.hatch(fill, owner, layer)?;
                let mut outlines = fill.rings.iter().filter(|_| fill.purpose == Purpose::Cut);
                outlines.try_for_each(|ring| self.polyline((ring, true), Pen::new(0.35, INK), owner, layer))
            }
            Mark::Stroke(lines, pen) => {
                lines.iter().try_for_each(|line| self.polyline(opened(line), *pen, owner, layer))
            }
            Mark::Text(text) => self.text(text, owner, layer),
            Mark::Dimension(_) => Ok(()),
        }
    }

    fn point(&mut self, code: u16, point: DVec2) -> io::Result<()> {
        groups!(self, code => rounded(point.x) + 0.0, code + 10 => rounded(point.y) + 0.0);
        Ok(())
    }

    /// A pen of no width leaves the weight to the layer.
    fn polyline(
        &mut self,
        (points, is_closed): (&[DVec2], bool),
        pen: Pen,
        owner: usize,
        layer: &str,
    ) -> io::Result<()> {
        self.entity("LWPOLYLINE", owner, layer)?;
        if pen.width > 0.0 {
            let nearest =
                LINE_WEIGHTS.into_iter().min_by_key(|weight| (weight - (pen.width * 100.0).round() as i16).abs());
            groups!(self, 370 => nearest.unwrap_or_default());
        }
        groups!(self, 100 => "AcDbPolyline", 90 => points.len(), 70 => u8::from(is_closed));
        points.iter().try_for_each(|&point| self.point(10, point))
    }

    fn hatch(&mut self, fill: &Fill, owner: usize, layer: &str) -> io::Result<()> {
        self.entity("HATCH", owner, layer)?;
        if fill.color != INK {
            groups!(self, 420 => true_color(fill.color));
        }
        groups!(self, 100 => "AcDbHatch", 10 => 0, 20 => 0, 30 => 0, 210 => 0, 220 => 0, 230 => 1);
        groups!(self, 2 => "SOLID", 70 => 1, 71 => 0, 91 => fill.rings.len());
        for ring in &fill.rings {
            let is_outer = psm_geometry::planar::signed_area(ring) > 0.0;
            groups!(self, 92 => 2 + u8::from(is_outer), 72 => 0, 73 => 1, 93 => ring.len());
            ring.iter().try_for_each(|&point| self.point(10, point))?;
            groups!(self, 97 => 0);
        }
        groups!(self, 75 => 0, 76 => 1, 98 => 0);
        Ok(())
    }

    fn text(&mut self, text: &Text, owner: usize, layer: &str) -> io::Result<()> {
        self.entity("TEXT", owner, layer)?;
        groups!(self, 100 => "AcDbText");
        self.point(10, text.start())?;
        groups!(self, 40 => rounded(text.size * font::CAP_HEIGHT), 1 => literal(&text.text), 50 => degrees(text.along));
        groups!(self, 7 => "Standard", 72 => text.align as u8);
        self.point(11, text.at)?;
        groups!(self, 100 => "AcDbText");
        Ok(())
    }

    fn dimension(&mut self, dimension: &Dimension, block: usize, layer: &str) -> io::Result<()> {
        const ROTATED_WITH_OWN_BLOCK: u8 = 32;
        let Dimension { ends, corner, along, marks } = dimension;
        let text = marks.iter().find_map(|mark| if let Mark::Text(text) = mark { Some(text) } else { None });
        let middle = text.map_or(*corner, |text| text.at + text.along.perp() * text.size * font::CAP_HEIGHT / 2.0);
        self.entity("DIMENSION", MODEL_SPACE, layer)?;
        groups!(self, 100 => "AcDbDimension", 2 => DxfWriter::block_name(block));
        self.point(10, *corner)?;
        self.point(11, middle)?;
        groups!(self, 70 => ROTATED_WITH_OWN_BLOCK, 71 => 5, 42 => rounded((ends[1] - ends[0]).dot(*along).abs()));
        groups!(self, 1 => "<>", 3 => "Standard", 100 => "AcDbAlignedDimension");
        self.point(13, ends[0])?;
        self.point(14, ends[1])?;
        groups!(self, 50 => degrees(*along), 100 => "AcDbRotatedDimension");
        Ok(())
    }
}
