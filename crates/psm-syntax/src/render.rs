//! Draws a diagnostic: in full with its source lines, or on one line.

use std::fmt;
use std::ops::Range;

use ariadne::{Cache, Color, Config, Label, Report, ReportKind, Source};

use crate::lexer::is_line_break;
use crate::{Diagnostic, Severity, Sources, Span};

/// Characters kept before a span on a very long line, and of the span, and after it.
const CONTEXT: usize = 100;
/// Names kept at each end of a very long trail.
const TRAIL_ENDS: usize = 8;
/// Ends a place's own heading. ariadne adds a line and column after it, which are those in the excerpt.
const END_OF_PLACE: char = '\0';

impl Diagnostic {
    /// Several lines that show the source, ending with a line break.
    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let (kind, tint) = match self.severity {
            Severity::Error => ("error", Color::Red),
            Severity::Warning => ("warning", Color::Yellow),
        };
        let main = self.span.map(|span| (span, "here", tint));
        let related = self.related.iter().map(|(span, note)| (*span, note.as_str(), Color::Blue));
        let places: Vec<_> = main.into_iter().chain(related).collect();
        let excerpts = Excerpts(places.iter().map(|(span, ..)| Excerpt::new(sources, *span)).collect());
        let labels = places.iter().zip(&excerpts.0).enumerate().map(|(id, ((_, note, tint), excerpt))| {
            Label::new((id, excerpt.marked.clone()))
                .with_message(one_line(note))
                .with_color(*tint)
                .with_order(id as i32)
        });
        // The first line is written here, to be the same as in the short form.
        let heading = if colour { ariadne::Fmt::fg(kind, tint).to_string() } else { kind.into() };
        let mut drawn = Vec::new();
        Report::build(ReportKind::Error, (0, 0..0))
            .with_config(Config::new().with_color(colour))
            .with_labels(labels)
            .finish()
            .write(&excerpts, &mut drawn)
            .expect("writing to memory succeeds");

        let mut text = format!("{heading}: {}\n", printable(&self.counted_message()));
        for line in String::from_utf8_lossy(&drawn).lines().skip(1) {
            match line.split_once(END_OF_PLACE) {
                Some((place, rest)) => {
                    text.extend([place, rest.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit())])
                }
                None => text.push_str(line.trim_end()),
            }
            text.push('\n');
        }
        text.extend(self.hint.iter().map(|hint| format!("  hint: {}\n", printable(hint))));
        text.extend(self.trail_text().map(|trail| format!("  {}\n", one_line(&trail))));
        text
    }

    /// `file:line:column: error: message; hint; in rule > rule`, with no line break.
    pub fn render_short(&self, sources: &Sources) -> String {
        let place = self.span.map(|span| format!("{}: ", place(sources, span))).unwrap_or_default();
        let kind = if self.is_error() { "error" } else { "warning" };
        let children: Vec<_> =
            [Some(self.counted_message()), self.hint.clone(), self.trail_text()].into_iter().flatten().collect();
        one_line(&format!("{place}{kind}: {}", children.join("; ")))
    }

    fn counted_message(&self) -> String {
        if self.count > 1 { format!("{} ({} times)", self.message, self.count) } else { self.message.clone() }
    }

    fn trail_text(&self) -> Option<String> {
        let hidden = self.trail.len().saturating_sub(2 * TRAIL_ENDS);
        if hidden > 1 {
            let (first, last) = (&self.trail[..TRAIL_ENDS], &self.trail[TRAIL_ENDS + hidden..]);
            return Some(format!("in {} > … {hidden} more … > {}", first.join(" > "), last.join(" > ")));
        }
        (!self.trail.is_empty()).then(|| format!("in {}", self.trail.join(" > ")))
    }
}

fn place(sources: &Sources, span: Span) -> String {
    let (line, column) = sources.line_and_column(span);
    format!("{}:{line}:{column}", sources.file(span.file).name)
}

/// Control characters would break the line, or be obeyed by the terminal.
fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t' || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}

fn printable(text: &str) -> String {
    text.lines().map(one_line).collect::<Vec<_>>().join("\n  ")
}

/// The first line of a span, cut down to what fits on a screen.
struct Excerpt {
    place: String,
    source: Source,
    /// In characters.
    marked: Range<usize>,
}

impl Excerpt {
    fn new(sources: &Sources, span: Span) -> Self {
        let text = &sources.file(span.file).text;
        let (before, rest) = text.split_at(span.start as usize);
        let before = before.rsplit(is_line_break).next().unwrap_or_default().trim_start_matches('\u{FEFF}');
        let rest = rest.split(is_line_break).next().unwrap_or_default();
        let (marked, after) = rest.split_at(span.range().len().min(rest.len()));

        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((cut, _)) => format!("…{}", &before[cut..]),
            None => before.into(),
        };
        let clip = |text: &str| text.char_indices().nth(CONTEXT).map(|(cut, _)| format!("{}…", &text[..cut]));
        let (marked, after) = match clip(marked) {
            Some(clipped) => (clipped, String::new()),
            None => (marked.into(), clip(after).unwrap_or(after.into())),
        };
        // ariadne numbers a line by counting those above it.
        let lines_above = sources.line_and_column(span).0 - 1;
        let start = lines_above + before.chars().count();
        // The space at the end gives an empty span something to point at.
        let line = one_line(&format!("{before}{marked}{after} "));
        Excerpt {
            place: one_line(&place(sources, span)),
            source: Source::from("\n".repeat(lines_above) + &line),
            marked: start..start + marked.chars().count().max(1),
        }
    }
}

struct Excerpts(Vec<Excerpt>);

impl Cache<usize> for &Excerpts {
    type Storage = String;

    fn fetch(&mut self, id: &usize) -> Result<&Source, impl fmt::Debug> {
        self.0.get(*id).map(|excerpt| &excerpt.source).ok_or("no such place")
    }

    fn display<'a>(&self, id: &'a usize) -> Option<impl fmt::Display + 'a> {
        self.0.get(*id).map(|excerpt| format!("{}{END_OF_PLACE}", excerpt.place))
    }
}
