//! Counting on the indices in a text that was written as if it came first in its file.

use psm_draw::text::PushText;

/// With what follows it.
pub(crate) fn leading_number(text: &[u8]) -> (usize, &[u8]) {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    (
        digits.iter().fold(0, |number: usize, digit| number.wrapping_mul(10).wrapping_add(usize::from(digit - b'0'))),
        rest,
    )
}

/// Copies `text`, and adds to each whole number in it what `shift` gives for the byte before that.
pub(crate) fn push_shifted(out: &mut Vec<u8>, mut text: &[u8], mut shift: impl FnMut(u8) -> usize) {
    while let [mark, rest @ ..] = text {
        out.push(*mark);
        text = rest;
        if rest.first().is_some_and(u8::is_ascii_digit) {
            let number;
            (number, text) = leading_number(rest);
            out.push_integer(number.wrapping_add(shift(*mark)));
        }
    }
}
