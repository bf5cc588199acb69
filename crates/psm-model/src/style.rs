//! What a shape inherits besides geometry: voidness, appearance and attributes.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{Mapping, Symbol, Texturing};

/// Red, green and blue in sRGB, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 3]);

impl Color {
    /// `#rrggbb`
    pub fn hex(self) -> String {
        let [red, green, blue] = self.0.map(|part| (part * 255.0).round() as u8);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

/// A PNG or JPEG picture that repeats over a surface.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Tells one picture from another.
    pub path: Arc<str>,
    /// The whole file.
    pub bytes: Arc<[u8]>,
    /// The width of one repetition, in metres.
    pub size: f64,
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.size == other.size
    }
}

/// What `appearance` has set; writers choose defaults for the rest. No number is NaN.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Appearance {
    /// Set by `color` and by `diffuse`.
    pub color: Option<Color>,
    /// The name that quantities are grouped by.
    pub material: Option<Arc<str>>,
    /// As in an MTL file.
    pub ambient: Option<Color>,
    /// The light that it gives off.
    pub emissive: Option<Color>,
    /// The colour of its highlights.
    pub specular: Option<Color>,
    /// A Blinn-Phong exponent.
    pub shininess: Option<f32>,
    /// From 0, opaque, to 1.
    pub transparency: Option<f32>,
    /// From 0 to 1, bare metal.
    pub metallic: Option<f32>,
    /// From 0, a mirror, to 1.
    pub roughness: Option<f32>,
    /// A picture, which the colour tints.
    pub texture: Option<Arc<Texture>>,
    /// A height map.
    pub bump: Option<Arc<Texture>>,
    /// How strong the bumps are; 1 if missing.
    pub bump_weight: Option<f32>,
}

impl Eq for Appearance {}

impl Hash for Appearance {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let bits = |number: f32| (number + 0.0).to_bits();
        [self.color, self.ambient, self.emissive, self.specular].map(|color| color.map(|c| c.0.map(bits))).hash(hasher);
        [self.shininess, self.transparency, self.metallic, self.roughness, self.bump_weight]
            .map(|n| n.map(bits))
            .hash(hasher);
        [&self.texture, &self.bump].map(|texture| texture.as_ref().map(|t| (&t.path, t.size.to_bits()))).hash(hasher);
        self.material.hash(hasher);
    }
}

/// No number is NaN.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum AttributeValue {
    /// In metres or radians, if it has a unit.
    Number(f64),
    /// `true` or `false`.
    Boolean(bool),
    /// A string, or a bare word of an attribute file.
    Text(Arc<str>),
    /// An array.
    List(Arc<[AttributeValue]>),
}

impl AttributeValue {
    /// Missing if it is anything else.
    pub fn as_number(&self) -> Option<f64> {
        if let AttributeValue::Number(number) = self { Some(*number) } else { None }
    }
}

impl Eq for AttributeValue {}

impl Hash for AttributeValue {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            AttributeValue::Number(number) => (number + 0.0).to_bits().hash(hasher),
            AttributeValue::Boolean(truth) => truth.hash(hasher),
            AttributeValue::Text(text) => text.hash(hasher),
            AttributeValue::List(items) => items.hash(hasher),
        }
    }
}

/// A [`Style`] of one model. The default has nothing set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StyleId(u32);

/// Equal appearances have equal ids, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AppearanceId(u32);

/// A [`Texturing`] of one model. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TexturingId(u32);

/// A [`Mapping`] of one model. The default is [`Mapping::World`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MappingId(u32);

impl StyleId {
    /// From 0, in the order of first use.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl AppearanceId {
    /// From 0, in the order of first use.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a shape inherits from the rules above it: whether it is a void, how it looks, and its attributes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Style {
    /// Set by `void()`.
    pub is_void: bool,
    /// See [`Styles::appearance`].
    pub appearance: AppearanceId,
    last_attribute: Option<u32>,
    texturing: TexturingId,
    mapping: MappingId,
    is_context: bool,
}

impl Style {
    /// Set by `context()`.
    #[inline]
    pub fn is_context(self) -> bool {
        self.is_context
    }

    /// See [`Styles::texturing`].
    #[inline]
    pub fn texturing(self) -> TexturingId {
        self.texturing
    }

    /// See [`Styles::mapping`].
    #[inline]
    pub fn mapping(self) -> MappingId {
        self.mapping
    }
}

/// One link in a chain of attributes, so that styles share what they inherit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Attribute {
    earlier: Option<u32>,
    name: Symbol,
    value: AttributeValue,
    exported: bool,
}

/// Every style of a model, each stored once. The default id is a plain solid.
#[derive(Clone, Debug)]
pub struct Styles {
    styles: IndexSet<Style, FxBuildHasher>,
    appearances: IndexSet<Appearance, FxBuildHasher>,
    attributes: IndexSet<Attribute, FxBuildHasher>,
    texturings: IndexSet<Texturing, FxBuildHasher>,
    mappings: IndexSet<Mapping, FxBuildHasher>,
}

impl Default for Styles {
    fn default() -> Self {
        Styles {
            styles: IndexSet::from_iter([Style::default()]),
            appearances: IndexSet::from_iter([Appearance::default()]),
            attributes: IndexSet::default(),
            texturings: IndexSet::from_iter([Texturing::default()]),
            mappings: IndexSet::from_iter([Mapping::default()]),
        }
    }
}

impl Styles {
    /// One more than the highest [`StyleId::index`].
    pub fn count(&self) -> usize {
        self.styles.len()
    }

    /// The style behind an id.
    #[inline]
    pub fn get(&self, id: StyleId) -> Style {
        self.styles[id.index()]
    }

    /// The appearance behind an id.
    #[inline]
    pub fn appearance(&self, id: AppearanceId) -> &Appearance {
        &self.appearances[id.index()]
    }

    /// In the order of their ids. No terminal need use them all.
    pub fn appearances(&self) -> impl ExactSizeIterator<Item = &Appearance> {
        self.appearances.iter()
    }

    /// The same style, as a void or not.
    pub fn with_void(&mut self, id: StyleId, is_void: bool) -> StyleId {
        self.intern(Style { is_void, ..self.get(id) })
    }

    /// The same style, for what exists already.
    pub fn as_context(&mut self, id: StyleId) -> StyleId {
        self.intern(Style { is_context: true, ..self.get(id) })
    }

    /// The same style, with this appearance in place of its own.
    pub fn with_appearance(&mut self, id: StyleId, appearance: Appearance) -> StyleId {
        let appearance = AppearanceId(self.appearances.insert_full(appearance).0 as u32);
        self.intern(Style { appearance, ..self.get(id) })
    }

    /// The texturing behind an id.
    #[inline]
    pub fn texturing(&self, id: TexturingId) -> &Texturing {
        &self.texturings[id.0 as usize]
    }

    /// The same style, with this texturing in place of its own.
    pub fn with_texturing(&mut self, id: StyleId, texturing: Texturing) -> StyleId {
        let texturing = TexturingId(self.texturings.insert_full(texturing).0 as u32);
        self.intern(Style { texturing, ..self.get(id) })
    }

    /// The same style, without the looks of a loaded model.
    pub fn without_skin(&mut self, id: StyleId) -> StyleId {
        let texturing = self.texturing(self.get(id).texturing);
        if texturing.skin.is_some() { self.with_texturing(id, texturing.without_skin()) } else { id }
    }

    /// The mapping behind an id.
    #[inline]
    pub fn mapping(&self, id: MappingId) -> &Mapping {
        &self.mappings[id.0 as usize]
    }

    /// The same style, with this mapping in place of its own.
    pub fn with_mapping(&mut self, id: StyleId, mapping: Mapping) -> StyleId {
        let mapping = MappingId(self.mappings.insert_full(mapping).0 as u32);
        self.intern(Style { mapping, ..self.get(id) })
    }

    /// `exported` attributes, those of `set` and of sites, are written to tables; an attribute file's are not.
    pub fn with_attribute(&mut self, id: StyleId, name: Symbol, value: AttributeValue, exported: bool) -> StyleId {
        let style = self.get(id);
        let link = self.attributes.insert_full(Attribute { earlier: style.last_attribute, name, value, exported }).0;
        self.intern(Style { last_attribute: Some(link as u32), ..style })
    }

    /// Missing if it is not set.
    pub fn attribute(&self, id: StyleId, name: Symbol) -> Option<&AttributeValue> {
        self.chain(id).find(|link| link.name == name).map(|link| &link.value)
    }

    /// Those that are set.
    pub fn attribute_names(&self, id: StyleId) -> impl Iterator<Item = Symbol> {
        self.chain(id).map(|link| link.name)
    }

    /// The attributes for tables, with their present values, in the order they were first given.
    pub fn exported_attributes(&self, id: StyleId) -> Vec<(Symbol, &AttributeValue)> {
        let links: Vec<_> = self.chain(id).collect();
        let mut values = IndexMap::<_, _, FxBuildHasher>::default();
        for link in links.into_iter().rev() {
            if link.exported || values.contains_key(&link.name) {
                values.insert(link.name, &link.value);
            }
        }
        values.into_iter().collect()
    }

    /// Those of a whole: its own, and those on which all its parts agree.
    pub fn attributes_of_whole(
        &self,
        own: StyleId,
        parts: impl Iterator<Item = StyleId>,
    ) -> Vec<(Symbol, &AttributeValue)> {
        let mut all: IndexMap<_, _, FxBuildHasher> = self.exported_attributes(own).into_iter().collect();
        let (mut seen, mut last) = (FxHashSet::default(), None);
        let mut parts = parts.filter(|&style| last.replace(style) != Some(style) && seen.insert(style));
        let mut shared = parts.next().map(|first| self.exported_attributes(first)).unwrap_or_default();
        parts.for_each(|style| shared.retain(|&(name, value)| self.attribute(style, name) == Some(value)));
        all.extend(shared);
        all.into_iter().collect()
    }

    /// Takes over the styles of another model, and gives their new ids.
    pub(crate) fn append(&mut self, other: Styles, symbols: &[Symbol]) -> Vec<StyleId> {
        let appearances = take_over(&mut self.appearances, other.appearances);
        let texturings = take_over(&mut self.texturings, other.texturings);
        let mappings = take_over(&mut self.mappings, other.mappings);
        let mut links: Vec<u32> = Vec::new();
        for link in other.attributes {
            let earlier = link.earlier.map(|at| links[at as usize]);
            links.push(
                self.attributes.insert_full(Attribute { earlier, name: symbols[link.name.index()], ..link }).0 as u32,
            );
        }
        let moved = |style: Style| Style {
            appearance: AppearanceId(appearances[style.appearance.index()]),
            last_attribute: style.last_attribute.map(|at| links[at as usize]),
            texturing: TexturingId(texturings[style.texturing.0 as usize]),
            mapping: MappingId(mappings[style.mapping.0 as usize]),
            ..style
        };
        other.styles.into_iter().map(|style| self.intern(moved(style))).collect()
    }

    /// Takes over one style of another model.
    pub(crate) fn adopt(&mut self, other: &Styles, id: StyleId, mut rename: impl FnMut(Symbol) -> Symbol) -> StyleId {
        let Style { is_void, is_context, appearance, texturing, mapping, .. } = other.get(id);
        let mut own = self.intern(Style { is_void, is_context, ..Style::default() });
        own = self.with_appearance(own, other.appearance(appearance).clone());
        own = self.with_texturing(own, other.texturing(texturing).clone());
        own = self.with_mapping(own, other.mapping(mapping).clone());
        let links: Vec<_> = other.chain(id).collect();
        let add = |earlier, link: &Attribute| {
            Some(self.attributes.insert_full(Attribute { earlier, name: rename(link.name), ..link.clone() }).0 as u32)
        };
        let last_attribute = links.into_iter().rev().fold(None, add);
        self.intern(Style { last_attribute, ..self.get(own) })
    }

    fn chain(&self, id: StyleId) -> impl Iterator<Item = &Attribute> {
        let link = |at: Option<u32>| at.map(|at| &self.attributes[at as usize]);
        std::iter::successors(link(self.get(id).last_attribute), move |last| link(last.earlier))
    }

    fn intern(&mut self, style: Style) -> StyleId {
        StyleId(self.styles.insert_full(style).0 as u32)
    }
}

/// Gives the position that each of the others has in `own`.
fn take_over<T: Hash + Eq>(own: &mut IndexSet<T, FxBuildHasher>, others: IndexSet<T, FxBuildHasher>) -> Vec<u32> {
    others.into_iter().map(|one| own.insert_full(one).0 as u32).collect()
}
