//! Grids of heights.
