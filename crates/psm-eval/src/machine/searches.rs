//! The results of recent queries, so that a loop or a rule that asks again searches only what is new.

use std::sync::Arc;

use psm_model::{Kind, Mark, Model, NodeId, Query, QueryScope, TerminalId};
use psm_syntax::Span;

use super::Machine;
use crate::failure::Result;
use crate::value::{ShapeRef, Value};

/// A search of fewer nodes is not worth keeping.
const FEW_NODES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Nodes,
    Terminals(Option<Kind>),
}

pub struct Search {
    query: Arc<Query>,
    wanted: Wanted,
    method: Option<NodeId>,
    /// Kept from the second asking on, as most queries are asked once.
    found: Option<Found>,
}

struct Found {
    /// In the order of derivation. It is handed out again if the program has neither changed it nor kept it.
    array: Value,
    until: Mark,
    node_count: usize,
    removed: Vec<TerminalId>,
}

impl Wanted {
    fn search(self, query: &Query, model: &Model, scope: QueryScope, after: Option<Mark>) -> Vec<ShapeRef> {
        let Wanted::Terminals(kind) = self else {
            return query.nodes_after(model, Some(scope), after).into_iter().map(ShapeRef::Node).collect();
        };
        let found = query.terminals_after(model, Some(scope), after).into_iter();
        found.filter(|&id| kind.is_none_or(|kind| model.terminal(id).kind() == kind)).map(ShapeRef::Terminal).collect()
    }
}

fn place_of(terminal: TerminalId, members: &[Value]) -> Option<usize> {
    members.binary_search_by_key(&Some(terminal), |member| member.shape().terminal()).ok()
}

/// Moves the others in blocks, which is many times quicker than looking at each.
fn take_out(members: &mut Vec<Value>, removed: &[TerminalId]) {
    let mut places: Vec<_> = removed.iter().filter_map(|&terminal| place_of(terminal, members)).collect();
    places.sort_unstable();
    places.dedup();
    for (passed, &place) in places.iter().enumerate() {
        let end = places.get(passed + 1).copied().unwrap_or(members.len());
        members[place - passed..end].rotate_left(passed + 1);
    }
    members.truncate(members.len() - places.len());
}

impl Machine<'_> {
    /// What a query finds now.
    pub fn search(&mut self, query: &Arc<Query>, wanted: Wanted, span: Span) -> Result<Value> {
        let scope = self.query_scope();
        let (first, node_count) = (query.first_searched(scope), self.model.node_count());
        let method = (first > 0).then_some(scope.node);
        let earlier = self
            .searches
            .take(|search| Arc::ptr_eq(&search.query, query) && (search.wanted, search.method) == (wanted, method));
        let is_asked_again = earlier.is_some();
        let array = match earlier.and_then(|search| search.found).filter(|found| !self.has_hidden_some(found)) {
            Some(found) => self.resume(found, query, wanted, span)?,
            None => {
                self.spend((node_count - first) as u64 / 4, span)?;
                Value::array(wanted.search(query, &self.model, scope, None))
            }
        };
        if node_count - first > FEW_NODES {
            let found = Found { array: array.clone(), until: self.model.mark(), node_count, removed: Vec::new() };
            let search = Search { query: query.clone(), wanted, method, found: is_asked_again.then_some(found) };
            self.searches.keep(search, node_count - first);
        }
        Ok(array)
    }

    /// What `shape { }` and its like derive leaves the tree when they end. It was the last to be found.
    fn has_hidden_some(&self, found: &Found) -> bool {
        match found.array.with_members(|members| members.last().map(Value::shape)) {
            Some(ShapeRef::Node(node)) => self.model.is_hidden(node),
            Some(ShapeRef::Terminal(id)) => {
                let last = self.model.terminal(id);
                self.model.is_hidden(last.node()) || last.is_removed() && !found.removed.contains(&id)
            }
            _ => false,
        }
    }

    fn resume(&mut self, found: Found, query: &Query, wanted: Wanted, span: Span) -> Result<Value> {
        let Found { mut array, until, node_count, removed } = found;
        self.spend((self.model.node_count() - node_count) as u64 / 4, span)?;
        if matches!(&array, Value::Array(members) if Arc::strong_count(members) > 1) {
            self.spend(array.with_members(<[Value]>::len) as u64 / 4, span)?;
            array = Value::array(array.shapes());
        }
        let more = wanted.search(query, &self.model, self.query_scope(), Some(until));
        more.iter().for_each(|member| self.note_prepared_member(&array, None, member));
        if let Value::Array(members) = &array {
            let mut members = members.write();
            take_out(&mut members, &removed);
            members.extend(more.into_iter().map(Value::Shape));
        }
        Ok(array)
    }

    pub(super) fn forget_search_for(&mut self, array: &Value) {
        self.searches.retain(|search| match (&search.found, array) {
            (Some(Found { array: Value::Array(own), .. }), Value::Array(other)) => !Arc::ptr_eq(own, other),
            _ => true,
        });
    }

    pub(super) fn note_removed(&mut self, terminal: TerminalId) {
        self.searches.retain(|search| {
            if let Some(found) = search.found.as_mut().filter(|_| search.wanted != Wanted::Nodes) {
                found.removed.extend(found.array.with_members(|members| place_of(terminal, members)).map(|_| terminal));
            }
            true
        });
    }
}
