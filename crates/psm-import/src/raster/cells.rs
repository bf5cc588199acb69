//! The numbers of a raster, kept in the blocks and the type that its file has them in.

use glam::UVec2;
use tiff::decoder::DecodingResult;

const MOST_CELLS: u64 = 250_000_000;
pub const CLIP_IT: &str = "clip it to the site in a GIS, or with gdal_translate -projwin";

#[derive(Debug)]
pub struct Cells {
    pub size: UVec2,
    /// Blocks at the far edges are cut short.
    pub block_size: UVec2,
    /// Row by row. One that has no data at all may be missing.
    pub blocks: Vec<Option<DecodingResult>>,
    pub no_data: f64,
    pub scale: f64,
    pub offset: f64,
}

impl Cells {
    pub fn value(&self, cell: UVec2) -> f64 {
        let (block, within) = (cell / self.block_size, cell % self.block_size);
        let width = self.block_size.x.min(self.size.x - block.x * self.block_size.x);
        let at = (within.y * width + within.x) as usize;
        let stored = match &self.blocks[(block.y * self.size.x.div_ceil(self.block_size.x) + block.x) as usize] {
            None => f64::NAN,
            Some(DecodingResult::U8(numbers)) => numbers[at].into(),
            Some(DecodingResult::U16(numbers)) => numbers[at].into(),
            Some(DecodingResult::U32(numbers)) => numbers[at].into(),
            Some(DecodingResult::U64(numbers)) => numbers[at] as f64,
            Some(DecodingResult::I8(numbers)) => numbers[at].into(),
            Some(DecodingResult::I16(numbers)) => numbers[at].into(),
            Some(DecodingResult::I32(numbers)) => numbers[at].into(),
            Some(DecodingResult::I64(numbers)) => numbers[at] as f64,
            Some(DecodingResult::F16(numbers)) => numbers[at].into(),
            Some(DecodingResult::F32(numbers)) => numbers[at].into(),
            Some(DecodingResult::F64(numbers)) => numbers[at],
        };
        if stored == self.no_data { f64::NAN } else { stored * self.scale + self.offset }
    }
}

/// The size that a file claims, unless it is past the limit.
pub fn checked_size(size: UVec2) -> Result<UVec2, String> {
    if u64::from(size.x) * u64::from(size.y) > MOST_CELLS {
        let millions = MOST_CELLS / 1_000_000;
        return Err(format!("it has {} × {} cells, and the limit is {millions} million; {CLIP_IT}", size.x, size.y));
    }
    Ok(size)
}
