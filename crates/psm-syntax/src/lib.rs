//! The psm language's syntax: source text in, syntax tree and diagnostics out.

pub mod ast;
mod diagnostic;
mod source;

pub use diagnostic::{Diagnostic, Severity, nearest_name};
pub use source::{FileId, SourceFile, Sources, Span};
