//! Rule blocks, rules and chains.

use super::{Builder, java};
use crate::ast::{Arm, Chain, Expression, ExpressionKind, Name, RuleBlock, Step, StepBody, StepCall};
use crate::grammar::{Children, Node, Rule};
use crate::{Span, ast};

impl Builder<'_> {
    pub(super) fn rule_block(&mut self, node: Node) -> RuleBlock {
        let span = self.span(&node);
        let mut children = Children::of(node);
        let start = children.optional(Rule::expression).map(|shape| self.expression(shape));
        RuleBlock { start, rules: children.map(|rule| self.rule(rule)).collect(), span }
    }

    pub fn rule(&mut self, node: Node) -> ast::Rule {
        let (doc, span) = (self.doc(&node), self.span(&node));
        let mut children = Children::of(node);
        ast::Rule {
            doc,
            name: self.name(&children.required()),
            parameters: children
                .optional(Rule::parameters)
                .map(|parameters| self.parameters(parameters))
                .unwrap_or_default(),
            condition: children.optional(Rule::expression).map(|condition| self.expression(condition)),
            chain: self.chain(children.required()),
            span,
        }
    }

    pub(super) fn chain(&mut self, node: Node) -> Chain {
        let span = self.span(&node);
        let mut children = Children::of(node);
        let mut steps: Vec<Step> = children.repeated(Rule::step).map(|step| Step::Call(self.step(step))).collect();
        if self.in_class {
            java::put_moves_first(&mut steps);
        }
        steps.extend(children.optional(Rule::leaf).map(|leaf| Step::Leaf(self.name(&Children::of(leaf).required()))));
        steps.extend(children.optional(Rule::choice).map(|choice| Step::Call(self.choice(choice))));
        steps.extend(children.optional(Rule::draw).map(|draw| Step::Call(self.draw(draw))));
        Chain { steps, successors: children.next().map(|successors| self.chains(successors)), span }
    }

    /// As [`crate::Branching::Conditions`].
    fn choice(&mut self, node: Node) -> StepCall {
        let start = self.span(&node);
        let name = Name { text: "if".into(), span: Span { end: start.start + "if".len() as u32, ..start } };
        let arms = self.nested(1, name.span, |this| {
            let (mut children, mut arms) = (Children::of(node), Vec::new());
            while let Some(mut head) = children.next() {
                if head.as_rule() == Rule::otherwise_word {
                    head = children.optional(Rule::expression).unwrap_or(head);
                }
                arms.push(this.branch(head, children.required()));
            }
            arms
        });
        branching(name, arms.unwrap_or_default())
    }

    /// As [`crate::Branching::Lots`].
    fn draw(&mut self, node: Node) -> StepCall {
        let mut children = Children::of(node);
        let name = self.name(&children.required());
        let lots = Children::of(children.required()).map(Children::of);
        branching(name, lots.map(|mut lot| self.branch(lot.required(), lot.required())).collect())
    }

    /// `head` is an expression or an `else`.
    fn branch(&mut self, head: Node, chain: Node) -> Arm {
        let selector = match head.as_rule() {
            Rule::expression => self.expression(head),
            _ => Expression { kind: ExpressionKind::Name(self.name(&head)), span: self.span(&head) },
        };
        Arm { selector, merges: false, chain: self.chain(chain) }
    }

    fn chains(&mut self, braces: Node) -> Vec<Chain> {
        Children::of(braces).map(|chain| self.chain(chain)).collect()
    }

    /// The body of `inline` or `shape`. Several chains in it are the successors of an empty one.
    pub(super) fn inlined(&mut self, braces: Node) -> Chain {
        let span = self.span(&braces);
        match <[Chain; 1]>::try_from(self.chains(braces)) {
            Ok([only]) => only,
            Err(several) => Chain { steps: Vec::new(), successors: Some(several), span },
        }
    }

    fn step(&mut self, node: Node) -> StepCall {
        let start = self.span(&node);
        let mut children = Children::of(node);
        let first = self.name(&children.required());
        let (grammar, name) = match children.optional(Rule::word).map(|word| self.name(&word)) {
            Some(name) if first.text == "this" || (first.text == "j3d" && name.text == "terminal") => (None, name),
            Some(name) => (Some(first), name),
            None => (None, first),
        };
        let arguments = children.optional(Rule::arguments);
        let span = start.to(arguments.as_ref().map_or(name.span, |arguments| self.span(arguments)));
        let arguments = arguments.map(|arguments| self.arguments(arguments));
        let body = children.next().map(|body| match body.as_rule() {
            Rule::arms => StepBody::Arms(Children::of(body).map(|arm| self.arm(arm)).collect()),
            _ => StepBody::Chain(self.inlined(body)),
        });
        StepCall { grammar, name, arguments, body, span }
    }

    fn arm(&mut self, node: Node) -> Arm {
        let mut children = Children::of(node);
        Arm {
            selector: self.expression(children.required()),
            merges: children.optional(Rule::equals).is_some(),
            chain: self.chain(children.required()),
        }
    }
}

fn branching(name: Name, arms: Vec<Arm>) -> StepCall {
    StepCall { grammar: None, span: name.span, name, arguments: None, body: Some(StepBody::Arms(arms)) }
}
