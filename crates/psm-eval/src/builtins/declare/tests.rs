use glam::{DVec2, DVec3};
use psm_geometry::{ComponentKind, DivisionAxis, Shape};
use psm_site::{Alignment, Field, Rect};

use super::convert::{Arguments, FromArguments};
use super::{Angle, Array, FromValue, Int, PsmType, QueryText, Rest, Shapes};
use crate::machine::ir::{Arms, Division};
use crate::value::{ShapeRef, Value};

fn message<'v, T: FromArguments<'v>>(value: &'v Value) -> Option<String> {
    let failure = Arguments(std::slice::from_ref(value)).take::<T>("n").err()?;
    Some(failure.0.diagnostic.message)
}

#[test]
fn a_parameter_takes_only_values_of_its_own_kind() {
    let values = [
        ("unset", Value::Unset),
        ("number", 1.0.into()),
        ("boolean", true.into()),
        ("text", "1".into()),
        ("share", Value::Share(0.5)),
        ("numbers", Value::array([1.0, 2.0])),
        ("texts", Value::array(["1", "2"])),
        ("shape", Shape::UNIT_CUBE.into()),
        ("field", Field::grid(1, 1, 1.0, DVec2::ZERO).unwrap().into()),
        ("rect", Rect::new(DVec2::ZERO, 1.0, 1.0, 0.0).unwrap().into()),
    ];
    macro_rules! check {
        ($($ty:ty => $taken:expr,)*) => {$(
            let taken: Vec<_> = values.iter().filter(|one| message::<$ty>(&one.1).is_none()).map(|one| one.0).collect();
            assert_eq!(taken.join(" "), $taken, stringify!($ty));
        )*};
    }
    check! {
        f64 => "number",
        Angle => "number",
        Int => "number",
        i64 => "number",
        usize => "number",
        Option<f64> => "unset number",
        bool => "boolean",
        &str => "text",
        QueryText => "text",
        DVec2 => "numbers",
        DVec3 => "",
        Vec<f64> => "numbers",
        Vec<String> => "texts",
        Array<f64> => "numbers texts",
        &ShapeRef => "shape",
        Shapes => "numbers texts shape",
        &Field => "field",
        Rect => "rect",
        Alignment => "number field",
        ComponentKind => "number",
    }
}

#[test]
fn a_refusal_says_what_was_wanted() {
    assert_eq!(message::<f64>(&"a".into()).unwrap(), "expected a double, found the String \"a\"");
    assert_eq!(message::<Vec<Rect>>(&2.0.into()).unwrap(), "expected a Rect[], found the number 2");
    assert_eq!(message::<&Field>(&Value::Unset).unwrap(), "this has been given no value yet");
    assert_eq!(message::<usize>(&(-2.0).into()).unwrap(), "`n` cannot be negative, but is -2");
}

#[test]
fn the_rest_of_the_arguments_are_checked_one_by_one() {
    let values = [1.0.into(), 2.0.into(), "3".into()];
    let mut arguments = Arguments(&values);
    assert!(!arguments.skip_omitted::<f64>());
    assert_eq!(arguments.take::<f64>("first").unwrap(), 1.0);
    let rest: Rest<f64> = arguments.take("others").unwrap();
    assert_eq!(Vec::from_iter(rest.iter().map(Result::ok)), [Some(2.0), None]);
}

/// The checker and the machine look up these words without calling a built-in.
#[test]
fn the_tables_of_the_machine_follow_the_order_of_the_words() {
    fn meanings<T: PsmType + for<'v> FromValue<'v>>() -> Vec<T> {
        (0..T::ACCEPTS.words.len()).map(|position| T::from_value(&position.into()).unwrap()).collect()
    }
    assert_eq!(meanings::<DivisionAxis>(), Division::AXES);
    assert_eq!(meanings::<ComponentKind>(), Arms::KINDS);
}
