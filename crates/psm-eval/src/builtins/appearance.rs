//! Reading the keys and values of `appearance`.

use std::borrow::Cow;
use std::sync::Arc;

use psm_geometry::Number;
use psm_model::{Appearance, Color, Maps, StyleId, Texture};

use super::declare::{Array, Context, FromValue, Generic, Rest, psm_type};
use crate::failure::{Failure, Result};
use crate::value::{Value, choice, quoted};

/// In metres.
pub const SMALLEST_PICTURE: f64 = 1e-6;

const KEYS: [&str; 17] = [
    "color",
    "material",
    "diffuse",
    "ambient",
    "emissive",
    "specular",
    "shininess",
    "transparency",
    "metallic",
    "roughness",
    "texture",
    "bumpmap",
    "bump",
    "bumpweight",
    "normalmap",
    "opacitymap",
    "roughnessmap",
];

/// Keys, each followed by its values.
pub struct AppearanceArguments<'v> {
    /// If it is not the first of `rest`.
    first_key: Option<&'v str>,
    rest: Cow<'v, [Value]>,
}

psm_type!(AppearanceArguments<'_> => String::ACCEPTS.array());

/// An array holds only text, so its numbers are in quotes too. The name of a material stays a name.
impl FromValue<'_> for AppearanceArguments<'_> {
    fn from_value(value: &Value) -> Result<Self> {
        let (mut rest, mut is_name) = (Array::<Generic>::from_value(value)?.to_vec()?, false);
        for Generic(member) in &mut rest {
            let text = <&str>::from_value(member)?;
            let number = text.parse::<f64>().ok().filter(|number| number.is_finite() && !is_name);
            is_name = text.eq_ignore_ascii_case("material");
            if let Some(number) = number {
                *member = number.into();
            }
        }
        Ok(AppearanceArguments { first_key: None, rest: rest.into_iter().map(Value::from).collect() })
    }
}

impl<'v> AppearanceArguments<'v> {
    pub fn new(key: &'v str, values: Rest<'v, &Value>) -> Self {
        AppearanceArguments { first_key: Some(key), rest: values.as_slice().into() }
    }

    pub fn color(color: Value) -> Self {
        AppearanceArguments { first_key: Some("color"), rest: vec![color].into() }
    }

    /// The keys also hold for each material of a loaded model.
    pub fn restyle(&self, context: &mut Context, style: StyleId) -> Result<StyleId> {
        let (styles, old) = (context.styles(), context.styles().get(style));
        let (mut appearance, mut texturing) =
            (styles.appearance(old.appearance).clone(), styles.texturing(old.texturing()).clone());
        self.apply(context, &mut appearance, &mut texturing.maps)?;
        for material in &mut texturing.materials {
            self.apply(context, &mut material.appearance, &mut material.maps)?;
        }
        let is_same = texturing == *styles.texturing(old.texturing());
        let style = if is_same { style } else { context.styles_mut().with_texturing(style, texturing) };
        Ok(context.styles_mut().with_appearance(style, appearance))
    }

    fn apply(&self, context: &Context, appearance: &mut Appearance, maps: &mut Maps) -> Result<()> {
        let mut rest = &*self.rest;
        if let Some(key) = self.first_key {
            rest = set(context, appearance, maps, key, rest)?;
        }
        while let [key, values @ ..] = rest {
            let Value::Text(key) = key else {
                return Err(Failure::new(format!("expected a key such as \"color\", found {}", key.described())));
            };
            rest = set(context, appearance, maps, key, values)?;
        }
        Ok(())
    }
}

/// Sets one key from the values that follow it, and gives those that are left.
fn set<'v>(
    context: &Context,
    look: &mut Appearance,
    maps: &mut Maps,
    key: &str,
    values: &'v [Value],
) -> Result<&'v [Value]> {
    let key = KEYS[choice(key, &KEYS)?];
    if values.is_empty() {
        return Err(Failure::new(format!("\"{key}\" needs a value after it")));
    }
    let numbers = values[1..].iter().take_while(|value| matches!(value, Value::Number(_))).count();
    let (values, later) = values.split_at(1 + numbers);
    match key {
        "color" | "diffuse" => look.color = Some(color(values)?),
        "ambient" => look.ambient = Some(color(values)?),
        "emissive" => look.emissive = Some(color(values)?),
        "specular" => look.specular = Some(color(values)?),
        "material" => look.material = Some(name(key, values)?).filter(|name| !name.is_empty()),
        "shininess" => look.shininess = Some(amount(key, values, 1e6)?),
        "bumpweight" => look.bump_weight = Some(amount(key, values, 1e6)?),
        "transparency" => look.transparency = Some(amount(key, values, 1.0)?),
        "metallic" => look.metallic = Some(amount(key, values, 1.0)?),
        "roughness" => look.roughness = Some(amount(key, values, 1.0)?),
        "texture" => look.texture = texture(context, key, values)?,
        "normalmap" => maps.normal = texture(context, key, values)?,
        "roughnessmap" => maps.roughness = texture(context, key, values)?,
        "opacitymap" => {
            maps.opacity = texture(context, key, values)?;
            let picture = maps.opacity.as_ref().map(|_| context.read_picture(values[0].text())).transpose()?;
            maps.cutoff = picture.and_then(|picture| picture.survey.cutoff());
        }
        _ => look.bump = texture(context, key, values)?,
    }
    Ok(later)
}

fn color(values: &[Value]) -> Result<Color> {
    let hint = "write \"#b5651d\", a CSS name such as \"tan\", or red, green and blue from 0 to 1";
    match values {
        [Value::Text(text)] => {
            let parsed = csscolorparser::parse(text)
                .map(|color| Color([color.r, color.g, color.b].map(|part| part.clamp(0.0, 1.0))));
            parsed.ok().filter(|color| color.0.iter().all(|part| part.is_finite())).ok_or_else(|| {
                let mut names: Vec<_> = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str()).collect();
                names.sort_unstable();
                Failure::new(format!("{} is not a colour", quoted(text))).hint(hint).suggesting(text, names)
            })
        }
        [list @ Value::Array(_)] => list.with_members(color),
        [Value::Number(red), Value::Number(green), Value::Number(blue)] => {
            let parts = [*red, *green, *blue];
            match parts.iter().find(|part| !(0.0..=1.0).contains(*part)) {
                Some(part) => Err(Failure::new(format!("red, green and blue are from 0 to 1, not {}", Number(*part)))
                    .hint("divide values that run to 255 by 255")),
                None => Ok(Color(parts.map(|part| part as f32))),
            }
        }
        _ => Err(Failure::new("a colour is one String or three numbers").hint(hint)),
    }
}

fn name(key: &str, values: &[Value]) -> Result<Arc<str>> {
    match values {
        [Value::Text(name)] => Ok(name.clone()),
        _ => Err(Failure::new(format!("\"{key}\" takes one name in quotes"))),
    }
}

fn amount(key: &str, values: &[Value], most: f64) -> Result<f32> {
    match values {
        [Value::Number(amount)] if (0.0..=most).contains(amount) => Ok(*amount as f32),
        _ => Err(Failure::new(format!(
            "\"{key}\" takes one number from 0 to {most}, not {}",
            values[values.len() - 1].described()
        ))),
    }
}

/// An empty name takes the picture off.
fn texture(context: &Context, key: &str, values: &[Value]) -> Result<Option<Arc<Texture>>> {
    let (file, size) = match values {
        [Value::Text(file), ..] if file.is_empty() => return Ok(None),
        [Value::Text(file)] => (file, 1.0),
        [Value::Text(file), Value::Number(size)] if *size >= SMALLEST_PICTURE => (file, *size),
        _ => return Err(Failure::new(format!("\"{key}\" takes a file's name, and optionally a width above zero"))),
    };
    let picture = context.read_picture(file)?;
    Ok(Some(Arc::new(Texture { path: picture.path.clone(), bytes: picture.bytes.clone(), size })))
}
