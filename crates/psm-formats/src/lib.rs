//! File formats for psm: readers, writers and the picture renderer.
