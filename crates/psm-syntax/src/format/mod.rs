//! The formatter. It changes only the space between tokens, and keeps the author's line breaks.

mod pieces;

use std::collections::BTreeMap;

use pieces::{Construct, Piece, are_spaced, pieces};
use unicode_width::UnicodeWidthStr;

use crate::grammar::Rule;
use crate::lexer::is_line_break;
use crate::parser::read_strictly;
use crate::{Diagnostic, FileId, Token};

const INDENT: usize = 4;
/// Nothing is lined up beyond this column, so one long line cannot push its neighbours off the screen.
const WIDEST_ALIGNMENT: usize = 60;
const LAST_COMMENT_COLUMN: usize = 100;

/// The text laid out in the standard way, or its syntax errors.
pub fn format(file: FileId, text: &str) -> Result<String, Vec<Diagnostic>> {
    let pieces = read_strictly(file, text, Rule::file, |builder, root| {
        builder.file(root.clone());
        pieces(text, root)
    })?;
    let mut page = Page { pieces: &pieces, padding: rule_padding(&pieces), places: Vec::new(), lines: Vec::new() };
    for position in 0..pieces.len() {
        page.write(position);
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(join(&page.lines, line_end))
}

#[derive(Default)]
struct Line {
    indent: usize,
    text: String,
    width: usize,
    /// A `//` comment after the code.
    comment: Option<String>,
}

impl Line {
    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.width += text.width();
    }
}

/// Where a piece was written.
#[derive(Clone, Copy)]
struct Place {
    column: usize,
    line_indent: usize,
}

struct Page<'a> {
    pieces: &'a [Piece<'a>],
    /// Extra spaces before the first colon of a rule, by the colon's position.
    padding: BTreeMap<usize, usize>,
    places: Vec<Place>,
    lines: Vec<Line>,
}

impl Page<'_> {
    fn write(&mut self, position: usize) {
        let piece = &self.pieces[position];
        let starts_line = position == 0 || piece.line_breaks() > 0;
        if starts_line {
            if position > 0 && piece.line_breaks() > 1 {
                self.lines.push(Line::default());
            }
            self.start_line(self.indent(position));
        }
        let line = self.lines.last_mut().expect("the first piece starts a line");
        let is_line_comment = matches!(piece.token, Token::LineComment | Token::DocComment);
        if !starts_line && !is_line_comment {
            let spaces = usize::from(are_spaced(&self.pieces[position - 1], piece));
            line.push(&" ".repeat(spaces + self.padding.get(&position).unwrap_or(&0)));
        }
        self.places.push(Place { column: line.width, line_indent: line.indent });
        match piece.token {
            Token::BlockComment => self.write_block_comment(piece.text),
            _ if is_line_comment && !starts_line => line.comment = Some(piece.text.trim_end().into()),
            _ => line.push(piece.text.trim_end()),
        }
    }

    fn start_line(&mut self, indent: usize) {
        self.lines.push(Line { indent, text: " ".repeat(indent), width: indent, comment: None });
    }

    /// A column of stars moves with the comment. Any other layout inside it is the author's own.
    fn write_block_comment(&mut self, comment: &str) {
        let has_stars = comment.lines().skip(1).all(|row| row.trim_start().starts_with('*'));
        let indent = self.places[self.places.len() - 1].line_indent;
        for (number, row) in comment.lines().enumerate() {
            if number > 0 {
                self.lines.push(Line { indent, ..Line::default() });
            }
            let line = self.lines.last_mut().expect("the comment has a line");
            if number > 0 && has_stars {
                line.push(&(" ".repeat(indent + 1) + row.trim()));
            } else {
                line.push(row.trim_end_matches(|last| is_line_break(last) || last == ' '));
            }
        }
    }

    /// For a piece that starts a line.
    fn indent(&self, position: usize) -> usize {
        let piece = &self.pieces[position];
        let Construct { rule, first } = piece.inside;
        if rule == Rule::file {
            return 0;
        }
        let outer = self.places[first].line_indent;
        let is_brace_of_block = piece.starts == Some(Rule::open_brace)
            || piece.starts == Some(Rule::block) && !matches!(rule, Rule::block | Rule::case);
        let resumes_statement = matches!(piece.starts, Some(Rule::else_word | Rule::while_word));
        if piece.token.is_closing() || is_brace_of_block || resumes_statement {
            return outer;
        }
        let column_of = |position: usize| self.places.get(position).map(|place| place.column);
        let lined_up = match rule {
            Rule::chain => column_of(first),
            Rule::choice if piece.starts == Some(Rule::otherwise_word) => column_of(first),
            Rule::choice => column_of(first).map(|column| column + INDENT),
            Rule::arguments
            | Rule::parameters
            | Rule::array
            | Rule::successors
            | Rule::arms
            | Rule::lots
            | Rule::inlined => {
                let item = &self.pieces[first + 1];
                column_of(first + 1).filter(|_| item.line_breaks() == 0 && !item.token.is_comment())
            }
            _ => None,
        };
        lined_up.filter(|column| *column <= WIDEST_ALIGNMENT).unwrap_or(outer + INDENT)
    }
}

/// What lines up the `::` of each block. A rule with a condition joins in, but its parameters widen nothing.
fn rule_padding(pieces: &[Piece]) -> BTreeMap<usize, usize> {
    let mut widest = BTreeMap::new();
    let mut heads = Vec::new();
    for (start, name) in pieces.iter().enumerate() {
        if name.starts != Some(Rule::shape_rule) || name.line_breaks() == 0 {
            continue;
        }
        let mut width = name.text.width();
        for (position, piece) in pieces.iter().enumerate().skip(start + 1) {
            if piece.line_breaks() > 0 || piece.token.is_comment() || width > WIDEST_ALIGNMENT {
                break;
            }
            if matches!(piece.token, Token::Colon | Token::DoubleColon) && piece.inside.first == start {
                let block: &mut usize = widest.entry(name.inside.first).or_default();
                if piece.token == Token::DoubleColon || position == start + 1 {
                    *block = width.max(*block);
                }
                heads.push((position, name.inside.first, width));
                break;
            }
            width += usize::from(are_spaced(&pieces[position - 1], piece)) + piece.text.width();
        }
    }
    heads.into_iter().map(|(colon, block, width)| (colon, widest[&block].saturating_sub(width))).collect()
}

/// Also lines up the comments that end neighbouring lines.
fn join(lines: &[Line], line_end: &str) -> String {
    let joins_in = |line: &Line| line.comment.is_some() && line.width < LAST_COMMENT_COLUMN;
    let mut text = String::new();
    for run in lines.chunk_by(|above, below| joins_in(above) && joins_in(below)) {
        let column = run.iter().map(|line| line.width).max().unwrap_or(0) + 1;
        for line in run {
            text.push_str(&line.text);
            if let Some(comment) = &line.comment {
                text.extend([&" ".repeat(column - line.width), comment.as_str()]);
            }
            text.push_str(line_end);
        }
    }
    text
}
