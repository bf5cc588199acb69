//! psm, a shape-grammar language for solids.
