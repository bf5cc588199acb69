//! A coordinate reference system in "well-known text", as a .prj file or a GeoPackage has it. Esri's gives no code.

use std::mem::discriminant;

use proj_core::{AxisOrder, CrsDef, Datum, DatumToWgs84, ProjectedCrsDef, lookup_epsg};

use super::definition::Crs;
use super::epsg;

/// Real ones have a few thousand bytes and some dozen brackets, and the parser recurses into those.
const MOST_BYTES: usize = 20_000;
const MOST_BRACKETS: usize = 300;
/// Esri's names that the parser lacks, each with the one that it knows.
const PROJECTIONS: [(&str, &str); 2] = [("Gauss_Kruger", "Transverse_Mercator"), ("Albers", "Albers_Equal_Area")];

pub fn is_wkt(name: &str) -> bool {
    name.contains('[')
}

/// Whether it describes a grid that is tied to no place on Earth.
pub fn is_local(text: &str) -> bool {
    ["LOCAL_CS", "ENGCRS"].iter().any(|word| text.trim_start().starts_with(word))
}

/// The metres in the unit of its vertical part.
pub fn height_unit(text: &str) -> Option<f64> {
    let (_, vertical) = ["VERTCS[", "VERT_CS[", "VERTCRS["].iter().find_map(|word| text.split_once(word))?;
    let number = vertical.split_once("UNIT[")?.1.split('"').nth(2)?.split([',', ']']).nth(1)?;
    number.trim().parse().ok().filter(|metres| (1e-3..=1e3).contains(metres))
}

/// What the text calls the system.
pub fn title(text: &str) -> Option<&str> {
    let is_whole = is_wkt(text) && text.matches('[').count() == text.matches(']').count();
    text.split('"').nth(1).filter(|title| is_whole && title.len() < 200)
}

/// The system's code, such as `EPSG:3879`, or else the text itself if [`without_code`] can use it.
pub fn identify(text: &str) -> Option<String> {
    if let Some(code) = south_african(text) {
        return Some(format!("EPSG:{code}"));
    }
    let title = comparable(title(text)?);
    if title.contains("webmercator") || title.contains("pseudomercator") {
        return Some("EPSG:3857".into());
    }
    let by_parameters = |own: CrsDef| Some(own.epsg()).filter(|&code| code != 0).or_else(|| equivalent(&own, &title));
    let code = match parse(text) {
        Some(own) if own.datum().epsg() != 0 => by_parameters(own),
        // The parser knows no other meridian than Greenwich, and not all of Esri's names for datums and projections.
        own => by_name(&title, own.as_ref()),
    };
    let named = code.map(|code| format!("EPSG:{code}")).or_else(|| stated_code(text));
    named.or_else(|| without_code(text).map(|_| text.trim().into()))
}

/// The known code that ends the text, and so is that of the whole system.
fn stated_code(text: &str) -> Option<String> {
    let end = text.rsplit_once("\"EPSG\",")?.1.replace(|letter: char| letter == '"' || letter.is_whitespace(), "");
    let name = format!("EPSG:{}", end.strip_suffix("]]")?.parse::<u32>().ok()?);
    epsg::named(&name).ok()?.map(|_| name)
}

/// EPSG's name may go on where Esri's ends, as `TM35FIN(E,N)` does. The parameters must then agree.
fn by_name(title: &str, own: Option<&CrsDef>) -> Option<u32> {
    let radius = |crs: &CrsDef| crs.datum().ellipsoid().semi_major_axis();
    let is_longer = |known: &CrsDef| {
        let grid = own.filter(|own| own.is_projected() && radius(own) == radius(known));
        comparable(known.name()).starts_with(title) && grid.is_some_and(|own| has_same_projection(known, own))
    };
    let same = registry().find(|known| comparable(known.name()) == title);
    same.or_else(|| registry().find(is_longer)).map(|known| known.epsg())
}

/// The Lo grids, whose axes run west and south, are beyond the parser.
fn south_african(text: &str) -> Option<u32> {
    let (datum, meridian) = title(text).filter(|_| text.contains("South_Orientated"))?.rsplit_once("Lo")?;
    let zone = meridian.parse::<u32>().ok().filter(|degrees| (15..=33).contains(degrees) && degrees % 2 == 1)? - 15;
    match &*comparable(datum) {
        "hartebeesthoek94" => Some(2046 + zone / 2),
        "cape" => Some(22275 + zone),
        _ => None,
    }
}

pub fn without_code(text: &str) -> Option<Crs> {
    let own = parse(text)?;
    if own.datum().epsg() == 0 {
        return epsg::of_definition(&unshifted(own)?, 0, false);
    }
    let has_its_datum = |known: &CrsDef| known.is_geographic() && known.datum().epsg() == own.datum().epsg();
    let base = registry().filter(has_its_datum).map(|known| known.epsg()).min_by_key(|code| code / 1000 != 4);
    epsg::of_definition(&own, base.unwrap_or(0), false)
}

/// Nothing can be projected on a datum whose shift is unknown. The ellipsoid tells later whether that needs a warning.
fn unshifted(crs: CrsDef) -> Option<CrsDef> {
    let Some(grid) = crs.as_projected() else { return Some(crs) };
    let datum = Datum::new(grid.datum().ellipsoid(), DatumToWgs84::Identity).ok()?;
    Some(CrsDef::Projected(ProjectedCrsDef::new(0, datum, grid.method(), grid.linear_unit(), "")))
}

fn parse(text: &str) -> Option<CrsDef> {
    if text.len() > MOST_BYTES || text.matches('[').count() > MOST_BRACKETS {
        return None;
    }
    let mut text = text.replace(|letter: char| !letter.is_ascii(), "_");
    for (esri, usual) in PROJECTIONS {
        text = text.replace(&format!("PROJECTION[\"{esri}\"]"), &format!("PROJECTION[\"{usual}\"]"));
    }
    // The shift is chosen for the place, as it is for a code.
    if let Some((before, shift)) = text.split_once(",TOWGS84[") {
        text = [before, shift.split_once(']')?.1].concat();
    }
    let whole = proj_wkt::parse_crs(&text).ok().filter(|crs| !crs.is_geocentric())?;
    Some(whole.horizontal_crs().unwrap_or(whole).with_axis_order(AxisOrder::EastNorth))
}

fn registry() -> impl Iterator<Item = CrsDef> {
    (2000..32768).filter_map(lookup_epsg).filter(CrsDef::is_horizontal_2d)
}

/// Several codes may stand for the same numbers, as 3067 and 25835 do. The one with the likest name is taken.
fn equivalent(own: &CrsDef, title: &str) -> Option<u32> {
    let unlikeness = |known: &CrsDef| {
        let name = comparable(known.name());
        let is_shared = |run: &&[u8]| title.as_bytes().windows(3).any(|other| other == *run);
        let shared = name.as_bytes().windows(3).filter(is_shared).count();
        name.len() as isize - 2 * shared as isize
    };
    let is_same = |known: &CrsDef| known.datum().epsg() == own.datum().epsg() && has_same_projection(known, own);
    registry().filter(is_same).min_by_key(unlikeness).map(|known| known.epsg())
}

/// Files and the registry round parameters differently, by more than `semantically_equivalent` allows.
fn has_same_projection(first: &CrsDef, second: &CrsDef) -> bool {
    let (Some(a), Some(b)) = (first.as_projected(), second.as_projected()) else {
        return first.is_geographic() && second.is_geographic();
    };
    let numbers = |crs| {
        let text = proj_wkt::to_wkt(crs).ok()?;
        let number = |parameter: &str| parameter.split([',', ']']).nth(1)?.trim().parse::<f64>().ok();
        text.split("PARAMETER[").skip(1).map(number).collect::<Option<Vec<_>>>()
    };
    let are_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-10 * a.abs().max(1.0);
    discriminant(&a.method()) == discriminant(&b.method())
        && are_near((&a.linear_unit_to_meter(), &b.linear_unit_to_meter()))
        && numbers(first)
            .zip(numbers(second))
            .is_some_and(|(a, b)| a.len() == b.len() && a.iter().zip(&b).all(are_near))
}

/// The same for Esri's `GCS_WGS_1984` and EPSG's `WGS 84`.
fn comparable(name: &str) -> String {
    let letters = name.trim_start_matches("GCS_").chars().filter(char::is_ascii_alphanumeric);
    letters.collect::<String>().to_ascii_lowercase().replace("19", "")
}
