//! Squares and small boards, and the conversions between them.

use std::{cmp::Ordering, fmt};

use super::{Bitboard, grid};

/// One of the nine small boards, numbered from 0 at the bottom left to 8 at the top right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board(u8);

impl Board {
    /// The board with this number, if it is below 9.
    pub const fn new(index: u8) -> Option<Self> {
        if index < 9 { Some(Self(index)) } else { None }
    }

    /// This board's number, which is also its bit in a big-board mask.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The index of this board's bottom-left square.
    pub const fn shift(self) -> u32 {
        (self.0 % 3 * 3 + self.0 / 3 * 27) as u32
    }

    #[inline]
    pub(crate) const fn bit(self) -> u16 {
        1 << self.0
    }

    /// The boards in a big-board mask.
    #[inline]
    pub(crate) fn each_of(mask: u16) -> impl Iterator<Item = Self> + Clone {
        grid::cells(mask & grid::FULL).map(Self)
    }

    /// The first board in a big-board mask, or the last of all if it is empty.
    #[inline]
    pub(crate) const fn first_of(mask: u16) -> Self {
        Self((mask | 1 << 8).trailing_zeros() as u8)
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..9).map(Self)
    }

    /// The square at `cell` of this board. Cells are numbered like boards.
    #[inline]
    pub(crate) const fn square(self, cell: u8) -> Square {
        debug_assert!(cell < 9);
        Square(self.0 << 4 | cell)
    }
}

impl fmt::Display for Board {
    /// Writes where the board lies, such as `top left`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[rustfmt::skip]
        const NAMES: [&str; 9] = [
            "bottom left", "bottom", "bottom right",
            "left", "centre", "right",
            "top left", "top", "top right",
        ];
        f.pad(NAMES[self.index()])
    }
}

/// One of the 81 squares, which is also a move.
///
/// ```
/// use ninefold::Square;
///
/// let square: Square = "d6".parse()?;
/// assert_eq!(square.index(), 48);
/// assert_eq!(square.board().to_string(), "centre");
/// assert_eq!(square.sends_to().to_string(), "top left");
/// assert_eq!(Square::from_bit(square.bit()), Some(square));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
// Held as a nibble each for board and cell, which is what making a move needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Square(u8);

impl Square {
    /// The size of a table indexed by [`Self::slot`].
    pub(crate) const SLOTS: usize = 9 * 16;

    /// The square with this index, if it is below 81: a1 is 0, b1 is 1, a2 is 9 and i9 is 80.
    pub const fn new(index: u8) -> Option<Self> {
        if index >= 81 {
            return None;
        }
        Some(Board(index / 27 * 3 + index % 9 / 3).square(index % 3 + 3 * (index / 9 % 3)))
    }

    /// The square whose bit is the only one set in `bit`.
    pub const fn from_bit(bit: Bitboard) -> Option<Self> {
        if bit.bits().is_power_of_two() {
            Self::new(bit.bits().trailing_zeros() as u8)
        } else {
            None
        }
    }

    /// This square's index, which is also its bit in a [`Bitboard`].
    pub const fn index(self) -> usize {
        (self.rank() * 9 + self.file()) as usize
    }

    /// The bitboard that holds this square alone.
    pub const fn bit(self) -> Bitboard {
        Bitboard::new(1 << self.index())
    }

    /// The small board that this square lies in.
    #[inline]
    pub const fn board(self) -> Board {
        Board(self.0 >> 4)
    }

    /// The small board that playing here sends the opponent to.
    #[inline]
    pub const fn sends_to(self) -> Board {
        Board(self.cell())
    }

    /// The square on a file and a rank, both counted from 0 at the bottom left.
    pub(crate) const fn at(file: u8, rank: u8) -> Option<Self> {
        if file < 9 && rank < 9 { Self::new(rank * 9 + file) } else { None }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..81).filter_map(Self::new)
    }

    pub(crate) const fn file(self) -> u8 {
        self.board().0 % 3 * 3 + self.cell() % 3
    }

    pub(crate) const fn rank(self) -> u8 {
        self.board().0 / 3 * 3 + self.cell() / 3
    }

    #[inline]
    pub(crate) const fn cell(self) -> u8 {
        self.0 & 15
    }

    #[inline]
    pub(crate) const fn cell_bit(self) -> u16 {
        1 << self.cell()
    }

    /// Its [`Self::cell_bit`] if it lies in `board`, and otherwise zero.
    #[inline]
    pub(crate) fn bit_in(self, board: Board) -> u16 {
        u16::from(self.board() == board) << self.cell()
    }

    /// A number that is unique to this square, and cheaper than its index.
    #[inline]
    pub(crate) const fn slot(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn from_slot(slot: u8) -> Option<Self> {
        if slot >> 4 < 9 && slot & 15 < 9 { Some(Self(slot)) } else { None }
    }
}

impl Ord for Square {
    fn cmp(&self, other: &Self) -> Ordering {
        self.index().cmp(&other.index())
    }
}

impl PartialOrd for Square {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
