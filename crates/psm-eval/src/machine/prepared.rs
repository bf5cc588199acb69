//! The shapes of recent booleans and relations, kept with their index and facets for the loop that asks again.
//!
//! When a member changes, only that one is prepared again.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use parking_lot::RwLock;
use psm_geometry::{Operands, Shape};
use psm_model::{Model, TerminalId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Here, Machine, deferred, geometry, settle};
use crate::failure::Result;
use crate::value::{Identity, ShapeRef, Value, reserve_operands};

/// Making an index costs about as much as going through the array this many times.
const SCANS_FOR_AN_INDEX: usize = 8;

pub struct Prepared {
    positions: FxHashMap<Identity, usize>,
    has_repeats: bool,
    /// The positions of deferred members for which a box stands in.
    placeholders: BTreeSet<usize>,
    pub members: Vec<ShapeRef>,
    /// One for each member. That of a repeated member is empty.
    pub operands: Operands,
}

pub struct PreparedEntry {
    source: Source,
    /// `None` while it has only been scanned.
    prepared: Option<Arc<Prepared>>,
    scans: usize,
    /// With the members that `changes` add.
    length: usize,
    changes: Vec<Change>,
}

enum Source {
    Array(Weak<RwLock<Vec<Value>>>),
    Shape(ShapeRef),
}

enum Change {
    Reshaped(usize),
    Put(usize, ShapeRef),
}

impl Prepared {
    fn new(members: Vec<ShapeRef>, model: &Model, piece: &Shape, segments: u32) -> Prepared {
        let (positions, placeholders) =
            (FxHashMap::with_capacity_and_hasher(members.len(), FxBuildHasher), BTreeSet::new());
        let operands = Operands::new(Vec::new(), segments);
        let mut prepared = Prepared { positions, has_repeats: false, placeholders, members, operands };
        let shapes = (0..prepared.members.len()).map(|at| prepared.index_member(at, model, piece)).collect();
        Prepared { operands: Operands::new(shapes, segments), ..prepared }
    }

    pub fn position(&self, shape: &ShapeRef) -> Option<usize> {
        self.positions.get(&shape.identity()).copied()
    }

    /// Where `shape` is among the members, if it is to be left out: a terminal is never its own operand, and any other
    /// shape is left out only if one side is an array.
    pub fn skipped(&self, shape: &ShapeRef, has_array: bool) -> Option<usize> {
        self.position(shape).filter(|_| has_array || shape.terminal().is_some())
    }

    /// The members that lie near enough to any of `others` to touch it, in order.
    pub fn members_near(&self, others: &Prepared) -> Vec<ShapeRef> {
        self.operands.set().near_any(others.operands.set()).into_iter().map(|at| self.members[at].clone()).collect()
    }

    /// Notes the member at this position, and gives its operand.
    fn index_member(&mut self, at: usize, model: &Model, piece: &Shape) -> Shape {
        let member = &self.members[at];
        let waiting = deferred(model, member).filter(|deferred| !deferred.is_settled());
        let shape = waiting.map_or_else(|| geometry(model, member, piece).into_owned(), |waiting| waiting.envelope());
        self.placeholders.remove(&at);
        if shape.is_empty() {
            return shape;
        }
        if *self.positions.entry(member.identity()).or_insert(at) != at {
            self.has_repeats = true;
            return Shape::EMPTY;
        }
        self.placeholders.extend(waiting.map(|_| at));
        shape
    }

    /// `None` if it has to be made afresh.
    fn apply(&mut self, change: Change, model: &Model, piece: &Shape) -> Option<()> {
        let at = match change {
            Change::Reshaped(at) => at,
            Change::Put(at, member) if at == self.members.len() => {
                self.members.push(member);
                self.operands.set_mut().push(Shape::EMPTY);
                at
            }
            Change::Put(at, member) => {
                self.positions.remove(&self.members[at].identity());
                (!self.has_repeats && self.position(&member).is_none()).then_some(())?;
                self.members[at] = member;
                at
            }
        };
        let shape = self.index_member(at, model, piece);
        self.operands.set_mut().replace(at, shape);
        Some(())
    }
}

impl PreparedEntry {
    fn is_of(&self, value: &Value) -> bool {
        match (&self.source, value) {
            (Source::Array(own), Value::Array(other)) => own.as_ptr() == Arc::as_ptr(other),
            (Source::Shape(own), Value::Shape(other)) => own.identity() == other.identity(),
            _ => false,
        }
    }

    /// Whether it is still quicker to follow the changes than to start afresh.
    fn note(&mut self, change: Change) -> bool {
        if self.prepared.is_some() {
            self.changes.push(change);
        }
        self.changes.len() <= self.length / 2
    }
}

impl Machine<'_> {
    /// A shape or an array of shapes, ready to be combined with or compared to others.
    pub fn prepare(&mut self, shapes: &Value, here: &Here) -> Arc<Prepared> {
        let mut entry = self.take_entry(shapes);
        let rough = self.bring_up_to_date(&mut entry, shapes, here);
        settle(&self.model, rough.placeholders.iter().map(|&at| &rough.members[at]));
        entry.changes.extend(rough.placeholders.iter().copied().map(Change::Reshaped));
        drop(rough);
        self.keep_up_to_date(entry, shapes, here)
    }

    /// The same with boxes in place of deferred members, which is enough to find those near some place.
    pub fn prepare_roughly(&mut self, shapes: &Value, here: &Here) -> Arc<Prepared> {
        let entry = self.take_entry(shapes);
        self.keep_up_to_date(entry, shapes, here)
    }

    /// [`Machine::prepare_roughly`], once the array has been gone through often enough to be worth an index.
    pub fn prepare_if_often_scanned(&mut self, shapes: &Value, here: &Here) -> Option<Arc<Prepared>> {
        let mut entry = self.take_entry(shapes);
        entry.scans += 1;
        if entry.prepared.is_some() || entry.scans > SCANS_FOR_AN_INDEX {
            return Some(self.keep_up_to_date(entry, shapes, here));
        }
        self.prepared.keep(entry, shapes.with_members(<[Value]>::len));
        None
    }

    /// The shapes as they are in and around `subject`, without doing more of their deferred booleans than that takes.
    pub fn prepare_around(&mut self, shapes: &Value, subject: &ShapeRef, here: &Here) -> Result<Arc<Prepared>> {
        let rough = self.prepare_roughly(shapes, here);
        if rough.placeholders.is_empty() {
            return Ok(rough);
        }
        let (model, segments) = (&self.model, self.segments());
        let subject = Prepared::new(vec![subject.clone()], model, here.shape, segments);
        let mut local = Prepared::new(rough.members_near(&subject), model, here.shape, segments);
        for at in std::mem::take(&mut local.placeholders) {
            if let Some(deferred) = deferred(model, &local.members[at]) {
                local.operands.set_mut().replace(at, deferred.around(subject.operands.set().shape(0))?);
            }
        }
        Ok(local.into())
    }

    fn take_entry(&mut self, shapes: &Value) -> PreparedEntry {
        self.prepared.take(|entry| entry.is_of(shapes)).unwrap_or_else(|| {
            self.prepared.retain(|entry| !matches!(&entry.source, Source::Array(array) if array.strong_count() == 0));
            let source = match shapes {
                Value::Array(array) => Source::Array(Arc::downgrade(array)),
                single => Source::Shape(single.shape()),
            };
            PreparedEntry { source, prepared: None, scans: 0, length: 0, changes: Vec::new() }
        })
    }

    fn keep_up_to_date(&mut self, mut entry: PreparedEntry, shapes: &Value, here: &Here) -> Arc<Prepared> {
        let prepared = self.bring_up_to_date(&mut entry, shapes, here);
        self.prepared.keep(entry, prepared.members.len());
        prepared
    }

    fn bring_up_to_date(&self, entry: &mut PreparedEntry, shapes: &Value, here: &Here) -> Arc<Prepared> {
        let (model, mut changes) = (&self.model, std::mem::take(&mut entry.changes).into_iter());
        let followed = entry.prepared.take().and_then(|mut prepared| {
            changes.try_for_each(|change| Arc::get_mut(&mut prepared)?.apply(change, model, here.shape))?;
            Some(prepared)
        });
        let afresh = || {
            reserve_operands(shapes);
            Prepared::new(shapes.shapes(), model, here.shape, self.segments()).into()
        };
        let prepared = entry.prepared.insert(followed.unwrap_or_else(afresh));
        entry.length = prepared.members.len();
        prepared.clone()
    }

    /// To be called before an array takes a member, at a position or at its end.
    #[inline]
    pub fn note_member(&mut self, array: &Value, at: Option<usize>, member: &Value) {
        if let Value::Shape(shape) = member {
            self.forget_search_for(array);
            self.note_prepared_member(array, at, shape);
        }
    }

    pub(super) fn note_prepared_member(&mut self, array: &Value, at: Option<usize>, member: &ShapeRef) {
        self.prepared.retain(|entry| match at {
            _ if !entry.is_of(array) => true,
            // A query's array loses its removed terminals, and the positions then differ.
            Some(at) => {
                entry.length == array.with_members(<[Value]>::len) && entry.note(Change::Put(at, member.clone()))
            }
            None => {
                entry.length += 1;
                entry.note(Change::Put(entry.length - 1, member.clone()))
            }
        });
    }

    pub(super) fn note_reshaped(&mut self, terminal: TerminalId) {
        self.prepared.retain(|entry| {
            let at = entry.prepared.as_ref().and_then(|prepared| prepared.position(&ShapeRef::Terminal(terminal)));
            at.is_none_or(|at| entry.note(Change::Reshaped(at)))
        });
    }
}
