//! The letters that a PDF uses, as embedded subsets of the font.

use indexmap::IndexSet;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Name, Pdf, Rect, Ref, Str};
use psm_import::{Error, Result};
use rustc_hash::FxBuildHasher;
use subsetter::GlyphRemapper;

use super::font;
use super::pdf::deflated;

const SYSTEM: SystemInfo = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// One weight. Each letter has a code of its own, so that one which the font lacks can still be copied and searched for.
pub struct Subset {
    is_bold: bool,
    letters: IndexSet<char, FxBuildHasher>,
}

impl Subset {
    pub fn new(is_bold: bool) -> Subset {
        Subset { is_bold, letters: IndexSet::from_iter(['\u{fffd}']) }
    }

    /// Among the resources of a page.
    pub fn name(&self) -> Name<'static> {
        Name(if self.is_bold { b"Bold" } else { b"Regular" })
    }

    /// Two bytes for each letter.
    pub fn encode(&mut self, text: &str) -> Vec<u8> {
        let code = |letter| u16::try_from(self.letters.insert_full(letter).0).unwrap_or_default();
        text.chars().map(code).flat_map(u16::to_be_bytes).collect()
    }

    pub fn write(&self, pdf: &mut Pdf, id: Ref, next: &mut Ref) -> Result<()> {
        let [descendant, descriptor, file, unicode, glyph_map] = [(); 5].map(|()| next.bump());
        let (is_bold, face) = (self.is_bold, font::face(self.is_bold));
        let name = Name(if is_bold { b"PSMBLD+NotoSans-Bold" } else { b"PSMREG+NotoSans" });
        let letters = || self.letters.iter().copied().take(1 << 16);

        pdf.type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(unicode);
        pdf.cid_font(descendant)
            .subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(SYSTEM)
            .font_descriptor(descriptor)
            .cid_to_gid_map_stream(glyph_map)
            .widths()
            .consecutive(0, letters().map(|letter| (1e3 * font::advance(letter, is_bold)) as f32));
        let (bounds, thousandths) = (face.global_bounding_box(), 1e3 / f32::from(face.units_per_em()));
        let [left, bottom, right, top, ascent, descent] =
            [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max, face.ascender(), face.descender()]
                .map(|units| f32::from(units) * thousandths);
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(0.0)
            .ascent(ascent)
            .descent(descent)
            .cap_height(1e3 * font::CAP_HEIGHT as f32)
            .stem_v(if is_bold { 160.0 } else { 90.0 })
            .font_file2(file);

        let mut glyphs = GlyphRemapper::new();
        let numbers: Vec<_> =
            letters().flat_map(|one| glyphs.remap(font::glyph(one, is_bold).0).to_be_bytes()).collect();
        pdf.stream(glyph_map, &numbers);
        let subset = subsetter::subset(font::FILES[usize::from(is_bold)], 0, &glyphs);
        let subset = subset.map_err(|cause| Error::Io(std::io::Error::other(cause)))?;
        pdf.stream(file, &deflated(&subset)?).filter(Filter::FlateDecode).pair(Name(b"Length1"), subset.len() as i32);
        let mut meanings = UnicodeCmap::<u16>::new(Name(b"Custom"), SYSTEM);
        letters().zip(0..=u16::MAX).for_each(|(letter, code)| meanings.pair(code, letter));
        pdf.cmap(unicode, &meanings.finish());
        Ok(())
    }
}
