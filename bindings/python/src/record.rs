//! A stored game with all that is known of it.

use std::{path::PathBuf, sync::atomic::Ordering::Relaxed};

use ninefold::host::{self, StoredGames};
use pyo3::{
    prelude::*,
    types::{IntoPyDict, PyDict, PyString},
};

use crate::{
    games::{file_error, warn},
    interrupt::interruptibly,
    position::{Position, read_rules, result_name},
};

/// A game with its tags, result, comments and variations, as `read_pgn` gives it.
#[pyclass(module = "ninefold", frozen, eq)]
#[derive(PartialEq)]
pub struct Record(ninefold::Record);

#[pymethods]
impl Record {
    /// Reads one game, in any form that `Position` takes.
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(crate::value_error)
    }

    /// Its tags in PGN, by name. X is `White`.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.tags().into_py_dict(py)
    }

    /// The position before the first move, under the game's rules.
    #[getter]
    fn start(&self) -> Position {
        Position(*self.0.game().start())
    }

    /// The squares of the main line.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.0.game().moves().iter().map(ToString::to_string).collect()
    }

    /// "x", "o" or "draw", after a resignation or a forfeit too. `None` if it has not ended.
    #[getter]
    fn result<'py>(&self, py: Python<'py>) -> Option<&'py Bound<'py, PyString>> {
        self.0.result().map(|outcome| result_name(py, outcome))
    }

    /// Why it has that result: "normal", "resignation", "time" and so on.
    #[getter]
    fn reason(&self) -> &'static str {
        host::reason_name(&self.0)
    }

    /// For each of `moves`, the comments after it as one text, which may be empty.
    #[getter]
    fn comments(&self) -> Vec<String> {
        (1..=self.0.game().moves().len()).map(|plies| self.0.comments(plies).join(" ")).collect()
    }

    /// The whole game as PGN, with its glyphs, variations, times and scores too.
    pub fn pgn(&self) -> String {
        self.0.to_string()
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.pgn(),)
    }

    fn __repr__(&self) -> String {
        format!("<Record of {} moves>", self.0.game().moves().len())
    }
}

/// The games of any file that `ninefold show --games` reads: PGN, a match file, a CodinGame replay
/// or console, or a game on each line. `rules` and `notation` are as in `Position`.
#[pyfunction]
#[pyo3(signature = (path, *, rules = None, notation = "names"))]
pub fn read_pgn(
    py: Python<'_>,
    path: PathBuf,
    rules: Option<&str>,
    notation: &str,
) -> PyResult<Vec<Record>> {
    let file = StoredGames { path: &path, rules: read_rules(rules)?, notation };
    let mut records = Vec::new();
    let notes = interruptibly(py, |stop| {
        let keep = |record| {
            records.push(Record(record));
            !stop.load(Relaxed)
        };
        file.records(keep).map_err(file_error)
    })?;
    warn(py, notes)?;
    Ok(records)
}
