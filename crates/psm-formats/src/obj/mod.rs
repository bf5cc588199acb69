//! Wavefront OBJ, with its materials and their pictures beside it.

mod mtl;
mod pieces;

use std::collections::hash_map::Entry;
use std::io::{self, Write};
use std::ops::Range;

use glam::{DVec2, DVec3};
use psm_draw::ExportSpec;
use psm_draw::mesh::{Prototype, Surface, curved_triangles};
use psm_draw::palette::{FinishKey, Palette};
use psm_draw::text::PushText;
use psm_draw::texture::{Projection, SkinSurface, Unwrapping};
use psm_geometry::Form;
use psm_import::Result;
use psm_model::{Mapping, TerminalId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::merge;
use crate::pieces::Store;
use crate::sink::Sink;
use crate::stream::{BATCHES_AT_ONCE, write_batches};
use mtl::{Library, Material};
pub(crate) use pieces::PIECES;

const BATCH: usize = 256;

struct Object<'a> {
    /// Missing if it continues the object before it.
    name: Option<&'a str>,
    finish: FinishKey,
    surface: Surface,
    curved_faces: Vec<bool>,
    /// For each triangle, if there is a picture on it.
    coordinates: Vec<[DVec2; 3]>,
    /// For each triangle of a skin. All else has smoothing groups.
    normals: Vec<[DVec3; 3]>,
    indices: Indices,
}

/// What the file counts through, from 1: an object's own number and material, and its first `v`, `vt` and `vn`.
#[derive(Clone, Copy, Default)]
struct Indices {
    object: usize,
    material: usize,
    point: usize,
    coordinate: usize,
    normal: usize,
}

pub(crate) fn write(export: &ExportSpec, name: &str, sink: &mut dyn Sink) -> Result<()> {
    let (store, mut library, out) = (Store::default(), Library::beside(name), sink.create(name)?);
    begin(&library, out)?;
    for_each_window(export, &store, |new_materials, batches| {
        new_materials.into_iter().for_each(|material| library.add(material));
        Ok(write_batches(out, batches, 1, |batch| Ok(text_of(batch, library.names())))?)
    })?;
    library.write(&store, sink)
}

fn begin(library: &Library, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# psm model, in metres, y up\nmtllib {}", library.file_name())
}

/// Gives some batches of objects at a time, with the materials that they are the first to use.
fn for_each_window(
    export: &ExportSpec,
    store: &Store,
    mut take: impl FnMut(Vec<Material>, &[Vec<Object>]) -> Result<()>,
) -> Result<()> {
    let (mut palette, mut material_count) = (Palette::of(export)?, 0);
    let mut next = Indices { object: 1, material: 0, point: 1, coordinate: 1, normal: 1 };
    let merged = export.merge.map(|merge| merge::objects(export, merge, &palette)).unwrap_or_default();
    let names: FxHashMap<_, _> = merged.iter().map(|object| (object.terminals[0], one_word(&object.name))).collect();
    let in_order: Vec<_> = merged.iter().flat_map(|object| &object.terminals).copied().collect();
    let name_of = |id| match export.merge {
        Some(_) => names.get(&id).map(String::as_str),
        None => Some(export.model.terminal(id).label()),
    };
    for window in export.merge.map_or(export.terminals, |_| &in_order).chunks(4 * BATCH * BATCHES_AT_ONCE) {
        let objects = window.par_chunks(BATCH).map(|batch| {
            let mut objects = Vec::with_capacity(batch.len());
            batch
                .iter()
                .try_for_each(|&id| Object::add(&mut objects, export, &palette, id, name_of(id)))
                .map(|()| objects)
        });
        let mut batches = objects.collect::<Result<Vec<_>>>()?;
        for object in batches.iter_mut().flatten() {
            next.material = palette.number(object.finish);
            object.indices = next;
            next.object += usize::from(object.name.is_some());
            next.point += object.surface.points.len();
            next.coordinate += 3 * object.coordinates.len();
            next.normal += 3 * object.normals.len();
        }
        let new = std::mem::replace(&mut material_count, palette.finishes().len())..material_count;
        take(new.map(|number| Material::of(&palette, number, store)).collect::<Result<_>>()?, &batches)?;
    }
    Ok(())
}

/// `materials` has a name for each finish.
fn text_of(batches: &[Vec<Object>], materials: &[String]) -> Vec<u8> {
    let (mut text, mut cache) = (Vec::new(), NumberCache::default());
    for object in batches.iter().flatten() {
        let bytes = 64 * object.surface.points.len()
            + 28 * object.surface.triangles().len()
            + 160 * (object.coordinates.len() + object.normals.len());
        psm_geometry::memory::grow(&mut text, bytes, psm_geometry::memory::Need::Output);
        object.push_to(&mut text, &mut cache, &materials[object.indices.material]);
    }
    text
}

/// OBJ has no quotes: a space ends a name, `#` starts a comment, `\` joins lines and a leading `-` starts an option.
fn one_word(text: &str) -> String {
    let word =
        text.replace(|letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter), "_");
    if word.is_empty() || word.starts_with('-') { format!("_{word}") } else { word }
}

impl<'a> Object<'a> {
    fn new(name: Option<&'a str>, finish: FinishKey, surface: Surface) -> Self {
        let (curved_faces, coordinates, normals, indices) = Default::default();
        Object { name, finish, surface, curved_faces, coordinates, normals, indices }
    }

    /// Adds those of one terminal: none if it is not drawn, and one for each part of a skin.
    fn add(
        objects: &mut Vec<Self>,
        export: &ExportSpec,
        palette: &Palette,
        id: TerminalId,
        mut name: Option<&'a str>,
    ) -> Result<()> {
        let Some((terminal, shape, kind)) = export.drawn(id) else { return Ok(()) };
        let (finish, segments) = (palette.key(&terminal, kind), export.segments);
        let unwrapping =
            if palette.coloring().is_some() { Unwrapping::Plain } else { Unwrapping::of(&terminal, &shape, kind) };
        let mut object = match unwrapping {
            Unwrapping::Skinned(skin, scale) => {
                for (number, part) in SkinSurface::all(skin, scale, &shape.frame, segments).into_iter().enumerate() {
                    let SkinSurface { surface, coordinates, normals, .. } = part;
                    objects.push(Object {
                        coordinates,
                        normals,
                        ..Object::new(name.take(), finish.of_part(number), surface)
                    });
                }
                return Ok(());
            }
            Unwrapping::Fitted(fit) => {
                let prototype = Prototype::of(shape.clone(), segments);
                let mut surface = Surface::of(&prototype.shape, segments);
                let coordinates = fit.coordinates(&prototype.shape, &surface, segments);
                for point in &mut surface.points {
                    *point = shape.frame.origin + prototype.rotation * (*point * prototype.scale);
                }
                Object { coordinates, ..Object::new(name, finish, surface) }
            }
            Unwrapping::Plain | Unwrapping::Projected => Object::new(name, finish, Surface::of(&shape, segments)),
        };
        if !matches!(shape.form, Form::Box { .. }) {
            object.curved_faces = object.surface.curved_faces();
        }
        if let Unwrapping::Projected = unwrapping
            && let Some(projection) = Projection::of(&terminal, &shape)?
        {
            let surface = &object.surface;
            let are_curved = match terminal.mapping() {
                Mapping::World => surface.faces.iter().map(|&face| object.smoothing_group(face) != 0).collect(),
                _ => curved_triangles(&shape, surface, segments),
            };
            let project = |(triangle, is_curved)| projection.coordinates(surface.positions(triangle), is_curved);
            object.coordinates = surface.triangles().zip(are_curved).map(project).collect();
        }
        objects.push(object);
        Ok(())
    }

    /// Zero for a flat face.
    fn smoothing_group(&self, face: u32) -> usize {
        if self.curved_faces.get(face as usize) == Some(&true) { face as usize + 1 } else { 0 }
    }

    fn push_to(&self, text: &mut Vec<u8>, cache: &mut NumberCache, material: &str) {
        let Indices { object, point: first_point, coordinate: first_coordinate, normal: first_normal, .. } =
            self.indices;
        if let Some(name) = self.name {
            ["o ", name, "."].iter().for_each(|part| text.push_text(part));
            text.push_integer(object);
            text.push(b'\n');
        }
        ["usemtl ", material].iter().for_each(|part| text.push_text(part));
        self.surface.points.iter().for_each(|point| cache.push_line(text, "\nv", &point.to_array()));
        self.coordinates.iter().flatten().for_each(|place| cache.push_line(text, "\nvt", &place.to_array()));
        self.normals.iter().flatten().for_each(|normal| cache.push_line(text, "\nvn", &normal.to_array()));
        let push_point = |text: &mut Vec<u8>, point: u32| {
            text.push(b' ');
            text.push_integer(first_point + point as usize);
        };
        let mut group = None;
        for (at, (triangle, &face)) in self.surface.triangles().zip(self.surface.faces.iter()).enumerate() {
            let wanted = self.smoothing_group(face);
            if group.replace(wanted) != Some(wanted) {
                text.push_text("\ns ");
                text.push_integer(wanted);
            }
            text.push_text("\nf");
            for (corner, point) in triangle.into_iter().enumerate() {
                push_point(text, point);
                if !self.coordinates.is_empty() {
                    text.push(b'/');
                    text.push_integer(first_coordinate + 3 * at + corner);
                }
                if !self.normals.is_empty() {
                    text.push(b'/');
                    text.push_integer(first_normal + 3 * at + corner);
                }
            }
        }
        for line in &self.surface.lines {
            text.push_text("\nl");
            line.iter().for_each(|&point| push_point(text, point));
        }
        if self.surface.is_dots() {
            text.push_text("\np");
            (0..self.surface.points.len() as u32).for_each(|point| push_point(text, point));
        }
        text.push(b'\n');
    }
}

/// Where each number stands in the text so far. Neighbours share most coordinates, and copying beats formatting.
#[derive(Default)]
struct NumberCache(FxHashMap<u64, Range<usize>>);

impl NumberCache {
    fn push_line(&mut self, text: &mut Vec<u8>, keyword: &str, numbers: &[f64]) {
        text.push_text(keyword);
        for &number in numbers {
            match self.0.entry(number.to_bits()) {
                Entry::Occupied(earlier) => text.extend_from_within(earlier.get().clone()),
                Entry::Vacant(new) => {
                    let start = text.len();
                    text.push(b' ');
                    text.push_rounded(number);
                    new.insert(start..text.len());
                }
            }
        }
    }
}
