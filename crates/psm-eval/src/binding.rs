//! Matching the arguments of a call to parameters.

use psm_syntax::{Diagnostic, Span};

use crate::failure::{counted, listed};
use crate::types::Type;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub is_optional: bool,
}

/// What can be called, as far as its arguments go.
#[derive(Clone, Copy)]
pub struct Callee<'a> {
    pub name: &'a str,
    pub parameters: &'a [Parameter],
    /// A grammar's params, which only named arguments reach. Their positions follow those of `parameters`.
    pub params: &'a [Parameter],
    /// Whether the last parameter takes any number of arguments.
    pub is_variadic: bool,
}

/// An argument's name, if it has one, and its place.
pub type Label<'a> = (Option<&'a str>, Span);

impl<'a> Callee<'a> {
    pub fn new(name: &'a str, parameters: &'a [Parameter]) -> Self {
        Callee { name, parameters, params: &[], is_variadic: false }
    }

    pub fn parameter(&self, position: usize) -> &'a Parameter {
        match position.checked_sub(self.parameters.len()) {
            None => &self.parameters[position],
            Some(_) if self.is_variadic => &self.parameters[self.parameters.len() - 1],
            Some(param) => &self.params[param],
        }
    }

    /// The position of each argument's parameter. Those at the positions in `given` have their values already.
    pub fn positions(&self, arguments: &[Label], given: &[usize]) -> Result<Vec<usize>, Diagnostic> {
        let mut is_taken = vec![false; self.parameters.len() + self.params.len()];
        let mut open = (0..).filter(|position| !given.contains(position));
        let mut positions = Vec::with_capacity(arguments.len());
        for &(name, span) in arguments {
            let position = match name {
                Some(name) => self.named(name, span)?,
                None => open
                    .next()
                    .filter(|&position| position < self.parameters.len() || self.is_variadic)
                    .ok_or_else(|| self.too_many(arguments, span))?,
            };
            if is_taken.get_mut(position).is_some_and(|taken| std::mem::replace(taken, true)) {
                let name = &self.parameter(position).name;
                return Err(Diagnostic::error(span, format!("`{name}` is given twice in this call")));
            }
            positions.push(position);
        }
        Ok(positions)
    }

    /// Refuses a call that leaves out a parameter with no default.
    pub fn check_complete(&self, positions: &[usize], call: Span) -> Result<(), Diagnostic> {
        let mut is_given = vec![false; self.parameters.len()];
        positions.iter().filter(|&&at| at < self.parameters.len()).for_each(|&at| is_given[at] = true);
        let missing = self.parameters.iter().zip(is_given).filter(|(one, given)| !one.is_optional && !given);
        let missing: Vec<_> = missing.map(|(parameter, _)| format!("`{}`", parameter.name)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let (needed, given) = (self.parameters.iter().filter(|one| !one.is_optional).count(), positions.len());
        let message = format!(
            "`{}` needs {}, but has {given}: it lacks {}",
            self.name,
            counted(needed, "argument"),
            listed(missing, "and")
        );
        Err(Diagnostic::error(call, message).with_hint(self.usage()))
    }

    fn named(&self, name: &str, span: Span) -> Result<usize, Diagnostic> {
        let names = || self.parameters.iter().chain(self.params).map(|parameter| parameter.name.as_str());
        names().position(|known| known == name).ok_or_else(|| {
            Diagnostic::error(span, format!("`{}` has no parameter named `{name}`", self.name))
                .with_hint(format!("it has {}", listed(names(), "and")))
                .suggesting(name, names())
        })
    }

    fn too_many(&self, arguments: &[Label], span: Span) -> Diagnostic {
        let most = if self.parameters.iter().any(|one| one.is_optional) { "at most " } else { "" };
        let takes = counted(self.parameters.len(), "argument");
        let given = arguments.iter().filter(|(name, _)| name.is_none()).count();
        let hint = match self.params.first() {
            Some(param) => format!("a grammar's params are set by name, as in {}({}: …)", self.name, param.name),
            None => self.usage(),
        };
        Diagnostic::error(span, format!("`{}` takes {most}{takes}, but has {given}", self.name)).with_hint(hint)
    }

    fn usage(&self) -> String {
        let names: Vec<_> = self.parameters.iter().take(30).map(|parameter| parameter.name.as_str()).collect();
        format!("write {}({})", self.name, names.join(", "))
    }
}
