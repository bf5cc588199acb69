//! Path patterns, matched against the tree in one pass.

use regex::{Regex, RegexBuilder};

use crate::{Mark, Model, NodeId, Symbol, TerminalId};

/// Each part has a bit in a word, and one more says that the whole pattern has matched above.
const MOST_PARTS: usize = 31;
const BELOW_A_MATCH: u32 = 1 << MOST_PARTS;

#[derive(Clone, Debug)]
enum Part {
    Plain(String),
    Pattern(Regex),
}

/// A path of names or patterns, such as `storey/wall>brick`: `/` passes any number of levels, and `>` exactly one.
#[derive(Clone, Debug)]
pub struct Query {
    parts: Vec<Part>,
    /// A bit for each part that must match the very next name.
    adjacent: u32,
    whole_tree: bool,
}

/// What a query without a leading `/` searches: all that a method has derived.
#[derive(Clone, Copy, Debug)]
pub struct QueryScope {
    /// The method's own.
    pub node: NodeId,
    /// From when it was called.
    pub since: Mark,
}

impl Query {
    /// The error is in a designer's words.
    pub fn parse(text: &str) -> Result<Query, String> {
        let path = text.trim();
        let mut query = Query { parts: Vec::new(), adjacent: 0, whole_tree: path.starts_with('/') };
        let path = path.strip_prefix('/').unwrap_or(path);
        if query.whole_tree && path.is_empty() {
            return Query::parse("/.*");
        }
        for group in path.split('/') {
            for (position, part) in group.split('>').map(str::trim).enumerate() {
                if part.is_empty() {
                    return Err(format!("the query \"{text}\" lacks a name beside a `/` or `>`, or is empty"));
                }
                if query.parts.len() == MOST_PARTS {
                    return Err(format!("a query can have at most {MOST_PARTS} parts"));
                }
                query.adjacent |= u32::from(position > 0) << query.parts.len();
                query.parts.push(Part::parse(part)?);
            }
        }
        Ok(query)
    }

    /// The parts and alternatives that are just a name.
    pub fn plain_names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(Part::plain_names)
    }

    /// Those of [`Query::plain_names`] that name the matching nodes themselves.
    pub fn target_names(&self) -> impl Iterator<Item = &str> {
        self.parts.last().into_iter().flat_map(Part::plain_names)
    }

    /// How many nodes come before those that it searches.
    pub fn first_searched(&self, scope: QueryScope) -> usize {
        if self.whole_tree { 0 } else { scope.since.nodes as usize }
    }

    /// The matching nodes in derivation order. No scope means the whole tree.
    pub fn nodes(&self, model: &Model, scope: Option<QueryScope>) -> Vec<NodeId> {
        self.nodes_after(model, scope, None)
    }

    /// Those of them that were derived after a mark within the scope.
    pub fn nodes_after(&self, model: &Model, scope: Option<QueryScope>, after: Option<Mark>) -> Vec<NodeId> {
        let mut found = Vec::new();
        Search::new(self, model, scope, after).run(|node| found.push(node));
        found
    }

    /// The terminals at or below the matching nodes, in derivation order.
    pub fn terminals(&self, model: &Model, scope: Option<QueryScope>) -> Vec<TerminalId> {
        self.terminals_after(model, scope, None)
    }

    /// Those of them that were derived after a mark within the scope.
    pub fn terminals_after(&self, model: &Model, scope: Option<QueryScope>, after: Option<Mark>) -> Vec<TerminalId> {
        let mut search = Search::new(self, model, scope, after);
        search.run(|_| ());
        let mut found = Vec::new();
        model.terminals_since(search.since).for_each(|terminal| {
            if search.state_below(terminal.node()) & BELOW_A_MATCH != 0 {
                found.push(terminal.id());
            }
        });
        found
    }
}

impl Part {
    fn parse(text: &str) -> Result<Part, String> {
        if is_plain(text) {
            return Ok(Part::Plain(text.to_owned()));
        }
        // The part alone goes first: `a)(b` would pass inside the brackets.
        let whole_name = Regex::new(text).and_then(|_| RegexBuilder::new(&format!("^(?:{text})$")).build());
        whole_name.map(Part::Pattern).map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("`{text}` in this query is not a valid pattern: {cause} (`.*` stands for any text)")
        })
    }

    fn matches(&self, name: &str) -> bool {
        match self {
            Part::Plain(plain) => plain == name,
            Part::Pattern(pattern) => pattern.is_match(name),
        }
    }

    fn plain_names(&self) -> Vec<&str> {
        match self {
            Part::Plain(name) => vec![name],
            Part::Pattern(pattern) => {
                let written = &pattern.as_str()["^(?:".len()..pattern.as_str().len() - ")$".len()];
                let alternatives: Vec<_> = written.split('|').collect();
                if alternatives.iter().all(|name| is_plain(name)) { alternatives } else { Vec::new() }
            }
        }
    }
}

fn is_plain(text: &str) -> bool {
    !text.is_empty() && !text.contains(|letter| r"\.+*?()|[]{}^$".contains(letter))
}

/// A node's state has a bit for each part that one of its children may match next.
struct Search<'a> {
    query: &'a Query,
    model: &'a Model,
    top: Option<NodeId>,
    since: Mark,
    parts_by_name: Vec<Option<u32>>,
    states: Vec<u32>,
}

impl<'a> Search<'a> {
    fn new(query: &'a Query, model: &'a Model, scope: Option<QueryScope>, after: Option<Mark>) -> Self {
        let scope = scope.filter(|_| !query.whole_tree);
        let (top, since) =
            (scope.map(|scope| scope.node), after.or(scope.map(|scope| scope.since)).unwrap_or_default());
        Search { query, model, top, since, parts_by_name: vec![None; model.names.iter().len()], states: Vec::new() }
    }

    fn run(&mut self, mut found: impl FnMut(NodeId)) {
        self.states.reserve_exact(self.model.node_count().saturating_sub(self.since.nodes as usize));
        for nodes in self.model.nodes.runs_from(self.since.nodes) {
            for node in nodes {
                let (id, above) = (NodeId(self.since.nodes + self.states.len() as u32), self.state_below(node.parent));
                let (state, matches) = self.step(above, node.name);
                self.states.push(state);
                if matches && !self.model.is_hidden(id) {
                    found(id);
                }
            }
        }
    }

    #[inline(always)]
    fn state_below(&mut self, node: NodeId) -> u32 {
        match self.states.get(node.0.wrapping_sub(self.since.nodes) as usize) {
            Some(&state) => state,
            None => self.state_below_earlier(node),
        }
    }

    /// A method may derive under a node that another one made.
    #[cold]
    fn state_below_earlier(&mut self, node: NodeId) -> u32 {
        let model = self.model;
        let ancestry = (node != NodeId::NONE).then(|| model.ancestry(node)).into_iter().flatten();
        let line: Vec<_> = ancestry.take_while(|&above| Some(above) != self.top).collect();
        line.into_iter().rev().fold(1, |state, node| self.step(state, model.symbol(node)).0)
    }

    #[cold]
    fn parts_fitting(&mut self, name: Symbol) -> u32 {
        let (parts, text) = (self.query.parts.iter().enumerate(), self.model.names.text(name));
        *self.parts_by_name[name.index()].insert(parts.map(|(at, part)| u32::from(part.matches(text)) << at).sum())
    }

    #[inline(always)]
    fn step(&mut self, state: u32, name: Symbol) -> (u32, bool) {
        let fitting = self.parts_by_name[name.index()].unwrap_or_else(|| self.parts_fitting(name));
        let matched = state & fitting;
        let last = 1 << (self.query.parts.len() - 1);
        let complete = matched & last != 0;
        (state & !self.query.adjacent | (matched & !last) << 1 | if complete { BELOW_A_MATCH } else { 0 }, complete)
    }
}
