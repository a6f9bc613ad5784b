//! Games as a page steps through them, with every rule already applied.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    game::{Game, Mark, Position, Rules, Square},
    notation::{self, Notation, printable},
    records::Record,
    render::{
        reason::ReasonView,
        view::{BoardView, Labels, MoveNote},
    },
    review::ReviewedMove,
    search::Line,
};

/// The most moves of a line that can be stepped through.
const LINE_PLIES: usize = 12;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Replays {
    rules: &'static str,
    labels: Labels,
    /// Where a game begins, unless it says otherwise.
    start: BoardView,
    games: Vec<Replay>,
}

impl Replays {
    pub fn new(rules: Rules, notation: Notation, games: impl IntoIterator<Item = Replay>) -> Self {
        let start = BoardView::new(&Position::new(rules));
        let labels = Labels::new(rules, notation);
        Self { rules: rules.name(), labels, start, games: games.into_iter().collect() }
    }

    pub const fn is_empty(&self) -> bool {
        self.games.is_empty()
    }
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Replay {
    pub title: String,
    pub detail: String,
    /// The filters that it belongs to.
    groups: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    start: Option<BoardView>,
    /// The same, for a link to the board.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    fen: Option<String>,
    /// Three letters a move: its square, counted from `(`; what its board is afterwards; and the
    /// board to be played next, `*` for any open one, or `-` for none.
    steps: String,
    times: Vec<u64>,
    scores: Vec<Option<i32>>,
    messages: Vec<Option<String>>,
    notes: BTreeMap<usize, MoveNote>,
    /// For each error among those.
    faults: BTreeMap<usize, Fault>,
    /// The number of moves to show at first.
    pub open: usize,
}

/// Why a move was an error. Its two lines begin before the move, and are written as `steps` is.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Fault {
    reasons: Vec<ReasonView>,
    refutation: String,
    better: String,
}

fn steps<'a>(mut position: Position, moves: impl IntoIterator<Item = &'a Square>) -> String {
    let step = |&square: &Square| {
        position = position.after(square);
        let next = match position.forced_board() {
            Some(board) => char::from(b'0' + board.index() as u8),
            None if position.is_over() => '-',
            None => '*',
        };
        let name = char::from(b'(' + square.index() as u8);
        [name, BoardView::letter_of(&position, square.board()), next]
    };
    moves.into_iter().flat_map(step).collect()
}

impl Replay {
    pub fn new(game: &Game) -> Self {
        let start = (!game.is_from_start()).then(|| game.start());
        Self {
            start: start.map(BoardView::new),
            fen: start.map(Position::to_string),
            steps: steps(*game.start(), game.moves()),
            open: game.moves().len(),
            ..Self::default()
        }
    }

    pub fn recorded(record: &Record, number: usize) -> Self {
        let [x, o] = record.names().0.map(printable);
        let forfeit = record
            .forfeiter()
            .map(|name| format!("{} forfeits ({})", printable(name), record.reason.name()));
        let group = |mark: Mark| {
            let verb = ["loses", "draws", "wins"][record.half_points(mark)?];
            Some(format!("{} {verb}", printable(record.names()[mark])))
        };
        Self {
            title: format!(
                "{number}. {x} – {o}  {}",
                notation::result(record.result).replace("1/2", "½")
            ),
            detail: forfeit.iter().chain(&record.detail).cloned().collect::<Vec<_>>().join(": "),
            groups: Mark::BOTH.into_iter().filter_map(group).chain(forfeit).collect(),
            ..Self::new(record.game()).with_remarks(record)
        }
    }

    /// Adds each move's time, and what its player said.
    pub fn with_remarks(self, record: &Record) -> Self {
        let has_messages = record.messages.iter().any(Option::is_some);
        Self {
            times: record.times_ms.clone(),
            scores: record.scores.clone(),
            messages: if has_messages { record.messages.clone() } else { Vec::new() },
            ..self
        }
    }

    /// Adds the judgement of the move after `ply` others.
    pub fn note(&mut self, ply: usize, reviewed: &ReviewedMove, notation: Notation) {
        self.notes.insert(ply, MoveNote::new(reviewed, notation));
        if reviewed.is_error() {
            let line = |line: &Line| steps(*reviewed.position(), line.pv().iter().take(LINE_PLIES));
            let fault = Fault {
                reasons: ReasonView::all(reviewed.explain(notation)),
                refutation: line(reviewed.played()),
                better: line(reviewed.best()),
            };
            self.faults.insert(ply, fault);
        }
    }
}
