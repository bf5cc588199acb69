//! PSML's Java spelling: what maps onto psm, and what is refused.

use super::{Builder, SPECIAL_NAMES};
use crate::Span;
use crate::ast::{Argument, Expression, ExpressionKind, FunctionKind, Name, Parameter, Step, Type};
use crate::grammar::{Children, Node};
use crate::unsupported::{REUSE_HINT, class_library, not_part_of_psm, unsupported_java};

fn is_name(expression: &Expression, text: &str) -> bool {
    matches!(&expression.kind, ExpressionKind::Name(name) if name.text == text)
}

/// Reads `a.s.x` as `a.sx`, and `a.t.x` as `a.x`.
pub(super) fn member(target: Expression, name: Name) -> ExpressionKind {
    match target.kind {
        ExpressionKind::Member { target: shape, name: vector }
            if matches!(&*vector.text, "s" | "t")
                && matches!(&*name.text, "x" | "y" | "z")
                && !is_name(&shape, "this") =>
        {
            let text = if vector.text == "s" { format!("s{}", name.text) } else { name.text };
            ExpressionKind::Member { target: shape, name: Name { text, span: vector.span.to(name.span) } }
        }
        _ => ExpressionKind::Member { target: target.into(), name },
    }
}

pub(super) fn takes_shape(parameters: &[Parameter]) -> bool {
    parameters.first().is_some_and(|first| first.ty.name.text == "Shape" && first.ty.dimensions == 0)
}

pub(super) fn function_kind(result: Type, name: &Name, parameters: &[Parameter]) -> FunctionKind {
    match parameters {
        [only] if name.text == "main" && only.ty.name.text == "String" && only.ty.dimensions == 1 => {
            FunctionKind::Start
        }
        _ if takes_shape(parameters) => FunctionKind::ShapeFunction(result),
        _ => FunctionKind::Function(result),
    }
}

/// The original tools move along the unrotated axes, wherever the `T` stands in a run of `T`, `R` and `S`.
pub(super) fn put_moves_first(steps: &mut [Step]) {
    fn transform(step: &Step) -> Option<&str> {
        let Step::Call(call) = step else { return None };
        Some(&*call.name.text).filter(|name| call.grammar.is_none() && matches!(*name, "T" | "R" | "S"))
    }
    for run in steps.chunk_by_mut(|a, b| transform(a).is_some() && transform(b).is_some()) {
        run.sort_by_key(|step| transform(step) != Some("T"));
    }
}

impl Builder<'_> {
    fn has_java_meaning(&self, name: &str) -> bool {
        SPECIAL_NAMES.contains(&name) && !self.own_names.contains(&name)
    }

    pub(super) fn refuse_java_word(&mut self, name: &Name) {
        if let Some(refusal) = unsupported_java(&name.text, name.span) {
            self.report(refusal);
        }
    }

    pub(super) fn variable(&mut self, name: Name) -> ExpressionKind {
        if !self.has_java_meaning(&name.text) {
            return ExpressionKind::Name(name);
        }
        let named = |text: &str| Name { text: text.into(), span: name.span };
        let member = match &*name.text {
            "split_index" => "index",
            "split_total" => "count",
            _ => {
                self.refuse_java_word(&name);
                return ExpressionKind::Name(name);
            }
        };
        let piece = Expression { kind: ExpressionKind::Name(named("piece")), span: name.span };
        ExpressionKind::Member { target: piece.into(), name: named(member) }
    }

    pub(super) fn call(&mut self, target: Option<Expression>, name: Name, arguments: Vec<Argument>) -> ExpressionKind {
        let is_class = |expression: &Expression, class| is_name(expression, class) && self.has_java_meaning(class);
        let is_console = |expression: &Expression| match &expression.kind {
            ExpressionKind::Member { target, name } => {
                is_class(target, "System") && matches!(&*name.text, "out" | "err")
            }
            _ => false,
        };
        let plain_name = match (&target, &*name.text) {
            (Some(target), "println" | "print") if is_console(target) => "print",
            (Some(target), "random") if is_class(target, "Math") => "rand",
            (Some(target), own) if is_name(target, "this") => own,
            _ => {
                if target.is_none() && name.text == "super" && self.in_class {
                    self.refuse_java_word(&name);
                }
                return ExpressionKind::Call { target: target.map(Box::new), name, arguments };
            }
        };
        ExpressionKind::Call { target: None, name: Name { text: plain_name.into(), span: name.span }, arguments }
    }

    /// The class after `instanceof`, without a `Shape3D.` before it.
    pub(super) fn class_name(&mut self, test: Node) -> Name {
        let mut path = self.path(Children::of(test).required());
        let class = path.pop().expect("a path has a name");
        if let Some(outer) = path.last().filter(|outer| outer.text != "Shape3D") {
            self.report(not_part_of_psm(
                outer.span,
                &format!("`{}`", outer.text),
                "name a kind of shape, such as `Box`",
            ));
        }
        class
    }

    pub(super) fn check_base_class(&mut self, path: Node) {
        if let Some(base) = self.path(path).pop().filter(|base| base.text != "ShapeGrammar") {
            self.report(not_part_of_psm(base.span, &format!("inheritance from `{}`", base.text), REUSE_HINT));
        }
    }

    /// Whether an import names Java's class library, which is then reported.
    pub(super) fn refuse_class_library(&mut self, path: &[Name], span: Span) -> bool {
        let refused = path.len() > 1 && matches!(&*path[0].text, "java" | "javax");
        if refused {
            self.report(class_library(span));
        }
        refused
    }

    pub(super) fn element_type(&mut self, node: &Node) -> Type {
        let mut name = self.name(node);
        match &*name.text {
            "float" => name.text = "double".into(),
            "long" | "short" => name.text = "int".into(),
            _ => self.refuse_java_word(&name),
        }
        Type { name, dimensions: 0 }
    }
}
