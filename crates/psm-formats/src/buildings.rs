//! A model as the buildings of a map, each with an id and attributes.

use indexmap::IndexMap;
use psm_draw::ExportSpec;
use psm_draw::text::attribute_text;
use psm_geometry::MeshKind;
use psm_model::{AttributeValue, ElementId, ElementKind, Model, NodeId, Terminal, TerminalId};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Map, Value};

use crate::attribute::to_json;
use crate::names::UniqueNames;
use crate::sink::Sink;

pub(crate) type Attributes = Vec<(String, AttributeValue)>;

/// A marked building, or a site that has none, or else the rest of a site.
pub(crate) struct Building {
    /// Two sites may have the same.
    pub id: String,
    /// Whether it is what lies around marked buildings.
    pub is_grounds: bool,
    pub site: Option<usize>,
    pub attributes: Attributes,
    pub terminals: Vec<TerminalId>,
}

/// In the order of their first terminals.
pub(crate) fn buildings(export: &ExportSpec, is_wanted: impl Fn(&Terminal) -> bool) -> Vec<Building> {
    let model = export.model;
    let mut groups = IndexMap::<(NodeId, Option<ElementId>), Vec<TerminalId>, FxBuildHasher>::default();
    let mut is_feature = FxHashMap::default();
    for terminal in export.terminals.iter().map(|&id| model.terminal(id)).filter(is_wanted) {
        let plot = match model.site_root(terminal.node()).filter(|_| !terminal.is_context()) {
            Some(root) => root,
            None => loaded_feature(model, terminal.node(), &mut is_feature),
        };
        let marked = terminal.element().into_iter().flat_map(|element| element.ancestry());
        let outermost = marked.filter(|element| element.kind() == ElementKind::Building).last();
        groups.entry((plot, outermost.map(|element| element.id()))).or_default().push(terminal.id());
    }

    let mut counts = FxHashMap::<NodeId, [usize; 2]>::default();
    groups.keys().for_each(|(plot, element)| counts.entry(*plot).or_default()[0] += usize::from(element.is_some()));
    let building = |((plot, element), terminals): ((NodeId, Option<ElementId>), Vec<TerminalId>)| {
        let ([marked, so_far], name) = (counts.entry(plot).or_default(), plot_name(model, plot));
        *so_far += usize::from(element.is_some());
        let id = match (element, *marked) {
            (None, 0) | (Some(_), 1) => name.clone(),
            (None, _) => format!("{name}-grounds"),
            (Some(_), _) => format!("{name}-{so_far}"),
        };
        let marking = element.map(|element| model.element(element).marking());
        let own = marking.map_or(model.style(plot), |marking| marking.style);
        let shared = model.styles.attributes_of_whole(own, terminals.iter().map(|&id| model.terminal(id).style()));
        let mut attributes: Attributes =
            shared.into_iter().map(|(name, value)| (model.names.text(name).into(), value.clone())).collect();
        // The name of one part of a multipolygon starts with its id.
        let own_id = attributes.iter().position(|(own, value)| own == "id" && name.starts_with(&attribute_text(value)));
        let site = own_id.map_or(name, |at| attribute_text(&attributes[at].1));
        if id != site {
            drop(own_id.map(|at| attributes.remove(at)));
            add_text(&mut attributes, "site", &site);
        }
        if let Some(marking) = marking.filter(|marking| !marking.name.is_empty()) {
            add_text(&mut attributes, "name", &marking.name);
        }
        Building { id, is_grounds: element.is_none() && *marked > 0, site: model.site(plot), attributes, terminals }
    };
    groups.into_iter().map(building).collect()
}

/// Ahead of the others. One that had its name gets `.2`.
fn add_text(attributes: &mut Attributes, name: &str, text: &str) {
    attributes.insert(0, (name.into(), AttributeValue::Text(text.into())));
    let mut names = UniqueNames::default();
    attributes.iter_mut().for_each(|(name, _)| *name = names.claim(name));
}

/// For context, and what is on no site: the polygon from `load` that its rules started on, or else the root. That polygon
/// is a sheet with attributes of its own, at the top of the tree or of `before`.
fn loaded_feature(model: &Model, node: NodeId, known: &mut FxHashMap<NodeId, bool>) -> NodeId {
    let [.., second, first, root] =
        model.ancestry(node).fold([node; 3], |[_, lower, upper], next| [lower, upper, next]);
    let top = if model.name(first) == "before" { second } else { first };
    let attributes = |node| model.styles.exported_attributes(model.style(node));
    let is_feature = || model.shape(top).kind() == MeshKind::Sheet && attributes(top) != attributes(root);
    if *known.entry(top).or_insert_with(is_feature) { top } else { root }
}

fn plot_name(model: &Model, plot: NodeId) -> String {
    let id = || model.styles.attribute(model.style(plot), model.names.find("id")?).map(attribute_text);
    model
        .site_name(plot)
        .filter(|_| model.parent(plot).is_none())
        .map(String::from)
        .or_else(id)
        .unwrap_or_else(|| model.name(plot).into())
}

/// The ids of one file, which must all differ.
#[derive(Default)]
pub(crate) struct Ids {
    names: UniqueNames,
    first_repeated: Option<String>,
}

impl Ids {
    pub fn claim(&mut self, id: &str) -> String {
        let unique = self.names.claim(id);
        if unique != id {
            self.first_repeated.get_or_insert_with(|| id.into());
        }
        unique
    }

    /// A join on them would find the wrong building.
    pub fn warn(&self, file: &str, sink: &mut dyn Sink) {
        if let Some(id) = &self.first_repeated {
            sink.warn(format!(
                "{file}: several buildings have one id, such as \"{id}\", so the later ones get .2, .3 and so on; \
                 give each site an id of its own"
            ));
        }
    }
}

/// An attribute that only repeats the id is left out.
pub(crate) fn besides_id<'a>(id: &str, (name, value): (&'a str, &'a AttributeValue)) -> bool {
    name != "id" || attribute_text(value) != id
}

/// The id and the attributes of the site that a root was derived on, for the `extras` of glTF.
pub(crate) fn site_extras(model: &Model, root: NodeId) -> Option<Map<String, Value>> {
    let (id, mut names) = (model.site_name(root)?, UniqueNames::default());
    let attributes = model.styles.exported_attributes(model.style(root));
    let attributes = attributes.into_iter().map(|(name, value)| (model.names.text(name), value));
    let attributes = attributes.filter(|&one| besides_id(id, one)).map(|(name, value)| (name, to_json(value)));
    Some([("id", id.into())].into_iter().chain(attributes).map(|(name, value)| (names.claim(name), value)).collect())
}
