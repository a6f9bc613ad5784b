//! Games as a page steps through them, with every rule already applied.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    game::{Game, Mark, Position, Rules},
    notation::{self, Notation, printable},
    records::Record,
    render::view::{BoardView, Labels, MoveNote},
    review::ReviewedMove,
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Replays {
    labels: Labels,
    /// Where a game begins, unless it says otherwise.
    start: BoardView,
    games: Vec<Replay>,
}

impl Replays {
    pub fn new(rules: Rules, notation: Notation, games: impl IntoIterator<Item = Replay>) -> Self {
        let start = BoardView::new(&Position::new(rules));
        Self { labels: Labels::new(rules, notation), start, games: games.into_iter().collect() }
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
    /// Three letters a move: its square, counted from `(`; what its board is afterwards; and the
    /// board to be played next, `*` for any open one, or `-` for none.
    steps: String,
    times: Vec<u64>,
    scores: Vec<Option<i32>>,
    messages: Vec<Option<String>>,
    notes: BTreeMap<usize, MoveNote>,
    /// The number of moves to show at first.
    pub open: usize,
}

impl Replay {
    pub fn new(game: &Game) -> Self {
        let step = |(position, square): (Position, _)| {
            let after = position.after(square);
            let next = match after.forced_board() {
                Some(board) => char::from(b'0' + board.index() as u8),
                None if after.is_over() => '-',
                None => '*',
            };
            [
                char::from(b'(' + square.index() as u8),
                BoardView::letter_of(&after, square.board()),
                next,
            ]
        };
        Self {
            start: (!game.is_from_start()).then(|| BoardView::new(game.start())),
            steps: game.turns().flat_map(step).collect(),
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
    }
}
