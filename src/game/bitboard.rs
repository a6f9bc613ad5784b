//! Sets of squares as 81-bit integers.

use std::ops::{BitAnd, BitOr, Not};

use super::{Board, Square};

/// A set of squares: bit *n* is the square with index *n*.
///
/// ```
/// use ninefold::{Mark, Position};
///
/// let position: Position = "e5 d6".parse()?;
/// assert_eq!(position.marks(Mark::X).bits(), 1 << 40);
/// assert_eq!((!position.occupied()).squares().count(), 79);
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(u128);

impl Bitboard {
    /// The squares whose bits are set in `bits`. Bits above the 81st are dropped.
    pub const fn new(bits: u128) -> Self {
        Self(bits & ((1 << 81) - 1))
    }

    /// The set as an integer.
    pub const fn bits(self) -> u128 {
        self.0
    }

    /// Whether `square` is in the set.
    pub const fn contains(self, square: Square) -> bool {
        self.0 & square.bit().0 != 0
    }

    /// The squares in the set, by rising index.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        Square::all().filter(move |&square| self.contains(square))
    }

    /// Spreads a small board's 9-bit mask over its squares.
    pub(crate) const fn from_cells(board: Board, cells: u16) -> Self {
        let cells = cells as u128;
        Self((cells & 0o007 | (cells & 0o070) << 6 | (cells & 0o700) << 12) << board.shift())
    }

    /// Gathers a small board's squares into a 9-bit mask.
    pub(crate) const fn cells(self, board: Board) -> u16 {
        let bits = self.0 >> board.shift();
        (bits & 0o007 | bits >> 6 & 0o070 | bits >> 12 & 0o700) as u16
    }
}

impl BitOr for Bitboard {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Bitboard {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Bitboard {
    type Output = Self;

    fn not(self) -> Self {
        Self::new(!self.0)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self(0), |set, square| set | square.bit())
    }
}
