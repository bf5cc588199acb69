//! The JSON files that list the tiles. A deep tree is cut into several, which a viewer fetches as it comes near.

use glam::{DAffine3, DMat4};
use serde_json::{Value, json};

use super::TILESET;
use super::tree::Tile;

const LEVELS_IN_A_FILE: usize = 4;

/// `frame` is the one that all contents are given in.
pub(super) fn files(root: &Tile, frame: DAffine3) -> Vec<(String, Value)> {
    let mut files = Vec::new();
    let mut top = describe(root, 0, &mut files);
    // A tileset has z up, and turns its glTF files to match.
    let axes = frame.matrix3;
    let z_up = DAffine3::from_cols(axes.x_axis, -axes.z_axis, axes.y_axis, frame.translation);
    top["transform"] = json!(DMat4::from(z_up).to_cols_array());
    let error_of_nothing = (4.0 * root.region.size().length()).max(2.0 * root.geometric_error);
    files.push((TILESET.into(), tileset(top, error_of_nothing)));
    files
}

fn tileset(mut root: Value, geometric_error: f64) -> Value {
    root["refine"] = "REPLACE".into();
    json!({"asset": {"version": "1.1", "extras": {"generator": "psm"}}, "geometricError": geometric_error, "root": root})
}

fn describe(tile: &Tile, level: usize, files: &mut Vec<(String, Value)>) -> Value {
    let with_content = |file: &str| {
        let volume = json!({"region": tile.region.numbers()});
        json!({"boundingVolume": volume, "geometricError": tile.geometric_error, "content": {"uri": file}})
    };
    if tile.children.is_empty() {
        return with_content(&tile.file());
    }
    if level == LEVELS_IN_A_FILE {
        let (file, root) = (format!("{}.json", tile.number), describe(tile, 0, files));
        let link = with_content(&file);
        files.push((file, tileset(root, tile.geometric_error)));
        return link;
    }
    let mut json = with_content(&tile.file());
    json["children"] = tile.children.iter().map(|child| describe(child, level + 1, files)).collect();
    json
}
