//! Which joints get a line, where two faces touch in one plane. Drawings, pictures and the live view all ask here.

use psm_model::{ElementId, ElementKind, Kind, Model, Symbol, Terminal};

use crate::palette::FinishKey;

/// What is laid one by one, by the last word of its label.
const UNITS: [&str; 10] =
    ["brick", "stone", "flagstone", "cobble", "voussoir", "tile", "slate", "shingle", "paver", "sett"];
/// Land whose pieces are only a way of making it.
const PAVED: [&str; 9] = ["street", "road", "lane", "path", "pavement", "junction", "ground", "terrain", "water"];

/// How the terminals of one label meet their neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A brick, a stone or a tile. It has a line round it wherever it is large enough to show.
    Unit,
    /// What lies between those.
    Mortar,
    /// A street or the ground.
    Paved,
    /// Anything else.
    Plain,
}

/// Terminals with equal keys have no line between them where their faces touch in one plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SeamKey {
    label: Symbol,
    finish: FinishKey,
    /// The door, window or other thing that is its parts, or else the building.
    whole: Option<ElementId>,
    site: Option<usize>,
}

/// The roles of a model's labels.
pub struct Seams<'a> {
    model: &'a Model,
    roles: Vec<Role>,
}

impl<'a> Seams<'a> {
    /// Reads every name of the model once.
    pub fn new(model: &'a Model) -> Self {
        let role = |name: &str| match &*last_word(name) {
            word if UNITS.contains(&word) => Role::Unit,
            word if PAVED.contains(&word) => Role::Paved,
            "mortar" => Role::Mortar,
            _ => Role::Plain,
        };
        Seams { model, roles: model.names.iter().map(role).collect() }
    }

    /// By its label.
    pub fn role(&self, terminal: &Terminal) -> Role {
        self.roles[terminal.symbol().index()]
    }

    /// Missing for what keeps its outline: a unit, a void, or a piece of land such as a lot.
    pub fn key(&self, terminal: &Terminal) -> Option<SeamKey> {
        let (role, kind) = (self.role(terminal), terminal.kind());
        let is_lot = || kind == Kind::Sheet && role == Role::Plain && is_land(terminal);
        if role == Role::Unit || kind == Kind::Void || is_lot() {
            return None;
        }
        let whole = terminal.element().and_then(|element| match element.kind() {
            kind if kind.is_built() && !kind.has_body() => Some(element),
            _ => element.enclosing(ElementKind::Building),
        });
        Some(SeamKey {
            label: terminal.symbol(),
            finish: FinishKey::new(terminal, kind),
            whole: whole.map(|whole| whole.id()),
            site: self.model.site(terminal.node()),
        })
    }
}

/// Whether a sheet lies more than it stands, and is no part of a building.
pub(crate) fn is_land(sheet: &Terminal) -> bool {
    let shape = sheet.shape();
    let size = shape.world_bounds().size();
    sheet.element().is_none()
        && last_word(sheet.label()) != "roof"
        && shape.area() > 0.0
        && (size.y <= shape.tolerance() || shape.plan_area(8) > 0.8 * shape.area())
}

/// `tile` for `ridgeTiles`, `ridge_tile` and `tile2`.
pub(crate) fn last_word(label: &str) -> String {
    let label = label.trim_end_matches(|letter: char| !letter.is_alphabetic());
    let is_all_capitals = !label.contains(char::is_lowercase);
    let start = label.rfind(|letter: char| letter == '_' || letter.is_uppercase() && !is_all_capitals).unwrap_or(0);
    let word = label[start..].trim_start_matches('_').to_lowercase();
    word.strip_suffix('s').filter(|stem| !stem.ends_with('s')).unwrap_or(&word).into()
}
