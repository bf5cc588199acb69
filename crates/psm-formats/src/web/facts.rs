//! What the page tells about the tree and its terminals.
//!
//! A node is its parent, name and source. A terminal is its node, its form and its centre. A form is a size, three
//! axes, a volume, an area, and the texts of its type, kind and material.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::{Value, json};

use super::{Parcel, bits};
use crate::Export;

const NONE: u32 = u32::MAX;
const NODE: usize = 3;
const TERMINAL: usize = 5;

/// `describe` says where the rule behind a node's source number is written.
pub fn facts(export: &Export, describe: impl Fn(u32) -> Value) -> Vec<u8> {
    let model = export.model;
    let (mut texts, mut sources) =
        (IndexSet::<&str, FxBuildHasher>::default(), IndexSet::<u32, FxBuildHasher>::default());
    let mut text = |text| texts.insert_full(text).0 as u32;
    let mut nodes = vec![[NONE; NODE]; model.node_count()];
    for node in model.nodes() {
        let parent = model.parent(node).map_or(NONE, |parent| parent.index() as u32);
        nodes[node.index()] = [parent, text(model.name(node)), sources.insert_full(model.source(node)).0 as u32];
    }
    let mut forms = IndexSet::<Vec<u32>, FxBuildHasher>::default();
    let mut terminals = vec![[NONE; TERMINAL]; export.terminals.last().map_or(0, |last| last.index() + 1)];
    for terminal in export.terminals.iter().map(|&id| model.terminal(id)) {
        let shape = terminal.shape();
        let measures = shape
            .size()
            .to_array()
            .into_iter()
            .chain(shape.frame.axes.to_cols_array())
            .chain([shape.volume(), shape.area()]);
        let words =
            [shape.type_name(), terminal.kind().name(), terminal.appearance().material.as_deref().unwrap_or_default()];
        let (form, _) =
            forms.insert_full(measures.map(|number| (number as f32).to_bits()).chain(words.map(&mut text)).collect());
        let [x, y, z] = bits(shape.frame.origin.as_vec3());
        terminals[terminal.id().index()] = [terminal.node().index() as u32, form as u32, x, y, z];
    }
    let mut parcel = Parcel::default();
    let header = json!({
        "nodes": parcel.section(nodes.into_flattened()),
        "terminals": parcel.section(terminals.into_flattened()),
        "forms": parcel.section(forms.into_iter().flatten().collect()),
        "texts": Vec::from_iter(texts),
        "sources": sources.into_iter().map(describe).collect::<Vec<_>>(),
    });
    parcel.finish(&header)
}
