//! The syntax tree. PSML's Java spelling is already mapped onto it.

use crate::Span;

/// An identifier where it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// In Unicode's composed form, so that accents compare equal however they were saved.
    pub text: String,
    /// Where it was written.
    pub span: Span,
}

/// A grammar, or a script.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    /// The folders between where imports start and this file.
    pub package: Vec<Name>,
    /// In source order.
    pub imports: Vec<Import>,
    /// Missing in a script.
    pub grammar: Option<Name>,
    /// The `///` comment above the grammar.
    pub doc: Option<String>,
    /// In source order. Only a script has [`Member::Statement`]s, and its top-level variables are
    /// [`Member::Variables`].
    pub members: Vec<Member>,
}

/// `import parts.Door;`
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// The folders, then the grammar's name.
    pub path: Vec<Name>,
    /// Where it was written.
    pub span: Span,
}

/// What stands at the top level of a grammar or a script.
#[derive(Clone, Debug, PartialEq)]
pub enum Member {
    /// A value that a run may set.
    Param(Param),
    /// Variables that all its functions share.
    Variables(Variables),
    /// A function, a method or a constructor.
    Function(Function),
    /// Any other statement of a script.
    Statement(Statement),
}

/// `param double h = 3 range(2, 5);`
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// The `///` comment above it.
    pub doc: Option<String>,
    /// The declared type.
    pub ty: Type,
    /// The declared name.
    pub name: Name,
    /// The default.
    pub value: Expression,
    /// Missing if any value will do.
    pub allowed: Option<Allowed>,
    /// Where it was written.
    pub span: Span,
}

/// The values that a param may take.
#[derive(Clone, Debug, PartialEq)]
pub enum Allowed {
    /// `range(least, most)`
    Range(Box<Expression>, Box<Expression>),
    /// `options(a, b, c)`
    Options(Vec<Expression>),
}

/// `double a = 1, b;`
#[derive(Clone, Debug, PartialEq)]
pub struct Variables {
    /// The `///` comment above it.
    pub doc: Option<String>,
    /// True after `const`.
    pub constant: bool,
    /// The declared type.
    pub ty: Type,
    /// Each with its first value, if it is given one.
    pub names: Vec<(Name, Option<Expression>)>,
    /// Where it was written.
    pub span: Span,
}

/// `double[][]`. The name may be `var`, or `void` as a function's result.
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    /// That of the element. `float` is already `double`, and `long` and `short` are `int`.
    pub name: Name,
    /// The number of `[]`, wherever they were written.
    pub dimensions: usize,
}

/// A function, a method or a constructor.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// The `///` comment above it.
    pub doc: Option<String>,
    /// How it may be called, and its result type.
    pub kind: FunctionKind,
    /// `main` for a constructor.
    pub name: Name,
    /// In source order.
    pub parameters: Vec<Parameter>,
    /// What a call runs.
    pub body: Block,
    /// Where it was written.
    pub span: Span,
}

/// How a [`Function`] may be called. A [`Type`] here is that of its result.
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
    Constructor {
        /// Whether its first parameter is a `Shape`.
        takes_shape: bool,
    },
    /// Where a run of this file starts, in place of `main`. It has no parameters.
    Start,
}

/// `double h = 3`, of a function or a rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// The declared type.
    pub ty: Type,
    /// The declared name.
    pub name: Name,
    /// The value if a call leaves it out.
    pub default: Option<Expression>,
}

/// `{ … }` around statements.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// In source order.
    pub statements: Vec<Statement>,
    /// Where it was written.
    pub span: Span,
}

/// A statement where it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// Which statement it is, with its parts.
    pub kind: StatementKind,
    /// Where it was written.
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

/// The statements of sequential code.
#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    /// A declaration.
    Variables(Variables),
    /// A call, an assignment or the like, whose value is dropped.
    Expression(Expression),
    /// Also a lone `;`.
    Block(Block),
    /// An `if` with its `else if`s, kept flat so that a long ladder is not a deep tree.
    If {
        /// Each condition with what it runs.
        branches: Vec<(Expression, Statement)>,
        /// After the last `else`.
        otherwise: Option<Box<Statement>>,
    },
    /// `for (setup; condition; steps) body`
    For {
        /// Run once, first.
        setup: Vec<Statement>,
        /// Missing if the loop has none.
        condition: Option<Expression>,
        /// Run after each turn.
        steps: Vec<Expression>,
        /// What each turn runs.
        body: Box<Statement>,
    },
    /// `for (ty name : list) body`
    ForEach {
        /// The declared type.
        ty: Type,
        /// The variable that takes each item.
        name: Name,
        /// What is gone through.
        list: Expression,
        /// What each turn runs.
        body: Box<Statement>,
    },
    /// `while (condition) body`
    While {
        /// Tested before each turn.
        condition: Expression,
        /// What each turn runs.
        body: Box<Statement>,
    },
    /// `do body while (condition);`
    DoWhile {
        /// What each turn runs.
        body: Box<Statement>,
        /// Tested after each turn.
        condition: Expression,
    },
    /// `switch (value) { cases }`
    Switch {
        /// What the cases are compared with.
        value: Expression,
        /// In source order, `default` among them.
        cases: Vec<Case>,
    },
    /// `break;`
    Break,
    /// `continue;`
    Continue,
    /// `return;` or `return value;`
    Return(Option<Expression>),
    /// `rules { … }`
    Rules(RuleBlock),
}

/// One label of a `switch`, with what follows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// Empty for `default`.
    pub values: Vec<Expression>,
    /// In source order.
    pub statements: Vec<Statement>,
    /// True after `case 1:`, false after `case 1 ->`.
    pub falls_through: bool,
}

/// `rules { … }`
#[derive(Clone, Debug, PartialEq)]
pub struct RuleBlock {
    /// The shape in `rules (shape) { … }`.
    pub start: Option<Expression>,
    /// In source order. Several may have one name.
    pub rules: Vec<Rule>,
    /// Where it was written.
    pub span: Span,
}

/// `name :: chain;` or `name : condition : chain;`
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The `///` comment above it.
    pub doc: Option<String>,
    /// The declared name.
    pub name: Name,
    /// In source order.
    pub parameters: Vec<Parameter>,
    /// Missing after `::`.
    pub condition: Option<Expression>,
    /// What it does to its shape.
    pub chain: Chain,
    /// Where it was written.
    pub span: Span,
}

/// `op op { a, b }`. Without braces, the last step may turn out to be the successor.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    /// In the order in which they run. In a Java class, that can differ from the source.
    pub steps: Vec<Step>,
    /// The chains in the last braces; missing if there are no braces.
    pub successors: Option<Vec<Chain>>,
    /// Where it was written.
    pub span: Span,
}

/// One link of a [`Chain`].
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// `brick.`, always the last step.
    Leaf(Name),
    /// An operation, a rule, a method, an import, `terminal` or `nil`.
    Call(StepCall),
}

/// `name`, `name(arguments)` or `name(arguments) { body }` in a chain.
#[derive(Clone, Debug, PartialEq)]
pub struct StepCall {
    /// `Bricks` in `Bricks.arch(7)`.
    pub grammar: Option<Name>,
    /// What is called; the checker decides what kind of thing that is.
    pub name: Name,
    /// Missing when there are no parentheses.
    pub arguments: Option<Vec<Argument>>,
    /// Braces that belong to the step, and are not the chain's successors.
    pub body: Option<StepBody>,
    /// The name and the arguments, without the body.
    pub span: Span,
}

/// The braces that some operations take.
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
    /// Which components it takes.
    pub selector: Expression,
    /// True for `=`: all that the selector matches form one shape.
    pub merges: bool,
    /// What it does with them.
    pub chain: Chain,
}

/// `value` or `name: value` in a call.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    /// Missing if it is given by position.
    pub name: Option<Name>,
    /// What is passed.
    pub value: Expression,
}

/// An expression where it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    /// Which expression it is, with its parts.
    pub kind: ExpressionKind,
    /// With any parentheses round it, which leave no node.
    pub span: Span,
}

/// The expressions. Nothing here is resolved or typed yet.
#[derive(Clone, Debug, PartialEq)]
pub enum ExpressionKind {
    /// `3`, `2.5`, `24cm`; never negative.
    Number(Number),
    /// `true` or `false`.
    Boolean(bool),
    /// A string, without its quotes and with its escapes worked out.
    Text(String),
    /// A variable, a param, a constant or the like.
    Name(Name),
    /// `25%`, holding 25.
    Share(f64),
    /// `~3`
    Floating(Box<Expression>),
    /// `{1, 2}`, or `new double[]{1, 2}` with the array's type.
    Array {
        /// Missing without `new`.
        ty: Option<Type>,
        /// In source order.
        items: Vec<Expression>,
    },
    /// `new double[n][m][]`: the whole array's type, and the lengths given.
    NewArray {
        /// With all its dimensions.
        ty: Type,
        /// From the outermost dimension; there may be fewer than dimensions.
        lengths: Vec<Expression>,
    },
    /// `new Car(shape)`: runs a grammar on a shape. `new Shape()` is the unit cube.
    New {
        /// The grammar, or `Shape`.
        name: Name,
        /// In source order.
        arguments: Vec<Argument>,
    },
    /// `@brick.width` or `shape.@height`. The name holds its dots.
    Attribute {
        /// What stands before `.@`, if anything.
        shape: Option<Box<Expression>>,
        /// Without the `@`.
        name: Name,
    },
    /// `target.name`
    Member {
        /// What stands before the dot.
        target: Box<Expression>,
        /// What follows the dot.
        name: Name,
    },
    /// `target[index]`
    Index {
        /// What stands before the brackets.
        target: Box<Expression>,
        /// What stands between them.
        index: Box<Expression>,
    },
    /// `name(arguments)` or `target.name(arguments)`
    Call {
        /// What stands before the dot, if there is one.
        target: Option<Box<Expression>>,
        /// What is called.
        name: Name,
        /// In source order.
        arguments: Vec<Argument>,
    },
    /// `-a`, `+a` or `!a`.
    Unary {
        /// Which of the three.
        operator: UnaryOperator,
        /// What follows the operator.
        operand: Box<Expression>,
    },
    /// Operators of one precedence, left to right, kept flat so that a long sum is not a deep tree.
    /// `**` and `??` bind right to left, so they have one entry in `rest`.
    Binary {
        /// The leftmost operand.
        first: Box<Expression>,
        /// Each operator, with its own span and the operand after it.
        rest: Vec<(BinaryOperator, Span, Expression)>,
    },
    /// `value instanceof Box`
    InstanceOf {
        /// What is tested.
        value: Box<Expression>,
        /// Without a `Shape3D.` before it.
        class: Name,
    },
    /// `(int) value`
    Cast {
        /// The type to convert to.
        ty: Type,
        /// What is converted.
        value: Box<Expression>,
    },
    /// `condition ? then : otherwise`
    Conditional {
        /// What stands before the `?`.
        condition: Box<Expression>,
        /// The value if it holds.
        then: Box<Expression>,
        /// The value if it does not.
        otherwise: Box<Expression>,
    },
    /// `a = b`, or `a += b` with its operator.
    Assign {
        /// Any expression; the checker decides whether it can be assigned to.
        target: Box<Expression>,
        /// Missing for a plain `=`.
        operator: Option<BinaryOperator>,
        /// The right side.
        value: Box<Expression>,
    },
    /// `++a`, `a--` and the like.
    Increment {
        /// What is changed.
        target: Box<Expression>,
        /// 1 or −1.
        by: f64,
        /// True if the operator comes first, so that the result is the new value.
        prefix: bool,
    },
    /// `shape { chain }`
    Shape(Box<Chain>),
}

/// A literal number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// In metres or radians if it has a unit.
    pub value: f64,
    /// What its unit measures, if it has one.
    pub unit: Option<Quantity>,
    /// Written with digits alone: no point, exponent, unit or `f`.
    pub is_integer: bool,
}

/// What a unit measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// `mm`, `cm`, `m`, `km`, `in` or `ft`.
    Length,
    /// `deg` or `rad`.
    Angle,
}

/// An operator before its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    /// `+`
    Plus,
    /// `-`
    Minus,
    /// `!`
    Not,
}

/// An operator between two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `%`
    Remainder,
    /// `**`
    Power,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `&&`
    And,
    /// `||`
    Or,
    /// `??`
    OrDefault,
    /// `&`, on booleans or the bits of ints.
    BitAnd,
    /// `|`, likewise.
    BitOr,
    /// `^`, likewise.
    BitXor,
    /// `<<`
    ShiftLeft,
    /// `>>`
    ShiftRight,
}
