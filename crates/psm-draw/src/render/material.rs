//! Shading, in linear colour.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3A};
use psm_import::Result;
use psm_model::{Kind, Mapping, Model, Texture};

use super::light::Visibility;
use super::mipmap::{Channels, Mipmap, Mipmaps};
use super::ray_scene::{Object, RayScene};
use super::sample::{Sample, SurfaceId, SurfacePoint};
use crate::palette::{Finish, Palette, linear};
use crate::texture::{Layout, Projection, repetition};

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
    /// In metres, where it is fixed to the world.
    repetition: DVec2,
}

/// What pictures can change from point to point.
#[derive(Clone, Copy)]
struct Texel {
    color: Vec3A,
    emissive: Vec3A,
    metallic: f32,
    roughness: f32,
}

struct Material {
    base: Texel,
    /// The reflectance at normal incidence of what is no metal, and the colour of what is.
    specular_colors: [Vec3A; 2],
    alpha: f32,
    /// Missing if it has no picture.
    maps: Option<Box<TextureMaps>>,
}

struct TextureMaps {
    color: Option<TextureMap>,
    normals: Option<TextureMap>,
    roughness: Option<TextureMap>,
    metallic: Option<TextureMap>,
    emissive: Option<TextureMap>,
    normal_weight: f32,
    /// What the coordinates of a mesh are multiplied by for `normals`.
    normal_scale: DVec2,
    /// Whether `project` or a model has laid it. Metal then reflects in the colours of its texture.
    is_mapped: bool,
}

impl TextureMaps {
    fn new(palette: &Palette, finish: usize, mipmaps: &mut Mipmaps) -> Result<Option<Box<TextureMaps>>> {
        let pictures = palette.pictures(finish);
        let Some(leading) = pictures.leading else { return Ok(None) };
        let mut map = |texture: Option<&Texture>, channels| -> Result<_> {
            let repetition = repetition(texture.filter(|_| channels == Channels::Heights).unwrap_or(leading))?;
            let mipmap = mipmaps.get(texture, channels, pictures.layout == Layout::Fit)?;
            Ok(mipmap.map(|mipmap| TextureMap { mipmap, repetition }))
        };
        Ok(Some(Box::new(TextureMaps {
            color: map(pictures.texture, Channels::Color)?,
            normals: map(pictures.maps.normal.as_deref(), Channels::Normals)?
                .or(map(pictures.bump, Channels::Heights)?),
            roughness: map(pictures.maps.roughness.as_deref(), Channels::Shares)?,
            metallic: map(pictures.maps.metallic.as_deref(), Channels::Shares)?,
            emissive: map(pictures.maps.emissive.as_deref(), Channels::Color)?,
            normal_weight: palette.get(finish).appearance.bump_weight.unwrap_or(1.0),
            normal_scale: pictures.bump_scale()?,
            is_mapped: pictures.layout != Layout::World,
        })))
    }
}

/// One for each finish.
pub struct Materials<'a> {
    model: &'a Model,
    materials: Vec<Material>,
}

impl<'a> Materials<'a> {
    pub fn new(model: &'a Model, palette: &Palette) -> Result<Self> {
        let mut mipmaps = Mipmaps::default();
        let material = |(finish, Finish { look, appearance, .. }): (usize, &Finish)| {
            let (color, emissive) = (linear(look.color).into(), linear(look.emissive).into());
            let dielectric = appearance.specular.map_or(Vec3A::ONE, |specular| linear(specular).into()) * 0.06;
            Ok(Material {
                base: Texel { color, emissive, metallic: look.metallic, roughness: look.roughness },
                specular_colors: [dielectric, color],
                alpha: look.alpha,
                maps: TextureMaps::new(palette, finish, &mut mipmaps)?,
            })
        };
        Ok(Materials { model, materials: palette.finishes().enumerate().map(material).collect::<Result<_>>()? })
    }

    /// The translucent layers over the opaque surface, from back to front. Pictures are read `aside` pixels from the
    /// sample, to the right and down, so that its jitter does not fray their lines.
    pub fn composite(&self, scene: &RayScene, sample: &Sample, visibility: Visibility, aside: Vec2) -> Vec3A {
        let opaque = self.shade(scene, &sample.opaque, visibility, aside);
        sample.translucent.iter().rfold(opaque, |behind, layer| {
            let (SurfaceId::Surface(object) | SurfaceId::Section(object)) = layer.id else { return behind };
            let object = &scene.objects[object as usize];
            let triangle = layer.normals.triangle as usize;
            let material = &self.materials[scene.finish(object, triangle)];
            let is_section = matches!(layer.id, SurfaceId::Section(_));
            let alpha = if is_section { material.alpha } else { scene.alpha_at(object, triangle, layer.position) };
            // Glass tints what is behind it, as well as covering some.
            let tint = if object.kind == Kind::Void { 1.0 } else { alpha.sqrt() };
            let color = material.base.color;
            let behind = behind * Vec3A::ONE.lerp(color / color.max_element().max(0.01), tint * 0.8);
            behind.lerp(self.shade(scene, layer, Visibility::FULL, aside), alpha)
        })
    }

    fn shade(&self, scene: &RayScene, surface: &SurfacePoint, visibility: Visibility, aside: Vec2) -> Vec3A {
        let object = match surface.id {
            SurfaceId::Sky => return BACKGROUND,
            SurfaceId::Horizon => return HORIZON,
            SurfaceId::Ground => {
                return BACKGROUND * irradiance(scene, Vec3A::Y, visibility)
                    / irradiance(scene, Vec3A::Y, Visibility::FULL);
            }
            SurfaceId::Surface(object) | SurfaceId::Section(object) => &scene.objects[object as usize],
        };
        let material = &self.materials[scene.finish(object, surface.normals.triangle as usize)];
        if let SurfaceId::Section(_) = surface.id {
            let average = |picture: &TextureMap| picture.mipmap.trilinear(DVec2::ZERO, DVec2::splat(2.0));
            let texture = material.maps.as_ref().and_then(|maps| maps.color.as_ref());
            let color = material.base.color * texture.map_or(Vec3A::ONE, average);
            return if object.kind == Kind::Void { color } else { color * SECTION_SHADE };
        }
        let (Texel { color, emissive, metallic, roughness }, normal) = match &material.maps {
            Some(maps) => self.apply_textures(scene, object, material.base, maps, surface, aside),
            None => (material.base, surface.normals.shading),
        };
        let [dielectric, metal] = material.specular_colors;
        let metal = if material.maps.as_ref().is_some_and(|maps| maps.is_mapped) { color } else { metal };
        let diffuse = color * (1.0 - metallic) * irradiance(scene, normal, visibility);
        diffuse + dielectric.lerp(metal, metallic) * specular(scene, normal, roughness.max(0.15), visibility) + emissive
    }

    /// Gives the shading normal too. The UV mapping is the same as in the mesh formats.
    fn apply_textures(
        &self,
        scene: &RayScene,
        object: &Object,
        mut texel: Texel,
        maps: &TextureMaps,
        surface: &SurfacePoint,
        aside: Vec2,
    ) -> (Texel, Vec3A) {
        let (terminal, mut normal) = (self.model.terminal(object.instance.terminal), surface.normals.shading);
        let shape = terminal.shape();
        // A triangle in the surface, with sides of one pixel.
        let (mut first, mut second) = surface.normals.geometric.any_orthonormal_pair();
        let planar = if let Mapping::Planar(planar) = terminal.mapping() { Some(planar) } else { None };
        if surface.normals.is_back && planar.is_some() {
            (first, second) = (second, first);
        }
        let sides = [Vec3A::ZERO, first, second].map(|side| side.as_dvec3());
        let (axes, plane) = (scene.camera.axes, surface.normals.geometric);
        let aside = if maps.is_mapped { axes.x_axis * aside.x - axes.y_axis * aside.y } else { Vec3A::ZERO };
        let position = surface.position + (aside - axes.z_axis * aside.dot(plane) / plane.dot(axes.z_axis).max(0.1));
        let (corner, pixel) = (scene.to_world(position), f64::from(scene.camera.pixels_per_metre).recip());
        let foreshortening = f64::from(surface.normals.geometric.dot(scene.camera.axes.z_axis).max(0.1).sqrt());
        let sample = |picture: &TextureMap, scale: DVec2| {
            let [uv, along_first, along_second] = if let Some(mesh) = scene.unwrapped(object) {
                let (triangle, point) = (surface.normals.triangle as usize, position.as_dvec3());
                // A scale is about the top of the picture, as in glTF.
                sides.map(|side| {
                    (mesh.coordinates_at(&object.instance, triangle, point + side) - DVec2::Y) * scale + DVec2::Y
                })
            } else {
                let world = || Projection::new(&shape, picture.repetition);
                let projection = planar.map_or_else(world, |planar| Projection::planar(&shape, planar));
                projection.coordinates(sides.map(|side| corner + side * pixel), surface.normals.is_curved)
            };
            let derivatives = [along_first - uv, along_second - uv];
            (picture.mipmap.trilinear(uv, derivatives[0].abs().max(derivatives[1].abs()) / foreshortening), derivatives)
        };
        let factor =
            |picture: &Option<TextureMap>| picture.as_ref().map_or(Vec3A::ONE, |picture| sample(picture, DVec2::ONE).0);
        texel.color *= factor(&maps.color);
        texel.emissive *= factor(&maps.emissive);
        texel.roughness *= factor(&maps.roughness).y;
        texel.metallic *= factor(&maps.metallic).z;
        if let Some(normals) = &maps.normals {
            let (tangent_normal, derivatives) = sample(normals, maps.normal_scale);
            let tangent = |axis: usize| {
                (first * derivatives[0][axis] as f32 + second * derivatives[1][axis] as f32).normalize_or_zero()
            };
            let tilt = (tangent(0) * tangent_normal.x + tangent(1) * tangent_normal.y) * maps.normal_weight;
            normal = (normal * tangent_normal.z + tilt).normalize_or(normal);
        }
        (texel, normal)
    }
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
