//! Declaring built-ins. Each is one Rust function, from which [`builtins!`] makes both its signature and the code that
//! unpacks its arguments.

mod arrays;
mod context;
mod convert;
mod elements;
mod features;
mod ground;
mod replace;
mod results;
mod signature;
mod surroundings;
#[cfg(test)]
mod tests;

use psm_model::StyleId;

use crate::failure::Result;
use crate::machine::Call;
pub use crate::machine::ir::Restyled;
use crate::machine::ir::{ArmsKind, ArmsOptions, Inlining, MakeParts, Measure, Reshape};
use crate::value::Value;
pub use arrays::{Array, Mapped, Members, NewArray, PerMember, Shapes};
pub use context::{Context, InOrder, Seeded, ShapeReader, without_context};
pub use convert::{
    Angle, FromValue, Generic, Int, Literal, Printed, PsmType, QueryText, Rest, Text, coordinates, type_mismatch,
};
pub(super) use convert::{object, psm_type, words};
pub use ground::Ground;
pub use replace::Replacement;
pub use results::{Finite, IfUsed, Output, Parts};
pub use signature::{Accepts, Parameter, Role, Signature};

/// How the machine runs a built-in.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// One with no result can also be a step of a chain.
    Function(fn(&mut Call) -> Result<Value>),
    /// Its last argument is evaluated for each member of an array.
    Each(fn(&mut Call) -> Result<Value>),
    /// Its arguments name the columns of a schedule, and are evaluated for each member. It has no body.
    Columns {
        are_sums: bool,
    },
    /// Begins an element.
    Element(fn(&mut Call) -> Result<()>),
    /// Changes the style of a shape and of all that derives from it.
    Mark(fn(&mut Call) -> Result<StyleId>),
    /// A mark that depends on the shape, and may replace it too.
    Restyle(fn(&mut Call) -> Result<Restyled>),
    Reshape(Reshape),
    /// `T`, `R` and `S`, which also set up the frame of an `I`.
    Motion(Reshape),
    Create(Reshape),
    /// The checker lowers the arguments to a [`crate::machine::ir::Division`], so the function has no body.
    Divide(Measure),
    Parts(MakeParts),
    Arms(ArmsKind, fn(&mut Call) -> Result<ArmsOptions>),
    Inline(fn(&mut Call) -> Result<Inlining>),
}

#[derive(Debug)]
pub struct Entry {
    pub signature: Signature,
    pub doc: &'static str,
    /// Statements, then a last line `expression => what it prints`.
    pub example: &'static str,
    pub action: Action,
}

/// Makes the `ENTRIES` of a topic from functions like this one:
///
/// ```text
/// /// Its text in the reference.
/// #[example("a line to set it up;", "an expression => what it prints")]
/// fn name(context: &Context, this: &ShapeRef, #[default(0.5)] minArea: f64) -> Result<f64> { … }
/// ```
///
/// - The names are those that psm shows. A first parameter `this` makes it a member.
/// - The type of a parameter is any [`PsmType`] that is [`FromValue`]; `usize`, for an int that may not be negative; an
///   `Option`, whose default is shown as `auto`; or, for the last, a [`Rest`].
/// - The result is any [`Output`].
/// - Before the parameters it may ask for `&`[`Context`], `&mut` [`Context`], `&mut Random`, `&mut` [`Seeded`] or
///   `&mut` [`InOrder`].
/// - After the example, `#[property]` drops the parentheses, and `#[each]`, `#[columns(…)]` or `#[operation(Reshape)]` picks another
///   [`Action`] than `Function`.
macro_rules! builtins {
    ($(
        $(#[doc = $doc:literal])+
        #[example($line:expr $(, $lines:expr)* $(,)?)]
        $(#[$kind:ident $($options:tt)?])?
        fn $name:ident $parameters:tt $(-> $result:ty)? $body:block
    )*) => {
        #[allow(unused_parens, reason = "a result is put in parentheses, so that none is `()`")]
        pub const ENTRIES: &[$crate::builtins::declare::Entry] = &[$({
            use $crate::builtins::declare::{self, entry};
            let (signature, action) = entry!(@context $parameters [$($kind $($options)?)?] $name ($($result)?) $body);
            declare::Entry {
                signature,
                doc: concat!($($doc),+).trim_ascii_start(),
                example: concat!($line $(, "\n", $lines)*),
                action,
            }
        }),*];
    };
}

/// The steps of [`builtins!`] for one function, which give its signature and its action.
macro_rules! entry {
    (@context ($context:ident: &Context $(, $($parameters:tt)*)?) $($rest:tt)*) => {
        entry!(@parameters Context::inspect, [$context: &Context] ($($($parameters)*)?) $($rest)*)
    };
    (@context ($context:ident: &mut $access:ident $(, $($parameters:tt)*)?) $($rest:tt)*) => {
        entry!(@parameters $access::enter, [$context: &mut $access] ($($($parameters)*)?) $($rest)*)
    };
    (@context $($rest:tt)*) => { entry!(@parameters declare::without_context, [] $($rest)*) };

    (
        @parameters $enter:expr, [$($context:ident: $access:ty)?]
        ($($(#[default($default:expr)])? $parameter:ident: $ty:ty),* $(,)?)
        $kind:tt $name:ident $result:tt $body:block
    ) => {{
        const PARAMETERS: &[declare::Parameter] = &[$(
            declare::Parameter::new(
                stringify!($parameter),
                <$ty as declare::PsmType>::ACCEPTS,
                <$ty as declare::PsmType>::ARITY,
            )
            $(.with_default(|| <$ty as declare::Literal>::literal(&$default)))?
        ),*];
        let action = entry!(
            @action $kind $name,
            #[inline]
            #[allow(non_snake_case, clippy::too_many_arguments)]
            fn $name($($context: $access,)? $($parameter: $ty),*) -> $result $body,
            $enter,
            |$($context,)? _arguments| $name($($context,)? $(
                $(if _arguments.skip_omitted::<$ty>() { $default } else)?
                { _arguments.take::<$ty>(stringify!($parameter))? }
            ),*)
        );
        let signature = declare::Signature::new(stringify!($name), PARAMETERS)$(.with_access::<$access>())?;
        (entry!(@signature $kind $result, signature), action)
    }};

    (@signature [operation $options:tt] $result:ty, $signature:expr) => { $signature };
    (@signature [property] $result:ty, $signature:expr) => {
        entry!(@signature [] $result, $signature.without_parentheses())
    };
    (@signature [columns $options:tt] $($rest:tt)*) => { entry!(@signature [] $($rest)*) };
    (@signature [$(each)?] $result:ty, $signature:expr) => { $signature.giving(<$result as declare::Output>::ACCEPTS) };

    (@action [$(property)?] $name:ident, $function:item, $enter:expr, |$($input:ident),+| $run:expr) => {{
        $function
        declare::Action::Function(|call| declare::Output::into_value($enter(call, |$($input),+| Ok($run))?, call))
    }};
    (@action [each] $name:ident, $function:item, $enter:expr, |$($input:ident),+| $run:expr) => {{
        #[allow(unused_variables, reason = "some need only the values for the members")]
        $function
        declare::Action::Each(|call| declare::Output::into_value($enter(call, |$($input),+| Ok($run))?, call))
    }};
    (@action [columns($are_sums:literal)] $($unused:tt)*) => { declare::Action::Columns { are_sums: $are_sums } };
    (@action [operation(Divide, $measure:ident)] $($unused:tt)*) => {
        declare::Action::Divide($crate::machine::ir::Measure::$measure)
    };
    (@action [operation(Parts)] $name:ident, $function:item, $enter:expr, $run:expr) => {{
        $function
        declare::Action::Parts(|call, wants_rest| $enter(call, $run)?.into_pieces(call, wants_rest))
    }};
    (@action [operation($action:ident $(, $arms:ident)?)] $name:ident, $function:item, $enter:expr, $run:expr) => {{
        $function
        declare::Action::$action($($crate::machine::ir::ArmsKind::$arms,)? |call| $enter(call, $run))
    }};
}

pub(super) use builtins;
pub(super) use entry;
