//! How a value looks in its control, and what is meant by what is typed there. Angles are in degrees both ways.

use psm_lang::ParamState;
use psm_model::{AttributeValue, Color};
use psm_syntax::ast::ExpressionKind;
use psm_syntax::{FileId, Token};
use serde::Serialize;
use serde_json::{Value, json};

/// Well within what a range or an option forgives.
const NOISE: f64 = 1e-10;

/// Where a value comes from.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    File,
    CommandLine,
    Page,
    PageOverCommandLine,
}

impl Origin {
    pub fn of<T: PartialEq>(chosen: Option<T>, given: Option<T>) -> Origin {
        match (chosen, given) {
            (None, _) => Origin::File,
            (Some(_), None) => Origin::Page,
            (chosen, given) if chosen == given => Origin::CommandLine,
            _ => Origin::PageOverCommandLine,
        }
    }
}

/// `chosen` is the value that overrides the param, if one does, or why that is not used.
pub fn param(
    param: &ParamState,
    group: Option<&str>,
    chosen: Result<Option<AttributeValue>, String>,
    origin: Origin,
) -> Option<Value> {
    let value = chosen.as_ref().ok().and_then(Option::as_ref).or(param.value.as_ref())?;
    let kind = match value {
        _ if param.options.is_some() => "menu",
        AttributeValue::Number(_) => "number",
        AttributeValue::Boolean(_) => "switch",
        AttributeValue::Text(_) | AttributeValue::List(_) => "text",
    };
    let shown = |value: &AttributeValue| match value {
        AttributeValue::Text(text) => text.to_string(),
        other => literal(other, param.is_angle),
    };
    let range = param.range.filter(|ends| kind == "number" && (ends[1] - ends[0]).is_finite());
    Some(json!({
        "name": param.name,
        "kind": kind,
        "doc": param.doc,
        "group": group,
        "color": color(value).filter(|_| kind == "text"),
        "isAngle": param.is_angle,
        "isWhole": param.type_name == "int",
        "text": shown(value),
        "range": range.map(|ends| ends.map(|end| figure(end, param.is_angle))),
        "options": param.options.as_ref().map(|options| options.iter().map(shown).collect::<Vec<_>>()),
        "origin": origin,
        "refusal": chosen.as_ref().err(),
    }))
}

/// As a picker takes it. Hexadecimal digits with no `#` are likelier to be a word or a number.
fn color(value: &AttributeValue) -> Option<String> {
    let AttributeValue::Text(text) = value else { return None };
    let parsed =
        csscolorparser::parse(text).ok().filter(|_| !text.trim().bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    Some(Color([parsed.r, parsed.g, parsed.b].map(|part| part.clamp(0.0, 1.0))).hex())
}

/// As text, since a number in JavaScript has too few digits.
pub fn seed(seed: u64, origin: Origin) -> Value {
    json!({"name": "seed", "kind": "text", "text": seed.to_string(), "origin": origin})
}

/// What `-D` takes for the value that was typed into a param's control.
pub fn as_define(param: &ParamState, typed: &str) -> String {
    if param.type_name == "String" {
        let survives_bare = typed == typed.trim() && !typed.starts_with('"');
        return if survives_bare { typed.into() } else { text_literal(typed) };
    }
    let mut text = typed.trim().to_owned();
    if param.is_angle {
        text = text.replace('°', "");
        let mut in_degrees = String::new();
        let mut copied = 0;
        for (_, bytes) in psm_syntax::tokens(&text).filter(|(token, _)| *token == Token::Number) {
            in_degrees.extend([&text[copied..bytes.end], if has_no_unit(&text[bytes.clone()]) { "deg" } else { "" }]);
            copied = bytes.end;
        }
        text = in_degrees + &text[copied..];
    }
    text
}

fn has_no_unit(number: &str) -> bool {
    let kind = psm_syntax::parse_expression(FileId::default(), number).map(|number| number.kind);
    matches!(kind, Ok(ExpressionKind::Number(number)) if number.unit.is_none())
}

fn text_literal(text: &str) -> String {
    psm_lang::Value::from(text).to_string()
}

fn literal(value: &AttributeValue, is_angle: bool) -> String {
    match value {
        AttributeValue::Number(number) => figure(*number, is_angle).to_string(),
        AttributeValue::Boolean(truth) => truth.to_string(),
        AttributeValue::Text(text) => text_literal(text),
        AttributeValue::List(items) => {
            format!("{{{}}}", items.iter().map(|item| literal(item, is_angle)).collect::<Vec<_>>().join(", "))
        }
    }
}

/// With every digit that was meant, and without those that arithmetic added.
fn figure(number: f64, is_angle: bool) -> f64 {
    let number = if is_angle { number.to_degrees() } else { number };
    let rounded: f64 = format!("{number:.13e}").parse().unwrap_or(number);
    (if (rounded - number).abs() <= NOISE { rounded } else { number }) + 0.0
}
