//! The psm language's syntax: source text in, syntax tree and diagnostics out.
//!
//! Start with the grammar in `psm.pest` and the tree in [`ast`], then [`parse`] in `parser.rs`. Each layer uses only
//! itself and those before it:
//!
//! 1. `source`, `diagnostic`, `lexer` and `render`: places in text, tokens, and messages about them.
//! 2. `grammar`, and [`ast`] with its `forms`, and what the next two share: `limits`, `units` and `unsupported`.
//! 3. `build` turns pest's nodes into the tree. Its files call each other as the grammar's rules do.
//! 4. `mistakes` explains where pest stopped, and repairs the text so that it can go on.
//! 5. `parser` runs those in a loop, and `attributes` and `format` use it.

#![warn(missing_docs)]

pub mod ast;
mod attributes;
mod build;
mod diagnostic;
mod format;
mod forms;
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
pub use forms::{Branching, StageKind};
pub use lexer::{KEYWORDS, Token, is_incomplete, tokens};
pub use limits::{MAX_NESTING, MAX_SOURCE_BYTES};
pub use parser::{Parsed, parse, parse_expression, parse_rules};
pub use source::{FileId, SourceFile, Sources, Span};
