//! Operands: literals, names, calls, arrays, and what follows them.

use super::Builder;
use crate::ast::{Argument, Expression, ExpressionKind, Name};
use crate::grammar::{Children, Node, Rule};

fn is_postfix(node: &Node) -> bool {
    matches!(node.as_rule(), Rule::attribute_access | Rule::member_access | Rule::index | Rule::increment)
}

impl Builder<'_> {
    /// Nothing if it is nested too deeply.
    pub(super) fn operand(&mut self, children: &mut Children) -> Option<Expression> {
        let first = children.required();
        let arguments = children.optional(Rule::arguments);
        let postfixes = children.clone().take_while(is_postfix).count();
        // The first operand lies under all that follows it, so those levels count before it is built.
        self.nested(postfixes.saturating_sub(1), self.span(&first), |this| {
            let primary = this.primary(first, arguments);
            children.take(postfixes).fold(primary, |target, postfix| this.postfix(target, postfix))
        })
    }

    fn primary(&mut self, node: Node, arguments: Option<Node>) -> Expression {
        let mut span = self.span(&node);
        let kind = match node.as_rule() {
            Rule::share => ExpressionKind::Share(self.number(&node).value),
            Rule::number => ExpressionKind::Number(self.number(&node)),
            Rule::text => ExpressionKind::Text(self.text(&node)),
            Rule::boolean => ExpressionKind::Boolean(node.as_str() == "true"),
            Rule::group => self.expression(Children::of(node).required()).kind,
            Rule::array => ExpressionKind::Array { ty: None, items: self.expressions(Children::of(node)) },
            Rule::attribute => ExpressionKind::Attribute { shape: None, name: self.attribute_name(node) },
            Rule::new_array => self.new_array(node),
            Rule::new_object => {
                let mut children = Children::of(node);
                ExpressionKind::New {
                    name: self.name(&children.required()),
                    arguments: self.arguments(children.required()),
                }
            }
            Rule::shape_expression => {
                let body = Children::of(node).last().expect("`shape` has a body");
                ExpressionKind::Shape(self.inlined(body).into())
            }
            _ => match arguments {
                Some(arguments) => {
                    span = span.to(self.span(&arguments));
                    let arguments = self.arguments(arguments);
                    self.call(None, self.name(&node), arguments)
                }
                None => self.variable(self.name(&node)),
            },
        };
        Expression { kind, span }
    }

    fn postfix(&mut self, target: Expression, node: Node) -> Expression {
        let span = target.span.to(self.span(&node));
        let (rule, written) = (node.as_rule(), node.as_str());
        let mut children = Children::of(node);
        let kind = match rule {
            Rule::attribute_access => {
                ExpressionKind::Attribute { shape: Some(target.into()), name: self.attribute_name(children.required()) }
            }
            Rule::index => {
                ExpressionKind::Index { target: target.into(), index: self.expression(children.required()).into() }
            }
            Rule::increment => ExpressionKind::Increment {
                target: target.into(),
                by: if written == "++" { 1.0 } else { -1.0 },
                prefix: false,
            },
            _ => {
                let name = self.name(&children.required());
                match children.next().map(|arguments| self.arguments(arguments)) {
                    Some(arguments) => self.call(Some(target), name, arguments),
                    None => super::java::member(target, name),
                }
            }
        };
        Expression { kind, span }
    }

    fn attribute_name(&self, attribute: Node) -> Name {
        self.name(&Children::of(attribute).required())
    }

    fn new_array(&mut self, node: Node) -> ExpressionKind {
        let mut children = Children::of(node);
        let mut ty = self.element_type(&children.required());
        let lengths = self.expressions(children.repeated(Rule::index).map(|index| Children::of(index).required()));
        ty.dimensions = lengths.len();
        let ty = self.with_brackets(ty, &mut children);
        match children.next() {
            Some(array) => ExpressionKind::Array { ty: Some(ty), items: self.expressions(Children::of(array)) },
            None => ExpressionKind::NewArray { ty, lengths },
        }
    }

    pub(super) fn expressions<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Vec<Expression> {
        nodes.map(|node| self.expression(node)).collect()
    }

    /// The `= value` that may come next.
    pub(super) fn initial_value(&mut self, children: &mut Children) -> Option<Expression> {
        children.optional(Rule::equals).map(|_| self.expression(children.required()))
    }

    pub(super) fn arguments(&mut self, node: Node) -> Vec<Argument> {
        let arguments = Children::of(node).map(Children::of).map(|mut children| Argument {
            name: children.optional(Rule::word).map(|word| self.name(&word)),
            value: self.expression(children.required()),
        });
        arguments.collect()
    }
}
