//! The materials of a Wavefront OBJ file, with their pictures beside it.

use std::io::Write;
use std::sync::Arc;

use glam::DVec2;
use image::{GrayAlphaImage, GrayImage, Luma, LumaA};
use indexmap::IndexMap;
use psm_draw::palette::{Finish, Palette};
use psm_draw::texture::{Pictures, encode_png};
use psm_import::{Result, picture};
use psm_model::{Color, Texture};
use rustc_hash::FxBuildHasher;

use crate::sink::Sink;

/// `names` has one for each finish.
pub(crate) fn write(palette: &Palette, names: &[String], stem: &str, sink: &mut dyn Sink) -> Result<()> {
    let mut files = PictureFiles { stem, files: IndexMap::default() };
    let out = sink.create(&format!("{stem}.mtl"))?;
    for (number, name) in names.iter().enumerate() {
        write_material(out, name, palette.get(number), palette.pictures(number), &mut files)?;
    }
    for PictureFile { name, bytes } in files.files.values() {
        sink.create(name)?.write_all(bytes)?;
    }
    Ok(())
}

/// What is taken from a picture. A map in an MTL file holds one thing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    All,
    /// As both brightness and alpha, since readers differ in which they take.
    Opacity,
    Channel(usize),
}

struct PictureFile {
    name: String,
    bytes: Arc<[u8]>,
}

/// They are named after the output, so that none replaces the user's own.
struct PictureFiles<'a> {
    stem: &'a str,
    files: IndexMap<(Arc<str>, Content), PictureFile, FxBuildHasher>,
}

impl PictureFiles<'_> {
    fn name(&mut self, texture: &Texture, content: Content) -> Result<&str> {
        let key = (texture.path.clone(), content);
        if !self.files.contains_key(&key) {
            let bytes = extract(texture, content)?;
            let extension = picture::format(&bytes)?.extensions_str()[0];
            let name = format!("{}.texture{}.{extension}", self.stem, self.files.len() + 1);
            self.files.insert(key.clone(), PictureFile { name, bytes });
        }
        Ok(&self.files[&key].name)
    }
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

fn write_material(
    out: &mut dyn Write,
    name: &str,
    finish: &Finish,
    pictures: &Pictures,
    files: &mut PictureFiles,
) -> Result<()> {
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
    if let Some(texture) = pictures.texture {
        writeln!(out, "map_Kd {}", files.name(texture, Content::All)?)?;
    }
    let weight = appearance.bump_weight.unwrap_or(1.0);
    if let Some(bump) = pictures.bump {
        let scale = pictures.bump_scale()?;
        let scale = if scale == DVec2::ONE { String::new() } else { format!("-s {} {} 1 ", scale.x, scale.y) };
        writeln!(out, "map_Bump -bm {weight} {scale}{}", files.name(bump, Content::All)?)?;
    }
    if let Some(normals) = &pictures.maps.normal {
        // The first is the format's own word, and the second is where Blender looks.
        let name = files.name(normals, Content::All)?;
        writeln!(out, "norm {name}\nmap_Bump -bm {weight} {name}")?;
    }
    for (key, map, content) in [
        ("map_d", &pictures.maps.opacity, Content::Opacity),
        ("map_Pr", &pictures.maps.roughness, Content::Channel(1)),
        ("map_Pm", &pictures.maps.metallic, Content::Channel(2)),
        ("map_Ke", &pictures.maps.emissive, Content::All),
    ] {
        if let Some(map) = map {
            writeln!(out, "{key} {}", files.name(map, content)?)?;
        }
    }
    Ok(writeln!(out)?)
}
