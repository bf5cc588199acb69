//! The ways to place meshes: a node for each terminal, for each group of instances, or for each merged object.

use std::io;

use glam::DVec3;
use indexmap::IndexMap;
use psm_draw::scene::{Group, Scene, SharedMesh};
use psm_model::{Model, NodeId};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::document::{Document, INSTANCING};
use super::placement::join;
use crate::buildings::site_extras;
use crate::merge::Merged;

/// Each group is a draw call. Above this many, those of few instances are joined into one mesh for each label.
const MOST_GROUPS: usize = 1000;
const FEWEST_INSTANCES: usize = 8;

const NO_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

#[derive(Default, Serialize)]
struct Node<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    children: &'a [usize],
    #[serde(skip_serializing_if = "Option::is_none")]
    mesh: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    translation: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<[f32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extras: Option<Map<String, Value>>,
}

/// Carries a far model to its place, in double precision.
pub(super) fn add_origin(document: &mut Document, origin: DVec3, children: &[usize]) -> io::Result<usize> {
    let mut node = json!({"name": "origin", "translation": origin.to_array()});
    if !children.is_empty() {
        node["children"] = children.into();
    }
    document.nodes.push(&node)
}

/// Gives the roots.
pub(super) fn add_tree(document: &mut Document, model: &Model, scene: &Scene) -> io::Result<Vec<usize>> {
    let mut meshes = Meshes::default();
    let mut leaves = Vec::new();
    for group in &scene.groups {
        let mesh = meshes.number(document, model, scene, group)?;
        leaves.extend(group.instances.iter().map(|instance| (instance, mesh)));
    }
    leaves.par_sort_unstable_by_key(|(instance, _)| instance.terminal);

    // The terminals are the first nodes of the file; the nodes above them follow in the order they are met.
    let mut roots = Vec::new();
    let extras = |node| model.parent(node).is_none().then(|| site_extras(model, node)).flatten();
    let mut branches = IndexMap::<NodeId, Vec<usize>, FxBuildHasher>::default();
    for &(instance, mesh) in &leaves {
        let terminal = model.terminal(instance.terminal);
        let mut orphan = Some(document.nodes.push(&Node {
            name: terminal.label(),
            mesh: Some(mesh),
            translation: Some(instance.translation),
            rotation: Some(instance.rotation).filter(|&rotation| rotation != NO_ROTATION),
            scale: Some(instance.scale).filter(|&scale| scale != [1.0; 3]),
            extras: extras(terminal.node()),
            ..Node::default()
        })?);
        for ancestor in model.ancestry(terminal.node()).skip(1) {
            let Some(child) = orphan else { break };
            let entry = branches.entry(ancestor);
            let number = leaves.len() + entry.index();
            let children = entry.or_default();
            children.push(child);
            orphan = (children.len() == 1).then_some(number);
        }
        roots.extend(orphan);
    }
    for (&node, children) in &branches {
        document.nodes.push(&Node { name: model.name(node), children, extras: extras(node), ..Node::default() })?;
    }
    Ok(roots)
}

/// For a file without the tree: an empty node in the middle of each site, with its id and attributes.
pub(super) fn add_sites(document: &mut Document, model: &Model, origin: DVec3) -> io::Result<Vec<usize>> {
    let sites = model.roots().filter_map(|root| Some((root, model.site_name(root)?)));
    let mut add = |(root, name)| {
        let translation = Some((model.shape(root).frame.origin - origin).as_vec3().to_array());
        document.nodes.push(&Node { name, translation, extras: site_extras(model, root), ..Node::default() })
    };
    sites.map(&mut add).collect()
}

/// Gives the roots.
pub(super) fn add_instanced<'a>(
    document: &mut Document<'a>,
    model: &Model,
    scene: &'a Scene,
) -> io::Result<Vec<usize>> {
    let mut meshes = Meshes::default();
    let mut joined = IndexMap::<_, SharedMesh, FxBuildHasher>::default();
    let mut roots = Vec::new();
    for group in &scene.groups {
        if scene.groups.len() > MOST_GROUPS && group.instances.len() < FEWEST_INSTANCES {
            for (finish, part) in scene.parts(group) {
                let empty = || SharedMesh { topology: part.topology, ..SharedMesh::default() };
                let whole = joined.entry((group.label, finish, part.topology)).or_insert_with(empty);
                group.instances.iter().for_each(|instance| join(whole, part, instance.into()));
            }
            continue;
        }
        let instances = &group.instances[..];
        let mut attributes = json!({"TRANSLATION": document.add_column(instances, |one| one.translation)?});
        if instances.iter().any(|instance| instance.rotation != NO_ROTATION) {
            attributes["ROTATION"] = document.add_column(instances, |one| one.rotation)?.into();
        }
        attributes["SCALE"] = document.add_column(instances, |one| one.scale)?.into();
        document.extensions.insert(INSTANCING);
        let (name, mesh) = (model.names.text(group.label), meshes.number(document, model, scene, group)?);
        let node = json!({"name": name, "mesh": mesh, "extensions": {INSTANCING: {"attributes": attributes}}});
        roots.push(document.nodes.push(&node)?);
    }
    for ((label, finish, _), mesh) in joined {
        let (name, geometry) = (model.names.text(label), document.add_geometry(&mesh)?);
        let mesh = Some(add_mesh(document, name, &[with_finish(geometry, finish)])?);
        roots.push(document.nodes.push(&Node { name, mesh, ..Node::default() })?);
    }
    Ok(roots)
}

/// Gives the roots. Each is one mesh, with a primitive for each finish.
pub(super) fn add_merged(document: &mut Document, scene: &Scene, objects: &[Merged]) -> io::Result<Vec<usize>> {
    let instances =
        scene.groups.iter().flat_map(|group| group.instances.iter().map(move |one| (one.terminal, (group, one))));
    let placed: FxHashMap<_, _> = instances.collect();
    let mut roots = Vec::new();
    for Merged { name, terminals } in objects {
        let mut joined = IndexMap::<_, SharedMesh, FxBuildHasher>::default();
        for (group, instance) in terminals.iter().filter_map(|terminal| placed.get(terminal)) {
            for (finish, part) in scene.parts(group) {
                let empty = || SharedMesh { topology: part.topology, ..SharedMesh::default() };
                join(joined.entry((finish, part.topology)).or_insert_with(empty), part, (*instance).into());
            }
        }
        let primitives =
            joined.iter().map(|((finish, _), mesh)| Ok(with_finish(document.add_geometry(mesh)?, *finish)));
        let primitives = primitives.collect::<io::Result<Vec<_>>>()?;
        let mesh = Some(add_mesh(document, name, &primitives)?);
        roots.push(document.nodes.push(&Node { name, mesh, ..Node::default() })?);
    }
    Ok(roots)
}

/// A glTF mesh is geometries with their materials. Each is written once.
#[derive(Default)]
struct Meshes {
    geometries: FxHashMap<usize, Vec<Value>>,
    numbers: FxHashMap<(usize, usize), usize>,
}

impl Meshes {
    fn number(&mut self, document: &mut Document, model: &Model, scene: &Scene, group: &Group) -> io::Result<usize> {
        if let Some(&known) = self.numbers.get(&(group.mesh, group.finish)) {
            return Ok(known);
        }
        let geometries = self.geometries.entry(group.mesh).or_default();
        if geometries.is_empty() {
            *geometries = scene.parts(group).map(|(_, part)| document.add_geometry(part)).collect::<io::Result<_>>()?;
        }
        let primitives =
            scene.parts(group).zip(&*geometries).map(|((finish, _), one)| with_finish(one.clone(), finish));
        let number = add_mesh(document, model.names.text(group.label), &Vec::from_iter(primitives))?;
        self.numbers.insert((group.mesh, group.finish), number);
        Ok(number)
    }
}

fn add_mesh(document: &mut Document, name: &str, primitives: &[Value]) -> io::Result<usize> {
    document.meshes.push(&json!({"name": name, "primitives": primitives}))
}

fn with_finish(mut primitive: Value, finish: usize) -> Value {
    primitive["material"] = finish.into();
    primitive
}
