//! The second sides of recent booleans and relations, kept with their index and facets for the loop that asks again.

use std::sync::Arc;

use psm_geometry::Operands;
use psm_model::TerminalId;
use rustc_hash::FxHashMap;

use super::{Here, Machine, geometry};
use crate::value::{Identity, ShapeRef, Value};

const MOST_KEPT: usize = 16;

pub struct Prepared {
    source: Value,
    positions: FxHashMap<Identity, usize>,
    /// Each shape once, in the order of the operands.
    pub members: Vec<ShapeRef>,
    pub operands: Operands,
}

impl Prepared {
    pub fn position(&self, shape: &ShapeRef) -> Option<usize> {
        self.positions.get(&shape.identity()).copied()
    }

    fn is_of(&self, value: &Value) -> bool {
        match (&self.source, value) {
            (Value::Array(own), Value::Array(other)) => Arc::ptr_eq(own, other),
            (Value::Shape(own), Value::Shape(other)) => own.identity() == other.identity(),
            _ => false,
        }
    }
}

impl Machine<'_> {
    /// A shape or an array of shapes, ready to be combined with or compared to others.
    pub fn prepare(&mut self, shapes: &Value, here: &Here) -> Arc<Prepared> {
        if let Some(at) = self.prepared.iter().position(|known| known.is_of(shapes)) {
            self.prepared[..=at].rotate_right(1);
            return self.prepared[0].clone();
        }
        crate::value::check_room_to_compare(shapes);
        let (mut members, mut positions) = (shapes.shapes(), FxHashMap::default());
        members.retain(|member| {
            let next = positions.len();
            *positions.entry(member.identity()).or_insert(next) == next
        });
        let geometries = members.iter().map(|member| geometry(&self.model, member, here.shape).into_owned());
        let operands = Operands::new(geometries.collect(), self.segments());
        self.prepared.truncate(MOST_KEPT - 1);
        self.prepared.insert(0, Arc::new(Prepared { source: shapes.clone(), positions, members, operands }));
        self.prepared[0].clone()
    }

    /// To be called whenever an array changes.
    #[inline]
    pub fn forget_prepared(&mut self, array: &Value) {
        self.prepared.retain(|known| !known.is_of(array));
    }

    pub(super) fn forget_prepared_with(&mut self, terminal: TerminalId) {
        self.prepared.retain(|known| !known.positions.contains_key(&Identity::Terminal(terminal)));
    }
}
