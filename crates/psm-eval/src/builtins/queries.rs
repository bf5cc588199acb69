//! Finding shapes in the tree, and changing the terminals found.

use std::sync::Arc;

use psm_model::{Kind, Query, TerminalId};
use rustc_hash::FxHashMap;

use super::wrong_kind::doubt_kind;
use super::{Call, Entry, appearance, function};
use crate::failure::{Failure, Result};
use crate::machine::Wanted;
use crate::value::Value;

const MOST_REMEMBERED: usize = 1000;

pub const ENTRIES: &[Entry] = &[
    function(
        "Shape[] instances(query path)",
        "Copies of the shapes that the matching nodes received. A path is names or regular expressions: `a/b` finds `b` \
         anywhere below `a`, and `a>b` directly below it. It searches what this method has derived so far, or with a \
         leading `/` the whole tree.",
        "rules { bar :: repeat(\"x\", {50%}) { bay }; bay :: { nil }; }\ninstances(\"bay\").length => 2",
        |call| search(call, Wanted::Nodes),
    ),
    function(
        "Shape[] terminals(query path = \".*\")",
        "References to the terminals at or below the matching nodes, in the order of their derivation.",
        "rules { wall :: repeat(\"y\", {25%}) { brick. }; }\nterminals(\"wall/brick\").length => 4",
        |call| search(call, Wanted::Terminals(None)),
    ),
    function(
        "Shape[] solids(query path = \".*\")",
        "Those terminals that are solid.",
        "rules { flat :: split(\"x\", {20%, ~1}) { wall., void() room. }; }\nsolids(\"flat\").volume() => 0.2",
        |call| search(call, Wanted::Terminals(Some(Kind::Solid))),
    ),
    function(
        "Shape[] voids(query path = \".*\")",
        "Those terminals that are empty space.",
        "rules { flat :: split(\"x\", {20%, ~1}) { wall., void() room. }; }\nvoids(\"flat\").volume() => 0.8",
        |call| search(call, Wanted::Terminals(Some(Kind::Void))),
    ),
    function(
        "void Shapes.remove()",
        "Deletes these terminals from the model.",
        "rules { wall :: repeat(\"y\", {25%}) { brick. }; }\nsolids(\"brick\").where(piece.y > 0).remove();\nsolids(\"brick\").length => 2",
        |call| {
            for terminal in receivers(call, "removed")? {
                call.machine.reshape(terminal, psm_geometry::Shape::EMPTY);
            }
            Ok(Value::Unset)
        },
    ),
    function(
        "void Shapes.appearance(String key, any values...)",
        "Restyles these terminals, with the keys of the operation `appearance`.",
        "rules { wall :: { terminal }; }\nsolids(\"wall\").appearance(\"color\", \"red\");\nsolids(\"wall\")[0].color => #ff0000",
        restyle,
    ),
    function(
        "void Shapes.appearance(String[] look)",
        "The same from an array of keys and values.",
        "rules { wall :: { terminal }; }\nsolids(\"wall\").appearance({\"color\", \"red\"});\nsolids(\"wall\")[0].color => #ff0000",
        restyle,
    ),
];

fn search(call: &mut Call, wanted: Wanted) -> Result<Value> {
    let text = call.given(0).map_or(".*", Value::text);
    let query = match call.machine.queries.get(text) {
        Some(known) => known.clone(),
        None => {
            let (text, query) = (text.into(), Arc::new(Query::parse(text).map_err(Failure::new)?));
            if call.machine.queries.len() > MOST_REMEMBERED {
                call.machine.queries.clear();
            }
            call.machine.queries.insert(text, query.clone());
            query
        }
    };
    let program = call.machine.job.program;
    if !program.checked_queries.contains(&call.span)
        && let Some(warning) = program.query_warning(&query, wanted == Wanted::Nodes, Some(call.span))
    {
        call.warn(|| warning);
    }
    call.machine.let_escape();
    if query.first_searched(call.machine.query_scope()) == 0 {
        call.machine.needs_order()?;
    }
    let found = call.machine.search(&query, wanted, call.span)?;
    if let Wanted::Terminals(Some(kind)) = wanted {
        doubt_kind(call, &query, kind, !found.with_members(<[Value]>::is_empty))?;
    }
    Ok(found)
}

/// The terminals before the dot that may be edited.
fn receivers(call: &mut Call, verb: &str) -> Result<Vec<TerminalId>> {
    call.spend_on(0)?;
    let found: Option<Vec<_>> = call.at(0).members(|member| member.shape().terminal());
    let found = found.ok_or_else(|| {
        Failure::new(format!("only a terminal can be {verb}, and this shape is a copy"))
            .hint("get it from terminals(…), solids(…) or voids(…)")
    })?;
    Ok(found.into_iter().filter(|&terminal| call.machine.may_edit(terminal)).collect())
}

fn restyle(call: &mut Call) -> Result<Value> {
    let mut restyled = FxHashMap::default();
    for terminal in receivers(call, "restyled")? {
        let old = call.machine.model.terminal(terminal).style();
        let new = restyled.get(&old).copied().map_or_else(|| appearance::restyled(call, 1, old), Ok)?;
        restyled.insert(old, new);
        call.machine.model.restyle(terminal, new);
    }
    Ok(Value::Unset)
}
