//! Shading, in linear colour.

use std::sync::Arc;

use glam::{DVec2, Vec3A};
use psm_import::Result;
use psm_import::picture::decode;
use psm_model::{Color, Kind, Model, Texture};
use rustc_hash::FxHashMap;

use super::light::Visibility;
use super::mipmap::Mipmap;
use super::ray_scene::{Object, RayScene};
use super::sample::{Sample, SurfaceId, SurfacePoint};
use crate::palette::{Finish, Palette, linear};
use crate::texture::{Projection, normal_map, repetition};

const BACKGROUND: Vec3A = Vec3A::new(0.94, 0.94, 0.935);
const HORIZON: Vec3A = Vec3A::splat(0.08);
const SUNLIGHT: Vec3A = Vec3A::new(0.68, 0.63, 0.54);
const SKYLIGHT: Vec3A = Vec3A::new(0.54, 0.58, 0.65);
/// What is left of the skylight where no sky is seen.
const AMBIENT: f32 = 0.3;
/// How much darker a cut face is than its material.
const SECTION_SHADE: f32 = 0.2;

struct TextureMap {
    mipmap: Arc<Mipmap>,
    repetition: DVec2,
}

struct Material {
    base_color: Vec3A,
    emissive: Vec3A,
    /// The reflectance at normal incidence.
    specular_color: Vec3A,
    alpha: f32,
    metallic: f32,
    roughness: f32,
    texture: Option<TextureMap>,
    bump: Option<TextureMap>,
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
        let mut picture = |texture: &Option<Arc<Texture>>, is_bump: bool| -> Result<Option<TextureMap>> {
            let Some(texture) = texture else { return Ok(None) };
            let key = (texture.path.clone(), is_bump);
            if !mipmaps.contains_key(&key) {
                mipmaps.insert(key.clone(), Arc::new(mipmap(texture, is_bump)?));
            }
            Ok(Some(TextureMap { mipmap: mipmaps[&key].clone(), repetition: repetition(texture)? }))
        };
        let material = |Finish { look, appearance, .. }: &Finish| {
            let color = Vec3A::from(linear(look.color));
            let dielectric = appearance.specular.map_or(Vec3A::ONE, |specular| linear(specular).into()) * 0.06;
            Ok(Material {
                base_color: color,
                emissive: linear(look.emissive).into(),
                specular_color: dielectric.lerp(color, look.metallic),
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

    /// The translucent layers over the opaque surface, from back to front.
    pub fn composite(&self, scene: &RayScene, sample: &Sample, visibility: Visibility) -> Vec3A {
        let opaque = self.shade(scene, &sample.opaque, visibility);
        sample.translucent.iter().rfold(opaque, |behind, layer| {
            let (SurfaceId::Surface(object) | SurfaceId::Section(object)) = layer.id else { return behind };
            let object = &scene.objects[object as usize];
            let material = &self.materials[object.finish as usize];
            // Glass tints what is behind it, as well as covering some.
            let tint = if object.kind == Kind::Void { 1.0 } else { material.alpha.sqrt() };
            let behind =
                behind * Vec3A::ONE.lerp(material.base_color / material.base_color.max_element().max(0.01), tint * 0.8);
            behind.lerp(self.shade(scene, layer, Visibility::FULL), material.alpha)
        })
    }

    fn shade(&self, scene: &RayScene, surface: &SurfacePoint, visibility: Visibility) -> Vec3A {
        let object = match surface.id {
            SurfaceId::Sky => return BACKGROUND,
            SurfaceId::Horizon => return HORIZON,
            SurfaceId::Ground => {
                return BACKGROUND * irradiance(scene, Vec3A::Y, visibility)
                    / irradiance(scene, Vec3A::Y, Visibility::FULL);
            }
            SurfaceId::Surface(object) | SurfaceId::Section(object) => &scene.objects[object as usize],
        };
        let material = &self.materials[object.finish as usize];
        if let SurfaceId::Section(_) = surface.id {
            let average = |picture: &TextureMap| picture.mipmap.trilinear(DVec2::ZERO, DVec2::splat(2.0));
            let color = material.base_color * material.texture.as_ref().map_or(Vec3A::ONE, average);
            return if object.kind == Kind::Void { color } else { color * SECTION_SHADE };
        }
        let (color, normal) = self.apply_textures(scene, object, material, surface);
        let diffuse = color * (1.0 - material.metallic) * irradiance(scene, normal, visibility);
        diffuse + material.specular_color * specular(scene, normal, material.roughness, visibility) + material.emissive
    }

    /// The base colour and the shading normal, with the same UV mapping as in the mesh formats.
    fn apply_textures(
        &self,
        scene: &RayScene,
        object: &Object,
        material: &Material,
        surface: &SurfacePoint,
    ) -> (Vec3A, Vec3A) {
        let (mut color, mut normal) = (material.base_color, surface.normals.shading);
        if material.texture.is_none() && material.bump.is_none() {
            return (color, normal);
        }
        let shape = self.model.terminal(object.instance.terminal).shape();
        // A triangle in the surface, with sides of one pixel.
        let (first, second) = surface.normals.geometric.any_orthonormal_pair();
        let (corner, pixel) = (scene.to_world(surface.position), f64::from(scene.camera.pixels_per_metre).recip());
        let corners = [Vec3A::ZERO, first, second].map(|side| corner + side.as_dvec3() * pixel);
        let foreshortening = f64::from(surface.normals.geometric.dot(scene.camera.axes.z_axis).max(0.1).sqrt());
        let sample = |picture: &TextureMap| {
            let projection = Projection::new(&shape, picture.repetition);
            let [uv, along_first, along_second] = projection.coordinates(corners, surface.normals.is_curved);
            let derivatives = [along_first - uv, along_second - uv];
            (picture.mipmap.trilinear(uv, derivatives[0].abs().max(derivatives[1].abs()) / foreshortening), derivatives)
        };
        if let Some(texture) = &material.texture {
            color *= sample(texture).0;
        }
        if let Some(bump) = &material.bump {
            let (tangent_normal, derivatives) = sample(bump);
            let tangent = |axis: usize| {
                (first * derivatives[0][axis] as f32 + second * derivatives[1][axis] as f32).normalize_or_zero()
            };
            let tilt = (tangent(0) * tangent_normal.x + tangent(1) * tangent_normal.y) * material.bump_weight;
            normal = (normal * tangent_normal.z + tilt).normalize_or(normal);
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

/// From the sun and the sky together.
fn irradiance(scene: &RayScene, normal: Vec3A, visibility: Visibility) -> Vec3A {
    // Sunlight ends a little before the terminator, where the facets of a round shape would shadow each other.
    let sun = (normal.dot(scene.camera.sun) * 1.05 - 0.05).max(0.0) * visibility.sun;
    // The sky is brighter overhead and behind the viewer, which tells the sides in shade apart.
    let sky = 0.8 + 0.12 * normal.y + 0.16 * normal.dot(scene.camera.axes.z_axis) + 0.06 * normal.dot(scene.camera.sun);
    SUNLIGHT * sun + SKYLIGHT * sky * (AMBIENT + (1.0 - AMBIENT) * visibility.sky)
}

/// A GGX highlight from the sun, and a gradient in place of an environment map.
fn specular(scene: &RayScene, normal: Vec3A, roughness: f32, visibility: Visibility) -> Vec3A {
    let (eye, sun) = (scene.camera.axes.z_axis, scene.camera.sun);
    let alpha_squared = (roughness * roughness) * (roughness * roughness);
    let n_dot_h = normal.dot((eye + sun).normalize_or(sun)).max(0.0);
    let denominator = n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0;
    let highlight =
        (alpha_squared / (4.0 * denominator * denominator)).min(12.0) * normal.dot(sun).max(0.0) * visibility.sun;
    let rise = ((-eye).reflect(normal).y / (0.5 + roughness)).clamp(-1.0, 1.0);
    let environment = (0.62 + 0.25 * rise + 0.2 * normal.dot(sun)) * (AMBIENT + (1.0 - AMBIENT) * visibility.sky);
    SUNLIGHT * highlight + environment * (1.0 - 0.5 * roughness)
}
