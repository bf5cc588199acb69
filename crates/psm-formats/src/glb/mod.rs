//! glTF 2.0, as one binary file or as one self-contained text file.

pub(crate) mod document;
pub(crate) mod materials;
mod nodes;
pub(crate) mod placement;
pub(crate) mod textures;

use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use psm_draw::ExportSpec;
use psm_draw::scene::Scene;
use psm_import::{Error, Result};

use crate::merge;
use document::Document;

/// Above this many terminals, a node for each makes viewers slow.
const MOST_TERMINALS_AS_NODES: usize = 10_000;

pub(crate) fn write_glb(export: &ExportSpec, out: &mut dyn Write) -> Result<()> {
    let scene = Scene::textured(export)?;
    write_document(&describe(export, &scene)?, out)
}

pub(crate) fn write_document(document: &Document, out: &mut dyn Write) -> Result<()> {
    let mut json = Vec::new();
    document.write_json(&mut json, |_| Ok(()))?;
    // The binary data starts 28 bytes after as many as this has.
    json.resize((json.len() + 28).next_multiple_of(document.alignment()) - 28, b' ');
    let binary_length = document.binary_length();
    let length = glb_length(json.len(), binary_length)?;
    out.write_all([*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
    out.write_all([(json.len() as u32).to_le_bytes(), *b"JSON"].as_flattened())?;
    out.write_all(&json)?;
    if binary_length > 0 {
        out.write_all([(binary_length as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
        document.write_binary(out)?;
    }
    Ok(())
}

pub(crate) fn write_gltf(export: &ExportSpec, out: &mut dyn Write) -> Result<()> {
    let scene = Scene::textured(export)?;
    let document = describe(export, &scene)?;
    let embed = |out: &mut dyn Write| -> io::Result<()> {
        out.write_all(br#","uri":"data:application/octet-stream;base64,"#)?;
        let mut encoder = base64::write::EncoderWriter::new(out, &STANDARD);
        document.write_binary(&mut encoder)?;
        encoder.finish()?.write_all(b"\"")
    };
    document.write_json(out, embed)?;
    Ok(writeln!(out)?)
}

fn glb_length(json: usize, binary: usize) -> Result<u32> {
    let length = 20 + json + if binary > 0 { 8 + binary } else { 0 };
    u32::try_from(length).map_err(|_| {
        Error::Content(format!(
            "the model needs {:.1} GiB, and a .glb file holds at most 4 GiB; \
             write a part with --select, or use fewer --segments or fewer textures",
            length as f64 / f64::from(1 << 30)
        ))
    })
}

fn describe<'a>(export: &ExportSpec, scene: &'a Scene) -> Result<Document<'a>> {
    let mut document = Document::default();
    materials::add(&mut document, &scene.palette)?;
    let is_instanced = export.instancing.unwrap_or(scene.instance_count() > MOST_TERMINALS_AS_NODES);
    let mut roots = match export.merge {
        Some(merge) => nodes::add_merged(&mut document, scene, &merge::objects(export, merge, &scene.palette))?,
        None if is_instanced => nodes::add_instanced(&mut document, export.model, scene)?,
        None => nodes::add_tree(&mut document, export.model, scene)?,
    };
    if is_instanced || export.merge.is_some() {
        roots.extend(nodes::add_sites(&mut document, export.model, scene.origin)?);
    }
    if roots.is_empty() || scene.origin != glam::DVec3::ZERO {
        roots = vec![nodes::add_origin(&mut document, scene.origin, &roots)?];
    }
    let mut whole = serde_json::json!({"nodes": roots});
    if let Some(coloring) = scene.palette.coloring() {
        whole["extras"]["legend"] = materials::legend(coloring);
    }
    document.scenes.push(&whole)?;
    Ok(document)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_binary_file_is_refused_from_four_gibibytes() {
        let room = (1 << 32) - 28 - 100;
        assert_eq!(super::glb_length(100, room - 4).unwrap(), u32::MAX - 3);
        assert!(super::glb_length(100, room).unwrap_err().to_string().contains("at most 4 GiB"));
    }
}
