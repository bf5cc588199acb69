//! Exact solids and sheets for psm: division, booleans, roofs and editing.
