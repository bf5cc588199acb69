//! The coordinate system that a user can name for a file.

use std::fmt;
use std::str::FromStr;

use crate::crs::definition::crs_name;
use crate::crs::epsg;

/// A coordinate system that psm knows. It is parsed from a code such as `EPSG:3879`, and shown as one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedCrs {
    name: String,
    pub(super) is_grid: bool,
}

impl FromStr for NamedCrs {
    type Err = String;

    fn from_str(text: &str) -> Result<NamedCrs, String> {
        let text = text.replace(char::is_whitespace, "");
        let name = text.parse::<u32>().ok().map(|code| format!("EPSG:{code}")).or_else(|| crs_name(&text.into()));
        let crs = name.as_deref().map_or(Ok(None), epsg::named)?;
        let known = name.zip(crs).map(|(name, crs)| NamedCrs { name, is_grid: crs.coordinates.is_grid() });
        known.ok_or_else(|| "give the EPSG code of a known coordinate system, as in EPSG:3879".into())
    }
}

impl fmt::Display for NamedCrs {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}
