//! All that a built-in can reach of the machine.
//!
//! A built-in may run in a fork, ahead of earlier pieces and with a model that lacks them. So it is never given the
//! machine or the model. Each method of [`Context`] is right in a fork, or gives the fork up in just the cases where it
//! would not be. What always depends on order is a method of [`InOrder`], which no fork is ever handed.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use glam::DVec2;
use psm_geometry::memory::{self, Need};
use psm_geometry::{Deferred, Mesh, Shape};
use psm_import::{Brightness, Table};
use psm_model::{Drawing, DrawingKind, Kind, Model, NodeId, Query, StyleId, Styles, Symbol, TerminalId};
use psm_site::Site;
use psm_syntax::{Diagnostic, FileId, Span};

use super::arrays::{Array, NewArray, Shapes};
use super::convert::{Arguments, Generic};
use crate::failure::{Failure, Result};
use crate::machine::{self, Call, Facts, Here, Machine, Prepared, Program, Random, Wanted};
use crate::resources::{AttributeFile, FileName, Picture};
use crate::value::{FreeShape, LONGEST, ShapeRef, Value, too_long};

const MOST_QUERIES_KEPT: usize = 1000;

pub struct Context<'c, 'a> {
    pub(super) machine: &'c mut Machine<'a>,
    /// What an operation acts on.
    pub subject: &'c Shape,
    pub here: &'c Here<'c>,
    pub span: Span,
    /// A call that is a statement of its own need not make its result.
    pub is_result_used: bool,
}

/// The context of a built-in that depends on what earlier pieces did, or does what later ones could see.
pub struct InOrder<'c, 'a>(Context<'c, 'a>);

/// The context of a built-in that also draws random numbers.
pub struct Seeded<'c, 'a>(Context<'c, 'a>);

/// What a built-in can ask for before its parameters.
pub trait Access {
    const IS_RANDOM: bool = false;
}

impl Access for &Context<'_, '_> {}

impl Access for &mut Context<'_, '_> {}

impl Access for &mut InOrder<'_, '_> {}

impl Access for &mut Random {
    const IS_RANDOM: bool = true;
}

impl Access for &mut Seeded<'_, '_> {
    const IS_RANDOM: bool = true;
}

#[inline(always)]
pub fn without_context<T>(call: &mut Call, run: impl FnOnce(&mut Arguments) -> Result<T>) -> Result<T> {
    run(&mut Arguments(call.arguments()))
}

impl Random {
    /// Runs a built-in that only draws from the current node's stream.
    #[inline(always)]
    pub fn enter<T>(call: &mut Call, run: impl FnOnce(&mut Random, &mut Arguments) -> Result<T>) -> Result<T> {
        run(&mut call.machine.random, &mut Arguments(&call.machine.stack[call.base..]))
    }
}

impl<'c, 'a> Context<'c, 'a> {
    #[inline(always)]
    fn of(call: &'c mut Call<'_, 'a>) -> Self {
        let Call { subject, here, span, is_result_used, .. } = *call;
        Context { machine: call.machine, subject, here, span, is_result_used }
    }

    /// Runs a built-in that changes nothing.
    #[inline(always)]
    pub fn inspect<T>(call: &mut Call, run: impl FnOnce(&Context, &mut Arguments) -> Result<T>) -> Result<T> {
        let (base, context) = (call.base, Context::of(call));
        run(&context, &mut Arguments(&context.machine.stack[base..]))
    }

    /// The stack leaves the machine meanwhile, so that the arguments can be borrowed while the rest changes.
    #[inline(always)]
    pub fn enter<T>(call: &mut Call, run: impl FnOnce(&mut Context, &mut Arguments) -> Result<T>) -> Result<T> {
        let (base, stack) = (call.base, std::mem::take(&mut call.machine.stack));
        let result = run(&mut Context::of(call), &mut Arguments(&stack[base..]));
        call.machine.stack = stack;
        result
    }
}

impl InOrder<'_, '_> {
    pub fn enter<T>(call: &mut Call, run: impl FnOnce(&mut InOrder, &mut Arguments) -> Result<T>) -> Result<T> {
        call.machine.needs_order()?;
        Context::enter(call, |context, arguments| {
            run(&mut InOrder(Context { machine: context.machine, ..*context }), arguments)
        })
    }

    pub fn print(&self, line: &str) {
        self.machine.job.host.print(line);
    }

    /// The sum of a report so far, if anything has been added to it.
    pub fn total(&self, name: &str) -> Option<f64> {
        let model = &self.machine.model;
        Some(model.reported(model.names.find(name)?)?.sum.value())
    }

    pub fn draw(&mut self, kind: DrawingKind, lines: Vec<Vec<DVec2>>) {
        let site = self.machine.job.site.map(|(at, _)| at);
        memory::grow(&mut self.machine.model.drawings, 1, Need::Layout);
        self.machine.model.drawings.push(Drawing { kind, lines, site });
    }
}

impl Seeded<'_, '_> {
    pub fn enter<T>(call: &mut Call, run: impl FnOnce(&mut Seeded, &mut Arguments) -> Result<T>) -> Result<T> {
        Context::enter(call, |context, arguments| {
            run(&mut Seeded(Context { machine: context.machine, ..*context }), arguments)
        })
    }

    /// The next number of the current node's stream, to start another from.
    pub fn draw_seed(&mut self) -> u64 {
        self.machine.random.bits()
    }
}

macro_rules! deref_to_context {
    ($($wider:ident),*) => {$(
        impl<'c, 'a> Deref for $wider<'c, 'a> {
            type Target = Context<'c, 'a>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl DerefMut for $wider<'_, '_> {
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.0
            }
        }
    )*};
}

deref_to_context!(InOrder, Seeded);

/// What depends on order only at times.
impl Context<'_, '_> {
    /// A fork may search what it has itself derived.
    pub fn search(&mut self, query: &Arc<Query>, wanted: Wanted) -> Result<NewArray<ShapeRef>> {
        self.machine.note_escape();
        if query.first_searched(self.machine.query_scope()) == 0 {
            self.machine.needs_order()?;
        }
        Ok(NewArray(self.machine.search(query, wanted, self.span)?, PhantomData))
    }

    /// A fork holds the number back until its turn. `shape { }` reports nothing.
    pub fn report(&mut self, name: &Arc<str>, number: f64) -> Result<()> {
        if self.machine.scratch_depth == 0 { self.machine.report(name, number) } else { Ok(()) }
    }

    /// Makes it the first in which to look for the paths that it names. A fork may go on if it already is.
    pub fn prefer_attribute_file(&mut self, file: &Arc<AttributeFile>) -> Result<()> {
        if !self.machine.attribute_files.last().is_some_and(|last| Arc::ptr_eq(last, file)) {
            self.machine.needs_order()?;
            self.machine.attribute_files.retain(|known| !Arc::ptr_eq(known, file));
            self.machine.attribute_files.push(file.clone());
        }
        Ok(())
    }

    /// In a file that is imported it does nothing.
    pub fn use_default_seed(&mut self, seed: u64) -> Result<()> {
        if self.span.file == FileId::default() {
            self.machine.needs_order()?;
            self.machine.use_default_seed(seed);
        }
        Ok(())
    }

    /// A fork may add to an array that it has made. If it changes one that it was given, that is seen when it ends.
    pub fn append(&mut self, array: Array<Generic>, Generic(member): Generic) -> Result<()> {
        self.machine.note_member(array.as_value(), None, &member);
        if let Value::Array(members) = array.as_value() {
            let mut members = members.write();
            if members.len() >= LONGEST {
                return Err(too_long("array"));
            }
            memory::grow(&mut members, 1, Need::Values);
            members.push(member);
        }
        Ok(())
    }
}

/// The run, its limits and its messages.
impl<'a> Context<'_, 'a> {
    pub fn program(&self) -> &'a Program {
        self.machine.job.program
    }

    #[inline]
    pub fn segments(&self) -> u32 {
        self.machine.segments()
    }

    /// The same wherever it is asked for, on every site.
    pub fn stream_of_the_seed(&self) -> Random {
        Random::new(self.machine.seed, (usize::MAX, 0))
    }

    /// Counts work that is worth this many steps.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.machine.spend(steps as u64, self.span)
    }

    /// Counts a step for each member of an array, at any depth.
    pub fn spend_on(&mut self, value: &Value) -> Result<()> {
        self.machine.spend_on(value, self.span)
    }

    pub fn check_cancelled(&self) -> Result<()> {
        self.machine.check_cancelled()
    }

    pub fn is_cancelled(&self) -> bool {
        self.machine.job.host.is_cancelled()
    }

    /// The values one after the other. It fails if a deferred boolean has, which would make them wrong.
    pub fn show(&mut self, values: &[&Value]) -> Result<String> {
        let shown = self.machine.show(values, self.here, self.span)?;
        self.machine.check_late_failures().map(|()| shown)
    }

    pub fn warn(&mut self, warning: impl FnOnce() -> Diagnostic) {
        self.machine.warn(self.span, self.here.node, warning);
    }

    /// A warning with no count, for a mark: its result is remembered, so how often it is called depends on the forks.
    pub fn warn_once(&mut self, warning: impl FnOnce() -> Diagnostic) {
        self.machine.warn_once(self.span, self.here.node, warning);
    }

    /// A warning that stands only if this place in the source never calls [`Context::retract_warning`].
    pub fn warn_tentatively(&mut self, warning: impl FnOnce() -> Diagnostic) {
        self.machine.warn_tentatively(self.span, self.here.node, warning);
    }

    pub fn retract_warning(&mut self) {
        self.machine.retract_warning(self.span);
    }

    pub fn has_tentative_warning(&self) -> bool {
        self.machine.has_tentative_warning(self.span)
    }

    pub fn is_retracted(&self) -> bool {
        self.machine.is_retracted(self.span)
    }

    pub fn parse_query(&mut self, text: &str) -> Result<Arc<Query>> {
        let queries = &mut self.machine.queries;
        if let Some(known) = queries.get(text) {
            return Ok(known.clone());
        }
        let query = Arc::new(Query::parse(text).map_err(Failure::new)?);
        if queries.len() > MOST_QUERIES_KEPT {
            queries.clear();
        }
        queries.insert(text.into(), query.clone());
        Ok(query)
    }
}

/// Shapes and their styles. A fork can refer to no terminal but its own.
impl Context<'_, '_> {
    #[inline]
    pub fn shapes(&self) -> ShapeReader<'_> {
        ShapeReader { model: &self.machine.model, piece: self.here.shape }
    }

    #[inline]
    pub fn geometry<'s>(&'s self, shape: &'s ShapeRef) -> Cow<'s, Shape> {
        self.shapes().geometry(shape)
    }

    #[inline]
    pub fn facts(&self, shape: &ShapeRef) -> Facts {
        self.machine.facts(shape, self.here)
    }

    pub fn kind(&self, terminal: TerminalId) -> Kind {
        self.machine.model.terminal(terminal).kind()
    }

    pub fn label(&self, node: NodeId) -> &str {
        self.machine.model.name(node)
    }

    /// Empty if it has none.
    pub fn label_of<'s>(&'s self, shape: &'s ShapeRef) -> &'s str {
        let of_copy = || shape.copied_from()?.rsplit('/').next();
        self.facts(shape).node.map(|node| self.label(node)).or_else(of_copy).unwrap_or_default()
    }

    pub fn path_of(&self, shape: &ShapeRef) -> String {
        let of_copy = || shape.copied_from().map(|path| path.to_string());
        self.facts(shape).node.map(|node| self.machine.model.path(node)).or_else(of_copy).unwrap_or_default()
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.machine.model.parent(node)
    }

    /// New geometry with the label, style and place of `like`.
    pub fn free_shape(&self, shape: Shape, like: &ShapeRef) -> FreeShape {
        self.machine.free_shape(shape, like, self.here)
    }

    pub fn styles(&self) -> &Styles {
        &self.machine.model.styles
    }

    pub fn styles_mut(&mut self) -> &mut Styles {
        &mut self.machine.model.styles
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        self.machine.model.names.intern(name)
    }

    /// `shape { }` may change only what it has itself derived.
    pub fn may_edit(&self, terminal: TerminalId) -> bool {
        self.machine.may_edit(terminal)
    }

    /// An empty shape removes the terminal.
    pub fn reshape(&mut self, terminal: TerminalId, shape: Shape) {
        self.machine.reshape(terminal, shape);
    }

    pub fn restyle(&mut self, terminal: TerminalId, style: StyleId) {
        self.machine.model.restyle(terminal, style);
    }

    pub fn defer(&mut self, terminal: TerminalId, shape: Arc<Deferred>) {
        self.machine.defer(terminal, shape);
    }

    /// Where the booleans that this call defers say why they failed.
    pub fn late_failure(&mut self) -> Arc<OnceLock<psm_geometry::Error>> {
        self.machine.late_failure_at(self.span)
    }

    /// To be called before the shapes are read in turn.
    #[inline]
    pub fn settle(&self, shapes: Shapes) {
        if shapes.is_array() && self.machine.has_deferred() {
            self.shapes().settle(shapes.to_vec().iter());
        }
    }

    /// See [`Machine::prepare`].
    pub fn prepare(&mut self, shapes: Shapes) -> Arc<Prepared> {
        self.machine.prepare(&shapes.to_value(), self.here)
    }

    /// See [`Machine::prepare_roughly`].
    pub fn prepare_roughly(&mut self, shapes: Shapes) -> Arc<Prepared> {
        self.machine.prepare_roughly(&shapes.to_value(), self.here)
    }

    /// See [`Machine::prepare_if_often_scanned`].
    pub fn prepare_if_often_scanned(&mut self, shapes: Shapes) -> Option<Arc<Prepared>> {
        self.machine.prepare_if_often_scanned(&shapes.to_value(), self.here)
    }

    /// See [`Machine::prepare_around`].
    pub fn prepare_around(&mut self, shapes: Shapes, subject: &ShapeRef) -> Result<Arc<Prepared>> {
        self.machine.prepare_around(&shapes.to_value(), subject, self.here)
    }

    /// The plan of a shape, with an index of its edges.
    pub fn site(&mut self, shape: &ShapeRef) -> Result<Arc<Site>> {
        self.site_of(self.geometry(shape).into_owned())
    }

    /// The last is kept, since an agent loop asks for the same site again and again.
    pub fn site_of(&mut self, shape: Shape) -> Result<Arc<Site>> {
        if let Some((_, site)) = self.machine.last_site.as_ref().filter(|(known, _)| *known == shape) {
            return Ok(site.clone());
        }
        let site = Arc::new(Site::new(shape.plan_polygons(self.segments()))?);
        self.machine.last_site = Some((shape, site.clone()));
        Ok(site)
    }
}

/// Files, each relative to the source or attribute file that names it.
impl Context<'_, '_> {
    pub fn read_attributes(&self, name: &str) -> Result<Arc<AttributeFile>> {
        self.machine.job.resources.attributes(&self.file_name(name))
    }

    pub fn read_picture(&self, name: &str) -> Result<Arc<Picture>> {
        self.machine.job.resources.picture(&self.file_name(name))
    }

    pub fn read_model(&self, name: &str) -> Result<Arc<Mesh>> {
        self.machine.job.resources.model(&self.file_name(name))
    }

    pub fn read_table(&self, name: &str) -> Result<Arc<Table>> {
        self.machine.job.resources.table(&self.file_name(name))
    }

    pub fn read_brightness(&self, name: &str) -> Result<Arc<Brightness>> {
        self.machine.job.resources.brightness(&self.file_name(name))
    }

    pub fn find_files(&self, pattern: &str) -> Result<Arc<Vec<String>>> {
        self.machine.job.resources.matching_files(&self.file_name(pattern))
    }

    pub fn read_skin(&self, name: &str) -> Result<Arc<psm_model::Skin>> {
        self.machine.job.resources.skin(&self.file_name(name))
    }

    pub(super) fn file_name<'n>(&'n self, name: &'n str) -> FileName<'n> {
        let program = self.program();
        let writers = program.named_in.get(name).map_or(&[][..], Vec::as_slice);
        let own = Some(self.span.file).filter(|file| writers.contains(file));
        let files = own.iter().chain(writers).map(|file| program.folders[file.0 as usize].as_path());
        let mut folders: Vec<&Path> = files.collect();
        folders.extend(self.machine.attribute_files.iter().rev().filter_map(|file| file.folder_naming(name)));
        if !program.is_standard(self.span) {
            folders.push(&program.folders[self.span.file.0 as usize]);
        }
        folders.push(&program.folders[0]);
        FileName { name, folders }
    }
}

/// Looks up the geometry of shapes. Unlike a context, it can be shared among threads.
#[derive(Clone, Copy)]
pub struct ShapeReader<'s> {
    model: &'s Model,
    piece: &'s Shape,
}

impl<'s> ShapeReader<'s> {
    #[inline]
    pub fn geometry(self, shape: &'s ShapeRef) -> Cow<'s, Shape> {
        machine::geometry(self.model, shape, self.piece)
    }

    /// The booleans that still wait to be done on it.
    #[inline]
    pub fn deferred(self, shape: &'s ShapeRef) -> Option<&'s Arc<Deferred>> {
        machine::deferred(self.model, shape)
    }

    /// Something is known to be left of a shape whose booleans wait.
    pub fn is_empty(self, shape: &'s ShapeRef) -> bool {
        self.deferred(shape).is_none() && self.geometry(shape).is_empty()
    }

    /// Does their deferred booleans side by side.
    pub fn settle(self, shapes: impl Iterator<Item = &'s ShapeRef>) {
        machine::settle(self.model, shapes);
    }
}
