//! Pages as a PDF, with a bookmark for each.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use glam::DVec2;
use indexmap::IndexSet;
use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str, TextStr};
use psm_import::Result;
use psm_model::Color;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::pdf_fonts::Subset;
use super::{Mark, Page, opened};

const POINTS_PER_MILLIMETRE: f64 = 72.0 / 25.4;

/// What the pages share.
struct Resources {
    fonts: [Subset; 2],
    /// In percent.
    opacities: IndexSet<u8, FxBuildHasher>,
}

pub fn write(pages: &[Page], out: &mut dyn Write) -> Result<()> {
    let mut resources = Resources { fonts: [false, true].map(Subset::new), opacities: IndexSet::default() };
    let contents: Vec<_> = pages.iter().map(|page| content(page, &mut resources)).collect();
    let contents = contents.par_iter().map(|content| deflated(content)).collect::<io::Result<Vec<_>>>()?;

    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, outline, info, regular, bold] = [(); 6].map(|()| next.bump());
    let ids: Vec<_> = pages.iter().map(|_| [(); 3].map(|()| next.bump())).collect();
    let mut root = pdf.catalog(catalog);
    root.pages(tree).outlines(outline);
    // A sheet that the printer fits to its paper is no longer to scale.
    root.viewer_preferences().pair(Name(b"PrintScaling"), Name(b"None"));
    drop(root);
    pdf.document_info(info).title(TextStr(pages.first().map_or("", |page| &page.titles[0]))).creator(TextStr("psm"));

    let mut all = pdf.pages(tree);
    all.kids(ids.iter().map(|[page, ..]| *page)).count(pages.len() as i32);
    let mut shared = all.resources();
    shared.fonts().pairs(resources.fonts.iter().map(Subset::name).zip([regular, bold]));
    let mut states = shared.ext_g_states();
    for &percent in &resources.opacities {
        let name = opacity_name(percent);
        states.insert(Name(name.as_bytes())).dict().pair(Name(b"ca"), f32::from(percent) / 100.0);
    }
    drop(states);
    drop(shared);
    drop(all);

    let bookmark = |at: usize| ids.get(at).map(|[.., bookmark]| *bookmark);
    if let (Some(first), Some(last)) = (bookmark(0), bookmark(ids.len().wrapping_sub(1))) {
        pdf.outline(outline).first(first).last(last).count(ids.len() as i32);
    }
    for (at, ((page, content), &[id, stream, own])) in pages.iter().zip(&contents).zip(&ids).enumerate() {
        let size = (page.size * POINTS_PER_MILLIMETRE).as_vec2();
        pdf.page(id).parent(tree).media_box(Rect::new(0.0, 0.0, size.x, size.y)).contents(stream);
        pdf.stream(stream, content).filter(Filter::FlateDecode);
        let mut item = pdf.outline_item(own);
        item.title(TextStr(&page.titles[1])).parent(outline);
        bookmark(at.wrapping_sub(1)).into_iter().for_each(|before| _ = item.prev(before));
        bookmark(at + 1).into_iter().for_each(|after| _ = item.next(after));
        item.dest().page(id).fit();
    }
    for (font, id) in resources.fonts.iter().zip([regular, bold]) {
        font.write(&mut pdf, id, &mut next)?;
    }
    Ok(out.write_all(&pdf.finish())?)
}

pub(super) fn deflated(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn opacity_name(percent: u8) -> String {
    format!("Opacity{percent}")
}

fn content(page: &Page, resources: &mut Resources) -> Vec<u8> {
    let (mut content, unit) = (Content::new(), POINTS_PER_MILLIMETRE as f32);
    content.transform([unit, 0.0, 0.0, unit, 0.0, 0.0]);
    content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
    let parts = |color: Color| color.0.map(|part| (part * 1e3).round() / 1e3);
    for mark in page.marks() {
        match mark {
            Mark::Fill(fill) => {
                let [red, green, blue] = parts(fill.color);
                content.save_state().set_fill_rgb(red, green, blue);
                if fill.alpha < 1.0 {
                    let percent = (fill.alpha * 100.0).round() as u8;
                    resources.opacities.insert(percent);
                    content.set_parameters(Name(opacity_name(percent).as_bytes()));
                }
                fill.rings.iter().for_each(|ring| add_path(&mut content, (ring, true)));
                content.fill_nonzero().restore_state();
            }
            Mark::Stroke(lines, pen) => {
                let [red, green, blue] = parts(pen.color);
                content.set_stroke_rgb(red, green, blue).set_line_width(pen.width as f32);
                // Viewers are slow with one path of very many lines.
                for batch in lines.chunks(256) {
                    batch.iter().for_each(|line| add_path(&mut content, opened(line)));
                    content.stroke();
                }
            }
            Mark::Text(text) => {
                let ([red, green, blue], font) = (parts(text.color), &mut resources.fonts[usize::from(text.is_bold)]);
                let ([x, y], along) = (rounded(text.start()), text.along.as_vec2());
                content.begin_text().set_fill_rgb(red, green, blue).set_font(font.name(), text.size as f32);
                content.set_text_matrix([along.x, along.y, -along.y, along.x, x, y]);
                content.show(Str(&font.encode(&text.text))).end_text();
            }
            Mark::Dimension(_) => {}
        }
    }
    content.finish().into_vec()
}

fn rounded(point: DVec2) -> [f32; 2] {
    ((point * 1e3).round() / 1e3).as_vec2().into()
}

fn add_path(content: &mut Content, (points, is_closed): (&[DVec2], bool)) {
    for (at, [x, y]) in points.iter().copied().map(rounded).enumerate() {
        if at == 0 {
            content.move_to(x, y)
        } else {
            content.line_to(x, y)
        };
    }
    if is_closed {
        content.close_path();
    }
}
