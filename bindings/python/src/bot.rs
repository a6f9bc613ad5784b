//! The protocol's side of `serve`.

use ninefold::host::{self, Step};
use pyo3::{IntoPyObjectExt, prelude::*};

use crate::position::Position;

#[pyclass(module = "ninefold._core")]
pub struct Bot(host::Bot);

#[pymethods]
impl Bot {
    #[new]
    fn new(name: &str) -> Self {
        Self(host::Bot::new(name))
    }

    /// The lines to print, or a position to move in, or None when it is time to end.
    fn hear(&mut self, py: Python<'_>, line: &[u8]) -> PyResult<Py<PyAny>> {
        match self.0.hear(&String::from_utf8_lossy(line)) {
            Step::Say(lines) => lines.into_py_any(py),
            Step::Choose(position) => Position(position).into_py_any(py),
            Step::Quit => Ok(py.None()),
        }
    }
}
