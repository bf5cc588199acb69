//! Making the values that take memory, each of which is claimed first.

use std::sync::Arc;

use parking_lot::RwLock;
use psm_geometry::Shape;
use psm_geometry::memory::{self, Need};

use super::{FreeShape, ShapeRef, Value};

/// The counts of an `Arc`.
const ARC_HEADER: usize = 16;
const BYTES_PER_ARRAY: usize = ARC_HEADER + size_of::<RwLock<Vec<Value>>>();

/// An empty list that can take this many members.
pub fn with_capacity<T>(count: usize) -> Vec<T> {
    let mut members = Vec::new();
    memory::grow(&mut members, count, Need::Values);
    members
}

/// Refuses nested arrays at once, rather than when they have filled the memory.
pub fn reserve_arrays(members: usize, inner_arrays: usize) {
    if inner_arrays > 0 {
        let bytes =
            members.saturating_mul(size_of::<Value>()).saturating_add(inner_arrays.saturating_mul(BYTES_PER_ARRAY));
        drop(memory::reserve(bytes, 1, Need::Values));
    }
}

/// For the copies of an array's shapes that a boolean or a relation works on, and the table that finds them.
pub fn reserve_operands(shapes: &Value) {
    drop(memory::reserve(shapes.with_members(<[Value]>::len), size_of::<Shape>() + 100, Need::Shapes));
}

pub fn collected<T>(members: impl Iterator<Item = T>) -> Vec<T> {
    let (least, most) = members.size_hint();
    let mut list = with_capacity(least);
    if most == Some(least) {
        list.extend(members);
        return list;
    }
    for member in members {
        memory::grow(&mut list, 1, Need::Values);
        list.push(member);
    }
    list
}

pub fn array(members: Vec<Value>) -> Value {
    // The members of a literal have not been claimed; those of a long array have, and must not count twice.
    memory::claim(BYTES_PER_ARRAY + members.len().min(100_000) * size_of::<Value>(), Need::Values);
    Value::Array(Arc::new(RwLock::new(members)))
}

pub fn text(text: &str) -> Value {
    memory::claim(ARC_HEADER + text.len(), Need::Text);
    Value::Text(text.into())
}

pub fn free_shape(shape: FreeShape) -> Value {
    memory::claim(ARC_HEADER + size_of::<FreeShape>(), Need::Shapes);
    Value::Shape(ShapeRef::Free(shape.into()))
}
