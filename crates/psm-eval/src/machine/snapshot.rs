//! Variables as they are at some moment: to give a fork copies, and to tell later whether they have changed.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::texts::unshared;
use crate::types::Base;
use crate::value::{ShapeRef, Value};

/// Larger arrays are not worth copying.
const MAX_COPIED_VALUES: usize = 256;

pub struct Snapshot {
    values: Vec<Value>,
    /// Each array that a fork would get, with its members.
    arrays: Vec<(Value, Vec<Value>)>,
}

impl Snapshot {
    pub fn of<'v>(values: impl Iterator<Item = &'v Value>) -> Snapshot {
        let (values, mut arrays) = (Vec::from_iter(values.cloned()), Vec::new());
        let mut waiting: Vec<_> = values.iter().filter(|value| is_copyable(value)).cloned().collect();
        while let Some(value) = waiting.pop() {
            match &value {
                Value::Array(array) => {
                    waiting.extend_from_slice(&array.read());
                    arrays.push((value.clone(), array.read().clone()));
                }
                Value::Method(method) => waiting.extend(method.arguments.iter().map(|(_, argument)| argument.clone())),
                _ => {}
            }
        }
        Snapshot { values, arrays }
    }

    pub fn still_matches<'v>(&self, values: impl Iterator<Item = &'v Value>) -> bool {
        are_identical(&self.values, values)
            && self.arrays.iter().all(|(array, then)| array.with_members(|now| are_identical(then, now.iter())))
    }
}

/// Copies values so that what was one array is still one. What a fork cannot use becomes unset, which stops it.
#[derive(Default)]
pub struct Copier(FxHashMap<usize, Value>);

impl Copier {
    pub fn all(&mut self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|value| if is_copyable(value) { self.one(value) } else { Value::Unset }).collect()
    }

    fn one(&mut self, value: &Value) -> Value {
        let address = match value {
            Value::Array(array) => Arc::as_ptr(array).addr(),
            Value::Method(method) => Arc::as_ptr(method).addr(),
            Value::Text(text) => return Value::Text(unshared(text)),
            _ => return value.clone(),
        };
        if let Some(copy) = self.0.get(&address) {
            return copy.clone();
        }
        let copy = match value {
            Value::Method(method) => {
                let mut method = crate::value::MethodValue::clone(method);
                method.arguments.iter_mut().for_each(|(_, argument)| *argument = self.one(argument));
                Value::Method(method.into())
            }
            _ => Value::array(value.members::<_, Vec<_>>(|member| self.one(member))),
        };
        self.0.entry(address).or_insert(copy).clone()
    }
}

/// Whether it is small, and holds neither a part of the model nor anything that changes in place: an agent, a
/// schedule, or a shape whose booleans are deferred.
fn is_copyable(value: &Value) -> bool {
    fn fits(value: &Value, budget: &mut usize) -> bool {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        match value {
            Value::Array(array) => array.read().iter().all(|member| fits(member, budget)),
            Value::Method(method) => method.arguments.iter().all(|(_, argument)| fits(argument, budget)),
            Value::Shape(shape) => matches!(shape, ShapeRef::Free(free) if free.node.is_none() && !free.is_waiting()),
            Value::Object(object) => !matches!(object.base(), Base::Agent | Base::Schedule),
            _ => true,
        }
    }
    fits(value, &mut { MAX_COPIED_VALUES })
}

fn are_identical<'v>(then: &[Value], mut now: impl Iterator<Item = &'v Value>) -> bool {
    let is_identical = |then: &Value, now: &Value| match (then, now) {
        (Value::Unset, Value::Unset) => true,
        (Value::Number(a), Value::Number(b))
        | (Value::Share(a), Value::Share(b))
        | (Value::Floating(a), Value::Floating(b)) => a.to_bits() == b.to_bits(),
        (Value::Boolean(a), Value::Boolean(b)) => a == b,
        (Value::Text(a), Value::Text(b)) => Arc::ptr_eq(a, b) || a == b,
        (Value::Array(a), Value::Array(b)) => Arc::ptr_eq(a, b),
        (Value::Method(a), Value::Method(b)) => Arc::ptr_eq(a, b),
        (Value::Object(a), Value::Object(b)) => Arc::ptr_eq(a, b),
        (Value::Shape(a), Value::Shape(b)) => a.identity() == b.identity(),
        _ => false,
    };
    then.iter().all(|then| now.next().is_some_and(|now| is_identical(then, now))) && now.next().is_none()
}
