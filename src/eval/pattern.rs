//! The states of one small board, as one player sees it: the network's inputs.

use std::sync::LazyLock;

#[cfg(feature = "cli")]
use crate::game::Symmetry;
use crate::game::{Board, Mark, Position, grid};

/// The ways to fill a board so that it is still open, with the empty board twice: as 0 and 1.
const OPEN: usize = 11_094;
const WON: u16 = OPEN as u16;
const LOST: u16 = WON + 1;
const DRAWN: u16 = WON + 2;
/// The open patterns, and then won, lost, and drawn twice.
pub(crate) const PATTERNS: usize = OPEN + 4;
/// The number of features that describe a pattern to the encoder.
pub(crate) const FEATURES: usize = 48;

/// The numbering of the patterns. It keeps together in memory what a search needs together: the two
/// views of a board are neighbours, and patterns go by their number of marks.
pub(crate) struct Patterns {
    by_ternary: Box<[u16; grid::TERNARY_CODES]>,
    /// The viewer's cells and the opponent's, for each open pattern.
    cells: Vec<(u16, u16)>,
}

impl Patterns {
    pub fn get() -> &'static Self {
        static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::new);
        &PATTERNS
    }

    fn new() -> Self {
        let mut by_ternary: Box<[u16; grid::TERNARY_CODES]> = bytemuck::zeroed_box();
        let mut open = Vec::new();
        for own in 0..=grid::FULL {
            for other in (0..=grid::FULL).filter(|other| own & other == 0) {
                let pattern = &mut by_ternary[usize::from(grid::ternary(own, other))];
                match () {
                    () if grid::has_line(own) => *pattern = WON,
                    () if grid::has_line(other) => *pattern = LOST,
                    () if own | other == grid::FULL => *pattern = DRAWN,
                    () if own <= other => open.push([(own, other), (other, own)]),
                    () => {}
                }
            }
        }
        open.sort_by_key(|&[(own, other), _]| (grid::count(own | other), own | other));
        let cells = open.into_flattened();
        assert_eq!(cells.len(), OPEN);
        for (pattern, &(own, other)) in cells.iter().enumerate().skip(2) {
            by_ternary[usize::from(grid::ternary(own, other))] = pattern as u16;
        }
        Self { by_ternary, cells }
    }

    /// The pattern in which the viewer has the cells `own` and the opponent has `other`.
    #[inline]
    pub fn of_cells(&self, own: u16, other: u16) -> u16 {
        self.by_ternary[usize::from(grid::ternary(own, other))]
    }

    #[inline]
    pub fn of_board(&self, position: &Position, viewer: Mark, board: Board) -> u16 {
        self.of_cells(position.cells(viewer, board), position.cells(!viewer, board))
    }

    #[cfg(feature = "cli")]
    pub fn transformed(&self, pattern: u16, symmetry: Symmetry) -> u16 {
        let image =
            |&(own, other): &(u16, u16)| self.of_cells(symmetry.mask(own), symmetry.mask(other));
        self.cells.get(usize::from(pattern)).map_or(pattern, image)
    }

    /// [`FEATURES`] zeroes and ones for each pattern: the viewer's cells, the opponent's, the empty
    /// ones, those at which each of the two would win the board, and how the board closed.
    pub fn features(&self) -> Vec<f32> {
        let open = self.cells.iter().map(|&(own, other)| {
            let empty = grid::FULL & !(own | other);
            let masks =
                [own, other, empty, grid::completing(own) & empty, grid::completing(other) & empty];
            masks.iter().rev().fold(0, |bits, &mask| bits << 9 | u64::from(mask))
        });
        let all = open.chain([1 << 45, 1 << 46, 1 << 47, 1 << 47]);
        all.flat_map(|bits| (0..FEATURES).map(move |index| f32::from(bits >> index & 1 == 1)))
            .collect()
    }
}

/// The same board as the opponent sees it.
#[inline]
pub(crate) const fn flipped(pattern: u16) -> u16 {
    pattern ^ 1
}

#[inline]
pub(super) const fn is_closed(pattern: u16) -> bool {
    pattern >= WON
}

/// The number of places that a move can be owed: nine boards, and anywhere.
pub(crate) const DESTINATIONS: usize = 10;

/// Where the mover must play: the index of a board, or 9 for anywhere.
#[inline]
pub(crate) fn destination(position: &Position) -> usize {
    position.forced_board().map_or(DESTINATIONS - 1, Board::index)
}
