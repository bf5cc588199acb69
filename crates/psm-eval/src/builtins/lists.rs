//! Members of arrays and strings.

use psm_geometry::memory::{self, Need};

use super::declare::{Array, Context, Generic, Members, NewArray, PerMember, builtins};
use crate::failure::Result;
use crate::value::{LONGEST, Value, too_long, with_capacity};

builtins!(
    /// How many members it has.
    #[example("int[] a = {4, 5};", "a.length => 2")]
    #[property]
    fn length(this: Array<Generic>) -> usize {
        this.len()
    }

    /// Adds a member at the end.
    #[example("int[] a = {1}; a.append(2);", "a => {1, 2}")]
    fn append(context: &mut Context, this: Array<Generic>, member: Generic) -> Result<()> {
        context.append(this, member)
    }

    /// A new array: these members, then those.
    #[example("int[] a = {1};", "a.concat({2, 3}) => {1, 2, 3}")]
    fn concat(context: &mut Context, this: Array<Generic>, more: Array<Generic>) -> Result<Members> {
        let length = this.len() + more.len();
        if length > LONGEST {
            return Err(too_long("array"));
        }
        context.spend(length)?;
        let mut all = with_capacity(length);
        for array in [this, more] {
            array.as_value().with_members(|members| all.extend_from_slice(members));
        }
        Ok(Members(all))
    }

    /// The members for which the condition holds. In it, `piece` is the member.
    #[example("int[] a = {1, 5, 9};", "a.where(piece > 2) => {5, 9}")]
    #[each]
    fn r#where(this: Members, condition: PerMember<bool>) -> Members {
        let (mut members, mut holds) = (this.0, condition.0.into_iter());
        members.retain(|_| holds.next() == Some(true));
        Members(members)
    }

    /// The members from the lowest number up; equal ones keep their order. In it, `piece` is the member.
    #[example("int[] a = {1, 9, 5};", "a.sortBy(-piece) => {9, 5, 1}")]
    #[each]
    fn sortBy(this: Members, number: PerMember<f64>) -> NewArray<Generic> {
        let _room = memory::reserve(this.0.len(), 2 * size_of::<Value>(), Need::Values);
        let mut keyed: Vec<_> = number.0.iter().map(|key| key + 0.0).zip(this.0).collect();
        keyed.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        NewArray::of(keyed.into_iter().map(|(_, member)| Generic(member)))
    }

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
);

/// Counts the steps of going through a string.
fn scanned<'t>(context: &mut Context, text: &'t str) -> Result<&'t str> {
    context.spend(text.len() / 64).map(|()| text)
}
