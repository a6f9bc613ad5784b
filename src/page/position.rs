//! A position as the page shows it, with the words that a newcomer needs.

use serde::Serialize;

use super::{BoardError, square};
use crate::{
    game::{Board, ByMark, IllegalMoveKind, Mark, Outcome, Position, Rules, Setup, Square, grid},
    notation::{self, Notation, Problem, diagram},
    render::view::{BoardView, Labels},
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct PositionReply {
    fen: String,
    board: BoardView,
    status: String,
    /// Why the mover must play where it must, or why the game has ended.
    explanation: String,
    /// `12.` or `12...`, for the next move.
    number: String,
    result: Option<&'static str>,
    /// Each legal move, and the boards in which the opponent could answer it.
    moves: Vec<(usize, u16)>,
    /// The last move, and the board that it points at.
    sending: Option<(usize, usize)>,
    /// The squares at its two ends.
    winning_line: Option<(usize, usize)>,
}

impl PositionReply {
    pub fn new(position: &Position, notation: Notation) -> Self {
        let with_target =
            |square: Square| (square.index(), position.after(square).playable_boards());
        let is_sent = !position.is_over() && position.rules() != Rules::Classic;
        let last = position.last_move().filter(|_| is_sent);
        let status = diagram::status(position, notation);
        let explanation = match (position.outcome(), last) {
            (Some(outcome), _) => ending(position, outcome),
            (None, Some(last)) => sending(position, last, notation),
            (None, None) => status.clone(),
        };
        Self {
            fen: position.to_string(),
            board: BoardView::new(position),
            status,
            explanation,
            number: notation::move_number(position),
            result: position.outcome().map(Outcome::name),
            moves: position.legal_moves().map(with_target).collect(),
            sending: last.map(|last| (last.index(), last.sends_to().index())),
            winning_line: winning_line(position).map(|[from, _, to]| (from.index(), to.index())),
        }
    }
}

/// The nodes of a game, or the start of a line and the position after each of its moves.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Positions {
    labels: Labels,
    positions: Vec<PositionReply>,
    /// How a game ended, if its moves do not show that.
    ending: Option<String>,
}

impl Positions {
    pub fn new(positions: &[Position], ending: Option<String>, notation: Notation) -> Self {
        Self {
            labels: Labels::new(positions[0].rules(), notation),
            positions: positions.iter().map(|own| PositionReply::new(own, notation)).collect(),
            ending,
        }
    }

    pub fn of_line(
        start: Position,
        squares: &[u8],
        notation: Notation,
    ) -> Result<Self, BoardError> {
        let mut positions = vec![start];
        for &index in squares {
            let (position, square) = (positions[positions.len() - 1], square(index)?);
            let refusal = |kind| BoardError::Illegal(objection(&position, square, kind, notation));
            positions.push(position.play(square).map_err(|illegal| refusal(illegal.kind()))?);
        }
        Ok(Self::new(&positions, None, notation))
    }
}

/// The middle squares of the three boards that won the game, or in classic the three squares.
fn winning_line(position: &Position) -> Option<[Square; 3]> {
    let Some(Outcome::Win(winner)) = position.outcome() else { return None };
    let is_classic = position.rules() == Rules::Classic;
    let only = Board::new(0)?;
    let own = if is_classic { position.cells(winner, only) } else { position.won_boards(winner) };
    let pairs = grid::cells(own).flat_map(|first| grid::cells(own).map(move |last| (first, last)));
    let line = pairs
        .map(|(first, last)| [first, (first + last) / 2, last])
        .find(|line| grid::has_line(own & line.iter().fold(0, |mask, cell| mask | 1 << cell)))?;
    Some(line.map(|cell| match Board::new(cell) {
        Some(board) if !is_classic => board.square(4),
        _ => only.square(cell),
    }))
}

fn ending(position: &Position, outcome: Outcome) -> String {
    let count = |mark| grid::count(position.won_boards(mark));
    match (outcome, winning_line(position), position.rules()) {
        (Outcome::Win(winner), _, Rules::Classic) => {
            format!("{winner} has won with three in a line.")
        }
        (Outcome::Draw, _, Rules::Classic) => "The board is full, so the game is drawn.".into(),
        (Outcome::Win(winner), Some(line), _) => {
            let [first, middle, last] = line.map(Square::board);
            format!("{winner} has won with three boards in a line: {first}, {middle} and {last}.")
        }
        (Outcome::Win(winner), None, _) => format!(
            "Every board is closed and nobody has a line, so {winner} has won on the count of boards, {} to {}.",
            count(winner),
            count(!winner)
        ),
        (Outcome::Draw, _, rules) if rules.counts_boards() => format!(
            "Every board is closed, nobody has a line, and each has {} boards, so the game is drawn.",
            count(Mark::X)
        ),
        (Outcome::Draw, ..) => {
            "Every board is closed and nobody has three in a line, so the game is drawn.".into()
        }
    }
}

fn sending(position: &Position, last: Square, notation: Notation) -> String {
    let (mover, board) = (position.side_to_move(), last.sends_to());
    let played = format!("{} played {}", !mover, notation.write(last, position.rules()));
    if position.is_closed(board) {
        return format!(
            "{played}, which points at the {board} board. That is closed, so {mover} may play in any open board."
        );
    }
    format!("{played}, the {board} square of its board, which sends {mover} to the {board} board.")
}

/// Why `square` cannot be played.
fn objection(
    position: &Position,
    square: Square,
    kind: IllegalMoveKind,
    notation: Notation,
) -> String {
    let name = notation.write(square, position.rules());
    let (mover, board) = (position.side_to_move(), square.board());
    let sent = position.forced_board().zip(position.last_move());
    match (kind, position.winner_of(board), sent) {
        (IllegalMoveKind::GameOver, ..) => "the game is over".into(),
        (IllegalMoveKind::Taken, ..) => format!("{name} is taken"),
        (IllegalMoveKind::OffBoard, ..) => format!("{name} is off the board"),
        (_, Some(winner), _) => format!("the {board} board is closed, since {winner} has won it"),
        (_, None, Some((forced, last))) => format!(
            "{mover} must play in the {forced} board, since {} played in the {} square of a board",
            !mover,
            last.sends_to()
        ),
        _ => format!("the {board} board is closed"),
    }
}

/// The position that was set up by hand, if a game could reach it.
pub(super) fn set_up(
    cells: &str,
    side: char,
    last: Option<u8>,
    rules: Rules,
) -> Result<Position, BoardError> {
    let is_on_board = |square: Square| square.file().max(square.rank()) < rules.width();
    let marks = ByMark::from_fn(|mark| {
        let own = Square::all().zip(cells.chars()).filter(|&(_, cell)| cell == mark.letter());
        own.map(|(square, _)| square).filter(|&square| is_on_board(square)).collect()
    });
    let side = Mark::from_letter(side).unwrap_or(Mark::X);
    let setup = Setup { marks, side, last_move: last.map(square).transpose()?, rules };
    // A board closes as it is won, so one mark must have made every line that it has.
    let is_overplayed = |&board: &Board| {
        let has_line_without = |own: u16, cell: u8| grid::has_line(own & !(1 << cell));
        let mut both = setup.marks.0.iter().map(|marks| marks.cells(board));
        both.any(|own| own != 0 && grid::cells(own).all(|cell| has_line_without(own, cell)))
    };
    match Board::all().find(is_overplayed) {
        Some(board) => Err(BoardError::Overplayed(board)),
        None => Ok(setup.validate().map_err(Problem::from)?),
    }
}
