//! A page as pixels.

use glam::{DVec2, UVec2};
use image::RgbImage;
use psm_model::Color;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::{Mark, Page, Text, font, opened};

/// Paints the page over a picture, as large as it fits and in its middle.
pub fn paint(page: &Page, picture: &mut RgbImage) {
    let size = UVec2::from(picture.dimensions());
    let Some(mut pixmap) = Pixmap::new(size.x, size.y) else { return };
    let scale = (size.as_dvec2() / page.size).min_element();
    let margin = ((size.as_dvec2() - page.size * scale) / 2.0).as_vec2();
    let place = Transform::from_row(scale as f32, 0.0, 0.0, -scale as f32, margin.x, size.y as f32 - margin.y);
    for mark in page.marks() {
        match mark {
            Mark::Fill(fill) => {
                let path = path(fill.rings.iter().map(|ring| (&ring[..], true)));
                let paint = paint_of(fill.color, fill.alpha);
                path.iter().for_each(|path| pixmap.fill_path(path, &paint, FillRule::Winding, place, None));
            }
            Mark::Stroke(lines, pen) => {
                let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
                let stroke = Stroke { width: pen.width as f32, line_cap, line_join, ..Stroke::default() };
                for path in lines.chunks(64).filter_map(|batch| path(batch.iter().map(|line| opened(line)))) {
                    pixmap.stroke_path(&path, &paint_of(pen.color, 1.0), &stroke, place, None);
                }
            }
            Mark::Text(text) => {
                let paint = paint_of(text.color, 1.0);
                letters(text).iter().for_each(|path| pixmap.fill_path(path, &paint, FillRule::Winding, place, None));
            }
            Mark::Dimension(_) => {}
        }
    }
    for (under, over) in picture.chunks_exact_mut(3).zip(pixmap.data().chunks_exact(4)) {
        for (under, &own) in under.iter_mut().zip(over) {
            *under = own.saturating_add(((u32::from(*under) * u32::from(255 - over[3]) + 127) / 255) as u8);
        }
    }
}

fn paint_of(color: Color, alpha: f32) -> Paint<'static> {
    let [red, green, blue] = color.0.map(|part| (part * 255.0).round() as u8);
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (alpha * 255.0).round() as u8);
    paint
}

fn path<'a>(lines: impl Iterator<Item = (&'a [DVec2], bool)>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (points, is_closed) in lines {
        for (index, at) in points.iter().map(|point| point.as_vec2()).enumerate() {
            if index == 0 { path.move_to(at.x, at.y) } else { path.line_to(at.x, at.y) }
        }
        if is_closed {
            path.close();
        }
    }
    path.finish()
}

fn letters(text: &Text) -> Option<Path> {
    let face = font::face(text.is_bold);
    let units = f64::from(face.units_per_em());
    let mut outline = Outline { path: PathBuilder::new(), x: 0.0 };
    for letter in text.text.chars() {
        face.outline_glyph(font::glyph(letter, text.is_bold), &mut outline);
        outline.x += (font::advance(letter, text.is_bold) * units) as f32;
    }
    let (along, start) = ((text.along * text.size / units).as_vec2(), text.start().as_vec2());
    outline.path.finish()?.transform(Transform::from_row(along.x, along.y, -along.y, along.x, start.x, start.y))
}

/// Letters side by side, in the font's units.
struct Outline {
    path: PathBuilder,
    x: f32,
}

impl ttf_parser::OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
