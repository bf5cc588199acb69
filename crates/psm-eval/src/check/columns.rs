//! Checking `.by(…)` and `.sum(…)`, whose arguments name the columns of a schedule.

use psm_model::ScheduleColumn;
use psm_syntax::Diagnostic;
use psm_syntax::ast::{self, BinaryOperator, ExpressionKind};

use super::arguments::Given;
use super::{Checker, Typed};
use crate::machine::ir::{Columns, Expr};
use crate::types::{Base, Type};

impl<'m> Checker<'m> {
    pub(super) fn columns(
        &mut self,
        schedule: Typed,
        given: Vec<Given<'m>>,
        are_sums: bool,
        name: &ast::Name,
    ) -> Typed {
        let example = if are_sums { ".sum(area: piece.planArea())" } else { ".by(width: piece.sx)" };
        let unnamed = |span| {
            Diagnostic::error(span, format!("`{}` takes columns, each with a name", name.text))
                .with_hint(format!("write something like `{example}`"))
        };
        if given.is_empty() {
            return self.refuse(unnamed(name.span));
        }
        let mut columns = Vec::new();
        for Given { written, value } in given {
            let span = written.value.span;
            let Some(heading) = &written.name else { return self.refuse(unnamed(span)) };
            let column = ScheduleColumn::new(&heading.text, power_of_length(&written.value), are_sums);
            let value = match value.ty.base {
                _ if are_sums => self.coerce(value, Type::DOUBLE, span),
                Base::Double | Base::Int | Base::Boolean | Base::Text | Base::Any | Base::Unknown => value.expr,
                _ => {
                    let error = Diagnostic::error(span, format!("a column cannot hold {}", value.ty.with_article()));
                    self.refuse(error.with_hint("it holds numbers, booleans or Strings, such as `piece.name`")).expr
                }
            };
            columns.push((column, value, span));
        }
        let ty = Type::of(Base::Schedule);
        let schedule = self.coerce(schedule, ty, name.span);
        Typed::new(Expr::Columns(Columns { schedule, columns, span: name.span }.into()), ty)
    }
}

/// 1 for a length, 2 for an area and 3 for a volume, where that is plain from how it is written. A factor may be a
/// price or a change of unit, so it leaves that unknown.
fn power_of_length(written: &ast::Expression) -> Option<i32> {
    match &written.kind {
        ExpressionKind::Member { name, .. } => {
            ["sx", "sy", "sz", "x", "y", "z", "r", "innerR", "h"].contains(&name.text.as_str()).then_some(1)
        }
        ExpressionKind::Call { target: Some(_), name, .. } => match name.text.as_str() {
            "distance" => Some(1),
            "area" | "planArea" => Some(2),
            "volume" => Some(3),
            _ => None,
        },
        ExpressionKind::Call { target: None, name, arguments } if matches!(name.text.as_str(), "min" | "max") => {
            arguments.iter().find_map(|argument| power_of_length(&argument.value))
        }
        ExpressionKind::Binary { first, rest } => {
            rest.iter().try_fold(power_of_length(first)?, |power, (operator, _, operand)| match operator {
                BinaryOperator::Add | BinaryOperator::Subtract => {
                    (!matches!(operand.kind, ExpressionKind::Text(_))).then_some(power)
                }
                BinaryOperator::Multiply => Some(power.saturating_add(power_of_length(operand)?)),
                BinaryOperator::Divide => Some(power.saturating_sub(power_of_length(operand)?)),
                _ => None,
            })
        }
        _ => None,
    }
}
