//! Numbers as people and spreadsheets write them: `1,234.5`, `1.234,5`, `1 234,5`, `25%`.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// Itself, and what then parts the thousands.
    fn signs(self) -> (char, char) {
        if self == DecimalMark::Point { ('.', ',') } else { (',', '.') }
    }
}

/// A number with a decimal point or comma. One that is written `1,234` is taken to have a decimal comma.
pub fn parse_number(text: &str) -> Option<f64> {
    parse_figure(text.trim(), None)
}

/// `usual` decides `1.234` and `1,234`. If it is missing, either sign is the decimal mark.
pub(crate) fn parse_figure(text: &str, usual: Option<DecimalMark>) -> Option<f64> {
    let first = usual.unwrap_or(if text.contains(',') { DecimalMark::Comma } else { DecimalMark::Point });
    [first, DecimalMark::Point, DecimalMark::Comma].into_iter().find_map(|mark| read(text, mark))
}

/// The mark of a number that can be read in only one way.
pub(crate) fn decimal_mark_of(text: &str) -> Option<DecimalMark> {
    match (read(text, DecimalMark::Point), read(text, DecimalMark::Comma)) {
        (Some(_), None) => Some(DecimalMark::Point),
        (None, Some(_)) => Some(DecimalMark::Comma),
        _ => None,
    }
}

fn read(text: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, thousands) = mark.signs();
    let (text, divisor) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent.trim_end(), 100.0));
    let (sign, digits) =
        text.strip_prefix(['-', '−']).map_or(("", text.strip_prefix('+').unwrap_or(text)), |rest| ("-", rest));
    let (whole, fraction) = digits.split_at(digits.find([decimal, 'e', 'E']).unwrap_or(digits.len()));
    let groups: Vec<_> = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let is_grouped = |first: &str, others: &[&str]| {
        (1..=3).contains(&first.len()) && !first.starts_with('0') && others.iter().all(|group| group.len() == 3)
    };
    let are_digits = groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    if !are_digits || groups.len() > 1 && !is_grouped(groups[0], &groups[1..]) || fraction.contains(thousands) {
        return None;
    }
    let number: f64 = format!("{sign}{}{}", groups.concat(), fraction.replace(decimal, ".")).parse().ok()?;
    number.is_finite().then_some(number / divisor + 0.0)
}
