//! Books, with plain tuples for moves. `_book.py` gives them names.

use std::path::PathBuf;

use ninefold::host::{self, Books};
use pyo3::prelude::*;

use crate::{
    engine::{names, score_parts},
    games::file_error,
    position::Position,
};

/// The line, the estimate, the proof and the searched positions.
type MoveParts = (Vec<String>, Option<i32>, Option<&'static str>, u32);

#[pyclass(frozen, module = "ninefold._core")]
pub struct Book(Books);

#[pymethods]
impl Book {
    #[new]
    #[pyo3(signature = (path))]
    fn new(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        let books = py.detach(|| path.as_deref().map(Books::read).transpose());
        Ok(Self(books.map_err(file_error)?.unwrap_or_default()))
    }

    #[getter]
    fn rules(&self) -> Option<String> {
        self.0.rules().map(|rules| rules.to_string())
    }

    fn moves(&self, position: Position) -> PyResult<Vec<MoveParts>> {
        let moves = self.0.moves(&position.0).map_err(file_error)?;
        let parts = moves.into_iter().map(|(pv, score, positions)| {
            let (centipawns, proof, _) = score_parts(score);
            (names(&pv), centipawns, proof, positions)
        });
        Ok(parts.collect())
    }

    #[pyo3(signature = (position, seed))]
    fn choose(&self, position: Position, seed: Option<u64>) -> PyResult<Option<String>> {
        let square = self.0.choose(&position.0, seed.unwrap_or_else(host::fresh_seed));
        Ok(square.map_err(file_error)?.map(|square| square.to_string()))
    }
}
