//! The text of ISO 10303-21, which IFC files are written in.

use std::fmt::{self, Arguments, Display, Formatter};
use std::io::{self, Write};

use glam::{DVec2, DVec3};
use uuid::Uuid;

/// Numbers entities as it writes them.
pub struct Step<'a> {
    out: &'a mut dyn Write,
    count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entity(u64);

impl<'a> Step<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Step { out, count: 0 }
    }

    pub fn add(&mut self, entity: Arguments) -> io::Result<Entity> {
        self.count += 1;
        writeln!(self.out, "#{}={entity};", self.count)?;
        Ok(Entity(self.count))
    }
}

/// Writes an entity, given as for `format!`, and yields its number.
macro_rules! add {
    ($step:expr, $($entity:tt)*) => { $step.add(format_args!($($entity)*))? };
}
pub(super) use add;

impl Display for Entity {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "#{}", self.0)
    }
}

pub struct List<I>(pub I);

impl<I: IntoIterator<Item: Display> + Clone> Display for List<I> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("(")?;
        for (at, item) in self.0.clone().into_iter().enumerate() {
            write!(out, "{}{item}", if at == 0 { "" } else { "," })?;
        }
        out.write_str(")")
    }
}

/// Always with a point, and with a capital E.
#[derive(Clone, Copy)]
pub struct Real(pub f64);

impl Display for Real {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut buffer = ryu::Buffer::new();
        let text = buffer.format(self.0 + 0.0);
        match text.split_once('e') {
            Some((digits, power)) => write!(out, "{digits}{}E{power}", if digits.contains('.') { "" } else { "." }),
            None => out.write_str(text),
        }
    }
}

/// A point or direction of psm's, with z up and without the noise of rounding.
pub fn triple(vector: DVec3) -> List<[Real; 3]> {
    List(crate::axes::z_up(vector).to_array().map(|number| Real(psm_draw::text::rounded(number))))
}

pub fn pair(point: DVec2) -> List<[Real; 2]> {
    List(point.to_array().map(|number| Real(psm_draw::text::rounded(number))))
}

pub struct Text<'a>(pub &'a str);

impl<'a> Text<'a> {
    /// Cut to the 255 characters that a name may have.
    pub fn label(text: &'a str) -> Self {
        Text(text.char_indices().nth(255).map_or(text, |(end, _)| &text[..end]))
    }
}

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str("'")?;
        for character in self.0.chars() {
            match character {
                '\'' | '\\' => write!(out, "{character}{character}"),
                ' '..='~' => write!(out, "{character}"),
                ..='\u{FFFF}' => write!(out, "\\X2\\{:04X}\\X0\\", u32::from(character)),
                _ => write!(out, "\\X4\\{:08X}\\X0\\", u32::from(character)),
            }?;
        }
        out.write_str("'")
    }
}

/// Made from names alone, so that the same thing has the same id in every run.
#[derive(Clone, Copy)]
pub struct GlobalId(Uuid);

impl GlobalId {
    pub fn of_project(name: &str) -> GlobalId {
        GlobalId(Uuid::NAMESPACE_OID).child(&format!("psm/{name}"))
    }

    pub fn child(self, name: &str) -> GlobalId {
        GlobalId(Uuid::new_v5(&self.0, name.as_bytes()))
    }
}

impl Display for GlobalId {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$";
        let digit = |place: u32| char::from(DIGITS[(self.0.as_u128() >> (6 * place)) as usize & 63]);
        write!(out, "'{}'", (0..22).rev().map(digit).collect::<String>())
    }
}
