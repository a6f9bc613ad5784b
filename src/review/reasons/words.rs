//! Facts as sentences, with what to draw for each.

use super::{
    Reason,
    deed::{self, Deed},
};
use crate::{
    game::{Board, Outcome, Position, Rules, Square, grid},
    notation::Notation,
};

/// The most moves of a line that are given where there is no simple reason.
const LINE_PLIES: usize = 6;

/// Writes about the moves of one position.
#[derive(Clone, Copy)]
pub(super) struct Narrator<'a> {
    pub position: &'a Position,
    pub notation: Notation,
}

impl Reason {
    pub(super) fn new(kind: &'static str, text: String, moves: &[Square]) -> Self {
        let squares = moves.last().copied().into_iter().collect();
        let moves = moves.to_vec();
        Self { kind, text, reveals: false, squares, boards: Vec::new(), lines: Vec::new(), moves }
    }

    pub(super) fn with_board(mut self, board: Board) -> Self {
        self.boards.push(board);
        self
    }

    fn stroke_cells(&mut self, board: Board, row: Option<[u8; 3]>) {
        self.lines.extend(row.map(|[from, _, to]| [from, to].map(|cell| board.square(cell))));
    }

    fn stroke_boards(&mut self, row: Option<[u8; 3]>) {
        let centre = |board| Some(Board::new(board)?.square(4));
        self.lines.extend(row.and_then(|[from, _, to]| Some([centre(from)?, centre(to)?])));
    }
}

impl Narrator<'_> {
    pub fn name(self, moves: &[Square]) -> String {
        self.notation.join(moves, self.position.rules())
    }

    /// The position in which the last of `moves` is played, and that move.
    fn last_turn(self, moves: &[Square]) -> (Position, Square) {
        let (&last, earlier) = moves.split_last().expect("a line has a move");
        (earlier.iter().fold(*self.position, |position, &square| position.after(square)), last)
    }

    /// `d4 wins the centre board.`
    pub fn does(self, square: Square, deed: Deed) -> Reason {
        let reason = self.deed(&[square], deed, false);
        Reason { text: format!("{} {}.", self.name(&[square]), reason.text), ..reason }
    }

    /// `e5 sends O to the centre board, where O's d4 wins that board.`
    pub fn allows(self, moves @ [square, reply]: [Square; 2], deed: Deed) -> Reason {
        let opponent = !self.position.side_to_move();
        let is_free = deed::gives_free_move(self.position, square);
        let reason = self.deed(&moves, deed, !is_free);
        let [square, answer] = [square, reply].map(|own| self.name(&[own]));
        let opening = match reply.board() {
            _ if self.position.rules() == Rules::Classic => format!("After {square},"),
            _ if is_free => format!("{square} gives {opponent} a free move, and"),
            board => format!("{square} sends {opponent} to the {board} board, where"),
        };
        Reason { text: format!("{opening} {opponent}'s {answer} {}.", reason.text), ..reason }
    }

    /// `After e5, O soon wins the centre board: the engine expects d6 b8 e4.`
    pub fn leads_to(self, moves: &[Square], deed: Deed) -> Reason {
        self.soon(moves, self.deed(moves, deed, false))
    }

    pub fn leads_to_free_move(self, moves: &[Square]) -> Reason {
        let (position, last) = self.last_turn(moves);
        let text = format!("gives {} a free move", !position.side_to_move());
        self.soon(moves, Reason::new("free-move", text, moves).with_board(last.sends_to()))
    }

    fn soon(self, moves: &[Square], reason: Reason) -> Reason {
        let mover = self.last_turn(moves).0.side_to_move();
        let [first, rest] = [&moves[..1], &moves[1..]].map(|own| self.name(own));
        let text =
            format!("After {first}, {mover} soon {}: the engine expects {rest}.", reason.text);
        Reason { text, ..reason }
    }

    pub fn gives_free_move(self, square: Square) -> Reason {
        let (opponent, board) = (!self.position.side_to_move(), square.sends_to());
        let is_won = self.position.after(square).winner_of(board).is_some();
        let closed = if is_won { "won" } else { "full" };
        let text = format!(
            "{} gives {opponent} a free move: it sends {opponent} to the {board} board, which is \
             {closed}, so {opponent} may play in any open board.",
            self.name(&[square])
        );
        Reason::new("free-move", text, &[square]).with_board(board)
    }

    /// For a move that ends the game without winning it.
    pub fn ends_game(self, square: Square, outcome: Outcome) -> Reason {
        let after = self.position.after(square);
        let ending = match outcome {
            Outcome::Draw => " in a draw".into(),
            Outcome::Win(winner) => {
                let [more, fewer] =
                    [winner, !winner].map(|mark| grid::count(after.won_boards(mark)));
                format!(", and {winner} wins on the count of boards, {more} to {fewer}")
            }
        };
        let text = format!("{} ends the game{ending}.", self.name(&[square]));
        Reason::new("ends-game", text, &[square])
    }

    /// For the one move that does not do what `others_do`.
    pub fn alone(self, square: Square, others_do: &str) -> Reason {
        let text = format!("Every move but {} {others_do}.", self.name(&[square]));
        Reason::new("only-move", text, &[square])
    }

    pub fn forced(self, square: Square) -> Reason {
        let text = format!("{} is the only legal move.", self.name(&[square]));
        Reason::new("only-move", text, &[square])
    }

    pub fn no_simple_reason(self, line: &[Square]) -> Reason {
        let moves = &line[..line.len().min(LINE_PLIES)];
        let [first, rest] = [&moves[..1], &moves[1..]].map(|own| self.name(own));
        let text = match moves.len() {
            1 => format!("There is no simple reason for the value of {first}."),
            _ => format!("There is no simple reason. After {first}, the engine expects {rest}."),
        };
        Reason { squares: Vec::new(), ..Reason::new("line", text, moves) }
    }

    /// What the last of `moves` does, as the rest of a sentence. Its board may be `named` already.
    fn deed(self, moves: &[Square], deed: Deed, named: bool) -> Reason {
        let (before, square) = self.last_turn(moves);
        let after = before.after(square);
        let (mover, board, cell) = (before.side_to_move(), square.board(), square.cell());
        let opponent = !mover;
        let is_classic = before.rules() == Rules::Classic;
        let place =
            if named || is_classic { String::new() } else { format!(" in the {board} board") };
        let [own, theirs] = [mover, opponent].map(|mark| after.cells(mark, board));
        let reason = |kind, text: String| Reason::new(kind, text, moves);

        let mut reason = match deed {
            Deed::WinsGame => {
                let won = after.won_boards(mover);
                let row = deed::row_through(board.index() as u8, won, won);
                let [more, fewer] = [won, after.won_boards(opponent)].map(grid::count);
                let how = match row {
                    _ if is_classic => String::new(),
                    Some(_) => " with three boards in a line".into(),
                    None => format!(" on the count of boards, {more} to {fewer}"),
                };
                let mut reason = reason("wins-game", format!("wins the game{how}"));
                reason.stroke_boards(row);
                reason
            }
            Deed::Traps => {
                let text = match moves.len() {
                    ..=2 => format!("leaves {opponent} only moves that lose the game"),
                    _ => format!("sets up a win that {opponent} cannot stop"),
                };
                Reason { squares: after.sorted_moves(), ..reason("traps", text) }
            }
            Deed::SpoilsLastLine => {
                let text =
                    format!("spoils the last line of boards that {opponent} could have made");
                reason("last-line", text).with_board(board)
            }
            Deed::WinsBoard(_) => self.wins_board(moves, named),
            Deed::Squeezes => {
                let all_are_free =
                    after.legal_moves().all(|own| deed::gives_free_move(&after, own));
                let all_give_one = after.legal_moves().all(|own| after.after(own).can_capture());
                let gift = match (all_give_one, all_are_free) {
                    (true, _) => format!("let {mover} win a board"),
                    (false, true) => format!("give {mover} a free move"),
                    (false, false) => {
                        format!("give {mover} a free move or let {mover} win a board")
                    }
                };
                let text = format!("leaves {opponent} only moves that {gift}");
                Reason { squares: after.sorted_moves(), ..reason("squeezes", text) }
            }
            Deed::Blocks(_) => {
                let mut reason =
                    reason("blocks", format!("blocks {opponent}'s two in a row{place}"));
                reason.stroke_cells(board, deed::row_through(cell, theirs, grid::FULL));
                reason
            }
            Deed::Threatens(_) => {
                let prize = if is_classic { "the game" } else { "that board" };
                let text = format!("makes two in a row{place}, and threatens to win {prize}");
                let mut reason = reason("threatens", text);
                reason.stroke_cells(board, deed::row_through(cell, own, !theirs));
                reason
            }
        };
        if before.is_capture(square) {
            reason.stroke_cells(board, deed::row_through(cell, own, own));
        }
        reason
    }

    fn wins_board(self, moves: &[Square], named: bool) -> Reason {
        let (before, square) = self.last_turn(moves);
        let after = before.after(square);
        let (mover, board) = (before.side_to_move(), square.board());
        let made = deed::threatened_line(&after, mover, board);
        let spoiled = deed::threatened_line(&before, !mover, board);
        let open =
            made.into_iter().flatten().filter_map(Board::new).find(|&own| !after.is_closed(own));
        let gain = match (open, spoiled) {
            (Some(third), _) => {
                format!(", so that {mover} needs only the {third} board to win the game")
            }
            (None, Some(_)) => format!(", which {} needed for three boards in a line", !mover),
            (None, None) => String::new(),
        };
        let which = if named { "that".into() } else { format!("the {board}") };
        let mut reason = Reason::new("wins-board", format!("wins {which} board{gain}"), moves);
        reason.stroke_boards(made.or(spoiled));
        reason.with_board(board)
    }
}
