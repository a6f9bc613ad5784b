//! The small differences that are all there is to say of most opening moves: where a move lies, and
//! where it sends the opponent.

use super::{Reason, deed, words::Narrator};
use crate::game::{Board, Position, Rules, Square, grid};

const CENTRE: usize = 4;

/// The threes in a row through `square` that its player could still make.
fn open_rows(position: &Position, square: Square) -> u8 {
    let free = !position.cells(!position.side_to_move(), square.board());
    grid::count_lines(free) - grid::count_lines(free & !square.cell_bit())
}

impl Narrator<'_> {
    /// Where `worse` sends the opponent, if `better` sends it somewhere less welcome.
    pub fn bad_destination(self, worse: Square, better: Square) -> Option<Reason> {
        let opponent = !self.position.side_to_move();
        let [after, instead] = [worse, better].map(|square| self.position.after(square));
        let (board, other) = (after.forced_board()?, instead.forced_board()?);
        let marks = |position: &Position, board| grid::count(position.cells(opponent, board));
        let (kind, place) = match (marks(&after, board), marks(&instead, other)) {
            _ if board == other || !deed::matters(&after, board) => return None,
            (1, 0) => ("foothold", format!("where {opponent} already has a mark")),
            (count @ 2.., 0) => ("foothold", format!("where {opponent} already has {count} marks")),
            _ if board.index() == CENTRE => {
                ("centre", "the one that lies on the most lines".into())
            }
            _ => return None,
        };
        let text =
            format!("{} sends {opponent} to the {board} board, {place}.", self.name(&[worse]));
        Some(Reason::new(kind, text, &[worse]).with_board(board))
    }

    /// Where `better` lies, if that is on more lines than `worse`.
    pub fn better_place(self, worse: Square, better: Square) -> Option<Reason> {
        let position = self.position;
        let [name, other] = [better, worse].map(|square| self.name(&[square]));
        let is_centre = |board: Board| board.index() == CENTRE && deed::matters(position, board);
        if is_centre(better.board()) && !is_centre(worse.board()) {
            let text =
                format!("{name} plays in the centre board, the one that lies on the most lines.");
            return Some(Reason::new("centre", text, &[better]).with_board(better.board()));
        }
        let [more, fewer] = [better, worse].map(|square| open_rows(position, square));
        let ways = if more == 1 { "1 way".into() } else { format!("{more} ways") };
        let against = if fewer == 0 { "none".into() } else { format!("only {fewer}") };
        let prize = match position.rules() {
            Rules::Classic => "the game".into(),
            _ => format!("the {} board", better.board()),
        };
        let mover = position.side_to_move();
        let text = format!(
            "{name} is a part of {ways} for {mover} to win {prize}, and {other} of {against}."
        );
        let is_apart = more > fewer && better.board() == worse.board();
        (is_apart && deed::matters(position, better.board()))
            .then(|| Reason::new("open-rows", text, &[better]))
    }
}
