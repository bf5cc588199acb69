//! Comments outlive the code around them: no edit of a draft loses one.

use std::ops::Range;

use psm_syntax::Span;

use super::draft::Draft;

/// The bytes of each comment.
pub fn find(text: &str) -> Vec<Range<usize>> {
    psm_syntax::tokens(text).filter(|(token, _)| token.is_comment()).map(|(_, bytes)| bytes).collect()
}

fn texts(text: &str) -> Vec<&str> {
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
fn line_end(text: &str, comments: &[Range<usize>], place: usize) -> usize {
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

impl Draft {
    /// With the comment lines directly above it, and the comments that end its last line.
    pub fn with_comments(&self, span: Span) -> Range<usize> {
        let mut start = span.start as usize;
        for comment in self.comments[..self.comments.partition_point(|comment| comment.end <= start)].iter().rev() {
            if self.text[comment.end..start].trim_matches(is_blank) != "\n" || !starts_line(&self.text, comment.start) {
                break;
            }
            start = comment.start;
        }
        start..self.line_end(span.end as usize)
    }

    pub fn line_end(&self, place: usize) -> usize {
        line_end(&self.text, &self.comments, place)
    }

    /// With `new` in place of the code there. Comments that `new` does not repeat go above it, or still end its line.
    pub fn replacing(&self, span: Span, new: &str) -> Draft {
        let (whole, repeated) = (self.with_comments(span), texts(new));
        let [mut lines, mut behind] = [whole.start..span.end as usize, span.end as usize..whole.end].map(|bytes| {
            texts(&self.text[bytes]).into_iter().filter(|old| !repeated.contains(old)).collect::<Vec<_>>()
        });
        if lines.is_empty() && behind.is_empty() && repeated.is_empty() {
            return self.spliced(whole, new);
        }
        if repeated.last().is_some_and(|last| new.trim_end().ends_with(last)) {
            lines.append(&mut behind);
        }
        lines.push(new);
        self.with_lines_for(whole, &[lines.join("\n"), behind.join(" ")].join(" "))
    }

    /// Without the code there. Its comments stay, but as plain ones, which do not document the next declaration.
    pub fn without(&self, span: Span) -> Draft {
        let whole = self.with_comments(span);
        let plain = |comment: &str| match comment.strip_prefix("///") {
            Some(rest) if !rest.starts_with('/') => format!("//{rest}"),
            _ => comment.into(),
        };
        let lines: Vec<_> = texts(&self.text[whole.clone()]).into_iter().map(plain).collect();
        if lines.is_empty() { self.erased(whole) } else { self.with_lines_for(whole, &lines.join("\n")) }
    }
}
