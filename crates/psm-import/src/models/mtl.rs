//! The materials of a Wavefront MTL file.

use std::path::{Path, PathBuf};

use glam::Vec2;
use psm_model::{Color, Files, Material};
use rustc_hash::FxHashMap;

use super::obj::statements;
use super::pictures::{Pictures, read_beside};
use super::text::{self, keyword_and_rest, numbers, shown};
use crate::picture::{decode, has_alpha};
use crate::{Error, Result};

/// The options of a picture, with the most values that each takes.
const OPTIONS: [(&str, usize); 14] = [
    ("-blendu", 1),
    ("-blendv", 1),
    ("-bm", 1),
    ("-boost", 1),
    ("-cc", 1),
    ("-clamp", 1),
    ("-colorspace", 1),
    ("-imfchan", 1),
    ("-mm", 2),
    ("-o", 3),
    ("-s", 3),
    ("-t", 3),
    ("-texres", 1),
    ("-type", 1),
];

/// The statements of each material, with their lines. Only a material that is used must make sense.
#[derive(Default)]
pub struct Library(FxHashMap<String, (PathBuf, Vec<(usize, String)>)>);

/// What `-s` and `-o` do to texture coordinates.
#[derive(Clone, Copy)]
pub struct Placing {
    pub scale: Vec2,
    pub offset: Vec2,
}

impl Placing {
    pub const NONE: Placing = Placing { scale: Vec2::ONE, offset: Vec2::ZERO };
}

/// A statement such as `map_Kd -s 2 2 1 old brick.jpg`.
struct Map<'a> {
    file: &'a str,
    placing: Placing,
    weight: Option<f32>,
}

impl Library {
    /// `names` is one file with spaces in its name, or else several.
    pub fn add(&mut self, files: &dyn Files, model: &Path, names: &str) -> Result<()> {
        let are_several = names.split_whitespace().all(|name| name.to_lowercase().ends_with(".mtl"));
        for name in if are_several { names.split_whitespace().collect() } else { vec![names.trim_matches('"')] } {
            let (bytes, path) = (read_beside(files, model, name)?, model.with_file_name(name.replace('\\', "/")));
            let mut current = None;
            for (line, statement) in statements(&text::decode(&bytes)) {
                match keyword_and_rest(&statement) {
                    (keyword, name) if keyword.eq_ignore_ascii_case("newmtl") => {
                        current = Some(self.0.entry(name.into()).insert_entry((path.clone(), Vec::new())).into_mut());
                    }
                    _ => current.iter_mut().for_each(|(_, own)| own.push((line, statement.to_string()))),
                }
            }
        }
        Ok(())
    }

    /// With the placing of its texture, which all its pictures share. `None` if it is not there.
    pub fn material(
        &self,
        name: &str,
        files: &dyn Files,
        pictures: &mut Pictures,
    ) -> Result<Option<(Material, Placing)>> {
        let Some((path, statements)) = self.0.get(name) else { return Ok(None) };
        let mut reader =
            Reader { files, pictures, path, material: Material::default(), placing: Placing::NONE, has_d: false };
        for (line, statement) in statements {
            let placed = |cause| Error::Content(format!("{}, line {line}: {cause}", path.display()));
            reader.read(statement).map_err(placed)?;
        }
        let Reader { mut material, placing, .. } = reader;
        let Material { appearance: look, maps, .. } = &mut material;
        // A texture that is named for its alpha channel need not have one.
        if let Some(texture) = look.texture.as_ref().filter(|_| look.texture == maps.opacity)
            && !has_alpha(&decode(&texture.bytes)?)
        {
            (maps.opacity, maps.cutoff) = (None, None);
        }
        look.material = Some(name.into());
        // Maya writes black where a picture gives the colour.
        look.color = look.color.filter(|color| look.texture.is_none() || color.0 != [0.0; 3]);
        Ok(Some((material, placing)))
    }
}

struct Reader<'a> {
    files: &'a dyn Files,
    pictures: &'a mut Pictures,
    path: &'a Path,
    material: Material,
    placing: Placing,
    /// Programs disagree on which way `Tr` counts, so `d` overrules it.
    has_d: bool,
}

impl Reader<'_> {
    fn read(&mut self, statement: &str) -> std::result::Result<(), String> {
        let (keyword, rest) = keyword_and_rest(statement);
        let (keyword, look) = (keyword.to_ascii_lowercase(), &mut self.material.appearance);
        let amount = |most: f32| numbers(rest.trim_start_matches("-halo")).map(|[amount]| amount.clamp(0.0, most));
        match keyword.as_str() {
            "kd" => look.color = Some(color(rest)?),
            "ka" => look.ambient = Some(color(rest)?),
            "ks" => look.specular = Some(color(rest)?),
            "ke" => look.emissive = Some(color(rest)?),
            "ns" => look.shininess = Some(amount(1e6)?),
            "pr" => look.roughness = Some(amount(1.0)?),
            "pm" => look.metallic = Some(amount(1.0)?),
            "d" => (look.transparency, self.has_d) = (Some(1.0 - amount(1.0)?), true),
            "tr" if !self.has_d => look.transparency = Some(amount(1.0)?),
            "map_kd" | "map_d" | "map_bump" | "bump" | "norm" | "map_pr" | "map_pm" | "map_ke" => {
                self.read_map(&keyword, map(rest)?).map_err(|error| error.to_string())?;
            }
            _ => {}
        }
        Ok(())
    }

    fn read_map(&mut self, keyword: &str, Map { file, placing, weight }: Map) -> Result<()> {
        // Some exporters write every keyword, with or without a picture.
        if file.is_empty() {
            return Ok(());
        }
        let picture = self.pictures.beside(self.files, self.path, file)?;
        let (Material { appearance, maps, .. }, texture) = (&mut self.material, Some(picture.texture));
        if keyword == "map_kd" || appearance.texture.is_none() {
            self.placing = placing;
        }
        appearance.bump_weight = weight.map(|weight| weight.clamp(0.0, 1e6)).or(appearance.bump_weight);
        match keyword {
            "map_kd" => appearance.texture = texture,
            "map_d" => (maps.opacity, maps.cutoff) = (texture, picture.survey.cutoff()),
            "map_pr" => maps.roughness = texture,
            "map_pm" => maps.metallic = texture,
            "map_ke" => maps.emissive = texture,
            // Blender writes a normal map where the format has heights.
            _ if keyword == "norm" || picture.survey.is_like_normals => maps.normal = texture,
            _ => appearance.bump = texture,
        }
        Ok(())
    }
}

/// One number is a grey.
fn color(text: &str) -> std::result::Result<Color, String> {
    let parts = if text.split_whitespace().count() == 1 { [numbers::<1>(text)?[0]; 3] } else { numbers(text)? };
    Ok(Color(parts.map(|part| part.clamp(0.0, 1.0))))
}

fn map(mut text: &str) -> std::result::Result<Map<'_>, String> {
    let (mut placing, mut weight) = (Placing::NONE, None);
    while text.starts_with('-') {
        let (option, mut rest) = keyword_and_rest(text);
        let Some(&(option, most)) = OPTIONS.iter().find(|(known, _)| option.eq_ignore_ascii_case(known)) else {
            return Err(format!("{} is not an option of a picture", shown(option)));
        };
        let mut values = Vec::new();
        while let (value, later) = keyword_and_rest(rest)
            && values.len() < most
            && (values.is_empty() || value.parse::<f32>().is_ok())
        {
            values.push(value);
            rest = later;
        }
        let pair = |second: &str| numbers(&format!("{} {second}", values.join(" "))).map(Vec2::from_array);
        match option {
            "-s" => placing.scale = pair("1")?,
            "-o" => placing.offset = pair("0")?,
            "-bm" => weight = Some(numbers::<1>(values[0])?[0]),
            _ => {}
        }
        text = rest;
    }
    // The weight is also met after the name.
    if let Some((file, amount)) = text.rsplit_once(" -bm ") {
        (text, weight) = (file.trim_end(), Some(numbers::<1>(amount)?[0]));
    }
    Ok(Map { file: text.trim_matches('"'), placing, weight })
}
