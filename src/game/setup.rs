//! Building a position from its marks, and refusing those that no game can reach.

use super::{Bitboard, Board, ByMark, Mark, Position, Rules, Square, grid, key};

/// A position as a notation gives it, not yet checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    /// The squares of X and of O, which must not overlap.
    pub marks: ByMark<Bitboard>,
    pub side: Mark,
    pub last_move: Option<Square>,
    pub rules: Rules,
}

/// Why a [`Setup`] is not a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Impossible {
    #[error("X has {x} marks and O has {o}, so it cannot be {side}'s turn")]
    Counts { x: u32, o: u32, side: Mark },
    #[error("the {0} board is won by both players")]
    WonByBoth(Board),
    #[error("{0} is to move but has already won")]
    MoverHasWon(Mark),
    #[error("the last move {0} is not a mark of {1}, who has just moved")]
    LastMove(Square, Mark),
}

impl Setup {
    /// Checks what can be checked without searching for a game that leads here.
    pub fn validate(self) -> Result<Position, Impossible> {
        let ByMark([x, o]) = self.marks.map(|marks| marks.bits().count_ones());
        let (mover, waiter) = if self.side == Mark::X { (x, o) } else { (o, x) };
        if waiter != mover && waiter != mover + 1 {
            return Err(Impossible::Counts { x, o, side: self.side });
        }
        let shared = |&board: &Board| self.marks.0.iter().all(|m| grid::has_line(m.cells(board)));
        if let Some(board) = Board::all().find(shared) {
            return Err(Impossible::WonByBoth(board));
        }

        let position = self.build();
        let won = position.won_boards(self.side);
        if grid::has_line(won) || self.rules == Rules::Classic && won != 0 {
            return Err(Impossible::MoverHasWon(self.side));
        }
        match self.last_move {
            Some(square) if position.mark_at(square) != Some(!self.side) => {
                Err(Impossible::LastMove(square, !self.side))
            }
            _ => Ok(position),
        }
    }

    /// Works out everything that a position derives from its marks.
    pub(super) fn build(self) -> Position {
        let mut position = Position {
            cells: ByMark::default(),
            won: ByMark::default(),
            closed: 0,
            threats: ByMark::default(),
            playable: 0,
            boards_key: 0,
            open_squares: 0,
            side: self.side,
            last_move: self.last_move,
            rules: self.rules,
        };
        for board in Board::all() {
            let ByMark([x, o]) = self.marks.map(|marks| marks.cells(board));
            position.cells[Mark::X][board.index()] = x;
            position.cells[Mark::O][board.index()] = o;
            let winner = Mark::BOTH.into_iter().find(|&m| grid::has_line(position.cells(m, board)));
            if let Some(mark) = winner {
                position.won[mark] |= board.bit();
            }
            let unused = self.rules == Rules::Classic && board.index() != 0;
            let term = if unused || winner.is_some() || x | o == grid::FULL {
                position.closed |= board.bit();
                key::closed(board, winner)
            } else {
                position.open_squares += grid::count(position.empty_cells(board));
                for mark in Mark::BOTH {
                    let threatens = position.capturing_cells(mark, board) != 0;
                    position.threats[mark] |= u16::from(threatens) << board.index();
                }
                key::open(board, x, o)
            };
            position.boards_key = position.boards_key.wrapping_add(term);
        }
        if !position.won.0.into_iter().any(grid::has_line) {
            let open = grid::FULL & !position.closed;
            position.playable =
                self.last_move.map_or(open, |last| position.boards_reached_by(last));
        }
        position
    }
}

impl Position {
    /// The empty board, with `side` to move.
    pub(crate) fn started_by(side: Mark, rules: Rules) -> Self {
        Setup { marks: Default::default(), side, last_move: None, rules }.build()
    }

    /// The same marks under other rules, unless those have a board of another size.
    pub(crate) fn with_rules(&self, rules: Rules) -> Option<Self> {
        (rules.width() == self.rules.width()).then_some(Self { rules, ..*self })
    }
}
