//! Files and their members: imports, params, functions and types.

use super::{Builder, java};
use crate::Span;
use crate::ast::{Allowed, File, Function, FunctionKind, Import, Member, Name, Param, Parameter, StatementKind, Type};
use crate::forms::{operation_parts, stage_kind};
use crate::grammar::{Children, Node, Rule};
use crate::limits::{MAX_NESTING, too_deep};

/// A node's children after its modifiers, which mean nothing.
pub(super) fn without_modifiers(node: Node) -> Children {
    let mut children = Children::of(node);
    while children.optional(Rule::modifier).is_some() {}
    children
}

impl Builder<'_> {
    pub fn file(&mut self, root: Node) -> File {
        let mut file = File::default();
        let has_grammar = Children::of(root.clone()).any(|node| node.as_rule() == Rule::grammar);
        for node in Children::of(root) {
            let span = self.span(&node);
            match node.as_rule() {
                Rule::package => file.package = self.path(Children::of(node).required()),
                Rule::import => {
                    let path = self.path(Children::of(node).required());
                    if !self.refuse_class_library(&path, span) {
                        file.imports.push(Import { path, span });
                    }
                }
                Rule::grammar if file.grammar.is_none() => self.grammar(node, &mut file),
                Rule::grammar => self.error(
                    span,
                    "a file holds only one grammar",
                    "move this one to a file of its own, and import it",
                ),
                Rule::empty_statement => {}
                _ if has_grammar => {
                    self.error(span, "this is outside the grammar", "move it between the grammar's `{` and `}`")
                }
                _ => file.members.extend(self.member(node, None)),
            }
        }
        file
    }

    pub(super) fn path(&self, node: Node) -> Vec<Name> {
        Children::of(node).map(|word| self.name(&word)).collect()
    }

    fn grammar(&mut self, node: Node, file: &mut File) {
        file.doc = self.doc(&node);
        let mut children = without_modifiers(node);
        self.in_class = children.required().as_str() == "class";
        let name = self.name(&children.required());
        if let Some(base) = children.optional(Rule::path) {
            self.check_base_class(base);
        }
        file.members = children.filter_map(|member| self.member(member, Some(&name))).collect();
        file.grammar = Some(name);
    }

    fn member(&mut self, node: Node, grammar: Option<&Name>) -> Option<Member> {
        match node.as_rule() {
            Rule::param => Some(Member::Param(self.param(node))),
            Rule::operation => Some(Member::Function(self.operation(node))),
            Rule::stage => Some(Member::Function(self.stage(node))),
            Rule::function | Rule::constructor => Some(Member::Function(self.function(node, grammar))),
            Rule::empty_statement => None,
            _ => {
                let statement = self.statement(node);
                match statement.kind {
                    StatementKind::Variables(variables) => Some(Member::Variables(variables)),
                    _ if grammar.is_none() => Some(Member::Statement(statement)),
                    _ => {
                        let message = "in a grammar, rules and statements belong inside a method";
                        self.error(statement.span, message, "put this in `method main() { … }`");
                        None
                    }
                }
            }
        }
    }

    fn param(&mut self, node: Node) -> Param {
        let (doc, span) = (self.doc(&node), self.span(&node));
        let mut children = without_modifiers(node);
        let Parameter { ty, name, default } = self.parameter(&mut children);
        let (group, limits): (Vec<_>, Vec<_>) = children.partition(|note| note.as_rule() == Rule::param_group);
        // Only for its mistakes: `Param::group` reads it.
        group.into_iter().for_each(|group| drop(self.text(&Children::of(group).required())));
        let allowed = limits.into_iter().next().map(|limits| {
            let rule = limits.as_rule();
            let mut values = Children::of(limits);
            match rule {
                Rule::range => {
                    Allowed::Range(self.expression(values.required()).into(), self.expression(values.required()).into())
                }
                _ => Allowed::Options(self.expressions(values)),
            }
        });
        Param { doc, ty, name, value: default.expect("a param has a value"), allowed, span }
    }

    fn operation(&mut self, node: Node) -> Function {
        let (doc, span) = (self.doc(&node), self.span(&node));
        let mut children = without_modifiers(node);
        let (word, name) = (self.span(&children.required()), self.name(&children.required()));
        let parameters = children.optional(Rule::parameters).map(|list| self.parameters(list)).unwrap_or_default();
        let body = Span { start: self.span(&children.required()).start, ..span };
        let (kind, body) = operation_parts(word, body, self.chain(children.required()));
        Function { doc, kind, name, parameters, body, span }
    }

    fn stage(&mut self, node: Node) -> Function {
        let (doc, span) = (self.doc(&node), self.span(&node));
        let mut children = Children::of(node);
        let word = self.name(&children.required());
        let name = children.optional(Rule::stage_name).map_or_else(|| word.clone(), |name| self.name(&name));
        Function {
            doc,
            kind: stage_kind(word),
            name,
            parameters: Vec::new(),
            body: self.block(children.required()),
            span,
        }
    }

    fn function(&mut self, node: Node, grammar: Option<&Name>) -> Function {
        let (doc, span) = (self.doc(&node), self.span(&node));
        let mut children = without_modifiers(node);
        let is_method = children.optional(Rule::method_word).is_some();
        let result = children.optional(Rule::type_name).map(|result| self.type_name(result));
        let mut name = self.name(&children.required());
        let mut parameters = self.parameters(children.required());
        let kind = match result {
            Some(result) => java::function_kind(result, &name, &parameters),
            None if is_method => FunctionKind::Method,
            None if grammar.is_some_and(|grammar| grammar.text == name.text) => {
                name.text = "main".into();
                FunctionKind::Constructor { takes_shape: java::takes_shape(&parameters) }
            }
            None => {
                let message = format!("expected `method` or a result type before `{}`", name.text);
                self.error(
                    name.span,
                    message,
                    format!("write `method {0}(…)` for a successor, or `double {0}(…)` for a function", name.text),
                );
                FunctionKind::Method
            }
        };
        if kind == FunctionKind::Start {
            parameters.clear();
        }
        Function { doc, kind, name, parameters, body: self.block(children.required()), span }
    }

    pub(super) fn parameters(&mut self, node: Node) -> Vec<Parameter> {
        Children::of(node).map(|parameter| self.parameter(&mut without_modifiers(parameter))).collect()
    }

    fn parameter(&mut self, children: &mut Children) -> Parameter {
        let ty = self.type_name(children.required());
        let name = self.name(&children.required());
        Parameter { ty: self.with_brackets(ty, children), name, default: self.initial_value(children) }
    }

    pub(super) fn type_name(&mut self, node: Node) -> Type {
        let mut children = Children::of(node);
        let element = self.element_type(&children.required());
        self.with_brackets(element, &mut children)
    }

    /// Adds a dimension for each `[]` that comes next.
    pub(super) fn with_brackets(&mut self, ty: Type, children: &mut Children) -> Type {
        self.array_of(ty, children.repeated(Rule::brackets).count())
    }

    pub(super) fn array_of(&mut self, element: Type, brackets: usize) -> Type {
        let dimensions = element.dimensions + brackets;
        if dimensions > MAX_NESTING {
            self.report(too_deep(element.name.span));
        }
        Type { dimensions: dimensions.min(MAX_NESTING), ..element }
    }
}
