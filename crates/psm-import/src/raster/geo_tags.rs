//! The tags that make a TIFF a GeoTIFF, and those that GDAL adds.

use std::io::Cursor;

use glam::{DAffine2, DVec2, dvec2};
use tiff::TiffResult;
use tiff::decoder::Decoder;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::geo_keys::{FOOT, GeoKeys, unit_of_code};
use crate::crs::units::SURVEY_FOOT;

pub type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

// Keys.
const RASTER_TYPE: u16 = 1025;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

// A value of the first.
const PIXEL_IS_POINT: u16 = 2;

pub struct GeoTags {
    pub keys: GeoKeys,
    pixel_scale: Vec<f64>,
    tie_points: Vec<f64>,
    transformation: Vec<f64>,
    metadata: String,
    no_data: String,
}

impl GeoTags {
    pub fn read(tiff: &mut Tiff) -> TiffResult<GeoTags> {
        fn tag<T: Default>(tiff: &mut Tiff, tag: Tag, convert: fn(Value) -> TiffResult<T>) -> TiffResult<T> {
            Ok(tiff.find_tag(tag)?.map(convert).transpose()?.unwrap_or_default())
        }
        Ok(GeoTags {
            keys: GeoKeys {
                directory: tag(tiff, Tag::GeoKeyDirectoryTag, Value::into_u16_vec)?,
                doubles: tag(tiff, Tag::GeoDoubleParamsTag, Value::into_f64_vec)?,
                // Its accents may be in any encoding, and most files do not need it.
                texts: tag(tiff, Tag::GeoAsciiParamsTag, Value::into_string).unwrap_or_default(),
            },
            pixel_scale: tag(tiff, Tag::ModelPixelScaleTag, Value::into_f64_vec)?,
            tie_points: tag(tiff, Tag::ModelTiepointTag, Value::into_f64_vec)?,
            transformation: tag(tiff, Tag::ModelTransformationTag, Value::into_f64_vec)?,
            metadata: tag(tiff, GDAL_METADATA, Value::into_string)?,
            no_data: tag(tiff, Tag::GdalNodata, Value::into_string)?,
        })
    }

    /// From columns and rows, counted from the outer corner of the first cell.
    pub fn to_file(&self) -> Option<DAffine2> {
        let map = match (&self.pixel_scale[..], &self.tie_points[..], &self.transformation[..]) {
            (&[width, height, ..], &[column, row, _, x, y, ..], _) => {
                // Some programs write the height negative, and mean north up all the same.
                let steps = dvec2(width, -height.abs());
                DAffine2::from_cols(steps * DVec2::X, steps * DVec2::Y, dvec2(x, y) - steps * dvec2(column, row))
            }
            (_, _, &[xx, xy, _, x, yx, yy, _, y, ..]) => DAffine2::from_cols(dvec2(xx, yx), dvec2(xy, yy), dvec2(x, y)),
            _ => return None,
        };
        let shift = if self.keys.short(RASTER_TYPE) == Some(PIXEL_IS_POINT) { -0.5 } else { 0.0 };
        Some(map * DAffine2::from_translation(DVec2::splat(shift)))
    }

    pub fn height_unit(&self) -> Option<f64> {
        let of_crs =
            || Some(proj_core::lookup_vertical_epsg(self.keys.short(VERTICAL_CRS)?.into())?.linear_unit_to_meter());
        let named = self.item("unittype").and_then(unit_of_name);
        named.or_else(|| self.keys.short(VERTICAL_UNIT).and_then(unit_of_code)).or_else(of_crs)
    }

    /// A height is the stored number times the first, plus the second.
    pub fn scale_and_offset(&self) -> (f64, f64) {
        let (scale, offset) = match (&self.pixel_scale[..], &self.tie_points[..]) {
            // Without a vertical system, programs leave any number in these places.
            (&[_, _, scale], &[_, _, stored, _, _, height])
                if scale != 0.0 && self.keys.short(VERTICAL_CRS).is_some() =>
            {
                (scale, height - stored * scale)
            }
            _ => (1.0, 0.0),
        };
        let number = |role| self.item(role)?.parse().ok();
        (number("scale").unwrap_or(scale), number("offset").unwrap_or(offset))
    }

    pub fn no_data(&self) -> Option<f64> {
        self.no_data.trim().replace(',', ".").parse().ok()
    }

    /// The text of `<Item … role="scale">0.01</Item>`.
    fn item(&self, role: &str) -> Option<&str> {
        let (_, rest) = self.metadata.split_once(&format!("role=\"{role}\""))?;
        Some(rest.split_once('>')?.1.split_once('<')?.0.trim())
    }
}

fn unit_of_name(name: &str) -> Option<f64> {
    match &*name.to_ascii_lowercase().replace("meter", "metre").replace("feet", "foot").replace(['_', '-', ' '], "") {
        "m" | "metre" | "metres" => Some(1.0),
        "cm" | "centimetre" | "centimetres" => Some(0.01),
        "mm" | "millimetre" | "millimetres" => Some(0.001),
        "ft" | "foot" | "internationalfoot" => Some(FOOT),
        "ftus" | "usft" | "footus" | "ussurveyfoot" => Some(SURVEY_FOOT),
        _ => None,
    }
}
