//! The psm language's syntax tree, parser, formatter and diagnostics.
