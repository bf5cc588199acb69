//! What every name in a program refers to, for editors and the REPL.

use psm_syntax::{Span, ast};

use crate::builtins::{self, Builtin};
use crate::types::Type;

/// What a program declares and uses, for editors.
#[derive(Debug, Default)]
pub struct Index {
    /// Of the file and all its imports.
    pub definitions: Vec<Definition>,
    /// Every name that was resolved, those of the definitions included.
    pub uses: Vec<(Span, Referent)>,
    /// Successors that no rule or method answers to, each with the types of its arguments.
    pub missing_successors: Vec<(ast::Name, Vec<String>)>,
    /// Where attributes are named, by `@` or in `set`.
    pub attributes: Vec<String>,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub enum Referent {
    /// A position in [`Index::definitions`].
    Definition(usize),
    /// One of the language's own.
    Builtin(&'static Builtin),
}

/// Something that a program declares.
#[derive(Clone, Debug)]
pub struct Definition {
    /// As it is written.
    pub name: String,
    /// What sort of thing it is.
    pub kind: DefinitionKind,
    /// Of its name.
    pub span: Span,
    /// All of it.
    pub extent: Span,
    /// Where its name can be used with nothing before it.
    pub visible: Span,
    /// How it is declared, on one line.
    pub detail: String,
    /// Its documenting comment.
    pub doc: Option<String>,
    /// For what is called, each parameter as written.
    pub parameters: Vec<String>,
    /// Whether it belongs to its grammar, so that other files reach it after a dot.
    pub is_member: bool,
    pub(crate) ty: Type,
}

/// The sorts of [`Definition`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    /// A whole file.
    Grammar,
    /// With the position of its grammar among the definitions, if that was found.
    Import(Option<usize>),
    /// A value that can be set from outside.
    Param,
    /// One that can be assigned to.
    Variable,
    /// One that cannot.
    Constant,
    /// Declared with `method` or `operation`.
    Method,
    /// Declared with the type of its result.
    Function,
    /// In a block of `rules`.
    Rule,
}

impl Index {
    /// For [`Index::truncate`].
    pub(crate) fn lengths(&self) -> [usize; 3] {
        [self.definitions.len(), self.uses.len(), self.attributes.len()]
    }

    pub(crate) fn truncate(&mut self, [definitions, uses, attributes]: [usize; 3]) {
        self.definitions.truncate(definitions);
        self.uses.truncate(uses);
        self.attributes.truncate(attributes);
    }
}

impl Definition {
    /// The built-ins that can follow this variable and a dot.
    pub fn members(&self) -> impl Iterator<Item = &'static Builtin> + use<> {
        members_of(self.ty)
    }
}

pub(crate) fn members_of(ty: Type) -> impl Iterator<Item = &'static Builtin> + Clone {
    builtins::ALL.iter().filter(move |builtin| builtin.is_member_of(ty))
}

/// The built-ins that can follow a shape and a dot.
pub fn shape_members() -> impl Iterator<Item = &'static Builtin> {
    members_of(Type::SHAPE)
}
