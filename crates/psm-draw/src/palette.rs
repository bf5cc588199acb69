//! How terminals look, with defaults for all that `appearance` left open. Every writer takes its colours from here.

use std::sync::Arc;

use indexmap::IndexMap;
use psm_import::Result;
use psm_model::{Appearance, AppearanceId, Color, Kind, Model, Symbol, Terminal, Texture, TexturingId};
use rustc_hash::FxBuildHasher;

use crate::coloring::Coloring;
use crate::spec::ExportSpec;
use crate::texture::{Layout, Pictures};

const PLAIN_SOLID: Color = Color([0.87, 0.85, 0.81]);
const PLAIN_SHEET: Color = Color([0.78, 0.81, 0.77]);
/// What context fades to, and how far. It is cooler than a plain solid, so that the two can be told apart.
const CONTEXT: (Color, f32) = (Color([0.95, 0.96, 0.98]), 0.7);
pub(crate) const VOID_ALPHA: f32 = 0.35;
/// Of glass and voids without a value. They must not dull the colours behind them.
const NO_VALUE_ALPHA: f32 = 0.2;
const VOID_COLORS: [[u8; 3]; 10] = [
    [74, 150, 222],
    [240, 160, 60],
    [88, 184, 120],
    [226, 100, 110],
    [150, 120, 214],
    [60, 186, 190],
    [228, 200, 70],
    [222, 124, 190],
    [150, 186, 70],
    [100, 116, 220],
];

/// A surface in the terms of the metallic-roughness model. Every number is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// A texture is multiplied by it.
    pub color: Color,
    /// One is opaque.
    pub alpha: f32,
    /// One is bare metal.
    pub metallic: f32,
    /// Zero is a mirror.
    pub roughness: f32,
    /// The light that it gives off.
    pub emissive: Color,
}

impl Look {
    /// That of one terminal.
    pub fn of(terminal: &Terminal) -> Look {
        let look = Look::new(terminal.appearance(), terminal.kind(), terminal.label());
        Look { color: paled_if(terminal.is_context(), look.color), ..look }
    }

    /// The label matters only for a void without a colour.
    pub fn new(appearance: &Appearance, kind: Kind, label: &str) -> Look {
        let color = appearance.color.unwrap_or(match kind {
            Kind::Void => label_color(label),
            _ if appearance.texture.is_some() => Color([1.0; 3]),
            Kind::Solid => PLAIN_SOLID,
            Kind::Sheet => PLAIN_SHEET,
        });
        let plain_alpha = if kind == Kind::Void { VOID_ALPHA } else { 1.0 };
        let alpha = appearance.transparency.filter(|&share| share > 0.0).map_or(plain_alpha, |share| 1.0 - share);
        let metallic = appearance.metallic.unwrap_or(0.0);
        let is_glass = alpha < 1.0 && kind != Kind::Void;
        let is_polished = metallic > 0.5 || appearance.specular.is_some_and(|color| color.0 != [0.0; 3]);
        let plain_roughness = match (is_glass, is_polished) {
            (true, _) => 0.1,
            (_, true) => 0.35,
            _ => 0.85,
        };
        // A Blinn-Phong exponent n has the highlight of a microfacet width of √(2 / (n + 2)), which is roughness².
        let from_shininess = appearance.shininess.map(|exponent| (2.0 / (exponent.max(0.0) + 2.0)).sqrt().sqrt());
        let unit = |number: f32| number.clamp(0.0, 1.0);
        Look {
            color: Color(color.0.map(unit)),
            alpha: unit(alpha),
            metallic: unit(metallic),
            roughness: unit(appearance.roughness.or(from_shininess).unwrap_or(plain_roughness)),
            emissive: Color(appearance.emissive.map_or([0.0; 3], |color| color.0.map(unit))),
        }
    }
}

/// The colour in which something is drawn.
pub(crate) fn paled_if(is_context: bool, color: Color) -> Color {
    if is_context { mixed(color, CONTEXT.0, CONTEXT.1) } else { color }
}

/// `color` with a share of `other`.
pub(crate) fn mixed(color: Color, other: Color, share: f32) -> Color {
    Color(std::array::from_fn(|part| color.0[part] + (other.0[part] - color.0[part]) * share))
}

/// The same colour for a label in every run and every format.
pub fn label_color(label: &str) -> Color {
    let hash = label.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    Color(VOID_COLORS[(hash >> 8) as usize % VOID_COLORS.len()].map(|part| f32::from(part) / 255.0))
}

/// From sRGB to amounts of light.
pub fn linear(color: Color) -> [f32; 3] {
    color.0.map(|part| if part <= 0.04045 { part / 12.92 } else { libm::powf((part + 0.055) / 1.055, 2.4) })
}

/// Terminals with equal keys have the same [`Finish`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FinishKey {
    appearance: AppearanceId,
    kind: Kind,
    void_label: Option<Symbol>,
    is_context: bool,
    texturing: TexturingId,
    layout: Layout,
    /// Of the skin, if the layout is that.
    part: u32,
    paint: Paint,
}

/// Where the colour of a finish comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Paint {
    Appearance,
    Class(u8),
    NoValue,
    ClearNoValue,
}

impl FinishKey {
    /// `kind` is the terminal's own, which callers mostly have at hand.
    #[inline]
    pub fn new(terminal: &Terminal, kind: Kind) -> FinishKey {
        let void_label = (kind == Kind::Void).then(|| terminal.symbol());
        let (style, layout) = (terminal.full_style(), Layout::of(terminal));
        FinishKey {
            appearance: style.appearance,
            kind,
            void_label,
            is_context: style.is_context(),
            texturing: style.texturing(),
            layout,
            part: 0,
            paint: Paint::Appearance,
        }
    }

    fn colored(terminal: &Terminal, kind: Kind, coloring: &Coloring) -> FinishKey {
        let paint = match coloring.class(terminal) {
            Some(class) => Paint::Class(class),
            None if Look::of(terminal).alpha < 1.0 => Paint::ClearNoValue,
            None => Paint::NoValue,
        };
        let (appearance, texturing, void_label) = Default::default();
        FinishKey { appearance, kind, void_label, is_context: false, texturing, layout: Layout::World, part: 0, paint }
    }

    /// That of one part of the terminal's skin.
    pub fn of_part(self, part: usize) -> FinishKey {
        FinishKey { appearance: AppearanceId::default(), layout: Layout::Skin, part: part as u32, ..self }
    }
}

/// A material of an output file.
#[derive(Clone, Debug)]
pub struct Finish<'a> {
    /// The name of its material, else a void's label, else its colour. Several may share one.
    pub name: Arc<str>,
    /// That of its terminals.
    pub kind: Kind,
    /// With all defaults filled in.
    pub look: Look,
    /// As the program gave it, pictures included.
    pub appearance: &'a Appearance,
}

impl<'a> Finish<'a> {
    fn colored(key: FinishKey, coloring: &Coloring, appearance: &'a Appearance) -> Self {
        let (name, color) = match key.paint {
            Paint::Class(class) => (coloring.class_name(class).into(), coloring.colors()[usize::from(class)]),
            _ => ("no value".into(), Coloring::NO_VALUE),
        };
        // Even glass and voids are opaque if they have a value, or their colours would mix.
        let alpha = if key.paint == Paint::ClearNoValue { NO_VALUE_ALPHA } else { 1.0 };
        let look = Look { color, alpha, metallic: 0.0, roughness: 1.0, emissive: Color([0.0; 3]) };
        Finish { name, kind: key.kind, look, appearance }
    }
}

/// The finishes of an output, numbered in the order of their first use.
#[derive(Clone, Debug)]
pub struct Palette<'a> {
    model: &'a Model,
    coloring: Option<Arc<Coloring>>,
    finishes: IndexMap<FinishKey, (Finish<'a>, Pictures<'a>), FxBuildHasher>,
}

impl<'a> Palette<'a> {
    /// An empty one, for the terminals of this model.
    pub fn new(model: &'a Model) -> Self {
        Palette { model, coloring: None, finishes: IndexMap::default() }
    }

    /// The same, with the colours of an attribute if the export asks for them.
    pub fn of(export: &ExportSpec<'a>) -> Result<Self> {
        Ok(Palette { coloring: Coloring::of(export)?.map(Arc::new), ..Palette::new(export.model) })
    }

    /// If it has one, its finishes are flat colours without pictures.
    pub fn coloring(&self) -> Option<&Coloring> {
        self.coloring.as_deref()
    }

    /// As [`FinishKey::new`], but it heeds the colouring.
    #[inline]
    pub fn key(&self, terminal: &Terminal, kind: Kind) -> FinishKey {
        match &self.coloring {
            Some(coloring) => FinishKey::colored(terminal, kind, coloring),
            None => FinishKey::new(terminal, kind),
        }
    }

    /// Adds the finish if it is new.
    pub fn number(&mut self, key: FinishKey) -> usize {
        let entry = self.finishes.entry(key);
        let number = entry.index();
        entry.or_insert_with(|| {
            let texturing = self.model.styles.texturing(key.texturing);
            let (appearance, maps) = match key.layout {
                Layout::Skin => {
                    let material = &texturing.materials[key.part as usize];
                    (&material.appearance, &material.maps)
                }
                _ => (self.model.styles.appearance(key.appearance), &texturing.maps),
            };
            let pictures = Pictures::new(appearance, maps, key.layout);
            if let Some(coloring) = self.coloring.as_deref().filter(|_| key.paint != Paint::Appearance) {
                return (Finish::colored(key, coloring, appearance), pictures);
            }
            let label = key.void_label.map(|label| self.model.names.text(label));
            let name: Arc<str> = match (label, &appearance.material, appearance.color) {
                (Some(label), ..) => label.into(),
                (_, Some(material), _) => material.clone(),
                (.., Some(color)) => color.hex().replace('#', "color_").into(),
                _ => key.kind.name().into(),
            };
            let name = if key.is_context { format!("context_{name}").into() } else { name };
            let mut look = Look::new(appearance, key.kind, label.unwrap_or(""));
            look.color = paled_if(key.is_context, look.color);
            // A map scales its number, so it is all that counts unless that was set.
            look.roughness =
                if maps.roughness.is_some() { appearance.roughness.unwrap_or(1.0) } else { look.roughness };
            look.metallic = if maps.metallic.is_some() { appearance.metallic.unwrap_or(1.0) } else { look.metallic };
            (Finish { name, kind: key.kind, look, appearance }, pictures)
        });
        number
    }

    /// For a number that this palette gave.
    pub fn get(&self, number: usize) -> &Finish<'a> {
        &self.finishes[number].0
    }

    /// Those of the finish with this number.
    pub fn pictures(&self, number: usize) -> &Pictures<'a> {
        &self.finishes[number].1
    }

    /// In the order of their numbers.
    pub fn finishes(&self) -> impl ExactSizeIterator<Item = &Finish<'a>> {
        self.finishes.values().map(|(finish, _)| finish)
    }
}

/// The picture whose repetitions texture coordinates count.
pub fn leading_picture(appearance: &Appearance) -> Option<&Texture> {
    appearance.texture.as_deref().or(appearance.bump.as_deref())
}
