//! `psm._native`: `psm-lang` for Python. What users call is in the folder `psm`, which is typed by `_native.pyi`.
//!
//! Options arrive as the command's flags, and small results leave as JSON, so both are what the command's are. All work
//! goes through `worker`, which keeps it off Python's thread.

#![cfg(feature = "module")]

mod array;
mod city;
mod elements;
mod json;
mod meshes;
mod messages;
mod model;
mod program;
mod sweep;
mod worker;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        array::Array,
        city::City,
        model::Model,
        program::{Engine, Program},
        sweep::Sweep,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| psm_cli::main(arguments))
    }
}
