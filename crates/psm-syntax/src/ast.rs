//! The syntax tree. PSML's Java spelling is already mapped onto it.

use crate::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// In Unicode's composed form, so that accents compare equal however they were saved.
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    /// The folders between where imports start and this file.
    pub package: Vec<Name>,
    pub imports: Vec<Import>,
    /// Missing in a script.
    pub grammar: Option<Name>,
    pub doc: Option<String>,
    /// In source order. Only a script has [`Member::Statement`]s, and its top-level variables are
    /// [`Member::Variables`].
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    pub path: Vec<Name>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Member {
    Param(Param),
    Variables(Variables),
    Function(Function),
    Statement(Statement),
}

/// `param double h = 3 range(2, 5);`
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub doc: Option<String>,
    pub ty: Type,
    pub name: Name,
    pub value: Expression,
    pub allowed: Option<Allowed>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Allowed {
    Range(Box<Expression>, Box<Expression>),
    Options(Vec<Expression>),
}

/// `double a = 1, b;`
#[derive(Clone, Debug, PartialEq)]
pub struct Variables {
    pub doc: Option<String>,
    pub constant: bool,
    pub ty: Type,
    pub names: Vec<(Name, Option<Expression>)>,
    pub span: Span,
}

/// `double[][]`. The name may be `var`, or `void` as a function's result.
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub name: Name,
    pub dimensions: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub doc: Option<String>,
    pub kind: FunctionKind,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FunctionKind {
    /// `method tower(…)`: a successor.
    Method,
    /// `double half(…)`: used in expressions.
    Function(Type),
    /// Both: as a successor its first parameter, a `Shape`, is `myShape` and its result is ignored.
    ShapeFunction(Type),
    /// One of possibly several `main`s, told apart by their argument counts. If `takes_shape`, the
    /// first parameter is `myShape`.
    Constructor { takes_shape: bool },
    /// Where a run of this file starts, in place of `main`. It has no parameters.
    Start,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub ty: Type,
    pub name: Name,
    pub default: Option<Expression>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

impl Statement {
    /// The statements directly inside it.
    pub fn children(&self) -> Vec<&Statement> {
        match &self.kind {
            StatementKind::Block(block) => block.statements.iter().collect(),
            StatementKind::If { branches, otherwise } => {
                branches.iter().map(|(_, then)| then).chain(otherwise.as_deref()).collect()
            }
            StatementKind::For { body, .. }
            | StatementKind::ForEach { body, .. }
            | StatementKind::While { body, .. }
            | StatementKind::DoWhile { body, .. } => vec![body],
            StatementKind::Switch { cases, .. } => cases.iter().flat_map(|case| &case.statements).collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    Variables(Variables),
    Expression(Expression),
    /// Also a lone `;`.
    Block(Block),
    /// An `if` with its `else if`s, kept flat so that a long ladder is not a deep tree.
    If {
        branches: Vec<(Expression, Statement)>,
        otherwise: Option<Box<Statement>>,
    },
    For {
        setup: Vec<Statement>,
        condition: Option<Expression>,
        steps: Vec<Expression>,
        body: Box<Statement>,
    },
    ForEach {
        ty: Type,
        name: Name,
        list: Expression,
        body: Box<Statement>,
    },
    While {
        condition: Expression,
        body: Box<Statement>,
    },
    DoWhile {
        body: Box<Statement>,
        condition: Expression,
    },
    Switch {
        value: Expression,
        cases: Vec<Case>,
    },
    Break,
    Continue,
    Return(Option<Expression>),
    Rules(RuleBlock),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// Empty for `default`.
    pub values: Vec<Expression>,
    pub statements: Vec<Statement>,
    /// True after `case 1:`, false after `case 1 ->`.
    pub falls_through: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RuleBlock {
    /// The shape in `rules (shape) { … }`.
    pub start: Option<Expression>,
    pub rules: Vec<Rule>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub doc: Option<String>,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub condition: Option<Expression>,
    pub chain: Chain,
    pub span: Span,
}

/// `op op { a, b }`. Without braces, the last step may turn out to be the successor.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub steps: Vec<Step>,
    pub successors: Option<Vec<Chain>>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// `brick.`, always the last step.
    Leaf(Name),
    /// An operation, a rule, a method, an import, `terminal` or `nil`.
    Call(StepCall),
}

#[derive(Clone, Debug, PartialEq)]
pub struct StepCall {
    /// `Bricks` in `Bricks.arch(7)`.
    pub grammar: Option<Name>,
    pub name: Name,
    /// Missing when there are no parentheses.
    pub arguments: Option<Vec<Argument>>,
    pub body: Option<StepBody>,
    /// The name and the arguments, without the body.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepBody {
    /// After `comp`, `modify`, `inset` and `setback`.
    Arms(Vec<Arm>),
    /// After `inline`.
    Chain(Chain),
}

/// `selector: chain` or `selector = chain`.
#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    pub selector: Expression,
    /// True for `=`: all that the selector matches form one shape.
    pub merges: bool,
    pub chain: Chain,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expression,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExpressionKind {
    Number(Number),
    Boolean(bool),
    Text(String),
    Name(Name),
    /// `25%`, holding 25.
    Share(f64),
    /// `~3`
    Floating(Box<Expression>),
    /// `{1, 2}`, or `new double[]{1, 2}` with the array's type.
    Array {
        ty: Option<Type>,
        items: Vec<Expression>,
    },
    /// `new double[n][m][]`: the whole array's type, and the lengths given.
    NewArray {
        ty: Type,
        lengths: Vec<Expression>,
    },
    /// `new Car(shape)`: runs a grammar on a shape. `new Shape()` is the unit cube.
    New {
        name: Name,
        arguments: Vec<Argument>,
    },
    /// `@brick.width` or `shape.@height`. The name holds its dots.
    Attribute {
        shape: Option<Box<Expression>>,
        name: Name,
    },
    Member {
        target: Box<Expression>,
        name: Name,
    },
    Index {
        target: Box<Expression>,
        index: Box<Expression>,
    },
    Call {
        target: Option<Box<Expression>>,
        name: Name,
        arguments: Vec<Argument>,
    },
    Unary {
        operator: UnaryOperator,
        operand: Box<Expression>,
    },
    /// Operators of one precedence, left to right, kept flat so that a long sum is not a deep tree.
    /// `**` and `??` bind right to left, so they have one entry in `rest`.
    Binary {
        first: Box<Expression>,
        rest: Vec<(BinaryOperator, Span, Expression)>,
    },
    InstanceOf {
        value: Box<Expression>,
        class: Name,
    },
    Cast {
        ty: Type,
        value: Box<Expression>,
    },
    Conditional {
        condition: Box<Expression>,
        then: Box<Expression>,
        otherwise: Box<Expression>,
    },
    /// `a = b`, or `a += b` with its operator.
    Assign {
        target: Box<Expression>,
        operator: Option<BinaryOperator>,
        value: Box<Expression>,
    },
    /// `++a`, `a--` and the like.
    Increment {
        target: Box<Expression>,
        by: f64,
        prefix: bool,
    },
    /// `shape { chain }`
    Shape(Box<Chain>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// In metres or radians if it has a unit.
    pub value: f64,
    pub unit: Option<Quantity>,
    /// Written with digits alone: no point, exponent, unit or `f`.
    pub is_integer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Length,
    Angle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Minus,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    /// `??`
    OrDefault,
    /// `&`, `|` and `^`, on booleans or the bits of ints.
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
}
