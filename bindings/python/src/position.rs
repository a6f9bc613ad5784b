//! `Position`

use ninefold::{Mark, Outcome, Rules, Square, Symmetry, host};
use pyo3::{
    exceptions::PyTypeError,
    intern,
    prelude::*,
    sync::PyOnceLock,
    types::{PyBool, PyList, PyString, PyType},
};

use crate::{arrays, record::Record, value_error};

/// Each square's name by its index. They are made once, so that a list of moves makes no strings.
pub fn names(py: Python<'_>) -> &[Py<PyString>] {
    static NAMES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
    let name = |square: Square| PyString::intern(py, &square.to_string()).unbind();
    NAMES.get_or_init(py, || (0..=u8::MAX).map_while(Square::new).map(name).collect())
}

pub fn read_rules(name: Option<&str>) -> PyResult<Option<Rules>> {
    name.map(str::parse).transpose().map_err(value_error)
}

pub fn square_at(index: i64) -> Result<Square, String> {
    let square = u8::try_from(index).ok().and_then(Square::new);
    square.ok_or_else(|| format!("a square's index is from 0 to 80, not {index}"))
}

/// "x", "o" or "draw".
pub fn result_name(py: Python<'_>, outcome: Outcome) -> &Bound<'_, PyString> {
    match outcome {
        Outcome::Win(mark) => letter(py, mark),
        Outcome::Draw => intern!(py, "draw"),
    }
}

/// A game that is given as text, or as a list of moves.
pub fn game_text(game: &Bound<'_, PyAny>) -> PyResult<String> {
    if game.is_instance_of::<PyString>() {
        return game.extract();
    }
    if let Ok(record) = game.cast::<Record>() {
        return Ok(record.get().pgn());
    }
    let kind = game.get_type().name()?;
    let refuse = |_| {
        PyTypeError::new_err(format!("a game is text or a list of moves' names, not this {kind}"))
    };
    intern!(game.py(), " ").call_method1("join", (game,)).map_err(refuse)?.extract()
}

/// The positions of an iterable, or a single one.
pub fn collect(given: &Bound<'_, PyAny>) -> PyResult<Vec<ninefold::Position>> {
    if let Ok(single) = given.cast::<Position>() {
        return Ok(vec![single.get().0]);
    }
    let mut positions = Vec::new();
    for item in given.try_iter()? {
        positions.try_reserve(1).map_err(arrays::out_of_memory)?;
        positions.push(item?.extract::<Position>()?.0);
        given.py().check_signals()?;
    }
    Ok(positions)
}

pub fn list<'py>(
    py: Python<'py>,
    positions: &[ninefold::Position],
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    positions.iter().try_for_each(|&position| list.append(Position(position)))?;
    Ok(list)
}

/// The reward of `mark`: 1, 0 or -1.
pub fn reward(outcome: Outcome, mark: Mark) -> f32 {
    match outcome {
        Outcome::Win(winner) if winner == mark => 1.0,
        Outcome::Win(_) => -1.0,
        Outcome::Draw => 0.0,
    }
}

fn letter(py: Python<'_>, mark: Mark) -> &Bound<'_, PyString> {
    if mark == Mark::X { intern!(py, "x") } else { intern!(py, "o") }
}

/// A position: an immutable value, which can be hashed and pickled.
///
/// Two are equal if they have the same marks, mover, legal moves and rules.
///
/// `text` is a list of moves, a FEN, a PGN game, or the notation of uttt.ai or ultimattt. `rules`
/// is "standard", "codingame" or "classic"; without it the text decides, or else they are standard.
/// `notation` says what pairs of digits mean: "names", "codingame" or "board-cell".
#[pyclass(frozen, eq, hash, module = "ninefold", from_py_object)]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position(pub ninefold::Position);

impl Position {
    /// The square that a move's text or index stands for. It need not be legal.
    pub fn square(&self, given: &Bound<'_, PyAny>, notation: &str) -> PyResult<Square> {
        if let Ok(text) = given.cast::<PyString>() {
            let text = text.to_str()?;
            let read = |_| host::read_move(text, &self.0, notation).map_err(value_error);
            return text.parse().or_else(read);
        }
        if given.is_instance_of::<PyBool>() || !given.hasattr("__index__")? {
            let kind = given.get_type().name()?;
            return Err(PyTypeError::new_err(format!(
                "a move is a string or an index, not {kind}"
            )));
        }
        square_at(given.extract()?).map_err(value_error)
    }
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text=None, rules=None, notation="names"))]
    fn new(text: Option<&Bound<'_, PyAny>>, rules: Option<&str>, notation: &str) -> PyResult<Self> {
        let text = text.map(game_text).transpose()?.unwrap_or_default();
        let record = host::read_record(&text, read_rules(rules)?, notation).map_err(value_error)?;
        Ok(Self(record.position()))
    }

    /// The legal moves, board by board. There are none once the game is over.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let names = names(py);
        let mut indices = [0; 81];
        let count = self.0.legal_moves().fold(0, |count, square| {
            indices[count] = square.index() as u8;
            count + 1
        });
        PyList::new(py, indices[..count].iter().map(|&index| &names[usize::from(index)]))
    }

    /// The position after a move, which is its text or its square's index.
    ///
    /// An illegal one raises `ValueError`, which says why.
    #[pyo3(signature = (r#move, notation="names"))]
    fn play(&self, r#move: &Bound<'_, PyAny>, notation: &str) -> PyResult<Self> {
        self.0.play(self.square(r#move, notation)?).map(Self).map_err(value_error)
    }

    /// None while the game goes on, and then "x", "o" or "draw".
    #[getter]
    fn result<'py>(&self, py: Python<'py>) -> Option<&'py Bound<'py, PyString>> {
        self.0.outcome().map(|outcome| result_name(py, outcome))
    }

    /// "x" or "o".
    #[getter]
    fn side_to_move<'py>(&self, py: Python<'py>) -> &'py Bound<'py, PyString> {
        letter(py, self.0.side_to_move())
    }

    /// The move that led here, if it is known.
    #[getter]
    fn last_move(&self) -> Option<String> {
        self.0.last_move().map(|square| square.to_string())
    }

    /// "standard", "codingame" or "classic".
    #[getter]
    fn rules(&self) -> String {
        self.0.rules().to_string()
    }

    /// The rows from the top, the side to move, the move number and the last move.
    #[getter]
    fn fen(&self) -> String {
        self.0.to_string()
    }

    /// The marks of X and of O. Bit n is the square with index n.
    #[getter]
    fn bitboards(&self) -> (u128, u128) {
        (self.0.marks(Mark::X).bits(), self.0.marks(Mark::O).bits())
    }

    /// The small boards that X and that O have won, each as nine bits from the bottom left.
    #[getter]
    fn won_boards(&self) -> (u16, u16) {
        (self.0.won_boards(Mark::X), self.0.won_boards(Mark::O))
    }

    /// The small boards that are won or full, as nine bits.
    #[getter]
    fn closed_boards(&self) -> u16 {
        self.0.closed_boards()
    }

    /// The small boards in which the next move may be made, as nine bits.
    #[getter]
    fn playable_boards(&self) -> u16 {
        self.0.playable_boards()
    }

    /// The eight ways to turn and mirror this position, itself first.
    fn symmetries(&self) -> [Self; 8] {
        Symmetry::ALL.map(|symmetry| Self(self.0.transformed(symmetry)))
    }

    /// What a move becomes in each of `symmetries()`.
    fn move_symmetries(&self, r#move: &Bound<'_, PyAny>) -> PyResult<[String; 8]> {
        let square = self.square(r#move, "names")?;
        Ok(Symmetry::ALL.map(|symmetry| symmetry.square(square, self.0.rules()).to_string()))
    }

    /// This position as "fen", "utttai", "ultimattt" or "bitboards".
    fn to(&self, form: &str) -> PyResult<String> {
        host::position_text(&self.0, form).map_err(value_error)
    }

    /// A move in a notation: "names", "codingame" or "board-cell".
    #[pyo3(signature = (r#move, notation="names"))]
    fn write_move(&self, r#move: &Bound<'_, PyAny>, notation: &str) -> PyResult<String> {
        host::move_text(self.square(r#move, "names")?, self.0.rules(), notation)
            .map_err(value_error)
    }

    /// One of `Batch.observations`: int8, (5, 9, 9).
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        arrays::observations(py, &[self.0])?.get_item(0)
    }

    /// One of `Batch.masks`: bool, (81,).
    fn mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        arrays::masks(py, &[self.0])?.get_item(0)
    }

    /// The board as a picture.
    fn svg(&self) -> String {
        host::picture(&self.0)
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __str__(&self) -> String {
        host::diagram(&self.0)
    }

    fn __repr__(&self) -> String {
        format!("Position('{}', rules='{}')", self.0, self.0.rules())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String, String)) {
        (py.get_type::<Self>(), (self.fen(), self.rules()))
    }
}
