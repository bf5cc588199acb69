//! The psm checker, interpreter and built-ins.
