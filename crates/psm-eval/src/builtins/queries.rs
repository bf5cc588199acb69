//! Finding shapes in the tree, and changing the terminals found.

use std::sync::Arc;

use psm_geometry::Shape;
use psm_geometry::memory::{self, Need};
use psm_model::{Kind, Query, TerminalId};
use rustc_hash::FxHashMap;

use super::appearance::AppearanceArguments;
use super::declare::{Array, Context, NewArray, PerMember, QueryText, Rest, Shapes, builtins};
use super::wrong_kind::warn_of_other_kinds;
use crate::failure::{Failure, Result};
use crate::machine::Wanted;
use crate::value::{ShapeRef, Value};

pub const EVERYTHING: QueryText = QueryText(".*");

builtins!(
    /// Copies of the shapes that the matching nodes received. A path is names or regular expressions: `a/b` finds `b`
    /// anywhere below `a`, and `a>b` directly below it. It searches what this method has derived so far, or with a
    /// leading `/` the whole tree.
    #[example(r#"rules { bar :: repeat("x", {50%}) { bay }; bay :: { nil }; }"#, r#"instances("bay").length => 2"#)]
    fn instances(context: &mut Context, path: QueryText) -> Result<NewArray<ShapeRef>> {
        search(context, path, Wanted::Nodes)
    }

    /// References to the terminals at or below the matching nodes, in the order of their derivation.
    #[example(r#"rules { wall :: repeat("y", {25%}) { brick. }; }"#, r#"terminals("wall/brick").length => 4"#)]
    fn terminals(context: &mut Context, #[default(EVERYTHING)] path: QueryText) -> Result<NewArray<ShapeRef>> {
        search(context, path, Wanted::Terminals(None))
    }

    /// Those terminals that are solid.
    #[example(
        r#"rules { flat :: split("x", {20%, ~1}) { wall., void() room. }; }"#,
        r#"solids("flat").volume() => 0.2"#
    )]
    fn solids(context: &mut Context, #[default(EVERYTHING)] path: QueryText) -> Result<NewArray<ShapeRef>> {
        search(context, path, Wanted::Terminals(Some(Kind::Solid)))
    }

    /// Those terminals that are empty space.
    #[example(
        r#"rules { flat :: split("x", {20%, ~1}) { wall., void() room. }; }"#,
        r#"voids("flat").volume() => 0.8"#
    )]
    fn voids(context: &mut Context, #[default(EVERYTHING)] path: QueryText) -> Result<NewArray<ShapeRef>> {
        search(context, path, Wanted::Terminals(Some(Kind::Void)))
    }

    /// Those with just this label. A query also gives what lies below its matches, such as a nook within a room.
    #[example(
        "rules { room :: void() { terminal, S(0.5, 1, 0.5) nook. }; }",
        r#"voids("room").labelled("room").volume() => 1"#
    )]
    fn labelled(context: &mut Context, this: Array<ShapeRef>, label: &str) -> Result<NewArray<ShapeRef>> {
        context.spend(this.len())?;
        if let Some(warning) = context.program().unknown_label(label, None) {
            context.warn(|| warning);
        }
        let has_it = |shape: &ShapeRef| context.label_of(shape) == label;
        Ok(NewArray::of(this.to_vec()?.into_iter().filter(has_it)))
    }

    /// Gives these terminals an attribute, as the operation `set` does. In the value, `piece` is the member.
    #[example(
        r#"rules { bar :: repeat("x", {25%}) { bay. }; }"#,
        r#"solids("bay").set("mark", "B" + (piece.index + 1));"#,
        r#"solids("bay")[3].@mark => B4"#
    )]
    #[each]
    fn set(context: &mut Context, this: Shapes, name: &str, value: PerMember<Value>) -> Result<()> {
        memory::claim(name.len(), Need::Text);
        let name = context.intern(name);
        for (terminal, value) in terminals_among(context, this, "given an attribute")?.into_iter().zip(value.0) {
            context.spend_on(&value)?;
            if context.may_edit(terminal) {
                let old = context.facts(&ShapeRef::Terminal(terminal)).style;
                let new = context.styles_mut().with_attribute(old, name, value.to_attribute()?, true);
                context.restyle(terminal, new);
            }
        }
        Ok(())
    }

    /// Deletes these terminals from the model.
    #[example(
        r#"rules { wall :: repeat("y", {25%}) { brick. }; }"#,
        r#"solids("brick").where(piece.y > 0).remove();"#,
        r#"solids("brick").length => 2"#
    )]
    fn remove(context: &mut Context, this: Shapes) -> Result<()> {
        for terminal in editable_terminals(context, this, "removed")? {
            context.reshape(terminal, Shape::EMPTY);
        }
        Ok(())
    }

    /// Restyles these terminals, with the keys of the operation `appearance`.
    #[example(
        "rules { wall :: { terminal }; }",
        r#"solids("wall").appearance("color", "red");"#,
        r#"solids("wall")[0].color => #ff0000"#
    )]
    fn appearance(context: &mut Context, this: Shapes, key: &str, values: Rest<&Value>) -> Result<()> {
        restyle(context, this, &AppearanceArguments::new(key, values))
    }

    /// The same from an array of keys and values.
    #[example(
        "rules { wall :: { terminal }; }",
        r#"solids("wall").appearance({"color", "red"});"#,
        r#"solids("wall")[0].color => #ff0000"#
    )]
    fn appearance(context: &mut Context, this: Shapes, look: AppearanceArguments) -> Result<()> {
        restyle(context, this, &look)
    }
);

/// Warns as the checker does of one that is written out.
pub fn parse_and_check(context: &mut Context, path: &QueryText, wants_instances: bool) -> Result<Arc<Query>> {
    let (query, program) = (context.parse_query(path.0)?, context.program());
    if !program.checked_queries.contains(&context.span)
        && let Some(warning) = program.query_warning(&query, wants_instances, Some(context.span))
    {
        context.warn(|| warning);
    }
    Ok(query)
}

fn search(context: &mut Context, path: QueryText, wanted: Wanted) -> Result<NewArray<ShapeRef>> {
    let query = parse_and_check(context, &path, wanted == Wanted::Nodes)?;
    let found = context.search(&query, wanted)?;
    if let Wanted::Terminals(Some(kind)) = wanted {
        warn_of_other_kinds(context, &query, kind, found.as_array().len() > 0)?;
    }
    Ok(found)
}

fn editable_terminals(context: &mut Context, shapes: Shapes, verb: &str) -> Result<Vec<TerminalId>> {
    let terminals = terminals_among(context, shapes, verb)?;
    Ok(terminals.into_iter().filter(|&terminal| context.may_edit(terminal)).collect())
}

fn terminals_among(context: &mut Context, shapes: Shapes, verb: &str) -> Result<Vec<TerminalId>> {
    context.spend(shapes.len())?;
    let terminals: Option<Vec<_>> = shapes.to_value().members(|member| member.shape().terminal());
    terminals.ok_or_else(|| {
        Failure::new(format!("only a terminal can be {verb}, and this shape is a copy"))
            .hint("get it from terminals(…), solids(…) or voids(…)")
    })
}

fn restyle(context: &mut Context, shapes: Shapes, look: &AppearanceArguments) -> Result<()> {
    let mut restyled = FxHashMap::default();
    for terminal in editable_terminals(context, shapes, "restyled")? {
        let old = context.facts(&ShapeRef::Terminal(terminal)).style;
        let new = restyled.get(&old).copied().map_or_else(|| look.restyle(context, old), Ok)?;
        restyled.insert(old, new);
        context.restyle(terminal, new);
    }
    Ok(())
}
