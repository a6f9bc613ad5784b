//! A position as a diagram of letters. Colour only repeats what the letters say.

use super::{Notation, row_col};
use crate::game::{Board, Mark, Outcome, Position, Rules, Square};

/// What a piece of a diagram is, for a host that colours it.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) enum Ink {
    /// Frames, and whatever no longer matters.
    Faint,
    Playable,
    Mark(Mark),
    /// The last move, or the winner of a board.
    Highlight(Mark),
    DrawnBoard,
}

/// The board and a line about it, without colour.
pub(crate) fn plain(position: &Position) -> String {
    Diagram { position, notation: Notation::Names, paint: |_, text| text.into() }.draw()
}

/// A position to be drawn. The last move is in brackets and legal moves are `+`.
pub(crate) struct Diagram<'a> {
    pub position: &'a Position,
    pub notation: Notation,
    pub paint: fn(Ink, &str) -> String,
}

impl Diagram<'_> {
    /// The board and a line about it.
    pub fn draw(&self) -> String {
        let width = self.position.rules().width();
        let is_classic = self.position.rules() == Rules::Classic;
        let has_digits = is_classic || self.notation == Notation::Codingame;
        let across = |groups: [&str; 3]| groups[..usize::from(width / 3)].join("   ");
        let files = across(["a  b  c", "d  e  f", "g  h  i"]);
        let columns = across(["0  1  2", "3  4  5", "6  7  8"]);
        let names_axes = is_classic && self.notation == Notation::Names;

        let heading = if has_digits { &columns } else { &files };
        let mut lines = vec![format!("    {heading}{}", if names_axes { "  x" } else { "" })];
        for rank in (0..width).rev() {
            if rank % 3 == 2 {
                let corners =
                    if rank == width - 1 { ["┌", "┬", "┐"] } else { ["├", "┼", "┤"] };
                lines.push(format!("  {}", self.row(rank, corners, |board| self.top_edge(board))));
            }
            let cells =
                |board: Board| (0..3).map(|i| self.cell(board.square(rank % 3 * 3 + i))).collect();
            let left = if has_digits { width - 1 - rank } else { rank + 1 };
            lines.push(format!("{left} {} {}", self.row(rank, ["│"; 3], cells), rank + 1));
        }
        let bottom =
            self.row(0, ["└", "┴", "┘"], |_| (self.paint)(Ink::Faint, &"─".repeat(9)));
        lines.push(format!("{} {bottom}", if names_axes { "y" } else { " " }));
        lines.push(format!("    {files}"));
        lines.push(status(self.position, self.notation));
        lines.join("\n")
    }

    /// What `part` gives for each board that has `rank`, between three pieces of frame.
    fn row(&self, rank: u8, frame: [&str; 3], part: impl Fn(Board) -> String) -> String {
        let files = (0..self.position.rules().width()).step_by(3);
        let boards = files.filter_map(|file| Square::at(file, rank)).map(Square::board);
        let parts: Vec<String> = boards.map(part).collect();
        let [left, middle, right] = frame.map(|piece| (self.paint)(Ink::Faint, piece));
        left + &parts.join(&middle) + &right
    }

    /// The top edge of a small board, which says whether it is won, drawn or to be played in.
    fn top_edge(&self, board: Board) -> String {
        let position = self.position;
        let (ink, label) = match position.winner_of(board) {
            _ if position.rules() == Rules::Classic => (Ink::Faint, String::new()),
            Some(mark) => (Ink::Highlight(mark), format!(" {mark} won ")),
            None if position.is_closed(board) => (Ink::DrawnBoard, " drawn ".into()),
            None if position.playable_boards() & board.bit() != 0 => {
                (Ink::Playable, " play ".into())
            }
            None => (Ink::Faint, String::new()),
        };
        let rule = |length| (self.paint)(Ink::Faint, &"─".repeat(length));
        rule(1) + &(self.paint)(ink, &label) + &rule(8 - label.len())
    }

    fn cell(&self, square: Square) -> String {
        let position = self.position;
        let is_closed = position.is_closed(square.board());
        let (ink, text) = match position.mark_at(square) {
            Some(mark) if position.last_move() == Some(square) => {
                (Ink::Highlight(mark), format!("[{mark}]"))
            }
            Some(mark) if is_closed && position.winner_of(square.board()) != Some(mark) => {
                (Ink::Faint, format!(" {mark} "))
            }
            Some(mark) => (Ink::Mark(mark), format!(" {mark} ")),
            None if position.is_legal(square) => (Ink::Playable, " + ".into()),
            None if is_closed => (Ink::Faint, "   ".into()),
            None => (Ink::Faint, " · ".into()),
        };
        (self.paint)(ink, &text)
    }
}

/// A square as a player would type it. In classic that is its `x,y`, and then its name.
pub(crate) fn spell(square: Square, rules: Rules, notation: Notation) -> String {
    if rules == Rules::Classic && notation == Notation::Names {
        let (y, x) = row_col(square, rules);
        return format!("{x},{y} ({square})");
    }
    notation.write(square, rules)
}

/// Whose move it is and where, or how the game ended.
pub(crate) fn status(position: &Position, notation: Notation) -> String {
    let side = position.side_to_move();
    let last = position.last_move().map_or(String::new(), |last| {
        format!("{} played {}. ", !side, spell(last, position.rules(), notation))
    });
    last + &match (position.outcome(), position.forced_board()) {
        (Some(Outcome::Draw), _) => "The game is drawn.".into(),
        (Some(outcome), _) => format!("{outcome}."),
        _ if position.rules() == Rules::Classic => format!("{side} to move."),
        (None, Some(board)) => format!("{side} to move in the {board} board."),
        (None, None) => format!("{side} to move in any open board."),
    }
}
