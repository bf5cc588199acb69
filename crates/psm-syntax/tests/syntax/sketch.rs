//! Short spellings of trees, in which the grouping shows.

use psm_syntax::ast::{Argument, Chain, Expression, ExpressionKind, File, Step, StepBody};

fn list<T>(items: &[T], sketch: impl Fn(&T) -> String) -> String {
    items.iter().map(sketch).collect::<Vec<_>>().join(", ")
}

fn arguments(arguments: &[Argument]) -> String {
    let label = |argument: &Argument| argument.name.as_ref().map(|name| format!("{}: ", name.text)).unwrap_or_default();
    format!("({})", list(arguments, |argument| label(argument) + &expression(&argument.value)))
}

pub fn expression(whole: &Expression) -> String {
    let before_dot =
        |target: &Option<Box<Expression>>| target.as_ref().map(|target| expression(target) + ".").unwrap_or_default();
    match &whole.kind {
        ExpressionKind::Number(number) => number.value.to_string(),
        ExpressionKind::Boolean(value) => value.to_string(),
        ExpressionKind::Text(text) => format!("{text:?}"),
        ExpressionKind::Name(name) => name.text.clone(),
        ExpressionKind::Share(percent) => format!("{percent}%"),
        ExpressionKind::Floating(weight) => format!("[~ {}]", expression(weight)),
        ExpressionKind::Array { items, .. } => format!("{{{}}}", list(items, expression)),
        ExpressionKind::NewArray { ty, lengths } => {
            format!("[{}^{} {}]", ty.name.text, ty.dimensions, list(lengths, expression))
        }
        ExpressionKind::New { name, arguments: given } => format!("new {}{}", name.text, arguments(given)),
        ExpressionKind::Attribute { shape, name } => format!("{}@<{}>", before_dot(shape), name.text),
        ExpressionKind::Member { target, name } => format!("{}.{}", expression(target), name.text),
        ExpressionKind::Index { target, index } => format!("{}[{}]", expression(target), expression(index)),
        ExpressionKind::Call { target, name, arguments: given } => {
            format!("{}{}{}", before_dot(target), name.text, arguments(given))
        }
        ExpressionKind::Unary { operator, operand } => format!("[{operator:?} {}]", expression(operand)),
        ExpressionKind::Binary { first, rest } => {
            let rest: String =
                rest.iter().map(|(operator, _, operand)| format!(" {operator:?} {}", expression(operand))).collect();
            format!("[{}{rest}]", expression(first))
        }
        ExpressionKind::InstanceOf { value, class } => format!("[{} is {}]", expression(value), class.text),
        ExpressionKind::Cast { ty, value } => format!("[{} as {}]", expression(value), ty.name.text),
        ExpressionKind::Conditional { condition, then, otherwise } => {
            format!("[{} ? {} : {}]", expression(condition), expression(then), expression(otherwise))
        }
        ExpressionKind::Assign { target, operator, value } => {
            let operator = operator.map(|operator| format!("{operator:?}")).unwrap_or_default();
            format!("[{} {operator}= {}]", expression(target), expression(value))
        }
        ExpressionKind::Increment { target, by, prefix: true } => format!("[{by:+} {}]", expression(target)),
        ExpressionKind::Increment { target, by, prefix: false } => format!("[{} {by:+}]", expression(target)),
        ExpressionKind::Shape(inner) => format!("shape<{}>", chain(inner)),
    }
}

pub fn chain(whole: &Chain) -> String {
    let successors = whole.successors.iter().map(|successors| format!("{{{}}}", list(successors, chain)));
    whole.steps.iter().map(step).chain(successors).collect::<Vec<_>>().join(" ")
}

fn step(step: &Step) -> String {
    let call = match step {
        Step::Leaf(name) => return format!("leaf:{}", name.text),
        Step::Call(call) => call,
    };
    let grammar = call.grammar.as_ref().map(|grammar| format!("{}/", grammar.text)).unwrap_or_default();
    let body = call.body.as_ref().map(|body| match body {
        StepBody::Chain(inner) => format!("<{}>", chain(inner)),
        StepBody::Arms(arms) => {
            format!(
                "<{}>",
                list(arms, |arm| format!(
                    "{} {} {}",
                    expression(&arm.selector),
                    if arm.merges { "=" } else { ":" },
                    chain(&arm.chain)
                ))
            )
        }
    });
    format!(
        "{grammar}{}{}{}",
        call.name.text,
        call.arguments.as_deref().map(arguments).unwrap_or_default(),
        body.unwrap_or_default()
    )
}

/// The whole tree, but not where its parts are.
pub fn without_spans(file: &File) -> String {
    format!("{file:?}")
        .split("Span {")
        .map(|part| {
            part.split_once('}').map_or(part, |(span, rest)| if span.starts_with(" file:") { rest } else { part })
        })
        .collect()
}
