//! The keys in which a GeoTIFF gives its coordinate system: by a code, or parameter by parameter.

use crate::crs::units::SURVEY_FOOT;
use crate::crs::wkt;

pub const FOOT: f64 = 0.3048;

const MODEL_TYPE: u16 = 1024;
const GEOGRAPHIC_CRS: u16 = 2048;
const DATUM: u16 = 2050;
const MERIDIAN: u16 = 2051;
const ANGLE_UNIT: u16 = 2054;
const SEMI_MAJOR_AXIS: u16 = 2057;
const INVERSE_FLATTENING: u16 = 2059;
const MERIDIAN_LONGITUDE: u16 = 2061;
const SHIFT_TO_WGS84: u16 = 2062;
const PROJECTED_CRS: u16 = 3072;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const PROJECTED_UNIT: u16 = 3076;
const PROJECTED_UNIT_SIZE: u16 = 3077;

// Their values.
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const GREENWICH: u16 = 8901;
const DEGREES: [u16; 2] = [9102, 9122];
const USER_DEFINED: u16 = 32767;

/// The tag that holds the keys' fractional numbers.
const IN_DOUBLES: u16 = 34736;

const METHODS: [(u16, &str); 8] = [
    (1, "Transverse_Mercator"),
    (8, "Lambert_Conformal_Conic_2SP"),
    (9, "Lambert_Conformal_Conic_1SP"),
    (10, "Lambert_Azimuthal_Equal_Area"),
    (11, "Albers_Equal_Area"),
    (12, "Azimuthal_Equidistant"),
    (16, "Oblique_Stereographic"),
    (18, "Cassini_Soldner"),
];
/// Each method has keys of its own for its origin.
const PARAMETERS: [(&str, &[u16]); 7] = [
    ("latitude_of_origin", &[3081, 3085, 3089]),
    ("central_meridian", &[3080, 3084, 3088]),
    ("standard_parallel_1", &[3078]),
    ("standard_parallel_2", &[3079]),
    ("scale_factor", &[3092, 3093]),
    ("false_easting", &[3082, 3086, 3090]),
    ("false_northing", &[3083, 3087, 3091]),
];

pub struct GeoKeys {
    /// A header, then a key, the tag that holds its value, a count and a value or offset for each.
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    /// The citations, one after another.
    pub texts: String,
}

impl GeoKeys {
    pub fn short(&self, key: u16) -> Option<u16> {
        self.entry(key, 0).map(|entry| entry[3])
    }

    /// A code or a well-known text; `None` if it names no system.
    pub fn crs(&self) -> Result<Option<String>, String> {
        let is_geographic = match self.short(MODEL_TYPE) {
            Some(PROJECTED) => false,
            Some(GEOGRAPHIC) => true,
            _ => self.short(PROJECTED_CRS).is_none() && self.code(GEOGRAPHIC_CRS).is_some(),
        };
        if let Some(code) = self.code(if is_geographic { GEOGRAPHIC_CRS } else { PROJECTED_CRS }) {
            return Ok(Some(format!("EPSG:{code}")));
        }
        let esri = self.texts.split_once("ESRI PE String = ").and_then(|(_, text)| text.split('|').next());
        let esri = esri.filter(|text| !wkt::is_local(text));
        if esri.is_none() && !is_geographic && self.short(METHOD).or(self.code(PROJECTION)).is_none() {
            return Ok(None);
        }
        let own = || if is_geographic { self.geographic() } else { self.projected() };
        let found = esri.and_then(wkt::identify).or_else(|| wkt::identify(&own()?));
        found.map(Some).ok_or_else(|| {
            "its coordinate system has no EPSG code, and psm cannot work with its parameters; bring it into the \
             site's system with gdalwarp"
                .into()
        })
    }

    pub fn grid_unit(&self) -> Option<f64> {
        self.short(PROJECTED_UNIT).filter(|_| self.short(MODEL_TYPE) != Some(GEOGRAPHIC)).and_then(unit_of_code)
    }

    fn projected(&self) -> Option<String> {
        let metres = self.grid_unit().or(self.double(PROJECTED_UNIT_SIZE))?;
        let (method, values): (_, Vec<_>) = match self.code(PROJECTION) {
            Some(utm @ (16001..=16060 | 16101..=16160)) => {
                let (meridian, north) = (f64::from(utm % 100) * 6.0 - 183.0, if utm > 16100 { 1e7 } else { 0.0 });
                (1, vec![Some(0.0), Some(meridian), None, None, Some(0.9996), Some(5e5 / metres), Some(north / metres)])
            }
            _ => {
                let value = |keys: &[u16]| keys.iter().find_map(|&key| self.double(key));
                (self.short(METHOD)?, PARAMETERS.iter().map(|(_, keys)| value(keys)).collect())
            }
        };
        let (_, method) = METHODS.iter().find(|(code, _)| *code == method)?;
        let parameter =
            |((name, _), value): (&(&str, _), Option<f64>)| Some(format!(r#"PARAMETER["{name}",{}],"#, value?));
        let parameters: String = PARAMETERS.iter().zip(values).filter_map(parameter).collect();
        let base = self.geographic()?;
        Some(format!(r#"PROJCS["unnamed",{base},PROJECTION["{method}"],{parameters}UNIT["unit",{metres}]]"#))
    }

    /// Missing for a meridian, a unit or a shift of its own, none of which a well-known text would carry through.
    fn geographic(&self) -> Option<String> {
        let is_plain = self.short(MERIDIAN).is_none_or(|code| matches!(code, GREENWICH | USER_DEFINED))
            && self.double(MERIDIAN_LONGITUDE).is_none_or(|degrees| degrees == 0.0)
            && self.short(ANGLE_UNIT).is_none_or(|code| DEGREES.contains(&code));
        // The datums from 6000 are numbered as their systems from 4000 are.
        let of_datum = self.code(DATUM).filter(|code| (6000..7000).contains(code)).map(|code| code - 2000);
        let text = match self.code(GEOGRAPHIC_CRS).or(of_datum) {
            Some(code) => proj_wkt::to_wkt(&proj_core::lookup_epsg(code.into())?).ok()?,
            None if self.doubles_of(SHIFT_TO_WGS84).iter().any(|&part| part != 0.0) => return None,
            None => {
                let (axis, flattening) = (self.double(SEMI_MAJOR_AXIS)?, self.double(INVERSE_FLATTENING)?);
                let datum = format!(r#"DATUM["unnamed",SPHEROID["unnamed",{axis},{flattening}]]"#);
                format!(r#"GEOGCS["unnamed",{datum},PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]"#)
            }
        };
        is_plain.then_some(text)
    }

    fn code(&self, key: u16) -> Option<u16> {
        self.short(key).filter(|code| (1..USER_DEFINED).contains(code))
    }

    fn double(&self, key: u16) -> Option<f64> {
        self.doubles_of(key).first().copied().filter(|number| number.is_finite())
    }

    fn doubles_of(&self, key: u16) -> &[f64] {
        let stored = |entry: &[u16]| self.doubles.get(entry[3].into()..)?.get(..entry[2].into());
        self.entry(key, IN_DOUBLES).and_then(stored).unwrap_or_default()
    }

    fn entry(&self, key: u16, tag: u16) -> Option<&[u16]> {
        self.directory.chunks_exact(4).skip(1).find(|entry| entry[..2] == [key, tag])
    }
}

pub fn unit_of_code(code: u16) -> Option<f64> {
    match code {
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(SURVEY_FOOT),
        _ => None,
    }
}
