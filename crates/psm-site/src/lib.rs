//! Site layout for psm: angle fields, packing and block division.
