//! The eight ways to turn and mirror the board.

#[cfg(feature = "cli")]
use super::grid;
use super::{Bitboard, Board, ByMark, Mark, Position, Rules, Setup, Square};

/// A rotation or reflection. Each one maps games to games with the same result.
///
/// ```
/// use ninefold::{Position, Symmetry};
///
/// let corner: Position = "a1".parse()?;
/// let images = Symmetry::ALL.map(|symmetry| corner.transformed(symmetry));
/// assert!(images.contains(&"i9".parse()?));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// All eight, the identity first.
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The one that undoes this. Only the two quarter turns are not their own.
    pub(crate) const fn inverse(self) -> Self {
        match self.0 {
            5 => Self(6),
            6 => Self(5),
            _ => self,
        }
    }

    /// Where a cell of a 3x3 grid goes.
    pub(crate) const fn cell(self, cell: u8) -> u8 {
        let file = if self.0 & 1 == 0 { cell % 3 } else { 2 - cell % 3 };
        let rank = if self.0 & 2 == 0 { cell / 3 } else { 2 - cell / 3 };
        if self.0 & 4 == 0 { rank * 3 + file } else { file * 3 + rank }
    }

    /// Where the cells of a 9-bit mask go.
    #[cfg(feature = "cli")]
    pub(crate) fn mask(self, mask: u16) -> u16 {
        grid::cells(mask).fold(0, |image, cell| image | 1 << self.cell(cell))
    }

    /// Where `square` goes. Classic's one board stays where it is.
    pub fn square(self, square: Square, rules: Rules) -> Square {
        let moved = Board::new(self.cell(square.board().index() as u8));
        let board = moved.filter(|_| rules != Rules::Classic).unwrap_or(square.board());
        board.square(self.cell(square.cell()))
    }
}

impl Position {
    /// This position, turned or mirrored.
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let image = |square| symmetry.square(square, self.rules);
        Setup {
            marks: ByMark::from_fn(|mark| self.marks(mark).squares().map(image).collect()),
            side: self.side,
            last_move: self.last_move.map(image),
            rules: self.rules,
        }
        .build()
    }

    /// The symmetries that leave the marks and the legal moves as they are, the identity first.
    pub(crate) fn own_symmetries(&self) -> impl Iterator<Item = Symmetry> {
        let marks = Mark::BOTH.map(|mark| self.marks(mark));
        Symmetry::ALL.into_iter().filter(move |symmetry| {
            let image = |square| symmetry.square(square, self.rules);
            let stays = |set: &Bitboard| set.squares().all(|square| set.contains(image(square)));
            marks.iter().all(stays) && self.legal_moves().all(|square| self.is_legal(image(square)))
        })
    }

    /// The symmetry that takes this position and its move `square` to their canonical form, which
    /// is the same for all eight images of them.
    pub(crate) fn canonical_symmetry(&self, square: Square) -> Symmetry {
        let rank = |symmetry: &Symmetry| {
            let image = self.transformed(*symmetry);
            (image.cells.0, image.last_move, symmetry.square(square, self.rules))
        };
        Symmetry::ALL.into_iter().min_by_key(rank).expect("there are eight")
    }
}
