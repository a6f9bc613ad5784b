//! `ninefold._core`: the library's types, as Python sees them. `_core.pyi` has their signatures.

mod arrays;
mod batch;
mod book;
mod bot;
mod engine;
mod games;
mod interrupt;
mod position;
mod process;
mod record;
mod settings;

use std::{ffi::OsString, fmt::Display};

use pyo3::{exceptions::PyValueError, prelude::*};

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Runs the `ninefold` command, and returns its exit status.
#[pyfunction]
fn run_command_line(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| ninefold::host::run_command_line(words))
}

#[pymodule]
mod _core {
    use pyo3::{prelude::*, types::PyTuple};

    #[pymodule_export]
    use super::{
        batch::Batch,
        book::Book,
        bot::Bot,
        engine::Engine,
        games::read_games,
        position::Position,
        record::{Record, read_pgn},
        run_command_line,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("SQUARES", PyTuple::new(module.py(), super::position::names(module.py()))?)
    }
}
