//! How the page shows the model, as the query of a download tells it.

use psm_lang::model::DVec3;
use psm_lang::{Axis, Cut, OutputOptions, Perspective, Sunlight, View};

/// Changes `options` by each name and value. `size` is that of a picture, whose longer side is kept.
pub fn apply(
    mut options: OutputOptions,
    size: (u32, u32),
    query: &[(String, String)],
) -> Result<OutputOptions, String> {
    // The command line's choice of a view would win over the screen's.
    if query.iter().any(|(name, _)| matches!(&**name, "view" | "camera" | "perspective")) {
        options = options.camera(None).perspective(None).drawing(None);
    }
    for (name, value) in query {
        let refuse = |way: &str| format!("`{name:.40}` cannot be \"{value:.80}\": {way}");
        let explain = |error: psm_geometry::Error| refuse(&error.message);
        let given = Some(&**value).filter(|value| !value.is_empty());
        options = match &**name {
            "voids" => options.voids(value.parse().map_err(|_| refuse("give true or false"))?),
            "view" => options.view(view(value).ok_or_else(|| refuse("give iso or top"))?),
            "camera" => options.camera(given),
            "colorBy" => options.color_by(given),
            "sun" => options.sun(given.map_or(Ok(Sunlight::Studio), str::parse).map_err(explain)?),
            "cut" => {
                let read = |text| cut(text).ok_or_else(|| refuse("give an axis and metres, such as y=1.2"));
                options.cut(given.map(read).transpose()?)
            }
            "perspective" => {
                let way = "give seven numbers in metres, for the eye, the point that it looks at and the lens";
                let [x, y, z, at @ .., lens] = numbers::<7>(value).ok_or_else(|| refuse(way))?;
                options.perspective(Perspective::new(DVec3::new(x, y, z), at.into(), lens).map_err(explain)?)
            }
            "aspect" => {
                let way = "give the width over the height, as a number above 0";
                let [aspect] = numbers(value).filter(|&[aspect]| aspect > 0.0).ok_or_else(|| refuse(way))?;
                let side = |share: f64| (f64::from(size.0.max(size.1)) * share.min(1.0)).round().max(1.0) as u32;
                options.size(side(aspect), side(aspect.recip()))
            }
            _ => return Err(refuse("a download takes aspect, camera, colorBy, cut, perspective, sun, view and voids")),
        };
    }
    Ok(options)
}

fn view(text: &str) -> Option<View> {
    [("iso", View::Iso), ("top", View::Top)].into_iter().find_map(|(name, view)| (name == text).then_some(view))
}

fn cut(text: &str) -> Option<Cut> {
    let (letter, position) = text.split_once('=')?;
    let (_, axis) = [("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)].into_iter().find(|(name, _)| *name == letter)?;
    numbers(position).map(|[position]| Cut { axis, position })
}

fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let finite = |part: &str| part.parse::<f64>().ok().filter(|number| number.is_finite());
    text.split(',').map(finite).collect::<Option<Vec<_>>>()?.try_into().ok()
}
