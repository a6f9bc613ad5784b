//! The small differences that are all there is to say of most opening moves: where a move lies, and
//! where it sends the opponent.

use super::{Reason, deed, words::Narrator};
use crate::game::{Board, Position, Square, grid};

const CENTRE: usize = 4;
const CENTRE_IS: &str = "which lies on more winning lines than any other";
/// With fewer open squares, games turn on tactics, and a word on shape would mislead.
const OPENING_SQUARES: u8 = 54;

/// The threes in a row through `square` that its player could still make.
fn open_rows(position: &Position, square: Square) -> u8 {
    let free = !position.cells(!position.side_to_move(), square.board());
    grid::count_lines(free) - grid::count_lines(free & !square.cell_bit())
}

impl Narrator<'_> {
    pub fn is_opening(self) -> bool {
        self.position.open_squares() >= OPENING_SQUARES
    }

    /// Where `worse` sends the opponent, if `better` sends it somewhere less welcome.
    pub fn bad_destination(self, worse: Square, better: Square) -> Option<Reason> {
        let opponent = !self.position.side_to_move();
        let [after, instead] = [worse, better].map(|square| self.position.after(square));
        let (board, other) = (after.forced_board()?, instead.forced_board()?);
        let marks = |position: &Position, board| grid::count(position.cells(opponent, board));
        // What most moves do is no reproach to one.
        let gives_foothold = |own: &Square| marks(self.position, own.sends_to()) > 0;
        let footholds = self.position.legal_moves().filter(gives_foothold).count();
        let is_rare = 2 * footholds <= self.position.move_count();
        let (kind, place) = match (marks(&after, board), marks(&instead, other)) {
            _ if board == other || !deed::matters(&after, board) => return None,
            (1, 0) if is_rare => ("foothold", format!("where {opponent} already has a mark")),
            (count @ 2.., 0) if is_rare => {
                ("foothold", format!("where {opponent} already has {count} marks"))
            }
            _ if board.index() == CENTRE => ("centre", CENTRE_IS.into()),
            _ => return None,
        };
        let text =
            format!("{} sends {opponent} to the {board} board, {place}.", self.name(&[worse]));
        Some(Reason::new(kind, text, &[worse]).with_board(board))
    }

    /// Where `better` lies, if that is on more lines than `worse`, and on no fewer than any move.
    pub fn better_place(self, worse: Square, better: Square) -> Option<Reason> {
        let position = self.position;
        let [name, other] = [better, worse].map(|square| self.name(&[square]));
        let is_centre = |board: Board| board.index() == CENTRE && deed::matters(position, board);
        if is_centre(better.board()) && !is_centre(worse.board()) {
            let text = format!("{name} plays in the centre board, {CENTRE_IS}.");
            return Some(Reason::new("centre", text, &[better]).with_board(better.board()));
        }
        let [more, fewer] = [better, worse].map(|square| open_rows(position, square));
        let ways = if more == 1 { "1 way".into() } else { format!("{more} ways") };
        let against = if fewer == 0 { "none".into() } else { format!("only {fewer}") };
        let (mover, board) = (position.side_to_move(), better.board());
        let text = format!(
            "{name} gives {mover} {ways} to make three in a row in the {board} board, and {other} \
             gives {against}."
        );
        let is_most = position.legal_moves().all(|own| open_rows(position, own) <= more);
        let is_apart = is_most && more > fewer && board == worse.board();
        (is_apart && deed::matters(position, board))
            .then(|| Reason::new("open-rows", text, &[better]))
    }
}
