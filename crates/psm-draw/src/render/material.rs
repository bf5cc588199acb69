//! Shading, in linear colour.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3A};
use psm_import::Result;
use psm_model::{Kind, Mapping, Model, Texture};

use super::backdrop::Backdrop;
use super::lighting::{Light, Lighting, Visibility};
use super::mipmap::{Channels, Mipmap, Mipmaps};
use super::objects::Object;
use super::ray_scene::RayScene;
use super::sample::{Sample, SurfaceId, SurfacePoint};
use crate::coloring::Coloring;
use crate::palette::{Finish, Palette, linear};
use crate::texture::{Layout, Projection, repetition};

const HORIZON: Vec3A = Vec3A::splat(0.08);
const CUT_LINE: Vec3A = Vec3A::splat(0.02);
/// How much darker a cut face is than its material.
const SECTION_SHADE: f32 = 0.2;
/// So many times a picture is read along a pixel that a perspective has stretched over it.
const MOST_TAPS: f32 = 8.0;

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
    /// What a cut face keeps of its colour.
    section_shade: f32,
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
        let material = |(finish, Finish { look, appearance, kind, .. }): (usize, &Finish)| {
            let (color, emissive) = (linear(look.color).into(), linear(look.emissive).into());
            let dielectric = appearance.specular.map_or(Vec3A::ONE, |specular| linear(specular).into()) * 0.06;
            let has_value = palette.coloring().is_some() && look.color != Coloring::NO_VALUE;
            Ok(Material {
                base: Texel { color, emissive, metallic: look.metallic, roughness: look.roughness },
                specular_colors: [dielectric, color],
                alpha: look.alpha,
                section_shade: if has_value || *kind == Kind::Void { 1.0 } else { SECTION_SHADE },
                maps: TextureMaps::new(palette, finish, &mut mipmaps)?,
            })
        };
        Ok(Materials { model, materials: palette.finishes().enumerate().map(material).collect::<Result<_>>()? })
    }
}

/// Gives samples their colours.
pub struct Shader<'a> {
    pub scene: &'a RayScene,
    pub lighting: Lighting,
    backdrop: Backdrop,
    model: &'a Model,
    materials: Vec<Material>,
}

impl<'a> Shader<'a> {
    pub fn new(scene: &'a RayScene, Materials { model, materials }: Materials<'a>, light: Light) -> Self {
        let lighting = Lighting::new(scene, light);
        Shader { scene, backdrop: Backdrop::new(&scene.camera, &lighting), lighting, model, materials }
    }

    /// The translucent layers over the opaque surface, from back to front. Pictures are read `aside` pixels from the
    /// sample, to the right and down, so that its jitter does not fray their lines.
    pub fn composite(&self, sample: &Sample, visibility: Visibility, aside: Vec2) -> Vec3A {
        let (scene, opaque) = (self.scene, self.shade(&sample.opaque, visibility, aside));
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
            behind.lerp(self.shade(layer, Visibility::FULL, aside), alpha)
        })
    }

    fn shade(&self, surface: &SurfacePoint, visibility: Visibility, aside: Vec2) -> Vec3A {
        let Shader { scene, lighting, backdrop, .. } = self;
        let object = match surface.id {
            SurfaceId::Sky => return backdrop.sky(surface.position),
            SurfaceId::CutLine => return CUT_LINE,
            SurfaceId::Horizon => return HORIZON,
            SurfaceId::Ground => {
                let light = lighting.irradiance(Vec3A::Y, visibility) / lighting.irradiance(Vec3A::Y, Visibility::FULL);
                return backdrop.through_haze(backdrop.ground() * light, surface.position);
            }
            SurfaceId::Surface(object) | SurfaceId::Section(object) => &scene.objects[object as usize],
        };
        let material = &self.materials[scene.finish(object, surface.normals.triangle as usize)];
        if let SurfaceId::Section(_) = surface.id {
            let average = |picture: &TextureMap| picture.mipmap.trilinear(DVec2::ZERO, DVec2::splat(2.0));
            let texture = material.maps.as_ref().and_then(|maps| maps.color.as_ref());
            let color = material.base.color * texture.map_or(Vec3A::ONE, average);
            return color * material.section_shade;
        }
        let (Texel { color, emissive, metallic, roughness }, normal) = match &material.maps {
            Some(maps) => self.apply_textures(object, material.base, maps, surface, aside),
            None => (material.base, surface.normals.shading),
        };
        let [dielectric, metal] = material.specular_colors;
        let metal = if material.maps.as_ref().is_some_and(|maps| maps.is_mapped) { color } else { metal };
        let diffuse = color * (1.0 - metallic) * lighting.irradiance(normal, visibility);
        let specular =
            lighting.specular(normal, scene.camera.towards_eye(surface.position), roughness.max(0.15), visibility);
        backdrop.through_haze(diffuse + dielectric.lerp(metal, metallic) * specular + emissive, surface.position)
    }

    /// Gives the shading normal too. The UV mapping is the same as in the mesh formats.
    fn apply_textures(
        &self,
        object: &Object,
        mut texel: Texel,
        maps: &TextureMaps,
        surface: &SurfacePoint,
        aside: Vec2,
    ) -> (Texel, Vec3A) {
        let (terminal, mut normal) = (self.model.terminal(object.instance.terminal), surface.normals.shading);
        let (scene, camera, shape) = (self.scene, &self.scene.camera, terminal.shape());
        // A triangle in the surface, with sides of one pixel.
        let (mut first, mut second) = surface.normals.geometric.any_orthonormal_pair();
        let planar = if let Mapping::Planar(planar) = terminal.mapping() { Some(planar) } else { None };
        if surface.normals.is_back && planar.is_some() {
            (first, second) = (second, first);
        }
        let sides = [Vec3A::ZERO, first, second].map(|side| (side * surface.pixel).as_dvec3());
        let (eye, plane) = (camera.towards_eye(surface.position), surface.normals.geometric);
        let aside = if maps.is_mapped || camera.lens.is_some() { aside } else { Vec2::ZERO };
        let position = camera.beside(surface.position, plane, aside);
        let (corner, unit) = (scene.to_world(position), f64::from(camera.scale).recip());
        // A pixel is stretched away from the eye. A parallel view seldom grazes, and makes do with one blurred tap.
        let stretch = plane.dot(eye).max(0.01).recip();
        let (taps, blur) = match camera.lens {
            Some(_) => (stretch.round().min(MOST_TAPS), stretch / stretch.round().min(MOST_TAPS)),
            None => (1.0, stretch.min(10.0).sqrt()),
        };
        let step = (Vec2::new(eye.dot(first), eye.dot(second)).normalize_or_zero() * stretch / taps).as_dvec2();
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
                projection.coordinates(sides.map(|side| corner + side * unit), surface.normals.is_curved)
            };
            let derivatives = [along_first - uv, along_second - uv];
            let footprint = derivatives[0].abs().max(derivatives[1].abs()) * f64::from(blur);
            let step = derivatives[0] * step.x + derivatives[1] * step.y;
            let tap =
                |at: u8| picture.mipmap.trilinear(uv + step * f64::from(f32::from(at) - (taps - 1.0) / 2.0), footprint);
            ((0..taps as u8).map(tap).sum::<Vec3A>() / taps, derivatives)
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
