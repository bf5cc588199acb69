//! What to write for a step that a designer knows from CGA.

/// Those that a search for a similar name would miss or get wrong. `docs/from-cityengine.md` has all of them.
pub fn for_cga(name: &str) -> Option<&'static str> {
    Some(match name {
        "alignScopeToAxes" => r#"orient("world")"#,
        "i" => r#"loadModel("tree.obj")"#,
        "innerRectangle" => "innerRect()",
        "normalizeUV" => r#"project("fit")"#,
        "primitiveCone" => r#"I("cone", {radius, height})"#,
        "primitiveCube" => r#"I("box", {x, y, z})"#,
        "primitiveCylinder" => r#"I("cylinder", {radius, height})"#,
        "primitiveQuad" => r#"I("rect", {x, z})"#,
        "primitiveSphere" => r#"I("sphere", {radius})"#,
        "projectUV" | "setupProjection" | "tileUV" => "project(width, height)",
        "s" => "size(x, y, z)",
        "setbackPerEdge" | "shapeL" | "shapeO" | "shapeU" => "setback(front: 8, left: 8) { … }",
        _ => return None,
    })
}
