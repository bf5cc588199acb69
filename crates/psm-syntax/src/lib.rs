//! The psm language's syntax: source text in, syntax tree and diagnostics out.

pub mod ast;
mod attributes;
mod build;
mod diagnostic;
mod format;
mod grammar;
mod lexer;
mod limits;
mod mistakes;
mod parser;
mod render;
mod source;
mod units;
mod unsupported;

pub use attributes::{AttributeBlock, AttributeValue, parse_attributes};
pub use diagnostic::{Diagnostic, Severity, nearest_name};
pub use format::format;
pub use lexer::{KEYWORDS, Token, is_incomplete, tokens};
pub use limits::{MAX_NESTING, MAX_SOURCE_BYTES};
pub use parser::{Parsed, parse, parse_expression, parse_rules};
pub use source::{FileId, SourceFile, Sources, Span};
