//! Which reader a site file goes to.

use std::path::Path;

use psm_model::Files;
use rustc_hash::FxHashSet;

use super::archive::Archive;
use super::features::SiteFile;
use super::layer_choice::{self, listed};
use super::{geojson, kml, shapefile};
use crate::data_file::read_data_file;
use crate::{Error, Result};

pub enum Content {
    Features(SiteFile),
    /// A DXF file, which is read in another way for each kind of feature.
    Drawing(Vec<u8>),
}

pub fn read(files: &dyn Files, path: &Path, layers: &[String], segments: u32) -> Result<Content> {
    let bytes = read_data_file(files, path)?;
    let file = match &*extension(path) {
        "geojson" | "json" if !layers.is_empty() => Err("a GeoJSON file has no layers to choose".into()),
        "geojson" | "json" => geojson::read(&bytes),
        "dxf" => return Ok(Content::Drawing(bytes)),
        "shp" | "gpkg" | "kml" | "zip" | "kmz" if bytes.is_empty() => Err("it is empty".into()),
        "shp" => {
            let name = stem(path);
            layer_choice::choose(&[&name], layers).map_err(Error::Content)?;
            SiteFile::of_layers(vec![(&name, shapefile::read(files, path, &bytes)?)], !layers.is_empty())
        }
        #[cfg(feature = "geopackage")]
        "gpkg" => super::geopackage::read(files, path, bytes, layers, segments),
        #[cfg(not(feature = "geopackage"))]
        "gpkg" => Err("this build has no reader for GeoPackage".into()),
        "kml" => kml::read(&[bytes], layers),
        "zip" | "kmz" => return unzipped(&Archive::open(&bytes).map_err(Error::Content)?, layers, segments),
        "dbf" | "shx" | "prj" | "cpg" => Err("it is one part of a Shapefile; name the part that ends in .shp".into()),
        _ => Err("a site file must end in .geojson, .json, .gpkg, .shp, .zip, .kml, .kmz or .dxf; QGIS and CAD \
                  programs can save one"
            .into()),
    };
    file.map(Content::Features).map_err(Error::Content)
}

/// Each Shapefile is a layer. An archive without any must hold KML, or one file of another format.
fn unzipped(archive: &Archive, layers: &[String], segments: u32) -> Result<Content> {
    let ending_in =
        |wanted: &[&str]| Vec::from_iter(archive.paths().filter(|path| wanted.contains(&&*extension(path))));
    // The archive itself was found, so the disk is not at fault.
    let within = |path: &Path, error: Error| Error::Content(format!("{}: {error}", path.display()));
    let shapefiles = ending_in(&["shp"]);
    if shapefiles.is_empty() {
        let others = ending_in(&["kml", "gpkg", "geojson", "dxf"]);
        return match others[..] {
            [path] => read(archive, path, layers, segments).map_err(|error| within(path, error)),
            [] => Err(Error::Content("it holds no file that ends in .shp, .gpkg, .kml, .geojson or .dxf".into())),
            _ if others.iter().all(|path| extension(path) == "kml") => {
                let unpacked =
                    others.iter().map(|path| read_data_file(archive, path).map_err(|error| within(path, error)));
                kml::read(&unpacked.collect::<Result<Vec<_>>>()?, layers).map(Content::Features).map_err(Error::Content)
            }
            _ => {
                let names = listed(others.iter().map(|path| path.to_str().unwrap_or_default()));
                Err(Error::Content(format!("it holds several site files, {names}; unpack it, and name one")))
            }
        };
    }

    let mut names: Vec<_> = shapefiles.iter().map(|path| stem(path)).collect();
    if names.iter().map(|name| layer_choice::folded(name)).collect::<FxHashSet<_>>().len() < names.len() {
        names = shapefiles.iter().map(|path| path.with_extension("").to_string_lossy().into()).collect();
    }
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let layer = |at: usize| {
        let path = shapefiles[at];
        let file = read_data_file(archive, path).and_then(|bytes| shapefile::read(archive, path, &bytes));
        Ok((names[at], file.map_err(|error| within(path, error))?))
    };
    let chosen = layer_choice::choose(&names, layers).map_err(Error::Content)?;
    let read = chosen.into_iter().map(layer).collect::<Result<_>>()?;
    SiteFile::of_layers(read, !layers.is_empty()).map(Content::Features).map_err(Error::Content)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}
