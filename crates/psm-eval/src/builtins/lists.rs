//! Members of arrays and strings.

use psm_geometry::memory::{self, Need};

use super::{Action, Call, Entry, entry, function};
use crate::failure::Result;
use crate::value::{LONGEST, Value, room_for, too_long};

pub const ENTRIES: &[Entry] = &[
    function("int T[].length", "How many members it has.", "int[] a = {4, 5};\na.length => 2", |call| {
        Ok(call.at(0).with_members(<[Value]>::len).into())
    }),
    function(
        "void T[].append(T member)",
        "Adds a member at the end.",
        "int[] a = {1}; a.append(2);\na => {1, 2}",
        append,
    ),
    function(
        "T[] T[].concat(T[] more)",
        "A new array: these members, then those.",
        "int[] a = {1};\na.concat({2, 3}) => {1, 2, 3}",
        concat,
    ),
    entry(
        "T[] T[].where(boolean condition)",
        "The members for which the condition holds. In it, `piece` is the member.",
        "int[] a = {1, 5, 9};\na.where(piece > 2) => {5, 9}",
        Action::Each(|mut members, holds| {
            let mut holds = holds.iter();
            members.retain(|_| holds.next().is_some_and(Value::truth));
            Ok(members.into())
        }),
    ),
    entry(
        "T[] T[].sortBy(double number)",
        "The members from the lowest number up; equal ones keep their order. In it, `piece` is the member.",
        "int[] a = {1, 9, 5};\na.sortBy(-piece) => {9, 5, 1}",
        Action::Each(|members, keys| {
            let _room = memory::reserve(members.len(), 2 * size_of::<Value>(), Need::Values);
            let mut keyed: Vec<_> = keys.iter().map(|key| key.number() + 0.0).zip(members).collect();
            keyed.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            Ok(Value::array(keyed.into_iter().map(|(_, member)| member)))
        }),
    ),
    function("int String.length", "How many characters it has.", "\"façade\".length => 6", length),
    function("int String.length()", "The same, as Java writes it.", "\"wall\".length() => 4", length),
    function("boolean String.equals(String other)", "The same as `==`.", "\"a\".equals(\"a\") => true", |call| {
        compared(call, |own, other| own == other)
    }),
    function(
        "boolean String.contains(String part)",
        "Whether the part is in it.",
        "\"doorway\".contains(\"way\") => true",
        |call| compared(call, |own, part| own.contains(part)),
    ),
    function(
        "boolean String.startsWith(String part)",
        "Whether it starts so.",
        "\"doorway\".startsWith(\"way\") => false",
        |call| compared(call, |own, part| own.starts_with(part)),
    ),
];

fn append(call: &mut Call) -> Result<Value> {
    let (whole, member) = (call.at(0).clone(), call.at(1).clone());
    call.machine.note_member(&whole, None, &member);
    if let Value::Array(array) = whole {
        let mut members = array.write();
        if members.len() >= LONGEST {
            return Err(too_long("array"));
        }
        memory::grow(&mut members, 1, Need::Values);
        members.push(member);
    }
    Ok(Value::Unset)
}

fn concat(call: &mut Call) -> Result<Value> {
    let length = call.arguments().iter().map(|array| array.with_members(<[Value]>::len)).sum();
    if length > LONGEST {
        return Err(too_long("array"));
    }
    call.spend(length)?;
    let mut all = room_for(length);
    call.arguments().iter().for_each(|array| array.with_members(|members| all.extend_from_slice(members)));
    Ok(all.into())
}

fn length(call: &mut Call) -> Result<Value> {
    call.spend(call.text(0).len() / 64)?;
    Ok(call.text(0).chars().count().into())
}

fn compared(call: &mut Call, test: fn(&str, &str) -> bool) -> Result<Value> {
    call.spend(call.text(0).len() / 64)?;
    Ok(test(call.text(0), call.text(1)).into())
}
