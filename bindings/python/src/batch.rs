//! `Batch`

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ninefold::{Engine, Mark, Search, host};
use numpy::PyArrayMethods;
use pyo3::{
    prelude::*,
    sync::MutexExt,
    types::{PyList, PyTuple, PyType},
};

use crate::{
    arrays::{self, Array},
    interrupt::interruptibly,
    position::{self, read_rules, reward, square_at},
    process::{Dice, PerProcess},
    settings::{Settings, engine_error},
    value_error,
};

const MAX_GAMES: i64 = 1 << 20;
const MAX_LEVEL: i64 = 10;

type Positions = Vec<ninefold::Position>;

/// Up to 1,048,576 games that move together. A finished game starts again by itself.
///
/// An action is a square's index: a1 = 0, b1 = 1, i9 = 80. `rules` are those of `start`, or else
/// "standard". `seed` fixes `random_actions` and the opponent's choices.
///
/// `opponent` is a level from 1 to 10, or 0 for a random mover. It replies within `step`, so you
/// always play the side that is to move at the start.
///
/// `start` is a position, or up to `size` of them. Game n always starts from the nth, and if there
/// are fewer than games they repeat.
///
/// A batch can be copied, pickled and shared by threads.
#[pyclass(frozen, module = "ninefold")]
pub struct Batch {
    starts: Positions,
    opponent: Option<usize>,
    /// These two are locked only for a moment, and with the GIL.
    positions: Mutex<Arc<Positions>>,
    dice: Mutex<Dice>,
    /// Whoever changes the positions holds this meanwhile. It is the opponent's engine too.
    turn: PerProcess<Mutex<Engine>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (size, rules=None, seed=None, opponent=None, start=None))]
    fn new(
        py: Python<'_>,
        size: i64,
        rules: Option<&str>,
        seed: Option<i128>,
        opponent: Option<i64>,
        start: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        if !(1..=MAX_GAMES).contains(&size) {
            return Err(value_error(format!(
                "a batch has from 1 to {MAX_GAMES} games, not {size}"
            )));
        }
        if let Some(level) = opponent.filter(|level| !(0..=MAX_LEVEL).contains(level)) {
            return Err(value_error(format!(
                "the opponent is a level from 0 to {MAX_LEVEL}, not {level}"
            )));
        }
        let seed =
            seed.map(u64::try_from).transpose().map_err(|_| value_error("seed is out of range"))?;
        // A fork would hang on an import that another thread had begun.
        py.import("numpy")?;
        let size = size as usize;
        let starts = read_starts(start, rules, size)?;
        let mut positions = arrays::room_for(size)?;
        positions.extend(starts.iter().cycle().take(size));
        Ok(Self {
            starts,
            opponent: opponent.map(|level| level as usize),
            positions: Mutex::new(Arc::new(positions)),
            dice: Mutex::new(Dice::new(seed)),
            turn: PerProcess::new(),
        })
    }

    fn __len__(&self) -> usize {
        self.current().len()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>, Bound<'py, PyAny>)> {
        let seed = lock(&self.dice).rng().get_seed();
        let process = lock(&self.dice).process;
        let starts = position::list(py, &self.starts)?;
        let arguments = (self.__len__(), py.None(), seed, self.opponent, starts);
        let state = match process {
            None => self.positions(py)?.into_any(),
            Some(process) => (self.positions(py)?, process).into_pyobject(py)?.into_any(),
        };
        Ok((py.get_type::<Self>(), arguments.into_pyobject(py)?, state))
    }

    fn __setstate__(&self, state: Bound<'_, PyAny>) -> PyResult<()> {
        // The state of a batch without a seed names its process too.
        let unseeded = state.extract::<(Bound<'_, PyAny>, u32)>().ok();
        let (positions, process) = unseeded.unzip();
        let positions = position::collect(&positions.unwrap_or(state))?;
        if positions.len() != self.__len__() || positions.iter().any(|own| own.outcome().is_some())
        {
            return Err(value_error("a batch needs an unfinished position for each of its games"));
        }
        *lock(&self.positions) = Arc::new(positions);
        lock(&self.dice).process = process;
        Ok(())
    }

    /// int8, (size, 5, 9, 9): zeroes and ones by plane, rank and file, with a1 at [0, 0].
    ///
    /// The planes are the mover's marks, its opponent's, the legal moves, the small boards that the
    /// mover has won, and those that its opponent has.
    #[getter]
    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i8>> {
        arrays::observations(py, &self.current())
    }

    /// bool, (size, 81): the legal actions.
    #[getter]
    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        arrays::masks(py, &self.current())
    }

    /// int8, (size,): 0 where X is to move, and 1 where O is.
    #[getter]
    fn sides<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i8>> {
        arrays::row(py, self.current().iter().map(|own| i8::from(own.side_to_move() == Mark::O)))
    }

    /// Each game's position.
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        position::list(py, &self.current())
    }

    /// Starts every game again, or those where `mask` is true, and returns all the observations.
    #[pyo3(signature = (mask=None))]
    fn reset<'py>(
        &self,
        py: Python<'py>,
        mask: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Array<'py, i8>> {
        let mask = mask.map(|mask| arrays::read_mask(mask, self.__len__())).transpose()?;
        self.change(py, |positions, _| {
            let mask = mask.as_ref().map(PyArrayMethods::readonly);
            let mask = mask.as_ref().map(|mask| mask.as_slice()).transpose()?;
            for (game, position) in positions.iter_mut().enumerate() {
                if mask.is_none_or(|mask| mask[game] != 0) {
                    *position = self.start_of(game);
                }
            }
            arrays::observations(py, positions)
        })
    }

    /// int64, (size,): a legal action for each game, each as likely as the next.
    fn random_actions<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i64>> {
        let positions = self.current();
        let actions = arrays::zeros(py, &[positions.len()])?;
        let mut view = actions.readwrite();
        let slots = view.as_slice_mut()?;
        let mut dice = lock(&self.dice);
        let rng = dice.rng();
        let moves = positions.iter().filter_map(|position| host::random_move(position, rng));
        slots.iter_mut().zip(moves).for_each(|(slot, square)| *slot = square.index() as i64);
        Ok(actions)
    }

    /// Makes a move in each game, and returns the observations, the rewards and which have finished.
    ///
    /// A reward is for the player who made the action: 1 for a win, -1 for a loss, and else 0. That
    /// includes what the opponent's reply does. The observation of a finished game is that of the
    /// next one. An illegal action raises `ValueError`, and no game moves.
    fn step<'py>(
        &self,
        actions: &Bound<'py, PyAny>,
    ) -> PyResult<(Array<'py, i8>, Array<'py, f32>, Array<'py, bool>)> {
        let py = actions.py();
        let actions = arrays::read_actions(actions, self.__len__())?;
        self.change(py, |positions, engine| {
            play(positions, actions.readonly().as_slice()?)?;
            if let Some(level) = self.opponent {
                self.reply(py, positions, engine, level)?;
            }
            let before = self.current();
            let rewards = positions.iter().zip(before.iter()).map(|(after, before)| {
                after.outcome().map_or(0.0, |outcome| reward(outcome, before.side_to_move()))
            });
            let rewards = arrays::row(py, rewards)?;
            let finished = arrays::row(py, positions.iter().map(|own| own.outcome().is_some()))?;
            for (game, position) in positions.iter_mut().enumerate() {
                if position.outcome().is_some() {
                    *position = self.start_of(game);
                }
            }
            Ok((arrays::observations(py, positions)?, rewards, finished))
        })
    }
}

impl Batch {
    fn current(&self) -> Arc<Positions> {
        lock(&self.positions).clone()
    }

    fn start_of(&self, game: usize) -> ninefold::Position {
        self.starts[game % self.starts.len()]
    }

    /// Waits for its turn, and has `work` change a copy of the positions. They take the place of
    /// the old ones only if it succeeds.
    fn change<T>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Positions, &mut Engine) -> PyResult<T>,
    ) -> PyResult<T> {
        let turn = self.turn.get(py, || self.engine().map(Mutex::new))?;
        let mut engine = turn.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        let mut positions = arrays::room_for(self.__len__())?;
        positions.extend_from_slice(&self.current());
        let result = work(&mut positions, &mut engine)?;
        *lock(&self.positions) = Arc::new(positions);
        Ok(result)
    }

    /// Only an opponent that searches needs an engine that has claimed its memory.
    fn engine(&self) -> PyResult<Engine> {
        let settings =
            Settings { threads: 1, hash: 1, search: Search::AlphaBeta, network: None, seed: None };
        if self.opponent > Some(0) { settings.engine() } else { Ok(Engine::new()) }
    }

    /// Makes the opponent's move in each game that is not over.
    fn reply(
        &self,
        py: Python<'_>,
        positions: &mut Positions,
        engine: &mut Engine,
        level: usize,
    ) -> PyResult<()> {
        let mut rng = lock(&self.dice).rng().fork();
        interruptibly(py, |stop| {
            host::reply(engine, positions, level, &mut rng, stop).map_err(engine_error)
        })
    }
}

fn read_starts(
    start: Option<&Bound<'_, PyAny>>,
    rules: Option<&str>,
    size: usize,
) -> PyResult<Positions> {
    let rules = read_rules(rules)?;
    let starts = match start {
        None => vec![ninefold::Position::new(rules.unwrap_or_default())],
        Some(start) => position::collect(start)?,
    };
    if !(1..=size).contains(&starts.len()) {
        let count = starts.len();
        return Err(value_error(format!("start needs from 1 to {size} positions, not {count}")));
    }
    let rules = rules.unwrap_or(starts[0].rules());
    for (place, start) in starts.iter().enumerate() {
        if start.rules() != rules {
            let own = start.rules();
            return Err(value_error(format!("start {place} has {own} rules, not {rules}")));
        }
        if start.outcome().is_some() {
            return Err(value_error(format!("start {place} is a finished game")));
        }
    }
    Ok(starts)
}

fn play(positions: &mut Positions, actions: &[i64]) -> PyResult<()> {
    for (game, (position, &action)) in positions.iter_mut().zip(actions).enumerate() {
        let played = square_at(action)
            .and_then(|square| position.play(square).map_err(|error| error.to_string()));
        *position = played.map_err(|cause| value_error(format!("game {game}: {cause}")))?;
    }
    Ok(())
}
