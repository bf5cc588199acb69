//! The ids of products. Each comes from a path and a place among those with that path, so that a change elsewhere in
//! the model keeps it, and so does `--select`.

use psm_draw::ExportSpec;
use psm_model::{Element, Terminal, TerminalId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::step::GlobalId;

pub struct Ids {
    terminals: FxHashMap<TerminalId, GlobalId>,
    elements: Vec<GlobalId>,
}

impl Ids {
    /// `is_written` says whether a terminal can become a product.
    pub fn new(export: &ExportSpec, project: GlobalId, is_written: impl Fn(&Terminal) -> bool) -> Ids {
        let (model, mut counts) = (export.model, FxHashMap::<String, u32>::default());
        let mut id = |path: String| {
            let count = counts.entry(path.clone()).and_modify(|count| *count += 1).or_default();
            project.child(&format!("{path}#{count}"))
        };
        let mut terminals: FxHashMap<_, _> =
            model.terminals().filter(is_written).map(|one| (one.id(), id(one.path()))).collect();
        if export.parts {
            let exported: FxHashSet<_> = export.terminals.iter().collect();
            terminals.retain(|terminal, _| exported.contains(terminal));
        }
        let path = |element: Element| format!("{} as {}", model.path(element.marking().node), element.kind().name());
        Ids { terminals, elements: model.marked_elements().map(|element| id(path(element))).collect() }
    }

    /// Whether this part is to be written.
    pub fn has(&self, part: Terminal) -> bool {
        self.terminals.contains_key(&part.id())
    }

    pub fn of_terminal(&self, terminal: Terminal) -> GlobalId {
        self.terminals[&terminal.id()]
    }

    pub fn of_element(&self, element: Element) -> GlobalId {
        self.elements[element.id().index()]
    }
}
