//! Arrays as the parameters and results of built-ins.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::{Arc, LazyLock};

use super::convert::{FromValue, Generic, Literal, PsmType, type_mismatch};
use super::signature::{Accepts, Role};
use crate::failure::Result;
use crate::types::Type;
use crate::value::{ShapeRef, Value, with_capacity};

/// An array that is not read until its members are wanted. A `Vec` parameter is read at once.
pub struct Array<'v, T>(&'v Value, PhantomData<T>);

impl<'v, T> Array<'v, T> {
    /// For a default.
    pub fn empty() -> Self {
        static EMPTY: LazyLock<Value> = LazyLock::new(|| Value::Array(Arc::default()));
        Array(&EMPTY, PhantomData)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.with_members(<[Value]>::len)
    }

    pub fn as_value(&self) -> &'v Value {
        self.0
    }
}

impl<T: for<'m> FromValue<'m>> Array<'_, T> {
    pub fn get(&self, index: usize) -> Option<Result<T>> {
        self.0.with_members(|members| members.get(index).map(T::from_value))
    }

    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.0.with_members(read_all)
    }
}

fn read_all<T: for<'m> FromValue<'m>>(values: &[Value]) -> Result<Vec<T>> {
    let mut all = with_capacity(values.len());
    for value in values {
        all.push(T::from_value(value)?);
    }
    Ok(all)
}

impl<T: PsmType> PsmType for Array<'_, T> {
    const ACCEPTS: Accepts = T::ACCEPTS.array();
}

impl<'v, T: PsmType> FromValue<'v> for Array<'v, T> {
    #[inline]
    fn from_value(value: &'v Value) -> Result<Self> {
        if let Value::Array(_) = value { Ok(Array(value, PhantomData)) } else { Err(type_mismatch::<Self>(value)) }
    }
}

/// The only array that a declaration can make is the empty one.
impl<T> Literal for Array<'_, T> {
    fn literal(&self) -> String {
        "{}".into()
    }
}

impl<T: PsmType> PsmType for Vec<T> {
    const ACCEPTS: Accepts = T::ACCEPTS.array();
}

impl<T: for<'m> FromValue<'m>> FromValue<'_> for Vec<T> {
    fn from_value(value: &Value) -> Result<Self> {
        Array::from_value(value)?.to_vec()
    }
}

/// An array as a result.
pub struct NewArray<T>(pub(super) Value, pub(super) PhantomData<T>);

impl<T: Into<Value>> NewArray<T> {
    pub fn of(members: impl IntoIterator<Item = T>) -> Self {
        NewArray(Value::array(members), PhantomData)
    }

    pub fn as_array(&self) -> Array<'_, T> {
        Array(&self.0, PhantomData)
    }
}

impl<T: PsmType> PsmType for NewArray<T> {
    const ACCEPTS: Accepts = T::ACCEPTS.array();
}

impl<T> From<NewArray<T>> for Value {
    fn from(array: NewArray<T>) -> Value {
        array.0
    }
}

/// `T[]`, as members of the built-in's own that it may rearrange and give back.
pub struct Members(pub Vec<Value>);

impl PsmType for Members {
    const ACCEPTS: Accepts = Generic::ACCEPTS.array();
}

/// Only for the receiver of an `#[each]`, which is a copy that nothing else holds.
impl FromValue<'_> for Members {
    fn from_value(value: &Value) -> Result<Self> {
        let Value::Array(array) = value else { return Err(type_mismatch::<Self>(value)) };
        Ok(Members(std::mem::take(&mut array.write())))
    }
}

impl From<Members> for Value {
    fn from(members: Members) -> Value {
        members.0.into()
    }
}

/// The values of the argument of an `#[each]`, one for each member.
pub struct PerMember<T>(pub Vec<T>);

impl<T> PerMember<T> {
    /// For a default, which the checker fills in.
    pub const PIECE: Self = PerMember(Vec::new());
}

impl<T> Literal for PerMember<T> {
    fn literal(&self) -> String {
        "piece".into()
    }
}

impl<T: for<'m> FromValue<'m>> FromValue<'_> for PerMember<T> {
    fn from_value(value: &Value) -> Result<Self> {
        value.with_members(read_all).map(PerMember)
    }
}

impl<T: PsmType> PsmType for PerMember<T> {
    const ACCEPTS: Accepts = T::ACCEPTS;
}

/// Those values as a result, which is an array of their type.
pub struct Mapped(pub Vec<Value>);

impl PsmType for Mapped {
    const ACCEPTS: Accepts = <Value as PsmType>::ACCEPTS.array().in_role(Role::Mapped);
}

impl From<Mapped> for Value {
    fn from(values: Mapped) -> Value {
        values.0.into()
    }
}

/// A shape or an array of shapes.
#[derive(Clone, Copy)]
pub enum Shapes<'v> {
    One(&'v ShapeRef),
    Array(&'v Value),
}

impl<'v> Shapes<'v> {
    /// For a default.
    pub fn none() -> Self {
        Array::empty().into()
    }

    #[inline]
    pub fn len(self) -> usize {
        if let Shapes::Array(array) = self { array.with_members(<[Value]>::len) } else { 1 }
    }

    pub fn is_array(self) -> bool {
        matches!(self, Shapes::Array(_))
    }

    /// Whether there are so many more of them that they are better searched by an index than gone through.
    pub fn dwarfs(self, others: usize) -> bool {
        const WORTH_AN_INDEX: usize = 64;
        self.len() > WORTH_AN_INDEX * others.max(1)
    }

    /// The shape, if there is just one.
    pub fn only(self) -> Option<ShapeRef> {
        self.with_iter(|shapes| shapes.next().filter(|_| shapes.next().is_none()).cloned())
    }

    pub fn any(self, test: impl FnMut(&ShapeRef) -> bool) -> bool {
        self.with_iter(|mut shapes| Iterator::any(&mut shapes, test))
    }

    #[inline]
    pub fn with_iter<T>(self, look: impl FnOnce(&mut dyn Iterator<Item = &ShapeRef>) -> T) -> T {
        match self {
            Shapes::One(shape) => look(&mut std::iter::once(shape)),
            Shapes::Array(array) => array.with_members(|members| {
                look(
                    &mut members
                        .iter()
                        .filter_map(|member| if let Value::Shape(shape) = member { Some(shape) } else { None }),
                )
            }),
        }
    }

    pub fn to_vec(self) -> Vec<ShapeRef> {
        self.to_value().shapes()
    }

    pub fn to_value(self) -> Cow<'v, Value> {
        match self {
            Shapes::One(shape) => Cow::Owned(shape.clone().into()),
            Shapes::Array(array) => Cow::Borrowed(array),
        }
    }
}

impl<'v> From<Array<'v, ShapeRef>> for Shapes<'v> {
    fn from(array: Array<'v, ShapeRef>) -> Self {
        Shapes::Array(array.0)
    }
}

impl PsmType for Shapes<'_> {
    const ACCEPTS: Accepts = Accepts::one_of(&[Type::SHAPE, Type::SHAPE.array()]).called("Shapes");
}

impl<'v> FromValue<'v> for Shapes<'v> {
    #[inline]
    fn from_value(value: &'v Value) -> Result<Self> {
        match value {
            Value::Shape(shape) => Ok(Shapes::One(shape)),
            Value::Array(_) => Ok(Shapes::Array(value)),
            _ => Err(type_mismatch::<Self>(value)),
        }
    }
}

impl Literal for Shapes<'_> {
    fn literal(&self) -> String {
        Array::<ShapeRef>::empty().literal()
    }
}
