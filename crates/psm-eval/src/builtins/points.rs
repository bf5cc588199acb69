//! Points as vectors: their products, and what the operators do with them.

use glam::{DVec2, DVec3, dvec3};
use smallvec::SmallVec;

use super::declare::{Array, Context, Finite, FromValue, PsmType, builtins, psm_type};
use crate::failure::{Failure, Result};
use crate::machine::Call;
use crate::machine::ir::Arithmetic;
use crate::value::Value;

builtins!(
    /// The dot product of two points, taken as vectors.
    #[example("dot({1, 2, 3}, {0, 1, 1}) => 5")]
    fn dot(context: &mut Context, a: Array<f64>, b: Array<f64>) -> Result<f64> {
        let products = pairwise(context, Arithmetic::Multiply, a.as_value(), b.as_value())?;
        products.into_iter().try_fold(0.0, |sum, product| Arithmetic::Add.checked(sum, product))
    }

    /// Their cross product, which is square to both. A plan point is taken as the point of the world where it lies.
    #[example("cross({1, 0, 0}, {0, 1, 0}) => {0, 0, 1}")]
    fn cross(a: Point, b: Point) -> Finite<DVec3> {
        Finite(a.0.cross(b.0) + 0.0)
    }

    /// Its length as a vector. `norm(b - a)` is the distance between two points, and `v / norm(v)` a unit direction.
    #[example("norm({3, 4}) => 5")]
    fn norm(context: &mut Context, a: Vec<f64>) -> Result<f64> {
        context.spend(a.len())?;
        let length = a.into_iter().fold(0.0, libm::hypot);
        length.is_finite().then_some(length).ok_or_else(|| Failure::new("this point is too far away to be finite"))
    }
);

/// In the world. A program may give it as a plan point.
#[derive(Clone, Copy)]
pub struct Point(pub DVec3);

psm_type!(Point => <DVec3 as PsmType>::ACCEPTS);

impl FromValue<'_> for Point {
    fn from_value(value: &Value) -> Result<Self> {
        match Array::<f64>::from_value(value)?.len() {
            2 => DVec2::from_value(value).map(|plan| Point(dvec3(plan.x, 0.0, 0.0 - plan.y))),
            3 => DVec3::from_value(value).map(Point),
            count => Err(Failure::new(format!(
                "a point is {{east, north}} or {{x, y, z}}, but this one has {count} numbers"
            ))),
        }
    }
}

/// The checker adds the calls to these. Either operand of a product may be a number.
pub type Operator = fn(&mut Call) -> Result<Value>;

pub fn add(call: &mut Call) -> Result<Value> {
    apply(call, Arithmetic::Add)
}

pub fn subtract(call: &mut Call) -> Result<Value> {
    apply(call, Arithmetic::Subtract)
}

pub fn multiply(call: &mut Call) -> Result<Value> {
    apply(call, Arithmetic::Multiply)
}

pub fn divide(call: &mut Call) -> Result<Value> {
    apply(call, Arithmetic::Divide)
}

fn apply(call: &mut Call, operator: Arithmetic) -> Result<Value> {
    Context::enter(call, |context, arguments| {
        pairwise(context, operator, arguments.take("left")?, arguments.take("right")?).map(Value::array)
    })
}

fn pairwise(context: &mut Context, operator: Arithmetic, left: &Value, right: &Value) -> Result<SmallVec<[f64; 3]>> {
    let [a, b]: [SmallVec<[f64; 3]>; 2] = [left, right].map(|side| side.members(Value::number));
    let count = match (left, right) {
        (Value::Array(_), Value::Array(_)) if a.len() != b.len() => {
            return Err(Failure::new(format!(
                "one of these points has {} numbers, and the other {}",
                a.len(),
                b.len()
            ))
            .hint("the plan point {east, north} lies at {east, 0, -north} in the world"));
        }
        (Value::Array(_), _) => a.len(),
        _ => b.len(),
    };
    context.spend(count / 16)?;
    let pairs = a.iter().cycle().zip(b.iter().cycle()).take(count);
    pairs.map(|(&a, &b)| Ok(operator.checked(a, b)? + 0.0)).collect()
}
