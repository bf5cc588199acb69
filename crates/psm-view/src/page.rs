//! The viewer's page as one file: empty for the server, or with a model inside.

use std::io::Write;

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use psm_draw::coloring::Coloring;
use psm_lang::{Derivation, Format, OutputOptions, tools};
use psm_syntax::Sources;
use serde_json::{Value, json};

use crate::{source_lines, status};

/// The viewer with its model inside, as one `.html` file that needs no server.
pub fn page_format() -> Format {
    Format::custom("html", |derivation, output, out| Ok(write_page(derivation, output, out)?))
}

/// As [`Format::of`], and [`page_format`] too.
pub fn format_of(extension: &str) -> Option<Format> {
    Format::of(extension).or_else(|| extension.eq_ignore_ascii_case("html").then(page_format))
}

const TEMPLATE: &str = include_str!("page/index.html");
const STYLE: &str = include_str!("page/style.css");

/// Each after those that it imports.
const MODULES: &[&str] = &[
    include_str!("page/source.js"),
    include_str!("page/connection.js"),
    include_str!("page/camera.js"),
    include_str!("page/facts.js"),
    include_str!("page/shapes.js"),
    include_str!("page/caps.js"),
    include_str!("page/pick.js"),
    include_str!("page/textures.js"),
    include_str!("page/scales.js"),
    include_str!("page/model.js"),
    include_str!("page/places.js"),
    include_str!("page/cascades.js"),
    include_str!("page/sunlight.js"),
    include_str!("page/shaders.js"),
    include_str!("page/backdrop.js"),
    include_str!("page/outlines.js"),
    include_str!("page/sun.js"),
    include_str!("page/gl.js"),
    include_str!("page/shadows.js"),
    include_str!("page/renderer.js"),
    include_str!("page/compass.js"),
    include_str!("page/picture.js"),
    include_str!("page/pointer.js"),
    include_str!("page/fields.js"),
    include_str!("page/section.js"),
    include_str!("page/viewpoints.js"),
    include_str!("page/legend.js"),
    include_str!("page/coloring.js"),
    include_str!("page/daylight.js"),
    include_str!("page/params.js"),
    include_str!("page/quantities.js"),
    include_str!("page/screen.js"),
    include_str!("page/downloads.js"),
    include_str!("page/saved_query.js"),
    include_str!("page/search.js"),
    include_str!("page/tree.js"),
    include_str!("page/card.js"),
    include_str!("page/notices.js"),
    include_str!("page/viewer.js"),
    include_str!("page/main.js"),
];

/// JavaScript modules joined into one, since a page that is a single file cannot import any. They may use the helpers
/// in the viewer's `dom.js`, which comes first.
#[doc(hidden)]
pub fn script_of(modules: &[&str]) -> String {
    let lines = [include_str!("page/dom.js")].iter().chain(modules).flat_map(|module| module.lines());
    let lines = lines.filter(|line| !line.starts_with("import "));
    lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// The page up to where a model goes, and the rest.
fn halves() -> (String, String) {
    let (start, end) = TEMPLATE.split_once("<!-- model -->").unwrap_or_default();
    (start.replace("/* style */", STYLE), end.replace("/* script */", &script_of(MODULES)))
}

pub fn empty_page() -> String {
    let (start, end) = halves();
    start + &end
}

/// With `--select`, it holds nothing of the rest: also no report, schedule, print or drawing, which may tell of that.
/// Nor does it hold a camera or an attribute that was not asked for.
fn write_page(derivation: &Derivation, output: &OutputOptions, out: &mut dyn Write) -> psm_formats::Result<()> {
    let export = tools::export_spec(derivation, output);
    let (camera, coloring) = (export.chosen_camera()?, Coloring::of(&export)?);
    let mut attributes = Coloring::choices(&export);
    let chosen = coloring.as_ref().map(Coloring::name);
    let mut model = status::description(derivation, output)?;
    let (mut transcript, mut drawings) = (Some(derivation.transcript()), &derivation.model().drawings[..]);
    let is_selection = derivation.is_selection();
    if is_selection {
        model["summary"]["schedules"] = json!([]);
        (model["summary"]["reports"], transcript, drawings) = (json!({}), None, &[]);
        let is_chosen = |listed: &Value| {
            export.camera.is_some() && listed["perspective"] == json!(camera.as_ref().map(status::perspective))
        };
        model["cameras"].as_array_mut().into_iter().for_each(|cameras| cameras.retain(is_chosen));
        attributes.retain(|&name| Some(name) == chosen || matches!(name, "label" | "material"));
        model["attributes"] = json!(attributes);
    }
    // There may not be room for all.
    attributes.sort_by_key(|&name| (Some(name) != chosen, !matches!(name, "label" | "material")));
    let messages = status::messages(&[], &Sources::default(), transcript);
    let parts = [
        ("status", json!({"version": 1, "messages": messages, "number": 1, "model": model}).to_string().into_bytes()),
        ("scene", psm_formats::viewer::scene(&export, drawings)?),
        ("colorings", psm_formats::viewer::colorings(&export, &attributes)?),
        ("facts", source_lines::facts(derivation, is_selection)),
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
