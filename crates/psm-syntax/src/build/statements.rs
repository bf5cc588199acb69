//! Sequential code.

use super::Builder;
use super::members::without_modifiers;
use crate::Span;
use crate::ast::{BinaryOperator, Block, Case, Expression, ExpressionKind, Statement, StatementKind, Variables};
use crate::grammar::{Children, Node, Rule};
use crate::unsupported::unsupported_java;

fn empty_statement(span: Span) -> Statement {
    Statement { kind: StatementKind::Block(Block { statements: Vec::new(), span }), span }
}

/// The `<` of `List<Shape> all`, which the grammar reads as two comparisons.
fn generic_bracket(statement: &Expression) -> Option<Span> {
    match &statement.kind {
        ExpressionKind::Assign { target, .. } => generic_bracket(target),
        ExpressionKind::Binary { rest, .. } => match rest[..] {
            [(BinaryOperator::Less, span, _), (BinaryOperator::Greater | BinaryOperator::Less, ..), ..] => Some(span),
            _ => None,
        },
        _ => None,
    }
}

impl Builder<'_> {
    pub(super) fn block(&mut self, node: Node) -> Block {
        Block { span: self.span(&node), statements: self.statements(Children::of(node)) }
    }

    fn statements(&mut self, children: Children) -> Vec<Statement> {
        children.map(|node| self.statement(node)).collect()
    }

    pub(super) fn statement(&mut self, node: Node) -> Statement {
        let span = self.span(&node);
        let mut children = without_modifiers(node.clone());
        let kind = match node.as_rule() {
            Rule::block => StatementKind::Block(self.block(node)),
            Rule::stage => {
                let word = children.required();
                let message = format!("`{}` belongs at the top level of the file", word.as_str());
                self.error(self.span(&word), message, "move it out of these braces; all sites go through it together");
                return empty_statement(span);
            }
            Rule::if_statement => {
                let branches = children.repeated(Rule::branch).map(Children::of);
                let branches =
                    branches.map(|mut branch| (self.expression(branch.required()), *self.body(branch.required())));
                StatementKind::If {
                    branches: branches.collect(),
                    otherwise: children.next().map(|body| self.body(body)),
                }
            }
            Rule::for_each => StatementKind::ForEach {
                ty: self.type_name(children.required()),
                name: self.name(&children.required()),
                list: self.expression(children.required()),
                body: self.body(children.required()),
            },
            Rule::for_statement => StatementKind::For {
                setup: self.statements(Children::of(children.required())),
                condition: children.optional(Rule::expression).map(|condition| self.expression(condition)),
                steps: self.expressions(Children::of(children.required())),
                body: self.body(children.required()),
            },
            Rule::while_statement => StatementKind::While {
                condition: self.expression(children.required()),
                body: self.body(children.required()),
            },
            Rule::do_statement => StatementKind::DoWhile {
                body: self.body(children.required()),
                condition: self.expression(children.required()),
            },
            Rule::switch_statement => StatementKind::Switch {
                value: self.expression(children.required()),
                cases: children.map(|case| self.case(case)).collect(),
            },
            Rule::break_statement => StatementKind::Break,
            Rule::continue_statement => StatementKind::Continue,
            Rule::return_statement => StatementKind::Return(children.next().map(|value| self.expression(value))),
            Rule::rule_block => StatementKind::Rules(self.rule_block(node)),
            Rule::declaration => StatementKind::Variables(self.variables(children.required(), span)),
            Rule::variables => StatementKind::Variables(self.variables(node, span)),
            Rule::expression => StatementKind::Expression(self.expression(node)),
            // `super();` has nothing to do, since `ShapeGrammar` is the only base class.
            Rule::expression_statement if !(self.in_class && node.as_str() == "super();") => {
                let expression = self.expression(children.required());
                if let Some(refusal) = generic_bracket(&expression).and_then(|bracket| unsupported_java("<", bracket)) {
                    self.report(refusal);
                }
                StatementKind::Expression(expression)
            }
            _ => return empty_statement(span),
        };
        Statement { kind, span }
    }

    /// What an `if` or a loop runs.
    fn body(&mut self, node: Node) -> Box<Statement> {
        let span = self.span(&node);
        let levels = usize::from(node.as_rule() != Rule::block);
        self.nested(levels, span, |this| this.statement(node)).unwrap_or_else(|| empty_statement(span)).into()
    }

    fn case(&mut self, node: Node) -> Case {
        let mut children = Children::of(node);
        let values = self.expressions(children.repeated(Rule::expression));
        Case { values, falls_through: children.optional(Rule::arrow).is_none(), statements: self.statements(children) }
    }

    fn variables(&mut self, node: Node, span: Span) -> Variables {
        let doc = self.doc(&node);
        let constant = Children::of(node.clone()).repeated(Rule::modifier).any(|modifier| modifier.as_str() == "const");
        let mut children = without_modifiers(node);
        let written_type = self.type_name(children.required());
        if written_type.name.text == "param" {
            self.error(
                written_type.name.span,
                "expected a type after `param`",
                "write it as in `param double height = 3;`",
            );
        }
        let mut shared_brackets = None;
        let mut names = Vec::new();
        for mut variable in children.map(Children::of) {
            let name = self.name(&variable.required());
            let brackets = variable.repeated(Rule::brackets).count();
            if *shared_brackets.get_or_insert(brackets) != brackets {
                let message = format!("`{}` has another type than the variable before it", name.text);
                self.error(name.span, message, "declare it in a statement of its own");
            }
            names.push((name, self.initial_value(&mut variable)));
        }
        Variables { doc, constant, ty: self.array_of(written_type, shared_brackets.unwrap_or(0)), names, span }
    }
}
