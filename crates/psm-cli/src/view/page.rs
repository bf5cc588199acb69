//! The viewer's page as one file: empty for the server, or with a model inside.

use std::io::Write;

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use psm_syntax::Sources;
use serde_json::json;

use super::status;
use crate::derivation::Derivation;

const TEMPLATE: &str = include_str!("page/index.html");
const STYLE: &str = include_str!("page/style.css");

/// Each after those that it imports.
const MODULES: [&str; 13] = [
    include_str!("page/dom.js"),
    include_str!("page/source.js"),
    include_str!("page/facts.js"),
    include_str!("page/camera.js"),
    include_str!("page/shaders.js"),
    include_str!("page/gl.js"),
    include_str!("page/renderer.js"),
    include_str!("page/pointer.js"),
    include_str!("page/tree.js"),
    include_str!("page/details.js"),
    include_str!("page/params.js"),
    include_str!("page/quantities.js"),
    include_str!("page/main.js"),
];

/// The page up to where a model goes, and the rest. A file cannot import modules, so they are joined into one.
fn halves() -> (String, String) {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let script: Vec<_> = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    let (start, end) = TEMPLATE.split_once("<!-- model -->").unwrap_or_default();
    (start.replace("/* style */", STYLE), end.replace("/* script */", &script.join("\n")))
}

pub fn empty_page() -> String {
    let (start, end) = halves();
    start + &end
}

pub fn write_page(derivation: &Derivation, out: &mut dyn Write) -> psm_formats::Result<()> {
    let mut model = status::description(derivation);
    model["command"] = json!("");
    let messages = status::messages(&[], &Sources::default(), &[]);
    let status =
        json!({"version": 1, "busy": false, "settings": null, "messages": messages, "number": 1, "model": model});
    let parts = [
        ("status", status.to_string().into_bytes()),
        ("scene", psm_formats::web::scene(&derivation.export())?),
        ("facts", status::facts(derivation)),
    ];
    let (start, end) = halves();
    out.write_all(start.as_bytes())?;
    // In base 64, no label can end its element.
    for (name, bytes) in parts {
        write!(out, r#"<script type="application/octet-stream" id="inside-{name}">"#)?;
        let mut encoder = EncoderWriter::new(&mut *out, &BASE64_STANDARD);
        encoder.write_all(&bytes)?;
        encoder.finish()?.write_all(b"</script>\n")?;
    }
    Ok(out.write_all(end.as_bytes())?)
}
