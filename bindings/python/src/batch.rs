//! `Batch`

use fastrand::Rng;
use ninefold::{Mark, host};
use numpy::{PyArray1, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{IntoPyDict, PyType},
};

use crate::{
    arrays::{self, Array},
    position::{Position, reward, square_at},
    value_error,
};

const MAX_GAMES: i64 = 1 << 20;

type Row<'py, T> = Bound<'py, PyArray1<T>>;

/// Up to 1,048,576 games that move together. A finished game starts again by itself.
///
/// An action is a square's index: a1 = 0, b1 = 1, i9 = 80. `seed` is for `random_actions`. A batch
/// can be copied and pickled.
#[pyclass(module = "ninefold")]
pub struct Batch {
    start: ninefold::Position,
    positions: Vec<ninefold::Position>,
    rng: Rng,
}

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (size, rules="standard", seed=None))]
    fn new(size: i64, rules: &str, seed: Option<i128>) -> PyResult<Self> {
        if !(1..=MAX_GAMES).contains(&size) {
            return Err(value_error(format!(
                "a batch has from 1 to {MAX_GAMES} games, not {size}"
            )));
        }
        let start = ninefold::Position::new(rules.parse().map_err(value_error)?);
        let seed =
            seed.map(u64::try_from).transpose().map_err(|_| value_error("seed is out of range"))?;
        let rng = seed.map_or_else(Rng::new, Rng::with_seed);
        Ok(Self { start, positions: vec![start; size as usize], rng })
    }

    fn __len__(&self) -> usize {
        self.positions.len()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> (Bound<'py, PyType>, (usize, String, u64), Vec<Position>) {
        let arguments = (self.positions.len(), self.start.rules().to_string(), self.rng.get_seed());
        (py.get_type::<Self>(), arguments, self.positions())
    }

    fn __setstate__(&mut self, positions: Vec<Position>) -> PyResult<()> {
        if positions.len() != self.positions.len()
            || positions.iter().any(|own| own.0.outcome().is_some())
        {
            return Err(value_error("a batch needs an unfinished position for each of its games"));
        }
        self.positions = positions.into_iter().map(|own| own.0).collect();
        Ok(())
    }

    /// int8, (size, 5, 9, 9): zeroes and ones by plane, rank and file, with a1 at [0, 0].
    ///
    /// The planes are the mover's marks, its opponent's, the legal moves, the small boards that the
    /// mover has won, and those that its opponent has.
    #[getter]
    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i8>> {
        arrays::observations(py, &self.positions)
    }

    /// bool, (size, 81): the legal actions.
    #[getter]
    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        arrays::masks(py, &self.positions)
    }

    /// int8, (size,): 0 where X is to move, and 1 where O is.
    #[getter]
    fn sides<'py>(&self, py: Python<'py>) -> Row<'py, i8> {
        PyArray1::from_iter(
            py,
            self.positions.iter().map(|own| i8::from(own.side_to_move() == Mark::O)),
        )
    }

    /// Each game's position.
    #[getter]
    fn positions(&self) -> Vec<Position> {
        self.positions.iter().copied().map(Position).collect()
    }

    /// Starts every game again, and returns the observations.
    fn reset<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py, i8>> {
        self.positions.fill(self.start);
        self.observations(py)
    }

    /// int64, (size,): a legal action for each game, each as likely as the next.
    fn random_actions<'py>(&mut self, py: Python<'py>) -> Row<'py, i64> {
        let moves = self.positions.iter().filter_map(|own| host::random_move(own, &mut self.rng));
        PyArray1::from_iter(py, moves.map(|square| square.index() as i64))
    }

    /// Makes a move in each game, and returns the observations, the rewards and which have finished.
    ///
    /// A reward is for the player who has just moved: 1 for a win, -1 for a loss, and else 0. The
    /// observation of a finished game is that of the next one. An illegal action raises
    /// `ValueError`, and no game moves.
    fn step<'py>(
        &mut self,
        actions: &Bound<'py, PyAny>,
    ) -> PyResult<(Array<'py, i8>, Row<'py, f32>, Row<'py, bool>)> {
        let py = actions.py();
        let mut next = self.after(actions)?;
        let mut rewards = vec![0.0; next.len()];
        let mut finished = vec![false; next.len()];
        for (game, position) in next.iter_mut().enumerate() {
            if let Some(outcome) = position.outcome() {
                rewards[game] = reward(outcome, !position.side_to_move());
                finished[game] = true;
                *position = self.start;
            }
        }
        let observations = arrays::observations(py, &next)?;
        self.positions = next;
        Ok((observations, PyArray1::from_vec(py, rewards), PyArray1::from_vec(py, finished)))
    }
}

impl Batch {
    /// Each game's position after its action.
    fn after(&self, actions: &Bound<'_, PyAny>) -> PyResult<Vec<ninefold::Position>> {
        let py = actions.py();
        let whole_numbers_only = [("casting", "same_kind")].into_py_dict(py)?;
        let actions = py.import("numpy")?.call_method1("asarray", (actions,))?;
        let kind = actions.getattr("dtype")?;
        let refuse = |_| PyTypeError::new_err(format!("actions are squares' indices, not {kind}"));
        let actions =
            actions.call_method("astype", ("int64",), Some(&whole_numbers_only)).map_err(refuse)?;
        let actions: Array<i64> = actions.cast_into()?;
        let size = self.positions.len();
        if actions.shape() != [size] {
            let shape = actions.getattr("shape")?;
            return Err(value_error(format!(
                "the actions must have the shape ({size},), not {shape}"
            )));
        }
        let mut next = Vec::with_capacity(size);
        for (position, &action) in self.positions.iter().zip(actions.readonly().as_slice()?) {
            let played = square_at(action)
                .and_then(|square| position.play(square).map_err(|error| error.to_string()));
            next.push(
                played.map_err(|cause| value_error(format!("game {}: {cause}", next.len())))?,
            );
        }
        Ok(next)
    }
}
