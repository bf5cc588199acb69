//! What a program says and adds up.

use std::sync::Arc;

use psm_syntax::Diagnostic;

use super::declare::{Context, InOrder, Printed, Rest, builtins};
use crate::failure::{Failure, Result};
use crate::machine::Call;
use crate::value::Value;
use crate::value::integer::ALWAYS_EXACT;

builtins!(
    /// Prints a line. Several values are set apart by spaces.
    #[example(r#"print("height", 2.5) => height 2.5"#)]
    fn print(context: &mut InOrder, #[default(Rest::NOTHING)] values: Rest<Printed>) -> Result<()> {
        let line = show(context, &values.iter().collect::<Result<Vec<_>>>()?)?;
        context.print(&line);
        Ok(())
    }

    /// Stops the run unless the condition holds.
    #[example(r#"assert(myShape.sy > 2, "too low") => error: too low"#)]
    fn assert(context: &mut Context, condition: bool, message: Option<Printed>) -> Result<()> {
        match message {
            _ if condition => Ok(()),
            None => Err(Failure::new("this assertion does not hold")),
            Some(message) => Err(Failure::new(show(context, &[message])?)),
        }
    }

    /// Stops the run with this message.
    #[example(r#"error("no room") => error: no room"#)]
    fn error(context: &mut Context, message: Printed) -> Result<()> {
        Err(Failure::new(show(context, &[message])?))
    }

    /// Gives a warning, once for each place in the source.
    #[example(r#"warn("tight") => warning: tight"#)]
    fn warn(context: &mut Context, message: Printed) -> Result<()> {
        let message = show(context, &[message])?;
        context.warn(|| Diagnostic::warning(None, message));
        Ok(())
    }

    /// Adds a number to a named total, which the summary lists with its count. A `.json` output also has the least and
    /// the greatest.
    #[example(
        r#"rules { mass :: repeat("y", {25%}) report("gfa", piece.planArea()) { floor. }; }"#,
        r#"total("gfa") => 4"#
    )]
    fn report(context: &mut Context, name: &Arc<str>, number: f64) -> Result<()> {
        context.report(name, number)
    }

    /// The sum of that report so far, on this site; in `after`, on all sites.
    #[example(r#"report("cost", 2); report("cost", 3);"#, r#"total("cost") => 5"#)]
    fn total(context: &mut InOrder, name: &str) -> f64 {
        context.total(name).unwrap_or(0.0)
    }

    /// The number with this many decimals.
    #[example("format(PI, 2) => 3.14")]
    fn format(x: f64, decimals: usize) -> Result<String> {
        if decimals > 20 {
            return Err(Failure::new(format!("a number is shown with at most 20 decimals, not {decimals}")));
        }
        // A half goes away from zero, as on paper; the formatter alone would round it to even.
        let scale = libm::exp10(decimals as f64);
        let may_tie = x.fract() != 0.0 && (x * scale).abs() < 1e15;
        let rounded = if may_tie { (x * scale * (1.0 + 4e-16)).round() / scale } else { x };
        Ok(format!("{:.decimals$}", rounded + 0.0))
    }
);

/// The values, set apart by spaces.
pub(super) fn show(context: &mut Context, values: &[Printed]) -> Result<String> {
    let space = Value::from(" ");
    let given = values.iter().filter(|value| !matches!(value.0, Value::Unset));
    let spaced: Vec<_> = given.flat_map(|value| [&space, value.0]).skip(1).collect();
    context.show(&spaced)
}

/// An int or an array of ints, with those that would be shown rounded as text. The checker adds the calls to it.
pub fn all_digits(call: &mut Call) -> Result<Value> {
    fn is_long(value: &Value) -> bool {
        match value {
            Value::Array(array) => array.read().iter().any(is_long),
            Value::Number(int) => int.abs() >= ALWAYS_EXACT,
            _ => false,
        }
    }
    fn as_text(value: &Value) -> Value {
        match value {
            Value::Array(_) => Value::array(value.members::<_, Vec<_>>(as_text)),
            Value::Number(int) => format!("{:.0}", int + 0.0).into(),
            other => other.clone(),
        }
    }
    Context::enter(call, |context, arguments| {
        let ints: &Value = arguments.take("ints")?;
        context.spend_on(ints)?;
        Ok(if is_long(ints) { as_text(ints) } else { ints.clone() })
    })
}
