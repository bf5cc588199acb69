//! GeoPackages that GDAL would not write: with arcs in either byte order, damaged, or with programs in them.

use std::f64::consts::PI;

use psm_model::{AttributeValue, MemoryFiles};
use rusqlite::{Connection, MAIN_DB};

use crate::{assert_areas, complaints, read, spoilt};

const TABLES: &str = "PRAGMA page_size = 512;
    CREATE TABLE gpkg_contents (table_name);
    CREATE TABLE gpkg_geometry_columns (table_name, column_name, srs_id);
    INSERT INTO gpkg_geometry_columns VALUES ('plots', 'geom', 7);
    CREATE TABLE gpkg_spatial_ref_sys (srs_id, organization, organization_coordsys_id, definition);
    INSERT INTO gpkg_spatial_ref_sys VALUES (7, 'epsg', 25832, 'undefined');
    CREATE TABLE plots (geom, listed BOOLEAN DEFAULT 1);";
const ENDLESS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) AS geom FROM n";

/// Big-endian, where GDAL writes the other order.
fn counted(kind: u32, count: usize, content: Vec<u8>) -> Vec<u8> {
    [&[0][..], &kind.to_be_bytes(), &(count as u32).to_be_bytes(), &content].concat()
}

fn of_parts(kind: u32, parts: &[Vec<u8>]) -> Vec<u8> {
    counted(kind, parts.len(), parts.concat())
}

/// With a height and a measure at each point.
fn curve(kind: u32, points: &[[f64; 2]]) -> Vec<u8> {
    let numbers = points.iter().flat_map(|[x, y]| [5e5 + x, 5e6 + y, 3.0, 4.0]);
    counted(3000 + kind, points.len(), numbers.flat_map(f64::to_be_bytes).collect())
}

fn half_disc() -> Vec<u8> {
    let (arc, diameter) = (curve(8, &[[5.0, 0.0], [3.0, -4.0], [-5.0, 0.0]]), curve(2, &[[-5.0, 0.0], [5.0, 0.0]]));
    of_parts(10, &[of_parts(9, &[arc, diameter])])
}

fn package(geometry: &[u8], changes: &str) -> Vec<u8> {
    let mut database = Connection::open_in_memory().unwrap();
    database.execute_batch(TABLES).unwrap();
    database.execute("INSERT INTO plots (geom) VALUES (?1)", [[b"GP\0\0\0\0\0\x07", geometry].concat()]).unwrap();
    database.execute_batch(changes).unwrap();
    database.serialize(MAIN_DB).unwrap().to_vec()
}

fn sites(bytes: Vec<u8>) -> Result<psm_import::Sites, String> {
    read(&MemoryFiles::default().with("a.gpkg", bytes), "a.gpkg", &[])
}

#[test]
fn arcs_get_their_share_of_the_segments() {
    let circle = of_parts(10, &[curve(8, &[[20.0, 0.0], [26.0, 8.0], [20.0, 0.0]])]);
    let found = sites(package(&of_parts(12, &[half_disc(), circle]), "")).unwrap();
    let disc = 32.0 * 25.0 * (PI / 32.0).sin();
    assert_areas(&found, &[disc / 2.0, disc]);
    assert_eq!(found.sites[0].attributes, [("listed".into(), AttributeValue::Boolean(true))]);
}

#[test]
fn triggers_and_computed_columns_are_not_run() {
    let programs = format!(
        "ALTER TABLE plots ADD COLUMN large AS (hex(zeroblob(400000000)));
         CREATE TRIGGER endless AFTER UPDATE ON plots BEGIN {ENDLESS}; END;"
    );
    assert_eq!(sites(package(&half_disc(), &programs)).unwrap().sites[0].attributes.len(), 1);
}

#[test]
fn a_cut_file_is_refused_and_no_byte_causes_a_panic() {
    for (is_cut, bytes) in spoilt(&package(&half_disc(), "")) {
        let length = bytes.len();
        assert!(sites(bytes).is_err() || !is_cut, "{length} bytes");
    }
}

#[test]
fn what_is_wrong_is_said() {
    let after = |changes: &str| complaints(sites(package(&half_disc(), changes)));
    let mut logged = package(&half_disc(), "");
    logged[18..20].fill(2);
    let said = [
        complaints(sites(b"{}".into())),
        complaints(sites(package(&half_disc(), "")[..1024].into())),
        complaints(sites(package(&counted(2, u32::MAX as usize, Vec::new()), ""))),
        complaints(sites(package(&counted(7, 1, Vec::new()).repeat(100_000), ""))),
        after("DROP TABLE gpkg_contents"),
        after("DROP TABLE gpkg_geometry_columns"),
        after(&format!("DROP TABLE plots; CREATE VIEW plots AS {ENDLESS}")),
        after("UPDATE gpkg_geometry_columns SET srs_id = -1"),
        after("INSERT INTO gpkg_geometry_columns VALUES ('roads', 'geom', 7)"),
        complaints(read(&MemoryFiles::default().with("a.gpkg", logged).with("a.gpkg-wal", "changes"), "a.gpkg", &[])),
    ];
    assert!(said.iter().all(|said| !said.is_empty()), "{said:#?}");
    insta::assert_snapshot!(said.join("\n"));
}
