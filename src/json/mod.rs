//! The JSON of positions, searches, proofs and reviews. Programs rely on every field.

mod book;
mod review;

use serde::{Serialize, Serializer};

use self::book::BookMoveJson;
pub(crate) use self::{
    book::{AnswerJson, BookJson},
    review::ReviewJson,
};
use crate::{
    book::BookMove,
    game::{Division, Outcome, Position, Square},
    search::{Line, Report, Score, Solution, Value},
};

/// A value as one line of JSON, with its line end.
pub(crate) fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types hold only text and numbers") + "\n"
}

pub(crate) fn names(squares: &[Square]) -> Vec<String> {
    squares.iter().map(Square::to_string).collect()
}

const fn proof_name(score: Score) -> Option<&'static str> {
    match score {
        Score::Centipawns(_) => None,
        Score::Win(_) => Some("win"),
        Score::Draw => Some("draw"),
        Score::Loss(_) => Some("loss"),
    }
}

/// An object with a field for each of some squares, in their order.
pub(crate) struct BySquare<T>(Vec<(Square, T)>);

impl<T: Serialize> Serialize for BySquare<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(square, value)| (square.to_string(), value)))
    }
}

/// The fields that say which position, or which game, an object is about.
#[derive(Serialize)]
struct Subject {
    fen: String,
    rules: &'static str,
    /// `none`, `x`, `o` or `draw`.
    result: &'static str,
}

impl Subject {
    fn new(start: &Position, end: &Position) -> Self {
        let result = end.outcome().map_or("none", Outcome::name);
        Self { fen: start.to_string(), rules: start.rules().name(), result }
    }
}

#[derive(Serialize)]
pub(crate) struct PositionJson {
    #[serde(flatten)]
    subject: Subject,
    side: char,
    legal_moves: Vec<String>,
}

impl PositionJson {
    pub fn new(position: &Position) -> Self {
        Self {
            subject: Subject::new(position, position),
            side: position.side_to_move().letter(),
            legal_moves: names(&position.sorted_moves()),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct ReportJson {
    #[serde(flatten)]
    subject: Subject,
    bestmove: Option<String>,
    depth: u32,
    nodes: u64,
    time_ms: u64,
    lines: Vec<LineJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    book: Vec<BookMoveJson>,
}

impl ReportJson {
    pub fn new(position: &Position, report: &Report, book: &[BookMove]) -> Self {
        Self {
            subject: Subject::new(position, position),
            bestmove: report.best_move().map(|square| square.to_string()),
            depth: report.depth(),
            nodes: report.nodes(),
            time_ms: report.time().as_millis() as u64,
            lines: report.lines().iter().map(LineJson::new).collect(),
            book: book.iter().map(BookMoveJson::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct LineJson {
    r#move: String,
    score_cp: i32,
    wdl: [u16; 3],
    proven: Option<&'static str>,
    pv: Vec<String>,
}

impl LineJson {
    fn new(line: &Line) -> Self {
        Self {
            r#move: line.first_move().to_string(),
            score_cp: line.score().centipawns(),
            wdl: [line.wdl().win, line.wdl().draw, line.wdl().loss],
            proven: proof_name(line.score()),
            pv: names(line.pv()),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct SolutionJson {
    fen: String,
    rules: &'static str,
    value: &'static str,
    bestmove: Option<String>,
    pv: Vec<String>,
    moves: BySquare<&'static str>,
    nodes: u64,
    time_ms: u64,
}

impl SolutionJson {
    pub fn new(position: &Position, solution: &Solution) -> Self {
        let moves = solution.moves().iter().map(|&(square, value)| (square, Value::name(value)));
        Self {
            fen: position.to_string(),
            rules: position.rules().name(),
            value: Value::name(solution.value()),
            bestmove: solution.line().first().map(Square::to_string),
            pv: names(solution.line()),
            moves: BySquare(moves.collect()),
            nodes: solution.nodes(),
            time_ms: solution.time().as_millis() as u64,
        }
    }
}

#[derive(Serialize)]
pub(crate) struct PerftJson {
    fen: String,
    depth: u32,
    nodes: u64,
    moves: BySquare<u64>,
}

impl PerftJson {
    pub fn new(position: &Position, depth: u32, division: Division) -> Self {
        Self {
            fen: position.to_string(),
            depth,
            nodes: division.total,
            moves: BySquare(division.moves),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct BenchJson {
    pub nodes: u64,
    pub nps: u64,
    pub time_ms: u64,
    pub kernel: &'static str,
}
