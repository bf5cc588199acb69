//! What the page tells about the tree and its terminals.
//!
//! A node is its parent, name and source. A terminal is its node, its form and its centre. A form is a size, three
//! axes, a volume, an area, and the texts of its type, kind and material. `frames` has a row of `axes` for each node.
//! `remainders` has what single precision lost of each centre, if the model reaches far enough for that to show.
//! `wholes` has the position in `elements` of what each terminal is a part of, if the model has any.

use glam::{DMat3, DVec3};
use indexmap::IndexSet;
use psm_draw::ExportSpec;
use psm_model::{Element, ElementKind, Elements, Model, NodeId, TerminalId};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde_json::{Value, json};

use super::packet::{Packet, bits};

const NONE: u32 = u32::MAX;
/// In metres; far less than the page shows.
const NEGLIGIBLE: f64 = 1e-5;

type Numbered<T> = IndexSet<T, FxBuildHasher>;

/// Holds only the nodes with an exported terminal at or below them. `describe` says where the rule behind a node's
/// source number is written, and is told whether the export has all that the rule led to, anywhere.
pub fn facts(export: &ExportSpec, describe: impl Fn(u32, bool) -> Value) -> Vec<u8> {
    let model = export.model;
    let (mut texts, mut sources, mut axes) = (Numbered::<&str>::default(), Numbered::default(), Numbered::default());
    let mut text = |text| texts.insert_full(text).0 as u32;
    let (exported, derived) = (weights(model, export.terminals), weights(model, &model.terminal_ids()));
    let has_lost = |node: &NodeId| exported[node.index()] < derived[node.index()];
    let partial: FxHashSet<_> = model.nodes().filter(has_lost).map(|node| model.source(node)).collect();
    let (mut numbers, mut nodes, mut frames) = (vec![NONE; model.node_count()], Vec::new(), Vec::new());
    for node in model.nodes().filter(|node| exported[node.index()] > 0) {
        numbers[node.index()] = nodes.len() as u32;
        let parent = model.parent(node).map_or(NONE, |parent| numbers[parent.index()]);
        let source = sources.insert_full(model.source(node)).0;
        nodes.push([parent, text(model.name(node)), source as u32]);
        // The page describes a node with one terminal by that terminal.
        let own_axes = if exported[node.index()] > 1 { model.shape(node).frame.axes } else { DMat3::IDENTITY };
        frames.push(axes.insert_full(bits(own_axes.as_mat3().to_cols_array())).0 as u32);
    }
    let (mut forms, mut terminals, mut remainders) = (Numbered::<Vec<u32>>::default(), Vec::new(), Vec::new());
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
        let centre = shape.frame.origin.as_vec3();
        let [x, y, z] = bits(centre);
        terminals.push([numbers[terminal.node().index()], form as u32, x, y, z]);
        remainders.push(shape.frame.origin - centre.as_dvec3());
    }
    if remainders.iter().all(|remainder| remainder.abs_diff_eq(DVec3::ZERO, NEGLIGIBLE)) {
        remainders.clear();
    }
    let elements = Elements::new(model, export.terminals, export.segments);
    let mut listed = Numbered::default();
    let whole = |&id: &TerminalId| model.terminal(id).whole().map_or(NONE, |one| listed.insert_full(one.id()).0 as u32);
    let wholes = if model.has_elements() { export.terminals.iter().map(whole).collect() } else { Vec::new() };
    let listed: Vec<_> = listed.into_iter().map(|id| card(&elements, model.element(id), &numbers)).collect();
    let mut packet = Packet::default();
    let header = json!({
        "nodes": packet.section(nodes.into_flattened()),
        "terminals": packet.section(terminals.into_flattened()),
        "forms": packet.section(forms.into_iter().flatten().collect()),
        "frames": packet.section(frames),
        "axes": packet.section(axes.into_iter().flatten().collect()),
        "remainders": packet.section(remainders.iter().flat_map(|remainder| bits(remainder.as_vec3())).collect()),
        "wholes": packet.section(wholes),
        "elements": listed,
        "texts": Vec::from_iter(texts),
        "sources": sources.into_iter().map(|source| describe(source, !partial.contains(&source))).collect::<Vec<_>>(),
    });
    packet.finish(&header)
}

/// `numbers` are those that the page has for the nodes.
fn card<'a>(elements: &Elements<'a>, element: Element<'a>, numbers: &[u32]) -> Value {
    let name_of = |kind| element.enclosing(kind).map_or("", |container| &container.marking().name);
    let (size, marking) = (elements.dimensions(element), element.marking());
    let [volume, area] = elements.body(element).map(|body| elements.amounts(element, &body)).unwrap_or_default();
    json!({
        "title": elements.designation(element),
        "node": numbers[marking.node.index()],
        "kind": marking.kind.name(),
        "type": elements.type_name(element),
        "name": *marking.name,
        "storey": name_of(ElementKind::Storey),
        "zone": name_of(ElementKind::Zone),
        "size": [size.length, size.height, size.thickness],
        "volume": volume,
        "area": area,
    })
}

/// For each node, how many of these terminals are at or below it.
fn weights(model: &Model, terminals: &[TerminalId]) -> Vec<u32> {
    let mut weights = vec![0; model.node_count()];
    terminals.iter().for_each(|&id| weights[model.terminal(id).node().index()] += 1);
    for node in (0..model.node_count()).rev().filter_map(|index| model.node_at(index)) {
        if let Some(parent) = model.parent(node) {
            weights[parent.index()] += weights[node.index()];
        }
    }
    weights
}
