//! The state of a game, and how a move changes it.

use std::{
    cmp::Ordering,
    hash::{Hash, Hasher},
};

use super::{Bitboard, Board, ByMark, Mark, Outcome, Rules, Square, grid, key};

/// A position: a small value that is copied to make a move, and never undone.
///
/// Two are equal if they have the same marks, mover, legal moves and rules, whatever move came last.
///
/// ```
/// use ninefold::{Mark, Position, Rules};
///
/// let position = Position::new(Rules::Standard).play("e5".parse()?)?;
/// assert_eq!(position.side_to_move(), Mark::O);
/// assert_eq!(position.legal_moves().count(), 8);
/// assert_eq!(position.to_string(), "9/9/9/9/4x4/9/9/9/9 o 1 e5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Eq)]
pub struct Position {
    /// Each player's bitboard, cut into one 9-bit mask for each small board.
    pub(super) cells: ByMark<[u16; 9]>,
    pub(super) won: ByMark<u16>,
    pub(super) closed: u16,
    /// The open boards that each player could win with one move.
    pub(super) threats: ByMark<u16>,
    /// Empty when the game is over.
    pub(super) playable: u16,
    /// The sum of the boards' terms in [`key`].
    pub(super) boards_key: u64,
    pub(super) open_squares: u8,
    pub(super) side: Mark,
    pub(super) last_move: Option<Square>,
    pub(super) rules: Rules,
}

impl Position {
    /// The empty board, with X to move.
    pub fn new(rules: Rules) -> Self {
        Self::started_by(Mark::X, rules)
    }

    /// The rules that this position is played under.
    #[inline]
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// Whose turn it is.
    #[inline]
    pub const fn side_to_move(&self) -> Mark {
        self.side
    }

    /// The move that led here, if it is known.
    #[inline]
    pub const fn last_move(&self) -> Option<Square> {
        self.last_move
    }

    /// The squares that hold `mark`.
    pub fn marks(&self, mark: Mark) -> Bitboard {
        Board::all().fold(Bitboard::default(), |marks, board| {
            marks | Bitboard::from_cells(board, self.cells(mark, board))
        })
    }

    /// The squares that hold either mark.
    pub fn occupied(&self) -> Bitboard {
        self.marks(Mark::X) | self.marks(Mark::O)
    }

    /// The mark on `square`, if there is one.
    pub fn mark_at(&self, square: Square) -> Option<Mark> {
        let holds = |&mark: &Mark| self.cells(mark, square.board()) & square.cell_bit() != 0;
        Mark::BOTH.into_iter().find(holds)
    }

    /// The boards that `mark` has won, as a 9-bit mask.
    #[inline]
    pub const fn won_boards(&self, mark: Mark) -> u16 {
        *self.won.get(mark)
    }

    /// The boards that are won or full, as a 9-bit mask. Classic starts with eight closed.
    #[inline]
    pub const fn closed_boards(&self) -> u16 {
        self.closed
    }

    /// The boards that the next move may be made in, as a 9-bit mask. Empty once the game is over.
    #[inline]
    pub const fn playable_boards(&self) -> u16 {
        self.playable
    }

    /// How the game ended, or `None` while it goes on.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        if !self.is_over() {
            return None;
        }
        if grid::has_line(self.won_boards(!self.side)) {
            return Some(Outcome::Win(!self.side));
        }
        Some(match grid::count(self.won[Mark::X]).cmp(&grid::count(self.won[Mark::O])) {
            Ordering::Greater if self.rules.counts_boards() => Outcome::Win(Mark::X),
            Ordering::Less if self.rules.counts_boards() => Outcome::Win(Mark::O),
            _ => Outcome::Draw,
        })
    }

    /// A hash of all that matters to the rest of the game. It leaves out the last move and the
    /// marks inside closed boards. Its value may differ from one release to the next.
    #[inline]
    pub fn key(&self) -> u64 {
        key::finish(self.boards_key, self.playable, self.side, self.rules)
    }

    #[inline]
    pub(crate) const fn is_over(&self) -> bool {
        self.playable == 0
    }

    #[inline]
    pub(crate) const fn cells(&self, mark: Mark, board: Board) -> u16 {
        self.cells.get(mark)[board.index()]
    }

    #[inline]
    pub(crate) const fn empty_cells(&self, board: Board) -> u16 {
        grid::FULL & !(self.cells(Mark::X, board) | self.cells(Mark::O, board))
    }

    /// The empty squares in open boards: no game from here lasts more plies than this.
    #[inline]
    pub(crate) const fn open_squares(&self) -> u8 {
        self.open_squares
    }

    /// The number of marks on the board.
    pub(crate) fn ply(&self) -> usize {
        self.cells.0.as_flattened().iter().map(|&cells| usize::from(grid::count(cells))).sum()
    }

    pub(crate) fn winner_of(&self, board: Board) -> Option<Mark> {
        Mark::BOTH.into_iter().find(|&mark| self.won_boards(mark) & board.bit() != 0)
    }

    #[inline]
    pub(crate) const fn is_closed(&self, board: Board) -> bool {
        self.closed & board.bit() != 0
    }

    /// Whether the mover has more than one board to choose from.
    #[inline]
    pub(crate) const fn has_free_move(&self) -> bool {
        grid::has_several(self.playable)
    }

    /// The board that the mover must play in, if only one is playable.
    #[inline]
    pub(crate) fn forced_board(&self) -> Option<Board> {
        Board::each_of(self.playable).next().filter(|_| !self.has_free_move())
    }

    /// The position after `square`, which must be a legal move.
    #[inline(always)]
    pub(crate) fn after(&self, square: Square) -> Self {
        let mut next = *self;
        next.make(square);
        next
    }

    /// Plays the legal move `square`. Hot loops copy first and then call this: `after` may copy
    /// its result again, and the CPU then waits for the changes that it has just made.
    #[inline(always)]
    pub(crate) fn make(&mut self, square: Square) {
        debug_assert!(self.is_legal(square), "{square} is illegal in {self:?}");
        let mover = self.side;
        let board = square.board();
        let own = self.cells(mover, board) | square.cell_bit();
        let empty = self.empty_cells(board) ^ square.cell_bit();

        self.cells[mover][board.index()] = own;
        self.side = !mover;
        self.last_move = Some(square);
        self.open_squares -= 1;
        self.boards_key = self.boards_key.wrapping_add(key::mark(mover, square));
        if !grid::has_line(own) && empty != 0 {
            let threatens =
                |cells| u16::from(grid::completing(cells) & empty != 0) << board.index();
            let other = self.cells(!mover, board);
            self.threats[mover] = self.threats[mover] & !board.bit() | threatens(own);
            self.threats[!mover] = self.threats[!mover] & !board.bit() | threatens(other);
            self.playable = self.boards_reached_by(square);
            return;
        }

        let winner = grid::has_line(own).then_some(mover);
        let marks = key::open(board, self.cells(Mark::X, board), self.cells(Mark::O, board));
        self.boards_key =
            self.boards_key.wrapping_sub(marks).wrapping_add(key::closed(board, winner));
        self.open_squares -= grid::count(empty);
        self.closed |= board.bit();
        self.threats = self.threats.map(|boards| boards & !board.bit());
        self.won[mover] |= if winner.is_some() { board.bit() } else { 0 };
        let has_won = grid::has_line(self.won_boards(mover));
        self.playable = if has_won { 0 } else { self.boards_reached_by(square) };
    }

    /// The sending rule: the board that `square` names, or every open board if that one is closed.
    #[inline]
    pub(crate) const fn boards_reached_by(&self, square: Square) -> u16 {
        if self.is_closed(square.sends_to()) {
            grid::FULL & !self.closed
        } else {
            square.cell_bit()
        }
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        let identity = |own: &Self| (own.cells, own.side, own.playable, own.rules);
        identity(self) == identity(other)
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.cells, self.side, self.playable, self.rules).hash(state);
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::new(Rules::default())
    }
}
