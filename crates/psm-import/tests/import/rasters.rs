//! Grids of heights, and where they lie under the plan.

use std::io::Cursor;

use glam::{DVec2, dvec2, uvec2};
use psm_import::raster::{Raster, RasterMap};
use psm_import::{Result, read_sites};
use psm_model::MemoryFiles;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::PLAIN;

const GRID: &str = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -1\n1.5 2 3\n4 -1 6\n";

fn read(bytes: impl Into<Vec<u8>>) -> Result<Raster> {
    Raster::read(&MemoryFiles::default().with("dem", bytes.into()), "dem".as_ref(), None)
}

/// 8 × 6 cells of 2 m in strips of four rows, from (500000, 6000000) in UTM zone 33. Each holds its position.
fn geotiff(compression: Compression, more_keys: &[u16]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap().with_compression(compression);
    let mut image = file.new_image::<colortype::Gray32Float>(8, 6).unwrap();
    image.rows_per_strip(4).unwrap();
    let keys = [&[1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32633], more_keys].concat();
    let tags = image.encoder();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..]).unwrap();
    tags.write_tag(Tag::ModelPixelScaleTag, &[2.0, 2.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 5e5, 6e6, 0.0][..]).unwrap();
    tags.write_tag(Tag::GdalNodata, "9").unwrap();
    image.write_data(&(0..48_u8).map(f32::from).collect::<Vec<_>>()).unwrap();
    bytes.into_inner()
}

fn compressions() -> [Compression; 4] {
    [Compression::Uncompressed, Compression::Lzw, Compression::Deflate(DeflateLevel::Fast), Compression::Packbits]
}

#[test]
fn an_ascii_grid_reads_the_same_however_it_is_spelt() {
    let spellings = [
        GRID.to_owned(),
        format!("\u{feff}{}", GRID.to_uppercase().replace('\n', "\r\n")),
        GRID.replace("xllcorner 100", "xllcenter\t105").replace("yllcorner 200", "yllcenter 205"),
        GRID.replace('.', ",").replace("cellsize 10", "dx 10,0\ndy 10"),
        GRID.replace("NODATA_value -1\n", "").replace("\n4 -1", " 4\n\n-9999"),
        GRID.replace("-1", "nan"),
    ];
    for text in spellings {
        let raster = read(&*text).unwrap();
        assert_eq!(raster.extent(), (dvec2(100.0, 200.0), dvec2(130.0, 220.0)), "{text}");
        assert_eq!(raster.coordinates(DVec2::splat(0.5)), dvec2(105.0, 215.0));
        assert_eq!([uvec2(0, 0), uvec2(2, 1)].map(|cell| raster.value(cell)), [1.5, 6.0]);
        assert!(raster.value(uvec2(1, 1)).is_nan(), "{text}");
    }
}

#[test]
fn a_geotiff_gives_its_cells_and_its_keys() {
    for compression in compressions() {
        let raster = read(geotiff(compression, &[])).unwrap();
        assert_eq!((raster.value(uvec2(3, 5)), raster.height_unit()), (43.0, None));
        assert!(raster.value(uvec2(1, 1)).is_nan());
        assert_eq!(raster.extent(), (dvec2(5e5, 6e6 - 12.0), dvec2(5e5 + 16.0, 6e6)));
    }
    let points_in_feet = read(geotiff(Compression::Lzw, &[1025, 0, 1, 2, 4099, 0, 1, 9002])).unwrap();
    assert_eq!(points_in_feet.coordinates(DVec2::splat(0.5)), dvec2(5e5, 6e6));
    assert_eq!(points_in_feet.height_unit(), Some(0.3048));
}

#[test]
fn a_damaged_geotiff_is_refused_or_has_every_cell() {
    for whole in compressions().map(|compression| geotiff(compression, &[])) {
        assert!((0..whole.len() - 4).all(|length| read(&whole[..length]).is_err()));
        for (at, flip) in (0..whole.len()).flat_map(|at| [1, 0x10, 0x80, 0xff].map(|flip| (at, flip))) {
            let mut bytes = whole.clone();
            bytes[at] ^= flip;
            if let Ok(raster) = read(bytes) {
                raster.value(raster.size() - 1);
                RasterMap::new(&raster, None).ok();
            }
        }
    }
}

#[test]
fn the_first_raster_centres_the_plan_only_if_it_names_its_system() {
    let place_of_origin = |raster: Raster| RasterMap::new(&raster, None).unwrap().to_raster(DVec2::ZERO);
    assert_eq!(place_of_origin(read(geotiff(Compression::Lzw, &[])).unwrap()), dvec2(4.0, 3.0));
    assert!(place_of_origin(read(GRID).unwrap()).distance(dvec2(-10.0, 22.0)) < 1e-12);
}

#[test]
fn a_raster_on_a_grid_lies_under_a_site_in_degrees() {
    // On its central meridian, UTM has an east of 500 km, true north and a scale of 0.9996.
    let site = r#"{"type": "Polygon", "coordinates": [[[14.999, 54.147], [15.001, 54.147], [15, 54.149]]]}"#;
    let sites = read_sites(&MemoryFiles::default().with("a.geojson", site), "a.geojson".as_ref(), PLAIN).unwrap();
    let map = RasterMap::new(&read(geotiff(Compression::Lzw, &[])).unwrap(), Some(&sites.georeference)).unwrap();
    let [origin, other] = [DVec2::ZERO, dvec2(100.0, 50.0)].map(|plan| map.to_raster(plan));
    assert!(origin.x.abs() < 1e-6 && (other - origin).distance(dvec2(50.0, -25.0) * 0.9996) < 1e-4, "{origin} {other}");
    assert!(map.to_plan(other, DVec2::ZERO).distance(dvec2(100.0, 50.0)) < 1e-6);
}
