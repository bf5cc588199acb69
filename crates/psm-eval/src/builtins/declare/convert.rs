//! The Rust types that stand for psm's, and how arguments become them.

use std::marker::PhantomData;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use psm_geometry::{Shape, Size};

use super::signature::{Accepts, Arity, Role};
use crate::failure::{Failure, Result};
use crate::types::Type;
use crate::value::{FreeShape, ShapeRef, Value, misplaced_group, quoted};

/// A Rust type that may stand in the declaration of a built-in.
pub trait PsmType {
    const ACCEPTS: Accepts;
    const ARITY: Arity = Arity::One;
}

pub trait FromValue<'v>: PsmType + Sized {
    fn from_value(value: &'v Value) -> Result<Self>;
}

/// A type whose parameters may have a `#[default]`.
pub trait Literal {
    /// As psm would write it.
    fn literal(&self) -> String;
}

/// What a parameter makes of the arguments that are left.
pub trait FromArguments<'v>: PsmType + Sized {
    fn from_arguments(arguments: &mut Arguments<'v>, name: &str) -> Result<Self>;
}

/// The arguments of a call that no parameter has taken yet. One that was left out is unset.
pub struct Arguments<'v>(pub &'v [Value]);

impl<'v> Arguments<'v> {
    #[inline]
    pub fn take<T: FromArguments<'v>>(&mut self, name: &str) -> Result<T> {
        T::from_arguments(self, name)
    }

    /// Passes over the next parameter if the call gives it nothing.
    #[inline]
    pub fn skip_omitted<T: PsmType>(&mut self) -> bool {
        let count = if T::ARITY == Arity::Variadic { self.0.len() } else { self.0.len().min(1) };
        let (own, later) = self.0.split_at(count);
        let is_omitted = own.iter().all(|value| matches!(value, Value::Unset));
        if is_omitted {
            self.0 = later;
        }
        is_omitted
    }

    #[inline]
    fn next_value(&mut self) -> &'v Value {
        self.0.split_off_first().unwrap_or(&Value::Unset)
    }
}

impl<'v, T: FromValue<'v>> FromArguments<'v> for T {
    #[inline]
    fn from_arguments(arguments: &mut Arguments<'v>, _: &str) -> Result<T> {
        T::from_value(arguments.next_value())
    }
}

impl<T: PsmType> PsmType for Option<T> {
    const ACCEPTS: Accepts = T::ACCEPTS;
    const ARITY: Arity = Arity::Optional;
}

impl<'v, T: FromValue<'v>> FromArguments<'v> for Option<T> {
    fn from_arguments(arguments: &mut Arguments<'v>, name: &str) -> Result<Self> {
        if arguments.skip_omitted::<T>() { Ok(None) } else { arguments.take(name).map(Some) }
    }
}

impl FromArguments<'_> for usize {
    fn from_arguments(arguments: &mut Arguments, name: &str) -> Result<usize> {
        arguments.take::<Int>(name)?.count(name)
    }
}

/// All the arguments from here on: at least one, unless the parameter has a default.
pub struct Rest<'v, T>(&'v [Value], PhantomData<T>);

impl<'v, T: FromValue<'v>> Rest<'v, T> {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Result<T>> {
        self.0.iter().map(T::from_value)
    }
}

impl<'v> Rest<'v, &Value> {
    pub fn as_slice(&self) -> &'v [Value] {
        self.0
    }
}

impl Rest<'_, Printed<'_>> {
    pub const NOTHING: Self = Rest(&[], PhantomData);
}

impl<T: PsmType> PsmType for Rest<'_, T> {
    const ACCEPTS: Accepts = T::ACCEPTS;
    const ARITY: Arity = Arity::Variadic;
}

impl<'v, T: PsmType> FromArguments<'v> for Rest<'v, T> {
    #[inline]
    fn from_arguments(arguments: &mut Arguments<'v>, _: &str) -> Result<Self> {
        Ok(Rest(std::mem::take(&mut arguments.0), PhantomData))
    }
}

/// In radians. The checker warns of one that looks like degrees.
#[derive(Clone, Copy)]
pub struct Angle(pub f64);

/// An int as it is stored, for arithmetic in doubles.
#[derive(Clone, Copy)]
pub struct Int(pub f64);

impl Int {
    pub fn count(self, name: &str) -> Result<usize> {
        match self.0 {
            count if count < 0.0 => Err(Failure::new(format!("`{name}` cannot be negative, but is {count}"))),
            count => Ok(count as usize),
        }
    }
}

/// The checker parses one that is written out.
pub struct QueryText<'v>(pub &'v str);

/// Any value that is only shown.
pub struct Printed<'v>(pub &'v Value);

/// `T`: a member of the array that the built-in is given first.
pub struct Generic(pub Value);

/// A result that is copied from a borrowed string.
pub struct Text(Value);

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text(text.into())
    }
}

/// `psm_type!(Rust types => what they accept)`
macro_rules! psm_type {
    ($($ty:ty),+ => $accepts:expr) => {$(
        impl $crate::builtins::declare::PsmType for $ty {
            const ACCEPTS: $crate::builtins::declare::Accepts = $accepts;
        }
    )+};
}

psm_type!(() => Accepts::NOTHING);
psm_type!(f64 => Accepts::one_of(&[Type::DOUBLE]));
psm_type!(Angle => f64::ACCEPTS.called("angle").in_role(Role::Angle));
psm_type!(Int, i64, u32, usize => Accepts::one_of(&[Type::INT]));
psm_type!(bool => Accepts::one_of(&[Type::BOOLEAN]));
psm_type!(&str, &Arc<str>, String, Text => Accepts::one_of(&[Type::TEXT]));
psm_type!(QueryText<'_> => String::ACCEPTS.called("query").in_role(Role::Query));
psm_type!(DVec2 => Accepts::one_of(&[Type::DOUBLE.array()]).called("point"));
psm_type!(DVec3 => f64::ACCEPTS.array());
psm_type!(Size => Accepts::one_of(&[Type::SIZE]));
psm_type!(&ShapeRef, ShapeRef, FreeShape, Shape => Accepts::one_of(&[Type::SHAPE]));
psm_type!(&Value, Value => Accepts::one_of(&[Type::ANY]).called("any"));
psm_type!(Printed<'_> => <&Value>::ACCEPTS.in_role(Role::Printed));
psm_type!(Generic => <&Value>::ACCEPTS.called("T").in_role(Role::Generic));

macro_rules! from_value {
    ($life:lifetime; $($ty:ty: $pattern:pat => $converted:expr;)*) => {$(
        impl<$life> FromValue<$life> for $ty {
            #[inline]
            fn from_value(value: &$life Value) -> Result<Self> {
                if let $pattern = value { Ok($converted) } else { Err(type_mismatch::<Self>(value)) }
            }
        }
    )*};
}

from_value! {
    'v;
    f64: Value::Number(number) => *number;
    Angle: Value::Number(radians) => Angle(*radians);
    Int: Value::Number(int) => Int(*int);
    i64: Value::Number(int) => *int as i64;
    bool: Value::Boolean(truth) => *truth;
    &'v str: Value::Text(text) => text;
    &'v Arc<str>: Value::Text(text) => text;
    String: Value::Text(text) => text.to_string();
    QueryText<'v>: Value::Text(text) => QueryText(text);
    &'v ShapeRef: Value::Shape(shape) => shape;
    ShapeRef: Value::Shape(shape) => shape.clone();
}

impl<'v> FromValue<'v> for &'v Value {
    fn from_value(value: &'v Value) -> Result<Self> {
        Ok(value)
    }
}

impl<'v> FromValue<'v> for Printed<'v> {
    fn from_value(value: &'v Value) -> Result<Self> {
        Ok(Printed(value))
    }
}

impl FromValue<'_> for Value {
    fn from_value(value: &Value) -> Result<Self> {
        Ok(value.clone())
    }
}

impl FromValue<'_> for Size {
    fn from_value(value: &Value) -> Result<Self> {
        if let Value::Object(_) = value { Err(misplaced_group()) } else { Ok(value.size()) }
    }
}

impl FromValue<'_> for Generic {
    fn from_value(value: &Value) -> Result<Self> {
        Ok(Generic(value.clone()))
    }
}

impl FromValue<'_> for DVec2 {
    fn from_value(value: &Value) -> Result<Self> {
        coordinates(value, "a plan point is {east, north}").map(DVec2::from_array)
    }
}

impl FromValue<'_> for DVec3 {
    fn from_value(value: &Value) -> Result<Self> {
        coordinates(value, "a point in space is {x, y, z}").map(DVec3::from_array)
    }
}

/// An array of exactly `N` numbers. `meaning` says what they are.
pub fn coordinates<const N: usize>(value: &Value, meaning: &str) -> Result<[f64; N]> {
    let Value::Array(array) = value else { return Err(type_mismatch::<DVec3>(value)) };
    let (members, mut numbers) = (array.read(), [0.0; N]);
    if members.len() != N {
        return Err(Failure::new(format!("{meaning}, {N} numbers, but this one has {}", members.len())));
    }
    for (number, member) in numbers.iter_mut().zip(members.iter()) {
        *number = f64::from_value(member)?;
    }
    Ok(numbers)
}

/// For a value that is not a `T`. The checker lets none through but an unset member of an array.
#[inline]
pub fn type_mismatch<T: PsmType>(found: &Value) -> Failure {
    #[cold]
    fn failure(expected: &Accepts, found: &Value) -> Failure {
        Failure::new(match found {
            Value::Unset => "this has been given no value yet".into(),
            _ => format!("expected {}, found {}", expected.first_type().with_article(), found.described()),
        })
    }
    failure(const { &T::ACCEPTS }, found)
}

impl From<Int> for Value {
    #[inline]
    fn from(int: Int) -> Value {
        Value::Number(int.0)
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Value {
        text.0
    }
}

impl From<Generic> for Value {
    fn from(member: Generic) -> Value {
        member.0
    }
}

macro_rules! literal {
    ($($ty:ty: |$value:pat_param| $text:expr;)*) => {$(
        impl Literal for $ty {
            fn literal(&self) -> String {
                let $value = self;
                $text
            }
        }
    )*};
}

literal! {
    f64: |number| number.to_string();
    bool: |truth| truth.to_string();
    usize: |count| count.to_string();
    Angle: |Angle(radians)| radians.to_string();
    DVec2: |point| format!("{{{}, {}}}", point.x, point.y);
    &str: |text| quoted(text);
    QueryText<'_>: |QueryText(text)| quoted(text);
    Rest<'_, Printed<'_>>: |_nothing| quoted("");
}

/// `words!(Type { "word" => its meaning, … })` lets a parameter of this type take only these strings.
macro_rules! words {
    ($ty:ty { $($word:literal => $meaning:expr),+ $(,)? }) => {
        const _: () = {
            use $crate::builtins::declare::{Accepts, FromValue, Literal, PsmType, psm_type, type_mismatch};
            use $crate::value::{Value, quoted};

            const MEANINGS: &[$ty] = &[$($meaning),+];
            psm_type!($ty => Accepts::word_of(&[$($word),+]));

            impl FromValue<'_> for $ty {
                fn from_value(value: &Value) -> $crate::failure::Result<Self> {
                    let position = f64::from_value(value)?;
                    MEANINGS.get(position as usize).copied().ok_or_else(|| type_mismatch::<Self>(value))
                }
            }

            impl Literal for $ty {
                fn literal(&self) -> String {
                    let word = Self::ACCEPTS.words.iter().zip(MEANINGS).find(|(_, meaning)| *meaning == self);
                    quoted(word.expect("a default is among the words of its type").0)
                }
            }
        };
    };
}

/// `object!(Rust type, its base, |it| how it is printed)` makes `&T` a parameter, and `T` a result. A last
/// `alike if function` says whether those of two sites are alike, so that `after` can read one.
macro_rules! object {
    ($ty:ty, $base:ident, |$object:ident| $in_words:expr $(, alike if $is_like:expr)?) => {
        const _: () = {
            use $crate::builtins::declare::{Accepts, FromValue, psm_type, type_mismatch};
            use $crate::types::{Base, Type};
            use $crate::value::{Object, Value};

    psm_type!($ty, &$ty => Accepts::one_of(&[Type::of(Base::$base)]));

            impl Object for $ty {
                fn base(&self) -> Base {
                    Base::$base
                }

                fn in_words(&self) -> String {
                    let $object = self;
                    $in_words
                }

                $(fn is_like(&self, other: &Value) -> bool {
                    other.object::<Self>().is_some_and(|other| $is_like(self, other))
                })?
            }

            impl<'v> FromValue<'v> for &'v $ty {
                fn from_value(value: &'v Value) -> $crate::failure::Result<Self> {
                    value.object().ok_or_else(|| type_mismatch::<Self>(value))
                }
            }

            impl From<$ty> for Value {
                fn from(object: $ty) -> Value {
                    Value::of_object(object)
                }
            }
        };
    };
}

pub(in crate::builtins) use {object, psm_type, words};
