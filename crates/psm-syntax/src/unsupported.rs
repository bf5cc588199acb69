//! The errors for Java that psm does not have. Building the tree and explaining a failure both give them.

use crate::{Diagnostic, Span};

pub(crate) const REUSE_HINT: &str = "import the other grammar and use it as a successor";

pub(crate) fn not_part_of_psm(span: Span, what: &str, hint: &str) -> Diagnostic {
    Diagnostic::error(span, format!("{what} is Java that is not part of psm")).with_hint(hint)
}

pub(crate) fn class_library(import: Span) -> Diagnostic {
    not_part_of_psm(import, "the class library", "remove this import: maths, strings and arrays are built in")
}

/// The error for a Java keyword that psm lacks, or for `<` as the start of a generic type.
pub(crate) fn unsupported_java(word: &str, span: Span) -> Option<Diagnostic> {
    let (feature, hint) = match word {
        "try" | "catch" | "finally" | "throw" | "throws" => {
            ("exceptions", "stop with `error(message)` or `assert(condition, message)`")
        }
        "extends" | "implements" | "interface" | "abstract" | "super" | "Override" => ("inheritance", REUSE_HINT),
        "enum" => {
            ("enumerations", "use strings, as in `param String bond = \"running\" options(\"running\", \"stack\");`")
        }
        "synchronized" | "volatile" => ("threads", "leave it out: results are the same on any number of threads"),
        "null" => ("missing values", "use an empty array, or test a shape with `isEmpty`"),
        "<" => ("generics", "use an array, such as `Shape[] list = {};`, and `list.append(x)`"),
        "->" => ("lambdas", "write the condition with `piece`, as in `list.where(piece.sx > 1)`"),
        _ => return None,
    };
    Some(not_part_of_psm(span, &format!("`{word}` ({feature})"), hint))
}
