//! Where the comments of a text are, and which code they belong to.

use std::ops::Range;

use psm_syntax::Span;

/// The bytes of each comment.
pub fn find(text: &str) -> Vec<Range<usize>> {
    psm_syntax::tokens(text).filter(|(token, _)| token.is_comment()).map(|(_, bytes)| bytes).collect()
}

pub fn texts(text: &str) -> Vec<&str> {
    find(text).into_iter().map(|bytes| text[bytes].trim_end()).collect()
}

/// The parts of an entry at these places, each with the comments before it and those that end its line.
/// The first part also gets the `earlier` comments, and the last one those that are left.
pub fn commented_parts(earlier: &str, entry: &str, spans: &[Span]) -> Vec<String> {
    let (comments, mut taken) = (find(entry), 0);
    let mut parts = Vec::new();
    for (at, span) in spans.iter().enumerate() {
        let (start, end) = (span.start as usize, line_end(entry, &comments, span.end as usize));
        let mut lines = if at == 0 { texts(earlier) } else { Vec::new() };
        lines.extend(texts(&entry[taken..start]));
        lines.push(&entry[start..end]);
        if at + 1 == spans.len() {
            lines.extend(texts(&entry[end..]));
        }
        parts.push(lines.join("\n"));
        taken = end;
    }
    parts
}

/// The end of the comments that follow a place on its line, unless code follows them.
pub fn line_end(text: &str, comments: &[Range<usize>], place: usize) -> usize {
    let mut end = place;
    for comment in &comments[comments.partition_point(|comment| comment.start < place)..] {
        if !text[end..comment.start].chars().all(is_blank) {
            break;
        }
        end = comment.end;
    }
    let next = text[end..].trim_start_matches(is_blank).chars().next();
    if matches!(next, None | Some('\n' | '\r')) { end } else { place }
}

pub fn is_blank(letter: char) -> bool {
    matches!(letter, ' ' | '\t')
}

pub fn starts_line(text: &str, place: usize) -> bool {
    matches!(text[..place].trim_end_matches(is_blank).chars().next_back(), None | Some('\n' | '\r'))
}
