//! Operations that mark a shape and all that derives from it.

use psm_geometry::memory::{self, Need};
use psm_model::{AttributeValue, StyleId};
use psm_syntax::Diagnostic;

use super::appearance::AppearanceArguments;
use super::declare::{Context, Rest, builtins};
use crate::failure::{Failure, Result, listed};
use crate::value::integer::ALWAYS_EXACT;
use crate::value::{Value, quoted};

builtins!(
    /// Makes it empty space: kept, labelled, measured and queried, but not drawn.
    #[example("rules { room :: void() { terminal }; }", r#"voids("room").volume() => 1"#)]
    #[operation(Mark)]
    fn void(context: &mut Context) -> Result<StyleId> {
        Ok(with_void(context, true))
    }

    /// Makes a void solid again.
    #[example(
        r#"rules { room :: void() split("y", {10%, ~1}) { solid() floor., air. }; }"#,
        r#"solids("room").volume() => 0.1"#
    )]
    #[operation(Mark)]
    fn solid(context: &mut Context) -> Result<StyleId> {
        Ok(with_void(context, false))
    }

    /// Marks what exists already. It is drawn pale, casts shadows and can be queried, but is left out of the quantities,
    /// the elements, the schedules and IFC.
    #[example("rules { old :: context() house.; }", r#"schedule("Houses", solids("house")) => a schedule of 0 shapes"#)]
    #[operation(Mark)]
    fn context(call: &mut Context) -> Result<StyleId> {
        let style = call.here.style;
        Ok(call.styles_mut().as_context(style))
    }

    /// Sets how it looks; further keys may follow. `color`, `diffuse`, `ambient`, `emissive` and `specular` take
    /// `"#b5651d"`, a CSS name, or r, g, b from 0 to 1. `material` takes a name for the quantities. `transparency`,
    /// `metallic` and `roughness` take 0 to 1; `shininess` and `bumpweight` any number from 0. `texture`, `bumpmap`
    /// (or `bump`), `normalmap`, `opacitymap` and `roughnessmap` take a PNG or JPEG file, and optionally its width in
    /// metres; `""` takes an inherited picture off.
    #[example(
        r#"rules { top :: appearance("color", "tan", "material", "oak") { terminal }; }"#,
        r#"solids("top")[0].color => #d2b48c"#
    )]
    #[operation(Mark)]
    fn appearance(context: &mut Context, key: &str, values: Rest<&Value>) -> Result<StyleId> {
        AppearanceArguments::new(key, values).restyle(context, context.here.style)
    }

    /// The same from an array of keys and values, all in quotes, so that a look can have a name. `std.Materials` has
    /// some.
    #[example(
        r#"String[] oak = {"material", "oak", "roughness", "0.6"};"#,
        "rules { top :: appearance(oak) { terminal }; }",
        r#"solids("top")[0].material => oak"#
    )]
    #[operation(Mark)]
    fn appearance(context: &mut Context, look: AppearanceArguments) -> Result<StyleId> {
        look.restyle(context, context.here.style)
    }

    /// Gives it an attribute, which is read as `@name` and written to tables.
    #[example(r#"rules { floor :: set("storey", 3) { terminal }; }"#, r#"terminals("floor")[0].@storey => 3"#)]
    #[operation(Mark)]
    fn set(context: &mut Context, name: &str, value: &Value) -> Result<StyleId> {
        context.spend_on(value)?;
        memory::claim(name.len(), Need::Text);
        let (name, style) = (context.intern(name), context.here.style);
        Ok(context.styles_mut().with_attribute(style, name, value.to_attribute()?, true))
    }

    /// Gives it the attributes of one block of an attribute file.
    #[example(r#"shape { useAttributes("brick.properties", "sand") size(@brick.width, 1, 1) }.sx => 0.24"#)]
    #[operation(Mark)]
    fn useAttributes(context: &mut Context, file: &str, block: &str) -> Result<StyleId> {
        let file = context.read_attributes(file)?;
        let names = || file.blocks.iter().map(|(name, _)| name.as_str());
        if !names().any(|name| name == block) {
            return Err(Failure::new(format!("{} has no block {}", file.path.display(), quoted(block)))
                .hint(format!("it has {}", listed(names(), "and")))
                .suggesting(block, names()));
        }
        let entries = || file.blocks.iter().filter(|(name, _)| name == block).flat_map(|(_, entries)| entries);
        if let Some((name, _)) = entries().find(|(_, value)| has_too_many_digits(value)) {
            context.warn_once(|| {
                let message =
                    format!("`{name}` in {} has more digits than a number holds exactly", file.path.display());
                Diagnostic::warning(None, message).with_hint("put it in quotes to keep them all, as for an identifier")
            });
        }
        let mut style = context.here.style;
        for (name, value) in entries() {
            let name = context.intern(name);
            style = context.styles_mut().with_attribute(style, name, value.clone(), false);
        }
        context.prefer_attribute_file(&file)?;
        Ok(style)
    }
);

fn with_void(context: &mut Context, is_void: bool) -> StyleId {
    let style = context.here.style;
    context.styles_mut().with_void(style, is_void)
}

/// Whether it is a whole number so long that reading it may have changed its last digits. `1e20` is not.
fn has_too_many_digits(value: &AttributeValue) -> bool {
    match value {
        AttributeValue::Number(number) => {
            number.abs() >= ALWAYS_EXACT && format!("{number:.14e}").parse() != Ok(*number)
        }
        AttributeValue::List(items) => items.iter().any(has_too_many_digits),
        _ => false,
    }
}
