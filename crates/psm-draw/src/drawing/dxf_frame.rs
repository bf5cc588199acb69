//! The header, tables and dictionaries that an AutoCAD 2007 DXF file must have around its entities.
//!
//! The `dxf` crate is not used for writing: it stamps each drawing with the clock and with random ids.

use std::io::{self, Write};

use glam::DVec2;
use psm_model::Color;

/// Handles that other records refer to. All others are counted on from `FIRST_FREE`.
const SPACES: [(&str, usize); 2] = [("*Model_Space", 1), ("*Paper_Space", 2)];
const ROOT: usize = 3;
const GROUPS: usize = 4;
const PLOT_STYLES: usize = 5;
const PLOT_STYLE: usize = 6;
const FIRST_FREE: usize = 0x10;
/// More than the records that every file has.
const FIXED_RECORDS: usize = 0x40;

/// Writes group codes and their values, each on its own line.
macro_rules! groups {
    ($writer:expr, $($code:expr => $value:expr),+ $(,)?) => {{
        $(write!($writer.out, "{:>3}\n{}\n", $code, $value)?;)+
    }};
}

pub struct DxfWriter<'a> {
    out: &'a mut dyn Write,
    next_handle: usize,
}

fn hex(handle: usize) -> String {
    format!("{handle:X}")
}

impl<'a> DxfWriter<'a> {
    pub fn start(
        out: &'a mut dyn Write,
        units: i16,
        system: Option<String>,
        (min, max): (DVec2, DVec2),
        layers: &[(String, Color)],
        entities: usize,
    ) -> io::Result<Self> {
        let mut file = DxfWriter { out, next_handle: FIRST_FREE };
        let is_metric = !matches!(units, 1..=3 | 10 | 21..);
        groups!(file, 0 => "SECTION", 2 => "HEADER", 9 => "$ACADVER", 1 => "AC1021", 9 => "$DWGCODEPAGE", 3 => "ANSI_1252");
        groups!(file, 9 => "$HANDSEED", 5 => hex(FIRST_FREE + FIXED_RECORDS + layers.len() + entities));
        groups!(file, 9 => "$INSUNITS", 70 => units, 9 => "$MEASUREMENT", 70 => u8::from(is_metric));
        for (name, corner) in [("$EXTMIN", min), ("$EXTMAX", max)] {
            groups!(file, 9 => name, 10 => corner.x, 20 => corner.y, 30 => 0);
        }
        if let Some(system) = system {
            // Custom properties count only after the name of the last author.
            groups!(file, 9 => "$LASTSAVEDBY", 1 => "psm");
            groups!(file, 9 => "$CUSTOMPROPERTYTAG", 1 => "Coordinate system", 9 => "$CUSTOMPROPERTY", 1 => system);
        }
        groups!(file, 0 => "ENDSEC", 0 => "SECTION", 2 => "CLASSES", 0 => "ENDSEC", 0 => "SECTION", 2 => "TABLES");
        file.tables(min.midpoint(max), (max - min).max_element() * 1.1, layers)?;
        groups!(file, 0 => "ENDSEC", 0 => "SECTION", 2 => "BLOCKS");
        for (name, space) in SPACES {
            file.entity("BLOCK", space, "0", "AcDbBlockBegin")?;
            groups!(file, 2 => name, 70 => 0, 10 => 0, 20 => 0, 30 => 0, 3 => name, 1 => "");
            file.entity("ENDBLK", space, "0", "AcDbBlockEnd")?;
        }
        groups!(file, 0 => "ENDSEC", 0 => "SECTION", 2 => "ENTITIES");
        Ok(file)
    }

    pub fn polyline(&mut self, layer: &str, points: &[DVec2], is_closed: bool) -> io::Result<()> {
        self.entity("LWPOLYLINE", SPACES[0].1, layer, "AcDbPolyline")?;
        groups!(self, 90 => points.len(), 70 => u8::from(is_closed));
        for point in points {
            groups!(self, 10 => point.x + 0.0, 20 => point.y + 0.0);
        }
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

    fn tables(&mut self, middle: DVec2, view_height: f64, layers: &[(String, Color)]) -> io::Result<()> {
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
            if let Some((_, color)) = layers.get(index) {
                groups!(file, 420 => color.0.iter().fold(0, |rgb, part| rgb << 8 | u32::from((part * 255.0).round() as u8)));
            }
            groups!(file, 6 => "Continuous", 370 => -3, 390 => hex(PLOT_STYLE));
            Ok(())
        })?;
        self.table("STYLE", "TextStyle", &["Standard"], |file, _| {
            groups!(file, 40 => 0, 41 => 1, 50 => 0, 71 => 0, 42 => 2.5, 3 => "txt", 4 => "");
            Ok(())
        })?;
        self.table("VIEW", "View", &[], |_, _| Ok(()))?;
        self.table("UCS", "UCS", &[], |_, _| Ok(()))?;
        self.table("APPID", "RegApp", &["ACAD"], |_, _| Ok(()))?;
        self.table("DIMSTYLE", "DimStyle", &["Standard"], |_, _| Ok(()))?;
        self.table("BLOCK_RECORD", "Block", &SPACES.map(|(name, _)| name), |_, _| Ok(()))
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
            let handle = if kind == "BLOCK_RECORD" { hex(SPACES[index].1) } else { self.handle() };
            let handle_code = if kind == "DIMSTYLE" { 105 } else { 5 };
            groups!(self, 0 => kind, handle_code => handle, 330 => table, 100 => "AcDbSymbolTableRecord");
            groups!(self, 100 => format!("AcDb{class}TableRecord"), 2 => name, 70 => 0);
            details(self, index)?;
        }
        groups!(self, 0 => "ENDTAB");
        Ok(())
    }

    fn entity(&mut self, kind: &str, owner: usize, layer: &str, class: &str) -> io::Result<()> {
        let handle = self.handle();
        groups!(self, 0 => kind, 5 => handle, 330 => hex(owner), 100 => "AcDbEntity", 8 => layer, 100 => class);
        Ok(())
    }

    fn handle(&mut self) -> String {
        self.next_handle += 1;
        hex(self.next_handle - 1)
    }
}
