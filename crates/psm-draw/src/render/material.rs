//! The colour of what a ray sees, as amounts of light.

use std::sync::Arc;

use glam::{DVec2, Vec3A};
use psm_import::Result;
use psm_import::picture::decode;
use psm_model::{Color, Kind, Model, Texture};
use rustc_hash::FxHashMap;

use super::light::Light;
use super::mipmap::Mipmap;
use super::sample::{Sample, Seen, SurfacePoint};
use super::stage::{Item, Stage};
use crate::palette::{Finish, Palette, linear};
use crate::texture::{Projection, normal_map, repetition};

const PAPER: Vec3A = Vec3A::new(0.94, 0.94, 0.935);
const HORIZON: Vec3A = Vec3A::splat(0.08);
const SUNLIGHT: Vec3A = Vec3A::new(0.68, 0.63, 0.54);
const SKYLIGHT: Vec3A = Vec3A::new(0.54, 0.58, 0.65);
/// What is left of the skylight where no sky is seen.
const AMBIENT: f32 = 0.3;
/// How much darker a cut face is than its material.
const SECTION_SHADE: f32 = 0.2;

struct Picture {
    mipmap: Arc<Mipmap>,
    repetition: DVec2,
}

struct Material {
    color: Vec3A,
    emissive: Vec3A,
    /// The colour of a highlight.
    gloss: Vec3A,
    alpha: f32,
    metallic: f32,
    roughness: f32,
    texture: Option<Picture>,
    bump: Option<Picture>,
    bump_weight: f32,
}

/// One for each finish.
pub struct Materials<'a> {
    model: &'a Model,
    materials: Vec<Material>,
}

impl<'a> Materials<'a> {
    pub fn new(model: &'a Model, palette: &Palette) -> Result<Self> {
        let mut mipmaps = FxHashMap::<_, Arc<Mipmap>>::default();
        let mut picture = |texture: &Option<Arc<Texture>>, is_bump: bool| -> Result<Option<Picture>> {
            let Some(texture) = texture else { return Ok(None) };
            let key = (texture.path.clone(), is_bump);
            if !mipmaps.contains_key(&key) {
                mipmaps.insert(key.clone(), Arc::new(mipmap(texture, is_bump)?));
            }
            Ok(Some(Picture { mipmap: mipmaps[&key].clone(), repetition: repetition(texture)? }))
        };
        let material = |Finish { look, appearance, .. }: &Finish| {
            let color = Vec3A::from(linear(look.color));
            let plain_gloss = appearance.specular.map_or(Vec3A::ONE, |specular| linear(specular).into()) * 0.06;
            Ok(Material {
                color,
                emissive: linear(look.emissive).into(),
                gloss: plain_gloss.lerp(color, look.metallic),
                alpha: look.alpha,
                metallic: look.metallic,
                roughness: look.roughness.max(0.15),
                texture: picture(&appearance.texture, false)?,
                bump: picture(&appearance.bump, true)?,
                bump_weight: appearance.bump_weight.unwrap_or(1.0),
            })
        };
        Ok(Materials { model, materials: palette.finishes().map(material).collect::<Result<_>>()? })
    }

    pub fn color(&self, stage: &Stage, sample: &Sample, light: Light) -> Vec3A {
        let opaque = self.own_color(stage, &sample.opaque, light);
        sample.translucent.iter().rfold(opaque, |behind, layer| {
            let (Seen::Surface(item) | Seen::Section(item)) = layer.seen else { return behind };
            let item = &stage.items[item as usize];
            let material = &self.materials[item.finish as usize];
            // Glass tints what is behind it, as well as covering some.
            let tint = if item.kind == Kind::Void { 1.0 } else { material.alpha.sqrt() };
            let behind = behind * Vec3A::ONE.lerp(material.color / material.color.max_element().max(0.01), tint * 0.8);
            behind.lerp(self.own_color(stage, layer, Light::FULL), material.alpha)
        })
    }

    fn own_color(&self, stage: &Stage, spot: &SurfacePoint, light: Light) -> Vec3A {
        let item = match spot.seen {
            Seen::Sky => return PAPER,
            Seen::Horizon => return HORIZON,
            Seen::Ground => return PAPER * daylight(stage, Vec3A::Y, light) / daylight(stage, Vec3A::Y, Light::FULL),
            Seen::Surface(item) | Seen::Section(item) => &stage.items[item as usize],
        };
        let material = &self.materials[item.finish as usize];
        if let Seen::Section(_) = spot.seen {
            let overall = |picture: &Picture| picture.mipmap.mean(DVec2::ZERO, DVec2::splat(2.0));
            let color = material.color * material.texture.as_ref().map_or(Vec3A::ONE, overall);
            return if item.kind == Kind::Void { color } else { color * SECTION_SHADE };
        }
        let (color, normal) = self.textured(stage, item, material, spot);
        let matte = color * (1.0 - material.metallic) * daylight(stage, normal, light);
        matte + material.gloss * reflection(stage, normal, material.roughness, light) + material.emissive
    }

    /// The colour and the normal, with the pictures laid on as the mesh formats lay them.
    fn textured(&self, stage: &Stage, item: &Item, material: &Material, spot: &SurfacePoint) -> (Vec3A, Vec3A) {
        let (mut color, mut normal) = (material.color, spot.normals.smooth);
        if material.texture.is_none() && material.bump.is_none() {
            return (color, normal);
        }
        let shape = self.model.terminal(item.instance.terminal).shape();
        // A triangle in the surface, with sides of one pixel.
        let (first, second) = spot.normals.facet.any_orthonormal_pair();
        let (corner, pixel) = (stage.to_world(spot.point), f64::from(stage.camera.pixels_per_metre).recip());
        let corners = [Vec3A::ZERO, first, second].map(|side| corner + side.as_dvec3() * pixel);
        let slant = f64::from(spot.normals.facet.dot(stage.camera.axes.z_axis).max(0.1).sqrt());
        let look_up = |picture: &Picture| {
            let projection = Projection::new(&shape, picture.repetition);
            let [place, along_first, along_second] = projection.coordinates(corners, spot.normals.is_curved);
            let steps = [along_first - place, along_second - place];
            (picture.mipmap.mean(place, steps[0].abs().max(steps[1].abs()) / slant), steps)
        };
        if let Some(texture) = &material.texture {
            color *= look_up(texture).0;
        }
        if let Some(bump) = &material.bump {
            let (tilt, steps) = look_up(bump);
            let way =
                |axis: usize| (first * steps[0][axis] as f32 + second * steps[1][axis] as f32).normalize_or_zero();
            normal =
                (normal * tilt.z + (way(0) * tilt.x + way(1) * tilt.y) * material.bump_weight).normalize_or(normal);
        }
        (color, normal)
    }
}

fn mipmap(texture: &Texture, is_bump: bool) -> Result<Mipmap> {
    Ok(if is_bump {
        Mipmap::new(normal_map(texture)?, |byte| f32::from(byte) / 127.5 - 1.0)
    } else {
        Mipmap::new(decode(&texture.bytes)?.into_rgb8(), |byte| linear(Color([f32::from(byte) / 255.0; 3]))[0])
    })
}

/// What falls on a matte surface.
fn daylight(stage: &Stage, normal: Vec3A, light: Light) -> Vec3A {
    // Sunlight ends a little early, before the facets of a round shape begin to shade each other.
    let sun = (normal.dot(stage.camera.sun) * 1.05 - 0.05).max(0.0) * light.sun;
    // The sky is brighter overhead and behind the viewer, which tells the sides in shade apart.
    let sky = 0.8 + 0.12 * normal.y + 0.16 * normal.dot(stage.camera.axes.z_axis) + 0.06 * normal.dot(stage.camera.sun);
    SUNLIGHT * sun + SKYLIGHT * sky * (AMBIENT + (1.0 - AMBIENT) * light.sky)
}

/// The sun's highlight and the surroundings, as a mirror of this roughness shows them.
fn reflection(stage: &Stage, normal: Vec3A, roughness: f32, light: Light) -> Vec3A {
    let (eye, sun) = (stage.camera.axes.z_axis, stage.camera.sun);
    let width = (roughness * roughness) * (roughness * roughness);
    let alignment = normal.dot((eye + sun).normalize_or(sun)).max(0.0);
    let falloff = alignment * alignment * (width - 1.0) + 1.0;
    let highlight = (width / (4.0 * falloff * falloff)).min(12.0) * normal.dot(sun).max(0.0) * light.sun;
    let rise = ((-eye).reflect(normal).y / (0.5 + roughness)).clamp(-1.0, 1.0);
    let surroundings = (0.62 + 0.25 * rise + 0.2 * normal.dot(sun)) * (AMBIENT + (1.0 - AMBIENT) * light.sky);
    SUNLIGHT * highlight + surroundings * (1.0 - 0.5 * roughness)
}
