//! Comments outlive the code around them: no edit of a draft loses one.

use psm_syntax::Span;

use super::comments::texts;
use super::draft::Draft;
use super::pending::MARK;

impl Draft {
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
        let lines: Vec<_> =
            texts(&self.text[whole.clone()]).into_iter().filter(|&text| text != MARK).map(plain).collect();
        if lines.is_empty() { self.erased(whole) } else { self.with_lines_for(whole, &lines.join("\n")) }
    }
}
