//! Members of arrays.

use indexmap::IndexMap;
use psm_geometry::memory::{self, Need};
use psm_model::Sum;
use rustc_hash::{FxBuildHasher, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::declare::{
    Accepts, Array, Context, FromValue, Generic, Mapped, Members, NewArray, PerMember, builtins, psm_type,
};
use crate::failure::{Failure, Result};
use crate::types::Type;
use crate::value::{Key, LONGEST, Value, too_long, with_capacity};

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

    /// The members from the lowest number up, or by a text from A to Z; equal ones keep their order. In it, `piece` is
    /// the member.
    #[example("int[] a = {1, 9, 5};", "a.sortBy(-piece) => {9, 5, 1}")]
    #[each]
    fn sortBy(this: Members, number: PerMember<SortKey>) -> NewArray<Generic> {
        let _room = memory::reserve(this.0.len(), 2 * size_of::<(SortKey, Value)>(), Need::Values);
        let mut keyed: Vec<_> = number.0.into_iter().zip(this.0).collect();
        keyed.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
        NewArray::of(keyed.into_iter().map(|(_, member)| Generic(member)))
    }

    /// A new array with this value for each member. In it, `piece` is the member.
    #[example("int[] a = {1, 5};", r#"a.map("W" + piece) => {W1, W5}"#)]
    #[each]
    fn map(this: Members, value: PerMember<Value>) -> Mapped {
        Mapped(value.0)
    }

    /// The sum of a number over the members. In it, `piece` is the member.
    #[example(r#"rules { bar :: split("x", {0.2, ~1}) { bay. }; }"#, r#"solids("bay").sum(piece.sx) => 1"#)]
    #[each]
    fn sum(this: Members, #[default(PerMember::PIECE)] number: PerMember<f64>) -> Result<f64> {
        let sum = Sum::of(number.0.into_iter());
        sum.is_finite().then_some(sum).ok_or_else(|| Failure::new("this sum is too large to be a finite number"))
    }

    /// The least of its numbers, or of a number that is worked out for each member.
    #[example("int[] a = {4, 1, 9};", "a.min() => 1")]
    #[each]
    fn min(this: Members, #[default(PerMember::PIECE)] number: PerMember<f64>) -> Result<f64> {
        number.0.into_iter().reduce(f64::min).ok_or_else(|| no_members("least"))
    }

    /// The greatest.
    #[example("int[] a = {4, 1, 9};", "a.max(-piece) => -1")]
    #[each]
    fn max(this: Members, #[default(PerMember::PIECE)] number: PerMember<f64>) -> Result<f64> {
        number.0.into_iter().reduce(f64::max).ok_or_else(|| no_members("greatest"))
    }

    /// The members without those that came before. Numbers are the same if they agree to nine decimals.
    #[example("double[] a = {0.3, 2, 0.1 + 0.2};", "a.distinct() => {0.3, 2}")]
    fn distinct(context: &mut Context, this: Array<Generic>) -> Result<Members> {
        context.spend_on(this.as_value())?;
        let (_room, mut seen) = (memory::reserve(this.len(), 2 * size_of::<Key>(), Need::Values), FxHashSet::default());
        let mut members: Vec<_> = this.as_value().members(Value::clone);
        members.retain(|member| seen.insert(Key::of(member)));
        Ok(Members(members))
    }

    /// The members in groups that have the same value, in the order in which those first come. In it, `piece` is the
    /// member.
    #[example("int[] a = {1, 2, 3, 4, 5};", "a.groupBy(piece % 2) => {{1, 3, 5}, {2, 4}}")]
    #[each]
    fn groupBy(context: &mut Context, this: Members, value: PerMember<Value>) -> Result<NewArray<Members>> {
        let _room = memory::reserve(this.0.len(), 2 * size_of::<(Key, Vec<Value>)>(), Need::Values);
        let mut groups = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for (member, value) in this.0.into_iter().zip(value.0) {
            context.spend_on(&value)?;
            groups.entry(Key::of(&value)).or_default().push(member);
        }
        Ok(NewArray::of(groups.into_values().map(Members)))
    }

    /// The position of the first member that is the same as this, as `distinct` sees it, or −1.
    #[example(r#"String[] a = {"hall", "bath"};"#, r#"a.indexOf("bath") => 1"#)]
    fn indexOf(context: &mut Context, this: Array<Generic>, member: Generic) -> Result<i64> {
        [this.as_value(), &member.0].into_iter().try_for_each(|value| context.spend_on(value))?;
        let wanted = Key::of(&member.0);
        Ok(this
            .as_value()
            .with_members(|members| members.iter().position(|one| Key::of(one) == wanted))
            .map_or(-1, |at| at as i64))
    }

    /// The members as one text, with the separator between them.
    #[example("int[] a = {1, 2, 3};", r#"a.join("-") => 1-2-3"#)]
    fn join(context: &mut Context, this: Array<Generic>, #[default("")] separator: &str) -> Result<String> {
        context.spend(this.len())?;
        let (members, separator): (Vec<_>, _) = (this.as_value().members(Value::clone), Value::from(separator));
        context.show(&Vec::from_iter(members.iter().flat_map(|member| [&separator, member]).skip(1)))
    }
);

fn no_members(what: &str) -> Failure {
    Failure::new(format!("an empty array has no {what} member")).hint("test its .length first")
}

/// Numbers come before texts. A text that spells a number is one, as GIS files often store them so.
struct SortKey(f64, String);

psm_type!(SortKey => Accepts::one_of(&[Type::DOUBLE, Type::TEXT]));

impl FromValue<'_> for SortKey {
    fn from_value(value: &Value) -> Result<Self> {
        let Value::Text(text) = value else { return Ok(SortKey(f64::from_value(value)? + 0.0, String::new())) };
        memory::claim(text.len(), Need::Text);
        Ok(match text.trim().parse::<f64>() {
            Ok(number) if number.is_finite() => SortKey(number + 0.0, String::new()),
            _ => {
                let letters = text.nfd().filter(|letter| !unicode_normalization::char::is_combining_mark(*letter));
                SortKey(f64::INFINITY, letters.flat_map(char::to_lowercase).collect())
            }
        })
    }
}
