//! Wavefront OBJ, with its materials and their pictures beside it.

use std::collections::hash_map::Entry;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;
use indexmap::IndexMap;
use psm_draw::ExportSpec;
use psm_draw::mesh::Surface;
use psm_draw::palette::{Finish, FinishKey, Palette, leading_picture};
use psm_draw::text::PushText;
use psm_draw::texture::{Projection, repetition};
use psm_geometry::Form;
use psm_import::{Result, picture};
use psm_model::{Color, TerminalId, Texture};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::merge;
use crate::names::UniqueNames;
use crate::sink::Sink;
use crate::stream::{BATCHES_AT_ONCE, write_batches};

const BATCH: usize = 256;

struct Object<'a> {
    /// Missing if it continues the object before it.
    name: Option<&'a str>,
    finish: FinishKey,
    surface: Surface,
    curved_faces: Vec<bool>,
    /// For each triangle, if there is a picture on it.
    coordinates: Vec<[DVec2; 3]>,
    indices: Indices,
}

/// What the file counts through, from 1: an object's own number and material, its first `v` and its first `vt`.
#[derive(Clone, Copy, Default)]
struct Indices {
    object: usize,
    material: usize,
    point: usize,
    coordinate: usize,
}

pub(crate) fn write(export: &ExportSpec, name: &str, sink: &mut dyn Sink) -> Result<()> {
    let stem = one_word(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let out = sink.create(name)?;
    writeln!(out, "# psm model, in metres, y up\nmtllib {stem}.mtl")?;
    let mut palette = Palette::new(export.model);
    let (mut unique, mut materials) = (UniqueNames::default(), Vec::new());
    let mut next = Indices { object: 1, material: 0, point: 1, coordinate: 1 };
    let merged = export.merge.map(|merge| merge::objects(export, merge)).unwrap_or_default();
    let names: FxHashMap<_, _> = merged.iter().map(|object| (object.terminals[0], one_word(&object.name))).collect();
    let in_order: Vec<_> = merged.iter().flat_map(|object| &object.terminals).copied().collect();
    let name_of = |id| match export.merge {
        Some(_) => names.get(&id).map(String::as_str),
        None => Some(export.model.terminal(id).label()),
    };
    for window in export.merge.map_or(export.terminals, |_| &in_order).chunks(4 * BATCH * BATCHES_AT_ONCE) {
        let objects = window.par_iter().filter_map(|&id| Object::new(export, id, name_of(id)).transpose());
        let mut objects = objects.collect::<Result<Vec<_>>>()?;
        for object in &mut objects {
            next.material = palette.number(object.finish);
            if next.material == materials.len() {
                materials.push(unique.claim(&one_word(&palette.get(next.material).name)));
            }
            object.indices = next;
            next.object += usize::from(object.name.is_some());
            next.point += object.surface.points.len();
            next.coordinate += 3 * object.coordinates.len();
        }
        write_batches(out, &objects, BATCH, |batch| {
            let (mut text, mut cache) = (Vec::new(), NumberCache::default());
            for object in batch {
                let bytes = 64 * object.surface.points.len()
                    + 28 * object.surface.triangles().len()
                    + 160 * object.coordinates.len();
                psm_geometry::memory::grow(&mut text, bytes, psm_geometry::memory::Need::Output);
                object.push_to(&mut text, &mut cache, &materials[object.indices.material]);
            }
            Ok(text)
        })?;
    }

    let mut pictures = Pictures { stem: &stem, files: IndexMap::default() };
    let out = sink.create(&format!("{stem}.mtl"))?;
    for (finish, name) in palette.finishes().zip(&materials) {
        write_material(out, name, finish, &mut pictures)?;
    }
    for (name, bytes) in pictures.files.values() {
        sink.create(name)?.write_all(bytes)?;
    }
    Ok(())
}

/// OBJ has no quotes: a space ends a name, `#` starts a comment, `\` joins lines and a leading `-` starts an option.
fn one_word(text: &str) -> String {
    let word =
        text.replace(|letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter), "_");
    if word.is_empty() || word.starts_with('-') { format!("_{word}") } else { word }
}

impl<'a> Object<'a> {
    fn new(export: &ExportSpec, id: TerminalId, name: Option<&'a str>) -> Result<Option<Self>> {
        let Some((terminal, shape, kind)) = export.drawn(id) else { return Ok(None) };
        let surface = Surface::of(&shape, export.segments);
        let curved_faces = if matches!(shape.form, Form::Box { .. }) { Vec::new() } else { surface.curved_faces() };
        let finish = FinishKey::new(&terminal, kind);
        let mut object =
            Object { name, finish, surface, curved_faces, coordinates: Vec::new(), indices: Indices::default() };
        if let Some(picture) = leading_picture(terminal.appearance()) {
            let projection = Projection::new(&shape, repetition(picture)?);
            let triangles = object.surface.triangles().zip(object.surface.faces.iter());
            let project = |(triangle, &face)| {
                projection.coordinates(object.surface.positions(triangle), object.smoothing_group(face) != 0)
            };
            object.coordinates = triangles.map(project).collect();
        }
        Ok(Some(object))
    }

    /// Zero for a flat face.
    fn smoothing_group(&self, face: u32) -> usize {
        if self.curved_faces.get(face as usize) == Some(&true) { face as usize + 1 } else { 0 }
    }

    fn push_to(&self, text: &mut Vec<u8>, cache: &mut NumberCache, material: &str) {
        let Indices { object, point: first_point, coordinate: first_coordinate, .. } = self.indices;
        if let Some(name) = self.name {
            ["o ", name, "."].iter().for_each(|part| text.push_text(part));
            text.push_integer(object);
            text.push(b'\n');
        }
        ["usemtl ", material].iter().for_each(|part| text.push_text(part));
        self.surface.points.iter().for_each(|point| cache.push_line(text, "\nv", &point.to_array()));
        self.coordinates.iter().flatten().for_each(|place| cache.push_line(text, "\nvt", &place.to_array()));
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

/// The picture files to write. They are named after the output, so that none replaces the user's own.
struct Pictures<'a> {
    stem: &'a str,
    files: IndexMap<Arc<str>, (String, Arc<[u8]>), FxBuildHasher>,
}

impl Pictures<'_> {
    fn name(&mut self, texture: &Texture) -> Result<&str> {
        let extension = picture::format(&texture.bytes)?.extensions_str()[0];
        let name = format!("{}.texture{}.{extension}", self.stem, self.files.len() + 1);
        Ok(&self.files.entry(texture.path.clone()).or_insert((name, texture.bytes.clone())).0)
    }
}

fn write_material(out: &mut dyn Write, name: &str, finish: &Finish, pictures: &mut Pictures) -> Result<()> {
    let Finish { look, appearance, .. } = finish;
    writeln!(out, "newmtl {name}")?;
    let ambient = appearance.ambient.unwrap_or(look.color);
    let specular = appearance.specular.unwrap_or(Color([0.5 * (1.0 - look.roughness); 3]));
    for (key, Color([red, green, blue])) in
        [("Ka", ambient), ("Kd", look.color), ("Ks", specular), ("Ke", look.emissive)]
    {
        writeln!(out, "{key} {red} {green} {blue}")?;
    }
    let exponent = appearance.shininess.unwrap_or(2.0 / look.roughness.powi(4) - 2.0).clamp(0.0, 1000.0);
    writeln!(out, "Ns {exponent}\nd {}\nPr {}\nPm {}\nillum 2", look.alpha, look.roughness, look.metallic)?;
    if let Some(texture) = &appearance.texture {
        writeln!(out, "map_Kd {}", pictures.name(texture)?)?;
    }
    if let (Some(bump), Some(leading)) = (&appearance.bump, leading_picture(appearance)) {
        let scale = repetition(leading)? / repetition(bump)?;
        let scale = if scale == DVec2::ONE { String::new() } else { format!("-s {} {} 1 ", scale.x, scale.y) };
        writeln!(out, "map_Bump -bm {} {scale}{}", appearance.bump_weight.unwrap_or(1.0), pictures.name(bump)?)?;
    }
    Ok(writeln!(out)?)
}
