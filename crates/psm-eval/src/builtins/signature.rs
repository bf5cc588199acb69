//! The signatures in the table of built-ins, which read as they do in the reference.

use crate::binding::{Callee, Parameter};
use crate::types::{Base, Type};

/// What a parameter takes, or a built-in gives.
#[derive(Debug, Default)]
pub struct Accepts {
    /// Any one of these.
    pub types: Vec<Type>,
    /// The strings allowed, if only some are. The built-in gets the position of the one given.
    pub words: Vec<&'static str>,
    pub is_angle: bool,
    pub is_query: bool,
    /// `T` stands for the members of the array before the dot.
    pub is_generic: bool,
    /// Any other default is the built-in's own business: it sees no value.
    pub default: Option<f64>,
}

#[derive(Debug)]
pub struct Signature {
    pub name: &'static str,
    pub owner: Option<Accepts>,
    pub result: Accepts,
    /// Written with no parentheses.
    pub is_property: bool,
    pub takes_more: bool,
    pub parameters: Vec<Parameter>,
    pub accepts: Vec<Accepts>,
    /// Each parameter as it is written.
    pub written: Vec<&'static str>,
}

impl Signature {
    /// `result Owner.name(type name = default, type more...)`. An operation has no result.
    pub fn parse(text: &'static str) -> Signature {
        let (head, list) = text.split_once('(').map_or((text, None), |(head, rest)| (head, rest.strip_suffix(')')));
        let (result, path) = head.split_once(' ').unwrap_or(("void", head));
        let (owner, name) = path.split_once('.').map_or((None, path), |(owner, name)| (Some(owner), name));
        let mut depth = 0;
        let separates = |letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            letter == ',' && depth == 0
        };
        let written: Vec<_> =
            list.unwrap_or("").split(separates).map(str::trim).filter(|one| !one.is_empty()).collect();
        let (parameters, accepts) = written.iter().map(|text| parameter(text)).unzip();
        Signature {
            name,
            owner: owner.map(Accepts::parse),
            result: Accepts::parse(result),
            is_property: list.is_none(),
            takes_more: text.contains("..."),
            parameters,
            accepts,
            written,
        }
    }

    pub fn callee(&self) -> Callee<'_> {
        Callee { takes_more: self.takes_more, ..Callee::new(self.name, &self.parameters) }
    }

    pub fn accepts_at(&self, position: usize) -> &Accepts {
        &self.accepts[position.min(self.accepts.len() - 1)]
    }
}

fn parameter(text: &'static str) -> (Parameter, Accepts) {
    let (declared, default) = text.split_once(" = ").map_or((text, None), |(left, right)| (left, Some(right)));
    let (ty, name) = declared.split_once(' ').expect("a parameter has a type and a name");
    let accepts = Accepts { default: default.and_then(|text| text.parse().ok()), ..Accepts::parse(ty) };
    let name = name.trim_end_matches("...").into();
    (Parameter { name, ty: accepts.types[0], is_optional: default.is_some() }, accepts)
}

impl Accepts {
    fn parse(text: &'static str) -> Accepts {
        let mut accepts = Accepts::default();
        if text.starts_with('"') {
            accepts.words = text.split('|').map(|word| word.trim_matches('"')).collect();
            return Accepts { types: vec![Type::TEXT], ..accepts };
        }
        for alternative in text.split('|') {
            let name = alternative.trim_end_matches("[]");
            accepts.is_angle |= name == "angle";
            accepts.is_query |= name == "query";
            accepts.is_generic |= name == "T";
            let ty = match name {
                "angle" => Type::DOUBLE,
                "point" => Type::DOUBLE.array(),
                "query" => Type::TEXT,
                "any" | "T" => Type::ANY,
                "void" => Type::VOID,
                "Shapes" => {
                    accepts.types.push(Type::SHAPE);
                    Type::SHAPE.array()
                }
                _ => Type::of(Base::named(name).expect("a signature names known types")),
            };
            accepts.types.push((0..alternative.matches("[]").count()).fold(ty, |ty, _| ty.array()));
        }
        accepts
    }
}
