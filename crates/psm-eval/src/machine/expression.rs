//! Evaluating expressions. Numbers and conditions have paths of their own, which build no values.

use psm_geometry::Number;
use psm_model::Symbol;
use psm_syntax::Span;

use super::ir::{Arithmetic, Expr, Slot, Target};
use super::{Frame, Here, Machine, geometry};
use crate::failure::{Cause, Failure, Located, Result, counted, listed};
use crate::types::Type;
use crate::value::{LONGEST, Row, ShapeRef, Value, choice, curve_attribute, integer, reserve_arrays, too_long};

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn position(&self, slot: Slot) -> usize {
        let (base, at) = match slot {
            Slot::Local(at) => (Frame::LOCALS, at),
            Slot::RuleParameter(at) => (Frame::RULE_PARAMETERS, at),
            Slot::Global(at) => (Frame::GLOBALS, at),
            Slot::Bound(at) => (Frame::BOUND, at),
        };
        self.frame.bases[base] + at
    }

    #[inline(always)]
    pub(super) fn number(&mut self, expression: &'a Expr, here: &Here) -> Result<f64> {
        match self.plain_number(expression) {
            Some(number) => Ok(number),
            None => self.computed_number(expression, here),
        }
    }

    /// A literal or a variable.
    #[inline(always)]
    fn plain_number(&self, expression: &Expr) -> Option<f64> {
        match expression {
            Expr::Number(number) => Some(*number),
            Expr::Variable(slot, _) if let Value::Number(number) = self.stack[self.position(*slot)] => Some(number),
            _ => None,
        }
    }

    /// Most arithmetic is one operator between plain numbers, which needs no recursion.
    #[inline(always)]
    fn plain_arithmetic(&self, expression: &Expr) -> Option<f64> {
        let Expr::Arithmetic(operator, operands, _) = expression else { return None };
        operator.try_inline(self.plain_number(&operands[0])?, self.plain_number(&operands[1])?)
    }

    /// As [`Machine::number`], with more code at the call, for the few places that every rule passes.
    #[inline(always)]
    pub(super) fn number_inline(&mut self, expression: &'a Expr, here: &Here) -> Result<f64> {
        let plain = match expression {
            Expr::Arithmetic(..) => self.plain_arithmetic(expression),
            _ => self.plain_number(expression),
        };
        match plain {
            Some(number) => Ok(number),
            None => self.nested_number(expression, here),
        }
    }

    #[inline(never)]
    fn computed_number(&mut self, expression: &'a Expr, here: &Here) -> Result<f64> {
        self.plain_arithmetic(expression).map_or_else(|| self.nested_number(expression, here), Ok)
    }

    #[inline(never)]
    fn nested_number(&mut self, expression: &'a Expr, here: &Here) -> Result<f64> {
        match expression {
            Expr::Arithmetic(operator, operands, span) => {
                let left = self.number(&operands[0], here)?;
                operator.checked(left, self.number(&operands[1], here)?).at(*span)
            }
            Expr::Negate(operand) => Ok(-self.number(operand, here)?),
            Expr::Truncate(operand, span) => integer::truncated(self.number(operand, here)?).at(*span),
            Expr::Builtin(function, call) => self.builtin(call, here.shape, here, |call| match function(call) {
                // Matched where it lies, since a moved value is slow to read.
                Ok(Value::Number(number)) => Ok(number),
                other => other.map(|value| value.number()),
            }),
            _ => Ok(self.value(expression, here)?.number()),
        }
    }

    #[inline(always)]
    pub(super) fn truth(&mut self, expression: &'a Expr, here: &Here) -> Result<bool> {
        let Expr::Compare(comparison, operands) = expression else { return self.computed_truth(expression, here) };
        let left = self.number(&operands[0], here)?;
        Ok(comparison.of(left, self.number(&operands[1], here)?))
    }

    /// A rule's condition is most often two comparisons.
    #[inline(always)]
    pub(super) fn condition(&mut self, expression: &'a Expr, here: &Here) -> Result<bool> {
        let terms = if let Expr::And(operands) = expression { &operands[..] } else { std::slice::from_ref(expression) };
        for term in terms {
            let holds = match term {
                Expr::Compare(comparison, operands) => {
                    let left = self.number_inline(&operands[0], here)?;
                    comparison.of(left, self.number(&operands[1], here)?)
                }
                _ => self.computed_truth(term, here)?,
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn computed_truth(&mut self, expression: &'a Expr, here: &Here) -> Result<bool> {
        Ok(match expression {
            Expr::And(operands) => self.truth(&operands[0], here)? && self.truth(&operands[1], here)?,
            Expr::Or(operands) => self.truth(&operands[0], here)? || self.truth(&operands[1], here)?,
            Expr::Not(operand) => !self.truth(operand, here)?,
            Expr::Selector(selector) => here.selectors.contains(*selector),
            _ => self.value(expression, here)?.truth(),
        })
    }

    pub(super) fn value(&mut self, expression: &'a Expr, here: &Here) -> Result<Value> {
        Ok(match expression {
            Expr::Number(_) | Expr::Arithmetic(..) | Expr::Negate(_) | Expr::Truncate(..) => {
                self.number(expression, here)?.into()
            }
            Expr::Compare(..) | Expr::And(_) | Expr::Or(_) | Expr::Not(_) | Expr::Selector(_) => {
                self.truth(expression, here)?.into()
            }
            Expr::Constant(Value::Text(text)) => Value::Text(self.literals.get(text)),
            Expr::Constant(value) => value.clone(),
            Expr::Variable(slot, span) => self.initialised(&self.stack[self.position(*slot)], *span)?,
            Expr::Current { which, kept } => self.current(*which, *kept, here).into(),
            Expr::Accumulator => std::mem::take(&mut self.accumulator),
            Expr::Floating(weight) => Value::Floating(self.number(weight, here)?),
            Expr::Conditional(parts) => {
                let holds = self.truth(&parts[0], here)?;
                self.value(&parts[if holds { 1 } else { 2 }], here)?
            }
            Expr::Builtin(function, call) => self.builtin(call, here.shape, here, function)?,
            Expr::Call(call) => self.call_function(call, here)?,
            Expr::Index(operands, span) => {
                let array = self.value(&operands[0], here)?;
                let index = self.number(&operands[1], here)?;
                array.with_members(|members| {
                    self.initialised(&members[checked_index(index, members.len(), *span)?], *span)
                })?
            }
            Expr::Assign(target, value) => self.assign(target, value, None, here)?,
            Expr::Update { target, value, gives_old } => self.assign(target, value, Some(*gives_old), here)?,
            _ => self.uncommon_value(expression, here)?,
        })
    }

    /// Kept apart so that [`Machine::value`] needs little stack.
    #[inline(never)]
    fn uncommon_value(&mut self, expression: &'a Expr, here: &Here) -> Result<Value> {
        Ok(match expression {
            Expr::Imported { unit, slot, span } => self.imported(*unit, *slot, *span, here)?,
            Expr::Member => self.members.last().cloned().unwrap_or_default(),
            Expr::Array(items) => self.values(items, here)?.into(),
            Expr::NewArray { ty, lengths, span } => self.new_array(*ty, lengths, *span, here)?,
            Expr::Attribute { shape, name, is_optional, span } => {
                let shape = shape.as_ref().map(|shape| self.value(shape, here)).transpose()?;
                if let Some(row) = shape.as_ref().and_then(Value::object::<Row>) {
                    return row.cell(self.model.names.text(*name), *is_optional).at(*span);
                }
                if let Some(curve @ Value::Object(_)) = &shape {
                    return curve_attribute(curve, self.model.names.text(*name), *is_optional).at(*span);
                }
                let shape = shape.map_or(ShapeRef::Piece, |shape| shape.shape());
                self.lint_attribute(&shape, *name, *span, here);
                self.attribute(&shape, *name, *is_optional, here).at(*span)?
            }
            Expr::OrDefault(operands) => {
                let height = self.stack.len();
                match self.value(&operands[0], here) {
                    Err(failure) if failure.0.cause == Cause::MissingAttribute => {
                        self.stack.truncate(height);
                        self.value(&operands[1], here)?
                    }
                    found => found?,
                }
            }
            Expr::Equals(operands, span) => {
                let (left, right) = (self.value(&operands[0], here)?, self.value(&operands[1], here)?);
                self.spend_on(&left, *span)?;
                left.equals(&right).into()
            }
            Expr::Both { needs_both, operands } => {
                let (left, right) = (self.truth(&operands[0], here)?, self.truth(&operands[1], here)?);
                (if *needs_both { left && right } else { left || right }).into()
            }
            Expr::Join(operands, span) => match (self.value(&operands[0], here)?, self.value(&operands[1], here)?) {
                (Value::Number(left), Value::Number(right)) => Arithmetic::Add.checked(left, right).at(*span)?.into(),
                (left, right) => self.show(&[&left, &right], here, *span)?.into(),
            },
            Expr::Fold(parts) => {
                for part in parts {
                    self.accumulator = self.value(part, here)?;
                }
                std::mem::take(&mut self.accumulator)
            }
            Expr::InstanceOf(shape, class) => {
                let shape = self.value(shape, here)?.shape();
                geometry(&self.model, &shape, here.shape).is_a(*class).into()
            }
            Expr::Conform(value, ty, span) => {
                let value = self.value(value, here)?;
                self.spend_on(&value, *span)?;
                self.note_location(*span, here.node);
                value.conform(*ty).at(*span)?
            }
            Expr::Choice(word, words, span) => choice(self.value(word, here)?.text(), words).at(*span)?.into(),
            Expr::Each(act, call) => self.builtin_for_each(call, here, *act)?,
            Expr::Columns(call) => self.add_columns(call, here)?,
            Expr::Derive(shape, ending) => self.derive_outside_chain(shape.as_deref(), ending, here)?,
            Expr::Method(reference) => self.method_value(reference, here)?,
            Expr::Shape(chain) => self.shape_expression(chain, here)?.into(),
            _ => unreachable!("`value` handles the rest"),
        })
    }

    pub(super) fn values(&mut self, items: &'a [Expr], here: &Here) -> Result<Vec<Value>> {
        items.iter().map(|item| self.value(item, here)).collect()
    }

    #[inline]
    fn initialised(&self, value: &Value, span: Span) -> Result<Value> {
        if let Value::Unset = value {
            return Err(self.no_value_yet(span));
        }
        Ok(value.clone())
    }

    #[cold]
    pub(super) fn no_value_yet(&self, span: Span) -> Failure {
        let name = self.job.program.sources.text(span);
        if self.withheld.contains(&name) {
            return Failure::new(format!(
                "`after` cannot read `{name}`, which differs from site to site or holds a shape of one"
            ))
            .hint("declare it again inside `after`; add up numbers with report(…) and total(…), and find shapes with a query")
            .at(span);
        }
        Failure::new(format!("`{name}` is used before it has been given a value")).at(span)
    }

    /// Counts the steps of going through all of an array.
    pub fn spend_on(&mut self, value: &Value, span: Span) -> Result<()> {
        match value.weight(2 * LONGEST) {
            weight if weight > 2 * LONGEST => Err(too_long("array").at(span)),
            weight => self.spend(weight as u64 - 1, span),
        }
    }

    pub(super) fn for_member(
        &mut self,
        member: &Value,
        expression: &'a Expr,
        span: Span,
        here: &Here,
    ) -> Result<Value> {
        self.spend(1, span)?;
        self.members.push(member.clone());
        let result = self.value(expression, here);
        self.members.pop();
        result
    }

    /// `gives_old` is present if `value` reads the old value from the accumulator.
    fn assign(&mut self, target: &'a Target, value: &'a Expr, gives_old: Option<bool>, here: &Here) -> Result<Value> {
        let (element, span) = match target {
            Target::Variable(_, span) => (None, *span),
            Target::Element([array, index], span) => {
                (Some((self.value(array, here)?, self.number(index, here)?)), *span)
            }
        };
        let mut old = Value::Unset;
        if gives_old.is_some() {
            old = match (target, &element) {
                (Target::Variable(slot, _), _) => self.initialised(&self.stack[self.position(*slot)], span)?,
                (_, Some((array, index))) => array.with_members(|members| {
                    self.initialised(&members[checked_index(*index, members.len(), span)?], span)
                })?,
                _ => Value::Unset,
            };
            self.accumulator = old.clone();
        }
        let new = self.value(value, here)?;
        match (target, &element) {
            (Target::Variable(slot, _), _) => {
                let at = self.position(*slot);
                self.stack[at] = new.clone();
            }
            (_, Some((whole @ Value::Array(array), index))) => {
                let at = checked_index(*index, array.read().len(), span)?;
                self.note_member(whole, Some(at), &new);
                array.write()[at] = new.clone();
            }
            _ => {}
        }
        Ok(if gives_old == Some(true) { old } else { new })
    }

    fn new_array(&mut self, ty: Type, lengths: &'a [Expr], span: Span, here: &Here) -> Result<Value> {
        fn filled(ty: Type, lengths: &[f64]) -> Value {
            let (Some((length, inner)), Some(member)) = (lengths.split_first(), ty.member()) else {
                return Value::blank(ty);
            };
            match Value::blank(member) {
                Value::Array(_) => Value::array((0..*length as usize).map(|_| filled(member, inner))),
                blank => Value::array(std::iter::repeat_n(blank, *length as usize)),
            }
        }
        let lengths = lengths.iter().map(|length| self.number(length, here)).collect::<Result<Vec<_>>>()?;
        let (mut count, mut steps) = (1.0, 0.0);
        for &length in &lengths {
            if length < 0.0 {
                return Err(
                    Failure::new(format!("an array cannot have the negative length {}", Number(length))).at(span)
                );
            }
            count *= length;
            steps += count;
            if count > LONGEST as f64 || steps > 2.0 * LONGEST as f64 {
                return Err(too_long("array").at(span));
            }
        }
        self.spend(steps as u64 / 16, span)?;
        self.note_location(span, here.node);
        let inner_arrays = if ty.dimensions as usize > lengths.len() { steps } else { steps - count };
        reserve_arrays(steps as usize, inner_arrays as usize);
        Ok(filled(ty, &lengths))
    }

    fn attribute(&self, shape: &ShapeRef, name: Symbol, is_optional: bool, here: &Here) -> Result<Value> {
        let (styles, names, style) = (&self.model.styles, &self.model.names, self.facts(shape, here).style);
        if let Some(value) = styles.attribute(style, name) {
            return Ok(value.into());
        }
        if is_optional {
            return Err(Failure::new("").because(Cause::MissingAttribute));
        }
        let mut known: Vec<_> = styles.attribute_names(style).map(|name| names.text(name)).collect();
        known.sort_unstable();
        known.dedup();
        let name = names.text(name);
        Err(Failure::new(format!("this shape has no attribute `{name}`"))
            .hint(format!("give a default, as in `@{name} ?? 1`; it has {}", listed(&known, "and")))
            .suggesting(name, known))
    }
}

#[inline]
fn checked_index(index: f64, length: usize, span: Span) -> Result<usize> {
    if index >= 0.0 && (index as usize) < length {
        Ok(index as usize)
    } else {
        Err(out_of_range(index, length).at(span))
    }
}

#[cold]
fn out_of_range(index: f64, length: usize) -> Failure {
    let index = integer::Digits(index);
    match length {
        0 => Failure::new(format!("there is no element {index}: the array is empty"))
            .hint("a query gives an empty array if nothing matches; test its .length first"),
        _ => Failure::new(format!("there is no element {index}: the array has {}", counted(length, "element")))
            .hint(format!("they are counted from 0 to {}", length - 1)),
    }
}
