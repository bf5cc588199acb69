//! Members of strings.

use psm_geometry::memory::{self, Need};

use super::declare::{Context, FromValue, NewArray, Text, builtins};
use crate::failure::{Failure, Result, counted};
use crate::value::{LONGEST, Value, quoted, too_long};

builtins!(
    /// How many characters it has.
    #[example(r#""façade".length => 6"#)]
    #[property]
    fn length(context: &mut Context, this: &str) -> Result<usize> {
        Ok(scanned(context, this)?.chars().count())
    }

    /// The same, as Java writes it.
    #[example(r#""wall".length() => 4"#)]
    fn length(context: &mut Context, this: &str) -> Result<usize> {
        Ok(scanned(context, this)?.chars().count())
    }

    /// The same as `==`.
    #[example(r#""a".equals("a") => true"#)]
    fn equals(context: &mut Context, this: &str, other: &str) -> Result<bool> {
        Ok(scanned(context, this)? == other)
    }

    /// Whether the part is in it.
    #[example(r#""doorway".contains("way") => true"#)]
    fn contains(context: &mut Context, this: &str, part: &str) -> Result<bool> {
        Ok(scanned(context, this)?.contains(part))
    }

    /// Whether it starts so.
    #[example(r#""doorway".startsWith("way") => false"#)]
    fn startsWith(context: &mut Context, this: &str, part: &str) -> Result<bool> {
        Ok(scanned(context, this)?.starts_with(part))
    }

    /// Whether it ends so.
    #[example(r#""doorway".endsWith("way") => true"#)]
    fn endsWith(context: &mut Context, this: &str, part: &str) -> Result<bool> {
        Ok(scanned(context, this)?.ends_with(part))
    }

    /// How many characters come before the part, or −1 if it is not there.
    #[example(r#""doorway".indexOf("way") => 4"#)]
    fn indexOf(context: &mut Context, this: &str, part: &str) -> Result<i64> {
        Ok(scanned(context, this)?.find(part).map_or(-1, |at| this[..at].chars().count() as i64))
    }

    /// What lies between the separators, empty parts too. With `""`, each character. The separator is plain text.
    #[example(r#""1.2.04".split(".") => {1, 2, 04}"#)]
    fn split(context: &mut Context, this: &str, separator: &str) -> Result<NewArray<Text>> {
        context.spend(this.len() / 64 + this.matches(separator).count())?;
        Ok(NewArray::of(this.split(separator).filter(|part| !separator.is_empty() || !part.is_empty()).map(Text::from)))
    }

    /// With `new` in every place where `old` stands.
    #[example(r#""A-1-2".replace("-", ".") => A.1.2"#)]
    fn replace(context: &mut Context, this: &str, old: &str, new: &str) -> Result<String> {
        let count = scanned(context, this)?.matches(old).count();
        let length = (this.len() - count * old.len()).saturating_add(count.saturating_mul(new.len()));
        if length > LONGEST {
            return Err(too_long("string"));
        }
        context.spend(length / 64)?;
        let _room = memory::reserve(length, 2, Need::Text);
        Ok(this.replace(old, new))
    }

    /// The characters from `from`, counted from 0, up to but without `to`; to the end if that is left out.
    #[example(r#""façade".substring(2, 4) => ça"#)]
    fn substring(context: &mut Context, this: &str, from: i64, to: Option<i64>) -> Result<String> {
        let count = scanned(context, this)?.chars().count();
        let to = to.unwrap_or(count as i64);
        if from < 0 || from > to || to > count as i64 {
            let has = counted(count, "character");
            return Err(Failure::new(format!(
                "there is no part from {from} to {to} in {}: it has {has}",
                quoted(this)
            )));
        }
        Ok(this.chars().take(to as usize).skip(from as usize).collect())
    }

    /// In capitals.
    #[example(r#""Café".toUpperCase() => CAFÉ"#)]
    fn toUpperCase(context: &mut Context, this: &str) -> Result<String> {
        Ok(scanned(context, this)?.to_uppercase())
    }

    /// In small letters.
    #[example(r#""Café".toLowerCase() => café"#)]
    fn toLowerCase(context: &mut Context, this: &str) -> Result<String> {
        Ok(scanned(context, this)?.to_lowercase())
    }

    /// Without the space at its ends.
    #[example(r#"" oak ".trim().length => 3"#)]
    fn trim(context: &mut Context, this: &str) -> Result<Text> {
        Ok(scanned(context, this)?.trim().into())
    }

    /// The number that the text spells, with a decimal point or a decimal comma.
    #[example(r#"number("12,5") * 2 => 25"#)]
    fn number(context: &mut Context, text: &Value) -> Result<f64> {
        let Value::Text(text) = text else { return f64::from_value(text) };
        psm_import::parse_number(scanned(context, text)?).ok_or_else(|| {
            Failure::new(format!("{} is not a number", quoted(text)))
                .hint("`replace` or `split` can take a unit off it")
        })
    }
);

/// Counts the steps of going through a string.
fn scanned<'t>(context: &mut Context, text: &'t str) -> Result<&'t str> {
    context.spend(text.len() / 64).map(|()| text)
}
