//! A checked program: names resolved to slots, types proved, calls bound.
//!
//! The enums that the interpreter branches on all the time are `repr(u8)`, which gives them a tag that needs no decoding.

use std::sync::Arc;

use psm_geometry::{Class, ComponentKind, Corners, DivisionAxis, Primitive, Selector, Shape, Size};
use psm_model::{ScheduleColumn, StyleId, Symbol};
use psm_syntax::{FileId, Span};

use super::Call;
use crate::binding::{Callee, Parameter};
use crate::failure::Result;
use crate::types::Type;
use crate::value::Value;

/// One file: a grammar or a script.
#[derive(Debug)]
pub struct Unit {
    pub name: Arc<str>,
    pub file: FileId,
    pub is_standard: bool,
    /// They hold the first slots among its variables.
    pub params: Vec<Parameter>,
    pub variable_count: usize,
    /// Gives its params and variables their values.
    pub setup: Vec<Statement>,
}

/// A method, a function, or the loose statements of a script.
#[derive(Debug)]
pub struct Function {
    pub name: Arc<str>,
    /// The name of its node, when it is a successor.
    pub label: Symbol,
    pub origin: u32,
    pub unit: usize,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    /// Whether, as a successor, its first parameter is `myShape`.
    pub takes_shape: bool,
    pub is_successor: bool,
    /// A script's `main` declares the script's variables as it goes.
    pub includes_setup: bool,
    /// Missing for a method.
    pub result: Option<Type>,
    pub defaults: Vec<(usize, Expr)>,
    pub slot_count: usize,
    pub body: Vec<Statement>,
}

impl Function {
    /// A method with no parameters and no body yet.
    pub fn method(name: &str, label: Symbol, origin: u32, unit: usize, span: Span) -> Function {
        Function {
            name: name.into(),
            label,
            origin,
            unit,
            span,
            parameters: Vec::new(),
            takes_shape: false,
            is_successor: true,
            includes_setup: false,
            result: None,
            defaults: Vec::new(),
            slot_count: 0,
            body: Vec::new(),
        }
    }

    /// What a successor's arguments are bound to.
    pub fn as_successor<'a>(&'a self, params: &'a [Parameter]) -> Callee<'a> {
        Callee { params, ..Callee::new(&self.name, &self.parameters[usize::from(self.takes_shape)..]) }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Local(usize),
    RuleParameter(usize),
    Global(usize),
    /// Named by a step of a chain.
    Bound(usize),
}

#[derive(Clone, Debug)]
pub enum Statement {
    Evaluate(Expr),
    Declare(Slot, Expr),
    Param(Box<Param>),
    Block(Vec<Statement>),
    If(Vec<(Expr, Statement)>, Option<Box<Statement>>),
    Loop(Box<Loop>),
    ForEach { slot: Slot, list: Expr, member: Option<Type>, body: Box<Statement>, span: Span },
    Switch(Expr, Vec<Case>),
    Break,
    Continue,
    Return(Option<Expr>),
    Rules { start: Option<Expr>, first: RuleCall },
}

impl Statement {
    pub fn together(mut statements: Vec<Statement>) -> Statement {
        if statements.len() == 1 { statements.remove(0) } else { Statement::Block(statements) }
    }
}

#[derive(Clone, Debug)]
pub struct Param {
    pub unit: usize,
    pub slot: usize,
    pub default: Expr,
    pub range: Option<[Expr; 2]>,
    pub options: Option<Vec<Expr>>,
    pub doc: Option<String>,
    /// Whether its default is written in degrees or radians.
    pub is_angle: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub condition: Expr,
    pub tests_first: bool,
    pub body: Statement,
    pub steps: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Empty for `default`.
    pub values: Vec<Expr>,
    pub body: Vec<Statement>,
    pub falls_through: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    /// These four are for ints, and refuse a result that would be rounded.
    IntAdd,
    IntSubtract,
    IntMultiply,
    IntPower,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

/// The shapes that have names. If one is not `kept`, only a member of it is read, so it need not be copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Current {
    MyShape,
    Scope,
    Piece,
}

type Pair = Box<[Expr; 2]>;

#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Expr {
    Number(f64),
    /// Never an array, which a program could change.
    Constant(Value),
    Variable(Slot, Span),
    /// A variable of another grammar.
    Imported {
        unit: usize,
        slot: usize,
        span: Span,
    },
    Current {
        which: Current,
        kept: bool,
    },
    /// `piece` in `where` and `sortBy`.
    Member,
    /// The result so far of a [`Expr::Fold`], or the old value in an [`Expr::Update`]. It is always read first.
    Accumulator,
    Selector(Selector),
    Array(Vec<Expr>),
    NewArray {
        ty: Type,
        lengths: Vec<Expr>,
        span: Span,
    },
    Floating(Box<Expr>),
    Attribute {
        shape: Option<Box<Expr>>,
        name: Symbol,
        is_optional: bool,
        span: Span,
    },
    OrDefault(Pair),
    Index(Pair, Span),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Arithmetic, Pair, Span),
    Compare(Comparison, Pair),
    Equals(Pair, Span),
    And(Pair),
    Or(Pair),
    /// `&` and `|` on booleans, which evaluate both sides.
    Both {
        needs_both: bool,
        operands: Pair,
    },
    /// `+` that joins text, or adds if both sides turn out to be numbers.
    Join(Pair, Span),
    /// A long run of operators, kept flat.
    Fold(Vec<Expr>),
    InstanceOf(Box<Expr>, Class),
    Conform(Box<Expr>, Type, Span),
    Truncate(Box<Expr>, Span),
    /// The position of a string among the words that a built-in allows.
    Choice(Box<Expr>, Box<[&'static str]>, Span),
    Conditional(Box<[Expr; 3]>),
    Assign(Box<Target>, Box<Expr>),
    Update {
        target: Box<Target>,
        value: Box<Expr>,
        gives_old: bool,
    },
    Builtin(fn(&mut Call) -> Result<Value>, Box<BuiltinCall>),
    /// A built-in such as `where`. Its last argument is evaluated for each member of its first.
    Each(fn(&mut Call) -> Result<Value>, Box<BuiltinCall>),
    Columns(Box<Columns>),
    Call(Box<FunctionCall>),
    /// A method used outside a chain. It gives its own result, or else the shape that it received.
    Derive(Option<Box<Expr>>, Box<Ending>),
    Method(Box<MethodReference>),
    Shape(Box<Chain>),
}

/// `schedule.by(…)` or `.sum(…)`. Each expression is evaluated for each member.
#[derive(Clone, Debug)]
pub struct Columns {
    pub schedule: Expr,
    pub columns: Vec<(ScheduleColumn, Expr, Span)>,
    pub span: Span,
}

impl Expr {
    pub fn constant(value: Value) -> Expr {
        if let Value::Number(number) = value { Expr::Number(number) } else { Expr::Constant(value) }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Expr::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_constant(&self) -> Option<Value> {
        match self {
            Expr::Number(number) => Some(Value::Number(*number)),
            Expr::Constant(value) => Some(value.clone()),
            _ => None,
        }
    }

    /// For a shape of which only a member is read.
    pub fn only_read(self) -> Expr {
        if let Expr::Current { which, .. } = self { Expr::Current { which, kept: false } } else { self }
    }
}

#[derive(Clone, Debug)]
pub enum Target {
    Variable(Slot, Span),
    Element([Expr; 2], Span),
}

#[derive(Clone, Debug)]
pub struct BuiltinCall {
    /// In the order written, each with its position; a member's receiver is at 0.
    pub arguments: Vec<(usize, Expr)>,
    pub slot_count: usize,
    pub is_random: bool,
    pub span: Span,
}

impl BuiltinCall {
    pub fn argument(&self, position: usize) -> Option<&Expr> {
        self.arguments.iter().find(|(at, _)| *at == position).map(|(_, value)| value)
    }

    pub fn take(&mut self, position: usize) -> Option<Expr> {
        Some(self.arguments.remove(self.arguments.iter().position(|(at, _)| *at == position)?).1)
    }
}

#[derive(Clone, Debug)]
pub struct FunctionCall {
    pub function: usize,
    /// Whether the function's grammar gets variables of its own, which then precede its frame.
    pub is_new_use: bool,
    pub arguments: Vec<(usize, Expr)>,
    pub span: Span,
}

/// A method as a value, with any arguments that it has been given already.
#[derive(Clone, Debug)]
pub struct MethodReference {
    pub overloads: Vec<usize>,
    pub is_new_use: bool,
    /// By their positions in the first overload's [`Function::as_successor`].
    pub arguments: Vec<(usize, Expr)>,
    pub span: Span,
}

/// The use of a `Method` value, whose parameters are known only at run time.
#[derive(Clone, Debug)]
pub struct DynamicCall {
    pub method: Expr,
    pub arguments: Vec<(Option<String>, Span, Expr)>,
    pub span: Span,
}

/// The rules of one block that share a name and a number of parameters.
#[derive(Debug)]
pub struct RuleGroup {
    pub name: Symbol,
    pub parameters: Vec<Parameter>,
    pub defaults: Vec<(usize, Expr)>,
    pub rules: Vec<Rule>,
    pub origin: u32,
}

#[derive(Debug)]
pub struct Rule {
    pub condition: Option<Expr>,
    pub chain: Chain,
    pub origin: u32,
}

#[derive(Clone, Debug)]
pub struct RuleCall {
    pub group: usize,
    pub arguments: Vec<(usize, Expr)>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Chain {
    pub operations: Vec<Operation>,
    pub ending: Ending,
    pub span: Span,
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Operation {
    Step(Step),
    /// Two or more `I`s, with the steps between and after them.
    Several(Vec<Step>),
    Divide(Box<Division>),
    Parts(Parts),
}

/// An operation that gives two kinds of piece; the second only if it has a successor.
#[derive(Clone, Debug)]
pub struct Parts {
    pub make: MakeParts,
    pub call: BuiltinCall,
    pub wants_rest: bool,
}

pub type MakeParts = fn(&mut Call, bool) -> Result<MadeParts>;

/// The pieces for the first successor and for the second.
pub struct MadeParts {
    pub shapes: [Vec<Shape>; 2],
    /// Of each piece for the second successor; empty if they keep the style of the whole.
    pub rest_styles: Vec<StyleId>,
}
pub type Reshape = fn(&mut Call) -> Result<Shape>;

/// The new shape, if there is one, and the new style.
pub type Restyled = (Option<Shape>, StyleId);

/// An operation that leaves one shape for each it is given.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Step {
    Mark(Mark),
    /// Begins an element, which lasts to the end of the chain.
    Element(fn(&mut Call) -> Result<()>, BuiltinCall),
    Effect(fn(&mut Call) -> Result<Value>, BuiltinCall),
    Restyle(fn(&mut Call) -> Result<Restyled>, BuiltinCall),
    Reshape(Reshape, BuiltinCall),
    Create(Box<Creation>),
    Bind(Binding),
    Modify(Box<Arms>),
    Inline(fn(&mut Call) -> Result<Inlining>, BuiltinCall, Box<Chain>),
}

/// What holds for the rest of a chain, its successors included.
#[derive(Clone, Debug)]
pub enum Binding {
    /// For a [`Slot::Bound`].
    Value(usize, Expr),
    /// The steps of an imported operation stand between these two, if they need their grammar.
    Enter(Box<GrammarUse>),
    Leave,
}

#[derive(Clone, Debug)]
pub struct GrammarUse {
    pub unit: usize,
    /// Those that are set, by their slots.
    pub params: Vec<(usize, Expr)>,
    pub span: Span,
}

/// How `inline` makes one shape of its terminals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inlining {
    Recompose,
    Unify,
    Append,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub act: fn(&mut Call) -> Result<StyleId>,
    pub call: BuiltinCall,
    /// Numbers the place where its last result is remembered.
    pub memo: usize,
    pub is_constant: bool,
}

/// An `I`, with the run of `T`, `R` and `S` before it.
#[derive(Clone, Debug)]
pub struct Creation {
    /// With any bindings among them.
    pub motions: Vec<Step>,
    /// Whether one of them is about a side.
    pub has_pivot: bool,
    pub form: NewForm,
    pub span: Span,
}

impl Creation {
    pub fn take_motions(&mut self, motions: Vec<Step>) {
        const ABOUT: usize = 3;
        self.has_pivot =
            motions.iter().any(|step| matches!(step, Step::Reshape(_, call) if call.argument(ABOUT).is_some()));
        self.motions = motions;
    }
}

#[derive(Clone, Debug)]
pub enum NewForm {
    Known(Primitive, Vec<Expr>),
    Computed(Reshape, BuiltinCall),
}

#[derive(Clone, Debug)]
pub struct Division {
    /// A position in [`Division::AXES`], or the curve of an `along`.
    pub axis: Expr,
    pub sizes: Sizes,
    /// With each of those in a group, if the checker can tell.
    pub size_count: Option<usize>,
    /// Present for a `repeat`.
    pub offset: Option<Expr>,
    pub measure: Measure,
    /// How many successors there are, if there must be one for each size.
    pub successors: Option<usize>,
    /// Where a size has a length's unit, which is wrong if the axis turns out to be an angle.
    pub length: Option<Span>,
    pub span: Span,
}

/// What the sizes of a division are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Or angles, on an axis of the shape.
    Length,
    Area,
    /// Distances along a curve.
    Curve,
}

impl Division {
    pub const AXES: [DivisionAxis; 6] = {
        use DivisionAxis::*;
        use psm_geometry::Axis::*;
        [Straight(X), Straight(Y), Straight(Z), R, Theta, Phi]
    };
}

#[derive(Clone, Debug)]
pub enum Sizes {
    Constant(Vec<Size>),
    Listed(Vec<Expr>),
    Computed(Expr),
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Ending {
    Terminal,
    Nil,
    Leaf {
        name: Symbol,
        origin: u32,
    },
    Rule(RuleCall),
    Method(FunctionCall),
    Dynamic(Box<DynamicCall>),
    /// Each successor gets a copy.
    Copies(Vec<Chain>),
    /// A successor for each size, or each `I`.
    BySlot(Vec<Chain>),
    Arms(Box<Arms>),
    /// `if`: the heads are conditions.
    Choose(Box<Branches>),
    /// `oneOf`: the heads are shares or weights.
    Draw(Box<Branches>),
}

#[derive(Clone, Debug)]
pub struct Branches {
    pub heads: Vec<Expr>,
    /// One for each head, and then that of the `else`.
    pub chains: Vec<Chain>,
    pub span: Span,
}

impl Branches {
    pub fn has_else(&self) -> bool {
        self.chains.len() > self.heads.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArmsKind {
    Comp,
    Inset,
    Setback,
    Modify,
}

#[derive(Clone, Debug)]
pub struct Arms {
    pub kind: ArmsKind,
    pub options: fn(&mut Call) -> Result<ArmsOptions>,
    pub call: BuiltinCall,
    pub arms: Vec<Arm>,
}

/// What the arguments of an operation with arms ask for.
#[derive(Clone, Copy, Debug)]
pub struct ArmsOptions {
    pub components: ComponentKind,
    pub aligns: bool,
    pub distance: f64,
    /// Missing if they are pieces of their own.
    pub corners: Option<Corners>,
    /// For a `setback`, the sides that have a distance of their own.
    pub sides: [Option<(Selector, f64)>; 6],
}

impl ArmsOptions {
    pub const DEFAULT: ArmsOptions =
        ArmsOptions { components: ComponentKind::Face, aligns: true, distance: 0.0, corners: None, sides: [None; 6] };
}

impl Arms {
    /// In the order of the words that `comp` and `modify` allow.
    pub const KINDS: [ComponentKind; 4] =
        [ComponentKind::Face, ComponentKind::Edge, ComponentKind::FaceEdge, ComponentKind::Vertex];
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub selector: Expr,
    /// Of the selector.
    pub span: Span,
    /// For x, y and z, whether it can match nothing of an inset that goes round that axis.
    pub never_matches_round: [bool; 3],
    pub merges: bool,
    pub chain: Chain,
}
