//! The values that a program computes with.

mod allocate;
mod feature_line;
pub mod integer;
mod key;
mod method;
mod row;
mod shared;
mod sizes;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use parking_lot::RwLock;
use psm_geometry::memory::{self, Need};
use psm_geometry::{Deferred, Shape, Size};
use psm_model::{AttributeValue, ElementId, NodeId, Place, StyleId, TerminalId};

use crate::failure::{Failure, Result, listed};
use crate::types::{Base, Type};
pub use allocate::{collected, reserve_arrays, reserve_operands, with_capacity};
pub use feature_line::{FeatureLine, curve_attribute};
use integer::{Digits, whole};
pub use key::Key;
pub use method::{Instance, MethodValue};
pub use row::Row;
pub use sizes::{Repeating, SizeList, misplaced_group};

/// The most elements of an array, and the most bytes of a string.
pub const LONGEST: usize = 100_000_000;
/// How far from a whole number rounding may have carried one.
pub const ROUNDING: f64 = 1e-9;

#[derive(Clone, Debug, Default)]
pub enum Value {
    /// No value yet; also an argument that was left out.
    #[default]
    Unset,
    Number(f64),
    Boolean(bool),
    Text(Arc<str>),
    /// A fraction of the whole. A fixed size is a plain number.
    Share(f64),
    Floating(f64),
    Array(Arc<RwLock<Vec<Value>>>),
    Shape(ShapeRef),
    Method(Arc<MethodValue>),
    Object(Arc<dyn Object>),
}

/// A field, a curve, an agent or the like: what only its own built-ins look into.
pub trait Object: Any + fmt::Debug + Send + Sync {
    fn base(&self) -> Base;

    fn in_words(&self) -> String;

    /// Whether another, which another site has made, would do in its place.
    fn is_like(&self, _other: &Value) -> bool {
        false
    }

    /// What built-ins take it for, if it only adds to that.
    fn wrapped(&self) -> Option<&dyn Any> {
        None
    }
}

#[derive(Clone, Debug)]
pub enum ShapeRef {
    Terminal(TerminalId),
    /// What a node received.
    Node(NodeId),
    Free(Arc<FreeShape>),
    /// The current piece, uncopied. It lives only while one of its members is read.
    Piece,
}

/// A shape that is not in the model.
#[derive(Debug)]
pub struct FreeShape {
    /// Unless `deferred` stands in its place.
    pub given: Shape,
    pub deferred: Option<Arc<Deferred>>,
    pub style: StyleId,
    pub place: Place,
    /// Gives it a label and a path.
    pub node: Option<NodeId>,
    /// The element that it is in, or stands for. Only one with a node has any.
    pub element: Option<ElementId>,
    /// The path of a copy from a scene, which has no node here.
    pub copied_from: Option<Arc<str>>,
    /// `rules (s)` takes the result of a `geometricBoolean` as its bounding box.
    pub arrives_as_box: bool,
}

impl FreeShape {
    pub fn new(shape: Shape) -> FreeShape {
        let (style, place) = (StyleId::default(), Place::ALONE);
        FreeShape {
            given: shape,
            deferred: None,
            style,
            place,
            node: None,
            element: None,
            copied_from: None,
            arrives_as_box: false,
        }
    }

    #[inline]
    pub fn shape(&self) -> &Shape {
        self.deferred.as_ref().map_or(&self.given, |deferred| deferred.shape())
    }

    pub fn is_waiting(&self) -> bool {
        self.deferred.as_ref().is_some_and(|deferred| !deferred.is_settled())
    }
}

/// Equal for two references to the same shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Identity {
    Terminal(TerminalId),
    Node(NodeId),
    Free(usize),
    Piece,
}

impl ShapeRef {
    pub fn identity(&self) -> Identity {
        match self {
            ShapeRef::Terminal(id) => Identity::Terminal(*id),
            ShapeRef::Node(id) => Identity::Node(*id),
            ShapeRef::Free(shape) => Identity::Free(Arc::as_ptr(shape).addr()),
            ShapeRef::Piece => Identity::Piece,
        }
    }

    pub fn copied_from(&self) -> Option<&Arc<str>> {
        if let ShapeRef::Free(free) = self { free.copied_from.as_ref() } else { None }
    }

    pub fn terminal(&self) -> Option<TerminalId> {
        if let ShapeRef::Terminal(id) = self { Some(*id) } else { None }
    }
}

/// The checker vouches for the type of a value, so these readers do not fail.
impl Value {
    #[inline]
    pub fn number(&self) -> f64 {
        if let Value::Number(number) = self { *number } else { 0.0 }
    }

    #[inline]
    pub fn truth(&self) -> bool {
        matches!(self, Value::Boolean(true))
    }

    pub fn text(&self) -> &str {
        if let Value::Text(text) = self { text } else { "" }
    }

    #[inline]
    pub fn size(&self) -> Size {
        match self {
            Value::Share(share) => Size::Share(*share),
            Value::Floating(weight) => Size::Floating(*weight),
            other => Size::Fixed(other.number()),
        }
    }

    /// Missing if it is anything else.
    #[inline]
    pub fn object<T: Object>(&self) -> Option<&T> {
        let Value::Object(object) = self else { return None };
        (&**object as &dyn Any).downcast_ref().or_else(|| object.wrapped()?.downcast_ref())
    }

    /// Looks at the members of an array; anything else is its own only member.
    pub fn with_members<T>(&self, look: impl FnOnce(&[Value]) -> T) -> T {
        match self {
            Value::Array(array) => look(&array.read()),
            single => look(std::slice::from_ref(single)),
        }
    }

    pub fn members<T, C: FromIterator<T>>(&self, read: impl FnMut(&Value) -> T) -> C {
        self.with_members(|members| {
            memory::claim(members.len() * size_of::<T>(), Need::Values);
            members.iter().map(read).collect()
        })
    }

    /// A shape, or those in an array. Empty ones in place of members that have no value yet.
    pub fn shapes(&self) -> Vec<ShapeRef> {
        self.members(Value::shape)
    }

    pub fn shape(&self) -> ShapeRef {
        if let Value::Shape(shape) = self { shape.clone() } else { ShapeRef::Free(FreeShape::new(Shape::EMPTY).into()) }
    }
}

impl Value {
    pub fn array<T: Into<Value>>(members: impl IntoIterator<Item = T>) -> Value {
        allocate::collected(members.into_iter().map(Into::into)).into()
    }

    pub fn of_object(object: impl Object) -> Value {
        memory::claim(size_of_val(&object) + 16, Need::Layout);
        Value::Object(Arc::new(object))
    }

    /// A computed point, which may have overflowed.
    pub fn finite<const N: usize>(point: [f64; N]) -> Result<Value> {
        let is_finite = point.iter().all(|part| part.is_finite());
        is_finite.then(|| Value::array(point)).ok_or_else(|| Failure::new("this point is too far away to be finite"))
    }

    /// What a variable holds if it is declared with no value.
    pub fn blank(ty: Type) -> Value {
        match ty.base {
            _ if ty.is_array() => Value::array::<Value>([]),
            Base::Double | Base::Int | Base::Size => Value::Number(0.0),
            Base::Boolean => Value::Boolean(false),
            Base::Text => "".into(),
            Base::Shape => Shape::EMPTY.into(),
            _ => Value::Unset,
        }
    }

    /// The value as a `to`, where the checker could not tell whether it is one.
    pub fn conform(self, to: Type) -> Result<Value> {
        if let (Value::Array(array), Some(member)) = (&self, to.member()) {
            let mut members = allocate::collected(array.read().iter().cloned());
            let mut differs = to.base == Base::Size;
            for value in &mut members {
                let fitted = value.clone().conform(member)?;
                differs |= !matches!(value, Value::Unset) && !fitted.equals(value);
                *value = fitted;
            }
            return Ok(if differs { members.into() } else { self });
        }
        let fits = match (&self, to.base) {
            _ if to.is_array() => false,
            (Value::Number(number), Base::Int) => return whole(*number).map(Value::Number),
            (Value::Unset, _) | (_, Base::Any | Base::Unknown) => true,
            (Value::Number(_), Base::Size) => true,
            (Value::Text(text), Base::Int) if let Some(int) = integer::parse(text) => return Ok(int.into()),
            // GIS programs often store numbers as text.
            (Value::Text(text), Base::Double | Base::Int | Base::Size) => match text.trim().parse::<f64>() {
                Ok(number) if number.is_finite() => return Value::Number(number).conform(to),
                _ => false,
            },
            (value, base) => value.base() == base,
        };
        if fits { Ok(self) } else { Err(self.unfit_for(to)) }
    }

    #[cold]
    fn unfit_for(self, wanted: Type) -> Failure {
        let mut failure = Failure::new(format!("expected {}, found {}", wanted.with_article(), self.described()));
        if let Value::Text(text) = self {
            failure.0.stray_text = Some(text);
        }
        failure
    }

    fn base(&self) -> Base {
        match self {
            Value::Unset | Value::Array(_) => Base::Any,
            Value::Number(_) => Base::Double,
            Value::Boolean(_) => Base::Boolean,
            Value::Text(_) => Base::Text,
            Value::Share(_) | Value::Floating(_) => Base::Size,
            Value::Shape(_) => Base::Shape,
            Value::Method(_) => Base::Method,
            Value::Object(object) => object.base(),
        }
    }

    /// For messages: "the number 3", "an array".
    pub fn described(&self) -> String {
        match self {
            Value::Number(number) => format!("the number {}", Digits(*number)),
            Value::Boolean(truth) => format!("the boolean {truth}"),
            Value::Text(text) => format!("the String {}", quoted(text)),
            Value::Array(_) => "an array".into(),
            other => Type::of(other.base()).with_article(),
        }
    }

    /// `==`: by content for numbers, strings and arrays, and by identity for the rest.
    pub fn equals(&self, other: &Value) -> bool {
        use Value::*;
        match (self, other) {
            (Number(a), Number(b)) | (Share(a), Share(b)) | (Floating(a), Floating(b)) => a == b,
            (Boolean(a), Boolean(b)) => a == b,
            (Text(a), Text(b)) => a == b,
            (Array(a), Array(b)) => {
                Arc::ptr_eq(a, b) || {
                    let (a, b) = (a.read(), b.read());
                    a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.equals(b))
                }
            }
            (Shape(a), Shape(b)) => a.identity() == b.identity(),
            (Method(a), Method(b)) => a.is_same(b),
            (Object(a), Object(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// How many values it holds at any depth, counted no further than just past `most`.
    pub fn weight(&self, most: usize) -> usize {
        let Value::Array(array) = self else { return 1 };
        let mut weight = 1;
        for member in array.read().iter() {
            if weight > most {
                break;
            }
            weight += member.weight(most - weight);
        }
        weight
    }

    pub fn to_attribute(&self) -> Result<AttributeValue> {
        Ok(match self {
            Value::Number(number) => AttributeValue::Number(*number),
            Value::Boolean(truth) => AttributeValue::Boolean(*truth),
            Value::Text(text) => AttributeValue::Text(text.clone()),
            Value::Array(array) => {
                // The list doubles as it grows, and is copied when it is complete.
                drop(memory::reserve(array.read().len(), 2 * size_of::<AttributeValue>(), Need::Values));
                AttributeValue::List(self.members::<_, Result<_>>(Value::to_attribute)?)
            }
            other => {
                return Err(Failure::new(format!("an attribute cannot hold {}", other.described()))
                    .hint("it holds a number, a boolean, a String or an array of those"));
            }
        })
    }
}

/// The nearest whole number, if only rounding keeps this one from being it.
#[inline]
pub fn snap_to_integer(number: f64) -> f64 {
    let nearest = number.round();
    if (number - nearest).abs() <= ROUNDING { nearest } else { number }
}

/// The position of a word, in any letter case, among those allowed.
pub fn choice(word: &str, allowed: &[&str]) -> Result<usize> {
    allowed.iter().position(|known| known.eq_ignore_ascii_case(word)).ok_or_else(|| {
        let words = listed(allowed.iter().map(|word| quoted(word)), "or");
        Failure::new(format!("expected {words}, found {}", quoted(word))).suggesting(word, allowed.iter().copied())
    })
}

/// Text in quotes, cut short if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

#[cold]
pub fn too_long(what: &str) -> Failure {
    Failure::new(format!("this {what} would have more than 100 million elements, which is the limit"))
}

macro_rules! value_from {
    ($($from:ty => |$it:ident| $value:expr),* $(,)?) => {$(
        impl From<$from> for Value {
            #[inline]
            fn from($it: $from) -> Value {
                $value
            }
        }
    )*};
}

value_from! {
    () => |_nothing| Value::Unset,
    f64 => |number| Value::Number(number),
    u32 => |count| Value::Number(count.into()),
    i64 => |int| Value::Number(int as f64),
    usize => |count| Value::Number(count as f64),
    bool => |truth| Value::Boolean(truth),
    &str => |text| allocate::text(text),
    String => |text| allocate::text(&text),
    Vec<Value> => |members| allocate::array(members),
    DVec2 => |point| Value::array(point.to_array()),
    DVec3 => |point| Value::array(point.to_array()),
    ShapeRef => |shape| Value::Shape(shape),
    FreeShape => |shape| allocate::free_shape(shape),
    Shape => |shape| FreeShape::new(shape).into(),
    &AttributeValue => |attribute| match attribute {
        AttributeValue::Number(number) => Value::Number(*number),
        AttributeValue::Boolean(truth) => Value::Boolean(*truth),
        AttributeValue::Text(text) => Value::Text(text.clone()),
        AttributeValue::List(items) => Value::array(items.iter()),
    },
}
