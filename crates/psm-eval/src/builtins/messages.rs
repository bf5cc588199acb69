//! What a program says and adds up.

use psm_syntax::Diagnostic;

use super::{Call, Entry, function};
use crate::failure::{Failure, Result};
use crate::value::Value;
use crate::value::integer::ALWAYS_EXACT;

pub const ENTRIES: &[Entry] = &[
    function(
        "print(any values... = \"\")",
        "Prints a line. Several values are set apart by spaces.",
        "print(\"height\", 2.5) => height 2.5",
        |call| {
            call.machine.needs_order()?;
            let line = shown(call, 0)?;
            call.machine.job.host.print(&line);
            Ok(Value::Unset)
        },
    ),
    function(
        "assert(boolean condition, any message = auto)",
        "Stops the run unless the condition holds.",
        "assert(myShape.sy > 2, \"too low\") => error: too low",
        |call| match (call.at(0).truth(), call.given(1)) {
            (true, _) => Ok(Value::Unset),
            (_, None) => Err(Failure::new("this assertion does not hold")),
            _ => Err(Failure::new(shown(call, 1)?)),
        },
    ),
    function(
        "error(any message)",
        "Stops the run with this message.",
        "error(\"no room\") => error: no room",
        |call| Err(Failure::new(shown(call, 0)?)),
    ),
    function(
        "warn(any message)",
        "Gives a warning, once for each place in the source.",
        "warn(\"tight\") => warning: tight",
        |call| {
            let message = shown(call, 0)?;
            call.warn(|| Diagnostic::warning(None, message));
            Ok(Value::Unset)
        },
    ),
    function(
        "report(String name, double number)",
        "Adds a number to a named total, which the summary lists with its count, least and greatest.",
        "rules { mass :: repeat(\"y\", {25%}) report(\"gfa\", piece.planArea()) { floor. }; }\ntotal(\"gfa\") => 4",
        report,
    ),
    function(
        "double total(String name)",
        "The sum of that report so far, on this site.",
        "report(\"cost\", 2); report(\"cost\", 3);\ntotal(\"cost\") => 5",
        |call| {
            call.machine.needs_order()?;
            let model = &call.machine.model;
            let report = model.names.find(call.text(0)).and_then(|name| model.reported(name));
            Ok(report.map_or(0.0, |report| report.sum.value()).into())
        },
    ),
    function(
        "String format(double x, int decimals)",
        "The number with this many decimals.",
        "format(PI, 2) => 3.14",
        format,
    ),
];

/// The arguments from this position on.
fn shown(call: &mut Call, first: usize) -> Result<String> {
    let (values, space) = (call.arguments()[first..].to_vec(), Value::from(" "));
    let given = values.iter().filter(|value| !matches!(value, Value::Unset));
    let spaced: Vec<_> = given.flat_map(|value| [&space, value]).skip(1).collect();
    let shown = call.machine.show(&spaced, call.here, call.span)?;
    call.machine.check_late_failures().map(|()| shown)
}

/// An int or an array of ints, with those that would be shown rounded as text.
pub fn all_digits(call: &mut Call) -> Result<Value> {
    fn is_long(value: &Value) -> bool {
        match value {
            Value::Array(array) => array.read().iter().any(is_long),
            _ => value.number().abs() >= ALWAYS_EXACT,
        }
    }
    fn spelt(value: &Value) -> Value {
        match value {
            Value::Array(_) => Value::array(value.members::<_, Vec<_>>(spelt)),
            _ => format!("{:.0}", value.number() + 0.0).into(),
        }
    }
    let ints = call.at(0).clone();
    call.machine.weigh(&ints, call.span)?;
    Ok(if is_long(&ints) { spelt(&ints) } else { ints })
}

fn report(call: &mut Call) -> Result<Value> {
    if let (0, Value::Text(name)) = (call.machine.imagining, call.at(0).clone()) {
        call.machine.report(&name, call.number(1))?;
    }
    Ok(Value::Unset)
}

fn format(call: &mut Call) -> Result<Value> {
    let (number, decimals) = (call.number(0), call.count(1, "decimals")?);
    if decimals > 20 {
        return Err(Failure::new(format!("a number is shown with at most 20 decimals, not {decimals}")));
    }
    // A half goes away from zero, as on paper; the formatter alone would round it to even.
    let scale = libm::exp10(decimals as f64);
    let may_tie = number.fract() != 0.0 && (number * scale).abs() < 1e15;
    let rounded = if may_tie { (number * scale * (1.0 + 4e-16)).round() / scale } else { number };
    Ok(format!("{:.decimals$}", rounded + 0.0).into())
}
