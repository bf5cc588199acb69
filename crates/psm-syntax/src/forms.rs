//! The forms of the language that have no node of their own, since the types of [`crate::ast`] cannot grow: how each is
//! stored in the nodes that there are, and how to read it back.

use crate::ast::{
    Arm, Block, Chain, Expression, ExpressionKind, Function, FunctionKind, Name, Param, Statement, StatementKind,
    StepBody, StepCall, Type,
};
use crate::{Span, Token, parse_expression, tokens};

/// Stands for the result of an operation. No program can write a type so.
const OPERATION: &str = "(operation)";

/// A successor that picks one of several chains. It is stored as a last step with arms.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Branching<'t> {
    /// `if (a) x else if (b) y else z`: each arm's selector is a condition.
    Conditions(&'t [Arm]),
    /// `oneOf { 30%: x, else: y }`: each arm's selector is a share or a weight.
    Lots(&'t [Arm]),
}

/// A block that a run goes through besides `main`. It is stored as a function, with its word in brackets as its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StageKind {
    /// `before { }`
    Before,
    /// `stage NAME { }`
    Named,
    /// `after { }`
    After,
}

impl StepCall {
    /// Missing unless this is an `if` or a `oneOf`.
    pub fn branching(&self) -> Option<Branching<'_>> {
        match (self.name.text.as_str(), &self.body) {
            ("if", Some(StepBody::Arms(arms))) => Some(Branching::Conditions(arms)),
            ("oneOf", Some(StepBody::Arms(arms))) => Some(Branching::Lots(arms)),
            _ => None,
        }
    }
}

impl Arm {
    /// Whether it is the `else` of a [`Branching`]. Its selector is then that word, which can name no variable.
    pub fn is_else(&self) -> bool {
        matches!(&self.selector.kind, ExpressionKind::Name(name) if name.text == "else")
    }
}

impl Function {
    /// Missing unless it is `before`, a `stage` or `after`.
    pub fn stage(&self) -> Option<StageKind> {
        let FunctionKind::Function(result) = &self.kind else { return None };
        match result.name.text.as_str() {
            "(before)" => Some(StageKind::Before),
            "(stage)" => Some(StageKind::Named),
            "(after)" => Some(StageKind::After),
            _ => None,
        }
    }

    /// The chain of `operation lift(double h) :: chain;`, which is stored as a function that returns `shape { chain }`.
    pub fn operation(&self) -> Option<&Chain> {
        match (&self.kind, &self.body.statements[..]) {
            (FunctionKind::Function(result), [Statement { kind: StatementKind::Return(Some(value)), .. }])
                if result.name.text == OPERATION
                    && let ExpressionKind::Shape(chain) = &value.kind =>
            {
                Some(chain)
            }
            _ => None,
        }
    }
}

/// What [`Function::stage`] reads.
pub(crate) fn stage_kind(word: Name) -> FunctionKind {
    FunctionKind::Function(Type { name: Name { text: format!("({})", word.text), ..word }, dimensions: 0 })
}

/// What [`Function::operation`] reads. `word` is the place of `operation`, and `body` runs from the `::`.
pub(crate) fn operation_parts(word: Span, body: Span, chain: Chain) -> (FunctionKind, Block) {
    let result = Type { name: Name { text: OPERATION.into(), span: word }, dimensions: 0 };
    let value = Expression { span: chain.span, kind: ExpressionKind::Shape(chain.into()) };
    let statement = Statement { kind: StatementKind::Return(Some(value)), span: body };
    (FunctionKind::Function(result), Block { statements: vec![statement], span: body })
}

impl Param {
    /// The text in `group("Facade")`. The tree does not hold it, so it is read from the `source` that was parsed.
    pub fn group(&self, source: &str) -> Option<String> {
        let tail = source.get(self.value.span.end as usize..self.span.end as usize)?;
        let mut depth = 0;
        let mut from_word = tokens(tail).skip_while(|(token, bytes)| {
            depth += i32::from(token.is_opening()) - i32::from(token.is_closing());
            depth > 0 || &tail[bytes.clone()] != "group"
        });
        let (_, literal) = from_word.find(|(token, _)| *token == Token::Text)?;
        match parse_expression(self.span.file, &tail[literal]).ok()?.kind {
            ExpressionKind::Text(text) => Some(text),
            _ => None,
        }
    }
}
