//! The materials of a Wavefront OBJ file, with their pictures beside it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use glam::DVec2;
use image::{GrayAlphaImage, GrayImage, Luma, LumaA};
use indexmap::IndexMap;
use psm_draw::palette::{Finish, Palette};
use psm_draw::texture::encode_png;
use psm_import::{Result, picture};
use psm_model::{Color, Texture};
use serde::{Deserialize, Serialize};

use super::one_word;
use crate::names::UniqueNames;
use crate::pieces::Store;
use crate::sink::Sink;

/// One finish, apart from its model.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Material {
    name: String,
    /// Of what makes it a finish of its own, though the file cannot show it.
    digest: u64,
    colors: String,
    /// Each statement, and the picture in the store that ends it.
    maps: Vec<(String, String)>,
}

/// The `.mtl` file.
pub(super) struct Library {
    stem: String,
    materials: Vec<Material>,
    names: Vec<String>,
    unique: UniqueNames,
}

impl Library {
    pub fn beside(obj: &str) -> Library {
        let (materials, names, unique) = Default::default();
        Library { stem: one_word(obj.rsplit_once('.').map_or(obj, |(stem, _)| stem)), materials, names, unique }
    }

    pub fn file_name(&self) -> String {
        format!("{}.mtl", self.stem)
    }

    pub fn add(&mut self, material: Material) {
        self.names.push(self.unique.claim(&material.name));
        self.materials.push(material);
    }

    /// In the order in which the materials were added.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Pictures are named after the output, so that none replaces the user's own.
    pub fn write(&self, store: &Store, sink: &mut dyn Sink) -> Result<()> {
        let (out, mut files) = (sink.create(&self.file_name())?, IndexMap::new());
        for (name, material) in self.names.iter().zip(&self.materials) {
            writeln!(out, "newmtl {name}\n{}", material.colors)?;
            for (statement, key) in &material.maps {
                let ((bytes, extension), number) = (store.picture(key)?, files.len() + 1);
                let (file, _) =
                    files.entry(key).or_insert((format!("{}.texture{number}.{extension}", self.stem), bytes));
                writeln!(out, "{statement} {file}")?;
            }
            writeln!(out)?;
        }
        files.values().try_for_each(|(file, bytes)| Ok(sink.create(file)?.write_all(bytes)?))
    }
}

/// What is taken from a picture. A map in an MTL file holds one thing.
#[derive(Clone, Copy, Debug)]
enum Content {
    All,
    /// As both brightness and alpha, since readers differ in which they take.
    Opacity,
    Channel(usize),
}

fn extract(texture: &Texture, content: Content) -> Result<Arc<[u8]>> {
    let png = match content {
        Content::All => return Ok(texture.bytes.clone()),
        Content::Opacity => {
            let opacity = picture::opacity(&texture.bytes)?;
            encode_png(GrayAlphaImage::from_fn(opacity.width(), opacity.height(), |x, y| {
                LumaA([opacity[(x, y)][0]; 2])
            }))?
        }
        Content::Channel(channel) => {
            let colors = picture::decode(&texture.bytes)?.into_rgb8();
            encode_png(GrayImage::from_fn(colors.width(), colors.height(), |x, y| Luma([colors[(x, y)][channel]])))?
        }
    };
    Ok(png.into())
}

impl Material {
    pub fn of(palette: &Palette, number: usize, store: &Store) -> Result<Material> {
        let (finish, pictures) = (palette.get(number), palette.pictures(number));
        let weight = finish.appearance.bump_weight.unwrap_or(1.0);
        let scale = pictures.bump_scale()?;
        let scale = if scale == DVec2::ONE { String::new() } else { format!(" -s {} {} 1", scale.x, scale.y) };
        let statements = [
            ("map_Kd".into(), pictures.texture, Content::All),
            (format!("map_Bump -bm {weight}{scale}"), pictures.bump, Content::All),
            // The first is the format's own word, and the second is where Blender looks.
            ("norm".into(), pictures.maps.normal.as_deref(), Content::All),
            (format!("map_Bump -bm {weight}"), pictures.maps.normal.as_deref(), Content::All),
            ("map_d".into(), pictures.maps.opacity.as_deref(), Content::Opacity),
            ("map_Pr".into(), pictures.maps.roughness.as_deref(), Content::Channel(1)),
            ("map_Pm".into(), pictures.maps.metallic.as_deref(), Content::Channel(2)),
            ("map_Ke".into(), pictures.maps.emissive.as_deref(), Content::All),
        ];
        let mut maps = Vec::new();
        for (statement, texture, content) in statements {
            let Some(texture) = texture else { continue };
            let key = store.add_picture(format!("{content:?}:{}", texture.path), || extract(texture, content))?;
            maps.push((statement, key));
        }
        let digest =
            BuildHasherDefault::<DefaultHasher>::default().hash_one((finish.kind, finish.appearance, pictures.layout));
        Ok(Material { name: one_word(&finish.name), digest, colors: colors(finish), maps })
    }
}

fn colors(Finish { look, appearance, .. }: &Finish) -> String {
    let ambient = appearance.ambient.unwrap_or(look.color);
    let specular = appearance.specular.unwrap_or(Color([0.5 * (1.0 - look.roughness); 3]));
    let colors = [("Ka", ambient), ("Kd", look.color), ("Ks", specular), ("Ke", look.emissive)];
    let colors = colors.map(|(key, Color([red, green, blue]))| format!("{key} {red} {green} {blue}\n")).concat();
    let exponent = appearance.shininess.unwrap_or(2.0 / look.roughness.powi(4) - 2.0).clamp(0.0, 1000.0);
    format!("{colors}Ns {exponent}\nd {}\nPr {}\nPm {}\nillum 2", look.alpha, look.roughness, look.metallic)
}
