//! Esri ASCII grids: a header of names and numbers, then the heights row by row from the north.

use glam::{DAffine2, DMat2, DVec2, dvec2, uvec2};
use psm_geometry::Number;
use psm_geometry::memory::{self, Need};
use rustc_hash::FxHashMap;
use tiff::decoder::DecodingResult;

use super::cells::{Cells, checked_size};
use super::{Raster, USUAL_NO_DATA};
use crate::models::text::{decode, numbered_lines, shown};

const NAMES: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];

pub fn read(bytes: &[u8]) -> Result<Raster, String> {
    let text = decode(bytes);
    let mut words =
        numbered_lines(&text).flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word))).peekable();
    let (mut header, mut numbers) = (Header::default(), Numbers::default());
    while let Some(name) = words.peek().and_then(|(_, word)| name_of(word)) {
        let Some((line, word)) = words.nth(1) else { break };
        header.0.insert(name, numbers.read(line, word)?);
    }
    if header.0.is_empty() {
        return Err(
            "it is neither a GeoTIFF nor an Esri ASCII grid, which begins with `ncols`; QGIS can save either".into()
        );
    }
    // A misspelt name ends the header, and is a better clue than what is then missing.
    words.peek().map(|&(line, word)| numbers.read(line, word)).transpose()?;

    let size = checked_size(uvec2(header.count("ncols")?, header.count("nrows")?))?;
    let cell = dvec2(header.cell_size("dx")?, header.cell_size("dy")?);
    let corner =
        dvec2(header.edge(["xllcorner", "xllcenter"], cell.x)?, header.edge(["yllcorner", "yllcenter"], cell.y)?);
    let mut heights = Vec::new();
    for (line, word) in words {
        memory::grow(&mut heights, 1, Need::Ground);
        heights.push(numbers.read(line, word)?);
    }
    if heights.len() != size.element_product() as usize {
        let (count, columns, rows) = (heights.len(), size.x, size.y);
        return Err(format!(
            "it has {count} heights, but its header promises {columns} × {rows}; correct `ncols` and `nrows`, or \
             export it again if it was cut short"
        ));
    }
    let no_data = header.0.get("nodata_value").copied().unwrap_or(USUAL_NO_DATA);
    let blocks = vec![Some(DecodingResult::F64(heights))];
    let north_west = corner + DVec2::Y * cell.y * f64::from(size.y);
    Ok(Raster {
        cells: Cells { size, block_size: size, blocks, no_data, scale: 1.0, offset: 0.0 },
        to_file: DAffine2::from_mat2_translation(DMat2::from_diagonal(dvec2(cell.x, -cell.y)), north_west),
        crs: None,
        grid_unit: None,
        height_unit: None,
        warnings: Vec::new(),
    })
}

fn name_of(word: &str) -> Option<&'static str> {
    NAMES.into_iter().find(|name| name.eq_ignore_ascii_case(word))
}

#[derive(Default)]
struct Header(FxHashMap<&'static str, f64>);

impl Header {
    fn number(&self, name: &str) -> Result<f64, String> {
        let missing = || format!("its header has no `{name}`; add that line, or export it again");
        self.0.get(name).copied().ok_or_else(missing)
    }

    fn count(&self, name: &str) -> Result<u32, String> {
        match self.number(name)? {
            count if count >= 1.0 && count.fract() == 0.0 => Ok(count as u32),
            count => Err(format!("its `{name}` is {}, but must be a whole number from 1 up", Number(count))),
        }
    }

    /// `own` is the name for one axis, which cells that are not square have.
    fn cell_size(&self, own: &str) -> Result<f64, String> {
        let name = if self.0.contains_key(own) { own } else { "cellsize" };
        match self.number(name)? {
            size if size > 0.0 => Ok(size),
            size => Err(format!("its `{name}` is {}, but must be more than 0", Number(size))),
        }
    }

    fn edge(&self, [corner, centre]: [&str; 2], cell_size: f64) -> Result<f64, String> {
        self.0.get(centre).map_or_else(|| self.number(corner), |centre| Ok(centre - cell_size / 2.0))
    }
}

/// Reads numbers that all have one decimal mark, so that a comma between thousands is not taken for one.
#[derive(Default)]
struct Numbers {
    has_points: bool,
    has_commas: bool,
}

impl Numbers {
    fn read(&mut self, line: usize, word: &str) -> Result<f64, String> {
        let number = word.parse().ok().or_else(|| {
            self.has_commas |= word.contains(',');
            word.replacen(',', ".", 1).parse().ok()
        });
        self.has_points = self.has_points || word.contains('.');
        match number {
            None => Err(format!(
                "line {line}: {} is not a number; a grid has only its header, and then heights with spaces between them",
                shown(word)
            )),
            Some(_) if self.has_points && self.has_commas => Err(format!(
                "line {line}: at {}, it has numbers with points and numbers with commas; write all with a decimal \
                 point, and nothing between the thousands",
                shown(word)
            )),
            Some(number) => Ok(number),
        }
    }
}
