//! Reading the keys and values of `appearance`.

use std::sync::Arc;

use psm_geometry::Number;
use psm_model::{Color, StyleId, Texture};

use super::Call;
use crate::failure::{Failure, Result};
use crate::value::{Value, choice, quoted};

const KEYS: [&str; 14] = [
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
];

/// The style with the keys and values that start at the argument `first`.
pub fn restyled(call: &mut Call, first: usize, style: StyleId) -> Result<StyleId> {
    let styles = &call.machine.model.styles;
    let mut look = styles.appearance(styles.get(style).appearance).clone();
    let listed = matches!(call.at(first), Value::Array(_)).then(|| call.at(first).with_members(spread));
    let mut rest = listed.as_deref().unwrap_or(&call.arguments()[first..]);
    while let [key, values @ ..] = rest {
        let Value::Text(key) = key else {
            return Err(Failure::new(format!("expected a key such as \"color\", found {}", key.described())));
        };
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
            "texture" => look.texture = texture(call, key, values)?,
            _ => look.bump = texture(call, key, values)?,
        }
        rest = later;
    }
    Ok(call.machine.model.styles.with_appearance(style, look))
}

/// An array holds only text, so its numbers are in quotes too. The name of a material stays a name.
fn spread(texts: &[Value]) -> Vec<Value> {
    let value = |(at, text): (usize, &Value)| {
        let is_name = at > 0 && texts[at - 1].text().eq_ignore_ascii_case("material");
        text.text()
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite() && !is_name)
            .map_or_else(|| text.clone(), Value::from)
    };
    texts.iter().enumerate().map(value).collect()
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
fn texture(call: &Call, key: &str, values: &[Value]) -> Result<Option<Arc<Texture>>> {
    let (file, size) = match values {
        [Value::Text(file), ..] if file.is_empty() => return Ok(None),
        [Value::Text(file)] => (file, 1.0),
        [Value::Text(file), Value::Number(size)] if *size >= 1e-6 => (file, *size),
        _ => return Err(Failure::new(format!("\"{key}\" takes a file's name, and optionally a width above zero"))),
    };
    let picture = call.read(file, |resources, name| resources.picture(name))?;
    Ok(Some(Arc::new(Texture { path: picture.path.clone(), bytes: picture.bytes.clone(), size })))
}
