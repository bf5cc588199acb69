//! The types of values, and which may stand for which.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Double,
    Int,
    Boolean,
    Text,
    Shape,
    Size,
    Method,
    Field,
    Rect,
    Agent,
    Curve,
    Row,
    Scene,
    Sun,
    Weather,
    Terrain,
    /// It has no name in a program, where `var` can hold one.
    Schedule,
    /// Known only at run time, like an attribute.
    Any,
    Void,
    /// The members of `{}`, and whatever was already reported as a mistake.
    Unknown,
}

impl Base {
    pub const NAMES: [(&str, Base); 16] = [
        ("double", Base::Double),
        ("int", Base::Int),
        ("boolean", Base::Boolean),
        ("String", Base::Text),
        ("Shape", Base::Shape),
        ("Size", Base::Size),
        ("Method", Base::Method),
        ("Field", Base::Field),
        ("Rect", Base::Rect),
        ("Agent", Base::Agent),
        ("Curve", Base::Curve),
        ("Row", Base::Row),
        ("Scene", Base::Scene),
        ("Sun", Base::Sun),
        ("Weather", Base::Weather),
        ("Terrain", Base::Terrain),
    ];

    /// A released program may have a grammar of its name, and use that as a type.
    pub fn yields_to_grammars(self) -> bool {
        matches!(self, Base::Curve | Base::Row | Base::Scene | Base::Sun | Base::Weather | Base::Terrain)
    }

    pub fn named(name: &str) -> Option<Base> {
        Base::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, base)| base)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub base: Base,
    pub dimensions: u8,
}

/// Whether a value of one type may be used as another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Always,
    /// The value must be looked at when the program runs.
    Checked,
    Never,
}

impl Type {
    pub const DOUBLE: Type = Type::of(Base::Double);
    pub const INT: Type = Type::of(Base::Int);
    pub const BOOLEAN: Type = Type::of(Base::Boolean);
    pub const TEXT: Type = Type::of(Base::Text);
    pub const SHAPE: Type = Type::of(Base::Shape);
    pub const SIZE: Type = Type::of(Base::Size);
    pub const METHOD: Type = Type::of(Base::Method);
    pub const CURVE: Type = Type::of(Base::Curve);
    pub const ROW: Type = Type::of(Base::Row);
    pub const ANY: Type = Type::of(Base::Any);
    pub const VOID: Type = Type::of(Base::Void);
    pub const UNKNOWN: Type = Type::of(Base::Unknown);

    pub const MOST_DIMENSIONS: u8 = 200;

    pub const fn of(base: Base) -> Type {
        Type { base, dimensions: 0 }
    }

    pub const fn array(self) -> Type {
        Type { dimensions: self.dimensions.saturating_add(1), ..self }
    }

    pub fn member(self) -> Option<Type> {
        Some(Type { dimensions: self.dimensions.checked_sub(1)?, ..self })
    }

    pub fn is_array(self) -> bool {
        self.dimensions > 0
    }

    pub fn is_number(self) -> bool {
        self == Type::DOUBLE || self == Type::INT
    }

    pub fn fit(self, to: Type) -> Fit {
        use Base::*;
        let when = |fits, fit| if fits { fit } else { Fit::Never };
        match (self.base, to.base) {
            (Void, _) => Fit::Never,
            (Unknown, _) if self.dimensions <= to.dimensions => Fit::Always,
            (_, Any | Unknown) if self.dimensions >= to.dimensions => Fit::Always,
            (Any, _) => when(self.dimensions <= to.dimensions, Fit::Checked),
            _ if self.dimensions != to.dimensions => Fit::Never,
            (Int, Double) => Fit::Always,
            (Double, Int) => Fit::Checked,
            // An array is copied, so that no `~1` can be put among the numbers.
            (Int | Double, Size) if self.is_array() => Fit::Checked,
            (Int | Double, Size) => Fit::Always,
            (own, other) => when(own == other, Fit::Always),
        }
    }

    /// The type that holds values of both, if there is one.
    pub fn join(self, other: Type) -> Option<Type> {
        let holds = |wide: Type, narrow: Type| {
            let widens = wide.base == Base::Size && matches!(narrow.base, Base::Int | Base::Double);
            narrow.fit(wide) == Fit::Always || widens && wide.dimensions == narrow.dimensions
        };
        let pairs = [(self, other), (other, self)].into_iter();
        let known = pairs.clone().find(|&(wide, narrow)| wide.base != Base::Unknown && holds(wide, narrow));
        known
            .or_else(|| {
                pairs.clone().find(|&(wide, narrow)| narrow.dimensions <= wide.dimensions && holds(wide, narrow))
            })
            .map(|(wide, _)| wide)
    }

    /// "an int", "a Shape[]".
    pub fn with_article(self) -> String {
        match self.base {
            Base::Void => "no value".into(),
            Base::Unknown if self.is_array() => "an empty array".into(),
            Base::Any if self.is_array() => "an array".into(),
            Base::Any | Base::Unknown => "a value".into(),
            Base::Int | Base::Agent => format!("an {self}"),
            _ => format!("a {self}"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let unnamed = match self.base {
            Base::Void => "void",
            Base::Schedule => "Schedule",
            _ => "var",
        };
        out.write_str(Base::NAMES.iter().find(|(_, base)| *base == self.base).map_or(unnamed, |(name, _)| name))?;
        out.write_str(&"[]".repeat(self.dimensions.into()))
    }
}
