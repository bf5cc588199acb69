//! Shapefiles and archives, written here byte by byte. `.ci/python/test_gis.py` reads those of GDAL.

use std::io::{Cursor, Write};

use psm_model::{AttributeValue, MemoryFiles};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{assert_areas, complaints, read, spoilt};

const UTM: &str = r#"PROJCS["ETRS_1989_UTM_Zone_32N",GEOGCS["GCS_ETRS_1989",DATUM["D_ETRS_1989",
SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],
PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],
PARAMETER["Central_Meridian",9.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],
UNIT["Meter",1.0]]"#;

type Ring = Vec<[f64; 2]>;
type Parts = Vec<(String, Vec<u8>)>;

fn clockwise(east: f64, side: f64) -> Ring {
    [[0.0, 0.0], [0.0, side], [side, side], [side, 0.0], [0.0, 0.0]]
        .map(|[x, y]| [5e5 + east + x, 5e6 + east + y])
        .into()
}

fn anticlockwise(east: f64, side: f64) -> Ring {
    clockwise(east, side).into_iter().rev().collect()
}

/// A PolygonM, whose measures follow its points.
fn polygon(rings: &[Ring]) -> Vec<u8> {
    let points = rings.concat();
    let starts = (0..rings.len()).map(|at| rings[..at].concat().len());
    let counts = [25, 0, 0, 0, 0, 0, 0, 0, 0, rings.len(), points.len()].into_iter().chain(starts);
    let numbers = points.concat().into_iter().chain(vec![7.0; 2 + points.len()]);
    counts.flat_map(|count| (count as u32).to_le_bytes()).chain(numbers.flat_map(f64::to_le_bytes)).collect()
}

/// Each row is its mark of deletion and five bytes of the column `name`.
fn shapefile(name: &str, records: &[Vec<u8>], rows: &[&[u8; 6]]) -> Parts {
    let words = |bytes: usize| (bytes as u32 / 2).to_be_bytes();
    let (mut shapes, mut index) = (Vec::new(), Vec::new());
    for record in records {
        index.extend([words(100 + shapes.len()), words(record.len())].concat());
        shapes.extend([&[0; 4], &words(record.len()), &record[..]].concat());
    }
    let headed =
        |body: Vec<u8>| [&9994_u32.to_be_bytes()[..], &[0; 20], &words(100 + body.len()), &[0; 72], &body].concat();
    let mut table = vec![0; 64];
    table[..12].copy_from_slice(&[3, 0, 0, 0, rows.len() as u8, 0, 0, 0, 65, 0, 6, 0]);
    table[32..49].copy_from_slice(b"name\0\0\0\0\0\0\0C\0\0\0\0\x05");
    table.extend(b"\r".iter().chain(rows.iter().copied().flatten()));
    let parts = [("shp", headed(shapes)), ("SHX", headed(index)), ("Dbf", table), ("prj", UTM.into())];
    parts.map(|(extension, bytes)| (format!("{name}.{extension}"), bytes)).into()
}

fn plot(name: &str) -> Parts {
    shapefile(name, &[polygon(&[clockwise(0.0, 10.0)])], &[b" yard "])
}

fn on_disk(parts: &[(String, Vec<u8>)]) -> MemoryFiles {
    parts.iter().fold(MemoryFiles::default(), |files, (name, bytes)| files.with(name, &bytes[..]))
}

fn zipped(parts: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn rings_become_outlines_and_holes_however_they_are_wound() {
    let by_the_rule = [anticlockwise(2.0, 6.0), clockwise(0.0, 10.0), clockwise(3.0, 2.0)];
    let all_one_way = [clockwise(2.0, 6.0), clockwise(0.0, 10.0), clockwise(3.0, 2.0)];
    let reversed = [clockwise(2.0, 6.0), anticlockwise(0.0, 10.0), anticlockwise(3.0, 2.0)];
    for rings in [by_the_rule, all_one_way, reversed] {
        let mut sites = read(&on_disk(&shapefile("a", &[polygon(&rings)], &[b" yard "])), "a.shp", &[]).unwrap();
        sites.sites.sort_by_key(|site| site.polygon.as_ref().unwrap().holes.len());
        assert_areas(&sites, &[4.0, 64.0]);
    }
}

#[test]
fn a_deleted_row_takes_its_shape_with_it_with_or_without_an_index() {
    let records = [2.0, 3.0, 4.0].map(|side| polygon(&[clockwise(0.0, side)]));
    let mut parts = shapefile("a", &records, &[b" one  ", b"*two  ", b" three"]);
    for _ in 0..2 {
        let sites = read(&on_disk(&parts), "a.shp", &[]).unwrap();
        assert_areas(&sites, &[4.0, 16.0]);
        assert_eq!(sites.sites[1].attributes, [("name".into(), AttributeValue::Text("three".into()))]);
        parts.retain(|(name, _)| name != "a.SHX");
    }
}

#[test]
fn text_is_decoded_by_the_cpg_file_or_else_the_header() {
    let spellings: [(&str, u8, &[u8; 6]); 6] = [
        ("\u{feff}UTF-8\r\n", 87, b" K\xc3\xb6ln"),
        ("ANSI 1252", 0, b" K\xf6ln "),
        ("88591", 0, b" K\xf6ln "),
        ("", 2, b" K\x94ln "),
        ("", 0, b" K\xf6ln "),
        ("", 0, b" K\xc3\xb6ln"),
    ];
    for (label, driver, row) in spellings {
        let mut parts = shapefile("a", &[polygon(&[clockwise(0.0, 2.0)])], &[row]);
        parts[2].1[29] = driver;
        let sites = read(&on_disk(&parts).with("a.CPG", label), "a.shp", &[]).unwrap();
        assert_eq!(sites.sites[0].attributes[0].1, AttributeValue::Text("Köln".into()), "{label} {driver}");
    }
}

#[test]
fn the_text_of_esri_gives_the_code() {
    let sites = read(&on_disk(&plot("a")), "a.shp", &[]).unwrap();
    let grid = psm_import::FileMap::of_file(Some(&sites.georeference)).map_grid().unwrap().unwrap();
    assert_eq!(grid.name.as_deref(), Some("EPSG:25832"));
}

#[test]
fn layers_of_one_name_are_told_apart_by_their_folders() {
    let small = shapefile("new/plots", &[polygon(&[clockwise(0.0, 3.0)])], &[b" shed "]);
    let files =
        MemoryFiles::default().with("a.zip", zipped(&[plot("old/plots"), small, plot("__MACOSX/._x")].concat()));
    assert!(read(&files, "a.zip", &[]).unwrap_err().contains("layers `new/plots`, `old/plots`;"));
    assert_areas(&read(&files, "a.zip", &["NEW/plots"]).unwrap(), &[9.0]);
}

#[test]
fn a_cut_file_is_refused_and_no_byte_causes_a_panic() {
    let parts = shapefile("a", &[polygon(&[clockwise(0.0, 9.0), anticlockwise(1.0, 2.0)])], &[b" yard "]);
    for (name, bytes) in parts.iter().cloned().chain([("a.zip".into(), zipped(&parts))]) {
        let site = if name == "a.zip" { "a.zip" } else { "a.shp" };
        for (is_cut, bytes) in spoilt(&bytes) {
            let length = bytes.len();
            let found = read(&on_disk(&parts).with(&name, bytes), site, &[]);
            assert!(!is_cut || found.is_err(), "{name} with {length} bytes");
        }
    }
}

#[test]
fn what_is_wrong_is_said() {
    let with = |name: &str, bytes: &[u8]| complaints(read(&on_disk(&plot("a")).with(name, bytes), "a.shp", &[]));
    let without = |at: usize| {
        let parts = plot("a");
        complaints(read(&on_disk(&[&parts[..at], &parts[at + 1..]].concat()), "a.shp", &[]))
    };
    let one = |record: Vec<u8>| complaints(read(&on_disk(&shapefile("a", &[record], &[b" yard "])), "a.shp", &[]));
    let archive = |bytes: Vec<u8>, layers: &[&str]| {
        complaints(read(&MemoryFiles::default().with("a.zip", bytes), "a.zip", layers))
    };
    // A field of the first entry in the archive's directory.
    let stating = |offset: usize, value: &[u8]| {
        let mut bytes = zipped(&plot("a"));
        let at = bytes.windows(4).position(|four| four == b"PK\x01\x02").unwrap() + offset;
        bytes[at..at + value.len()].copy_from_slice(value);
        archive(bytes, &[])
    };
    let mut lying = polygon(&[clockwise(0.0, 9.0)]);
    lying[40..44].fill(0xff);
    let mut elsewhere = plot("b");
    elsewhere[3].1 = UTM.replace("9.0", "15.0").into();
    let said = [
        without(2),
        without(3),
        with("a.shp", b"{}"),
        with("a.shp", &plot("a")[0].1[..150]),
        with("a.SHX", &shapefile("a", &[vec![0; 4000], vec![0; 4]], &[])[1].1),
        with("a.Dbf", &shapefile("a", &[], &[b" one  ", b" two  "])[2].1),
        with("a.Dbf", b""),
        with("a.cpg", b"Klingon"),
        with("a.prj", b""),
        with("a.prj", br#"LOCAL_CS["Works grid",UNIT["Meter",1.0]]"#),
        one(lying),
        one(vec![0; 4]),
        one(polygon(&[clockwise(f64::NAN, 9.0)])),
        complaints(read(&on_disk(&plot("a")), "a.Dbf", &[])),
        complaints(read(&on_disk(&plot("a")), "a.shp", &["plots"])),
        archive(b"PK".into(), &[]),
        archive(zipped(&plot("a")[1..]), &[]),
        archive(zipped(&[("a.dxf".into(), Vec::new()), ("b.gpkg".into(), Vec::new())]), &[]),
        archive(zipped(&[plot("a"), elsewhere].concat()), &["a", "b"]),
        stating(10, &[14]),
        stating(24, &20_u32.to_le_bytes()),
        stating(24, &(1_u32 << 31).to_le_bytes()),
    ];
    assert!(said.iter().all(|said| !said.is_empty()), "{said:#?}");
    insta::assert_snapshot!(said.join("\n"));
}
