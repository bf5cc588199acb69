//! GeoTIFF files of one band. Overviews follow the full image, and are not read.

use std::io::Cursor;

use glam::UVec2;
use psm_geometry::memory::{self, Need};
use tiff::TiffError;
use tiff::decoder::{ChunkType, DecodingResult, Limits};
use tiff::tags::Tag;

use super::cells::{Cells, checked_size};
use super::geo_tags::{GeoTags, Tiff};
use super::{Raster, USUAL_NO_DATA};

const DAMAGED: &str = "it is a TIFF that is damaged or cut short; copy, download or export it again";
const BLACK_IS_ZERO: u64 = 1;
const FLOATING_POINT: u64 = 3;
const MASK: u64 = 4;
/// More than any file has overviews.
const MOST_IMAGES: usize = 64;

pub fn read(bytes: &[u8]) -> Result<Raster, String> {
    let mut tiff = Tiff::new(Cursor::new(bytes)).map_err(damaged)?;
    let size = checked_size(tiff.dimensions().map_err(damaged)?.into())?;
    let storage = Storage::of(&mut tiff)?;
    let tags = GeoTags::read(&mut tiff).map_err(damaged)?;
    let to_file = tags.to_file().ok_or(
        "it is a TIFF that does not say where it lies; export it as a GeoTIFF, or join it with its .tfw file by \
         gdal_translate",
    )?;

    // Each block is checked against the bytes that it has, which is a closer limit.
    let mut tiff = tiff.with_limits(Limits::unlimited());
    let block_size = UVec2::from(tiff.chunk_dimensions());
    let blocks = storage.read_blocks(&mut tiff, bytes.len() as u64)?;
    if tags.no_data().is_none() && has_mask(bytes) {
        return Err(
            "it marks cells without data by a mask; give them a value instead, with gdalwarp -dstnodata -9999".into()
        );
    }
    let (scale, offset) = tags.scale_and_offset();
    let no_data = tags.no_data().unwrap_or(if scale == 1.0 { USUAL_NO_DATA } else { f64::NAN });
    let no_data = if storage.is_float32 { f64::from(no_data as f32) } else { no_data };
    Ok(Raster {
        cells: Cells { size, block_size, blocks, no_data, scale, offset },
        to_file,
        crs: tags.keys.crs()?,
        grid_unit: tags.keys.grid_unit(),
        height_unit: tags.height_unit(),
        warnings: Vec::new(),
    })
}

fn damaged(_: TiffError) -> String {
    DAMAGED.into()
}

/// The first number of a tag.
fn number(tiff: &mut Tiff, tag: Tag) -> Result<Option<u64>, String> {
    Ok(tiff.find_tag_unsigned_vec(tag).map_err(damaged)?.and_then(|numbers| numbers.first().copied()))
}

fn has_mask(bytes: &[u8]) -> bool {
    let Ok(mut tiff) = Tiff::new(Cursor::new(bytes)) else { return false };
    let kinds = std::iter::from_fn(|| tiff.next_image().ok().map(|()| number(&mut tiff, Tag::NewSubfileType)));
    kinds.take(MOST_IMAGES).any(|kind| kind == Ok(Some(MASK)))
}

/// How the heights are stored.
struct Storage {
    bytes_a_cell: u64,
    is_float32: bool,
    /// The most bytes that one byte of the file can stand for.
    greatest_expansion: u64,
}

impl Storage {
    fn of(tiff: &mut Tiff) -> Result<Storage, String> {
        let bits = number(tiff, Tag::BitsPerSample)?.unwrap_or(1);
        if number(tiff, Tag::PhotometricInterpretation)? != Some(BLACK_IS_ZERO) || bits < 8 {
            return Err("it is a picture, with colours and no heights; use the elevation model itself, and in QGIS \
                        export it as raw data"
                .into());
        }
        if let Some(bands @ 2..) = number(tiff, Tag::SamplesPerPixel)? {
            return Err(format!("it has {bands} bands; save only that of the heights, with gdal_translate -b 1"));
        }
        let unknown = |what: &str| {
            format!(
                "its heights are stored as {what}, which psm cannot read; save it again with gdal_translate -ot \
                 Float32 -co COMPRESS=DEFLATE"
            )
        };
        let format = number(tiff, Tag::SampleFormat)?.unwrap_or(1);
        if !matches!((format, bits), (1 | 2, 8) | (1..=FLOATING_POINT, 16 | 32 | 64)) {
            return Err(unknown(&format!("{bits}-bit numbers")));
        }
        let greatest_expansion = match number(tiff, Tag::Compression)?.unwrap_or(1) {
            1 => 1,
            5 => 4096,
            8 | 32946 => 1032,
            32773 => 64,
            6 | 7 => return Err(unknown("JPEG")),
            34887 => return Err(unknown("LERC")),
            34925 => return Err(unknown("LZMA")),
            50000 => return Err(unknown("ZSTD")),
            code => return Err(unknown(&format!("compression {code}"))),
        };
        Ok(Storage { bytes_a_cell: bits / 8, is_float32: (format, bits) == (FLOATING_POINT, 32), greatest_expansion })
    }

    fn read_blocks(&self, tiff: &mut Tiff, file_length: u64) -> Result<Vec<Option<DecodingResult>>, String> {
        let [offsets, lengths] = match tiff.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        }
        .map(|tag| tiff.get_tag_u64_vec(tag).map_err(damaged));
        let block = |(index, (offset, length)): (u32, (u64, u64))| {
            if (offset, length) == (0, 0) {
                return Ok(None);
            }
            let (width, rows) = (tiff.chunk_dimensions().0, tiff.chunk_data_dimensions(index).1);
            let bytes = (u64::from(width) * u64::from(rows)).saturating_mul(self.bytes_a_cell);
            if offset.saturating_add(length) > file_length || bytes > length * self.greatest_expansion {
                return Err(DAMAGED.into());
            }
            memory::claim(bytes.try_into().unwrap_or(usize::MAX), Need::Ground);
            tiff.read_chunk(index).map(Some).map_err(damaged)
        };
        (0..).zip(offsets?.into_iter().zip(lengths?)).map(block).collect()
    }
}
