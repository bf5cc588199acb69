//! The derived tree of a psm run: queries and quantities.
