//! What to write for a step that does not exist, but whose meaning is plain.

/// For a step with this name and with arguments.
pub fn hint(name: &str) -> Option<String> {
    Some(match name {
        "color" | "colour" | "material" | "texture" => {
            format!("write appearance(\"{}\", …)", name.replace("our", "or"))
        }
        "if" => "write `if (condition) a else b`".into(),
        "loft" => "`loft` gives a shape to start from: `rules (loft(floors)) { … }`".into(),
        _ => format!("for CGA's `{name}`, write {}", for_cga(name)?),
    })
}

/// Those that a search for a similar name would miss or get wrong. `docs/from-cityengine.md` has all of them.
fn for_cga(name: &str) -> Option<&'static str> {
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
