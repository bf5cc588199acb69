//! Calls with an argument that is evaluated for each member of an array, such as `where` and `map`.

use psm_syntax::{Diagnostic, Span, ast};

use super::arguments::Given;
use super::builtin::Bound;
use super::scope::Within;
use super::{Checker, Typed};
use crate::builtins::{Action, Builtin, Role};
use crate::machine::ir::Expr;
use crate::types::Type;

impl<'m> Checker<'m> {
    /// Arguments in which `piece` is a member of this type.
    pub(super) fn arguments_for_members(&mut self, member: Type, arguments: &'m [ast::Argument]) -> Vec<Given<'m>> {
        let within = Within { member: Some(member), ..self.context.within };
        let outer = std::mem::take(&mut self.attribute_uses);
        let given = self.within(within, |checker| checker.arguments(arguments));
        let uses = std::mem::replace(&mut self.attribute_uses, outer);
        self.check_attribute_uses(&uses);
        arguments.iter().for_each(|argument| self.check_bare_tag(&argument.value));
        given
    }

    /// The argument for the built-in's last parameter is the one for each member. If it is left out, it is `piece`.
    pub(super) fn for_each_member(
        &mut self,
        builtin: &'static Builtin,
        list: Typed,
        name: &ast::Name,
        arguments: &'m [ast::Argument],
        span: Span,
    ) -> Typed {
        let (signature, member) = (&builtin.entry.signature, list.ty.member().unwrap_or(list.ty));
        let last = signature.parameters.len() - 1;
        let accepts = signature.accepts_at(last);
        let (mut given, mut each) = (Vec::new(), member);
        for (at, argument) in arguments.iter().enumerate() {
            let argument = std::slice::from_ref(argument);
            if argument[0].name.as_ref().map_or(at < last, |name| name.text != signature.parameters[last].name) {
                given.extend(self.arguments(argument));
                continue;
            }
            for mut one in self.arguments_for_members(member, argument) {
                each = one.value.ty;
                // Where several types will do, an attribute is told apart in the run.
                if each == Type::ANY && accepts.types().count() > 1 {
                    one.value.ty = accepts.first_type();
                }
                given.push(one);
            }
        }
        if each.dimensions.max(list.ty.dimensions) >= Type::MOST_DIMENSIONS - 1 {
            return self.refuse(Diagnostic::error(span, "this would nest arrays too deeply"));
        }
        let bound = self.bind_builtin(&[builtin], name, Some((list, span)), given, span);
        let (Some(Bound { mut call, result, .. }), Action::Each(compute)) = (bound, builtin.entry.action) else {
            return Typed::UNKNOWN;
        };
        let for_each = match call.take(1 + last) {
            Some(written) => written,
            None if member == Type::SHAPE => {
                let error =
                    Diagnostic::error(span, format!("`{}` needs to know what to take of each shape", name.text));
                return self.refuse(error.with_hint(format!("write something like `.{}(piece.sx)`", name.text)));
            }
            None => self.coerce(Typed::new(Expr::Member, member), accepts.first_type(), span),
        };
        call.arguments.push((1 + last, for_each));
        Typed::new(
            Expr::Each(compute, call.into()),
            if signature.result.role == Role::Mapped { each.array() } else { result },
        )
    }
}
