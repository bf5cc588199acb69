//! A page as SVG, with a layer for each group.

use std::io::{self, Write};

use glam::DVec2;
use psm_geometry::Number;

use super::{Layer, Mark, Page, Purpose, Text, font, opened};
use crate::text::PushText;

pub fn write(page: &Page, out: &mut dyn Write) -> io::Result<()> {
    let (DVec2 { x: width, y: height }, [project, drawing]) =
        (page.size, page.titles.each_ref().map(|one| escaped(one)));
    writeln!(
        out,
        r##"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}" stroke-linejoin="round" stroke-linecap="round" font-family="'Noto Sans', Helvetica, Arial, sans-serif">
<title>{project}: {drawing}</title>
<rect width="{width}" height="{height}" fill="#fff"/>"##
    )?;
    let mut text = Vec::new();
    for group in &page.groups {
        let name = if let Layer::Lines(label) = &group.layer { &format!("{label} lines") } else { group.layer.name() };
        // No label has a hyphen, so no two ids are the same.
        let (id, name) = (escaped(&name.replace(' ', "-")), escaped(name));
        writeln!(out, r#"<g id="{id}" inkscape:groupmode="layer" inkscape:label="{name}">"#)?;
        for mark in group.plain_marks() {
            text.clear();
            push_mark(&mut text, mark, height)?;
            out.write_all(&text)?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

fn push_mark(out: &mut Vec<u8>, mark: &Mark, height: f64) -> io::Result<()> {
    let class = |is_cut| if is_cut { r#" class="cut""# } else { "" };
    match mark {
        Mark::Fill(fill) => {
            out.push_text(r#"<path d=""#);
            fill.rings.iter().for_each(|ring| push_path(out, (ring, true), height));
            write!(out, r#"" fill="{}"{}"#, fill.color.hex(), class(fill.purpose == Purpose::Cut))?;
            if fill.alpha < 1.0 {
                write!(out, r#" fill-opacity="{}""#, fill.alpha)?;
            }
            writeln!(out, "/>")
        }
        // XML readers limit the length of an attribute.
        Mark::Stroke(lines, pen) => lines.chunks(1024).try_for_each(|batch| {
            out.push_text(r#"<path d=""#);
            batch.iter().for_each(|line| push_path(out, opened(line), height));
            let (color, width) = (pen.color.hex(), Number(pen.width));
            writeln!(out, r#"" fill="none" stroke="{color}" stroke-width="{width}"{}/>"#, class(pen.is_cut))
        }),
        Mark::Text(text) => push_text(out, text, height),
        Mark::Dimension(_) => Ok(()),
    }
}

fn push_text(out: &mut Vec<u8>, text: &Text, height: f64) -> io::Result<()> {
    let [x, y] = on_screen(text.at, height).to_array().map(Number);
    write!(out, r#"<text x="{x}" y="{y}" font-size="{}" fill="{}""#, Number(text.size), text.color.hex())?;
    out.push_text(["", r#" text-anchor="middle""#, r#" text-anchor="end""#][text.align as usize]);
    out.push_text(if text.is_bold { r#" font-weight="bold""# } else { "" });
    let degrees = (libm::atan2(-text.along.y, text.along.x).to_degrees() * 1e3).round() / 1e3;
    if degrees != 0.0 {
        write!(out, r#" transform="rotate({degrees} {x} {y})""#)?;
    }
    writeln!(out, ">{}</text>", escaped(&text.text))
}

fn on_screen(point: DVec2, height: f64) -> DVec2 {
    (point.with_y(height - point.y) * 1e3).round() / 1e3
}

fn push_path(out: &mut Vec<u8>, (points, is_closed): (&[DVec2], bool), height: f64) {
    for (index, at) in points.iter().map(|&point| on_screen(point, height)).enumerate() {
        out.push_text(if index == 0 { "M" } else { "L" });
        out.push_number(at.x);
        out.push_text(" ");
        out.push_number(at.y);
    }
    out.push_text(if is_closed { "Z" } else { "" });
}

/// Text for an XML element or a double-quoted attribute.
fn escaped(text: &str) -> String {
    font::one_line(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
