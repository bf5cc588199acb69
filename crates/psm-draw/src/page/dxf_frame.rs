//! The header, tables and dictionaries that an AutoCAD 2007 DXF file must have around its entities.
//!
//! The `dxf` crate is not used for writing: it stamps each drawing with the clock and with random ids.

use std::io::{self, Write};

use psm_model::Color;

use super::{Extent, INK};

/// Handles that other records refer to. The blocks of dimensions follow, and then all others.
pub const MODEL_SPACE: usize = 1;
const SPACES: [(&str, usize); 2] = [("*Model_Space", MODEL_SPACE), ("*Paper_Space", 2)];
const ROOT: usize = 3;
const GROUPS: usize = 4;
const PLOT_STYLES: usize = 5;
const PLOT_STYLE: usize = 6;
const FIRST_BLOCK: usize = 0x10;
/// More than the records that every file has.
const FIXED_RECORDS: usize = 0x40;

/// Writes group codes and their values, each on its own line.
macro_rules! groups {
    ($writer:expr, $($code:expr => $value:expr),+ $(,)?) => {{
        $(write!($writer.out, "{:>3}\n{}\n", $code, $value)?;)+
    }};
}

pub(super) use groups;

pub struct Header {
    /// The value of `$INSUNITS`.
    pub units: i16,
    /// The name of the coordinate system.
    pub system: Option<String>,
    pub dimensions: Option<DimensionStyle>,
}

/// What makes a dimension that is edited or added in CAD look like the others.
#[derive(Clone, Copy)]
pub struct DimensionStyle {
    /// The file's units in a millimetre of paper.
    pub scale: f64,
    /// From the file's units to the figure that is shown.
    pub factor: f64,
    pub decimals: usize,
}

pub struct DxfWriter<'a> {
    pub(super) out: &'a mut dyn Write,
    next_handle: usize,
}

fn hex(handle: usize) -> String {
    format!("{handle:X}")
}

pub fn true_color(color: Color) -> u32 {
    color.0.iter().fold(0, |rgb, part| rgb << 8 | u32::from((part * 255.0).round() as u8))
}

impl<'a> DxfWriter<'a> {
    /// Up to where the `blocks` of its dimensions go.
    pub fn start(
        out: &'a mut dyn Write,
        header: &Header,
        (min, max): Extent,
        layers: &[(String, Color)],
        entities: usize,
        blocks: usize,
    ) -> io::Result<Self> {
        let (mut file, units) = (DxfWriter { out, next_handle: FIRST_BLOCK + blocks }, header.units);
        let is_metric = !matches!(units, 1..=3 | 10 | 21..);
        groups!(file, 0 => "SECTION", 2 => "HEADER", 9 => "$ACADVER", 1 => "AC1021", 9 => "$DWGCODEPAGE", 3 => "ANSI_1252");
        groups!(file, 9 => "$HANDSEED", 5 => hex(FIRST_BLOCK + FIXED_RECORDS + layers.len() + entities + 4 * blocks));
        groups!(file, 9 => "$INSUNITS", 70 => units, 9 => "$MEASUREMENT", 70 => u8::from(is_metric));
        for (name, corner) in [("$EXTMIN", min), ("$EXTMAX", max)] {
            groups!(file, 9 => name, 10 => corner.x, 20 => corner.y, 30 => 0);
        }
        if let Some(system) = &header.system {
            // Custom properties count only after the name of the last author.
            groups!(file, 9 => "$LASTSAVEDBY", 1 => "psm");
            groups!(file, 9 => "$CUSTOMPROPERTYTAG", 1 => "Coordinate system", 9 => "$CUSTOMPROPERTY", 1 => system);
        }
        groups!(file, 0 => "ENDSEC", 0 => "SECTION", 2 => "CLASSES", 0 => "ENDSEC", 0 => "SECTION", 2 => "TABLES");
        file.tables((min, max), layers, blocks, header.dimensions)?;
        groups!(file, 0 => "ENDSEC", 0 => "SECTION", 2 => "BLOCKS");
        SPACES.iter().try_for_each(|&(name, space)| file.named_block(name, space, |_, _| Ok(())))?;
        Ok(file)
    }

    pub fn block_name(number: usize) -> String {
        format!("*D{}", number + 1)
    }

    /// The marks of one dimension. `contents` is given their owner.
    pub fn block(
        &mut self,
        number: usize,
        contents: impl FnOnce(&mut Self, usize) -> io::Result<()>,
    ) -> io::Result<()> {
        self.named_block(&Self::block_name(number), FIRST_BLOCK + number, contents)
    }

    fn named_block(
        &mut self,
        name: &str,
        record: usize,
        contents: impl FnOnce(&mut Self, usize) -> io::Result<()>,
    ) -> io::Result<()> {
        self.entity("BLOCK", record, "0")?;
        groups!(self, 100 => "AcDbBlockBegin", 2 => name, 70 => u8::from(record >= FIRST_BLOCK));
        groups!(self, 10 => 0, 20 => 0, 30 => 0, 3 => name, 1 => "");
        contents(self, record)?;
        self.entity("ENDBLK", record, "0")?;
        groups!(self, 100 => "AcDbBlockEnd");
        Ok(())
    }

    pub fn begin_entities(&mut self) -> io::Result<()> {
        groups!(self, 0 => "ENDSEC", 0 => "SECTION", 2 => "ENTITIES");
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        let [root, groups, styles, style] = [ROOT, GROUPS, PLOT_STYLES, PLOT_STYLE].map(hex);
        groups!(self, 0 => "ENDSEC", 0 => "SECTION", 2 => "OBJECTS");
        groups!(self, 0 => "DICTIONARY", 5 => root, 330 => 0, 100 => "AcDbDictionary", 281 => 1);
        groups!(self, 3 => "ACAD_GROUP", 350 => groups, 3 => "ACAD_PLOTSTYLENAME", 350 => styles);
        groups!(self, 0 => "DICTIONARY", 5 => groups, 330 => root, 100 => "AcDbDictionary", 281 => 1);
        groups!(self, 0 => "ACDBDICTIONARYWDFLT", 5 => styles, 330 => root, 100 => "AcDbDictionary", 281 => 1);
        groups!(self, 3 => "Normal", 350 => style, 100 => "AcDbDictionaryWithDefault", 340 => style);
        groups!(self, 0 => "ACDBPLACEHOLDER", 5 => style, 330 => styles, 0 => "ENDSEC", 0 => "EOF");
        Ok(())
    }

    fn tables(
        &mut self,
        (min, max): Extent,
        layers: &[(String, Color)],
        blocks: usize,
        style: Option<DimensionStyle>,
    ) -> io::Result<()> {
        let (middle, view_height) = (min.midpoint(max), (max - min).max_element() * 1.1);
        self.table("VPORT", "Viewport", &["*Active"], |file, _| {
            groups!(file, 10 => 0, 20 => 0, 11 => 1, 21 => 1, 12 => middle.x, 22 => middle.y);
            groups!(file, 16 => 0, 26 => 0, 36 => 1, 40 => view_height, 41 => 1.5);
            Ok(())
        })?;
        self.table("LTYPE", "Linetype", &["ByBlock", "ByLayer", "Continuous"], |file, _| {
            groups!(file, 3 => "", 72 => 65, 73 => 0, 40 => 0);
            Ok(())
        })?;
        let names: Vec<_> = layers.iter().map(|(name, _)| &**name).chain(["0"]).collect();
        self.table("LAYER", "Layer", &names, |file, index| {
            groups!(file, 62 => 7);
            // Colour 7 is black on white and white on black.
            if let Some(&(_, color)) = layers.get(index).filter(|(_, color)| *color != INK) {
                groups!(file, 420 => true_color(color));
            }
            groups!(file, 6 => "Continuous", 370 => -3, 390 => hex(PLOT_STYLE));
            Ok(())
        })?;
        self.table("STYLE", "TextStyle", &["Standard"], |file, _| {
            groups!(file, 40 => 0, 41 => 1, 50 => 0, 71 => 0, 42 => 2.5, 3 => "arial.ttf", 4 => "");
            Ok(())
        })?;
        self.table("VIEW", "View", &[], |_, _| Ok(()))?;
        self.table("UCS", "UCS", &[], |_, _| Ok(()))?;
        self.table("APPID", "RegApp", &["ACAD"], |_, _| Ok(()))?;
        self.table("DIMSTYLE", "DimStyle", &["Standard"], |file, _| {
            if let Some(DimensionStyle { scale, factor, decimals }) = style {
                // Ticks for arrows, and the figure above its line.
                groups!(file, 40 => scale, 42 => 1, 44 => 1, 73 => 0, 74 => 0, 77 => 1, 140 => 1.8, 142 => 0.7);
                groups!(file, 144 => factor, 147 => 0.7, 271 => decimals, 278 => u32::from('.'));
            }
            Ok(())
        })?;
        let blocks: Vec<_> = (0..blocks).map(Self::block_name).collect();
        let names: Vec<_> = SPACES.iter().map(|&(name, _)| name).chain(blocks.iter().map(String::as_str)).collect();
        self.table("BLOCK_RECORD", "Block", &names, |_, _| Ok(()))
    }

    fn table(
        &mut self,
        kind: &str,
        class: &str,
        names: &[&str],
        details: impl Fn(&mut Self, usize) -> io::Result<()>,
    ) -> io::Result<()> {
        let table = self.handle();
        groups!(self, 0 => "TABLE", 2 => kind, 5 => table, 330 => 0, 100 => "AcDbSymbolTable", 70 => names.len());
        if kind == "DIMSTYLE" {
            groups!(self, 100 => "AcDbDimStyleTable");
        }
        for (index, name) in names.iter().enumerate() {
            let of_block = || SPACES.get(index).map_or_else(|| FIRST_BLOCK + index - SPACES.len(), |&(_, space)| space);
            let handle = if kind == "BLOCK_RECORD" { hex(of_block()) } else { self.handle() };
            let handle_code = if kind == "DIMSTYLE" { 105 } else { 5 };
            groups!(self, 0 => kind, handle_code => handle, 330 => table, 100 => "AcDbSymbolTableRecord");
            groups!(self, 100 => format!("AcDb{class}TableRecord"), 2 => name, 70 => 0);
            details(self, index)?;
        }
        groups!(self, 0 => "ENDTAB");
        Ok(())
    }

    /// What all entities start with.
    pub fn entity(&mut self, kind: &str, owner: usize, layer: &str) -> io::Result<()> {
        let handle = self.handle();
        groups!(self, 0 => kind, 5 => handle, 330 => hex(owner), 100 => "AcDbEntity", 8 => layer);
        Ok(())
    }

    fn handle(&mut self) -> String {
        self.next_handle += 1;
        hex(self.next_handle - 1)
    }
}
