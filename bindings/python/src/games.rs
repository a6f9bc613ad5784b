//! Stored games as arrays. `_games.py` gives them names.

use std::{ffi::CString, io, path::PathBuf, sync::atomic::Ordering::Relaxed};

use ninefold::host::{StoredGames, Turn};
use numpy::PyArray1;
use pyo3::{IntoPyObjectExt, exceptions::PyUserWarning, prelude::*};

use crate::{
    arrays,
    interrupt::interruptibly,
    position::{Position, read_rules, reward},
    value_error,
};

/// With their observations, these take about 6 GB.
const MAX_POSITIONS: usize = 10_000_000;

/// A fault in what a file holds is a `ValueError`.
pub fn file_error(error: io::Error) -> PyErr {
    match error.kind() {
        io::ErrorKind::InvalidData => value_error(error),
        _ => error.into(),
    }
}

/// Passes on what a reader had to assume.
pub fn warn(py: Python<'_>, notes: Vec<String>) -> PyResult<()> {
    let category = py.get_type::<PyUserWarning>();
    notes.into_iter().try_for_each(|note| PyErr::warn(py, &category, &CString::new(note)?, 1))
}

/// The positions, observations, moves, scores, results, game numbers and random moves of `count` games.
#[pyfunction]
pub fn read_games<'py>(
    py: Python<'py>,
    path: PathBuf,
    start: usize,
    count: Option<usize>,
    rules: Option<&str>,
    notation: &str,
) -> PyResult<Bound<'py, PyAny>> {
    let file = StoredGames { path: &path, rules: read_rules(rules)?, notation };
    let wanted = start..start.saturating_add(count.unwrap_or(usize::MAX));
    let mut turns: Vec<Turn> = Vec::new();
    let mut games: Vec<i64> = Vec::new();
    let notes = interruptibly(py, |stop| {
        let mut number = 0;
        let read = file.turns(|game| {
            if wanted.contains(&number) {
                turns.extend(game);
                games.resize(turns.len(), number as i64);
            }
            number += 1;
            number < wanted.end && turns.len() <= MAX_POSITIONS && !stop.load(Relaxed)
        });
        read.map_err(file_error)
    })?;
    warn(py, notes)?;
    if turns.len() > MAX_POSITIONS {
        let advice = "read a part at a time, with start= and count=";
        return Err(value_error(format!(
            "{}: over {MAX_POSITIONS} positions; {advice}",
            path.display()
        )));
    }

    let positions: Vec<_> = turns.iter().map(|turn| turn.position).collect();
    let score = |turn: &Turn| turn.score.map_or(f32::NAN, |score| score as f32);
    let result = |turn: &Turn| {
        turn.outcome.map_or(f32::NAN, |end| reward(end, turn.position.side_to_move()))
    };
    let parts = (
        positions.iter().copied().map(Position).collect::<Vec<_>>(),
        arrays::observations(py, &positions)?,
        PyArray1::from_iter(py, turns.iter().map(|turn| turn.square.index() as i64)),
        PyArray1::from_iter(py, turns.iter().map(score)),
        PyArray1::from_iter(py, turns.iter().map(result)),
        PyArray1::from_vec(py, games),
        PyArray1::from_iter(py, turns.iter().map(|turn| turn.is_random)),
    );
    parts.into_bound_py_any(py)
}
