//! Numbers that numpy reads where they lie, through its array interface.

use std::any::Any;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A read-only table of four-byte numbers. An array that is made from it keeps it, and so its rows, alive.
#[pyclass(frozen, module = "psm._native")]
pub struct Array {
    _rows: Arc<dyn Any + Send + Sync>,
    address: usize,
    shape: (usize, usize),
    stride: usize,
    /// As numpy spells it.
    number_type: &'static str,
}

/// A type of four bytes that numpy knows.
pub trait Number {
    const TYPE: &str;
}

impl Number for f32 {
    const TYPE: &str = "=f4";
}

impl Number for u32 {
    const TYPE: &str = "=u4";
}

impl Array {
    pub fn of<N: Number + Send + Sync + 'static, const WIDTH: usize>(rows: Vec<[N; WIDTH]>) -> Array {
        Array::of_field(&rows.into(), |row| row)
    }

    /// One field of each row.
    pub fn of_field<Row: Send + Sync + 'static, N: Number, const WIDTH: usize>(
        rows: &Arc<Vec<Row>>,
        field: fn(&Row) -> &[N; WIDTH],
    ) -> Array {
        let offset = rows.first().map_or(0, |first| field(first).as_ptr().addr() - rows.as_ptr().addr());
        Array {
            _rows: rows.clone(),
            address: rows.as_ptr().expose_provenance() + offset,
            shape: (rows.len(), WIDTH),
            stride: size_of::<Row>(),
            number_type: N::TYPE,
        }
    }
}

#[pymethods]
impl Array {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", self.number_type)?;
        interface.set_item("shape", self.shape)?;
        interface.set_item("strides", (self.stride, 4))?;
        interface.set_item("data", (self.address, true))?;
        Ok(interface)
    }
}
