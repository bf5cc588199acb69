//! The paper, the scale, and the panel beside the drawing. Lengths are millimetres, with y downward.

use std::io::{self, Write};

use glam::{DVec2, dvec2};
use psm_geometry::Number;
use psm_model::Color;

const MARGIN: f64 = 10.0;
const PANEL: f64 = 64.0;
const PADDING: f64 = 6.0;
const ROW: f64 = 6.0;
pub const INK: &str = "#26262a";

/// Of those that allow the largest scale, the first is taken.
const PAPERS: [(&str, DVec2); 3] =
    [("A4", dvec2(297.0, 210.0)), ("A3", dvec2(420.0, 297.0)), ("A3", dvec2(297.0, 420.0))];

pub struct Sheet {
    paper: &'static str,
    pub size: DVec2,
    /// 500 for 1:500.
    scale: f64,
    /// The point of the model that lies in the middle of the drawing.
    middle: DVec2,
}

pub struct LegendRow<'a> {
    pub name: &'a str,
    pub color: Color,
    pub alpha: f32,
    /// `None` for a line.
    pub count: Option<usize>,
}

impl Sheet {
    pub fn around((min, max): (DVec2, DVec2)) -> Sheet {
        let (min, max) = if min.cmple(max).all() { (min, max) } else { (DVec2::ZERO, DVec2::splat(10.0)) };
        let sheets = PAPERS.map(|(paper, size)| {
            let room = size - dvec2(PANEL, 0.0) - 2.0 * (MARGIN + PADDING);
            let scale = standard_scale(((max - min) * 1000.0 / room).max_element());
            Sheet { paper, size, scale, middle: min.midpoint(max) }
        });
        let [first, others @ ..] = sheets;
        others.into_iter().fold(first, |best, sheet| if sheet.scale < best.scale { sheet } else { best })
    }

    pub fn length(&self, metres: f64) -> f64 {
        metres * 1000.0 / self.scale
    }

    pub fn place(&self, point: DVec2) -> DVec2 {
        (self.size - dvec2(PANEL, 0.0)) / 2.0 + (point - self.middle) * dvec2(1.0, -1.0) * self.length(1.0)
    }

    pub fn write_panel(
        &self,
        out: &mut dyn Write,
        [title, subject]: [&str; 2],
        legend: &[LegendRow],
        has_north: bool,
    ) -> io::Result<()> {
        let inner = self.size - 2.0 * MARGIN;
        let edge = self.size.x - MARGIN - PANEL;
        let (left, foot) = (edge + PADDING, self.size.y - MARGIN - 54.0);
        writeln!(
            out,
            r#"<path d="M{MARGIN} {MARGIN}h{}v{}H{MARGIN}zM{edge} {MARGIN}v{1}M{edge} {foot}h{PANEL}m0 30h-{PANEL}" fill="none" stroke="{INK}" stroke-width="0.35"/>"#,
            inner.x, inner.y
        )?;
        write_legend(out, dvec2(left, MARGIN + 10.0), foot - 4.0, legend)?;
        if has_north {
            write_north_arrow(out, dvec2(edge + PANEL - 11.0, foot + 10.0))?;
        }
        let ratio = if self.scale < 1.0 { [1.0 / self.scale, 1.0] } else { [1.0, self.scale] }.map(Number);
        let scale = format!("{}:{} on {}", ratio[0], ratio[1], self.paper);
        write_text(out, dvec2(left, foot + 11.0), r#"font-size="3.5""#, &scale)?;
        self.write_scale_bar(out, dvec2(left, foot + 20.0))?;
        write_text(out, dvec2(left, foot + 41.0), r#"font-size="4.6" font-weight="bold""#, &shortened(title, 17))?;
        write_text(out, dvec2(left, foot + 47.5), r#"font-size="2.6""#, subject)
    }

    fn write_scale_bar(&self, out: &mut dyn Write, at: DVec2) -> io::Result<()> {
        let longest = 50.0 / self.length(1.0);
        let decade = libm::exp10(libm::log10(longest * 1.0001).floor());
        let fits = |&(digit, _): &(f64, u32)| digit * decade <= longest * 1.0001;
        let (digit, parts) = [(5.0, 5), (4.0, 4), (2.0, 4)].into_iter().find(fits).unwrap_or((1.0, 5));
        let metres = digit * decade;
        let part = self.length(metres) / f64::from(parts);
        writeln!(out, r#"<g id="scale-bar">"#)?;
        for step in 0..parts {
            let (x, fill) = (Number(at.x + part * f64::from(step)), if step % 2 == 0 { INK } else { "#fff" });
            let size = format!(r#"width="{}" height="1.6""#, Number(part));
            writeln!(out, r#"<rect x="{x}" y="{}" {size} fill="{fill}" stroke="{INK}" stroke-width="0.18"/>"#, at.y)?;
        }
        let (amount, unit) = match metres {
            ..1.0 => (metres * 1000.0, "mm"),
            2000.0.. => (metres / 1000.0, "km"),
            _ => (metres, "m"),
        };
        let marks = [(0.0, "0".into()), (self.length(metres), format!("{} {unit}", Number(amount)))];
        for (offset, text) in marks {
            write_text(out, at + dvec2(offset, 5.2), r#"font-size="2.5" text-anchor="middle""#, &text)?;
        }
        writeln!(out, "</g>")
    }
}

/// The first of the scales on an architect's or a surveyor's rule that is no larger than 1:`least`.
fn standard_scale(least: f64) -> f64 {
    let least = least.max(0.01);
    let decade = libm::exp10(libm::log10(least).floor());
    let steps: &[f64] = match decade.round() as u64 {
        1000 => &[1.0, 1.25, 2.0, 2.5, 5.0],
        10.. => &[1.0, 2.0, 2.5, 5.0],
        _ => &[1.0, 2.0, 5.0],
    };
    steps.iter().find(|&&step| step * decade >= least).unwrap_or(&10.0) * decade
}

fn write_legend(out: &mut dyn Write, top: DVec2, bottom: f64, rows: &[LegendRow]) -> io::Result<()> {
    writeln!(out, r#"<g id="sheet-legend">"#)?;
    write_text(out, top, r#"font-size="3.5" font-weight="bold""#, "Legend")?;
    let room = ((bottom - top.y) / ROW) as usize - 1;
    let shown = if rows.len() > room { room - 1 } else { rows.len() };
    let line = |row: usize| top + dvec2(0.0, 2.0 + ROW * (row + 1) as f64);
    for (at, row) in rows[..shown].iter().enumerate().map(|(number, row)| (line(number), row)) {
        let (x, color) = (at.x, row.color.hex());
        if let Some(count) = row.count {
            let paint = format!(r#"fill="{color}" fill-opacity="{}" stroke="{INK}" stroke-width="0.13""#, row.alpha);
            writeln!(out, r#"<rect x="{x}" y="{}" width="7" height="4" {paint}/>"#, at.y - 3.0)?;
            let style = r##"font-size="2.5" text-anchor="end" fill="#707075""##;
            write_text(out, at + dvec2(PANEL - 2.0 * PADDING, 0.0), style, &count.to_string())?;
        } else {
            writeln!(out, r#"<path d="M{x} {}h7" stroke="{color}" stroke-width="0.4"/>"#, at.y - 1.0)?;
        }
        write_text(out, at + dvec2(10.0, 0.0), r#"font-size="3""#, &shortened(row.name, 18))?;
    }
    if shown < rows.len() {
        write_text(out, line(shown), r#"font-size="3""#, &format!("and {} more", rows.len() - shown))?;
    }
    writeln!(out, "</g>")
}

fn write_north_arrow(out: &mut dyn Write, at: DVec2) -> io::Result<()> {
    writeln!(out, r#"<g id="north-arrow" transform="translate({} {})">"#, at.x, at.y)?;
    writeln!(out, r#"<path d="M0-3l3 9-3-2-3 2z" fill="none" stroke="{INK}" stroke-width="0.25"/>"#)?;
    writeln!(out, r#"<path d="M0-3v7l-3 2z"/>"#)?;
    write_text(out, dvec2(0.0, -4.2), r#"font-size="3.2" text-anchor="middle""#, "N")?;
    writeln!(out, "</g>")
}

fn write_text(out: &mut dyn Write, at: DVec2, style: &str, text: &str) -> io::Result<()> {
    writeln!(out, r#"<text x="{}" y="{}" {style}>{}</text>"#, Number(at.x), Number(at.y), escaped(text))
}

fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() > most { format!("{text:.0$}…", most - 1) } else { text.into() }
}

/// Text for an XML element or a double-quoted attribute.
pub fn escaped(text: &str) -> String {
    let text = text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
