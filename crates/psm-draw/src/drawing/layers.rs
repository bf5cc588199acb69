//! A layer for each label, and its colour on paper.

use indexmap::IndexMap;
use psm_model::{Color, DrawingKind, Kind, Symbol, Terminal};
use rustc_hash::FxBuildHasher;

use crate::palette::{label_color, mixed, paled_if};
use crate::spec::ExportSpec;

/// The colours that a plan's reader expects, for labels with one of these words.
const CUSTOMARY: [(&[&str], Color); 5] = [
    (&["street", "road", "lane", "path", "pavement"], Color([0.84, 0.84, 0.85])),
    (&["garden", "park", "green", "lawn", "grass", "yard", "courtyard"], Color([0.78, 0.87, 0.70])),
    (&["water", "pond", "river", "canal"], Color([0.70, 0.83, 0.92])),
    (&["slab", "floor", "ground"], Color([0.90, 0.87, 0.81])),
    (&["building", "house", "mass"], Color([0.80, 0.53, 0.42])),
];

/// Before it is paled.
const PLAIN_CONTEXT: Color = Color([0.7; 3]);

pub type Layers<'a> = IndexMap<Symbol, Layer<'a>, FxBuildHasher>;

pub struct Layer<'a> {
    pub label: &'a str,
    /// That of its first terminal, if it has one; otherwise one that tells it from the other layers.
    pub color: Color,
}

impl Layer<'_> {
    /// That of one of its terminals.
    pub fn color_of(&self, terminal: &Terminal) -> Color {
        own_color(terminal).unwrap_or(self.color)
    }
}

fn own_color(terminal: &Terminal) -> Option<Color> {
    let color = terminal.appearance().color.or(terminal.is_context().then_some(PLAIN_CONTEXT))?;
    Some(paled_if(terminal.is_context(), color))
}

/// The labels of all that is drawn, in the order of their first use.
pub fn layers<'a>(export: &ExportSpec<'a>) -> Layers<'a> {
    let mut layers = IndexMap::<_, Layer, _>::default();
    let mut used = Vec::new();
    for (terminal, _, kind) in export.terminals.iter().filter_map(|&id| export.drawn(id)) {
        let label = terminal.label();
        let new_layer = || {
            let color = own_color(&terminal).unwrap_or_else(|| distinct_color(label, kind, &mut used));
            Layer { label, color }
        };
        layers.entry(terminal.symbol()).or_insert_with(new_layer);
    }
    layers
}

fn distinct_color(label: &str, kind: Kind, used: &mut Vec<Color>) -> Color {
    if kind == Kind::Void {
        return label_color(label);
    }
    let lower = label.to_lowercase();
    let is_named =
        |words: &[&str]| words.contains(&lower.strip_suffix('s').unwrap_or(&lower)) || words.contains(&&*lower);
    let customary = CUSTOMARY.iter().filter(|(words, _)| is_named(words)).map(|&(_, color)| color);
    // The ground is paler than what stands on it.
    let (paper, share) = if kind == Kind::Sheet { (Color([0.97, 0.95, 0.89]), 0.84) } else { (Color([0.8; 3]), 0.5) };
    let tint = |attempt| mixed(label_color(&format!("{label}{}", "'".repeat(attempt))), paper, share);
    // On a plan, a green solid reads as planting.
    let is_not_green = |&Color([red, green, blue]): &Color| kind == Kind::Sheet || green < red.max(blue);
    let Some(color) = customary.chain((0..40).map(tint).filter(is_not_green)).find(|color| !used.contains(color))
    else {
        return tint(0);
    };
    used.push(color);
    color
}

/// The layers of what `draw` showed. With a space in them, their names are no labels.
pub const DRAWN: [(DrawingKind, &str, Color); 2] = [
    (DrawingKind::Field, "drawn field", Color([0.20, 0.36, 0.60])),
    (DrawingKind::Line, "drawn lines", Color([0.80, 0.33, 0.08])),
];
