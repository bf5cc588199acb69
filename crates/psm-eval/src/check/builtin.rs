//! Calls to built-ins, checked against their signatures.

use psm_model::Query;
use psm_syntax::{Diagnostic, Span, ast};

use super::arguments::{Choice, Given, choose};
use super::coerce::mismatch;
use super::integers::{KEEPS_INTS, Wholeness};
use super::{Checker, Typed};
use crate::builtins::{self, Accepts, Action, Builtin, Role};
use crate::index::{Referent, members_of};
use crate::machine::ir::{BuiltinCall, Expr};
use crate::types::{Base, Fit, Type};
use crate::value::{Value, choice};

/// A call with its arguments in place.
pub struct Bound<'m> {
    pub builtin: &'static Builtin,
    pub call: BuiltinCall,
    /// The source of each argument that was given, with its position.
    pub written: Vec<(usize, &'m ast::Expression)>,
    pub result: Type,
}

impl<'m> Checker<'m> {
    pub(super) fn builtin_constant(&mut self, name: &ast::Name) -> Option<Typed> {
        let builtin = builtins::named(&name.text).find(|one| one.is_function() && one.is_property())?;
        let bound = self.bind_builtin(&[builtin], name, None, Vec::new(), name.span)?;
        Some(if name.text == "PI" {
            Typed::new(Expr::Number(std::f64::consts::PI), Type::DOUBLE)
        } else {
            function_call(bound)
        })
    }

    pub(super) fn builtin_function(
        &mut self,
        name: &'m ast::Name,
        arguments: &'m [ast::Argument],
        span: Span,
    ) -> Typed {
        let mut candidates: Vec<_> = builtins::named(&name.text).filter(|one| one.is_function()).collect();
        if let Some((builtin, labels)) = builtins::of_grammar(&self.program.units[self.context.unit].name, &name.text) {
            candidates.push(builtin);
            labels.iter().for_each(|label| _ = self.node_name(label, name.span, false));
        }
        let mut given = self.arguments(arguments);
        if candidates.is_empty() {
            return if name.text == "showShapes" { nothing() } else { self.refuse(self.unknown_function(name)) };
        }
        let has_ints = given.iter().all(|one| one.value.wholeness == Wholeness::Int);
        if has_ints && name.text == "pow" && given.len() == 2 && given.iter().all(|one| one.written.name.is_none()) {
            self.index.uses.push((name.span, Referent::Builtin(candidates[0])));
            let (exponent, base) = (given.remove(1).value, given.remove(0).value);
            return self.arithmetic(ast::BinaryOperator::Power, span, (base, span), (exponent, span));
        }
        let keeps_ints = has_ints && KEEPS_INTS.contains(&name.text.as_str());
        let result = self.bind_builtin(&candidates, name, None, given, span).map_or(Typed::UNKNOWN, function_call);
        if keeps_ints && result.ty.is_number() { Typed { wholeness: Wholeness::Int, ..result } } else { result }
    }

    /// `target.name`, with arguments if it has parentheses.
    pub(super) fn builtin_member(
        &mut self,
        target: &'m ast::Expression,
        name: &'m ast::Name,
        arguments: Option<&'m [ast::Argument]>,
        span: Span,
    ) -> Typed {
        let mut receiver = self.value(target);
        let named: Vec<_> = builtins::named(&name.text).filter(|one| one.is_member_of(receiver.ty)).collect();
        let candidates: Vec<_> = named.iter().copied().filter(|one| one.is_property() == arguments.is_none()).collect();
        match (candidates.first().map(|first| first.entry.action), arguments) {
            _ if receiver.ty == Type::UNKNOWN => return Typed::UNKNOWN,
            (None, Some([])) if name.text == "showShapes" => return Typed::new(receiver.expr, Type::VOID),
            (None, _) => return self.refuse(self.no_such_member(receiver.ty, name, named.first().copied())),
            (Some(Action::Each(_)), Some(arguments)) => {
                return self.for_each_member(candidates[0], receiver, name, arguments, span);
            }
            (Some(Action::Columns { are_sums }), Some(arguments)) => {
                self.index.uses.push((name.span, Referent::Builtin(candidates[0])));
                let given = self.arguments_for_members(Type::SHAPE, arguments);
                return self.columns(receiver, given, are_sums, name);
            }
            // A shape that it gives may refer to the receiver's node, which must then be kept.
            (_, None | Some([])) if candidates[0].entry.signature.result.first_type().base == Base::Shape => {}
            (_, None | Some([])) => receiver.expr = receiver.expr.only_read(),
            _ if name.text == "append" && receiver.ty.base == Base::Any => {
                let error =
                    Diagnostic::error(target.span, "this array has no known type, so nothing can be appended to it");
                return self.refuse(error.with_hint("store it as a `double[]` or the like first"));
            }
            _ => {}
        }
        self.check_receiver(target, &receiver.expr, arguments.unwrap_or_default());
        let given = self.arguments(arguments.unwrap_or_default());
        let Some(mut bound) = self.bind_builtin(&candidates, name, Some((receiver, target.span)), given, span) else {
            return Typed::UNKNOWN;
        };
        // Uniting an array gives one shape.
        if name.text == "geometricBoolean" && bound.result.is_array() {
            bound.result = match bound.call.argument(2).and_then(Expr::as_constant) {
                Some(op) if builtins::is_union(&op) => Type::SHAPE,
                Some(_) => bound.result,
                None => Type::ANY,
            };
        }
        function_call(bound)
    }

    fn no_such_member(&self, ty: Type, name: &ast::Name, other_form: Option<&Builtin>) -> Diagnostic {
        let text = &name.text;
        match other_form.map(|other| other.is_property()) {
            Some(true) => Diagnostic::error(name.span, format!("`{text}` takes no parentheses"))
                .with_hint(format!("write `.{text}`")),
            Some(false) => Diagnostic::error(name.span, format!("`{text}` needs parentheses"))
                .with_hint(format!("write `.{text}()`")),
            None => {
                let message = format!("{} has no member `{text}`", ty.with_article());
                let error = self.unknown(name, message, || members_of(ty).map(|one| one.name().into()).collect());
                let is_plural_of_member = || members_of(ty).any(|one| text.strip_suffix('s') == Some(one.name()));
                match ty.member().filter(|&member| members_of(member).any(|one| one.name() == text)) {
                    Some(_) => {
                        error.with_hint(format!("each of its members has: write `[0].{text}`, or loop over them"))
                    }
                    // `.storeys` is likelier to be an attribute than a slip for `.storey`.
                    None if ty == Type::SHAPE && (error.hint.is_none() || is_plural_of_member()) => {
                        error.with_hint(format!("an attribute is read as `.@{text}`"))
                    }
                    None => error,
                }
            }
        }
    }

    pub(super) fn bind_builtin(
        &mut self,
        candidates: &[&'static Builtin],
        name: &ast::Name,
        receiver: Option<(Typed, Span)>,
        given: Vec<Given<'m>>,
        span: Span,
    ) -> Option<Bound<'m>> {
        let source = receiver.as_ref().map(|(receiver, _)| receiver).or(given.first().map(|first| &first.value));
        let generic = source.and_then(|source| source.ty.member()).filter(|member| member.base != Base::Unknown);
        let callees: Vec<_> = candidates.iter().map(|one| one.callee()).collect();
        let fit = |candidate: usize, position, ty| {
            best_fit(candidates[candidate].entry.signature.accepts_at(position), ty, generic).0
        };
        let choice = choose(&callees, &given, Some(span), fit);
        let builtin = candidates[choice.as_ref().map_or(0, |choice| choice.candidate)];
        self.index.uses.push((name.span, Referent::Builtin(builtin)));
        let Choice { positions, .. } = choice.map_err(|error| self.report(error)).ok()?;

        let (signature, first) = (&builtin.entry.signature, usize::from(receiver.is_some()));
        let slot_count = first + signature.parameters.len().max(positions.len());
        let mut bound = Bound {
            builtin,
            call: BuiltinCall { arguments: Vec::new(), slot_count, is_random: signature.is_random, span },
            written: positions.iter().zip(&given).map(|(at, one)| (first + at, &one.written.value)).collect(),
            result: instantiated(signature.result, signature.result.first_type(), generic),
        };
        if let (Some((receiver, span)), Some(accepts)) = (receiver, signature.receiver) {
            bound.call.arguments.push((0, self.coerce_argument(receiver, accepts, generic, span)));
        }
        let has_ints = given.iter().all(|one| one.value.wholeness == Wholeness::Int);
        let keeps_digits = has_ints && (KEEPS_INTS.contains(&signature.name) || signature.name == "format");
        for (&position, Given { written, mut value }) in positions.iter().zip(given) {
            let accepts = signature.accepts_at(position);
            if !keeps_digits {
                self.allow_rounding(&written.value, instantiated(accepts, accepts.first_type(), generic));
            }
            if accepts.role == Role::Printed {
                value = value.with_all_digits(written.value.span);
            }
            if accepts.role == Role::Angle {
                self.check_angle(&written.value);
            }
            let value = self.coerce_argument(value, accepts, generic, written.value.span);
            if let (Role::Query, Expr::Constant(Value::Text(text))) = (accepts.role, &value) {
                self.note_query(text, signature.name == "instances", written.value.span, span);
            }
            bound.call.arguments.push((first + position, value));
        }
        // Any other built-in fills in its defaults when it is called.
        if let Action::Divide(_) = builtin.entry.action {
            let left_out = signature.parameters.iter().enumerate().filter(|(at, _)| !positions.contains(at));
            let defaults = left_out.filter_map(|(at, one)| Some((at, Expr::Number(one.default?().parse().ok()?))));
            bound.call.arguments.extend(defaults);
        }
        Some(bound)
    }

    fn coerce_argument(&mut self, value: Typed, accepts: Accepts, generic: Option<Type>, span: Span) -> Expr {
        let value = match best_fit(accepts, value.ty, generic) {
            // A built-in may look into any array, but stores one only under its own type.
            (Fit::Always, ty)
                if ty.base == Base::Any && (accepts.role != Role::Generic || generic.is_none() && ty.is_array()) =>
            {
                value.expr
            }
            (Fit::Never, ty) => return self.refuse(mismatch(value.ty, ty, span)).expr,
            (_, ty) => self.coerce(value, ty, span),
        };
        self.meaning_of_words(value, accepts, span)
    }

    fn meaning_of_words(&mut self, value: Expr, accepts: Accepts, span: Span) -> Expr {
        match value {
            Expr::Constant(Value::Text(text)) if let Some(read) = accepts.read_early => match read(&text) {
                Ok(meaning) => Expr::constant(meaning),
                Err(failure) => self.refuse(failure.at(span).0.diagnostic).expr,
            },
            _ if accepts.words.is_empty() => value,
            Expr::Constant(word) => match choice(word.text(), accepts.words) {
                Ok(position) => Expr::Number(position as f64),
                Err(failure) => self.refuse(failure.at(span).0.diagnostic).expr,
            },
            _ => Expr::Choice(value.into(), accepts.words.into(), span),
        }
    }

    fn note_query(&mut self, text: &str, wants_instances: bool, span: Span, call: Span) {
        self.program.checked_queries.insert(call);
        match Query::parse(text) {
            Ok(query) => self.queries.push((query, wants_instances, span)),
            Err(message) => self.report(Diagnostic::error(span, message)),
        }
    }
}

fn function_call(Bound { builtin, call, result, .. }: Bound) -> Typed {
    let Action::Function(compute) = builtin.entry.action else { return Typed::UNKNOWN };
    Typed::new(Expr::Builtin(compute, call.into()), result)
}

/// Java's `showShapes()`.
fn nothing() -> Typed {
    Typed::new(Expr::Constant(Value::Unset), Type::VOID)
}

/// The accepted type that a value fits best.
fn best_fit(accepts: Accepts, ty: Type, generic: Option<Type>) -> (Fit, Type) {
    let fits = accepts.types().map(|one| instantiated(accepts, one, generic)).map(|one| (ty.fit(one), one));
    fits.min_by_key(|(fit, _)| *fit as u8).unwrap_or((Fit::Never, Type::UNKNOWN))
}

fn instantiated(accepts: Accepts, ty: Type, generic: Option<Type>) -> Type {
    let member = generic.filter(|_| accepts.role == Role::Generic);
    member.map_or(ty, |member| Type { dimensions: member.dimensions + ty.dimensions, ..member })
}
