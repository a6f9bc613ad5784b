//! The engine, with plain tuples for results. `_engine.py` gives them names.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, TryLockError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use ninefold::{EngineError, Limits, Line, Mark, Report, Score, Square, host};
use numpy::PyArray1;
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::{
    arrays,
    interrupt::{briefly, interruptibly},
    position::{self, Position, game_text, read_rules},
    process::PerProcess,
    settings::{Settings, engine_error, read_network, read_search},
    value_error,
};

/// The seconds, the nodes and the depth.
type Effort = (Option<f64>, Option<u64>, Option<u32>);

fn limits((time, nodes, depth): Effort) -> PyResult<Limits> {
    let mut limits = Limits::default();
    if let Some(time) = time {
        let refuse =
            |_| value_error(format!("the time must be a number of seconds from 0 up, not {time}"));
        limits = limits.time(Duration::try_from_secs_f64(time).map_err(refuse)?);
    }
    limits = nodes.into_iter().fold(limits, Limits::nodes);
    Ok(depth.into_iter().fold(limits, Limits::depth))
}

/// Whether a search at `level` ends within a few hundredths of a second.
fn is_brief((time, nodes, depth): Effort, level: usize) -> bool {
    time.is_some_and(|time| time <= 0.05)
        || nodes.is_some_and(|nodes| nodes <= 200_000)
        || depth.is_some_and(|depth| depth <= 1)
        || level < 10
}

pub fn names(squares: &[Square]) -> Vec<String> {
    squares.iter().map(Square::to_string).collect()
}

/// The moves, the estimate, the proof and its moves, and the three chances in thousandths.
type LineParts = (Vec<String>, Option<i32>, Option<&'static str>, Option<u32>, [u16; 3]);

pub fn score_parts(score: Score) -> (Option<i32>, Option<&'static str>, Option<u32>) {
    match score {
        Score::Centipawns(score) => (Some(score), None, None),
        Score::Win(moves) => (None, Some("win"), Some(moves)),
        Score::Loss(moves) => (None, Some("loss"), Some(moves)),
        _ => (None, Some("draw"), None),
    }
}

fn line_parts(line: &Line) -> LineParts {
    let (centipawns, proof, moves) = score_parts(line.score());
    let wdl = line.wdl();
    (names(line.pv()), centipawns, proof, moves, [wdl.win, wdl.draw, wdl.loss])
}

/// The lines, the depth, the nodes and the seconds.
type ReportParts = (Vec<LineParts>, u32, u64, f64);

fn report_parts(report: &Report) -> ReportParts {
    let lines = report.lines().iter().map(line_parts).collect();
    (lines, report.depth(), report.nodes(), report.time().as_secs_f64())
}

/// The value, its line, each move's value, the nodes and the seconds.
type SolutionParts = (&'static str, Vec<String>, Vec<(String, &'static str)>, u64, f64);
/// The position, the played line and the best, the loss, the judgement, the stake and the reasons.
type MoveParts = (Position, LineParts, LineParts, f64, &'static str, f64, Vec<String>);
/// The moves, the accuracy of X and of O, and the deciding move.
type ReviewParts = (Vec<MoveParts>, [Option<f64>; 2], Option<usize>);

#[pyclass(frozen, module = "ninefold._core")]
pub struct Engine {
    settings: Settings,
    engine: PerProcess<Mutex<ninefold::Engine>>,
}

impl Engine {
    fn engine(&self, py: Python<'_>) -> PyResult<Arc<Mutex<ninefold::Engine>>> {
        self.engine.get(py, || self.settings.engine().map(Mutex::new))
    }

    /// Runs `work` once no other thread is using the engine.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        is_brief: bool,
        work: impl FnOnce(&mut ninefold::Engine, &AtomicBool) -> Result<T, EngineError> + Send,
    ) -> PyResult<T> {
        let shared = self.engine(py)?;
        if is_brief && let Ok(mut engine) = shared.try_lock() {
            let engine = &mut *engine;
            return briefly(py, |stop| work(engine, stop)).map_err(engine_error);
        }
        interruptibly(py, |stop| {
            while !stop.load(Relaxed) {
                match shared.try_lock() {
                    Ok(mut engine) => return work(&mut engine, stop).map_err(engine_error),
                    Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(1)),
                    Err(TryLockError::Poisoned(_)) => break,
                }
            }
            Err(PyRuntimeError::new_err("the engine has stopped working"))
        })
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        threads: usize,
        hash: usize,
        search: &str,
        network: Option<PathBuf>,
        seed: Option<u64>,
    ) -> PyResult<Self> {
        let search = read_search(search)?;
        let network = network.map(|path| read_network(&path).map(|own| (path, own))).transpose()?;
        let settings = Settings { threads, hash, search, network, seed };
        let this = Self { settings, engine: PerProcess::new() };
        this.engine(py)?;
        Ok(this)
    }

    fn new_game(&self, py: Python<'_>) -> PyResult<()> {
        self.run(py, true, |engine, _| {
            engine.new_game();
            Ok(())
        })
    }

    fn search(
        &self,
        py: Python<'_>,
        position: Position,
        effort: Effort,
        lines: usize,
        level: usize,
        moves: Vec<Bound<'_, PyAny>>,
    ) -> PyResult<ReportParts> {
        let legal = |given| {
            let square = position.square(given, "names")?;
            position.0.play(square).map(|_| square).map_err(value_error)
        };
        let limits = limits(effort)?.moves(moves.iter().map(legal).collect::<PyResult<Vec<_>>>()?);
        let report = self.run(py, is_brief(effort, level), |engine, stop| {
            engine.set_lines(lines)?;
            engine.set_level(level)?;
            engine.prepare()?;
            engine.search_with(&position.0, &limits, stop, |_| {})
        })?;
        Ok(report_parts(&report))
    }

    fn hint(
        &self,
        py: Python<'_>,
        position: Position,
        effort: Effort,
    ) -> PyResult<Option<(String, Vec<String>)>> {
        let limits = limits(effort)?;
        let hint =
            self.run(py, false, |engine, stop| host::hint(engine, &position.0, &limits, stop))?;
        Ok(hint.map(|(square, reasons)| (square.to_string(), reasons)))
    }

    fn search_many(
        &self,
        positions: &Bound<'_, PyAny>,
        effort: Effort,
        lines: usize,
        level: usize,
    ) -> PyResult<Vec<ReportParts>> {
        let py = positions.py();
        let positions = position::collect(positions)?;
        let limits = limits(effort)?;
        let mut reports = arrays::room_for(positions.len())?;
        self.run(py, false, |engine, stop| {
            engine.set_lines(lines)?;
            engine.set_level(level)?;
            let keep = |report| reports.push(report_parts(&report));
            engine.search_many_with(&positions, &limits, stop, keep)
        })?;
        Ok(reports)
    }

    fn solve(
        &self,
        py: Python<'_>,
        position: Position,
        effort: Effort,
        all_moves: bool,
    ) -> PyResult<SolutionParts> {
        let limits = limits(effort)?.moves(position.0.legal_moves().filter(|_| all_moves));
        let found = self
            .run(py, false, |engine, stop| engine.solve_with(&position.0, &limits, stop, |_| {}))?;
        let moves = found
            .moves()
            .iter()
            .map(|&(square, value)| (square.to_string(), host::value_name(value)));
        let value = host::value_name(found.value());
        Ok((value, names(found.line()), moves.collect(), found.nodes(), found.time().as_secs_f64()))
    }

    fn review(
        &self,
        py: Python<'_>,
        game: &Bound<'_, PyAny>,
        rules: Option<&str>,
        notation: &str,
        effort: Effort,
    ) -> PyResult<ReviewParts> {
        let record = host::read_record(&game_text(game)?, read_rules(rules)?, notation)
            .map_err(value_error)?;
        let limits = limits(effort)?;
        let review = self
            .run(py, false, |engine, stop| {
                engine.review_with(record.game(), &limits, stop, |_| {})
            })?
            .with_result(record.result());
        let moves = review.moves().iter().map(|own| {
            let judgement = host::judgement_name(own.judgement());
            (
                Position(*own.position()),
                line_parts(own.played()),
                line_parts(own.best()),
                own.loss(),
                judgement,
                own.stake(),
                own.reasons(),
            )
        });
        Ok((
            moves.collect(),
            [Mark::X, Mark::O].map(|mark| review.accuracy(mark)),
            review.deciding_move(),
        ))
    }

    fn evaluate<'py>(&self, positions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<i32>>> {
        const AT_A_TIME: usize = 1 << 16;
        let py = positions.py();
        let mut scores = Vec::new();
        let mut rest = positions.try_iter()?.map(|item| Ok(item?.extract::<Position>()?.0));
        loop {
            let some: Vec<_> = rest.by_ref().take(AT_A_TIME).collect::<PyResult<_>>()?;
            if some.is_empty() {
                return Ok(PyArray1::from_vec(py, scores));
            }
            scores.try_reserve(some.len()).map_err(arrays::out_of_memory)?;
            scores.extend(self.run(py, true, |engine, _| host::evaluate(engine, &some))?);
            py.check_signals()?;
        }
    }
}
