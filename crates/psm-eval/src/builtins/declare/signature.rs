//! The signature of a built-in, for the checker and, as text, for the reference.

use std::fmt;

use super::context::Access;
use crate::failure::Result;
use crate::types::Type;
use crate::value::{Value, quoted};

/// What a parameter takes, or a built-in gives.
#[derive(Clone, Copy, Debug)]
pub struct Accepts {
    /// For the reference, in place of the names of its types.
    alias: Option<&'static str>,
    alternatives: &'static [Type],
    /// Added to those of each alternative.
    dimensions: u8,
    /// The strings allowed, if only some are. The checker passes on the position of the one given.
    pub words: &'static [&'static str],
    pub role: Role,
    /// Checks a string that is written out, and gives what the checker passes on in its place.
    pub read_early: Option<fn(&str) -> Result<Value>>,
}

/// What the checker must know of a value besides its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Angle,
    Query,
    /// It is shown, so a large int must keep its digits.
    Printed,
    /// It stands for the members of the array before the dot, or else of the first argument.
    Generic,
    /// It is an array of what the argument gives for each member.
    Mapped,
}

impl Accepts {
    pub const NOTHING: Accepts = Accepts::one_of(&[Type::VOID]);

    pub const fn one_of(alternatives: &'static [Type]) -> Accepts {
        Accepts { alias: None, alternatives, dimensions: 0, words: &[], role: Role::Plain, read_early: None }
    }

    pub const fn word_of(words: &'static [&'static str]) -> Accepts {
        Accepts { words, ..Accepts::one_of(&[Type::TEXT]) }
    }

    pub const fn called(self, alias: &'static str) -> Accepts {
        Accepts { alias: Some(alias), ..self }
    }

    pub const fn in_role(self, role: Role) -> Accepts {
        Accepts { role, ..self }
    }

    pub const fn read_early(self, read: fn(&str) -> Result<Value>) -> Accepts {
        Accepts { read_early: Some(read), ..self }
    }

    pub const fn array(self) -> Accepts {
        assert!(self.alternatives.len() == 1 && self.words.is_empty(), "the members of an array have one plain type");
        Accepts { dimensions: self.dimensions + 1, ..self }
    }

    pub fn types(self) -> impl Iterator<Item = Type> + Clone {
        self.alternatives.iter().map(move |&ty| self.with_dimensions(ty))
    }

    pub fn first_type(self) -> Type {
        self.with_dimensions(self.alternatives[0])
    }

    fn with_dimensions(self, ty: Type) -> Type {
        Type { dimensions: ty.dimensions + self.dimensions, ..ty }
    }
}

impl fmt::Display for Accepts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = match (self.alias, self.words) {
            (Some(alias), _) => vec![alias.into()],
            (None, []) => self.alternatives.iter().map(Type::to_string).collect(),
            (None, words) => words.iter().map(|word| quoted(word)).collect(),
        };
        write!(out, "{}{}", names.join("|"), "[]".repeat(self.dimensions.into()))
    }
}

/// How many arguments a parameter takes, unless it has a default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Variadic,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub accepts: Accepts,
    arity: Arity,
    /// Writes it as psm would.
    pub default: Option<fn() -> String>,
}

impl Parameter {
    pub const fn new(identifier: &'static str, accepts: Accepts, arity: Arity) -> Parameter {
        Parameter { name: without_raw_prefix(identifier), accepts, arity, default: None }
    }

    pub const fn with_default(self, default: fn() -> String) -> Parameter {
        Parameter { default: Some(default), ..self }
    }

    pub fn is_optional(&self) -> bool {
        self.arity == Arity::Optional || self.default.is_some()
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}{}", self.accepts, self.name, if self.arity == Arity::Variadic { "..." } else { "" })?;
        match self.default {
            Some(default) => write!(out, " = {}", default()),
            None if self.is_optional() => out.write_str(" = auto"),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub name: &'static str,
    /// What stands before the dot, for a member.
    pub receiver: Option<Accepts>,
    pub parameters: &'static [Parameter],
    pub result: Accepts,
    /// Written with no parentheses.
    pub is_property: bool,
    /// Two calls with the same arguments can differ.
    pub is_random: bool,
}

/// The constructors run while psm is compiled, so a declaration that breaks an assertion does not build.
impl Signature {
    pub const fn new(identifier: &'static str, parameters: &'static [Parameter]) -> Signature {
        let (receiver, parameters) = match parameters {
            [first, others @ ..] if matches!(first.name.as_bytes(), b"this") => (Some(first.accepts), others),
            all => (None, all),
        };
        let mut rest = parameters;
        while let [parameter, later @ ..] = rest {
            assert!(!matches!(parameter.name.as_bytes(), b"this"), "`this` must be the first parameter");
            assert!(later.is_empty() || !matches!(parameter.arity, Arity::Variadic), "`Rest` must come last");
            rest = later;
        }
        Signature {
            name: without_raw_prefix(identifier),
            receiver,
            parameters,
            result: Accepts::NOTHING,
            is_property: false,
            is_random: false,
        }
    }

    pub const fn with_access<A: Access>(self) -> Signature {
        Signature { is_random: A::IS_RANDOM, ..self }
    }

    pub const fn giving(self, result: Accepts) -> Signature {
        Signature { result, ..self }
    }

    pub const fn without_parentheses(self) -> Signature {
        assert!(self.parameters.is_empty(), "a property has no parameters");
        Signature { is_property: true, ..self }
    }

    pub fn has_result(&self) -> bool {
        self.result.first_type() != Type::VOID
    }

    pub fn is_variadic(&self) -> bool {
        self.parameters.last().is_some_and(|last| last.arity == Arity::Variadic)
    }

    /// A variadic parameter takes all the positions from its own on.
    pub fn accepts_at(&self, position: usize) -> Accepts {
        self.parameters[position.min(self.parameters.len() - 1)].accepts
    }
}

/// `result Receiver.name(type name = default, type more...)`
impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.has_result() {
            write!(out, "{} ", self.result)?;
        }
        if let Some(receiver) = self.receiver {
            write!(out, "{receiver}.")?;
        }
        let parameters: Vec<_> = self.parameters.iter().map(Parameter::to_string).collect();
        if self.is_property {
            out.write_str(self.name)
        } else {
            write!(out, "{}({})", self.name, parameters.join(", "))
        }
    }
}

/// `type`, `move` and `where` are keywords in Rust only.
const fn without_raw_prefix(identifier: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = identifier.as_bytes() { identifier.split_at(2).1 } else { identifier }
}
