//! Sides and selectors as words in one string: `"bottom left"`.

use psm_geometry::{Direction, Selector, Selectors};
use smallvec::SmallVec;

use super::declare::{Accepts, FromValue, psm_type};
use crate::failure::{Failure, Result};
use crate::types::Type;
use crate::value::{Value, choice};

const SIDES: [&str; 6] = ["left", "right", "bottom", "top", "back", "front"];
const DIRECTIONS: [Direction; 6] =
    [Direction::LEFT, Direction::RIGHT, Direction::BOTTOM, Direction::TOP, Direction::BACK, Direction::FRONT];
/// Those that a face can have are the first.
const FACE_SELECTORS: usize = 11;

/// One bit for each word that is given.
fn bits_of(text: &str, words: &[&str]) -> Result<u32> {
    let mut given = text.split([' ', ',', '|']).filter(|word| !word.is_empty());
    let first = choice(given.next().unwrap_or_default(), words)?;
    given.try_fold(1 << first, |bits, word| Ok(bits | 1 << choice(word, words)?))
}

/// The checker has already read a string that is written out.
fn read(value: &Value, parse: fn(&str) -> Result<u32>) -> Result<u32> {
    if let Value::Text(text) = value { parse(text) } else { Ok(f64::from_value(value)? as u32) }
}

/// A side, an edge or a corner of a box.
#[derive(Clone, Copy)]
pub struct Sides(u32);

impl Sides {
    pub const NONE: Sides = Sides(0);

    fn parse(text: &str) -> Result<u32> {
        Ok(Sides::NONE.and(Sides(bits_of(text, &SIDES)?))?.0)
    }

    pub fn and(self, more: Sides) -> Result<Sides> {
        let all = self.0 | more.0;
        match (0..SIDES.len()).step_by(2).find(|low| all >> low & 3 == 3) {
            Some(low) => Err(Failure::new(format!(
                "\"{}\" and \"{}\" are opposite sides, so only one can be given",
                SIDES[low],
                SIDES[low + 1]
            ))
            .hint("`size` changes a shape's size")),
            None => Ok(Sides(all)),
        }
    }

    pub fn directions(self) -> SmallVec<[Direction; 3]> {
        (0..DIRECTIONS.len()).filter(|at| self.0 >> at & 1 == 1).map(|at| DIRECTIONS[at]).collect()
    }
}

psm_type!(Sides => Accepts::one_of(&[Type::TEXT])
    .called(r#""left"|"right"|"bottom"|"top"|"back"|"front""#)
    .read_early(|text| Sides::parse(text).map(Value::from)));

impl FromValue<'_> for Sides {
    fn from_value(value: &Value) -> Result<Self> {
        read(value, Sides::parse).map(Sides)
    }
}

/// The faces that any of some selectors matches.
#[derive(Clone, Copy)]
pub struct Faces(u32);

impl Faces {
    fn parse(text: &str) -> Result<u32> {
        bits_of(text, &Selector::NAMES.map(|(name, _)| name)[..FACE_SELECTORS])
    }

    pub fn include(self, face: Selectors) -> bool {
        Selector::NAMES.iter().enumerate().any(|(at, (_, selector))| self.0 >> at & 1 == 1 && face.contains(*selector))
    }
}

psm_type!(Faces => Accepts::one_of(&[Type::TEXT]).read_early(|text| Faces::parse(text).map(Value::from)));

impl FromValue<'_> for Faces {
    fn from_value(value: &Value) -> Result<Self> {
        read(value, Faces::parse).map(Faces)
    }
}
