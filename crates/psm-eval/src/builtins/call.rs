//! What a built-in is given: its arguments, the shape it acts on, and the machine.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use psm_geometry::Shape;
use psm_syntax::{Diagnostic, Span};

use crate::failure::{Failure, Result};
use crate::machine::{Here, Machine, Prepared, geometry, settle};
use crate::resources::{FileName, Resources};
use crate::value::{Object, Value};

pub struct Call<'c, 'a> {
    pub machine: &'c mut Machine<'a>,
    /// Where its arguments start on the stack. A member's receiver comes first.
    pub base: usize,
    /// What an operation acts on.
    pub subject: &'c Shape,
    pub here: &'c Here<'c>,
    pub span: Span,
    /// A call that is a statement of its own need not make its result.
    pub is_result_used: bool,
}

impl Call<'_, '_> {
    #[inline]
    pub fn arguments(&self) -> &[Value] {
        &self.machine.stack[self.base..]
    }

    #[inline]
    pub fn at(&self, position: usize) -> &Value {
        &self.machine.stack[self.base + position]
    }

    /// An argument that may have been left out.
    pub fn given(&self, position: usize) -> Option<&Value> {
        Some(self.at(position)).filter(|value| !matches!(value, Value::Unset))
    }

    #[inline]
    pub fn number(&self, position: usize) -> f64 {
        self.at(position).number()
    }

    pub fn optional_number(&self, position: usize) -> Option<f64> {
        self.given(position).map(Value::number)
    }

    pub fn count(&self, position: usize, name: &str) -> Result<usize> {
        match self.number(position) {
            count if count < 0.0 => Err(Failure::new(format!("`{name}` cannot be negative, but is {count}"))),
            count => Ok(count as usize),
        }
    }

    /// The first three arguments.
    #[inline]
    pub fn vector(&self) -> DVec3 {
        DVec3::new(self.number(0), self.number(1), self.number(2))
    }

    pub fn text(&self, position: usize) -> &str {
        self.at(position).text()
    }

    pub fn point(&self, position: usize) -> Result<DVec2> {
        self.at(position).point()
    }

    pub fn object<T: Object>(&self, position: usize) -> Result<Arc<T>> {
        self.at(position).object()
    }

    /// The meaning of the word given, in the order of the signature; that of the first if none was.
    pub fn pick<T: Copy, const N: usize>(&self, position: usize, meanings: [T; N]) -> T {
        meanings[self.number(position) as usize]
    }

    #[inline]
    pub fn shape(&self, position: usize) -> Cow<'_, Shape> {
        self.geometry(self.at(position))
    }

    #[inline]
    pub fn geometry<'v>(&'v self, value: &'v Value) -> Cow<'v, Shape> {
        match value {
            Value::Shape(shape) => geometry(&self.machine.model, shape, self.here.shape),
            _ => Cow::Owned(Shape::EMPTY),
        }
    }

    #[inline]
    pub fn segments(&self) -> u32 {
        self.machine.segments()
    }

    /// Counts work that is worth this many steps.
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.machine.spend(steps as u64, self.span)
    }

    /// Counts a step for each member of an argument.
    pub fn spend_on(&mut self, position: usize) -> Result<()> {
        self.spend(self.at(position).with_members(<[Value]>::len))
    }

    /// Whether the receiver or the first argument is an array.
    pub fn has_array(&self) -> bool {
        self.arguments()[..2].iter().any(|side| matches!(side, Value::Array(_)))
    }

    /// Whether the receiver has so many more members that it is better searched by an index than gone through.
    pub fn is_long_beside(&self, others: &Prepared) -> bool {
        const WORTH_AN_INDEX: usize = 64;
        self.at(0).with_members(<[Value]>::len) > WORTH_AN_INDEX * others.members.len().max(1)
    }

    /// To be called before the members of an argument are read in turn.
    pub fn settle(&self, position: usize) {
        if let (Value::Array(array), true) = (self.at(position), self.machine.has_deferred()) {
            let members = array.read();
            let shapes =
                members.iter().filter_map(|member| if let Value::Shape(shape) = member { Some(shape) } else { None });
            settle(&self.machine.model, shapes);
        }
    }

    pub fn warn(&mut self, warning: impl FnOnce() -> Diagnostic) {
        self.machine.warn(self.span, self.here.node, warning);
    }

    /// Reads a file relative to the source or attribute file that names it.
    pub fn read<T>(&self, name: &str, read: impl FnOnce(&Resources, &FileName) -> Result<T>) -> Result<T> {
        let program = self.machine.job.program;
        let writers = program.named_in.get(name).map_or(&[][..], Vec::as_slice);
        let own = Some(self.span.file).filter(|file| writers.contains(file));
        let files = own.iter().chain(writers).map(|file| program.folders[file.0 as usize].as_path());
        let mut folders: Vec<&Path> = files.collect();
        folders.extend(self.machine.attribute_files.iter().rev().filter_map(|file| file.folder_naming(name)));
        if !program.is_standard(self.span) {
            folders.push(&program.folders[self.span.file.0 as usize]);
        }
        folders.push(&program.folders[0]);
        read(self.machine.job.resources, &FileName { name, folders })
    }
}
